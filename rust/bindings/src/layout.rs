use openzim_core::document::layout::{self, Target};
use pyo3::prelude::*;

#[pyclass(frozen, get_all)]
#[derive(Clone, Default)]
pub struct Inline {
    text: String,
    path: Option<String>,
    fragment: String,
    url: Option<String>,
    is_image: bool,
}

#[pyclass(frozen, get_all)]
pub struct LaidOut {
    kind: String,
    id: String,
    level: u8,
    prefix: String,
    cells: Vec<Vec<Inline>>,
}

impl From<layout::Inline<'_>> for Inline {
    fn from(inline: layout::Inline) -> Self {
        let plain = Inline { text: inline.text.into(), ..Inline::default() };
        match inline.target {
            Some(Target::Page(place)) => Inline { path: Some(place.path), fragment: place.fragment, ..plain },
            Some(Target::Image(path)) => Inline { path: Some(path), is_image: true, ..plain },
            Some(Target::External(url)) => Inline { url: Some(url), ..plain },
            None => plain,
        }
    }
}

impl From<layout::LaidOut<'_>> for LaidOut {
    fn from(block: layout::LaidOut) -> Self {
        LaidOut {
            kind: format!("{:?}", block.kind).to_lowercase(),
            id: block.id.into(),
            level: block.level,
            prefix: block.prefix.into(),
            cells: block.cells.into_iter().map(|cell| cell.into_iter().map(Inline::from).collect()).collect(),
        }
    }
}
