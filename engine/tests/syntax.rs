//! The parser and the printer, against what ClickHouse made of the lines in `tests/syntax/`.

use mergescope_engine::error::Code;
use mergescope_engine::sql::ast::*;
use mergescope_engine::sql::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;

fn recorded(json: &str) -> Vec<Value> {
    serde_json::from_str(json).unwrap()
}

fn statements() -> Vec<Value> {
    recorded(include_str!("../../tests/syntax/statements.json"))
}

fn printable(statement: &Statement) -> Option<&dyn ToSql> {
    match &statement.kind {
        _ if statement.format.is_some() || !statement.settings.is_empty() => None,
        StatementKind::Query(query) => Some(query),
        StatementKind::Create(create) => Some(&**create),
        StatementKind::CreateDatabase(create) => Some(create),
        StatementKind::Alter(alter) => Some(alter),
        _ => None,
    }
}

/// A line's section says how far we follow ClickHouse: `refused` with code 48, only `accepted`, or else to the byte.
fn difference(entry: &Value) -> Option<String> {
    let sql = entry["sql"].as_str().unwrap();
    let expected = if entry["section"] == "refused" { Some(48) } else { entry["error"].as_u64() };
    let statement = match parse_statement(sql) {
        Err(error) if expected == Some(error.code().number().into()) => return None,
        Err(error) => return Some(format!("{sql}\n  {error}")),
        Ok(_) if expected.is_some() => return Some(format!("{sql}\n  should fail")),
        Ok(statement) => statement,
    };
    let node = printable(&statement)?;
    let (line, lines) = (node.to_sql(), node.to_multiline_sql());
    let reprinted = parse_statement(&lines).map(|again| printable(&again).unwrap().to_sql());
    if entry["section"] == "accepted" {
        return reprinted.err().map(|error| format!("{line}\n  {error}"));
    }
    // `formatQuery` doubles a space that `system.mutations` does not.
    if entry["line"] != line.replace("(UPDATE ", "(UPDATE  ") {
        return Some(format!("{}\n{line}", entry["line"].as_str().unwrap()));
    }
    let is_alter = matches!(statement.kind, StatementKind::Alter(_));
    (!is_alter && entry["lines"] != lines).then(|| format!("{}\n{lines:?}", entry["lines"]))
}

#[test]
fn statements_parse_and_print_as_in_clickhouse() {
    let differences: Vec<_> = statements().iter().filter_map(difference).collect();
    assert!(differences.is_empty(), "{}", differences.join("\n\n"));
}

#[test]
fn columns_are_named_as_in_clickhouse() {
    for entry in recorded(include_str!("../../tests/syntax/expressions.json")) {
        assert_eq!(column_name(&parse_expression(entry["sql"].as_str().unwrap()).unwrap()), entry["name"]);
    }
}

#[test]
fn mistakes_are_explained_and_underlined() {
    for (sql, underlined, message) in [
        ("SELECT 'é', a + , b", ",", "Expected an expression, but found ,"),
        ("SELECT f(a b)", "b", "Expected a comma or ), but found b"),
        ("SELECT a FROM t WHERE -- why", "WHERE", "Expected an expression, but the statement ends"),
        ("SELECT FROM t", "FROM", "Expected the columns to select, but found FROM"),
        ("SELECT 'abc\nFROM t", "'abc", "This quote is never closed"),
        ("CREATE TABLE t (a, b UInt8)", ",", "Expected the column's type, but found ,"),
        (
            "SELECT a FROM t\nINSERT INTO t VALUES (1)",
            "INSERT",
            "A semicolon is missing before INSERT, which starts a new statement",
        ),
    ] {
        let error = parse_statement(sql).unwrap_err();
        assert_eq!((&sql[error.span().unwrap().range()], error.message()), (underlined, message));
    }
}

#[test]
fn scripts_split_around_quotes_comments_and_rows() {
    let statements = [
        "SELECT ';', `;`, $$;$$ /* ; */ + 1",
        "INSERT INTO t VALUES (';') -- it's;\n, (2)",
        "INSERT INTO t FORMAT CSV\n1,it's;a\n2,\"x;\nSELECT\"\n3,5\" disk\n",
        "INSERT INTO format FORMAT JSONEachRow {\"a\": \"\\\"; SELECT\"}",
        "INSERT INTO t FORMAT TSV\n1\t\"\n\n2\t",
        "SELECT 'never closed;",
    ];
    let script = format!("-- it's\n;{}", statements.join("; // don't\n"));
    let found: Vec<_> = split_script(&script).into_iter().map(|span| &script[span.range()]).collect();
    assert_eq!(found, statements);
    assert_eq!(split_script("INSERT INTO t FORMAT CSV\n1\n\nSELECT 1").len(), 2);
}

#[test]
fn a_mistake_beside_a_typographic_minus_underlines_whole_characters() {
    for sql in ["SELECT −", "SELECT 1 − ", "DROP − t", "SELECT 1 LIMIT 1 FORMAT −"] {
        let span = parse_statement(sql).unwrap_err().span().unwrap();
        assert!(sql.get(span.range()).is_some(), "{sql}");
    }
}

