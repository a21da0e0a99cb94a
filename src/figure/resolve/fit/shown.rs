//! Which θ a fit panel shows, with the pen and the name of each.

use super::plane;
use crate::figure::resolve::Resolver;
use crate::figure::spec::{Marker, Moment, Pen, Plane, Topic};
use crate::request::Panel;

/// The most marks that get a line.
const MOST_MARKS: usize = 12;
const MARK_WIDTH: f64 = 1.8;
const BEST_WIDTH: f64 = 2.2;
/// Where no θ is best, these multiples of a good one show why, each with its opacity.
const EVER_STEEPER: [(f64, f64); 3] = [(1.0, 0.5), (2.0, 0.75), (6.0, 1.0)];

pub(super) struct ShownFit {
    /// An index into the analysis.
    pub study: usize,
    pub theta: Vec<f64>,
    pub pen: Pen,
    pub marker: Marker,
    pub topic: Topic,
    /// Longest first.
    pub names: Vec<String>,
    pub from: Moment,
}

/// The marks of a lone cost, then the best fit of each.
pub(super) fn shown_fits(resolver: &Resolver, studies: &[usize]) -> Vec<ShownFit> {
    let mut fits = Vec::new();
    if let &[only] = studies {
        fits.extend(marks(resolver, only));
    }
    if !resolver.look.hide_minimum {
        let is_compared = studies.len() > 1;
        for &index in studies {
            let study = &resolver.analysis.studies[index];
            let is_boundary = study
                .cost
                .scoring()
                .is_some_and(|scoring| plane(&scoring.data) == Plane::Boundary);
            // Every multiple of θ has the same boundary.
            if study.minima.why_none.is_some() && !is_compared && !is_boundary {
                fits.extend(ever_steeper(resolver, index));
            } else {
                fits.extend(best(resolver, index, is_compared));
            }
        }
    } else if fits.is_empty() {
        fits.extend(
            studies
                .iter()
                .filter_map(|&index| unnumbered_predictions(resolver, index, studies.len() > 1)),
        );
    }
    fits
}

/// For a plot of predicted against actual values that `--minimum off` would leave empty.
/// Unlike a fitted line, its points do not give θ away.
fn unnumbered_predictions(
    resolver: &Resolver,
    index: usize,
    is_compared: bool,
) -> Option<ShownFit> {
    let study = resolver.study(index);
    if plane(&study.cost.scoring()?.data) != Plane::Agreement || !study.descents.is_empty() {
        return None;
    }
    let name = resolver.words.study_name(study).filter(|_| is_compared);
    Some(ShownFit {
        names: name.map_or(Vec::new(), |name| resolver.words.name_label(name)),
        ..best(resolver, index, is_compared)?
    })
}

fn marks(resolver: &Resolver, index: usize) -> impl Iterator<Item = ShownFit> {
    let study = &resolver.analysis.studies[index];
    let on_best = resolver.starred_mark(study);
    let numbers = (0..study.marks.len()).filter(move |&number| Some(number) != on_best);
    numbers.take(MOST_MARKS).map(move |number| ShownFit {
        study: index,
        theta: study.marks[number].theta.clone(),
        pen: resolver.mark_pen(number, MARK_WIDTH),
        marker: Marker::Sample,
        topic: Topic::Mark(index, number),
        names: resolver.words.mark_entry(study, number),
        from: Moment::Marks(number + 1),
    })
}

/// Where no θ is best, a good one.
fn best(resolver: &Resolver, index: usize, is_compared: bool) -> Option<ShownFit> {
    let study = &resolver.analysis.studies[index];
    let pen = if is_compared {
        resolver.palette.cost(index, BEST_WIDTH)
    } else {
        Pen::solid(resolver.palette.best, BEST_WIDTH)
    };
    let (theta, names) = if study.minima.why_none.is_some() {
        let good = study.slice.sample(&study.slice.anchor());
        let names = resolver.words.good_entry(study, &good, is_compared);
        (good.theta, names)
    } else {
        (
            study.minima.marked()?.theta.clone(),
            resolver.words.best_entry(study, is_compared),
        )
    };
    let plan = &resolver.analysis.plan;
    let has_others = !study.marks.is_empty() || !study.descents.is_empty();
    let marker = match is_compared {
        // On compared curves, a disc of the cost's colour is one of its marks.
        true if plan.shows(Panel::Curve) => Marker::Positive,
        // Among the predictions of other θ, the best are known by the minimum's own marker.
        false if has_others && plan.shows_sweep() && study.minima.why_none.is_none() => {
            Marker::Minimum
        }
        true | false => Marker::Sample,
    };
    let mark = study.mark_on_minimum();
    Some(ShownFit {
        study: index,
        theta,
        pen,
        marker,
        topic: Topic::Minimum(index),
        names,
        from: mark.map_or(Moment::ALWAYS, |number| Moment::Marks(number + 1)),
    })
}

/// Where no θ is best: a good one, and multiples of it for as long as they are better.
fn ever_steeper(resolver: &Resolver, index: usize) -> Vec<ShownFit> {
    let study = &resolver.analysis.studies[index];
    let mut fits = Vec::new();
    let mut least = f64::INFINITY;
    for (factor, opacity) in EVER_STEEPER {
        let point: Vec<f64> = study
            .slice
            .anchor()
            .iter()
            .map(|value| factor * value)
            .collect();
        let sample = study.slice.sample(&point);
        if sample.cost.is_nan() || sample.cost > least {
            break;
        }
        least = sample.cost;
        fits.push(ShownFit {
            study: index,
            names: resolver.words.theta_entry(study, &sample),
            theta: sample.theta,
            pen: Pen::solid(resolver.palette.best.with_opacity(opacity), MARK_WIDTH),
            marker: Marker::Sample,
            topic: Topic::Other(factor.to_string()),
            from: Moment::ALWAYS,
        });
    }
    fits
}
