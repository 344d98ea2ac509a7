use std::fmt::Write;

use mergescope_engine::aggregates::{describe, explain_merge};
use mergescope_engine::types::{Grouping, Picture, StateDescription};

use crate::samples::{states_of, with_state};

const ORDERS: &str = "values('part UInt8, buyer UInt32, price UInt32, shop String, tip Nullable(Float32)', \
    (1, 7, 100, 'north', NULL), (1, 9, 200, 'south', NULL), (2, 7, 900, 'north', 1.5))";

fn heading(description: &StateDescription) -> String {
    let chips =
        description.summary.chips.iter().map(|chip| format!("‹{}›", [&*chip.label, &chip.text].join(" ").trim()));
    format!("{} → {}", Vec::from_iter(chips).join(" "), description.summary.value)
}

#[test]
fn small_states_and_their_merges() {
    let calls = "count() avg(price) sum(tip) max(shop) any(shop) argMax(shop,price) uniq(buyer) uniqExact(buyer) \
        uniqExact(shop) quantiles(0.5,0.9)(price) quantileTDigest(price) groupArray(shop) groupUniqArray(shop) \
        topK(1)(shop) sumMap([shop],[price]) avgMap(map(shop,price)) groupBitOr(buyer) groupBitmap(buyer) \
        varPop(price) windowFunnel(900)(price,buyer=7,buyer=9) sumOrNull(price) sumDistinct(buyer)";
    let mut text = String::new();
    for call in calls.split(' ') {
        let (function, parts) = states_of(&format!("SELECT {} FROM {ORDERS} GROUP BY part", with_state(call)));
        let mut merged = function.states(1);
        merged.merge(Grouping::Each(&[0, 0]), &*parts).unwrap();
        let description = describe(&*function, &*merged, 0).unwrap();
        writeln!(text, "{call}: {}\n  {}\n  {:?}", heading(&description), description.about, description.picture)
            .unwrap();
        for line in explain_merge(&*function, &*parts).unwrap() {
            writeln!(text, "  merge: {} {line}", line.label).unwrap();
        }
        for field in &description.bytes {
            let hex = String::from_iter(field.bytes.iter().map(|byte| format!("{byte:02X}")));
            writeln!(text, "  {hex} {}: {}", field.label, field.meaning).unwrap();
        }
        description.note.iter().for_each(|note| writeln!(text, "  note: {note}").unwrap());
    }
    insta::assert_snapshot!(text);
}

#[test]
fn large_states_are_described_briefly() {
    let calls = "uniq(number) uniqExact(number) uniqHLL12(number) quantile(number) quantileTiming(number) \
        groupArray(toString(number)) groupConcat(number) topK(3)(number%(1+number%1000)) sumMap([number%1000],[1])";
    let mut text = String::new();
    for call in calls.split(' ') {
        let (function, states) = states_of(&format!("SELECT {} FROM numbers(70000)", with_state(call)));
        let (description, mut bytes) = (describe(&*function, &*states, 0).unwrap(), Vec::new());
        states.serialize(0, &mut bytes);
        assert_eq!(description.byte_count, bytes.len() as u64, "{call}");
        assert!(serde_json::to_string(&description).unwrap().len() < 10_000, "{call}");
        writeln!(text, "{call}: {}", heading(&description)).unwrap();
        match &description.picture {
            Picture::Sketch { used, capacity, unit, cells, .. } => {
                writeln!(text, "  {used} of {capacity} {unit}, {:?}…", &cells[..4]).unwrap();
            }
            Picture::Sample { points, lowest, highest, kept, seen, levels } => {
                writeln!(text, "  {} points for {kept} of {seen}, {lowest} to {highest}, {levels:?}", points.len())
                    .unwrap();
            }
            _ => {}
        }
        description.note.iter().for_each(|note| writeln!(text, "  note: {note}").unwrap());
    }
    insta::assert_snapshot!(text);
}

#[test]
fn a_merge_of_many_states_leaves_out_the_middle() {
    let (function, states) = states_of("SELECT sumState(number) FROM numbers(100) GROUP BY number");
    let lines = explain_merge(&*function, &*states).unwrap();
    assert_eq!(lines[0].to_string(), "0 + 1 + 2 + 3 + (95 more) + 99 = 4950");
}