#[test]
fn what_is_never_closed_is_searched_for_once() {
    // Each of these would otherwise be two statements, at the price of a search to the end for every opening.
    for script in ["SELECT $a$; SELECT $b$", "INSERT INTO t FORMAT JSONEachRow \\\"; SELECT 1"] {
        assert_eq!(split_script(script).len(), 1, "{script}");
    }
}

#[test]
fn a_long_comment_after_inline_rows_is_no_row() {
    for length in 1000..1060 {
        for comment in [format!("-- {}\n", "a".repeat(length)), format!("/* {} */", "é".repeat(length / 2))] {
            assert_eq!(split_script(&format!("INSERT INTO t FORMAT CSV\n1;\n{comment}DESCRIBE t")).len(), 2);
        }
    }
}

#[test]
fn inline_rows_are_left_unread() {
    for (sql, rows) in [("INSERT INTO t (a) FORMAT TSV \n\t'\n;", "\t'\n"), ("insert into values values(1);", "(1)")] {
        let StatementKind::Insert(insert) = parse_statement(sql).unwrap().kind else { panic!("{sql}") };
        let InsertSource::Data { span, .. } = insert.source else { panic!("{sql}") };
        assert_eq!(&sql[span.range()], rows);
    }
}

#[test]
fn a_missing_semicolon_is_found() {
    let statements = [
        "SELECT a FROM t",
        "SELECT 1",
        "WITH 1 AS a SELECT a",
        "INSERT INTO t VALUES (1, 'select')",
        "INSERT INTO t SELECT * FROM u GROUP BY a",
        "CREATE TABLE t (a UInt8) ENGINE = MergeTree ORDER BY a",
        "CREATE MATERIALIZED VIEW v TO t AS SELECT a FROM u",
        "OPTIMIZE TABLE t FINAL",
        "ALTER TABLE t DELETE WHERE a",
        "DROP TABLE t",
        "SYSTEM STOP MERGES",
    ];
    for first in statements {
        assert_eq!(find_missing_semicolon(first), None);
        for second in statements {
            for third in ["", "\nSHOW TABLES"] {
                let script = format!("{first} -- next\n{second}{third}");
                assert_eq!(find_missing_semicolon(&script), Some(first.len()), "{script}");
            }
        }
    }
    assert_eq!(find_missing_semicolon("CREATE VIEW v SELECT 1"), None);
}

#[test]
fn deep_and_large_statements_are_refused() {
    let nestings =
        ["(", "[", "f(", "NOT ", "- ", "a + ", "x -> ", "(SELECT ", "CASE WHEN ", "* FROM (SELECT ", "COLUMNS("];
    for nesting in nestings.into_iter().chain(["1 UNION ALL SELECT 1 EXCEPT SELECT ", "a ? 1 : ", "* REPLACE "]) {
        let error = parse_statement(&format!("SELECT {}a", nesting.repeat(20_000))).unwrap_err();
        assert_eq!(error.code(), Code::TooDeepRecursion, "{nesting}");
    }
    assert_eq!(parse_type(&"Array(".repeat(20_000)).unwrap_err().code(), Code::TooDeepRecursion);
    assert_eq!(parse_expression(&format!("a{}", " BETWEEN 1 AND 2".repeat(60))).unwrap_err().code(), Code::TooBigAst);
    assert_eq!(parse_expression(&"1".repeat(MAX_STATEMENT_BYTES + 1)).unwrap_err().code(), Code::QueryIsTooLarge);
    assert!(parse_expression(&format!("{}a", "a = 1 OR ".repeat(5000))).is_ok());
    assert!(parse_query(&format!("{}SELECT 1", "SELECT 1 UNION ALL ".repeat(1000))).is_ok());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn spliced_statements_never_panic(picks: [(prop::sample::Index, prop::sample::Index); 2]) {
        let lines: Vec<_> = include_str!("../../tests/syntax/statements.txt").lines().collect();
        let [(head, _), (_, tail)] = picks.map(|(line, cut)| {
            let line = line.get(&lines);
            line.split_at_checked(cut.index(line.len() + 1)).unwrap_or((line, ""))
        });
        let text = format!("{head}{tail}");
        let spans = split_script(&text).into_iter().chain(parse_statement(&text).err().and_then(|error| error.span()));
        for span in spans {
            prop_assert!(text.get(span.range()).is_some());
        }
    }

    #[test]
    fn quoted_text_reads_back(bytes: Vec<u8>, name in ".{1,8}") {
        prop_assert_eq!(parse_expression(&quote_string(&bytes)).unwrap(), Expr::string(bytes));
        prop_assert_eq!(parse_expression(&quote_identifier(&name)).unwrap(), Expr::identifier(name));
    }
}

#[test]
fn rows_for_input_are_no_part_of_the_sql() {
    let script = "INSERT INTO t SELECT a FROM input('a String') FORMAT CSV\nit's; here\n\nSELECT 1";
    assert_eq!(split_script(script).len(), 2);
    let statement = &script[split_script(script)[0].range()];
    let mut database = mergescope_engine::database::Database::default();
    database.query("CREATE TABLE t (a String) ORDER BY a", "TSV").unwrap();
    assert_eq!(database.query(statement, "TSV").unwrap_err().code().number(), 48);
}
