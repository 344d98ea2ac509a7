//! Finds a merge's keys once, and then explains any one of them by giving its rows to the engine's own rule.

use std::ops::Range;
use std::rc::Rc;

use super::ancestry::Ancestry;
use super::explain::Run;
use super::{Explanation, MergeStep, PartWindow, Seek, WhichMerge};
use crate::database::{Event, MergeOptions, MergePlan, MergeRows, PartChange};
use crate::error::Result;
use crate::inspect::rows::{Change, Pen, Row, Tone, heads_of_table};
use crate::inspect::scene::CardId;
use crate::inspect::spotlight::{Light, PartLight, Spotlight};
use crate::inspect::words::{count, number};
use crate::inspect::workspace::Moment;
use crate::runtime::Environment;
use crate::sql::ast::StatementKind;
use crate::sql::parse_statement;
use crate::storage::{Fate, Layout, PartId, Purpose, Role};
use crate::types::text::Parser;
use crate::types::{Block, Value, first_where};
use crate::{bail, error};

/// Stepping does the merge a second time, in one go.
const MOST_ROWS: usize = 5_000_000;
/// A merge of more parts than this shows only some of those that hold the current key.
const MOST_PARTS_SHOWN: usize = 8;
/// The rows of the current key that one part shows.
const MOST_ROWS_OF_A_KEY: u32 = 6;
const MOST_ROWS_LIT: usize = 10;
const OUTPUT_ROWS_BEHIND: u32 = 6;

pub struct Stepper {
    plan: MergePlan,
    layout: Rc<Layout>,
    environment: Environment,
    options: MergeOptions,
    input: Block,
    ancestry: Ancestry,
    /// For each row of `output`, the row of the rule's result that it is.
    survivors: Vec<u32>,
    output: Block,
    /// The keys at which anything happens but the copying of one row.
    eventful: Vec<u32>,
}

impl Stepper {
    pub fn new(moment: &Moment, merge: &WhichMerge) -> Result<Self> {
        let database = moment.database();
        let (plan, rows_written) = match merge {
            WhichMerge::Planned { table, parts } => (database.plan_merge(&table.id(), parts)?, None),
            WhichMerge::Done(index) => {
                done(moment, *index).ok_or_else(|| error!(BadArguments, "This step has no such merge"))?
            }
        };
        if plan.sources.iter().map(|part| part.rows).sum::<usize>() > MOST_ROWS {
            bail!(
                BadArguments,
                "The merge into {} has over {} rows, too many to show key by key",
                plan.result,
                number(MOST_ROWS as u64)
            );
        }
        let layout = plan.sources[0].layout.clone();
        let options = rows_written.and_then(|_| options_of(moment, &layout)).unwrap_or_default();
        let MergeRows { input, combined, survivors, output, .. } = database.preview_merge(&plan, &options)?;
        if rows_written.is_some_and(|rows| rows != output.rows) {
            bail!(BadArguments, "The merge into {} cannot be shown key by key", plan.result);
        }
        let ancestry = Ancestry::new(plan.sources.clone(), combined);
        let mut written = vec![0_u32; ancestry.combined.runs.len()];
        survivors.iter().for_each(|&row| written[ancestry.key_of_output(row) as usize] += 1);
        let sizes = ancestry.combined.runs.iter().zip(written).zip(0..);
        let eventful =
            sizes.filter(|((rows, written), _)| rows.len() != 1 || *written != 1).map(|(_, key)| key).collect();
        Ok(Self {
            plan,
            layout,
            environment: database.environment(),
            options,
            input,
            ancestry,
            survivors,
            output,
            eventful,
        })
    }

    pub fn seek(&self, seek: &Seek) -> Result<u32> {
        Ok(match seek {
            Seek::Key(key) => self.keys().min(*key),
            Seek::Combining(from) => {
                self.eventful.get(self.eventful.partition_point(|key| key < from)).copied().unwrap_or(self.keys())
            }
            Seek::Value(text) => self.find(text)?,
        })
    }

