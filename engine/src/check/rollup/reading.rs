//! How a target is meant to be read: which columns tell its rows apart, and how the others combine.

use super::{Rollup, by_name, merged, rule_of, stored_rows};
use crate::aggregates;
use crate::check::budget::{Meter, slices};
use crate::check::compare::{Compared, Shape};
use crate::check::origin::{Measure, Origin, is_arbitrary, is_volatile, stem};
use crate::database::{Engine, Table};
use crate::error::Result;
use crate::expr::Expr;
use crate::functions;
use crate::runtime::Environment;
use crate::storage::{Role, Rule};
use crate::types::{Block, DataType, Field};

pub struct Reading {
    pub shape: Shape,
    /// The columns that hold a time or a random value, and cannot be compared.
    pub volatile: Vec<String>,
    /// Whether such a column also decides which rows the engine keeps.
    pub has_volatile_key: bool,
    /// Makes each column of `shape` from the stored ones.
    columns: Vec<Expr>,
    /// Whether the reading itself brings a key's rows together, so that the engine's rule is on trial too.
    folds: bool,
    environment: Environment,
}

impl Reading {
    pub fn of(rollup: &Rollup) -> Result<Self> {
        let (target, environment) = (&rollup.target, rollup.database.environment());
        let (rule, fields) = (rule_of(target), target.definition.columns.stored());
        let has_map = (0..fields.len()).any(|column| matches!(rule.role(column), Role::SumMap { .. }));
        let folds = match rule {
            Rule::Plain => rollup.writers.iter().any(|writer| writer.is_grouped),
            Rule::Summing(_) | Rule::Aggregating(_) => !has_map,
            _ => false,
        };
        let mut reading = Self {
            shape: Shape::default(),
            volatile: Vec::new(),
            has_volatile_key: false,
            columns: Vec::new(),
            folds,
            environment,
        };
        let (is_volatile, mut values) =
            (Vec::from_iter((0..fields.len()).map(|column| varies(rollup, column))), Vec::new());
        // A table that never combines rows may be sorted by an aggregate, which tells no groups apart.
        let is_measure = |&column: &usize| {
            let mut origins = rollup.origins_of(&fields[column].name);
            *rule == Rule::Plain && origins.any(|(writer, origin)| writer.is_grouped && !origin.aggregates().is_empty())
        };
        for (name, expr) in key_of(target).into_iter().filter(|(_, expr)| !expr.inputs().iter().any(is_measure)) {
            if !expr.inputs().iter().any(|&column| is_volatile[column]) {
                reading.add_key(name, expr);
            } else if !folds && *rule != Rule::Plain {
                reading.has_volatile_key = true;
            }
        }
        for (column, field) in fields.iter().enumerate() {
            let (origins, input) =
                (Vec::from_iter(rollup.origins_of(&field.name)), Expr::input(column, field.data_type.clone()));
            let measures = origins.iter().filter(|(writer, _)| writer.is_grouped).map(|(_, origin)| origin.measure());
            let measure = measures.max_by_key(|measure| {
                (!matches!(measure, Measure::Constant | Measure::Plain), *measure == Measure::Plain)
            });
            let role = rule.role(column);
            let is_dimension = match (&measure, &role) {
                (Some(Measure::Plain), Role::Sum) => true,
                (Some(Measure::Plain | Measure::Constant), Role::First | Role::Carried) => !holds_states(field),
                _ => false,
            };
            if origins.is_empty() || reading.columns.contains(&input) {
                continue;
            } else if is_volatile[column] {
                reading.volatile.push(field.name.clone());
            } else if folds && is_dimension {
                reading.add_key(field.name.clone(), input);
            } else if role != Role::First || measure.is_some() {
                let origins = Vec::from_iter(origins.into_iter().map(|(_, origin)| origin));
                values.push(reading.value(field, input, &role, measure, &origins)?);
            }
        }
        for (compared, expr) in values {
            reading.shape.values.push(compared);
            reading.columns.push(expr);
        }
        let is_set = matches!(target.definition.engine, Engine::Distinct(_));
        reading.shape.values.retain(|_| !is_set);
        reading.shape.counts_rows =
            *rule == Rule::Plain && !is_set && reading.shape.values.iter().all(|value| value.fold.is_none());
        Ok(reading)
    }

    /// What the target holds, once it is merged.
    pub async fn of_table(&self, target: &Table, meter: &Meter) -> Result<Vec<Block>> {
        self.of_stored(&merged(target, stored_rows(target, &self.environment)?, false, meter).await?, meter).await
    }

    /// What it should hold, given the columns and rows of each view's query.
    pub async fn of_outputs(
        &self,
        target: &Table,
        outputs: &[(Vec<Field>, Vec<Block>)],
        meter: &Meter,
    ) -> Result<Vec<Block>> {
        let mut blocks = Vec::new();
        for (schema, block) in
            outputs.iter().flat_map(|(schema, blocks)| slices(blocks).map(move |block| (schema, block)))
        {
            let stored = by_name(schema, &block, target, &self.environment)?;
            meter.pause(block.rows).await?;
            if !self.folds {
                blocks.push(stored);
                continue;
            }
            let mut read = self.read(&stored)?;
            // A total that does not fit its column is still what the column should hold.
            for (Compared { field, is_sum, .. }, column) in
                self.shape.values.iter().zip(&mut read.columns[self.shape.keys.len()..])
            {
                let own = schema.iter().position(|own| own.name == field.name && own.data_type.base().is_integer());
                if let Some(own) = own.filter(|_| *is_sum && field.data_type.base().is_integer()) {
                    *column = functions::cast(
                        &block.columns[own],
                        &schema[own].data_type,
                        &field.data_type,
                        &self.environment,
                    )?;
                }
            }
            blocks.push(read);
        }
        if self.folds { Ok(blocks) } else { self.of_stored(&merged(target, blocks, false, meter).await?, meter).await }
    }

