//! The part of CSS that changes what a page says: what is hidden, raised, struck out or numbered.

mod selector;
mod sheet;
mod style;

pub use selector::{Lineage, Selector, SelectorMap};
pub use sheet::{Cascade, Sheet};
pub use style::{Display, Shift, Style};
