//! JSON, opened one level at a time so that numbers keep their digits and skipped parts cost little.

use std::borrow::Cow;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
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
        Some(match text.as_bytes().first()? {
            b'{' => Self::Object(serde_json::from_str::<Members>(text).ok()?.0),
            b'[' => {
                Self::Array(serde_json::from_str::<Vec<&RawValue>>(text).ok()?.iter().map(|raw| raw.get()).collect())
            }
            b'"' => Self::String(serde_json::from_str::<Text>(text).ok()?.0),
            _ => match serde_json::from_str::<&RawValue>(text).ok()?.get() {
                "null" => Self::Null,
                "true" => Self::Bool(true),
                "false" => Self::Bool(false),
                number => Self::Number(number),
            },
        })
    }
}

impl<'a> Deserialize<'a> for Members<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Members(Vec::new()))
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
