use super::*;
use crate::inspect::workspace::Workspace;

fn chart(sql: &str) -> Option<Chart> {
    Workspace::running(sql).ask(ChartOf)
}

fn values(series: &Series) -> Vec<(usize, f64)> {
    series.points.iter().map(|point| (point.place, point.value)).collect()
}

#[test]
fn times_are_sorted_and_spaced_and_other_labels_make_series() {
    let chart = chart(
        "SELECT * FROM values('day Date, shop String, sold Nullable(Decimal(9, 2))',
         ('2024-01-05', 'a', 1.5), ('2024-01-01', 'a', 2), ('2024-01-02', 'b', -3), ('2024-01-05', 'b', NULL))",
    )
    .unwrap();
    assert!(chart.is_over_time);
    assert_eq!(Vec::from_iter(chart.places.iter().map(|place| place.1)), [0.0, 0.25, 1.0]);
    assert_eq!(
        Vec::from_iter(chart.measures[0].series.iter().map(values)),
        [vec![(0, 2.0), (2, 1.5)], vec![(1, -3.0)]]
    );
}

#[test]
fn categories_years_and_repeated_times_get_a_bar_for_each_row() {
    for label in ["toString(number)", "2020 + number", "toDate(intDiv(number, 2))"] {
        let chart = chart(&format!("SELECT {label}, 1 / number FROM numbers(50)")).unwrap();
        assert_eq!(
            (chart.is_over_time, chart.places.len(), chart.note.trim()),
            (false, 40, "The first 40 of 50 rows.")
        );
        assert_eq!(values(&chart.measures[0].series[0])[..2], [(1, 1.0), (2, 0.5)]);
    }
}

#[test]
fn some_results_have_no_chart() {
    for sql in ["SELECT 'a', 1", "SELECT number FROM numbers(5)", "SELECT toString(number) FROM numbers(5)"] {
        assert_eq!(chart(sql), None, "{sql}");
    }
}

#[test]
fn ticks_are_round_and_enclose_the_values() {
    let texts = |low, high| Vec::from_iter(ticks(low, high).into_iter().map(|tick| tick.1)).join(" ");
    assert_eq!(
        [texts(0.0, 0.3), texts(-3.0, 2.0), texts(0.0, 1_400_000.0)],
        ["0 0.1 0.2 0.3", "-4 -2 0 2", "0 500k 1000k 1500k"]
    );
    for (low, high) in [(0.0, 0.0), (0.0, 1e-200), (-9e299, 9e299), (-7.0, 0.0)] {
        let ticks = ticks(low, high);
        assert!((2..8).contains(&ticks.len()) && ticks[0].0 <= low && ticks[ticks.len() - 1].0 >= high, "{ticks:?}");
    }
}
