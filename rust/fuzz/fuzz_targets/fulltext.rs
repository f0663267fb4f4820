//! Any bytes, as an archive's search index: count, rank and complete some words.
#![no_main]

use openzim_core::deadline::Deadline;
use openzim_core::error::Error;
use openzim_core::text::Language;
use openzim_core::zim::fulltext::{Bm25, FullText, Opened};
use std::ops::Range;
use std::sync::Arc;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (len, bytes) = (bytes.len() as u64, bytes.to_vec());
    let source = move |range: Range<u64>| {
        let found = bytes.get(range.start as usize..range.end as usize);
        found.map(<[u8]>::to_vec).ok_or(Error::Damaged("past the end".into()))
    };
    let Ok(Opened::Readable(index)) = FullText::from_source(Arc::new(source), len, &Language::get("en"), true) else {
        return;
    };
    let (never, words) = (Deadline::never(), ["the", "moon", "water"].map(String::from));
    let _ = ["moon", "長城", "12,500"].map(|word| index.usage(word));
    let _ = index.hyphenations("moonwater", 4);
    let _ = index.best(
        &words.clone().map(|word| (word, 1.0)),
        Bm25 { k1: 1.2, b: 0.75, presence: 0.0, shortest: 0.0 },
        3,
        &never,
    );
    let _ = index.pages_with(&words[..2], 3, &never);
    let _ = index.pages_with(&["th*".into(), "wate*".into()], 3, &never);
});
