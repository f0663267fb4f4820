//! How far does the window that starts at a sentence reach?

use crate::document::BlockKind;
use crate::page::Page;
use std::ops::Range;

/// The size that a window aims for, in characters. Sizes from 250 to 400 were tried on the tuning sets.
pub const WINDOW: usize = 250;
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

pub fn may_start_in(kind: BlockKind) -> bool {
    flow(kind).is_some()
}

impl Window {
    pub fn starting_at(page: &Page, first: usize) -> Self {
        let sentences = &page.analysis().sentences;
        let own_flow = flow(page.block_of(first).kind);
        let mut window = Window { sentences: first..first + 1, size: sentences[first].size.into() };
        for (number, next) in sentences.iter().enumerate().skip(first + 1) {
            let (previous, kind, size) = (&sentences[number - 1], page.block_of(number).kind, window.size);
            let ends_in_colon = page.document.text[..previous.range.end as usize].ends_with(':');
            let is_introduced = ends_in_colon && size < LARGEST_INTRODUCTION;
            let fits = size < SMALLEST || size < WINDOW && size + usize::from(next.size) <= LARGEST;
            let opens_paragraph = kind == BlockKind::Paragraph && next.block != previous.block;
            let follows = !opens_paragraph || size < SMALLEST_PARAGRAPH;
            if flow(kind) != own_flow || !(is_introduced || fits && follows) {
                break;
            }
            window.sentences.end += 1;
            window.size += 1 + usize::from(next.size);
        }
        window
    }
}
