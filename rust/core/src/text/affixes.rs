//! Small words that are written as part of their neighbour: articles, prepositions and particles.

/// And, the, in, to, from, that and as.
const HEBREW_LETTERS: [char; 7] = ['ו', 'ה', 'ב', 'ל', 'מ', 'ש', 'כ'];
#[rustfmt::skip]
const HEBREW: &[&str] = &[
    "ה", "ב", "ל", "מ", "כ", "מה", "ו", "וה", "וב", "ול", "ומ", "וכ", "ומה", "ש", "שה", "שב", "של", "שמ", "שמה",
    "וש", "ושה", "ושב", "כש", "כשה", "כשב", "וכש", "וכשה",
];
/// Common nouns that are shorter than any other stem.
const SHORT_HEBREW_NOUNS: &[&str] =
    &["דם", "ים", "אש", "גן", "יד", "עץ", "גב", "שן", "חג", "אף", "פה", "דג", "לב", "כף"];
const SHORTEST_HEBREW_STEM: usize = 3;

/// The article, alone and after other prefixes, as in the Light10 stemmer (Larkey, Ballesteros & Connell 2007).
const ARABIC_ARTICLES: &[&str] = &["وبال", "وال", "بال", "كال", "فال", "ولل", "لل", "ال"];
const ARABIC: &[&str] = &["وبال", "وال", "بال", "كال", "فال", "ولل", "لل", "ال", "و", "ب", "ل", "ف"];
const SHORTEST_ARABIC_STEM: usize = 2;

const FRENCH: &[&str] = &["l'", "d'", "qu'", "s'", "n'", "j'"];
const ITALIAN: &[&str] = &["l'", "d'", "un'", "all'", "dall'", "dell'", "nell'", "sull'"];

// Korean particles, the longest first. Some have one form after a consonant and another after a vowel.
const AFTER_ANY: &[&str] = &[
    "에서는",
    "에서도",
    "에서의",
    "에게서",
    "에서",
    "에게",
    "에는",
    "에도",
    "부터",
    "까지",
    "처럼",
    "보다",
    "한테",
    "에",
    "의",
];
const AFTER_CONSONANT: &[&str] = &["으로는", "으로서", "으로써", "으로", "이란", "과는", "은", "을", "이", "과"];
const AFTER_VOWEL: &[&str] = &["로는", "와는", "는", "를", "가", "와", "로", "란"];
/// Many nouns of two syllables end in these, as 종이 and 회의 do.
const ALSO_ENDINGS: &[&str] = &["이", "가", "과", "와", "로", "의", "란"];
/// So do these, and longer nouns that end in them.
#[rustfmt::skip]
const NOUN_ENDINGS: &[&str] = &[
    "고양이", "어린이", "원숭이", "호랑이", "곰팡이", "지렁이", "지팡이", "젊은이", "팽이", "걸이", "잡이", "놀이", "덩이", "둥이", "뱅이",
    "송이", "높이", "깊이", "넓이", "먹이", "도로", "회로", "수로", "미로", "주의", "회의", "정의", "강의", "결과", "학과", "안과", "기와",
    "화가", "휴가", "요가", "치과", "계란",
];
const FINALS: u32 = 28;
const FINAL_RIEUL: u32 = 8;

/// Those that a word of this language may be written with.
pub fn prefixes(code: &str) -> &'static [&'static str] {
    match code {
        "he" => HEBREW,
        "ar" => ARABIC,
        "fr" | "ca" => FRENCH,
        "it" => ITALIAN,
        _ => &[],
    }
}

/// Only a dictionary could tell a prefix from a word's own first letter. So all such letters go, and a word has one
/// stem whatever stands before it.
pub fn hebrew_stem(word: &str) -> &str {
    let mut rest = word;
    while rest.chars().count() > SHORTEST_HEBREW_STEM
        && let Some(shorter) = rest.strip_prefix(HEBREW_LETTERS)
    {
        rest = shorter;
    }
    let short_noun = rest.strip_prefix(['ו', 'ב', 'ל']).filter(|bare| SHORT_HEBREW_NOUNS.contains(bare));
    // Few words of three letters start with the letter of the article.
    short_noun.or(rest.strip_prefix('ה').filter(|bare| bare.chars().count() == 2)).unwrap_or(rest)
}

pub fn without_arabic_article(word: &str) -> &str {
    let mut bare = ARABIC_ARTICLES.iter().filter_map(|article| word.strip_prefix(article));
    bare.find(|bare| bare.chars().count() >= SHORTEST_ARABIC_STEM).unwrap_or(word)
}

pub fn is_hangul(c: char) -> bool {
    matches!(c, '가'..='힣')
}

/// The particle that a Korean word ends in, if any.
pub fn korean_particle(word: &str) -> Option<&'static str> {
    if NOUN_ENDINGS.iter().any(|noun| word.ends_with(noun)) {
        return None;
    }
    let fits = |particle: &str, takes: fn(u32) -> bool| {
        let Some(noun) = word.strip_suffix(particle) else { return false };
        let is_long_enough = noun.chars().count() > usize::from(ALSO_ENDINGS.contains(&particle));
        let last = noun.chars().next_back().filter(|&c| is_hangul(c));
        // After a Latin word or a number, any form may follow.
        is_long_enough && last.is_none_or(|syllable| takes((syllable as u32 - '가' as u32) % FINALS))
    };
    let first = |particles: &[&'static str], takes| particles.iter().copied().find(|particle| fits(particle, takes));
    first(AFTER_ANY, |_| true)
        .or_else(|| first(AFTER_CONSONANT, |last| last != 0))
        .or_else(|| first(AFTER_VOWEL, |last| last == 0))
        .or_else(|| first(&["로"], |last| last == FINAL_RIEUL))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_particle_must_suit_the_syllable_before_it() {
        let found = ["소금으로", "물을", "배추를", "서울로", "학교에서"].map(korean_particle);
        assert_eq!(found, ["으로", "을", "를", "로", "에서"].map(Some));
        assert_eq!(["마을", "사과", "종이", "국가", "은"].map(korean_particle), [None; 5]);
    }

    #[test]
    fn a_hebrew_word_has_one_stem_with_any_prefix() {
        assert_eq!(["מלח", "המלח", "ובמלח"].map(hebrew_stem), ["מלח"; 3]);
        assert_eq!(["הדם", "לחם"].map(hebrew_stem), ["דם", "לחם"]);
    }
}
