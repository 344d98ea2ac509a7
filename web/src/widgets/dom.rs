//! Small DOM chores.

use std::str::FromStr;

use wasm_bindgen::prelude::*;
use web_sys::{Element, Event, HtmlElement, HtmlInputElement, KeyboardEvent, ResizeObserver};
use yew::NodeRef;

/// Calls back whenever an element that it observes changes size, until it is dropped.
pub struct SizeWatcher {
    observer: ResizeObserver,
    _callback: Closure<dyn Fn()>,
}

/// Takes the focus to an element, and when dropped returns it, unless the user has moved on.
pub struct FocusVisit {
    target: HtmlElement,
    origin: Option<HtmlElement>,
}

/// Yew's `style=` writes the attribute, which a strict content security policy blocks. This is allowed.
pub fn set_style(element: &Element, property: &str, value: &str) {
    // SVG elements have the same `style`.
    _ = element.unchecked_ref::<HtmlElement>().style().set_property(property, value);
}

/// Setting even the same value would make the browser lay the element out again.
pub fn set_attribute(element: &Element, name: &str, value: &str) {
    if element.get_attribute(name).as_deref() != Some(value) {
        _ = element.set_attribute(name, value);
    }
}

pub fn all(root: &Element, selector: &str) -> Vec<HtmlElement> {
    let Ok(nodes) = root.query_selector_all(selector) else { return Vec::new() };
    (0..nodes.length()).filter_map(|index| nodes.item(index)).map(JsCast::unchecked_into).collect()
}

/// The nearest element around an event's target that matches.
pub fn around(event: &Event, selector: &str) -> Option<Element> {
    event.target()?.dyn_into::<Element>().ok()?.closest(selector).ok()?
}

/// The nearest `data-…` attribute around an event's target. One listener on a container can so serve all its items.
pub fn data<T: FromStr>(event: &Event, attribute: &str) -> Option<T> {
    around(event, &format!("[{attribute}]"))?.get_attribute(attribute)?.parse().ok()
}

/// The value of the input or select that an event came from.
pub fn value<T: FromStr>(event: &Event) -> Option<T> {
    event.target()?.unchecked_into::<HtmlInputElement>().value().parse().ok()
}

/// Moves the focus with the arrow keys among the `data-rove` items of a `data-roving` group, which take one tab stop.
pub fn rove(event: KeyboardEvent) {
    let (Some(group), Some(current)) = (around(&event, "[data-roving]"), around(&event, "[data-rove]")) else { return };
    let items = all(&group, "[data-rove]");
    let Some(index) = items.iter().position(|item| **item == current) else { return };
    let next = match event.key().as_str() {
        "ArrowLeft" | "ArrowUp" => index.saturating_sub(1),
        "ArrowRight" | "ArrowDown" => index + 1,
        "Home" => 0,
        "End" => items.len() - 1,
        _ => return,
    };
    event.prevent_default();
    _ = items.get(next).map(HtmlElement::focus);
}

/// Scrolls a row of chips so that the current one is in its middle.
pub fn centre_current(chips: &NodeRef) {
    let Some(chips) = chips.cast::<Element>() else { return };
    let middle = all(&chips, "[aria-current]").pop().map_or(0, |chip| chip.offset_left() + chip.offset_width() / 2);
    chips.set_scroll_left(middle - chips.client_width() / 2);
}

/// Whether nothing has the focus, as when the element that had it has been removed.
pub fn has_lost_focus(element: &HtmlElement) -> bool {
    element.owner_document().is_some_and(|document| document.active_element() == document.body().map(Into::into))
}

pub fn prefers_reduced_motion() -> bool {
    let query = web_sys::window().and_then(|window| window.match_media("(prefers-reduced-motion: reduce)").ok()?);
    query.is_some_and(|query| query.matches())
}

impl FocusVisit {
    pub fn new(target: HtmlElement) -> Self {
        let origin = focused_near(&target);
        _ = target.focus();
        Self { target, origin }
    }
}

impl Drop for FocusVisit {
    fn drop(&mut self) {
        if focused_near(&self.target).is_none_or(|focused| self.target.contains(Some(&focused))) {
            _ = self.origin.as_ref().map(HtmlElement::focus);
        }
    }
}

fn focused_near(element: &Element) -> Option<HtmlElement> {
    all(&element.closest(".shell").ok()??, ":focus").pop()
}

impl SizeWatcher {
    pub fn new(elements: &[HtmlElement], callback: impl Fn() + 'static) -> Self {
        let callback = Closure::<dyn Fn()>::new(callback);
        let observer = ResizeObserver::new(callback.as_ref().unchecked_ref()).unwrap_throw();
        elements.iter().for_each(|element| observer.observe(element));
        Self { observer, _callback: callback }
    }
}

impl Drop for SizeWatcher {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}
