//! System tables about parts, and what has happened to them.

use std::rc::Rc;

use super::listing::{ColumnOf, Listing, number, text, texts};
use crate::database::{Database, Mutation, PartChange, Table};
use crate::error::Result;
use crate::sql::ToSql;
use crate::storage::{Part, PartName, column_size};
use crate::types::{DataType, Value};

#[derive(Clone)]
struct PartRow {
    table: Rc<Table>,
    part: Rc<Part>,
    /// When it stopped being active.
    removed_at: Option<i64>,
}

const PART_COLUMNS: &[ColumnOf<PartRow>] = &[
    ("partition String", |row| {
        text(row.part.partition.text(&row.table.layout().unwrap_or(&row.part.layout).partition_key))
    }),
    ("name String", |row| text(&row.part.name)),
    ("part_type String", |row| text(if row.part.is_wide { "Wide" } else { "Compact" })),
    ("active UInt8", |row| number(row.removed_at.is_none())),
    ("marks UInt64", |row| number(row.part.granules.marks())),
    ("rows UInt64", |row| number(row.part.rows)),
    ("bytes_on_disk UInt64", |row| number(row.part.size().on_disk)),
    ("data_compressed_bytes UInt64", |row| number(row.part.size().compressed)),
    ("data_uncompressed_bytes UInt64", |row| number(row.part.size().uncompressed)),
    ("primary_key_size UInt64", |row| number(row.part.size().primary_index)),
    ("marks_bytes UInt64", |row| number(row.part.size().marks)),
    ("modification_time DateTime", |row| number(row.part.origin.written_at)),
    ("remove_time DateTime", |row| number(row.removed_at.unwrap_or(0))),
    ("min_date Date", |row| row.extreme(|of| *of == DataType::Date, |(low, _)| low)),
    ("max_date Date", |row| row.extreme(|of| *of == DataType::Date, |(_, high)| high)),
    ("min_time DateTime", |row| row.extreme(|of| of.is_date_or_time() && !of.is_date(), |(low, _)| low)),
    ("max_time DateTime", |row| row.extreme(|of| of.is_date_or_time() && !of.is_date(), |(_, high)| high)),
    ("partition_id String", |row| text(&row.part.name.partition_id)),
    ("min_block_number Int64", |row| number(row.part.name.min_block)),
    ("max_block_number Int64", |row| number(row.part.name.max_block)),
    ("level UInt32", |row| number(row.part.name.level)),
    ("data_version UInt64", |row| number(row.part.name.data_version())),
    ("primary_key_bytes_in_memory UInt64", |row| {
        number(row.part.granules.keys.iter().map(|marks| marks.plain().memory_bytes()).sum::<u64>())
    }),
    ("database String", |row| text(&row.table.id.database)),
    ("table String", |row| text(&row.table.id.name)),
    ("engine String", |row| text(row.table.definition.engine_name())),
    ("disk_name String", |_| text("default")),
    ("projections Array(String)", |row| texts(row.part.projections.iter().map(|(name, _)| name))),
    ("has_lightweight_delete UInt8", |row| number(row.part.visible.is_some())),
    ("bytes UInt64", |row| number(row.part.size().on_disk)),
    ("part_name String", |row| text(&row.part.name)),
];

impl PartRow {
    /// One end of the range of the partition key's column of that type, in days or seconds; 0 if there is none.
    fn extreme(&self, is_wanted: fn(&DataType) -> bool, end: fn(&(Value, Value)) -> &Value) -> Value {
        let mut columns =
            self.part.layout.min_max_key.expressions.iter().map(|expr| expr.data_type()).zip(&self.part.min_max);
        let found = columns.find(|(data_type, _)| is_wanted(data_type));
        number(found.map_or(0, |(data_type, range)| end(range).to::<i64>() / 10_i64.pow(data_type.scale().into())))
    }

    fn active(database: &Database) -> impl Iterator<Item = Self> {
        database.tables().flat_map(|table| {
            table.parts.active.iter().map(|part| Self { table: table.clone(), part: part.clone(), removed_at: None })
        })
    }

    fn inactive(table: &Rc<Table>, now: i64, lifetime: u64) -> impl Iterator<Item = Self> {
        table.parts.inactive(now, lifetime).into_iter().map(|(part, at)| Self {
            table: table.clone(),
            part,
            removed_at: Some(at),
        })
    }
}

