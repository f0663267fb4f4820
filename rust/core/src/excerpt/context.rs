//! Which sentence says what a span is about? Without it, a paragraph on another ship seems to be on this one.

use crate::document::BlockKind;
use crate::rank::Span;
use std::ops::Range;

/// In characters. A longer sentence would crowd out the span. Set by judgement.
const LONGEST_CONTEXT: u16 = 400;

/// The sentences to add before `shown`, which holds the span.
pub fn of(span: &Span, shown: &Range<usize>) -> Vec<Range<usize>> {
    let sentences = &span.page.analysis().sentences;
    let found = match span.page.block_of(shown.start).kind {
        _ if span.is_stated => [None, None],
        BlockKind::Paragraph => within_paragraph(span, shown),
        BlockKind::Item | BlockKind::Code | BlockKind::Row | BlockKind::Header => [
            introduction(span, shown),
            within_paragraph(span, shown)[0].filter(|_| span.page.block_of(shown.start).kind == BlockKind::Item),
        ],
        _ => [None, None],
    };
    found
        .into_iter()
        .flatten()
        .filter(|&sentence| sentences[sentence].size <= LONGEST_CONTEXT)
        .map(|sentence| sentence..sentence + 1)
        .collect()
}

/// The paragraph's first sentence if the span does not name the subject itself, and the one that an "it" refers to.
fn within_paragraph(span: &Span, shown: &Range<usize>) -> [Option<usize>; 2] {
    let analysis = span.page.analysis();
    let first = analysis.first_sentence_from(analysis.sentences[shown.start].block);
    if first == shown.start {
        return [None, None];
    }
    let borrows_subject = span.held.title != 0 && span.held.title & span.held.own == 0 && span.definition().is_none();
    let refers_back = span.details.refers_back > 0.0 && shown.start == span.sentences.start;
    [borrows_subject.then_some(first), refers_back.then_some(shown.start - 1)]
}

/// The sentence that leads into the list, the table or the code that the span is in.
fn introduction(span: &Span, shown: &Range<usize>) -> Option<usize> {
    let page = &span.page;
    let own = page.block_of(shown.start);
    let is_same_structure = |kind| kind == own.kind || own.kind == BlockKind::Row && kind == BlockKind::Header;
    let before = (0..shown.start).rev().find(|&sentence| {
        let block = page.block_of(sentence);
        if own.kind == BlockKind::Code { block.range != own.range } else { !is_same_structure(block.kind) }
    })?;
    let block = page.block_of(before);
    let is_in_same_place = block.section == own.section && block.definition == own.definition;
    let leads_in = match block.kind {
        BlockKind::Paragraph | BlockKind::Item => {
            own.kind == BlockKind::Code || page.text_of(&(before..before + 1)).ends_with([':', '：'])
        }
        // A table's caption.
        BlockKind::Aside => own.kind != BlockKind::Item && own.kind != BlockKind::Code,
        _ => false,
    };
    (is_in_same_place && leads_in).then_some(before)
}
