//! What one cell says.

use crate::request::DecimalMark;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell {
    Number(f64),
    /// Such as 1,250, when nothing says which mark is the decimal one.
    Ambiguous,
    Missing,
    Text,
}

impl Cell {
    pub fn is_numeric(self) -> bool {
        matches!(self, Self::Number(_) | Self::Ambiguous)
    }
}

const MISSING: [&str; 15] = [
    "", "na", "n/a", "n.a.", "nan", "?", "null", "none", "#n/a", "<na>", ".", "..", "-", "–", "—",
];
const CURRENCIES: &str = "$€£¥₹₩₽₺₪₫฿¢";
const CURRENCY_WORDS: [&str; 17] = [
    "R$", "US$", "CA$", "A$", "USD", "EUR", "GBP", "CHF", "kr.", "kr", "zł", "Kč", "Ft", "lei",
    "Rs.", "Rs", "руб.",
];

/// Reads a cell of a column whose decimal mark is `mark`, if that is known.
#[inline]
pub fn read(bytes: &[u8], mark: Option<DecimalMark>) -> Cell {
    if mark == Some(DecimalMark::Point)
        && let Ok(value) = fast_float2::parse::<f64, _>(bytes)
        && !value.is_nan()
    {
        return Cell::Number(value);
    }
    read_dressed(bytes, mark)
}

#[inline(never)]
fn read_dressed(bytes: &[u8], mark: Option<DecimalMark>) -> Cell {
    if let Some((value, _)) = read_plain(bytes, mark) {
        return Cell::Number(value);
    }
    let text = String::from_utf8_lossy(bytes);
    let (negative, digits) = undress(&text);
    let value = match mark {
        Some(mark) => value_of(digits, mark),
        None => match (
            value_of(digits, DecimalMark::Point),
            value_of(digits, DecimalMark::Comma),
        ) {
            (Some(point), Some(comma)) if point != comma => return Cell::Ambiguous,
            (point, comma) => point.or(comma),
        },
    };
    match value {
        Some(value) => Cell::Number(if negative { -value } else { value }),
        None if MISSING
            .iter()
            .any(|word| word.eq_ignore_ascii_case(trimmed(&text))) =>
        {
            Cell::Missing
        }
        // Accountants write zero as a currency sign and a dash.
        None if negative && digits.is_empty() && text.contains(|c| CURRENCIES.contains(c)) => {
            Cell::Number(0.0)
        }
        None => Cell::Text,
    }
}

/// The usual cell, quickly: digits with at most one mark, which can only be a decimal one. Returns that mark too.
fn read_plain(bytes: &[u8], mark: Option<DecimalMark>) -> Option<(f64, Option<DecimalMark>)> {
    let (bytes, mut buffer) = (bytes.trim_ascii(), [0; 32]);
    let plain = buffer.get_mut(..bytes.len())?;
    plain.copy_from_slice(bytes);
    let place = bytes.iter().position(|byte| matches!(byte, b'.' | b','));
    let found = place.map(|at| {
        if std::mem::replace(&mut plain[at], b'.') == b'.' {
            DecimalMark::Point
        } else {
            DecimalMark::Comma
        }
    });
    let is_decimal = place.is_none_or(|at| {
        if mark.is_some() {
            found == mark
        } else {
            bytes.len() - at != 4
        }
    });
    let value: f64 = fast_float2::parse(plain).ok()?;
    (is_decimal && !value.is_nan()).then_some((value, found))
}

/// The decimal mark that this cell proves, if it can be read in only one way.
pub fn evidence(text: &str) -> Option<DecimalMark> {
    if let Some((_, mark)) = read_plain(text.as_bytes(), None) {
        return mark;
    }
    let (_, digits) = undress(text);
    match (
        value_of(digits, DecimalMark::Point),
        value_of(digits, DecimalMark::Comma),
    ) {
        (Some(_), None) => Some(DecimalMark::Point),
        (None, Some(_)) => Some(DecimalMark::Comma),
        // Where a dollar or pound sign leads, commas group thousands.
        (Some(_), Some(_)) if digits.contains(',') && trimmed(text).starts_with(['$', '£']) => {
            Some(DecimalMark::Point)
        }
        _ => None,
    }
}

/// Without outer spaces and quotes. The csv crate leaves quotes that follow a space.
pub fn trimmed(text: &str) -> &str {
    let text = text.trim();
    text.strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
        .unwrap_or(text)
        .trim()
}

