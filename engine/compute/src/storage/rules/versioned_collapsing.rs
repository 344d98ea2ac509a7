//! VersionedCollapsingMergeTree sorts by version too. Within one key and version, a row cancels the latest remaining
//! row of another sign, and both vanish. Whatever remains is kept, duplicates included.

use super::collapsing::sign_column;
use super::{Arguments, Rule, can_be_version};
use crate::error::Result;
use crate::types::Runs;

pub fn rule(arguments: &Arguments) -> Result<Rule> {
    arguments.expect(2, 2, "sign, version")?;
    let version = arguments.column(1, can_be_version, "a version must be an integer, a date or a time")?;
    Ok(Rule::VersionedCollapsing { sign: sign_column(arguments)?, version: version.unwrap_or_default() })
}

pub fn survivors(signs: &[i8], runs: &Runs) -> Vec<u32> {
    let mut kept: Vec<u32> = Vec::new();
    for rows in runs.iter() {
        let start = kept.len();
        for &row in rows {
            match kept[start..].last() {
                Some(&latest) if signs[latest as usize] != signs[row as usize] => drop(kept.pop()),
                _ => kept.push(row),
            }
        }
    }
    kept
}
