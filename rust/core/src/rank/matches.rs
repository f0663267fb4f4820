//! Where the words of a question stand in one page.

use super::Contender;
use super::asked::{Asked, Words};
use crate::page::Page;
use std::ops::Range;

#[derive(Clone, Copy)]
pub struct Hit {
    /// Among the page's terms.
    pub position: u32,
    /// Its place in the question.
    pub word: u8,
}

pub struct Matches<'a> {
    pub asked: &'a Asked,
    pub contender: &'a Contender,
    pub page: &'a Page,
    /// How often the page has each word.
    pub counts: Vec<u32>,
    pub in_sentence: Vec<Words>,
    /// For each sentence, the words that it has a relative of.
    pub related_in_sentence: Vec<Words>,
    pub in_block: Vec<Words>,
    pub in_title: Words,
    /// In the names of its archive and its folders, and not in its title.
    pub in_site: Words,
    pub hits: Vec<Hit>,
    /// How many hits come before each sentence, and before the end.
    hits_before: Vec<u32>,
}

impl<'a> Matches<'a> {
    pub fn new(asked: &'a Asked, contender: &'a Contender) -> Self {
        let (page, analysis) = (&*contender.page, contender.page.analysis());
        let in_title = asked.among(&analysis.title);
        let folders = page.path.rsplit_once('/').map_or("", |(folders, _)| folders);
        let site = format!("{} {folders}", contender.site).replace('_', " ");
        let mut matches = Matches {
            asked,
            contender,
            page,
            counts: vec![0; asked.terms.len()],
            in_sentence: Vec::with_capacity(analysis.sentences.len()),
            related_in_sentence: Vec::with_capacity(analysis.sentences.len()),
            in_block: vec![0; page.document.blocks.len()],
            in_title,
            in_site: asked.among(&page.language.terms_of(&site)) & !in_title,
            hits: Vec::new(),
            hits_before: vec![0],
        };
        let mut start = 0;
        for sentence in &analysis.sentences {
            let (mut found, mut related): (Words, Words) = (0, 0);
            for (position, &term) in (start..).zip(&analysis.terms[start as usize..sentence.terms_end as usize]) {
                if !asked.may_matter(term) {
                    continue;
                }
                related |= asked.related_to(term);
                if let Some(word) = asked.word_of(term) {
                    matches.hits.push(Hit { position, word: word as u8 });
                    matches.counts[word] += 1;
                    found |= 1 << word;
                }
            }
            matches.in_sentence.push(found);
            matches.related_in_sentence.push(related);
            matches.in_block[sentence.block as usize] |= found;
            matches.hits_before.push(matches.hits.len() as u32);
            start = sentence.terms_end;
        }
        matches
    }

    /// The words that the page has at least so many times.
    pub fn used(&self, times: u32) -> Words {
        (0..).zip(&self.counts).filter(|(_, count)| **count >= times).fold(0, |words, (word, _)| words | 1 << word)
    }

    pub fn hits_in(&self, sentences: &Range<usize>) -> &[Hit] {
        &self.hits[self.hits_before[sentences.start] as usize..self.hits_before[sentences.end] as usize]
    }
}
