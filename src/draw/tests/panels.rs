//! Curves, fits and histories, read back in the units of their axes.

use kurbo::{PathEl, Point};

use super::{Picture, of_example, of_rows};
use crate::draw::scene::{Color, Shape};
use crate::math::grid::Pair;
use crate::request::{Complexity, Example, Holdout, Panel, Points, Request, Source};

/// The unbroken lines of one colour in the first panel.
fn strokes(picture: &Picture, color: Color) -> Vec<Vec<Pair>> {
    let mut strokes: Vec<Vec<Pair>> = Vec::new();
    for shape in &picture.shapes {
        if let Shape::Path { path, pen, .. } = shape
            && pen.is_some_and(|pen| pen.color == color)
        {
            for element in path.elements() {
                if let PathEl::MoveTo(_) = element {
                    strokes.push(Vec::new());
                }
                let point = element.end_point().map(|at| picture.read(0, at));
                strokes.last_mut().unwrap().extend(point);
            }
        }
    }
    strokes
}

/// The best fit's lines, without its swatch in the legend.
fn best_fit(picture: &Picture) -> Vec<Vec<Pair>> {
    let mut lines = strokes(picture, picture.palette.best);
    lines.retain(|line| line.len() > 2);
    lines
}

fn curve_of(formula: &str, range: &str) -> Vec<Vec<Pair>> {
    let mut request = Request {
        source: Source::Formula(formula.to_owned()),
        ..Default::default()
    };
    request.sweep.ranges = vec![range.parse().unwrap()];
    let picture = Picture::of(&request);
    strokes(&picture, picture.palette.curve)
}

fn fit_of(rows: impl IntoIterator<Item = Pair>) -> Request {
    let mut request = of_rows(rows);
    request.look.panels = vec![Panel::Fit];
    request
}

#[test]
fn a_kink_between_samples_is_sharp() {
    // The peak is at no minimum, and at no point of the sweep.
    let line = curve_of("max(a/2 + 0.1, 1 - 40*abs(a - 0.3137))", "a=-2:2").concat();
    let line: Vec<Pair> = line.into_iter().filter(|[a, _]| *a < 1.0).collect();
    let peak = line.iter().map(|[_, cost]| *cost).fold(0.0, f64::max);
    assert!((peak - 1.0).abs() < 2e-3, "{peak}");
}

#[test]
fn a_curve_is_broken_at_each_jump_and_pole_and_nowhere_else() {
    assert_eq!(curve_of("floor(a)", "a=0.5:3.6").len(), 4);
    assert_eq!(curve_of("1/(a - 0.3137)", "a=-2:2").len(), 2);
    assert_eq!(curve_of("tanh(100000*(a - 0.3137))", "a=-2:2").len(), 1);
}

#[test]
fn a_curve_runs_to_the_end_of_its_domain() {
    let line = curve_of("-sqrt(1 - a^2)", "a=-1.37:1.53").concat();
    for [value, cost] in [line[0], line[line.len() - 1]] {
        assert!((value.abs() - 1.0).abs() < 1e-3 && cost.abs() < 5e-3);
    }
}

#[test]
fn a_model_is_drawn_on_either_side_of_its_pole() {
    let hyperbola = |x: f64| 3.0 / (x - 0.25);
    let mut request = fit_of([-2.0, -1.0, -0.5, 1.0, 1.5, 2.5].map(|x| [x, hyperbola(x)]));
    request.cost.model = Some("a/(x - 0.25)".to_owned());
    let branches = best_fit(&Picture::of(&request));
    assert_eq!(branches.len(), 2);
    for [x, y] in branches.concat() {
        assert!((y - hyperbola(x)).abs() < 0.02, "{x}, {y}");
    }
}

#[test]
fn a_wild_polynomial_leaves_the_frame_to_the_data() {
    let xs = [0.0, 0.02, 0.05, 0.07, 0.1, 0.5, 0.9, 0.93, 1.0];
    let mut request = fit_of((0..).zip(xs).map(|(row, x)| [x, f64::from(row % 2)]));
    request.cost.degrees = vec![1, 8];
    let picture = Picture::of(&request);
    let area = picture.areas()[0];
    let [top, bottom] = [area.y0, area.y1].map(|y| picture.read(0, Point::new(0.0, y))[1]);
    assert!((1.0..1.3).contains(&top) && (-0.3..0.0).contains(&bottom));
    assert!(strokes(&picture, picture.palette.cost(1, 1.0).color).len() > 2);
}

