//! Which span of which page answers a question?
//!
//! A weighted sum of [`Features`] scores every window. The best get [`Details`] too, and the ranker scores them again.

mod agreement;
mod asked;
mod details;
mod features;
mod importance;
mod letters;
mod matches;
mod places;
mod posts;
mod scoring;
mod selection;
mod span;
mod stated;
mod window;

pub use features::{Details, Features, feature_names};
pub use selection::Penalties;
pub use span::{Held, Span};

use crate::fitted::Model;
use crate::page::Page;
use crate::query::Question;
use crate::system::FOR_CALLS;
use asked::{Asked, Shares, Words};
use matches::Matches;
use rayon::prelude::*;
use scoring::ScoredWindow;
use std::sync::Arc;

// These were set by trial on the tuning sets.
/// How many windows the ranker scores, unless more spans than that are wanted.
const POOL: usize = 120;
/// The most of them from one page, unless there are too few pages to fill the pool otherwise.
const POOL_PER_PAGE: usize = 30;
/// More than the ranker and a model's score can add up to.
const STATED_SCORE: f32 = 100.0;

pub struct Models {
    /// Of [`Features`].
    pub first_pass: Model,
    /// Of those and [`Details`].
    pub ranker: Model,
}

pub struct Scorer {
    question: Arc<Question>,
    /// Those of its words that count, in the order asked.
    words: Vec<String>,
    /// How far each says which page is wanted.
    subject: Shares,
    /// How far each says which passage of that page is.
    focus: Shares,
    compared: Words,
    condition: Words,
    pub models: Arc<Models>,
}

/// A page to score, with what its retrievers knew of it.
pub struct Contender {
    pub page: Arc<Page>,
    /// From 0 to 1.
    pub prior: f32,
    /// The share of the question's weight in the phrase that names it.
    pub named: f32,
    /// How likely the question is to be for its archive, from 0 to 1.
    pub archive_fit: f32,
    /// What its archive is called.
    pub site: String,
    /// What the question asks of this page's subject, if it names it. Empty asks what the subject is.
    pub attribute: Option<String>,
    /// Where the chunks start that are to be scored even if they hold none of the question's words.
    pub proposed: Vec<u32>,
}

impl Contender {
    /// A page of which nothing else is known.
    fn alone(page: Arc<Page>) -> Self {
        Contender {
            page,
            prior: 0.0,
            named: 0.0,
            archive_fit: 1.0,
            site: String::new(),
            attribute: None,
            proposed: Vec::new(),
        }
    }
}

impl Scorer {
    /// Each word comes with its subject weight and its focus weight. At most 64 count.
    pub fn new(question: Arc<Question>, mut words: Vec<(String, f32, f32)>, models: Arc<Models>) -> Self {
        words.truncate(Words::BITS as usize);
        let subject = Shares::of(words.iter().map(|(_, weight, _)| *weight));
        let focus = Shares::of(words.iter().map(|(_, _, weight)| *weight));
        let words: Vec<_> = words.into_iter().map(|(word, _, _)| word).collect();
        let set_of = |some: &[String]| -> Words {
            (0..words.len()).filter(|&word| some.contains(&words[word])).fold(0, |all, word| all | 1 << word)
        };
        let (compared, condition) = (set_of(&question.compared), set_of(&question.condition));
        Scorer { question, words, subject, focus, compared, condition, models }
    }

    /// The best span of one page by the first pass alone, as for a search's snippet.
    pub fn best_span(&self, page: &Arc<Page>) -> Option<Span> {
        let contender = Contender::alone(page.clone());
        let asked = Asked::new(self, &page.language);
        let windows = self.best_windows(&Matches::new(&asked, &contender), 1);
        windows.into_iter().next().map(|window| span_of(window, page, 0))
    }

