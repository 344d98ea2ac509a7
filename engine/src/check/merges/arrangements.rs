//! The histories that differ from a script's only in the merges that a server made unasked.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::bail;
use crate::check::budget::{Meter, slices};
use crate::check::compare::row_hash;
use crate::check::origin::Contents;
use crate::check::rollup::{has_ttl, name_of, rule_of};
use crate::check::{Addition, History};
use crate::database::{Database, Table, TableId};
use crate::error::Result;
use crate::inspect::words;
use crate::runtime::Random;
use crate::sql::ast::{AlterCommand, CreateKind, CreateSource, InsertSource, StatementKind, System};
use crate::storage::{Part, Rule};
use crate::types::Block;

/// A position at which it matters how far some tables have merged: before the query, or before a statement that copies,
/// edits or merges their rows.
pub struct Stop {
    pub position: usize,
    pub tables: Vec<TableId>,
}

/// A merge of all the parts within a range of blocks.
#[derive(Clone)]
pub struct Merge {
    pub stop: usize,
    table: TableId,
    partition: Rc<str>,
    blocks: (u64, u64),
}

/// One history, as far as a stop.
#[derive(Clone)]
pub struct Arrangement {
    pub stop: usize,
    pub database: Database,
    pub additions: Vec<Addition>,
}

pub struct Arrangements<'a> {
    history: &'a History,
    meter: &'a Meter,
    /// The last is the query's.
    pub stops: Vec<Stop>,
    /// Whether there were earlier stops than those kept.
    pub is_partial: bool,
    /// The tables whose contents can reach the answer.
    involved: Vec<TableId>,
    /// Holding a part keeps its address from being used again.
    hashes: BTreeMap<*const Part, (Rc<Part>, u64)>,
}

const EARLIER_STOPS: usize = 4;

impl<'a> Arrangements<'a> {
    /// For a query at `position` that reads these tables.
    pub async fn new(history: &'a History, position: usize, read: Vec<TableId>, meter: &'a Meter) -> Result<Self> {
        let database = history.at(position, meter).await?;
        let mut stops = vec![Stop { position, tables: mergeable(&read, &database) }];
        let (mut involved, mut is_partial, mut after) = (read, false, database);
        for index in (history.first_position()..position).rev() {
            let before = history.at(index, meter).await?;
            let address = |database: &Database, id| database.table(id).ok().map(Rc::as_ptr);
            let changed =
                Vec::from_iter(involved.iter().filter(|id| address(&before, id) != address(&after, id)).cloned());
            let used = if changed.is_empty() { Vec::new() } else { tables_used(history, index, changed, &before) };
            let tables = mergeable(&used, &before);
            involved.extend(Vec::from_iter(used.into_iter().filter(|id| !involved.contains(id))));
            if !tables.is_empty() && stops.len() > EARLIER_STOPS {
                is_partial = true;
                break;
            }
            stops.extend((!tables.is_empty()).then_some(Stop { position: index, tables }));
            after = before;
            meter.pause(0).await?;
        }
        stops.reverse();
        if let [only] = &stops[..] {
            involved.clone_from(&only.tables);
        }
        Ok(Self { history, meter, stops, is_partial, involved, hashes: BTreeMap::new() })
    }

    /// The script's own history, at its first stop.
    pub async fn start(&self) -> Result<Arrangement> {
        Ok(Arrangement {
            stop: 0,
            database: self.history.at(self.stops[0].position, self.meter).await?,
            additions: Vec::new(),
        })
    }

    pub fn is_complete(&self, arrangement: &Arrangement) -> bool {
        arrangement.stop + 1 == self.stops.len()
    }

    /// About the logarithm of the number of arrangements at the stop that has most, and the rows that can merge there.
    pub async fn size(&self) -> Result<(usize, u64)> {
        let mut most = (0, 0);
        for stop in &self.stops {
            let (database, mut size) = (self.history.at(stop.position, self.meter).await?, (0, 0));
            for (table, parts) in partitions(&stop.tables, &database) {
                let (choices, rows) = (
                    parts.len() - 1 + if expires(table) { parts.len() } else { 0 },
                    parts.iter().map(|part| part.rows as u64).sum::<u64>(),
                );
                if choices > 0 && rows > self.meter.budget.merge_rows {
                    let (name, limit) = (name_of(&table.id, &database), words::number(self.meter.budget.merge_rows));
                    bail!(
                        TooManyRows,
                        "A partition of {name} has {}, and trial merges stop at {limit}",
                        words::count(rows, "row")
                    );
                }
                size = (size.0 + choices, size.1 + if choices > 0 { rows } else { 0 });
            }
            most = (most.0.max(size.0), most.1.max(size.1));
        }
        Ok(most)
    }

