//! Which other files does a page's HTML show?

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

fn start_tags<'a>(html: &'a str, name: &'a str) -> impl Iterator<Item = StartTag<()>> {
    let mut emitter = DefaultEmitter::default();
    // Or a tag inside a script would count.
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(html, emitter).flatten().filter_map(move |token| match token {
        Token::StartTag(tag) if tag.name.as_slice() == name.as_bytes() => Some(tag),
        _ => None,
    })
}

fn attribute(tag: &StartTag<()>, name: &str) -> Option<String> {
    tag.attributes.get(name.as_bytes()).map(|value| String::from_utf8_lossy(value).into())
}

/// The link of the first `<iframe>`.
pub fn frame(html: &str) -> Option<String> {
    start_tags(html, "iframe").find_map(|tag| attribute(&tag, "src"))
}

/// The link and the language of each `<track>` of speech. One without a kind holds subtitles.
pub fn subtitles(html: &str) -> Vec<(String, String)> {
    let is_speech =
        |tag: &StartTag<()>| attribute(tag, "kind").is_none_or(|kind| kind == "subtitles" || kind == "captions");
    let with_language = |tag| Some((attribute(&tag, "src")?, attribute(&tag, "srclang").unwrap_or_default()));
    start_tags(html, "track").filter(is_speech).filter_map(with_language).collect()
}
