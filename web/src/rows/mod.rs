//! Rows on the page: in cards, results and explanations alike.

mod pages;

use std::rc::Rc;

use mergescope_engine::inspect::rows::{Cell, CellKind, Change, ColumnHead, MOST_COLUMNS_DRAWN, Row, Tone};
use mergescope_engine::inspect::words::count;
use yew::prelude::*;

pub use pages::{PagedRows, pager};

use crate::widgets::dom;

/// The colours that inserts take in turn.
const INSERT_CLASSES: [&str; 8] =
    ["insert-1", "insert-2", "insert-3", "insert-4", "insert-5", "insert-6", "insert-7", "insert-8"];
const BADGES: usize = 3;

#[derive(Properties, PartialEq)]
pub struct GridProps {
    pub columns: Rc<[ColumnHead]>,
    pub label: AttrValue,
    /// Whether headings give types, as for a result, rather than what merges do.
    #[prop_or_default]
    pub typed: bool,
    /// Sections, each a `<tbody>`.
    pub children: Html,
}

/// How to draw the rows of one section.
#[derive(Clone, Copy, Default)]
pub struct RowStyle<'a> {
    /// Show states as bytes.
    pub bytes: bool,
    /// Make states buttons, which carry `data-column` inside a row's `data-row`.
    pub openable: bool,
    /// Show row numbers in place of inserts.
    pub numbered: bool,
    /// Make each row's margin a button, whose name starts with this verb.
    pub action: Option<&'static str>,
    /// The rows to mark as traced.
    pub lit: &'a [u32],
    /// The table and part under which the rows move from scene to scene.
    pub moving: Option<(&'a str, &'a str)>,
}

/// A table whose sections share their columns.
#[component]
pub fn Grid(props: &GridProps) -> Html {
    let table = use_node_ref();
    let (drawn, left_out) = props.columns.split_at(props.columns.len().min(MOST_COLUMNS_DRAWN));
    use_effect_with((table.clone(), drawn.len()), |(table, count)| {
        table.cast().inspect(|table| dom::set_style(table, "--columns", &count.max(&1).to_string()));
    });
    html! {
        <table ref={table} class="grid" aria-label={&props.label} data-roving="" onkeydown={dom::rove}>
            if !left_out.is_empty() { <caption>{format!("Not drawn: {}", count(left_out.len(), "more column"))}</caption> }
            <thead>
                <tr>
                    <td />
                    for column in drawn {
                        <th scope="col" class={column.numeric.then_some("numeric")} title={column.data_type.clone()}>
                            {&column.name}
                            <small>{if props.typed { &column.data_type } else { &column.role }}</small>
                        </th>
                    }
                </tr>
            </thead>
            {props.children.clone()}
        </table>
    }
}

pub fn rows_view(rows: &[Row], columns: &[ColumnHead], style: RowStyle) -> Html {
    let mut tab_stop = true;
    rows.iter().map(|row| row_view(row, columns, style, &mut tab_stop)).collect()
}

/// A row across all columns, such as a part's name.
pub fn banner(class: &'static str, columns: &[ColumnHead], content: Html) -> Html {
    html! { <tr {class}><td colspan={(columns.len() + 1).to_string()}>{content}</td></tr> }
}

pub fn insert_class(insert: u32) -> &'static str {
    INSERT_CLASSES[insert.saturating_sub(1) as usize % INSERT_CLASSES.len()]
}

/// The numbers of the inserts that something came from, each in its colour.
pub fn badges(inserts: &[u32]) -> Html {
    html! {
        <span class="badges">
            for insert in inserts.iter().take(BADGES) {
                <span class={classes!("badge", insert_class(*insert))} title={format!("From insert {insert}")}>
                    {insert}
                </span>
                {" "}
            }
            if inserts.len() > BADGES { <span class="badge others" title="And from others">{"+"}</span> }
        </span>
    }
}

