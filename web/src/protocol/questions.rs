//! The list of questions that the page can ask.

use std::rc::Rc;

use mergescope_engine::check;
use mergescope_engine::inspect::workspace::Moment;
use mergescope_engine::inspect::{self, Question};
use mergescope_engine::runtime::Task;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// The answer to a question, or the engine's message if it has none.
pub type Answer<Q> = Result<<Q as Question>::Answer, String>;

/// A question that is on the list below.
pub trait Askable: Question<Answer: DeserializeOwned + 'static> + Into<AnyQuestion> {}

macro_rules! questions {
    ($($name:ident($question:ty),)+) => {
        #[derive(Clone, PartialEq, Serialize, Deserialize)]
        pub enum AnyQuestion {
            $($name($question),)+
        }

        impl AnyQuestion {
            pub(super) fn answer(self, moment: Rc<Moment>) -> Task<'static, Vec<u8>> {
                match self {
                    $(Self::$name(question) => {
                        Box::pin(async move { Ok(super::encode(&question.answer(&moment).await?)) })
                    })+
                }
            }
        }

        $(impl Askable for $question {}

        impl From<$question> for AnyQuestion {
            fn from(question: $question) -> Self {
                Self::$name(question)
            }
        })+
    };
}

questions! {
    Advice(check::AdviceSoFar),
    Automatic(inspect::automatic::Next),
    Chart(inspect::chart::ChartOf),
    Comparisons(inspect::read_steps::Comparisons),
    Import(inspect::forms::NewImport),
    InsertStage(inspect::insert_steps::InsertAt),
    InsertStages(inspect::insert_steps::InsertStages),
    Marks(inspect::read_steps::MarksOf),
    Export(inspect::export::ForClickHouse),
    QueryText(inspect::download::QueryText),
    ResultFile(inspect::download::ResultFile),
    Form(inspect::forms::Form),
    Goal(inspect::lessons::GoalOf),
    MergeStep(inspect::merge_steps::MergeAt),
    MergeTree(inspect::merge_tree::MergeTreeOf),
    ReadStep(inspect::read_steps::ReadAt),
    Rows(inspect::rows::RowsOf),
    State(inspect::states::StateAt),
    Trace(inspect::lineage::TraceOf),
    Verdicts(check::VerdictsOn),
    Vocabulary(inspect::vocabulary::Vocabulary),
    Watch(inspect::watch::WatchOf),
}
