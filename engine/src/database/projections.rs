//! A projection is a query whose result each part keeps beside its own rows, sorted by the query's key.

use std::rc::Rc;

use super::read::select_from_block;
use crate::error::Result;
use crate::runtime::Environment;
use crate::sql::{self, ast};
use crate::storage::{ColumnSpec, Columns, Layout, Part, Purpose, Rule, TableSettings, combine};
use crate::types::{Block, Field};
use crate::{aggregates, bail};

#[derive(Debug, Clone)]
pub struct Projection {
    pub name: String,
    /// As declared.
    pub select: Rc<ast::Select>,
    /// What is stored: with aggregates, the keys and then the states.
    stored: ast::Select,
    pub layout: Rc<Layout>,
}

impl Projection {
    pub(super) fn all_of(
        written: &[ast::ProjectionDef],
        table: &Layout,
        environment: &Environment,
    ) -> Result<Vec<Self>> {
        if !written.is_empty()
            && table.rule != Rule::Plain
            && table.settings.deduplicate_merge_projection_mode == "throw"
        {
            bail!(
                SupportIsDisabled,
                "This engine's merges change rows, which would leave a projection stale. Choose what they do with it: \
                 SETTINGS deduplicate_merge_projection_mode = 'rebuild' or 'drop'"
            );
        }
        let mut projections: Vec<Self> = Vec::new();
        for projection in written {
            if projections.iter().any(|other| other.name == projection.name) {
                bail!(IllegalProjection, "There is already a projection named {}", projection.name);
            }
            projections.push(Self::new(projection, table, environment)?);
        }
        Ok(projections)
    }

    fn new(
        ast::ProjectionDef { name, select }: &ast::ProjectionDef,
        table: &Layout,
        environment: &Environment,
    ) -> Result<Self> {
        let is_aggregate =
            |expr: &ast::Expr| expr.as_function().is_some_and(|function| aggregates::is_aggregate(&function.name));
        let calls = find_all(&select.items, &is_aggregate);
        let mut stored = ast::Select { order_by: Vec::new(), ..select.clone() };
        let key = if calls.is_empty() && select.group_by.is_none() {
            if select.order_by.is_empty() {
                bail!(IllegalProjection, "The projection {name} needs a GROUP BY or an ORDER BY");
            }
            let key: Vec<ast::Expr> = select.order_by.iter().map(|item| item.expr.clone()).collect();
            let has_all = select.items.iter().any(|item| matches!(item.kind, ast::ExprKind::Asterisk(_)));
            for input in find_all(&key, &|expr| expr.as_name().is_some()) {
                if !has_all && !stored.items.iter().any(|item| sql::column_name(item) == sql::column_name(&input)) {
                    stored.items.push(input);
                }
            }
            key
        } else {
            let keys = if let Some(ast::GroupBy::Keys(keys)) = &select.group_by { keys.clone() } else { Vec::new() };
            // Aliases that the keys rely on stay visible through WITH.
            stored.with.extend(
                select
                    .items
                    .iter()
                    .filter(|item| item.alias.is_some() && !item.any(&mut { is_aggregate }))
                    .cloned()
                    .map(ast::WithItem::Expr),
            );
            stored.items = keys.iter().cloned().chain(calls.into_iter().map(state_of)).collect();
            keys.iter().map(|key| ast::Expr::identifier(sql::column_name(key))).collect()
        };
        let (schema, _) =
            select_from_block(&stored, &table.columns, Block::empty(table.columns.stored()), environment)?;
        let columns = Rc::new(Columns::new(schema.into_iter().map(|field: Field| ColumnSpec::from(field)).collect()));
        let engine = ast::Engine { name: "MergeTree".to_owned(), ..Default::default() };
        let clauses = ast::Storage { order_by: Some(ast::Expr::call("tuple", key)), ..Default::default() };
        let settings = TableSettings { allow_nullable_key: true, ..table.settings.clone() };
        let layout = Rc::new(Layout::new(columns, &engine, &clauses, settings)?);
        Ok(Self { name: name.clone(), select: Rc::new(select.clone()), stored, layout })
    }
}

/// Works out `projections` from the part's visible rows.
pub fn build<'a>(
    projections: impl IntoIterator<Item = &'a Projection>,
    part: &mut Part,
    environment: &Environment,
) -> Result<()> {
    for Projection { name, stored, layout, .. } in projections {
        let (_, block) =
            select_from_block(stored, &part.layout.columns, part.visible_block(environment)?, environment)?;
        let sorted = combine(layout, &block, None, Purpose::Sort)?.block;
        let rows = Part::new(layout.clone(), part.name.clone(), part.partition.clone(), sorted, part.origin.clone())?;
        part.projections.push((name.clone(), Rc::new(rows)));
    }
    Ok(())
}

fn state_of(call: ast::Expr) -> ast::Expr {
    let Some(function) = call.as_function() else { return call };
    let name = if function.name == "countDistinct" { "uniqExact" } else { &function.name };
    ast::Function { name: format!("{name}State"), ..function.clone() }.into()
}

/// The outermost expressions that pass `test`.
fn find_all<'a>(exprs: impl IntoIterator<Item = &'a ast::Expr>, test: &dyn Fn(&ast::Expr) -> bool) -> Vec<ast::Expr> {
    exprs
        .into_iter()
        .flat_map(|expr| if test(expr) { vec![expr.clone()] } else { find_all(expr.children(), test) })
        .collect()
}
