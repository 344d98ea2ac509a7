//! Reads values of a known type from text.

use std::net::{Ipv4Addr, Ipv6Addr};

use super::escape::read_quoted;
use super::number::{read_decimal, read_float, read_integer};
use super::time::{Moment, read_date, read_plain_date_time, skip_time};
use super::{Json, JsonIndex, JsonKind, Read, eat, eat_while, eat_word, read_date_time};
use crate::error::{Code, Error, Result};
use crate::runtime::Environment;
use crate::types::time::Zone;
use crate::types::{ColumnBuilder, DataType, Primitive, VARIANT_NULL, Value};

/// 1900-01-01, which ClickHouse gives for a Date32 that it cannot make sense of.
const DATE32_FALLBACK: i64 = -25_567;

/// Reads values of one type.
#[derive(Debug, Clone)]
pub struct Parser {
    data_type: DataType,
    /// Worked out once, since they are asked for each value.
    base: DataType,
    primitive: Primitive,
    zone: Zone,
    now: i64,
    children: Vec<Parser>,
    /// Whether an integer that does not fit is an error, as for `toUInt8OrNull`. By default it wraps.
    pub is_checked: bool,
    /// Whether a time must be written in ClickHouse's own form, as for `toDateTimeOrNull`.
    pub wants_plain_times: bool,
    /// Whether a Decimal may have only its declared digits. A cast allows as many as its width holds.
    keeps_precision: bool,
}

impl Parser {
    /// Fails only for an unknown time zone.
    pub fn new(data_type: &DataType, environment: &Environment) -> Result<Self> {
        let mut children = Vec::new();
        for child in data_type.base().children() {
            let is_checked = matches!(data_type.base(), DataType::Variant(_));
            children.push(Self { is_checked, ..Self::new(child, environment)? });
        }
        let zone = Zone::of(data_type, environment)?;
        Ok(Self {
            data_type: data_type.clone(),
            base: data_type.base().clone(),
            primitive: data_type.base().primitive().unwrap_or(Primitive::U8),
            zone,
            now: environment.now,
            children,
            is_checked: false,
            wants_plain_times: false,
            keeps_precision: false,
        })
    }

    /// For the rows of an insert or a file.
    pub fn for_rows(self) -> Self {
        Self { keeps_precision: true, children: self.children.into_iter().map(Self::for_rows).collect(), ..self }
    }

    /// Adds one whole field, already free of its format's quotes and escapes. Text left over after the value is
    /// code 6, or 632 after an array, a tuple or a map.
    pub fn push(&self, builder: &mut ColumnBuilder, field: &[u8]) -> Result<()> {
        match &self.base {
            DataType::String => builder.push_bytes(field),
            _ => builder.push(&self.parse(field)?),
        }
        Ok(())
    }

    pub fn parse(&self, field: &[u8]) -> Result<Value> {
        self.try_parse(field).map_err(|code| self.error(code, field))
    }

    /// Takes one value off the front of `text`, written as in an array or in VALUES.
    pub fn parse_quoted(&self, text: &mut &[u8]) -> Result<Value> {
        let start = *text;
        self.read_element(text).map_err(|code| self.error(code, start))
    }

    /// Adds one JSON value. `null` gives the type's default.
    pub fn push_json(&self, builder: &mut ColumnBuilder, json: Json) -> Result<()> {
        match (&self.base, json.kind()) {
            (DataType::String, JsonKind::String(text)) => builder.push_bytes(&text),
            _ => builder.push(&self.read_json(json).map_err(|code| self.error(code, json.raw()))?),
        }
        Ok(())
    }

    pub fn parse_json(&self, text: &[u8]) -> Result<Value> {
        let mut index = JsonIndex::default();
        let json = index.read(text, 0).map_err(|_| Code::IncorrectData);
        json.and_then(|json| self.read_json(json)).map_err(|code| self.error(code, text))
    }

    /// What `toDateOrZero` and its kin give for bad text.
    pub fn zero(&self) -> Value {
        match &self.base {
            DataType::Date32 => Value::Int(DATE32_FALLBACK),
            other => other.default_value(),
        }
    }

