//! Round numbers, and numbers written for people.

/// Significant digits that a float always holds.
pub const MOST_DIGITS: usize = 15;
/// A logarithm this close below a whole number is that number.
const LOGARITHM_ERROR: f64 = 1e-13;
/// A value this close to a short decimal, relatively, was typed or rounded as that decimal.
const DECIMAL_ERROR: f64 = 2e-15;
/// A result this close to a short decimal, relatively, is taken to be exactly that.
const RESULT_ERROR: f64 = 1e-10;
/// A size this far above a round step, relatively, still takes that step.
const STEP_ERROR: f64 = 1e-9;
/// A multiple this share of a step outside a range is on its end.
const END_ERROR: f64 = 1e-6;
/// About as many places as the eye can tell apart along an axis.
const RESOLUTION: f64 = 500.0;

pub const SUBSCRIPTS: [char; 10] = ['₀', '₁', '₂', '₃', '₄', '₅', '₆', '₇', '₈', '₉'];
pub const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
/// Enough to give back a number as it was typed.
pub const TYPED_DIGITS: usize = MOST_DIGITS;
/// Slides and PDFs paste the last two.
pub const MINUS_SIGNS: [char; 3] = ['-', '−', '–'];

/// The plain digit that `character` is, among `SUBSCRIPTS` or `SUPERSCRIPTS`.
pub fn digit_among(digits: [char; 10], character: char) -> Option<char> {
    let value = digits.iter().position(|&digit| digit == character)?;
    char::from_digit(value as u32, 10)
}

/// The power of ten of the leading digit.
pub fn magnitude(value: f64) -> i32 {
    if value == 0.0 {
        return 0;
    }
    let power = (value.abs().log10() + LOGARITHM_ERROR).floor();
    power.clamp(-400.0, 400.0) as i32
}

/// `count` × 10^`power`, as near as a float gets: 3 × 0.1 is not 0.3.
pub fn decimal(count: f64, power: i32) -> f64 {
    if power < 0 {
        count / 10f64.powi(-power)
    } else {
        count * 10f64.powi(power)
    }
}

pub fn round_to_digits(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

/// Whether rounding to `digits` changes a value by at most `error` of itself.
fn has_digits(value: f64, digits: usize, error: f64) -> bool {
    (round_to_digits(value, digits) - value).abs() <= error * value.abs()
}

/// Whether a result has no more digits than these, but for rounding.
pub fn is_exact(value: f64, digits: usize) -> bool {
    has_digits(value, digits, RESULT_ERROR)
}

/// The digits of the short decimal that a float stands for.
fn digits_of(value: f64) -> usize {
    (1..MOST_DIGITS)
        .find(|&digits| has_digits(value, digits, DECIMAL_ERROR))
        .unwrap_or(MOST_DIGITS)
}

/// A spacing of 1, 2 or 5 times a power of ten.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RoundStep {
    leading: f64,
    power: i32,
}

impl RoundStep {
    pub fn at_least(size: f64) -> Self {
        let mut step = Self {
            leading: 1.0,
            power: magnitude(size),
        };
        while step.size() < size * (1.0 - STEP_ERROR) {
            step = step.coarser();
        }
        step
    }

    pub fn coarser(self) -> Self {
        let (leading, power) = match self.leading {
            1.0 => (2.0, self.power),
            2.0 => (5.0, self.power),
            _ => (1.0, self.power + 1),
        };
        Self { leading, power }
    }

    pub fn size(self) -> f64 {
        self.times(1.0)
    }

    pub fn times(self, count: f64) -> f64 {
        // Adding zero turns −0 into 0.
        decimal(count * self.leading, self.power) + 0.0
    }

    /// The multiples of this step from `from` to `to`.
    pub fn multiples(self, from: f64, to: f64) -> Vec<f64> {
        let first = (from / self.size() - END_ERROR).ceil();
        let last = (to / self.size() + END_ERROR).floor();
        (0..(last - first + 1.0) as usize)
            .map(|index| self.times(first + index as f64))
            .collect()
    }
}

