//! A parsed entry, with its sentences and terms, and the cache that keeps it.

mod analysis;
mod cache;
mod chunks;
mod reader;
mod sources;

pub use analysis::{Analysis, Clues, Sentence, WordKind};
pub use cache::PageCache;
pub use chunks::{Chunk, chunks};
pub use reader::{Converter, Reader};
pub use sources::{SourceFormat, TextSource};

use crate::document::{Block, BlockKind, Document};
use crate::text::Language;
use crate::zim::Entry;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

pub struct Page {
    pub entry: Entry<'static>,
    pub path: String,
    /// Its title without the name of its site.
    pub name: String,
    pub document: Document,
    pub language: Arc<Language>,
    /// Where the site's scripts show it, as in "/watch/knots".
    pub route: Option<String>,
    /// The path of the PDF or EPUB that it shows.
    pub book: Option<String>,
    analysis: OnceLock<Analysis>,
    chunks: OnceLock<Vec<Chunk>>,
}

impl Page {
    pub fn new(entry: Entry<'static>, path: String, name: String, document: Document, language: Arc<Language>) -> Self {
        Page {
            entry,
            path,
            name,
            document,
            language,
            route: None,
            book: None,
            analysis: OnceLock::new(),
            chunks: OnceLock::new(),
        }
    }

    /// Worked out when a question first needs it.
    pub fn analysis(&self) -> &Analysis {
        self.analysis.get_or_init(|| Analysis::new(&self.name, &self.document, &self.language))
    }

    /// Whether its text or its title has each of them, in any form.
    pub fn has_words(&self, words: &[String]) -> bool {
        let Analysis { terms, title, .. } = self.analysis();
        words.iter().map(|word| self.language.term(word)).all(|term| title.contains(&term) || terms.contains(&term))
    }

    /// The block that holds a sentence.
    pub fn block_of(&self, sentence: usize) -> &Block {
        &self.document.blocks[self.analysis().sentences[sentence].block as usize]
    }

    /// Whether a passage may start at a sentence. A term is like a heading, unless nothing describes it.
    pub fn may_start_at(&self, sentence: usize) -> bool {
        let (document, block) = (&self.document, self.block_of(sentence));
        let is_term = block.definition.map(|number| &document.definitions[number as usize]).is_some_and(|definition| {
            let last = &document.blocks[definition.blocks.end as usize - 1];
            block.range.end <= definition.term.end && last.range.end > definition.term.end
        });
        !matches!(block.kind, BlockKind::Heading | BlockKind::Header | BlockKind::Source) && !is_term
    }

    pub fn text_of(&self, sentences: &Range<usize>) -> &str {
        let all = &self.analysis().sentences;
        &self.document.text[all[sentences.start].range.start as usize..all[sentences.end - 1].range.end as usize]
    }

    /// An English page that belongs to no archive.
    #[cfg(test)]
    pub(crate) fn of_html(title: &str, html: &str) -> Arc<Self> {
        let roles = ["infobox", "post", "score", "tags"].map(|role| (role.into(), vec![format!(".{role}")]));
        let document = Document::from_html(html, title, &crate::document::Preset::new(&roles).unwrap()).unwrap();
        Arc::new(Page::new(Entry::titled(title), title.into(), title.into(), document, Language::get("en")))
    }
}
