//! Controls and DOM helpers that know nothing of databases.

mod button;
mod dialog;
pub mod dom;
mod frames;
mod menu;
mod splitter;

pub use button::{Button, button};
pub use dialog::{Dialog, close_around};
pub use frames::{use_before_paint, use_gradual_count};
pub use menu::Menu;
pub use splitter::{Axis, Splitter};
