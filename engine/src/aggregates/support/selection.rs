//! Sorting for the paths that are not hot, in one copy of the code.

use std::cmp::Ordering;

/// A stable sort.
pub fn sort<T: Clone>(items: &mut [T], order: &dyn Fn(&T, &T) -> Ordering) {
    let unsorted = items.to_vec();
    let places = sorted_places(items.len(), &|left, right| order(&unsorted[left], &unsorted[right]));
    items.iter_mut().zip(places).for_each(|(item, place)| item.clone_from(&unsorted[place]));
}

/// Moves the first `count` items by `order` to the front, sorted. This is Floyd and Rivest's selection, with which
/// ClickHouse ranks the counters of `topK`, so that ties come out in the same order.
pub fn sort_front<T: Copy>(items: &mut [T], count: usize, order: &dyn Fn(&T, &T) -> Ordering) {
    let Some(last) = count.min(items.len()).checked_sub(1) else { return };
    let (mut low, mut high) = (0, items.len() - 1);
    while low < high {
        let place = partition(&mut items[low..=high], last - low, order) + low;
        match place.cmp(&last) {
            Ordering::Less => low = place + 1,
            Ordering::Greater => high = place - 1,
            Ordering::Equal => break,
        }
    }
    sort(&mut items[..last], order);
}

#[inline(never)]
fn sorted_places(count: usize, order: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut places = Vec::from_iter(0..count);
    places.sort_unstable_by(|&left, &right| order(left, right).then(left.cmp(&right)));
    places
}

/// Splits two or more items around the one at `pivot`, and returns its new place.
fn partition<T: Copy>(items: &mut [T], pivot: usize, order: &dyn Fn(&T, &T) -> Ordering) -> usize {
    let (value, end) = (items[pivot], items.len() - 1);
    items.swap(0, pivot);
    // The first swap below leaves one of the two ends on its proper side, and the pivot at the other.
    let waits_at_start = order(&value, &items[end]).is_lt();
    if waits_at_start {
        items.swap(0, end);
    }
    let (mut left, mut right) = (0, end);
    while left < right {
        items.swap(left, right);
        (left, right) = (left + 1, right - 1);
        left += items[left..].iter().take_while(|item| order(item, &value).is_lt()).count();
        right -= items[..=right].iter().rev().take_while(|item| order(&value, item).is_lt()).count();
    }
    let (from, place) = if waits_at_start { (0, right) } else { (end, right + 1) };
    items.swap(from, place);
    place
}
