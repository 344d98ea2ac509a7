//! The functions over bitmaps, which are states of `groupBitmap`.

use std::rc::Rc;

use super::{illegal, require_count};
use crate::aggregates::aggregate::{StateColumn, build_column, same_layout};
use crate::aggregates::library::bitmap::{Bitmap, Bitmaps, Operation, element_type};
use crate::aggregates::support::numbers::{from_bits, is_narrow, primitive_of};
use crate::bail;
use crate::error::Result;
use crate::functions::{Argument, Context, Function};
use crate::types::{Column, DataType, Grouping, Primitive, Value};

pub const NAMES: &str = "bitmapToArray bitmapCardinality bitmapMin bitmapMax bitmapContains bitmapHasAny bitmapHasAll \
    bitmapAnd bitmapOr bitmapXor bitmapAndnot bitmapAndCardinality bitmapOrCardinality bitmapXorCardinality \
    bitmapAndnotCardinality bitmapSubsetInRange bitmapSubsetLimit subBitmap bitmapTransform";

/// What follows the first bitmap in a call.
#[derive(Clone, Copy, PartialEq)]
enum Rest {
    Nothing,
    Bitmap,
    Numbers(usize),
    TwoArrays,
}

pub fn build(name: &'static str, arguments: &[Argument], context: &dyn Context) -> Result<Function> {
    require_count(name, arguments, 1)?;
    let DataType::Array(element) = arguments[0].data_type.plain() else {
        return Err(illegal(name, &arguments[0], "an array of integers"));
    };
    let element = [DataType::clone(element)];
    if !element[0].is_integer() {
        return Err(illegal(name, &arguments[0], "an array of integers"));
    }
    let aggregate = crate::aggregates::bind("groupBitmapState", &[], &element, context.environment())?;
    Ok(Function::new(name, aggregate.result_type(), move |columns, rows| {
        let (arrays, mut states) = (columns[0].arrays(), aggregate.states(rows));
        states.add(Grouping::Each(&arrays.owners()), std::slice::from_ref(&arrays.values))?;
        states.finalize()
    }))
}

pub fn bind(name: &'static str, arguments: &[Argument], _: &dyn Context) -> Result<Function> {
    let (rest, count) = match name {
        "bitmapToArray" | "bitmapCardinality" | "bitmapMin" | "bitmapMax" => (Rest::Nothing, 0),
        "bitmapContains" => (Rest::Numbers(1), 1),
        "bitmapSubsetInRange" | "bitmapSubsetLimit" | "subBitmap" => (Rest::Numbers(2), 2),
        "bitmapTransform" => (Rest::TwoArrays, 2),
        _ => (Rest::Bitmap, 1),
    };
    require_count(name, arguments, 1 + count)?;
    let element = element_type(&arguments[0].data_type).ok_or_else(|| illegal(name, &arguments[0], "a bitmap"))?;
    let primitive = primitive_of(&element);
    for argument in &arguments[1..] {
        let is_whole = |of: &DataType| of.is_integer() && is_narrow(of);
        let (is_fit, wanted) = match (rest, argument.data_type.base()) {
            (Rest::Bitmap, of) => {
                (element_type(of).is_some_and(|of| primitive_of(&of) == primitive), "a bitmap of the same type")
            }
            (Rest::TwoArrays, DataType::Array(of)) => (is_whole(of) || **of == DataType::Nothing, "arrays of integers"),
            (_, of) => (rest != Rest::TwoArrays && (is_whole(of) || *of == DataType::Nothing), "integers"),
        };
        if !is_fit {
            return Err(illegal(name, argument, wanted));
        }
    }
    let result_type = match name {
        "bitmapToArray" => DataType::array(element),
        "bitmapContains" | "bitmapHasAny" | "bitmapHasAll" => DataType::UInt8,
        _ if name.ends_with("Cardinality") || rest == Rest::Nothing => DataType::UInt64,
        _ => arguments[0].data_type.plain().clone(),
    };
    let result_type = match arguments.iter().find(|argument| argument.data_type.is_nullable()) {
        Some(null) if null.data_type == DataType::null() => DataType::null(),
        Some(_) => result_type.nullable(),
        None => result_type,
    };
    Ok(Function::new(name, result_type.clone(), move |columns, rows| {
        build_column(&result_type, rows, &|row| {
            let bitmap = bitmap_at(&columns[0], row);
            let state = |bitmap: Bitmap| Ok(Bitmaps::one_state(bitmap, primitive));
            match rest {
                Rest::Numbers(_) if columns[1..].iter().any(|column| column.value(row).is_null()) => Ok(Value::Null),
                Rest::Nothing => Ok(inspect(name, &bitmap, primitive)),
                Rest::Bitmap => compare(name, &bitmap, &bitmap_at(&columns[1], row), primitive),
                Rest::Numbers(1) => Ok(Value::UInt(contains(&bitmap, columns[1].value(row).to(), primitive).into())),
                Rest::Numbers(_) => {
                    state(subset(name, &bitmap, columns[1].value(row).to(), columns[2].value(row).to(), primitive))
                }
                Rest::TwoArrays => {
                    state(transform(&bitmap, &columns[1].value(row), &columns[2].value(row), primitive)?)
                }
            }
        })
    }))
}