#[test]
fn each_of_two_hundred_rows_has_a_bar_to_the_line() {
    // Rows come in pairs about y = 2x, which is therefore the best fit.
    let rows = (0..100)
        .map(f64::from)
        .flat_map(|x| [[x, 2.0 * x + 9.0], [x, 2.0 * x - 9.0]]);
    let picture = Picture::of(&fit_of(rows));
    let bars = strokes(&picture, picture.palette.best.with_opacity(0.7));
    assert_eq!(bars.len(), 200);
    for bar in bars {
        let [[x, datum], [_, fitted]] = [bar[0], bar[1]];
        assert!((fitted - 2.0 * x).abs() < 0.1 && ((datum - fitted).abs() - 9.0).abs() < 0.1);
    }
}

#[test]
fn a_curved_boundary_lies_where_the_classes_are_equally_likely() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut rows = Vec::new();
    for _ in 0..150 {
        let [u, v] = [(); 2].map(|()| 2.0 * random.f64() - 1.0);
        rows.push(vec![u, v, f64::from(u.hypot(v) + 0.4 * random.f64() < 0.8)]);
    }
    let mut request = fit_of([[0.0; 2], [1.0; 2]]);
    request.source = Source::Points(Points::new(rows).unwrap());
    request.cost.losses = vec!["logistic".parse().unwrap()];
    request.cost.degrees = vec![2];
    let picture = Picture::of(&request);
    let theta = &picture.analysis.studies[0].minima.marked().unwrap().theta;
    let [ring] = &best_fit(&picture)[..] else {
        panic!("the boundary is one line");
    };
    assert_eq!(ring.first(), ring.last());
    for &[u, v] in ring {
        let monomials = [1.0, u, v, u * u, u * v, v * v];
        let score: f64 = monomials
            .iter()
            .zip(theta)
            .map(|(x, weight)| x * weight)
            .sum();
        assert!(score.abs() < 0.02, "{score}");
    }
}

/// Whether the history of a descent on (a² + `steepness` b²)/2 has an inset with this in its title.
fn has_inset(steepness: f64, rate: &str, iterations: usize, title: &str) -> bool {
    let formula = format!("(a^2 + {steepness}*b^2)/2");
    let mut request = super::of_formula(&formula, ["a=-2:2", "b=-2:2"]);
    request.descent.rates = vec![rate.parse().unwrap()];
    request.descent.start = Some("1,1".parse().unwrap());
    request.descent.iterations = Some(iterations);
    request.look.panels = vec![Panel::History];
    !Picture::of(&request).find(title).is_empty()
}

#[test]
fn a_history_magnifies_only_what_its_axes_flatten() {
    // The first step removes b's share of J, and a then decays by 1% a step.
    assert!(has_inset(100.0, "0.01", 400, "steps 1 to 400"));
    assert!(has_inset(1.0, "0.5", 1000, "steps 0 to 10"));
    assert!(!has_inset(1.0, "0.05", 100, "steps"));
}

fn classes_of(rows: &[&[f64]], losses: &[&str]) -> Request {
    let mut request = fit_of([[0.0; 2], [1.0; 2]]);
    let rows = rows.iter().map(|row| row.to_vec()).collect();
    request.source = Source::Points(Points::new(rows).unwrap());
    request.cost.losses = losses.iter().map(|loss| loss.parse().unwrap()).collect();
    request
}

/// The longest line of one of several costs, which leaves out its swatch in the legend.
fn fit_of_cost(picture: &Picture, index: usize) -> Vec<Pair> {
    let lines = strokes(picture, picture.palette.cost(index, 1.0).color);
    let length = |line: &Vec<Pair>| {
        Point::new(line[0][0], line[0][1])
            .distance(Point::new(line[line.len() - 1][0], line[line.len() - 1][1]))
    };
    lines
        .into_iter()
        .max_by(|a, b| length(a).total_cmp(&length(b)))
        .unwrap()
}

#[test]
fn a_regression_beside_a_sigmoid_stays_a_line() {
    // Least squares gives y = 0.2 + 0.2x.
    let rows: [&[f64]; 4] = [&[0.0, 0.0], &[1.0, 1.0], &[2.0, 0.0], &[3.0, 1.0]];
    let picture = Picture::of(&classes_of(&rows, &["squared", "logistic"]));
    for [x, y] in fit_of_cost(&picture, 0) {
        assert!((y - (0.2 + 0.2 * x)).abs() < 1e-3, "{x}, {y}");
    }
    assert!(picture.find("Polynomial").is_empty());
}

#[test]
fn a_regression_parts_the_classes_where_it_predicts_a_half() {
    let rows = [0.0, 1.0].map(|v| [[0.0, v, 0.0], [1.0, v, 1.0], [2.0, v, 0.0], [3.0, v, 1.0]]);
    let rows: Vec<&[f64]> = rows.as_flattened().iter().map(|row| &row[..]).collect();
    let picture = Picture::of(&classes_of(&rows, &["squared", "logistic"]));
    for [u, _] in fit_of_cost(&picture, 0) {
        assert!((u - 1.5).abs() < 1e-2, "{u}");
    }
}

