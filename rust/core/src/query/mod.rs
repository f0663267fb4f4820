//! What a query means: its rewriting, the entries that a name may stand for, and search operators.

mod misspellings;
mod names;
mod operators;
pub mod paths;
mod question;
mod rewrite;
mod slips;
mod tails;

pub use misspellings::Misspellings;
pub use names::{Found, How, Names};
pub use operators::{Atom, Filter, completions, has_as_typed};
pub use question::{Question, Symbol, WordCues, declared};
pub use rewrite::{Attribute, Correction, Rewrite};
pub use slips::one_slip_from;
pub use tails::{possessive, tails};