fn bitmap_at(column: &Column, row: usize) -> Rc<Bitmap> {
    let (states, row) = column.locate(row);
    same_layout::<StateColumn<Bitmaps>>(&*states.states()).states[row].clone()
}

/// The functions that take or give numbers see a negative member as the unsigned number with its bits.
fn unsigned(member: u64, primitive: Primitive) -> u64 {
    member & (u64::MAX >> (64 - 8 * primitive.bytes()))
}

fn contains(bitmap: &Bitmap, number: u64, primitive: Primitive) -> bool {
    number == unsigned(number, primitive) && bitmap.contains(from_bits(number, primitive).to())
}

fn inspect(name: &str, bitmap: &Bitmap, primitive: Primitive) -> Value {
    let numbers = || bitmap.members().into_iter().map(|member| unsigned(member, primitive));
    Value::UInt(match name {
        "bitmapToArray" => return Value::Array(bitmap.members().into_iter().map(Value::UInt).collect()),
        "bitmapMin" => numbers().min().unwrap_or(if primitive.bytes() == 8 { u64::MAX } else { u32::MAX.into() }),
        "bitmapMax" => numbers().max().unwrap_or(0),
        _ => bitmap.len() as u64,
    })
}

fn compare(name: &str, left: &Bitmap, right: &Bitmap, primitive: Primitive) -> Result<Value> {
    let operation = match name.trim_end_matches("Cardinality") {
        "bitmapOr" => Operation::Or,
        "bitmapXor" => Operation::Xor,
        "bitmapAndnot" => Operation::AndNot,
        _ => Operation::And,
    };
    let mut result = left.clone();
    result.apply(operation, right);
    Ok(Value::UInt(match name {
        "bitmapHasAny" => (result.len() > 0).into(),
        "bitmapHasAll" => (result.len() == right.len()).into(),
        _ if name.ends_with("Cardinality") => result.len() as u64,
        _ => return Ok(Bitmaps::one_state(result, primitive)),
    }))
}

fn subset(name: &str, bitmap: &Bitmap, first: u64, second: u64, primitive: Primitive) -> Bitmap {
    let mut members = bitmap.members();
    let (skipped, limit) = match name {
        "subBitmap" => (first, second),
        "bitmapSubsetLimit" => (0, second),
        _ => (0, u64::MAX),
    };
    members.retain(|&member| match name {
        "bitmapSubsetInRange" => (first..second).contains(&unsigned(member, primitive)),
        _ => name == "subBitmap" || unsigned(member, primitive) >= first,
    });
    if name == "subBitmap" || limit < members.len() as u64 {
        members.sort_unstable();
    }
    let wanted = (0..).zip(members).filter(|&(rank, _)| rank >= skipped && rank - skipped < limit);
    wanted.map(|(_, member)| member).collect()
}

fn transform(bitmap: &Bitmap, from: &Value, to: &Value, primitive: Primitive) -> Result<Bitmap> {
    if from.elements().len() != to.elements().len() {
        bail!(BadArguments, "The two arrays of bitmapTransform must have the same length");
    }
    let mut members = hashbrown::HashSet::with_hasher(foldhash::fast::FixedState::default());
    members.extend(bitmap.members());
    let member = |number: &Value| from_bits(number.to(), primitive).to::<u64>();
    for (from, to) in from.elements().iter().zip(to.elements()) {
        if members.remove(&member(from)) {
            members.insert(member(to));
        }
    }
    let mut members = Vec::from_iter(members);
    members.sort_unstable();
    Ok(members.into_iter().collect())
}
