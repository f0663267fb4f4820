//! What the sections and the definitions of a page have of a question. Each window inherits that.

use super::asked::Words;
use super::matches::Matches;
use crate::document::{Block, Document};
use crate::query::Symbol;

#[derive(Clone, Copy, Default)]
pub struct Place {
    /// In its heading, and in the headings and terms that it is under.
    pub in_headings: Words,
    pub in_term: Words,
    pub defines_symbol: f32,
}

pub struct Places {
    sections: Vec<Place>,
    definitions: Vec<Place>,
}

/// The mean over `symbols` of how surely this term defines each. Two options of one command thus get a half each.
fn defined_share(symbols: &[Symbol], term: &str, anchor: &str, around: &str) -> f32 {
    symbols.iter().map(|symbol| symbol.defined_by(term, anchor, around)).sum::<f32>() / symbols.len().max(1) as f32
}

impl Places {
    pub fn new(matches: &Matches, symbols: &[Symbol]) -> Self {
        let (document, name): (&Document, _) = (&matches.page.document, &matches.page.name);
        let lead = Place { defines_symbol: defined_share(symbols, name, "", &matches.page.path), ..Place::default() };
        let mut places = Places { sections: vec![lead], definitions: Vec::with_capacity(document.definitions.len()) };
        for section in &document.sections[1..] {
            let above = places.sections[section.parent as usize].in_headings;
            places.sections.push(Place {
                in_headings: matches.in_block[section.first_block as usize] | above,
                defines_symbol: defined_share(symbols, &section.title, &section.id, name),
                ..Place::default()
            });
        }
        for definition in &document.definitions {
            let blocks = definition.blocks.start as usize..definition.blocks.end as usize;
            let terms = blocks.clone().take_while(|&block| document.blocks[block].range.start < definition.term.end);
            let in_term = terms.fold(0, |words, block| words | matches.in_block[block]);
            let above = match definition.parent {
                Some(parent) => places.definitions[parent as usize],
                None => places.sections[document.blocks[blocks.start].section as usize],
            };
            let defines_symbol = match symbols {
                [] => 0.0,
                _ => defined_share(symbols, &document.term_line(definition), &definition.id, name),
            };
            places.definitions.push(Place { in_headings: above.in_headings | above.in_term, in_term, defines_symbol });
        }
        places
    }

    pub fn of(&self, block: &Block) -> &Place {
        block.definition.map_or(&self.sections[block.section as usize], |number| &self.definitions[number as usize])
    }
}
