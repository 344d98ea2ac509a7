//! Mutations rewrite every part of a table under a new name, and fire no view.

use std::rc::Rc;

use super::execution::Execution;
use super::merges::ttl;
use super::partitions::parts_in;
use super::{Engine, Event, Mutation, PartChange, Table, TableId};
use crate::error::{Code, Result};
use crate::expr::Expr;
use crate::runtime::Environment;
use crate::sql::ast::{self, AlterCommand, DefaultKind, Element};
use crate::storage::{Columns, Layout, Loss, Moves, Part, PartName, Pruner};
use crate::types::{Block, Buffer, Column, DataType, Field, Value, rows_where};
use crate::{bail, error, query};

/// The hidden column that a lightweight DELETE sets to 0.
const ROW_EXISTS: &str = "_row_exists";
/// The virtual columns that a mutation's expressions may use, after the table's own.
const PART_COLUMNS: [&str; 2] = ["_part", "_partition_id"];

/// One command, bound.
enum Change {
    Update {
        filter: Expr,
        values: Vec<(usize, Expr)>,
    },
    Delete(Expr),
    Hide(Expr),
    DropHidden,
    /// Writes the column's default.
    Reset(usize),
    /// Writes it only into parts that lack the column.
    Materialize(usize),
    /// Takes the column out of the part, so that reads work out its default.
    Clear(usize),
    Expire,
    BuildProjection(String),
    ClearProjection(String),
    /// Builds or clears a skip index.
    Index {
        name: String,
        is_built: bool,
    },
    /// Only the part's name changes.
    Nothing,
}

/// The rows of one part, or one block of a Memory table, as the commands work on them.
struct Rewrite<'a> {
    columns: &'a Columns,
    name: Option<&'a PartName>,
    environment: &'a Environment,
    block: Block,
    visible: Option<Buffer<u8>>,
    is_changed: bool,
    /// The columns that were given new values. `None` once rows have gone, which writes every column.
    written: Option<Vec<usize>>,
    moves: Moves,
}

impl Execution {
    pub async fn delete_lightly(
        &mut self,
        name: &ast::TableName,
        partition: &Option<ast::Partition>,
        filter: &ast::Expr,
    ) -> Result<()> {
        let table = self.database.find(name)?.clone();
        let Some(layout) = table.layout() else {
            bail!(BadArguments, "DELETE FROM needs a MergeTree table, and {} is not one", table.id)
        };
        if !table.definition.projections.is_empty() && layout.settings.lightweight_mutation_projection_mode == "throw" {
            bail!(
                SupportIsDisabled,
                "DELETE FROM a table with projections needs its lightweight_mutation_projection_mode set to 'drop' or 'rebuild'"
            );
        }
        let hide = ast::Assignment { column: ROW_EXISTS.to_owned(), value: ast::Expr::literal(ast::Literal::UInt(0)) };
        self.mutate(
            &table.id,
            vec![AlterCommand::Update {
                assignments: vec![hide],
                partition: partition.clone(),
                filter: filter.clone(),
            }],
        )
        .await
    }

    /// While merges are stopped, the mutation is recorded and waits.
    pub async fn mutate(&mut self, id: &TableId, commands: Vec<AlterCommand>) -> Result<()> {
        let table = self.database.table(id)?.clone();
        let only_deletes = commands.iter().all(|command| matches!(command, AlterCommand::Delete { .. }));
        if matches!(table.definition.engine, Engine::Memory) || only_deletes && table.definition.engine_name() == "Join"
        {
            return self.mutate_blocks(&table, &commands).await;
        }
        table.layout_for("mutations")?;
        let changes = self.bind_changes(&table, &commands).await?;
        let created_at = self.database.now;
        let parts = &mut self.database.table_mut(id)?.parts;
        let mutation = Rc::new(Mutation { number: parts.next_block_number(), commands, created_at });
        parts.mutations.push(mutation.clone());
        if parts.merges_stopped { Ok(()) } else { self.mutate_parts(id, &mutation, &changes).await }
    }

    pub async fn switch_merges(&mut self, name: Option<&ast::TableName>, start: bool) -> Result<()> {
        for id in self.tables_named(name) {
            self.database.table_mut(&id)?.parts.merges_stopped = !start;
            let table = self.database.table(&id)?.clone();
            for mutation in
                table.parts.mutations.iter().filter(|mutation| start && !table.parts.awaiting(mutation).is_empty())
            {
                let changes =
                    self.bind_changes(&table, &mutation.commands).await.map_err(|error| error.without_span())?;
                self.mutate_parts(&id, mutation, &changes).await?;
            }
        }
        Ok(())
    }

