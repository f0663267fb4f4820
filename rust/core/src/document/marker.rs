//! List markers, numbered as a browser numbers them.

const DEEPEST_INDENT: u8 = 8;
#[rustfmt::skip]
const ROMAN: [(i64, &str); 13] = [
    (1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l"), (40, "xl"),
    (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Numbering {
    Bullet,
    Decimal,
    LowerAlpha,
    UpperAlpha,
    LowerRoman,
    UpperRoman,
}

impl Numbering {
    /// From the `type` attribute of a list or an item.
    pub fn from_type(value: &str) -> Option<Self> {
        match value.trim() {
            "1" => Some(Self::Decimal),
            "a" => Some(Self::LowerAlpha),
            "A" => Some(Self::UpperAlpha),
            "i" => Some(Self::LowerRoman),
            "I" => Some(Self::UpperRoman),
            _ => None,
        }
    }

    pub fn from_css(keyword: &str) -> Option<Self> {
        match keyword {
            "none" | "disc" | "circle" | "square" => Some(Self::Bullet),
            "decimal" | "decimal-leading-zero" => Some(Self::Decimal),
            "lower-alpha" | "lower-latin" => Some(Self::LowerAlpha),
            "upper-alpha" | "upper-latin" => Some(Self::UpperAlpha),
            "lower-roman" => Some(Self::LowerRoman),
            "upper-roman" => Some(Self::UpperRoman),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Marker {
    pub numbering: Numbering,
    pub number: i64,
    /// The list counts down from its length, which is added to `number` when the list ends.
    pub awaits_length: bool,
}

impl Marker {
    pub const BULLET: Marker = Marker { numbering: Numbering::Bullet, number: 0, awaits_length: false };

    pub fn is_numbered(&self) -> bool {
        self.numbering != Numbering::Bullet
    }

    /// Such as "- " or "iv. ". A number that letters cannot write is given in digits.
    pub fn text(&self) -> String {
        let label = match (self.numbering, self.number) {
            (Numbering::Bullet, _) => return "- ".into(),
            (Numbering::LowerAlpha, 1..) => letters(self.number),
            (Numbering::UpperAlpha, 1..) => letters(self.number).to_uppercase(),
            (Numbering::LowerRoman, 1..4000) => roman(self.number),
            (Numbering::UpperRoman, 1..4000) => roman(self.number).to_uppercase(),
            _ => self.number.to_string(),
        };
        label + ". "
    }
}

pub fn indent(depth: u8) -> String {
    "  ".repeat(usize::from(depth.min(DEEPEST_INDENT)))
}

/// a to z, then aa.
fn letters(mut number: i64) -> String {
    let mut label = String::new();
    while number > 0 {
        label.insert(0, char::from(b'a' + ((number - 1) % 26) as u8));
        number = (number - 1) / 26;
    }
    label
}

fn roman(mut number: i64) -> String {
    let mut label = String::new();
    for (value, digits) in ROMAN {
        label += &digits.repeat((number / value) as usize);
        number %= value;
    }
    label
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn letters_and_numerals_count_as_a_browsers_do() {
        assert_eq!([1, 26, 27, 703].map(letters), ["a", "z", "aa", "aaa"]);
        assert_eq!([4, 9, 14, 1994].map(roman), ["iv", "ix", "xiv", "mcmxciv"]);
        assert_eq!(Marker { numbering: Numbering::LowerRoman, number: 0, awaits_length: false }.text(), "0. ");
    }
}
