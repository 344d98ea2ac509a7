//! The merge driver. Nothing merges unless asked: a merge is proposed as data, can be previewed, and is applied by a
//! statement.

mod optimize;
pub(super) mod ttl;

use std::rc::Rc;

use super::execution::Execution;
use super::{Database, Event, PartChange, TableId, projections};
use crate::error::Result;
use crate::runtime::{Environment, memory};
use crate::sql::ast::TtlAction;
use crate::sql::quote_string;
use crate::storage::{
    Combined, Eagerness, Layout, Loss, Moves, Part, PartName, Purpose, Rule, combine_parts, select_merge,
};
use crate::types::{Block, all_rows};
use crate::{bail, error};

/// Parts that can be merged.
#[derive(Debug, Clone)]
pub struct MergePlan {
    /// The table that holds them, which may be an inner table.
    pub table: TableId,
    /// Neighbours in one partition, oldest first.
    pub sources: Vec<Rc<Part>>,
    pub result: PartName,
}

#[derive(Debug, Clone)]
pub struct Proposal {
    pub plan: MergePlan,
    pub reason: MergeReason,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum MergeReason {
    /// A server would start this merge now: its result is `growth` times its largest source, and `needed` is enough.
    Due { growth: f64, needed: f64 },
    /// The best merge there is, but a server would wait for more parts, or for these to age.
    NotYetDue { growth: f64, needed: f64 },
    /// The part holds rows past their TTL, so a server would rewrite it.
    Expired,
}

#[derive(Debug, Clone, Default)]
pub struct MergeOptions {
    /// Also drops the rows that are marked as deleted.
    pub cleanup: bool,
    /// Also drops rows that equal an earlier one in these columns.
    pub deduplicate_by: Option<Vec<usize>>,
}

/// Every stage of one merge.
#[derive(Debug, Clone)]
pub struct MergeRows {
    /// The visible rows of the sources, end to end.
    pub input: Block,
    /// After the engine's rule.
    pub combined: Combined,
    /// For each row of `output`, the row of `combined.block` that it is: TTL and DEDUPLICATE drop some.
    pub survivors: Vec<u32>,
    pub output: Block,
    /// Whether any source holds rows past their TTL.
    is_ttl_due: bool,
}

/// The two statements of a hand-picked merge. `gap` is the white space before the list of parts.
pub fn schedule_sql(table: &str, gap: &str, parts: &[String]) -> [String; 2] {
    let parts = Vec::from_iter(parts.iter().map(quote_string)).join(", ");
    [format!("SYSTEM SCHEDULE MERGE {table}{gap}PARTS {parts}"), format!("SYSTEM SYNC MERGES {table}")]
}

impl Database {
    /// The merge that ClickHouse's selector likes best, whenever there is one to be made.
    pub fn propose_merge(&self, id: &TableId) -> Option<Proposal> {
        let table = self.storage_of(id).ok()?;
        let (layout, parts) = (table.layout()?, &table.parts.active);
        let select = |eagerness| select_merge(parts, &layout.settings, self.now, eagerness);
        let due = select(Eagerness::Background);
        let is_due = due.is_some();
        let (sources, reason) =
            match (self.expired_part(&table.id).filter(|_| !is_due), due.or_else(|| select(Eagerness::Always))) {
                (Some(part), _) => (vec![part], MergeReason::Expired),
                (None, choice) => {
                    let choice = choice?;
                    let (growth, needed) = (choice.growth, choice.growth_needed);
                    (
                        parts[choice.parts].to_vec(),
                        if is_due {
                            MergeReason::Due { growth, needed }
                        } else {
                            MergeReason::NotYetDue { growth, needed }
                        },
                    )
                }
            };
        Some(Proposal { plan: MergePlan::new(table.id.clone(), sources)?, reason })
    }

