//! A report as a compiler would print it.

use unicode_width::UnicodeWidthStr;

use super::history::opening;
use super::{Check, Differences, Place, Report, Scenario, Status, Verdict};
use crate::inspect::words;

impl Report {
    /// Everything but the passes, in the order of the script, and then a line of totals.
    pub fn to_text(&self, file: &str, script: &str) -> String {
        let source = Source { file, script };
        let mut entries: Vec<(usize, Vec<String>)> = Vec::new();
        for failure in &self.failures {
            let heading = source.heading(Some(&failure.place), &format!("error[{}]", failure.code), &failure.message);
            entries.push((failure.place.start, [vec![heading], source.excerpt(&failure.place)].concat()));
        }
        for advice in &self.advice {
            let heading =
                source.heading(Some(&advice.place), &format!("advice[{}]", advice.cause.name()), &advice.sentence);
            let fix = Vec::from_iter(advice.fix.iter().map(|fix| format!("fix: {}", fix.title)));
            entries.push((advice.place.start, [vec![heading], source.excerpt(&advice.place), fix].concat()));
        }
        for verdict in self.verdicts.iter().filter(|verdict| verdict.status != Status::Passed) {
            entries.push((verdict.place.as_ref().map_or(0, |place| place.start), source.verdict(verdict)));
        }
        entries.sort_by_key(|(start, _)| *start);
        let totals = [
            (self.failures.len(), words::count(self.failures.len(), "failed statement")),
            (self.count(Status::Found), words::count(self.count(Status::Found), "finding")),
            (self.advice.len(), words::count(self.advice.len(), "piece") + " of advice"),
            (self.count(Status::Unchecked), format!("{} not checked", self.count(Status::Unchecked))),
            (1, words::count(self.count(Status::Passed), "check") + " passed"),
        ];
        let totals = Vec::from_iter(totals.into_iter().filter(|(count, _)| *count > 0).map(|(_, text)| text));
        let entries = entries
            .into_iter()
            .map(|(_, lines)| Vec::from_iter(lines.iter().map(|line| printable(line))).join("\n    ") + "\n\n");
        String::from_iter(entries) + &format!("{file}: {}\n", totals.join(", "))
    }
}

struct Source<'a> {
    file: &'a str,
    script: &'a str,
}

impl Source<'_> {
    fn heading(&self, place: Option<&Place>, label: &str, text: &str) -> String {
        let at = place.map_or_else(String::new, |place| format!(":{}:{}", place.line, place.column));
        format!("{}{at}: {label}: {text}", self.file)
    }

    /// The line, or as much of it as is near, with the place underlined.
    fn excerpt(&self, place: &Place) -> Vec<String> {
        let (before, rest) = self.script.split_at(place.bytes.start);
        let before = before.rsplit('\n').next().unwrap_or_default();
        let before = before
            .char_indices()
            .nth_back(40)
            .map_or_else(|| before.to_owned(), |(start, _)| format!("…{}", &before[start..]));
        let rest = words::shorten(rest.lines().next().unwrap_or_default(), 70);
        let marked = rest.get(..place.bytes.len()).unwrap_or(&rest);
        let underline = " ".repeat(printable(&before).width()) + &"^".repeat(marked.width().max(1));
        vec![before + &rest, underline]
    }

    fn verdict(&self, verdict: &Verdict) -> Vec<String> {
        let label = format!(
            "{}[{}]",
            if verdict.status == Status::Found { "finding" } else { "unchecked" },
            verdict.check.name()
        );
        let subject = if verdict.check == Check::Merges { opening(&verdict.subject) } else { verdict.subject.clone() };
        let mut lines = vec![self.heading(verdict.place.as_ref(), &label, &format!("{subject}: {}", verdict.headline))];
        lines.extend(verdict.notes.iter().cloned());
        lines.extend(verdict.differences.iter().flat_map(differences));
        for parting in &verdict.partings {
            lines.push(self.heading(
                parting.place.as_ref(),
                &format!("cause[{}]", parting.cause.name()),
                &parting.sentence,
            ));
            lines.push(format!("  {}", parting.statement));
        }
        lines.extend(verdict.example.iter().flat_map(|example| scenario(example, verdict.check == Check::Batching)));
        lines
    }
}

fn differences(differences: &Differences) -> Vec<String> {
    let header = [differences.keys.clone(), ["column", "should be", "is"].map(str::to_owned).to_vec()].concat();
    let rows = differences.rows.iter().map(|row| {
        [
            row.key.clone(),
            vec![row.column.clone().unwrap_or_else(|| "(rows)".to_owned()), row.expected.clone(), row.actual.clone()],
        ]
        .concat()
    });
    let hidden = differences.count.saturating_sub(super::compare::SHOWN_KEYS);
    let mut lines = table(header, rows.collect());
    lines.extend((hidden > 0).then(|| format!("  and {} more", words::number(hidden as u64))));
    lines
}

fn scenario(scenario: &Scenario, shows_query: bool) -> Vec<String> {
    let mut lines = vec![format!("{}:", scenario.title)];
    for addition in &scenario.additions {
        lines.push(format!("  -- after line {}", addition.line));
        lines.extend(addition.sql.lines().map(|line| format!("  {line}")));
    }
    lines.extend(shows_query.then(|| format!("  {};", scenario.query)));
    let answer = &scenario.answer;
    lines.extend(table(answer.columns.clone(), answer.rows.clone()));
    lines.extend(
        (answer.count == 0 || answer.rows.len() < answer.count)
            .then(|| format!("  ({} in all)", words::count(answer.count, "row"))),
    );
    lines
}

fn table(header: Vec<String>, mut rows: Vec<Vec<String>>) -> Vec<String> {
    rows.insert(0, header);
    let width = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let line = |row: &Vec<String>| {
        let cells =
            row.iter().enumerate().map(|(column, cell)| format!("{cell}{}", " ".repeat(width(column) - cell.width())));
        format!("  | {}", Vec::from_iter(cells).join(" | ").trim_end())
    };
    rows.iter().map(line).collect()
}

/// A script's control characters must not reach a terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
