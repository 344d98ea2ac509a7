//! Lets a panel point at cards, parts and rows on the stage for as long as it is open.

use std::rc::Rc;

use mergescope_engine::inspect::spotlight::{Light, PartLight, Spotlight};
use yew::prelude::*;

use crate::app::use_app;

#[hook]
pub fn use_spotlight(spotlight: Option<Rc<Spotlight>>) {
    let app = use_app();
    use_effect_with((app, spotlight), |(app, spotlight)| {
        let (app, spotlight) = (app.clone(), spotlight.clone());
        if spotlight.is_some() {
            app.update(|state| state.spotlight = spotlight.clone());
        }
        // The next panel may have set its own already.
        move || {
            app.update(|state| {
                drop(state.spotlight.take_if(|shown| spotlight.is_some_and(|own| Rc::ptr_eq(shown, &own))))
            })
        }
    });
}

pub fn light_class(light: &PartLight) -> &'static str {
    match light.light {
        Light::Lit => "lit",
        Light::Rows => "rows-lit",
        Light::Dim => "dim",
        Light::Pending => "pending",
    }
}
