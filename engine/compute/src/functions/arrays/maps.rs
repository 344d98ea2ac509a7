//! Maps. One is stored as an array of entries, so most of this is the array functions under other names.

use super::building::{concat, side_by_side};
use super::higher_order::{all, exists, filter, needs_lambda, over_results, result_type, sorted};
use super::numeric::sum_type;
use super::searching::{find, keep, remove};
use super::{aligned, arrays, element_of, flatten, pick};
use crate::bail;
use crate::error::Result;
use crate::functions::binding::{Call, Definition, Kernel, Operand, apply, define};
use crate::functions::logic::common_type;
use crate::runtime::{Environment, memory};
use crate::types::{Column, DataType, GroupIndex, I256, TupleType, Value, supertype};

pub(super) const FUNCTIONS: &[Definition] = &[
    define("map", "|x*", map).seeing_everything(),
    define("mapFromArrays", "aa", |call| {
        Kernel::new(map_type(element_of(call, 0), element_of(call, 1))?, |columns, _| zip(columns))
    })
    .seeing_everything(),
    define("mapKeys", "m", |call| side(call, 0)),
    define("mapValues", "m", |call| side(call, 1)),
    define("mapEntries", "m", |call| {
        let entry = TupleType { types: call.type_of(0).children().to_vec(), names: vec!["key".into(), "value".into()] };
        Kernel::relabel(DataType::array(DataType::Tuple(entry.into())))
    }),
    define("mapContainsKey", "mx", find).never_encoded(),
    define("mapContainsValue", "mx", |call| {
        call.composed(|operands, environment| {
            apply("has", &[apply("mapValues", &operands[..1], environment)?, operands[1].clone()], environment)
        })
    })
    .never_encoded(),
    define("mapContainsKeyLike mapContainsValueLike mapExtractKeyLike mapExtractValueLike", "ms", like),
    define("mapConcat", "m*", concat).keeping_wrappers(),
    define("mapUpdate", "mm", |call| {
        let common = supertype(&call.types())?;
        call.after_casts(vec![common.clone(); 2], &|_| {
            Kernel::new(common.clone(), |columns, _| {
                let (old, new) = (arrays(&columns[0])?, arrays(&columns[1])?);
                let entries = Column::concat(&[old.values.clone(), new.values.clone()]);
                let (keys, base) =
                    (GroupIndex::default().insert(&entries.elements()[..1], entries.len()).ids, old.values.len());
                pick(&old.offsets, &entries, &mut |row, kept, out| {
                    let updates = base + new.range(row).start..base + new.range(row).end;
                    out.extend(kept.filter(|&at| !keys[updates.clone()].contains(&keys[at as usize])));
                    out.extend(updates.map(|at| at as u32));
                    Ok(())
                })
            })
        })
    }),
    define("mapRemove", "mx", remove).never_encoded(),
    define("mapAdd mapSubtract", "xx*", add),
    define("mapPopulateSeries", "x|xx", populate),
    define("mapFilter", "m", filter).with_lambda().keeping_wrappers(),
    define("mapExists", "m", exists).with_lambda(),
    define("mapAll", "m", all).with_lambda(),
    define("mapSort mapReverseSort", "m", sorted).with_lambda().keeping_wrappers(),
    define("mapApply", "m", |call| {
        let entry = result_type(needs_lambda(call)?);
        let (DataType::Tuple(_), [key, value]) = (&entry, entry.children()) else {
            bail!(BadArguments, "The lambda given to mapApply must return a tuple of a key and a value")
        };
        over_results(call, map_type(key, value)?, |array, entries| Ok(Column::array(array.offsets.clone(), entries)))
    })
    .with_lambda(),
];

fn map_type(key: &DataType, value: &DataType) -> Result<DataType> {
    if key.is_nullable() {
        bail!(BadArguments, "The keys of a map cannot be of type {key}");
    }
    Ok(DataType::map(key.clone(), value.clone()))
}

fn zip(keys_and_values: &[Column]) -> Result<Column> {
    let (keys, sides) = aligned(keys_and_values)?;
    Ok(Column::array(keys.offsets.clone(), Column::tuple(sides, keys.values.len())))
}

fn map(call: &Call) -> Result<Kernel> {
    call.require_count(call.count().is_multiple_of(2))?;
    let sides = [common_type(call, (0..call.count()).step_by(2))?, common_type(call, (1..call.count()).step_by(2))?];
    let result = map_type(&sides[0], &sides[1])?;
    call.after_casts(sides.iter().cloned().cycle().take(call.count()).collect(), &|_| {
        Kernel::new(result.clone(), |columns, rows| {
            let side = |first| side_by_side(&Vec::from_iter(columns.iter().skip(first).step_by(2).cloned()), rows);
            zip(&[side(0)?, side(1)?])
        })
    })
}

