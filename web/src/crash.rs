//! Turns a panic into an exception that says why. The glue then drops this instance, and replays in a new one.

use std::panic::PanicHookInfo;

use mergescope_engine::runtime::memory::EXHAUSTED;

pub fn throw(panic: &PanicHookInfo) {
    let reason = panic.to_string();
    // A vector of more than 2 GiB fails before it reaches the allocator.
    let is_out_of_memory = reason.ends_with(EXHAUSTED) || reason.ends_with("capacity overflow");
    let error = js_sys::Error::new(if is_out_of_memory { EXHAUSTED } else { &reason });
    if is_out_of_memory {
        error.set_name("OutOfMemory");
    }
    wasm_bindgen::throw_val(error.into());
}
