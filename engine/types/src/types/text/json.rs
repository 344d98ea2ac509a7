//! JSON, opened one level at a time so that numbers keep their digits and skipped parts cost little.
//!
//! `serde_json` checks a document once. What is nested in it is then only cut apart.

use std::borrow::Cow;

use serde::de::{Error, IgnoredAny};

use super::unescape;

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

impl<'a> Json<'a> {
    /// `text` without the space around it, if it is valid JSON.
    pub fn checked(text: &str) -> Option<&str> {
        Some(text.trim_ascii()).filter(|text| Self::first(text).is_ok_and(|first| first.len() == text.len()))
    }

    /// The valid JSON that `text` starts with.
    pub fn first(text: &str) -> serde_json::Result<&str> {
        let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
        values.next().unwrap_or_else(|| Err(Error::custom("there is no value")))?;
        Ok(&text[..values.byte_offset()])
    }

    /// `json` must have been checked, or be a part of what has. `None` if it has half of a surrogate pair.
    pub fn open(json: &'a str) -> Option<Self> {
        Some(match json.as_bytes().first()? {
            b'{' => Self::Object(Self::members(json).collect::<Option<_>>()?),
            b'[' => Self::Array(parts(json).collect()),
            b'"' => Self::String(string(json)?),
            b'n' => Self::Null,
            first @ (b't' | b'f') => Self::Bool(*first == b't'),
            _ => Self::Number(json),
        })
    }

    /// What [`Json::open`] gives for an object, a member at a time.
    pub fn members(object: &'a str) -> impl Iterator<Item = Option<(Cow<'a, str>, &'a str)>> {
        let mut parts = parts(object);
        std::iter::from_fn(move || Some(string(parts.next()?).zip(parts.next())))
    }
}

/// The items of an array, or the keys and values of an object in turn.
fn parts(container: &str) -> impl Iterator<Item = &str> {
    let (bytes, mut at) = (container.as_bytes(), 1);
    std::iter::from_fn(move || {
        while matches!(bytes.get(at)?, b',' | b':' | ..=b' ') {
            at += 1;
        }
        let start = at;
        at = end_of_value(bytes, start)?;
        container.get(start..at)
    })
}

/// `None` at a closing bracket.
fn end_of_value(bytes: &[u8], mut at: usize) -> Option<usize> {
    let mut depth = 0_usize;
    loop {
        match bytes.get(at)? {
            b'"' => at = closing_quote(bytes, at + 1)?,
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.checked_sub(1)?,
            _ if depth > 0 => {}
            _ => return Some(at + bytes[at..].iter().position(|byte| matches!(byte, b',' | b']' | b'}' | ..=b' '))?),
        }
        at += 1;
        if depth == 0 {
            return Some(at);
        }
    }
}

fn closing_quote(bytes: &[u8], mut at: usize) -> Option<usize> {
    loop {
        // Most keys end before a call to `memchr` would pay.
        let rest = bytes.get(at..)?;
        let near = rest.iter().take(12).position(|byte| matches!(byte, b'"' | b'\\'));
        at += near.or_else(|| memchr::memchr2(b'"', b'\\', rest))?;
        if bytes[at] == b'"' {
            return Some(at);
        }
        at += 2;
    }
}

fn string(json: &str) -> Option<Cow<'_, str>> {
    let inside = json.get(1..json.len() - 1)?;
    if !inside.as_bytes().contains(&b'\\') {
        Some(inside.into())
    } else if inside.as_bytes().windows(2).any(|pair| pair == b"\\u") {
        serde_json::from_str::<String>(json).ok().map(Cow::Owned)
    } else {
        // The other escapes are among those of TSV, which are quicker to read.
        String::from_utf8(unescape(inside.as_bytes()).into_owned()).ok().map(Cow::Owned)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    fn reassembled(json: &str) -> Value {
        match Json::open(json).unwrap() {
            Json::Null => Value::Null,
            Json::Bool(flag) => flag.into(),
            Json::Number(number) => Value::Number(number.parse().unwrap()),
            Json::String(text) => text.into(),
            Json::Array(items) => items.into_iter().map(reassembled).collect(),
            Json::Object(members) => members.into_iter().map(|(key, value)| (key, reassembled(value))).collect(),
        }
    }

    #[test]
    fn the_parts_are_those_that_serde_json_finds() {
        let strings = r#"["", "\\", "\\\"", "]}\",:", "\/\b\f\n\r\t", "\\u", "é\u00e9\ud83d\ude00", {"\"[": "{"}]"#;
        for text in [strings, "{ }", "[[],{},[[1]]]", "\t{\"a\" :\n-1.5e3 ,\r\"b\":[ true,false , null ] } ", "7"] {
            assert_eq!(reassembled(Json::checked(text).unwrap()), serde_json::from_str::<Value>(text).unwrap());
        }
        for text in ["", "{", "[1,]", "{\"a\":1} 2", "\"\\x\"", "01", "nul"] {
            assert_eq!(Json::checked(text), None, "{text}");
        }
    }
}
