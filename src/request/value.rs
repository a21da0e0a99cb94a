//! The pieces that typed values are made of.

use super::limits;
use crate::math::number::MINUS_SIGNS;
use crate::math::tolerance::POSITION_ERROR;
use crate::request::error::{Error, Result, refuse};
use crate::request::field::Field;

/// An interval is drawn within these sizes, so that its span is neither infinite nor lost to underflow.
const LARGEST_END: f64 = 1e300;
const SMALLEST_END: f64 = 1e-290;

/// Reads a finite number. A Unicode minus or an en dash, as slides and PDFs paste them, is a minus.
pub fn number(text: &str) -> Result<f64> {
    match text.trim().replace(MINUS_SIGNS, "-").parse::<f64>() {
        Ok(value) => bounded(value).map_err(|_| out_of_range(text)),
        Err(_) => refuse!("'{text}' is not a number"),
    }
}

/// The items of a list. A comma within brackets parts none.
pub fn items(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    list.split(move |character| {
        match character {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        character == ',' && depth == 0
    })
}

/// Passes a number whose square is finite.
pub fn bounded(value: f64) -> Result<f64> {
    if value.abs() <= limits::MAGNITUDE {
        Ok(value)
    } else {
        Err(out_of_range(format_args!("{value:e}")))
    }
}

fn out_of_range(number: impl std::fmt::Display) -> Error {
    Error::usage(format!(
        "'{number}' is out of range: use a number within ±{:e}",
        limits::MAGNITUDE
    ))
}

/// Reads numbers separated by commas.
pub fn numbers(text: &str) -> Result<Vec<f64>> {
    text.split(',').map(number).collect()
}

/// Reads a count, which may be written as `1e6`.
pub fn count(text: &str) -> Result<usize> {
    match number(text)? {
        value if value >= 0.0 && value.fract() == 0.0 => Ok(value as usize),
        _ => refuse!("'{text}' is not a whole number"),
    }
}

/// Splits `NAME=REST`. The name may hold `=` itself, as a column's can.
pub fn named(text: &str) -> (Option<&str>, &str) {
    text.rsplit_once('=')
        .map_or((None, text), |(name, rest)| (Some(name.trim()), rest))
}

/// Refuses the value of `field` unless it lies in `allowed`.
pub fn within<T>(field: Field, value: T, allowed: std::ops::RangeInclusive<T>) -> Result<()>
where
    T: PartialOrd + std::fmt::Display,
{
    between(&field.to_string(), value, allowed).map_err(|error| error.about(field))
}

/// Refuses `value`, which the message calls `what`, unless it lies in `allowed`.
pub fn between<T>(what: &str, value: T, allowed: std::ops::RangeInclusive<T>) -> Result<()>
where
    T: PartialOrd + std::fmt::Display,
{
    if !allowed.contains(&value) {
        refuse!(
            "{what} must be from {} to {}, not {value}",
            allowed.start(),
            allowed.end()
        );
    }
    Ok(())
}

/// An interval with finite ends, the first below the second. Written `FROM:TO`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    from: f64,
    to: f64,
    /// Whether values are spaced by their ratios, as on a logarithmic axis.
    is_logarithmic: bool,
}

impl Interval {
    /// Checks that the ends are in order and far enough apart to draw.
    pub fn new(from: f64, to: f64) -> Result<Self> {
        let size = from.abs().max(to.abs());
        if from.is_nan() || to.is_nan() || size > limits::MAGNITUDE {
            refuse!("both ends must be within ±{:e}", limits::MAGNITUDE);
        } else if from >= to {
            refuse!("FROM must be below TO, as in -0.5:2.5");
        } else if to - from < (size * limits::NARROWEST_RANGE).max(limits::MAGNITUDE.recip()) {
            refuse!("the ends are too close to tell apart: widen the range");
        }
        Ok(Self::linear(from, to))
    }

    fn linear(from: f64, to: f64) -> Self {
        Self {
            from,
            to,
            is_logarithmic: false,
        }
    }

    /// The same ends, with values between them spaced as on a logarithmic axis.
    pub fn logarithmic(self) -> Result<Self> {
        if self.from < limits::MAGNITUDE.recip() {
            refuse!("a logarithmic range starts above 0, as in 0.01:100:log");
        }
        Ok(Self {
            is_logarithmic: true,
            ..self
        })
    }

    /// Whether it is a logarithmic axis.
    pub fn is_logarithmic(self) -> bool {
        self.is_logarithmic
    }

    /// The logarithms of its ends, to base 10.
    pub(crate) fn exponents(self) -> Self {
        Self::linear(self.from.log10(), self.to.log10())
    }

    /// The same ends, spaced as `other` is.
    pub(crate) fn spaced_like(self, other: Self) -> Self {
        Self {
            is_logarithmic: other.is_logarithmic && self.from > 0.0,
            ..self
        }
    }

