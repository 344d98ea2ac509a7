//! What the indexes leave of a table, and why.

use std::ops::Range;
use std::rc::Rc;

use super::{Marks, PartScan, ReadStage, Scan, WhichScan};
use crate::database::Read;
use crate::error;
use crate::error::Result;
use crate::inspect::merge_steps::Explanation;
use crate::inspect::passage::{text_cell, text_head};
use crate::inspect::rows::{Pen, Row, RowWindow, Tone};
use crate::inspect::scene::CardId;
use crate::inspect::spotlight::{Light, PartLight, Spotlight};
use crate::inspect::words::{count, list, number, shorten};
use crate::inspect::workspace::Moment;
use crate::storage::{Part, PartSelection, StepKind};
use crate::types::text::{Style, to_text};

const MOST_PARTS: usize = 24;
pub const MARKS_SHOWN: u32 = 8;

/// One part, as far as the indexes have got by a stage.
struct Seen<'a> {
    part: &'a Rc<Part>,
    skipped_by: Option<StepKind>,
    read: Vec<Range<u32>>,
    counted: Vec<Range<u32>>,
}

pub fn has_partitions(read: &Read) -> bool {
    read.steps.iter().any(|step| step.kind == StepKind::Partition)
}

pub fn explain(moment: &Moment, stage: ReadStage) -> Explanation {
    let (headline, note) = match stage {
        ReadStage::Parts => (
            "A read starts from every active part.",
            "Each part is cut into granules, the smallest amount that can be read: 8,192 rows, unless the table \
             sets index_granularity.",
        ),
        ReadStage::Partitions => (
            "The partition decides which whole parts can be skipped.",
            "Each part knows its partition, and the least and greatest value of the columns in PARTITION BY.",
        ),
        _ => (
            "The marks decide which granules can be skipped.",
            "The index keeps the first key of each granule: its mark. A granule is read if a match could lie \
             between its mark and the next, both included.",
        ),
    };
    let (planned, read) = (moment.outcome.progress.rows_to_read, moment.outcome.progress.rows_read);
    let mut note = note.to_owned();
    if stage == ReadStage::Granules && read < planned {
        note += &format!(" This query had all that it needed after {}, and stopped there.", count(read, "row"));
    }
    Explanation { headline: headline.to_owned(), workings: Vec::new(), note }
}

pub fn of(moment: &Moment, which: WhichScan, read: &Read, stage: ReadStage) -> Result<Scan> {
    let parts = seen(read, stage);
    let total = |amount: &dyn Fn(&Seen) -> usize| parts.iter().map(amount).sum::<usize>();
    let amounts = [
        ("part", total(&|seen| usize::from(!seen.read.is_empty())), parts.len()),
        ("granule", total(&|seen| length(&seen.read)), total(&|seen| seen.part.granules.count())),
        ("row", total(&|seen| seen.rows()), total(&|seen| seen.part.rows)),
    ];
    let tally = amounts.map(|(noun, left, all)| match stage {
        ReadStage::Parts => count(all, noun),
        _ => format!("{} of {}", number(left as u64), count(all, noun)),
    });
    // Of many parts, some that are read and some that are not, the same at every stage.
    let mut room = [MOST_PARTS / 2; 2];
    let listed = parts.iter().zip(&read.parts).filter(|(_, (_, selection))| {
        let room = &mut room[usize::from(selection.skipped_by.is_some())];
        parts.len() <= MOST_PARTS || std::mem::replace(room, room.saturating_sub(1)) > 0
    });
    let mut partition = None;
    let listed: Vec<PartScan> = listed
        .map(|(seen, _)| {
            let key = &seen.part.layout.partition_key;
            let is_first = partition.replace(&seen.part.name.partition_id) != Some(&seen.part.name.partition_id);
            PartScan {
                name: seen.part.name.to_string(),
                partition: (is_first && !key.is_empty())
                    .then(|| seen.part.partition.text(key))
                    .filter(|text| *text != *seen.part.name.partition_id),
                granules: seen.part.granules.count() as u32,
                read: seen.read.clone(),
                counted: seen.counted.clone(),
                verdict: seen.verdict(stage),
            }
        })
        .collect();
    let unlisted = parts.len() - listed.len();
    let unlisted_read = amounts[0].1 - listed.iter().filter(|part| !part.read.is_empty()).count();
    let table = CardId::of(moment.database(), &read.table).label();
    Ok(Scan {
        which,
        title: read
            .projection
            .as_ref()
            .map_or(table.clone(), |projection| format!("{table}, from its projection {projection}")),
        tally: tally.join(" · "),
        reason: reason(read, stage),
        others: if unlisted == 0 {
            String::new()
        } else {
            format!("and {}, {} of them to be read", count(unlisted, "more part"), number(unlisted_read as u64))
        },
        parts: listed,
    })
}

