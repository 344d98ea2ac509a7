//! The `simpleJSON` functions, which look for `"name":` anywhere in the text and parse nothing else.

use crate::error::Result;
use crate::functions::binding::{Call, Definition, Kernel, define};
use crate::types::text::{Json, Parser};
use crate::types::{DataType, Value};

pub(super) const FUNCTIONS: &[Definition] = &[
    define("simpleJSONHas", "sS", |call| after_name(call, DataType::UInt8, Box::new(|_| Some(Value::UInt(1))))),
    define("simpleJSONExtractBool", "sS", |call| {
        after_name(call, DataType::UInt8, Box::new(|rest| Some(Value::UInt(rest.starts_with(b"true").into()))))
    }),
    define("simpleJSONExtractInt", "sS", |call| number(call, DataType::Int64)),
    define("simpleJSONExtractUInt", "sS", |call| number(call, DataType::UInt64)),
    define("simpleJSONExtractFloat", "sS", |call| number(call, DataType::Float64)),
    define("simpleJSONExtractRaw", "sS", |call| {
        after_name(call, DataType::String, Box::new(|rest| Some(Value::Bytes(raw(rest).to_vec()))))
    }),
    define("simpleJSONExtractString", "sS", |call| {
        after_name(
            call,
            DataType::String,
            Box::new(|rest| match Json::open(Json::checked(str::from_utf8(raw(rest)).ok()?)?)? {
                Json::String(text) if rest.starts_with(b"\"") => Some(Value::text(text)),
                _ => None,
            }),
        )
    }),
];

type ReadValue = dyn Fn(&[u8]) -> Option<Value>;

fn after_name(call: &Call, result: DataType, read: Box<ReadValue>) -> Result<Kernel> {
    let name = [b"\"", call.bytes(1).unwrap_or_default(), b"\":"].concat();
    let finder = memchr::memmem::Finder::new(&name).into_owned();
    Kernel::per_row(result, move |row| {
        let text = row.bytes(0);
        let rest = finder.find(text).map(|at| &text[at + name.len()..]);
        Ok(rest.and_then(&read).unwrap_or(Value::Null))
    })
}

fn number(call: &Call, result: DataType) -> Result<Kernel> {
    let parser = Parser::new(&result, call.context.environment())?;
    after_name(
        call,
        result,
        Box::new(move |rest| parser.parse_quoted(&mut rest.strip_prefix(b"\"").unwrap_or(rest)).ok()),
    )
}

/// The text up to the comma or brace that ends a value.
fn raw(text: &[u8]) -> &[u8] {
    let (mut depth, mut in_string, mut is_escaped) = (0_u32, false, false);
    for (at, byte) in text.iter().enumerate() {
        match byte {
            _ if std::mem::take(&mut is_escaped) => {}
            b'\\' if in_string => is_escaped = true,
            b'"' => in_string = !in_string,
            _ if in_string => {}
            b',' | b'}' if depth == 0 => return &text[..at],
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    &[]
}