/// The number from `low` to `high` with the fewest digits, and of those the nearest to `wanted`.
pub fn roundest(low: f64, wanted: f64, high: f64) -> f64 {
    if low <= 0.0 && 0.0 <= high {
        return 0.0;
    }
    let top = magnitude(low.abs().max(high.abs()));
    for power in (top - MOST_DIGITS as i32 - 1..=top).rev() {
        for leading in [5.0, 1.0] {
            let step = RoundStep { leading, power };
            let first = (low / step.size()).ceil();
            let last = (high / step.size()).floor();
            if first <= last {
                return step.times((wanted / step.size()).round().clamp(first, last));
            }
        }
    }
    wanted
}

#[derive(Clone, Copy, PartialEq)]
enum Notation {
    /// 500 000
    Full,
    /// 5×10⁵ and 1×10⁶
    Scientific,
    /// 5×10⁵ and 10⁶
    Powers,
}

/// Typeset with `digits` significant digits: a true minus, grouped thousands, ×10ⁿ at the extremes.
/// Trailing zeros stay when they are measured (−3.90) and go when the value is exact (0.5).
pub fn typeset(value: f64, digits: usize) -> String {
    let notation = if is_extreme(round_to_digits(value, digits), digits, 6) {
        Notation::Powers
    } else {
        Notation::Full
    };
    typeset_as(value, digits, notation)
}

/// Typeset with just the digits that it has, as suits a round height or a typed rate.
pub fn exact(value: f64) -> String {
    typeset(value, digits_of(value))
}

/// The ticks of one axis or the heights of one map, in one notation.
pub fn alike(values: &[f64]) -> Vec<String> {
    let digits: Vec<usize> = values.iter().map(|&value| digits_of(value)).collect();
    let most_digits = digits.iter().copied().fold(1, usize::max);
    let mut sizes = values
        .iter()
        .map(|value| value.abs())
        .filter(|&size| size > 0.0);
    let first = sizes.clone().next();
    let are_decades =
        sizes.clone().all(is_power_of_ten) && sizes.clone().any(|size| Some(size) != first);
    let (longest, short) = if are_decades {
        (5, Notation::Powers)
    } else {
        (7, Notation::Scientific)
    };
    let notation = if sizes.any(|size| is_extreme(size, most_digits, longest)) {
        short
    } else {
        Notation::Full
    };
    values
        .iter()
        .zip(digits)
        .map(|(&value, digits)| typeset_as(value, digits, notation))
        .collect()
}

fn is_power_of_ten(size: f64) -> bool {
    (decimal(size, -magnitude(size)) - 1.0).abs() <= DECIMAL_ERROR
}

/// Whether a number is tiny, or has more than `longest` whole digits of which many say nothing.
fn is_extreme(value: f64, digits: usize, longest: i32) -> bool {
    let power = magnitude(value);
    let needs_most_digits = (0..MOST_DIGITS as i32).contains(&power) && digits as i32 > power - 2;
    !((-4..longest).contains(&power) || needs_most_digits)
}

fn typeset_as(value: f64, digits: usize, notation: Notation) -> String {
    let sign = if value < 0.0 { "−" } else { "" };
    if value.is_nan() {
        return "NaN".to_owned();
    } else if value.is_infinite() {
        return format!("{sign}∞");
    }
    let rounded = round_to_digits(value.abs(), digits);
    let power = magnitude(rounded);
    let in_full = notation == Notation::Full || value == 0.0;
    let mut figures = if in_full {
        let decimals = (digits as i32 - 1 - power).max(0) as usize;
        format!("{:.decimals$}", value.abs())
    } else {
        format!("{:.*}", digits - 1, decimal(rounded, -power))
    };
    if is_exact(value, digits) && figures.contains('.') {
        figures.truncate(figures.trim_end_matches('0').trim_end_matches('.').len());
    }
    if in_full {
        format!("{sign}{}", group_thousands(&figures))
    } else if notation == Notation::Powers && figures == "1" {
        format!("{sign}10{}", superscript(power))
    } else {
        format!("{sign}{figures}×10{}", superscript(power))
    }
}

