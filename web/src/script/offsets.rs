//! The engine counts UTF-8 bytes, and the editor UTF-16 units.

/// Converts byte offsets, which must be in ascending order, in one pass.
pub fn to_units(text: &str, offsets: impl IntoIterator<Item = usize>) -> Vec<u32> {
    let (mut done, mut units) = (0, 0);
    let convert = |offset: usize| {
        if let Some(piece) = text.get(done..offset) {
            (done, units) = (offset, units + piece.encode_utf16().count() as u32);
        }
        units
    };
    offsets.into_iter().map(convert).collect()
}

/// The bytes that the first `units` units of some characters take.
pub fn bytes_in(characters: impl Iterator<Item = char>, units: usize) -> usize {
    let mut seen = 0;
    let within = |character: &char| {
        seen += character.len_utf16();
        seen <= units
    };
    characters.take_while(within).map(char::len_utf8).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn converts_both_ways_across_wide_characters() {
        let text = "aя書😀z";
        assert_eq!(to_units(text, [0, 1, 3, 6, 10, 11]), [0, 1, 2, 3, 5, 6]);
        assert_eq!([0, 1, 2, 3, 5, 6].map(|units| bytes_in(text.chars(), units)), [0, 1, 3, 6, 10, 11]);
        assert_eq!(bytes_in(text.chars().rev(), 3), 5);
    }
}
