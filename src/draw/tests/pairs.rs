//! Requests that give each pair of options, on a seeded choice of cost.

use super::{of_example, of_formula, of_rows};
use crate::Figure;
use crate::request::{
    Complexity, Example, Holdout, Mark, Panel, Penalty, Request, Scale, Source, Theme,
};

type Change = fn(&mut Request);

/// A request, with the names of what went into it.
pub struct Case {
    pub name: String,
    pub request: Request,
}

fn parsed<T: std::str::FromStr<Err = crate::Error>>(items: &[&str]) -> Vec<T> {
    items.iter().map(|item| item.parse().unwrap()).collect()
}

/// Each has two parameters to sweep, and a point that lies in its view.
fn costs() -> Vec<(&'static str, Request, [f64; 2])> {
    let decay = (0..12)
        .map(f64::from)
        .map(|x| [x, 9.0 * (-0.3 * x).exp() + 0.2 * (7.0 * x).sin()]);
    let mut model = of_rows(decay);
    model.cost.model = Some("a*exp(-k*x)".to_owned());
    let mut classes = of_example(Example::Exams);
    classes.cost.losses = parsed(&["logistic"]);
    let wells = of_formula("(a^2 - 1)^2 + 0.4*a + b^2 + 1", ["a=-2:2", "b=-1.5:1.5"]);
    vec![
        ("lesson", Request::default(), [0.4, 0.7]),
        ("rents", of_example(Example::Rents), [300.0, 8.0]),
        ("signals", of_example(Example::Signals), [1.5, 0.5]),
        ("classes", classes, [-2.0, 0.5]),
        ("model", model, [7.0, 0.35]),
        ("wells", wells, [0.3, 0.9]),
    ]
}

const OPTIONS: &[(&str, Change)] = &[
    ("losses", |it| {
        it.cost.losses = parsed(&["squared", "absolute", "huber"])
    }),
    ("ridges", |it| {
        it.cost.penalties = vec![Penalty::Ridge(1.0), Penalty::Ridge(30.0)]
    }),
    ("lasso", |it| it.cost.penalties = vec![Penalty::Lasso(5.0)]),
    ("scales", |it| {
        it.cost.scales = vec![Scale::None, Scale::Standard]
    }),
    ("functions", |it| {
        it.cost.compared_functions = vec!["bowl: a^2 + 2*b^2".to_owned()]
    }),
    ("fixed values", |it| {
        it.sweep.fixed = parsed(&["theta0=0,1"])
    }),
    ("bound", |it| it.cost.bounds = parsed(&["a=0.2:8"])),
    ("degrees", |it| it.cost.degrees = vec![1, 3]),
    ("constraint", |it| {
        it.cost.constraint = true;
        if it.cost.penalties.is_empty() {
            it.cost.penalties = vec![Penalty::Lasso(35.0)];
        }
    }),
    ("holdout", |it| it.cost.holdout = Some(Holdout::Share(0.3))),
    ("sigma", |it| it.table.sigma = "0.5".parse().ok()),
    ("profile", |it| it.cost.profile = true),
    ("confidence", |it| it.cost.confidence = vec![68.27, 95.0]),
    ("ridge axis", |it| {
        it.cost.holdout = Some(Holdout::Share(0.3));
        it.cost.complexities = vec![Complexity::Ridge("0.1:100".parse().unwrap())];
    }),
    ("descent", |it| it.descent.rates = parsed(&["auto"])),
    ("optimizers", |it| {
        it.descent.optimizers = parsed(&["gd@auto", "momentum@auto", "adam@auto"]);
        it.descent.iterations = Some(20);
    }),
    ("history", |it| {
        it.descent.rates = parsed(&["auto"]);
        it.look.panels.push(Panel::History);
    }),
    ("fit", |it| it.look.panels.insert(0, Panel::Fit)),
    ("curve", |it| {
        it.sweep.ranges.truncate(1);
        it.look.panels.push(Panel::Curve);
    }),
    ("contour", |it| it.look.panels.push(Panel::Contour)),
    ("surface", |it| it.look.panels.push(Panel::Surface)),
    ("split", |it| it.look.split = true),
    ("log", |it| it.look.log = true),
    ("relative", |it| it.look.relative = true),
    ("maximize", |it| {
        if let Source::Formula(text) = &mut it.source {
            *text = format!("4 - ({text})");
        }
        it.cost.maximize = true;
    }),
    ("log axis", |it| {
        it.sweep.ranges.truncate(1);
        it.sweep.ranges.push("0.01:20:log".parse().unwrap());
    }),
    ("tangents", |it| it.look.tangents = true),
    ("curvature", |it| it.look.curvature = true),
    ("overlay", |it| it.look.overlays.push("limit: 1".to_owned())),
    ("region", |it| {
        it.look.overlays.push("theta0 + theta1 <= 1".to_owned())
    }),
    ("no minimum", |it| it.look.hide_minimum = true),
    ("print", |it| it.look.theme = Theme::Print),
    ("small", |it| it.look.size = "12x7cm".parse().unwrap()),
];

/// One case for every `stride`th pair, on the first of the shuffled costs that accepts it.
pub fn cases(stride: usize) -> Vec<Case> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut pairs = Vec::new();
    for (index, second) in OPTIONS.iter().enumerate() {
        pairs.extend(OPTIONS[..index].iter().map(|first| [first, second]));
    }
    let mut costs = costs();
    let mut cases = Vec::new();
    for [(first, change_first), (second, change_second)] in pairs.iter().step_by(stride) {
        random.shuffle(&mut costs);
        let has_mark = random.bool();
        cases.extend(costs.iter().find_map(|(cost, request, point)| {
            let mut request = request.clone();
            change_first(&mut request);
            change_second(&mut request);
            let axes = Figure::new(&request).ok()?.report().costs[0].sweep.len();
            if has_mark && axes > 0 && request.complexity().is_none() {
                request.sweep.marks = vec![Mark::at(point[2 - axes..].to_vec()).unwrap()];
            }
            let name = format!("{cost} with {first} and {second}");
            Some(Case { name, request })
        }));
    }
    // Some pairs, such as two lists, are refused on every cost.
    assert!(
        5 * cases.len() * stride > 4 * pairs.len(),
        "only {} cases were accepted",
        cases.len()
    );
    cases
}
