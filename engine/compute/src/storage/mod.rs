//! MergeTree storage: immutable parts, their index, the merge rules and the merge selector.

mod columns;
mod combine;
mod index;
mod layout;
mod moves;
mod part;
mod part_name;
mod partition;
mod rules;
mod selector;
mod settings;
mod size;

pub use columns::{ColumnSpec, Columns};
pub use combine::{Combined, Purpose, combine, combine_parts, concat_needed};
pub use index::{BuiltIndexes, Granules, IndexStep, PartSelection, Pruner, SkipIndex, StepKind};
pub use layout::{Key, Layout, bind_repeatable};
pub use moves::{Loss, Moves};
pub use part::{Origin, Part, PartId};
pub use part_name::PartName;
pub use partition::Partition;
pub use rules::{Fate, Role, Rule};
pub use selector::{Choice, Eagerness, select_merge};
pub use settings::TableSettings;
pub use size::{Size, column_size};
