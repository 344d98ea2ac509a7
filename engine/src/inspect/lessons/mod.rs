//! Lessons: Markdown files that ask for a prediction, and then set a goal that the engine checks.

mod markdown;
#[cfg(test)]
mod tests;

pub use markdown::{Paragraph, Phrase};
use markdown::{Section, sections};

use super::Question;
use super::saved::Saved;
use super::script::Document;
use super::workspace::Moment;
use crate::error::Result;
use crate::sql::{column_name, parse_query, split_script};
use crate::{bail, error};

/// Starts each line of a lesson in a document's set-up, so that links, files and autosave carry the lesson along.
const IN_SETUP: &str = "--| ";

#[derive(Debug, Clone, PartialEq)]
pub struct Lesson {
    pub title: String,
    /// Its text is the introduction, and its SQL the script that the lesson opens with.
    pub opening: Passage,
    /// Its SQL runs once the learner has chosen, to show what really happens.
    pub prediction: Passage,
    pub choices: Vec<Choice>,
    pub answer: Passage,
    /// Each statement of its SQL gives one value, true once that part of the goal is met, and names it by its alias.
    pub goal: Passage,
    pub hint: Passage,
    pub solution: Passage,
    pub takeaway: Passage,
    markdown: String,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Passage {
    pub text: Vec<Paragraph>,
    pub sql: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Choice {
    pub text: Paragraph,
    pub is_right: bool,
}

/// The page draws all of a lesson at once.
const MAX_LESSON_KIB: usize = 64;

crate::plain_data! {
    /// Asks how far the database on show is from a goal, given as the goal's SQL.
    pub struct GoalOf(pub String);

    pub struct GoalItem {
        pub label: String,
        pub is_met: bool,
    }
}

impl Lesson {
    pub fn parse(markdown: &str) -> Result<Self> {
        if markdown.len() > MAX_LESSON_KIB << 10 {
            bail!(LimitExceeded, "The lesson is longer than Mergescope's limit of {MAX_LESSON_KIB} KiB");
        }
        let mut sections = sections(markdown).into_iter();
        let Some(Section { heading: title, passage: opening, .. }) = sections.next() else {
            bail!(BadArguments, "A lesson starts with its title, as in \"# Parts\"")
        };
        let sections: Vec<Section> = sections.collect();
        let find = |heading: &str| sections.iter().find(|section| section.heading.eq_ignore_ascii_case(heading));
        let optional = |heading| find(heading).map(|section| section.passage.clone()).unwrap_or_default();
        let required =
            |heading| find(heading).ok_or_else(|| error!(BadArguments, "The lesson has no \"## {heading}\" section"));
        let (prediction, goal) = (required("Predict")?, required("Goal")?.passage.clone());
        if !prediction.choices.iter().any(|choice| choice.is_right) {
            bail!(BadArguments, "The lesson's Predict section needs choices, with the right one marked \"- [x]\"");
        }
        let checks = split_script(&goal.sql);
        if checks.is_empty() {
            bail!(BadArguments, "The lesson's Goal section needs an SQL block with a SELECT for each thing to check");
        }
        for check in checks {
            parse_query(&goal.sql[check.range()])
                .map_err(|error| error.without_span().during("reading the lesson's goal"))?;
        }
        Ok(Self {
            title,
            opening,
            prediction: prediction.passage.clone(),
            choices: prediction.choices.clone(),
            answer: optional("Answer"),
            goal,
            hint: optional("Hint"),
            solution: optional("Solution"),
            takeaway: optional("Takeaway"),
            markdown: markdown.to_owned(),
        })
    }

    /// The lesson that a document was opened from.
    pub fn in_setup(setup: &str) -> Option<Self> {
        let lines: Vec<&str> = setup
            .lines()
            .filter_map(|line| line.strip_prefix(IN_SETUP.trim_end()))
            .map(|line| line.strip_prefix(' ').unwrap_or(line))
            .collect();
        Self::parse(&lines.join("\n")).ok()
    }

    /// The lesson as it opens.
    pub fn workspace(&self) -> Saved {
        Saved::new(&self.title, &Document::new(&self.setup(), &format!("{}\n", self.opening.sql)), 0)
    }

    /// The lesson as SQL comments.
    pub fn setup(&self) -> String {
        self.markdown.lines().flat_map(|line| line.split('\r')).map(|line| format!("{IN_SETUP}{line}\n")).collect()
    }

    /// Whether the prediction's SQL is in the script, so that there is nothing left to predict.
    pub fn is_revealed_in(&self, document: &Document) -> bool {
        !self.prediction.sql.is_empty() && document.script.text().contains(&self.prediction.sql)
    }
}

impl Question for GoalOf {
    type Answer = Vec<GoalItem>;

    /// A check that fails, as when its table is yet to be made, is not met.
    async fn answer(&self, moment: &Moment) -> Result<Vec<GoalItem>> {
        let mut items = Vec::new();
        for check in split_script(&self.0).into_iter().map(|span| &self.0[span.range()]) {
            let label = parse_query(check)?.first_select().items.first().map(column_name).unwrap_or_default();
            let rows = moment.database().start(check).await.result.ok().flatten();
            let first_cell = rows.and_then(|rows| Some(rows.blocks.first()?.columns.first()?.value(0)));
            items.push(GoalItem { label, is_met: first_cell.is_some_and(|cell| cell.to::<f64>() != 0.0) });
        }
        Ok(items)
    }
}
