//! What can go wrong, sorted by who can put it right.

use std::fmt;
use std::io;
use std::path::{Path, PathBuf};

use crate::request::field::Field;

/// A failure. Its message names the option or file at fault, and the remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The request is malformed or contradicts itself.
    #[error("{0}")]
    Usage(Refusal),
    /// The request is sound, but its data cannot serve it.
    #[error("{0}")]
    Data(Refusal),
    /// A file could not be read.
    #[error("cannot read {}: {source}", path.display())]
    #[non_exhaustive]
    Read {
        /// The file.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
        /// The option that named the file.
        field: Option<Field>,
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

/// A message for the user, with the option that it is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    message: String,
    field: Option<Field>,
}

impl From<String> for Refusal {
    fn from(message: String) -> Self {
        Self {
            message,
            field: None,
        }
    }
}

impl From<&str> for Refusal {
    fn from(message: &str) -> Self {
        message.to_owned().into()
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl Error {
    /// The option at fault, where one is.
    pub fn field(&self) -> Option<Field> {
        match self {
            Self::Usage(refusal) | Self::Data(refusal) => refusal.field,
            Self::Read { field, .. } => *field,
            Self::Write { .. } => Some(Field::Output),
            Self::Drawing(_) => None,
        }
    }

    /// Blames `field`, unless another is already at fault.
    pub(crate) fn about(mut self, field: Field) -> Self {
        match &mut self {
            Self::Usage(Refusal { field: blamed, .. })
            | Self::Data(Refusal { field: blamed, .. })
            | Self::Read { field: blamed, .. } => {
                blamed.get_or_insert(field);
            }
            Self::Write { .. } | Self::Drawing(_) => {}
        }
        self
    }

    pub(crate) fn usage(message: impl Into<Refusal>) -> Self {
        Self::Usage(message.into())
    }

    pub(crate) fn data(message: impl Into<Refusal>) -> Self {
        Self::Data(message.into())
    }

    #[doc(hidden)]
    pub fn reading(path: &Path) -> impl Fn(io::Error) -> Self {
        move |source| Self::Read {
            path: path.to_owned(),
            source,
            field: None,
        }
    }

    pub(crate) fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        move |source| Self::Write {
            path: path.to_owned(),
            source,
        }
    }

    pub(crate) fn drawing(reason: impl fmt::Display) -> Self {
        Self::Drawing(reason.to_string())
    }
}

/// Returns an [`Error::Usage`] with a formatted message, after the [`Field`] at fault if there is one.
macro_rules! refuse {
    ($format:literal $($arguments:tt)*) => {
        return Err($crate::request::error::Error::usage(format!($format $($arguments)*)))
    };
    ($field:expr, $($message:tt)*) => {
        return Err($crate::request::error::Error::usage(format!($($message)*)).about($field))
    };
}
pub(crate) use refuse;
