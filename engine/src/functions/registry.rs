//! Finds a function by name.

/// One function, for completion and the manual.
#[derive(Debug, Clone)]
pub struct Listing {
    pub family: &'static str,
    pub name: &'static str,
    pub aliases: Vec<&'static str>,
}

pub fn list() -> Vec<Listing> {
    Vec::new()
}

/// The name that an alias, or another letter case where ClickHouse allows one, stands for.
pub fn canonical_name(_name: &str) -> Option<&'static str> {
    None
}

pub fn exists(name: &str) -> bool {
    canonical_name(name).is_some()
}

/// Whether ClickHouse has a function or an aggregate (without combinators) of this name.
pub fn is_known_to_clickhouse(_name: &str) -> bool {
    false
}
