//! Every check on a whole script.

use super::budget::Meter;
use super::{Advice, Budget, History, Place, Status, Verdict, advice, agreement, batching, merges, targets};
use crate::inspect::script::EXPECTED_TO_FAIL;

/// A comment that keeps the view, table or SELECT after it out of the report.
const ACCEPTED: &str = "-- mergescope: ignore";

crate::plain_data! {
    #[derive(Default)]
    pub struct Report {
        pub failures: Vec<Failure>,
        pub advice: Vec<Advice>,
        /// Each SELECT where it stands, and then each target at the end.
        pub verdicts: Vec<Verdict>,
    }

    /// A statement that failed.
    pub struct Failure {
        pub place: Place,
        /// ClickHouse's.
        pub code: u16,
        pub message: String,
    }
}

impl Report {
    /// Runs the script, going on past any statement that fails. Each check has `budget` to itself.
    pub async fn of(history: &History, budget: Budget) -> Self {
        let (mut report, mut database) = (Self::default(), history.start());
        let unlimited = Meter::new(Budget { rows: u64::MAX, ..budget });
        for index in 0..history.len() {
            let sql = history.sql(index);
            let result = unlimited.run(database.start(sql)).await.and_then(|outcome| {
                database = outcome.database;
                outcome.result
            });
            history.remember(index + 1, &database);
            match result {
                Ok(None) => {}
                Ok(Some(_)) if history.is_marked(index, ACCEPTED) => {}
                Ok(Some(_)) => report.verdicts.extend(merges(history, index, sql, budget).await),
                Err(_) if history.is_marked(index, EXPECTED_TO_FAIL) => {}
                Err(error) => {
                    let place = error
                        .span()
                        .and_then(|span| history.place_in(index, span.range()))
                        .or_else(|| history.place(index));
                    let (code, message) = (error.code().number(), error.message().to_owned());
                    report.failures.extend(place.map(|place| Failure { place, code, message }));
                }
            }
        }
        for target in targets(&database) {
            report.verdicts.push(agreement(history, history.len(), &target, budget).await);
            report.verdicts.extend(batching(history, history.len(), &target, budget).await);
        }
        report.verdicts.retain(|verdict| !verdict.place.as_ref().is_some_and(|place| history.is_accepted(place)));
        report.advice = advice(history, history.len(), budget).await;
        report
    }

    /// 2 if the script failed or something could not be checked, else 1 for any finding or advice, else 0.
    pub fn exit_code(&self) -> u8 {
        match (self.count(Status::Unchecked) + self.failures.len(), self.count(Status::Found) + self.advice.len()) {
            (0, 0) => 0,
            (0, _) => 1,
            _ => 2,
        }
    }

    /// With its file's name, its exit code and its text.
    pub fn to_json(&self, file: &str, script: &str) -> String {
        #[derive(serde::Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Whole<'a> {
            file: &'a str,
            exit_code: u8,
            failures: &'a [Failure],
            advice: &'a [Advice],
            verdicts: &'a [Verdict],
            text: String,
        }
        let Self { failures, advice, verdicts } = self;
        let whole =
            Whole { file, exit_code: self.exit_code(), failures, advice, verdicts, text: self.to_text(file, script) };
        serde_json::to_string(&whole).expect("plain data can always be written")
    }

    pub fn count(&self, status: Status) -> usize {
        self.verdicts.iter().filter(|verdict| verdict.status == status).count()
    }
}

impl History {
    pub(super) fn is_accepted(&self, place: &Place) -> bool {
        self.is_marked(self.index_of(place), ACCEPTED)
    }

    fn is_marked(&self, index: usize, mark: &str) -> bool {
        self.comments_before(index).lines().any(|line| line.trim().starts_with(mark))
    }
}
