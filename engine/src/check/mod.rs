//! Finds the mistakes that ClickHouse accepts in silence, by running the engine on copies of a database.
//!
//! A [`History`] is a script with the database after each statement. Three checks judge one position in it, and each
//! gives a [`Verdict`]: [`agreement`], [`merges`] and [`batching`]. [`advice`] reads the definitions. [`Report::of`] does
//! all of that for a whole script. Every check pauses as a statement does, and gives up when its [`Budget`] is spent.
//!
//! ```
//! use mergescope_engine::check::{Budget, Cause, History, Report};
//! use mergescope_engine::runtime::run_to_end;
//!
//! let script = "CREATE TABLE hits (page String) ORDER BY page;
//!     INSERT INTO hits VALUES ('/');
//!     CREATE MATERIALIZED VIEW totals ENGINE = SummingMergeTree ORDER BY page
//!     AS SELECT page, count() AS n FROM hits GROUP BY page;";
//! let report = run_to_end(Report::of(&History::new(script), Budget::THOROUGH));
//! assert_eq!(report.verdicts[0].partings[0].cause, Cause::NoBackfill);
//! ```

mod verdict;

mod budget;
mod history;
mod origin;

mod compare;
mod rollup;

mod advice;
mod agreement;
mod batching;
mod merges;

mod questions;
mod report;
mod text;

pub use advice::advice;
pub use agreement::agreement;
pub use batching::batching;
pub use budget::Budget;
pub use compare::SHOWN_KEYS;
pub use history::History;
pub use merges::merges;
pub use questions::{AdviceSoFar, VerdictsOn};
pub use report::{Failure, Report};
pub use rollup::targets;
pub use verdict::{
    Addition, Advice, Answer, Cause, Check, Coverage, Difference, Differences, Fix, Parting, Place, Replacement,
    Scenario, Status, Verdict,
};
