//! What can go wrong, in words that a user can act on. No message quotes the archive, so none needs a fence.

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Io(#[from] std::io::Error),
    /// The archive breaks the ZIM format.
    #[error("{0}")]
    Damaged(String),
    /// The archive is sound, but this entry is past a limit or has no text to give.
    #[error("{0}")]
    Unreadable(String),
    #[error("its redirects form a loop")]
    RedirectLoop,
    /// A derived file is from another version, or is damaged. The remedy is to rebuild it.
    #[error("the index is stale or damaged")]
    StaleIndex,
    #[error("{0}")]
    Invalid(String),
    #[error("the work was interrupted")]
    Interrupted,
}

impl Error {
    /// The same failure, for one more of the entries that it spoils.
    pub(crate) fn again(&self) -> Self {
        match self {
            Error::Io(error) => std::io::Error::new(error.kind(), error.to_string()).into(),
            Error::Unreadable(reason) => Error::Unreadable(reason.clone()),
            other => Error::Damaged(other.to_string()),
        }
    }
}

impl From<tantivy::TantivyError> for Error {
    fn from(error: tantivy::TantivyError) -> Self {
        Error::Io(std::io::Error::other(error))
    }
}

pub(crate) fn damaged<T>(what: impl Into<String>) -> Result<T> {
    Err(Error::Damaged(what.into()))
}