    /// [`Parser::parse`] without the cost of a message.
    pub fn try_parse(&self, field: &[u8]) -> Read<Value> {
        let text = &mut { field };
        let value = match &self.base {
            DataType::FixedString(length) if field.len() > *length => return Err(Code::TooLargeStringSize),
            DataType::String => return Ok(Value::Bytes(field.to_vec())),
            DataType::FixedString(length) => {
                return Ok(Value::Bytes([field, &vec![0; length - field.len()]].concat()));
            }
            DataType::Enum(members) => {
                let numbered = || str::from_utf8(field).ok()?.parse().ok().filter(|n| members.name_of(*n).is_some());
                let number = members.number_of(field).or_else(numbered).ok_or(Code::UnknownElementOfEnum)?;
                return Ok(Value::Int(number.into()));
            }
            DataType::AggregateFunction(function) => {
                let mut states = function.states(0);
                states.deserialize(text).map_err(|error| error.code())?;
                return Ok(Value::State(states.into()));
            }
            DataType::Variant(_) => return self.first_member(&mut |member| member.try_parse(field)),
            DataType::Array(_) | DataType::Map(_) | DataType::Tuple(_) => {
                let value = self.read_element(text)?;
                return if text.is_empty() { Ok(value) } else { Err(Code::UnexpectedDataAfterParsedValue) };
            }
            _ => self.read_scalar(text)?,
        };
        if text.is_empty() { Ok(value) } else { Err(Code::CannotParseText) }
    }

    /// The message for a failure of [`Parser::try_parse`].
    pub fn error(&self, code: Code, text: &[u8]) -> Error {
        let shown = String::from_utf8_lossy(&text[..text.len().min(100)]);
        Error::new(code, format_args!("Cannot read '{shown}' as {}", self.base))
    }

    /// Takes a number, a time or an address off the front of `text`.
    pub fn read_scalar(&self, text: &mut &[u8]) -> Read<Value> {
        let primitive = self.primitive;
        Ok(match &self.base {
            DataType::Float32 | DataType::Float64 => Value::Float(read_float(text, primitive == Primitive::F32)?),
            DataType::Decimal { precision, scale } => {
                let precision =
                    if self.keeps_precision { *precision } else { crate::types::widest_precision(primitive.bytes()) };
                read_decimal(text, precision, *scale)?.wrap_to(primitive)
            }
            DataType::Bool => match &eat_while(text, u8::is_ascii_alphanumeric).to_ascii_lowercase()[..] {
                b"true" | b"1" | b"t" | b"yes" | b"y" | b"on" | b"enable" | b"enabled" => Value::UInt(1),
                b"false" | b"0" | b"f" | b"no" | b"n" | b"off" | b"disable" | b"disabled" => Value::UInt(0),
                _ => return Err(Code::CannotParseBool),
            },
            DataType::Date | DataType::Date32 => {
                let days = read_date(text)?;
                skip_time(text);
                match (primitive, days) {
                    (_, None) => self.zero(),
                    (Primitive::U16, Some(days)) => Value::UInt(days.clamp(0, u16::MAX.into()) as u64),
                    (_, Some(days)) => Value::Int(days),
                }
            }
            DataType::DateTime(_) => {
                Value::UInt(self.read_moment(text, None)?.seconds.clamp(0, u32::MAX.into()) as u64)
            }
            DataType::DateTime64 { scale, .. } => {
                Value::Int(self.read_moment(text, Some(*scale))?.ticks(*scale).ok_or(Code::DecimalOverflow)?)
            }
            DataType::Uuid => {
                let digits = text.split_off(..if text.get(8) == Some(&b'-') { 36 } else { 32 }).unwrap_or_default();
                let uuid = uuid::Uuid::try_parse_ascii(digits).map_err(|_| Code::CannotParseUuid)?;
                Value::big_uint(uuid.as_u128().rotate_left(64).into())
            }
            DataType::Ipv4 => {
                let address = read_ipv4(eat_while(text, |byte| byte.is_ascii_digit() || *byte == b'.'));
                Value::UInt(address.ok_or(Code::CannotParseIpv4)?.to_bits().into())
            }
            DataType::Ipv6 => {
                let digits = eat_while(text, |byte| byte.is_ascii_hexdigit() || matches!(byte, b'.' | b':'));
                let address = str::from_utf8(digits).ok().and_then(|digits| digits.parse::<Ipv6Addr>().ok());
                let address = address.or_else(|| Some(read_ipv4(digits)?.to_ipv6_mapped()));
                Value::big_uint(address.ok_or(Code::CannotParseIpv6)?.to_bits().into())
            }
            _ => read_integer(text, primitive, self.is_checked)?,
        })
    }

