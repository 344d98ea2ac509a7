//! Keeps the manual's list of functions equal to the registry. `UPDATE_DOCS=1 cargo test --test function_list` rewrites it.

use mergescope_engine::functions::list;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/supported.md");
const START: &str = "<!-- functions: generated -->\n";
const END: &str = "<!-- functions: end -->";

fn table() -> String {
    let mut table = String::from("| Family | Functions (aliases in brackets) |\n|---|---|\n");
    for family in list().chunk_by(|left, right| left.family == right.family) {
        let mut names = Vec::from_iter(family.iter().filter(|listing| !listing.name.starts_with('_')).map(|listing| {
            let aliases = if listing.aliases.is_empty() {
                String::new()
            } else {
                format!(" (`{}`)", listing.aliases.join("`, `"))
            };
            format!("`{}`{aliases}", listing.name)
        }));
        names.sort_by_key(|name| name.to_lowercase());
        table += &format!("| {} | {} |\n", family[0].family, names.join(", "));
    }
    table
}

#[test]
fn the_manual_lists_every_function() {
    let page = std::fs::read_to_string(PAGE).unwrap();
    let (before, rest) = page.split_once(START).expect("the page marks where the list starts");
    let (_, after) = rest.split_once(END).expect("the page marks where the list ends");
    let current = format!("{before}{START}{}{END}{after}", table());
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(PAGE, &current).unwrap();
    } else {
        assert!(page == current, "docs/supported.md is stale: run UPDATE_DOCS=1 cargo test --test function_list");
    }
}
