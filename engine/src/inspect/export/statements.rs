//! Rewrites one statement at a time, knowing what it did here.

use std::rc::Rc;

use siphasher::sip128::SipHasher;
use uuid::Uuid;

use super::background::{clear_gaps, for_own_tables, set, wait_for};
use super::caveats::{Caveat, Caveats};
use super::comment;
use crate::database::{Database, Event, Outcome, PartChange, Table, TableId, schedule_sql};
use crate::error::{Code, Error};
use crate::formats::file::DOUBTS;
use crate::inspect::scene::CardId;
use crate::sql::ast::{self, InsertSource, StatementKind, System};
use crate::sql::scan::Scanner;
use crate::sql::{ToSql, parse_expression, parse_statement, quote_string};
use crate::storage::{Part, Role};

/// The table settings under which a server merges only when told to.
pub const MERGES_BY_HAND: [(&str, &str); 2] =
    [("merge_selector_algorithm", "'Manual'"), ("max_number_of_merges_with_ttl_in_pool", "0")];

/// The database around a statement. For one that has not run, the outcome holds only its change to the catalog.
#[derive(Clone, Copy)]
pub struct Facts<'a> {
    pub before: &'a Database,
    pub outcome: &'a Outcome,
    pub has_run: bool,
}

pub struct Translator {
    pub caveats: Caveats,
    /// Sets this export's UUIDs apart from those of another on the same server.
    salt: u128,
    /// The UUIDs that were given to views, so that their inner tables have known names.
    view_uuids: Vec<Uuid>,
    /// The tables whose parts a server may number differently.
    renumbered: Vec<Uuid>,
}

impl Translator {
    pub fn new(script: &str) -> Self {
        let salt = SipHasher::new().hash(script.as_bytes()).as_u128();
        Self { caveats: Caveats::default(), salt, view_uuids: Vec::new(), renumbered: Vec::new() }
    }

    /// Whole statements and comments, each closed.
    pub fn translate(&mut self, sql: &str, facts: Facts) -> String {
        let failure = facts.outcome.result.as_ref().err().filter(|_| facts.has_run);
        let changed_parts = facts.outcome.events.iter().any(|event| matches!(event, Event::Parts { .. }));
        let clickhouse_failure = failure.filter(|error| !is_our_limit(error));
        if let Some(error) = clickhouse_failure.filter(|_| !changed_parts) {
            self.caveats.insert(Caveat::LeftOut);
            return comment(&format!("Fails with code {} ({}):\n{sql};", error.code().number(), error.code().name()));
        }
        let facts = Facts { has_run: facts.has_run && (failure.is_none() || clickhouse_failure.is_some()), ..facts };
        self.caveats.extend((!facts.has_run).then_some(Caveat::Unchecked));
        self.caveats.extend(Caveat::in_text(sql));
        let Some(sql) = &without_file_settings(self.without_cluster(sql)) else { return comment(&format!("{sql};")) };
        let Ok(statement) = parse_statement(sql) else { return format!("{sql};") };
        self.note_group_order(&statement, facts);
        let text = self.rewrite(sql, &statement, facts).unwrap_or_else(|| format!("{sql};"));
        match clickhouse_failure {
            // It leaves parts behind, so it must run. ClickHouse's clients go on past an error that is announced so.
            Some(error) => format!("{text} -- {{ serverError {} }}\n", error.code().number()),
            None => text,
        }
    }

    pub fn with_fresh_uuids(&self, sql: String) -> String {
        self.view_uuids.iter().fold(sql, |sql, uuid| {
            let fresh = uuid::Builder::from_random_bytes((uuid.as_u128() ^ self.salt).to_le_bytes()).into_uuid();
            sql.replace(&uuid.to_string(), &fresh.to_string())
        })
    }