    fn read_moment(&self, text: &mut &[u8], scale: Option<u8>) -> Read<Moment> {
        if self.wants_plain_times {
            read_plain_date_time(text, &self.zone, scale)
        } else {
            read_date_time(text, &self.zone, self.now, false, scale.is_some())
        }
    }

    /// A bare number where a time is wanted counts seconds.
    fn read_unquoted(&self, text: &mut &[u8]) -> Read<Value> {
        match &self.base {
            DataType::DateTime(_) => {
                Ok(Value::UInt(read_decimal(text, 18, 0)?.to::<i64>().clamp(0, u32::MAX.into()) as u64))
            }
            DataType::DateTime64 { scale, .. } => Ok(Value::Int(read_decimal(text, 19, *scale)?.to())),
            _ => self.read_scalar(text),
        }
    }

    fn read_element(&self, text: &mut &[u8]) -> Read<Value> {
        if eat_word(text, "null") {
            return Ok(self.data_type.default_value());
        }
        let (mut items, unexpected) = (Vec::new(), Code::CannotParseInputAssertionFailed);
        match &self.base {
            DataType::Array(_) => read_list(text, *b"[]", Code::CannotReadArrayFromText, &mut |text| {
                items.push(self.children[0].read_element(text)?);
                Ok(())
            })?,
            DataType::Map(_) => read_list(text, *b"{}", Code::CannotReadMapFromText, &mut |text| {
                let key = self.children[0].read_element(text)?;
                *text = text.trim_ascii_start().strip_prefix(b":").ok_or(unexpected)?.trim_ascii_start();
                items.push(Value::Tuple(vec![key, self.children[1].read_element(text)?]));
                Ok(())
            })?,
            DataType::Tuple(_) => {
                read_list(text, *b"()", unexpected, &mut |text| {
                    items.push(self.children.get(items.len()).ok_or(unexpected)?.read_element(text)?);
                    Ok(())
                })?;
                return if items.len() == self.children.len() { Ok(Value::Tuple(items)) } else { Err(unexpected) };
            }
            DataType::Variant(_) => {
                let start = *text;
                return self.first_member(&mut |member| {
                    *text = start;
                    let value = member.read_element(text)?;
                    let has_ended = text.first().is_none_or(|next| b",:)]} ".contains(next));
                    if has_ended { Ok(value) } else { Err(unexpected) }
                });
            }
            base => {
                let is_bare = base.is_number() || matches!(base, DataType::Interval(_));
                let may_be_bare =
                    (base.is_date_or_time() && !base.is_date()) || base.is_decimal() || *base == DataType::Bool;
                let is_quoted = if may_be_bare { text.starts_with(b"'") } else { !is_bare };
                return if is_quoted { self.try_parse(&read_quoted(text)?) } else { self.read_unquoted(text) };
            }
        }
        Ok(Value::Array(items))
    }

