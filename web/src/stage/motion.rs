//! Parts and rows move from where they were. An element says who it is in `data-moves`, and whose place it takes in
//! `data-origin`. Everything is already in its final place: motion is only ever drawn on top.

use js_sys::JSON;
use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlElement};

use super::layout::Rect;
use crate::widgets::dom;

/// With more than this on stage, the eye could follow none of them.
const MOST_MOVERS: usize = 400;
const TIMING: &str = r#""duration":480,"easing":"cubic-bezier(.3,0,.2,1)","fill":"backwards""#;
/// Rows reach the cards further along a pipeline later.
const DELAY_PER_PIXEL: f64 = 0.45;

#[wasm_bindgen]
extern "C" {
    type Animated;
    type Animation;

    #[wasm_bindgen(method)]
    fn animate(this: &Animated, keyframes: &JsValue, timing: &JsValue) -> Animation;

    #[wasm_bindgen(method)]
    fn cancel(this: &Animation);
}

#[derive(Default)]
pub struct Motion {
    previous: Vec<Mover>,
    running: Vec<Animation>,
}

struct Mover {
    identity: String,
    origin: Option<String>,
    /// Within its card, without the zoom.
    place: Rect,
    card: Rect,
    is_row: bool,
}

impl Motion {
    pub fn play(&mut self, stage: &Element, cards: &[HtmlElement], places: &[Rect], zoom: f64) {
        self.running.drain(..).for_each(|animation| animation.cancel());
        let Some(ghosts) = dom::all(stage, ".ghosts").pop() else { return };
        ghosts.set_text_content(None);
        let (elements, movers) = measure(cards, places, zoom);
        let previous = std::mem::take(&mut self.previous);
        if !dom::prefers_reduced_motion() {
            let mut part_is_new = false;
            for (element, mover) in elements.iter().zip(&movers) {
                let same = previous.iter().find(|old| old.identity == mover.identity);
                part_is_new = if mover.is_row { part_is_new } else { same.is_none() };
                let kin = || previous.iter().find(|old| mover.descends_from(old) || old.descends_from(mover));
                match (mover.is_row, same, kin()) {
                    // A row that stays in its part is carried along by it.
                    (true, ..) if !part_is_new => {}
                    (true, _, Some(old)) | (false, Some(old), _) => self.slide(element, old.place, mover.place),
                    (true, ..) => {}
                    (false, None, Some(_)) => self.absorb(element, mover, &previous, &ghosts),
                    (false, None, None) => self.arrive(element, mover),
                }
            }
        }
        self.previous = movers;
    }

    fn slide(&mut self, element: &Element, from: Rect, to: Rect) {
        let (x, y) = (from.x - to.x, from.y - to.y);
        if x.abs() + y.abs() > 1.0 {
            self.animate(element, &format!(r#"[{{"translate":"{x}px {y}px"}},{{"translate":"0 0"}}]"#), 0.0);
        }
    }

    fn arrive(&mut self, element: &Element, mover: &Mover) {
        let frames = r#"[{"translate":"-24px 0","opacity":0},{"translate":"0 0","opacity":1}]"#;
        self.animate(element, frames, (mover.card.x * DELAY_PER_PIXEL).min(600.0));
    }

    /// The outlines of the parts that it replaces close in on a part.
    fn absorb(&mut self, element: &Element, mover: &Mover, previous: &[Mover], ghosts: &Element) {
        self.animate(element, r#"[{"opacity":0.55},{"opacity":1}]"#, 0.0);
        let frame = |Rect { x, y, width, height }: Rect, opacity: f64| {
            let (x, y) = (x + mover.card.x, y + mover.card.y);
            format!(r#"{{"translate":"{x}px {y}px","width":"{width}px","height":"{height}px","opacity":{opacity}}}"#)
        };
        for old in previous.iter().filter(|old| mover.descends_from(old)) {
            let Some(ghost) = ghosts.owner_document().and_then(|page| page.create_element("div").ok()) else {
                continue;
            };
            _ = ghosts.append_child(&ghost);
            self.animate(&ghost, &format!("[{},{}]", frame(old.place, 1.0), frame(mover.place, 0.3)), 0.0);
        }
    }

    fn animate(&mut self, element: &Element, frames: &str, delay: f64) {
        if let (Ok(frames), Ok(timing)) =
            (JSON::parse(frames), JSON::parse(&format!(r#"{{{TIMING},"delay":{delay}}}"#)))
        {
            self.running.push(element.unchecked_ref::<Animated>().animate(&frames, &timing));
        }
    }
}

impl Mover {
    fn descends_from(&self, other: &Mover) -> bool {
        self.origin.as_ref().is_some_and(|origin| origin.lines().any(|name| name == other.identity))
    }
}

fn measure(cards: &[HtmlElement], places: &[Rect], zoom: f64) -> (Vec<HtmlElement>, Vec<Mover>) {
    let elements: Vec<Vec<HtmlElement>> = cards.iter().map(|card| dom::all(card, "[data-moves]")).collect();
    if elements.iter().map(Vec::len).sum::<usize>() > MOST_MOVERS {
        return Default::default();
    }
    let mut movers = Vec::new();
    for ((card, &place), elements) in cards.iter().zip(places).zip(&elements) {
        let corner = card.get_bounding_client_rect();
        movers.extend(elements.iter().map(|element| {
            let rect = element.get_bounding_client_rect();
            let (x, y) = ((rect.x() - corner.x()) / zoom, (rect.y() - corner.y()) / zoom);
            Mover {
                identity: element.get_attribute("data-moves").unwrap_or_default(),
                origin: element.get_attribute("data-origin"),
                place: Rect { x, y, width: rect.width() / zoom, height: rect.height() / zoom },
                card: place,
                is_row: element.has_attribute("data-row"),
            }
        }));
    }
    (elements.concat(), movers)
}
