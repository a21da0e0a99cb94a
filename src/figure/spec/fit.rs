//! The data, and what each θ predicts of it.

use std::sync::Arc;

use super::{Entry, Marker, Moment, Pen};
use crate::math::grid::{Linspace, Pair};
use crate::request::Interval;

/// Even samples of a fitted curve.
const CURVE_SAMPLES: usize = 241;

pub struct FitSpec {
    pub scatter: Arc<Scatter>,
    pub held_out: Option<Arc<Scatter>>,
    pub fits: Vec<FitItem>,
    pub descents: Vec<FitDescent>,
    pub legend: Vec<Entry>,
}

/// What the two axes show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Plane {
    /// The one feature and the target, where a θ is a curve.
    Curve,
    /// Two features, where a θ is the boundary between two classes.
    Boundary,
    /// The target and its prediction, where a θ is a dot for each row.
    Agreement,
}

/// The rows that are drawn.
#[derive(Debug)]
pub struct Scatter {
    pub plane: Plane,
    /// Where each lies; under `Agreement`, where a perfect prediction would.
    pub points: Vec<Pair>,
    pub inputs: Vec<Vec<f64>>,
    /// The σ of each, which an error bar reaches to either side.
    pub errors: Option<Vec<f64>>,
    /// The class of each, 0 or 1, if the target is a class.
    pub classes: Option<Vec<usize>>,
}

impl Scatter {
    /// The two ends of each error bar.
    pub fn error_bars(&self) -> impl Iterator<Item = [Pair; 2]> {
        let rows = self.points.iter().zip(self.errors.iter().flatten());
        rows.map(|(&[across, up], &sigma)| [-sigma, sigma].map(|error| [across, up + error]))
    }
}

/// The hypothesis at one θ.
#[derive(Clone)]
pub struct Prediction {
    /// From a row's inputs to its predicted target, or to the chance of class 1.
    pub output: Function,
    /// From its inputs to a smooth score that is below zero where class 0 is predicted.
    pub margin: Function,
    /// Whether `output` may have poles.
    pub may_have_poles: bool,
}

type Function = Arc<dyn Fn(&[f64]) -> f64 + Send + Sync>;

impl Prediction {
    /// Where it puts each row. A boundary moves none.
    pub fn at_rows(&self, scatter: &Scatter) -> Vec<Pair> {
        if scatter.plane == Plane::Boundary {
            return scatter.points.clone();
        }
        let rows = scatter.points.iter().zip(&scatter.inputs);
        rows.map(|(point, inputs)| [point[0], (self.output)(inputs)])
            .collect()
    }

    /// The curve of one feature, at even steps.
    pub fn samples(&self, interval: Interval) -> Vec<Pair> {
        let across = Linspace {
            interval,
            steps: CURVE_SAMPLES,
        };
        across.values().map(|x| [x, (self.output)(&[x])]).collect()
    }
}

/// The fit of a mark or of a minimum.
pub struct FitItem {
    pub prediction: Prediction,
    pub pen: Pen,
    /// What each row's prediction is drawn as, where there is no curve.
    pub marker: Marker,
    pub from: Moment,
    /// If it has residual bars, how many places to the right they stand, beside those of other fits.
    pub residual_offset: Option<f64>,
    /// Whether the two sides of its boundary are tinted.
    pub tints_classes: bool,
}

/// The fits along a descent.
#[derive(Clone)]
pub struct FitDescent {
    /// Each with its iteration.
    pub steps: Vec<(usize, Prediction)>,
    pub pen: Pen,
    /// Whether its frames have residual bars.
    pub has_residuals: bool,
}