pub fn parts(database: &Database) -> Result<Listing> {
    let lifetime = |table: &Table| table.layout().map_or(0, |layout| layout.settings.old_parts_lifetime);
    let inactive = database.tables().flat_map(|table| PartRow::inactive(table, database.now, lifetime(table)));
    let mut rows: Vec<PartRow> = PartRow::active(database).chain(inactive).collect();
    rows.sort_by(|left, right| (&left.table.id, &left.part.name).cmp(&(&right.table.id, &right.part.name)));
    Listing::new(rows, PART_COLUMNS)
}

pub fn parts_columns(database: &Database) -> Result<Listing> {
    let columns =
        |row: PartRow| (0..row.part.columns.len()).map(move |column| (row.clone(), (row.part.clone(), column)));
    let (parts, columns): (Vec<_>, Vec<_>) = PartRow::active(database)
        .flat_map(columns)
        .filter(|(_, (part, column))| part.columns[*column].is_some())
        .unzip();
    Listing::new(parts, PART_COLUMNS)?.with(
        columns,
        &[
            ("column String", |(part, column)| text(&part.layout.columns.stored()[*column].name)),
            ("type String", |(part, column)| text(&part.layout.columns.stored()[*column].data_type)),
            ("column_position UInt64", |(_, column)| number(column + 1)),
            ("column_bytes_on_disk UInt64", |(part, column)| number(column_size(part, *column).compressed)),
            ("column_data_compressed_bytes UInt64", |(part, column)| number(column_size(part, *column).compressed)),
            ("column_data_uncompressed_bytes UInt64", |(part, column)| number(column_size(part, *column).uncompressed)),
        ],
    )
}

pub fn projection_parts(database: &Database) -> Result<Listing> {
    let projections = |parent: PartRow| {
        let row = |(name, part): &(String, Rc<Part>)| {
            (PartRow { part: part.clone(), ..parent.clone() }, (name.clone(), parent.part.clone()))
        };
        Vec::from_iter(parent.part.projections.iter().map(row))
    };
    let (parts, parents): (Vec<_>, Vec<_>) = PartRow::active(database).flat_map(projections).unzip();
    Listing::new(parts, PART_COLUMNS)?.with(
        parents,
        &[
            ("name String", |(name, _)| text(name)),
            ("parent_name String", |(_, parent)| text(&parent.name)),
            ("parent_rows UInt64", |(_, parent)| number(parent.rows)),
            ("parent_marks UInt64", |(_, parent)| number(parent.granules.marks())),
            ("parent_bytes_on_disk UInt64", |(_, parent)| number(parent.size().on_disk)),
        ],
    )
}

pub fn detached_parts(database: &Database) -> Result<Listing> {
    let rows =
        database.tables().flat_map(|table| table.parts.detached.iter().map(|part| (table.id.clone(), part.clone())));
    Listing::new(
        rows.collect(),
        &[
            ("database String", |(id, _)| text(&id.database)),
            ("table String", |(id, _)| text(&id.name)),
            ("partition_id Nullable(String)", |(_, part)| text(&part.name.partition_id)),
            ("name String", |(_, part)| text(&part.name)),
            ("bytes_on_disk UInt64", |(_, part)| number(part.size().on_disk)),
            ("reason Nullable(String)", |_| text("")),
            ("min_block_number Nullable(Int64)", |(_, part)| number(part.name.min_block)),
            ("max_block_number Nullable(Int64)", |(_, part)| number(part.name.max_block)),
            ("level Nullable(UInt32)", |(_, part)| number(part.name.level)),
        ],
    )
}

