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
    pub formulas: Vec<(usize, String)>,
    /// The rows and columns of the total row of each Excel table.
    pub table_totals: Vec<(RangeInclusive<usize>, RangeInclusive<usize>)>,
    /// Whether the writer left the formulas for a spreadsheet program to compute.
    pub awaits_calculation: bool,
}

impl Markup {
    /// `index` is the sheet's place in the workbook.
    pub fn read(bytes: &[u8], index: usize) -> ReadResult<Self> {
        let mut package = Package(zip::ZipArchive::new(Cursor::new(bytes))?);
        let mut markup = Self::default();

        let workbook = package.related("", |relation| has_type(relation, "/officeDocument"))?;
        let workbook = workbook.first().ok_or("the workbook's part is missing")?;
        let mut sheets = Vec::new();
        package.visit(workbook, |element, _| match element.local_name().as_ref() {
            "sheet" => sheets.push(attribute(element, "id")),
            "calcPr" => markup.awaits_calculation = is_set(element, "fullCalcOnLoad"),
            _ => {}
        })?;
        let id = sheets.get(index).ok_or("a sheet is not listed")?;
        let sheet = package.related(workbook, |relation| attribute(relation, "Id") == *id)?;
        let sheet = sheet.first().ok_or("a sheet's part is missing")?;

        let (mut row, mut cells) = (0, 0);
        package.visit(sheet, |element, formula| {
            match element.local_name().as_ref() {
                "c" => cells += 1,
                "f" => markup.formulas.push((cells, formula.to_owned())),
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
            }
        })?;
        for table in package.related(sheet, |relation| has_type(relation, "/table"))? {
            package.visit(&table, |element, _| {
                markup.table_totals.extend(total_row_of(element));
            })?;
        }
        Ok(markup)
    }
}

/// The rows and columns of a table's totals, if `element` is a table that has them.
fn total_row_of(element: &BytesStart) -> Option<(RangeInclusive<usize>, RangeInclusive<usize>)> {
    let count = number(element, "totalsRowCount")?;
    let [(_, left), (bottom, right)] = corners(&attribute(element, "ref")?)?;
    Some((bottom.checked_sub(count)? + 1..=bottom, left..=right))
}

/// Whether a formula in `column` is one function of a range of that column, as `SUM(B2:B7)` and
/// `SUBTOTAL(9,B2:B7)` are in column B, or the subtotal of a table's column.
pub fn summarises_column(formula: &str, column: usize) -> bool {
    let call = formula
        .strip_suffix(')')
        .and_then(|call| call.split_once('('));
    let Some((function, arguments)) = call else {
        return false;
    };
    let range = arguments.rsplit(',').next().unwrap_or_default();
    function == "SUBTOTAL" && range.ends_with(']')
        || corners(range).is_some_and(|[(_, left), (_, right)]| left == column && right == column)
}

/// The row and column of each end of a range such as `B2:$D$7`.
fn corners(range: &str) -> Option<[(usize, usize); 2]> {
    let place = |reference: &str| {
        let reference = reference.replace('$', "");
        let (letters, digits) = reference.split_at(reference.find(|c: char| c.is_ascii_digit())?);
        let column = letters.bytes().try_fold(0_usize, |column, letter| {
            let value = letter.is_ascii_uppercase().then(|| letter - b'A' + 1)?;
            column.checked_mul(26)?.checked_add(value.into())
        })?;
        Some((digits.parse().ok()?, column))
    };
    let (first, last) = range.split_once(':')?;
    Some([place(first)?, place(last)?])
}

/// The zip of XML parts.
struct Package<'a>(zip::ZipArchive<Cursor<&'a [u8]>>);

impl Package<'_> {
    /// A part's place in the zip. Names match whatever their case and slashes, as in Excel.
    fn find(&self, part: &str) -> Option<usize> {
        (0..self.0.len()).find(|&index| {
            let mut names = self.0.name_for_index(index).into_iter();
            names.any(|name| {
                name.is_ok_and(|name| name.replace('\\', "/").eq_ignore_ascii_case(part))
            })
        })
    }

    /// Shows `visitor` each element of a part, with its text if it is a formula.
    fn visit(&mut self, part: &str, mut visitor: impl FnMut(&BytesStart, &str)) -> ReadResult<()> {
        // A sheet that points to nothing has no part of relationships.
        let Some(index) = self.find(part) else {
            return Ok(());
        };
        let mut reader = quick_xml::Reader::from_reader(BufReader::new(self.0.by_index(index)?));
        reader.config_mut().check_end_names = false;
        let (mut buffer, mut text_buffer) = (Vec::new(), Vec::new());
        loop {
            match reader.read_event_into(&mut buffer)? {
                Event::Start(element) if element.local_name().as_ref() == "f" => {
                    match reader.read_event_into(&mut text_buffer)? {
                        Event::Text(formula) => visitor(&element, &formula),
                        _ => visitor(&element, ""),
                    }
                    text_buffer.clear();
                }
                Event::Start(element) | Event::Empty(element) => visitor(&element, ""),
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

    /// The parts that `part` points to by the relationships that are wanted.
    fn related(
        &mut self,
        part: &str,
        is_wanted: impl Fn(&BytesStart) -> bool,
    ) -> ReadResult<Vec<String>> {
        let (folder, file) = part.split_at(part.rfind('/').map_or(0, |slash| slash + 1));
        let mut targets = Vec::new();
        self.visit(&format!("{folder}_rels/{file}.rels"), |relation, _| {
            if is_wanted(relation) {
                targets.extend(attribute(relation, "Target"));
            }
        })?;
        Ok(targets
            .iter()
            .map(|target| resolve(folder, target))
            .collect())
    }
}

/// The name of the part that `target` means from inside `folder`.
fn resolve(folder: &str, target: &str) -> String {
    let slashes = ['/', '\\'];
    let base = if target.starts_with(slashes) {
        ""
    } else {
        folder
    };
    let mut steps = Vec::new();
    for step in base.split(slashes).chain(target.split(slashes)) {
        match step {
            "" | "." => {}
            ".." => _ = steps.pop(),
            step => steps.push(step),
        }
    }
    steps.join("/")
}

fn has_type(relation: &BytesStart, ending: &str) -> bool {
    attribute(relation, "Type").is_some_and(|kind| kind.ends_with(ending))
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
