//! Does a target agree with its source? Each view's SELECT is run over the whole source, and compared with the target.

mod cause;
mod expected;
mod parting;
mod refreshed;

use std::collections::BTreeSet;

use super::budget::Meter;
use super::compare::Comparison;
use super::origin::{Contents, Origin, is_volatile};
use super::rollup::{FEW_ROWS, Order, Reading, Rollup, has_ttl, open_verdict};
use super::{Budget, Check, History, Status, Verdict};
use crate::database::TableId;
use crate::error::Result;
use crate::inspect::words;
use crate::sql::ToSql;
use crate::sql::ast::Expr;
use crate::{bail, error};

use expected::Intent;

/// One target at one position.
struct Trial<'a> {
    history: &'a History,
    position: usize,
    rollup: Rollup,
    reading: Reading,
    meter: &'a Meter,
}

pub async fn agreement(history: &History, position: usize, target: &TableId, budget: Budget) -> Verdict {
    let meter = Meter::new(budget);
    let mut verdict = open_verdict(Check::Agreement, target, history, position, &meter).await;
    let result = judge(history, position, target, &meter, &mut verdict).await;
    verdict.ended(result)
}

async fn judge(
    history: &History,
    position: usize,
    target: &TableId,
    meter: &Meter,
    verdict: &mut Verdict,
) -> Result<()> {
    let missing = || error!(UnknownTable, "A view writes to {}, which does not exist", verdict.subject);
    let mut trial = Trial::new(history, position, target, meter).await?.ok_or_else(missing)?;
    if trial.rollup.is_refreshed() {
        return refreshed::judge(&trial, verdict).await;
    }
    let (mut intent, mut comparison) = trial.settle().await?;
    let timeless = history.without_expiry();
    let expires = |id: &TableId| trial.rollup.database.table(id).is_ok_and(|table| has_ttl(table));
    let mut headline = format!("Agrees with {}", trial.rollup.source_names());
    if !comparison.mismatches.is_empty() && trial.rollup.involved().iter().any(expires) {
        trial = Trial::new(&timeless, position, target, meter).await?.ok_or_else(missing)?;
        (intent, comparison) = trial.settle().await?;
        verdict.notes.push("Compared as if nothing had expired, since a TTL removes rows on purpose.".to_owned());
        headline += ", apart from TTL";
    }
    if !comparison.mismatches.is_empty() || !comparison.excused.is_empty() {
        trial.refuse_if_volatile()?;
    }
    trial.describe(&intent, &comparison, verdict);
    if comparison.mismatches.is_empty() {
        verdict.conclude(Status::Passed, headline);
        return Ok(());
    }
    trial.report(&comparison, verdict);
    verdict.partings = parting::find(&trial, &intent, &comparison).await?;
    Ok(())
}

impl<'a> Trial<'a> {
    async fn new(history: &'a History, position: usize, target: &TableId, meter: &'a Meter) -> Result<Option<Self>> {
        let Some(rollup) = Rollup::of(&history.at(position, meter).await?, target)? else { return Ok(None) };
        Ok(Some(Self { history, position, reading: Reading::of(&rollup)?, rollup, meter }))
    }

    async fn compare(&self, intent: &Intent) -> Result<Comparison> {
        let expected = self.expected(intent, Order::Stored).await?;
        let actual = self.reading.of_table(&self.rollup.target, self.meter).await?;
        Comparison::new(&self.reading.shape, &expected, &actual, self.meter).await
    }

    /// The differences that remain when the views are taken as they were most likely meant.
    async fn settle(&self) -> Result<(Intent, Comparison)> {
        let mut best = (Intent::default(), self.compare(&Intent::default()).await?);
        if best.1.mismatches.is_empty() {
            return Ok(best);
        }
        self.excuse_order(&best.0, &mut best.1).await?;
        if !best.1.mismatches.is_empty()
            && let Some(intent) = self.intent_of_backfills().await?
        {
            let mut comparison = self.compare(&intent).await?;
            self.excuse_order(&intent, &mut comparison).await?;
            best = (intent, comparison);
        }
        Ok(best)
    }

