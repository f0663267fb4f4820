//! On a Q&A page the question matches the asker's words best, but only an answer is of use.

use super::{Features, Scorer, Span};
use crate::document::{BlockKind, POST_LEVEL};
use crate::page::Page;
use std::ops::Range;

/// How much of an answer a span shows. Set by judgement.
const ANSWER_BYTES: u32 = 900;

/// If the best of a page's `spans` is in its question, the top answer's opening takes over that span's features.
pub fn with_top_answer(scorer: &Scorer, mut spans: Vec<Span>) -> Vec<Span> {
    let Some(best) = spans.first().cloned() else { return spans };
    let Some(answer) = top_answer(&best.page).filter(|answer| best.sentences.start < answer.start) else {
        return spans;
    };
    spans[0] = scorer.span(&best.page, best.sentences.clone(), Features { restates_question: 1.0, ..best.features });
    spans.retain(|span| span.sentences.start >= answer.end || span.sentences == best.sentences);
    spans.insert(0, scorer.span(&best.page, answer, best.features));
    spans
}

/// The sentences that open the first answer, short of its comments.
fn top_answer(page: &Page) -> Option<Range<usize>> {
    if !page.document.is_question_page() {
        return None;
    }
    let analysis = page.analysis();
    let mut answers = page.document.sections.iter().filter(|section| section.level == POST_LEVEL).skip(1);
    let start = analysis.first_sentence_from(answers.next()?.first_block + 1);
    let end = analysis.first_sentence_from(answers.next().map_or(u32::MAX, |next| next.first_block));
    if start >= end {
        return None;
    }
    let first_byte = analysis.sentences[start].range.start;
    let fits = |&sentence: &usize| {
        let bytes = analysis.sentences[sentence].range.end - first_byte;
        bytes <= ANSWER_BYTES && page.block_of(sentence).kind != BlockKind::Aside
    };
    Some(start..start + (start..end).take_while(fits).count().max(1))
}
