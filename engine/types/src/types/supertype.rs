//! The narrowest type that holds the values of several others.

use std::rc::Rc;

use super::{DataType, Primitive, TupleType};
use crate::error;
use crate::error::Result;

/// Fails with code 386 if there is none.
pub fn supertype(types: &[DataType]) -> Result<DataType> {
    find(types).ok_or_else(|| {
        let names = Vec::from_iter(types.iter().map(ToString::to_string)).join(", ");
        error!(NoCommonType, "There is no type that can hold the values of all of {names}")
    })
}

/// Like [`supertype`], with a Variant where there is none: the rule of `if`, arrays and UNION.
pub fn supertype_or_variant(types: &[DataType]) -> Result<DataType> {
    let is_interval = |data_type: &DataType| matches!(data_type.base(), DataType::Interval(_));
    if types.iter().all(is_interval) {
        return supertype(types);
    }
    Ok(find(types).unwrap_or_else(|| variant_of(types)))
}

/// The Variant of all the types, and of the members of those that are variants.
pub fn variant_of(types: &[DataType]) -> DataType {
    let mut members: Vec<DataType> = Vec::new();
    for data_type in types {
        match data_type.base() {
            DataType::Nothing => {}
            DataType::Variant(inner) => members.extend_from_slice(inner),
            base if data_type.is_low_cardinality() => members.push(DataType::LowCardinality(Rc::new(base.clone()))),
            base => members.push(base.clone()),
        }
    }
    let mut sorted: Vec<DataType> = Vec::new();
    for member in members {
        if let Err(place) = sorted.binary_search_by_key(&member.to_string(), ToString::to_string) {
            sorted.insert(place, member);
        }
    }
    DataType::Variant(sorted.into())
}

fn find(types: &[DataType]) -> Option<DataType> {
    let types: Vec<&DataType> = types.iter().filter(|data_type| **data_type != DataType::Nothing).collect();
    let Some(&first) = types.first() else { return Some(DataType::Nothing) };
    let all = |test: &dyn Fn(&DataType) -> bool| types.iter().all(|data_type| test(data_type));
    let of_each =
        |part: &dyn Fn(&DataType) -> &DataType| find(&Vec::from_iter(types.iter().map(|each| part(each).clone())));
    let of_child = |index: usize| of_each(&|data_type| &data_type.children()[index]);

    // A Bool is a UInt8 and a zone is only a label, so among types that differ in no more than that the first wins.
    if all(&|data_type| data_type == first || is_relabelled(data_type, first)) {
        return Some(first.clone());
    }
    if !all(&|data_type| data_type == data_type.plain()) {
        let common = of_each(&DataType::plain)?;
        return Some(if all(&DataType::is_low_cardinality) { DataType::LowCardinality(common.into()) } else { common });
    }
    if !all(&|data_type| !data_type.is_nullable()) {
        let common = of_each(&|each| if let DataType::Nullable(inner) = each { inner } else { each })?;
        return (common.can_be_inside_nullable() || matches!(common, DataType::Variant(_))).then(|| common.nullable());
    }
    match first {
        DataType::Array(_) if all(&|other| matches!(other, DataType::Array(_))) => of_child(0).map(DataType::array),
        DataType::Map(_) if all(&|other| matches!(other, DataType::Map(_))) => {
            Some(DataType::map(of_child(0)?, of_child(1)?))
        }
        DataType::Tuple(tuple) => {
            let is_alike = |other: &DataType| matches!(other, DataType::Tuple(o) if o.types.len() == tuple.types.len());
            let keeps_names = all(&|other| matches!(other, DataType::Tuple(other) if other.names == tuple.names));
            let types = all(&is_alike).then(|| (0..tuple.types.len()).map(of_child).collect::<Option<_>>())??;
            let names = if keeps_names { tuple.names.clone() } else { Vec::new() };
            Some(DataType::Tuple(Rc::new(TupleType { types, names })))
        }
        DataType::Interval(unit) => {
            let units = types.iter().map(|other| match other {
                DataType::Interval(other) if other.counts_months() == unit.counts_months() => Some(*other),
                _ => None,
            });
            units.min()?.map(DataType::Interval)
        }
        _ if !all(&|data_type| !data_type.is_string()) => {
            all(&|other| other.is_string() || matches!(other, DataType::Enum(_))).then_some(DataType::String)
        }
        _ if all(&DataType::is_date_or_time) => Some(of_dates(&types)),
        _ if !all(&|data_type| !data_type.is_decimal()) => of_decimals(&types),
        _ => of_numbers(&types),
    }
}

