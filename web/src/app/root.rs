//! Where Yew draws. It never frees a root's listeners, so a root that has been closed waits for the next page.

use std::cell::RefCell;

use wasm_bindgen::UnwrapThrowExt;
use web_sys::Element;
use yew::{AppHandle, Renderer};

use super::App;
use super::shell::{Shell, ShellProps};

thread_local! {
    static SPARE: RefCell<Vec<Root>> = const { RefCell::new(Vec::new()) };
}

pub struct Root {
    element: Element,
    view: AppHandle<Shell>,
    lives: u32,
}

impl Root {
    pub fn open(container: &Element, app: App) -> Self {
        let mut root = SPARE.with_borrow_mut(Vec::pop).unwrap_or_else(|| Self::new(container));
        container.append_child(&root.element).unwrap_throw();
        root.lives += 1;
        root.view.update(ShellProps { app: Some(app), life: root.lives });
        root
    }

    pub fn close(mut self) {
        self.view.update(ShellProps::default());
        self.element.remove();
        SPARE.with_borrow_mut(|spare| spare.push(self));
    }

    fn new(container: &Element) -> Self {
        let element = container.owner_document().unwrap_throw().create_element("div").unwrap_throw();
        element.set_class_name("root");
        Self { view: Renderer::with_root(element.clone()).render(), element, lives: 0 }
    }
}