    /// The merge of the named parts, or why there can be none.
    pub fn plan_merge(&self, id: &TableId, names: &[impl AsRef<str>]) -> Result<MergePlan> {
        let table = self.storage_of(id)?;
        let sources = self.named_parts(id, names)?;
        let position = |part: &Rc<Part>| table.parts.position(&part.name).unwrap_or_default();
        if let Some(pair) = sources.windows(2).find(|pair| position(&pair[0]) + 1 != position(&pair[1])) {
            let (left, right, between) =
                (&pair[0].name, &pair[1].name, &table.parts.active[position(&pair[0]) + 1].name);
            bail!(
                BadArguments,
                "{left} and {right} cannot merge without {between}, which lies between them: a merge takes only neighbours"
            );
        }
        if let Some(pair) = sources.windows(2).find(|pair| !pair[0].can_merge_with(&pair[1])) {
            bail!(
                BadArguments,
                "{} and {} hold different projections, so they cannot merge: run MATERIALIZE PROJECTION",
                pair[0].name,
                pair[1].name
            );
        }
        MergePlan::new(table.id.clone(), sources).ok_or_else(|| error!(BadArguments, "A merge needs at least one part"))
    }

    /// Works a merge out without applying it.
    pub fn preview_merge(&self, plan: &MergePlan, options: &MergeOptions) -> Result<MergeRows> {
        self.merge_rows(plan, options, &self.environment(), &mut Moves::default())
    }

    /// The statements that apply a merge, here and on a real server.
    pub fn merge_sql(&self, plan: &MergePlan) -> [String; 2] {
        let id = self.public_name(&plan.table);
        let table = if id.database == self.current { crate::sql::quote_identifier(&id.name) } else { id.to_string() };
        schedule_sql(&table, " ", &Vec::from_iter(plan.sources.iter().map(|part| part.name.to_string())))
    }

    /// Active parts of one partition, in order.
    fn named_parts(&self, id: &TableId, names: &[impl AsRef<str>]) -> Result<Vec<Rc<Part>>> {
        let table = self.storage_of(id)?;
        table.layout_for("merges")?;
        let find = |name: &str| {
            let gone =
                || error!(NoSuchDataPart, "{} has no active part {name}", self.public_name(&table.id)).about(name);
            table.parts.find(&PartName::parse(name)?).cloned().ok_or_else(gone)
        };
        let mut parts: Vec<Rc<Part>> = names.iter().map(|name| find(name.as_ref())).collect::<Result<_>>()?;
        parts.sort_by(|left, right| left.name.cmp(&right.name));
        parts.dedup_by(|left, right| left.name == right.name);
        if let Some(pair) = parts.windows(2).find(|pair| pair[0].name.partition_id != pair[1].name.partition_id) {
            bail!(
                BadArguments,
                "{} and {} are in different partitions, and partitions never merge",
                pair[0].name,
                pair[1].name
            );
        }
        Ok(parts)
    }

    pub(crate) fn expired_part(&self, id: &TableId) -> Option<Rc<Part>> {
        let table = self.table(id).ok().filter(|table| !table.parts.ttl_merges_stopped)?;
        let environment = self.environment();
        table
            .parts
            .active
            .iter()
            .find(|part| ttl::would_change(&table.definition.sql, part, &environment).unwrap_or(false))
            .cloned()
    }

