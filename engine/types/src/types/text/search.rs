//! Searches in texts that are mostly too short for a call into `memchr` to pay.

use std::ops::Range;

use memchr::memmem::Finder;
use wide::u8x16;

use crate::types::set_bits;

const LANES: usize = 16;

/// A string to look for in many rows.
pub struct Needle(Finder<'static>);

impl Needle {
    pub fn new(bytes: &[u8]) -> Self {
        Self(Finder::new(bytes).into_owned())
    }

    pub fn bytes(&self) -> &[u8] {
        self.0.needle()
    }

    /// Its first place in `text` that lies `within` a row. Text after the row lets whole blocks be read to its end.
    pub fn find_in(&self, text: &[u8], within: Range<usize>) -> Option<usize> {
        /// Past this, a needle that nearly matches everywhere would be slow to rule out.
        const LONGEST_COMPARED: usize = 32;
        let needle = self.bytes();
        let (mut at, last_start) = (within.start, within.end.checked_sub(needle.len())?);
        if let 1..=LONGEST_COMPARED = needle.len() {
            // Needles often start and end with the commonest marks, so the second byte is a better test than the first.
            let ends = [usize::from(needle.len() > 2), needle.len() - 1];
            let equal = |at: usize, end: usize| {
                Some(u8x16::from_array(*text.get(at + end..)?.first_chunk()?).simd_eq(u8x16::splat(needle[end])))
            };
            while let Some((early, late)) = equal(at, ends[0]).zip(equal(at, ends[1])).filter(|_| at <= last_start) {
                for start in set_bits((early & late).to_bitmask().into()).map(|bit| at + bit) {
                    if text[start..].iter().zip(needle).all(|(left, right)| left == right) {
                        return (start <= last_start).then_some(start);
                    }
                }
                at += LANES;
            }
        }
        (at <= last_start).then(|| self.0.find(&text[at..within.end]))?.map(|found| at + found)
    }

    /// Its places `within` a row that do not overlap. An empty one has none.
    pub fn find_all<'a>(&'a self, text: &'a [u8], mut within: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        std::iter::from_fn(move || {
            let start = self.find_in(text, within.clone()).filter(|_| !self.bytes().is_empty())?;
            within.start = start + self.bytes().len();
            Some(start..within.start)
        })
    }
}

/// The place of the first of `marks` from `start` on, or the end.
#[inline(always)]
pub fn find_any<const N: usize>(text: &[u8], start: usize, marks: &[u8; N]) -> usize {
    find::<N, false>(text, start, marks)
}

/// Like [`find_any`], and stops at control characters too.
#[inline(always)]
pub fn find_any_or_control<const N: usize>(text: &[u8], start: usize, marks: &[u8; N]) -> usize {
    find::<N, true>(text, start, marks)
}

#[inline(always)]
fn find<const N: usize, const CONTROL: bool>(text: &[u8], mut at: usize, marks: &[u8; N]) -> usize {
    let marked = |bytes: &[u8; LANES]| {
        let bytes = u8x16::from_array(*bytes);
        let controls = if CONTROL { bytes.simd_lt(u8x16::splat(b' ')) } else { u8x16::splat(0) };
        marks.iter().fold(controls, |found, &mark| found | bytes.simd_eq(u8x16::splat(mark))).to_bitmask()
    };
    while let Some(bytes) = text[at..].first_chunk() {
        match marked(bytes) {
            0 => at += LANES,
            found => return at + found.trailing_zeros() as usize,
        }
    }
    let left = text.len() - at;
    at + match text.last_chunk() {
        Some(bytes) => ((marked(bytes) | 1 << LANES) >> (LANES - left)).trailing_zeros() as usize,
        None => {
            let is_marked = |&byte: &u8| marks.iter().fold(CONTROL & (byte < b' '), |is, &mark| is | (byte == mark));
            text[at..].iter().position(is_marked).unwrap_or(left)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_needle_is_found_where_the_library_finds_it() {
        let random = crate::runtime::Random::seeded(1);
        let below = |limit: usize| random.next() as usize % limit;
        let text = |length: usize| Vec::from_iter((0..length).map(|_| b"aab"[below(3)]));
        for _ in 0..20_000 {
            let (all, needle) = (text(below(90)), text(below(8)));
            let end = below(all.len() + 1);
            let start = below(end + 1);
            let expected = memchr::memmem::find(&all[start..end], &needle).map(|at| start + at);
            assert_eq!(Needle::new(&needle).find_in(&all, start..end), expected);
        }
    }

    #[test]
    fn a_mark_is_found_wherever_it_lies() {
        for length in 0..3 * LANES {
            for (mark, start) in (0..=length).flat_map(|mark| (0..=length).map(move |start| (mark, start))) {
                let text = |special| Vec::from_iter((0..length).map(|at| if at == mark { special } else { 0xE9 }));
                let wanted = if mark >= start { mark } else { length };
                assert_eq!(find_any(&text(b'#'), start, b"?#"), wanted);
                assert_eq!(find_any_or_control(&text(31), start, b"?#"), wanted);
                assert_eq!(find_any(&text(31), start, b"?#"), length);
            }
        }
    }
}
