//! On a Q&A page the question matches the asker's words best, but only an answer is of use.

use super::Span;
use super::window::Window;
use crate::document::POST_LEVEL;
use crate::page::Page;
use std::ops::Range;

/// How far a span of the question falls behind the answer that takes its place. Set by judgement.
const QUESTION_PENALTY: f32 = 1.0;

/// Where a page's best span is in its question, the opening of its top answer takes over that span's score.
pub fn add_top_answers(pool: &mut Vec<Span>) {
    let mut pages: Vec<_> =
        pool.iter().filter(|span| span.page.document.is_question_page()).map(|span| span.contender).collect();
    pages.sort_unstable();
    pages.dedup();
    for contender in pages {
        let own = pool.iter().filter(|span| span.contender == contender);
        let Some(best) = own.max_by(|a, b| a.score.total_cmp(&b.score)).cloned() else { continue };
        let Some(answer) = top_answer(&best.page).filter(|answer| best.sentences.start < answer.start) else {
            continue;
        };
        for span in pool.iter_mut().filter(|span| span.contender == contender && span.sentences.start < answer.start) {
            span.score -= QUESTION_PENALTY;
        }
        pool.insert(0, Span { sentences: answer, ..best });
    }
}

/// The window that opens the first answer.
fn top_answer(page: &Page) -> Option<Range<usize>> {
    let analysis = page.analysis();
    let mut answers = page.document.sections.iter().filter(|section| section.level == POST_LEVEL).skip(1);
    let start = analysis.first_sentence_from(answers.next()?.first_block + 1);
    let end = analysis.first_sentence_from(answers.next().map_or(u32::MAX, |next| next.first_block));
    let first = (start..end).find(|&sentence| page.may_start_at(sentence))?;
    Some(Window::starting_at(page, first).sentences)
}
