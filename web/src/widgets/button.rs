use yew::html::IntoPropValue;
use yew::prelude::*;

/// Builds a button, as in `{button("Back", callback).enabled(false)}`.
pub struct Button {
    label: AttrValue,
    onclick: Callback<MouseEvent>,
    class: Classes,
    symbol: Option<&'static str>,
    hint: Option<AttrValue>,
    pressed: Option<bool>,
    enabled: bool,
    ready: bool,
}

pub fn button(label: impl Into<AttrValue>, onclick: Callback<MouseEvent>) -> Button {
    let class = classes!("button");
    Button { label: label.into(), onclick, class, symbol: None, hint: None, pressed: None, enabled: true, ready: true }
}

impl Button {
    /// A button that is not enabled keeps the focus, so that the keyboard does not lose its place at the last step.
    pub fn enabled(self, enabled: bool) -> Self {
        Self { enabled, ..self }
    }

    /// One that is not ready ignores clicks too, but it will be ready too soon to be worth greying out.
    pub fn ready(self, ready: bool) -> Self {
        Self { ready, ..self }
    }

    pub fn primary(self, primary: bool) -> Self {
        if primary { self.class("primary") } else { self }
    }

    pub fn quiet(self) -> Self {
        self.class("quiet")
    }

    pub fn pressed(self, pressed: bool) -> Self {
        Self { pressed: Some(pressed), ..self }
    }

    pub fn hint(self, hint: impl Into<AttrValue>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// Shows this, and leaves the label to screen readers and the tooltip.
    pub fn symbol(self, symbol: &'static str) -> Self {
        Self { symbol: Some(symbol), hint: Some(self.label.clone()), ..self.class("symbol") }
    }

    pub fn class(mut self, class: &'static str) -> Self {
        self.class.push(class);
        self
    }
}

impl From<Button> for Html {
    fn from(button: Button) -> Self {
        let active = button.enabled && button.ready;
        html! {
            <button
                type="button"
                class={classes!(button.class, (!button.enabled).then_some("unavailable"))}
                title={button.hint}
                aria-label={button.symbol.map(|_| button.label.clone())}
                aria-pressed={button.pressed.map(|pressed| if pressed { "true" } else { "false" })}
                aria-disabled={(!active).then_some("true")}
                onclick={active.then_some(button.onclick)}
            >
                {button.symbol.map_or(button.label.clone(), AttrValue::Static)}
            </button>
        }
    }
}

impl IntoPropValue<Html> for Button {
    fn into_prop_value(self) -> Html {
        self.into()
    }
}