    pub fn step(&self, moment: &Moment, key: u32) -> Result<MergeStep> {
        let sources = 0..self.plan.sources.len();
        let holds_key = |&source: &usize| {
            sources.len() <= MOST_PARTS_SHOWN / 2 || key == self.keys() || !self.rows_in(source, key).is_empty()
        };
        let shown = sources.clone().filter(holds_key).take(MOST_PARTS_SHOWN);
        let current = self.output_rows(key);
        let behind = self.draw_output(moment, current.start.saturating_sub(OUTPUT_ROWS_BEHIND)..current.start)?;
        let mut step = MergeStep {
            table: CardId::of(moment.database(), &self.plan.table),
            columns: heads_of_table(&self.layout),
            key,
            keys: self.keys(),
            combines_later: self.eventful.last().is_some_and(|&last| last > key),
            inputs: shown.map(|source| self.input_window(moment, source, key)).collect::<Result<_>>()?,
            input_count: sources.len(),
            output: PartWindow { name: self.plan.result.to_string(), total: current.end.into(), rows: behind },
            explanation: Explanation::default(),
            spotlight: Rc::new(self.spotlight(moment, key)),
        };
        step.explanation = if key < self.keys() { self.explain(moment, &mut step)? } else { self.conclusion() };
        Ok(step)
    }

    /// Applies the rule to one key: adds its rows to the output, and marks what changed and what was lost.
    fn explain(&self, moment: &Moment, step: &mut MergeStep) -> Result<Explanation> {
        let (fields, rule, pen) = (self.layout.columns.stored(), &self.layout.rule, Pen(&self.environment));
        let members = self.ancestry.combined.runs.rows(step.key as usize);
        let input = self.input.take(members);
        let (mut fates, result) =
            rule.explain(fields, &input, if self.options.cleanup { Purpose::Cleanup } else { Purpose::Merge })?;
        let folded = if fates.contains(&Fate::AllZero) {
            rule.explain(fields, &input, Purpose::Final)?.1
        } else {
            result.clone()
        };
        let first_part = self.ancestry.locate(members[0]).0.name.to_string();
        let run =
            Run { layout: &self.layout, pen, input: &input, fates: &fates, folded: &folded, first_part: &first_part };
        let goes_on =
            step.key + 1 < self.keys() && self.values_of(step.key as usize).eq(self.values_of(step.key as usize + 1));
        let mut explanation = if goes_on { run.explain_row_apart()? } else { run.explain()? };

        let current = self.output_rows(step.key);
        let shown = current.start..current.end.min(current.start + MOST_ROWS_OF_A_KEY);
        let mut written = self.draw_output(moment, shown.clone())?;
        let first_result =
            self.ancestry.combined.kept.partition_point(|&row| self.ancestry.key_of_input[row as usize] < step.key);
        let first_input = pen.rows(fields, &input.slice(0..1), 0)?.remove(0);
        let mut rewritten = false;
        for (row, index) in written.iter_mut().zip(shown) {
            let of_rule = self.survivors[index as usize] as usize - first_result;
            let of_rule = pen.rows(fields, &result.slice(of_rule..of_rule + 1), 0)?.remove(0);
            row.tone = Tone::Current;
            for ((cell, of_rule), first) in row.cells.iter_mut().zip(of_rule.cells).zip(&first_input.cells) {
                rewritten |= *cell != of_rule;
                if *cell != of_rule || (fates[0] == Fate::Folded && cell != first) {
                    cell.change = Change::Changed;
                }
            }
        }
        if current.len() < result.rows || rewritten {
            self.mention_expiry(&mut explanation, input.rows, result.rows - current.len());
        }
        if current.is_empty() {
            fates.fill(Fate::Deleted);
        }
        self.mark_losses(step, members, &fates, &first_input);
        step.output.rows.extend(written);
        Ok(explanation)
    }

    /// The first rows that each input part has of a key.
    pub fn inputs_of(&self, key: u32) -> Vec<(PartId, Vec<u32>)> {
        let rows = |source| self.rows_in(source, key).take(MOST_ROWS_LIT).map(|input| self.ancestry.locate(input).1);
        self.plan.sources.iter().enumerate().map(|(source, part)| (part.origin.id(), rows(source).collect())).collect()
    }

