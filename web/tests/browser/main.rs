//! Tests that run as WebAssembly in Chromium, through the same bindings that JavaScript uses.
#![cfg(target_arch = "wasm32")]

mod bytes;
mod cases;
mod page;

wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);
