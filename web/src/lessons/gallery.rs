//! The lessons that come with the playground.

use mergescope_engine::inspect::lessons::Lesson;
use mergescope_engine::inspect::saved::Saved;
use yew::prelude::*;

use super::phrases;
use crate::app::{App, use_app};
use crate::widgets::{Dialog, button, close_around};

macro_rules! lessons {
    ($($name:literal),+) => {
        [$(($name, include_str!(concat!("../../lessons/", $name, ".md")))),+]
    };
}

/// In the order of the course. A name is also the lesson's address, as in `#lesson=parts`, so it never changes.
const LESSONS: [(&str, &str); 16] = lessons![
    "parts",
    "granules",
    "views",
    "one-block",
    "summing",
    "average",
    "unique",
    "unmerged",
    "backfill",
    "mutations",
    "redelivery",
    "late-events",
    "cascades",
    "collapsing",
    "ttl",
    "too-many-parts"
];

/// The lesson that an address's fragment asks for, or why there is none. `None` if it asks for no lesson.
pub fn lesson_at(fragment: &str) -> Option<Result<Saved, String>> {
    let wanted = fragment.strip_prefix("lesson=")?;
    let lesson = LESSONS.iter().find(|(name, _)| *name == wanted).and_then(|(_, text)| Lesson::parse(text).ok());
    Some(lesson.map(|lesson| lesson.workspace()).ok_or_else(|| format!("There is no lesson named “{wanted}”.")))
}

#[component]
pub fn LessonGallery() -> Html {
    let (app, is_open) = (use_app(), use_state(|| false));
    let set_open = |on: bool| {
        let setter = is_open.setter();
        Callback::from(move |()| setter.set(on))
    };
    let entry = |lesson: Lesson| {
        let (title, summary) = (lesson.title.clone(), lesson.opening.text.first().map(phrases));
        let open = app.on_event(move |app, event: MouseEvent| {
            close_around(&event);
            app.open_workspace(lesson.workspace());
        });
        html! { <li><button type="button" class="choice" onclick={open}><strong>{title}</strong><span>{summary}</span></button></li> }
    };
    html! {
        <>
            {button("Lessons", set_open(true).reform(|_| ()))}
            if *is_open {
                <Dialog title="Lessons" onclose={set_open(false)}>
                    <p>{"Each takes a few minutes: predict, watch, then try it. It opens as a workspace of its own."}</p>
                    <ol class="lesson-gallery">{for all().map(entry)}</ol>
                </Dialog>
            }
        </>
    }
}

/// Nothing after the last lesson, or one from elsewhere.
pub fn next_button(app: &App, title: &str) -> Option<Html> {
    let next = all().skip_while(|lesson| lesson.title != title).nth(1)?;
    Some(
        button(format!("Next: {}", next.title), app.on(move |app| app.open_workspace(next.workspace())))
            .primary(true)
            .into(),
    )
}

fn all() -> impl Iterator<Item = Lesson> {
    LESSONS.iter().filter_map(|(_, text)| Lesson::parse(text).ok())
}
