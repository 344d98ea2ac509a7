//! Mergescope in the browser: the JavaScript bindings, the engine's message server and the page.
//!
//! `docs/page.md` says how the parts fit, and where a new feature plugs in.

mod bindings;
mod crash;
#[cfg(target_family = "wasm")]
mod memcmp;
mod protocol;

mod app;
mod rows;
mod spotlight;
mod stepper;
mod widgets;

mod panel;
mod script;
mod stage;
mod timeline;
mod toolbar;

mod automatic;
mod chart;
mod checks;
mod embed;
mod forms;
mod import;
mod insert_steps;
mod keep;
mod lessons;
mod lineage;
mod merge_steps;
mod merge_tree;
mod read_steps;
mod report;
mod share;
mod states;
mod watch;

pub use app::{Host, Page};
pub use bindings::Engine;
pub use protocol::Server;

#[global_allocator]
static ALLOCATOR: mergescope_engine::runtime::memory::CountingAllocator =
    mergescope_engine::runtime::memory::CountingAllocator;

/// For the leak tests. The size of the module's memory moves only in steps of megabytes.
#[wasm_bindgen::prelude::wasm_bindgen(js_name = bytesInUse)]
pub fn bytes_in_use() -> f64 {
    mergescope_engine::runtime::memory::used() as f64
}

#[wasm_bindgen::prelude::wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(crash::throw));
}
