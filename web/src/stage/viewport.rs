//! Applies the layout to the DOM, and pans and zooms it. Cards are measured once drawn, so this works beside Yew.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gloo_events::{EventListener, EventListenerOptions};
use mergescope_engine::inspect::scene::Scene;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, PointerEvent, WheelEvent};
use yew::NodeRef;

use super::layout::{self, Layout, Rect};
use super::motion::Motion;
use crate::widgets::dom::{self, SizeWatcher};

/// Text smaller than this is hard to read, so the stage scrolls or stacks instead, unless the user zooms.
const SMALLEST_READABLE: f64 = 0.8;
const NARROW: f64 = 760.0;
const ZOOM_RANGE: (f64, f64) = (0.15, 2.0);

pub struct Viewport {
    scroller: NodeRef,
    arrows: RefCell<Vec<(usize, usize)>>,
    layout: RefCell<Layout>,
    chosen_zoom: Cell<Option<f64>>,
    zoom: Cell<f64>,
    motion: RefCell<Motion>,
}

impl Viewport {
    pub fn new(scroller: NodeRef) -> Self {
        Self {
            scroller,
            arrows: RefCell::default(),
            layout: RefCell::default(),
            chosen_zoom: Cell::new(None),
            zoom: Cell::new(1.0),
            motion: RefCell::default(),
        }
    }

    /// Call this once a scene's cards are in the DOM. It keeps them arranged for as long as the result is kept.
    pub fn show(self: &Rc<Self>, scene: &Scene) -> Option<(SizeWatcher, [EventListener; 3])> {
        let scroller: HtmlElement = self.scroller.cast()?;
        self.arrows.replace(scene.arrows.iter().map(|arrow| (arrow.from, arrow.to)).collect());
        self.arrange();
        let mut cards = dom::all(&scroller, ".card");
        self.motion.borrow_mut().play(&scroller, &cards, &self.layout.borrow().cards, self.zoom.get());
        if let Some(touched) = scene.cards.iter().position(|card| card.touched) {
            self.reveal(&scroller, touched);
        }

        cards.push(scroller.clone());
        let viewport = self.clone();
        Some((SizeWatcher::new(&cards, move || _ = viewport.arrange()), self.listen(&scroller)))
    }

    /// Zooms by a factor. Without one, fits everything into view, or returns to the usual size.
    pub fn zoom(&self, factor: Option<f64>) {
        let Some(scroller) = self.scroller.cast::<HtmlElement>() else { return };
        let (width, height) = (f64::from(scroller.client_width()), f64::from(scroller.client_height()));
        let old = self.zoom.get();
        let whole = (width / self.layout.borrow().width).min(height / self.layout.borrow().height).min(1.0);
        let chosen = match factor {
            Some(factor) => Some(old * factor),
            None => Some(whole).filter(|whole| (whole - old).abs() > 0.02),
        };
        self.chosen_zoom.set(chosen.map(|zoom| zoom.clamp(ZOOM_RANGE.0, ZOOM_RANGE.1)));
        let middle = (f64::from(scroller.scroll_left()) + width / 2.0, f64::from(scroller.scroll_top()) + height / 2.0);
        self.arrange();
        let growth = self.zoom.get() / old;
        scroller.scroll_to_with_x_and_y(middle.0 * growth - width / 2.0, middle.1 * growth - height / 2.0);
    }

    fn arrange(&self) -> Option<()> {
        let scroller: HtmlElement = self.scroller.cast()?;
        let room = f64::from(scroller.client_width());
        dom::set_style(&scroller, "--room", &format!("{room}px"));
        let cards = dom::all(&scroller, ".card");
        let size = |card: &HtmlElement| Rect {
            width: card.offset_width().into(),
            height: card.offset_height().into(),
            ..Rect::default()
        };
        let (sizes, arrows): (Vec<Rect>, _) = (cards.iter().map(size).collect(), self.arrows.borrow());
        if arrows.iter().any(|&(from, to)| from.max(to) >= sizes.len()) {
            return None;
        }
        let mut layout = layout::across(&sizes, &arrows, room);
        if room < NARROW && layout.width * SMALLEST_READABLE > room {
            layout = layout::down(&sizes, &arrows);
        }
        let zoom = self.chosen_zoom.get().unwrap_or((room / layout.width).clamp(SMALLEST_READABLE, 1.0));

        for (card, place) in cards.iter().zip(&layout.cards) {
            dom::set_style(card, "translate", &format!("{}px {}px", place.x, place.y));
        }
        for (arrow, path) in dom::all(&scroller, ".arrows path").iter().zip(&layout.arrows) {
            _ = arrow.set_attribute("d", path);
        }
        let extent = dom::all(&scroller, ".extent").pop()?;
        dom::set_style(&extent, "width", &format!("{}px", (layout.width * zoom).floor()));
        dom::set_style(&extent, "height", &format!("{}px", (layout.height * zoom).floor()));
        dom::set_style(&extent.first_element_child()?, "scale", &zoom.to_string());
        self.zoom.set(zoom);
        self.layout.replace(layout);
        Some(())
    }

    /// Scrolls to a card whose name is out of view.
    fn reveal(&self, scroller: &HtmlElement, card: usize) {
        let Some(place) = self.layout.borrow().cards.get(card).copied() else { return };
        let scroll = |start: f64, size: f64, offset: i32, room: i32| {
            let (start, size) = ((start * self.zoom.get()) as i32, (size * self.zoom.get()) as i32);
            let hidden = start + size < offset + 60 || start > offset + room - 60;
            f64::from(if hidden { start - 20 } else { offset })
        };
        scroller.scroll_to_with_x_and_y(
            scroll(place.x, place.width, scroller.scroll_left(), scroller.client_width()),
            scroll(place.y, place.height, scroller.scroll_top(), scroller.client_height()),
        );
    }

    /// Dragging the background pans, and Ctrl with the wheel, which is also what a pinch sends, zooms.
    fn listen(self: &Rc<Self>, scroller: &HtmlElement) -> [EventListener; 3] {
        let (grabbed, dragged, viewport) = (scroller.clone(), scroller.clone(), self.clone());
        let options = EventListenerOptions::enable_prevent_default();
        [
            EventListener::new(scroller, "pointerdown", move |event| {
                let pointer: &PointerEvent = event.unchecked_ref();
                if pointer.pointer_type() == "mouse" && dom::around(event, ".card").is_none() {
                    _ = grabbed.set_pointer_capture(pointer.pointer_id());
                }
            }),
            EventListener::new(scroller, "pointermove", move |event| {
                let pointer: &PointerEvent = event.unchecked_ref();
                if dragged.has_pointer_capture(pointer.pointer_id()) {
                    dragged.scroll_by_with_x_and_y(-f64::from(pointer.movement_x()), -f64::from(pointer.movement_y()));
                }
            }),
            EventListener::new_with_options(scroller, "wheel", options, move |event| {
                let wheel: &WheelEvent = event.unchecked_ref();
                if wheel.ctrl_key() {
                    event.prevent_default();
                    viewport.zoom(Some(1.0 - wheel.delta_y().clamp(-20.0, 20.0) / 150.0));
                }
            }),
        ]
    }
}

impl PartialEq for Viewport {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}
