//! The usual line, quickly: bare numbers wherever numbers are wanted, read in place.
//!
//! Any other line is left to the csv crate and the converter, which would give these the same values.

use super::records::{Syntax, is_line_end};
use crate::request::{DecimalMark, limits};
use crate::table::column::Kind;
use crate::table::convert::Converter;
use crate::table::row::Form;

/// One in each byte of a word.
const ONES: u64 = u64::from_le_bytes([1; 8]);
const POWERS_OF_TEN: [u64; 8] = [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000];

/// What to do with one cell of a line.
#[derive(Clone, Copy)]
enum Slot {
    Unused,
    Number {
        /// The place of its column among those in use.
        output: usize,
        /// `None` if only whole numbers are beyond doubt.
        mark: Option<u8>,
    },
}

pub struct PlainReader {
    syntax: Syntax,
    slots: Vec<Slot>,
}

impl PlainReader {
    /// `None` if a column in use holds words or dates.
    pub fn new(converter: &Converter, syntax: Syntax) -> Option<Self> {
        let mut slots = vec![Slot::Unused; converter.columns.len()];
        for (output, &index) in converter.used.iter().enumerate() {
            let column = &converter.columns[index];
            if column.kind != Kind::Numbers || !matches!(slots[index], Slot::Unused) {
                return None;
            }
            let mark = column.decimal.map(|mark| match mark {
                DecimalMark::Point => b'.',
                DecimalMark::Comma => b',',
            });
            let mark = mark.filter(|&mark| mark != syntax.delimiter);
            slots[index] = Slot::Number { output, mark };
        }
        Some(Self { syntax, slots })
    }

    /// Appends to `columns`, which hold `rows` rows, until a line is not plain. Returns its offset.
    pub fn read(
        &self,
        text: &[u8],
        offset: usize,
        columns: &mut [&mut [f64]],
        rows: &mut usize,
    ) -> usize {
        let mut rest = &text[offset..];
        // The csv crate stops between the two bytes of a Windows line end.
        let mut line = rest.strip_prefix(b"\n").unwrap_or(rest);
        let mut row = *rows;
        loop {
            let next = match self.syntax.form() {
                Form::Aligned => self.read_line::<true>(line, columns, row),
                _ => self.read_line::<false>(line, columns, row),
            };
            let Some(next) = next else { break };
            (rest, line) = (next, next);
            row += 1;
        }
        *rows = row;
        text.len() - rest.len()
    }

    /// Returns what follows the line.
    #[inline(always)]
    fn read_line<'t, const ALIGNED: bool>(
        &self,
        mut rest: &'t [u8],
        columns: &mut [&mut [f64]],
        row: usize,
    ) -> Option<&'t [u8]> {
        for (place, &slot) in self.slots.iter().enumerate() {
            if ALIGNED {
                let padding = rest.iter().take_while(|&&byte| is_padding(byte)).count();
                if padding == 0 && place > 0 {
                    return None;
                }
                rest = &rest[padding..];
            } else if place > 0 {
                rest = rest.strip_prefix(&[self.syntax.delimiter])?;
            }
            rest = match slot {
                Slot::Unused => self.skip_cell::<ALIGNED>(rest)?,
                Slot::Number { output, mark } => {
                    let (value, length) =
                        short_number(rest, mark).or_else(|| any_number(rest, mark))?;
                    *columns[output].get_mut(row)? = value;
                    &rest[length..]
                }
            };
        }
        loop {
            match rest {
                [b'\n', next @ ..] | [b'\r', b'\n', next @ ..] => return Some(next),
                [byte, next @ ..] if *byte == self.syntax.delimiter || *byte == b' ' => rest = next,
                _ => return None,
            }
        }
    }

    #[inline(always)]
    fn skip_cell<'t, const ALIGNED: bool>(&self, cell: &'t [u8]) -> Option<&'t [u8]> {
        let Syntax {
            delimiter,
            quote,
            comment,
        } = self.syntax;
        if let Some(quoted) = cell.strip_prefix(&[quote]).filter(|_| !ALIGNED) {
            let close = quoted
                .iter()
                .position(|&byte| byte == quote || is_line_end(byte))?;
            return quoted[close..].strip_prefix(&[quote]);
        }
        let length = cell.iter().position(|&byte| {
            byte == delimiter
                || byte == quote
                || byte == comment
                || is_line_end(byte)
                || ALIGNED && is_padding(byte)
        })?;
        (length > 0 || !ALIGNED).then_some(&cell[length..])
    }
}

fn is_padding(byte: u8) -> bool {
    byte == b' ' || byte == b'\t'
}

/// The value and length of a number with up to seven digits on each side of its mark.
///
/// Its digits make an integer below 2⁵³, so one division rounds it correctly.
#[inline(always)]
fn short_number(text: &[u8], mark: Option<u8>) -> Option<(f64, usize)> {
    // A sign, two words of digits and the byte after them.
    let window: &[u8; 18] = text.first_chunk()?;
    let is_negative = window[0] == b'-';
    let mut length = usize::from(is_negative);
    let (mut mantissa, whole_digits) = leading_digits(&window[length..])?;
    if whole_digits == 0 {
        return None;
    }
    length += whole_digits;
    let mut scale = 1;
    if Some(window[length]) == mark {
        let (fraction, digits) = leading_digits(&window[length + 1..])?;
        scale = POWERS_OF_TEN[digits];
        mantissa = mantissa * scale + fraction;
        length += 1 + digits;
    }
    if window[length].eq_ignore_ascii_case(&b'e') {
        return None;
    }
    let size = mantissa as i64 as f64 / scale as i64 as f64;
    let sign = u64::from(is_negative) << 63;
    Some((f64::from_bits(size.to_bits() | sign), length))
}

/// The value and count of up to seven digits, worked out for all eight bytes of a word at once.
#[inline(always)]
fn leading_digits(text: &[u8]) -> Option<(u64, usize)> {
    let word = u64::from_le_bytes(*text.first_chunk()?) ^ (ONES * u64::from(b'0'));
    // Adding 118 sets the top bit of any byte above 9.
    let others = (word.wrapping_add(ONES * 118) | word) & (ONES << 7);
    if others == 0 {
        return None;
    }
    let count = others.trailing_zeros() / 8;
    let digits = word.unbounded_shl(64 - 8 * count);
    // Each product joins neighbours: digits into pairs, pairs into fours, and fours into eight.
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    Some((fours.wrapping_mul(10_000 << 32 | 1) >> 32, count as usize))
}

/// The value and length of a number of any length, with an exponent or a space before it.
#[inline(never)]
fn any_number(text: &[u8], mark: Option<u8>) -> Option<(f64, usize)> {
    let spaces = text.iter().take_while(|&&byte| byte == b' ').count();
    let (value, length) = fast_float2::parse_partial::<f64, _>(&text[spaces..]).ok()?;
    let is_beyond_doubt = mark == Some(b'.') || !text[spaces..][..length].contains(&b'.');
    (is_beyond_doubt && value.abs() <= limits::MAGNITUDE).then_some((value, spaces + length))
}
