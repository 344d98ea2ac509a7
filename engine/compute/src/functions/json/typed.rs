//! JSON as a value of a given type.

use crate::bail;
use crate::error::{Code, Error, Result};
use crate::functions::cast::fits;
use crate::runtime::Environment;
use crate::types::text::{Json, Parser, Style, write_float, write_string};
use crate::types::{DataType, Value};

/// As in ClickHouse's parser.
const MAX_DEPTH: usize = 1024;

pub(super) struct Extractor {
    data_type: DataType,
    parser: Parser,
    children: Vec<Extractor>,
}

impl Extractor {
    pub fn new(data_type: &DataType, environment: &Environment) -> Result<Self> {
        if let DataType::Variant(_) | DataType::AggregateFunction(_) = data_type.base() {
            return Err(Error::unsupported(format_args!("extracting a {data_type} from JSON")));
        }
        let children =
            data_type.base().children().iter().map(|child| Self::new(child, environment)).collect::<Result<_>>()?;
        let mut parser = Parser::new(data_type, environment)?;
        parser.is_checked = true;
        Ok(Self { data_type: data_type.clone(), parser, children })
    }

    /// `None` if the JSON is `null`, or does not suit the type.
    pub fn extract(&self, text: &str) -> Result<Option<Value>> {
        let (base, Some(json)) = (self.data_type.base(), Json::open(text)) else { return Ok(None) };
        let or_default = |of: &Extractor, item: Option<&str>| {
            Ok(item.map(|item| of.extract(item)).transpose()?.flatten().unwrap_or_else(|| of.data_type.default_value()))
        };
        let by_position = |items: Vec<&str>| {
            self.children
                .iter()
                .enumerate()
                .map(|(at, of)| or_default(of, items.get(at).copied()))
                .collect::<Result<_>>()
                .map(Value::Tuple)
        };
        Ok(Some(match (base, json) {
            (_, Json::Null) => return Ok(None),
            (DataType::Array(_), Json::Array(items)) => Value::Array(
                items.into_iter().map(|item| or_default(&self.children[0], Some(item))).collect::<Result<_>>()?,
            ),
            (DataType::Map(_), Json::Object(members)) => {
                let entry = |(key, value): (std::borrow::Cow<str>, _)| {
                    Ok(Value::Tuple(vec![
                        self.children[0].parser.parse(key.as_bytes())?,
                        or_default(&self.children[1], Some(value))?,
                    ]))
                };
                Value::Array(members.into_iter().map(entry).collect::<Result<_>>()?)
            }
            (DataType::Tuple(_), Json::Array(items)) => by_position(items)?,
            (DataType::Tuple(tuple), Json::Object(members)) => {
                let named =
                    |name: &String| members.iter().find(|member| member.0 == *name).map_or("null", |member| member.1);
                by_position(if tuple.names.is_empty() {
                    members.iter().map(|member| member.1).collect()
                } else {
                    tuple.names.iter().map(named).collect()
                })?
            }
            (DataType::Array(_) | DataType::Map(_) | DataType::Tuple(_), _) => return Ok(None),
            (DataType::Bool, Json::Bool(flag)) => Value::UInt(flag.into()),
            (DataType::Bool, Json::Number(number)) => {
                return Ok(number.parse::<i128>().ok().map(|number| Value::UInt((number != 0).into())));
            }
            (DataType::Bool, _) => return Ok(None),
            (DataType::UInt8 | DataType::Int8, Json::Bool(flag)) => Value::UInt(flag.into()),
            (_, Json::String(string)) => return self.parse(&string),
            (DataType::String | DataType::FixedString(_), _) => {
                return Ok(minified(text)?.as_bytes().and_then(|raw| self.parser.try_parse(raw).ok()));
            }
            (DataType::DateTime(_) | DataType::DateTime64 { .. }, Json::Number(number)) => {
                return Ok(self.parser.parse_quoted(&mut number.as_bytes()).ok());
            }
            (_, Json::Number(number)) if base.is_number() || matches!(base, DataType::Enum(_)) => {
                return self.parse(number);
            }
            _ => return Ok(None),
        }))
    }

    /// The members of an object whose values suit the type.
    pub fn entries(&self, text: &str) -> Result<Vec<Value>> {
        let entry = |(key, value)| Ok(self.extract(value)?.map(|value| Value::Tuple(vec![Value::text(key), value])));
        super::members(text).into_iter().filter_map(|member| entry(member).transpose()).collect()
    }

    fn parse(&self, text: &str) -> Result<Option<Value>> {
        match (self.parser.try_parse(text.as_bytes()), self.data_type.base()) {
            (Err(code @ Code::UnknownElementOfEnum), _) => Err(self.parser.error(code, text.as_bytes())),
            (Err(_), base) if base.is_integer() => {
                let whole = text.parse::<f64>().ok().map(|number| Value::Float(number.trunc()));
                Ok(whole.filter(|whole| base.primitive().is_some_and(|primitive| fits(whole, primitive))))
            }
            (parsed, _) => Ok(parsed.ok()),
        }
    }
}

/// The JSON as ClickHouse writes it back: no spaces, the shortest numbers, and the fewest escapes.
pub(super) fn minified(text: &str) -> Result<Value> {
    let mut out = Vec::with_capacity(text.len());
    write_json(text, 0, &mut out)?;
    Ok(Value::Bytes(out))
}

fn write_json(text: &str, depth: usize, out: &mut Vec<u8>) -> Result<()> {
    let string = |text: &str, out: &mut Vec<u8>| {
        let start = out.len();
        write_string(text.as_bytes(), Style::Json, out);
        if text.contains('/') {
            let escaped = out.split_off(start);
            let kept = escaped.iter().enumerate().filter(|(at, _)| escaped.get(at + 1) != Some(&b'/'));
            out.extend(kept.map(|(_, byte)| byte));
        }
    };
    let (brackets, members) = match Json::open(text) {
        _ if depth > MAX_DEPTH => bail!(TooDeepRecursion, "The JSON is nested more than {MAX_DEPTH} deep"),
        Some(Json::Array(items)) => (b"[]", items.into_iter().map(|item| (None, item)).collect()),
        Some(Json::Object(members)) => {
            (b"{}", Vec::from_iter(members.into_iter().map(|(key, value)| (Some(key), value))))
        }
        scalar => {
            match scalar {
                Some(Json::String(text)) => string(&text, out),
                Some(Json::Number(number)) if number.contains(['.', 'e', 'E']) => {
                    write_float(number.parse().unwrap_or_default(), false, out)
                }
                _ => out.extend_from_slice(text.trim_ascii().as_bytes()),
            }
            return Ok(());
        }
    };
    out.push(brackets[0]);
    for (index, (key, value)) in members.into_iter().enumerate() {
        out.extend((index > 0).then_some(b','));
        if let Some(key) = key {
            string(&key, out);
            out.push(b':');
        }
        write_json(value, depth + 1, out)?;
    }
    out.push(brackets[1]);
    Ok(())
}