    fn merge_rows(
        &self,
        plan: &MergePlan,
        options: &MergeOptions,
        environment: &Environment,
        moves: &mut Moves,
    ) -> Result<MergeRows> {
        let table = self.table(&plan.table)?;
        let layout = table.layout_for("merges")?;
        let blocks: Vec<Block> =
            plan.sources.iter().map(|part| part.visible_block(environment)).collect::<Result<_>>()?;
        reserve_for_sorting(&blocks)?;
        let input = Block::concat(&blocks);
        let sources =
            Vec::from_iter(plan.sources.iter().zip(&blocks).map(|(part, block)| (part.name.level, block.rows)));
        let purpose = if options.cleanup { Purpose::Cleanup } else { Purpose::Merge };
        let combined = combine_parts(&layout, &input, &sources, None, purpose)?;
        let flags = plan
            .sources
            .iter()
            .flat_map(|part| (0..part.rows).map(|row| part.visible.as_ref().map_or(1, |visible| visible[row])));
        moves.keep_flagged(flags, Loss::Deleted);
        moves.combine(&layout.rule, &combined);
        let is_ttl_due = ttl::is_due(&table.definition.sql, &plan.sources, environment)?;
        let (mut survivors, mut output) = if table.parts.ttl_merges_stopped || !is_ttl_due {
            (all_rows(combined.block.rows), combined.block.clone())
        } else {
            ttl::apply(&table.definition.sql, &layout, &combined.block, environment, moves)?
        };
        if let Some(columns) = &options.deduplicate_by {
            let firsts = combined.first_of_equals(&output.project(columns), &survivors);
            moves.keep(output.rows, &firsts, Loss::Duplicate);
            (survivors, output) = (firsts.iter().map(|&row| survivors[row as usize]).collect(), output.keep(&firsts));
        }
        Ok(MergeRows { input, combined, survivors, output, is_ttl_due })
    }
}

impl MergePlan {
    fn new(table: TableId, sources: Vec<Rc<Part>>) -> Option<Self> {
        Some(Self { table, result: PartName::merged(sources.iter().map(|part| &part.name))?, sources })
    }
}

impl Execution {
    pub(super) fn merge_named_parts(&mut self, name: &crate::sql::ast::TableName, parts: &[String]) -> Result<()> {
        let plan = self.database.plan_merge(&self.database.find(name)?.id, parts)?;
        self.apply_merge(plan, &MergeOptions::default())
    }

    fn apply_merge(&mut self, plan: MergePlan, options: &MergeOptions) -> Result<()> {
        self.check_merges_run(&plan.table)?;
        let mut moves = self.moves(plan.sources.iter().map(|part| part.rows).sum());
        let MergeRows { output, is_ttl_due, .. } =
            self.database.merge_rows(&plan, options, &self.environment, &mut moves)?;
        let (first, origin) = (&plan.sources[0], self.origin_from(&plan.sources));
        let mut part = Part::new(first.layout.clone(), plan.result, first.partition.clone(), output, origin)?;
        let definition = self.database.table(&plan.table)?.definition.clone();
        if !is_ttl_due {
            part.expiry_unnoticed_until = self.environment.now;
        }
        // A column that no source holds stays unwritten, unless the merge has a default for it or may compute with it.
        let layout = &first.layout;
        let computes = matches!(layout.rule, Rule::Summing { .. } | Rule::Aggregating { .. } | Rule::Coalescing { .. })
            || definition.sql.storage.ttl.iter().any(|rule| matches!(rule.action, TtlAction::GroupBy { .. }));
        for (index, column) in part.columns.iter_mut().enumerate().filter(|_| !computes) {
            let is_held = plan.sources.iter().any(|source| source.columns[index].is_some())
                || ttl::reads(&definition.sql, &layout.columns.stored()[index].name);
            column.take_if(|_| {
                !is_held && layout.columns.specs()[index].default.is_none() && !layout.is_key_column(index)
            });
        }
        let wanted = definition.projections.iter().filter(|projection| match projection_mode(&first.layout) {
            "drop" => false,
            "rebuild" => true,
            _ => first.projections.iter().any(|(name, _)| *name == projection.name),
        });
        projections::build(wanted, &mut part, &self.environment)?;
        self.trace(|| Event::Moved(moves));
        self.change_parts(&plan.table, PartChange::Merge, plan.sources, Some(part))
    }

    fn check_merges_run(&self, id: &TableId) -> Result<()> {
        if self.database.table(id)?.parts.merges_stopped {
            bail!(Aborted, "Merges of {} are stopped: run SYSTEM START MERGES", self.database.public_name(id));
        }
        Ok(())
    }
}

/// Sorting rows needs room for them joined, for the result, and for the order itself.
pub(super) fn reserve_for_sorting(blocks: &[Block]) -> Result<()> {
    memory::reserve(blocks.iter().map(|block| 2 * block.memory_bytes() + 16 * block.rows as u64).sum())
}

fn projection_mode(layout: &Layout) -> &str {
    if layout.rule == Rule::Plain { "keep" } else { &layout.settings.deduplicate_merge_projection_mode }
}
