//! A script, and how far into it the user has asked to run.

use std::ops::Range;
use std::rc::Rc;

use super::{EXPECTED_TO_FAIL, Script};

/// All there is to a workspace: the database is a function of this.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Document {
    /// Statements that run first, and are not shown.
    pub setup: Rc<str>,
    pub script: Rc<Script>,
    /// Steps that end by this offset are to run. Unlike a count of steps, it keeps its place while a half-typed quote
    /// joins statements together.
    reach: usize,
}

crate::plain_data! {
    /// Text to put in place of some bytes of the script.
    pub struct Edit {
        pub range: Range<usize>,
        pub text: String,
    }
}

impl Document {
    /// A document that runs to its end.
    pub fn new(setup: &str, script: &str) -> Self {
        // The editor knows only one kind of line break, and offsets must mean the same there as here.
        let script = script.replace("\r\n", "\n").replace('\r', "\n");
        Self { setup: setup.into(), reach: script.len(), script: Rc::new(Script::new(script)) }.at(usize::MAX)
    }

    /// How many steps are to run.
    pub fn position(&self) -> usize {
        self.script.steps().partition_point(|step| step.range.end <= self.reach)
    }

    pub fn at(&self, position: usize) -> Self {
        let steps = self.script.steps();
        let reach = steps[..position.min(steps.len())].last().map_or(0, |step| step.range.end);
        Self { reach, ..self.clone() }
    }

    /// The script up to the end of the last step that is to run.
    pub fn text_to_run(&self) -> &str {
        &self.script.text()[..self.at(self.position()).reach]
    }

    /// An edit before the position is replayed. Text that replaces the position's own step waits to be run.
    pub fn edited(&self, edit: &Edit) -> Self {
        let old = self.script.text();
        let (Some(head), Some(tail)) = (old.get(..edit.range.start), old.get(edit.range.end..)) else {
            return self.clone();
        };
        let reach = if edit.range.end < self.reach {
            self.reach - edit.range.len() + edit.text.len()
        } else {
            self.reach.min(edit.range.start)
        };
        Self { setup: self.setup.clone(), script: Rc::new(Script::new([head, &edit.text, tail].concat())), reach }
    }

    /// Like [`Document::edited`], for the fix of a failing step: the run goes at least to the end of the new text.
    pub fn mended(&self, edit: &Edit) -> Self {
        let edited = self.edited(edit);
        Self { reach: edited.reach.max(edit.range.start + edit.text.len()), ..edited }
    }

    /// Puts statements after the first `position` steps, and runs to their end. Later steps stay where they are.
    pub fn with_statements(&self, position: usize, sql: &str) -> Self {
        let text = self.script.text();
        let end = self.at(position).reach;
        if end == 0 {
            let gap = if text.is_empty() { "\n" } else { "\n\n" };
            return Self { reach: sql.len(), ..self.edited(&Edit::insert(0, format!("{sql}{gap}"))) };
        }
        if !text[..end].ends_with(';') {
            return self.edited(&Edit::insert(end, ";")).with_statements_at(end + 1, sql);
        }
        self.with_statements_at(end, sql)
    }

    /// Marks a step so that runs go on past its failure.
    pub fn expecting_failure_of(&self, index: usize) -> Self {
        let Some(step) = self.script.steps().get(index) else { return self.clone() };
        let before = &self.script.text()[..step.range.start];
        let line_break = if before.is_empty() || before.ends_with('\n') { "" } else { "\n" };
        self.edited(&Edit::insert(step.range.start, format!("{line_break}{EXPECTED_TO_FAIL}\n")))
    }

    fn with_statements_at(&self, end: usize, sql: &str) -> Self {
        // A comment that trails the previous statement stays on its line.
        let line = self.script.text()[end..].split('\n').next().unwrap_or_default();
        let offset = if line.trim().is_empty() || line.trim().starts_with("--") { end + line.len() } else { end };
        let addition = format!("\n\n{sql}");
        Self { reach: offset + addition.len(), ..self.edited(&Edit::insert(offset, addition)) }
    }
}

impl Edit {
    pub fn insert(offset: usize, text: impl Into<String>) -> Self {
        Self { range: offset..offset, text: text.into() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn replace(document: &Document, old: &str, new: &str) -> Document {
        let start = document.script.text().find(old).unwrap();
        document.edited(&Edit { range: start..start + old.len(), text: new.into() })
    }

    #[test]
    fn a_scheduled_merge_and_its_wait_are_one_step() {
        let document =
            Document::new("", "SYSTEM SCHEDULE MERGE t PARTS 'a', 'b';\nsystem sync merges t; SYSTEM SYNC MERGES t");
        let sizes: Vec<usize> = document.script.steps().iter().map(|step| step.statements.len()).collect();
        assert_eq!(sizes, [2, 1]);
    }

    #[test]
    fn the_position_outlives_a_half_typed_quote() {
        let document = Document::new("", "SELECT 1; SELECT 2; SELECT 3; SELECT 4;").at(3);
        let open = replace(&document, "2", "'two");
        assert_eq!(open.position(), 1);
        assert_eq!(replace(&open, "two", "two'").position(), 3);
    }

    #[test]
    fn text_pasted_over_the_script_waits_to_be_run() {
        let document = Document::new("", "SELECT 1;");
        assert_eq!(replace(&document, "SELECT 1;", "SELECT 2; SELECT 3;").position(), 0);
    }

    #[test]
    fn a_click_in_the_past_keeps_later_steps() {
        let document = Document::new("", "SELECT 1; -- one\nSELECT 3;").with_statements(1, "SELECT 2;");
        assert_eq!(document.script.text(), "SELECT 1; -- one\n\nSELECT 2;\nSELECT 3;");
        assert_eq!(document.position(), 2);
    }

    #[test]
    fn a_click_closes_the_statement_before_it() {
        let document = Document::new("", "SELECT 1 -- one").with_statements(1, "SELECT 2;");
        assert_eq!(document.script.text(), "SELECT 1; -- one\n\nSELECT 2;");
        assert_eq!(document.position(), 2);
    }

    #[test]
    fn only_the_marked_step_is_expected_to_fail() {
        let document = Document::new("", "SELECT 1; SELECT x; SELECT 3;").expecting_failure_of(1);
        let marks: Vec<bool> = document.script.steps().iter().map(|step| step.expected_to_fail).collect();
        assert_eq!((marks, document.position()), (vec![false, true, false], 3));
    }
}
