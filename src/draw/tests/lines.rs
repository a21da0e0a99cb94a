//! Overlays, curvature, arrows and fitted curves, held to their closed forms.

use super::*;
use crate::Figure;
use crate::figure::spec::LineShape;
use crate::request::{Mark, Panel, Theme};

fn polylines(request: &Request) -> Vec<Vec<Pair>> {
    let mut all = Vec::new();
    for line in &Picture::of(request).spec.panels[0].items.lines {
        if let LineShape::Polylines(polylines) = &line.shape {
            all.extend(polylines.iter().cloned());
        }
    }
    all
}

fn of_curve(formula: &str, range: &str) -> Request {
    let mut request = of_formula(formula, [range; 2]);
    request.sweep.ranges.truncate(1);
    request
}

fn with_overlay(mut request: Request, overlay: &str) -> Request {
    request.look.overlays.push(overlay.to_owned());
    request
}

fn bowl() -> Request {
    of_formula("2*a^2 + 2*a*b + b^2", ["a=-2:2", "b=-2:2"])
}

#[test]
fn an_equation_has_no_line_along_its_pole() {
    let branches = polylines(&with_overlay(bowl(), "b = 1/(a - 0.001)"));
    let points = branches.concat();
    assert!(points.iter().any(|at| at[0] < 0.0) && points.iter().any(|at| at[0] > 0.0));
    for [a, b] in points {
        assert!(((a - 0.001) * b - 1.0).abs() < 0.02, "({a}, {b})");
    }
}

#[test]
fn an_inequality_shades_where_it_holds() {
    for (overlay, expected) in [
        ("a^2 + b^2 <= 1", std::f64::consts::PI),
        ("1 > abs(a) + abs(b)", 2.0),
        ("0 <= b <= sqrt(1 - a^2)", std::f64::consts::FRAC_PI_2),
    ] {
        let picture = Picture::of(&with_overlay(bowl(), overlay));
        let LineShape::Shade(outlines) = &picture.spec.panels[0].items.lines[0].shape else {
            panic!("{overlay} has no shade");
        };
        let area = 16.0 * crate::math::geometry::polygon(&outlines[0]).area().abs();
        assert!((area / expected - 1.0).abs() < 0.02, "{overlay}: {area}");
    }
}

#[test]
fn an_overlay_goes_on_the_panel_whose_axis_it_names() {
    for (overlay, home) in [
        ("1.5", 0),
        ("2*theta1 - 1", 0),
        ("0.9*x", 1),
        ("y = x/2", 1),
    ] {
        let mut request = with_overlay(Request::default(), overlay);
        request.look.panels = vec![Panel::Curve, Panel::Fit];
        let picture = Picture::of(&request);
        let color = picture.palette.overlay(0, 1.0).color;
        for (index, panel) in picture.spec.panels.iter().enumerate() {
            let has_it = panel.items.lines.iter().any(|line| line.pen.color == color);
            assert_eq!(has_it, index == home, "{overlay}");
        }
    }
    for (overlay, cause) in [("0.9*x", "--show fit"), ("2*zeta", "zeta"), ("1 +", "^")] {
        let request = with_overlay(Request::default(), overlay);
        let error = resolve::figure(&analyse(&request).unwrap(), &request.look).err();
        assert!(error.unwrap().to_string().contains(cause), "{overlay}");
    }
}

#[test]
fn no_other_line_has_an_overlays_colour() {
    for theme in [Theme::Light, Theme::Dark, Theme::Print] {
        let mut request = Request::default();
        request.look.theme = theme;
        let palette = Palette::new(&request.look);
        let mut others = vec![palette.ink, palette.muted, palette.curve, palette.best];
        others.extend((0..6).map(|index| palette.accent(index, 1.0).color));
        for index in 0..3 {
            assert!(!others.contains(&palette.overlay(index, 1.0).color));
        }
    }
}

#[test]
fn a_parabola_is_the_taylor_polynomial_of_the_heights() {
    // The maximum of 3 + cos(w) is 4.
    let mut request = of_curve("3 + cos(w)", "w=-2:2");
    request.sweep.marks = vec![Mark::at(vec![1.0]).unwrap()];
    (request.look.curvature, request.look.relative) = (true, true);
    request.cost.maximize = true;
    let (sin, cos) = 1f64.sin_cos();
    for &[w, height] in &polylines(&request)[0] {
        let expected = cos - 1.0 - sin * (w - 1.0) - cos * (w - 1.0).powi(2) / 2.0;
        assert!((height - expected).abs() < 1e-9, "{w}");
    }
    let figure = Figure::new(&request).unwrap();
    assert!((figure.report().costs[0].curvature[0].eigenvalues[0] + cos).abs() < 1e-12);
}

#[test]
fn the_hessians_axes_are_eigenvectors_that_end_at_one_height() {
    let mut request = bowl();
    request.look.curvature = true;
    let axes = polylines(&request);
    let eigenvalues = [3.0 - 5f64.sqrt(), 3.0 + 5f64.sqrt()];
    let heights = [0, 1].map(|rank| {
        let ([a, b], value) = (axes[rank][0], eigenvalues[rank]);
        assert!((4.0 * a + 2.0 * b - value * a).hypot(2.0 * a + 2.0 * b - value * b) < 1e-6);
        2.0 * a * a + 2.0 * a * b + b * b
    });
    assert!(heights[0] > 0.0 && (heights[0] - heights[1]).abs() < 1e-6);
    request.look.hide_minimum = true;
    assert!(polylines(&request).is_empty());
}

#[test]
fn a_kink_has_no_curvature() {
    let mut request = of_curve("w^2 + abs(w)", "w=-2:2");
    request.look.curvature = true;
    let error = Figure::new(&request).err().unwrap();
    assert!(error.to_string().contains("kink"), "{error}");
}

#[test]
fn the_arrow_at_a_step_opposes_the_gradient() {
    let mut request = bowl();
    request.descent.rates = vec!["0.1".parse().unwrap()];
    request.descent.start = Some("1.8,1".parse().unwrap());
    request.look.tangents = true;
    let mut arrows = 0;
    for line in &Picture::of(&request).spec.panels[0].items.lines {
        if let LineShape::Arrow {
            at: [a, b],
            direction: [across, up],
        } = line.shape
        {
            assert!((across + 4.0 * a + 2.0 * b).hypot(up + 2.0 * a + 2.0 * b) < 1e-9);
            arrows += 1;
        }
    }
    assert!(arrows >= 3, "{arrows}");
}

#[test]
fn a_fit_shows_no_branch_beyond_a_pole_outside_the_rows() {
    let mut request =
        of_rows([0.0, 1.0, 4.0, 20.0, 90.0].map(|x| [x, 9.0 * x / (0.3 + x) + 0.01 * x]));
    request.cost.model = Some("V*x/(K + x)".to_owned());
    request.look.panels = vec![Panel::Fit];
    // Without residual bars and a legend's swatch, which are straight, only the curve is left.
    let picture = Picture::of(&request);
    let outlines = picture.outlines().into_iter();
    let curves = outlines.filter(|it| {
        it.corners.len() > 2 && it.pen.is_some_and(|pen| pen.color == picture.palette.best)
    });
    assert_eq!(curves.count(), 1);
}
