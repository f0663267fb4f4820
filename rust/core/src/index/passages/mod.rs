//! Which pages hold these words, in an archive that has no index to say so?
//!
//! The index keeps stems and entry numbers, never text. It has a record for each passage, which
//! questions rank, and one for each page, which keyword search ranks.

mod build;

use crate::error::{Error, Result};
use crate::text::Language;
use crate::zim::EntryId;
use std::path::Path;
use std::sync::Arc;
use tantivy::collector::{Count, TopDocs};
use tantivy::query::{BooleanQuery, FuzzyTermQuery, Occur, Query, TermQuery};
use tantivy::schema::{FAST, Field, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::{DocAddress, Index, ReloadPolicy, Searcher, Term};

const ENTRY: Field = Field::from_field_id(0);
const PASSAGE: Field = Field::from_field_id(1);
const PAGE: Field = Field::from_field_id(2);

fn schema() -> Schema {
    let indexing = TextFieldIndexing::default().set_tokenizer("whitespace");
    let stems = TextOptions::default().set_indexing_options(indexing.set_index_option(IndexRecordOption::WithFreqs));
    let mut schema = Schema::builder();
    schema.add_u64_field("entry", FAST);
    schema.add_text_field("passage", stems.clone());
    schema.add_text_field("page", stems);
    schema.build()
}

pub struct PassageIndex {
    index: Index,
    searcher: Searcher,
    language: Arc<Language>,
}

impl PassageIndex {
    pub fn open(folder: &Path, language: Arc<Language>) -> Result<Self> {
        let open = || -> tantivy::Result<_> {
            let index = Index::open_in_dir(folder)?;
            let searcher = index.reader_builder().reload_policy(ReloadPolicy::Manual).try_into()?.searcher();
            Ok(PassageIndex { index, searcher, language })
        };
        open().ok().filter(|found| found.index.schema() == schema()).ok_or(Error::StaleIndex)
    }

    pub fn verify(&self) -> bool {
        self.index.validate_checksum().is_ok_and(|damaged| damaged.is_empty())
    }

    fn term(&self, field: Field, word: &str) -> Term {
        Term::from_field_text(field, &self.language.stem(word))
    }

    /// How many pages hold `word`.
    pub fn frequency(&self, word: &str) -> Result<u64> {
        Ok(self.searcher.doc_freq(&self.term(PAGE, word))?)
    }

    /// A word that ends in `*` is a prefix.
    fn clause(&self, field: Field, word: &str) -> Box<dyn Query> {
        let exactly = |term| -> Box<dyn Query> { Box::new(TermQuery::new(term, IndexRecordOption::WithFreqs)) };
        let Some(prefix) = word.strip_suffix('*') else { return exactly(self.term(field, word)) };
        // The stem of "running" is shorter than "runn", and that of "happy" ends in another letter.
        let starts = prefix.char_indices().skip(2).map(|(end, _)| &prefix[..end]);
        let stems = starts.flat_map(|start| [start.to_string(), format!("{start}i"), format!("{start}e")]);
        let mut any: Vec<_> = stems.map(|stem| exactly(Term::from_field_text(field, &stem))).collect();
        any.push(exactly(self.term(field, prefix)));
        any.push(Box::new(FuzzyTermQuery::new_prefix(Term::from_field_text(field, prefix), 0, false)));
        Box::new(BooleanQuery::union(any))
    }

    fn query(&self, field: Field, occur: Occur, words: &[String]) -> BooleanQuery {
        BooleanQuery::new(words.iter().map(|word| (occur, self.clause(field, word))).collect())
    }

    fn entries(&self, hits: Vec<(f32, DocAddress)>) -> Result<Vec<(EntryId, f32)>> {
        let columns = self.searcher.segment_readers().iter().map(|segment| segment.fast_fields().u64("entry"));
        let columns = columns.collect::<tantivy::Result<Vec<_>>>()?;
        let entry = |address: DocAddress| columns[address.segment_ord as usize].first(address.doc_id);
        Ok(hits.into_iter().filter_map(|(score, address)| Some((entry(address)? as EntryId, score))).collect())
    }

    /// The best pages that hold every word, and how many do.
    pub fn pages_with(&self, words: &[String], limit: usize) -> Result<(Vec<EntryId>, usize)> {
        let collector = (TopDocs::with_limit(limit.max(1)).order_by_score(), Count);
        let (hits, total) = self.searcher.search(&self.query(PAGE, Occur::Must, words), &collector)?;
        Ok((self.entries(hits)?.into_iter().map(|(entry, _)| entry).collect(), total))
    }

    /// The page and the score of each of the best passages, or of the best whole pages, that hold any word.
    pub fn best(&self, words: &[String], whole_pages: bool, limit: usize) -> Result<Vec<(EntryId, f32)>> {
        let query = self.query(if whole_pages { PAGE } else { PASSAGE }, Occur::Should, words);
        self.entries(self.searcher.search(&query, &TopDocs::with_limit(limit.max(1)).order_by_score())?)
    }
}