    fn read_json(&self, json: Json) -> Read<Value> {
        let unexpected = Code::CannotParseInputAssertionFailed;
        Ok(match (&self.base, json.kind()) {
            (_, JsonKind::Null) => self.data_type.default_value(),
            (DataType::Variant(_), _) => self.first_member(&mut |member| member.read_json(json))?,
            (DataType::Array(_), JsonKind::Array) => {
                Value::Array(json.values().map(|item| self.children[0].read_json(item)).collect::<Read<_>>()?)
            }
            (DataType::Array(_), _) => return Err(Code::CannotReadArrayFromText),
            (DataType::Map(_), JsonKind::Object) => {
                let mut entries = Vec::new();
                for (key, value) in json.members() {
                    entries.push(Value::Tuple(vec![
                        self.children[0].try_parse(&key)?,
                        self.children[1].read_json(value)?,
                    ]));
                }
                Value::Array(entries)
            }
            (DataType::Tuple(_), JsonKind::Array) if json.values().count() == self.children.len() => {
                let elements = self.children.iter().zip(json.values()).map(|(of, item)| of.read_json(item));
                Value::Tuple(elements.collect::<Read<_>>()?)
            }
            (DataType::Tuple(tuple), JsonKind::Object) if !tuple.names.is_empty() => {
                let element = |(of, name): (&Self, &String)| match json.member(name.as_bytes()) {
                    Some(member) => of.read_json(member),
                    None => Ok(of.data_type.default_value()),
                };
                Value::Tuple(self.children.iter().zip(&tuple.names).map(element).collect::<Read<_>>()?)
            }
            (DataType::Map(_) | DataType::Tuple(_), _) => return Err(unexpected),
            (base, JsonKind::String(string)) if string.is_empty() && base.is_integer() => base.default_value(),
            (_, JsonKind::String(string)) => self.try_parse(&string)?,
            (DataType::String | DataType::FixedString(_) | DataType::Enum(_), _) => self.try_parse(json.raw())?,
            (base, JsonKind::Bool(flag)) if base.is_number() => self.try_parse(if flag { b"1" } else { b"0" })?,
            (base, JsonKind::Number(mut number)) if base.is_number() || (base.is_date_or_time() && !base.is_date()) => {
                let value = self.read_unquoted(&mut number)?;
                if number.is_empty() { value } else { return Err(unexpected) }
            }
            _ => return Err(unexpected),
        })
    }

    /// The value of a Variant from the first of its types that can read it, with String as the last resort.
    fn first_member(&self, read: &mut dyn FnMut(&Parser) -> Read<Value>) -> Read<Value> {
        let rank = |member: &Parser| u8::from(member.data_type.is_float()) + 2 * u8::from(member.data_type.is_string());
        let members = (0..3).flat_map(|turn| self.children.iter().enumerate().filter(move |(_, of)| rank(of) == turn));
        let found = members.into_iter().find_map(|(index, member)| Some((index, read(member).ok()?)));
        let (index, value) = found.filter(|found| found.0 < VARIANT_NULL.into()).ok_or(Code::IncorrectData)?;
        let mut elements = vec![Value::Null; self.children.len() + 1];
        (elements[0], elements[index + 1]) = (Value::UInt(index as u64), value);
        Ok(Value::Tuple(elements))
    }
}

fn read_list(text: &mut &[u8], brackets: [u8; 2], bad: Code, item: &mut dyn FnMut(&mut &[u8]) -> Read<()>) -> Read<()> {
    let mut may_continue = eat(text, brackets[0]).then_some(true).ok_or(bad)?;
    loop {
        *text = text.trim_ascii_start();
        match text.first() {
            None => return Err(Code::CannotParseInputAssertionFailed),
            Some(_) if eat(text, brackets[1]) => return Ok(()),
            Some(_) if !may_continue => return Err(bad),
            Some(_) => item(text)?,
        }
        *text = text.trim_ascii_start();
        may_continue = eat(text, b',');
    }
}

/// Unlike the standard library, ClickHouse allows leading zeros.
fn read_ipv4(text: &[u8]) -> Option<Ipv4Addr> {
    let mut parts = text.split(|&byte| byte == b'.');
    let mut octet = || {
        let add = |number: u8, digit: &u8| number.checked_mul(10)?.checked_add(char::from(*digit).to_digit(10)? as u8);
        parts.next().filter(|digits| !digits.is_empty())?.iter().try_fold(0, add)
    };
    let address = Ipv4Addr::new(octet()?, octet()?, octet()?, octet()?);
    parts.next().is_none().then_some(address)
}
