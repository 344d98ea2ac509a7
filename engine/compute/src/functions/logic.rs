//! Logical operators, conditionals and the functions that deal with NULL.

use super::binding::{Call, Definition, Kernel, Operand, apply, define, interleave, without_nulls};
use super::{Monotonicity, cast, cast_value};
use crate::bail;
use crate::error::Result;
use crate::types::{
    Buffer, Column, DataType, GroupIndex, NO_GROUP, Native, VARIANT_NULL, Value, supertype, supertype_or_variant,
};

pub(super) const FUNCTIONS: &[Definition] = &[
    define("and or", "|x*", connective).never_encoded(),
    define("xor", "nn*", |call| {
        Kernel::new(truth_type(call), |columns, rows| Ok(fold_truths(columns, rows, 0, |all, truth| all ^ truth)))?
            .infallible()
    })
    .never_low_cardinality(),
    define("not", "n", |call| {
        Kernel::new(truth_type(call), |columns, _| {
            Ok(columns[0].truth().iter().map(|&truth| u8::from(truth == 0)).collect())
        })?
        .infallible()
    }),
    define("if", "xxx", choose).never_encoded(),
    define("multiIf", "xxx*", choose).never_encoded(),
    define("caseWithExpression", "xxxx*", |call| Ok(case(call)?.never_constant(call))).seeing_nulls(),
    define("transform", "xAA|x", |call| Ok(transform(call)?.never_constant(call))).seeing_nulls(),
    define("isNull isNotNull", "x", is_null).never_encoded(),
    define("isNullable", "x", |call| {
        Kernel::constant(DataType::UInt8, Value::UInt(call.type_of(0).is_nullable().into()))
    })
    .never_encoded(),
    define("isZeroOrNull", "x", |call| {
        call.require(is_condition(call.type_of(0)))?;
        Kernel::new(DataType::UInt8, |columns, _| {
            Ok(columns[0].truth().iter().map(|&truth| u8::from(truth == 0)).collect())
        })
    })
    .seeing_nulls(),
    define("coalesce", "|x*", coalesce).seeing_nulls().keeping_wrappers(),
    define("ifNull", "xx", coalesce).seeing_nulls().keeping_wrappers(),
    define("nullIf", "xx", |call| {
        call.require(!matches!(call.type_of(0), DataType::Array(_) | DataType::Map(_)))?;
        call.composed(|operands, environment| {
            let null = Operand::constant(&DataType::null(), &Value::Null, operands[0].column.len());
            apply("if", &[apply("equals", operands, environment)?, null, operands[0].clone()], environment)
        })
    })
    .seeing_nulls()
    .keeping_wrappers(),
    define("assumeNotNull", "x", |call| {
        let source = call.type_of(0).clone();
        if source == DataType::null() {
            bail!(IllegalColumn, "assumeNotNull cannot take NULL itself");
        }
        Kernel::new(source.base().clone(), move |columns, _| without_nulls(&columns[0], &source))?.infallible()
    })
    .seeing_nulls()
    .keeping_wrappers(),
    define("toNullable", "x", |call| {
        let target = call.type_of(0).nullable();
        call.require(target.is_nullable())?;
        call.after_casts(vec![target.clone()], &|_| Kernel::relabel(target.clone()))?
            .ordered(Monotonicity::STRICT)
            .infallible()
    })
    .seeing_everything(),
    define("firstNonDefault", "x*", |call| {
        let common = supertype(&call.types())?;
        call.after_casts(vec![common.clone(); call.count()], &|_| {
            let default = common.default_value();
            Kernel::per_row(common.clone(), move |row| {
                Ok((0..row.count()).map(|at| row.value(at)).find(|value| *value != default).unwrap_or(default.clone()))
            })
        })
    })
    .never_encoded(),
];

/// The common type of the arguments at `positions`. A large literal may count as signed, as in `[10000000000, -1]`.
pub(super) fn common_type(call: &Call, positions: impl Iterator<Item = usize> + Clone) -> Result<DataType> {
    let has_signed = positions.clone().any(|at| {
        call.type_of(at).base().is_integer() && call.type_of(at).base().primitive().is_some_and(|of| of.is_signed())
    });
    let type_of = |at: usize| match call.constant(at) {
        Some(Value::UInt(0x1_0000_0000..=0x7FFF_FFFF_FFFF_FFFF))
            if has_signed && *call.type_of(at) == DataType::UInt64 =>
        {
            DataType::Int64
        }
        _ => call.type_of(at).clone(),
    };
    supertype(&Vec::from_iter(positions.clone().map(type_of)))
        .or_else(|_| supertype_or_variant(&Vec::from_iter(positions.map(|at| call.type_of(at).clone()))))
}

/// 1 where a Nullable or a Variant is NULL.
pub(super) fn null_flags(column: &Column, data_type: &DataType) -> Buffer<u8> {
    match data_type {
        DataType::Variant(_) => {
            column.elements()[0].numbers::<u8>().iter().map(|&tag| u8::from(tag == VARIANT_NULL)).collect()
        }
        _ => column.split_nulls().0.unwrap_or_else(|| vec![0; column.len()].into()),
    }
}