    /// Every merge that could come next, the smallest first.
    pub fn next_merges(&self, from: &Arrangement) -> Vec<Merge> {
        let mut merges = Vec::new();
        for (table, parts) in partitions(&self.stops[from.stop].tables, &from.database) {
            let lengths = if expires(table) { 1 } else { 2 }..=parts.len();
            merges.extend(
                lengths
                    .flat_map(|length| parts.windows(length))
                    .map(|run| (run.len(), Merge::of(from.stop, table, run))),
            );
        }
        merges.sort_by_key(|(length, _)| *length);
        merges.into_iter().map(|(_, merge)| merge).collect()
    }

    /// Merges at one stop that touch no part twice. The first samples merge all that there is.
    pub async fn sample(&self, number: usize) -> Result<Vec<Merge>> {
        let (stop, random) = (self.stops.len() - 1 - number % self.stops.len(), Random::seeded(number as u64));
        let database = self.history.at(self.stops[stop].position, self.meter).await?;
        let mut merges = Vec::new();
        for (table, parts) in partitions(&self.stops[stop].tables, &database) {
            // A few cuts, however many parts there are, so that a sample takes a few merges.
            let cuts = if number < self.stops.len() { 0 } else { 1 + random.next() % 4 };
            let runs = parts.chunk_by(|_, _| random.next() % parts.len() as u64 >= cuts);
            merges.extend(runs.filter(|run| run.len() > 1 || expires(table)).map(|run| Merge::of(stop, table, run)));
        }
        Ok(merges)
    }

    /// Merges of fewer of the same parts.
    pub async fn smaller(&self, merge: &Merge) -> Result<Vec<Merge>> {
        let database = self.history.at(self.stops[merge.stop].position, self.meter).await?;
        let table = database.table(&merge.table)?;
        let parts = merge.parts(table);
        let (count, least) = (parts.len(), if expires(table) { 1 } else { 2 });
        let mut lengths = vec![least, count / 2 + 1, count.saturating_sub(1)];
        lengths.retain(|&length| length >= least && length < count);
        lengths.dedup();
        let runs = lengths
            .into_iter()
            .flat_map(|length| [0, (count - length) / 2, count - length].map(|start| start..start + length));
        Ok(runs.map(|run| Merge::of(merge.stop, table, &parts[run])).collect())
    }

    /// The history with these merges, to its end. `None` if they leave no room for a merge that the script names.
    pub async fn play(&self, merges: &[Merge]) -> Result<Option<Arrangement>> {
        let mut arrangement = self.start().await?;
        loop {
            let stop = arrangement.stop;
            for merge in merges.iter().filter(|merge| merge.stop == stop) {
                arrangement = self.merge(&arrangement, merge).await?;
            }
            if self.is_complete(&arrangement) {
                return Ok(Some(arrangement));
            }
            let Some(next) = self.advance(&arrangement).await? else { return Ok(None) };
            arrangement = next;
        }
    }

    pub async fn merge(&self, from: &Arrangement, merge: &Merge) -> Result<Arrangement> {
        let parts = merge.parts(from.database.table(&merge.table)?);
        let plan =
            from.database.plan_merge(&merge.table, &Vec::from_iter(parts.iter().map(|part| part.name.to_string())))?;
        let [schedule, sync] = from.database.merge_sql(&plan);
        self.meter.spend(parts.iter().map(|part| 4 * part.rows + 200).sum()).await?;
        let outcome = self.meter.run(from.database.start(&schedule)).await?;
        outcome.result?;
        let addition = self.history.addition(self.stops[from.stop].position, format!("{schedule};\n{sync};"));
        Ok(Arrangement {
            stop: from.stop,
            database: outcome.database,
            additions: [&from.additions[..], &[addition]].concat(),
        })
    }

    /// Runs the script on to the next stop.
    pub async fn advance(&self, from: &Arrangement) -> Result<Option<Arrangement>> {
        let (start, end) = (self.stops[from.stop].position, self.stops[from.stop + 1].position);
        let mut next = Arrangement { stop: from.stop + 1, ..from.clone() };
        if from.additions.is_empty() {
            return Ok(Some(Arrangement { database: self.history.at(end, self.meter).await?, ..next }));
        }
        for index in start..end {
            let outcome = self.meter.run(next.database.start(self.history.sql(index))).await?;
            if outcome.result.is_err()
                && matches!(self.history.kind(index), Some(StatementKind::System(System::ScheduleMerge { .. })))
            {
                return Ok(None);
            }
            next.database = outcome.database;
        }
        Ok(Some(next))
    }

