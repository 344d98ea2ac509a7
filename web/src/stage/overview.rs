//! A small map of the stage, shown while some cards are out of view. A click on it goes there.

use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use super::layout::{Layout, Rect};
use crate::widgets::dom;

const LARGEST_SIDE: f64 = 110.0;

pub fn view(scroller: &NodeRef) -> Html {
    let scroller = scroller.clone();
    let go = Callback::from(move |event: PointerEvent| {
        if event.buttons() == 1 {
            scroller.cast().zip(dom::around(&event, "svg")).inspect(|(scroller, map)| centre(scroller, map, &event));
        }
    });
    html! {
        <svg class="overview" aria-hidden="true" onpointerdown={go.clone()} onpointermove={go}>
            <path class="others" /><path class="touched" /><path class="window" />
        </svg>
    }
}

pub fn draw(scroller: &HtmlElement, layout: &Layout, touched: &[usize], zoom: f64) -> Option<()> {
    let map = dom::all(&scroller.parent_element()?, ".overview").pop()?;
    let [x, y, width, height] =
        [scroller.scroll_left(), scroller.scroll_top(), scroller.client_width(), scroller.client_height()]
            .map(|length| f64::from(length) / zoom);
    let is_hidden = |card: &Rect| card.x > width - 80.0 || card.y > height - 80.0;
    if !map.class_list().toggle_with_force("needed", layout.cards.iter().any(is_hidden)).ok()? {
        return Some(());
    }

    let scale = LARGEST_SIDE / layout.width.max(layout.height);
    dom::set_style(&map, "width", &format!("{}px", layout.width * scale));
    dom::set_style(&map, "height", &format!("{}px", layout.height * scale));
    dom::set_attribute(&map, "viewBox", &format!("0 0 {} {}", layout.width, layout.height));
    let outline = |Rect { x, y, width, height }: &Rect| format!("M{x} {y}h{width}v{height}H{x}z");
    let shapes: [String; 3] = [
        layout.cards.iter().map(outline).collect(),
        touched.iter().filter_map(|&card| layout.cards.get(card)).map(outline).collect(),
        outline(&Rect { x, y, width: width.min(layout.width), height: height.min(layout.height) }),
    ];
    dom::all(&map, "path").iter().zip(shapes).for_each(|(path, shape)| dom::set_attribute(path, "d", &shape));
    Some(())
}

fn centre(scroller: &HtmlElement, map: &Element, event: &PointerEvent) {
    let map = map.get_bounding_client_rect();
    let offset = |share: f64, whole: i32, visible: i32| share * f64::from(whole) - f64::from(visible) / 2.0;
    scroller.scroll_to_with_x_and_y(
        offset((f64::from(event.client_x()) - map.x()) / map.width(), scroller.scroll_width(), scroller.client_width()),
        offset(
            (f64::from(event.client_y()) - map.y()) / map.height(),
            scroller.scroll_height(),
            scroller.client_height(),
        ),
    );
}