    /// The interval that holds every finite value, widened if they all but coincide.
    pub(crate) fn around(values: impl IntoIterator<Item = f64>) -> Self {
        let mut from = f64::MAX;
        let mut to = f64::MIN;
        for value in values.into_iter().filter(|value| value.is_finite()) {
            if value < from {
                from = value;
            }
            if value > to {
                to = value;
            }
        }
        if from <= to {
            [from, to] = [from, to].map(|end| end.clamp(-LARGEST_END, LARGEST_END));
        }
        let size = from.abs().max(to.abs());
        if from > to || size < SMALLEST_END {
            Self::linear(-1.0, 1.0)
        } else if to - from < size * limits::NARROWEST_RANGE {
            Self::linear(from - size / 2.0, to + size / 2.0)
        } else {
            Self::linear(from, to)
        }
    }

    /// The lower end.
    pub fn from(self) -> f64 {
        self.from
    }

    /// The upper end.
    pub fn to(self) -> f64 {
        self.to
    }

    pub(crate) fn ends(self) -> [f64; 2] {
        [self.from, self.to]
    }

    pub(crate) fn span(self) -> f64 {
        self.to - self.from
    }

    /// The span that the whole axis would have if it went on as it does at `value`.
    /// A small share of the axis is that share of this.
    pub(crate) fn span_at(self, value: f64) -> f64 {
        if self.is_logarithmic {
            value.clamp(self.from, self.to) * (self.to.ln() - self.from.ln())
        } else {
            self.span()
        }
    }

    /// The value at `fraction` of the way from the lower end.
    pub(crate) fn at(self, fraction: f64) -> f64 {
        if self.is_logarithmic {
            10f64.powf(self.exponents().at(fraction))
        } else {
            self.from + fraction * self.span()
        }
    }

    /// One of `steps` evenly spaced values, as NumPy's `linspace` or `geomspace` computes it.
    pub(crate) fn nth_of(self, index: usize, steps: usize) -> f64 {
        if index + 1 == steps {
            self.to
        } else if self.is_logarithmic && index > 0 {
            10f64.powf(self.exponents().nth_of(index, steps))
        } else {
            self.from + index as f64 * (self.span() / (steps - 1) as f64)
        }
    }

    /// How far along it a value lies. What has no logarithm lies far below a logarithmic axis.
    pub(crate) fn fraction(self, value: f64) -> f64 {
        if self.is_logarithmic {
            let positive = value.clamp(f64::MIN_POSITIVE, f64::INFINITY);
            self.exponents().fraction(positive.log10())
        } else {
            (value - self.from) / self.span()
        }
    }

    /// Whether `value` is inside, give or take rounding.
    pub(crate) fn contains(self, value: f64) -> bool {
        (-POSITION_ERROR..=1.0 + POSITION_ERROR).contains(&self.fraction(value))
    }

    /// Grown at each end by a share of its span.
    pub(crate) fn padded(self, below: f64, above: f64) -> Self {
        Self {
            from: self.at(-below),
            to: self.at(1.0 + above),
            ..self
        }
    }
}

impl std::str::FromStr for Interval {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let Some((from, to)) = text.split_once(':') else {
            refuse!("write it as FROM:TO, such as -0.5:2.5")
        };
        Self::new(number(from)?, number(to)?)
    }
}

/// One of a fixed set of words.
pub trait Choice: Copy + 'static {
    /// Every value.
    const ALL: &'static [Self];

    /// The word for this value.
    fn name(self) -> &'static str;

    /// The value that `word` names, in any case.
    fn named(word: &str) -> Result<Self> {
        for &value in Self::ALL {
            if value.name().eq_ignore_ascii_case(word.trim()) {
                return Ok(value);
            }
        }
        let names: Vec<_> = Self::ALL.iter().map(|value| value.name()).collect();
        refuse!("'{word}' is not one of {}", names.join(", "))
    }
}

/// Declares an enum beside the word for each of its values.
macro_rules! choice {
    ($(#[$meta:meta])* $name:ident { $($(#[$value_meta:meta])* $value:ident = $word:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = concat!("`", $word, "`")] #[doc = ""] $(#[$value_meta])* $value,)+
        }

        impl $crate::request::Choice for $name {
            const ALL: &'static [Self] = &[$(Self::$value),+];

            fn name(self) -> &'static str {
                match self { $(Self::$value => $word,)+ }
            }
        }
    };
}
pub(crate) use choice;

/// Splits `[NAME:] FORMULA`. The name may hold a colon, which no formula does.
pub fn named_formula(text: &str) -> (Option<&str>, &str) {
    match text.rsplit_once(':') {
        Some((name, formula)) => (
            Some(name.trim()).filter(|name| !name.is_empty()),
            formula.trim_start(),
        ),
        None => (None, text),
    }
}
