//! Which pages hold these words, in an archive that has no index to say so?
//!
//! The index keeps stems and entry numbers, never text. It has a record for each passage, which
//! questions rank, and one for each page, which keyword search ranks.

mod build;

use crate::error::{Error, Result};
use crate::text::{Language, cut_stems};
use crate::zim::EntryId;
use std::path::Path;
use std::sync::Arc;
use tantivy::collector::{Count, TopDocs};
use tantivy::query::{Bm25StatisticsProvider, BooleanQuery, FuzzyTermQuery, Occur, Query, TermQuery};
use tantivy::schema::{FAST, Field, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::{DocAddress, Index, ReloadPolicy, Searcher, Term};

const ENTRY: Field = Field::from_field_id(0);
const PASSAGE: Field = Field::from_field_id(1);
const PAGE: Field = Field::from_field_id(2);

/// Scores are rounded to a thousandth, as the order in which their parts are added also depends on the build.
const SCORE_STEPS: f32 = 1000.0;
const DEEPENING: usize = 3;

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

    /// The number of words in all passages.
    pub fn length(&self) -> Result<u64> {
        Ok(self.searcher.total_num_tokens(PASSAGE)?)
    }

    /// How many pages hold `word`.
    pub fn frequency(&self, word: &str) -> Result<u64> {
        Ok(self.searcher.doc_freq(&self.term(PAGE, word))?)
    }

    /// How many pages hold `word`, and how many passages.
    pub fn usage(&self, word: &str) -> Result<(u64, u64)> {
        Ok((self.frequency(word)?, self.searcher.doc_freq(&self.term(PASSAGE, word))?))
    }

    /// A word that ends in `*` is a prefix.
    fn clause(&self, field: Field, word: &str) -> Box<dyn Query> {
        let exactly = |term| -> Box<dyn Query> { Box::new(TermQuery::new(term, IndexRecordOption::WithFreqs)) };
        let Some(prefix) = word.strip_suffix('*') else { return exactly(self.term(field, word)) };
        let prefix = &self.language.bare(prefix);
        let mut any: Vec<_> = cut_stems(prefix).map(|stem| exactly(Term::from_field_text(field, &stem))).collect();
        any.push(exactly(self.term(field, prefix)));
        any.push(Box::new(FuzzyTermQuery::new_prefix(Term::from_field_text(field, prefix), 0, false)));
        Box::new(BooleanQuery::union(any))
    }

    fn query(&self, field: Field, occur: Occur, words: &[String]) -> BooleanQuery {
        BooleanQuery::new(words.iter().map(|word| (occur, self.clause(field, word))).collect())
    }

    /// The page and the score of each of the best records, and the same ones whichever build of the index this is.
    ///
    /// tantivy breaks ties by a record's place, which depends on how a build's threads ran. So every record that ties
    /// with the last one is fetched, and ties go to the lower entry.
    fn top(&self, query: &BooleanQuery, limit: usize) -> Result<Vec<(EntryId, f32)>> {
        let columns = self.searcher.segment_readers().iter().map(|segment| segment.fast_fields().u64("entry"));
        let columns = columns.collect::<tantivy::Result<Vec<_>>>()?;
        let with_entry = |(score, address): (f32, DocAddress)| {
            let entry = columns[address.segment_ord as usize].first(address.doc_id)?;
            Some((entry as EntryId, (score * SCORE_STEPS).round() / SCORE_STEPS))
        };
        let limit = limit.max(1);
        let mut depth = limit;
        loop {
            depth *= DEEPENING;
            let hits = self.searcher.search(query, &TopDocs::with_limit(depth).order_by_score())?;
            let mut hits: Vec<_> = hits.into_iter().filter_map(with_entry).collect();
            if hits.len() < depth || hits[depth - 1].1 < hits[limit - 1].1 {
                hits.sort_by(|(one, a), (other, b)| b.total_cmp(a).then(one.cmp(other)));
                hits.truncate(limit);
                return Ok(hits);
            }
        }
    }

    /// The best pages that hold every word, and how many do.
    pub fn pages_with(&self, words: &[String], limit: usize) -> Result<(Vec<EntryId>, usize)> {
        let query = self.query(PAGE, Occur::Must, words);
        let entries = self.top(&query, limit)?.into_iter().map(|(entry, _)| entry).collect();
        Ok((entries, self.searcher.search(&query, &Count)?))
    }

    /// The page and the score of each of the best passages, or of the best whole pages, that hold any word.
    pub fn best(&self, words: &[String], whole_pages: bool, limit: usize) -> Result<Vec<(EntryId, f32)>> {
        self.top(&self.query(if whole_pages { PAGE } else { PASSAGE }, Occur::Should, words), limit)
    }
}
