//! Which vectors have signs most like a question's? Every one is looked at.

use super::segment::Signs;

/// How many signs differ, and the row.
pub type Near = (u32, u32);

#[inline(always)]
fn distance(a: &Signs, b: &Signs) -> u32 {
    let words = a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0);
    words.map(|(a, b)| (u64::from_ne_bytes(*a) ^ u64::from_ne_bytes(*b)).count_ones()).sum()
}

/// Leaves the `count` lowest, in no order.
pub fn keep_lowest<T: Ord>(all: &mut Vec<T>, count: usize) {
    if all.len() > count {
        all.select_nth_unstable(count);
        all.truncate(count);
    }
}

#[inline(always)]
fn scan(rows: &[Signs], wanted: &Signs, count: usize) -> Vec<Near> {
    let (mut kept, mut limit) = (Vec::new(), u32::MAX);
    for (row, signs) in (0..).zip(rows) {
        let distance = distance(signs, wanted);
        if distance < limit {
            kept.push((distance, row));
            if kept.len() >= 2 * count {
                keep_lowest(&mut kept, count);
                limit = kept.iter().max().map_or(0, |(distance, _)| *distance);
            }
        }
    }
    keep_lowest(&mut kept, count);
    kept
}

pub fn nearest(rows: &[Signs], wanted: &Signs, count: usize) -> Vec<Near> {
    // The instruction is not in x86-64's baseline, and counting bits without it is several times slower.
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("popcnt") {
        #[target_feature(enable = "popcnt")]
        fn with_popcnt(rows: &[Signs], wanted: &Signs, count: usize) -> Vec<Near> {
            scan(rows, wanted, count)
        }
        // SAFETY: the processor has just said that it has the instruction.
        return unsafe { with_popcnt(rows, wanted, count) };
    }
    scan(rows, wanted, count)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn the_scan_finds_what_sorting_all_would(bytes in prop::collection::vec(any::<u8>(), 48..9600), count in 1..20usize) {
            let rows: &[Signs] = bytes.as_chunks().0;
            let mut all: Vec<Near> = (0..).zip(rows).map(|(row, signs)| (distance(signs, &rows[0]), row)).collect();
            let mut found = nearest(rows, &rows[0], count);
            all.sort_unstable();
            found.sort_unstable();
            prop_assert_eq!(&found[..], &all[..count.min(all.len())]);
        }
    }
}
