//! Any text is cut into steps, parsed and printed.
#![no_main]

use libfuzzer_sys::fuzz_target;
use mergescope_engine::inspect::script::Script;
use mergescope_engine::sql::ast::StatementKind;
use mergescope_engine::sql::{ToSql, column_name, parse_expression, parse_statement, parse_structure};
use mergescope_fuzz::assert_underlines_text;

fuzz_target!(|text: &str| {
    let script = Script::new(text.to_owned());
    for span in script.steps().iter().flat_map(|step| &step.statements) {
        let sql = &text[span.range()];
        match parse_statement(sql).map(|statement| statement.kind) {
            Ok(StatementKind::Query(query)) => print(&query),
            Ok(StatementKind::Create(create)) => print(&*create),
            Ok(StatementKind::Alter(alter)) => print(&alter),
            Ok(_) => {}
            Err(error) => assert_underlines_text(&error, sql),
        }
    }
    _ = parse_expression(text).map(|expr| column_name(&expr));
    _ = parse_structure(text).map(|columns| columns.to_sql());
});

fn print(tree: &impl ToSql) {
    tree.to_sql();
    tree.to_multiline_sql();
}
