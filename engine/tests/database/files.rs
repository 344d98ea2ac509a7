//! `file()`: files as people save them, what must be asked about, and what must be refused.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use mergescope_engine::database::Database;
use mergescope_engine::error::Error;
use proptest::prelude::*;

use super::{run, seeded};

const CLEAN: &str = "day,shop,units,price\n2024-01-02,\"Paris, Nord\",1200,1234.5\n2024-02-15,Zürich,-3,0.25\n";
const ROWS: &str = "2024-01-02\tParis, Nord\t1200\t1234.5\n2024-02-15\tZürich\t-3\t0.25\n";
const TABLE: &str =
    "CREATE TABLE t (day Date, shop String, units Int16, price Float64) ENGINE = MergeTree ORDER BY day";
const ALL: &str = "SELECT * FROM file('f')";

fn with_file(contents: impl AsRef<[u8]>) -> Database {
    let mut database = Database::default();
    database.files.insert("f", contents.as_ref().to_vec());
    database
}

fn read(contents: impl AsRef<[u8]>, sql: &str) -> String {
    run(&mut with_file(contents), sql)
}

fn failure(contents: impl AsRef<[u8]>, sql: &str) -> Error {
    with_file(contents).query(sql, "TSV").expect_err(sql)
}

fn assert_says(error: &Error, words: &[&str]) {
    assert!(words.iter().all(|word| error.message().contains(word)), "{error}");
}

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn saved_forms_load_as_the_clean_one() {
    let forms = [
        CLEAN.to_owned(),
        format!("\u{FEFF}{}", CLEAN.replace('\n', "\r\n")),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', ",\n  \n,,,,\n"),
        CLEAN.replace("day,shop,units,price", "DAY ,Shop ,Units,PRICE"),
        format!("Sales report\n\n{CLEAN}"),
        format!("Sales,,,\nExported:,2024-03-01,,\n,,,\n{CLEAN}"),
        CLEAN.replace("day,shop,units,price\n", ""),
        "day, shop, units, price\n2 Jan 2024, \"Paris, Nord\", \"1,200\", 1234.5\n15-Feb-24, Zürich, −3, 2.5e-1".into(),
        "sep=;\nday;shop;units;price\n02.01.2024;Paris, Nord;1.200;1.234,5\n15.02.2024;Zürich;-3;0,25\n".into(),
        "02/01/2024;Paris, Nord;1\u{A0}200;1234,5\n15/02/2024;Zürich;-3;0,25\n".into(),
        "day\tshop\tunits\tprice\n1/2/2024\tParis, Nord\t1200.0\t1,234.5\n2/15/2024\tZürich\t-3\t.25\n".into(),
        r#"{"day":"January 2, 2024","shop":"Paris, Nord","units":1200,"price":1234.5}
           {"price":0.25,"units":-3,"shop":"Z\u00fcrich","day":"2024/02/15"}"#
            .into(),
    ];
    for form in forms {
        assert_eq!(read(&form, ALL), ROWS, "{form}");
        assert_eq!(read(&form, &format!("{TABLE}; INSERT INTO t {ALL}; SELECT * FROM t")), ROWS, "{form}");
    }
    let (start, end) = CLEAN.split_at(30);
    assert_eq!(read([gzip(start), gzip(end)].concat(), ALL), ROWS);
}

#[test]
fn an_insert_matches_columns_by_name_and_fills_gaps_with_defaults() {
    let script = format!("CREATE TABLE t (unit_price UInt8, n UInt8 DEFAULT 7) ORDER BY (); INSERT INTO t {ALL}");
    assert_eq!(read("N,note,Unit Price\n1,a,2\n,b,3\n", &format!("{script}; SELECT * FROM t")), "2\t1\n3\t7\n");
    assert_says(&failure(CLEAN, "SELECT * FROM file('f', CSV, 'day Date, cost UInt8')"), &["no column cost"]);
}

