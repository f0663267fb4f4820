//! Builds the passage index, in steps that survive an interrupt.

use super::{ENTRY, PAGE, PASSAGE, PassageIndex, schema};
use crate::error::Result;
use crate::index::{Progress, Skipped, beside, count_entries, each_page, lock, on_all_cores, remove_folder};
use crate::page::{Page, Reader, chunks};
use crate::text::{Language, TermId};
use crate::zim::Format;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::fs;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};
use tantivy::schema::Field;
use tantivy::{Index, IndexWriter, TantivyDocument};

const MOST_WRITER_THREADS: usize = 4;
const WRITER_BYTES_PER_THREAD: usize = 48 << 20;
const CLUSTERS_PER_STEP: usize = 16;
/// An interrupted build loses about this much work at most.
const COMMIT_EVERY: Duration = Duration::from_secs(20);
const REMEMBERED_STEMS: usize = 200_000;
/// BM25 barely tells more repeats of a word apart, and they would double the size of the job.
const MOST_REPEATS: u32 = 12;
/// A title's words go in past that cap, so that a page about a word outranks the pages that use it.
const TITLE_REPEATS: usize = 2 * MOST_REPEATS as usize;

struct Stem {
    term: TermId,
    text: String,
}

type Stems = FxHashMap<Box<str>, Stem>;

thread_local! {
    // A build has threads of its own, so these never meet a second language.
    static STEMS: RefCell<Stems> = RefCell::default();
}

impl PassageIndex {
    /// Builds beside `folder` and renames at the end. Picks up where an interrupted build stopped.
    /// Another process that builds the same index is waited for, and its work is used.
    pub fn build(reader: &Reader, folder: &Path, force: bool, progress: &Progress) -> Result<Vec<Skipped>> {
        fs::create_dir_all(folder.parent().unwrap_or(Path::new(".")))?;
        let _lock = lock(&beside(folder, ".lock"), progress)?;
        let is_sound = |folder: &Path| Self::open(folder, reader.language.clone()).is_ok_and(|index| index.verify());
        if !force && is_sound(folder) {
            return Ok(Vec::new());
        }
        let partial = beside(folder, ".partial");
        if force || !is_sound(&partial) {
            remove_folder(&partial)?;
            fs::create_dir_all(&partial)?;
            Index::create_in_dir(&partial, schema())?;
        }
        let skipped = on_all_cores(|| fill(reader, &Index::open_in_dir(&partial)?, progress))?;
        remove_folder(folder)?;
        fs::rename(&partial, folder)?;
        Ok(skipped)
    }
}

fn fill(reader: &Reader, index: &Index, progress: &Progress) -> Result<Vec<Skipped>> {
    let clusters = reader.pages_by_cluster(&[Format::Html, Format::Text, Format::Book])?;
    // Each commit records how many clusters it covers.
    let committed = index.load_metas()?.payload.and_then(|done| done.parse().ok()).unwrap_or(0);
    let mut done = clusters.len().min(committed);
    progress.total.store(count_entries(&clusters), Relaxed);
    progress.done.store(count_entries(&clusters[..done]), Relaxed);

    let threads = rayon::current_num_threads().min(MOST_WRITER_THREADS);
    let mut writer: IndexWriter = index.writer_with_num_threads(threads, threads * WRITER_BYTES_PER_THREAD)?;
    let (mut skipped, mut last_commit) = (Vec::new(), Instant::now());
    for step in clusters[done..].chunks(CLUSTERS_PER_STEP) {
        let add = |page: Page| -> tantivy::Result<()> {
            for record in STEMS.with_borrow_mut(|stems| records(&page, stems)) {
                writer.add_document(record)?;
            }
            Ok(())
        };
        // A step is never cut short, so that a commit holds whole clusters only.
        let (added, left_out) = each_page(reader, step, &Progress::default(), add)?;
        added.into_iter().collect::<tantivy::Result<()>>()?;
        skipped.extend(left_out);
        done += step.len();
        let going_on = progress.advance(count_entries(step));
        if going_on.is_err() || done == clusters.len() || last_commit.elapsed() > COMMIT_EVERY {
            let mut commit = writer.prepare_commit()?;
            commit.set_payload(&done.to_string());
            commit.commit()?;
            last_commit = Instant::now();
        }
        going_on?;
    }
    writer.wait_merging_threads()?;
    Ok(skipped)
}

/// Turns the texts of one page into stems, and gathers them for the page's own record.
struct PageStems<'a> {
    language: &'a Language,
    known: &'a mut Stems,
    repeats: FxHashMap<TermId, u32>,
    whole_page: String,
}

impl PageStems<'_> {
    /// Each stem of `text`, followed by a space. With `is_body`, they also go into the page's record.
    fn of(&mut self, text: &str, is_body: bool) -> String {
        let mut line = String::with_capacity(text.len());
        self.language.words(text, |word| {
            if !self.known.contains_key(word.text) {
                let stem = Stem { term: self.language.term(word.text), text: self.language.stem(word.text) + " " };
                self.known.insert(word.text.into(), stem);
            }
            let stem = &self.known[word.text];
            line.push_str(&stem.text);
            if is_body {
                let repeats = self.repeats.entry(stem.term).or_default();
                if *repeats < MOST_REPEATS {
                    *repeats += 1;
                    self.whole_page.push_str(&stem.text);
                }
            }
        });
        line
    }
}

/// One for each chunk, with the page's title and its heading, and one for the whole page.
fn records(page: &Page, known: &mut Stems) -> Vec<TantivyDocument> {
    if page.document.redirect.is_some() || page.document.text.is_empty() {
        return Vec::new();
    }
    if known.len() > REMEMBERED_STEMS {
        known.clear();
    }
    let record = |field: Field, stems: &str| {
        let mut record = TantivyDocument::new();
        record.add_u64(ENTRY, page.entry.id.into());
        record.add_text(field, stems);
        record
    };
    let mut stems =
        PageStems { language: &page.language, known, repeats: FxHashMap::default(), whole_page: String::new() };
    let title = stems.of(&page.name, false);
    let headings: Vec<_> = page.document.sections.iter().map(|section| stems.of(&section.title, true)).collect();
    let mut found = Vec::new();
    for (section, text) in chunks(&page.document) {
        found.push(record(PASSAGE, &[&*title, &headings[section], &stems.of(text, true)].concat()));
    }
    found.push(record(PAGE, &(title.repeat(TITLE_REPEATS) + &stems.whole_page)));
    found
}
