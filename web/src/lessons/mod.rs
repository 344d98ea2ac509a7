//! The lesson that a workspace was opened from: predict, see the answer, then reach a goal.

mod gallery;

use std::rc::Rc;

use mergescope_engine::inspect::lessons::{GoalOf, Lesson, Paragraph, Passage, Phrase};
use yew::prelude::*;

pub use gallery::{LessonGallery, lesson_at};

use crate::app::{App, use_answer, use_app, use_select};
use crate::widgets::button;

#[derive(Properties, PartialEq)]
struct LessonProps {
    lesson: Rc<Lesson>,
}

#[component]
pub fn LessonPane() -> Html {
    let (setup, opened) = use_select(|state| (state.document.setup.clone(), state.workspace.opened));
    let lesson = use_memo(setup, |setup| Lesson::in_setup(setup).map(Rc::new));
    let Some(lesson) = (*lesson).clone() else { return Html::default() };
    html! {
        <section class="lesson" aria-label="Lesson" tabindex="0">
            <h2><small>{"Lesson"}</small>{" "}{&lesson.title}</h2>
            <Stages key={opened} {lesson} />
        </section>
    }
}

#[component]
fn Stages(LessonProps { lesson }: &LessonProps) -> Html {
    let (app, chosen, has_read_answer, root) =
        (use_app(), use_state(|| None::<usize>), use_state(|| false), use_node_ref());
    let revealed = lesson.clone();
    let is_revealed = use_select(move |state| revealed.is_revealed_in(&state.document));
    // Each stage replaces the button that led to it, so the focus would otherwise fall back to the page.
    use_effect_with((root.clone(), *chosen, *has_read_answer), |(root, chosen, _)| {
        _ = root.cast::<web_sys::HtmlElement>().filter(|_| chosen.is_some()).map(|root| root.focus());
    });
    let stage = match *chosen {
        Some(choice) if !*has_read_answer => {
            let go_on = has_read_answer.setter();
            answer(lesson, choice, Callback::from(move |_| go_on.set(true)))
        }
        None if !is_revealed => prediction(&app, lesson, &chosen.setter()),
        _ => html! { <Goal {lesson} /> },
    };
    html! { <div ref={root} class="lesson-stage" tabindex="-1">{stage}</div> }
}

fn prediction(app: &App, lesson: &Rc<Lesson>, chosen: &UseStateSetter<Option<usize>>) -> Html {
    let choose = |index: usize| {
        let (lesson, chosen) = (lesson.clone(), chosen.clone());
        app.on(move |app| {
            chosen.set(Some(index));
            append(app, &lesson.prediction.sql);
        })
    };
    html! {
        <>
            {text(&lesson.opening)}
            <h3>{"Predict"}</h3>
            {text(&lesson.prediction)}
            <div class="lesson-choices" role="group" aria-label="Your prediction">
                for (index, choice) in lesson.choices.iter().enumerate() {
                    <button type="button" class="button" onclick={choose(index)}>{phrases(&choice.text)}</button>
                }
            </div>
        </>
    }
}

fn answer(lesson: &Lesson, chosen: usize, go_on: Callback<MouseEvent>) -> Html {
    let is_right = lesson.choices[chosen].is_right;
    html! {
        <>
            {text(&lesson.prediction)}
            <p class={if is_right { "lesson-good" } else { "lesson-surprise" }}>
                <strong>{if is_right { "✓ Right. " } else { "✗ Not so. The answer is " }}</strong>
                for choice in lesson.choices.iter().filter(|choice| choice.is_right) { {phrases(&choice.text)}{". "} }
            </p>
            {text(&lesson.answer)}
            <div>{button("Your turn", go_on).primary(true)}</div>
        </>
    }
}

#[component]
fn Goal(LessonProps { lesson }: &LessonProps) -> Html {
    let app = use_app();
    let answer = use_answer(GoalOf(lesson.goal.sql.clone()));
    let items = answer.as_deref().and_then(|answer| answer.as_deref().ok()).unwrap_or_default();
    let is_done = !items.is_empty() && items.iter().all(|item| item.is_met);
    let solution = lesson.solution.sql.clone();
    html! {
        <>
            <h3>{"Your turn"}</h3>
            {text(&lesson.goal)}
            <ul class="lesson-checks" aria-live="polite">
                for item in items {
                    <li class={classes!(item.is_met.then_some("met"))}>
                        <span role="img" aria-label={if item.is_met { "Done:" } else { "To do:" }}>{if item.is_met { "✓" } else { "○" }}</span>
                        {&item.label}
                    </li>
                }
            </ul>
            if is_done {
                <div class="lesson-good" role="status"><strong>{"Goal reached."}</strong>{text(&lesson.takeaway)}</div>
                <div>{gallery::next_button(&app, &lesson.title)}</div>
            } else {
                if !lesson.hint.text.is_empty() { <details><summary>{"Hint"}</summary>{text(&lesson.hint)}</details> }
                if !solution.is_empty() {
                    <details>
                        <summary>{"Solution"}</summary>
                        {text(&lesson.solution)}
                        <pre>{&lesson.solution.sql}</pre>
                        {button("Run the solution", app.on(move |app| append(app, &solution)))}
                    </details>
                }
            }
        </>
    }
}

fn append(app: &App, sql: &str) {
    if !sql.is_empty() {
        app.change(|document| document.with_statements(usize::MAX, sql));
    }
}

fn text(passage: &Passage) -> Html {
    html! { for paragraph in &passage.text { <p>{phrases(paragraph)}</p> } }
}

fn phrases(paragraph: &Paragraph) -> Html {
    let view = |phrase: &Phrase| match phrase {
        Phrase::Plain(text) => html! { {text} },
        Phrase::Code(text) => html! { <code>{text}</code> },
        Phrase::Bold(text) => html! { <strong>{text}</strong> },
    };
    paragraph.iter().map(view).collect()
}
