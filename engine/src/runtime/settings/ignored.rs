//! Settings that ClickHouse has and the engine does not honour.

pub fn cannot_change_a_result(name: &str, _value: &str) -> bool {
    matches!(name, "max_threads" | "mutations_sync" | "async_insert")
}

pub fn exists(_name: &str) -> bool {
    true
}
