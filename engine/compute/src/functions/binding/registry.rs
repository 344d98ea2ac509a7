//! Finds a function by name.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::{Call, Kernel};
use crate::error;
use crate::error::{Error, Result};
use crate::functions::FAMILIES;

/// One function, for completion and the manual.
#[derive(Debug, Clone)]
pub struct Listing {
    pub family: &'static str,
    pub name: &'static str,
    pub aliases: Vec<&'static str>,
}

/// A line of a family's table. Aliases and letter case come from ClickHouse's own list of names.
#[derive(Debug, Clone, Copy)]
pub struct Definition {
    /// One or more names, separated by spaces, that one `bind` serves.
    names: &'static str,
    /// A letter per argument: `i` integer up to 64 bits, `w` any integer, `n` like `i` or a float, `r` any number,
    /// `s` string, `e` string or Enum, `d` date or time, `a` array, `m` map, `t` tuple, `x` anything. A capital must be
    /// constant. Those after `|` may be left out, and a final `*` repeats the last.
    pub(super) signature: &'static str,
    pub(super) bind: fn(&Call) -> Result<Kernel>,
    pub(super) sees: Sees,
    pub(super) takes_lambda: bool,
    pub(super) keeps_wrappers: bool,
    /// Whether a lone LowCardinality argument makes the result LowCardinality.
    pub(super) keeps_low_cardinality: bool,
}

/// How much of its arguments' types a function deals with itself. The rest is done for it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Sees {
    /// A NULL argument gives NULL.
    Values,
    Nulls,
    Everything,
}

/// See `scripts/function-names.py`.
const CLICKHOUSE_NAMES: &str = include_str!("../clickhouse_names.txt");

#[derive(Default)]
struct Registry {
    definitions: HashMap<&'static str, &'static Definition>,
    /// From each spelling to the name that it stands for.
    exact: HashMap<&'static str, &'static str>,
    any_case: HashMap<String, &'static str>,
}

static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
    let mut registry = Registry::default();
    for definition in FAMILIES.iter().flat_map(|family| family.1).copied().flatten() {
        registry.definitions.extend(definition.names.split_ascii_whitespace().map(|name| (name, definition)));
    }
    for line in CLICKHOUSE_NAMES.lines() {
        let name = spellings(line).next().unwrap_or_default();
        registry.exact.extend(spellings(line).map(|spelling| (spelling, name)));
        let any_case = line.split(' ').filter_map(|spelling| spelling.strip_prefix('~'));
        registry.any_case.extend(any_case.map(|spelling| (spelling.to_ascii_lowercase(), name)));
    }
    registry
});

pub const fn define(names: &'static str, signature: &'static str, bind: fn(&Call) -> Result<Kernel>) -> Definition {
    Definition {
        names,
        signature,
        bind,
        sees: Sees::Values,
        takes_lambda: false,
        keeps_wrappers: false,
        keeps_low_cardinality: true,
    }
}

impl Definition {
    pub const fn seeing_nulls(self) -> Self {
        Self { sees: Sees::Nulls, ..self }
    }

    /// Sees NULLs, and never gives LowCardinality.
    pub const fn never_encoded(self) -> Self {
        self.seeing_nulls().never_low_cardinality()
    }

    pub const fn never_low_cardinality(self) -> Self {
        Self { keeps_low_cardinality: false, ..self }
    }

    pub const fn seeing_everything(self) -> Self {
        Self { sees: Sees::Everything, ..self.never_low_cardinality() }
    }

    /// A result of the first argument's type keeps its SimpleAggregateFunction, and the LowCardinality inside it.
    pub const fn keeping_wrappers(self) -> Self {
        Self { keeps_wrappers: true, ..self }
    }

    pub const fn with_lambda(self) -> Self {
        Self { takes_lambda: true, ..self.never_encoded() }
    }
}

pub fn list() -> Vec<Listing> {
    let lines: HashMap<&str, &str> =
        CLICKHOUSE_NAMES.lines().filter_map(|line| Some((spellings(line).next()?, line))).collect();
    let mut listings = Vec::new();
    for (family, definitions) in FAMILIES {
        for name in
            definitions.iter().copied().flatten().flat_map(|definition| definition.names.split_ascii_whitespace())
        {
            let aliases = lines.get(name).map_or(Vec::new(), |line| spellings(line).skip(1).collect());
            listings.push(Listing { family, name, aliases });
        }
    }
    listings
}

/// The name that an alias, or another letter case where ClickHouse allows one, stands for. It covers all of
/// ClickHouse's functions and aggregates, whether or not the engine has them.
pub fn canonical_name(name: &str) -> Option<&'static str> {
    REGISTRY.exact.get(name).or_else(|| REGISTRY.any_case.get(&name.to_ascii_lowercase())).copied()
}

pub fn exists(name: &str) -> bool {
    canonical_name(name).is_some_and(|name| REGISTRY.definitions.contains_key(name))
}

/// Whether ClickHouse has a function or an aggregate (without combinators) of this name.
pub fn is_known_to_clickhouse(name: &str) -> bool {
    canonical_name(name).is_some()
}

/// The canonical name, or code 43 if the function's first argument cannot be a lambda.
pub fn takes_lambda(name: &str) -> Result<&'static str> {
    let (name, definition) = find(name)?;
    definition.takes_lambda.then_some(name).ok_or_else(|| error!(IllegalTypeOfArgument, "{name} takes no lambda"))
}

pub(super) fn find(name: &str) -> Result<(&'static str, &'static Definition)> {
    let Some(canonical) = canonical_name(name) else {
        let hint = nearest(name).map_or(String::new(), |nearest| format!(". Did you mean {nearest}?"));
        return Err(error!(UnknownFunction, "There is no function named {name}{hint}"));
    };
    let definition = REGISTRY.definitions.get(canonical);
    Ok((canonical, definition.ok_or_else(|| Error::unsupported(format_args!("the function {canonical}")))?))
}

fn spellings(line: &'static str) -> impl Iterator<Item = &'static str> {
    line.split(' ').map(|spelling| spelling.trim_start_matches('~'))
}

fn nearest(name: &str) -> Option<&'static str> {
    let name = name.to_ascii_lowercase();
    let allowed = name.len().min(12) / 4 + 1;
    let alike =
        CLICKHOUSE_NAMES.lines().flat_map(spellings).filter(|known| known.len().abs_diff(name.len()) <= allowed);
    let distance =
        |known: &str| crate::functions::strings::edit_distance(known.to_ascii_lowercase().as_bytes(), name.as_bytes());
    alike.map(|known| (distance(known), known)).min().filter(|best| best.0 <= allowed).map(|best| best.1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_function_bears_a_canonical_name_once() {
        let listings = list();
        listings.iter().for_each(|listing| assert_eq!(canonical_name(listing.name), Some(listing.name)));
        let repeated = listings.iter().filter(|one| listings.iter().filter(|other| other.name == one.name).count() > 1);
        assert_eq!(Vec::from_iter(repeated.map(|listing| listing.name)), [""; 0]);
    }

    #[test]
    fn a_misspelt_name_gets_a_suggestion() {
        let error = find("toStartOfMnoth").unwrap_err();
        assert!(error.message().ends_with("Did you mean toStartOfMonth?"), "{error}");
    }
}
