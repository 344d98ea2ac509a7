use web_sys::Element;
use yew::prelude::*;

use super::dom;

const KEY_STEP: f64 = 24.0;
const SMALLEST: f64 = 120.0;
const LARGEST: f64 = 1200.0;

/// Which size of its parent a splitter changes: the width from the right edge, or the height from the top edge.
#[derive(Clone, Copy, PartialEq)]
pub enum Axis {
    Width,
    Height,
}

#[derive(Properties, PartialEq)]
pub struct SplitterProps {
    pub axis: Axis,
    pub label: AttrValue,
}

/// A handle that sets `--size` on its parent, by dragging or with the arrow keys.
#[component]
pub fn Splitter(props: &SplitterProps) -> Html {
    let (axis, handle) = (props.axis, use_node_ref());
    use_effect_with(handle.clone(), move |handle| {
        handle.cast::<Element>().and_then(|handle| announce(&handle, size_of_parent(&handle, axis)?));
    });
    let onpointerdown = |event: PointerEvent| {
        event.prevent_default();
        _ = event.target_unchecked_into::<Element>().set_pointer_capture(event.pointer_id());
    };
    let onpointermove = move |event: PointerEvent| {
        let handle: Element = event.target_unchecked_into();
        if handle.has_pointer_capture(event.pointer_id()) {
            let edge = handle.get_bounding_client_rect();
            let growth = match axis {
                Axis::Width => f64::from(event.client_x()) - edge.left() - edge.width() / 2.0,
                Axis::Height => edge.top() + edge.height() / 2.0 - f64::from(event.client_y()),
            };
            grow(&handle, axis, growth);
        }
    };
    let onkeydown = move |event: KeyboardEvent| {
        let growth = match event.key().as_str() {
            "ArrowRight" | "ArrowUp" => KEY_STEP,
            "ArrowLeft" | "ArrowDown" => -KEY_STEP,
            _ => return,
        };
        event.prevent_default();
        grow(&event.target_unchecked_into(), axis, growth);
    };
    html! {
        <div
            ref={handle}
            class="splitter"
            role="separator"
            tabindex="0"
            aria-label={&props.label}
            aria-orientation={if axis == Axis::Width { "vertical" } else { "horizontal" }}
            aria-valuemin={SMALLEST.to_string()}
            aria-valuemax={LARGEST.to_string()}
            {onpointerdown} {onpointermove} {onkeydown}
        />
    }
}

fn grow(handle: &Element, axis: Axis, growth: f64) -> Option<()> {
    let size = (size_of_parent(handle, axis)? + growth).clamp(SMALLEST, LARGEST);
    dom::set_style(&handle.parent_element()?, "--size", &format!("{size}px"));
    announce(handle, size)
}

fn announce(handle: &Element, size: f64) -> Option<()> {
    handle.set_attribute("aria-valuenow", &size.round().to_string()).ok()
}

fn size_of_parent(handle: &Element, axis: Axis) -> Option<f64> {
    let parent = handle.parent_element()?.get_bounding_client_rect();
    Some(if axis == Axis::Width { parent.width() } else { parent.height() })
}
