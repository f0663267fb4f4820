//! Any text, as a query, a name and a path.
#![no_main]

use openzim_core::rank::Filter;
use openzim_core::rewrite::{Misspellings, rewrite, tails};
use openzim_core::text::{Language, fold, word_count};
use openzim_core::paths;
use std::sync::LazyLock;

static MISSPELLINGS: LazyLock<Misspellings> = LazyLock::new(Misspellings::bundled);

libfuzzer_sys::fuzz_target!(|query: &str| {
    let once = rewrite(query, &MISSPELLINGS, |_| false).text;
    assert_eq!(rewrite(&once, &MISSPELLINGS, |_| false).text, once);
    let _ = (Filter::parse(query, &[]), tails(query), fold(query), word_count(query), Misspellings::parse(Some(query), None));
    let _ = (paths::candidates(query), paths::join(query, query), paths::is_external(query));
    for language in ["en", "fr", "ar", "ru", "zh", "el", "tr"].map(Language::get) {
        let _ = (language.content_words(query), language.expects(query));
    }
});
