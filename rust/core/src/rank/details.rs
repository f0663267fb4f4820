//! The second pass: gives the best windows their [`Details`].

use super::agreement::{agreements, possible_answers};
use super::asked::{Words, each_word};
use super::importance::importances;
use super::letters::{Trigrams, has_loosely, part_in};
use super::matches::Matches;
use super::{Details, Scorer, Span};
use crate::fitted::one_if;
use crate::page::WordKind;
use crate::query::declared;
use crate::system::FOR_CALLS;
use crate::text::{Expects, TermId, WordUse, sentences};
use rayon::prelude::*;

/// In words. A possible answer this far from one of the question's words counts half. Set by judgement.
const NEAR_ANSWER: f32 = 3.0;

/// What holds for the whole pool.
struct Comparison<'a> {
    scorer: &'a Scorer,
    letters: Trigrams,
    opening_letters: Trigrams,
    best: Best,
}

/// The highest value of each among the spans.
struct Best {
    score: f32,
    bm25: f32,
    page_bm25: f32,
    title_asked: f32,
}

fn pairs_in(terms: &[TermId]) -> impl Iterator<Item = [TermId; 2]> {
    terms.windows(2).map(|pair| [pair[0], pair[1]])
}

/// `pool` is sorted by the first pass's score. Each span gets the ranker's score in its place.
pub fn rescore(scorer: &Scorer, pool: &mut [Span], pages: &[Matches]) {
    let Some(comparison) = Comparison::of(scorer, pool) else { return };
    let mut by_page: Vec<Option<(f32, Details)>> = vec![None; pages.len()];
    for span in pool.iter() {
        by_page[span.contender].get_or_insert_with(|| (span.score, comparison.of_page(&pages[span.contender], span)));
    }
    let agreements = agreements(pool, pages, scorer.question.expects);
    let importances = importances(pool, pages);
    let spans = pool.par_iter_mut().zip(agreements).zip(importances);
    FOR_CALLS.run(|| {
        spans.for_each(|((span, agreement), importance)| {
            let (best_on_page, of_page) = by_page[span.contender].unwrap_or_default();
            let known = Details {
                agreement: agreement.in_text,
                title_agreement: agreement.in_title,
                links_to_place: (importance.links as f32).ln_1p(),
                links_to_page: (importance.page_links as f32).ln_1p(),
                gap_on_page: span.score - best_on_page,
                ..of_page
            };
            span.details = comparison.of_span(span, &pages[span.contender], known);
            span.score = scorer.models.ranker.score(&span.values());
            span.own_score = span.score;
        })
    });
}

impl<'a> Comparison<'a> {
    fn of(scorer: &'a Scorer, pool: &[Span]) -> Option<Self> {
        let highest = |value: fn(&Span) -> f32| pool.iter().map(value).fold(0.0, f32::max);
        let (text, mut opening) = (&scorer.question.text, None);
        sentences(text, |range| _ = opening.get_or_insert(range));
        Some(Comparison {
            scorer,
            letters: Trigrams::of(text),
            opening_letters: Trigrams::of(&text[opening.unwrap_or_default()]),
            best: Best {
                score: pool.first()?.score,
                bm25: highest(|span| span.features.bm25),
                page_bm25: highest(|span| span.features.page_bm25),
                title_asked: highest(|span| span.features.title_asked),
            },
        })
    }

    /// What is the same for all spans of a page, of which `best` is the best.
    fn of_page(&self, matches: &Matches, best: &Span) -> Details {
        let (asked, analysis, document) = (matches.asked, matches.page.analysis(), &matches.page.document);
        let around_hits = matches.hits.iter().flat_map(|hit| {
            let position = hit.position as usize;
            pairs_in(&analysis.terms[position.saturating_sub(1)..analysis.terms.len().min(position + 2)])
        });
        let title_letters = Trigrams::of(&matches.page.name);
        let extra_words = analysis.title_content.iter().filter(|term| !asked.sequence.contains(term)).count();
        let defining_blocks = document.blocks.iter().filter(|block| block.definition.is_some()).count();
        let expects = self.scorer.question.expects;
        Details {
            page_bm25_gap: best.features.page_bm25 - self.best.page_bm25,
            title_gap: best.features.title_asked - self.best.title_asked,
            page_pairs: asked.share_of_pairs(around_hits.chain(pairs_in(&analysis.title))),
            title_letters: title_letters.share_in(&self.letters),
            opening_letters: self.opening_letters.share_in(&title_letters),
            title_extra: (extra_words as f32).ln_1p(),
            reference_page: defining_blocks as f32 / document.blocks.len().max(1) as f32,
            question_length: (asked.terms.len() as f32).ln_1p(),
            asks_fact: one_if(matches!(expects, Expects::Date | Expects::Number)),
            asks_name: one_if(expects == Expects::Name),
            asks_steps: one_if(expects == Expects::Steps),
            ..Details::default()
        }
    }

