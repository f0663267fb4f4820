//! Fixed stretches of a page, for the indexes that cannot slide a window over it.

use super::Page;
use super::analysis::each_sentence;
use crate::document::{Block, BlockKind, Document, to_usize};
use crate::text::truncate;
use std::ops::Range;

// In bytes, and set by trial.
const FOR_WORDS: usize = 450;
/// An embedder's time grows with each token.
const FOR_MEANING: usize = 320;
const LONGEST_EMBEDDED: usize = 480;
const LONGEST_NAME: usize = 80;
/// A shorter first paragraph is often a note or coordinates.
const SHORTEST_LEAD: usize = 80;

pub struct Chunk {
    /// Of its first sentence.
    pub block: usize,
    /// In the document's text. Its start stands for it in a vector index.
    pub range: Range<u32>,
}

/// Adds a sentence to the last chunk, or starts another with it.
fn gather(chunks: &mut Vec<Chunk>, document: &Document, block: usize, sentence: Range<u32>, size: usize) {
    let place =
        |block: &Block| (block.section, block.definition, matches!(block.kind, BlockKind::Row | BlockKind::Fact));
    match chunks.last_mut() {
        Some(last)
            if place(&document.blocks[last.block]) == place(&document.blocks[block])
                && (sentence.end - last.range.start) as usize <= size =>
        {
            last.range.end = sentence.end
        }
        _ => chunks.push(Chunk { block, range: sentence }),
    }
}

/// They cover the text once, each with its section. They are what the passage index holds.
pub fn chunks(document: &Document) -> Vec<(usize, &str)> {
    let mut chunks = Vec::new();
    each_sentence(document, |block, sentence| {
        if document.blocks[block].kind != BlockKind::Heading {
            gather(&mut chunks, document, block, sentence, FOR_WORDS);
        }
    });
    let with_section =
        |chunk: Chunk| (document.blocks[chunk.block].section as usize, &document.text[to_usize(&chunk.range)]);
    chunks.into_iter().map(with_section).collect()
}

impl Page {
    /// What an embedder reads. Each starts where a window may.
    pub fn chunks(&self) -> &[Chunk] {
        self.chunks.get_or_init(|| {
            let mut chunks = Vec::new();
            for (number, sentence) in self.analysis().sentences.iter().enumerate() {
                if self.may_start_at(number) {
                    gather(&mut chunks, &self.document, sentence.block as usize, sentence.range.clone(), FOR_MEANING);
                }
            }
            chunks
        })
    }

    /// The last that starts no later than this byte of the text.
    pub fn chunk_at(&self, offset: u32) -> Option<&Chunk> {
        let chunks = self.chunks();
        chunks.get(chunks.partition_point(|chunk| chunk.range.start <= offset).saturating_sub(1))
    }

    /// The one that says what the page is about.
    pub fn lead_chunk(&self) -> Option<&Chunk> {
        let is_prose = |block: &&Block| block.kind == BlockKind::Paragraph && block.range.len() >= SHORTEST_LEAD;
        let opening = self.document.blocks.iter().find(is_prose).filter(|_| !self.document.is_question_page());
        self.chunk_at(opening.map_or(0, |block| block.range.start))
    }

    /// After the page's name, and its heading or its term.
    pub fn text_to_embed(&self, chunk: &Chunk) -> String {
        let document = &self.document;
        let place = match document.definition_of(chunk.block) {
            Some(definition) => document.term(definition).split('(').next().unwrap_or(""),
            None => &document.sections[document.blocks[chunk.block].section as usize].title,
        };
        let text = truncate(&document.text[to_usize(&chunk.range)], LONGEST_EMBEDDED);
        let parts = [&self.name, truncate(place, LONGEST_NAME), text];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(". ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chunks_cover_the_prose_once_and_keep_to_their_sections() {
        let prose = "Ice is cold and it floats. ".repeat(40);
        let page = Page::of_html("T", &format!("<p>{prose}<h2>Uses</h2><p>Skating."));
        let chunks = chunks(&page.document);
        let (last, lead) = chunks.split_last().unwrap();
        assert_eq!(*last, (1, "Skating."));
        assert!(lead.iter().all(|(section, text)| *section == 0 && text.len() <= FOR_WORDS));
        assert_eq!(lead.iter().map(|(_, text)| *text).collect::<Vec<_>>().join(" "), prose.trim());
    }

    #[test]
    fn an_embedder_reads_each_chunk_after_its_names() {
        let page = Page::of_html("Oven", "<p>It bakes.<h2>Care</h2><p>Wipe it.<dl><dt>heat(to, fan)<dd>Warms it.</dl>");
        let texts: Vec<_> = page.chunks().iter().map(|chunk| page.text_to_embed(chunk)).collect();
        assert_eq!(texts, ["Oven. It bakes.", "Oven. Care. Wipe it.", "Oven. heat. Warms it."]);
    }
}
