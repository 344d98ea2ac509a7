//! `IN`.

use std::cell::RefCell;
use std::rc::Rc;

use super::{Expr, ExprKind};
use crate::error::{Code, Error, Result};
use crate::functions::{CastMode, cast, cast_with};
use crate::runtime::Environment;
use crate::types::{Block, Buffer, Column, DataType, Field, GroupIndex, NO_GROUP, Value, rows_where, rows_where_not};
use crate::{bail, error};

/// Comparing with this many integers is quicker than hashing.
const FEW_MEMBERS: usize = 6;

/// The right side of `IN`.
#[derive(Debug)]
pub struct Set {
    /// The distinct members: a column for the needle, or for each element of a needle that is a tuple, in its type.
    pub rows: Block,
    index: RefCell<GroupIndex>,
    needle_is_tuple: bool,
    /// Whether a NULL needle gives NULL, rather than being looked up.
    propagates_null: bool,
}

/// Which of `in`, `notIn`, `nullIn` and `notNullIn` is meant.
#[derive(Debug, Clone, Copy)]
pub(super) struct Membership {
    pub negated: bool,
    pub matches_nulls: bool,
}

impl Membership {
    pub fn named(name: &str, environment: &Environment) -> Option<Self> {
        let (negated, matches_nulls) = match name {
            "in" | "globalIn" => (false, false),
            "notIn" | "globalNotIn" => (true, false),
            "nullIn" | "globalNullIn" => (false, true),
            "notNullIn" | "globalNotNullIn" => (true, true),
            _ => return None,
        };
        Some(Self { negated, matches_nulls: matches_nulls || environment.settings.transform_null_in })
    }

    /// `needle IN (SELECT …)`.
    pub fn in_rows(self, needle: Expr, schema: &[Field], rows: Block, environment: &Environment) -> Result<Expr> {
        let (mut types, mut rows) = (Vec::from_iter(schema.iter().map(|field| field.data_type.clone())), rows);
        let mut needle = needle;
        match (needle.data_type().base().clone(), &types[..]) {
            (DataType::Array(_), _) => {}
            (_, [DataType::Array(element)]) => {
                let elements = rows.columns[0].arrays().values.clone();
                (types, rows) = (vec![DataType::clone(element)], Block::new(vec![elements.clone()], elements.len()));
            }
            // Between a day and a moment, the direction of the conversion decides what matches.
            (own, [member]) if own.is_date_or_time() && member.base().is_date_or_time() && own != *member.base() => {
                let to =
                    if needle.data_type().is_nullable() { member.base().nullable() } else { member.base().clone() };
                needle = needle.cast(&to, environment)?;
            }
            _ => {}
        }
        let wanted = key_types(needle.data_type());
        if let [only] = &types[..]
            && is_tuple(only.base())
            && is_tuple(needle.data_type())
        {
            (types, rows) = (only.base().children().to_vec(), elements_of(&rows.columns[0]));
        }
        if types.len() > 1
            && needle.data_type().is_nullable()
            && needle.data_type().base().children().len() == types.len()
        {
            (types, rows) =
                (vec![DataType::tuple(types)], Block::new(vec![Column::tuple(rows.columns, rows.rows)], rows.rows));
        }
        if types.len() != wanted.len() {
            let (left, right) = (wanted.len(), types.len());
            bail!(NumberOfColumnsDoesntMatch, "IN has {left} columns on its left and {right} on its right");
        }
        let members = self.convert(&rows, &types, wanted, false, environment)?;
        self.finish(needle, &[members])
    }

    /// `needle IN (a, b)`, `needle IN [a, b]` or `needle IN a`.
    pub fn in_list(self, needle: Expr, list: Expr, environment: &Environment) -> Result<Expr> {
        let is_collection = is_collection(needle.data_type(), list.data_type());
        let Some(value) = list.as_constant() else { return self.in_computed(needle, list, is_collection, environment) };
        let types = list.data_type().base().children();
        let members: Vec<(&DataType, &Value)> = match is_collection {
            true => types.iter().cycle().zip(value.elements()).collect(),
            false => vec![(list.data_type(), value)],
        };
        let wanted = key_types(needle.data_type());
        let mut blocks = Vec::new();
        for alike in members.chunk_by(|left, right| left.0 == right.0) {
            let data_type = alike[0].0;
            let column = Column::from_values(data_type, alike.iter().map(|member| member.1));
            let (types, rows) = match is_tuple(needle.data_type()) {
                false => (std::slice::from_ref(data_type), Block::new(vec![column], alike.len())),
                true if *data_type.base() == DataType::Nothing => continue,
                true if is_tuple(data_type.base()) && data_type.base().children().len() == wanted.len() => {
                    (data_type.base().children(), elements_of(&column))
                }
                true => bail!(IncorrectElementOfSet, "IN expects tuples of {} elements, not {data_type}", wanted.len()),
            };
            blocks.push(self.convert(&rows, types, wanted, true, environment)?);
        }
        self.finish(needle, &blocks)
    }