#[test]
fn types_hold_every_value() {
    let file = "a,b,c,d,e,f,g,h\n1,1,007,TRUE,1950-01-31,2024-01-31 9:30 PM,18446744073709551615,1\n\
                n/a,1.234,12,false,,2024-01-31T10:00:00+02:00,1,many\n";
    let types = read(file, "SELECT * APPLY toTypeName FROM file('f') LIMIT 1").replace("Nullable", "");
    assert_eq!(types, "(Int64)\t(Float64)\t(String)\t(Bool)\t(Date32)\t(DateTime)\t(UInt64)\t(String)\n");
    let rows = "1\t1\t007\t2024-01-31 21:30:00\n\\N\t1.234\t12\t2024-01-31 08:00:00\n";
    assert_eq!(read(file, "SELECT a, b, c, f FROM file('f')"), rows);
    assert_eq!(read(r#"[{"a":[1,2],"b":{"c":1}},{"d":"5"}]"#, ALL), "[1,2]\t{\"c\":1}\t\\N\n[]\t\\N\t5\n");
}

#[test]
fn text_stays_as_it_is_written() {
    let tsv = "SELECT s FROM file('f', TSVWithNames) FORMAT TSVRaw";
    assert_eq!(read("s\tn\na\\tb\t1\n\"Hi\" he said\t2\n", tsv), "a\tb\n\"Hi\" he said\n");
    assert_eq!(read("s\tn\nC:\\temp\\data\t1\n\"5\"\" nail\"\t2\n", tsv), "C:\\temp\\data\n5\" nail\n");
    let json = r#"{"s":"a\/b\\n\"\t\b\f\r"}{"s":"\\u \u00e9\ud83d\ude00"}"#;
    assert_eq!(read(json, "SELECT s FROM file('f') FORMAT TSVRaw"), "a/b\\n\"\t\x08\x0C\r\n\\u é😀\n");
    assert_eq!(read("n,a,b\n1,10.100.200.100,+49123456\n", ALL), "1\t10.100.200.100\t+49123456\n");
    assert_eq!(read("s,n\n\" a\nb \",1\nNA,2\n", "SELECT s FROM file('f')"), " a\\nb \nNA\n");
}

#[test]
fn what_is_ambiguous_is_asked_and_a_setting_settles_it() {
    let cases = [
        (
            "d\n01/02/2024\n",
            "Line 2 of f has “01/02/2024”",
            "date_order",
            ["DMY", "2024-02-01\n", "MDY", "2024-01-02\n"],
        ),
        ("s;n\n\na;1.234\n", "Line 3 of f has “1.234”", "decimal_mark", [".", "a\t1.234\n", ",", "a\t1234\n"]),
        ("s,n\na,\"1,234\"\n", "Line 2 of f has “1,234”", "decimal_mark", [".", "a\t1234\n", ",", "a\t1.234\n"]),
        ("a,b\nc,d\n", "Line 1 of f has “a, b”", "first_row", ["names", "c\td\n", "data", "a\tb\nc\td\n"]),
        (
            "s,n\na,1\nTotal,1\n",
            "Line 3 of f has “Total”",
            "last_row",
            ["totals", "a\t1\n", "data", "a\t1\nTotal\t1\n"],
        ),
    ];
    for (file, place, setting, answers) in cases {
        let setting = format!("mergescope_file_{setting}");
        assert_says(&failure(file, ALL), &[place, &setting]);
        for answer in answers.chunks(2) {
            assert_eq!(read(file, &format!("{ALL} SETTINGS {setting} = '{}'", answer[0])), answer[1]);
        }
        assert_says(&failure(file, &format!("{ALL} SETTINGS {setting} = 'x'")), &["'x' is not an answer"]);
    }
}

#[test]
fn a_bad_value_is_reported_by_line_and_column() {
    let values = ["UInt8 256", "UInt8 -1", "Int32 1.5", "Float64 #DIV/0!", "Date 2023-02-29", "Date 1950-01-01"];
    for case in values.into_iter().chain(["DateTime 45293", "DateTime 2024-01-01 25:00", "Bool maybe", "Int8 n/a"]) {
        let (data_type, value) = case.split_once(' ').unwrap();
        let sql = format!("SELECT * FROM file('f', CSV, 's String, v {data_type}')");
        let error = failure(format!("s,v\r\n\"a\r\nb\",\r\n\r\nc,{value}\r\n"), &sql);
        assert_says(&error, &[value, "line 5 of f, column 2 (v)"]);
    }
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let cut = gzip(CLEAN)[..40].to_vec();
    let files: [(&[u8], &str); 8] = [
        (b"n,s\n1,a\n2\n3,c\n", "Line 3 of f has 1 field,"),
        (b"n,s\n1,a\n2,b,c\n3,c\n", "Line 3 of f has 3 fields"),
        (b"n,s\n1,\"a\n2,b\n", "Line 2 of f opens a quote"),
        (b"n,s\n1,Z\xFCrich\n", "Line 2 of f is not UTF-8"),
        (b"a,b\nkg,m\n1,2\n3,4\n", "Line 2 of f has words above numbers"),
        (b"{\"a\":1}\n{\"a\":\n", "Line 2 of f does not start a valid JSON"),
        (b"\n", "f is empty"),
        (&cut, "damaged gzip"),
    ];
    files.into_iter().for_each(|(file, cause)| assert_says(&failure(file, ALL), &[cause]));
    let missing = failure("", "SELECT * FROM file('other.csv')");
    assert_eq!((missing.code().number(), missing.subject()), (107, Some("other.csv")));
    assert_eq!(failure(CLEAN, "SELECT * FROM file('f', Parquet)").code().number(), 48);
}

/// With a structure, only the start of a long file is surveyed before it is read.
#[test]
fn rows_far_down_a_file_are_read_as_those_at_its_top() {
    let csv = ("k;n;d\n", "plain;1;2024-01-31\n", "CSVWithNames");
    let json = ("", "{\"k\":\"plain\",\"n\":1,\"d\":\"2024-01-31\"}\n", "JSONEachRow");
    let json_without_n = ("", "{\"k\":\"plain\",\"d\":\"2024-01-31\"}\n", "JSONEachRow");
    let cases = [
        (csv, "a;1.234;2024-01-02\nb;0,5;2024-01-02\n", "a\t1234\t2024-01-02\nb\t0.5\t2024-01-02\n"),
        (csv, "a;1.234;01/02/2024\nb;0.5;01/13/2024\n", "a\t1.234\t2024-01-02\nb\t0.5\t2024-01-13\n"),
        (csv, "Total;2;2024-01-02\na;3;2024-01-02;\n", "Total\t2\t2024-01-02\na\t3\t2024-01-02\n"),
        (csv, "a;1.234;2024-01-02\n", "mergescope_file_decimal_mark"),
        (csv, "a;1;01/02/2024\n", "mergescope_file_date_order"),
        (csv, "Total;2;2024-01-02\n", "mergescope_file_last_row"),
        (csv, "a;1\n", "has 2 fields"),
        (csv, "a;many;2024-01-02\n", "Cannot read 'many'"),
        (json, "{\"k\":\"a\",\"d\":\"01/02/2024\"}{\"k\":\"plain\",\"d\":\"31/01/2024\"}", "a\t0\t2024-02-01\n"),
        (json_without_n, "{\"k\":\"a\",\"n\":2,\"d\":\"2024-01-02\"}", "a\t2\t2024-01-02\n"),
    ];
    for ((header, plain, format), tail, expected) in cases {
        for rows in [3, 5000] {
            let mut database = with_file(format!("{header}{}{tail}", plain.repeat(rows)));
            let from = format!("FROM file('f', {format}, 'k String, n Float64, d Date')");
            match database.query(&format!("SELECT * {from} WHERE k != 'plain' SETTINGS max_block_size = 999"), "TSV") {
                Ok(answer) => assert_eq!(String::from_utf8_lossy(answer.as_ref()), expected, "{rows} rows, {tail}"),
                Err(error) => assert_says(&error, &[expected]),
            }
        }
    }
}

#[test]
fn a_survey_that_starts_midway_neither_drops_nor_repeats_rows() {
    let file = format!("k;n\n{}b;0,5\nTotal;20000,5\n", "a;1\n".repeat(20_000));
    let settings = "SETTINGS max_block_size = 999, mergescope_file_last_row = 'totals'";
    let sql = format!("SELECT count(), sum(n) FROM file('f', CSV, 'k String, n Float64') {settings}");
    assert_eq!(read(file, &sql), "20001\t20000.5\n");
}

#[test]
fn an_import_makes_all_its_parts_or_none() {
    let insert = format!("INSERT INTO t {ALL} SETTINGS max_block_size = 2, min_insert_block_size_rows = 2");
    let mut database = with_file("n\n1\n2\n3\n4\n500\n");
    run(&mut database, "CREATE TABLE t (n UInt8) ORDER BY n");
    assert_says(&database.query(&insert, "TSV").unwrap_err(), &["line 6"]);
    database.files.insert("f", b"n\n1\n2\n3\n4\n5\n".to_vec());
    let parts = run(&mut database, &format!("{insert}; SELECT name, rows FROM system.parts ORDER BY name"));
    assert_eq!(parts, "all_1_1_0\t2\nall_2_2_0\t2\nall_3_3_0\t1\n");
}

#[test]
fn reading_pauses_before_the_first_row_and_reports_progress() {
    let database = with_file(format!("a,b\n{}", "1,2\n".repeat(140_000)));
    let (mut job, mut seen) = (database.start("SELECT sum(a) FROM file('f')"), Vec::new());
    while job.step().is_none() {
        seen.push((job.progress().rows_read, job.progress().rows_to_read));
    }
    assert_eq!(seen[0], (0, 0));
    assert!(seen.iter().any(|&(read, all)| read > 0 && read < all && all == 140_000), "{seen:?}");
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_skimmed_file_reads_as_a_surveyed_one(
        tail in r#"((x|Total|);(1|1\.234|1,234|0,5|0\.5|1 200|n/a|);(2024-01-02|01/02/2024|13/02/2024|02/13/2024|);?\n){0,4}"#,
    ) {
        let answer = |gap: usize| {
            let mut database = with_file(format!("k;n;d\nx;1;2024-01-31\n{}x;2;2024-01-31\n{tail}", "\n".repeat(gap)));
            let sql = "SELECT * FROM file('f', CSVWithNames, 'k String, n Nullable(Float64), d Date')";
            database.query(sql, "TSV").map_err(|error| (error.code(), error.subject().map(str::to_owned)))
        };
        prop_assert_eq!(answer(70_000), answer(0));
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn no_file_panics(file in r#"(\PC|[0-9,;."\t\r\n /:eE\\{}\[\]−-]|1,2\n|31/01/24|Jan|total|sep=|\{"a":|\x{FEFF}){0,30}"#) {
        let mut database = with_file(file);
        for arguments in ["", ", TSV", ", JSONEachRow", ", CSV, 'a Date, b Int8'", ", TSVWithNames, 'a DateTime'"] {
            _ = database.query(&format!("SELECT * FROM file('f'{arguments})"), "TSV");
        }
    }
}
