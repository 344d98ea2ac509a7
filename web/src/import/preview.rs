//! The form that says where a file's columns go, above its first rows.

use mergescope_engine::formats::file::{DOUBTS, Doubt};
use mergescope_engine::inspect::forms::{ColumnDraft, NewImport, Preview, PreviewColumn, TABLE_ENGINES};
use mergescope_engine::inspect::scene::CardId;
use mergescope_engine::inspect::words::count;
use yew::prelude::*;

use super::{Import, keep};
use crate::app::{App, use_answer, use_app, use_select};
use crate::forms::{choice, takes_rows, text_input, tick, type_input, type_list};
use crate::panel::Panel;
use crate::widgets::{button, close_around};

const ROWS_PER_INSERT: [u64; 9] = [1, 2, 5, 10, 100, 1000, 10_000, 100_000, 1_000_000];
const MOST_INSERTS: u64 = 1000;

#[derive(Properties, PartialEq)]
pub struct ImportPreviewProps {
    pub form: NewImport,
}

#[component]
pub fn ImportPreview(ImportPreviewProps { form }: &ImportPreviewProps) -> Html {
    // The engine has the file once the run that took it there has ended.
    let (settled, has_file) = (use_select(|state| state.settled), use_mut_ref(|| false));
    *has_file.borrow_mut() |= settled;
    if *has_file.borrow() {
        html! { <Answered form={form.clone()} /> }
    } else {
        reading()
    }
}

#[component]
fn Answered(ImportPreviewProps { form }: &ImportPreviewProps) -> Html {
    let (app, answer, settled) = (use_app(), use_answer(form.clone()), use_select(|state| state.settled));
    let preview = match answer.as_deref() {
        None => return reading(),
        Some(Err(reason)) => return html! { <p class="refusal" role="status">{reason}</p> },
        Some(Ok(preview)) => preview,
    };
    let (is_current, sql) = (settled && preview.import == *form, preview.sql.clone().unwrap_or_default());
    let submit = app.on_event(move |app, event: MouseEvent| {
        let Import::Previewing(file, _) = app.state().import.clone() else { return };
        close_around(&event);
        keep(app, file);
        app.update(|state| state.import = Import::Closed);
        app.run_sql(&sql);
        app.show(Panel::Step);
    });
    let open_doubt = DOUBTS.into_iter().find(|doubt| preview.doubt.as_deref() == Some(doubt.setting));
    html! {
        <div class="import" aria-busy={(!is_current).to_string()}>
            if let (Some(doubt), Err(reason)) = (open_doubt, &preview.sql) {
                {question(&app, doubt, reason)}
            } else {
                if preview.columns.is_empty() { <div class="actions">{for answers(&app, form)}</div> } else {
                    {destination(&app, form, preview)}
                    {columns(&app, form, preview)}
                }
                {match &preview.sql {
                    Ok(sql) => html! { <pre class="scroller" tabindex="0" aria-label="SQL to add">{sql}</pre> },
                    Err(problem) => html! { <p class="refusal" role="status">{problem}</p> },
                }}
                if !preview.columns.is_empty() {
                    <div class="actions last">
                        <span class="aside">{"The file is saved with this workspace. Links and exports do not carry it."}</span>
                        {button(format!("Import {}", count(preview.rows, "row")), submit)
                            .primary(preview.sql.is_ok())
                            .enabled(preview.sql.is_ok())
                            .ready(is_current)}
                    </div>
                }
            }
        </div>
    }
}

fn reading() -> Html {
    html! { <p class="aside" role="status">{"Reading the file…"}</p> }
}

fn question(app: &App, doubt: &'static Doubt, reason: &str) -> Html {
    let option = |index: usize| {
        let label = format!("{}: {}", doubt.title, doubt.answers[index].1);
        Html::from(button(label, answer(app, doubt).reform(move |_| index)))
    };
    html! {
        <div class="question" role="group" aria-label="A question about the file">
            <p role="status">{format!("{reason} Which is it?")}</p>
            <div class="actions">{option(0)}{option(1)}</div>
        </div>
    }
}

/// The answers so far, each of which can be changed.
fn answers<'a>(app: &'a App, form: &'a NewImport) -> impl Iterator<Item = Html> + 'a {
    DOUBTS.into_iter().filter_map(|doubt| {
        let (_, value) = form.answers.iter().find(|(setting, _)| setting == doubt.setting)?;
        let chosen = doubt.answers.iter().position(|(answer, _)| answer == value);
        let meanings = doubt.answers.iter().map(|(_, meaning)| meaning.to_string()).collect();
        Some(html! { <label>{doubt.title}{choice(doubt.title, meanings, chosen, answer(app, doubt))}</label> })
    })
}

fn answer(app: &App, doubt: &'static Doubt) -> Callback<usize> {
    edit(app, |form, index: usize| {
        form.answers.retain(|(setting, _)| setting != doubt.setting);
        form.answers.push((doubt.setting.to_owned(), doubt.answers[index].0.to_owned()));
    })
}

