//! Any text, as a query, a name and a path.
#![no_main]

use openzim_core::document::href;
use openzim_core::query::{Filter, Misspellings, Rewrite, paths, tails};
use openzim_core::text::{Language, compare_marks, fold, word_count};
use std::sync::LazyLock;

static MISSPELLINGS: LazyLock<Misspellings> = LazyLock::new(Misspellings::bundled);

libfuzzer_sys::fuzz_target!(|query: &str| {
    let subject = |query: &str| Rewrite::new(query, query, Some(&MISSPELLINGS), |_| false).subject;
    let once = subject(query);
    assert_eq!(subject(&once), once);
    compare_marks(query, &once);
    let _ = (
        Filter::parse(query, &[]),
        tails(query),
        fold(query),
        word_count(query),
        Misspellings::parse(Some(query), None),
    );
    let _ = (paths::spellings(query), href::join(query, query), href::is_external(query));
    for language in ["en", "fr", "ar", "ru", "zh", "el", "tr"].map(Language::get) {
        let _ = (language.content_words(query), language.expects(query));
    }
});
