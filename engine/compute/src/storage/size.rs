//! How much disk a part would take: its columns, laid out much as ClickHouse does and really compressed with LZ4.

use std::ops::Range;

use super::Part;
use crate::types::{Block, Column, DataType, Field, Native, append_bytes};
use crate::with_numbers;

/// Enough of a column to estimate its size from.
pub const SAMPLE_BYTES: u64 = 8 << 10;

/// ClickHouse compresses at least this much at a time, unless a granule of a compact part ends first.
const COMPRESSED_BLOCK_BYTES: usize = 64 << 10;
/// Of a longer stream, only so many blocks are, evenly spread.
const MOST_BLOCKS_COMPRESSED: usize = 2;
/// A checksum and the two lengths.
const BLOCK_HEADER_BYTES: u64 = 25;
/// The files that list a part's columns, checksums and row count.
const METADATA_BYTES: u64 = 200;
const METADATA_BYTES_PER_COLUMN: u64 = 20;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Size {
    pub uncompressed: u64,
    pub compressed: u64,
    pub marks: u64,
    pub primary_index: u64,
    pub on_disk: u64,
}

/// The size of a part, scaled up from about the first `sample_bytes` of each column.
pub fn of_part(part: &Part, sample_bytes: u64) -> Size {
    let columns = part.layout.columns.stored().len() as u64;
    let mut size = Size::default();
    for column in 0..part.columns.len() {
        size.add(sampled_column_size(part, column, sample_bytes));
    }
    let marks = part.granules.marks() as u64;
    size.marks = BLOCK_HEADER_BYTES + 20 + marks * (1 + 4 * columns);
    size.primary_index = BLOCK_HEADER_BYTES + 10 + marks * 3 * part.layout.primary_key.names.len() as u64;
    let projections: u64 =
        part.projections.iter().map(|(_, projection)| of_part(projection, sample_bytes).on_disk).sum();
    size.on_disk = size.compressed + size.marks + size.primary_index + projections;
    size.on_disk += METADATA_BYTES + METADATA_BYTES_PER_COLUMN * columns;
    size
}

/// The compressed and uncompressed size of one stored column of an active part.
pub fn column_size(part: &Part, column: usize) -> Size {
    sampled_column_size(part, column, u64::MAX)
}

pub fn estimate(fields: &[Field], block: &Block) -> Size {
    let mut size = Size::default();
    for (field, column) in fields.iter().zip(&block.columns) {
        size.add(measure(&field.data_type, column, SAMPLE_BYTES, block.rows));
    }
    size
}

/// What decides whether ClickHouse writes a block as a wide part, and how many rows fit a granule.
pub fn bytes_in_clickhouse_memory(fields: &[Field], block: &Block) -> u64 {
    fields.iter().zip(&block.columns).map(|(field, column)| bytes_in_memory(&field.data_type, column)).sum()
}

fn bytes_in_memory(data_type: &DataType, column: &Column) -> u64 {
    let rows = column.len() as u64;
    let per_entry = |entries: &Column| bytes_in_memory(data_type.plain(), entries) * rows / entries.len().max(1) as u64;
    match column {
        Column::Dictionary(dictionary) if data_type.is_low_cardinality() => {
            rows * code_bytes(dictionary.values.len()) as u64
        }
        Column::Dictionary(dictionary) => per_entry(&dictionary.values),
        Column::Constant(value, _) => per_entry(value),
        // ClickHouse's offsets are twice as wide as ours, and a FixedString has none.
        Column::Strings(strings) if *data_type.base() != DataType::String => strings.joined().len() as u64,
        Column::Strings(_) | Column::Array(_) => column.memory_bytes() + rows * 4,
        _ => column.memory_bytes(),
    }
}

impl Size {
    fn add(&mut self, other: Size) {
        self.uncompressed += other.uncompressed;
        self.compressed += other.compressed;
    }
}

fn sampled_column_size(part: &Part, column: usize, sample_bytes: u64) -> Size {
    let rows_at_once = if part.is_wide { part.rows } else { part.granules.rows(0..1).len() };
    let data_type = &part.layout.columns.stored()[column].data_type;
    part.columns[column]
        .as_ref()
        .map_or_else(Size::default, |column| measure(data_type, column, sample_bytes, rows_at_once))
}

