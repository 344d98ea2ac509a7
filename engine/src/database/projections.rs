//! A projection is a query whose result each part keeps beside its own rows, sorted by the query's key.

use std::rc::Rc;

use super::read::select_from_block;
use crate::error::Result;
use crate::runtime::Environment;
use crate::sql::{self, ast};
use crate::storage::{ColumnSpec, Columns, Layout, Part, Purpose, Rule, TableSettings, combine};
use crate::types::Block;
use crate::{bail, query};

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
        let mut stored = ast::Select { order_by: Vec::new(), ..query::stored_query(select) };
        let key: Vec<ast::Expr> = match &stored.group_by {
            Some(ast::GroupBy::Keys(keys)) => {
                keys.iter().map(|key| ast::Expr::identifier(sql::column_name(key))).collect()
            }
            _ if select.order_by.is_empty() && stored == *select => {
                bail!(IllegalProjection, "The projection {name} needs a GROUP BY or an ORDER BY")
            }
            _ => select.order_by.iter().map(|item| item.expr.clone()).collect(),
        };
        // The columns that a projection is sorted by are stored even if it does not list them.
        let has_all = stored.items.iter().any(|item| matches!(item.kind, ast::ExprKind::Asterisk(_)));
        for input in identifiers(select.order_by.iter().map(|item| &item.expr)) {
            if !has_all && !stored.items.iter().any(|item| sql::column_name(item) == sql::column_name(&input)) {
                stored.items.push(input);
            }
        }
        let (schema, _) =
            select_from_block(&stored, &table.columns, Block::empty(table.columns.stored()), environment)?;
        let columns = Rc::new(Columns::new(schema.into_iter().map(ColumnSpec::from).collect()));
        let engine = ast::Engine { name: "MergeTree".to_owned(), ..Default::default() };
        let clauses = ast::Storage { order_by: Some(ast::Expr::call("tuple", key)), ..Default::default() };
        let settings = TableSettings { allow_nullable_key: true, ..table.settings.clone() };
        let layout = Rc::new(Layout::new(columns, &engine, &clauses, settings)?);
        Ok(Self { name: name.clone(), select: Rc::new(select.clone()), stored, layout })
    }
}

/// Works out `projections` from the part's visible rows. An empty part gets none.
pub fn build<'a>(
    projections: impl IntoIterator<Item = &'a Projection>,
    part: &mut Part,
    environment: &Environment,
) -> Result<()> {
    if part.rows == 0 {
        return Ok(());
    }
    for Projection { name, stored, layout, .. } in projections {
        let (_, block) =
            select_from_block(stored, &part.layout.columns, part.visible_block(environment)?, environment)?;
        let sorted = combine(layout, &block, None, Purpose::Sort)?.block;
        let rows = Part::new(layout.clone(), part.name.clone(), part.partition.clone(), sorted, part.origin.clone())?;
        part.projections.push((name.clone(), Rc::new(rows)));
    }
    Ok(())
}

fn identifiers<'a>(exprs: impl IntoIterator<Item = &'a ast::Expr>) -> Vec<ast::Expr> {
    let within =
        |expr: &ast::Expr| if expr.as_name().is_some() { vec![expr.clone()] } else { identifiers(expr.children()) };
    exprs.into_iter().flat_map(within).collect()
}
