//! Gives each window of a page its features.
//!
//! A window starts at every sentence that holds a word of the question, so that no fixed boundary cuts an answer
//! off from its context.

use super::matches::{Hit, Matches, Words};
use super::window::{WINDOW, Window, may_start_in};
use super::{Features, Scorer};
use crate::document::BlockKind;
use crate::page::{Clues, Page};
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

pub struct ScoredWindow {
    pub sentences: Range<usize>,
    pub features: Features,
    pub score: f32,
}

/// What is known of a page as a whole.
struct PageScorer<'a> {
    page: &'a Page,
    matches: Matches,
    expects: Expects,
    in_title: Words,
    /// The count of the question's word that is rarest on this page.
    fewest: u32,
    /// With only the features that are the same for all its windows.
    shared: Features,
}

/// Where a window starts.
struct Start {
    sentence: usize,
    /// The question's words in the headings and column names above it.
    in_headings: Words,
    /// How many sentences of prose come before it.
    prose_before: usize,
    opens_page: bool,
}

pub fn score_windows(scorer: &Scorer, page: &Page, prior: f32) -> Vec<ScoredWindow> {
    let page_scorer = PageScorer::new(scorer, page, prior);
    let score = |start: Start| {
        let window = Window::starting_at(page, start.sentence);
        let features = page_scorer.features(&start, &window);
        ScoredWindow { sentences: window.sentences, score: features.dot(&scorer.weights), features }
    };
    page_scorer.starts().into_iter().map(score).collect()
}

impl<'a> PageScorer<'a> {
    fn new(scorer: &Scorer, page: &'a Page, prior: f32) -> Self {
        let (analysis, matches) = (page.analysis(), Matches::new(&scorer.words, page));
        let in_title = matches.among(&analysis.title);
        let asked = analysis.title_content.iter().filter(|term| matches.terms.contains(term)).count();
        let asked_share_of_title = asked as f32 / analysis.title_content.len().max(1) as f32;
        let length = analysis.terms.len().max(1) as f32;
        let saturation = PAGE_K1 * (1.0 - PAGE_B + PAGE_B * length / TYPICAL_PAGE_WORDS);
        let all_words = matches.among(&matches.terms);
        let shared = Features {
            title_coverage: matches.share(in_title),
            title_asked: asked_share_of_title.powi(2) * matches.share(in_title).sqrt(),
            page_prior: prior,
            page_bm25: matches.weigh(all_words, |word| saturated(matches.counts[word], saturation)),
            page_length: length.ln() / PAGE_LENGTH_SCALE,
            ..Features::default()
        };
        let fewest = matches.counts.iter().copied().filter(|&count| count > 0).min().unwrap_or(1);
        PageScorer { page, matches, expects: scorer.expects, in_title, fewest, shared }
    }

    /// For each section, the question's words in its heading and in those that it is under.
    fn words_in_headings(&self) -> Vec<Words> {
        let mut found = vec![0];
        for section in &self.page.document.sections[1..] {
            found.push(self.matches.in_block[section.first_block as usize] | found[section.parent as usize]);
        }
        found
    }

    /// The sentences that hold a word of the question, or that open a section or a page whose name does.
    fn starts(&self) -> Vec<Start> {
        let (document, by_section) = (&self.page.document, self.words_in_headings());
        let (mut starts, mut in_columns, mut prose_before) = (Vec::new(), 0, 0);
        for (number, sentence) in self.page.analysis().sentences.iter().enumerate() {
            let block = &document.blocks[sentence.block as usize];
            in_columns = match block.kind {
                BlockKind::Header => self.matches.in_block[sentence.block as usize],
                BlockKind::Row => in_columns,
                _ => 0,
            };
            let in_headings = by_section[block.section as usize] | in_columns;
            let is_prose = block.kind == BlockKind::Paragraph && sentence.size > SHORTEST_PROSE;
            let opens_page = is_prose && prose_before == 0;
            let is_first_block = sentence.block <= document.sections[block.section as usize].first_block + 1;
            let opens_section = is_first_block && sentence.range.start == block.range.start;
            let is_promising = self.matches.in_sentence[number] != 0
                || opens_section && in_headings != 0
                || (opens_page || number == 0) && self.in_title != 0;
            if is_promising && may_start_in(block.kind) {
                starts.push(Start { sentence: number, in_headings, prose_before, opens_page });
            }
            if is_prose {
                prose_before += 1;
            }
        }
        starts
    }

    fn features(&self, start: &Start, window: &Window) -> Features {
        let (matches, in_title) = (&self.matches, self.in_title);
        let sentences = &self.page.analysis().sentences[window.sentences.clone()];
        let by_sentence = &matches.in_sentence[window.sentences.clone()];
        let own = by_sentence.iter().fold(0, |all, words| all | words);
        let with_context = own | in_title | start.in_headings;
        let usage = Usage::of(matches.hits_in(&window.sentences));
        let saturation = K1 * (1.0 - B + B * window.size as f32 / WINDOW as f32);
        let kind = self.page.block_of(start.sentence).kind;
        Features {
            bm25: matches.weigh(own, |word| saturated(usage.counts[word].into(), saturation)),
            coverage: matches.share(with_context),
            sentence_coverage: by_sentence.iter().map(|words| matches.share(words | in_title)).fold(0.0, f32::max),
            opening_coverage: matches.share(by_sentence[0] | in_title),
            paragraph_coverage: matches.share(with_context | matches.in_block[sentences[0].block as usize]),
            rare_on_page: matches
                .weigh(own & !in_title, |word| (self.fewest as f32 / matches.counts[word] as f32).sqrt()),
            adjacent_words: matches.share(usage.adjacent),
            nearby_words: matches.share(usage.nearby),
            heading: matches.share(start.in_headings & !in_title),
            lead: if start.opens_page { matches.share(in_title).sqrt() } else { 0.0 },
            earliness: (1.0 + start.prose_before as f32 / EARLY_SENTENCES).sqrt().recip(),
            answer_kind: one_if(sentences.iter().any(|sentence| may_answer(sentence.clues, self.expects))),
            tabular: one_if(matches!(kind, BlockKind::Row | BlockKind::Fact)),
            listed: one_if(matches!(kind, BlockKind::Item | BlockKind::Aside)),
            length: window.size.min(WINDOW) as f32 / WINDOW as f32,
            ..self.shared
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
        Expects::Anything => false,
    }
}

fn one_if(condition: bool) -> f32 {
    if condition { 1.0 } else { 0.0 }
}
