//! Round numbers, and numbers written for people.

/// The power of ten of the leading digit.
pub fn magnitude(value: f64) -> i32 {
    if value == 0.0 {
        0
    } else {
        (value.abs().log10() + 1e-13).floor().clamp(-400.0, 400.0) as i32
    }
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
        while step.size() < size * (1.0 - 1e-9) {
            step = step.coarser();
        }
        step
    }

    pub fn coarser(self) -> Self {
        match self.leading {
            1.0 => Self {
                leading: 2.0,
                ..self
            },
            2.0 => Self {
                leading: 5.0,
                ..self
            },
            _ => Self {
                leading: 1.0,
                power: self.power + 1,
            },
        }
    }

    pub fn size(self) -> f64 {
        self.times(1.0)
    }

    pub fn times(self, count: f64) -> f64 {
        decimal(count * self.leading, self.power) + 0.0
    }

    /// The multiples of this step from `from` to `to`.
    pub fn multiples(self, from: f64, to: f64) -> Vec<f64> {
        let (first, last) = (
            (from / self.size() - 1e-6).ceil(),
            (to / self.size() + 1e-6).floor(),
        );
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
    let steps = (top - 16..=top)
        .rev()
        .flat_map(|power| [5.0, 1.0].map(|leading| RoundStep { leading, power }));
    steps
        .filter_map(|step| {
            let (first, last) = ((low / step.size()).ceil(), (high / step.size()).floor());
            (first <= last).then(|| step.times((wanted / step.size()).round().clamp(first, last)))
        })
        .next()
        .unwrap_or(wanted)
}

/// Typeset with `digits` significant digits: a true minus, grouped thousands, ×10ⁿ at the extremes.
/// Trailing zeros stay when they are measured (−3.90) and go when the value is exact (0.5).
pub fn typeset(value: f64, digits: usize) -> String {
    typeset_as(
        value,
        digits,
        is_extreme(round_to_digits(value, digits), digits),
    )
}

/// Whether a number is shorter as a power of ten.
fn is_extreme(value: f64, digits: usize) -> bool {
    let power = magnitude(value);
    let needs_most_digits = (0..15).contains(&power) && digits as i32 > power - 2;
    !((-4..6).contains(&power) || needs_most_digits)
}

fn typeset_as(value: f64, digits: usize, scientific: bool) -> String {
    if !value.is_finite() {
        return if value.is_nan() {
            "undefined"
        } else if value > 0.0 {
            "∞"
        } else {
            "−∞"
        }
        .to_owned();
    }
    let rounded = round_to_digits(value, digits);
    let exact = (rounded - value).abs() <= 1e-10 * value.abs();
    let power = magnitude(rounded);
    let trim = |text: String| match exact && text.contains('.') {
        true => text.trim_end_matches('0').trim_end_matches('.').to_owned(),
        false => text,
    };
    let body = if scientific && value != 0.0 {
        match trim(format!("{:.*}", digits - 1, decimal(rounded.abs(), -power))).as_str() {
            "1" => format!("10{}", superscript(power)),
            mantissa => format!("{mantissa}×10{}", superscript(power)),
        }
    } else {
        let decimals = (digits as i32 - 1 - power).max(0) as usize;
        group_thousands(&trim(format!("{:.decimals$}", value.abs())))
    };
    if value < 0.0 {
        format!("−{body}")
    } else {
        body
    }
}

/// The digits of the short decimal that a float stands for.
fn digits_of(value: f64) -> usize {
    (1..15)
        .find(|&digits| (round_to_digits(value, digits) - value).abs() <= 2e-15 * value.abs())
        .unwrap_or(15)
}

/// Typeset with just the digits that it has, as suits a round height or a typed rate.
pub fn exact(value: f64) -> String {
    typeset(value, digits_of(value))
}

/// The ticks of one axis, all with powers of ten or all without.
pub fn alike(values: &[f64]) -> Vec<String> {
    let digits: Vec<usize> = values.iter().map(|&value| digits_of(value)).collect();
    let most_digits = digits.iter().copied().fold(1, usize::max);
    let sizes = || {
        values
            .iter()
            .map(|value| value.abs())
            .filter(|&size| size > 0.0)
    };
    let scientific = sizes().any(|size| is_extreme(size, most_digits));
    values
        .iter()
        .zip(digits)
        .map(|(&value, digits)| typeset_as(value, digits, scientific))
        .collect()
}

/// The significant digits that tell a value from its neighbours on an axis that covers `span`.
pub fn resolving_digits(value: f64, span: f64) -> usize {
    let digits = magnitude(value) - magnitude(span / 500.0) + 1;
    digits.clamp(if value.abs() < 1.0 { 2 } else { 3 }, 14) as usize
}

/// In ASCII that can be pasted back into a command.
pub fn plain(value: f64, digits: usize) -> String {
    if value.is_nan() {
        return "undefined".to_owned();
    }
    // Written in full, a number shows no zeros in place of its last whole digits.
    let whole_digits = if magnitude(value) < 12 {
        (magnitude(value) + 1).max(0) as usize
    } else {
        0
    };
    let rounded = round_to_digits(value, digits.max(whole_digits)) + 0.0;
    if (-5..12).contains(&magnitude(rounded)) {
        rounded.to_string()
    } else {
        format!("{rounded:e}")
    }
}

/// "1 row", "3 rows".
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

fn superscript(power: i32) -> String {
    in_script(power, ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'])
}

pub const SUBSCRIPTS: [char; 10] = ['₀', '₁', '₂', '₃', '₄', '₅', '₆', '₇', '₈', '₉'];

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
        assert_eq!(alike(&[0.0, 5e5, 1e6]), ["0", "5×10⁵", "10⁶"]);
        assert_eq!(
            typeset(3.5 / 6.0, resolving_digits(3.5 / 6.0, 5.25)),
            "0.58"
        );
    }

    #[test]
    fn the_roundest_number_has_the_fewest_digits() {
        assert_eq!(roundest(4.6, 4.7, 5.3), 5.0);
        assert_eq!(roundest(0.26, 0.28, 0.31), 0.3);
        assert_eq!(roundest(-130.0, -120.0, -90.0), -100.0);
    }
}
