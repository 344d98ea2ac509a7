//! The commands of `ALTER TABLE`, as `system.mutations` lists them.

use super::{Printer, ToSql};
use crate::ast::*;

impl ToSql for Alter {
    fn print(&self, printer: &mut Printer) {
        printer
            .push("ALTER TABLE ")
            .node(&self.table)
            .lines(" ", &self.commands, |printer, command| command.print(printer));
    }
}

/// In brackets.
impl ToSql for AlterCommand {
    fn print(&self, printer: &mut Printer) {
        printer.push("(");
        match self {
            Self::AddColumn { column, if_not_exists, position } => {
                printer.add(Element::Column, *if_not_exists, column).optional(" ", position)
            }
            Self::AddIndex { index, if_not_exists, position } => {
                printer.add(Element::Index, *if_not_exists, index).optional(" ", position)
            }
            Self::AddProjection { projection, if_not_exists } => {
                printer.add(Element::Projection, *if_not_exists, projection)
            }
            Self::AddConstraint { constraint, if_not_exists } => {
                printer.add(Element::Constraint, *if_not_exists, constraint)
            }
            Self::ModifyColumn { column, if_exists, position } => {
                printer.change("MODIFY ", Element::Column, *if_exists).node(column).optional(" ", position)
            }
            Self::RemoveColumnProperty { name, if_exists, property } => {
                printer.change("MODIFY ", Element::Column, *if_exists).backquoted(name).push(" REMOVE ").push(property)
            }
            Self::RenameColumn { name, to, if_exists } => {
                printer.change("RENAME ", Element::Column, *if_exists).name(name).push(" TO ").name(to)
            }
            Self::CommentColumn { name, comment, if_exists } => {
                printer.change("COMMENT ", Element::Column, *if_exists).name(name).push(" ").string(comment)
            }
            Self::Drop { element, name, if_exists } => printer.change("DROP ", *element, *if_exists).name(name),
            Self::Clear { element, name, if_exists, partition } => {
                printer.change("CLEAR ", *element, *if_exists).name(name).optional(" IN ", partition)
            }
            Self::Materialize { element, name, if_exists, partition } => {
                printer.change("MATERIALIZE ", *element, *if_exists).name(name).optional(" IN ", partition)
            }
            Self::ModifyOrderBy(key) => printer.push("MODIFY ORDER BY ").node(key),
            Self::ModifySampleBy(key) => printer.push("MODIFY SAMPLE BY ").node(key),
            Self::RemoveSampleBy => printer.push("REMOVE SAMPLE BY"),
            Self::ModifyTtl(rules) => printer.push("MODIFY TTL ").node(&rules[..]),
            Self::RemoveTtl => printer.push("REMOVE TTL"),
            Self::MaterializeTtl { partition } => printer.push("MATERIALIZE TTL").optional(" IN ", partition),
            Self::ModifySetting(settings) => printer.push("MODIFY SETTING ").node(&settings[..]),
            Self::ResetSetting(names) => printer.push("RESET SETTING  ").names(names),
            Self::ModifyComment(comment) => printer.push("MODIFY COMMENT ").string(comment),
            Self::ModifyQuery(query) => printer.push("MODIFY QUERY ").node(query),
            Self::ModifyRefresh(refresh) => printer.push("MODIFY ").node(refresh),
            Self::Update { assignments, partition, filter } => {
                printer.push("UPDATE ").node(&assignments[..]).optional(" IN ", partition).push(" WHERE ").node(filter)
            }
            Self::Delete { partition, filter } => {
                printer.push("DELETE").optional(" IN ", partition).push(" WHERE ").node(filter)
            }
            Self::ApplyDeletedMask { partition } => printer.push("APPLY DELETED MASK").optional(" IN ", partition),
            Self::DropPartition(partition) => printer.push("DROP ").node(partition),
            Self::DropDetachedPartition(partition) => printer.push("DROP DETACHED ").node(partition),
            Self::DetachPartition(partition) => printer.push("DETACH ").node(partition),
            Self::AttachPartition { partition, from } => {
                printer.push("ATTACH ").node(partition).optional(" FROM ", from)
            }
            Self::ReplacePartition { partition, from } => {
                printer.push("REPLACE ").node(partition).push(" FROM ").node(from)
            }
            Self::MovePartition { partition, to } => printer.push("MOVE ").node(partition).push(" TO TABLE ").node(to),
        };
        printer.push(")");
    }
}

impl ToSql for Position {
    fn print(&self, printer: &mut Printer) {
        match self {
            Self::First => printer.push("FIRST "),
            Self::After(name) => printer.push("AFTER ").name(name),
        };
    }
}

impl ToSql for Partition {
    fn print(&self, printer: &mut Printer) {
        match self {
            Self::Value(value) => printer.push("PARTITION ").node(value),
            Self::Id(id) => printer.push("PARTITION ID ").string(id),
            Self::All => printer.push("PARTITION ALL"),
            Self::Part(name) => printer.push("PART ").string(name),
        };
    }
}

impl Printer {
    fn add(&mut self, element: Element, if_not_exists: bool, definition: &dyn ToSql) -> &mut Self {
        self.change("ADD ", element, false).push_if(if_not_exists, "IF NOT EXISTS ").node(definition)
    }

    fn change(&mut self, verb: &str, element: Element, if_exists: bool) -> &mut Self {
        self.push(verb).push(element.keyword()).push(" ").push_if(if_exists, "IF EXISTS ")
    }
}
