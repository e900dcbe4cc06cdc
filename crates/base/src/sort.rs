//! A stable sort for lists whose sorting takes no noticeable time.
//!
//! The standard sort is compiled anew for each type and each comparison, at about 10 kB of code
//! apiece. This one sorts indices through a `dyn` comparison, so it is compiled once.

use std::cmp::Ordering;

pub fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    for (a, b) in swaps_that_sort(items.len(), &|a, b| compare(&items[a], &items[b])) {
        items.swap(a, b);
    }
}

pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    let keys = Vec::from_iter(items.iter().map(key));
    for (a, b) in swaps_that_sort(keys.len(), &|a, b| keys[a].cmp(&keys[b])) {
        items.swap(a, b);
    }
}

#[inline(never)]
fn swaps_that_sort(
    length: usize,
    compare: &dyn Fn(usize, usize) -> Ordering,
) -> Vec<(usize, usize)> {
    let mut sources = Vec::from_iter(0..length);
    sources.sort_by(|&a, &b| compare(a, b));
    // Place i wants the item from `sources[i]`. Each cycle of that permutation is followed once.
    let mut swaps = Vec::new();
    for start in 0..length {
        let mut place = start;
        loop {
            let source = std::mem::replace(&mut sources[place], place);
            if source == start || source == place {
                break;
            }
            swaps.push((place, source));
            place = source;
        }
    }
    swaps
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_order_is_that_of_the_standard_stable_sort() {
        for length in 0..60 {
            let mut items = Vec::from_iter((0..length).map(|i| ((i * i * 7 + length * i) % 11, i)));
            let (mut by_key, mut expected) = (items.clone(), items.clone());
            expected.sort_by_key(|item| item.0);
            sort_by(&mut items, |a, b| a.0.cmp(&b.0));
            sort_by_key(&mut by_key, |item| item.0);
            assert_eq!([items, by_key], [expected.clone(), expected]);
        }
    }
}
