//! Properties that the states of every aggregate must have, and what the page is told of them.

mod descriptions;
mod properties;
mod samples;
