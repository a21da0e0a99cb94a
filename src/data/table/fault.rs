//! An error in a table. The caller adds the name of the file.

use crate::request::error::Error;
use crate::request::field::Field;

/// Counted from 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CellPlace {
    /// Of a file or a sheet.
    Line(usize),
    /// Of columns in memory.
    Row(usize),
}

#[derive(Debug)]
pub struct Fault {
    pub message: String,
    pub place: Option<CellPlace>,
    /// The option at fault, if it is not the source itself.
    pub field: Option<Field>,
}

impl Fault {
    pub fn new(message: impl ToString) -> Self {
        Self {
            message: message.to_string(),
            place: None,
            field: None,
        }
    }

    pub fn at(mut self, place: CellPlace) -> Self {
        self.place = Some(place);
        self
    }

    pub fn about(mut self, field: Field) -> Self {
        self.field = Some(field);
        self
    }

    pub fn into_error(self, origin: &str) -> Error {
        let place = match self.place {
            Some(CellPlace::Line(line)) => format!(", line {line}"),
            Some(CellPlace::Row(row)) => format!(", row {row}"),
            None => String::new(),
        };
        let error = Error::data(format!("{origin}{place}: {}", self.message));
        match self.field {
            Some(field) => error.about(field),
            None => error,
        }
    }
}
