//! Reading JSON held in strings. What is missing, malformed or of the wrong type gives the default.

mod documents;
mod path;
mod simple;
mod typed;

use std::borrow::Cow;

use documents::Documents;
use typed::{Extractor, minified};

use super::binding::{Call, Definition, Kernel, define, expand};
use super::strings::{array_of_strings, string_array};
use crate::error::Result;
use crate::runtime::memory;
use crate::types::DataType::{self, UInt8, UInt64};
use crate::types::text::{Json, Style, Writer};
use crate::types::{ColumnBuilder, EnumType, Primitive, Value};

pub(super) const TABLES: &[&[Definition]] = &[FUNCTIONS, path::FUNCTIONS, simple::FUNCTIONS];

const FUNCTIONS: &[Definition] = &[
    define("JSONExtractString JSONExtractStringCaseInsensitive", "x*", |call| typed(call, 0, DataType::String))
        .seeing_everything(),
    define("JSONExtractInt JSONExtractIntCaseInsensitive", "x*", |call| typed(call, 0, DataType::Int64))
        .seeing_everything(),
    define("JSONExtractUInt JSONExtractUIntCaseInsensitive", "x*", |call| typed(call, 0, UInt64)).seeing_everything(),
    define("JSONExtractFloat JSONExtractFloatCaseInsensitive", "x*", |call| typed(call, 0, DataType::Float64))
        .seeing_everything(),
    define("JSONExtractBool JSONExtractBoolCaseInsensitive", "x*", |call| {
        Ok(typed(call, 0, DataType::Bool)?.retyped(wrap(call, UInt8)))
    })
    .seeing_everything(),
    define("JSONExtract JSONExtractCaseInsensitive", "xx*", |call| typed(call, 1, named_type(call)?))
        .seeing_everything(),
    define("JSONExtractKeysAndValues JSONExtractKeysAndValuesCaseInsensitive", "xx*", |call| {
        let value = named_type(call)?;
        let extractor = Extractor::new(&value, call.context.environment())?;
        at_path(call, 1, pairs_of(value), move |_, json| Ok(Value::Array(extractor.entries(json)?)))
    })
    .seeing_everything(),
    define("JSONExtractRaw JSONExtractRawCaseInsensitive", "x*", |call| {
        at_path(call, 0, DataType::String, |_, json| minified(json))
    })
    .seeing_everything(),
    define("JSONExtractArrayRaw JSONExtractArrayRawCaseInsensitive", "x*", |call| {
        at_path(call, 0, array_of_strings(), |_, json| match Json::open(json) {
            Some(Json::Array(items)) => items.into_iter().map(minified).collect::<Result<_>>().map(Value::Array),
            _ => Ok(Value::Null),
        })
    })
    .seeing_everything(),
    define("JSONExtractKeysAndValuesRaw JSONExtractKeysAndValuesRawCaseInsensitive", "x*", |call| {
        at_path(call, 0, pairs_of(DataType::String), |_, json| {
            let pairs = members(json)
                .into_iter()
                .map(|(key, value)| Ok(Value::Tuple(vec![Value::text(key), minified(value)?])));
            pairs.collect::<Result<_>>().map(Value::Array)
        })
    })
    .seeing_everything(),
    define("JSONExtractKeys JSONExtractKeysCaseInsensitive", "x*", |call| {
        at_path(call, 0, array_of_strings(), |_, json| {
            Ok(string_array(members(json).iter().map(|member| member.0.as_bytes())))
        })
    })
    .seeing_everything(),
    define("JSONHas", "x*", |call| at_path(call, 0, UInt8, |_, _| Ok(Value::UInt(1)))).seeing_everything(),
    define("isValidJSON", "x", |call| at_path(call, 0, UInt8, |_, _| Ok(Value::UInt(1)))).seeing_everything(),
    define("JSONKey", "x*", |call| at_path(call, 0, DataType::String, |key, _| Ok(Value::text(key))))
        .seeing_everything(),
    define("JSONLength", "x*", |call| {
        at_path(call, 0, UInt64, |_, json| {
            Ok(Value::UInt(array_length(json).unwrap_or_else(|| members(json).len()) as u64))
        })
    })
    .seeing_everything(),
    define("JSONArrayLength", "s", |_| {
        Kernel::per_row(UInt64.nullable(), |row| {
            Ok(str::from_utf8(row.bytes(0))
                .ok()
                .and_then(Json::checked)
                .and_then(array_length)
                .map_or(Value::Null, |length| Value::UInt(length as u64)))
        })
    }),
    define("JSONType", "x*", json_type).seeing_everything(),
    define("toJSONString", "x", |call| {
        let writer = Writer::new(call.type_of(0), Style::Json, call.context.environment())?;
        Kernel::per_string(move |row, out| {
            writer.write(&row.columns[0], row.index, out);
            Ok(())
        })
    }),
];

fn members(json: &str) -> Vec<(Cow<'_, str>, &str)> {
    if let Some(Json::Object(members)) = Json::open(json) { members } else { Vec::new() }
}

fn array_length(json: &str) -> Option<usize> {
    if let Json::Array(items) = Json::open(json)? { Some(items.len()) } else { None }
}

