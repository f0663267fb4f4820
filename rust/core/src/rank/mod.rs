//! Which passage answers this question?

mod analysis;
mod attribute;
mod features;
mod operators;

pub use analysis::{Analysis, tiles};
pub use attribute::attribute_passage;
pub use features::{FEATURES, Features};
pub use operators::{Atom, Filter, completions, has_as_typed};

use crate::archive::Page;
use crate::document::{Kind, span};
use crate::text::Expects;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use std::ops::Range;
use std::sync::Arc;

/// The most passages that one page may contribute.
const PER_PAGE: usize = 12;
/// What each further passage of a page loses, so that one page does not fill the reply.
const SAME_PAGE: f32 = 0.3;
const ANSWER_BYTES: u32 = 900;
/// Passages that share this much of their wording say the same thing.
const DUPLICATE: f32 = 0.8;

pub struct Question {
    /// Content words in the order asked, each with its inverse document frequency. At most 64 count.
    pub words: Vec<(String, f32)>,
    pub expects: Expects,
}

#[derive(Clone)]
pub struct Passage {
    pub page: Arc<Page>,
    /// Which of the candidates the page was.
    pub candidate: usize,
    sentences: Range<usize>,
    pub score: f32,
    pub features: Features,
}

impl Passage {
    /// The share of the question's weight that the passage, its heading or its title holds.
    pub fn coverage(&self) -> f32 {
        self.features[features::COVERAGE]
    }

    pub fn section(&self) -> usize {
        let first = &self.page.analysis().sentences[self.sentences.start];
        self.page.document.blocks[first.block as usize].section as usize
    }

    /// Rows come with their table's header, and code with both of its fences.
    pub fn text(&self) -> String {
        let (document, sentences) = (&self.page.document, &self.page.analysis().sentences);
        let (first, last) = (&sentences[self.sentences.start], &sentences[self.sentences.end - 1]);
        let (opening, closing) = (&document.blocks[first.block as usize], &document.blocks[last.block as usize]);
        let mut text = String::new();
        if opening.kind == Kind::Row {
            let header = document.blocks[..first.block as usize].iter().rfind(|block| block.kind != Kind::Row);
            let header = header.filter(|block| block.kind == Kind::Header).map(|block| document.block_text(block));
            if let Some(header) = header.filter(|header| header.len() < 500 && header.contains(char::is_alphanumeric)) {
                text = format!("{header}\n");
            }
        } else if opening.kind == Kind::Code && first.range.start > opening.range.start {
            text.push_str("```\n");
        }
        text.push_str(&document.text[span(&(first.range.start..last.range.end))]);
        if closing.kind == Kind::Code && last.range.end < closing.range.end {
            text.push_str("\n```");
        }
        text
    }

    fn terms(&self) -> FxHashSet<u32> {
        self.page.analysis().terms_in(self.sentences.clone()).iter().copied().collect()
    }
}

/// The best passages of one page that do not overlap, best first. `prior` is from 0 to 1.
pub fn page_passages(question: &Question, page: &Arc<Page>, prior: f32, limit: usize) -> Vec<Passage> {
    let mut windows = features::windows(question, page, prior);
    windows.sort_unstable_by(|a, b| b.score.total_cmp(&a.score).then(a.sentences.start.cmp(&b.sentences.start)));
    let mut chosen: Vec<Passage> = Vec::new();
    for window in windows {
        if chosen.len() == limit {
            break;
        }
        let apart = |other: &Passage| {
            other.sentences.end <= window.sentences.start || window.sentences.end <= other.sentences.start
        };
        if chosen.iter().all(apart) {
            let features::Window { sentences, score, features } = window;
            let score = score - SAME_PAGE * chosen.len() as f32;
            chosen.push(Passage { page: page.clone(), candidate: 0, sentences, score, features });
        }
    }
    chosen
}

/// On a Q&A page the question matches the asker's words best, but only an answer is of use.
fn answer_first(mut passages: Vec<Passage>) -> Vec<Passage> {
    let Some(best) = passages.first().filter(|best| best.page.document.score.is_some()).cloned() else {
        return passages;
    };
    let (document, analysis) = (&best.page.document, best.page.analysis());
    let mut posts = document.sections.iter().filter(|section| section.level == 2).skip(1);
    let Some(answer) = posts.next() else { return passages };
    let end = posts.next().map_or(u32::MAX, |next| next.first_block);
    let sentence_at = |block: u32| analysis.sentences.partition_point(|sentence| sentence.block < block);
    let body = sentence_at(answer.first_block + 1)..sentence_at(end);
    if best.sentences.start >= body.start || body.is_empty() {
        return passages;
    }
    let opening = analysis.sentences[body.start].range.start;
    let fits = |&at: &usize| {
        let sentence = &analysis.sentences[at];
        sentence.range.end - opening <= ANSWER_BYTES && document.blocks[sentence.block as usize].kind != Kind::Aside
    };
    let sentences = body.start..body.clone().take_while(fits).last().unwrap_or(body.start) + 1;
    passages.retain(|other| other.sentences.start >= sentences.end || other.sentences == best.sentences);
    passages[0].score -= 2.0 * SAME_PAGE;
    passages.insert(0, Passage { sentences, ..best });
    passages
}

/// The best passages of all `candidates`, each a page and its prior, without near-duplicates.
pub fn best_passages(question: &Question, candidates: &[(Arc<Page>, f32)], limit: usize) -> Vec<Passage> {
    let per_page = PER_PAGE.max(limit / candidates.len().max(1));
    let of_page = |(candidate, (page, prior)): (usize, &(Arc<Page>, f32))| {
        answer_first(page_passages(question, page, *prior, per_page))
            .into_iter()
            .map(move |passage| Passage { candidate, ..passage })
    };
    let mut all: Vec<_> = candidates.par_iter().enumerate().flat_map_iter(of_page).collect();
    all.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut kept: Vec<(Passage, FxHashSet<u32>)> = Vec::new();
    for passage in all {
        if kept.len() == limit {
            break;
        }
        let terms = passage.terms();
        let repeats = |(other, theirs): &(Passage, FxHashSet<u32>)| {
            let most = terms.len().max(theirs.len()) as f32;
            // Look-alikes on one page are different rows of a table, and a copy scores about the same.
            let suspect = other.candidate != passage.candidate && (other.coverage() - passage.coverage()).abs() < 0.3;
            suspect
                && terms.len().min(theirs.len()) as f32 >= DUPLICATE * most
                && terms.intersection(theirs).count() as f32 >= DUPLICATE * most
        };
        if !kept.iter().any(repeats) {
            kept.push((passage, terms));
        }
    }
    kept.into_iter().map(|(passage, _)| passage).collect()
}
