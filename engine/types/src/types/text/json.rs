//! JSON, opened one level at a time so that numbers keep their digits and skipped parts cost little.

use std::borrow::Cow;

use serde::de::{Deserialize, Deserializer, Error, MapAccess, Visitor};
use serde_json::value::RawValue;

/// The top level of a JSON value. What is nested is kept as text.
#[derive(Debug, Clone)]
pub enum Json<'a> {
    Null,
    Bool(bool),
    Number(&'a str),
    String(Cow<'a, str>),
    Array(Vec<&'a str>),
    /// In the order written, with repeated keys.
    Object(Vec<(Cow<'a, str>, &'a str)>),
}

#[derive(serde::Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

struct Members<'a>(Vec<(Cow<'a, str>, &'a str)>);

impl<'a> Json<'a> {
    /// `None` unless all of `text` is valid JSON.
    pub fn open(text: &'a str) -> Option<Self> {
        let text = text.trim_ascii();
        let is_literal = |byte: &u8| !matches!(byte, ..b' ' | b'"' | b'\\');
        match text.as_bytes() {
            [b'"', inside @ .., b'"'] if inside.iter().all(is_literal) => {
                Some(Self::String(text[1..=inside.len()].into()))
            }
            _ => Self::open_first(text).ok().filter(|(_, length)| *length == text.len()).map(|(json, _)| json),
        }
    }

    /// The value that `text` starts with, and its length.
    pub fn open_first(text: &'a str) -> serde_json::Result<(Self, usize)> {
        match text.as_bytes().first() {
            Some(b'{') => first(text, |members: Members| Self::Object(members.0)),
            Some(b'[') => first(text, |items: Vec<&RawValue>| Self::Array(items.iter().map(|raw| raw.get()).collect())),
            Some(b'"') => first(text, |text: Text| Self::String(text.0)),
            _ => first(text, |raw: &RawValue| match raw.get() {
                "null" => Self::Null,
                "true" => Self::Bool(true),
                "false" => Self::Bool(false),
                number => Self::Number(number),
            }),
        }
    }
}

fn first<'a, T: Deserialize<'a>>(text: &'a str, wrap: fn(T) -> Json<'a>) -> serde_json::Result<(Json<'a>, usize)> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter();
    let value = values.next().unwrap_or_else(|| Err(Error::custom("there is no value")))?;
    Ok((wrap(value), values.byte_offset()))
}

impl<'a> Deserialize<'a> for Members<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Members(Vec::with_capacity(16)))
    }
}

impl<'a> Visitor<'a> for Members<'a> {
    type Value = Self;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = map.next_entry::<Text, &RawValue>()? {
            self.0.push((key.0, value.get()));
        }
        Ok(self)
    }
}
