//! How far does the window that starts at a sentence reach?

use crate::document::BlockKind;
use crate::page::Page;
use std::ops::Range;

/// The size that a window aims for, in characters. Sizes from 250 to 400 were tried on the tuning sets.
pub const WINDOW: usize = 200;
// The rest were set by judgement.
const LARGEST: usize = WINDOW + WINDOW / 5;
/// A smaller window takes in the next sentence however long that is.
const SMALLEST: usize = WINDOW / 3;
/// A smaller window goes on into the next paragraph.
const SMALLEST_PARAGRAPH: usize = WINDOW / 2;
/// A smaller window that ends in a colon takes in what that introduces.
const LARGEST_INTRODUCTION: usize = 2 * WINDOW;

pub struct Window {
    pub sentences: Range<usize>,
    /// In characters.
    pub size: usize,
}

/// Only blocks of one flow share a window.
#[derive(PartialEq, Eq)]
enum Flow {
    Prose,
    Rows,
    Facts,
    Asides,
}

fn flow(kind: BlockKind) -> Option<Flow> {
    match kind {
        BlockKind::Paragraph | BlockKind::Item | BlockKind::Code => Some(Flow::Prose),
        BlockKind::Row => Some(Flow::Rows),
        BlockKind::Fact => Some(Flow::Facts),
        BlockKind::Aside => Some(Flow::Asides),
        BlockKind::Heading | BlockKind::Header | BlockKind::Source => None,
    }
}

impl Window {
    /// The sentences of the chunk that starts with `first`.
    pub fn of_chunk(page: &Page, first: usize) -> Self {
        let sentences = &page.analysis().sentences[first..];
        let end = page.chunk_at(sentences[0].range.start).map_or(0, |chunk| chunk.range.end);
        let count = sentences.iter().take_while(|sentence| sentence.range.end <= end).count().max(1);
        let size = sentences[..count].iter().map(|sentence| usize::from(sentence.size)).sum();
        Window { sentences: first..first + count, size }
    }

    pub fn starting_at(page: &Page, first: usize) -> Self {
        let sentences = &page.analysis().sentences;
        let (own_flow, definition) = (flow(page.block_of(first).kind), page.block_of(first).definition);
        let mut window = Window { sentences: first..first + 1, size: sentences[first].size.into() };
        for (number, next) in sentences.iter().enumerate().skip(first + 1) {
            let (previous, kind, size) = (&sentences[number - 1], page.block_of(number).kind, window.size);
            let is_introduced =
                || size < LARGEST_INTRODUCTION && page.document.text[..previous.range.end as usize].ends_with(':');
            let fits = size < SMALLEST || size < WINDOW && size + usize::from(next.size) <= LARGEST;
            let opens_paragraph = kind == BlockKind::Paragraph && next.block != previous.block;
            let follows = !opens_paragraph || size < SMALLEST_PARAGRAPH;
            if flow(kind) != own_flow
                || page.block_of(number).definition != definition
                || !(fits && follows || is_introduced())
            {
                break;
            }
            window.sentences.end += 1;
            window.size += 1 + usize::from(next.size);
        }
        window
    }
}