/// The significant digits that tell a value from its neighbours on an axis that covers `span`.
pub fn resolving_digits(value: f64, span: f64) -> usize {
    let digits = magnitude(value) - magnitude(span / RESOLUTION) + 1;
    let least = if value.abs() < 1.0 { 2 } else { 3 };
    digits.clamp(least, MOST_DIGITS as i32 - 1) as usize
}

/// In ASCII that can be pasted back into a command.
pub fn plain(value: f64, digits: usize) -> String {
    const IN_FULL: std::ops::Range<i32> = -5..12;
    if value.is_nan() {
        return "undefined".to_owned();
    }
    // Written in full, a number shows no zeros in place of its last whole digits.
    let whole_digits = if magnitude(value) < IN_FULL.end {
        (magnitude(value) + 1).max(0) as usize
    } else {
        0
    };
    let rounded = round_to_digits(value, digits.max(whole_digits)) + 0.0;
    if IN_FULL.contains(&magnitude(rounded)) {
        rounded.to_string()
    } else {
        format!("{rounded:e}")
    }
}

/// "1 row", "3 rows", for the terminal.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn group_thousands(text: &str) -> String {
    let whole = text.find('.').unwrap_or(text.len());
    let mut grouped = String::new();
    for (index, digit) in text.char_indices() {
        if whole > 4 && (1..whole).contains(&index) && (whole - index).is_multiple_of(3) {
            grouped.push('\u{202f}');
        }
        grouped.push(digit);
    }
    grouped
}

pub fn superscript(power: i32) -> String {
    in_script(power, SUPERSCRIPTS)
}

pub fn subscript(index: usize) -> String {
    in_script(index, SUBSCRIPTS)
}

fn in_script(number: impl ToString, digits: [char; 10]) -> String {
    number
        .to_string()
        .chars()
        .map(|c| c.to_digit(10).map_or('⁻', |digit| digits[digit as usize]))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_typeset_as_in_a_textbook() {
        assert_eq!(typeset(-3.8958, 3), "−3.90");
        assert_eq!(typeset(0.5, 3), "0.5");
        assert_eq!(typeset(25792.2, 3), "25\u{202f}792");
        assert_eq!(typeset(1.48e8, 3), "1.48×10⁸");
        assert_eq!(typeset(0.0, 3), "0");
        assert_eq!(exact(1e-12), "10⁻¹²");
        assert_eq!(
            exact(1_700_000_000.5),
            "1\u{202f}700\u{202f}000\u{202f}000.5"
        );
        let cost = 3.5 / 6.0;
        assert_eq!(typeset(cost, resolving_digits(cost, 5.25)), "0.58");
    }

    #[test]
    fn ticks_share_one_notation() {
        let in_full = ["0", "500\u{202f}000", "1\u{202f}000\u{202f}000"];
        assert_eq!(alike(&[0.0, 5e5, 1e6]), in_full);
        assert_eq!(alike(&[0.0, 5e6, 1e7]), ["0", "5×10⁶", "1×10⁷"]);
        assert_eq!(alike(&[1e-6, 1e-3, 1.0]), ["10⁻⁶", "10⁻³", "10⁰"]);
        assert_eq!(alike(&[0.1, 1.0, 10.0]), ["0.1", "1", "10"]);
    }

    #[test]
    fn the_roundest_number_has_the_fewest_digits() {
        assert_eq!(roundest(4.6, 4.7, 5.3), 5.0);
        assert_eq!(roundest(0.26, 0.28, 0.31), 0.3);
        assert_eq!(roundest(-130.0, -120.0, -90.0), -100.0);
    }
}