fn is_relabelled(left: &DataType, right: &DataType) -> bool {
    use DataType::*;
    match (left, right) {
        (Bool | UInt8, Bool | UInt8) | (DateTime(_), DateTime(_)) => true,
        (DateTime64 { scale: left, .. }, DateTime64 { scale: right, .. }) => left == right,
        (SimpleAggregateFunction { inner, .. }, other) | (other, SimpleAggregateFunction { inner, .. }) => {
            **inner == *other
        }
        _ => false,
    }
}

fn of_dates(types: &[&DataType]) -> DataType {
    let finest = types.iter().filter(|each| matches!(each, DataType::DateTime64 { .. }));
    let seconds = types.iter().find(|each| matches!(each, DataType::DateTime(_)));
    match (finest.max_by_key(|each| each.scale()), seconds) {
        (Some(finest), _) => (*finest).clone(),
        (None, None) => DataType::Date32,
        (None, Some(_)) if types.contains(&&DataType::Date32) => DataType::DateTime64 { scale: 0, zone: None },
        (None, Some(seconds)) => (*seconds).clone(),
    }
}

fn of_decimals(types: &[&DataType]) -> Option<DataType> {
    let scale = types.iter().map(|data_type| data_type.scale()).max()?;
    let mut bytes = 4;
    for data_type in types {
        let primitive = data_type.primitive().filter(|_| data_type.is_decimal() || data_type.is_integer())?;
        let digits = match primitive {
            _ if data_type.is_decimal() => 0,
            Primitive::U64 => 20,
            _ => *[3, 5, 10, 19].get(primitive.bytes().ilog2() as usize)?,
        };
        let needed = [4, 8, 16, 32].into_iter().find(|&bytes| widest_precision(bytes) >= scale + digits)?;
        bytes = bytes.max(needed).max(primitive.bytes());
    }
    Some(DataType::Decimal { precision: widest_precision(bytes), scale })
}

/// The most digits that a Decimal stored in `bytes` bytes may have.
pub fn widest_precision(bytes: usize) -> u8 {
    match bytes {
        ..=4 => 9,
        5..=8 => 18,
        9..=16 => 38,
        _ => 76,
    }
}

fn of_numbers(types: &[&DataType]) -> Option<DataType> {
    let (mut unsigned, mut signed, mut float) = (0, 0, 0);
    for data_type in types {
        let is_number = data_type.is_number() || matches!(data_type, DataType::Enum(_) | DataType::Ipv4);
        let primitive = data_type.primitive().filter(|_| is_number)?;
        let widest = match primitive {
            _ if primitive.is_float() => &mut float,
            _ if primitive.is_signed() => &mut signed,
            _ => &mut unsigned,
        };
        *widest = primitive.bytes().max(*widest);
    }
    if float > 0 {
        return match float.max(2 * unsigned.max(signed)) {
            4 => Some(DataType::Float32),
            8 => Some(DataType::Float64),
            _ => None,
        };
    }
    let bytes = if signed > 0 { signed.max(2 * unsigned) } else { unsigned };
    // ClickHouse never goes from UInt64 to 128 bits by itself.
    (bytes <= 32 && (bytes != 16 || signed.max(unsigned) == 16)).then(|| Primitive::integer(bytes, signed > 0).into())
}