    async fn mutate_parts(&mut self, id: &TableId, mutation: &Mutation, changes: &[Change]) -> Result<()> {
        let table = self.database.table(id)?.clone();
        for part in table.parts.awaiting(mutation) {
            let (mutated, moves) =
                self.mutated(&table, &part, mutation, changes).map_err(|error| match error.code() {
                    Code::MemoryLimitExceeded | Code::NotImplemented | Code::InvalidPartitionValue => error,
                    _ => error.with_code(Code::Unfinished).during(format_args!("mutating the part {}", part.name)),
                })?;
            self.environment.work.spend(part.rows).await?;
            self.trace(|| Event::Moved(moves));
            self.change_parts(id, PartChange::Mutation, vec![part], Some(mutated))?;
        }
        Ok(())
    }

    fn mutated(
        &self,
        table: &Table,
        part: &Rc<Part>,
        mutation: &Mutation,
        changes: &[Change],
    ) -> Result<(Part, Moves)> {
        let (layout, environment, parents) = (&part.layout, &self.environment, std::slice::from_ref(part));
        let (block, visible) = (part.block(environment)?, part.visible.clone());
        let mut rewrite = Rewrite {
            columns: &layout.columns,
            name: Some(&part.name),
            environment,
            block,
            visible,
            is_changed: false,
            written: Some(Vec::new()),
            moves: self.moves(part.rows),
        };
        let mut projections: Vec<&str> = part.projections.iter().map(|(name, _)| name.as_str()).collect();
        let (mut indexes, mut cleared) = (Vec::new(), Vec::new());
        for (change, command) in changes.iter().zip(&mutation.commands) {
            if partition_of(command).map_or(Ok(false), |partition| {
                parts_in(parents, partition, layout, environment).map(|parts| parts.is_empty())
            })? {
                continue;
            }
            match change {
                Change::Expire => rewrite.expire(&table.definition.sql, layout)?,
                Change::Update { values, .. } => {
                    rewrite.apply(change)?;
                    let mut updated = values.iter().map(|(column, _)| &layout.columns.fields()[*column].name);
                    if rewrite.is_changed && updated.any(|name| ttl::reads(&table.definition.sql, name)) {
                        rewrite.expire(&table.definition.sql, layout)?;
                    }
                }
                Change::BuildProjection(name) => {
                    projections.push(name);
                    rewrite.is_changed = true;
                }
                Change::ClearProjection(name) => projections.retain(|kept| kept != name),
                Change::Materialize(column) if part.columns[*column].is_some() => {}
                Change::Clear(column) => {
                    cleared.push(*column);
                    rewrite.apply(change)?;
                }
                Change::Index { name, is_built } => indexes.push((name, *is_built)),
                Change::Hide(_) if layout.settings.lightweight_mutation_projection_mode == "drop" => {
                    projections.clear();
                    rewrite.apply(change)?;
                }
                Change::Delete(filter) => {
                    // If the index alone shows that some rows match, hidden rows count as matches too.
                    let selection = Pruner::new(layout, &filter.conjuncts(), false, environment).select(part);
                    if !selection.matching_granules.is_empty() {
                        rewrite.drop_hidden();
                    }
                    rewrite.apply(change)?;
                }
                _ => rewrite.apply(change)?,
            }
        }
        let (name, origin) = (PartName { mutation: mutation.number, ..part.name.clone() }, self.origin_from(parents));
        let mut mutated = Part::clone(part);
        if rewrite.is_changed {
            mutated = Part::new(layout.clone(), name.clone(), part.partition.clone(), rewrite.block, origin.clone())?;
            mutated.visible = rewrite.visible;
            mutated.skip_indexes = part.skip_indexes.kept_in(layout);
            mutated.expiry_unnoticed_until = part.expiry_unnoticed_until;
            if let Some(written) = rewrite.written {
                for (index, column) in mutated.columns.iter_mut().enumerate() {
                    column.take_if(|_| part.columns[index].is_none() && !written.contains(&index));
                }
            }
            let wanted = table
                .definition
                .projections
                .iter()
                .filter(|projection| projections.contains(&projection.name.as_str()));
            super::projections::build(wanted, &mut mutated, environment)?;
        }
        mutated.projections.retain(|(name, _)| projections.contains(&name.as_str()));
        cleared.into_iter().for_each(|column| mutated.columns[column] = None);
        indexes.into_iter().for_each(|(index, is_built)| mutated.skip_indexes.set_built(index, is_built));
        (mutated.name, mutated.origin) = (name, origin);
        Ok((mutated, rewrite.moves))
    }

    async fn mutate_blocks(&mut self, table: &Table, commands: &[AlterCommand]) -> Result<()> {
        let changes = self.bind_changes(table, commands).await?;
        let (columns, environment) = (&*table.definition.columns, &self.environment);
        let mutated = |block: &Block| {
            let mut rewrite = Rewrite {
                columns,
                name: None,
                environment,
                block: block.clone(),
                visible: None,
                is_changed: false,
                written: None,
                moves: Moves::default(),
            };
            changes.iter().try_for_each(|change| rewrite.apply(change)).map(|()| rewrite.block)
        };
        let blocks = table.blocks.iter().map(mutated).collect::<Result<_>>()?;
        self.database.table_mut(&table.id).map(|table| table.blocks = blocks)
    }

