//! Where the partitions, peers and frames of a window lie among its sorted rows.

use std::cmp::Ordering;
use std::ops::Range;

use super::first_where;
use crate::execute::steps::Frame;
use crate::sql::ast::FrameUnits;
use crate::types::{Column, I256, Value};

pub struct Layout {
    pub partitions: Segments,
    /// Runs of rows that tie in the window's order.
    pub peers: Segments,
    /// The first `ORDER BY` key, and whether it descends.
    pub key: Option<(Column, bool)>,
}

/// Consecutive runs of rows.
pub struct Segments {
    /// Where each run starts, and where the last ends.
    bounds: Vec<u32>,
    of_row: Vec<u32>,
}

impl Segments {
    pub fn new(bounds: Vec<u32>) -> Self {
        let mut of_row = Vec::new();
        bounds.iter().skip(1).zip(0..).for_each(|(&end, number)| of_row.resize(end as usize, number));
        Self { bounds, of_row }
    }

    #[inline]
    pub fn number(&self, row: usize) -> usize {
        self.of_row[row] as usize
    }

    #[inline]
    pub fn around(&self, row: usize) -> Range<usize> {
        self.bounds[self.number(row)] as usize..self.bounds[self.number(row) + 1] as usize
    }
}

impl Layout {
    pub fn frame(&self, frame: &Frame, row: usize) -> Range<usize> {
        let partition = self.partitions.around(row);
        let edge = |distance: &Value, is_end: bool| {
            let steps = distance.to::<i64>().clamp(i32::MIN.into(), i32::MAX.into());
            let place = match frame.units {
                FrameUnits::Rows => row as i64 + steps + i64::from(is_end),
                FrameUnits::Range if *distance != Value::Int(0) => return self.range_edge(row, distance, is_end),
                FrameUnits::Range | FrameUnits::Groups => {
                    let run = self.peers.number(row) as i64 + steps + i64::from(is_end);
                    self.peers.bounds[run.clamp(0, self.peers.bounds.len() as i64 - 1) as usize].into()
                }
            };
            place.clamp(partition.start as i64, partition.end as i64) as usize
        };
        let start = frame.start.as_ref().map_or(partition.start, |distance| edge(distance, false));
        start..frame.end.as_ref().map_or(partition.end, |distance| edge(distance, true)).max(start)
    }

    /// The first row whose key has reached (or for an end, passed) the key of `row` plus `distance`.
    fn range_edge(&self, row: usize, distance: &Value, is_end: bool) -> usize {
        let Some((key, descending)) = &self.key else { return row };
        let sign = if *descending { -1 } else { 1 };
        let target = match key.value(row) {
            Value::Float(own) if !own.is_nan() => Value::Float(own + distance.to::<f64>() * f64::from(sign)),
            Value::Null | Value::Float(_) => {
                let peers = self.peers.around(row);
                return if is_end { peers.end } else { peers.start };
            }
            own => {
                let wide = own.to::<I256>().saturating_add(distance.to::<I256>() * I256::from(sign));
                // Values of one kind compare much faster.
                match (own, u64::try_from(wide), i64::try_from(wide)) {
                    (Value::UInt(_), Ok(narrow), _) => Value::UInt(narrow),
                    (Value::Int(_), _, Ok(narrow)) => Value::Int(narrow),
                    _ => Value::BigInt(wide),
                }
            }
        };
        first_where(self.partitions.around(row), |place| match key.value(place) {
            Value::Null => place > row,
            Value::Float(other) if other.is_nan() => place > row,
            other => match other.cmp(&target) {
                Ordering::Equal => !is_end,
                order => order.is_gt() != *descending,
            },
        })
    }
}
