//! Controls and DOM helpers that know nothing of databases.

mod button;
pub mod dom;
mod menu;
mod splitter;

pub use button::button;
pub use menu::Menu;
pub use splitter::{Axis, Splitter};