    /// Equal for arrangements whose parts cover the same blocks and hold the same rows.
    pub async fn fingerprint(&mut self, arrangement: &Arrangement) -> Result<(usize, Vec<(u64, u64, u64)>)> {
        let (database, mut parts) = (&arrangement.database, Vec::new());
        for table in self.involved.iter().filter_map(|id| database.table(id).ok()) {
            for part in &table.parts.active {
                if !self.hashes.contains_key(&Rc::as_ptr(part)) {
                    let hash = hash_of(&[part.visible_block(&database.environment())?], self.meter).await?;
                    self.hashes.insert(Rc::as_ptr(part), (part.clone(), hash));
                }
                parts.push((part.name.min_block, part.name.max_block, self.hashes[&Rc::as_ptr(part)].1));
            }
            parts.push((0, 0, hash_of(&table.blocks, self.meter).await?));
        }
        Ok((arrangement.stop, parts))
    }
}

impl Merge {
    fn of(stop: usize, table: &Table, parts: &[Rc<Part>]) -> Self {
        let (first, last) = (&parts[0].name, &parts[parts.len() - 1].name);
        Self {
            stop,
            table: table.id.clone(),
            partition: first.partition_id.clone(),
            blocks: (first.min_block, last.max_block),
        }
    }

    fn parts(&self, table: &Table) -> Vec<Rc<Part>> {
        let is_inside = |part: &&Rc<Part>| {
            part.name.partition_id == self.partition && (self.blocks.0..=self.blocks.1).contains(&part.name.min_block)
        };
        table.parts.active.iter().filter(is_inside).cloned().collect()
    }
}

/// Whether a merge can do more to the table than reorder its rows.
pub fn is_changed_by_merges(table: &Table) -> bool {
    *rule_of(table) != Rule::Plain || expires(table)
}

fn expires(table: &Table) -> bool {
    has_ttl(table) && !table.parts.ttl_merges_stopped
}

fn mergeable(tables: &[TableId], database: &Database) -> Vec<TableId> {
    let can_change = |id: &&TableId| {
        let Ok(table) = database.table(id) else { return false };
        let has_expired = || database.expired_part(id).is_some();
        let has_pairs = *rule_of(table) != Rule::Plain && table.parts.partitions().any(|parts| parts.len() > 1);
        !table.parts.merges_stopped && (has_pairs || (expires(table) && has_expired()))
    };
    tables.iter().filter(can_change).cloned().collect()
}

fn partitions<'a>(tables: &'a [TableId], database: &'a Database) -> impl Iterator<Item = (&'a Table, &'a [Rc<Part>])> {
    let tables = tables.iter().filter_map(|id| database.table(id).ok());
    tables.flat_map(|table| table.parts.partitions().map(move |parts| (&**table, parts)))
}

/// The tables whose rows, merged or not, decide what a statement does to the `changed` ones.
fn tables_used(history: &History, index: usize, changed: Vec<TableId>, before: &Database) -> Vec<TableId> {
    let edits = |command: &AlterCommand| matches!(command, AlterCommand::Update { .. } | AlterCommand::Delete { .. });
    let query = match history.kind(index) {
        Some(StatementKind::Optimize(_) | StatementKind::Delete { .. }) => return changed,
        Some(StatementKind::Alter(alter)) if alter.commands.iter().any(edits) => return changed,
        Some(StatementKind::Insert(insert)) if let InsertSource::Query(query) = &insert.source => query,
        Some(StatementKind::Create(create)) if let Some(CreateSource::Query(query)) = &create.source => {
            if create.kind != CreateKind::Table && !create.populate && create.refresh.is_none() {
                return Vec::new();
            }
            query
        }
        _ => return Vec::new(),
    };
    Contents::of(query, before).tables.iter().filter_map(|id| Some(before.storage_of(id).ok()?.id.clone())).collect()
}

async fn hash_of(blocks: &[Block], meter: &Meter) -> Result<u64> {
    let (mut hash, mut bytes) = (0_u64, Vec::new());
    for block in slices(blocks) {
        (0..block.rows)
            .for_each(|row| hash = hash.wrapping_mul(31).wrapping_add(row_hash(&block.columns, row, &mut bytes)));
        meter.spend(block.rows * block.columns.len()).await?;
    }
    Ok(hash)
}
