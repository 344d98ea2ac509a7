//! What the page shows of a state, and of a merge of states.

use super::support::show::show;
use crate::error::Result;
use crate::types::{
    AggregateFunction, Chip, Combines, Grouping, MergeLine, StateDescription, StateSummary, StateWriter, States,
};

/// A line that joins more states than this leaves out those in the middle.
const MOST_OPERANDS: usize = 6;

/// The chips and the final value of one state.
pub fn summarize(function: &dyn AggregateFunction, states: &dyn States, row: usize) -> Result<StateSummary> {
    let result = states.take(&[row as u32]).finalize()?.value(0);
    Ok(StateSummary { chips: states.chips(row), value: show(&result, &function.result_type()) })
}

/// Everything that the page shows of an opened state.
pub fn describe(function: &dyn AggregateFunction, states: &dyn States, row: usize) -> Result<StateDescription> {
    let bytes = StateWriter::annotate(&|out| states.write(row, out));
    Ok(StateDescription {
        summary: summarize(function, states, row)?,
        about: function.about(),
        picture: states.picture(row),
        byte_count: bytes.iter().map(|field| field.length).sum(),
        bytes,
        note: states.note(row).map(String::from),
    })
}

/// Merges all of `inputs` in row order, and says in one line per chip how they combined.
pub fn explain_merge(function: &dyn AggregateFunction, inputs: &dyn States) -> Result<Vec<MergeLine>> {
    let count = inputs.rows();
    let mut merged = function.states(1);
    merged.merge(Grouping::All { group: 0, rows: count }, inputs)?;
    let leading = if count > MOST_OPERANDS { MOST_OPERANDS - 2 } else { count };
    let shown = (0..leading).chain((count > leading).then(|| count - 1));
    let operands = Vec::from_iter(shown.map(|row| inputs.chips(row)));
    let line = |(index, result): (usize, Chip)| {
        let mut texts = Vec::from_iter(operands.iter().filter_map(|chips| Some(chips.get(index)?.text.clone())));
        if count > leading {
            texts.insert(leading.min(texts.len()), format!("({} more)", count - leading - 1));
        }
        let (before, between, after, sign) = notation(result.combines);
        let inputs = format!("{before}{}{after}", texts.join(between));
        MergeLine { label: result.label, inputs, sign: sign.into(), result: result.text }
    };
    Ok(merged.chips(0).into_iter().enumerate().map(line).collect())
}

fn notation(combines: Combines) -> (&'static str, &'static str, &'static str, &'static str) {
    match combines {
        Combines::Sum => ("", " + ", "", "="),
        Combines::Union => ("", " ∪ ", "", "="),
        Combines::Concatenation => ("", " then ", "", "→"),
        Combines::Least => ("min(", ", ", ")", "="),
        Combines::Greatest => ("max(", ", ", ")", "="),
        Combines::First => ("first of ", ", ", "", "→"),
        Combines::Last => ("last of ", ", ", "", "→"),
        Combines::BitAnd => ("", " AND ", "", "="),
        Combines::BitOr => ("", " OR ", "", "="),
        Combines::BitXor => ("", " XOR ", "", "="),
        Combines::Otherwise => ("", " with ", "", "→"),
    }
}
