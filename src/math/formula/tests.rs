use std::sync::Arc;

use proptest::prelude::*;

use super::functions::FUNCTIONS;
use super::{DEEPEST_NESTING, MOST_CHARACTERS};
use super::{Equation, Formula, Input, Order};
use crate::math::enclosure::Enclosure;
use crate::request::error::Result;
use crate::request::field::Field;
use crate::testing::{assert_near, seeded};

/// a and b are parameters; x and y are columns.
fn binding(name: &str) -> Option<Input> {
    match name {
        "a" => Some(Input::Parameter(0)),
        "b" => Some(Input::Parameter(1)),
        "x" => Some(Input::Column(0)),
        "y" => Some(Input::Column(1)),
        _ => None,
    }
}

fn over(text: &str, x: &[f64], y: &[f64]) -> Result<Equation> {
    let columns = vec![Arc::new(x.to_vec()), Arc::new(y.to_vec())];
    Formula::parse(text, Field::Function)?.equation(&binding, 2, columns)
}

const X: [f64; 5] = [0.0, 0.5, 1.25, 2.0, 3.5];
const Y: [f64; 5] = [1.0, 0.25, -2.0, 3.0, 1.5];

fn equation(text: &str) -> Result<Equation> {
    over(text, &X, &Y)
}

fn numbers(text: &str, order: Order, point: [f64; 2]) -> Vec<f64> {
    equation(text)
        .unwrap()
        .evaluator(order)
        .numbers(&point, None)
}

fn value(text: &str, point: [f64; 2]) -> f64 {
    numbers(text, Order::Value, point)[0]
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
    for (text, expected) in cases {
        assert_eq!(value(text, [2.0, 3.0]), expected, "{text}");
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
        ("sin a", 5, "write sin(…)"),
        ("a*exp", 3, "write exp(…)"),
        ("sum(x) + a*y", 12, "inside mean"),
        ("J = a", 3, "follows the ="),
    ];
    for (text, character, cause) in cases {
        let error = equation(text).unwrap_err();
        let message = error.to_string();
        assert!(
            message.contains(&format!("character {character}:")),
            "{message}"
        );
        assert!(message.contains(cause), "{message}");
        assert_eq!(error.field(), Some(Field::Function));
    }
}

#[test]
fn names_come_in_order_of_first_appearance() {
    let names = |text| {
        Formula::parse(text, Field::Model)
            .unwrap()
            .names()
            .join(" ")
    };
    assert_eq!(names("v*e^(-k*x)/(2*pi + v)"), "v k x");
    assert_eq!(names("c*x^2 + d*x + e"), "c x d e");
}

#[test]
fn the_longest_and_deepest_formulas_fit_the_stack() {
    // Unoptimised frames are large, so this takes a main thread's stack rather than a test's.
    let thread = std::thread::Builder::new().stack_size(8 << 20);
    thread
        .spawn(use_the_deepest_formulas)
        .unwrap()
        .join()
        .unwrap();
}

fn use_the_deepest_formulas() {
    let nested = |depth: usize| format!("{}a{}", "(".repeat(depth), ")".repeat(depth));
    assert_eq!(value(&nested(DEEPEST_NESTING), [2.0, 0.0]), 2.0);
    assert!(equation(&nested(DEEPEST_NESTING + 1)).is_err());

    let negated = "-".repeat(MOST_CHARACTERS - 1) + "a";
    assert_eq!(
        numbers(&negated, Order::Gradient, [2.0, 0.0]),
        [-2.0, -1.0, 0.0]
    );
    let tower = "a".to_owned() + &"²".repeat(MOST_CHARACTERS - 1);
    assert_eq!(value(&tower, [1.0, 0.0]), 1.0);
    let formula = Formula::parse(&tower, Field::Function).unwrap();
    assert!(formula.latex(&|_| None).contains('a'));

    let long = format!("sum((a*x{})^2)", "+b".repeat(MOST_CHARACTERS / 2 - 6));
    let condensed = equation(&long).unwrap().condensed().evaluator(Order::Value);
    assert_near(condensed.numbers(&[1.0, 0.0], None)[0], 18.0625, 1e-14);
}

