//! Parts, and merges before they happen.

use std::rc::Rc;

use js_sys::Array;
use mergescope_engine::database::{MergeOptions, MergePlan, MergeReason, Outcome, Table, TableId};
use mergescope_engine::error;
use mergescope_engine::error::Result;
use mergescope_engine::inspect::Question;
use mergescope_engine::inspect::merge_steps::{Ancestry, MergeAt, Seek, WhichMerge};
use mergescope_engine::inspect::scene::CardId;
use mergescope_engine::inspect::workspace::Moment;
use mergescope_engine::runtime::run_to_end;
use mergescope_engine::sql::ast::TableName;
use mergescope_engine::storage::{Part, PartName};
use mergescope_engine::types::Block;
use wasm_bindgen::prelude::*;

use super::{Engine, Thrown, object, values};

#[wasm_bindgen]
impl Engine {
    pub fn parts(&self, table: &str) -> Result<Array, Thrown> {
        let describe = |part: &Rc<Part>| {
            object(&[
                ("name", part.name.to_string().into()),
                ("partitionId", (*part.name.partition_id).into()),
                ("level", part.name.level.into()),
                ("rows", (part.rows as u32).into()),
                ("parents", Array::from_iter(part.origin.parents.iter().map(|(name, _)| text(name))).into()),
            ])
        };
        Ok(self.storage(table)?.parts.active.iter().map(describe).collect())
    }

    #[wasm_bindgen(js_name = partRows)]
    pub fn part_rows(&self, table: &str, name: &str) -> Result<Array, Thrown> {
        let part = self.storage(table)?.parts.find(&PartName::parse(name)?);
        let part = part.ok_or_else(|| error!(NoSuchDataPart, "{table} has no active part {name}"))?;
        Ok(self.rows_of(part, part.visible_block(&self.0.environment())?)?)
    }

    /// The merge of these parts, or else the one that ClickHouse's selector likes best, if there is any.
    #[wasm_bindgen(js_name = planMerge)]
    pub fn plan_merge(&self, table: &str, parts: Option<Vec<String>>) -> Result<JsValue, Thrown> {
        let id = &self.storage(table)?.id;
        let proposal = self.0.propose_merge(id);
        let plan = match (parts, &proposal) {
            (Some(parts), _) => self.0.plan_merge(id, &parts)?,
            (None, Some(proposal)) => proposal.plan.clone(),
            (None, None) => return Ok(JsValue::NULL),
        };
        let is_due = proposal.is_some_and(|proposal| {
            proposal.plan.result == plan.result && !matches!(proposal.reason, MergeReason::NotYetDue { .. })
        });
        Ok(object(&[
            ("parts", Array::from_iter(plan.sources.iter().map(|part| text(&part.name))).into()),
            ("result", text(&plan.result)),
            ("due", is_due.into()),
            ("sql", (self.0.merge_sql(&plan).join(";\n") + ";").into()),
        ]))
    }

    /// Up to `count` keys of a merge, from the key with the index `first` on.
    #[wasm_bindgen(js_name = mergeSteps)]
    pub fn merge_steps(&self, table: &str, parts: Vec<String>, first: u32, count: u32) -> Result<Array, Thrown> {
        let plan = self.0.plan_merge(&self.storage(table)?.id, &parts)?;
        let MergePlan { sources, .. } = &plan;
        let rows = self.0.preview_merge(&plan, &MergeOptions::default())?;
        let ancestry = Ancestry::new(sources.clone(), rows.combined);
        let output_before = |key: u32| rows.survivors.partition_point(|&row| ancestry.key_of_output(row) < key);

        let mut moment = Moment::default();
        moment.outcome = Rc::new(Outcome { database: self.0.clone(), ..Outcome::clone(&moment.outcome) });
        let merge = WhichMerge::Planned { table: CardId::of(&self.0, &plan.table), parts };
        let step = |key: u32| -> Result<JsValue> {
            let question = MergeAt { merge: merge.clone(), seek: Seek::Key(key) };
            let explanation = run_to_end(question.answer(&moment))?.explanation;
            let members = ancestry.combined.runs.rows(key as usize);
            let inputs = self.rows_of(&sources[0], rows.input.take(members))?;
            let inputs = members
                .iter()
                .zip(inputs)
                .map(|(&member, row)| object(&[("part", text(&ancestry.locate(member).0.name)), ("row", row)]));
            let workings = explanation.workings.into_iter().map(|line| {
                let (subject, calculation) = (line.subject.into(), line.calculation.into());
                object(&[("subject", subject), ("calculation", calculation), ("result", line.result.into())])
            });
            let output = self.rows_of(&sources[0], rows.output.slice(output_before(key)..output_before(key + 1)))?;
            Ok(object(&[
                ("index", key.into()),
                ("inputs", Array::from_iter(inputs).into()),
                ("output", output.into()),
                ("headline", explanation.headline.into()),
                ("workings", Array::from_iter(workings).into()),
                ("note", explanation.note.into()),
            ]))
        };
        let end = first.saturating_add(count).min(ancestry.combined.runs.len() as u32);
        Ok((first..end).map(step).collect::<Result<_>>()?)
    }

    /// `name` is a table of the current database, or else `database.table`.
    fn storage(&self, name: &str) -> Result<&Rc<Table>> {
        let local = self.0.resolve(&TableName::new(None, name));
        let qualified = name.split_once('.').filter(|_| self.0.table(&local).is_err());
        self.0.storage_of(&qualified.map_or(local, |(database, name)| TableId::new(database, name)))
    }

    fn rows_of(&self, part: &Part, block: Block) -> Result<Array> {
        values::rows(part.layout.columns.stored(), &[block], &self.0.environment())
    }
}

fn text(name: &PartName) -> JsValue {
    name.to_string().into()
}
