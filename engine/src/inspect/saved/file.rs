//! A `.sql` file: plain SQL, in which two comments hold the step and mark off the set-up.

use super::{FORMAT, Saved, Unreadable, check_format, with_last_semicolon};
use crate::inspect::lessons::Lesson;

const HEADING: &str = "-- Mergescope workspace, format ";
const STEP: &str = ", at step ";
const END_OF_SETUP: &str = "\n-- End of the set-up\n";

impl Saved {
    pub fn to_file(&self) -> String {
        format!("{HEADING}{FORMAT}{STEP}{}\n{}", self.step, self.to_text())
    }

    /// The set-up and the script, without the heading.
    pub fn to_text(&self) -> String {
        format!("{}{END_OF_SETUP}\n{}", with_last_semicolon(&self.setup), self.script)
    }

    pub fn from_file(name: &str, bytes: &[u8]) -> Result<Self, Unreadable> {
        let line_at = |offset: usize| 1 + bytes[..offset].iter().filter(|&&byte| byte == b'\n').count();
        let text = str::from_utf8(bytes).map_err(|error| Unreadable::NotUtf8(line_at(error.valid_up_to())))?;
        Self::from_text(name.strip_suffix(".sql").unwrap_or(name), text)
    }

    /// Takes a lesson, or any SQL. Without the heading it runs to its end, and without the other comment it has no set-up.
    pub fn from_text(name: &str, text: &str) -> Result<Self, Unreadable> {
        let text = text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n");
        // SQL may open with a `#` comment too, but has no sections.
        if text.starts_with("# ") && text.to_lowercase().contains("\n## predict") {
            return Lesson::parse(&text)
                .map(|lesson| lesson.workspace())
                .map_err(|error| Unreadable::Lesson(error.message().to_owned()));
        }
        let (heading, rest) = text.strip_prefix(HEADING).and_then(|rest| rest.split_once('\n')).unwrap_or(("", &text));
        heading.split(',').next().and_then(|format| format.parse().ok()).map_or(Ok(()), check_format)?;
        let step = heading.split_once(STEP).and_then(|(_, step)| step.parse().ok()).unwrap_or(u32::MAX);
        let (setup, script) = match rest.split_once(END_OF_SETUP) {
            Some((setup, script)) => (setup, script.strip_prefix('\n').unwrap_or(script)),
            None => ("", rest),
        };
        Ok(Self { name: name.to_owned(), setup: setup.to_owned(), script: script.to_owned(), step, frame: 0 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Files outlive releases: add to this test, and never change it.
    #[test]
    fn a_file_in_format_1_opens_also_as_windows_saves_it() {
        let file =
            "-- Mergescope workspace, format 1, at step 1\nSET a = 1;\n-- End of the set-up\n\nSELECT 1;\nSELECT 2;";
        let (setup, script) = ("SET a = 1;".into(), "SELECT 1;\nSELECT 2;".into());
        let saved = Saved { name: "x".into(), setup, script, step: 1, frame: 0 };
        assert_eq!(saved.to_file(), file);
        for text in [file, &format!("\u{FEFF}{}", file.replace('\n', "\r\n"))] {
            assert_eq!(Saved::from_file("x.sql", text.as_bytes()).as_ref(), Ok(&saved));
        }
    }

    #[test]
    fn other_sql_runs_to_its_end() {
        assert_eq!(Saved::from_file("x.sql", b"SELECT 1; SELECT 2").unwrap().document().position(), 2);
    }

    #[test]
    fn what_cannot_be_read_says_why() {
        assert_eq!(Saved::from_file("x", b"SELECT 1;\nSELECT 'caf\xE9'"), Err(Unreadable::NotUtf8(2)));
        assert_eq!(Saved::from_file("x", b"-- Mergescope workspace, format 7, new\n"), Err(Unreadable::Newer(7)));
    }
}
