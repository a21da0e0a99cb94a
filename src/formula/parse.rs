//! Text to a formula, with winnow's precedence parser.

use winnow::ascii::{float, multispace0};
use winnow::combinator::{
    Infix, Postfix, Prefix, alt, cut_err, delimited, expression, fail, peek, preceded,
};
use winnow::error::{EmptyError, ErrMode};
use winnow::prelude::*;
use winnow::token::{one_of, take_while};

use super::{Binary, FUNCTIONS, Formula, NEGATE};
use crate::error::{Result, refuse};
use crate::field::Field;
use crate::request::limits;

type Parsed<T> = ModalResult<T, EmptyError>;
/// Gives a variable's index.
type Lookup<'a> = &'a dyn Fn(&str) -> Option<usize>;

const PAIRS: [(&str, Binary); 3] = [
    ("min", Binary::Min),
    ("max", Binary::Max),
    ("pow", Binary::Power),
];

impl Formula {
    pub fn parse(text: &str, variable: Lookup) -> Result<Self> {
        let depths = text.chars().scan(0isize, |depth, c| {
            *depth += isize::from(c == '(') - isize::from(c == ')');
            Some(*depth)
        });
        if depths.max().unwrap_or(0) > limits::NESTING as isize {
            refuse!(
                Field::Function,
                "--function may nest brackets at most {} deep",
                limits::NESTING
            );
        } else if text.chars().count() > limits::TEXT {
            refuse!(
                Field::Function,
                "--function may have at most {} characters",
                limits::TEXT
            );
        }
        let mut rest = text;
        match whole(&mut rest, variable) {
            Ok(formula) if rest.trim().is_empty() => Ok(formula),
            _ => {
                let (read, rest) = text.split_at(text.len() - rest.trim_start().len());
                let column = read.chars().count();
                let line = text.replace(char::is_control, " ");
                refuse!(
                    Field::Function,
                    "--function, character {}: {}\n  {line}\n  {:column$}^",
                    column + 1,
                    explain(read, rest),
                    ""
                )
            }
        }
    }
}

fn explain(read: &str, mut rest: &str) -> String {
    let follows_value = read
        .trim_end()
        .ends_with(|c: char| c.is_alphanumeric() || c == ')');
    let last_word = read
        .trim_end()
        .rsplit(|c| !is_name_part(c))
        .next()
        .unwrap_or("");
    let known = || {
        FUNCTIONS
            .iter()
            .map(|function| function.name)
            .chain(PAIRS.map(|(name, _)| name))
    };
    match (rest.chars().next(), name(&mut rest)) {
        _ if known().any(|function| function == last_word) => {
            format!("write {last_word}(…), with brackets")
        }
        (None, _) if follows_value => "a bracket is never closed".to_owned(),
        (None, _) => "it ends where a value should follow".to_owned(),
        (Some(c), _) if follows_value && (c.is_alphanumeric() || c == '(') => {
            "an operator is missing, such as *".to_owned()
        }
        (_, Ok(name)) if rest.trim_start().starts_with('(') => {
            format!(
                "'{name}' is not one of {}",
                known().collect::<Vec<_>>().join(", ")
            )
        }
        (_, Ok(name)) => {
            format!("'{name}' has no range: add --range {name}=FROM:TO, or --fix {name}=VALUE")
        }
        (Some(c), _) => format!("'{}' does not belong here", c.escape_debug()),
    }
}

fn binary(operator: Binary, a: Formula, b: Formula) -> Parsed<Formula> {
    Ok(Formula::Binary(operator, Box::new([a, b])))
}

fn token<'i, T>(
    parser: impl ModalParser<&'i str, T, EmptyError>,
) -> impl ModalParser<&'i str, T, EmptyError> {
    preceded(multispace0, parser)
}

fn whole(input: &mut &str, variable: Lookup) -> Parsed<Formula> {
    let minus = || one_of(['-', '−', '–']);
    expression(token(|input: &mut &str| operand(input, variable)))
        .prefix(token(alt((
            minus().value(Prefix(5, |_, a| Ok(Formula::Call(&NEGATE, Box::new(a))))),
            '+'.value(Prefix(5, |_, a| Ok(a))),
        ))))
        .postfix(token(alt((
            '²'.value(Postfix(9, |_, a| {
                binary(Binary::Power, a, Formula::Number(2.0))
            })),
            '³'.value(Postfix(9, |_, a| {
                binary(Binary::Power, a, Formula::Number(3.0))
            })),
        ))))
        .infix(token(alt((
            alt(("^", "**")).value(Infix::Right(7, |_, a, b| binary(Binary::Power, a, b))),
            one_of(['*', '×', '·']).value(Infix::Left(3, |_, a, b| binary(Binary::Multiply, a, b))),
            '/'.value(Infix::Left(3, |_, a, b| binary(Binary::Divide, a, b))),
            '+'.value(Infix::Left(1, |_, a, b| binary(Binary::Add, a, b))),
            minus().value(Infix::Left(1, |_, a, b| binary(Binary::Subtract, a, b))),
        ))))
        .parse_next(input)
}

fn operand(input: &mut &str, variable: Lookup) -> Parsed<Formula> {
    let inner = |input: &mut &str| whole(input, variable);
    let bracketed = || cut_err(delimited(token('('), inner, token(')')));
    let start = *input;
    let Ok(word) = name(input) else {
        *input = start;
        return match input.starts_with('(') {
            true => bracketed().parse_next(input),
            false => preceded(peek(one_of(('0'..='9', '.'))), float)
                .map(Formula::Number)
                .parse_next(input),
        };
    };
    if let Some(index) = variable(word) {
        Ok(Formula::Variable(index))
    } else if let Some(function) = FUNCTIONS.iter().find(|function| function.name == word) {
        bracketed()
            .map(|argument| Formula::Call(function, Box::new(argument)))
            .parse_next(input)
    } else if let Some((_, operator)) = PAIRS.iter().find(|(name, _)| *name == word) {
        let (a, _, b) = cut_err(delimited(
            token('('),
            (inner, token(','), inner),
            token(')'),
        ))
        .parse_next(input)?;
        binary(*operator, a, b)
    } else if matches!(word, "pi" | "π" | "e") {
        Ok(Formula::Number(if word == "e" {
            std::f64::consts::E
        } else {
            std::f64::consts::PI
        }))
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
