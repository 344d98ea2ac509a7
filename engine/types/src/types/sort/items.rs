//! Sorting and searching by a comparison. Each use of the standard sort would add kilobytes to the download.

use std::cmp::Ordering;
use std::ops::Range;

/// A stable sort.
pub fn sort_items<T: Clone>(items: &mut [T], order: &dyn Fn(&T, &T) -> Ordering) {
    if items.is_sorted_by(|left, right| order(left, right).is_le()) {
        return;
    }
    let unsorted = items.to_vec();
    let places = sorted_places(items.len(), &|left, right| order(&unsorted[left], &unsorted[right]));
    items.iter_mut().zip(places).for_each(|(item, place)| item.clone_from(&unsorted[place]));
}

/// The first of `places` that passes `test`, or their end. Once one passes, all later ones must.
#[inline]
pub fn first_where(places: Range<usize>, test: impl Fn(usize) -> bool) -> usize {
    let Range { start: mut low, end: mut high } = places;
    while low < high {
        let middle = low + (high - low) / 2;
        if test(middle) { high = middle } else { low = middle + 1 }
    }
    low
}

#[inline(never)]
fn sorted_places(count: usize, order: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut places = Vec::from_iter(0..count);
    places.sort_unstable_by(|&left, &right| order(left, right).then(left.cmp(&right)));
    places
}
