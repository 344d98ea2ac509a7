//! Types, columns and blocks.
//!
//! A [`DataType`] says what values mean; a [`Column`] only holds them. Several types share one layout (a Date is a
//! `u16`), and any column may be dictionary-encoded or constant, whatever its type.

pub mod binary;
mod block;
mod buffer;
mod builder;
mod column;
mod comparable;
mod data_type;
mod group;
mod numbers;
mod sort;
mod state_description;
mod state_writer;
mod states;
mod strings;
mod supertype;
pub mod text;
pub mod time;
mod value;

pub use block::{Block, Field, Schema, check_width};
pub use buffer::{Buffer, all_rows, extend_with, in_ranges};
pub use builder::ColumnBuilder;
pub use column::{ArrayColumn, Column, DictionaryColumn, NullableColumn, rows_where, rows_where_not};
pub use comparable::Comparable;
pub use data_type::{DataType, EnumType, IntervalUnit, TupleType, VARIANT_NULL, is_bare_name};
pub use ethnum::{I256, U256};
pub use group::{GroupIndex, Groups, KeyedRows, NO_GROUP};
pub use numbers::{Native, Numbers, Primitive, set_bits};
pub use sort::{Runs, SortKey, first_where, sort, sort_into_runs, sort_items};
pub use state_description::{ByteField, Chip, Combines, LevelMark, MergeLine, Picture, StateDescription, StateSummary};
pub use state_writer::StateWriter;
pub use states::{AggregateFunction, Grouping, Parameter, Signature, States};
pub use strings::{StringBuilder, StringColumn, append_bytes, hash_bytes};
pub use supertype::{supertype, supertype_or_variant, variant_of, widest_precision};
pub use value::Value;
