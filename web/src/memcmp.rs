//! Every comparison of strings ends in `memcmp`, and the one that Rust ships for WebAssembly goes a byte at a time.

/// # Safety
///
/// As in C: both pointers lead to `length` bytes.
#[unsafe(no_mangle)]
unsafe extern "C" fn memcmp(left: *const u8, right: *const u8, length: usize) -> i32 {
    // SAFETY: every read ends within `length`. Comparing slices instead would call this very function.
    let (left, right) = unsafe {
        match length {
            0 => return 0,
            1..4 => (few(left, length), few(right, length)),
            4..8 => (halves(left, length), halves(right, length)),
            _ => {
                let mut at = 0;
                while at < length - 8 && word(left, at) == word(right, at) {
                    at += 8;
                }
                (word(left, at.min(length - 8)), word(right, at.min(length - 8)))
            }
        }
    };
    let first_difference = (left ^ right).trailing_zeros() & 56;
    i32::from((left >> first_difference) as u8) - i32::from((right >> first_difference) as u8)
}

#[inline(always)]
unsafe fn word(bytes: *const u8, at: usize) -> u64 {
    unsafe { bytes.add(at).cast::<u64>().read_unaligned() }
}

/// Four to seven bytes, of which some come twice.
#[inline(always)]
unsafe fn halves(bytes: *const u8, length: usize) -> u64 {
    let (first, last) =
        unsafe { (bytes.cast::<u32>().read_unaligned(), bytes.add(length - 4).cast::<u32>().read_unaligned()) };
    u64::from(first) | u64::from(last) << 32
}

/// One to three bytes, likewise.
#[inline(always)]
unsafe fn few(bytes: *const u8, length: usize) -> u64 {
    unsafe { u64::from(*bytes) | u64::from(*bytes.add(length / 2)) << 8 | u64::from(*bytes.add(length - 1)) << 16 }
}
