//! A formula as LaTeX, with no more brackets than it needs.

use super::functions::{Function, NEGATE};
use super::operator::Operator;
use super::syntax::{Expression, Formula, Reduction};
use crate::math::greek;

/// An exponent of more terms than this is written as exp(…), where it can be read.
const LONGEST_EXPONENT: usize = 8;
/// Numbers outside this range are written with a power of ten.
const PLAIN_NUMBERS: std::ops::Range<f64> = 1e-4..1e7;

impl Formula {
    /// `symbol` gives the LaTeX for a name, or for its value. Where it gives none, the name is set as usual.
    pub fn latex(&self, symbol: &dyn Fn(&str) -> Option<String>) -> String {
        let writer = Writer {
            symbol,
            is_in_exponent: false,
        };
        writer.term(&self.root).text
    }
}

/// The precedence of a piece, lowest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tightness {
    Sum,
    /// Written with a slash.
    Quotient,
    Product,
    /// A power or a fraction: a whole factor, but no base for a power.
    Factor,
    Atom,
}

struct Piece {
    text: String,
    tightness: Tightness,
}

impl Piece {
    fn new(text: String, tightness: Tightness) -> Self {
        Self { text, tightness }
    }

    fn is_negative(&self) -> bool {
        self.text.starts_with(['-', '−'])
    }

    /// In brackets if it is looser than `needed`.
    fn at_least(&self, needed: Tightness) -> String {
        if self.tightness < needed {
            bracketed(&self.text)
        } else {
            self.text.clone()
        }
    }

    /// As `at_least`, for a place where a sign could be misread.
    fn unsigned(&self, needed: Tightness) -> String {
        if self.is_negative() {
            bracketed(&self.text)
        } else {
            self.at_least(needed)
        }
    }
}

fn bracketed(text: &str) -> String {
    if text.contains(r"\frac") || text.contains(r"\sum") {
        format!(r"\left({text}\right)")
    } else {
        format!("({text})")
    }
}

#[derive(Clone, Copy)]
struct Writer<'a> {
    symbol: &'a dyn Fn(&str) -> Option<String>,
    /// A stacked fraction would be too small there.
    is_in_exponent: bool,
}

impl Writer<'_> {
    fn term(self, term: &Expression) -> Piece {
        match term {
            Expression::Number(value) => leaf(number(*value)),
            Expression::Name(name, _) => {
                leaf((self.symbol)(name).unwrap_or_else(|| usual_symbol(name)))
            }
            Expression::Call(function, argument) => self.call(function, argument),
            Expression::Binary(Operator::Power, sides) => {
                self.power(&self.term(&sides[0]), &sides[1])
            }
            Expression::Binary(operator, sides) => {
                self.binary(*operator, &self.term(&sides[0]), &self.term(&sides[1]))
            }
            Expression::OverRows(reduction, term, _) => over_rows(*reduction, &self.term(term)),
        }
    }

    fn call(self, function: &Function, argument: &Expression) -> Piece {
        if function.name == "exp" && size(argument) <= LONGEST_EXPONENT {
            return self.power(&leaf("e".to_owned()), argument);
        }
        let argument = self.term(argument);
        if *function == NEGATE {
            let text = format!("-{}", argument.unsigned(Tightness::Quotient));
            let has_slash = argument.tightness == Tightness::Quotient;
            return Piece::new(
                text,
                if has_slash {
                    Tightness::Quotient
                } else {
                    Tightness::Product
                },
            );
        }
        let text = match function.latex.strip_suffix("(#)") {
            Some(name) => format!("{name}{}", bracketed(&argument.text)),
            None => function.latex.replace('#', &argument.text),
        };
        Piece::new(text, Tightness::Atom)
    }

    fn power(self, base: &Piece, exponent: &Expression) -> Piece {
        let raised = Self {
            is_in_exponent: true,
            ..self
        };
        let exponent = raised.term(exponent).text;
        let text = format!("{}^{{{exponent}}}", base.unsigned(Tightness::Atom));
        Piece::new(text, Tightness::Factor)
    }

    fn binary(self, operator: Operator, left: &Piece, right: &Piece) -> Piece {
        let (a, b) = (&left.text, &right.text);
        let pair = || bracketed(&format!("{a}, {b}"));
        match operator {
            Operator::Add if right.is_negative() => Piece::new(format!("{a} {b}"), Tightness::Sum),
            Operator::Add => Piece::new(format!("{a} + {b}"), Tightness::Sum),
            Operator::Subtract => {
                let b = right.unsigned(Tightness::Quotient);
                Piece::new(format!("{a} - {b}"), Tightness::Sum)
            }
            Operator::Multiply | Operator::Chain => product(left, right),
            Operator::Divide if self.is_in_exponent => {
                let a = left.at_least(Tightness::Product);
                let b = right.unsigned(Tightness::Factor);
                Piece::new(format!("{a}/{b}"), Tightness::Quotient)
            }
            Operator::Divide => Piece::new(format!(r"\frac{{{a}}}{{{b}}}"), Tightness::Factor),
            Operator::Min => Piece::new(format!(r"\min{}", pair()), Tightness::Atom),
            Operator::Max => Piece::new(format!(r"\max{}", pair()), Tightness::Atom),
            Operator::Power => unreachable!("powers are set by `power`"),
        }
    }
}

