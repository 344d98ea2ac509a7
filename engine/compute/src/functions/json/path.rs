//! The SQL standard's functions, which take a path such as `$.items[0].name`.

use std::ops::Range;

use super::typed::minified;
use crate::error::{Error, Result};
use crate::functions::binding::{Call, Definition, Kernel, define};
use crate::types::text::Json;
use crate::types::{DataType, Value};

pub(super) const FUNCTIONS: &[Definition] = &[
    define("JSON_EXISTS", "sS", |call| {
        select(call, DataType::UInt8, |found| Ok(Value::UInt((!found.is_empty()).into())))
    }),
    define("JSON_VALUE", "sS", |call| {
        select(call, DataType::String, |found| match found.first().and_then(|json| Json::open(json)) {
            Some(Json::String(text)) => Ok(Value::text(text)),
            None | Some(Json::Array(_) | Json::Object(_)) => Ok(Value::Null),
            _ => minified(found[0]),
        })
    }),
    define("JSON_QUERY", "sS", |call| {
        select(call, DataType::String, |found| {
            let items = found.iter().map(|json| minified(json)).collect::<Result<Vec<_>>>()?;
            let items = Vec::from_iter(items.iter().filter_map(Value::as_bytes)).join(&b", "[..]);
            Ok(if found.is_empty() { Value::Null } else { Value::Bytes([b"[", &items[..], b"]"].concat()) })
        })
    }),
];

enum Step {
    Member(String),
    Items(Range<usize>),
}

fn select(call: &Call, result: DataType, answer: fn(&[&str]) -> Result<Value>) -> Result<Kernel> {
    let steps =
        parse(&call.text(1)).ok_or_else(|| Error::unsupported(format_args!("the JSON path {}", call.text(1))))?;
    Kernel::per_row(result, move |row| {
        let mut found = Vec::from_iter(str::from_utf8(row.bytes(0)).ok().and_then(Json::checked));
        for step in &steps {
            let inside = |json| match (Json::open(json), step) {
                (Some(Json::Object(members)), Step::Member(name)) => {
                    members.iter().filter(|member| member.0 == *name).map(|member| member.1).take(1).collect()
                }
                (Some(Json::Array(items)), Step::Items(range)) => {
                    items.into_iter().take(range.end).skip(range.start).collect()
                }
                _ => Vec::new(),
            };
            found = found.into_iter().flat_map(inside).collect();
        }
        answer(&found)
    })
}

fn parse(path: &str) -> Option<Vec<Step>> {
    let (mut steps, mut rest) = (Vec::new(), path.trim().strip_prefix('$')?);
    while !rest.is_empty() {
        let (step, after) = if let Some(quoted) = rest.strip_prefix(".\"") {
            quoted.split_once('"').map(|(name, after)| (Step::Member(name.into()), after))?
        } else if let Some(word) = rest.strip_prefix('.') {
            let length = word.find(|letter: char| !letter.is_alphanumeric() && letter != '_').unwrap_or(word.len());
            (length > 0).then(|| (Step::Member(word[..length].into()), &word[length..]))?
        } else {
            let (inside, after) = rest.strip_prefix('[')?.split_once(']')?;
            let name = inside.strip_prefix(['\'', '"']).and_then(|name| name.strip_suffix(['\'', '"']));
            let index = || inside.trim().parse().ok().map(|index: usize| index..index.saturating_add(1));
            let items = || if inside == "*" { Some(0..usize::MAX) } else { index() }.map(Step::Items);
            (name.map(|name| Step::Member(name.into())).or_else(items)?, after)
        };
        steps.push(step);
        rest = after;
    }
    Some(steps)
}