    /// Whether rows of a table that never merges them were combined, as a reader must.
    pub fn needs_grouping(&self, target: &Table) -> bool {
        *rule_of(target) == Rule::Plain && !self.shape.counts_rows && self.folds
    }

    pub async fn of_stored(&self, blocks: &[Block], meter: &Meter) -> Result<Vec<Block>> {
        let mut read = Vec::new();
        for block in slices(blocks) {
            read.push(self.read(&block)?);
            meter.pause(block.rows).await?;
        }
        Ok(read)
    }

    fn read(&self, stored: &Block) -> Result<Block> {
        Ok(Block::new(self.columns.iter().map(|expr| expr.evaluate(stored)).collect::<Result<_>>()?, stored.rows))
    }

    fn add_key(&mut self, name: String, expr: Expr) {
        // A partition that follows from the other keys would only crowd the list.
        let is_key = |column: &usize| self.columns.iter().any(|key| key.as_input() == Some(*column));
        if !expr.inputs().iter().all(is_key) {
            self.shape.keys.push(Field::new(name, expr.data_type().clone()));
            self.columns.push(expr);
        }
    }

    fn value(
        &self,
        field: &Field,
        mut expr: Expr,
        role: &Role,
        measure: Option<Measure>,
        origins: &[&Origin],
    ) -> Result<(Compared, Expr)> {
        let declared = match &field.data_type {
            DataType::AggregateFunction(function) => Some(stem(&function.signature().name)),
            DataType::SimpleAggregateFunction { function, .. } => Some(stem(function)),
            _ => None,
        };
        let is_declared_sum = declared.as_deref().is_some_and(|name| name == "sum" || name == "count");
        let combines = self.folds && *role != Role::First;
        let is_summed = *role == Role::Sum || (declared.is_none() && measure == Some(Measure::Additive));
        let function = match &measure {
            _ if is_summed && field.data_type.base().is_number() => Some("sum"),
            Some(Measure::Finished(name)) if name == "min" || name == "max" => Some(name.as_str()),
            _ => None,
        };
        if combines && function == Some("sum") && is_narrow(&field.data_type, 64) {
            let wide = if field.data_type.is_nullable() { DataType::Int64.nullable() } else { DataType::Int64 };
            expr = expr.cast(&wide, &self.environment)?;
        }
        let fold = match (&field.data_type, function) {
            _ if !combines => None,
            (DataType::AggregateFunction(function), _) => Some(function.clone()),
            (DataType::SimpleAggregateFunction { .. }, _) => aggregates::simple_aggregate(&field.data_type)?,
            (_, Some(name)) => Some(aggregates::bind(name, &[], &[expr.data_type().clone()], &self.environment)?),
            _ => None,
        };
        let compared = Compared {
            is_sum: (is_summed || is_declared_sum) && (combines || *role == Role::Sum),
            is_unordered: declared.is_some() || measure.is_some(),
            is_arbitrary: declared.is_some_and(|name| is_arbitrary(&name))
                || (*role != Role::Sum && origins.iter().any(|origin| origin.calls(is_arbitrary))),
            fold,
            ..Compared::exact(Field::new(&field.name, expr.data_type().clone()))
        };
        Ok((compared, expr))
    }
}

/// Whether it is an integer of fewer than so many bits.
pub fn is_narrow(data_type: &DataType, bits: u32) -> bool {
    let own = match data_type.base() {
        DataType::UInt8 | DataType::Int8 => 8,
        DataType::UInt16 | DataType::Int16 => 16,
        DataType::UInt32 | DataType::Int32 => 32,
        _ => return false,
    };
    own < bits
}

fn holds_states(field: &Field) -> bool {
    matches!(field.data_type, DataType::AggregateFunction(_) | DataType::SimpleAggregateFunction { .. })
}

/// What the table's engine tells rows apart by.
fn key_of(table: &Table) -> Vec<(String, Expr)> {
    let fields = table.definition.columns.stored();
    match &table.definition.engine {
        Engine::MergeTree(layout) => {
            let sums = matches!(layout.rule, Rule::Summing(_) | Rule::Aggregating(_));
            let keys = [&layout.sorting_key].into_iter().chain(sums.then_some(&layout.partition_key));
            keys.flat_map(|key| key.names.iter().cloned().zip(key.expressions.iter().cloned())).collect()
        }
        Engine::Distinct(columns) => columns
            .iter()
            .map(|&column| (fields[column].name.clone(), Expr::input(column, fields[column].data_type.clone())))
            .collect(),
        _ => Vec::new(),
    }
}

/// Whether a view, or the default that it leaves in place, puts a time or a random value in the column.
fn varies(rollup: &Rollup, column: usize) -> bool {
    let specs = rollup.target.definition.columns.specs();
    let directly = |column: usize| {
        let spec = &specs[column];
        rollup.writers.iter().any(|writer| match writer.position(&spec.field.name) {
            Some(position) => writer.origins[position].calls(is_volatile),
            None => spec.default.clone().is_some_and(|default| Origin(default).calls(is_volatile)),
        })
    };
    let default = specs[column].default.clone().map(Origin);
    let uses = |other: usize| default.as_ref().is_some_and(|default| default.mentions(&specs[other].field.name));
    directly(column) || (0..specs.len()).any(|other| uses(other) && directly(other))
}