fn size(term: &Expression) -> usize {
    match term {
        Expression::Number(_) | Expression::Name(..) => 1,
        Expression::Call(_, argument) | Expression::OverRows(_, argument, _) => 1 + size(argument),
        Expression::Binary(_, sides) => 1 + size(&sides[0]) + size(&sides[1]),
    }
}

fn leaf(text: String) -> Piece {
    let is_compound = text.contains(['^', '×']) || text.contains(r"\times");
    let tightness = if is_compound {
        Tightness::Product
    } else {
        Tightness::Atom
    };
    Piece::new(text, tightness)
}

/// Side by side, unless that would run digits or words together.
fn product(left: &Piece, right: &Piece) -> Piece {
    let a = left.at_least(Tightness::Product);
    let b = right.unsigned(Tightness::Product);
    let is_word = |text: &str| {
        let bare = text.trim_start_matches(['{', '-']);
        bare.starts_with(r"\text") || bare.starts_with(r"\mathrm")
    };
    let reads_as_one_number = b.starts_with(|c: char| c.is_ascii_digit())
        || b.starts_with(r"\frac") && a.ends_with(|c: char| c.is_ascii_digit());
    let sign = if reads_as_one_number || is_word(&a) || is_word(&b) {
        r" \cdot "
    } else {
        " "
    };
    Piece::new(format!("{a}{sign}{b}"), Tightness::Product)
}

fn over_rows(reduction: Reduction, term: &Piece) -> Piece {
    let share = match reduction {
        Reduction::Sum => "",
        Reduction::Mean => r"\frac{1}{m}",
    };
    let text = format!(r"{share}\sum {}", term.unsigned(Tightness::Quotient));
    Piece::new(text, Tightness::Quotient)
}

fn number(value: f64) -> String {
    if value == 0.0 || PLAIN_NUMBERS.contains(&value) {
        return value.to_string();
    }
    match format!("{value:e}").split_once('e') {
        Some(("1", power)) => format!("10^{{{power}}}"),
        Some((digits, power)) => format!(r"{digits} \times 10^{{{power}}}"),
        None => r"\infty".to_owned(),
    }
}

/// `b1` is b₁, `mu` is μ, `v_max` has a subscript, and a word is upright.
fn usual_symbol(name: &str) -> String {
    let digits = name.trim_end_matches(|c: char| c.is_ascii_digit()).len();
    let (stem, index) = name.split_once('_').unwrap_or(name.split_at(digits));
    match letter(stem) {
        Some(stem) if index.is_empty() => stem,
        Some(stem) if index.chars().all(|c| c.is_ascii_digit()) => format!("{stem}_{{{index}}}"),
        Some(stem) => format!(
            "{stem}_{{{}}}",
            letter(index).unwrap_or_else(|| word(index))
        ),
        None => word(name),
    }
}

fn letter(name: &str) -> Option<String> {
    match greek::letter(name) {
        Some(letter) => Some(letter.to_string()),
        None => (name.chars().count() == 1).then(|| name.to_owned()),
    }
}

fn word(name: &str) -> String {
    format!(r"\text{{{}}}", name.replace('_', r"\_"))
}
