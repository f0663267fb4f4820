//! A video's subtitles as paragraphs.

use crate::text::Language;
use crate::zim::EntryId;
use webvtt_parser::Vtt;

// In bytes. A paragraph ends with the first sentence past the one length, or at the other if no sentence ends.
const PARAGRAPH: usize = 400;
const LONGEST_PARAGRAPH: usize = 900;

pub struct Track {
    pub file: EntryId,
    pub language: String,
}

/// The one in the archive's language, or else in English, or else the first.
pub fn choose<'a>(tracks: &'a [Track], code: &str) -> Option<&'a Track> {
    let in_language = |code: &str| tracks.iter().find(|track| Language::code_of(&track.language) == code);
    in_language(code).or_else(|| in_language("en")).or(tracks.first())
}

/// A cue's tags name speakers, styles and the time of each word. Its entities are HTML's, and stay.
fn without_tags(line: &str) -> String {
    let mut pieces = line.split('<');
    let mut text = pieces.next().unwrap_or("").to_string();
    for piece in pieces {
        match piece.split_once('>') {
            Some((_, after)) => text += after,
            None => text += &format!("&lt;{piece}"),
        }
    }
    text.trim().into()
}

pub fn to_html(vtt: &str) -> String {
    let (mut html, mut paragraph_start, mut previous) = (String::new(), 0, String::new());
    // The parser refuses a whole file for one bad cue, where a player skips that cue. So it gets one at a time.
    for block in vtt.replace("\r\n", "\n").split("\n\n") {
        let file = format!("WEBVTT\n\n{}\n", block.trim_matches('\n'));
        let cues = Vtt::parse(&file).map(|parsed| parsed.cues).unwrap_or_default();
        for line in cues.iter().flat_map(|cue| cue.text.lines()).map(without_tags) {
            // Captions that roll show each line again above the next.
            if line.is_empty() || line == previous {
                continue;
            }
            let length = html.len() - paragraph_start;
            if length > LONGEST_PARAGRAPH || length > PARAGRAPH && previous.ends_with(['.', '?', '!', '。']) {
                html.push_str("<p>");
                paragraph_start = html.len();
            }
            html.extend([&line, " "]);
            previous = line;
        }
    }
    html
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bad_cue_costs_only_itself() {
        let vtt = "\u{FEFF}WEBVTT\r\n\r\nNOTE x\r\n\r\n1\r\n00:01.000 --> 00:02.000\r\n<v Ann>One &amp; two\r\n\r\n\
                   00:02.000 --> soon\r\nLost\r\n\r\n00:00:03.000 --> 00:00:04.000 line:0\r\n3 < 4";
        assert_eq!(to_html(vtt), "One &amp; two 3 &lt; 4 ");
    }
}
