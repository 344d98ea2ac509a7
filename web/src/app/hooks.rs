//! How components reach the state and the engine.

use std::cell::RefCell;
use std::rc::Rc;

use yew::prelude::*;

use super::{App, State};
use crate::protocol::{Answer, Askable};

type IsStale = Box<dyn Fn(&State) -> bool>;

pub struct Subscriber {
    is_stale: RefCell<IsStale>,
    redraw: UseForceUpdateHandle,
}

#[hook]
pub fn use_app() -> App {
    use_context().expect("every component is inside the shell")
}

/// A piece of the state. The component is redrawn when that piece changes, and only then.
#[hook]
pub fn use_select<T, F>(select: F) -> T
where
    T: Clone + PartialEq + 'static,
    F: Fn(&State) -> T + 'static,
{
    let value = select(&use_app().state());
    let drawn = value.clone();
    use_subscription(Box::new(move |state| select(state) != drawn));
    value
}

/// The engine's answer, asked again for each scene. While that takes, the previous answer stays, so nothing flickers.
#[hook]
pub fn use_answer<Q>(question: Q) -> Option<Rc<Answer<Q>>>
where
    Q: Askable + Clone + PartialEq + 'static,
{
    let app = use_app();
    let revision = use_select(|state| state.revision);
    let answer = use_state(|| None);
    let setter = answer.setter();
    use_effect_with((question, revision), move |(question, _)| {
        let pending = app.ask(question.clone(), move |answer| setter.set(Some(Rc::new(answer))));
        move || drop(pending)
    });
    (*answer).clone()
}

#[hook]
fn use_subscription(is_stale: IsStale) {
    let (app, redraw) = (use_app(), use_force_update());
    let subscriber = use_memo((), |()| Subscriber { is_stale: RefCell::new(Box::new(|_| false)), redraw });
    if Rc::weak_count(&subscriber) == 0 {
        app.0.subscribers.borrow_mut().push(Rc::downgrade(&subscriber));
    }
    *subscriber.is_stale.borrow_mut() = is_stale;
}

impl Subscriber {
    pub fn check(&self, state: &State) {
        if self.is_stale.borrow()(state) {
            self.redraw.force_update();
        }
    }
}