/// Strips a trailing comment, sign, currency, percent and accountants' brackets.
fn undress(text: &str) -> (bool, &str) {
    let dress = |c: char| c.is_whitespace() || c == '%' || CURRENCIES.contains(c);
    let text = trimmed(text.split_once(" #").map_or(text, |(value, _)| value));
    let bare = |word: &&str| text.strip_prefix(word).or_else(|| text.strip_suffix(word));
    let text = CURRENCY_WORDS
        .iter()
        .find_map(bare)
        .unwrap_or(text)
        .trim_matches(dress);
    let bracketed = text
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'));
    match bracketed.or_else(|| text.strip_prefix(['-', '−', '–'])) {
        Some(rest) => (true, rest.trim_matches(dress)),
        None => (
            false,
            text.strip_prefix('+').unwrap_or(text).trim_matches(dress),
        ),
    }
}

/// The value of unsigned `digits`, whose whole part may be grouped in threes, or as in India.
fn value_of(digits: &str, mark: DecimalMark) -> Option<f64> {
    let (decimal, grouping) = if mark == DecimalMark::Point {
        ('.', ',')
    } else {
        (',', '.')
    };
    let separates = |c: char| {
        c == grouping || matches!(c, ' ' | '\'' | '’' | '\u{a0}' | '\u{202f}' | '\u{2009}')
    };
    let whole = digits.split(decimal).next()?;
    if whole.contains(separates) {
        let sizes = || whole.split(separates).map(str::len);
        let middle = || sizes().skip(1).take(sizes().count() - 2);
        let indian = grouping == ',' && whole.contains(',') && middle().all(|size| size == 2);
        let well_grouped = (1..=3).contains(&sizes().next()?)
            && sizes().next_back() == Some(3)
            && (indian || middle().all(|size| size == 3));
        if !well_grouped || whole.starts_with('0') {
            return None;
        }
    }
    if digits[whole.len()..].contains(separates) || digits.starts_with(['+', '-']) {
        return None;
    }
    let mut plain = [0; 400];
    let mut length = 0;
    for c in digits.chars().filter(|&c| !separates(c)) {
        *plain.get_mut(length)? = match c {
            '−' => b'-',
            // Fortran's exponent.
            'D' if digits.contains(decimal) => b'e',
            c if c == decimal => b'.',
            c => u8::try_from(c).ok()?,
        };
        length += 1;
    }
    fast_float2::parse(&plain[..length])
        .ok()
        .filter(|value: &f64| !value.is_nan())
}

/// Whether text is more likely a number gone wrong, such as 6O, 12kg or =2*A2, than a word.
pub fn is_near_number(text: &str) -> bool {
    let (digits, letters) = (
        text.matches(char::is_numeric).count(),
        text.matches(char::is_alphabetic).count(),
    );
    text.starts_with('=') && digits > 0
        || !text.starts_with(char::is_alphabetic)
            && digits > 0
            && letters <= digits.max(3)
            && !looks_like_date(text)
}

/// Whether text is shaped like 2021-03-04, 4/3/21 or 12:30.
pub fn looks_like_date(text: &str) -> bool {
    let numbers = text
        .split(['-', '/', '.', ':', ' ', 'T'])
        .filter(|part| part.parse::<u16>().is_ok())
        .count();
    numbers >= 2 && text.chars().filter(|c| c.is_alphabetic()).count() <= 3
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dressed_numbers_keep_their_value() {
        let cases = [
            ("$1,234.50", 1234.5),
            ("1.234,50 €", 1234.5),
            ("45%", 45.0),
            ("(12.5)", -12.5),
            ("-$3", -3.0),
            ("−2,5e−1", -0.25),
            ("1\u{a0}250", 1250.0),
            ("12,34,567", 1234567.0),
            ("0,250", 0.25),
            (".85", 0.85),
            ("1 250,50 kr", 1250.5),
            (" $-  ", 0.0),
            ("1.5D+02", 150.0),
        ];
        for (text, value) in cases {
            assert_eq!(read(text.as_bytes(), None), Cell::Number(value), "{text}");
        }
    }

    #[test]
    fn near_numbers_are_text() {
        for text in [
            "6O",
            "1,2,3",
            "1.2.3",
            "--1",
            "1 2",
            "2021-03-04",
            "$",
            "1.5,2.5",
        ] {
            assert_eq!(read(text.as_bytes(), None), Cell::Text, "{text}");
        }
        assert_eq!(read(b"1,5", Some(DecimalMark::Point)), Cell::Text);
        assert_eq!(read(b"1,250", None), Cell::Ambiguous);
    }
}