fn measure(data_type: &DataType, column: &Column, sample_bytes: u64, rows_at_once: usize) -> Size {
    let bytes_per_row = (column.memory_bytes() / column.len().max(1) as u64).max(1);
    let sampled = (sample_bytes / bytes_per_row).max(1).min(column.len() as u64) as usize;
    let mut disk = Disk::default();
    for start in (0..sampled).step_by(rows_at_once.max(1)) {
        disk.write_column(data_type, &column.slice(start..sampled.min(start + rows_at_once)));
        disk.end_block();
    }
    let size = disk.size;
    let scale = |bytes: u64| bytes * column.len() as u64 / sampled.max(1) as u64;
    Size { uncompressed: scale(size.uncompressed), compressed: scale(size.compressed), ..size }
}

/// Counts what a column's streams take, such as the lengths of its strings and then their bytes.
#[derive(Default)]
struct Disk {
    size: Size,
    /// Short streams, which are compressed together.
    pending: Vec<u8>,
}

impl Disk {
    fn write_column(&mut self, data_type: &DataType, column: &Column) {
        if data_type.is_low_cardinality()
            && let Column::Dictionary(dictionary) = column.encode()
        {
            // The version, the width of a code, and the numbers of entries and of rows.
            self.write_bytes(&[0; 32]);
            self.write_column(data_type.plain(), &dictionary.values);
            let (codes, width) = (&dictionary.codes[..], code_bytes(dictionary.values.len()));
            return self.write(codes.len(), width, &|rows, out| {
                codes[rows].iter().for_each(|code| append_bytes(out, &code.to_le_bytes()[..width]));
            });
        }
        let inner = |index: usize| data_type.plain().children().get(index).unwrap_or(&DataType::UInt8);
        match column.plain() {
            Column::Numbers(numbers) => self.write(numbers.len(), numbers.primitive().bytes(), &|rows, out| {
                with_numbers!(&numbers, values => values[rows].iter().for_each(|value| value.write_le(out)))
            }),
            Column::Strings(strings) => {
                if *data_type.base() == DataType::String {
                    self.write_lengths(strings.offsets());
                }
                self.write_bytes(strings.joined());
            }
            Column::Nullable(nullable) => {
                self.write_bytes(&nullable.nulls);
                self.write_column(inner(0), &nullable.values);
            }
            Column::Array(array) => {
                self.write_lengths(&array.offsets);
                let element = if let DataType::Map(entry) = data_type.plain() { entry } else { inner(0) };
                self.write_column(element, &array.values);
            }
            Column::Tuple(elements, _) => {
                elements.iter().enumerate().for_each(|(index, element)| self.write_column(inner(index), element));
            }
            states => self.write_bytes(states.identities().joined()),
        }
    }

    fn write_lengths(&mut self, offsets: &[u32]) {
        self.write(offsets.len() - 1, 8, &|rows, out| {
            rows.for_each(|row| u64::from(offsets[row + 1] - offsets[row]).write_le(out));
        });
    }

    fn write_bytes(&mut self, bytes: &[u8]) {
        self.write(bytes.len(), 1, &|range, out| out.extend_from_slice(&bytes[range]));
    }

    /// A stream of so many items of one width. `lay_out` is asked only for those that are compressed.
    fn write(&mut self, items: usize, width: usize, lay_out: &dyn Fn(Range<usize>, &mut Vec<u8>)) {
        self.size.uncompressed += items as u64 * width as u64;
        let (in_block, stretch) = (COMPRESSED_BLOCK_BYTES / width, items / MOST_BLOCKS_COMPRESSED);
        if stretch <= in_block {
            return lay_out(0..items, &mut self.pending);
        }
        let mut sample = Vec::with_capacity(MOST_BLOCKS_COMPRESSED * COMPRESSED_BLOCK_BYTES);
        for start in (0..MOST_BLOCKS_COMPRESSED).map(|block| block * stretch + (stretch - in_block) / 2) {
            lay_out(start..start + in_block, &mut sample);
        }
        self.size.compressed += compressed_bytes(&sample) * items as u64 / (MOST_BLOCKS_COMPRESSED * in_block) as u64;
    }

    fn end_block(&mut self) {
        self.size.compressed += compressed_bytes(&self.pending);
        self.pending.clear();
    }
}

fn compressed_bytes(bytes: &[u8]) -> u64 {
    let block_bytes = |block| BLOCK_HEADER_BYTES + lz4_flex::block::compress(block).len() as u64;
    bytes.chunks(COMPRESSED_BLOCK_BYTES).map(block_bytes).sum()
}

fn code_bytes(entries: usize) -> usize {
    match entries {
        ..0x100 => 1,
        0x100..0x1_0000 => 2,
        _ => 4,
    }
}