    fn in_computed(self, needle: Expr, list: Expr, is_collection: bool, environment: &Environment) -> Result<Expr> {
        let call = |name, arguments| Expr::call(name, arguments, environment);
        let is_equal = |member: Expr| match self.matches_nulls {
            true => call("isNotDistinctFrom", vec![needle.clone(), member]),
            false => call("ifNull", vec![call("equals", vec![needle.clone(), member])?, Expr::flag(false)]),
        };
        let mut found = match list.data_type().base() {
            _ if !is_collection => is_equal(list.clone())?,
            DataType::Tuple(tuple) => {
                let element = |position| call("tupleElement", vec![list.clone(), Expr::number(position)]);
                let members = match list.arguments_of("tuple") {
                    Some(members) => members.to_vec(),
                    None => (1..=tuple.types.len() as u64).map(element).collect::<Result<_>>()?,
                };
                let tests = members.into_iter().map(is_equal).chain([Ok(Expr::flag(false))]);
                call("or", tests.collect::<Result<_>>()?)?
            }
            _ => call("has", vec![list, needle.clone()])?,
        };
        if self.negated {
            found = call("not", vec![found])?;
        }
        if self.matches_nulls || !is_collection && !needle.data_type().is_nullable() {
            return Ok(found);
        }
        call("if", vec![call("isNull", vec![needle])?, Expr::constant(DataType::null(), Value::Null), found])
    }

    /// The rows that some needle could equal, in the needle's types.
    fn convert(
        self,
        rows: &Block,
        from: &[DataType],
        to: &[DataType],
        are_literals: bool,
        environment: &Environment,
    ) -> Result<Block> {
        let mut possible = vec![1; rows.rows];
        let mut columns = Vec::new();
        for ((column, from), to) in rows.columns.iter().zip(from).zip(to) {
            let converted = convert_exactly(column, from, to.base(), are_literals, environment)?;
            let (misfits, values) = converted.split_nulls();
            let nulls = column.split_nulls().0.filter(|_| self.matches_nulls && to.is_nullable());
            let flags = |flags: Option<Buffer<u8>>| flags.unwrap_or_else(|| vec![0; rows.rows].into());
            let (misfits, nulls) = (flags(misfits), flags(nulls));
            for (possible, (misfit, null)) in possible.iter_mut().zip(misfits.iter().zip(&*nulls)) {
                *possible &= (misfit ^ 1) | null;
            }
            columns.push(if to.is_nullable() { Column::nullable(nulls, values) } else { values });
        }
        Ok(Block::new(columns, rows.rows).keep(&rows_where(&possible)))
    }

    fn finish(self, needle: Expr, members: &[Block]) -> Result<Expr> {
        let needle_type = needle.data_type();
        let none = Block::new(key_types(needle_type).iter().map(Column::empty).collect(), 0);
        let members = if members.is_empty() { none } else { Block::concat(members) };
        let propagates_null = needle_type.is_nullable() && !self.matches_nulls;
        if propagates_null && *needle_type.base() == DataType::Nothing {
            return Ok(Expr::constant(DataType::null(), Value::Null));
        }
        let mut result = if propagates_null { DataType::UInt8.nullable() } else { DataType::UInt8 };
        if needle_type.is_low_cardinality() {
            result = DataType::LowCardinality(Rc::new(result));
        }
        let set = Set { needle_is_tuple: is_tuple(needle_type), propagates_null, ..Set::of(&members) };
        Expr::new(ExprKind::In { needle, set: Rc::new(set), negated: self.negated }, result).fold()
    }
}

impl Set {
    pub(super) fn of(members: &Block) -> Self {
        let mut index = GroupIndex::default();
        let rows = members.keep(&index.insert(&members.columns, members.rows).first_rows);
        Self { rows, index: RefCell::new(index), needle_is_tuple: false, propagates_null: false }
    }

    pub(super) fn split_needle(&self, needle: Column) -> Vec<Column> {
        if self.needle_is_tuple { needle.elements().to_vec() } else { vec![needle] }
    }

