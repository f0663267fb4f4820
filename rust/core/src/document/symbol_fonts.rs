//! Fonts that draw other characters than they encode. Word writes µg as "m" in Symbol, followed by "g".

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Font {
    Ordinary,
    Symbol,
    Wingdings,
}

// From Adobe's Symbol encoding.
const SYMBOL: (&str, &str) = (
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz-¢£¥¬\u{AD}®¯²³´µ¶·¸¹º»ÖåÛÞ",
    "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖαβχδεφγηιϕκλμνοπθρστυϖωξψζ−′≤∞←↑→↓″≥×∝∂•÷≠≡≈√∑⇔⇒",
);
const WINGDINGS: (&str, &str) = ("üûþý§àß", "✓✗☑☒▪→←");

impl Font {
    /// From `font-family` or `<font face>`.
    pub fn named(families: &str) -> Self {
        match families.split(',').next().unwrap_or("").trim_matches([' ', '"', '\'']) {
            name if name.eq_ignore_ascii_case("symbol") => Font::Symbol,
            name if name.eq_ignore_ascii_case("wingdings") => Font::Wingdings,
            _ => Font::Ordinary,
        }
    }

    pub fn as_drawn(self, text: &str) -> String {
        let (encoded, drawn) = match self {
            Font::Ordinary => return text.into(),
            Font::Symbol => SYMBOL,
            Font::Wingdings => WINGDINGS,
        };
        let draw = |c: char| {
            // Windows also reaches these fonts through the private use area.
            let c = if ('\u{F020}'..='\u{F0FF}').contains(&c) { char::from(c as u32 as u8) } else { c };
            encoded.chars().zip(drawn.chars()).find(|(code, _)| *code == c).map_or(c, |(_, glyph)| glyph)
        };
        text.chars().map(draw).collect()
    }
}
