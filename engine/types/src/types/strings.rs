//! Byte strings, end to end in one buffer.

use std::hash::Hasher;
use std::mem::MaybeUninit;
use std::ops::Range;

use foldhash::SharedSeed;
use foldhash::fast::FoldHasher;

use super::buffer::{in_ranges, in_slices};
use super::{Buffer, Column};

#[derive(Debug, Clone)]
pub struct StringColumn {
    /// One more than there are rows. A slice of the column shares `bytes`, so the first need not be 0.
    offsets: Buffer<u32>,
    bytes: Buffer<u8>,
}

/// Append a row's bytes to `bytes`, then call [`StringBuilder::end_row`].
#[derive(Debug, Clone)]
pub struct StringBuilder {
    offsets: Vec<u32>,
    pub bytes: Vec<u8>,
}

const BLOCK: usize = 16;
const WINDOW: usize = 3 * BLOCK;

type Fill<'a> = dyn Fn(Range<usize>, &[u32], &mut [u8]) + 'a;

/// `extend_from_slice`, for bytes that are mostly few. Blocks of a fixed size beat `memcpy`, which leaves WebAssembly.
pub fn append_bytes(out: &mut Vec<u8>, bytes: &[u8]) {
    /// The two blocks may overlap.
    #[inline(always)]
    fn copy_ends<const N: usize>(to: &mut [MaybeUninit<u8>], from: &[u8]) {
        let last = from.len() - N;
        to[..N].write_copy_of_slice(&from[..N]);
        to[last..][..N].write_copy_of_slice(&from[last..][..N]);
    }
    let length = bytes.len();
    out.reserve(length);
    let room = &mut out.spare_capacity_mut()[..length];
    match length {
        0 => {}
        1 => copy_ends::<1>(room, bytes),
        2..4 => copy_ends::<2>(room, bytes),
        4..8 => copy_ends::<4>(room, bytes),
        8..16 => copy_ends::<8>(room, bytes),
        16..32 => copy_ends::<16>(room, bytes),
        32..64 => copy_ends::<32>(room, bytes),
        64..=128 => copy_ends::<64>(room, bytes),
        _ => _ = room.write_copy_of_slice(bytes),
    }
    // SAFETY: each arm has written all of `room`.
    unsafe { out.set_len(out.len() + length) }
}

/// The same in every run, and for tables that live in memory only.
#[inline]
pub fn hash_bytes(bytes: &[u8]) -> u64 {
    let mut hasher = FoldHasher::with_seed(0, SharedSeed::global_fixed());
    hasher.write(bytes);
    hasher.finish()
}

/// Copies `length` bytes, or a whole window if that is quicker.
#[inline(always)]
fn copy_start(to: &mut [u8], from: &[u8], length: usize) {
    match (to.first_chunk_mut::<WINDOW>(), from.first_chunk()) {
        (Some(to), Some(from)) if length <= WINDOW => *to = *from,
        _ => to[..length].copy_from_slice(&from[..length]),
    }
}

