//! A state's type on the first line, then its bytes. What decodes is merged, finalized, described and written.
#![no_main]

use libfuzzer_sys::fuzz_target;
use mergescope_engine::aggregates::{describe, explain_merge};
use mergescope_engine::error::Result;
use mergescope_engine::expr::resolve_type;
use mergescope_engine::runtime::Environment;
use mergescope_engine::sql::parse_type;
use mergescope_engine::types::{DataType, Grouping};
use mergescope_fuzz::split_heading;

fuzz_target!(|input: &[u8]| {
    if let Some((type_name, bytes)) = split_heading(input) {
        _ = exercise(type_name, bytes);
    }
});

fn exercise(type_name: &str, mut bytes: &[u8]) -> Result<()> {
    let data_type = resolve_type(&parse_type(&format!("AggregateFunction({type_name})"))?, &Environment::default())?;
    let DataType::AggregateFunction(function) = data_type else { return Ok(()) };
    let mut states = function.states(0);
    states.deserialize(&mut bytes)?;
    // Any bytes that are left make a second state, so that unlike ones are merged too.
    let mut second = function.states(0);
    match second.deserialize(&mut bytes) {
        Ok(()) => states.append(&*second),
        Err(_) => states.resize(2),
    }
    _ = describe(&*function, &*states, 0);
    _ = explain_merge(&*function, &*states.take(&[1, 0]));
    let mut merged = states.take(&[0]);
    merged.merge(Grouping::All { group: 0, rows: 2 }, &*states)?;
    _ = describe(&*function, &*merged, 0);
    let mut written = Vec::new();
    merged.serialize(0, &mut written);
    function.states(0).deserialize(&mut written.as_slice())
}