pub fn part_log(database: &Database) -> Result<Listing> {
    struct Row {
        table: Rc<Table>,
        event_type: i64,
        at: i64,
        name: PartName,
        rows: usize,
        sources: Vec<Rc<Part>>,
    }
    impl Row {
        fn part(&self) -> Option<&Rc<Part>> {
            let retired =
                || self.table.parts.history().flat_map(|event| &event.retired).find(|part| part.name == self.name);
            self.table.parts.find(&self.name).or_else(retired)
        }
    }
    let mut rows = Vec::new();
    for (table, event) in database.tables().flat_map(|table| table.parts.history().map(move |event| (table, event))) {
        let row = |event_type, name: &PartName, rows, sources: &[Rc<Part>]| {
            (
                event.statement,
                Row {
                    table: table.clone(),
                    event_type,
                    at: event.at,
                    name: name.clone(),
                    rows,
                    sources: sources.to_vec(),
                },
            )
        };
        match (&event.made, event.change) {
            (Some((name, count)), PartChange::Merge) => rows.push(row(2, name, *count, &event.retired)),
            (Some((name, count)), PartChange::Mutation) => rows.push(row(5, name, *count, &event.retired)),
            (Some((name, count)), _) => rows.push(row(1, name, *count, &[])),
            (None, _) => rows.extend(event.retired.iter().map(|part| row(4, &part.name, part.rows, &[]))),
        }
    }
    rows.sort_by_key(|(statement, _)| *statement);
    Listing::new(
        rows.into_iter().map(|(_, row)| row).collect(),
        &[
            (
                "event_type Enum8('NewPart' = 1, 'MergeParts' = 2, 'DownloadPart' = 3, 'RemovePart' = 4, 'MutatePart' = 5, 'MovePart' = 6, 'MergePartsStart' = 7, 'MutatePartStart' = 8)",
                |row| Value::Int(row.event_type),
            ),
            ("event_date Date", |row| number(row.at / 86_400)),
            ("event_time DateTime", |row| number(row.at)),
            ("event_time_microseconds DateTime64(6)", |row| number(row.at * 1_000_000)),
            ("duration_ms UInt64", |_| number(0)),
            ("database String", |row| text(&row.table.id.database)),
            ("table String", |row| text(&row.table.id.name)),
            ("part_name String", |row| text(&row.name)),
            ("partition_id String", |row| text(&row.name.partition_id)),
            ("rows UInt64", |row| number(row.rows)),
            ("size_in_bytes UInt64", |row| number(row.part().map_or(0, |part| part.size().on_disk))),
            ("merged_from Array(String)", |row| texts(row.sources.iter().map(|part| &part.name))),
            ("read_rows UInt64", |row| number(row.sources.iter().map(|part| part.rows as u64).sum::<u64>())),
            ("error UInt16", |_| number(0)),
        ],
    )
}

pub fn mutations(database: &Database) -> Result<Listing> {
    let mut rows: Vec<(Rc<Table>, Rc<Mutation>, String)> = Vec::new();
    for (table, mutation) in
        database.tables().flat_map(|table| table.parts.mutations.iter().map(move |mutation| (table, mutation)))
    {
        rows.extend(mutation.commands.iter().map(|command| (table.clone(), mutation.clone(), command.to_sql())));
    }
    Listing::new(
        rows,
        &[
            ("database String", |(table, ..)| text(&table.id.database)),
            ("table String", |(table, ..)| text(&table.id.name)),
            ("mutation_id String", |(_, mutation, _)| text(format_args!("mutation_{}.txt", mutation.number))),
            ("command String", |(.., command)| text(command)),
            ("create_time DateTime", |(_, mutation, _)| number(mutation.created_at)),
            ("parts_to_do_names Array(String)", |(table, mutation, _)| {
                texts(table.parts.awaiting(mutation).iter().map(|part| &part.name))
            }),
            ("parts_to_do Int64", |(table, mutation, _)| number(table.parts.awaiting(mutation).len())),
            ("is_done UInt8", |(table, mutation, _)| number(table.parts.awaiting(mutation).is_empty())),
            ("latest_failed_part String", |_| text("")),
            ("latest_fail_reason String", |_| text("")),
        ],
    )
}

/// Lists the merges in progress, and a merge here ends within the statement that starts it.
pub fn merges(_: &Database) -> Result<Listing> {
    let declarations = [
        "database String",
        "table String",
        "elapsed Float64",
        "progress Float64",
        "num_parts UInt64",
        "source_part_names Array(String)",
        "result_part_name String",
        "partition_id String",
        "partition String",
        "is_mutation UInt8",
        "total_size_bytes_compressed UInt64",
        "rows_read UInt64",
        "rows_written UInt64",
        "memory_usage UInt64",
        "merge_type String",
        "merge_algorithm String",
    ];
    Listing::new(Vec::new(), &declarations.map(|declaration| -> ColumnOf<()> { (declaration, |()| Value::Null) }))
}