fn destination(app: &App, form: &NewImport, preview: &Preview) -> Html {
    let scene = app.state().scene.clone();
    let tables = scene.cards.iter().filter(|card| takes_rows(card)).map(|card| Some(card.id.clone()));
    let tables: Vec<Option<CardId>> = [None].into_iter().chain(tables).collect();
    let labels =
        tables.iter().map(|table| table.as_ref().map_or("a new table".to_owned(), |it| it.label().to_string()));
    let (labels, chosen) = (labels.collect(), tables.iter().position(|table| *table == form.into));
    let pick_table = edit(app, move |form, index: usize| (form.into, form.edits) = (tables[index].clone(), Vec::new()));
    let name = form.table_name.as_ref().unwrap_or(&preview.table_name);
    let engines = TABLE_ENGINES.iter().map(|(name, _)| name.to_string()).collect();

    let sizes = ROWS_PER_INSERT.into_iter().filter(|&size| size < preview.rows && preview.rows <= size * MOST_INSERTS);
    let sizes: Vec<Option<u64>> = [None].into_iter().chain(sizes.map(Some)).collect();
    let describe = |size: u64| format!("{} ({})", count(size, "row"), count(preview.rows.div_ceil(size), "insert"));
    let size_labels = sizes.iter().map(|size| size.map_or("as many as fit".to_owned(), describe)).collect();
    let size = sizes.iter().position(|size| *size == form.rows_per_insert);
    let pick_size = edit(app, move |form, index: usize| form.rows_per_insert = sizes[index]);
    html! {
        <div class="actions">
            <label>{"Into"}{choice("Into", labels, chosen, pick_table)}</label>
            if form.into.is_none() {
                {text_input("Table name", name, "name", edit(app, |form, name| form.table_name = Some(name)))}
                {choice("Engine", engines, Some(form.engine), edit(app, |form, engine| form.engine = engine))}
            }
            <label>{"Rows per insert"}{choice("Rows per insert", size_labels, size, pick_size)}</label>
            {for answers(app, form)}
        </div>
    }
}

/// A row for each column of the file, since there may be many.
fn columns(app: &App, form: &NewImport, preview: &Preview) -> Html {
    let is_new = preview.import.into.is_none();
    html! {
        <div class="scroller columns" tabindex="0" role="group" aria-label="Columns">
            <table>
                <thead>
                    <tr>
                        <th>{"In the file"}</th>
                        <th>{"In the table"}</th>
                        <th>{"Type"}</th>
                        if is_new { <th>{"Sorting key"}</th> }
                        <th colspan="4">{"First rows, as they will be read"}</th>
                    </tr>
                </thead>
                <tbody>
                    for (index, column) in preview.columns.iter().enumerate() {
                        {column_row(app, form, preview, index, column)}
                    }
                </tbody>
            </table>
            {type_list("import-types")}
        </div>
    }
}

fn column_row(app: &App, form: &NewImport, preview: &Preview, index: usize, column: &PreviewColumn) -> Html {
    let draft = form.edits.get(index).cloned().flatten().unwrap_or_else(|| column.draft.clone());
    let change = |change: fn(&mut ColumnDraft, String)| {
        let proposed = column.draft.clone();
        edit(app, move |form, text: String| {
            form.edits.resize(form.edits.len().max(index + 1), None);
            change(form.edits[index].get_or_insert_with(|| proposed.clone()), text);
        })
    };
    let (heading, rename) = (&column.heading, change(|draft, name| draft.name = name));
    let fields = if preview.import.into.is_none() {
        let retype = change(|draft, text| draft.data_type = text);
        let toggle_key = change(|draft, _| draft.in_key ^= true).reform(|()| String::new());
        html! {
            <>
                <td>{text_input(format!("Name of {heading}"), &draft.name, "left out", rename)}</td>
                <td>
                    {type_input(format!("Type of {heading}"), &draft.data_type, "import-types", retype)}
                    if let Some(oddity) = &column.oddity { <small>{format!("Text, since {oddity}")}</small> }
                </td>
                <td>{tick("", Some(format!("{heading} in the sorting key")), draft.in_key, toggle_key)}</td>
            </>
        }
    } else {
        let names = [&[String::new()], &preview.targets[..]].concat();
        let labels = [&["left out".to_owned()], &preview.targets[..]].concat();
        let chosen = names.iter().position(|name| *name == draft.name);
        let pick = rename.reform(move |index: usize| names[index].clone());
        html! {
            <>
                <td>{choice(format!("Column for {heading}"), labels, chosen, pick)}</td>
                <td class="sampled">{&column.draft.data_type}</td>
            </>
        }
    };
    html! {
        <tr class={classes!(draft.name.trim().is_empty().then_some("left-out"))}>
            <th scope="row">{heading}</th>
            {fields}
            for value in &column.values { <td class="sampled">{value}</td> }
        </tr>
    }
}

fn edit<E>(app: &App, change: impl Fn(&mut NewImport, E) + 'static) -> Callback<E> {
    app.on_event(move |app, event| {
        app.update(|state| {
            if let Import::Previewing(_, form) = &mut state.import {
                change(form, event);
            }
        });
    })
}