impl StringColumn {
    pub fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn get(&self, row: usize) -> &[u8] {
        &self.bytes[self.offsets[row] as usize..self.offsets[row + 1] as usize]
    }

    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u8]> + Clone {
        let bytes: &[u8] = &self.bytes;
        self.offsets.windows(2).map(move |ends| &bytes[ends[0] as usize..ends[1] as usize])
    }

    /// Where each row lies in [`StringColumn::buffer`].
    #[inline]
    pub fn places(&self) -> impl ExactSizeIterator<Item = Range<usize>> {
        self.offsets.windows(2).map(|ends| ends[0] as usize..ends[1] as usize)
    }

    /// Where each row starts in [`StringColumn::buffer`], and where the last one ends.
    pub fn offsets(&self) -> &[u32] {
        &self.offsets
    }

    #[inline]
    pub fn buffer(&self) -> &[u8] {
        &self.bytes
    }

    pub fn is_clone_of(&self, other: &Self) -> bool {
        std::ptr::eq(self.offsets(), other.offsets())
    }

    /// The bytes of all rows.
    pub fn joined(&self) -> &[u8] {
        &self.bytes[self.offsets[0] as usize..self.offsets[self.len()] as usize]
    }

    pub fn longest(&self) -> usize {
        self.offsets.windows(2).map(|ends| ends[1] - ends[0]).max().unwrap_or(0) as usize
    }

    /// The length of what all rows start with.
    pub fn shared_prefix(&self) -> usize {
        let first = self.iter().next().unwrap_or_default();
        let shorten = |shared: usize, row: &[u8]| match row.starts_with(&first[..shared]) {
            true => Some(shared),
            false => Some(row.iter().zip(first).take_while(|(own, first)| own == first).count()).filter(|&it| it > 0),
        };
        self.iter().try_fold(first.len(), shorten).unwrap_or(0)
    }

    pub fn slice(&self, rows: Range<usize>) -> Self {
        Self { offsets: self.offsets.slice(rows.start..rows.end + 1), bytes: self.bytes.clone() }
    }

    pub fn take(&self, rows: &[u32]) -> Self {
        let (source_offsets, source): (&[u32], &[u8]) = (&self.offsets, &self.bytes);
        let (mut starts, mut offsets) = (Vec::with_capacity(rows.len()), Vec::with_capacity(rows.len() + 1));
        offsets.push(0_u32);
        in_slices(rows, |rows| {
            starts.extend(rows.iter().map(|&row| source_offsets[row as usize]));
            let mut total = offsets[offsets.len() - 1];
            offsets.extend(rows.iter().map(|&row| {
                total = total.saturating_add(source_offsets[row as usize + 1] - source_offsets[row as usize]);
                total
            }));
        });
        // A short source, such as a constant, would otherwise never have a whole window to read.
        let padded = (source.len() <= rows.len()).then(|| [source, &[0; WINDOW]].concat());
        let source = padded.as_deref().unwrap_or(source);
        Self::filled(offsets, &|rows, ends, bytes| {
            for (&start, ends) in starts[rows].iter().zip(ends.windows(2)) {
                copy_start(&mut bytes[ends[0] as usize..], &source[start as usize..], (ends[1] - ends[0]) as usize);
            }
        })
    }

    /// Each row of all the `pieces`, end to end.
    pub fn concat_rows(pieces: &[StringColumn], rows: usize) -> Self {
        let pieces = Vec::from_iter(pieces.iter().map(|piece| (piece.offsets(), piece.buffer())));
        let mut offsets = vec![0_u32; rows + 1];
        for (own, _) in &pieces {
            offsets.iter_mut().zip(*own).for_each(|(sum, end)| *sum = sum.saturating_add(end - own[0]));
        }
        Self::filled(offsets, &|rows, ends, bytes| {
            let mut at = ends[0] as usize;
            for row in rows {
                for (offsets, source) in &pieces {
                    let (start, end) = (offsets[row] as usize, offsets[row + 1] as usize);
                    copy_start(&mut bytes[at..], &source[start..], end - start);
                    at += end - start;
                }
            }
        })
    }

    /// `fill` gets some rows, their offsets and all the bytes. It must go forwards, and may write past a row's end.
    fn filled(offsets: Vec<u32>, fill: &Fill) -> Self {
        let length = offsets[offsets.len() - 1] as usize;
        let mut bytes = vec![0; length.saturating_add(WINDOW)];
        in_ranges(offsets.len() - 1, &mut |rows| fill(rows.clone(), &offsets[rows.start..=rows.end], &mut bytes));
        bytes.truncate(length);
        Self { offsets: offsets.into(), bytes: bytes.into() }
    }
}

impl StringBuilder {
    pub fn with_capacity(rows: usize, bytes: usize) -> Self {
        let mut offsets = Vec::with_capacity(rows + 1);
        offsets.push(0);
        Self { offsets, bytes: Vec::with_capacity(bytes) }
    }

