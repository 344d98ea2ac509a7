//! Does an answer depend on merges? The query is run under every arrangement of parts that a server could have reached,
//! or under a seeded sample of them. The merges that the script itself asks for are taken as made.

mod answers;
mod arrangements;
mod judge;

use std::collections::{BTreeSet, VecDeque};

pub use answers::Likeness;

use super::budget::{Meter, STATEMENT_ROWS};
use super::origin::{Contents, is_random, last_name};
use super::rollup::name_of;
use super::{Budget, Check, Coverage, History, Scenario, Status, Verdict};
use crate::bail;
use crate::database::{Database, TableId};
use crate::error::{Code, Result};
use crate::inspect::words;
use crate::sql::ast::{StatementKind, TableSource};
use crate::sql::parse_statement;
use arrangements::{Arrangement, Arrangements, Merge, is_changed_by_merges};
use judge::Judge;

/// Up to two to this power, arrangements are tried one and all.
const EXHAUSTIVE_CHOICES: usize = 8;
/// The search also ends here, should the order of merges multiply the arrangements.
const MOST_ARRANGEMENTS: usize = 2_000;
const SAMPLES: usize = 32;

/// `None` unless `sql` is a SELECT that works at this position and does not ask about parts.
pub async fn merges(history: &History, position: usize, sql: &str, budget: Budget) -> Option<Verdict> {
    let StatementKind::Query(query) = parse_statement(sql).ok()?.kind else { return None };
    let meter = Meter::new(budget);
    let place = (position < history.len() && history.sql(position) == sql).then(|| history.place(position)).flatten();
    let mut verdict = Verdict::new(Check::Merges, sql.to_owned(), place);
    let database = match history.at(position, &meter).await {
        Ok(database) => database,
        Err(error) => return Some(verdict.ended(Err(error))),
    };
    let contents = Contents::of(&query, &database);
    let is_about_parts = |name: &str| name.starts_with("_part") && !name.starts_with("_partition");
    if contents.tables.iter().any(|id| &*id.database == "system" && !["one", "numbers"].contains(&&*id.name))
        || contents.expressions.iter().any(|expr| last_name(expr).is_some_and(is_about_parts))
        || contents
            .selects
            .iter()
            .flat_map(|select| select.tables())
            .any(|table| matches!(table.source, TableSource::Explain(_)))
    {
        return None;
    }
    let mut read =
        BTreeSet::from_iter(contents.tables.iter().filter_map(|id| Some(database.storage_of(id).ok()?.id.clone())));
    let first = match meter.run(database.start(sql)).await {
        Ok(outcome) => {
            read.extend(outcome.reads().map(|read| read.table.clone()));
            outcome.result.ok()??
        }
        Err(error) => return Some(verdict.ended(Err(error))),
    };
    if read.is_empty() {
        return None;
    }
    let (read, cost) = (Vec::from_iter(read), budget.rows - meter.left());
    let judge = Judge::new(sql, &query, first, &read, &database, &meter);
    let mut search = Search { judge, meter: &meter, witness: None, tried: 1 };
    let result = search.run(Arrangements::new(history, position, read.clone(), &meter).await, cost, &mut verdict).await;
    Some(verdict.ended(result))
}

struct Search<'a> {
    judge: Judge<'a>,
    meter: &'a Meter,
    /// The shortest history that gives another answer than the script's own.
    witness: Option<Arrangement>,
    tried: usize,
}