#[test]
fn first_and_second_derivatives_match_differences() {
    const STEP: f64 = 1e-6;
    let calls = FUNCTIONS
        .iter()
        .map(|function| format!("a*{}(a*b)", function.name));
    let others = [
        "a^b",
        "(-a)^3",
        "b/a",
        "min(a, b)*max(a^2, b)",
        "sum(x^a*b)",
        "ln(mean((y - a*x - mean(y*b - a*x))^2))",
    ];
    for text in calls.chain(others.map(str::to_owned)) {
        let exact = numbers(&text, Order::Hessian, [0.6, 0.7]);
        for axis in 0..2 {
            let [ahead, behind] = [STEP, -STEP].map(|step| {
                let mut point = [0.6, 0.7];
                point[axis] += step;
                numbers(&text, Order::Gradient, point)
            });
            for (output, slope) in [(0, 1 + axis), (1, 3 + axis), (2, 5 + axis)] {
                let difference = (ahead[output] - behind[output]) / (2.0 * STEP);
                assert!(
                    (exact[slope] - difference).abs() < 1e-7,
                    "{text}: {exact:?}"
                );
            }
        }
    }
}

#[test]
fn what_does_not_move_adds_no_slope() {
    assert_eq!(
        numbers("sqrt(a^2 + b^2)", Order::Gradient, [0.0; 2]),
        [0.0; 3]
    );
    assert_eq!(
        numbers("1/(1 + exp(a))", Order::Gradient, [900.0, 0.0]),
        [0.0; 3]
    );
    let hill = numbers("sum((x/a)^b)", Order::Gradient, [2.0, 0.5]);
    assert!(hill.iter().all(|number| number.is_finite()), "{hill:?}");
}

#[test]
fn no_simplification_hides_a_gap() {
    for text in [
        "0*ln(a)",
        "ln(a) - ln(a)",
        "sqrt(a)^0",
        "max(1, sqrt(a))",
        "sum(0*x*ln(a))",
    ] {
        assert!(value(text, [-1.0, 0.0]).is_nan(), "{text}");
        let condensed = equation(text).unwrap().condensed().evaluator(Order::Value);
        assert!(condensed.numbers(&[-1.0, 0.0], None)[0].is_nan(), "{text}");
    }
}

/// Ordinary numbers of every size, and all the special ones.
fn awkward_numbers() -> Vec<f64> {
    let mut numbers = vec![
        0.0, 1.0, 2.0, 3.0, 5e-324, 709.7, 709.9, 744.0, 746.0, 1e300,
    ];
    numbers.extend([f64::MAX, f64::INFINITY, f64::NAN]);
    numbers.extend((-400..400).map(|step| 1.0731f64.powi(step)));
    numbers.extend(numbers.clone().into_iter().map(|number| -number));
    numbers
}

fn agree(found: f64, expected: f64, tolerance: f64) -> bool {
    let is_near = (found - expected).abs() <= tolerance * expected.abs() + 1e-300;
    found == expected || found.is_nan() && expected.is_nan() || is_near && expected.is_finite()
}

#[test]
fn vector_lanes_agree_with_libm() {
    let arguments = awkward_numbers();
    let mut values = arguments.clone();
    for function in &FUNCTIONS {
        (function.lanes)(&arguments, &mut values);
        for (&x, &found) in arguments.iter().zip(&values) {
            let expected = (function.value)(x);
            assert!(
                agree(found, expected, 1e-15),
                "{}({x:e}) = {found:e}",
                function.name
            );
        }
    }
    let power = super::Operator::Power;
    for exponent in [
        0.0,
        1.0,
        3.0,
        -2.0,
        7.0,
        0.5,
        -1.3,
        40.0,
        f64::INFINITY,
        f64::NAN,
    ] {
        power.lanes(&arguments, &vec![exponent; arguments.len()], &mut values);
        for (&x, &found) in arguments.iter().zip(&values) {
            let expected = power.value(x, exponent);
            assert!(
                agree(found, expected, 3e-13),
                "{x:e}^{exponent} = {found:e}"
            );
        }
    }
}

