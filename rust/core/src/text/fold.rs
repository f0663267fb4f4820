//! Which spellings are one name?

use super::numbers::ascii_digit;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The key under which a title or a path is looked up.
///
/// Case, accents, apostrophes and incidental punctuation go. Symbols that tell names apart stay.
///
/// ```
/// use openzim_core::text::fold;
/// assert_eq!(fold("São_Paulo"), "sao paulo");
/// assert_eq!(fold("Rubik’s Cube"), fold("rubiks cube"));
/// assert_eq!([fold("C"), fold("C++"), fold("C♯"), fold(".NET")], ["c", "c++", "c#", ".net"]);
/// ```
pub fn fold(name: &str) -> String {
    let mut key = String::with_capacity(name.len());
    fold_into(name, &mut key);
    key
}

/// As [`fold`], into a buffer that is cleared first.
pub fn fold_into(name: &str, key: &mut String) {
    key.clear();
    if name.is_ascii() {
        drop_punctuation(name, key);
    } else {
        drop_punctuation(&plain_letters(name), key);
    }
    if key.is_empty() {
        // A name that is all punctuation, such as "!!!", is its own key.
        key.extend(name.trim().chars().filter(|c| !c.is_control()));
    }
}

fn drop_punctuation(name: &str, key: &mut String) {
    let mut chars = name.chars().peekable();
    let (mut previous, mut gap) = (' ', false);
    // As the language C-- does.
    let ends_in_dashes = name.ends_with("--") && !name.ends_with("---");
    while let Some(c) = chars.next() {
        let next = chars.peek().copied().unwrap_or(' ');
        let starts_word = matches!(previous, ' ' | '_');
        let kept = match c {
            'a'..='z' | 'A'..='Z' | '0'..='9' | '+' | '#' | '*' | '$' | '%' | '@' | '=' => true,
            '.' if starts_word => next.is_alphanumeric(),
            '.' => previous.is_ascii_digit() && next.is_ascii_digit(),
            '-' => key.is_empty() && next.is_ascii_digit() || ends_in_dashes && chars.clone().all(|c| c == '-'),
            _ => !c.is_ascii() && !is_separator(c),
        };
        if c == '&' {
            key.push_str(if key.is_empty() { "and" } else { " and" });
            gap = true;
        } else if kept {
            if gap && !key.is_empty() {
                key.push(' ');
            }
            key.push(c.to_ascii_lowercase());
            gap = false;
        } else if c != '\'' && c != '.' {
            gap = true;
        }
        previous = c;
    }
}

fn is_separator(c: char) -> bool {
    c.is_whitespace()
        || c.is_control()
        || matches!(c, '¡' | '«' | '·' | '»' | '¿' | '،' | '؟' | '・' | '\u{2000}'..='\u{206F}' | '、' | '。')
        || matches!(c, '\u{3008}'..='\u{301F}')
}

/// Heads off what NFKD would get wrong: it makes 102 of 10², 31⁄2 of 3½, and a space of an acute accent.
fn before_decomposing(text: &str) -> impl Iterator<Item = char> {
    let previous = std::iter::once(' ').chain(text.chars());
    text.chars().zip(previous).flat_map(|(c, previous)| {
        let is_small_number = matches!(c, '²' | '³' | '¹' | '¼'..='¾' | '⁰'..='₉' | '⅐'..='⅞');
        let gap = (is_small_number && previous.is_ascii_digit()).then_some('^');
        gap.into_iter().chain([if c == '´' { '\'' } else { c }])
    })
}

/// Lowercase without accents. Marks stay where they make another letter, as in Devanagari or kana.
pub fn plain_letters(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut base = ' ';
    for c in before_decomposing(text).nfkd().flat_map(char::to_lowercase) {
        if is_combining_mark(c) {
            // Latin, Greek, the Russian ё, Hebrew and Arabic.
            let is_optional = matches!(base, '\0'..='\u{03FF}' | 'е' | '\u{0590}'..='\u{06FF}');
            match c {
                // The nukta of Devanagari and Gurmukhi is often left out, and the candrabindu written as a dot.
                '\u{093C}' | '\u{0A3C}' => {}
                '\u{0901}' => plain.push('\u{0902}'),
                _ if is_optional => {}
                _ => plain.push(c),
            }
            continue;
        }
        base = c;
        match c {
            '’' | '‘' | '‛' | 'ʼ' | 'ʻ' | 'ʿ' | 'ʾ' | '′' => plain.push('\''),
            'ß' => plain.push_str("ss"),
            'æ' => plain.push_str("ae"),
            'œ' => plain.push_str("oe"),
            'þ' => plain.push_str("th"),
            'ø' => plain.push('o'),
            'ł' => plain.push('l'),
            'đ' | 'ð' => plain.push('d'),
            'ħ' => plain.push('h'),
            'ı' => plain.push('i'),
            'ς' => plain.push('σ'),
            // Arabic and Persian keyboards give different characters for these, and both spellings are common.
            'ی' | 'ى' => plain.push('ي'),
            'ک' => plain.push('ك'),
            'ة' | 'ە' => plain.push('ه'),
            '٬' => plain.push(','),
            '٫' => plain.push('.'),
            '♯' => plain.push('#'),
            '−' => plain.push('-'),
            'ـ' | '\u{00AD}' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}' => {}
            _ => plain.push(ascii_digit(c).unwrap_or(c)),
        }
    }
    if plain.is_ascii() { plain } else { plain.nfc().collect() }
}

/// "Goedel" for "Gödel", as it is typed without the letter. `None` if it has no such letter.
pub fn written_out(name: &str) -> Option<String> {
    const PAIRS: [(char, &str); 5] = [('ä', "ae"), ('ö', "oe"), ('ü', "ue"), ('ø', "oe"), ('å', "aa")];
    if name.is_ascii() {
        return None;
    }
    let lowercase = name.to_lowercase();
    let written = PAIRS.iter().fold(lowercase.clone(), |name, (letter, pair)| name.replace(*letter, pair));
    (written != lowercase).then_some(written)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn what_tells_names_apart_survives() {
        for (one, other) in [("10²", "102"), ("C--", "C"), ("-40", "40"), ("3.5", "35"), ("か", "が"), ("!!!", "???")]
        {
            assert_ne!(fold(one), fold(other));
        }
        assert_eq!(fold("AT&T  (U.S.)"), "at and t us");
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn case_underscores_and_unicode_form_do_not_matter(name in "[a-zéñøßё][a-zéñøßё0-9 ,'()-]{0,20}") {
            let key = fold(&name);
            prop_assert_eq!(&fold(&name.to_uppercase()), &key);
            prop_assert_eq!(&fold(&name.replace(' ', "_")), &key);
            prop_assert_eq!(&fold(&name.nfd().collect::<String>()), &key);
        }
    }
}