    async fn bind_changes(&self, table: &Table, commands: &[AlterCommand]) -> Result<Vec<Change>> {
        let mut changes = Vec::new();
        for command in commands {
            changes.push(match command {
                AlterCommand::Update { assignments, filter, .. }
                    if assignments.iter().all(|assignment| assignment.column == ROW_EXISTS) =>
                {
                    Change::Hide(self.bind_filter(table, filter).await?)
                }
                AlterCommand::Update { assignments, filter, .. } => {
                    let mut values: Vec<(usize, Expr)> = Vec::new();
                    for ast::Assignment { column, value } in assignments {
                        let column = updatable_column(table, column, &self.environment)?;
                        let data_type = &table.definition.columns.fields()[column].data_type;
                        values.push((
                            column,
                            self.bind_for_mutation(table, value).await?.cast(data_type, &self.environment)?,
                        ));
                    }
                    Change::Update { filter: self.bind_filter(table, filter).await?, values }
                }
                AlterCommand::Delete { filter, .. } => Change::Delete(self.bind_filter(table, filter).await?),
                AlterCommand::ApplyDeletedMask { .. } => Change::DropHidden,
                AlterCommand::MaterializeTtl { .. } => Change::Expire,
                AlterCommand::ModifyColumn { column, .. } if column.ttl.is_some() => Change::Expire,
                AlterCommand::Clear { element: Element::Column, name, if_exists, .. }
                | AlterCommand::Materialize { element: Element::Column, name, if_exists, .. } => {
                    match table.definition.columns.position(name) {
                        Some(column) if table.layout().is_some_and(|layout| layout.is_key_column(column)) => {
                            bail!(AlterOfColumnIsForbidden, "{name} is part of a key, so it cannot be rewritten")
                        }
                        Some(column) if column < table.definition.columns.stored().len() => match command {
                            AlterCommand::Clear { .. } => Change::Clear(column),
                            _ if table.definition.columns.specs()[column].is_ordinary() => Change::Materialize(column),
                            _ => Change::Reset(column),
                        },
                        _ if *if_exists => Change::Nothing,
                        _ => bail!(NotFoundColumnInBlock, "{} has no stored column {name}", table.id),
                    }
                }
                AlterCommand::Materialize { element: Element::Projection, name, if_exists, .. } => {
                    if !if_exists && !table.definition.projections.iter().any(|projection| projection.name == *name) {
                        bail!(NoSuchProjectionInTable, "{} has no projection named {name}", table.id);
                    }
                    Change::BuildProjection(name.clone())
                }
                AlterCommand::Clear { element: Element::Projection, name, .. } => Change::ClearProjection(name.clone()),
                AlterCommand::Clear { element: Element::Index, name, .. }
                | AlterCommand::Materialize { element: Element::Index, name, .. } => {
                    Change::Index { name: name.clone(), is_built: matches!(command, AlterCommand::Materialize { .. }) }
                }
                _ => Change::Nothing,
            });
        }
        Ok(changes)
    }

    async fn bind_filter(&self, table: &Table, filter: &ast::Expr) -> Result<Expr> {
        let bound = self.bind_for_mutation(table, filter).await?;
        let data_type = bound.data_type().base();
        if !(data_type.is_integer() || data_type.is_float() || *data_type == DataType::Nothing) {
            return Err(
                error!(IllegalTypeOfArgument, "A condition must be a number, not of type {data_type}").at(filter.span)
            );
        }
        Ok(bound)
    }

    async fn bind_for_mutation(&self, table: &Table, expr: &ast::Expr) -> Result<Expr> {
        let mut fields = table.definition.columns.fields().to_vec();
        fields.extend(
            table.layout().into_iter().flat_map(|_| PART_COLUMNS.map(|name| Field::new(name, DataType::String))),
        );
        query::bind_with_subqueries(expr, &fields, self.reader(), &self.environment).await
    }
}

