//! Where the partitions, peers and frames of a window lie among its sorted rows.

use std::cmp::Ordering;
use std::ops::Range;

use crate::execute::steps::Frame;
use crate::sql::ast::FrameUnits;
use crate::types::{Column, I256, Value, first_where};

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

/// How far one end of a frame lies from its row.
enum Edge<'a> {
    Rows(i64),
    Peers(i64),
    /// `reached` is where it lay for the row before.
    Range {
        distance: &'a Value,
        reached: usize,
    },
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
    pub fn frames(&self, frame: &Frame, rows: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let mut edges =
            [&frame.start, &frame.end].map(|distance| distance.as_ref().map(|it| Edge::new(it, frame.units)));
        rows.map(move |row| {
            let partition = self.partitions.around(row);
            let [start, end] = &mut edges;
            let start = start.as_mut().map_or(partition.start, |edge| self.edge(edge, row, false));
            start..end.as_mut().map_or(partition.end, |edge| self.edge(edge, row, true)).max(start)
        })
    }

    #[inline]
    fn edge(&self, edge: &mut Edge, row: usize, is_end: bool) -> usize {
        let partition = self.partitions.around(row);
        let place = match edge {
            Edge::Rows(steps) => row as i64 + *steps + i64::from(is_end),
            Edge::Peers(steps) => {
                let run = self.peers.number(row) as i64 + *steps + i64::from(is_end);
                self.peers.bounds[run.clamp(0, self.peers.bounds.len() as i64 - 1) as usize].into()
            }
            Edge::Range { distance, reached } => {
                *reached = self.range_edge(row, distance, is_end, partition.start.max(*reached)..partition.end);
                return *reached;
            }
        };
        place.clamp(partition.start as i64, partition.end as i64) as usize
    }

    /// The first of `places` whose key has reached (or for an end, passed) the key of `row` plus `distance`.
    fn range_edge(&self, row: usize, distance: &Value, is_end: bool, places: Range<usize>) -> usize {
        let Some((key, descending)) = &self.key else { return row };
        let sign = if *descending { -1 } else { 1 };
        let target = match key.value(row) {
            Value::Float(own) if !own.is_nan() => Value::Float(own + distance.to::<f64>() * f64::from(sign)),
            Value::Null | Value::Float(_) => {
                let peers = self.peers.around(row);
                return if is_end { peers.end } else { peers.start };
            }
            own => {
                let distance = distance.to::<I256>();
                let wide = own.to::<I256>().saturating_add(if *descending { -distance } else { distance });
                // Values of one kind compare much faster.
                match (own, u64::try_from(wide), i64::try_from(wide)) {
                    (Value::UInt(_), Ok(narrow), _) => Value::UInt(narrow),
                    (Value::Int(_), _, Ok(narrow)) => Value::Int(narrow),
                    _ => Value::big_int(wide),
                }
            }
        };
        let has_reached = |place: usize| match key.value(place) {
            Value::Null => place > row,
            Value::Float(other) if other.is_nan() => place > row,
            other => match other.cmp(&target) {
                Ordering::Equal => !is_end,
                order => order.is_gt() != *descending,
            },
        };
        // It mostly lies a row or two on, so the search starts with short strides.
        let (mut start, mut stride) = (places.start, 1);
        while start + stride <= places.end && !has_reached(start + stride - 1) {
            (start, stride) = (start + stride, 2 * stride);
        }
        first_where(start..places.end.min(start + stride - 1), has_reached)
    }
}

impl<'a> Edge<'a> {
    fn new(distance: &'a Value, units: FrameUnits) -> Self {
        let steps = distance.to::<i64>().clamp(i32::MIN.into(), i32::MAX.into());
        match units {
            FrameUnits::Rows => Self::Rows(steps),
            FrameUnits::Range if *distance != Value::Int(0) => Self::Range { distance, reached: 0 },
            FrameUnits::Range | FrameUnits::Groups => Self::Peers(steps),
        }
    }
}