pub fn light(moment: &Moment, read: &Read, stage: ReadStage, spotlight: &mut Spotlight) {
    let lights =
        seen(read, stage).into_iter().filter(|_| stage > ReadStage::Parts).map(|seen| match length(&seen.read) {
            _ if read.projection.is_some() => PartLight::new(&seen.part.name, Light::Dim, "projection used"),
            0 => PartLight::new(
                &seen.part.name,
                Light::Dim,
                if seen.counted.is_empty() { "skipped" } else { "only counted" },
            ),
            _ if stage > ReadStage::Granules => PartLight::new(&seen.part.name, Light::Lit, "read, unchanged"),
            _ => PartLight::new(
                &seen.part.name,
                Light::Lit,
                if seen.rows() < seen.part.rows { "partly read" } else { "read" },
            ),
        });
    spotlight.add(CardId::of(moment.database(), &read.table), "The query reads", lights.collect());
}

pub fn marks(moment: &Moment, read: &Read, place: Option<&(String, u32)>) -> Result<Marks> {
    let parts = seen(read, ReadStage::Granules);
    let chosen =
        place.and_then(|(name, first)| Some((parts.iter().find(|seen| seen.part.name.to_string() == *name)?, *first)));
    let usual = parts.iter().min_by_key(|seen| (seen.read.is_empty(), seen.skipped_by != Some(StepKind::PrimaryKey)));
    let usual = usual.map(|seen| (seen, seen.read.first().map_or(0, |granules| granules.start.saturating_sub(1))));
    let (seen, first) =
        chosen.or(usual).ok_or_else(|| error!(BadArguments, "The table has no parts, and so no marks"))?;
    let (part, environment) = (seen.part, moment.database().environment());
    let total = part.granules.count() as u32;
    let first = first.min(total.saturating_sub(MARKS_SHOWN));
    let key = &part.layout.primary_key;
    // Elements of the key that the filter says nothing about would push the telling ones out of view.
    let used = read.steps.iter().filter(|step| step.kind == StepKind::PrimaryKey).flat_map(|step| &step.keys);
    let width =
        used.filter_map(|name| key.names.iter().position(|other| other == name)).max().map_or(1, |last| last + 1);
    let mark = |mark: u32| {
        let elements = key.expressions.iter().zip(&part.granules.keys).take(width);
        let values = elements.map(|(expr, column)| Pen(&environment).literal(expr.data_type(), column, mark as usize));
        Ok(text_cell(values.collect::<Result<Vec<_>>>()?.join(", ")))
    };
    let row = |granule: u32| {
        let has = |ranges: &[Range<u32>]| ranges.iter().any(|range| range.contains(&granule));
        let (verdict, tone) = match () {
            () if has(&seen.read) => ("read", Tone::Current),
            () if has(&seen.counted) => ("counted", Tone::Plain),
            () => ("skipped", Tone::Past),
        };
        let rows = part.granules.rows(granule as usize..granule as usize + 1).len() as u64;
        let cells = vec![mark(granule)?, mark(granule + 1)?, text_cell(verdict), text_cell(number(rows))];
        Ok(Row { index: granule.into(), inserts: Vec::new(), was: None, tone, cells })
    };
    let names = shorten(&key.names[..width.min(key.names.len())].join(", "), 40);
    let columns = [
        text_head("Its mark", &names),
        text_head("Next mark", &names),
        text_head("Verdict", ""),
        text_head("Rows", ""),
    ];
    let rows = (first..total.min(first + MARKS_SHOWN)).map(row).collect::<Result<_>>()?;
    Ok(Marks {
        part: part.name.to_string(),
        granules: RowWindow { columns: columns.into(), total: total.into(), rows },
    })
}

impl Seen<'_> {
    fn rows(&self) -> usize {
        self.read.iter().map(|range| self.part.granules.rows(range.start as usize..range.end as usize).len()).sum()
    }

    fn verdict(&self, stage: ReadStage) -> String {
        let (layout, granules) = (&self.part.layout, count(self.part.granules.count(), "granule"));
        match self.skipped_by {
            _ if self.part.rows == 0 => "empty".to_owned(),
            Some(StepKind::MinMax) => {
                let columns =
                    layout.min_max_key.expressions.iter().zip(&layout.min_max_key.names).zip(&self.part.min_max);
                let ranges = columns.map(|((expr, name), (low, high))| {
                    let [low, high] =
                        [low, high].map(|value| shorten(&to_text(value, expr.data_type(), Style::Quoted), 30));
                    if low == high { format!("{name} is {low}") } else { format!("{name} is {low} to {high}") }
                });
                format!("skipped: {}", Vec::from_iter(ranges).join(", "))
            }
            Some(StepKind::Partition) => "skipped: its partition cannot match".to_owned(),
            Some(StepKind::PrimaryKey) => "skipped: no granule can match".to_owned(),
            Some(StepKind::Skip) => "skipped: a skip index rules it out".to_owned(),
            None if stage < ReadStage::Granules => granules,
            None if self.counted.is_empty() => format!("reads {} of {granules}", number(length(&self.read) as u64)),
            None => format!(
                "reads {} of {granules}, counts {}",
                number(length(&self.read) as u64),
                number(length(&self.counted) as u64)
            ),
        }
    }
}

