//! Which names, dates and numbers keep turning up near the question's words? An answer is often stated more than
//! once, and a wrong one seldom twice (Brill, Dumais & Banko 2002).

use super::Span;
use super::matches::Matches;
use crate::page::WordKind;
use crate::text::{Expects, TermId};
use rustc_hash::FxHashMap;

/// Flattens the first pass's scores into votes. Set by judgement.
const TEMPERATURE: f32 = 1.5;

/// The words of a span that are of the expected kind and not in the question, each with its position in the page.
pub fn possible_answers<'a>(
    span: &'a Span,
    matches: &'a Matches,
    expects: Expects,
) -> impl Iterator<Item = (usize, TermId)> {
    let wanted = match expects {
        Expects::Date => WordKind::Date,
        Expects::Number => WordKind::Number,
        _ => WordKind::Name,
    };
    let analysis = span.page.analysis();
    let positions =
        analysis.positions_of(span.sentences.clone()).filter(move |&position| analysis.kinds[position] == wanted);
    positions
        .map(|position| (position, analysis.terms[position]))
        .filter(|(_, term)| !matches.asked.sequence.contains(term))
}

/// A span's vote for one possible answer.
struct Vote {
    span: usize,
    weight: f32,
}

/// The largest share of the other spans' votes that a word of a span has.
pub struct Agreement {
    /// Among its possible answers.
    pub in_text: f32,
    /// Among the words of its page's title.
    pub in_title: f32,
}

/// `pool` is sorted by score. Of spans that overlap, only the best votes.
pub fn agreements(pool: &[Span], pages: &[Matches], expects: Expects) -> Vec<Agreement> {
    let answers_of = |span: &Span| -> Vec<TermId> {
        let mut terms: Vec<_> = possible_answers(span, &pages[span.contender], expects).map(|(_, term)| term).collect();
        terms.sort_unstable();
        terms.dedup();
        terms
    };
    let answers: Vec<_> = pool.iter().map(answers_of).collect();
    let (mut votes, mut voters, mut total) = (FxHashMap::<TermId, Vec<Vote>>::default(), Vec::<&Span>::new(), 0.0);
    for (number, span) in pool.iter().enumerate() {
        if !voters.iter().any(|voter| voter.overlaps(span)) {
            let weight = ((span.score - pool[0].score) / TEMPERATURE).exp();
            for &term in &answers[number] {
                votes.entry(term).or_default().push(Vote { span: number, weight });
            }
            voters.push(span);
            total += weight;
        }
    }
    let support = |span: &Span, term: &TermId| -> f32 {
        let all = votes.get(term).into_iter().flatten();
        all.filter(|vote| !pool[vote.span].overlaps(span)).map(|vote| vote.weight / total).sum()
    };
    let most = |span: &Span, terms: &[TermId]| terms.iter().map(|term| support(span, term)).fold(0.0, f32::max);
    pool.iter()
        .zip(&answers)
        .map(|(span, terms)| Agreement {
            in_text: most(span, terms),
            in_title: most(span, &span.page.analysis().title_content),
        })
        .collect()
}
