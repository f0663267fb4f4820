//! Which words might have been meant by a mistyped one?

/// Letters that sound alike. Other changes of one letter too often make another word, as "dysphasia" and
/// "dysphagia" or "microcytic" and "macrocytic".
const ALIKE: [[char; 2]; 7] = [['a', 'e'], ['e', 'i'], ['i', 'y'], ['o', 'u'], ['c', 's'], ['c', 'k'], ['s', 'z']];
const KEYBOARD_ROWS: [&str; 3] = ["qwertyuiop", "asdfghjkl", "zxcvbnm"];

fn may_replace(typed: char, meant: char) -> bool {
    let is_pair = |pair: [char; 2]| pair == [typed, meant] || pair == [meant, typed];
    let are_neighbours = |row: &str| row.chars().zip(row.chars().skip(1)).any(|(left, right)| is_pair([left, right]));
    ALIKE.into_iter().any(is_pair) || KEYBOARD_ROWS.into_iter().any(are_neighbours)
}

/// Each spelling that is one likely slip from the lowercase `word`. People seldom get the first letter wrong.
pub fn one_slip_from(word: &str) -> Vec<String> {
    let typed: Vec<char> = word.chars().collect();
    // For another script, the word's own letters stand in for its alphabet.
    let alphabet: Vec<char> = if word.is_ascii() { ('a'..='z').collect() } else { typed.clone() };
    let mut found = Vec::new();
    for at in 1..=typed.len() {
        let (before, rest) = typed.split_at(at);
        let mut add = |middle: &[char], after: &[char]| found.push([before, middle, after].concat().iter().collect());
        for &letter in &alphabet {
            add(&[letter], rest);
        }
        let [next, after @ ..] = rest else { continue };
        add(&[], after);
        for &letter in alphabet.iter().filter(|&&letter| may_replace(*next, letter)) {
            add(&[letter], after);
        }
        if let [second, after @ ..] = after {
            add(&[*second, *next], after);
        }
    }
    found.sort_unstable();
    found.dedup();
    found.retain(|spelling: &String| spelling != word);
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_slip(typed: &str, meant: &str) -> bool {
        one_slip_from(typed).iter().any(|spelling| spelling == meant)
    }

    #[test]
    fn each_kind_of_slip_is_undone() {
        for typed in ["eruptoin", "eruptin", "erruption", "eruptiin", "eruptyon"] {
            assert!(is_slip(typed, "eruption"), "{typed}");
        }
        assert!(is_slip("вулакн", "вулкан"));
    }

    #[test]
    fn a_change_that_no_slip_explains_is_another_word() {
        for (typed, other) in [("dysphasia", "dysphagia"), ("microcytic", "macrocytic"), ("afferent", "efferent")] {
            assert!(!is_slip(typed, other), "{typed}");
        }
    }
}
