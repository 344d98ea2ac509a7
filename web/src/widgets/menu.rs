use wasm_bindgen::JsCast;
use web_sys::{Element, Event, Node};
use yew::prelude::*;

use super::dom;

#[derive(Properties, PartialEq)]
pub struct MenuProps {
    pub label: AttrValue,
    pub children: Html,
}

/// A button that opens a list of buttons. Choosing one, Escape, or leaving it closes it.
#[component]
pub fn Menu(MenuProps { label, children }: &MenuProps) -> Html {
    let onkeydown = |event: KeyboardEvent| {
        if event.key() == "Escape" {
            close_to_opener(&event);
        }
    };
    let onfocusout = |event: FocusEvent| {
        let next = event.related_target().map(JsCast::unchecked_into::<Node>);
        // Safari does not focus a button that is clicked, so a pointer over the menu counts as staying in it.
        let left = |menu: &Element| !menu.contains(next.as_ref()) && !menu.matches(":hover").unwrap_or_default();
        _ = dom::around(&event, "details").filter(left).map(|menu| menu.remove_attribute("open"));
    };
    html! {
        <details class="menu" {onkeydown} {onfocusout}>
            <summary class="button">{label}</summary>
            <div class="menu-items" onclick={|event: MouseEvent| close_to_opener(&event)}>{children.clone()}</div>
        </details>
    }
}

fn close_to_opener(event: &Event) {
    if let Some(menu) = dom::around(event, "details") {
        _ = menu.remove_attribute("open");
        _ = dom::all(&menu, "summary").first().map(|opener| opener.focus());
    }
}