    /// Nothing if the statement can stand as it is.
    fn rewrite(&mut self, sql: &str, statement: &ast::Statement, facts: Facts) -> Option<String> {
        let Facts { before, outcome, .. } = facts;
        let storage = |name: &ast::TableName| before.storage_of(&before.resolve(name)).ok();
        match &statement.kind {
            StatementKind::Create(create) => self.create(create, &statement.settings, &outcome.database),
            StatementKind::Set(settings) => set(settings, facts),
            StatementKind::Insert(insert) => match &insert.source {
                // A client reads such rows up to an empty line, and would take a semicolon for data.
                InsertSource::Data { format, .. } if !format.eq_ignore_ascii_case("Values") => {
                    Some(format!("{}\n\n", sql.trim_end_matches(['\r', '\n'])))
                }
                _ => None,
            },
            StatementKind::Alter(alter) if storage(&alter.table)?.parts.merges_stopped => {
                let mutations = |database: &Database| {
                    database.storage_of(&before.resolve(&alter.table)).map_or(0, |table| table.parts.mutations.len())
                };
                (mutations(&outcome.database) > mutations(before)).then(|| {
                    self.caveats.insert(Caveat::WaitingMutation);
                    format!("SET mutations_sync = 0;\n{sql};\nSET mutations_sync = 2;")
                })
            }
            StatementKind::Alter(_) => Some(format!("{sql};\n{}", clear_gaps(outcome))),
            StatementKind::Optimize(optimize) if is_left_to_selector(optimize) && facts.has_run => {
                let merge = merged_parts(outcome)
                    .map(|parts| Some(self.optimize(optimize, storage(&optimize.table)?, parts, before)));
                Some(
                    comment(&format!("{sql}; {}", if merge.is_some() { "chose:" } else { "merged nothing." }))
                        + &merge.flatten().unwrap_or_default(),
                )
            }
            StatementKind::System(System::ScheduleMerge { table, parts }) => {
                // A server waits for ever on parts that are named out of order.
                let names = merged_parts(outcome).map_or_else(|| parts.clone(), names_of);
                Some(match storage(table) {
                    Some(table) => self.merge(table, &names, before, facts.has_run),
                    None => schedule(&table.to_sql(), &names, false),
                })
            }
            StatementKind::System(System::SyncMerges(_) | System::SyncReplica(_)) => Some(comment(&format!("{sql};"))),
            StatementKind::System(System::RefreshView(view)) => {
                Some(format!("{sql};{}", wait_for(outcome.database.find(view).ok()?, before)))
            }
            StatementKind::System(system) => for_own_tables(system, before),
            _ => None,
        }
    }

    fn create(&mut self, written: &ast::Create, settings: &[ast::Setting], after: &Database) -> Option<String> {
        let table = after.find(&written.name).ok()?;
        let storage = table.inner_table().and_then(|inner| after.table(inner).ok()).unwrap_or(table);
        let mut create = written.clone();
        if let (Some(twin), Some(engine)) = (storage.definition.single_node_twin(), &mut create.storage.engine) {
            self.caveats.insert(Caveat::SingleNode);
            engine.name = twin.to_owned();
            engine.arguments.retain(|argument| argument.as_str().is_none());
        }
        if storage.layout().is_some() {
            let own = &mut create.storage.settings;
            // A limit of 0 would also hold back the merges that are asked for.
            own.retain(|setting| setting.name != "max_bytes_to_merge_at_max_space_in_pool");
            for (name, value) in MERGES_BY_HAND {
                own.retain(|setting| setting.name != name);
                own.push(ast::Setting {
                    name: name.into(),
                    value: parse_expression(value).ok()?,
                    span: Default::default(),
                });
            }
            if table.is_view() && create.uuid.is_none() {
                create.uuid = Some(table.uuid.to_string());
                self.view_uuids.extend(Some(table.uuid).filter(|uuid| !self.view_uuids.contains(uuid)));
            }
        }
        self.caveats.extend(create.refresh.as_ref().map(|_| Caveat::Refresh));
        let wait = if create.refresh.is_some() && !create.empty { wait_for(table, after) } else { String::new() };
        let settings = if settings.is_empty() { String::new() } else { format!("\nSETTINGS {}", settings.to_sql()) };
        (create != *written || !wait.is_empty()).then(|| format!("{}{settings};{wait}", create.to_multiline_sql()))
    }

    /// A table that merges by hand has no selector for OPTIMIZE to ask, so the choice is spelled out.
    fn optimize(&mut self, optimize: &ast::Optimize, table: &Table, parts: &[Rc<Part>], before: &Database) -> String {
        let mut options = match optimize.deduplicate.as_deref() {
            None => String::new(),
            Some([]) => " DEDUPLICATE".to_owned(),
            Some(columns) => format!(" DEDUPLICATE BY {}", columns.to_sql()),
        };
        options += if optimize.cleanup { " CLEANUP" } else { "" };
        if options.is_empty() {
            return self.merge(table, &names_of(parts), before, true);
        }
        self.caveats.extend(whole_partition(table, &names_of(parts)).is_none().then_some(Caveat::Deduplicate));
        optimize_partition(table, &parts[0].name.partition_id, &options, before)
    }

    fn merge(&self, table: &Table, names: &[String], before: &Database, has_run: bool) -> String {
        let are_names_sure = has_run && !self.renumbered.contains(&table.uuid);
        match whole_partition(table, names).filter(|_| has_run && !are_names_sure) {
            Some(partition) => optimize_partition(table, partition, "", before),
            None if table.id.is_inner() => schedule(&table.id.to_string(), names, are_names_sure),
            None => schedule(&CardId::of(before, &table.id).sql, names, are_names_sure),
        }
    }

