//! What an .xlsx says of a sheet that calamine does not pass on.

use std::collections::HashSet;
use std::io::{BufReader, Cursor};
use std::ops::RangeInclusive;

use quick_xml::events::{BytesStart, Event};

pub type ReadResult<T> = Result<T, Box<dyn std::error::Error>>;

/// Rows, columns and cells are counted from 1.
#[derive(Default)]
pub struct Markup {
    pub hidden_rows: HashSet<usize>,
    pub hidden_columns: Vec<RangeInclusive<usize>>,
    /// The cells that hold formulas, by their places in the order of the file.
    pub formulas: Vec<usize>,
    /// Whether the writer left the formulas for a spreadsheet program to compute.
    pub awaits_calculation: bool,
}

impl Markup {
    /// `index` is the sheet's place in the workbook.
    pub fn read(bytes: &[u8], index: usize) -> ReadResult<Self> {
        let mut package = Package(zip::ZipArchive::new(Cursor::new(bytes))?);
        let mut markup = Self::default();

        let workbook = package.related("", |relation| {
            attribute(relation, "Type").is_some_and(|kind| kind.ends_with("/officeDocument"))
        })?;
        let mut sheets = Vec::new();
        package.visit(&workbook, |element| match element.local_name().as_ref() {
            "sheet" => sheets.push(attribute(element, "id")),
            "calcPr" => markup.awaits_calculation = is_set(element, "fullCalcOnLoad"),
            _ => {}
        })?;
        let id = sheets.get(index).ok_or("a sheet is not listed")?;
        let sheet = package.related(&workbook, |relation| attribute(relation, "Id") == *id)?;

        let (mut row, mut cells) = (0, 0);
        package.visit(&sheet, |element| match element.local_name().as_ref() {
            "c" => cells += 1,
            "f" => markup.formulas.push(cells),
            "row" => {
                row = number(element, "r").unwrap_or(row + 1);
                if is_set(element, "hidden") {
                    markup.hidden_rows.insert(row);
                }
            }
            "col" if is_set(element, "hidden") => {
                let ends = number(element, "min").zip(number(element, "max"));
                markup
                    .hidden_columns
                    .extend(ends.map(|(first, last)| first..=last));
            }
            _ => {}
        })?;
        Ok(markup)
    }
}

/// The zip of XML parts.
struct Package<'a>(zip::ZipArchive<Cursor<&'a [u8]>>);

impl Package<'_> {
    /// Shows `visitor` each element of a part.
    fn visit(&mut self, part: &str, mut visitor: impl FnMut(&BytesStart)) -> ReadResult<()> {
        let mut reader = quick_xml::Reader::from_reader(BufReader::new(self.0.by_name(part)?));
        reader.config_mut().check_end_names = false;
        let mut buffer = Vec::new();
        loop {
            match reader.read_event_into(&mut buffer)? {
                Event::Start(element) | Event::Empty(element) => visitor(&element),
                // What follows the cells, such as rules of validation, has formulas of its own.
                Event::End(element) if element.local_name().as_ref() == "sheetData" => {
                    return Ok(());
                }
                Event::Eof => return Ok(()),
                _ => {}
            }
            buffer.clear();
        }
    }

    /// The part that `part` points to by the relationship that `is_wanted`.
    fn related(
        &mut self,
        part: &str,
        is_wanted: impl Fn(&BytesStart) -> bool,
    ) -> ReadResult<String> {
        let (folder, file) = part.split_at(part.rfind('/').map_or(0, |slash| slash + 1));
        let mut target = None;
        self.visit(&format!("{folder}_rels/{file}.rels"), |relation| {
            if is_wanted(relation) {
                target = attribute(relation, "Target");
            }
        })?;
        let target = target.ok_or("a part is missing")?;
        Ok(match target.strip_prefix('/') {
            Some(absolute) => absolute.to_owned(),
            None => format!("{folder}{target}"),
        })
    }
}

fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    let mut attributes = element.attributes().flatten();
    let found = attributes.find(|attribute| attribute.key.local_name().as_ref() == name)?;
    Some(found.value.into_owned())
}

fn number(element: &BytesStart, name: &str) -> Option<usize> {
    attribute(element, name)?.parse().ok()
}

fn is_set(element: &BytesStart, name: &str) -> bool {
    matches!(attribute(element, name).as_deref(), Some("1" | "true"))
}