fn seen(read: &Read, stage: ReadStage) -> Vec<Seen<'_>> {
    fn of_part<'a>(read: &Read, part: &'a Rc<Part>, selection: &PartSelection, stage: ReadStage) -> Seen<'a> {
        let is_known = |by: &StepKind| {
            stage >= if *by >= StepKind::PrimaryKey { ReadStage::Granules } else { ReadStage::Partitions }
        };
        let skipped_by = selection.skipped_by.filter(is_known);
        let (read, counted) = match (skipped_by, stage < ReadStage::Granules) {
            (Some(_), _) => Default::default(),
            (None, true) => (ranges(0..part.granules.count()), Vec::new()),
            (None, false) => {
                let counted = selection.matching_granules.iter().copied().filter(|_| read.skips_matching_granules);
                (ranges(read.granules_of(selection)), ranges(counted))
            }
        };
        Seen { part, skipped_by, read, counted }
    }
    read.parts.iter().map(|(part, selection)| of_part(read, part, selection, stage)).collect()
}

fn reason(read: &Read, stage: ReadStage) -> String {
    let Some(layout) = read.parts.first().map(|(part, _)| &part.layout) else {
        return "The table has no parts.".to_owned();
    };
    let restricted = |kind| read.steps.iter().find(|step| step.kind == kind).map_or(&[][..], |step| &step.keys);
    let (partition, primary) = (&layout.partition_key, &layout.primary_key);
    let by_partition =
        [restricted(StepKind::MinMax), restricted(StepKind::Partition)].into_iter().find(|keys| !keys.is_empty());
    let reason = match (stage, by_partition, restricted(StepKind::PrimaryKey)) {
        (ReadStage::Parts, ..) if primary.is_empty() => "Its parts are not sorted by anything.".to_owned(),
        (ReadStage::Parts, ..) => format!("Each part is sorted by {}.", layout.sorting_key),
        (ReadStage::Partitions, ..) if partition.is_empty() => {
            "It has no PARTITION BY, so no part is skipped.".to_owned()
        }
        (ReadStage::Partitions, Some(keys), _) => {
            format!("The filter restricts {}, which decides the partition.", list(keys))
        }
        (ReadStage::Partitions, None, _) if read.is_final => {
            format!(
                "No part is skipped by {partition}: under FINAL that is safe only if the filter restricts it \
                 and the sorting key decides it."
            )
        }
        (ReadStage::Partitions, None, _) => {
            format!("Nothing in the filter narrows {partition} down, so no part is skipped.")
        }
        _ if primary.is_empty() => "It has no primary key, so there are no marks to skip by.".to_owned(),
        (.., []) => format!("Nothing in the filter narrows the key ({primary}) down, so it rules out no granule."),
        (.., keys) if keys.contains(&primary.names[0]) => {
            format!("The filter restricts {}, and the key starts with {}.", list(keys), primary.names[0])
        }
        (.., keys) => format!(
            "The filter restricts {}, but the key starts with {1}. That only helps where {1} stays the same \
             from one mark to the next.",
            list(keys),
            primary.names[0]
        ),
    };
    let is_counted =
        read.skips_matching_granules && read.parts.iter().any(|(_, selection)| !selection.matching_granules.is_empty());
    let counted = if is_counted && stage == ReadStage::Granules {
        " Granules in which every row matches are counted without being read."
    } else {
        ""
    };
    let skips = Vec::from_iter(read.steps.iter().filter_map(|step| Some(step.skip_index.as_ref()?.0.clone())));
    if stage == ReadStage::Granules && !skips.is_empty() {
        return format!("{reason} Skip indexes are asked next: {}.{counted}", list(&skips));
    }
    reason + counted
}

fn ranges(granules: impl Iterator<Item = usize>) -> Vec<Range<u32>> {
    let mut ranges: Vec<Range<u32>> = Vec::new();
    for granule in granules.map(|granule| granule as u32) {
        match ranges.last_mut() {
            Some(last) if last.end == granule => last.end += 1,
            _ => ranges.push(granule..granule + 1),
        }
    }
    ranges
}

fn length(ranges: &[Range<u32>]) -> usize {
    ranges.iter().map(Range::len).sum()
}