    pub(super) fn find(&self, needles: Vec<Column>, rows: usize, negated: bool) -> Column {
        if let [Column::Dictionary(dictionary)] = &needles[..]
            && dictionary.values.len() < rows
        {
            let entries = Column::clone(&dictionary.values);
            return self.find(vec![entries], dictionary.values.len(), negated).take(&dictionary.codes);
        }
        let found = match (&needles[..], &self.rows.columns[..]) {
            ([Column::Numbers(numbers)], [members])
                if members.len() <= FEW_MEMBERS
                    && numbers.primitive().is_narrow()
                    && !numbers.primitive().is_float() =>
            {
                let (numbers, mut found) = (numbers.convert::<u64>(), vec![u8::from(negated); rows]);
                for &member in members.numbers::<u64>().iter() {
                    found.iter_mut().zip(&*numbers).for_each(|(found, &number)| *found ^= u8::from(number == member));
                }
                found.into()
            }
            _ => {
                let groups = self.index.borrow_mut().find(&needles, rows);
                groups.iter().map(|&group| u8::from((group == NO_GROUP) == negated)).collect()
            }
        };
        match needles.first().filter(|_| self.propagates_null).and_then(|needle| needle.split_nulls().0) {
            Some(nulls) => Column::nullable(nulls, found),
            None => found,
        }
    }
}

impl PartialEq for Set {
    fn eq(&self, other: &Self) -> bool {
        let same_columns =
            |(left, right): (&Column, &Column)| (0..self.rows.rows).all(|row| left.value(row) == right.value(row));
        std::ptr::eq(self, other)
            || (self.rows.rows, self.propagates_null) == (other.rows.rows, other.propagates_null)
                && self.rows.columns.iter().zip(&other.rows.columns).all(same_columns)
    }
}

fn is_tuple(data_type: &DataType) -> bool {
    matches!(data_type, DataType::Tuple(tuple) if !tuple.types.is_empty())
}

/// The elements of the tuples that are not NULL.
fn elements_of(tuples: &Column) -> Block {
    let (nulls, tuples) = tuples.split_nulls();
    let all = Block::new(tuples.elements().to_vec(), tuples.len());
    nulls.map_or(all.clone(), |nulls| all.keep(&rows_where_not(&nulls)))
}

fn key_types(needle: &DataType) -> &[DataType] {
    if is_tuple(needle) { needle.children() } else { std::slice::from_ref(needle) }
}

/// Whether the right side lists the members, rather than being the only one.
fn is_collection(needle: &DataType, list: &DataType) -> bool {
    fn nesting(data_type: &DataType) -> usize {
        match data_type.base() {
            inner @ (DataType::Array(_) | DataType::Tuple(_) | DataType::Map(_)) => {
                1 + inner.children().iter().map(nesting).max().unwrap_or(0)
            }
            _ => 0,
        }
    }
    let is_empty = list.children().iter().all(|member| *member == DataType::Nothing);
    let is_other_kind = std::mem::discriminant(needle.base()) != std::mem::discriminant(list.base());
    nesting(list) > nesting(needle) || nesting(list) > 0 && (is_empty || is_other_kind)
}

/// NULL wherever `to` cannot hold the value.
fn convert_exactly(
    column: &Column,
    from: &DataType,
    to: &DataType,
    are_literals: bool,
    environment: &Environment,
) -> Result<Column> {
    if from.base() == to {
        return Ok(column.clone());
    }
    if *from.base() == DataType::Nothing || *to == DataType::Nothing {
        return Ok(Column::nullable(vec![1; column.len()], Column::defaults(to, column.len())));
    }
    if matches!(to, DataType::Variant(_)) {
        return Err(Error::unsupported("IN with a Variant on its left"));
    }
    if !to.can_be_inside_nullable() {
        return cast(column, from, to, environment);
    }
    if let (DataType::Enum(members), true) = (to, from.base().is_string()) {
        let numbers = (0..column.len()).map(|row| members.number_of(column.value(row).as_bytes()?));
        let values: Vec<Value> =
            numbers.map(|number| number.map_or(Value::Null, |number| Value::Int(number.into()))).collect();
        return Ok(Column::from_values(&to.nullable(), &values));
    }
    // A literal that does not parse is a mistake, whereas one that is out of range merely matches nothing.
    if are_literals && from.is_string() && !to.is_string() {
        cast(column, from, to, environment).map_err(|failure| match failure.code() {
            Code::CannotParseText | Code::AttemptToReadAfterEof if to.is_number() => {
                error!(TypeMismatch, "A string on the right of IN is not a valid {to}")
            }
            _ => failure,
        })?;
    }
    cast_with(CastMode::AccurateOrNull, column, from, &to.nullable(), environment)
}
