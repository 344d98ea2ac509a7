use gloo_events::{EventListener, EventListenerOptions};
use mergescope_engine::inspect::forms::{Form, FormColumn, NewRows, pasted_cells};
use mergescope_engine::inspect::scene::CardId;
use mergescope_engine::inspect::words::{count, number};
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, Element};
use yew::prelude::*;

use super::{choice, text_input};
use crate::app::{App, use_app};
use crate::widgets::dom;

const AMOUNTS: [u64; 5] = [5, 100, 10_000, 100_000, 1_000_000];
const FEWEST_ROWS: usize = 3;
/// More than this can be pasted and inserted, but not edited.
const MOST_ROWS: usize = 50;

#[derive(Properties, PartialEq)]
struct CellsProps {
    rows: NewRows,
    columns: Vec<FormColumn>,
}

pub fn fields(app: &App, form: &Form, columns: &[FormColumn]) -> Html {
    let generated = AMOUNTS.iter().map(|&rows| format!("Generate {} rows", number(rows)));
    let options = ["Type or paste rows".to_owned()].into_iter().chain(generated).collect();
    let chosen =
        AMOUNTS.iter().position(|&rows| app.state().forms.generated == Some(rows)).map_or(0, |index| index + 1);
    let pick = app.on_event(|app, index: usize| {
        app.update(|state| state.forms.generated = index.checked_sub(1).map(|index| AMOUNTS[index]));
    });
    html! {
        <>
            <div class="actions">{choice("Where the rows come from", options, Some(chosen), pick)}</div>
            if let Form::Rows(rows) = form { <Cells rows={rows.clone()} columns={columns.to_vec()} /> }
        </>
    }
}

/// A grid that always ends in an empty row.
#[component]
fn Cells(CellsProps { rows, columns }: &CellsProps) -> Html {
    let (app, grid) = (use_app(), use_node_ref());
    // Yew's `onpaste` is passive, and the text must not also land in the one cell.
    use_effect_with((app.clone(), grid.clone(), rows.table.clone(), columns.clone()), |(app, grid, table, columns)| {
        let (app, table, columns) = (app.clone(), table.clone(), columns.clone());
        let listen = move |event: &Event| _ = paste(&app, &table, &columns, event);
        let options = EventListenerOptions::enable_prevent_default();
        let listener =
            grid.cast::<Element>().map(|grid| EventListener::new_with_options(&grid, "paste", options, listen));
        move || drop(listener)
    });
    let shown = (rows.cells.len() + 1).clamp(FEWEST_ROWS, MOST_ROWS);
    let cell = |row: usize, column: usize| {
        let (table, text) = (rows.table.clone(), rows.cells.get(row).and_then(|cells| cells.get(column)));
        let typed = app.on_event(move |app, text| put(app, &table, (row, column), vec![vec![text]]));
        let input =
            text_input(format!("{} in row {}", columns[column].name, row + 1), text.map_or("", |text| text), "", typed);
        html! { <td data-line={row.to_string()} data-field={column.to_string()}>{input}</td> }
    };
    html! {
        <>
            <table ref={grid} class="cells">
                <thead>
                    <tr>for column in columns { <th scope="col">{&column.name}<small>{&column.data_type}</small></th> }</tr>
                </thead>
                <tbody>for row in 0..shown { <tr>for column in 0..columns.len() { {cell(row, column)} }</tr> }</tbody>
            </table>
            if rows.cells.len() > shown { <p class="aside">{format!("and {}", count(rows.cells.len() - shown, "more row"))}</p> }
        </>
    }
}

fn paste(app: &App, table: &CardId, columns: &[FormColumn], event: &Event) -> Option<()> {
    let text = event.unchecked_ref::<ClipboardEvent>().clipboard_data()?.get_data("text/plain").ok()?;
    let (row, column): (usize, usize) = (dom::data(event, "data-line")?, dom::data(event, "data-field")?);
    if text.trim_end_matches(['\r', '\n']).contains(['\t', '\n']) {
        event.prevent_default();
        let names: Vec<&str> = columns.iter().skip(column).map(|column| column.name.as_str()).collect();
        put(app, table, (row, column), pasted_cells(&text, &names));
    }
    Some(())
}

/// Writes a block of cells with its corner at a row and column.
fn put(app: &App, table: &CardId, (top, left): (usize, usize), block: Vec<Vec<String>>) {
    app.update(|state| {
        let drafts = &mut state.forms.rows;
        let index = drafts.iter().position(|rows| rows.table == *table).unwrap_or_else(|| {
            drafts.push(NewRows { table: table.clone(), cells: Vec::new() });
            drafts.len() - 1
        });
        let cells = &mut drafts[index].cells;
        cells.resize(cells.len().max(top + block.len()), Vec::new());
        for (row, values) in cells[top..].iter_mut().zip(block) {
            row.resize(row.len().max(left + values.len()), String::new());
            row.splice(left..left + values.len(), values);
        }
    });
}
