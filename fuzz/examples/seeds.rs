//! Writes the inputs that a target starts from: `cargo run -p mergescope-fuzz --example seeds -- TARGET FOLDER`.

#[path = "../../engine/tests/aggregate_states/samples.rs"]
mod samples;

use std::fs;
use std::path::Path;

use mergescope_engine::database::Database;
use mergescope_engine::inspect::saved::Saved;
use mergescope_engine::sql::split_script;

const COLUMNS: &str = "d Date, t DateTime64(3), n Nullable(Decimal(9, 2)), s String, a Array(Int8), f Float32";
const ROWS: &str = "SELECT toDate(19000 + number) AS d, toDateTime64(d, 3) AS t, if(number = 1, NULL, number / 4) AS n, \
    'a,\"é' AS s, range(number) AS a, -1e9 * number AS f FROM numbers(3)";
/// Files as spreadsheets save them.
const SHEETS: [&str; 3] = [
    "\u{FEFF}sep=;\r\nDay;Price;Share\r\n31.01.2024;1.234,50 €;5%\r\n01.02.2024;−3,00 €;7%\r\nTotal;1.231,50 €;\r\n",
    "Report\n\nwhen,units,ok\n1/2/24 3:04 PM,\"1,200\",true\n12/31/24 11:59 AM,(3),FALSE\n",
    "2 Jan 2024\t007\t1e5\t2024-01-02T03:04:05.678+01:00\n15-Feb-24\t010\tNaN\t2024-01-02T03:04:05Z\n",
];

fn main() {
    let [_, target, folder] = &Vec::from_iter(std::env::args())[..] else { panic!("Give a target and a folder") };
    let seeds = match target.as_str() {
        "parser" => parser(),
        "states" => states(),
        "importers" => importers(),
        "links" => links(),
        "statements" => statements(),
        _ => panic!("There is no target {target}"),
    };
    fs::create_dir_all(folder).unwrap();
    for (index, seed) in seeds.iter().enumerate() {
        fs::write(format!("{folder}/seed-{index}"), seed).unwrap();
    }
}

fn parser() -> Vec<Vec<u8>> {
    let (cases, lists) = (cases(), texts(Path::new("tests/syntax"), "txt"));
    let statements = cases.iter().flat_map(|case| statements_of(case));
    statements.chain(lists.iter().flat_map(|list| list.lines())).map(Vec::from).collect()
}

fn states() -> Vec<Vec<u8>> {
    let seed = |call, rows| {
        let (function, states) = samples::states_of(&samples::query(call, 0, rows, 2));
        let name = function.state_type_name();
        let heading = format!("{}\n", &name["AggregateFunction(".len()..name.len() - 1]);
        heading.bytes().chain((0..states.rows()).flat_map(|row| samples::bytes_of(&*states, row))).collect()
    };
    samples::all_calls().flat_map(|call| [1, 8, 80, 600].map(|rows| seed(call, rows))).collect()
}

fn importers() -> Vec<Vec<u8>> {
    let mut seeds = Vec::from_iter(SHEETS.map(|sheet| format!("auto a Date, b Float64, c String\n{sheet}")));
    for format in
        ["CSV", "CSVWithNames", "TSVWithNamesAndTypes", "TSVRaw", "JSONEachRow", "JSONCompactEachRow", "Values"]
    {
        let rows = Database::default().query(ROWS, format).unwrap();
        seeds.push(format!("{format} {COLUMNS}\n{}", String::from_utf8_lossy(&rows)));
    }
    for case in cases() {
        let mut database = Database::default();
        for sql in statements_of(&case) {
            _ = sql.starts_with("CREATE").then(|| database.query(sql, "TSV"));
            seeds.extend(inline_rows(sql, &mut database));
        }
    }
    seeds.into_iter().map(Vec::from).collect()
}

/// An insert with a `FORMAT`, as an input of the `importers` target.
fn inline_rows(sql: &str, database: &mut Database) -> Option<String> {
    let (table, rest) = sql.strip_prefix("INSERT INTO ")?.split_once(" FORMAT ")?;
    let (format, rows) = rest.split_once([' ', '\n'])?;
    let described = String::from_utf8(database.query(&format!("DESCRIBE {table}"), "TSVRaw").ok()?).ok()?;
    let columns = described.lines().map(|line| Vec::from_iter(line.split('\t').take(2)).join(" "));
    Some(format!("{format} {}\n{rows}", Vec::from_iter(columns).join(", ")))
}

fn links() -> Vec<Vec<u8>> {
    let files =
        texts(Path::new("web/lessons"), "md").into_iter().chain(cases().into_iter().filter(|it| it.len() < 1000));
    let forms = |text: String| {
        let saved = Saved::from_text("seed", &text).unwrap();
        [saved.to_link().unwrap(), saved.to_record(), saved.to_file(), text]
    };
    files.flat_map(forms).map(Vec::from).collect()
}

/// Each query that needs no table alone, and each other statement after those that changed the database before it.
fn statements() -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    for case in cases() {
        let (mut database, mut changes) = (Database::default(), String::new());
        for sql in statements_of(&case) {
            let stands_alone = Database::default().start(sql).finish().result.is_ok();
            seeds.push(format!("{}{sql}", if stands_alone { "" } else { &changes }).into_bytes());
            if database.query(sql, "TSVWithNames").is_ok_and(|answer| answer.is_empty()) {
                changes += &format!("{sql};\n");
            }
        }
    }
    seeds
}

fn statements_of(script: &str) -> impl Iterator<Item = &str> {
    split_script(script).into_iter().map(|span| &script[span.range()])
}

fn cases() -> Vec<String> {
    texts(Path::new("tests/cases"), "sql")
}

fn texts(path: &Path, extension: &str) -> Vec<String> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| texts(&entry.unwrap().path(), extension)).collect(),
        Err(_) if path.extension().is_some_and(|it| it == extension) => vec![fs::read_to_string(path).unwrap()],
        Err(_) => Vec::new(),
    }
}
