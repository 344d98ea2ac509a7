//! A result as a file, and a query of the host page's own.

use super::Question;
use super::workspace::Moment;
use crate::bail;
use crate::database::{Outcome, Rows};
use crate::error::Result;
use crate::runtime::memory;
use crate::types::text::{Style, Writer};
use crate::types::{DataType, Value};

/// Without it, Excel reads UTF-8 in the system's own code page.
const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

crate::plain_data! {
    /// Asks for every row of the current step's result.
    #[derive(Copy)]
    pub enum ResultFile {
        /// For spreadsheets: a column for each of the result's, and no text that they would run.
        Csv,
        /// ClickHouse's own `JSON` format.
        Json,
    }

    /// Asks for the result of a statement on the database at the current step, which it leaves as it is.
    pub struct QueryText {
        pub sql: String,
        pub format: String,
    }
}

impl Question for ResultFile {
    type Answer = Vec<u8>;

    async fn answer(&self, moment: &Moment) -> Result<Vec<u8>> {
        let Ok(Some(rows)) = &moment.outcome.result else { bail!(BadArguments, "This step has no result") };
        match self {
            Self::Csv => for_spreadsheets(rows).await,
            Self::Json => {
                let result = Ok(Some(Rows { format: None, ..rows.clone() }));
                Outcome { result, ..Outcome::clone(&moment.outcome) }.write("JSON", 0.0)
            }
        }
    }
}

impl Question for QueryText {
    /// The text, or the code and message of the failure.
    type Answer = Result<Vec<u8>, (u16, String)>;

    async fn answer(&self, moment: &Moment) -> Result<Self::Answer> {
        let outcome = moment.database().start(&self.sql).await;
        Ok(outcome.write(&self.format, 0.0).map_err(|error| (error.code().number(), error.to_string())))
    }
}

async fn for_spreadsheets(rows: &Rows) -> Result<Vec<u8>> {
    let writers = rows.schema.iter().map(|field| Writer::new(&field.data_type, Style::Plain, &rows.environment));
    let writers: Vec<Writer> = writers.collect::<Result<_>>()?;
    let (mut out, mut cell) = (BYTE_ORDER_MARK.to_vec(), Vec::new());
    let end_field = |out: &mut Vec<u8>, column: usize| {
        out.extend_from_slice(if column + 1 < writers.len() { b"," } else { b"\r\n" });
    };
    for (column, field) in rows.schema.iter().enumerate() {
        write_text(field.name.as_bytes(), &mut out);
        end_field(&mut out, column);
    }
    for block in rows.blocks.iter().chain(&rows.totals) {
        memory::reserve(2 * out.len() as u64 + 4 * block.memory_bytes())?;
        for row in 0..block.rows {
            for (column, (field, writer)) in rows.schema.iter().zip(&writers).enumerate() {
                cell.clear();
                writer.write(&block.columns[column], row, &mut cell);
                match field.data_type.base() {
                    _ if field.data_type.is_nullable() && block.columns[column].value(row) == Value::Null => {}
                    DataType::AggregateFunction(_) => {
                        write_text(
                            cell.iter().map(|byte| format!("{byte:02X}")).collect::<String>().as_bytes(),
                            &mut out,
                        );
                    }
                    base if base.is_number() && cell != b"-inf" => out.extend_from_slice(&cell),
                    _ => write_text(&cell, &mut out),
                }
                end_field(&mut out, column);
            }
        }
        rows.environment.work.spend(block.rows).await?;
    }
    Ok(out)
}

/// A spreadsheet runs a cell that starts like a formula, quoted or not, unless an apostrophe comes first.
fn write_text(text: &[u8], out: &mut Vec<u8>) {
    out.push(b'"');
    if matches!(text.trim_ascii_start().first(), Some(b'=' | b'+' | b'-' | b'@')) || matches!(text, [b'\t' | b'\r', ..])
    {
        out.push(b'\'');
    }
    for &byte in text {
        out.extend(std::iter::repeat_n(byte, if byte == b'"' { 2 } else { 1 }));
    }
    out.push(b'"');
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::inspect::workspace::Workspace;

    fn file(sql: &str, kind: ResultFile) -> String {
        String::from_utf8(Workspace::running(sql).ask(kind)).unwrap()
    }

    #[test]
    fn text_stays_text_in_a_spreadsheet_and_numbers_stay_numbers() {
        let sql = r#"SELECT '=1+1' AS "@a", -5 AS n, ' -x' AS s, 'say "hi",' AS q, NULL AS z, (1, 'x') AS t, countState() AS c"#;
        let expected = "\u{FEFF}\"'@a\",\"n\",\"s\",\"q\",\"z\",\"t\",\"c\"\r\n\
                        \"'=1+1\",-5,\"' -x\",\"say \"\"hi\"\",\",,\"(1,'x')\",\"01\"\r\n";
        assert_eq!(file(sql, ResultFile::Csv), expected);
    }

    #[test]
    fn json_has_every_row_whatever_the_format_clause() {
        let json = file("SELECT number FROM numbers(250) FORMAT CSV", ResultFile::Json);
        assert_eq!(serde_json::from_str::<serde_json::Value>(&json).unwrap()["data"][249]["number"], 249);
    }
}