fn pairs_of(value: DataType) -> DataType {
    DataType::array(DataType::tuple(vec![DataType::String, value]))
}

/// The type that the last argument names.
fn named_type(call: &Call) -> Result<DataType> {
    call.require(call.bytes(call.count() - 1).is_some())?;
    call.context.data_type(&call.text(call.count() - 1))
}

fn wrap(call: &Call, result: DataType) -> DataType {
    if call.types().iter().any(DataType::is_nullable) { result.nullable() } else { result }
}

fn typed(call: &Call, trailing: usize, result: DataType) -> Result<Kernel> {
    let extractor = Extractor::new(&result, call.context.environment())?;
    at_path(call, trailing, result, move |_, json| Ok(extractor.extract(json)?.unwrap_or(Value::Null)))
}

/// Follows the keys and indexes after the first argument, all but the `trailing` last ones. `read` gets the last key
/// and the JSON there, and may give NULL for the default.
fn at_path(
    call: &Call,
    trailing: usize,
    result: DataType,
    read: impl Fn(&str, &str) -> Result<Value> + 'static,
) -> Result<Kernel> {
    boxed_at_path(call, trailing, result, Box::new(read))
}

type IsKey = fn(&[u8], &[u8]) -> bool;
type ReadJson = dyn Fn(&str, &str) -> Result<Value>;

fn boxed_at_path(call: &Call, trailing: usize, result: DataType, read: Box<ReadJson>) -> Result<Kernel> {
    let types = call.types();
    if types.contains(&DataType::null()) {
        return Kernel::constant(DataType::null(), Value::Null);
    }
    call.require(
        types[0].base().is_string() && types.iter().all(|of| of.base().is_string() || of.base().is_integer()),
    )?;
    if types[0].is_low_cardinality() && types[0].is_nullable() {
        return Kernel::refused(result, call.illegal());
    }
    let (default, steps) = (result.default_value(), 1..call.count() - trailing);
    let is_key: IsKey = if call.name.ends_with("CaseInsensitive") { <[u8]>::eq_ignore_ascii_case } else { <[u8]>::eq };
    let has_constant_path = steps.clone().all(|at| call.constant(at).is_some());
    let result = wrap(call, result);
    let kernel = Kernel::new(result.clone(), move |columns, rows| {
        let (nulls, strings) = columns[0].split_nulls();
        let (documents, mut builder) = (Documents::of(expand(&strings)?.strings()), ColumnBuilder::new(&result));
        let mut path = Vec::new();
        for row in 0..rows {
            if row == 0 || !has_constant_path {
                path = columns[steps.clone()].iter().map(|step| step.value(row)).collect();
            }
            if nulls.as_ref().is_some_and(|nulls| nulls[row] != 0) || path.iter().any(Value::is_null) {
                builder.push(&Value::Null);
                continue;
            }
            let found = documents.get(row).and_then(|document| follow(document, &path, is_key));
            let value = found.map(|(key, json)| read(&key, json)).transpose()?;
            builder.push(value.as_ref().filter(|value| !value.is_null()).unwrap_or(&default));
            memory::reserve(0)?;
        }
        Ok(builder.finish())
    });
    kernel.map(Kernel::costly)
}

/// An index counts from 1, or from the end if negative, and also picks a member of an object.
#[inline(never)]
fn follow<'a>(document: &'a str, steps: &[Value], is_key: IsKey) -> Option<(Cow<'a, str>, &'a str)> {
    steps.iter().try_fold(("".into(), document), |(_, json), step| {
        if let Value::Bytes(key) = step {
            let mut members = Json::members(Some(json).filter(|json| json.starts_with('{'))?);
            return members.find(|member| member.as_ref().is_none_or(|member| is_key(member.0.as_bytes(), key)))?;
        }
        let place = |count: usize| {
            usize::try_from(if step.to::<i64>() < 0 { count as i64 + step.to::<i64>() } else { step.to::<i64>() - 1 })
                .ok()
        };
        match Json::open(json)? {
            Json::Object(members) => members.get(place(members.len())?).cloned(),
            Json::Array(items) => Some(("".into(), *items.get(place(items.len())?)?)),
            _ => None,
        }
    })
}

fn json_type(call: &Call) -> Result<Kernel> {
    let kinds = [
        ("Null", 0),
        ("String", b'"'),
        ("Array", b'['),
        ("Bool", b'b'),
        ("Double", b'd'),
        ("Int64", b'i'),
        ("UInt64", b'u'),
        ("Object", b'{'),
    ];
    let members = kinds.iter().map(|&(name, number)| (name.to_owned(), number.into())).collect();
    at_path(call, 0, DataType::Enum(EnumType { primitive: Primitive::I8, members }.into()), |_, json| {
        let json = json.trim_ascii();
        Ok(Value::Int(i64::from(match json.bytes().next().unwrap_or(b'n') {
            b'n' => 0,
            b't' | b'f' => b'b',
            first @ (b'"' | b'[' | b'{') => first,
            _ if json.parse::<i64>().is_ok() => b'i',
            _ if json.parse::<u64>().is_ok() => b'u',
            _ => b'd',
        })))
    })
}