#[test]
fn separable_classes_are_drawn_separated() {
    // The gap is far from the middle of the data.
    let xs = [1.0, 2.0, 3.0, 4.0, 5.0, 5.5, 12.0, 15.0, 20.0];
    let mut request = fit_of(xs.map(|x| [x, f64::from(x > 5.0)]));
    request.cost.losses = vec!["logistic".parse().unwrap()];
    let steepest = best_fit(&Picture::of(&request)).concat();
    assert!(steepest.len() > 10);
    for [x, chance] in steepest {
        assert!((x > 5.0 || chance < 0.5) && (x < 5.5 || chance > 0.5));
    }
}

#[test]
fn a_separating_fit_is_drawn_beside_those_that_have_a_minimum() {
    let xs = [-3.0, -2.0, -1.0, 0.0, 1.0, 2.0, 3.0];
    let mut request = fit_of(xs.map(|x: f64| [x, f64::from(x.abs() < 1.5)]));
    request.cost.losses = vec!["logistic".parse().unwrap()];
    request.cost.degrees = vec![1, 2];
    let bump = fit_of_cost(&Picture::of(&request), 1);
    assert!(bump.len() > 10);
    for [x, chance] in bump {
        assert!((x.abs() > 1.0 || chance > 0.5) && (x.abs() < 2.0 || chance < 0.5));
    }
}

#[test]
fn a_descent_has_the_colour_of_its_cost() {
    let mut request = fit_of([[0.0, 1.0], [0.3, 0.0], [0.6, 2.0], [1.0, 1.0]]);
    request.cost.degrees = vec![1, 2, 3];
    request.descent.rates = vec!["0.1".parse().unwrap()];
    request.look.panels.push(Panel::History);
    let picture = Picture::of(&request);
    let paths = &picture.spec.panels[1].items.paths;
    for (index, path) in paths.iter().enumerate() {
        assert_eq!(path.pen.color, picture.palette.cost(index, 1.0).color);
    }
    assert_eq!(paths.len(), 3);
}

#[test]
fn downhill_from_a_kink_runs_along_it() {
    // Along b the slope is −0.5 ± 1, so J rises both ways.
    let request = super::of_formula("a^2 + abs(b) - b/2", ["a=-2:2", "b=-2:2"]);
    let analysis = super::analyse(&request).unwrap();
    assert_eq!(analysis.studies[0].gradient(&[1.0, 0.0]), [2.0, 0.0]);
    assert_eq!(analysis.studies[0].gradient(&[1.0, 1.0]), [2.0, 0.5]);
}

#[test]
fn a_history_alone_says_all_that_is_held() {
    let mut request = of_rows([[0.0, 1.0], [0.3, 0.0], [0.6, 2.0], [1.0, 1.0], [1.2, 3.0]]);
    request.cost.degrees = vec![1, 3];
    request.descent.rates = vec!["0.1".parse().unwrap()];
    request.sweep.parameters = vec!["theta0".to_owned(), "theta1".to_owned()];
    request.look.panels = vec![Panel::History];
    assert_eq!(Picture::of(&request).find("held").len(), 1);
}

#[test]
fn a_history_beside_unpenalised_contours_says_that_it_is_penalised() {
    let mut request = super::of_example(crate::request::Example::Signals);
    request.cost.penalties = vec![crate::request::Penalty::Lasso(35.0)];
    request.cost.constraint = true;
    request.descent.rates = vec!["auto".parse().unwrap()];
    request.look.panels = vec![Panel::Contour, Panel::History];
    let panels = Picture::of(&request).spec.panels;
    assert!(
        panels[1].axes[1]
            .titles
            .iter()
            .all(|title| title.starts_with("penalised"))
    );
}

#[test]
fn a_hidden_minimum_leaves_the_predictions_without_its_numbers() {
    let mut request = of_example(Example::Signals);
    request.look.panels = vec![Panel::Fit];
    request.look.hide_minimum = true;
    let picture = Picture::of(&request);
    let dots = picture
        .shapes
        .iter()
        .filter(|shape| matches!(shape, Shape::Dots { .. }));
    assert_eq!(dots.count(), 1);
    assert!(picture.find("J").is_empty() && picture.find("best").is_empty());
}

#[test]
fn the_chosen_fit_has_one_entry_beside_a_validation_curve() {
    let mut request = of_example(Example::Signals);
    request.look.panels = vec![Panel::Fit, Panel::Curve];
    request.cost.holdout = Some(Holdout::Share(0.3));
    request.cost.complexities = vec![Complexity::Ridge("0.1:100".parse().unwrap())];
    assert!(Picture::of(&request).find("best fit").is_empty());
}
