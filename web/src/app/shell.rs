//! The regions of the page.

use yew::prelude::*;

use super::{App, use_app, use_select};
use crate::embed::{Announcer, FigureBar};
use crate::keep::Autosave;
use crate::panel::PanelArea;
use crate::script::ScriptPane;
use crate::stage::Stage;
use crate::timeline::Timeline;
use crate::toolbar::Toolbar;
use crate::widgets::{Axis, Splitter, button};

#[derive(Properties, PartialEq, Default)]
pub struct ShellProps {
    pub app: Option<App>,
    /// Keeps one app from inheriting the components of the last, if nothing was drawn between them.
    pub life: u32,
}

#[component]
pub fn Shell(ShellProps { app, life }: &ShellProps) -> Html {
    html! {
        for app in app.iter() { <ContextProvider<App> key={*life} context={app.clone()}><Regions /></ContextProvider<App>> }
    }
}

#[component]
fn Regions() -> Html {
    let (full_page, settled) = (use_app().host().full_page(), use_select(|state| state.settled));
    let (options, opened) = use_select(|state| (state.options.clone(), state.workspace.opened));
    let class =
        classes!("shell", if full_page { "full-page" } else { "embedded" }, options.read_only.then_some("read-only"));
    html! {
        <div {class} data-settled={settled.then_some("")}>
            if full_page { <Toolbar /><Autosave /> } else { <FigureBar /> }
            <crate::lessons::LessonPane />
            if options.shows("script") {
                // A new editor, so that its Undo cannot bring another workspace's text into this one.
                <div key={format!("{opened} {}", options.read_only)} class="side">
                    <ScriptPane />
                    <crate::watch::WatchPane />
                    <Splitter axis={Axis::Width} label="Width of the script" />
                </div>
            }
            if options.shows("stage") { <Stage /> }
            if options.shows("details") {
                <div class="below">
                    <Splitter axis={Axis::Height} label="Height of the details" />
                    <PanelArea />
                </div>
            }
            if options.shows("timeline") { <Timeline /> }
            <Announcer />
            <NoticeBar />
        </div>
    }
}

#[component]
fn NoticeBar() -> Html {
    let app = use_app();
    let Some(notice) = use_select(|state| state.notice.clone()) else { return Html::default() };
    let dismiss = |app: &App| app.update(|state| state.notice = None);
    let undo = notice.undo.map(|document| {
        button(
            "Undo",
            app.on(move |app| {
                dismiss(app);
                app.open(document.clone());
            }),
        )
    });
    html! {
        <div class="notice" role="alert">
            <span>{notice.text}</span>
            {for undo.map(Html::from)}
            {button("Dismiss", app.on(dismiss))}
        </div>
    }
}
