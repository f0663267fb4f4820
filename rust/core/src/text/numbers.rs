//! Which ways of writing a number are one number?

/// The zeros of the scripts whose digits are in everyday use. Unicode keeps each script's ten digits in order.
pub const ZEROS: [char; 11] = ['٠', '۰', '०', '০', '੦', '૦', '୦', '௦', '౦', '೦', '൦'];

/// Languages that write 12.500 or 12 500 for twelve and a half thousand, as CLDR has them.
const WITH_DECIMAL_COMMA: [&str; 36] = [
    "af", "az", "be", "bg", "ca", "cs", "da", "de", "el", "eo", "es", "et", "fi", "fr", "hr", "hu", "id", "it", "lt",
    "lv", "nb", "nl", "nn", "no", "pl", "pt", "ro", "ru", "sk", "sl", "sq", "sr", "sv", "tr", "uk", "vi",
];

pub fn has_decimal_comma(code: &str) -> bool {
    WITH_DECIMAL_COMMA.contains(&code)
}

/// The ASCII digit of the same value.
pub fn ascii_digit(c: char) -> Option<char> {
    if c.is_ascii() {
        return Some(c).filter(char::is_ascii_digit);
    }
    ZEROS.iter().find_map(|&zero| char::from_digit((c as u32).checked_sub(zero as u32)?, 10))
}

/// The number without the separators between its groups of digits. `None` if it has no such groups, as 1,5 has not.
pub fn ungrouped(number: &str, has_decimal_comma: bool) -> Option<String> {
    let (separators, point): (&[char], _) = if has_decimal_comma { (&['.', ' '], ',') } else { (&[','], '.') };
    let (whole, fraction) = number.split_at(number.find(point).unwrap_or(number.len()));
    let groups: Vec<_> = whole.split(separators).collect();
    let [first, middle @ .., last] = &groups[..] else { return None };
    // In India the groups before the last have two digits: 1,25,000.
    let shortest = if has_decimal_comma { 3 } else { 2 };
    let is_grouped = (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && middle.iter().all(|group| (shortest..=3).contains(&group.len()))
        && last.len() == 3;
    let digits = groups.concat();
    (is_grouped && digits.bytes().all(|byte| byte.is_ascii_digit())).then(|| digits + fraction)
}

/// How many bytes at the start of `rest` are further groups of a number, each after a space, and its fraction.
pub fn length_of_groups(rest: &str) -> usize {
    let mut left = rest;
    while let Some(group) = left.strip_prefix([' ', '\u{A0}', '\u{2009}', '\u{202F}']) {
        let after = group.trim_start_matches(|c: char| c.is_ascii_digit());
        if group.len() - after.len() != 3 || after.starts_with(char::is_alphabetic) {
            break;
        }
        left = after;
    }
    if let Some(fraction) = left.strip_prefix(',').filter(|_| left.len() < rest.len()) {
        let after = fraction.trim_start_matches(|c: char| c.is_ascii_digit());
        left = if after.len() < fraction.len() { after } else { left };
    }
    rest.len() - left.len()
}

/// A folded name with "10000" for its "10 000". `None` if it has no such number.
pub fn with_groups_joined(key: &str) -> Option<String> {
    if !key.contains(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let is_digits = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    let (mut joined, mut may_go_on) = (String::new(), false);
    for word in key.split(' ') {
        let is_group = may_go_on && word.len() == 3 && is_digits(word);
        joined.extend([if is_group || joined.is_empty() { "" } else { " " }, word]);
        may_go_on = word.len() <= 3 && is_digits(word);
    }
    (joined.len() < key.len()).then_some(joined)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_groups_of_thousands_are_joined() {
        let english = ["12,500", "1,25,000.5", "1,5", "0,125", "12.500", "1234,567"].map(|each| ungrouped(each, false));
        assert_eq!(english, [Some("12500".into()), Some("125000.5".into()), None, None, None, None]);
        let german = ["12.500", "1 250 000,5", "12,500", "1.12.200"].map(|each| ungrouped(each, true));
        assert_eq!(german, [Some("12500".into()), Some("1250000,5".into()), None, None]);
    }
}
