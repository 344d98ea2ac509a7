use super::*;
use crate::inspect::workspace::Workspace;

fn bundled() -> Vec<Lesson> {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../web/lessons")).unwrap();
    folder.map(|file| Lesson::parse(&std::fs::read_to_string(file.unwrap().path()).unwrap()).unwrap()).collect()
}

fn plain(paragraph: &Paragraph) -> String {
    paragraph.iter().map(|(Phrase::Plain(text) | Phrase::Code(text) | Phrase::Bold(text))| text.as_str()).collect()
}

#[test]
fn every_lesson_plays_through() {
    let lessons = bundled();
    assert_eq!(lessons.len(), 16);
    for lesson in lessons {
        let title = &lesson.title;
        assert!([&lesson.answer, &lesson.hint, &lesson.takeaway].iter().all(|it| !it.text.is_empty()), "{title}");
        let mut workspace = Workspace::new(|| 0.0);
        let mut run = |document: &Document| {
            let scene = workspace.go(document);
            assert!(
                scene.position == document.script.steps().len() && scene.report.failure.is_none(),
                "{title}: {scene:?}"
            );
            let is_met = workspace.ask(GoalOf(lesson.goal.sql.clone())).iter().all(|item| item.is_met);
            (String::from_utf8(workspace.moment().outcome.write("TSV", 0.0).unwrap()).unwrap(), is_met)
        };

        let opened = lesson.workspace().document();
        assert!(!run(&opened).1 && !lesson.is_revealed_in(&opened), "{title}");
        assert_eq!(Lesson::in_setup(&opened.setup).unwrap().choices, lesson.choices);

        let predicted = opened.with_statements(usize::MAX, &lesson.prediction.sql);
        let (result, is_met) = run(&predicted);
        assert!(!is_met && lesson.is_revealed_in(&predicted), "{title}");
        for choice in &lesson.choices {
            let says_the_result = plain(&choice.text).starts_with(&format!("{}:", result.trim_end()));
            assert_eq!(says_the_result, choice.is_right, "{title}: the engine gives {result}");
        }

        assert!(run(&predicted.with_statements(usize::MAX, &lesson.solution.sql)).1, "{title}");
    }
}

#[test]
fn a_file_saved_on_windows_reads_the_same_and_markup_stays_text() {
    let text = "# T\n\nA <b>\n**c** `d**`\n\n## predict\n- [X] yes\n## Goal\n```sql\nSELECT 1\n```\n";
    let lesson = Lesson::parse(&format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap();
    let (plain, bold, code) = (Phrase::Plain, Phrase::Bold, Phrase::Code);
    assert_eq!(
        lesson.opening.text,
        [[plain("A <b> ".into()), bold("c".into()), plain(" ".into()), code("d**".into())]]
    );
    assert_eq!(lesson.goal, Lesson::parse(text).unwrap().goal);
}

#[test]
fn an_incomplete_lesson_says_what_it_lacks() {
    for (text, lack) in [
        ("Hello", "its title"),
        ("# T\n## Goal", "## Predict"),
        ("# T\n## Predict\n- [ ] no\n## Goal", "[x]"),
        ("# T\n## Predict\n- [x] yes\n## Goal", "a SELECT"),
        ("# T\n## Predict\n- [x] yes\n## Goal\n```\nDROP TABLE t\n```", "goal"),
    ] {
        assert!(Lesson::parse(text).unwrap_err().message().contains(lack), "{text}");
    }
}

#[test]
fn a_lesson_past_the_limit_is_refused_by_name() {
    let refusal = Lesson::parse(&"words ".repeat(20_000)).unwrap_err().to_string();
    assert!(refusal.contains("64 KiB"), "{refusal}");
}