    /// Forgets the columns and keys in which the views' own answer changes with the order of the source's rows.
    async fn excuse_order(&self, intent: &Intent, comparison: &mut Comparison) -> Result<()> {
        let sizes = self.rollup.writers.iter().filter_map(|writer| writer.source.as_ref()?.rows());
        let is_small = sizes.chain(self.rollup.target.rows()).sum::<u64>() < FEW_ROWS;
        if comparison.mismatches.is_empty() || (!is_small && self.ignores_order()) {
            return Ok(());
        }
        let (left, mut keys) = (self.meter.left(), BTreeSet::new());
        let stored = self.expected(intent, Order::Stored).await?;
        for order in Order::others(left - self.meter.left()) {
            let other =
                Comparison::new(&self.reading.shape, &stored, &self.expected(intent, order).await?, self.meter).await?;
            let columns = BTreeSet::from_iter(other.mismatches.iter().filter_map(|mismatch| mismatch.column));
            keys.extend(
                other
                    .mismatches
                    .iter()
                    .filter(|mismatch| mismatch.column.is_none())
                    .map(|mismatch| other.identity(mismatch.key)),
            );
            for mismatch in std::mem::take(&mut comparison.mismatches) {
                let name = match mismatch.column {
                    Some(column) if columns.contains(&column) => &self.reading.shape.values[column].field.name,
                    _ if !keys.is_empty() && keys.contains(&comparison.identity(mismatch.key)) => "which rows are kept",
                    _ => {
                        comparison.mismatches.push(mismatch);
                        continue;
                    }
                };
                if !comparison.excused.iter().any(|known| known == name) {
                    comparison.excused.push(name.to_owned());
                }
            }
        }
        Ok(())
    }

    /// A view that reads the clock outside its columns gave other rows then than it gives now.
    fn refuse_if_volatile(&self) -> Result<()> {
        let rollup = &self.rollup;
        for writer in &rollup.writers {
            let contents = Contents::of(&writer.query, &rollup.database);
            let Some(name) = contents.call(is_volatile) else { continue };
            let decides = |expr: &Expr| {
                let names = writer.schema.iter().zip(&writer.origins).filter(|(_, origin)| origin.calls(is_volatile));
                let origin = Origin(expr.clone());
                origin.calls(is_volatile) || names.into_iter().any(|(field, _)| origin.mentions(&field.name))
            };
            let mut filters =
                contents.selects.iter().flat_map(|select| [&select.prewhere, &select.filter, &select.having]).flatten();
            if self.reading.volatile.is_empty() || filters.any(decides) || self.reading.has_volatile_key {
                let view = rollup.name_of(&writer.view.id);
                bail!(
                    NotImplemented,
                    "Which rows {view} writes depends on {name}(), so running it again cannot tell what it should have written"
                );
            }
        }
        if self.reading.has_volatile_key {
            bail!(
                NotImplemented,
                "The key of {} holds a time or a random value, so its rows cannot be made again",
                rollup.name()
            );
        }
        Ok(())
    }

    fn describe(&self, intent: &Intent, comparison: &Comparison, verdict: &mut Verdict) {
        let (rollup, keys) = (&self.rollup, comparison.key_count());
        let views = Vec::from_iter(rollup.writers.iter().map(|writer| rollup.name_of(&writer.view.id)));
        let sentence = match keys {
            0 => "Neither side has any rows yet.".to_owned(),
            _ => format!(
                "The SELECT of {} was run over all of {}, and compared with {} once merged: {}.",
                words::list(&views),
                rollup.source_names(),
                rollup.name(),
                words::count(keys, "key")
            ),
        };
        verdict.notes.insert(0, sentence);
        for cut_off in &intent.cut_offs {
            verdict.notes.push(format!(
                "{} was taken for a cut-off, with a backfill to cover the rows before it.",
                cut_off.to_sql()
            ));
        }
        if comparison.mismatches.is_empty() && self.reading.needs_grouping(&rollup.target) {
            verdict
                .notes
                .push(format!("{} never combines the rows of a key, so it must be read with GROUP BY.", rollup.name()));
        }
        note_exclusions(&self.reading, &comparison.excused, verdict);
    }

    fn report(&self, comparison: &Comparison, verdict: &mut Verdict) {
        let differences = comparison.differences();
        let extent = if differences.keys.is_empty() {
            String::new()
        } else {
            format!(" in {}", words::count(differences.count, "key"))
        };
        verdict.conclude(Status::Found, format!("Differs from {}{extent}", self.rollup.source_names()));
        verdict.differences = Some(differences);
    }
}

/// Says which columns a pass does not vouch for.
pub fn note_exclusions(reading: &Reading, excused: &[String], verdict: &mut Verdict) {
    let reasons =
        [(&reading.volatile[..], "taken from the clock or at random"), (excused, "decided by the order of rows")];
    for (columns, reason) in reasons.into_iter().filter(|(columns, _)| !columns.is_empty()) {
        verdict.notes.push(format!("Not compared, as {reason}: {}.", words::list(columns)));
    }
}
