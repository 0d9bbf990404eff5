//! One stable sort for all types. The library's is compiled anew for each use, and slows the first bootstrap.

use std::cmp::Ordering;

pub fn sort_by_key<T, Key: Ord>(items: &mut Vec<T>, key: impl Fn(&T) -> Key) {
    sort_by(items, |a, b| key(a).cmp(&key(b)));
}

pub fn sort_by<T>(items: &mut Vec<T>, compare: impl Fn(&T, &T) -> Ordering) {
    let order = order(items.len(), &|i, j| compare(&items[i], &items[j]));
    let mut unsorted = Vec::from_iter(items.drain(..).map(Some));
    items.extend(order.into_iter().filter_map(|index| unsorted[index].take()));
}

/// What two lists hold, in order and once each.
pub fn union<'a, T: Ord>(a: impl Iterator<Item = &'a T>, b: impl Iterator<Item = &'a T>) -> Vec<&'a T> {
    let mut all = Vec::from_iter(a.chain(b));
    sort_by(&mut all, Ord::cmp);
    all.dedup();
    all
}

#[inline(never)]
fn order(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order = Vec::from_iter(0..count);
    order.sort_by(|&i, &j| compare(i, j));
    order
}
