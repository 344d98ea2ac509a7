//! Every comparison of strings ends in `memcmp`, and the one that Rust ships for WebAssembly goes a byte at a time.

/// # Safety
///
/// As in C: both pointers lead to `length` bytes.
#[unsafe(no_mangle)]
unsafe extern "C" fn memcmp(left: *const u8, right: *const u8, length: usize) -> i32 {
    let mut at = 0;
    // SAFETY: every read ends within `length`. Comparing slices instead would call this very function.
    unsafe {
        while length - at >= 8
            && left.add(at).cast::<u64>().read_unaligned() == right.add(at).cast::<u64>().read_unaligned()
        {
            at += 8;
        }
        while at < length && *left.add(at) == *right.add(at) {
            at += 1;
        }
        if at == length { 0 } else { i32::from(*left.add(at)) - i32::from(*right.add(at)) }
    }
}
