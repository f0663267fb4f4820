//! `openzim_fast._core`: converts arguments and errors, and releases the GIL. No logic lives here.

mod deadline;
mod fulltext;
mod index;
mod layout;
mod names;
mod page;
mod query;
mod question;
mod rank;
mod reader;
mod text;
mod vectors;
mod zim;

use openzim_core::error::Error;
use pyo3::IntoPyObjectExt;
use pyo3::create_exception;
use pyo3::exceptions::{PyException, PyOSError, PyValueError};
use pyo3::prelude::*;

// Parsing makes many short-lived buffers on several threads, which the system allocator is slow to reuse.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

create_exception!(_core, CoreError, PyException);
create_exception!(_core, Damaged, CoreError);
create_exception!(_core, Unreadable, CoreError);
create_exception!(_core, RedirectLoop, CoreError);
create_exception!(_core, StaleIndex, CoreError);
create_exception!(_core, Interrupted, CoreError);

/// Lets `?` turn a core error into its Python exception.
struct Raised(Error);

type Outcome<T> = Result<T, Raised>;

impl From<Error> for Raised {
    fn from(error: Error) -> Self {
        Raised(error)
    }
}

impl From<Raised> for PyErr {
    fn from(Raised(error): Raised) -> Self {
        let message = error.to_string();
        match error {
            // PyO3's own conversion drops the number, which tells a limit of the machine from a bad disk.
            Error::Io(error) => match error.raw_os_error().filter(|_| cfg!(unix)) {
                Some(number) => PyOSError::new_err((number, message.split(" (os error").next().map(String::from))),
                None => error.into(),
            },
            Error::Damaged(_) => Damaged::new_err(message),
            Error::Unreadable(_) => Unreadable::new_err(message),
            Error::RedirectLoop => RedirectLoop::new_err(message),
            Error::StaleIndex => StaleIndex::new_err(message),
            Error::Invalid(_) => PyValueError::new_err(message),
            Error::Interrupted => Interrupted::new_err(message),
        }
    }
}

/// For one result of a batch, whose failure must not spoil the others.
fn value_or_exception<'py>(py: Python<'py>, result: Result<impl IntoPyObjectExt<'py>, Error>) -> PyResult<Py<PyAny>> {
    match result {
        Ok(value) => value.into_py_any(py),
        Err(error) => Ok(PyErr::from(Raised(error)).into_value(py).into_any()),
    }
}

#[pymodule]
mod _core {
    #[pymodule_export]
    use super::deadline::Deadline;
    #[pymodule_export]
    use super::fulltext::{FullText, UnknownFormat};
    #[pymodule_export]
    use super::index::{LinkGraph, PassageIndex, Progress, TitleIndex};
    #[pymodule_export]
    use super::layout::{Inline, LaidOut};
    #[pymodule_export]
    use super::names::{Found, Names};
    #[pymodule_export]
    use super::page::{Anchor, Page, Section};
    #[pymodule_export]
    use super::query::{
        Filter, Misspellings, Rewrite, bare_path, one_slip_from, path_spellings, tails, without_namespace,
    };
    #[pymodule_export]
    use super::question::{Question, word_cue_names};
    #[pymodule_export]
    use super::rank::{Held, Model, Rankers, Scorer, Span, excerpts, feature_names};
    #[pymodule_export]
    use super::reader::{PageCache, Preset, Reader, parse_html};
    #[pymodule_export]
    use super::text::{Language, Marker, compare_marks, fold, word_count};
    #[pymodule_export]
    use super::vectors::{VectorBuild, VectorIndex};
    #[pymodule_export]
    use super::zim::{Entry, Zim};
    #[pymodule_export]
    use super::{CoreError, Damaged, Interrupted, RedirectLoop, StaleIndex, Unreadable};

    #[pymodule_export]
    const ANALYSER_VERSION: u32 = openzim_core::text::ANALYSER_VERSION;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
