//! The quadratics that match J at the points where `--curvature` shows them.

use super::Study;
use super::optimizer::Rule;
use crate::cost::Sample;
use crate::request::error::{Result, refuse};
use crate::request::field::Field;
use crate::request::limits;

/// Newton's method converges in fewer steps than this, or not at all.
const MOST_STEPS: usize = 12;
/// The gradient is compared this share of an axis to either side of a point. A smooth one changes by
/// about that share of the mean slope, so a jump that is a thousand times larger is a kink.
const KINK_STEP: f64 = 1e-6;
const KINK_JUMP: f64 = 1e-3;

/// Which point a quadratic belongs to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Site {
    Mark(usize),
    /// An index into the study's descents, and one into that descent's steps.
    NewtonStep {
        path: usize,
        step: usize,
    },
    Minimum,
}

/// The second-order Taylor polynomial of the cost, in the moving parameters.
#[derive(Clone, Debug)]
pub struct Quadratic {
    pub site: Site,
    pub at: Sample,
    pub gradient: Vec<f64>,
    /// Each eigenvalue of the Hessian with its unit eigenvector, ascending.
    pub axes: Vec<(f64, Vec<f64>)>,
}

/// At each mark and each of a curve's Newton steps, or else at the minimum. A kink has none.
pub(super) fn quadratics(study: &Study) -> Result<Vec<Quadratic>> {
    if study.marks.len() > limits::CURVED_MARKS {
        refuse!(
            Field::Curvature,
            "--curvature can be drawn at {} points at most: give fewer to --mark",
            limits::CURVED_MARKS
        );
    }
    let sites = sites(study);
    let Some((_, first)) = sites.first() else {
        refuse!(
            Field::Curvature,
            "--curvature needs a point, and J has no {} here: add --mark",
            study.heights.sense.worded("minimum")
        )
    };
    if study
        .slice
        .hessian(&study.slice.point(&first.theta), None)
        .is_none()
        && study.cost.scoring().is_some()
    {
        refuse!(
            Field::Curvature,
            "--curvature needs second derivatives, and this --loss has none: drop one"
        );
    }
    let found: Vec<Quadratic> = sites
        .into_iter()
        .filter_map(|(site, at)| quadratic(study, site, at))
        .collect();
    if found.is_empty() {
        refuse!(
            Field::Curvature,
            "--curvature: J has no second derivative at this point, as at the kink of abs(…) or --lasso: --mark a smooth one"
        );
    }
    Ok(found)
}

fn sites(study: &Study) -> Vec<(Site, Sample)> {
    let marks = study.marks.iter().cloned().enumerate();
    let mut sites: Vec<_> = marks.map(|(number, at)| (Site::Mark(number), at)).collect();
    for (path, descent) in study.descents.iter().enumerate() {
        let is_newton = descent
            .run_settings()
            .is_some_and(|run| run.rule == Rule::Newton);
        if is_newton && study.slice.moving.len() == 1 {
            // The last point is left by no step.
            for step in 0..(descent.steps.len() - 1).clamp(1, MOST_STEPS) {
                let at = study.slice.sample(&descent.steps[step].point);
                sites.push((Site::NewtonStep { path, step }, at));
            }
        }
    }
    if sites.is_empty() {
        sites.extend(
            study
                .minima
                .marked()
                .map(|minimum| (Site::Minimum, minimum.sample())),
        );
    }
    sites
}

fn quadratic(study: &Study, site: Site, at: Sample) -> Option<Quadratic> {
    let point = study.slice.point(&at.theta);
    let hessian = study.slice.hessian(&point, None)?;
    let is_finite = at.cost.is_finite() && hessian.iter().all(|entry| entry.is_finite());
    if !is_finite
        || (0..point.len()).any(|axis| has_kink(study, &point, axis, hessian[(axis, axis)]))
    {
        return None;
    }
    let eigen = hessian.symmetric_eigen();
    // The eigenvalues are accurate to a few roundings of the largest.
    let noise = f64::EPSILON * point.len() as f64 * eigen.eigenvalues.amax();
    let mut axes: Vec<(f64, Vec<f64>)> = Vec::new();
    for (&value, vector) in eigen
        .eigenvalues
        .iter()
        .zip(eigen.eigenvectors.column_iter())
    {
        let value = if value.abs() > noise { value } else { 0.0 };
        axes.push((value, vector.iter().copied().collect()));
    }
    axes.sort_by(|a, b| a.0.total_cmp(&b.0));
    Some(Quadratic {
        site,
        gradient: study.kernel_gradient(&point),
        at,
        axes,
    })
}

/// Whether the slope along an axis jumps by more than its `second_derivative` explains.
fn has_kink(study: &Study, point: &[f64], axis: usize, second_derivative: f64) -> bool {
    let Some(drawn_cost) = &study.drawn_cost else {
        return false;
    };
    let span = study.spans_at(point)[axis];
    let step = KINK_STEP * span;
    let [left, right] = [-step, step].map(|shift| {
        let mut moved = point.to_vec();
        moved[axis] += shift;
        study.kernel_gradient(&moved)[axis]
    });
    let smooth_change = 2.0 * step * second_derivative;
    let jump = (right - left - smooth_change).abs();
    jump > smooth_change.abs() && jump > KINK_JUMP * drawn_cost.costs.span() / span
}
