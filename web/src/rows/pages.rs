//! Any number of rows, a page at a time.

use mergescope_engine::inspect::rows::{RowSource, RowsOf};
use mergescope_engine::inspect::words::{count, number};
use yew::prelude::*;

use super::{Grid, RowStyle, rows_view};
use crate::app::{use_answer, use_app};
use crate::lineage::click_row;
use crate::panel::answered;
use crate::widgets::{button, dom};

const PAGE_ROWS: u32 = 100;

#[derive(Properties, PartialEq)]
pub struct PagedRowsProps {
    pub source: RowSource,
}

#[component]
pub fn PagedRows(PagedRowsProps { source }: &PagedRowsProps) -> Html {
    let (app, first) = (use_app(), use_state(|| 0));
    let window = use_answer(RowsOf { source: source.clone(), first: *first, count: PAGE_ROWS });
    let is_result = *source == RowSource::Result;
    let source = source.clone();
    let onclick = app.on_event(move |app, event: MouseEvent| click_row(app, source.clone(), &event));
    let set_first = first.setter();
    let turn = Callback::from(move |row| set_first.set(row));
    answered(window.as_deref(), |window| {
        let style = RowStyle { openable: true, numbered: is_result, action: Some("Trace"), ..RowStyle::default() };
        html! {
            <div class="pages">
                <div class="scroller" tabindex="0" role="group" aria-label="Rows" {onclick}>
                    <Grid columns={window.columns.clone()} label="Rows" typed={is_result}>
                        <tbody>{rows_view(&window.rows, &window.columns, style)}</tbody>
                    </Grid>
                </div>
                if window.total > u64::from(PAGE_ROWS) { {pager(*first, PAGE_ROWS, (window.total, "row"), turn)} }
            </div>
        }
    })
}

/// Moves a window of `page` things, which starts at `shown`, over `total` of them.
pub fn pager(shown: u64, page: u32, (total, noun): (u64, &str), turn: Callback<u64>) -> Html {
    let page = u64::from(page);
    let go_to = |first: u64| turn.reform(move |_| first);
    let onchange = turn.reform(move |event: Event| dom::value::<u64>(&event).unwrap_or(1).clamp(1, total) - 1);
    html! {
        <div class="pager">
            {button(format!("Previous {noun}s"), go_to(shown.saturating_sub(page))).symbol("‹").enabled(shown > 0)}
            {button(format!("Next {noun}s"), go_to(shown + page)).symbol("›").enabled(shown + page < total)}
            <input
                type="number"
                aria-label={format!("First {noun} shown")}
                min="1"
                max={total.to_string()}
                value={(shown + 1).to_string()}
                {onchange}
            />
            {format!("to {} of {}", number(total.min(shown + page)), count(total, noun))}
        </div>
    }
}