    /// A server's groups leave in the order of its hash table, and parts are numbered in the order of their first rows.
    fn note_group_order(&mut self, statement: &ast::Statement, Facts { outcome, .. }: Facts) {
        let database = &outcome.database;
        let groups = |query: &ast::Query| query.to_sql().contains(" GROUP BY ");
        let statement_groups = match &statement.kind {
            StatementKind::Insert(insert) => matches!(&insert.source, InsertSource::Query(query) if groups(query)),
            StatementKind::Create(create) => {
                matches!(&create.source, Some(ast::CreateSource::Query(query)) if groups(query))
            }
            _ => false,
        };
        let mut first_partitions: Vec<(&TableId, &Rc<str>)> = Vec::new();
        for event in &outcome.events {
            let Event::Parts { table: id, change: PartChange::Insert, made: Some(part), .. } = event else { continue };
            let Ok(table) = database.table(id) else { continue };
            if let Some((_, first)) = first_partitions.iter().find(|(other, _)| *other == id) {
                if **first != part.name.partition_id && !self.renumbered.contains(&table.uuid) {
                    self.renumbered.push(table.uuid);
                    self.caveats.insert(Caveat::PartNumbers);
                }
                continue;
            }
            let mut views = database.tables().filter_map(|view| view.materialized_view());
            if statement_groups || views.any(|view| view.target == *id && groups(&view.query)) {
                first_partitions.push((id, &part.name.partition_id));
                let keeps_first =
                    |column| part.layout.rule.role(column) == Role::First && !part.layout.is_key_column(column);
                self.caveats.extend((0..part.columns.len()).any(keeps_first).then_some(Caveat::FirstValues));
            }
        }
    }

    fn without_cluster(&mut self, sql: &str) -> String {
        let words: Vec<_> = Scanner::new(sql, 0).significant().take(40).collect();
        let is_clause =
            |three: &&[(_, &str)]| three[0].1.eq_ignore_ascii_case("ON") && three[1].1.eq_ignore_ascii_case("CLUSTER");
        let shorter = words.windows(3).find(is_clause).map(|three| {
            format!("{}{}", sql[..three[0].0.span.range().start].trim_end(), &sql[three[2].0.span.range().end..])
        });
        // The tree does not hold the clause, so only the real one can go without changing it.
        let kind = |sql: &str| parse_statement(sql).ok().map(|statement| statement.kind);
        let shorter = shorter.filter(|shorter| kind(shorter).is_some_and(|short| Some(short) == kind(sql)));
        self.caveats.extend(shorter.as_ref().map(|_| Caveat::SingleNode));
        shorter.unwrap_or_else(|| sql.to_owned())
    }
}

/// Whether a real server may well run what failed here.
fn is_our_limit(error: &Error) -> bool {
    error.code() == Code::MemoryLimitExceeded || error.message().contains("Mergescope")
}

fn is_left_to_selector(optimize: &ast::Optimize) -> bool {
    !optimize.is_final && optimize.dry_run.is_none() && matches!(optimize.partition, None | Some(ast::Partition::All))
}

fn merged_parts(outcome: &Outcome) -> Option<&[Rc<Part>]> {
    outcome.events.iter().find_map(|event| match event {
        Event::Parts { change: PartChange::Merge, retired, .. } => Some(&retired[..]),
        _ => None,
    })
}

fn names_of(parts: &[Rc<Part>]) -> Vec<String> {
    parts.iter().map(|part| part.name.to_string()).collect()
}

/// The ID of the partition that has exactly these parts.
fn whole_partition<'a>(table: &'a Table, names: &[String]) -> Option<&'a str> {
    let parts = table.parts.partitions().find(|parts| parts.len() == names.len() && names_of(parts) == names)?;
    Some(&parts[0].name.partition_id)
}

fn optimize_partition(table: &Table, partition: &str, options: &str, before: &Database) -> String {
    let table = CardId::of(before, &table.id).sql;
    format!("OPTIMIZE TABLE {table} PARTITION ID {} FINAL{options};", quote_string(partition))
}

/// A server waits without end for parts that it does not have, so a doubtful wait gets a limit.
fn schedule(table: &str, names: &[String], are_names_sure: bool) -> String {
    let merge = schedule_sql(table, " ", names).join(";\n") + ";";
    if are_names_sure { merge } else { format!("SET max_execution_time = 60;\n{merge}\nSET max_execution_time = 0;") }
}

/// A server would refuse the settings that only Mergescope has. Nothing if the statement sets no others.
fn without_file_settings(mut sql: String) -> Option<String> {
    while sql.contains("mergescope_file_") {
        let pieces = Vec::from_iter(Scanner::new(&sql, 0).significant());
        let is_setting = |four: &[(_, &str)]| DOUBTS.iter().any(|it| it.setting == four[1].1) && four[2].1 == "=";
        let Some(at) = pieces.windows(4).position(is_setting) else { break };
        let end = |index: usize| pieces[index].0.span.range().end;
        let range = match pieces.get(at + 4) {
            Some((_, ",")) => end(at)..end(at + 4),
            _ => end(at.checked_sub(1)?)..end(at + 3),
        };
        sql.replace_range(range, "");
    }
    Some(sql)
}