    fn spotlight(&self, moment: &Moment, key: u32) -> Spotlight {
        let light = |part, rows: Vec<u32>| PartLight { rows, ..PartLight::new(part, Light::Rows, "") };
        let sources =
            self.plan.sources.iter().zip(self.inputs_of(key)).map(|(part, (_, rows))| light(&part.name, rows));
        let result = light(&self.plan.result, self.output_rows(key).take(MOST_ROWS_LIT).collect());
        let mut spotlight = Spotlight::default();
        let parts = sources.chain([result]).filter(|light| !light.rows.is_empty()).collect();
        spotlight.add(CardId::of(moment.database(), &self.plan.table), "", parts);
        spotlight
    }

    /// After the rule, DEDUPLICATE and TTL may drop rows, and TTL may change them.
    fn mention_expiry(&self, explanation: &mut Explanation, inputs: usize, dropped: usize) {
        let sentence = match dropped {
            0 => "Its time is up, so the table's TTL rewrites the row.".to_owned(),
            _ if self.options.deduplicate_by.is_some() => {
                format!("DEDUPLICATE drops {} that repeat an earlier one.", count(dropped, "row"))
            }
            _ => format!(
                "{} expired under the table's TTL, so the merge does not write it as it is.",
                count(dropped, "row")
            ),
        };
        if inputs == 1 {
            explanation.headline = sentence;
        } else {
            explanation.note = format!("{sentence} {}", explanation.note);
        }
    }

    fn mark_losses(&self, step: &mut MergeStep, members: &[u32], fates: &[Fate], first: &Row) {
        for part in &mut step.inputs {
            let source =
                self.plan.sources.iter().position(|source| source.name.to_string() == part.name).unwrap_or_default();
            for row in part.rows.iter_mut().filter(|row| row.tone == Tone::Current) {
                let fate = members
                    .binary_search(&(self.ancestry.starts[source] + row.index as u32))
                    .map_or(Fate::Kept, |member| fates[member]);
                for (column, cell) in row.cells.iter_mut().enumerate() {
                    let is_lost = match fate {
                        Fate::Kept => false,
                        Fate::Folded => self.layout.rule.role(column) == Role::First && *cell != first.cells[column],
                        Fate::Replaced | Fate::Deleted | Fate::Cancelled | Fate::AllZero => true,
                    };
                    cell.change = if is_lost { Change::Lost } else { Change::None };
                }
            }
        }
    }

    fn conclusion(&self) -> Explanation {
        let (parts, rows) = (count(self.plan.sources.len(), "part"), count(self.input.rows, "row"));
        Explanation {
            headline: format!(
                "{parts} with {rows} became {}, with {}.",
                self.plan.result,
                count(self.output.rows, "row")
            ),
            workings: Vec::new(),
            note: format!(
                "Its name says that it covers blocks {} to {}, at level {}. The parts that it replaces \
                 become inactive, and no view runs.",
                self.plan.result.min_block, self.plan.result.max_block, self.plan.result.level
            ),
        }
    }

    /// The rows around a part's cursor. Rows that a lightweight DELETE has hidden take no part in a merge.
    fn input_window(&self, moment: &Moment, source: usize, key: u32) -> Result<PartWindow> {
        let (start, end) = (self.ancestry.starts[source], self.ancestry.starts[source + 1]);
        let current = self.rows_in(source, key);
        let margin = if end - start <= 3 { 3 } else { 1 };
        let shown = current.start.saturating_sub(margin).max(start)
            ..(current.end + margin).min(current.start + MOST_ROWS_OF_A_KEY).min(end);
        let mut rows = self.draw(&self.input, shown.clone(), shown.start - start)?;
        for (row, input) in rows.iter_mut().zip(shown) {
            row.inserts = moment.inserts_behind([self.ancestry.locate(input)].into_iter());
            row.tone = if input < current.start {
                Tone::Past
            } else if input < current.end {
                Tone::Current
            } else {
                Tone::Plain
            };
        }
        Ok(PartWindow { name: self.plan.sources[source].name.to_string(), total: (end - start).into(), rows })
    }

