//! The portable format of Roaring bitmaps. Numbers that share their high bits make a container, which holds their
//! low 16 bits as a list, as a bit set or as runs, whichever is shortest.

use crate::bail;
use crate::error::Result;
use crate::runtime::memory;
use crate::types::Native;
use crate::types::binary::{read_bytes, read_items, read_number};

const WITHOUT_RUNS: u32 = 12_346;
const WITH_RUNS: u32 = 12_347;
const MOST_IN_LIST: usize = 4096;
const BIT_SET_BYTES: usize = 8192;
/// A bitmap with runs and fewer containers than this has no table of offsets.
const FEWEST_WITH_OFFSETS: usize = 4;

/// `members` ascend. Unless `is_wide`, only their low 32 bits count.
pub fn write(members: &[u64], is_wide: bool) -> Vec<u8> {
    let mut out = Vec::new();
    if !is_wide {
        write_narrow(members, &mut out);
        return out;
    }
    let halves = members.chunk_by(|left, right| left >> 32 == right >> 32);
    (halves.clone().count() as u64).write_le(&mut out);
    for half in halves {
        ((half[0] >> 32) as u32).write_le(&mut out);
        write_narrow(half, &mut out);
    }
    out
}

pub fn read(input: &mut &[u8], is_wide: bool) -> Result<Vec<u64>> {
    let mut members = Vec::new();
    for _ in 0..if is_wide { read_number::<u64>(input)? } else { 1 } {
        let high = if is_wide { read_number::<u32>(input)? } else { 0 };
        read_narrow(input, u64::from(high) << 32, &mut members)?;
    }
    Ok(members)
}

fn write_narrow(members: &[u64], out: &mut Vec<u8>) {
    let containers = Vec::from_iter(members.chunk_by(|left, right| left >> 16 == right >> 16));
    let bodies = Vec::from_iter(containers.iter().map(|container| body(container)));
    let (start, has_runs) = (out.len(), bodies.iter().any(|body| body.0));
    if has_runs {
        (WITH_RUNS | (containers.len() as u32 - 1) << 16).write_le(out);
        out.extend(bodies.chunks(8).map(|eight| eight.iter().rfold(0, |flags, body| flags << 1 | u8::from(body.0))));
    } else {
        WITHOUT_RUNS.write_le(out);
        (containers.len() as u32).write_le(out);
    }
    for container in &containers {
        ((container[0] >> 16) as u16).write_le(out);
        ((container.len() - 1) as u16).write_le(out);
    }
    if !has_runs || containers.len() >= FEWEST_WITH_OFFSETS {
        let mut offset = out.len() - start + 4 * containers.len();
        for (_, body) in &bodies {
            (offset as u32).write_le(out);
            offset += body.len();
        }
    }
    bodies.iter().for_each(|(_, body)| out.extend_from_slice(body));
}

/// Whether a container is written as runs, and its bytes.
fn body(members: &[u64]) -> (bool, Vec<u8>) {
    let (runs, mut bytes) = (members.chunk_by(|left, right| left + 1 == *right), Vec::new());
    let run_count = runs.clone().count();
    let as_runs = 2 + 4 * run_count < (2 * members.len()).min(BIT_SET_BYTES);
    if as_runs {
        (run_count as u16).write_le(&mut bytes);
        runs.flat_map(|run| [run[0] as u16, (run.len() - 1) as u16]).for_each(|number| number.write_le(&mut bytes));
    } else if members.len() <= MOST_IN_LIST {
        members.iter().for_each(|&member| (member as u16).write_le(&mut bytes));
    } else {
        bytes.resize(BIT_SET_BYTES, 0);
        members.iter().for_each(|&member| bytes[usize::from(member as u16 / 8)] |= 1 << (member % 8));
    }
    (as_runs, bytes)
}

fn read_narrow(input: &mut &[u8], high: u64, members: &mut Vec<u64>) -> Result<()> {
    let cookie = read_number::<u32>(input)?;
    let (count, run_flags) = match cookie {
        WITHOUT_RUNS => (u64::from(read_number::<u32>(input)?), &[][..]),
        _ if cookie & 0xFFFF == WITH_RUNS => {
            (u64::from(cookie >> 16) + 1, read_bytes(u64::from(cookie >> 19) + 1, input)?)
        }
        _ => bail!(IncorrectData, "These bytes do not start as a Roaring bitmap does"),
    };
    let pair = |input: &mut &[u8]| Ok((u64::from(read_number::<u16>(input)?), u64::from(read_number::<u16>(input)?)));
    let headers = read_items(count, input, pair)?;
    if run_flags.is_empty() || headers.len() >= FEWEST_WITH_OFFSETS {
        read_bytes(4 * count, input)?;
    }
    // A few bytes of runs can stand for millions of members, which take about this much each in a set.
    memory::reserve(40 * (members.len() as u64 + headers.iter().map(|header| header.1 + 1).sum::<u64>()))?;
    for (index, (key, last)) in headers.into_iter().enumerate() {
        let lows: Vec<u64> = if run_flags.get(index / 8).is_some_and(|flags| flags >> (index % 8) & 1 == 1) {
            let runs = read_items(read_number::<u16>(input)?.into(), input, pair)?;
            runs.into_iter().flat_map(|(first, more)| first..=first + more).take(last as usize + 1).collect()
        } else if (last as usize) < MOST_IN_LIST {
            read_items(last + 1, input, |input| read_number::<u16>(input).map(u64::from))?
        } else {
            let bits = read_bytes(BIT_SET_BYTES as u64, input)?;
            (0..1 << 16).filter(|low| bits[*low as usize / 8] >> (low % 8) & 1 == 1).collect()
        };
        members.extend(lows.into_iter().map(|low| high | key << 16 | low));
    }
    Ok(())
}
