//! The first pass: gives each window of a page its [`Features`].
//!
//! A window starts at every sentence that holds a word of the question, so that no fixed boundary cuts an answer
//! off from its context.

use super::asked::{Shares, Words};
use super::matches::{Hit, Matches};
use super::places::{Place, Places};
use super::span::Held;
use super::window::{WINDOW, Window};
use super::{Features, Scorer};
use crate::document::BlockKind;
use crate::fitted::one_if;
use crate::page::Clues;
use crate::text::Expects;
use std::ops::Range;

// BM25 (Robertson & Zaragoza 2009), with the values that Anserini uses for passages.
const K1: f32 = 0.9;
const B: f32 = 0.4;
// The rest were set by judgement, before the weights were fitted.
/// BM25 for a whole page, where a word takes more repeats to count fully.
const PAGE_K1: f32 = 3.0;
const PAGE_B: f32 = 0.6;
const TYPICAL_PAGE_WORDS: f32 = 3000.0;
/// Brings the logarithm of a page's length to about the range of the other features.
const PAGE_LENGTH_SCALE: f32 = 10.0;
/// In words. Adjacent ones may have a stop word between them.
const ADJACENT: u32 = 2;
const NEARBY: u32 = 5;
/// In characters. A shorter sentence is a label or a fragment.
const SHORTEST_PROSE: u16 = 40;
/// After this many sentences of prose, `earliness` has fallen to 0.7.
const EARLY_SENTENCES: f32 = 4.0;
const OFTEN: u32 = 3;

pub struct ScoredWindow {
    pub sentences: Range<usize>,
    pub features: Features,
    pub held: Held,
    pub score: f32,
    pub is_proposed: bool,
}

/// What is known of a page as a whole.
struct PageScorer<'a> {
    matches: &'a Matches<'a>,
    subject: &'a Shares,
    focus: &'a Shares,
    expects: Expects,
    /// The count of the question's word that is rarest on this page.
    fewest: u32,
    /// With only what is the same for all its windows.
    shared: (Features, Held),
}

/// Where a window starts.
struct Start {
    sentence: usize,
    /// With the names of its table's columns among the headings.
    place: Place,
    /// How many sentences of prose come before it.
    prose_before: usize,
    opens_page: bool,
    opens_place: bool,
    is_proposed: bool,
}

pub fn score_windows(scorer: &Scorer, matches: &Matches) -> Vec<ScoredWindow> {
    let page_scorer = PageScorer::new(scorer, matches);
    let score = |start: Start| {
        let reach = if start.is_proposed { Window::of_chunk } else { Window::starting_at };
        let window = reach(matches.page, start.sentence);
        let held = page_scorer.held(&start, &window);
        let features = page_scorer.features(&start, &window, &held);
        ScoredWindow {
            sentences: window.sentences,
            score: scorer.models.first_pass.score(&features.values()),
            features,
            held,
            is_proposed: start.is_proposed,
        }
    };
    page_scorer.starts(&Places::new(matches, &scorer.question.symbols)).into_iter().map(score).collect()
}

impl<'a> PageScorer<'a> {
    fn new(scorer: &'a Scorer, matches: &'a Matches) -> Self {
        let (analysis, shares, in_title) = (matches.page.analysis(), &scorer.subject, matches.in_title);
        let asked = analysis.title_content.iter().filter(|term| matches.asked.terms.contains(term)).count();
        let asked_share_of_title = asked as f32 / analysis.title_content.len().max(1) as f32;
        let length = analysis.terms.len().max(1) as f32;
        let saturation = PAGE_K1 * (1.0 - PAGE_B + PAGE_B * length / TYPICAL_PAGE_WORDS);
        let held = Held {
            title: in_title,
            site: matches.in_site,
            page: matches.used(1) | in_title | matches.in_site,
            often: matches.used(OFTEN),
            ..Held::default()
        };
        let features = Features {
            title_coverage: shares.share(in_title),
            title_asked: asked_share_of_title.powi(2) * shares.share(in_title).sqrt(),
            named: matches.contender.named,
            archive_fit: matches.contender.archive_fit.ln(),
            page_prior: matches.contender.prior,
            page_bm25: shares.weigh(held.page, |word| saturated(matches.counts[word], saturation)),
            page_coverage: shares.share(held.page),
            page_length: length.ln() / PAGE_LENGTH_SCALE,
            ..Features::default()
        };
        let fewest = matches.counts.iter().copied().filter(|&count| count > 0).min().unwrap_or(1);
        PageScorer {
            matches,
            subject: shares,
            focus: &scorer.focus,
            expects: scorer.question.expects,
            fewest,
            shared: (features, held),
        }
    }

