//! `ALTER TABLE`.

use super::{
    Assignment, ColumnDef, ConstraintDef, Expr, IndexDef, ProjectionDef, Query, Refresh, Setting, TableName, TtlRule,
};

#[derive(Debug, Clone, PartialEq)]
pub struct Alter {
    pub table: TableName,
    pub commands: Vec<AlterCommand>,
}

#[derive(Debug, Clone, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "a statement has only a few commands")]
pub enum AlterCommand {
    AddColumn {
        column: ColumnDef,
        if_not_exists: bool,
        position: Option<Position>,
    },
    /// Holds only what was written. Also from `ALTER COLUMN c TYPE T`.
    ModifyColumn {
        column: ColumnDef,
        if_exists: bool,
        position: Option<Position>,
    },
    /// `MODIFY COLUMN c REMOVE …`; the property is `DEFAULT`, `MATERIALIZED`, `ALIAS`, `COMMENT`, `CODEC` or `TTL`.
    RemoveColumnProperty {
        name: String,
        if_exists: bool,
        property: &'static str,
    },
    RenameColumn {
        name: String,
        to: String,
        if_exists: bool,
    },
    CommentColumn {
        name: String,
        comment: String,
        if_exists: bool,
    },
    AddIndex {
        index: IndexDef,
        if_not_exists: bool,
        position: Option<Position>,
    },
    AddProjection {
        projection: ProjectionDef,
        if_not_exists: bool,
    },
    AddConstraint {
        constraint: ConstraintDef,
        if_not_exists: bool,
    },
    Drop {
        element: Element,
        name: String,
        if_exists: bool,
    },
    Clear {
        element: Element,
        name: String,
        if_exists: bool,
        partition: Option<Partition>,
    },
    Materialize {
        element: Element,
        name: String,
        if_exists: bool,
        partition: Option<Partition>,
    },
    ModifyOrderBy(Expr),
    ModifySampleBy(Expr),
    RemoveSampleBy,
    ModifyTtl(Vec<TtlRule>),
    RemoveTtl,
    MaterializeTtl {
        partition: Option<Partition>,
    },
    ModifySetting(Vec<Setting>),
    ResetSetting(Vec<String>),
    ModifyComment(String),
    ModifyQuery(Query),
    ModifyRefresh(Refresh),
    Update {
        assignments: Vec<Assignment>,
        partition: Option<Partition>,
        filter: Expr,
    },
    Delete {
        partition: Option<Partition>,
        filter: Expr,
    },
    ApplyDeletedMask {
        partition: Option<Partition>,
    },
    DropPartition(Partition),
    DropDetachedPartition(Partition),
    DetachPartition(Partition),
    AttachPartition {
        partition: Partition,
        from: Option<TableName>,
    },
    ReplacePartition {
        partition: Partition,
        from: TableName,
    },
    MovePartition {
        partition: Partition,
        to: TableName,
    },
}

/// A named member of a table's definition.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Element {
    Column,
    Index,
    Projection,
    Constraint,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Position {
    First,
    After(String),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Partition {
    /// `PARTITION 202401`, `PARTITION (1, 'a')`, `PARTITION tuple()`.
    Value(Expr),
    /// `PARTITION ID '202401'`.
    Id(String),
    All,
    /// `PART 'all_1_1_0'`.
    Part(String),
}

impl Element {
    pub const ALL: [Self; 4] = [Self::Column, Self::Index, Self::Projection, Self::Constraint];

    pub fn keyword(self) -> &'static str {
        match self {
            Self::Column => "COLUMN",
            Self::Index => "INDEX",
            Self::Projection => "PROJECTION",
            Self::Constraint => "CONSTRAINT",
        }
    }
}