    pub fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn get(&self, row: usize) -> &[u8] {
        &self.bytes[self.offsets[row] as usize..self.offsets[row + 1] as usize]
    }

    #[inline]
    pub fn end_row(&mut self) {
        self.offsets.push(self.bytes.len() as u32);
    }

    pub fn push(&mut self, row: &[u8]) {
        append_bytes(&mut self.bytes, row);
        self.end_row();
    }

    /// Pushes the lowest `width` bytes of each word.
    pub fn push_words(&mut self, words: impl ExactSizeIterator<Item = u64>, width: usize) {
        let (start, count) = (self.bytes.len(), words.len());
        self.bytes.resize(start + count * width + size_of::<u64>() - width, 0);
        for (word, at) in words.zip((start..).step_by(width)) {
            self.bytes[at..][..size_of::<u64>()].copy_from_slice(&word.to_le_bytes());
        }
        self.bytes.truncate(start + count * width);
        self.offsets.extend((1..count + 1).map(|rows| (start + rows * width) as u32));
    }

    /// Like [`StringBuilder::push`], and quicker for a short piece, as it may read on past its end.
    #[inline]
    pub fn push_piece(&mut self, text: &[u8], piece: Range<usize>) {
        match text[piece.start..].first_chunk::<{ 2 * BLOCK }>() {
            Some(blocks) if piece.len() <= blocks.len() => {
                self.bytes.extend_from_slice(blocks);
                self.bytes.truncate(self.bytes.len() - blocks.len() + piece.len());
            }
            _ => append_bytes(&mut self.bytes, &text[piece]),
        }
        self.end_row();
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        (0..self.len()).map(|row| self.get(row))
    }

    pub fn append(&mut self, strings: &StringColumn) {
        self.append_rows(&strings.offsets, &strings.bytes);
    }

    pub fn append_first(&mut self, other: &Self, count: usize) {
        self.append_rows(&other.offsets[..=count], &other.bytes);
    }

    fn append_rows(&mut self, offsets: &[u32], bytes: &[u8]) {
        let shift = (self.bytes.len() as u32).wrapping_sub(offsets[0]);
        self.offsets.extend(offsets[1..].iter().map(|end| end.wrapping_add(shift)));
        append_bytes(&mut self.bytes, &bytes[offsets[0] as usize..offsets[offsets.len() - 1] as usize]);
    }

    pub fn finish(self) -> StringColumn {
        StringColumn { offsets: self.offsets.into(), bytes: self.bytes.into() }
    }
}

impl Default for StringBuilder {
    fn default() -> Self {
        Self::with_capacity(0, 0)
    }
}

impl<S: AsRef<[u8]>> FromIterator<S> for StringColumn {
    fn from_iter<I: IntoIterator<Item = S>>(rows: I) -> Self {
        let rows = rows.into_iter();
        let mut builder = StringBuilder::with_capacity(rows.size_hint().0, 0);
        rows.for_each(|row| builder.push(row.as_ref()));
        builder.finish()
    }
}

impl From<StringColumn> for Column {
    fn from(strings: StringColumn) -> Self {
        Column::Strings(strings)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_of_every_length_survive_copying() {
        let strings = Vec::from_iter((0..200_u8).map(|length| Vec::from_iter(length / 4..length / 4 + length)));
        let backwards = Vec::from_iter((0..strings.len() as u32).rev());
        let column = StringColumn::from_iter(&strings);
        let joined = StringColumn::concat_rows(&[column.slice(1..9), column.take(&backwards).slice(0..8)], 8);
        assert!(column.take(&backwards).iter().eq(strings.iter().rev().map(Vec::as_slice)));
        assert!(
            joined.iter().eq((0..8).map(|row| [&strings[row + 1][..], &strings[strings.len() - 1 - row]].concat()))
        );
    }
}
