//! The members of a table's definition: columns, indexes, projections, constraints and TTL rules.

use super::Parser;
use crate::ast::*;
use crate::error;
use crate::error::Result;

/// In a column's definition, these words are no type.
const COLUMN_KEYWORDS: &str = "DEFAULT MATERIALIZED ALIAS EPHEMERAL COMMENT CODEC STATISTICS TTL SETTINGS NOT NULL PRIMARY \
    REMOVE FIRST AFTER MODIFY RESET AUTO_INCREMENT";

impl Parser<'_> {
    /// The list in brackets after a table's name. Returns the primary key, if the list holds one.
    pub(super) fn table_elements(&mut self, create: &mut Create) -> Result<Option<Expr>> {
        self.expect("(")?;
        let (mut primary_key, mut key_columns) = (None, Vec::new());
        loop {
            if self.eat("INDEX") {
                create.indexes.push(self.index()?);
            } else if self.eat("PROJECTION") {
                create.projections.push(self.projection()?);
            } else if self.eat("CONSTRAINT") {
                create.constraints.push(self.constraint()?);
            } else if self.eat("PRIMARY KEY") {
                primary_key = Some(self.expr()?);
            } else if create.kind != CreateKind::Table && self.is_any(1, ", )") {
                return Err(self.unsupported("a view's list of column names without types"));
            } else {
                let column = self.column()?;
                if self.eat("PRIMARY KEY") {
                    key_columns.push(Expr::identifier(&column.name).at(column.span));
                }
                create.columns.push(column);
            }
            if !self.eat(",") || self.is(")") {
                break;
            }
        }
        self.close_list(")")?;
        Ok(primary_key.or((!key_columns.is_empty()).then(|| Expr::call("tuple", key_columns))))
    }

    pub(super) fn column(&mut self) -> Result<ColumnDef> {
        let start = self.span(0);
        let name = self.name()?;
        self.complete_column(ColumnDef { name, span: start, ..ColumnDef::default() })
    }

    /// The properties of a new column, which needs a type or an expression to take one from.
    pub(super) fn complete_column(&mut self, column: ColumnDef) -> Result<ColumnDef> {
        let fault = self.expected("the column's type");
        let column = self.column_properties(column)?;
        if column.data_type.is_none() && column.default.is_none() { Err(fault) } else { Ok(column) }
    }

    pub(super) fn column_properties(&mut self, mut column: ColumnDef) -> Result<ColumnDef> {
        const NULLABILITY: [(&str, bool); 2] = [("NULL", true), ("NOT NULL", false)];
        if self.is_name(0) && !self.is_any(0, COLUMN_KEYWORDS) {
            column.data_type = Some(self.data_type()?);
        }
        column.nullable = self.choose(&NULLABILITY);
        self.refuse("", "AUTO_INCREMENT COLLATE")?;
        if let Some(kind) = self.choose(&DefaultKind::ALL.map(|kind| (kind.keyword(), kind))) {
            let ends = self.word(0).is_empty() || self.is_any(0, ", ) ; COMMENT CODEC TTL AFTER FIRST");
            let expr = if kind == DefaultKind::Ephemeral && ends { None } else { Some(self.expr()?) };
            column.default = Some(ColumnDefault { kind, expr });
            column.nullable = column.nullable.or_else(|| self.choose(&NULLABILITY));
        }
        loop {
            if self.eat("COMMENT") {
                column.comment = Some(self.string()?);
            } else if self.eat("CODEC") {
                column.codecs = self.bracketed(Self::name_with_arguments)?;
            } else if self.eat("STATISTICS") {
                column.statistics = self.bracketed(Self::name_with_arguments)?;
            } else if self.eat("TTL") {
                column.ttl = Some(self.expr()?);
            } else if self.is("SETTINGS (") {
                self.advance();
                column.settings = self.bracketed(Self::setting)?;
            } else {
                column.span = self.since(column.span);
                return Ok(column);
            }
        }
    }

    /// `LZ4` or `ZSTD(3)`.
    fn name_with_arguments(&mut self) -> Result<Expr> {
        let start = self.span(0);
        let name = self.name()?;
        let expr = if self.is("(") { Expr::call(name, self.bracketed(Self::expr)?) } else { Expr::identifier(name) };
        Ok(expr.at(self.since(start)))
    }

    pub(super) fn index(&mut self) -> Result<IndexDef> {
        let name = self.name()?;
        self.index_named(name)
    }

    pub(super) fn index_named(&mut self, name: String) -> Result<IndexDef> {
        let expr = self.expr()?;
        self.expect("TYPE")?;
        let usual = if self.is_any(0, "text vector_similarity") { 100_000_000 } else { 1 };
        let index_type = self.name_with_arguments()?;
        let granularity = self.after("GRANULARITY", Self::whole_number)?.unwrap_or(usual);
        Ok(IndexDef { name, expr, index_type, granularity })
    }

    pub(super) fn projection(&mut self) -> Result<ProjectionDef> {
        let name = self.name()?;
        self.refuse("a projection that is an", "INDEX")?;
        self.expect("(")?;
        let mut select = *self.select()?;
        if select.filter.is_some() {
            return Err(self.unsupported("WHERE in a projection"));
        }
        let Select { with, items, group_by, order_by, .. } = select.clone();
        let order_by = order_by.into_iter().map(|item| item.expr.into()).collect();
        if select != (Select { with, items, group_by, order_by, ..Select::default() }) {
            return Err(self.mistake("A projection can have only a SELECT list, GROUP BY and ORDER BY, without DESC"));
        }
        if let [only] = &select.order_by[..] {
            select.order_by = only.expr.tuple_elements().iter().cloned().map(OrderItem::from).collect();
        }
        self.expect(")")?;
        self.refuse("a projection followed by", "WITH")?;
        Ok(ProjectionDef { name, select })
    }

    pub(super) fn constraint(&mut self) -> Result<ConstraintDef> {
        let name = self.name()?;
        let assumed = self.eat("ASSUME");
        if !assumed {
            self.expect("CHECK")?;
        }
        Ok(ConstraintDef { name, assumed, expr: self.expr()? })
    }

    pub(super) fn ttl_rule(&mut self) -> Result<TtlRule> {
        let expr = self.expr()?;
        let action = if self.eat("TO DISK") {
            self.eat("IF EXISTS");
            TtlAction::ToDisk(self.string()?)
        } else if self.eat("TO VOLUME") {
            self.eat("IF EXISTS");
            TtlAction::ToVolume(self.string()?)
        } else if self.eat("RECOMPRESS CODEC") {
            TtlAction::Recompress(self.bracketed(Self::name_with_arguments)?)
        } else if self.eat("GROUP BY") {
            let keys = self.list(Self::expr)?;
            TtlAction::GroupBy { keys, assignments: self.after("SET", Self::assignments)?.unwrap_or_default() }
        } else {
            self.eat("DELETE");
            TtlAction::Delete
        };
        let filter = if action == TtlAction::Delete { self.after("WHERE", Self::expr)? } else { None };
        Ok(TtlRule { expr, action, filter })
    }

    /// Stops at a comma that is not followed by another assignment.
    pub(super) fn assignments(&mut self) -> Result<Vec<Assignment>> {
        let mut assignments: Vec<Assignment> = Vec::new();
        loop {
            let (span, column) = (self.span(0), self.name()?);
            if assignments.iter().any(|earlier| earlier.column == column) {
                return Err(error!(MultipleAssignmentsToColumn, "The column {column} is assigned twice").at(span));
            }
            self.expect("=")?;
            assignments.push(Assignment { column, value: self.expr()? });
            if !(self.is_at(2, "=") && self.eat(",")) {
                return Ok(assignments);
            }
        }
    }
}