impl Rewrite<'_> {
    fn apply(&mut self, change: &Change) -> Result<()> {
        match change {
            Change::Update { filter, values } => {
                let rows = rows_where(&self.evaluate(filter, &self.block)?.truth());
                if !rows.is_empty() {
                    let before = self.block.take(&rows);
                    for (column, value) in values {
                        self.block.columns[*column] =
                            self.block.columns[*column].replace_rows(&rows, &self.evaluate(value, &before)?);
                    }
                    let updated: Vec<usize> = values.iter().map(|(column, _)| *column).collect();
                    self.written.iter_mut().for_each(|written| written.extend(&updated));
                    materialized_from(self.columns, &updated, self.environment)?
                        .into_iter()
                        .try_for_each(|column| self.apply(&Change::Reset(column)))?;
                    self.is_changed = true;
                }
            }
            Change::Delete(filter) | Change::Hide(filter) => {
                let matches = self.evaluate(filter, &self.block)?.truth();
                let was_visible = |row: usize| self.visible.as_ref().is_none_or(|visible| visible[row] != 0);
                if (0..matches.len()).any(|row| matches[row] != 0 && was_visible(row)) {
                    self.visible =
                        Some((0..matches.len()).map(|row| u8::from(matches[row] == 0 && was_visible(row))).collect());
                    self.is_changed = true;
                    if matches!(change, Change::Delete(_)) {
                        self.drop_hidden();
                    }
                }
            }
            Change::DropHidden => self.drop_hidden(),
            Change::Reset(column) | Change::Materialize(column) | Change::Clear(column) => {
                let known = self.block.columns.iter().cloned().map(Some).collect();
                self.block.columns[*column] =
                    self.columns.complete(known, self.block.rows, self.environment).default(*column)?;
                self.written.iter_mut().for_each(|written| written.push(*column));
                self.is_changed = true;
            }
            Change::Expire
            | Change::BuildProjection(_)
            | Change::ClearProjection(_)
            | Change::Index { .. }
            | Change::Nothing => {}
        }
        Ok(())
    }

    fn expire(&mut self, sql: &ast::Create, layout: &Layout) -> Result<()> {
        self.drop_hidden();
        self.block = ttl::apply(sql, layout, &self.block, self.environment, &mut self.moves)?.1;
        (self.is_changed, self.written) = (true, None);
        Ok(())
    }

    fn drop_hidden(&mut self) {
        if let Some(visible) = self.visible.take() {
            self.moves.keep_flagged(visible.iter().copied(), Loss::Deleted);
            self.block = self.block.keep(&rows_where(&visible));
            (self.is_changed, self.written) = (true, None);
        }
    }

    fn evaluate(&self, expr: &Expr, block: &Block) -> Result<Column> {
        let part_column = |index: usize| {
            self.name.map(|name| if index == 0 { name.to_string() } else { name.partition_id.to_string() })
        };
        let expr = expr.replace(&mut |inner| {
            let crate::expr::ExprKind::Input(input) = inner.kind() else { return None };
            Some(Expr::constant(
                DataType::String,
                Value::text(part_column(input.checked_sub(self.columns.fields().len())?)?),
            ))
        });
        self.columns.evaluate(&expr, block, self.environment)
    }
}

fn partition_of(command: &AlterCommand) -> Option<&ast::Partition> {
    match command {
        AlterCommand::Update { partition, .. }
        | AlterCommand::Delete { partition, .. }
        | AlterCommand::ApplyDeletedMask { partition }
        | AlterCommand::Clear { partition, .. }
        | AlterCommand::Materialize { partition, .. }
        | AlterCommand::MaterializeTtl { partition } => partition.as_ref(),
        _ => None,
    }
}

fn updatable_column(table: &Table, name: &str, environment: &Environment) -> Result<usize> {
    let columns = &table.definition.columns;
    let Some(column) = columns.position(name).filter(|&column| column < columns.stored().len()) else {
        bail!(NoSuchColumnInTable, "{} has no stored column {name}", table.id)
    };
    if !columns.specs()[column].is_ordinary() {
        bail!(CannotUpdateColumn, "{name} is MATERIALIZED, so it cannot be updated");
    }
    let Some(layout) = table.layout() else { return Ok(column) };
    let decides_rows =
        |column: usize| matches!(layout.rule.role(column), crate::storage::Role::Version | crate::storage::Role::Sign);
    if materialized_from(columns, &[column], environment)?
        .into_iter()
        .chain([column])
        .any(|column| layout.is_key_column(column) || decides_rows(column))
    {
        bail!(CannotUpdateColumn, "{name} cannot be updated: it decides how rows are sorted, partitioned or merged");
    }
    Ok(column)
}

/// The MATERIALIZED columns that are computed from any of `sources`, directly or not, in an order fit to recompute them.
fn materialized_from(columns: &Columns, sources: &[usize], environment: &Environment) -> Result<Vec<usize>> {
    let mut dependent = Vec::new();
    for column in
        (0..columns.stored().len()).filter(|&column| columns.specs()[column].kind == Some(DefaultKind::Materialized))
    {
        let inputs = columns.bind_default(column, environment)?.map(|default| default.inputs()).unwrap_or_default();
        if inputs.iter().any(|input| sources.contains(input)) {
            dependent.push(column);
            dependent.extend(materialized_from(columns, &[column], environment)?);
        }
    }
    Ok(dependent)
}
