//! Containers, byte formats and wording that several aggregates share.

pub mod columns;
pub mod events;
pub mod hashing;
pub mod hyper_log_log;
pub mod items;
pub mod key_set;
pub mod map_keys;
pub mod numbers;
pub mod roaring;
pub mod selection;
pub mod show;
pub mod single;
pub mod sliding;
pub mod slots;
pub mod tally;
pub mod value_set;
