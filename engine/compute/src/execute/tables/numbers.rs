//! `numbers`, `zeros` and `generate_series`.

use std::rc::Rc;

use super::report_read;
use crate::bail;
use crate::error::Result;
use crate::execute::block_rows;
use crate::execute::{Blocks, ScanRequest, Table, TableColumn};
use crate::expr::{Expr, ExprKind};
use crate::runtime::Environment;
use crate::types::{Block, Column, DataType, Field, Value};

/// `start`, `start + step` and so on below `end`, wrapping at 2^64.
struct Series {
    column: [TableColumn; 1],
    start: u128,
    end: u128,
    step: u64,
}

pub fn numbers(arguments: &[Expr], _: &Environment) -> Result<Rc<dyn Table>> {
    let (start, length, step) = match integers(arguments)?[..] {
        [] => (0, u64::MAX, 1),
        [length] => (0, length, 1),
        [start, length] => (start, length, 1),
        [start, length, step] => (start, length, step),
        _ => bail!(NumberOfArgumentsDoesntMatch, "numbers takes a count, or a start, a count and perhaps a step"),
    };
    series(Field::new("number", DataType::UInt64), start, u128::from(start) + u128::from(length), step)
}

pub fn zeros(arguments: &[Expr], _: &Environment) -> Result<Rc<dyn Table>> {
    let length = match integers(arguments)?[..] {
        [] => u64::MAX,
        [length] => length,
        _ => bail!(NumberOfArgumentsDoesntMatch, "zeros takes a count"),
    };
    series(Field::new("zero", DataType::UInt8), 0, length.into(), 1)
}

pub fn generate_series(arguments: &[Expr], _: &Environment) -> Result<Rc<dyn Table>> {
    let (first, last, step) = match integers(arguments)?[..] {
        [first, last] => (first, last, 1),
        [first, last, step] => (first, last, step),
        _ => bail!(NumberOfArgumentsDoesntMatch, "generate_series takes a first value, a last one and perhaps a step"),
    };
    series(Field::new("generate_series", DataType::UInt64), first, u128::from(last) + 1, step)
}

impl Table for Series {
    fn columns(&self) -> &[TableColumn] {
        &self.column
    }

    fn scan(self: Rc<Self>, request: ScanRequest) -> Result<Blocks> {
        let is_zeros = self.column[0].data_type == DataType::UInt8;
        let (mut next, mut end, step) = (self.start, self.end, u128::from(self.step));
        for (low, high) in request.filter.iter().filter(|_| !is_zeros && self.end <= 1 << 64).filter_map(bounds) {
            next += low.saturating_sub(next).next_multiple_of(step);
            end = end.min(high);
        }
        let environment = request.environment;
        let total = end.saturating_sub(next).div_ceil(step) as u64;
        if total < u64::MAX {
            environment.work.report(|progress| progress.rows_to_read = progress.rows_to_read.saturating_add(total));
        }
        Ok(Box::new(std::iter::from_fn(move || {
            let rows = end.saturating_sub(next).div_ceil(step).min(block_rows(&environment) as u128) as usize;
            let (first, step) = (next as u64, self.step);
            next += rows as u128 * u128::from(step);
            let column = |_| match is_zeros {
                true => Column::from(vec![0_u8; rows]),
                false if step == 1 => (0..rows as u32).map(|row| first.wrapping_add(row.into())).collect(),
                false => (0..rows as u64).map(|row| first.wrapping_add(row.wrapping_mul(step))).collect(),
            };
            let block = Block::new(request.columns.iter().map(column).collect(), rows);
            report_read(&environment, &block);
            (rows > 0).then_some(Ok(block))
        })))
    }
}

fn series(field: Field, start: u64, end: u128, step: u64) -> Result<Rc<dyn Table>> {
    if step == 0 {
        bail!(BadArguments, "The step must be above 0");
    }
    Ok(Rc::new(Series { column: [TableColumn::ordinary(field)], start: start.into(), end, step }))
}

fn integers(arguments: &[Expr]) -> Result<Vec<u64>> {
    let integer = |argument: &Expr| {
        let value = argument
            .as_constant()
            .filter(|_| !argument.data_type().is_decimal() && argument.data_type().base().is_number());
        match value {
            Some(value) if *value == Value::UInt(value.to()) => Ok(value.to()),
            _ => bail!(
                IllegalTypeOfArgument,
                "The arguments of this table function are constant whole numbers from 0 up"
            ),
        }
    };
    arguments.iter().map(integer).collect()
}

/// The numbers from the first, and below the second, outside which `condition` fails. This is what lets a query
/// over the endless `system.numbers` end.
fn bounds(condition: &Expr) -> Option<(u128, u128)> {
    let clamp = |number: i128| number.max(0) as u128;
    let hull = |left: (u128, u128), right: (u128, u128)| (left.0.min(right.0), left.1.max(right.1));
    if let ExprKind::In { needle, set, negated: false } = condition.kind() {
        needle.as_input()?;
        let members = set.rows.columns[0].numbers::<u64>();
        return Some(
            members.iter().map(|&member| (member.into(), u128::from(member) + 1)).reduce(hull).unwrap_or_default(),
        );
    }
    let call = condition.as_call()?;
    let (is_mirrored, limit) = match (call.name, &call.arguments[..]) {
        ("or", operands) => return operands.iter().map(bounds).reduce(|left, right| Some(hull(left?, right?)))?,
        ("and", operands) => return operands.iter().filter_map(bounds).reduce(|a, b| (a.0.max(b.0), a.1.min(b.1))),
        (_, [column, limit]) if column.as_input().is_some() => (false, limit),
        (_, [limit, column]) if column.as_input().is_some() => (true, limit),
        _ => return None,
    };
    let limit = limit.as_constant().filter(|_| limit.data_type().is_integer())?.as_integer()?.min(1 << 64);
    match (call.name, is_mirrored) {
        ("equals", _) => Some((clamp(limit), clamp(limit + 1))),
        ("less", false) | ("greater", true) => Some((0, clamp(limit))),
        ("lessOrEquals", false) | ("greaterOrEquals", true) => Some((0, clamp(limit + 1))),
        ("greater", false) | ("less", true) => Some((clamp(limit + 1), u128::MAX)),
        ("greaterOrEquals", false) | ("lessOrEquals", true) => Some((clamp(limit), u128::MAX)),
        _ => None,
    }
}
