//! How data and a θ are drawn together, which depends on the number of features and the loss.

use std::sync::Arc;

use crate::dataset::Dataset;
use crate::draw::captions::in_units;
use crate::draw::chart::Chart;
use crate::draw::palette::{DASHED, Palette};
use crate::loss::{Scoring, sigmoid};
use crate::request::Interval;
use crate::scene::{Layer, Pen};
use crate::sweep::Pair;

/// More rows than this are thinned for drawing.
pub const MOST_ROWS: usize = 700;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// One feature: a line or a sigmoid through the data.
    Line,
    /// Two features and two classes: the line that divides them.
    Boundary,
    /// Predicted against actual.
    Agreement,
}

#[derive(Clone)]
pub struct Picture {
    pub kind: Kind,
    data: Arc<Dataset>,
    classifies: bool,
    /// The rows drawn.
    pub rows: Vec<usize>,
}

impl Picture {
    pub fn of(model: &Scoring) -> Self {
        let classifies = model.loss.classifies();
        let kind = match model.data.features.len() {
            1 => Kind::Line,
            2 if classifies => Kind::Boundary,
            _ => Kind::Agreement,
        };
        Self {
            kind,
            classifies,
            rows: drawn_rows(&model.data),
            data: Arc::clone(&model.data),
        }
    }

    fn output(&self, h: f64) -> f64 {
        if self.classifies { sigmoid(h) } else { h }
    }

    pub fn titles(&self) -> [String; 2] {
        let feature = |index: usize| in_units(&self.data.feature_names[index], self.data.scale);
        let target = match &self.data.classes {
            Some([no, yes]) if [no, yes] != ["0", "1"] => {
                format!("{} (1 = {yes})", self.data.target_name)
            }
            _ => self.data.target_name.clone(),
        };
        match self.kind {
            Kind::Line => [feature(0), target],
            Kind::Boundary => [feature(0), feature(1)],
            Kind::Agreement => [
                format!("actual {target}"),
                if self.classifies {
                    "predicted chance"
                } else {
                    "predicted"
                }
                .to_owned(),
            ],
        }
    }

    /// Where a row of the data lies; under `Agreement`, where a perfect prediction would.
    pub fn datum(&self, row: usize) -> Pair {
        let (features, target) = (&self.data.features, self.data.target[row]);
        match self.kind {
            Kind::Line => [features[0][row], target],
            Kind::Boundary => [features[0][row], features[1][row]],
            Kind::Agreement => [target, target],
        }
    }

    /// Where θ puts that row.
    pub fn prediction(&self, theta: &[f64], row: usize) -> Pair {
        let datum = self.datum(row);
        if self.kind == Kind::Boundary {
            datum
        } else {
            [datum[0], self.output(self.data.predict(theta, row))]
        }
    }

    pub fn dot_radius(&self) -> f64 {
        (5.0 - 0.5 * (self.rows.len() as f64).ln()).clamp(1.6, 3.8)
    }

    pub fn draw_data(&self, layer: &mut Layer, chart: &Chart, palette: Palette) {
        let radius = self.dot_radius();
        let of_class = |class: f64| {
            self.rows
                .iter()
                .filter(move |&&row| self.data.target[row] == class)
                .map(|&row| self.datum(row))
        };
        match self.kind {
            Kind::Line => {
                let color = palette
                    .ink
                    .with_opacity(if self.rows.len() > 60 { 0.55 } else { 1.0 });
                chart.dots(
                    layer,
                    self.rows.iter().map(|&row| self.datum(row)),
                    radius,
                    color,
                );
            }
            Kind::Boundary => {
                chart.dots(layer, of_class(0.0), radius, palette.ink);
                chart.dots(layer, of_class(0.0), radius - 0.8, palette.paper);
                chart.dots(layer, of_class(1.0), radius, palette.ink);
            }
            Kind::Agreement => {
                chart.line(
                    layer,
                    chart.x.extent.ends().map(|at| [at, at]),
                    Pen {
                        color: palette.muted,
                        width: 1.0,
                        dash: DASHED,
                    },
                );
            }
        }
    }

    pub fn draw_theta(&self, layer: &mut Layer, chart: &Chart, theta: &[f64], pen: Pen) {
        let (across, up): (Interval, Interval) = (chart.x.extent, chart.y.extent);
        let line: Vec<Pair> = match self.kind {
            Kind::Line => {
                let pieces = if self.classifies { 300 } else { 1 };
                (0..=pieces)
                    .map(|k| across.at(f64::from(k) / f64::from(pieces)))
                    .map(|x| [x, self.output(theta[0] + theta[1] * x)])
                    .collect()
            }
            Kind::Boundary if (theta[2] * up.span()).abs() >= (theta[1] * across.span()).abs() => {
                across
                    .ends()
                    .map(|x| [x, -(theta[0] + theta[1] * x) / theta[2]])
                    .into()
            }
            Kind::Boundary => up
                .ends()
                .map(|y| [-(theta[0] + theta[2] * y) / theta[1], y])
                .into(),
            Kind::Agreement => {
                let predictions = self.rows.iter().map(|&row| self.prediction(theta, row));
                return chart.dots(
                    layer,
                    predictions,
                    self.dot_radius(),
                    pen.color.with_opacity(0.8),
                );
            }
        };
        chart.line(layer, line, pen);
    }

    /// A bar from each row to its prediction, moved sideways by `shift` so that several θ can be told apart.
    pub fn draw_residuals(
        &self,
        layer: &mut Layer,
        chart: &Chart,
        theta: &[f64],
        pen: Pen,
        shift: f64,
    ) {
        let shift = shift * chart.x.extent.span() / chart.area.width();
        for &row in self.rows.iter().filter(|_| self.kind != Kind::Boundary) {
            chart.line(
                layer,
                [self.datum(row), self.prediction(theta, row)].map(|[x, y]| [x + shift, y]),
                pen,
            );
        }
    }
}

/// Every row, or one at random from each of many even stretches, with the extremes, which shape a fit most.
fn drawn_rows(data: &Dataset) -> Vec<usize> {
    let count = data.rows();
    if count <= MOST_ROWS {
        return (0..count).collect();
    }
    let mut random = fastrand::Rng::with_seed(0);
    let start = |stretch: usize| (stretch * count / MOST_ROWS) as u64;
    let mut rows: Vec<usize> = (0..MOST_ROWS)
        .map(|stretch| random.u64(start(stretch)..start(stretch + 1)) as usize)
        .collect();
    for column in data.features.iter().take(2).chain([&data.target]) {
        let order = |a: &usize, b: &usize| column[*a].total_cmp(&column[*b]);
        rows.extend(
            (0..count)
                .min_by(order)
                .into_iter()
                .chain((0..count).max_by(order)),
        );
    }
    rows.sort_unstable();
    rows.dedup();
    rows
}