fn row_view(row: &Row, columns: &[ColumnHead], style: RowStyle, tab_stop: &mut bool) -> Html {
    let class = match row.tone {
        Tone::Plain if style.lit.contains(&(row.index as u32)) => Some("current"),
        Tone::Plain => None,
        Tone::Current => Some("current"),
        Tone::Past => Some("past"),
        Tone::Lost => Some("lost"),
    };
    let identity = style.moving.map(|(table, part)| format!("{table}/{part}/{}", row.index));
    let origin = style.moving.zip(row.was.as_ref()).map(|((table, _), (part, row))| format!("{table}/{part}/{row}"));
    let margin = margin_view(row, style, tab_stop);
    let cells = row.cells.iter().zip(columns).take(MOST_COLUMNS_DRAWN).enumerate().map(|(index, (cell, column))| {
        let change = match cell.change {
            Change::None => None,
            Change::Changed => Some("changed"),
            Change::Lost => Some("lost"),
        };
        if (style.moving.is_some() || !style.openable) && column.data_type == "UUID" {
            let abridged = html! { <span class="value">{abridge_uuid(&cell.text)}</span> };
            return html! { <td class={change} title={cell.text.clone()}>{abridged}</td> };
        }
        let button = style.openable.then_some((index, &mut *tab_stop));
        let class = classes!(column.numeric.then_some("numeric"), change);
        html! { <td {class}>{cell_view(cell, style.bytes, button)}</td> }
    });
    html! {
        <tr key={row.index} {class} data-row={row.index.to_string()} data-moves={identity} data-origin={origin}>
            <td class="margin">{margin}</td>
            {for cells}
        </tr>
    }
}

fn margin_view(row: &Row, style: RowStyle, tab_stop: &mut bool) -> Html {
    let content = if style.numbered { Html::from(row.index + 1) } else { badges(&row.inserts) };
    let Some(action) = style.action else { return content };
    let inserts: Vec<String> = row.inserts.iter().map(u32::to_string).collect();
    let from = if inserts.is_empty() { String::new() } else { format!(", from insert {}", inserts.join(", ")) };
    let (label, tabindex) =
        (format!("{action} row {}{from}", row.index + 1), if std::mem::take(tab_stop) { "0" } else { "-1" });
    html! {
        <>
            {content}
            <button type="button" class="row-action" title={label.clone()} aria-label={label} data-rove="" {tabindex} />
        </>
    }
}

fn cell_view(cell: &Cell, as_bytes: bool, button: Option<(usize, &mut bool)>) -> Html {
    let (chips, bytes) = match &cell.kind {
        CellKind::Value if cell.text.is_empty() => return html! { <span class="nothing">{"''"}</span> },
        CellKind::Value => {
            let title = (cell.text.len() > 24).then(|| cell.text.clone());
            return html! { <span class="value" {title}>{&cell.text}</span> };
        }
        CellKind::Null => return html! { <span class="nothing">{"NULL"}</span> },
        CellKind::State { chips, bytes } => (chips, bytes),
    };
    let content = html! {
        if as_bytes {
            <span class="chip">{bytes}</span>
        } else {
            for chip in chips { <span class="chip">{chip}</span>{" "} }
            // A sum or a count is its own final value.
            if !matches!(&chips[..], [only] if only.rsplit(' ').next() == Some(&cell.text)) {
                <span class="final">{"→ "}{&cell.text}</span>
            }
        }
    };
    let Some((column, tab_stop)) = button else { return html! { <span class="state">{content}</span> } };
    let tabindex = if std::mem::take(tab_stop) { "0" } else { "-1" };
    html! {
        <button
            type="button"
            class="state"
            title="Open this state"
            data-column={column.to_string()}
            data-rove=""
            {tabindex}
        >
            {content}
        </button>
    }
}

/// A whole one would take half a card.
fn abridge_uuid(text: &str) -> String {
    format!("{}…{}", text.get(..4).unwrap_or_default(), text.get(32..).unwrap_or_default())
}
