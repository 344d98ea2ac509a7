//! Sorting for the paths that are not hot: each use of the standard sort adds kilobytes to the download.

use std::cmp::Ordering;

/// A stable sort.
pub fn sort_items<T: Clone>(items: &mut [T], order: &dyn Fn(&T, &T) -> Ordering) {
    let unsorted = items.to_vec();
    let places = sorted_places(items.len(), &|left, right| order(&unsorted[left], &unsorted[right]));
    items.iter_mut().zip(places).for_each(|(item, place)| item.clone_from(&unsorted[place]));
}

#[inline(never)]
fn sorted_places(count: usize, order: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut places = Vec::from_iter(0..count);
    places.sort_unstable_by(|&left, &right| order(left, right).then(left.cmp(&right)));
    places
}