    fn draw_output(&self, moment: &Moment, range: Range<u32>) -> Result<Vec<Row>> {
        let mut rows = self.draw(&self.output, range.clone(), range.start)?;
        for (row, index) in rows.iter_mut().zip(range) {
            let inputs = self.ancestry.contributors(self.survivors[index as usize]);
            row.inserts = moment.inserts_behind(inputs.iter().map(|&input| self.ancestry.locate(input)));
        }
        Ok(rows)
    }

    fn draw(&self, block: &Block, range: Range<u32>, first: u32) -> Result<Vec<Row>> {
        Pen(&self.environment).rows(
            self.layout.columns.stored(),
            &block.slice(range.start as usize..range.end as usize),
            first as usize,
        )
    }

    fn keys(&self) -> u32 {
        self.ancestry.combined.runs.len() as u32
    }

    /// The input rows that one part has for a key. If it has none, the empty range is where its cursor waits.
    fn rows_in(&self, source: usize, key: u32) -> Range<u32> {
        let start = self.ancestry.starts[source];
        let keys = &self.ancestry.key_of_input[start as usize..self.ancestry.starts[source + 1] as usize];
        start + keys.partition_point(|&other| other < key) as u32
            ..start + keys.partition_point(|&other| other <= key) as u32
    }

    fn output_rows(&self, key: u32) -> Range<u32> {
        let before = |key: u32| self.survivors.partition_point(|&row| self.ancestry.key_of_output(row) < key) as u32;
        before(key)..before(key + 1)
    }

    fn find(&self, text: &str) -> Result<u32> {
        let key = &self.layout.sorting_key;
        let fields = text.trim().trim_start_matches('(').trim_end_matches(')').splitn(key.expressions.len(), ',');
        let parse = |(field, expr): (&str, &crate::expr::Expr)| {
            Parser::new(expr.data_type(), &self.environment)?.parse(field.trim().trim_matches('\'').as_bytes())
        };
        let wanted: Vec<Value> = fields.zip(&key.expressions).map(parse).collect::<Result<_>>()?;
        let is_before = |run: usize| {
            let mut elements = self.values_of(run).zip(&wanted).zip(&key.descending);
            let differing = elements.find(|((own, wanted), _)| own != *wanted);
            differing.is_some_and(|((own, wanted), &descending)| (own < *wanted) != descending)
        };
        Ok(first_where(0..self.keys() as usize, |run| !is_before(run)) as u32)
    }

    fn values_of(&self, key: usize) -> impl Iterator<Item = Value> {
        let first = self.input.take(&self.ancestry.combined.runs.rows(key)[..1]);
        self.layout.sorting_key.evaluate(&first).unwrap_or_default().into_iter().map(|column| column.value(0))
    }
}

/// One of the current step's merges, and the rows that it wrote.
fn done(moment: &Moment, index: usize) -> Option<(MergePlan, Option<usize>)> {
    let mut merges = moment.outcome.events.iter().filter_map(|event| match event {
        Event::Parts { table, change: PartChange::Merge, retired, made: Some(made) } => Some((table, retired, made)),
        _ => None,
    });
    let (table, sources, made) = merges.nth(index)?;
    Some((MergePlan { table: table.clone(), sources: sources.clone(), result: made.name.clone() }, Some(made.rows)))
}

fn options_of(moment: &Moment, layout: &Layout) -> Option<MergeOptions> {
    let StatementKind::Optimize(optimize) = parse_statement(moment.record()?.statements().first()?).ok()?.kind else {
        return None;
    };
    let deduplicate_by = optimize.deduplicate.map(|written| {
        let named =
            written.iter().map(|column| layout.columns.position(&column.as_name()?)).collect::<Option<Vec<_>>>();
        let stored = 0..layout.columns.stored().len();
        stored.filter(|column| named.as_ref().is_none_or(|named| named.is_empty() || named.contains(column))).collect()
    });
    Some(MergeOptions { cleanup: optimize.cleanup, deduplicate_by })
}
