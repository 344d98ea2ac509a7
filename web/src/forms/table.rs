use mergescope_engine::inspect::forms::{ColumnDraft, FormColumn, NewTable, TABLE_ENGINES};
use yew::prelude::*;

use super::{choice, groupings, text_input, tick, type_input, type_list};
use crate::app::App;
use crate::widgets::button;

pub fn fields(app: &App, table: &NewTable, columns: &[FormColumn]) -> Html {
    let engines = TABLE_ENGINES.iter().map(|(name, rule)| format!("{name}: {rule}")).collect();
    let (partitions, labels): (Vec<_>, Vec<_>) = groupings(columns).into_iter().unzip();
    let names: Vec<String> = columns.iter().map(|column| column.name.clone()).collect();
    let blank = ColumnDraft { name: String::new(), data_type: "String".into(), in_key: false };
    html! {
        <>
            <div class="actions">
                {text_input("Table name", &table.name, "name", edit(app, |table, name| table.name = name))}
                {choice("Engine", engines, Some(table.engine), edit(app, |table, engine| table.engine = engine))}
            </div>
            <div class="list">
                for (index, column) in table.columns.iter().enumerate() { {column_row(app, index, column)} }
            </div>
            <div class="actions">
                {button("Add column", edit(app, move |table, _| table.columns.push(blank.clone())))}
                if table.engine_name() != "Null" {
                    {optional(app, "Partition by", partitions, labels, &table.partition, |table| &mut table.partition)}
                }
                if table.engine_name() == "ReplacingMergeTree" {
                    {optional(app, "Version", names.clone(), names, &table.version, |table| &mut table.version)}
                }
            </div>
            {type_list("types")}
        </>
    }
}

fn column_row(app: &App, index: usize, column: &ColumnDraft) -> Html {
    let change = |change: fn(&mut ColumnDraft, String)| {
        edit(app, move |table, text: String| table.columns.get_mut(index).map_or((), |column| change(column, text)))
    };
    let (number, toggle_key) = (index + 1, change(|column, _| column.in_key ^= true).reform(|()| String::new()));
    let retype = change(|column, text| column.data_type = text);
    let data_type = type_input(format!("Type of column {number}"), &column.data_type, "types", retype);
    html! {
        <div class="actions">
            {text_input(format!("Name of column {number}"), &column.name, "column", change(|it, name| it.name = name))}
            {data_type}
            {tick("in the sorting key", Some(format!("Column {number} in the sorting key")), column.in_key, toggle_key)}
            {button(format!("Remove column {number}"), edit(app, move |table, _| drop(table.columns.remove(index))))
                .symbol("×")
                .quiet()}
        </div>
    }
}

/// A choice whose first option is none.
fn optional<T: Clone + PartialEq + 'static>(
    app: &App,
    label: &'static str,
    values: Vec<T>,
    labels: Vec<String>,
    chosen: &Option<T>,
    place: fn(&mut NewTable) -> &mut Option<T>,
) -> Html {
    let position = values.iter().position(|value| Some(value) == chosen.as_ref()).map_or(0, |index| index + 1);
    let pick =
        edit(app, move |table, index: usize| *place(table) = index.checked_sub(1).map(|index| values[index].clone()));
    html! { <label>{label}{choice(label, [vec!["none".to_owned()], labels].concat(), Some(position), pick)}</label> }
}

fn edit<E>(app: &App, change: impl Fn(&mut NewTable, E) + 'static) -> Callback<E> {
    app.on_event(move |app, event| app.update(|state| change(&mut state.forms.table, event)))
}
