//! How does an excerpt read?

use super::Excerpt;
use crate::document::BlockKind;
use std::ops::Range;

/// In bytes. A longer header would crowd out the rows that it explains.
const LONGEST_HEADER: usize = 500;
const OMISSION: &str = "…";

impl Excerpt {
    /// A description comes with its term, rows with their table's header, and code with both of its fences.
    pub fn text(&self) -> String {
        let mut text = self.terms();
        let mut previous: Option<Range<usize>> = None;
        for run in self.runs.iter().filter_map(|run| self.without_term(run)) {
            let block = self.page.block_of(run.start);
            let previous_block = previous.as_ref().map(|previous| self.page.block_of(previous.end - 1));
            match previous_block {
                Some(before) if before.range == block.range && block.kind != BlockKind::Code => {
                    text.extend([" ", OMISSION, " "])
                }
                Some(_) => text.extend(["\n", OMISSION, "\n"]),
                None => {}
            }
            self.write_run(&run, previous.as_ref(), &mut text);
            previous = Some(run);
        }
        if self.is_cut {
            text.extend(["\n", OMISSION]);
        }
        text.truncate(text.trim_end().len());
        text
    }

    /// One line for its term. A term that is no anchor, such as "Parameters:", comes under the one that it is in.
    fn terms(&self) -> String {
        let document = &self.page.document;
        let (mut lines, mut next) = (String::new(), self.definition());
        while let Some(definition) = next {
            let opening = &document.blocks[definition.blocks.start as usize];
            let is_in_first_run = definition.term.end < opening.range.end
                && self.page.analysis().sentences[self.runs[0].start].range.start <= definition.term.start;
            if !is_in_first_run {
                lines.insert_str(0, &format!("{}\n", document.term_line(definition)));
            }
            next = definition
                .parent
                .filter(|_| !definition.is_anchored)
                .map(|parent| &document.definitions[parent as usize]);
        }
        lines
    }

    fn without_term(&self, run: &Range<usize>) -> Option<Range<usize>> {
        let term_end = self.definition().map_or(0, |definition| definition.term.end);
        let first = run.clone().find(|&sentence| self.page.block_of(sentence).range.end > term_end)?;
        Some(first..run.end)
    }

    fn write_run(&self, run: &Range<usize>, previous: Option<&Range<usize>>, text: &mut String) {
        let (document, sentences) = (&self.page.document, &self.page.analysis().sentences);
        let (first, last) = (&sentences[run.start], &sentences[run.end - 1]);
        let (opening, closing) = (self.page.block_of(run.start), self.page.block_of(run.end - 1));
        if let Some(header) = document.header_of(first.block as usize) {
            let is_shown =
                previous.is_some_and(|previous| sentences[previous.end - 1].range.start >= header.range.start);
            let header = document.block_text(header);
            if !is_shown && header.len() < LONGEST_HEADER && header.contains(char::is_alphanumeric) {
                text.extend([header, "\n"]);
            }
        } else if opening.kind == BlockKind::Code && first.range.start > opening.range.start {
            text.push_str("```\n");
        }
        text.push_str(self.page.text_of(run));
        if closing.kind == BlockKind::Code && last.range.end < closing.range.end {
            text.push_str("\n```");
        }
    }
}
