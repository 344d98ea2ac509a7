//! The bar across the top of the full page.

use mergescope_engine::inspect::samples::SAMPLES;
use yew::prelude::*;

use crate::app::{App, use_app};
use crate::widgets::Menu;

#[component]
pub fn Toolbar() -> Html {
    let app = use_app();
    html! {
        <div class="toolbar">
            <h1>
                <svg viewBox="0 0 20 20" aria-hidden="true">
                    <rect class="insert-1" x="1" y="2" width="8" height="6" rx="2" />
                    <rect class="insert-2" x="11" y="2" width="8" height="6" rx="2" />
                    <rect x="1" y="11" width="18" height="7" rx="2" />
                </svg>
                {"Mergescope"}
            </h1>
            <crate::keep::WorkspaceMenu />
            <p class="tagline">{"See what ClickHouse does with your rows"}</p>
            <div class="tools">
                <crate::lessons::LessonGallery />
                <Menu label="Sample data">{sample_buttons(&app)}</Menu>
                <crate::import::ImportButton />
                <crate::share::ShareButtons />
            </div>
        </div>
    }
}

pub fn sample_buttons(app: &App) -> Html {
    html! {
        for sample in SAMPLES {
            <button type="button" class="choice" onclick={app.on(|app| app.run_sql(sample.sql.trim_end()))}>
                <strong>{format!("Add {}", sample.name)}</strong>
                <span>{sample.description}</span>
            </button>
        }
    }
}
