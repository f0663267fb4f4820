//! Which shorter phrases might name a topic that the whole does not?

const LONGEST_TAIL: usize = 6;

/// The owner in "plato's" or "jesus'".
pub fn possessive(word: &str) -> Option<&str> {
    let plural = || word.strip_suffix(['\'', '’']).filter(|owner| owner.ends_with('s'));
    word.strip_suffix("'s").or_else(|| word.strip_suffix("’s")).or_else(plural).filter(|owner| !owner.is_empty())
}

/// The endings of `topic`, longest first, with their punctuation.
///
/// ```
/// assert_eq!(openzim_core::query::tails("people from St. Louis"), ["from St. Louis", "St. Louis", "Louis"]);
/// ```
pub fn tails(topic: &str) -> Vec<String> {
    let words: Vec<_> = topic.split_whitespace().collect();
    (words.len().saturating_sub(LONGEST_TAIL).max(1)..words.len()).map(|start| words[start..].join(" ")).collect()
}