#[test]
fn sums_follow_their_definition_on_many_rows_and_on_batches() {
    let x: Vec<f64> = (0..20_001).map(|row| f64::from(row).sqrt()).collect();
    let term = |x: f64| (0.3 * x).sin() + 2.0;
    let evaluator = over("sum(sin(a*x) + b)", &x, &x)
        .unwrap()
        .evaluator(Order::Value);
    let whole: f64 = x.iter().map(|&x| term(x)).sum();
    assert_near(evaluator.numbers(&[0.3, 2.0], None)[0], whole, 1e-13);
    let estimate = (term(x[7]) + term(x[19_000])) / 2.0 * 20_001.0;
    assert_near(
        evaluator.numbers(&[0.3, 2.0], Some(&[7, 19_000]))[0],
        estimate,
        1e-14,
    );
}

#[test]
fn squares_of_linear_terms_and_usual_likelihoods_need_no_rows() {
    for text in [
        "mean((a + b*x - y)^2)/2",
        "sum((y - exp(a)*x/(1 + x) - a*b)^2)",
        "sum(ln(b) + (y - a)^2/(2*b^2))",
        "sum(((y - a)/b)^2)",
        "-sum(x*ln(a) - a)",
        "sum((a*sin(2*pi*(x - b)/12) - y)^2)",
    ] {
        assert!(
            equation(text).unwrap().condensed().columns().is_empty(),
            "{text}"
        );
    }
    let saturation = equation("sum((a*x/(b + x) - y)^2)").unwrap();
    assert!(
        saturation
            .with_fixed(&[1.0, 2.0], &[0])
            .condensed()
            .columns()
            .is_empty()
    );
}

#[test]
fn only_the_columns_in_use_are_kept() {
    assert_eq!(
        equation("sum(abs(y - a))").unwrap().columns(),
        [Arc::new(Y.to_vec())]
    );
}

#[test]
fn latex_has_the_brackets_that_it_needs() {
    let cases = [
        ("a*exp(-k*x)", "a e^{-k x}"),
        ("v_max*x/(K + x)", r"\frac{v_{\text{max}} x}{K + x}"),
        ("a - (b - c)*2", r"a - (b - c) \cdot 2"),
        (
            "(-a)^2 + (a^b)^c - -b1",
            "(-a)^{2} + (a^{b})^{c} - (-b_{1})",
        ),
        ("-(a + b)*e^(-x/(2*tau))", "-(a + b) e^{-x/(2 τ)}"),
        (
            "sin(1/x)*rate",
            r"\sin\left(\frac{1}{x}\right) \cdot \text{rate}",
        ),
        ("2.5e-9^a", r"(2.5 \times 10^{-9})^{a}"),
    ];
    for (text, expected) in cases {
        assert_eq!(
            Formula::parse(text, Field::Model).unwrap().latex(&|_| None),
            expected
        );
    }
    let fitted = Formula::parse("x*a + a*x - a", Field::Model).unwrap();
    let latex = fitted.latex(&|name| (name == "a").then(|| "-2".to_owned()));
    assert_eq!(latex, "x (-2) -2 x - (-2)");
}

/// Fully bracketed text, with its value at a = 2.
fn arithmetic() -> impl Strategy<Value = (String, f64)> {
    let leaf = prop_oneof![
        Just(("a".to_owned(), 2.0)),
        (0..9u8).prop_map(|n| (n.to_string(), f64::from(n)))
    ];
    leaf.prop_recursive(6, 40, 2, |inner| {
        (inner.clone(), 0..3usize, inner).prop_map(|((x, u), operator, (y, v))| {
            let text = format!("({x} {} {y})", ["+", "-", "*"][operator]);
            (text, [u + v, u - v, u * v][operator])
        })
    })
}

