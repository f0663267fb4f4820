//! Terms with their descriptions, such as the functions of a library or the options of a command.

use super::run::{Piece, Term};
use super::{BlockKind, Document, to_usize};
use std::ops::Range;

/// In bytes. An id that is made from a longer term is cut here.
const LONGEST_MADE_ID: usize = 60;

#[derive(Clone, Debug)]
pub struct Definition {
    /// What cites it. Unique among the page's sections and definitions.
    pub id: String,
    /// Whether the page itself has that anchor, so that a browser can open it.
    pub is_anchored: bool,
    /// The anchors of further terms with the same description.
    pub other_ids: Vec<String>,
    /// In [`Document::text`].
    pub term: Range<u32>,
    /// With those of the definitions inside it.
    pub blocks: Range<u32>,
    pub parent: Option<u32>,
}

/// Gathers the definitions of a document while its blocks are added.
#[derive(Default)]
pub struct Gatherer {
    pub definitions: Vec<Definition>,
    /// From the outermost, each with the depth of its term.
    open: Vec<(u32, u8)>,
}

impl Gatherer {
    /// `text` is where the words of `piece` stand in the document. Returns the innermost definition that it is in.
    pub fn add(&mut self, piece: &Piece, block: u32, text: Range<u32>) -> Option<u32> {
        let depth = piece.description_depth;
        let shared = self.open.last().filter(|(_, open_depth)| *open_depth == depth).map(|(number, _)| *number);
        if let (Some(Term { shares_description: true, .. }), Some(number)) = (piece.term, shared) {
            let definition = &mut self.definitions[number as usize];
            definition.term.end = text.end;
            definition.other_ids.extend(Some(piece.id.clone()).filter(|id| !id.is_empty()));
        } else {
            let ends = |(_, open_depth): &mut (u32, u8)| *open_depth >= depth || piece.kind == BlockKind::Heading;
            while self.open.pop_if(ends).is_some() {}
            if let Some(term) = piece.term {
                let is_whole_block = term.len as usize == piece.run.text.len();
                self.definitions.push(Definition {
                    id: piece.id.clone(),
                    is_anchored: !piece.id.is_empty(),
                    other_ids: Vec::new(),
                    term: if is_whole_block { text } else { text.start..text.start + term.len },
                    blocks: block..block,
                    parent: self.open.last().map(|(number, _)| *number),
                });
                self.open.push((self.definitions.len() as u32 - 1, depth));
            }
        }
        for (number, _) in &self.open {
            self.definitions[*number as usize].blocks.end = block + 1;
        }
        self.open.last().map(|(number, _)| *number)
    }
}

/// The longest option that `term` lists, or else its first words.
pub fn id_from(term: &str) -> String {
    let is_part = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '.');
    let plain = term.replace("[no-]", "");
    let options =
        plain.split(|c| !is_part(c)).filter(|word| word.starts_with('-') && word.contains(char::is_alphanumeric));
    if let Some(option) =
        options.rev().max_by_key(|option| option.len()).filter(|_| term.trim_start_matches('`').starts_with('-'))
    {
        return option.into();
    }
    let name = term.trim_start_matches('(').split(['\n', '(']).next().unwrap_or(term);
    let words: Vec<_> = name.split(|c| !is_part(c)).filter(|word| word.contains(char::is_alphanumeric)).collect();
    let id = if words.is_empty() { "term".into() } else { words.join("_") };
    id[..id.floor_char_boundary(LONGEST_MADE_ID)].into()
}

impl Document {
    /// The innermost definition that holds the block with this number.
    pub fn definition_of(&self, block: usize) -> Option<&Definition> {
        self.blocks[block].definition.map(|number| &self.definitions[number as usize])
    }

    pub fn term(&self, definition: &Definition) -> &str {
        &self.text[to_usize(&definition.term)]
    }

    /// On one line, as a title.
    pub fn term_line(&self, definition: &Definition) -> String {
        let lines = self.term(definition).lines().map(str::trim);
        lines.filter(|line| !line.is_empty() && !line.starts_with("```")).collect::<Vec<_>>().join(", ")
    }

    /// Options differ by case alone, so an exact id comes first.
    pub fn definition_named(&self, id: &str) -> Option<&Definition> {
        let is_listed = |each: &&Definition| self.term(each).split([' ', '\n', ',', '`', '=']).any(|word| word == id);
        let all = || self.definitions.iter();
        all()
            .find(|each| each.id == id || each.other_ids.iter().any(|other| other == id))
            .or_else(|| all().find(is_listed).filter(|_| id.starts_with('-')))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::Preset;

    fn definitions(html: &str) -> Vec<(String, String, usize)> {
        let document = Document::from_html(html, "T", &Preset::default()).unwrap();
        document.definitions.iter().map(|each| (each.id.clone(), document.term_line(each), each.blocks.len())).collect()
    }

    fn owned<const N: usize>(rows: [(&str, &str, usize); N]) -> Vec<(String, String, usize)> {
        rows.map(|(id, term, blocks)| (id.into(), term.into(), blocks)).into()
    }

    #[test]
    fn terms_in_a_row_share_a_description_and_definitions_nest() {
        let html = "<dl><dt>-f<dt>--force<dd><p>Insist.<p>Twice.<dt id=Oven>class Oven<dd>Bakes.\
                    <dl><dt id=Oven.heat>heat(to)<dd>Warms.</dl></dl><p>After.";
        let expected = [("--force", "-f, --force", 4), ("Oven", "class Oven", 4), ("Oven.heat", "heat(to)", 2)];
        assert_eq!(definitions(html), owned(expected));
    }

    #[test]
    fn a_term_without_a_description_does_not_take_the_next_ones() {
        let html = "<dl><dt>OLD</dt><dd></dd></dl><dl><dt>NEW</dt><dd>Fresh.</dd></dl>";
        assert_eq!(definitions(html), owned([("OLD", "OLD", 1), ("NEW", "NEW", 2)]));
    }

    #[test]
    fn options_in_lists_and_anchored_items_are_definitions() {
        let html = "<ul><li><code>--dry</code> only says.<p>More.<li><code>ls</code> is a word here.\
                    <li id=yeast>Yeast: a fungus.<li id=note-1>Plain.</ul>";
        assert_eq!(definitions(html), owned([("--dry", "`--dry`", 2), ("yeast", "Yeast", 1)]));
    }

    #[test]
    fn ids_are_unique_and_leave_the_sections_theirs() {
        let ids: Vec<_> =
            definitions("<dl><dt>Use<dd>A<dt>Use<dd>B</dl><h2>Use</h2>").into_iter().map(|row| row.0).collect();
        assert_eq!(ids, ["Use_2", "Use_3"]);
    }
}
