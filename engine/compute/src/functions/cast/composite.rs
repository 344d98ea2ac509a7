//! Casts between arrays, tuples, maps and variants.

use super::{Caster, to_strings};
use crate::error::Result;
use crate::functions::binding::{bare, interleave};
use crate::types::{Column, DataType, NO_GROUP, TupleType, VARIANT_NULL, rows_where};
use crate::{bail, error};

type ConvertMember<'a> = dyn Fn(usize, &Column, &[u32]) -> Result<Column> + 'a;

/// Converts the rows of each type in a Variant, given that type's index, its values and their rows. NULLs become the
/// default of `result`.
pub fn per_member(variant: &Column, result: &DataType, convert: &ConvertMember) -> Result<Column> {
    let elements = variant.elements();
    let tags = elements[0].numbers::<u8>();
    let (mut pieces, mut places, mut total) = (vec![Column::empty(result)], vec![NO_GROUP; tags.len()], 0);
    for (member, values) in elements[1..].iter().enumerate() {
        let rows = rows_where(&Vec::from_iter(tags.iter().map(|&tag| u8::from(usize::from(tag) == member))));
        if !rows.is_empty() {
            pieces.push(convert(member, &values.take(&rows), &rows)?);
            rows.iter().zip(total..).for_each(|(&row, place)| places[row as usize] = place);
            total += rows.len() as u32;
        }
    }
    Ok(Column::concat(&pieces).take_or_default(result, &places))
}

impl Caster<'_> {
    pub(super) fn cast_composite(self, column: &Column, from: &DataType, to: &DataType) -> Result<Column> {
        use DataType::{Array, Map, Tuple};
        let mismatch = || error!(TypeMismatch, "Cannot convert {from} to {to}");
        match (from, to) {
            (Array(source) | Map(source), Array(target) | Map(target)) => {
                let array = column.arrays();
                let values = match (source.plain(), target.plain()) {
                    (Tuple(source), Tuple(target)) if matches!(from, Map(_)) || matches!(to, Map(_)) => {
                        self.cast_tuple(&array.values, source, target, false).ok_or_else(mismatch)??
                    }
                    (DataType::Nothing, _) => Column::empty(target),
                    (Array(_), other)
                        if !matches!(other, Array(_) | Map(_) | DataType::Variant(_) | DataType::String) =>
                    {
                        return Err(mismatch());
                    }
                    _ => self.cast(&array.values, source, target)?,
                };
                Ok(Column::array(array.offsets.clone(), values))
            }
            (Tuple(source), Tuple(target)) => self.cast_tuple(column, source, target, true).ok_or_else(mismatch)?,
            (Tuple(source), Map(_)) => {
                let [Array(key), Array(value)] = &source.types[..] else { return Err(mismatch()) };
                let (keys, values) = (column.elements()[0].arrays(), column.elements()[1].arrays());
                if *keys.offsets != *values.offsets {
                    bail!(TypeMismatch, "The keys and the values of a map must be equally many");
                }
                let entries = Column::tuple([keys.values.clone(), values.values.clone()], keys.values.len());
                let map = DataType::map(DataType::clone(key), DataType::clone(value));
                self.cast(&Column::array(keys.offsets.clone(), entries), &map, to)
            }
            _ => Err(mismatch()),
        }
    }

    /// Elements are matched by name if the tuples share any, and otherwise by position. `None` if they cannot be.
    fn cast_tuple(
        self,
        column: &Column,
        from: &TupleType,
        to: &TupleType,
        may_use_names: bool,
    ) -> Option<Result<Column>> {
        let by_name = may_use_names && to.names.iter().any(|name| from.names.contains(name));
        let (elements, rows) = (column.elements(), column.len());
        let cast = to.types.iter().enumerate().map(|(index, target)| {
            let source =
                if by_name { from.names.iter().position(|name| *name == to.names[index]) } else { Some(index) };
            source.map_or(Ok(Column::defaults(target, rows)), |at| self.cast(&elements[at], &from.types[at], target))
        });
        (by_name || from.types.len() == to.types.len())
            .then(|| Ok(Column::tuple(cast.collect::<Result<Vec<_>>>()?, rows)))
    }

    pub(super) fn cast_variant(self, column: &Column, members: &[DataType], to: &DataType) -> Result<Column> {
        per_member(column, to, &|member, values, _| match to {
            DataType::String => to_strings(values, &members[member], self.environment),
            _ => self.cast(values, &members[member], to),
        })
    }

    pub(super) fn cast_to_variant(self, column: &Column, from: &DataType, members: &[DataType]) -> Result<Column> {
        let (to, rows) = (DataType::Variant(members.into()), column.len());
        let (nulls, values) = column.split_nulls();
        let variant = match members.iter().position(|member| bare(member) == bare(from.base())) {
            Some(found) => {
                let element = |(index, of)| if index == found { values.clone() } else { Column::defaults(of, rows) };
                let tags = Column::from(vec![found.min(VARIANT_NULL.into()) as u8; rows]);
                Column::tuple([tags].into_iter().chain(members.iter().enumerate().map(element)), rows)
            }
            None if from.base().is_string() => self.parse(&values, from.base(), &to, Some(&mut vec![0; rows]))?,
            None => bail!(CannotConvertType, "Cannot convert {from} to {to}, which does not have that type"),
        };
        let Some(nulls) = nulls else { return Ok(variant) };
        interleave(&[variant, Column::defaults(&to, rows)], &Vec::from_iter(nulls.iter().map(|&null| null.into())))
    }
}