    /// The best spans of all `contenders`, in the order in which to show them. The proposed ones that
    /// overlap none of those follow.
    pub fn best_spans(&self, contenders: &[Contender], penalties: Penalties, limit: usize) -> Vec<Span> {
        let (proposed, mut pool): (Vec<_>, _) =
            self.pool(contenders, limit).into_iter().partition(|span| span.is_proposed);
        posts::add_top_answers(&mut pool);
        for (number, contender) in contenders.iter().enumerate() {
            if let Some(sentences) =
                contender.attribute.as_ref().and_then(|attribute| stated::find(&contender.page, attribute))
            {
                let window = ScoredWindow {
                    sentences,
                    score: STATED_SCORE + contender.prior,
                    features: Features::default(),
                    held: Held::default(),
                    is_proposed: false,
                };
                pool.push(Span { is_stated: true, ..span_of(window, &contender.page, number) });
            }
        }
        let mut spans = selection::select(self, pool, penalties, limit);
        for span in proposed {
            if !spans.iter().any(|chosen| chosen.overlaps(&span)) {
                spans.push(span);
            }
        }
        spans
    }

    /// Spans that have been given other scores, in the order in which to show them now.
    pub fn reordered(&self, mut spans: Vec<Span>, same_page: f32) -> Vec<Span> {
        posts::add_top_answers(&mut spans);
        selection::select(self, spans, Penalties { same_page, length: 0.0 }, usize::MAX)
    }

    /// The windows that the ranker scores, with its scores. They may overlap.
    pub fn pool(&self, contenders: &[Contender], wanted: usize) -> Vec<Span> {
        let mut by_language: Vec<Asked> = Vec::new();
        let mut languages = Vec::new();
        for Contender { page, .. } in contenders {
            let known = by_language.iter().position(|asked| asked.language.code == page.language.code);
            languages.push(known.unwrap_or(by_language.len()));
            by_language.extend(known.is_none().then(|| Asked::new(self, &page.language)));
        }
        let with_language = contenders.par_iter().zip(languages);
        let pages: Vec<_> = FOR_CALLS.run(|| {
            with_language.map(|(contender, language)| Matches::new(&by_language[language], contender)).collect()
        });
        let size = POOL.max(2 * wanted);
        let per_page = POOL_PER_PAGE.max(size / pages.len().max(1));
        let by_page: Vec<_> =
            FOR_CALLS.run(|| pages.par_iter().map(|matches| self.best_windows(matches, per_page)).collect());

        // Each page's best window is kept whatever its score, as the second pass may see what the first cannot.
        let mut all: Vec<_> = by_page
            .into_iter()
            .enumerate()
            .flat_map(|(page, windows)| (0..).zip(windows).map(move |(place, window)| (page, place, window)))
            .collect();
        all.sort_by(|(_, _, a), (_, _, b)| b.score.total_cmp(&a.score));
        let kept = all
            .into_iter()
            .enumerate()
            .filter(|(rank, (_, place, window))| *rank < size || *place == 0 || window.is_proposed);
        let mut pool: Vec<_> =
            kept.map(|(_, (page, _, window))| span_of(window, &contenders[page].page, page)).collect();
        details::rescore(self, &mut pool, &pages);
        pool
    }

    /// Best first, and then the proposed ones.
    fn best_windows(&self, matches: &Matches, limit: usize) -> Vec<ScoredWindow> {
        let mut windows = scoring::score_windows(self, matches);
        let proposed: Vec<_> = windows.extract_if(.., |window| window.is_proposed).collect();
        let order = |a: &ScoredWindow, b: &ScoredWindow| {
            b.score.total_cmp(&a.score).then(a.sentences.start.cmp(&b.sentences.start))
        };
        if windows.len() > limit {
            windows.select_nth_unstable_by(limit, order);
            windows.truncate(limit);
        }
        windows.sort_unstable_by(order);
        windows.extend(proposed);
        windows
    }
}

fn span_of(window: ScoredWindow, page: &Arc<Page>, contender: usize) -> Span {
    let ScoredWindow { sentences, features, held, score, is_proposed } = window;
    Span {
        page: page.clone(),
        contender,
        sentences,
        score,
        features,
        details: Details::default(),
        held,
        is_stated: false,
        is_proposed,
        own_score: score,
    }
}

#[cfg(test)]
pub(crate) mod tests;
