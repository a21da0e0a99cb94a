//! Text to a formula, with winnow's precedence parser.

use winnow::ascii::{float, multispace0};
use winnow::combinator::{
    Infix, Postfix, Prefix, alt, cut_err, delimited, expression, fail, peek, preceded,
    separated_pair,
};
use winnow::error::{EmptyError, ErrMode};
use winnow::prelude::*;
use winnow::token::{one_of, take_while};

use super::functions::{self, FUNCTIONS, NEGATE};
use super::operator::Operator;
use super::syntax::{Expression, Formula, Place, Reduction};
use super::{DEEPEST_NESTING, MOST_CHARACTERS};
use crate::math::number::MINUS_SIGNS;
use crate::request::error::{Result, refuse};
use crate::request::field::Field;

type Parsed<T> = ModalResult<T, EmptyError>;

const PAIRS: [(&str, Operator); 3] = [
    ("min", Operator::Min),
    ("max", Operator::Max),
    ("pow", Operator::Power),
];
const REDUCTIONS: [(&str, Reduction); 2] = [("mean", Reduction::Mean), ("sum", Reduction::Sum)];

// How tightly each operator binds.
const SUM: i64 = 1;
const PRODUCT: i64 = 3;
const SIGN: i64 = 5;
const POWER: i64 = 7;
const SUPERSCRIPT: i64 = 9;

impl Formula {
    /// Errors, now and when the names are bound, blame `field`.
    pub fn parse(text: &str, field: Field) -> Result<Self> {
        if nesting(text) > DEEPEST_NESTING {
            refuse!(
                field,
                "{field} may nest brackets at most {DEEPEST_NESTING} deep"
            );
        }
        if text.chars().count() > MOST_CHARACTERS {
            refuse!(
                field,
                "{field} may have at most {MOST_CHARACTERS} characters"
            );
        }
        let mut rest = text;
        match whole(&mut rest) {
            Ok(root) if rest.trim().is_empty() => Ok(Self {
                text: text.to_owned(),
                field,
                root,
            }),
            _ => {
                let rest = rest.trim_start();
                let cause = explain(&text[..text.len() - rest.len()], rest);
                Err(Place(rest.len()).error(text, field, &cause))
            }
        }
    }
}

fn nesting(text: &str) -> usize {
    let mut depth = 0usize;
    let mut deepest = 0;
    for character in text.chars() {
        match character {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}

fn callable_names() -> Vec<&'static str> {
    let mut names: Vec<&str> = FUNCTIONS.iter().map(|function| function.name).collect();
    names.extend(PAIRS.map(|(name, _)| name));
    names.extend(REDUCTIONS.map(|(name, _)| name));
    names
}

/// Why parsing stopped between `read` and `rest`.
fn explain(read: &str, mut rest: &str) -> String {
    let read = read.trim_end();
    let follows_value = read.ends_with(|c: char| c.is_alphanumeric() || c == ')');
    let last_word = read.rsplit(|c| !is_name_part(c)).next().unwrap_or("");
    let known = callable_names();
    if known.contains(&last_word) {
        return format!("write {last_word}(…), with brackets");
    }
    match rest.chars().next() {
        None if follows_value => "a bracket is never closed".to_owned(),
        None => "it ends where a value should follow".to_owned(),
        Some(next) if follows_value && (next.is_alphanumeric() || next == '(') => {
            "an operator is missing, such as *".to_owned()
        }
        Some('=') => "type only what follows the = sign".to_owned(),
        Some(next) => match name(&mut rest) {
            Ok(name) => format!(
                "'{name}' is not one of {}; a product needs the operator *",
                known.join(", ")
            ),
            Err(_) => format!("'{}' does not belong here", next.escape_debug()),
        },
    }
}

fn binary(operator: Operator, left: Expression, right: Expression) -> Parsed<Expression> {
    Ok(Expression::Binary(operator, Box::new([left, right])))
}

fn raised(base: Expression, exponent: f64) -> Parsed<Expression> {
    binary(Operator::Power, base, Expression::Number(exponent))
}

fn token<'i, T>(
    parser: impl ModalParser<&'i str, T, EmptyError>,
) -> impl ModalParser<&'i str, T, EmptyError> {
    preceded(multispace0, parser)
}

fn bracketed<'i, T>(
    parser: impl ModalParser<&'i str, T, EmptyError>,
) -> impl ModalParser<&'i str, T, EmptyError> {
    cut_err(delimited(token('('), parser, token(')')))
}

fn whole(input: &mut &str) -> Parsed<Expression> {
    use Operator::{Add, Divide, Multiply, Power, Subtract};
    let signs = alt((
        one_of(MINUS_SIGNS).value(Prefix(SIGN, |_, a| {
            Ok(Expression::Call(&NEGATE, Box::new(a)))
        })),
        '+'.value(Prefix(SIGN, |_, a| Ok(a))),
    ));
    let superscripts = alt((
        '²'.value(Postfix(SUPERSCRIPT, |_, a| raised(a, 2.0))),
        '³'.value(Postfix(SUPERSCRIPT, |_, a| raised(a, 3.0))),
    ));
    let operators = alt((
        alt(("^", "**")).value(Infix::Right(POWER, |_, a, b| binary(Power, a, b))),
        one_of(['*', '×', '·']).value(Infix::Left(PRODUCT, |_, a, b| binary(Multiply, a, b))),
        '/'.value(Infix::Left(PRODUCT, |_, a, b| binary(Divide, a, b))),
        '+'.value(Infix::Left(SUM, |_, a, b| binary(Add, a, b))),
        one_of(MINUS_SIGNS).value(Infix::Left(SUM, |_, a, b| binary(Subtract, a, b))),
    ));
    expression(token(operand))
        .prefix(token(signs))
        .postfix(token(superscripts))
        .infix(token(operators))
        .parse_next(input)
}

fn operand(input: &mut &str) -> Parsed<Expression> {
    if input.starts_with('(') {
        bracketed(whole).parse_next(input)
    } else if input.starts_with(char::is_alphabetic) {
        name_or_call(input)
    } else {
        let digit = peek(one_of(('0'..='9', '.')));
        preceded(digit, float)
            .map(Expression::Number)
            .parse_next(input)
    }
}

fn name_or_call(input: &mut &str) -> Parsed<Expression> {
    let start = *input;
    let place = Place(start.len());
    let word = name(input)?;
    if !input.trim_start().starts_with('(') {
        Ok(Expression::Name(word.to_owned(), place))
    } else if let Some(function) = functions::find(word) {
        let argument = bracketed(whole).parse_next(input)?;
        Ok(Expression::Call(function, Box::new(argument)))
    } else if let Some((_, operator)) = PAIRS.iter().find(|(name, _)| *name == word) {
        let (a, b) = bracketed(separated_pair(whole, token(','), whole)).parse_next(input)?;
        binary(*operator, a, b)
    } else if let Some((_, reduction)) = REDUCTIONS.iter().find(|(name, _)| *name == word) {
        let argument = bracketed(whole).parse_next(input)?;
        Ok(Expression::OverRows(*reduction, Box::new(argument), place))
    } else {
        *input = start;
        cut_err(fail).parse_next(input)
    }
}

fn is_name_part(c: char) -> bool {
    c == '_' || c.is_alphanumeric() && !"²³".contains(c)
}

fn name<'i>(input: &mut &'i str) -> Result<&'i str, ErrMode<EmptyError>> {
    (one_of(char::is_alphabetic), take_while(0.., is_name_part))
        .take()
        .parse_next(input)
}
