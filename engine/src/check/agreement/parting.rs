//! Goes back through the history to the statement since which a key has differed.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::cause::{Symptom, explain};
use super::{Intent, Trial};
use crate::check::Parting;
use crate::check::compare::{Comparison, SHOWN_KEYS};
use crate::check::history::opening;
use crate::check::rollup::is_narrow;
use crate::error::{Code, Result};
use crate::functions::cast_value;
use crate::types::Field;

/// So many of the latest statements are tried one by one. Before them, the search halves.
const RECENT_STATEMENTS: usize = 12;

/// One for each cause behind the keys that are shown, in the order of the script.
pub async fn find(trial: &Trial<'_>, intent: &Intent, comparison: &Comparison) -> Result<Vec<Parting>> {
    let shown = comparison.differing().take(SHOWN_KEYS);
    let keys = Vec::from_iter(shown.map(|key| (comparison.identity(key[0].key), comparison.direction(key))));
    let changes = trial.history.changes_to(&trial.rollup.involved(), trial.position, trial.meter).await?;
    let mut created = trial.position;
    for writer in &trial.rollup.writers {
        created = created.min(trial.history.creation_of(&writer.view, trial.position, trial.meter).await?.unwrap_or(0));
    }
    let mut past = Past { trial, intent, keys, created, known: BTreeMap::new() };
    past.known.insert(changes.last().map_or(0, |last| last + 1), past.symptoms(comparison));
    let mut found: Vec<(usize, Parting)> = Vec::new();
    for key in 0..past.keys.len() {
        // The key differs after `changes[high]`, and is not known to after any before `changes[low]`.
        let (mut low, mut high) = (0, changes.len().saturating_sub(1));
        while low < high {
            let probe =
                if changes.len() - high <= RECENT_STATEMENTS && trial.meter.left() > trial.meter.budget.rows / 10 * 9 {
                    high - 1
                } else {
                    (low + high) / 2
                };
            (low, high) =
                if past.symptom(key, changes[probe] + 1).await?.is_some() { (low, probe) } else { (probe + 1, high) };
        }
        let Some(&index) = changes.get(high) else { break };
        let Some(symptom) = past.symptom(key, index + 1).await? else { continue };
        let (cause, sentence) = explain(trial, index, intent, &symptom).await?;
        match found.iter_mut().find(|(_, known)| known.cause == cause) {
            Some(known) if known.0 <= index => {}
            known => {
                let statement = opening(trial.history.sql(index));
                let parting = (index, Parting { place: trial.history.place(index), statement, cause, sentence });
                match known {
                    Some(known) => *known = parting,
                    None => found.push(parting),
                }
            }
        }
    }
    found.sort_by_key(|(index, _)| *index);
    Ok(found.into_iter().map(|(_, parting)| parting).collect())
}

/// A summed column of the target that cannot hold what it should for this key.
fn overflowing(trial: &Trial, comparison: &Comparison, key: u32) -> Option<Field> {
    let (columns, environment) = (&trial.rollup.target.definition.columns, trial.rollup.database.environment());
    comparison.shape.values.iter().enumerate().filter(|(_, value)| value.is_sum).find_map(|(column, value)| {
        let field = columns.fields().get(columns.position(&value.field.name)?)?;
        let total = comparison.values(0, key, column).pop().filter(|_| is_narrow(&field.data_type, 64))?;
        (cast_value(&total, &value.result_type(), &field.data_type, &environment).ok()? != total).then(|| field.clone())
    })
}

struct Past<'a> {
    trial: &'a Trial<'a>,
    intent: &'a Intent,
    /// Each key's identity, and the way in which it differs now.
    keys: Vec<(u64, Ordering)>,
    /// The statement that made the first of the views.
    created: usize,
    /// By position, how each key differed, if it did in that way.
    known: BTreeMap<usize, Vec<Option<Symptom>>>,
}

impl Past<'_> {
    async fn symptom(&mut self, key: usize, position: usize) -> Result<Option<Symptom>> {
        if !self.known.contains_key(&position) {
            let symptoms = match self.compare(position).await {
                Ok(Some(comparison)) => self.symptoms(&comparison),
                Err(error) if error.code() == Code::TooManyRows => return Err(error),
                // While a view was detached or a table was missing, nothing was put right.
                _ => vec![(position > self.created).then(Symptom::default); self.keys.len()],
            };
            self.known.insert(position, symptoms);
        }
        Ok(self.known[&position][key].clone())
    }

    fn symptoms(&self, comparison: &Comparison) -> Vec<Option<Symptom>> {
        let mut symptoms = vec![None; self.keys.len()];
        for mismatches in comparison.differing() {
            let identity = comparison.identity(mismatches[0].key);
            let Some(key) = self.keys.iter().position(|(other, _)| *other == identity) else { continue };
            let direction = comparison.direction(mismatches);
            let columns = mismatches
                .iter()
                .filter_map(|mismatch| Some(comparison.shape.values[mismatch.column?].field.name.clone()));
            symptoms[key] = (direction.is_eq() || direction != self.keys[key].1.reverse()).then(|| Symptom {
                columns: columns.collect(),
                has_too_much: direction.is_gt(),
                has_too_little: direction.is_lt(),
                overflowing: overflowing(self.trial, comparison, mismatches[0].key),
            });
        }
        symptoms
    }

    async fn compare(&self, position: usize) -> Result<Option<Comparison>> {
        let Trial { history, meter, rollup, .. } = self.trial;
        let Some(then) = Trial::new(history, position, &rollup.target.id, meter).await? else { return Ok(None) };
        let mut comparison = then.compare(self.intent).await?;
        then.excuse_order(self.intent, &mut comparison).await?;
        Ok(Some(comparison))
    }
}
