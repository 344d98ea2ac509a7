//! Byte strings, end to end in one buffer.

use std::ops::Range;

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

/// Strings up to this long are copied as one fixed-size block, which beats a call to `memcpy`.
const SHORT: usize = 16;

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

    /// Where each row starts in [`StringColumn::buffer`], and where the last one ends.
    pub fn offsets(&self) -> &[u32] {
        &self.offsets
    }

    pub fn buffer(&self) -> &[u8] {
        &self.bytes
    }

    /// The bytes of all rows.
    pub fn joined(&self) -> &[u8] {
        &self.bytes[self.offsets[0] as usize..self.offsets[self.len()] as usize]
    }

    pub fn longest(&self) -> usize {
        self.offsets.windows(2).map(|ends| ends[1] - ends[0]).max().unwrap_or(0) as usize
    }

    pub fn slice(&self, rows: Range<usize>) -> Self {
        Self { offsets: self.offsets.slice(rows.start..rows.end + 1), bytes: self.bytes.clone() }
    }

    pub fn take(&self, rows: &[u32]) -> Self {
        let (source_offsets, source): (&[u32], &[u8]) = (&self.offsets, &self.bytes);
        let mut starts = Vec::with_capacity(rows.len());
        let mut total = 0_u32;
        let ends = rows.iter().map(|&row| {
            let ends = &source_offsets[row as usize..row as usize + 2];
            starts.push(ends[0]);
            total = total.saturating_add(ends[1] - ends[0]);
            total
        });
        let offsets: Vec<u32> = std::iter::once(0).chain(ends).collect();
        let mut bytes = vec![0; (total as usize).saturating_add(SHORT)];
        for (&start, ends) in starts.iter().zip(offsets.windows(2)) {
            let (start, to, length) = (start as usize, ends[0] as usize, (ends[1] - ends[0]) as usize);
            match source.get(start..start + SHORT) {
                Some(block) if length <= SHORT => bytes[to..to + SHORT].copy_from_slice(block),
                _ => bytes[to..to + length].copy_from_slice(&source[start..start + length]),
            }
        }
        bytes.truncate(total as usize);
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

    #[inline]
    pub fn push(&mut self, row: &[u8]) {
        self.bytes.extend_from_slice(row);
        self.end_row();
    }

    pub fn append(&mut self, strings: &StringColumn) {
        let shift = (self.bytes.len() as u32).wrapping_sub(strings.offsets[0]);
        self.offsets.extend(strings.offsets[1..].iter().map(|end| end.wrapping_add(shift)));
        self.bytes.extend_from_slice(strings.joined());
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
