//! CollapsingMergeTree counts the rows of a key with sign 1 (states) and sign -1 (cancellations), and keeps:
//!
//! | Counts | Kept |
//! |---|---|
//! | more states | the last state |
//! | more cancellations | the first cancellation |
//! | equal, and the last row is a state | the first cancellation and the last state |
//! | equal otherwise | nothing |
//!
//! FINAL hides the cancellations.

use super::{Arguments, Rule};
use crate::bail;
use crate::error::Result;
use crate::storage::Purpose;
use crate::types::{DataType, Runs};

pub fn rule(arguments: &Arguments) -> Result<Rule> {
    arguments.expect(1, 1, "sign")?;
    Ok(Rule::Collapsing { sign: sign_column(arguments)? })
}

pub fn sign_column(arguments: &Arguments) -> Result<usize> {
    Ok(arguments
        .column(0, |data_type| *data_type == DataType::Int8, "the sign column must be Int8")?
        .unwrap_or_default())
}

pub fn survivors(signs: &[i8], runs: &Runs, purpose: Purpose) -> Result<Vec<u32>> {
    if let Some(sign) = signs.iter().find(|sign| !matches!(sign, 1 | -1)) {
        bail!(IncorrectData, "The sign column must hold 1 or -1, not {sign}");
    }
    let is_state = |row: &&u32| signs[**row as usize] == 1;
    let mut kept = Vec::new();
    for rows in runs.iter() {
        let balance: i64 = rows.iter().map(|&row| i64::from(signs[row as usize])).sum();
        if balance == 0 && !is_state(&&rows[rows.len() - 1]) {
            continue;
        }
        if balance <= 0 && purpose != Purpose::Final {
            kept.extend(rows.iter().find(|row| !is_state(row)));
        }
        if balance >= 0 {
            kept.extend(rows.iter().rfind(is_state));
        }
    }
    Ok(kept)
}
