//! Applies the layout to the DOM, and pans and zooms it. Cards are measured once drawn, so this works beside Yew.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gloo_events::{EventListener, EventListenerOptions};
use mergescope_engine::inspect::scene::{Card, Scene};
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, PointerEvent, ScrollBehavior, ScrollToOptions, WheelEvent};
use yew::NodeRef;

use super::layout::{self, Layout, Rect};
use super::motion::Motion;
use super::overview;
use crate::widgets::dom::{self, SizeWatcher};

/// The height of a card's name, facts and buttons.
const HEAD: f64 = 100.0;
const ZOOM_RANGE: (f64, f64) = (0.15, 2.0);

pub struct Viewport {
    scroller: NodeRef,
    arrows: RefCell<Vec<(usize, usize)>>,
    touched: RefCell<Vec<usize>>,
    views: RefCell<Vec<usize>>,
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
            touched: RefCell::default(),
            views: RefCell::default(),
            layout: RefCell::default(),
            chosen_zoom: Cell::new(None),
            zoom: Cell::new(1.0),
            motion: RefCell::default(),
        }
    }

    /// Call this once a scene's cards are in the DOM. It keeps them arranged for as long as the result is kept.
    pub fn show(self: &Rc<Self>, scene: &Scene) -> Option<(SizeWatcher, [EventListener; 4])> {
        let scroller: HtmlElement = self.scroller.cast()?;
        self.arrows.replace(scene.arrows.iter().map(|arrow| (arrow.from, arrow.to)).collect());
        let cards_that =
            |test: fn(&Card) -> bool| (0..scene.cards.len()).filter(|&card| test(&scene.cards[card])).collect();
        self.touched.replace(cards_that(|card| card.touched));
        self.views.replace(cards_that(|card| card.table.is_none()));
        self.arrange();
        let mut cards = dom::all(&scroller, ".card");
        self.motion.borrow_mut().play(&scroller, &cards, &self.layout.borrow().cards, self.zoom.get());
        self.reveal(&self.touched.borrow());

        cards.push(scroller.clone());
        let viewport = self.clone();
        // It also calls once before the next paint, when reading the scroller's place costs no further layout.
        let watcher = SizeWatcher::new(&cards, move || _ = viewport.arrange().and_then(|()| viewport.draw_overview()));
        Some((watcher, self.listen(&scroller)))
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
        self.draw_overview();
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
        let layout = layout::arrange(&sizes, &arrows, &self.views.borrow(), room);
        let zoom = self.chosen_zoom.get().unwrap_or((room / layout.width).clamp(layout::SMALLEST_ZOOM, 1.0));

        for (card, place) in cards.iter().zip(&layout.cards) {
            dom::set_style(card, "translate", &format!("{}px {}px", place.x, place.y));
        }
        for (arrow, path) in dom::all(&scroller, ".arrows path").iter().zip(&layout.arrows) {
            dom::set_attribute(arrow, "d", path);
        }
        let extent = dom::all(&scroller, ".extent").pop()?;
        dom::set_style(&extent, "width", &format!("{}px", (layout.width * zoom).floor()));
        dom::set_style(&extent, "height", &format!("{}px", (layout.height * zoom).floor()));
        dom::set_style(&extent.first_element_child()?, "scale", &zoom.to_string());
        self.zoom.set(zoom);
        self.layout.replace(layout);
        Some(())
    }

    fn draw_overview(&self) -> Option<()> {
        overview::draw(&self.scroller.cast()?, &self.layout.borrow(), &self.touched.borrow(), self.zoom.get())
    }

    /// Scrolls to the first of these cards, unless the head of one is in view: nothing moves under a click.
    pub fn reveal(&self, cards: &[usize]) {
        let Some(scroller) = self.scroller.cast::<HtmlElement>() else { return };
        let (layout, zoom) = (self.layout.borrow(), self.zoom.get());
        let [left, top, width, height] =
            [scroller.scroll_left(), scroller.scroll_top(), scroller.client_width(), scroller.client_height()]
                .map(|length| f64::from(length) / zoom);
        let touched: Vec<Rect> = cards.iter().filter_map(|&card| layout.cards.get(card).copied()).collect();
        let across = |card: &Rect| (left..left + width).contains(&(card.x + card.width.min(width) / 2.0));
        let down = |card: &Rect| (top - HEAD..top + height - HEAD).contains(&card.y);
        let Some(card) = touched.first().filter(|_| !touched.iter().any(|card| across(card) && down(card))) else {
            return;
        };
        let options = ScrollToOptions::new();
        options.set_left(zoom * left.max(card.x + card.width + 20.0 - width).min(card.x - 20.0));
        options.set_top(zoom * top.max(card.y + card.height + 20.0 - height).min(card.y - 20.0));
        options.set_behavior(if dom::prefers_reduced_motion() {
            ScrollBehavior::Instant
        } else {
            ScrollBehavior::Smooth
        });
        scroller.scroll_to_with_scroll_to_options(&options);
    }

    /// Dragging the background pans, and Ctrl with the wheel, which is also what a pinch sends, zooms.
    fn listen(self: &Rc<Self>, scroller: &HtmlElement) -> [EventListener; 4] {
        let (grabbed, dragged, viewport) = (scroller.clone(), scroller.clone(), self.clone());
        let (scrolled, options) = (self.clone(), EventListenerOptions::enable_prevent_default());
        [
            EventListener::new(scroller, "scroll", move |_| _ = scrolled.draw_overview()),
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
