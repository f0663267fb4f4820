//! Which documents fit some terms best? BM25 (Robertson & Zaragoza 2009), one document at a time.

use super::postings::{DocumentId, END};
use super::union::{Union, first_beyond};
use crate::deadline::Deadline;
use crate::error::Result;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A length is kept in one byte, on a logarithmic scale: to within 6%, up to two million words.
const STEPS_PER_DOUBLING: f32 = 12.0;
/// Reading the clock costs as much as scoring a few documents.
const DOCUMENTS_PER_CLOCK_CHECK: u32 = 1 << 12;

pub fn length_code(length: u32) -> u8 {
    ((length as f32 + 1.0).log2() * STEPS_PER_DOUBLING).round() as u8
}

#[derive(Clone, Copy)]
pub struct Bm25 {
    pub k1: f32,
    pub b: f32,
    /// The share of a term's weight that a document gets for having it at all, as in BM25+ (Lv & Zhai 2011).
    pub presence: f32,
    /// In words. A shorter document counts as this long, or as average if that is less.
    pub shortest: f32,
}

pub struct Scale<'a> {
    /// By document.
    length_codes: &'a [u8],
    /// By length code, the count at which a term is half saturated.
    saturations: [f32; 256],
    presence: f32,
}

impl<'a> Scale<'a> {
    pub fn new(Bm25 { k1, b, presence, shortest }: Bm25, length_codes: &'a [u8], average_length: f32) -> Self {
        let length = |code: usize| (code as f32 / STEPS_PER_DOUBLING).exp2().max(shortest.min(average_length));
        let saturations = std::array::from_fn(|code| k1 * (1.0 - b + b * length(code) / average_length));
        Scale { length_codes, saturations, presence }
    }

    /// Of the list's current document, from 0 to its weight.
    #[inline]
    fn score(&self, list: &Weighted) -> f32 {
        let code = self.length_codes.get(list.postings.document() as usize).copied().unwrap_or(u8::MAX);
        let count = list.postings.count() as f32;
        let saturated = count / (count + self.saturations[usize::from(code)]);
        list.weight * (self.presence + (1.0 - self.presence) * saturated)
    }
}

pub struct Weighted<'a> {
    pub postings: Union<'a>,
    pub weight: f32,
}

/// The best documents so far. Of two with one score, the earlier wins.
struct Best {
    /// The bits of a float that is not negative sort as it does.
    heap: BinaryHeap<(Reverse<u32>, DocumentId)>,
    limit: usize,
    to_beat: f32,
}

impl Best {
    fn new(limit: usize) -> Self {
        Best { heap: BinaryHeap::new(), limit, to_beat: -1.0 }
    }

    #[inline]
    fn offer(&mut self, document: DocumentId, score: f32) {
        if score > self.to_beat {
            self.heap.push((Reverse(score.to_bits()), document));
            if self.heap.len() > self.limit {
                self.heap.pop();
                self.to_beat = self.heap.peek().map_or(f32::MAX, |(Reverse(bits), _)| f32::from_bits(*bits));
            }
        }
    }

    fn into_ranked(self) -> Ranked {
        self.heap.into_sorted_vec().into_iter().map(|(Reverse(bits), id)| (id, f32::from_bits(bits))).collect()
    }
}

pub type Ranked = Vec<(DocumentId, f32)>;

fn is_time_up(steps: u32, deadline: &Deadline) -> bool {
    steps.is_multiple_of(DOCUMENTS_PER_CLOCK_CHECK) && deadline.has_passed()
}

/// The best documents with any of the terms, or the best so far at the deadline.
///
/// This is MaxScore (Turtle & Flood 1995). Once the lightest lists together cannot bring a document among the best,
/// they only add to the documents of the others, and most of their chunks are never read.
pub fn with_any(mut lists: Vec<Weighted>, scale: &Scale, limit: usize, deadline: &Deadline) -> Result<Ranked> {
    lists.sort_by(|a, b| a.weight.total_cmp(&b.weight));
    let weight_up_to: Vec<f32> =
        (1..=lists.len()).map(|end| lists[..end].iter().map(|list| list.weight).sum()).collect();
    let (mut best, mut light_count) = (Best::new(limit), 0);
    for steps in 1.. {
        while weight_up_to.get(light_count).is_some_and(|&weight| weight <= best.to_beat) {
            light_count += 1;
        }
        let (light, leading) = lists.split_at_mut(light_count);
        let document = leading.iter().map(|list| list.postings.document()).min().unwrap_or(END);
        if document == END || is_time_up(steps, deadline) {
            break;
        }
        let mut score = 0.0;
        for list in leading.iter_mut().rev().filter(|list| list.postings.document() == document) {
            score += scale.score(list);
            list.postings.advance()?;
        }
        for (list, most_to_gain) in light.iter_mut().zip(&weight_up_to).rev() {
            if score + most_to_gain <= best.to_beat {
                break;
            }
            list.postings.seek(document)?;
            if list.postings.document() == document {
                score += scale.score(list);
            }
        }
        best.offer(document, score);
    }
    Ok(best.into_ranked())
}

