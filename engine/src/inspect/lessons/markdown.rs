//! The little of Markdown that lessons use: headings, paragraphs, SQL blocks, task lists, `code` and **bold**. Anything
//! else, HTML included, stays text.

use super::{Choice, Passage};

pub type Paragraph = Vec<Phrase>;

#[derive(Debug, Clone, PartialEq)]
pub enum Phrase {
    Plain(String),
    Code(String),
    Bold(String),
}

#[derive(Default)]
pub struct Section {
    pub heading: String,
    pub passage: Passage,
    pub choices: Vec<Choice>,
}

/// What stands before the first heading is left out.
pub fn sections(markdown: &str) -> Vec<Section> {
    let mut sections = vec![Section::default()];
    let mut lines = markdown.trim_start_matches('\u{feff}').lines().map(str::trim_end).peekable();
    while let Some(line) = lines.next() {
        let last = sections.len() - 1;
        let Section { passage, choices, .. } = &mut sections[last];
        if let Some(heading) = line.strip_prefix("## ").or(line.strip_prefix("# ")) {
            sections.push(Section { heading: heading.trim().to_owned(), ..Section::default() });
        } else if line.starts_with("```") {
            let block = Vec::from_iter(lines.by_ref().take_while(|line| !line.starts_with("```"))).join("\n");
            passage.sql = format!("{}\n\n{block}", passage.sql).trim().to_owned();
        } else if let Some((mark, text)) = line.strip_prefix("- [").and_then(|rest| rest.split_once("] ")) {
            choices.push(Choice { text: phrases(text), is_right: mark.eq_ignore_ascii_case("x") });
        } else if !line.is_empty() {
            let continues =
                |line: &&str| !line.is_empty() && !["#", "```", "- ["].iter().any(|start| line.starts_with(start));
            let rest = std::iter::from_fn(|| lines.next_if(continues));
            passage.text.push(phrases(&Vec::from_iter([line].into_iter().chain(rest)).join(" ")));
        }
    }
    sections.split_off(1)
}

fn phrases(text: &str) -> Paragraph {
    let mut phrases = Vec::new();
    for (index, piece) in text.split('`').enumerate() {
        if index % 2 == 1 {
            phrases.push(Phrase::Code(piece.to_owned()));
        } else {
            let styles = [Phrase::Plain, Phrase::Bold].into_iter().cycle();
            phrases.extend(
                piece
                    .split("**")
                    .zip(styles)
                    .filter(|(text, _)| !text.is_empty())
                    .map(|(text, style)| style(text.to_owned())),
            );
        }
    }
    phrases
}
