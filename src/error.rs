//! What can go wrong, sorted by who can put it right.

use std::io;
use std::path::{Path, PathBuf};

/// A failure. Its message names the option or file at fault, and the remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The request is malformed or contradicts itself.
    #[error("{0}")]
    Usage(String),
    /// The request is sound, but its data cannot serve it.
    #[error("{0}")]
    Data(String),
    /// A file could not be read.
    #[error("cannot read {}: {source}", path.display())]
    Read {
        /// The file.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
    /// A file could not be written.
    #[error("cannot write {}: {source}", path.display())]
    Write {
        /// The file.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
    /// A drawing or encoding library refused the figure.
    #[error("cannot draw the figure: {0}")]
    Drawing(String),
}

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn reading(path: &Path) -> impl Fn(io::Error) -> Self {
        move |source| Self::Read {
            path: path.to_owned(),
            source,
        }
    }

    pub(crate) fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        move |source| Self::Write {
            path: path.to_owned(),
            source,
        }
    }

    pub(crate) fn drawing(reason: impl std::fmt::Display) -> Self {
        Self::Drawing(reason.to_string())
    }
}

/// Returns an [`Error::Usage`] with a formatted message.
macro_rules! refuse {
    ($($message:tt)*) => { return Err($crate::error::Error::Usage(format!($($message)*))) };
}
pub(crate) use refuse;
