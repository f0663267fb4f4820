//! Does a question compare things, set a condition, or go on from an earlier one?

use crate::text::{Language, Word, WordUse};

// In words, and set by judgement.
const LONGEST_FOLLOW_UP: usize = 10;
/// A longer message uses "or", "than" and "but" in passing.
const LONGEST_COMPARISON: usize = 25;

/// Each word, and whether it carries meaning.
type Judged<'a> = [(Word<'a>, bool)];

/// The nearest telling word on each side of an "and", an "or" or a "than", and of each comma in the list before it.
pub fn compared(text: &str, judged: &Judged, language: &Language) -> Vec<String> {
    let has_use = |number: usize, wanted| language.has_use(judged[number].0.text, wanted);
    let Some(cue) = (0..judged.len()).find(|&number| has_use(number, WordUse::Compares)) else { return Vec::new() };
    let joint = (cue..judged.len()).chain(0..cue).filter(|&number| has_use(number, WordUse::Joins));
    let is_telling = |&number: &usize| {
        let (word, is_meaningful) = judged[number];
        let is_shared = judged.iter().filter(|(other, _)| other.text.eq_ignore_ascii_case(word.text)).count() > 1;
        // As the "faster" of "faster than".
        let is_measure = judged.get(number + 1).is_some_and(|(next, _)| next.text == "than");
        let is_cue = has_use(number, WordUse::Compares) || has_use(number, WordUse::Everyday);
        is_meaningful && !is_shared && !is_measure && !is_cue
    };
    let sides = |joint: usize| Some(((0..joint).rev().find(is_telling)?, (joint + 1..judged.len()).find(is_telling)?));
    let Some((left, right)) = joint.filter(|_| judged.len() <= LONGEST_COMPARISON).find_map(sides) else {
        return Vec::new();
    };
    let is_before_comma =
        |&number: &usize| text[judged[number].0.start + judged[number].0.text.len()..].starts_with(',');
    let listed = (cue.min(left)..left).filter(is_telling).filter(is_before_comma);
    listed.chain([left, right]).map(|number| judged[number].0.lowercase()).collect()
}

/// The words that follow a "but" or a "without", as in "undo a commit but keep the changes".
pub fn condition(judged: &Judged, language: &Language) -> Vec<String> {
    if judged.len() > LONGEST_COMPARISON {
        return Vec::new();
    }
    let after = judged.iter().skip_while(|(word, _)| !language.has_use(word.text, WordUse::Limits)).skip(1);
    after.filter(|(_, is_meaningful)| *is_meaningful).map(|(word, _)| word.lowercase()).collect()
}

/// Whether it has a word such as "it", and no word that could say what that is.
pub fn lacks_subject(judged: &Judged, language: &Language) -> bool {
    let refers =
        |word: &Word| language.has_use(word.text, WordUse::Refers) && !word.text.chars().all(char::is_uppercase);
    let could_be_subject = |number: usize, word: &Word| {
        let is_name = number > 0 && word.text.starts_with(char::is_uppercase) && word.text != "I";
        let is_general =
            [WordUse::Everyday, WordUse::Aspect, WordUse::Polite].map(|kind| language.has_use(word.text, kind));
        is_name || !language.is_stop_word(word.text) && !is_general.contains(&true)
    };
    judged.len() <= LONGEST_FOLLOW_UP
        && judged.iter().any(|(word, _)| refers(word))
        && !judged.iter().enumerate().any(|(number, (word, _))| could_be_subject(number, word))
}
