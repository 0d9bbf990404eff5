//! Matches two sequences of keys in order, in nearly linear time.
//!
//! Short sequences go to Myers's algorithm. Long ones are first cut at the keys that occur once in each, as in
//! Bram Cohen's patience diff, and what is still long after that goes through Myers's a window at a time.

use imara_diff::{Algorithm, Diff, Token};
use rustc_hash::FxHashMap;
use std::ops::Range;

const WINDOW: usize = 2048;

/// An index into each of two sequences.
pub type Match = (usize, usize);

pub fn common_prefix<T: PartialEq>(a: &[T], b: &[T]) -> usize {
    const BLOCK: usize = 256;
    let blocks = a.chunks_exact(BLOCK).zip(b.chunks_exact(BLOCK)).take_while(|(a, b)| a == b).count() * BLOCK;
    blocks + a[blocks..].iter().zip(&b[blocks..]).take_while(|(a, b)| a == b).count()
}

/// What is left of each without their common start and end.
pub fn without_common_ends<T: PartialEq>(a: &[T], b: &[T]) -> (Range<usize>, Range<usize>) {
    let prefix = common_prefix(a, b);
    let suffix = a[prefix..].iter().rev().zip(b[prefix..].iter().rev()).take_while(|(a, b)| a == b).count();
    (prefix..a.len() - suffix, prefix..b.len() - suffix)
}

/// Pairs of equal keys, rising in both indexes.
pub fn matches(a: &[u64], b: &[u64]) -> Vec<Match> {
    let (a_rest, b_rest) = without_common_ends(a, b);
    let prefix = a_rest.start;
    let mut found: Vec<Match> = (0..prefix).map(|index| (index, index)).collect();
    if a_rest.len().max(b_rest.len()) > WINDOW {
        let mut anchors = unique_matches(&a[a_rest.clone()], &b[b_rest.clone()]);
        anchors = longest_rising(&anchors);
        found.extend(anchors.iter().map(|(i, j)| (prefix + i, prefix + j)));
    }
    found.extend((a_rest.end..a.len()).zip(b_rest.end..));
    refine(&found, a, b, match_by_windows)
}

/// Adds the matches that `matcher` finds in each gap between the `known` ones.
pub fn refine(known: &[Match], a: &[u64], b: &[u64], matcher: fn(&[u64], &[u64]) -> Vec<Match>) -> Vec<Match> {
    let mut all = known.to_vec();
    for (a_gap, b_gap) in gaps(known, a.len(), b.len()) {
        if !a_gap.is_empty() && !b_gap.is_empty() {
            let (a_start, b_start) = (a_gap.start, b_gap.start);
            all.extend(matcher(&a[a_gap], &b[b_gap]).iter().map(|(i, j)| (a_start + i, b_start + j)));
        }
    }
    all.sort();
    all
}

/// The stretches that lie between rising matches.
pub fn gaps(matches: &[Match], a_length: usize, b_length: usize) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
    let starts = std::iter::once((0, 0)).chain(matches.iter().map(|(i, j)| (i + 1, j + 1)));
    let ends = matches.iter().copied().chain([(a_length, b_length)]);
    starts.zip(ends).filter(|(start, end)| start != end).map(|(start, end)| (start.0..end.0, start.1..end.1))
}

/// The keys that occur exactly once in each sequence, in the order of `a`.
pub fn unique_matches(a: &[u64], b: &[u64]) -> Vec<Match> {
    let places = |keys: &[u64]| {
        let mut places = FxHashMap::<u64, Option<usize>>::default();
        for (index, &key) in keys.iter().enumerate() {
            places.entry(key).and_modify(|place| *place = None).or_insert(Some(index));
        }
        places
    };
    let (in_a, in_b) = (places(a), places(b));
    a.iter().filter_map(|key| in_a[key].zip(*in_b.get(key)?)).collect()
}

/// A longest subsequence whose second indexes rise too, by patience sorting.
pub fn longest_rising(matches: &[Match]) -> Vec<Match> {
    let mut tops: Vec<usize> = Vec::new();
    let mut previous = Vec::with_capacity(matches.len());
    for (index, &(_, j)) in matches.iter().enumerate() {
        let pile = tops.partition_point(|&top| matches[top].1 < j);
        previous.push(pile.checked_sub(1).map(|left| tops[left]));
        match tops.get_mut(pile) {
            Some(top) => *top = index,
            None => tops.push(index),
        }
    }
    let mut rising: Vec<Match> =
        std::iter::successors(tops.last().copied(), |&index| previous[index]).map(|index| matches[index]).collect();
    rising.reverse();
    rising
}

fn match_by_windows(a: &[u64], b: &[u64]) -> Vec<Match> {
    let mut found = Vec::new();
    let (mut i, mut j) = (0, 0);
    while i < a.len() && j < b.len() {
        let (a_end, b_end) = (a.len().min(i + WINDOW), b.len().min(j + WINDOW));
        let mut window = myers(&a[i..a_end], &b[j..b_end]);
        let mut next = (a_end, b_end);
        // Matches near the window's edge may be forced by it, so the next window looks at them again.
        if next != (a.len(), b.len())
            && let Some(middle) = window.iter().position(|(i, j)| *i.max(j) >= WINDOW / 2)
        {
            next = (i + window[middle].0, j + window[middle].1);
            window.truncate(middle);
        }
        found.extend(window.iter().map(|found| (i + found.0, j + found.1)));
        (i, j) = next;
    }
    found
}

fn myers(a: &[u64], b: &[u64]) -> Vec<Match> {
    let mut numbers = FxHashMap::default();
    let mut intern = |key: &u64| {
        let next = Token(numbers.len() as u32);
        *numbers.entry(*key).or_insert(next)
    };
    let a_tokens: Vec<Token> = a.iter().map(&mut intern).collect();
    let b_tokens: Vec<Token> = b.iter().map(&mut intern).collect();
    let mut diff = Diff::default();
    diff.compute_with(Algorithm::Myers, &a_tokens, &b_tokens, numbers.len() as u32);
    let kept = (0..a.len()).filter(|&i| !diff.is_removed(i as u32));
    kept.zip((0..b.len()).filter(|&j| !diff.is_added(j as u32))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_rise_are_equal_and_miss_little() {
        let mut random = fastrand::Rng::with_seed(1);
        for (length, alphabet) in [(20, 3), (500, 50), (9_000, 20), (9_000, 1 << 40)] {
            let a: Vec<u64> = (0..length).map(|_| random.u64(..alphabet)).collect();
            let mut b = a.clone();
            for _ in 0..5 {
                b.remove(random.usize(..b.len()));
                b.insert(random.usize(..b.len()), random.u64(..alphabet));
            }
            let found = matches(&a, &b);
            assert!(found.iter().all(|&(i, j)| a[i] == b[j]));
            assert!(found.windows(2).all(|pair| pair[0].0 < pair[1].0 && pair[0].1 < pair[1].1));
            assert!(found.len() >= length - 10, "{} of {length}", found.len());
        }
    }
}
