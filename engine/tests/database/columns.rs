//! Sorting and grouping agree with comparing boxed values, for every layout and encoding.

use mergescope_engine::types::{Column, DataType, GroupIndex, I256, NO_GROUP, SortKey, Value, sort, sort_into_runs};
use proptest::collection::vec;
use proptest::prelude::*;

/// Few distinct values, so that keys tie, and awkward ones.
fn value(kind: usize, seed: u64) -> (DataType, Value) {
    let pick = |count: u64| (seed % count) as usize;
    let text = ["", "a", "a\0", "ab", "a long common prefix 1", "a long common prefix 2", "ü"][pick(7)];
    match kind {
        0 => (DataType::UInt8, Value::UInt(seed % 3)),
        1 => (DataType::Int64, Value::Int([i64::MIN, -1, 0, 1, i64::MAX][pick(5)])),
        2 => (DataType::UInt64, Value::UInt(seed)),
        3 => (DataType::Float64, Value::Float([f64::NEG_INFINITY, -1.5, 0.0, 2.0, f64::NAN][pick(5)])),
        4 => (DataType::String, Value::text(text)),
        5 => (DataType::String.nullable(), if seed.is_multiple_of(4) { Value::Null } else { Value::text(text) }),
        6 => (DataType::Int256, Value::big_int([I256::MIN, I256::MINUS_ONE, I256::ONE, I256::MAX][pick(4)])),
        7 => {
            (DataType::Int64.nullable(), if seed.is_multiple_of(3) { Value::Null } else { Value::Int(seed as i64 % 4) })
        }
        _ => (DataType::array(DataType::UInt8), Value::Array(vec![Value::UInt(seed % 2); pick(3)])),
    }
}

fn keys() -> impl Strategy<Value = Vec<SortKey>> {
    (0..600_usize).prop_flat_map(|rows| {
        let key = (0..9_usize, vec(any::<u64>(), rows), any::<bool>(), any::<bool>()).prop_map(
            |(kind, seeds, descending, is_encoded)| {
                let values: Vec<Value> = seeds.iter().map(|&seed| value(kind, seed).1).collect();
                let column = Column::from_values(&value(kind, 0).0, &values);
                SortKey { column: if is_encoded { column.encode() } else { column }, descending, nulls_first: false }
            },
        );
        vec(key, 1..5)
    })
}

fn compare(keys: &[SortKey], left: u32, right: u32) -> std::cmp::Ordering {
    let by_key = keys.iter().map(|key| {
        let (left, right) = (key.column.value(left as usize), key.column.value(right as usize));
        let stays_last = |value: &Value| value.is_null() || value.to::<f64>().is_nan();
        if key.descending && !stays_last(&left) && !stays_last(&right) { right.cmp(&left) } else { left.cmp(&right) }
    });
    by_key.into_iter().find(|order| order.is_ne()).unwrap_or(std::cmp::Ordering::Equal)
}

proptest! {
    #![proptest_config(crate::seeded(60))]

    #[test]
    fn sorting_is_stable_and_finds_the_runs(keys in keys(), limit in 0..40_usize) {
        let rows = keys[0].column.len();
        let mut expected: Vec<u32> = (0..rows as u32).collect();
        expected.sort_by(|&left, &right| compare(&keys, left, right));
        let runs = sort_into_runs(&keys, rows);
        prop_assert_eq!(Vec::from_iter(runs.iter()), Vec::from_iter(expected.chunk_by(|&left, &right| compare(&keys, left, right).is_eq())));
        prop_assert_eq!(&sort(&keys, rows, limit), &expected[..limit.min(rows)]);
    }

    #[test]
    fn groups_are_numbered_as_first_seen_across_blocks(keys in keys(), cut in 0..600_usize) {
        let rows = keys[0].column.len();
        let cut = cut.min(rows);
        let mut numbers = std::collections::BTreeMap::new();
        let expected: Vec<u32> = (0..rows).map(|row| {
            let next = numbers.len() as u32;
            *numbers.entry(Vec::from_iter(keys.iter().map(|key| key.column.value(row)))).or_insert(next)
        }).collect();
        let block = |rows: std::ops::Range<usize>| Vec::from_iter(keys.iter().map(|key| key.column.slice(rows.clone())));

        let mut index = GroupIndex::default();
        prop_assert_eq!(&index.insert(&block(0..cut), cut).ids, &expected[..cut]);
        let known = index.len() as u32;
        let found: Vec<u32> = expected[cut..].iter().map(|&id| if id < known { id } else { NO_GROUP }).collect();
        prop_assert_eq!(index.find(&block(cut..rows), rows - cut), found);
        prop_assert_eq!(&index.insert(&block(cut..rows), rows - cut).ids, &expected[cut..]);
    }
}