/// The best documents with all of the terms, and how many there are.
pub fn with_all(mut lists: Vec<Weighted>, scale: &Scale, limit: usize, deadline: &Deadline) -> Result<(Ranked, usize)> {
    lists.sort_by_key(|list| list.postings.len);
    let (mut best, mut total, mut target) = (Best::new(limit), 0, 0);
    for steps in 1.. {
        if target == END || lists.is_empty() || is_time_up(steps, deadline) {
            break;
        }
        match first_beyond(lists.iter_mut().map(|list| &mut list.postings), target)? {
            Some(document) => target = document,
            None => {
                best.offer(target, lists.iter().map(|list| scale.score(list)).sum());
                total += 1;
                target += 1;
            }
        }
    }
    Ok((best.into_ranked(), total))
}

#[cfg(test)]
mod tests {
    use super::super::postings::{Posting, Postings};
    use super::*;
    use proptest::collection::{btree_map, vec};
    use proptest::prelude::*;
    use std::collections::BTreeMap;

    type Counts = BTreeMap<DocumentId, u32>;

    fn weighted(counts: &Counts, weight: f32) -> Weighted<'static> {
        let postings = counts.iter().map(|(&document, &count)| Posting { document, count }).collect();
        Weighted { postings: Union::new(vec![Postings::of(postings)]), weight }
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn skipping_gives_what_scoring_every_document_gives(
            terms in vec((btree_map(1..60u32, 1..9u32, 0..60), 0.1f32..5.0), 1..5),
            lengths in vec(1..500u32, 60),
            limit in 1..8usize,
        ) {
            let codes: Vec<_> = lengths.into_iter().map(length_code).collect();
            let scale = Scale::new(Bm25 { k1: 1.2, b: 0.75, presence: 0.2, shortest: 20.0 }, &codes, 100.0);
            let lists = || terms.iter().map(|(counts, weight)| weighted(counts, *weight)).collect();
            let scores_of = |document: u32| -> Vec<f32> {
                let held = terms.iter().filter_map(|(counts, weight)| Some((*counts.get(&document)?, *weight)));
                held.map(|(count, weight)| scale.score(&weighted(&[(document, count)].into(), weight))).collect()
            };
            let any = with_any(lists(), &scale, limit, &Deadline::never()).unwrap();
            let (all, total) = with_all(lists(), &scale, limit, &Deadline::never()).unwrap();
            prop_assert_eq!(total, (0..60).filter(|&document| scores_of(document).len() == terms.len()).count());
            for (found, needed) in [(any, 1), (all, terms.len())] {
                let matching = (0..60).map(scores_of).filter(|scores| scores.len() >= needed);
                let mut expected: Vec<f32> = matching.map(|scores| scores.iter().sum()).collect();
                expected.sort_by(|a, b| b.total_cmp(a));
                prop_assert_eq!(found.len(), limit.min(expected.len()));
                for ((document, score), expected) in found.into_iter().zip(expected) {
                    let own: f32 = scores_of(document).iter().sum();
                    prop_assert!((score - expected).abs() < 1e-4 && (score - own).abs() < 1e-4);
                }
            }
        }
    }

    #[test]
    fn ranking_stops_at_the_deadline_with_the_best_so_far() {
        let counts = (1..100_000).map(|document| (document, document)).collect();
        let scale = Scale::new(Bm25 { k1: 1.2, b: 0.0, presence: 0.0, shortest: 0.0 }, &[], 1.0);
        let found = with_any(vec![weighted(&counts, 1.0)], &scale, 1, &Deadline::after(0.0)).unwrap();
        assert!((1..=DOCUMENTS_PER_CLOCK_CHECK).contains(&found[0].0));
    }
}
