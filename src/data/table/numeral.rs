//! Numbers as people write them: with either decimal mark, grouped digits, currencies and brackets.

use crate::math::number::MINUS_SIGNS;
use crate::request::DecimalMark;

const CURRENCIES: &str = "$€£¥₹₩₽₺₪₫฿¢";
const CURRENCY_WORDS: [&str; 17] = [
    "R$", "US$", "CA$", "A$", "USD", "EUR", "GBP", "CHF", "kr.", "kr", "zł", "Kč", "Ft", "lei",
    "Rs.", "Rs", "руб.",
];
const GROUPING_SPACES: [char; 6] = [' ', '\'', '’', '\u{a0}', '\u{202f}', '\u{2009}'];
/// Room for the largest `f64` written out in full.
const LONGEST: usize = 400;

/// The value of a text under each decimal mark.
#[derive(Clone, Copy, Default)]
pub struct Readings {
    pub point: Option<f64>,
    pub comma: Option<f64>,
}

impl Readings {
    pub fn parse(text: &str) -> Self {
        if !text.contains(',')
            && let Some(value) = plain(text.as_bytes())
        {
            let comma = match text.split_once('.') {
                None => Some(value),
                Some((_, fraction)) if fraction.find(['e', 'E']).unwrap_or(fraction.len()) == 3 => {
                    Signed::parse(text).value(DecimalMark::Comma)
                }
                Some(_) => None,
            };
            return Self {
                point: Some(value),
                comma,
            };
        }
        if !text.contains(|c: char| c.is_ascii_digit()) {
            let zero = is_accountants_zero(text).then_some(0.0);
            return Self {
                point: zero,
                comma: zero,
            };
        }
        let signed = Signed::parse(text);
        Self {
            point: signed.value(DecimalMark::Point),
            comma: signed.value(DecimalMark::Comma),
        }
    }
}

/// A number as a program writes it.
#[inline]
pub fn plain(bytes: &[u8]) -> Option<f64> {
    fast_float2::parse(bytes)
        .ok()
        .filter(|value: &f64| !value.is_nan())
}

/// The decimal mark that `text` proves, if it can be read in only one way.
pub fn evidence(text: &str) -> Option<DecimalMark> {
    let readings = Readings::parse(text);
    match (readings.point, readings.comma) {
        (Some(_), None) => Some(DecimalMark::Point),
        (None, Some(_)) => Some(DecimalMark::Comma),
        // Where a dollar or pound sign leads, commas group thousands.
        (Some(_), Some(_)) if text.contains(',') && text.starts_with(['$', '£']) => {
            Some(DecimalMark::Point)
        }
        _ => None,
    }
}

/// A currency sign and a dash.
fn is_accountants_zero(text: &str) -> bool {
    text.contains(|c| CURRENCIES.contains(c)) && text.trim_matches(is_unit) == "-"
}

fn is_unit(c: char) -> bool {
    c.is_whitespace() || c == '%' || CURRENCIES.contains(c)
}

/// A numeral without its currency or percent sign.
struct Signed<'a> {
    is_negative: bool,
    digits: &'a str,
}

impl<'a> Signed<'a> {
    fn parse(text: &'a str) -> Self {
        let text = CURRENCY_WORDS
            .iter()
            .find_map(|word| text.strip_prefix(word).or(text.strip_suffix(word)))
            .unwrap_or(text)
            .trim_matches(is_unit);
        let bracketed = text
            .strip_prefix('(')
            .and_then(|rest| rest.strip_suffix(')'));
        let negated = bracketed.or(text.strip_prefix(MINUS_SIGNS));
        let digits = negated.or(text.strip_prefix('+')).unwrap_or(text);
        Self {
            is_negative: negated.is_some(),
            digits: digits.trim_matches(is_unit),
        }
    }

    fn value(&self, mark: DecimalMark) -> Option<f64> {
        let (decimal, grouping) = match mark {
            DecimalMark::Point => ('.', ','),
            DecimalMark::Comma => (',', '.'),
        };
        let is_grouping = |c: char| c == grouping || GROUPING_SPACES.contains(&c);
        let (whole, fraction) = self.digits.split_once(decimal).unwrap_or((self.digits, ""));
        if fraction.contains(is_grouping) || whole.starts_with(['+', '-']) {
            return None;
        }
        if whole.contains(is_grouping) {
            let sizes: Vec<usize> = whole.split(is_grouping).map(str::len).collect();
            if whole.starts_with('0') || !is_well_grouped(&sizes, whole.contains(',')) {
                return None;
            }
        }
        let mut bare = [0; LONGEST];
        let mut length = 0;
        for c in self.digits.chars().filter(|&c| !is_grouping(c)) {
            *bare.get_mut(length)? = match c {
                '−' => b'-',
                // Fortran's exponent.
                'D' if whole.len() < self.digits.len() => b'e',
                c if c == decimal => b'.',
                c => u8::try_from(c).ok()?,
            };
            length += 1;
        }
        let size = plain(&bare[..length])?;
        Some(if self.is_negative { -size } else { size })
    }
}

/// In threes or, between commas, as in India: 12,34,567.
fn is_well_grouped(sizes: &[usize], has_commas: bool) -> bool {
    let [1..=3, middle @ .., 3] = sizes else {
        return false;
    };
    middle.iter().all(|&size| size == 3) || has_commas && middle.iter().all(|&size| size == 2)
}
