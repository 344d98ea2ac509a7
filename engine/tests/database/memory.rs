use mergescope_engine::database::Database;
use mergescope_engine::error::Code;

#[test]
fn what_would_not_fit_in_memory_is_refused() {
    let huge = [
        "range(400000000)",
        "arrayWithConstant(900000000, 'some text')",
        "arrayResize([1], 1000000000)",
        "arrayWithConstant(1000000, repeat('a', 1000000))",
        "length(materialize(repeat('a', 1000000))) FROM numbers(60000)",
        "[repeat('a', 1000000), toString(number)] FROM numbers(60000)",
        "arrayMap(x -> x + number, range(1000000)) FROM numbers(60000)",
        "repeat(toString(number % 2), 1000000) FROM numbers(60000)",
    ];
    for select in huge {
        let error = Database::default().query(&format!("SELECT {select}"), "Null").expect_err(select);
        assert_eq!(error.code(), Code::MemoryLimitExceeded, "{select}: {error}");
    }
}