fn is_condition(data_type: &DataType) -> bool {
    let base = data_type.base();
    *base == DataType::Nothing
        || base.is_float()
        || (base.is_integer() && base.primitive().is_some_and(|of| of.is_narrow()))
}

fn truth_type(call: &Call) -> DataType {
    if call.types().iter().any(|of| *of.plain() == DataType::Bool) { DataType::Bool } else { DataType::UInt8 }
}

#[inline]
fn fold_truths(columns: &[Column], rows: usize, start: u8, combine: impl Fn(u8, u8) -> u8) -> Column {
    let mut all = vec![start; rows];
    for column in columns {
        all.iter_mut().zip(&*column.truth()).for_each(|(all, &truth)| *all = combine(*all, u8::from(truth != 0)));
    }
    all.into()
}

/// AND and OR. A NULL shows only where the other arguments leave the answer open.
fn connective(call: &Call) -> Result<Kernel> {
    if call.count() < 2 {
        bail!(TooFewArgumentsForFunction, "The function {} needs at least two arguments", call.name);
    }
    let (types, is_and) = (call.types(), call.name == "and");
    call.require(types.iter().all(is_condition))?;
    let is_nullable = types.iter().any(DataType::is_nullable);
    let result = if is_nullable { truth_type(call).nullable() } else { truth_type(call) };
    let decides = |value: &Value| !value.is_null() && (*value == Value::UInt(0)) == is_and;
    if (0..call.count()).filter_map(|at| call.constant(at)).any(decides) {
        return Kernel::constant(result, Value::UInt((!is_and).into()));
    }
    let kernel = Kernel::new(result, move |columns, rows| {
        let answer = if is_and {
            fold_truths(columns, rows, 1, |all, truth| all & truth)
        } else {
            fold_truths(columns, rows, 0, |all, truth| all | truth)
        };
        if !is_nullable {
            return Ok(answer);
        }
        let (mut has_null, mut is_decided) = (vec![0; rows], vec![0; rows]);
        for (column, data_type) in columns.iter().zip(&types) {
            let (nulls, truths) = (null_flags(column, data_type), column.truth());
            for row in 0..rows {
                has_null[row] |= nulls[row];
                is_decided[row] |= u8::from(nulls[row] == 0 && (truths[row] == 0) == is_and);
            }
        }
        Ok(Column::nullable(
            Vec::from_iter(has_null.iter().zip(is_decided).map(|(null, decided)| null & !decided)),
            answer,
        ))
    });
    kernel?.infallible()
}

/// `if` and `multiIf`.
fn choose(call: &Call) -> Result<Kernel> {
    let last = call.count() - 1;
    call.require_count(last.is_multiple_of(2))?;
    let is_flag = |at| matches!(call.type_of(at).base(), DataType::UInt8 | DataType::Bool | DataType::Nothing);
    call.require((0..last).step_by(2).all(is_flag))?;
    let positions = (1..last).step_by(2).chain([last]);
    let mut result = common_type(call, positions.clone())?;
    let (types, environment) = (call.types(), call.environment());
    if let (Some(condition), 2) = (call.constant(0), last) {
        let at = if condition.to::<u8>() != 0 { 1 } else { 2 };
        if let Some(value) = call.constant(at) {
            return Kernel::constant(result.clone(), cast_value(value, &types[at], &result, &environment)?);
        }
        // ClickHouse puts the branch in place of the call, so its zone, or its being a Bool, shows.
        if supertype(&[types[at].clone(), result.clone()]).is_ok_and(|common| common == types[at]) {
            result = types[at].clone();
        }
    }
    let kernel = Kernel::new(result.clone(), move |columns, rows| {
        let branches = positions.clone().map(|at| cast(&columns[at], &types[at], &result, &environment));
        let branches = branches.collect::<Result<Vec<_>>>()?;
        if let ([then, otherwise], Some(primitive)) = (&branches[..], result.primitive()) {
            let truths = columns[0].truth();
            match primitive.bytes() {
                8 if primitive.is_float() => return Ok(select::<f64>(&truths, then, otherwise)),
                8 => return Ok(super::cast::convert(&select::<u64>(&truths, then, otherwise), primitive)),
                ..=4 if !primitive.is_float() => {
                    return Ok(super::cast::convert(&select::<u32>(&truths, then, otherwise), primitive));
                }
                _ => {}
            }
        }
        let mut choices = vec![last as u32 / 2; rows];
        for at in (0..last).step_by(2).rev() {
            let pick = |(choice, &truth): (&mut u32, &u8)| *choice = if truth != 0 { at as u32 / 2 } else { *choice };
            choices.iter_mut().zip(&*columns[at].truth()).for_each(pick);
        }
        interleave(&branches, &choices)
    });
    kernel?.infallible()
}

