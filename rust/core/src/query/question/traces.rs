//! A pasted stack trace names the user's own files and functions. Only its error says anything to an archive.

const PYTHON_OPENING: &str = "Traceback (most recent call last):";
const ERROR_ENDINGS: [&str; 6] = ["Error", "Exception", "Warning", "Interrupt", "Exit", "Iteration"];

/// `question` is on one line, with single spaces.
pub fn without_frames(question: &str) -> String {
    let text = match question.split_once(PYTHON_OPENING) {
        Some((before, trace)) => [before, &trace[start_of_error(trace).unwrap_or(0)..]].concat(),
        None => question.to_string(),
    };
    let tokens: Vec<_> = text.split(' ').collect();
    let (mut kept, mut at) = (Vec::new(), 0);
    while at < tokens.len() {
        match frame_length(&tokens[at..]) {
            Some(length) => at += length,
            None => {
                kept.push(tokens[at]);
                at += 1;
            }
        }
    }
    kept.join(" ")
}

/// Python ends a trace with the error's name, and a colon if it has a message.
fn start_of_error(trace: &str) -> Option<usize> {
    let last_frame = trace.rfind("File \"").unwrap_or(0);
    let is_error = |token: &str| ERROR_ENDINGS.iter().any(|ending| token.trim_end_matches(':').ends_with(ending));
    let starts = trace[last_frame..].match_indices(' ').map(|(at, _)| last_frame + at + 1);
    let errors: Vec<_> =
        starts.filter_map(|at| Some((at, trace[at..].split(' ').next().filter(|token| is_error(token))?))).collect();
    errors.iter().find(|(_, token)| token.ends_with(':')).or(errors.last()).map(|(at, _)| *at)
}

/// In tokens, for a frame such as "at a.B.c(B.java:12)", "at run (/app/a.js:3:9)" or "--> src/main.rs:4:5".
fn frame_length(tokens: &[&str]) -> Option<usize> {
    let is_place = |token: &&str| {
        let place = token.trim_end_matches([')', ':']);
        let file = place.trim_end_matches(|c: char| c.is_ascii_digit() || c == ':');
        place[file.len()..].starts_with(':') && file.contains(['.', '/']) && file.ends_with(char::is_alphabetic)
    };
    let ["at" | "-->", rest @ ..] = tokens else { return None };
    rest.iter().take(2).position(is_place).map(|place| place + 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_error_and_the_users_own_words_stay() {
        let python = "Why? Traceback (most recent call last): File \"a.py\", line 3, in <module> raise_it(KeyError) \
                      File \"b.py\", line 1, in f x = 1 / n ZeroDivisionError: division by zero";
        assert_eq!(without_frames(python), "Why? ZeroDivisionError: division by zero");
        let others = "TypeError: no map at run (/app/a.js:3:9) at a.B.c(B.java:12) --> src/main.rs:4:5 help";
        assert_eq!(without_frames(others), "TypeError: no map help");
        assert_eq!(without_frames("what happened at 10:30 at Kew"), "what happened at 10:30 at Kew");
    }
}
