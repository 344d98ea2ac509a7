//! Keeps the editor (`web/js/editor`) and the document alike.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use mergescope_engine::check::{Advice, Place};
use mergescope_engine::inspect::script::Edit;
use mergescope_engine::inspect::vocabulary::Vocabulary;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use yew::prelude::*;

use super::offsets::{bytes_in, to_units};
use crate::app::{App, use_answer, use_app, use_select};
use crate::protocol::Answer;
use crate::timeline::step_classes;

#[wasm_bindgen]
extern "C" {
    type Editor;

    #[wasm_bindgen(method)]
    fn show(this: &Editor, text: &str, bounds: Vec<u32>, classes: &str, failure: Vec<u32>, message: &str);

    #[wasm_bindgen(method, js_name = setAdvice)]
    fn set_advice(this: &Editor, bounds: Vec<u32>, messages: Vec<String>);

    #[wasm_bindgen(method)]
    fn select(this: &Editor, from: usize, to: usize);

    #[wasm_bindgen(method)]
    fn reveal(this: &Editor, from: u32, to: u32);

    #[wasm_bindgen(method)]
    fn destroy(this: &Editor);
}

/// What the editor calls.
#[wasm_bindgen]
pub struct EditorListener(Weak<Link>);

struct Link {
    app: App,
    editor: RefCell<Option<Editor>>,
    /// Those of the catalog, and those of the language.
    words: RefCell<[Option<Rc<Answer<Vocabulary>>>; 2]>,
}

/// The editor, or the script as plain text until it has loaded.
#[component]
pub fn EditorArea() -> Html {
    let (app, parent, loaded) = (use_app(), use_node_ref(), use_state(|| false));
    let link = use_memo((), |()| Link { app: app.clone(), editor: RefCell::default(), words: RefCell::default() });
    let (script, revision) = use_select(|state| (state.document.script.clone(), state.revision));
    link.words.borrow_mut()[0] = use_answer(Vocabulary::Catalog);
    let asker = link.clone();
    use_effect_with(*loaded, move |&loaded| {
        let link = asker.clone();
        let keep = move |answer| link.words.borrow_mut()[1] = Some(Rc::new(answer));
        let pending = loaded.then(|| asker.app.ask(Vocabulary::Language, keep));
        move || drop(pending)
    });

    let (listener, set_loaded) = (Rc::downgrade(&link), loaded.setter());
    use_effect_with(parent.clone(), move |parent| {
        let Some(parent) = parent.cast() else { return };
        let opening = app.host().open_editor(&parent, EditorListener(listener.clone()));
        spawn_local(async move {
            let Ok(editor) = JsFuture::from(opening).await.map(JsCast::unchecked_into::<Editor>) else { return };
            let Some(link) = listener.upgrade() else { return editor.destroy() };
            link.editor.replace(Some(editor));
            set_loaded.set(true);
        });
    });
    let (marked, selected) = (link.clone(), link.clone());
    let mark = use_callback(*loaded, move |advice: Rc<Vec<Advice>>, _| marked.underline_advice(&advice));
    let select = use_callback((), move |place: Place, ()| {
        selected.editor.borrow().iter().for_each(|editor| editor.select(place.start, place.end));
    });
    use_effect_with((script.clone(), revision, *loaded), move |_| link.refresh());

    html! {
        <>
            <div class="editor">
                <div ref={parent} />
                if !*loaded { <pre tabindex="0">{script.text()}</pre> }
            </div>
            <crate::checks::AdviceList {mark} {select} />
        </>
    }
}

impl Link {
    fn underline_advice(&self, advice: &[Advice]) {
        let Some(editor) = &*self.editor.borrow() else { return };
        let bounds = advice.iter().flat_map(|advice| [advice.place.start as u32, advice.place.end as u32]);
        editor.set_advice(bounds.collect(), advice.iter().map(|advice| advice.sentence.clone()).collect());
    }

    fn refresh(&self) {
        let (state, editor) = (self.app.state(), self.editor.borrow());
        let Some(editor) = &*editor else { return };
        let script = &state.document.script;
        let bounds = to_units(script.text(), script.steps().iter().flat_map(|step| [step.range.start, step.range.end]));
        let current = state.scene.position.checked_sub(1).and_then(|step| bounds.get(2 * step..2 * step + 2));
        let current = current.map(<[u32]>::to_vec);
        let classes: Vec<String> = (0..script.steps().len()).map(|step| step_classes(&state.scene, step)).collect();
        let failure = state.scene.report.failure.as_ref();
        let place = failure.map(|failure| to_units(script.text(), [failure.place.start, failure.place.end]));
        let message = failure.map_or("", |failure| &failure.message);
        editor.show(script.text(), bounds, &classes.join(","), place.clone().unwrap_or_default(), message);
        if state.settled
            && let Some(&[from, to]) = place.or(current).as_deref()
        {
            editor.reveal(from, to);
        }
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.editor.take().inspect(Editor::destroy);
    }
}

#[wasm_bindgen]
impl EditorListener {
    pub fn edited(&self, text: &str, head: usize, tail: usize) {
        let Some(link) = self.0.upgrade() else { return };
        let (head, tail) = (bytes_in(text.chars(), head), bytes_in(text.chars().rev(), tail));
        let end = link.app.state().document.script.text().len().saturating_sub(tail);
        link.app.type_edit(&Edit { range: head..end.max(head), text: text[head..head.max(text.len() - tail)].into() });
    }

    #[wasm_bindgen(js_name = runTo)]
    pub fn run_to(&self, offset: usize) {
        let Some(link) = self.0.upgrade() else { return };
        link.app.change(|document| {
            document.at(document.script.position_through(bytes_in(document.script.text().chars(), offset)))
        });
    }

    pub fn vocabulary(&self) -> Vec<String> {
        let Some(link) = self.0.upgrade() else { return Vec::new() };
        let answers = link.words.borrow();
        let words = answers.iter().flatten().flat_map(|answer| answer.iter().flatten());
        words.flat_map(|word| [&word.kind, &word.text, &word.detail]).cloned().collect()
    }
}
