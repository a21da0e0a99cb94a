//! The fast path: lines with plain numbers in every column in use are parsed in place.
//!
//! Any other line is left to the csv crate and the converter, which would give these the same values.

use super::records::{Syntax, is_line_end};
use crate::data::table::column::Kind;
use crate::data::table::convert::Converter;
use crate::data::table::row::CellLayout;
use crate::math::vector::ROUNDER;
use crate::request::{DecimalMark, limits};

/// One in each byte of a word.
const ONES: u64 = u64::from_le_bytes([1; 8]);
const POWERS_OF_TEN: [f64; 8] = [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7];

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
    /// Whether the last column in use is σ.
    has_sigma: bool,
}

impl PlainReader {
    /// `None` if a column in use holds words, dates, times or percentages.
    pub fn new(converter: &Converter, syntax: Syntax) -> Option<Self> {
        let mut slots = vec![Slot::Unused; converter.columns.len()];
        for (output, &index) in converter.used.iter().enumerate() {
            let column = &converter.columns[index];
            let is_bare = column.kind == Kind::Numbers && !column.has_percents && !column.has_times;
            if !is_bare || !matches!(slots[index], Slot::Unused) {
                return None;
            }
            let mark = column.decimal.map(|mark| match mark {
                DecimalMark::Point => b'.',
                DecimalMark::Comma => b',',
            });
            let mark = mark.filter(|&mark| mark != syntax.delimiter);
            slots[index] = Slot::Number { output, mark };
        }
        Some(Self {
            syntax,
            slots,
            has_sigma: converter.sigma.is_some(),
        })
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
                CellLayout::Aligned => self.read_line::<true>(line, columns, row),
                _ => self.read_line::<false>(line, columns, row),
            };
            let Some(next) = next else { break };
            if self.has_sigma && !limits::is_sigma(columns[columns.len() - 1][row]) {
                break;
            }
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

/// The value and length of a number of up to eight digits, which are worked on as the bytes of one word.
///
/// They make an integer below 2⁵³, so one division rounds the number correctly.
#[inline(always)]
fn short_number(text: &[u8], mark: Option<u8>) -> Option<(f64, usize)> {
    // A sign, eight digits, their mark and the byte after them.
    let window: &[u8; 11] = text.first_chunk()?;
    let sign = usize::from(window[0] == b'-');
    let unsigned = &window[sign..];
    let mut word = digit_values(unsigned)?;
    let whole_digits = count_digits(word);
    if !(1..8).contains(&whole_digits) {
        return None;
    }
    let (mut digits, mut length) = (whole_digits, whole_digits);
    if Some(unsigned[whole_digits]) == mark {
        // The fraction moves up by one byte, over the mark.
        let fraction = u64::MAX << (8 * whole_digits);
        word = (word & !fraction) | (digit_values(&unsigned[1..])? & fraction);
        digits = count_digits(word);
        length = digits + 1;
    }
    if matches!(unsigned[length], b'0'..=b'9' | b'e' | b'E') {
        return None;
    }
    // A cast would make each number wait for the register of the last division.
    let integer = f64::from_bits(ROUNDER.to_bits() | integer_of(word, digits)) - ROUNDER;
    let size = integer / POWERS_OF_TEN[digits - whole_digits];
    let value = f64::from_bits(size.to_bits() | (sign as u64) << 63);
    Some((value, sign + length))
}

/// The first eight bytes, lowest first, with each digit turned into its value.
#[inline(always)]
fn digit_values(text: &[u8]) -> Option<u64> {
    Some(u64::from_le_bytes(*text.first_chunk()?) ^ (ONES * u64::from(b'0')))
}

/// How many digits a word starts with.
#[inline(always)]
fn count_digits(word: u64) -> usize {
    // Adding 118 sets the top bit of any byte above 9.
    let others = (word.wrapping_add(ONES * 118) | word) & (ONES << 7);
    others.trailing_zeros() as usize / 8
}

/// Each product joins neighbours: the first `digits` into pairs, those into fours, and those into one.
#[inline(always)]
fn integer_of(word: u64, digits: usize) -> u64 {
    let padded = word << (64 - 8 * digits);
    let pairs = (padded.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    fours.wrapping_mul(10_000 << 32 | 1) >> 32
}

/// The value and length of a number of any length, with an exponent or a space before it.
#[inline(never)]
fn any_number(text: &[u8], mark: Option<u8>) -> Option<(f64, usize)> {
    let spaces = text.iter().take_while(|&&byte| byte == b' ').count();
    let (value, length) = fast_float2::parse_partial::<f64, _>(&text[spaces..]).ok()?;
    let is_beyond_doubt = mark == Some(b'.') || !text[spaces..][..length].contains(&b'.');
    (is_beyond_doubt && value.abs() <= limits::MAGNITUDE).then_some((value, spaces + length))
}
