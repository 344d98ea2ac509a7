//! A link's fragment: `v1.`, then the record, compressed with zlib, in URL-safe Base64. zlib's checksum shows damage.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

use super::{FORMAT, Saved, Unreadable, check_format};

/// Browsers take far more, but mail and chat programs do not.
pub const MAX_LINK_LENGTH: usize = 32_000;
pub const MAX_UNPACKED_BYTES: usize = 1 << 20;
const COMPRESSION_LEVEL: u8 = 6;

impl Saved {
    /// What goes after the `#`. Nothing if the workspace is too large for a link.
    pub fn to_link(&self) -> Option<String> {
        let record = Some(self.to_record()).filter(|record| record.len() <= MAX_UNPACKED_BYTES)?;
        let link = format!("v{FORMAT}.{}", BASE64.encode(compress_to_vec_zlib(record.as_bytes(), COMPRESSION_LEVEL)));
        Some(link).filter(|link| link.len() <= MAX_LINK_LENGTH)
    }

    /// Takes a fragment, or a whole link.
    pub fn from_link(link: &str) -> Result<Self, Unreadable> {
        let fragment = link.rsplit(['#', '/']).next().unwrap_or_default();
        let (format, packed) = fragment.strip_prefix('v').and_then(|rest| rest.split_once('.')).unwrap_or_default();
        let format = format.parse().map_err(|_| Unreadable::DamagedLink)?;
        check_format(format)?;
        // A link at the end of a sentence often takes the punctuation along.
        let packed = BASE64.decode(packed.trim_end_matches(['.', ',', ';', ':', '!', '?', ')', ' ', '\n']));
        let record =
            decompress_to_vec_zlib_with_limit(&packed.map_err(|_| Unreadable::DamagedLink)?, MAX_UNPACKED_BYTES)
                .map_err(|error| match error.status {
                    TINFLStatus::HasMoreOutput => Unreadable::TooLarge,
                    _ => Unreadable::DamagedLink,
                })?;
        Self::from_record(format, &record).map_err(|_| Unreadable::DamagedLink)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::Random;

    fn sample() -> Saved {
        let (setup, script) = ("SET mergescope_clock = '2027-01-01 00:00:00';", "SELECT '書籍';\nSELECT \"b\";");
        Saved { name: "Café".into(), setup: setup.into(), script: script.into(), step: 1, frame: 2 }
    }

    /// Links outlive releases: add to this test, and never change it.
    #[test]
    fn a_link_in_format_1_opens() {
        let link = "https://example.com/play/#v1.eJyrVspLzE1VslJyTkw7vFJJR6k4taS0AMgPdg1RyE0tSk8tTs4vSI1PzslPzlawVVA\
                    3MjAy1zUwBCIFAwMrMFK3BulLLsosKAFr9HF1DlFQfzZ7x_ONverWMXlQkRilpBglsNKSVKANhjpKaUVgu41qAQMmKT4";
        assert_eq!(Saved::from_link(link), Ok(sample()));
    }

    #[test]
    fn a_link_survives_the_end_of_a_sentence() {
        assert_eq!(Saved::from_link(&format!("{}).", sample().to_link().unwrap())), Ok(sample()));
    }

    #[test]
    fn a_link_that_is_cut_or_altered_never_opens_as_something_else() {
        let link = sample().to_link().unwrap();
        for end in 0..link.len() {
            assert_eq!(Saved::from_link(&link[..end]), Err(Unreadable::DamagedLink), "{end}");
            for letter in ["A", "z", "%", "é"].into_iter().filter(|_| end > 2) {
                let altered = Saved::from_link(&[&link[..end], letter, &link[end + 1..]].concat());
                assert!(altered == Err(Unreadable::DamagedLink) || altered == Ok(sample()), "{end} {letter}");
            }
        }
    }

    #[test]
    fn a_newer_format_is_named() {
        assert_eq!(Saved::from_link("v2.~anything"), Err(Unreadable::Newer(2)));
    }

    #[test]
    fn a_link_that_unpacks_past_the_limit_is_neither_made_nor_opened() {
        let large = Saved { script: " ".repeat(MAX_UNPACKED_BYTES), ..sample() };
        assert_eq!(large.to_link(), None);
        let packed = BASE64.encode(compress_to_vec_zlib(large.to_record().as_bytes(), 1));
        assert_eq!(Saved::from_link(&format!("v1.{packed}")), Err(Unreadable::TooLarge));
    }

    #[test]
    fn a_script_that_does_not_compress_is_too_long() {
        let random = Random::seeded(1);
        assert_eq!(
            Saved { script: (0..4000).map(|_| random.next().to_string()).collect(), ..sample() }.to_link(),
            None
        );
    }
}