impl Search<'_> {
    /// `cost` is that of running the query once.
    async fn run(&mut self, arrangements: Result<Arrangements<'_>>, cost: u64, verdict: &mut Verdict) -> Result<()> {
        let mut arrangements = arrangements?;
        let (choices, rows) = arrangements.size().await?;
        let each = cost + (8 * rows + STATEMENT_ROWS as u64) * choices.min(EXHAUSTIVE_CHOICES) as u64;
        let is_small = choices == 0 || (choices <= EXHAUSTIVE_CHOICES && each << choices <= self.meter.left() / 2);
        let is_done = is_small && self.try_all(&mut arrangements).await?;
        if !is_done && self.witness.is_none() {
            self.try_sample(&arrangements).await?;
        }
        let exhaustive = is_done && !arrangements.is_partial;
        verdict.coverage = Some(Coverage { tried: self.tried, exhaustive });
        verdict.notes.push(match (exhaustive, self.tried) {
            (true, 1) if choices == 0 => why_no_merges(self.judge.read, self.judge.database),
            (true, 1) => "Every order of merges leaves the same parts by now.".to_owned(),
            (true, tried) => format!("It was run under all {tried} arrangements of parts that merges could have reached."),
            (false, tried) => format!("There are too many arrangements of parts to try them all, so it was run under a seeded sample of {tried}."),
        });
        if !self.judge.excused.is_empty() {
            verdict.notes.push(format!(
                "Not compared, as decided by the order of rows or by a sketch: {}.",
                words::list(&self.judge.excused)
            ));
        }
        let Some(witness) = self.witness.take() else {
            let headline = if exhaustive {
                "Same under every merge order".to_owned()
            } else {
                format!("Same under {} sampled merge orders", self.tried)
            };
            verdict.conclude(Status::Passed, headline);
            return Ok(());
        };
        if let Some(name) = Contents::of(self.judge.query, self.judge.database).call(is_random) {
            bail!(NotImplemented, "Its answer changed, but it calls {name}(), which may be why");
        }
        verdict.conclude(Status::Found, self.judge.headline(exhaustive));
        let [first, second] = self.judge.show(&witness.database).await?;
        let title = format!(
            "With {}",
            if witness.additions.len() == 1 {
                "one more merge".to_owned()
            } else {
                format!("{} more merges", witness.additions.len())
            }
        );
        verdict.example = vec![
            Scenario {
                title: "As the script stands".to_owned(),
                additions: Vec::new(),
                query: self.judge.sql.to_owned(),
                answer: first,
            },
            Scenario { title, additions: witness.additions, query: self.judge.sql.to_owned(), answer: second },
        ];
        Ok(())
    }

    /// Breadth first, so that the first history to disagree has the fewest merges. Says whether it got through them all.
    async fn try_all(&mut self, arrangements: &mut Arrangements<'_>) -> Result<bool> {
        let (mut waiting, mut seen) = (VecDeque::from([(arrangements.start().await?, None::<Merge>)]), BTreeSet::new());
        while let Some((from, merge)) = waiting.pop_front() {
            if seen.len() >= MOST_ARRANGEMENTS || self.meter.left() < self.meter.budget.rows / 4 {
                return Ok(false);
            }
            let arrangement = match merge {
                Some(merge) => arrangements.merge(&from, &merge).await?,
                None => from,
            };
            if !seen.insert(arrangements.fingerprint(&arrangement).await?) {
                continue;
            } else if !arrangements.is_complete(&arrangement) {
                arrangements.advance(&arrangement).await?.into_iter().for_each(|next| waiting.push_front((next, None)));
            } else if !arrangement.additions.is_empty() && self.disagrees(&arrangement).await? {
                self.witness.get_or_insert_with(|| arrangement.clone());
            }
            waiting.extend(
                arrangements.next_merges(&arrangement).into_iter().map(|merge| (arrangement.clone(), Some(merge))),
            );
        }
        Ok(true)
    }

    async fn try_sample(&mut self, arrangements: &Arrangements<'_>) -> Result<()> {
        for number in 0..SAMPLES {
            if number > 0 && self.meter.left() < self.meter.budget.rows / 8 {
                break;
            }
            let merges = arrangements.sample(number).await?;
            if !merges.is_empty() && self.try_merges(arrangements, &merges).await? {
                return match self.shorten(arrangements, merges).await {
                    Err(error) if error.code() == Code::TooManyRows => Ok(()),
                    result => result,
                };
            }
        }
        Ok(())
    }

    /// Looks for one of the merges, and then for fewer of its parts, that are enough to change the answer.
    async fn shorten(&mut self, arrangements: &Arrangements<'_>, mut candidates: Vec<Merge>) -> Result<()> {
        'smaller: while self.meter.left() > self.meter.budget.rows / 8 && self.tried < 4 * SAMPLES {
            for merge in std::mem::take(&mut candidates).into_iter().take(SAMPLES) {
                if self.try_merges(arrangements, std::slice::from_ref(&merge)).await? {
                    candidates = arrangements.smaller(&merge).await?;
                    continue 'smaller;
                }
            }
            break;
        }
        Ok(())
    }

    /// Says whether they change the answer, and if so makes them the witness.
    async fn try_merges(&mut self, arrangements: &Arrangements<'_>, merges: &[Merge]) -> Result<bool> {
        let Some(arrangement) = arrangements.play(merges).await? else { return Ok(false) };
        let disagrees = self.disagrees(&arrangement).await?;
        if disagrees {
            self.witness = Some(arrangement);
        }
        Ok(disagrees)
    }

    async fn disagrees(&mut self, arrangement: &Arrangement) -> Result<bool> {
        self.tried += 1;
        self.judge.disagrees(&arrangement.database).await
    }
}

fn why_no_merges(read: &[TableId], database: &Database) -> String {
    let table = read.iter().filter_map(|id| database.table(id).ok()).find(|table| is_changed_by_merges(table));
    match table.map(|table| (name_of(&table.id, database), table.parts.merges_stopped)) {
        None => "Merges of what it reads only reorder rows.".to_owned(),
        Some((name, true)) => format!("Merges of {name} are stopped."),
        Some((name, false)) => format!("No merge could change {name} yet. More inserts may alter that."),
    }
}
