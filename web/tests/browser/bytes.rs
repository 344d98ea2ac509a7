//! The module brings its own `memcmp`.

use std::hint::black_box;

use wasm_bindgen_test::wasm_bindgen_test;

#[wasm_bindgen_test]
fn the_first_byte_that_differs_decides_at_every_length() {
    for length in 0..26 {
        let same = vec![0x80_u8; length];
        assert!(black_box(&same[..]).cmp(&same.clone()).is_eq());
        for at in 0..length {
            let mut less = same.clone();
            less[at..].fill(0xFF);
            less[at] = 0x7F;
            let orders = [black_box(&less[..]).cmp(&same), black_box(&same[..]).cmp(&less)];
            assert!(orders[0].is_lt() && orders[1].is_gt(), "byte {at} of {length}");
        }
    }
}
