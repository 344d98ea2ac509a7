//! Panics where WebAssembly would run out of addresses. A 64-bit system grants far more, as long as it is not touched.

use std::alloc::{GlobalAlloc, Layout};

use mergescope_engine::runtime::memory::{self, CountingAllocator};

const LARGEST_REQUEST: usize = i32::MAX as usize;
const ADDRESS_SPACE: u64 = 4 << 30;

struct Narrow;

#[global_allocator]
static ALLOCATOR: Narrow = Narrow;

/// The panic does not unwind, since libFuzzer's hook aborts. It is there for its backtrace.
fn admit(bytes: usize) {
    let fits = bytes <= LARGEST_REQUEST && memory::used() + (bytes as u64) < ADDRESS_SPACE;
    assert!(fits || std::thread::panicking(), "WebAssembly has no room for {bytes} more bytes");
}

// SAFETY: every call goes to `CountingAllocator` unchanged.
unsafe impl GlobalAlloc for Narrow {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        admit(layout.size());
        unsafe { CountingAllocator.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { CountingAllocator.dealloc(pointer, layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        admit(new_size);
        unsafe { CountingAllocator.realloc(pointer, layout, new_size) }
    }
}
