//! Controls and DOM helpers that know nothing of databases.

mod button;
mod dialog;
pub mod dom;
mod menu;
mod splitter;

pub use button::{Button, button};
pub use dialog::{Dialog, close_around};
pub use menu::Menu;
pub use splitter::{Axis, Splitter};
