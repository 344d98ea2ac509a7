use web_sys::HtmlDialogElement;
use yew::prelude::*;

use super::{button, dom};

#[derive(Properties, PartialEq)]
pub struct DialogProps {
    pub title: AttrValue,
    pub onclose: Callback<()>,
    pub children: Html,
}

/// A modal dialog, open for as long as it is drawn. Closing it gives the focus back to where it was.
#[component]
pub fn Dialog(DialogProps { title, onclose, children }: &DialogProps) -> Html {
    let dialog = use_node_ref();
    use_effect_with(dialog.clone(), |dialog| _ = dialog.cast::<HtmlDialogElement>().map(|dialog| dialog.show_modal()));
    let close = Callback::from(|event: MouseEvent| close_around(&event));
    html! {
        <dialog ref={dialog} class="dialog" aria-label={title} closedby="any" onclose={onclose.reform(|_| ())}>
            <h2>{title}</h2>
            {children.clone()}
            {button("Close", close).symbol("×").quiet().class("close")}
        </dialog>
    }
}

/// Closes the dialog that an event came from.
pub fn close_around(event: &Event) {
    dom::around(event, "dialog").map(wasm_bindgen::JsCast::unchecked_into).inspect(HtmlDialogElement::close);
}
