//! `(a, b) IN …` over several elements of one key. The members are searched as whole tuples, in the key's order.

use std::cmp::Ordering;
use std::ops::Bound::{Excluded, Included, Unbounded};

use super::atom::{Chain, Points};
use super::condition::Verdict;
use super::interval::Interval;
use crate::expr::{Expr, ExprKind};
use crate::storage::Key;
use crate::types::{Value, sort_items};

#[derive(Debug)]
pub struct Tuples {
    /// Elements of the key, ascending, each with the functions to apply to it first.
    pub elements: Vec<(usize, Chain)>,
    /// Sorted. Each has a value for each of `elements`.
    members: Vec<Vec<Value>>,
    negated: bool,
    /// False if the key decides only a part of the tuple.
    is_exact: bool,
}

impl Tuples {
    pub fn new(expr: &Expr, negated: bool, key: &Key) -> Option<Self> {
        let ExprKind::In { needle, set, negated: is_not_in } = expr.kind() else { return None };
        let subjects = needle.arguments_of("tuple").filter(|subjects| subjects.len() == set.rows.columns.len())?;
        let link_of = |(element, source): (usize, &Expr)| {
            // Either the subject is computed from the key, or the key from the subject and so from each member.
            subjects.iter().enumerate().find_map(|(at, subject)| match Chain::between(source, subject) {
                Some(on_key) => Some((element, at, on_key, None)),
                None => Some((element, at, Chain::default(), Some(Chain::between(subject, source)?))),
            })
        };
        let links = Vec::from_iter(key.expressions.iter().enumerate().filter_map(link_of));
        if links.len() < 2 {
            return None;
        }
        let (mut elements, mut members) = (Vec::new(), vec![Vec::new(); set.rows.rows]);
        let mut decided = vec![false; subjects.len()];
        for (element, at, on_key, on_members) in links {
            for (row, member) in members.iter_mut().enumerate() {
                let value = Interval::point(set.rows.columns[at].value(row));
                let value = on_members
                    .as_ref()
                    .map_or(Some(value.clone()), |chain| chain.image(&value, Points::AnyFunction))?;
                member.push(value.as_point()?.clone());
            }
            decided[at] |= on_members.is_none() && !subjects[at].data_type().contains(&super::atom::is_irregular);
            elements.push((element, on_key));
        }
        sort_items(&mut members, &Vec::cmp);
        let is_exact = !decided.contains(&false);
        Some(Self { elements, members, negated: negated != *is_not_in, is_exact })
    }

    pub fn check(&self, keys: &[Interval], points: Points) -> Verdict {
        let image = |(element, chain): &(usize, Chain)| {
            chain.image(keys.get(*element).unwrap_or(&Interval::EVERYTHING), points)
        };
        let Some(ranges) = self.elements.iter().map(image).collect::<Option<Vec<_>>>() else { return Verdict::UNKNOWN };
        // Whether a member lies beyond the lowest corner of the box, or the highest.
        let is_outside = |member: &[Value], side: usize| {
            let outward = [Ordering::Less, Ordering::Greater][side];
            let order = |(value, range): (&Value, &Interval)| match [&range.low, &range.high][side] {
                Included(end) => value.cmp(end),
                Excluded(end) => value.cmp(end).then(outward),
                Unbounded => outward.reverse(),
            };
            member.iter().zip(&ranges).map(order).find(|order| order.is_ne()) == Some(outward)
        };
        let nearest = self.members.get(self.members.partition_point(|member| is_outside(member, 0)));
        let can_be_true = nearest.is_some_and(|member| !is_outside(member, 1));
        let is_point = ranges.iter().all(|range| range.as_point().is_some());
        let verdict = Verdict { can_be_true, can_be_false: !(can_be_true && is_point && self.is_exact) };
        if self.negated { verdict.negated() } else { verdict }
    }

    pub fn decides(&self) -> bool {
        self.is_exact && self.members.len() == 1
    }

    pub fn describe(&self, key: &Key) -> String {
        let subjects =
            Vec::from_iter(self.elements.iter().map(|(element, chain)| chain.describe(&key.names[*element])));
        super::atom::describe_set(&format!("({})", subjects.join(", ")), self.negated, self.members.len())
    }
}
