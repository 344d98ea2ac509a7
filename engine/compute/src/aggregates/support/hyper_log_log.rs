//! HyperLogLog: the low bits of a hash pick a register, which keeps the longest run of zeros seen in the other bits.

use super::show::sketch_cells;
use crate::error::Result;
use crate::types::binary::read_bytes;
use crate::types::{Native, Picture, StateWriter};

/// The dimensions of a sketch, whose state is one byte per register.
#[derive(Clone, Copy)]
pub struct HyperLogLog {
    pub precision: u32,
    pub hash_bits: u32,
    /// Whether the estimate is corrected for its bias just above the range of linear counting.
    pub corrects_bias: bool,
}

/// With 2^17 registers, counting the empty ones is the better estimate up to here.
const MOST_COUNTED_LINEARLY: f64 = 177_700.0;

impl HyperLogLog {
    pub fn size(self) -> usize {
        1 << self.precision
    }

    #[inline]
    pub fn insert(self, registers: &mut [u8], hash: u64) {
        let rank = ((hash >> self.precision).trailing_zeros() + 1).min(self.highest_rank()) as u8;
        let register = &mut registers[hash as usize & (self.size() - 1)];
        *register = rank.max(*register);
    }

    pub fn estimate(self, registers: &[u8]) -> u64 {
        (self.estimate_and_exactness(registers).0 + 0.5) as u64
    }

    /// False in the range where ClickHouse corrects the estimate from a table of measurements, and we by a formula.
    pub fn matches_clickhouse(self, registers: &[u8]) -> bool {
        self.estimate_and_exactness(registers).1
    }

    pub fn write(self, registers: &[u8], out: &mut StateWriter) {
        let (histogram, width) = (self.histogram(registers), self.register_bits());
        let pack = |out: &mut Vec<u8>| {
            for eight in registers.chunks(8) {
                let packed = eight.iter().rfold(0, |packed, &rank| packed << width | u64::from(rank));
                out.extend_from_slice(&packed.to_le_bytes()[..width]);
            }
        };
        out.field("registers", &pack, &|| format!("{} of {width} bits each", self.size()));
        let counts = |out: &mut Vec<u8>| histogram.iter().for_each(|count| count.write_le(out));
        out.field("registers per rank", &counts, &|| format!("{:?}…", &histogram[..4]));
        if self.precision < 16 {
            out.number("empty registers", histogram[0] as u16);
        } else {
            out.number("empty registers", histogram[0]);
        }
    }

    pub fn read(self, input: &mut &[u8]) -> Result<Vec<u8>> {
        let width = self.register_bits();
        let packed = read_bytes((self.size() / 8 * width) as u64, input)?;
        read_bytes(u64::from(self.highest_rank() + 1) * 4 + if self.precision < 16 { 2 } else { 4 }, input)?;
        let unpack = |bytes: &[u8]| {
            let packed = bytes.iter().rfold(0, |high, &byte| high << 8 | u64::from(byte));
            (0..8).map(move |at| (packed >> (at * width) & ((1 << width) - 1)).min(self.highest_rank().into()) as u8)
        };
        Ok(packed.chunks(width).flat_map(unpack).collect())
    }

    pub fn picture(self, registers: &[u8]) -> Picture {
        let ranks = Vec::from_iter(registers.iter().map(|&rank| f32::from(rank)));
        Picture::Sketch {
            used: used(registers),
            capacity: self.size() as u64,
            unit: "registers".into(),
            cells: sketch_cells(&ranks, 8.0),
            estimate: self.estimate(registers).to_string(),
        }
    }

    fn estimate_and_exactness(self, registers: &[u8]) -> (f64, bool) {
        let (histogram, size) = (self.histogram(registers), self.size() as f64);
        let (empty, scale) = (f64::from(histogram[0]), 0.7213 / (1.0 + 1.079 / size) * size * size);
        let harmonic = histogram.iter().rfold(0.0, |sum, &count| sum / 2.0 + f64::from(count));
        let raw = scale / harmonic;
        let linear = if empty > 0.0 { size * (size.ln() - empty.ln()) } else { raw };
        match self.corrects_bias {
            false => (if raw <= 2.5 * size { linear } else { raw }, true),
            true if linear < MOST_COUNTED_LINEARLY => (linear, true),
            true if raw > 5.0 * size => (raw, true),
            true => (scale / (harmonic - empty + size * weight_of_empty(empty / size)), false),
        }
    }

    fn histogram(self, registers: &[u8]) -> Vec<u32> {
        let mut counts = vec![0; self.highest_rank() as usize + 1];
        registers.iter().for_each(|&rank| counts[usize::from(rank)] += 1);
        counts
    }

    fn highest_rank(self) -> u32 {
        self.hash_bits - self.precision + 1
    }

    fn register_bits(self) -> usize {
        self.hash_bits.ilog2() as usize
    }
}

pub fn used(registers: &[u8]) -> u64 {
    registers.iter().filter(|&&rank| rank > 0).count() as u64
}

/// Ertl's σ(x) = x + Σ 2^(k-1)·x^(2^k), which takes the place of the share `x` of empty registers to remove the bias.
fn weight_of_empty(share: f64) -> f64 {
    share + (1..16).map(|k| 2_f64.powi(k - 1) * share.powi(1 << k)).sum::<f64>()
}
