//! Where the figure goes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf, is_separator};

use super::limits;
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

    /// Whether the name has `{n}`.
    pub fn is_series(&self) -> bool {
        self.path
            .to_str()
            .is_some_and(|name| name.contains(FRAME_NUMBER))
    }

    /// The name of one frame, padded so that the series sorts.
    pub(crate) fn frame_path(&self, frame: usize, frames: usize) -> PathBuf {
        let width = (frames - 1).to_string().len();
        self.numbered(&format!("{frame:0width$}"))
    }

    fn numbered(&self, digits: &str) -> PathBuf {
        let name = self.path.to_string_lossy();
        name.replace(FRAME_NUMBER, digits).into()
    }

    /// The files that are named like frames of this series, whichever run wrote them.
    pub fn frames_on_disk(&self) -> Vec<PathBuf> {
        let name = self.path.to_string_lossy();
        let Some((start, _)) = name.split_once(FRAME_NUMBER) else {
            return Vec::new();
        };
        let split = start.rfind(is_separator).map_or(0, |slash| slash + 1);
        let (folder, prefix) = start.split_at(split);
        let widest = (limits::FRAMES - 1).to_string().len();
        let mut frames = BTreeSet::new();
        let entries = Path::new(".").join(folder).read_dir();
        for entry in entries.into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            let rest = name.strip_prefix(prefix).unwrap_or_default();
            let digits = rest.bytes().take(widest).take_while(u8::is_ascii_digit);
            let candidates = (1..=digits.count()).map(|width| self.numbered(&rest[..width]));
            frames.extend(candidates.filter(|frame| frame.is_file()));
        }
        frames.into_iter().collect()
    }
}
