//! One axis: its extent, its scale and its ticks.
//!
//! plotters' own tick search hangs on extreme ranges and prints small ticks as "0.0", so it is
//! given this axis instead.

use kurbo::Size;
use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint, Ranged};

use super::canvas::TICK_TEXT;
use crate::number::{RoundStep, alike, decimal, magnitude};
use crate::request::{Interval, Look};
use crate::scene::Fonts;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scaling {
    Linear,
    /// Linear, with ticks at whole numbers only.
    Counting,
    Logarithmic,
}

#[derive(Clone, Debug)]
pub struct Axis {
    /// In scaled values: logarithms, on a logarithmic axis.
    pub extent: Interval,
    scaling: Scaling,
    /// Scaled positions with their labels.
    pub ticks: Vec<(f64, String)>,
}

impl Axis {
    pub fn linear(extent: Interval) -> Self {
        Self {
            extent,
            scaling: Scaling::Linear,
            ticks: Vec::new(),
        }
    }

    pub fn counting(extent: Interval) -> Self {
        Self {
            scaling: Scaling::Counting,
            ..Self::linear(extent)
        }
    }

    /// An axis of J that holds `costs`, unless the user set its range. A logarithmic one spans at most `decades`.
    pub fn of_cost(look: &Look, costs: &[f64], decades: f64, (below, above): (f64, f64)) -> Self {
        let scaling = if look.log {
            Scaling::Logarithmic
        } else {
            Scaling::Linear
        };
        let axis = Self {
            scaling,
            ..Self::linear(Interval::around([]))
        };
        let held = Interval::around(
            costs
                .iter()
                .copied()
                .filter(|&cost| !look.log || cost > 0.0)
                .map(|cost| axis.scaled(cost)),
        );
        let extent = match look.cost_range {
            Some(range) => Interval::around(range.ends().map(|end| axis.scaled(end))),
            None if look.log => Interval::around([held.from().max(held.to() - decades), held.to()])
                .padded(below, above),
            None if (0.0..0.4 * held.to()).contains(&held.from()) => {
                Interval::around([0.0, held.to()]).padded(below, above)
            }
            None => held.padded(2.0 * below, above),
        };
        Self { extent, ..axis }
    }

    /// Zero is far below any logarithmic axis, but finite, so that a line to it can be clipped.
    pub fn scaled(&self, value: f64) -> f64 {
        match self.scaling {
            Scaling::Logarithmic if value <= 0.0 => -400.0,
            Scaling::Logarithmic => value.log10(),
            _ => value,
        }
    }

    /// How far along the axis a value lies, from 0 to 1 when it is on it.
    pub fn fraction(&self, value: f64) -> f64 {
        self.extent.fraction(self.scaled(value)).clamp(-1e12, 1e12)
    }

    /// Chooses the finest round ticks that fit `length`, where a label of some size needs `room(size)`.
    pub fn with_ticks(self, length: f64, fonts: &Fonts, room: impl Fn(Size) -> f64) -> Self {
        let fits = |ticks: &Vec<(f64, String)>| {
            let needed = ticks
                .iter()
                .map(|(_, label)| room(fonts.set(label, TICK_TEXT).size()))
                .fold(0.0, f64::max);
            ticks
                .array_windows()
                .all(|[a, b]| (b.0 - a.0) / self.extent.span() * length >= needed)
        };
        // Two ticks are the least that give a scale, so a crowded axis keeps the ends of its coarsest set.
        let mut ticks = Vec::new();
        for candidate in self
            .candidates((length / 30.0).clamp(4.0, 8.0))
            .take(12)
            .filter(|ticks| ticks.len() >= 2)
        {
            if fits(&candidate) {
                return Self {
                    ticks: candidate,
                    ..self.clone()
                };
            }
            ticks = vec![candidate[0].clone(), candidate[candidate.len() - 1].clone()];
        }
        ticks.truncate(if fits(&ticks) { 2 } else { 1 });
        Self { ticks, ..self }
    }

    /// Sets of ticks, ever coarser.
    fn candidates(&self, most: f64) -> Box<dyn Iterator<Item = Vec<(f64, String)>> + '_> {
        let [from, to] = self.extent.ends();
        let steps = |least: f64| {
            std::iter::successors(Some(RoundStep::at_least(least)), |step| {
                Some(step.coarser())
            })
        };
        let labelled = |values: Vec<f64>| {
            values
                .iter()
                .map(|&value| self.scaled(value))
                .zip(alike(&values))
                .collect()
        };
        let linear = move |from: f64, to: f64, least: f64| {
            steps(least.max((to - from) / most / 1.3))
                .take(8)
                .map(move |step| step.multiples(from, to))
                .filter(move |t| t.len() as f64 <= most + 1.5)
        };
        match self.scaling {
            Scaling::Linear => Box::new(linear(from, to, 0.0).map(labelled)),
            Scaling::Counting => Box::new(linear(from, to, 1.0).map(labelled)),
            Scaling::Logarithmic if to - from < 1.0 => {
                Box::new(linear(10f64.powf(from), 10f64.powf(to), 0.0).map(labelled))
            }
            Scaling::Logarithmic => {
                let within_decades = [&[1.0, 2.0, 5.0][..], &[1.0, 3.0]]
                    .into_iter()
                    .filter(move |_| to - from < 2.5)
                    .map(move |leading| {
                        let powers = magnitude(10f64.powf(from))..=to.ceil() as i32;
                        let values = powers.flat_map(|power| {
                            leading.iter().map(move |&digit| decimal(digit, power))
                        });
                        values
                            .filter(|&value| self.extent.contains(value.log10()))
                            .collect()
                    });
                let decades = linear(from, to, 1.0).map(|powers| {
                    powers
                        .iter()
                        .map(|&power| decimal(1.0, power as i32))
                        .collect()
                });
                Box::new(within_decades.chain(decades).map(labelled))
            }
        }
    }

    pub fn label_at(&self, scaled: f64) -> String {
        self.ticks
            .iter()
            .find(|(at, _)| *at == scaled)
            .map_or(String::new(), |(_, label)| label.clone())
    }
}

/// plotters sees scaled values.
impl Ranged for Axis {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (start, end): (i32, i32)) -> i32 {
        start + (self.extent.fraction(*value) * f64::from(end - start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        self.ticks
            .iter()
            .filter(|_| !hint.weight().allow_light_points())
            .map(|(at, _)| *at)
            .collect()
    }

    fn range(&self) -> std::ops::Range<f64> {
        self.extent.from()..self.extent.to()
    }
}