    fn of_span(&self, span: &Span, matches: &Matches, known: Details) -> Details {
        let (scorer, page, asked) = (self.scorer, &span.page, matches.asked);
        let (analysis, shares) = (page.analysis(), &scorer.focus);
        let (first, block) = (&analysis.sentences[span.sentences.start], page.block_of(span.sentences.start));
        let terms = analysis.terms_in(span.sentences.clone());
        let (name, own_text) = (span.place_name(), span.own_text());
        let text = [&page.name, name, own_text].join("\n");
        let (lacking, lowercase) = (asked.all_words() & !span.held.with_context(), text.to_lowercase());
        let loose = each_word(lacking).filter(|&word| has_loosely(&lowercase, &scorer.words[word]));
        let symbols = &scorer.question.symbols;
        let positions = analysis.positions_of(span.sentences.clone());
        let names: Vec<_> = positions
            .filter(|&at| analysis.kinds[at] == WordKind::Name && asked.word_of(analysis.terms[at]).is_none())
            .collect();
        let opens_paragraph = first.range.start == block.range.start;
        let (name_asked, in_name) = self.name_match(name);
        Details {
            first_pass_gap: span.score - self.best.score,
            bm25_gap: span.features.bm25 - self.best.bm25,
            phrase: (longest_run(terms, |pair| asked.pairs.contains_key(pair)) as f32).ln_1p(),
            loose_coverage: span.features.coverage + loose.map(|word| shares.0[word]).sum::<f32>(),
            name_asked,
            name_coverage: shares.share(in_name & !span.held.title),
            has_symbol: symbols.iter().filter(|symbol| symbol.is_in(&text)).count() as f32
                / symbols.len().max(1) as f32,
            new_names: (names.len() as f32).ln_1p(),
            full_name: one_if(names.windows(2).any(|pair| pair[0] + 1 == pair[1])),
            related_heading: shares.share(
                page.language.terms_of(name).into_iter().fold(0, |all, term| all | asked.related_to(term))
                    & !span.held.title,
            ),
            answer_nearness: self.answer_nearness(span, matches),
            lacks_condition: self.lacking_share_of_condition(span, matches),
            opens_paragraph: one_if(opens_paragraph),
            opens_section: one_if(opens_paragraph && first.block <= span.section().first_block + 1),
            in_lead_section: one_if(block.section == 0),
            refers_back: one_if(
                own_text.split(' ').next().is_some_and(|word| page.language.has_use(word, WordUse::Refers)),
            ),
            ..known
        }
    }

    /// How much of a term's or a heading's name is made of the question's words, and which words those are.
    fn name_match(&self, name: &str) -> (f32, Words) {
        let name = declared(name).to_lowercase();
        let (mut bytes, mut words) = (0, 0);
        for (number, word) in self.scorer.words.iter().enumerate() {
            if let part @ 1.. = part_in(&name, word) {
                bytes += part;
                words |= 1 << number;
            }
        }
        let letters = name.matches(char::is_alphanumeric).map(str::len).sum::<usize>().max(1);
        ((bytes as f32 / letters as f32).min(1.0), words)
    }

    fn lacking_share_of_condition(&self, span: &Span, matches: &Matches) -> f32 {
        let (condition, analysis) = (self.scorer.condition, span.page.analysis());
        if condition == 0 {
            return 0.0;
        }
        let own = analysis.sentences[span.sentences.start].block;
        let blocks = span.definition().map_or(own..own + 1, |definition| definition.blocks.clone());
        let sentences = analysis.first_sentence_from(blocks.start)..analysis.first_sentence_from(blocks.end);
        let in_sentence = |sentence: usize| matches.in_sentence[sentence] | matches.related_in_sentence[sentence];
        let held = sentences.map(in_sentence).fold(span.held.with_context(), |all, words| all | words);
        self.scorer.focus.share(condition & !held) / self.scorer.focus.share(condition)
    }

    /// For the best placed of the possible answers, the question's weight that stands near it.
    fn answer_nearness(&self, span: &Span, matches: &Matches) -> f32 {
        let hits = matches.hits_in(&span.sentences);
        let nearness = |(position, _): (usize, TermId)| {
            self.scorer.focus.weigh(span.held.own, |word| {
                let own = hits.iter().filter(|hit| usize::from(hit.word) == word);
                let distance = own.map(|hit| position.abs_diff(hit.position as usize)).min().unwrap_or(0);
                NEAR_ANSWER / (NEAR_ANSWER + distance as f32)
            })
        };
        possible_answers(span, matches, self.scorer.question.expects).map(nearness).fold(0.0, f32::max)
    }
}

/// The most pairs in a row that pass the test.
fn longest_run(terms: &[TermId], passes: impl Fn(&[TermId; 2]) -> bool) -> usize {
    let (mut longest, mut run) = (0, 0);
    for pair in pairs_in(terms) {
        run = if passes(&pair) { run + 1 } else { 0 };
        longest = longest.max(run);
    }
    longest
}
