//! The names of types, as ClickHouse prints them.

use std::fmt::{Display, Formatter, Result};

use super::DataType;
use crate::types::text::quoted;

impl Display for DataType {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let list = |items: &mut dyn Iterator<Item = String>| Vec::from_iter(items).join(", ");
        let children = || list(&mut self.children().iter().map(ToString::to_string));
        match self {
            Self::Decimal { precision, scale } => write!(out, "Decimal({precision}, {scale})"),
            Self::FixedString(length) => write!(out, "FixedString({length})"),
            Self::Uuid => out.write_str("UUID"),
            Self::Ipv4 => out.write_str("IPv4"),
            Self::Ipv6 => out.write_str("IPv6"),
            Self::Enum(members) => {
                let listed = members
                    .members
                    .iter()
                    .map(|(name, number)| format!("{} = {number}", quoted(name.as_bytes(), '\'')));
                write!(out, "Enum{}({})", members.primitive.bytes() * 8, list(&mut { listed }))
            }
            Self::DateTime(None) => out.write_str("DateTime"),
            Self::DateTime(Some(zone)) => write!(out, "DateTime('{zone}')"),
            Self::DateTime64 { scale, zone: None } => write!(out, "DateTime64({scale})"),
            Self::DateTime64 { scale, zone: Some(zone) } => write!(out, "DateTime64({scale}, '{zone}')"),
            Self::Interval(unit) => write!(out, "Interval{unit:?}"),
            Self::Nullable(_) => write!(out, "Nullable({})", children()),
            Self::LowCardinality(_) => write!(out, "LowCardinality({})", children()),
            Self::Array(_) => write!(out, "Array({})", children()),
            Self::Map(_) => write!(out, "Map({})", children()),
            Self::Variant(_) => write!(out, "Variant({})", children()),
            Self::Tuple(tuple) if tuple.names.is_empty() => write!(out, "Tuple({})", children()),
            Self::Tuple(tuple) => {
                let named =
                    tuple.names.iter().zip(&tuple.types).map(|(name, of)| format!("{} {of}", element_name(name)));
                write!(out, "Tuple({})", list(&mut { named }))
            }
            Self::AggregateFunction(function) => out.write_str(&function.state_type_name()),
            Self::SimpleAggregateFunction { function, inner } => {
                write!(out, "SimpleAggregateFunction({function}, {inner})")
            }
            // The other variants bear ClickHouse's own names.
            plain => write!(out, "{plain:?}"),
        }
    }
}

/// Whether ClickHouse prints a name without backquotes.
pub fn is_bare_name(name: &str) -> bool {
    const KEYWORDS: &str = "all as cube distinct false from inf infinity interval nan not null recursive rollup select \
        some strict table top true values";
    let is_word = name.bytes().all(|letter| letter.is_ascii_alphanumeric() || letter == b'_');
    is_word
        && name.starts_with(|first: char| !first.is_ascii_digit())
        && !KEYWORDS.split(' ').any(|keyword| keyword.eq_ignore_ascii_case(name))
}

fn element_name(name: &str) -> String {
    if is_bare_name(name) { name.to_owned() } else { quoted(name.as_bytes(), '`') }
}
