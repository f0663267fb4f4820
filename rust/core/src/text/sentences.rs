//! Where may a paragraph be cut?

use std::ops::Range;

/// Longer runs without a sentence end are cut at a space.
const LONGEST: usize = 600;
const ABBREVIATIONS: [&str; 17] =
    ["Mr", "Mrs", "Ms", "Dr", "St", "Mt", "Jr", "Sr", "No", "vs", "ca", "Gen", "Rev", "Prof", "Inc", "Lt", "Col"];

/// Calls `found` with the byte range of each sentence.
///
/// ```
/// let (text, mut found) = ("Dr. J. Snow came. He left.", Vec::new());
/// openzim_core::text::sentences(text, |range| found.push(&text[range]));
/// assert_eq!(found, ["Dr. J. Snow came.", "He left."]);
/// ```
pub fn sentences(text: &str, mut found: impl FnMut(Range<usize>)) {
    let mut start = 0;
    while start < text.len() {
        let rest = &text[start..];
        let len = first_sentence(rest);
        found(start..start + len);
        start = text.len() - rest[len..].trim_start().len();
    }
}

fn first_sentence(text: &str) -> usize {
    let mut chars = 0;
    for (at, &byte) in text.as_bytes().iter().enumerate() {
        match byte {
            b'.' | b'!' | b'?' => {
                let after = text[at + 1..].trim_start_matches(['"', '”', '’', ')', '»']);
                let opens = after.strip_prefix(' ').is_some_and(|next| !next.starts_with(char::is_lowercase));
                if opens && !(byte == b'.' && is_abbreviation(&text[..at])) {
                    return text.len() - after.len();
                }
            }
            // The later bytes of a character, and then the first byte of one beyond ASCII.
            0x80..=0xBF => continue,
            0xC0.. => {
                if let Some(after) = text[at..].strip_prefix(['。', '！', '？', '؟', '।']) {
                    return text.len() - after.trim_start_matches(['”', '」', '）']).len();
                }
            }
            _ => {}
        }
        chars += 1;
        if chars > LONGEST {
            return text[..at].rfind([' ', '\n']).filter(|&space| space > at / 2).unwrap_or(at);
        }
    }
    text.len()
}

fn is_abbreviation(before: &str) -> bool {
    let word = before.rsplit([' ', '.', '(']).next().unwrap_or("");
    let mut chars = word.chars();
    let initial = matches!((chars.next(), chars.next()), (Some(c), None) if c.is_alphabetic());
    // A short number before a stop is an ordinal or a list marker, as in "am 3. Mai".
    let ordinal = (1..=2).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_digit());
    initial || ordinal || ABBREVIATIONS.contains(&word)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn sentences_are_bounded_and_lose_only_white_space(text in "(Dr|[Aa]|é|3|[.!?。”)]| |\n|a{300}){0,40}") {
            let mut found = Vec::new();
            sentences(&text, |range| found.push(&text[range]));
            let without_space = |text: &str| text.replace(char::is_whitespace, "");
            prop_assert_eq!(without_space(&found.concat()), without_space(&text));
            prop_assert!(found.iter().all(|sentence| !sentence.is_empty() && sentence.chars().count() < 2 * LONGEST));
        }
    }
}