fn side(call: &Call, index: usize) -> Result<Kernel> {
    Kernel::new(DataType::array(call.type_of(0).children()[index].clone()), move |columns, _| {
        let map = columns[0].arrays();
        Ok(Column::array(map.offsets.clone(), map.values.elements()[index].clone()))
    })
}

fn like(call: &Call) -> Result<Kernel> {
    let name = call.name;
    call.composed(move |operands, environment| {
        let map = arrays(&operands[0].column)?;
        let texts = flatten(&operands[0])?.elements().swap_remove(name.contains("Value").into());
        let patterns = Operand::new(operands[1].column.take(&map.owners()), &operands[1].data_type);
        let truths = apply("like", &[texts, patterns], environment)?.column.truth();
        let matching = Operand::new(keep(&map.offsets, &map.values, &|at| truths[at] != 0)?, &operands[0].data_type);
        if name.contains("Extract") { Ok(matching) } else { apply("notEmpty", &[matching], environment) }
    })
}

/// Takes a map, or an array of keys and one of values, and then perhaps the last key.
fn populate(call: &Call) -> Result<Kernel> {
    if let DataType::Array(_) = call.type_of(0) {
        call.check("aa|w")?;
        return call.composed(|operands, environment| {
            let map = apply("mapFromArrays", &operands[..2], environment)?;
            as_sides(apply("mapPopulateSeries", &[&[map], &operands[2..]].concat(), environment)?, environment)
        });
    }
    call.check("m|w")?;
    let (map, [key, value]) = (call.type_of(0), call.type_of(0).children()) else { return Err(call.illegal()) };
    call.require(key.is_integer() && value.is_integer())?;
    let (key, default) = (key.clone(), value.default_value());
    Kernel::per_row(map.clone(), move |row| {
        let entries = row.items(0);
        let keys = Vec::from_iter(entries.iter().map(|entry| entry.elements()[0].to::<I256>()));
        let (Some(&first), Some(&greatest)) = (keys.iter().min(), keys.iter().max()) else { return Ok(row.value(0)) };
        let last = if row.count() > 1 { row.value(1).to() } else { greatest };
        if Column::from_values(&key, [&Value::big_int(last)]).value(0).to::<I256>() != last {
            bail!(CannotConvertType, "The last key does not fit {key}");
        }
        let count = last.saturating_sub(first).clamp(I256::MINUS_ONE, I256::from(u32::MAX)).as_i64() + 1;
        memory::reserve(count as u64 * 4 * size_of::<Value>() as u64)?;
        let mut series = Vec::from_iter(
            (0..count).map(|at| Value::Tuple(vec![Value::big_int(first + I256::from(at)), default.clone()])),
        );
        for (entry, key) in entries.into_iter().zip(keys).rev().filter(|(_, key)| *key <= last) {
            series[(key - first).as_usize()] = entry;
        }
        Ok(Value::Array(series))
    })
}

/// A tuple of a map's keys and its values.
fn as_sides(map: Operand, environment: &Environment) -> Result<Operand> {
    let (rows, map) = (map.column.len(), [map]);
    Ok(Operand::tuple(vec![apply("mapKeys", &map, environment)?, apply("mapValues", &map, environment)?], rows))
}

/// Takes maps, or tuples of an array of keys and an array of values.
fn add(call: &Call) -> Result<Kernel> {
    let name = call.name;
    if let DataType::Tuple(_) = call.type_of(0) {
        return call.composed(move |operands, environment| {
            let maps = operands.iter().map(|pair| apply("mapFromArrays", &pair.elements(), environment));
            as_sides(apply(name, &maps.collect::<Result<Vec<_>>>()?, environment)?, environment)
        });
    }
    call.check("m*")?;
    let common = supertype(&call.types())?;
    let result =
        DataType::map(common.children()[0].clone(), sum_type(&common.children()[1]).ok_or_else(|| call.illegal())?);
    call.after_casts(vec![result.clone(); call.count()], &|_| {
        Kernel::per_row(result.clone(), move |row| {
            let mut totals: Vec<[Value; 2]> = Vec::new();
            for (at, entry) in (0..row.count()).flat_map(|at| row.items(at).into_iter().map(move |entry| (at, entry))) {
                let ([key, value], sign) = (entry.elements(), if at > 0 && name == "mapSubtract" { -1 } else { 1 })
                else {
                    continue;
                };
                let place = totals.binary_search_by(|total| total[0].cmp(key));
                let place = place.unwrap_or_else(|place| {
                    totals.insert(place, [key.clone(), Value::Null]);
                    place
                });
                totals[place][1] = match value {
                    Value::Float(number) => Value::Float(totals[place][1].to::<f64>() + number * f64::from(sign)),
                    _ => Value::big_int(
                        totals[place][1].to::<I256>().wrapping_add(value.to::<I256>().wrapping_mul(I256::from(sign))),
                    ),
                };
            }
            Ok(Value::Array(totals.into_iter().map(|total| Value::Tuple(total.into())).collect()))
        })
    })
}
