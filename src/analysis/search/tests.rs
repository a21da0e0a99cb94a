use std::sync::Arc;

use fastrand::Rng;

use super::bounds::Bounds;
use super::{Optimality, SearchResult};
use crate::cost::{Cost, Domain, Function, FunctionName, Slice};
use crate::math::enclosure::Enclosure;
use crate::math::formula::{Formula, Input};
use crate::math::grid::{Grid, Linspace};
use crate::math::progress::Progress;
use crate::request::field::Field;
use crate::request::{Closure, Interval};

const NAMES: [&str; 2] = ["a", "b"];
const FUNCTIONS: &str = "abs sqrt erf lgamma exp ln log2 log10 sin cos tan asin acos atan sinh cosh tanh \
                         sigmoid softplus relu sign floor ceil";

fn slice_of(cost: Cost, axes: usize) -> Slice {
    cost.slice(&vec![0.0; axes], &Vec::from_iter(0..axes))
}

fn typed(text: &str, axes: usize) -> Slice {
    let formula = Formula::parse(text, Field::Function).unwrap();
    let binding = |name: &str| NAMES.iter().position(|&known| known == name);
    let function = Function::new(
        FunctionName {
            given: None,
            formula: formula.clone(),
        },
        &formula,
        &|name| binding(name).map(Input::Parameter),
        Vec::new(),
        vec![None; axes],
        Domain::default(),
    );
    slice_of(Arc::new(function.unwrap()), axes)
}

fn result(slice: &Slice, from: f64, to: f64) -> SearchResult {
    let axis = Linspace {
        interval: Interval::new(from, to).unwrap(),
        steps: 41,
    };
    let grid = Grid::sweep(slice, &vec![axis; slice.moving.len()], &Progress::default());
    SearchResult::for_function(slice, &grid)
}

fn formula(random: &mut Rng, axes: usize, depth: usize) -> String {
    if depth == 0 {
        let name = NAMES[random.usize(..axes)];
        let number = f64::from(random.i8(-30..30)) / 10.0;
        return match random.u8(..4) {
            0 => format!("({number})"),
            1 => name.to_owned(),
            2 => format!("({number}*{name})"),
            _ => format!("({name} + {number})"),
        };
    }
    let first = formula(random, axes, depth - 1);
    let other_depth = random.usize(..depth);
    let second = formula(random, axes, other_depth);
    let functions: Vec<&str> = FUNCTIONS.split_whitespace().collect();
    match random.u8(..12) {
        0 | 1 => format!("({first} + {second})"),
        2 => format!("({first} - {second})"),
        3 => format!("({first}*{second})"),
        4 => format!("({first}/{second})"),
        5 => format!("({first}^{second})"),
        6 => format!("({first}^{})", random.i8(-2..5)),
        7 => format!("{}({first}, {second})", ["min", "max"][random.usize(..2)]),
        _ => format!("{}({first})", functions[random.usize(..functions.len())]),
    }
}

/// Mostly near the view, where formulas have their features, but also whole and of any size.
fn coordinate(random: &mut Rng) -> f64 {
    let signed = 2.0 * random.f64() - 1.0;
    match random.u8(..8) {
        0 => (30.0 * signed).round() / 10.0,
        1 => signed * 10f64.powi(random.i32(-30..=30)),
        2 => 100.0 * signed,
        _ => 5.0 * signed,
    }
}

#[test]
fn a_random_formula_changes_no_faster_than_its_bounds_allow() {
    let mut random = Rng::with_seed(1);
    let mut slopes_checked = 0;
    for _ in 0..1500 {
        let text = formula(&mut random, 2, 3);
        let bounds = Bounds::new(&typed(&text, 2)).unwrap();
        for _ in 0..20 {
            let from = [(); 2].map(|()| coordinate(&mut random));
            let to = from.map(|at| at + random.f64().powi(3));
            let sides = [0, 1].map(|axis| Enclosure::new(from[axis], to[axis]));
            let enclosed = bounds.over(&sides);
            let (first, last) = (bounds.at(&from), bounds.at(&to));
            for end in [first, last].into_iter().filter(|end| end.is_continuous()) {
                assert!((enclosed.cost - end).contains(0.0), "{text} on {sides:?}");
            }
            let Some(gradient) = enclosed.gradient else {
                continue;
            };
            let step = |axis: usize| Enclosure::exact(to[axis]) - Enclosure::exact(from[axis]);
            let change = gradient[0] * step(0) + gradient[1] * step(1);
            assert!((last - first - change).contains(0.0), "{text} on {sides:?}");
            slopes_checked += 1;
        }
    }
    assert!(slopes_checked > 10_000);
}

#[test]
fn nothing_that_is_proved_is_beaten_by_sampling() {
    let mut random = Rng::with_seed(2);
    let mut proved = 0;
    for case in 0..400 {
        let axes = 1 + case % 2;
        // Without a bowl around them, few formulas have a minimum to prove.
        let bowl = ["0.1*a^2", "0.1*(a^2 + b^2)", "0"][[axes - 1, 2][usize::from(case % 5 == 0)]];
        let text = format!("{} + {bowl}", formula(&mut random, axes, 3));
        let slice = typed(&text, axes);
        let lowest = result(&slice, -3.0, 3.1).lowest;
        let Some(lowest) = lowest.filter(|lowest| lowest.optimality == Optimality::Proved) else {
            continue;
        };
        proved += 1;
        let least = slice.value(&lowest.point);
        for _ in 0..3000 {
            let point: Vec<f64> = (0..axes).map(|_| coordinate(&mut random)).collect();
            let cost = slice.value(&point);
            let is_lower = cost < least - 1e-6 * (1.0 + least.abs());
            assert!(!is_lower, "{text} is {cost} at {point:?}, below {lowest:?}");
        }
    }
    assert!(proved > 100, "only {proved} were proved");
}

#[test]
fn a_kink_or_jump_on_the_face_of_a_box_is_not_taken_for_a_slope() {
    // The first halving is at 0, where each of these is lowest.
    for text in [
        "min(abs(a), 1 + (a - 7)^2)",
        "min(sqrt(a), 1 + (a - 7)^2)",
        "min(a - 9*floor(min(a, 0)), 1 + (a - 7)^2)",
    ] {
        let lowest = result(&typed(text, 1), 6.9, 7.1).lowest.unwrap();
        assert!(
            matches!(lowest.optimality, Optimality::LowerExists(_)),
            "{text}"
        );
    }
}

#[test]
fn a_closure_is_never_proved() {
    let closure = Closure(Arc::new(|at: &[f64]| (at[0] - 1.0).powi(2)));
    let slice = slice_of(Arc::new(closure), 1);
    let inside = result(&slice, -2.0, 3.3).lowest.unwrap();
    assert_eq!(inside.point, [1.0]);
    assert_eq!(inside.optimality, Optimality::Undecided);
    assert_eq!(
        result(&slice, 2.0, 3.0).lowest.unwrap().optimality,
        Optimality::Edge
    );
}