fn select<T: Native>(truths: &[u8], then: &Column, otherwise: &Column) -> Column {
    let (then, otherwise) = (then.numbers::<T>(), otherwise.numbers::<T>());
    truths
        .iter()
        .zip(then.iter().zip(&*otherwise))
        .map(|(&truth, (&then, &otherwise))| if truth != 0 { then } else { otherwise })
        .collect()
}

/// `CASE x WHEN a THEN … ELSE … END`, in which NULL matches NULL.
fn case(call: &Call) -> Result<Kernel> {
    call.require_count(call.count().is_multiple_of(2))?;
    call.composed(|operands, environment| {
        let mut arguments = operands[1..].to_vec();
        for pair in arguments.chunks_exact_mut(2) {
            let is_nullable = pair[0].data_type.is_nullable() && operands[0].data_type.is_nullable();
            pair[0] = apply(
                if is_nullable { "isNotDistinctFrom" } else { "equals" },
                &[operands[0].clone(), pair[0].clone()],
                environment,
            )?;
        }
        apply("multiIf", &arguments, environment)
    })
}

fn transform(call: &Call) -> Result<Kernel> {
    let (types, environment) = (call.types(), call.environment());
    let list = |at: usize| {
        let element = &types[at].children()[0];
        Operand::new(Column::from_values(element, call.constant(at).map_or(&[][..], Value::elements)), element)
    };
    let (keys, values, fallback) = (list(1), list(2), if call.count() > 3 { 3 } else { 0 });
    if keys.column.len() != values.column.len() {
        bail!(BadArguments, "The two arrays given to transform must be equally long");
    }
    let result = supertype(&[values.data_type.clone(), types[fallback].clone()])?;
    let values = values.cast(&result, &environment)?.column.plain();
    let key_type = types[0].nullable();
    let mode = if key_type.is_nullable() { super::CastMode::AccurateOrNull } else { super::CastMode::Wrapping };
    let cast_keys = super::cast_with(mode, &keys.column, &keys.data_type, &key_type, &environment)?;
    // A key that the argument's type cannot hold matches nothing, not even NULL.
    let usable = Vec::from_iter(
        (0..cast_keys.len() as u32)
            .filter(|&at| cast_keys.value(at as usize).is_null() == keys.column.value(at as usize).is_null()),
    );
    let (keys, values) = (cast_keys.take(&usable), values.take(&usable));
    Kernel::new(result.clone(), move |columns, rows| {
        let mut index = GroupIndex::default();
        let entries = values.take(&index.insert(std::slice::from_ref(&keys), keys.len()).first_rows);
        let found = index.find(&[cast(&columns[0], &types[0], &key_type, &environment)?], rows);
        let choices = Vec::from_iter(found.iter().map(|&entry| u32::from(entry == NO_GROUP)));
        let fallback = cast(&columns[fallback], &types[fallback], &result, &environment)?;
        let codes = Vec::from_iter(found.iter().map(|&entry| if entry == NO_GROUP { 0 } else { entry }));
        Ok(if entries.is_empty() {
            fallback
        } else {
            interleave(&[Column::dictionary(codes, entries), fallback], &choices)?
        })
    })
}

fn is_null(call: &Call) -> Result<Kernel> {
    let (source, is_negated) = (call.type_of(0).clone(), u8::from(call.name == "isNotNull"));
    if !may_be_null(&source) {
        return Kernel::constant(DataType::UInt8, Value::UInt(is_negated.into()));
    }
    Kernel::new(DataType::UInt8, move |columns, _| {
        Ok(null_flags(&columns[0], &source).iter().map(|null| null ^ is_negated).collect())
    })?
    .infallible()
}

fn may_be_null(data_type: &DataType) -> bool {
    data_type.is_nullable() || matches!(data_type, DataType::Variant(_))
}

/// The arguments after the first that cannot be NULL play no part, even in the type.
fn coalesce(call: &Call) -> Result<Kernel> {
    let mut positions = Vec::from_iter((0..call.count()).filter(|&at| *call.type_of(at) != DataType::null()));
    positions
        .truncate(positions.iter().position(|&at| !may_be_null(call.type_of(at))).map_or(usize::MAX, |last| last + 1));
    match positions[..] {
        [] => return Kernel::constant(DataType::null(), Value::Null),
        [only] => return call.forward("identity", &[only]),
        _ => {}
    }
    let kernel = call.composed(move |operands, environment| {
        let mut arguments = Vec::new();
        for (&at, is_last) in positions.iter().zip((1..=positions.len()).map(|count| count == positions.len())) {
            if !is_last {
                arguments.push(apply("isNotNull", &operands[at..=at], environment)?);
            }
            let Operand { column, data_type } = &operands[at];
            arguments.push(if is_last {
                operands[at].clone()
            } else {
                Operand::new(column.split_nulls().1, data_type.base())
            });
        }
        apply("multiIf", &arguments, environment)
    });
    kernel?.infallible()
}
