//! Keeps the manual's lists equal to the registries. `UPDATE_DOCS=1 cargo test --test supported` rewrites them.

use mergescope_engine::database::system_table_names;
use mergescope_engine::formats::Format;
use mergescope_engine::runtime::Settings;
use mergescope_engine::storage::{Rule, TableSettings};
use mergescope_engine::{aggregates, functions};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/supported.md");

fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    Vec::from_iter(names.into_iter().map(|name| format!("`{}`", name.as_ref()))).join(", ")
}

fn with_aliases(name: &str, aliases: &[&str]) -> String {
    if aliases.is_empty() { listed([name]) } else { format!("`{name}` ({})", listed(aliases)) }
}

fn function_table() -> String {
    let mut table = String::from("| Family | Functions (aliases in brackets) |\n|---|---|\n");
    for family in functions::list().chunk_by(|left, right| left.family == right.family) {
        let public = family.iter().filter(|listing| !listing.name.starts_with('_'));
        let mut names = Vec::from_iter(public.map(|listing| with_aliases(listing.name, &listing.aliases)));
        names.sort_by_key(|name| name.to_lowercase());
        table += &format!("| {} | {} |\n", family[0].family, names.join(", "));
    }
    table
}

fn aggregate_table() -> String {
    let names = |listings: Vec<aggregates::Listing>| {
        Vec::from_iter(listings.iter().map(|listing| with_aliases(listing.name, &listing.aliases))).join(", ")
    };
    table([
        ("Aggregates", names(aggregates::list())),
        ("Combinators", names(aggregates::combinators())),
        ("Functions on states", listed(aggregates::scalar::names())),
    ])
}

fn catalog_table() -> String {
    table([
        ("MergeTree engines", listed(Rule::ENGINES)),
        ("System tables", listed(system_table_names())),
        ("Formats", listed(Format::names())),
        ("Query settings", listed(Settings::names())),
        ("Table settings", listed(TableSettings::names())),
    ])
}

fn table<const N: usize>(rows: [(&str, String); N]) -> String {
    format!("| Kind | Names |\n|---|---|\n{}", rows.map(|(kind, names)| format!("| {kind} | {names} |\n")).concat())
}

#[test]
fn the_manual_lists_what_the_registries_hold() {
    let page = std::fs::read_to_string(PAGE).unwrap();
    let mut current = page.clone();
    for (name, list) in
        [("catalog", catalog_table()), ("aggregates", aggregate_table()), ("functions", function_table())]
    {
        let (start, end) = (format!("<!-- {name}: generated -->\n"), format!("<!-- {name}: end -->"));
        let (before, rest) = current.split_once(&start).expect("the page marks where the list starts");
        let (_, after) = rest.split_once(&end).expect("the page marks where the list ends");
        current = format!("{before}{start}{list}{end}{after}");
    }
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(PAGE, &current).unwrap();
    } else {
        assert!(page == current, "docs/supported.md is stale: run UPDATE_DOCS=1 cargo test --test supported");
    }
}
