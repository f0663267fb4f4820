//! Any text, as a page: parse it and take every view of it.
#![no_main]

use openzim_core::document::{Document, Preset};
use openzim_core::page::{Analysis, chunks};
use openzim_core::text::Language;
use std::sync::LazyLock;

static PRESET: LazyLock<Preset> = LazyLock::new(|| {
    let roles = [
        "keep", "skip", "content", "infobox", "aside", "sources", "formula", "post", "score", "accepted", "tags",
        "spoken", "note", "margin", "tab", "panel", "tick", "cross",
    ];
    Preset::new(&roles.map(|role| (role.into(), vec![format!(".{role}"), role.into()]))).unwrap()
});

libfuzzer_sys::fuzz_target!(|html: &str| {
    for document in [Document::from_html(html, "Title", &PRESET), Document::from_text(html)].into_iter().flatten() {
        for section in 0..document.sections.len() {
            document.markdown(document.section_blocks(section, true), Some("a/b"));
        }
        let _ = (document.lead(3), document.choices("a/b"), chunks(&document));
        Analysis::new("Title", &document, &Language::get("en"));
    }
});
