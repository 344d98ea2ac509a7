//! Rows before and after a stage, with a thread from each to what it became.

use std::collections::HashMap;

use mergescope_engine::inspect::passage::{PAGE_ROWS, Passage, Side, Window};
use mergescope_engine::inspect::rows::Tone;
use mergescope_engine::inspect::words::count;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use crate::rows::{Grid, RowStyle, banner, pager, rows_view};
use crate::widgets::dom::{self, SizeWatcher};
use crate::widgets::use_before_paint;

/// The width of the gap that the threads cross, as in the stylesheet.
const GAP: f64 = 44.0;

#[derive(Properties, PartialEq)]
pub struct PassageProps {
    pub passage: Passage,
    pub window: Window,
    pub on_window: Callback<Window>,
    /// Whether picking a row shows the arithmetic that it is part of.
    pub explains: bool,
}

#[component]
pub fn PassageView(PassageProps { passage, window, on_window, explains }: &PassageProps) -> Html {
    let (sheets, window) = (use_node_ref(), *window);
    // The watcher also calls once at its start, before the paint.
    use_before_paint((sheets.clone(), passage.clone()), |(sheets, passage)| {
        let sheets = sheets.cast::<HtmlElement>()?;
        let watched = [sheets.clone()];
        Some(SizeWatcher::new(&watched, move || draw_threads(&sheets, &passage.threads)))
    });
    let (threads, set_window) = (passage.threads.clone(), on_window.clone());
    let onclick = explains.then_some(move |event: MouseEvent| {
        let row = dom::data::<u32>(&event, "data-row");
        let source = threads.iter().find(|(_, output)| Some(*output) == row).map(|(input, _)| *input);
        if let Some(focus) = if dom::around(&event, ".after").is_some() { source } else { row } {
            set_window.emit(Window { focus: Some(focus), ..window });
        }
    });
    let is_marked = |input: u32| {
        let mut rows = passage.before.sections.iter().flat_map(|section| &section.rows);
        rows.any(|row| row.index == u64::from(input) && row.tone == Tone::Current)
    };
    let turn = on_window.reform(|first: u64| Window { first: first as u32, focus: None });
    html! {
        <div class="passage">
            <div class="scroller" tabindex="0" role="group" aria-label="Rows at this stage">
                <div ref={sheets} class="sheets" {onclick}>
                    {sheet(&passage.before, "before", *explains)}
                    if let Some(after) = &passage.after {
                        <svg class="threads" aria-hidden="true">
                            for (input, _) in &passage.threads {
                                <path class={is_marked(*input).then_some("marked")} />
                            }
                        </svg>
                        {sheet(after, "after", false)}
                    }
                </div>
            </div>
            if passage.paged_rows > 0 {
                {pager(window.first.into(), PAGE_ROWS, (passage.paged_rows.into(), "row"), turn)}
            }
        </div>
    }
}

fn sheet(side: &Side, class: &'static str, explains: bool) -> Html {
    let style = RowStyle { action: explains.then_some("Explain"), ..RowStyle::default() };
    let drawn: usize = side.sections.iter().map(|section| section.rows.len()).sum();
    let sections = side.sections.iter().map(|section| {
        let head = html! {
            <>
                <span class="part-name">{&section.name}</span>
                <span class="part-size">{count(section.total, "row")}</span>
            </>
        };
        html! {
            <tbody class="part">
                if !section.name.is_empty() { {banner("part-head", &side.columns, head)} }
                {rows_view(&section.rows, &side.columns, style)}
            </tbody>
        }
    });
    html! {
        <figure class={classes!("sheet", class)}>
            <figcaption>
                <b>{&side.title}</b>
                {" "}{count(side.total, "row")}
                if drawn < side.total as usize { {format!(", {drawn} shown")} }
            </figcaption>
            <div class="scroller" tabindex="0" role="group" aria-label={side.title.clone()}>
                <Grid columns={side.columns.clone()} label={side.title.clone()}>{for sections}</Grid>
            </div>
        </figure>
    }
}

/// Also tells each row after where it is to slide in from.
fn draw_threads(sheets: &Element, threads: &[(u32, u32)]) {
    let [before, after] = [".before [data-row]", ".after [data-row]"].map(|selector| {
        let with_middle = |row: HtmlElement| {
            let table = dom::all(&row.closest("figure").ok()??, "table").pop()?;
            let middle = table.offset_top() + row.offset_top() + row.offset_height() / 2;
            Some((row.get_attribute("data-row")?.parse::<u32>().ok()?, (row, middle)))
        };
        dom::all(sheets, selector).into_iter().filter_map(with_middle).collect::<HashMap<_, _>>()
    });
    for (path, (input, output)) in dom::all(sheets, ".threads path").iter().zip(threads).rev() {
        let (Some((_, from)), Some((row, to))) = (before.get(input), after.get(output)) else { continue };
        _ = path.set_attribute("d", &format!("M0 {from}C{0} {from} {0} {to} {GAP} {to}", GAP / 2.0));
        dom::set_style(row, "--from", &format!("{}px", from - to));
    }
}
