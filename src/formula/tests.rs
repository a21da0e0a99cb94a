use proptest::prelude::*;

use super::{FUNCTIONS, Formula};
use crate::error::Result;
use crate::request::limits;
use crate::testing::{assert_near, seeded};

fn parse(text: &str) -> Result<Formula> {
    Formula::parse(text, &|name| {
        ["a", "b"].iter().position(|known| *known == name)
    })
}

#[test]
fn precedence_is_that_of_mathematics() {
    let cases = [
        ("-a^2", -4.0),
        ("2^3^a", 512.0),
        ("1e-3*a**2", 0.004),
        ("2^-a", 0.25),
        ("8/a/2", 2.0),
        ("b−a−1", 0.0),
        ("-a² + max(a, b)", -1.0),
    ];
    for (text, value) in cases {
        assert_eq!(parse(text).unwrap().value(&[2.0, 3.0]), value, "{text}");
    }
}

#[test]
fn errors_point_at_the_character() {
    let cases = [
        ("a + c", 5, "--range c="),
        ("2a", 2, "operator"),
        ("(a + b", 7, "bracket"),
        ("a + foo(b)", 5, "sqrt"),
        ("a *", 4, "ends"),
    ];
    for (text, character, cause) in cases {
        let message = parse(text).unwrap_err().to_string();
        assert!(
            message.contains(&format!("character {character}:")) && message.contains(cause),
            "{message}"
        );
    }
}

#[test]
fn the_longest_and_deepest_formulas_fit_the_stack() {
    let nested = |depth: usize| format!("{}a{}", "(".repeat(depth), ")".repeat(depth));
    assert_eq!(parse(&nested(limits::NESTING)).unwrap().value(&[2.0]), 2.0);
    assert!(parse(&nested(limits::NESTING + 1)).is_err());
    assert_eq!(
        parse(&("-".repeat(limits::TEXT - 1) + "a"))
            .unwrap()
            .derivative(&[2.0], 0),
        -1.0
    );
}

#[test]
fn derivatives_match_differences() {
    let calls = FUNCTIONS
        .iter()
        .map(|function| format!("{}(a*b)", function.name));
    for text in calls.chain(["a^b", "(-a)^3", "b/a", "min(a, b) - max(a, b)"].map(str::to_owned)) {
        let formula = parse(&text).unwrap();
        let difference =
            (formula.value(&[0.6 + 1e-6, 0.7]) - formula.value(&[0.6 - 1e-6, 0.7])) / 2e-6;
        assert_near(formula.derivative(&[0.6, 0.7], 0), difference, 1e-7);
    }
}

/// Fully bracketed text, with its value at a = 2.
fn expressions() -> impl Strategy<Value = (String, f64)> {
    let leaf = prop_oneof![
        Just(("a".to_owned(), 2.0)),
        (1..9u8).prop_map(|n| (n.to_string(), f64::from(n)))
    ];
    leaf.prop_recursive(6, 40, 2, |inner| {
        (inner.clone(), 0..3usize, inner).prop_map(|((x, u), operator, (y, v))| {
            (
                format!("({x} {} {y})", ["+", "-", "*"][operator]),
                [u + v, u - v, u * v][operator],
            )
        })
    })
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn generated_expressions_keep_their_value((text, value) in expressions()) {
        prop_assert_eq!(parse(&text).unwrap().value(&[2.0]), value);
    }

    #[test]
    fn any_text_parses_or_is_pointed_at(text in "([ab1.e()+*/^, θ²-]|sin|max){0,20}") {
        prop_assert!(parse(&text).err().is_none_or(|error| error.to_string().ends_with('^')));
    }
}
