//! ReplacingMergeTree keeps one row per key: the one with the highest version, and of those the last. A winner marked
//! as deleted survives merges, so that it can still beat older rows; FINAL hides it, and CLEANUP drops it.

use super::{Arguments, Rule, can_be_version};
use crate::bail;
use crate::error::Result;
use crate::storage::Purpose;
use crate::types::{Block, Column, DataType, Native, Runs};
use crate::with_primitive;

pub fn rule(arguments: &Arguments) -> Result<Rule> {
    arguments.expect(0, 2, "[version [, is_deleted]]")?;
    let version = arguments.column(0, can_be_version, "a version must be an integer, a date or a time")?;
    let is_flag = |data_type: &DataType| matches!(data_type, DataType::UInt8 | DataType::Bool);
    let is_deleted = arguments.column(1, is_flag, "the is_deleted column must be UInt8")?;
    Ok(Rule::Replacing { version, is_deleted })
}

pub fn winners(
    version: Option<usize>,
    is_deleted: Option<usize>,
    input: &Block,
    runs: &Runs,
    purpose: Purpose,
) -> Result<Vec<u32>> {
    let mut winners = match version.map(|version| input.columns[version].plain()) {
        Some(Column::Numbers(versions)) => {
            with_primitive!(versions.primitive(), T => highest::<T>(&versions.convert(), runs))
        }
        _ => runs.iter().map(|rows| rows[rows.len() - 1]).collect(),
    };
    if let Some(is_deleted) = is_deleted {
        let flags = input.columns[is_deleted].numbers::<u8>();
        if let Some(flag) = flags.iter().find(|&&flag| flag > 1) {
            bail!(IncorrectData, "The is_deleted column must hold 0 or 1, not {flag}");
        }
        if purpose != Purpose::Merge {
            winners.retain(|&row| flags[row as usize] == 0);
        }
    }
    Ok(winners)
}

fn highest<T: Native>(versions: &[T], runs: &Runs) -> Vec<u32> {
    let later_unless_lower =
        |best: u32, &row: &u32| if versions[row as usize] < versions[best as usize] { best } else { row };
    runs.iter().map(|rows| rows[1..].iter().fold(rows[0], later_unless_lower)).collect()
}