    /// The sentences that hold a word of the question, or that open a definition, a section or a page whose name does.
    fn starts(&self, places: &Places) -> Vec<Start> {
        let (matches, page) = (self.matches, self.matches.page);
        let (mut starts, mut in_columns, mut prose_before) = (Vec::new(), 0, 0);
        let (mut last_section, mut last_definition) = (None, None);
        for (number, sentence) in page.analysis().sentences.iter().enumerate() {
            let block = &page.document.blocks[sentence.block as usize];
            in_columns = match block.kind {
                BlockKind::Header => matches.in_block[sentence.block as usize],
                BlockKind::Row => in_columns,
                _ => 0,
            };
            if !page.may_start_at(number) {
                continue;
            }
            let place = *places.of(block);
            let place = Place { in_headings: place.in_headings | in_columns, ..place };
            let is_prose = block.kind == BlockKind::Paragraph && sentence.size > SHORTEST_PROSE;
            let opens_page = is_prose && prose_before == 0;
            // Definitions are numbered in order, so a lower number is an outer one that goes on.
            let opens_place = last_section != Some(block.section) || block.definition > last_definition;
            let is_named = place.in_headings | place.in_term != 0 || place.defines_symbol > 0.0;
            let is_promising = matches.in_sentence[number] != 0
                || opens_place && is_named
                || (opens_page || last_section.is_none()) && (matches.in_title != 0 || matches.contender.named > 0.0);
            let start =
                |is_proposed| Start { sentence: number, place, prose_before, opens_page, opens_place, is_proposed };
            if is_promising {
                starts.push(start(false));
            }
            if matches.contender.proposed.contains(&sentence.range.start) {
                starts.push(start(true));
            }
            if is_prose {
                prose_before += 1;
            }
            (last_section, last_definition) = (Some(block.section), last_definition.max(block.definition));
        }
        starts
    }

    fn held(&self, start: &Start, window: &Window) -> Held {
        Held {
            own: self.matches.in_sentence[window.sentences.clone()].iter().fold(0, |all, words| all | words),
            term: start.place.in_term,
            headings: start.place.in_headings,
            ..self.shared.1
        }
    }

    fn features(&self, start: &Start, window: &Window, held: &Held) -> Features {
        let (matches, shares, page) = (self.matches, self.focus, self.matches.page);
        let sentences = &page.analysis().sentences[window.sentences.clone()];
        let in_opening = matches.in_sentence[start.sentence];
        let related = &matches.related_in_sentence[window.sentences.clone()];
        let (subject, with_context) = (held.title | held.site, held.with_context());
        let usage = Usage::of(matches.hits_in(&window.sentences));
        let saturation = K1 * (1.0 - B + B * window.size as f32 / WINDOW as f32);
        let frequency = |word: usize| saturated(usage.counts[word].into(), saturation);
        let (block, block_number) = (page.block_of(start.sentence), sentences[0].block as usize);
        // An address with a line about it is further reading.
        let term = page.document.definition_of(block_number).map(|definition| page.document.term(definition));
        let is_explained = term.is_some_and(|term| !term.contains("://"));
        Features {
            bm25: shares.weigh(held.own, frequency),
            coverage: shares.share(with_context),
            related_coverage: shares.share(related.iter().fold(with_context, |all, words| all | words)),
            related_opening: shares.share(related[0] | in_opening | subject | held.term),
            subject_coverage: self.subject.share(with_context),
            subject_bm25: self.subject.weigh(held.own, frequency),
            opening_coverage: shares.share(in_opening | subject),
            paragraph_coverage: shares.share(with_context | matches.in_block[block_number]),
            rare_on_page: shares
                .weigh(held.own & !subject, |word| (self.fewest as f32 / matches.counts[word] as f32).sqrt()),
            adjacent_words: shares.share(usage.adjacent),
            nearby_words: shares.share(usage.nearby),
            heading: shares.share(held.headings & !subject),
            term: shares.share(held.term & !subject),
            defines_symbol: start.place.defines_symbol,
            lead: if start.opens_page { self.subject.share(held.title).sqrt() } else { 0.0 },
            earliness: (1.0 + start.prose_before as f32 / EARLY_SENTENCES).sqrt().recip(),
            opens_definition: one_if(start.opens_place && is_explained),
            in_definition: one_if(block.definition.is_some()),
            answer_kind: one_if(sentences.iter().any(|sentence| may_answer(sentence.clues, self.expects))),
            tabular: one_if(matches!(block.kind, BlockKind::Row | BlockKind::Fact)),
            listed: one_if(block.kind == BlockKind::Item),
            code: one_if(block.kind == BlockKind::Code),
            aside: one_if(block.kind == BlockKind::Aside),
            linked: (page.analysis().linked_bytes[block_number] as f32 / block.range.len().max(1) as f32).min(1.0),
            length: window.size.min(WINDOW) as f32 / WINDOW as f32,
            excess_length: (window.size.max(WINDOW) as f32 / WINDOW as f32).ln(),
            ..self.shared.0
        }
    }
}

/// How a window uses the question's words.
struct Usage {
    counts: [u16; Words::BITS as usize],
    adjacent: Words,
    nearby: Words,
}

impl Usage {
    fn of(hits: &[Hit]) -> Self {
        let mut usage = Usage { counts: [0; Words::BITS as usize], adjacent: 0, nearby: 0 };
        for (number, hit) in hits.iter().enumerate() {
            usage.counts[usize::from(hit.word)] += 1;
            for earlier in hits[..number].iter().rev().take_while(|earlier| hit.position - earlier.position <= NEARBY) {
                let both = 1 << hit.word | 1 << earlier.word;
                if earlier.word != hit.word {
                    usage.nearby |= both;
                }
                if earlier.word + 1 == hit.word && hit.position - earlier.position <= ADJACENT {
                    usage.adjacent |= both;
                }
            }
        }
        usage
    }
}

/// BM25's term frequency: from 0 towards 1, and a half when `count` equals `saturation`.
fn saturated(count: u32, saturation: f32) -> f32 {
    count as f32 / (count as f32 + saturation)
}

fn may_answer(clues: Clues, expects: Expects) -> bool {
    match expects {
        Expects::Date => clues.has_date,
        Expects::Number => clues.has_number,
        Expects::Name => clues.has_name,
        Expects::Steps | Expects::Anything => false,
    }
}
