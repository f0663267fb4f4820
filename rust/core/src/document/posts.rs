//! In which order does a Q&A page read? The question, the accepted answer, then the rest by score.

use super::run::{Piece, Run};
use super::{BlockKind, Document};
use std::cmp::Reverse;

/// Each post is a section of this level, and the question is the first.
pub const POST_LEVEL: u8 = 2;

#[derive(Default)]
pub struct Post {
    pub pieces: Vec<Piece>,
    pub score: Option<i64>,
    pub accepted: bool,
    /// Its id on the page, if it has one.
    pub anchor: String,
}

/// "answer-2" also cites a page's second answer. A post with so low a number goes by its other anchor, that number.
fn answer_id(anchor: &str, place: usize, post_count: usize) -> String {
    match anchor.strip_prefix("answer-").and_then(|number| number.parse::<usize>().ok()) {
        Some(number) if number < post_count => number.to_string(),
        Some(_) => anchor.into(),
        None => format!("answer-{place}"),
    }
}

pub fn arrange(mut posts: Vec<Post>, document: &mut Document) -> Vec<Piece> {
    document.score = posts[0].score;
    posts[1..].sort_by_key(|post| Reverse((post.accepted, post.score)));
    let (count, mut out) = (posts.len(), Vec::new());
    for (at, post) in posts.into_iter().enumerate() {
        let score = post.score.map_or(String::new(), |score| format!(" (score {score})"));
        let (id, name) = match at {
            0 => ("question".into(), "Question".into()),
            _ if post.accepted => (answer_id(&post.anchor, at, count), "Accepted answer".into()),
            _ => (answer_id(&post.anchor, at, count), format!("Answer {at}")),
        };
        out.push(Piece::heading(POST_LEVEL, &id, &format!("{name}{score}")));
        if at == 0 && !document.tags.is_empty() {
            out.push(Piece::new(BlockKind::Source, Run::of(&format!("Tags: {}", document.tags.join(", ")))));
        }
        let mut has_comments = false;
        for mut piece in post.pieces {
            // A post's own headings go under the one that names it.
            piece.level = (piece.level + POST_LEVEL).min(6);
            if piece.kind == BlockKind::Aside && !has_comments {
                has_comments = true;
                out.push(Piece::new(BlockKind::Aside, Run::of("Comments:")));
            }
            out.push(piece);
        }
    }
    out
}
