//! Where the figure goes.

use std::path::{Path, PathBuf};

use super::value::{Choice, choice};
use crate::request::error::{Result, refuse};
use crate::request::field::Field;

choice! {
    /// A kind of file.
    Format {
        Png = "png",
        Svg = "svg",
        Pdf = "pdf",
        /// An animation.
        Gif = "gif",
        /// The grid's numbers.
        Csv = "csv",
        /// An interactive page.
        Html = "html",
    }
}

const FRAME_NUMBER: &str = "{n}";

/// A file to write, or one per frame if its name has `{n}`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output {
    path: PathBuf,
    format: Format,
}

impl Output {
    /// Takes the format from the extension.
    pub fn new(path: impl Into<PathBuf>) -> Result<Self> {
        let path = path.into();
        let Ok(format) = Format::named(&path.extension().unwrap_or_default().to_string_lossy())
        else {
            refuse!(
                Field::Output,
                "-o {}: end the name with .png, .svg, .pdf, .gif, .html or .csv",
                path.display()
            );
        };
        let output = Self { path, format };
        if output.is_series() && matches!(format, Format::Gif | Format::Html | Format::Csv) {
            refuse!(
                Field::Output,
                "-o {}: {FRAME_NUMBER} numbers frames in PNG, SVG or PDF only",
                output.path.display()
            );
        }
        Ok(output)
    }

    /// The name as given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What the file will hold.
    pub fn format(&self) -> Format {
        self.format
    }

    pub(crate) fn is_series(&self) -> bool {
        self.path
            .to_str()
            .is_some_and(|name| name.contains(FRAME_NUMBER))
    }

    /// The name of one frame, padded so that the series sorts.
    pub(crate) fn frame_path(&self, frame: usize, frames: usize) -> PathBuf {
        let width = (frames - 1).to_string().len();
        self.path
            .to_string_lossy()
            .replace(FRAME_NUMBER, &format!("{frame:0width$}"))
            .into()
    }
}