/// Terms for a sum, made of `leaves` and of forms in which # is a smaller term.
fn terms(forms: Vec<String>) -> impl Strategy<Value = String> {
    let leaf =
        proptest::sample::select(&["a", "b", "x", "y", "2", "0.3"][..]).prop_map(str::to_owned);
    leaf.prop_recursive(4, 16, 2, move |inner| {
        let form = proptest::sample::select(forms.clone());
        (form, inner.clone(), inner).prop_map(|(form, first, second)| {
            format!(
                "({})",
                form.replacen('#', &first, 1).replacen('#', &second, 1)
            )
        })
    })
}

fn smooth_terms() -> impl Strategy<Value = String> {
    let forms = [
        "#+#",
        "#-#",
        "#*#",
        "#/(2+#^2)",
        "-#",
        "#^2",
        "sin(#)",
        "cos(#-#)",
        "#-mean(#)",
    ];
    terms(forms.map(str::to_owned).to_vec())
}

fn any_terms() -> impl Strategy<Value = String> {
    let mut forms: Vec<String> = FUNCTIONS
        .iter()
        .map(|function| format!("{}(#)", function.name))
        .collect();
    for _ in 0..3 {
        forms.extend(
            [
                "#+#", "#-#", "#*#", "#/#", "#^#", "#^3", "min(#,#)", "max(#,#)",
            ]
            .map(str::to_owned),
        );
    }
    terms(forms)
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn generated_expressions_keep_their_value((text, expected) in arithmetic()) {
        prop_assert_eq!(value(&text, [2.0, 0.0]), expected);
    }

    #[test]
    fn any_text_parses_or_is_pointed_at(text in "([abx1.e()+*/^, θ²-]|sin|max|sum){0,20}") {
        prop_assert!(equation(&text).err().is_none_or(|error| error.to_string().ends_with('^')));
    }

    #[test]
    fn condensing_keeps_the_value(term in smooth_terms(), a in -2.0..2.0, b in -2.0..2.0) {
        for text in [format!("sum({term})"), format!("sum({term}^2)")] {
            let whole = equation(&text).unwrap();
            let expected = whole.evaluator(Order::Value).precise_numbers(&[a, b])[0];
            let line = whole.condensed().with_fixed(&[a, b], &[0]).condensed();
            for found in [
                whole.condensed().evaluator(Order::Value).numbers(&[a, b], None)[0],
                line.evaluator(Order::Value).numbers(&[a], None)[0],
            ] {
                prop_assert!((found - expected).abs() < 1e-10 * (1.0 + expected.abs()), "{}", text);
            }
        }
    }

    #[test]
    fn enclosures_hold_values_and_mean_slopes(
        term in any_terms(),
        from in -3.0..3.0f64,
        width in 0.01..2.0f64,
        b in -3.0..3.0f64,
    ) {
        let evaluator = equation(&format!("sum({term})")).unwrap().evaluator(Order::Gradient);
        let bounds = evaluator.enclosures(&[Enclosure::new(from, from + width), Enclosure::exact(b)]);
        let holds = |bound: Enclosure, number: f64, size: f64| {
            !number.is_finite() || bound.low() - 1e-9 * size <= number && number <= bound.high() + 1e-9 * size
        };
        let [first, last] = [from, from + width].map(|a| evaluator.precise_numbers(&[a, b])[0]);
        if bounds[0].is_continuous() {
            let size = 1.0 + first.abs() + last.abs();
            prop_assert!(holds(bounds[0], first, size) && holds(bounds[0], last, size));
            prop_assert!(holds(bounds[1], (last - first) / width, size));
        }
    }
}
