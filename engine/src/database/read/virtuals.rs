//! The virtual columns of a MergeTree table, which say where a row is stored.

use std::rc::Rc;

use crate::database::TableId;
use crate::query::{ColumnKind, TableColumn};
use crate::storage::{Layout, Part};
use crate::types::{Column, DataType, Value};

#[derive(Debug, Clone, Copy)]
pub enum Virtual {
    Part,
    PartIndex,
    PartOffset,
    PartDataVersion,
    PartitionId,
    PartitionValue,
    RowExists,
    Table,
    Database,
}

impl Virtual {
    /// Those that the table has, and that none of its own columns hides.
    pub fn all_of(layout: &Layout) -> Vec<(Self, TableColumn)> {
        let key_types = layout.partition_key.expressions.iter().map(|expr| expr.data_type().clone()).collect();
        let all = [
            (Self::Part, "_part", name_type()),
            (Self::PartIndex, "_part_index", DataType::UInt64),
            (Self::PartOffset, "_part_offset", DataType::UInt64),
            (Self::PartDataVersion, "_part_data_version", DataType::UInt64),
            (Self::PartitionId, "_partition_id", name_type()),
            (Self::PartitionValue, "_partition_value", DataType::tuple(key_types)),
            (Self::RowExists, "_row_exists", DataType::UInt8),
            (Self::Table, "_table", name_type()),
            (Self::Database, "_database", name_type()),
        ];
        let exists = |(kind, name, _): &(Self, &str, DataType)| {
            layout.columns.position(name).is_none()
                && !(matches!(kind, Self::PartitionValue) && layout.partition_key.is_empty())
        };
        all.into_iter().filter(exists).map(|(kind, name, data_type)| (kind, virtual_column(name, data_type))).collect()
    }

    /// For every row of `part`, which is number `index` among those that the query reads.
    pub fn column(self, data_type: &DataType, table: &TableId, part: &Part, index: usize) -> Column {
        let value = match self {
            Self::PartOffset => return (0..part.rows as u64).collect(),
            Self::Part => Value::text(part.name.to_string()),
            Self::PartIndex => Value::UInt(index as u64),
            Self::PartDataVersion => Value::UInt(part.name.data_version()),
            Self::PartitionId => Value::text(&*part.name.partition_id),
            Self::PartitionValue => Value::Tuple(part.partition.values.clone()),
            Self::RowExists => Value::UInt(1),
            Self::Table => Value::text(&*table.name),
            Self::Database => Value::text(&*table.database),
        };
        Column::constant(data_type, &value, part.rows)
    }
}

pub fn virtual_column(name: &str, data_type: DataType) -> TableColumn {
    TableColumn { name: name.to_owned(), data_type, kind: ColumnKind::Virtual }
}

pub fn name_type() -> DataType {
    DataType::LowCardinality(Rc::new(DataType::String))
}
