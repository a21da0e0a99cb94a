//! The ticks of one axis.
//!
//! plotters' own tick search hangs on extreme ranges and prints small ticks as "0.0", so it is
//! given this axis instead.

use kurbo::Size;
use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint, Ranged};

use super::calendar::Period;
use super::canvas::{Canvas, TICK_TEXT};
use crate::figure::spec::{Catalogue, Scaling, Span};
use crate::math::number::{RoundStep, decimal, magnitude};
use crate::request::Interval;

/// Ticks stand at least this far apart, however short their labels, within these bounds on their number.
const LEAST_SPACING: f64 = 30.0;
const MOST_TICKS: std::ops::RangeInclusive<f64> = 5.0..=8.0;
/// The ever coarser spacings that are tried.
const SPACINGS: usize = 6;
/// A logarithmic axis of fewer decades has ticks between the powers of ten.
const FEW_DECADES: f64 = 2.5;

#[derive(Clone, Debug)]
pub struct Tick {
    /// A scaled value.
    pub at: f64,
    pub label: String,
}

#[derive(Clone, Debug)]
pub struct Axis {
    pub span: Span,
    pub ticks: Vec<Tick>,
}

impl From<Span> for Axis {
    fn from(span: Span) -> Self {
        Self {
            span,
            ticks: Vec::new(),
        }
    }
}

impl std::ops::Deref for Axis {
    type Target = Span;

    fn deref(&self) -> &Span {
        &self.span
    }
}

impl Axis {
    /// Chooses the finest round ticks that fit `length`, where a label of some size needs `room(size)`.
    pub fn with_ticks(mut self, canvas: &Canvas, length: f64, room: impl Fn(Size) -> f64) -> Self {
        let most = (length / LEAST_SPACING).clamp(*MOST_TICKS.start(), *MOST_TICKS.end());
        let room_for = |tick: &Tick| room(canvas.fonts.set(&tick.label, TICK_TEXT).size());
        let mut coarsest = Vec::new();
        for ticks in self.candidates(&canvas.words, most.round()) {
            if ticks.len() < 2 {
                continue;
            }
            if self.stay_apart(&ticks, length, room_for) {
                self.ticks = ticks;
                return self;
            }
            coarsest = ticks;
        }
        // Two ticks are the least that give a scale, and zero is the one that readers look for.
        self.ticks = anchor_and_furthest(coarsest);
        if !self.stay_apart(&self.ticks, length, room_for) {
            self.ticks.sort_by(|a, b| a.at.abs().total_cmp(&b.at.abs()));
            self.ticks.truncate(1);
        }
        self
    }

    fn stay_apart(&self, ticks: &[Tick], length: f64, room: impl Fn(&Tick) -> f64) -> bool {
        let rooms: Vec<f64> = ticks.iter().map(room).collect();
        let mut neighbours = ticks.array_windows().zip(rooms.array_windows());
        neighbours.all(|([a, b], [room_a, room_b])| {
            (b.at - a.at) / self.extent.span() * length >= room_a.midpoint(*room_b)
        })
    }

    /// Sets of no more than `most` ticks, best first.
    fn candidates<'a>(
        &self,
        words: &'a Catalogue,
        most: f64,
    ) -> Box<dyn Iterator<Item = Vec<Tick>> + 'a> {
        let extent = self.extent;
        let sets = match self.scaling {
            Scaling::Linear => even_values(extent, 0.0, most),
            Scaling::Counting => even_values(extent, 1.0, most),
            Scaling::Logarithmic => logarithmic_values(extent, most),
            Scaling::LogarithmicFromZero => zero_and_powers(extent),
            Scaling::Calendar(origin) => {
                let periods = Period::at_least(extent.span() / most)
                    .into_iter()
                    .take(SPACINGS);
                return Box::new(periods.map(move |period| {
                    let dates = period.ticks(origin, extent).into_iter();
                    dates.map(|(at, label)| Tick { at, label }).collect()
                }));
            }
        };
        let axis = self.span;
        Box::new(sets.into_iter().map(move |values| {
            let labelled = words.ticks(&values).into_iter().zip(values);
            let ticks = labelled.map(|(label, value)| Tick {
                at: axis.scaled(value),
                label,
            });
            ticks.collect()
        }))
    }

    pub fn label_at(&self, scaled: f64) -> String {
        let tick = self.ticks.iter().find(|tick| tick.at == scaled);
        tick.map_or(String::new(), |tick| tick.label.clone())
    }
}

/// Zero, or else the first tick, and the tick furthest from it, in rising order.
fn anchor_and_furthest(ticks: Vec<Tick>) -> Vec<Tick> {
    if ticks.len() <= 2 {
        return ticks;
    }
    let last = ticks.len() - 1;
    let anchor = ticks.iter().position(|tick| tick.at == 0.0).unwrap_or(0);
    let kept = if 2 * anchor <= last {
        [anchor, last]
    } else {
        [0, anchor]
    };
    kept.map(|index| ticks[index].clone()).into()
}

/// 0 and the powers of ten, ever more sparsely.
fn zero_and_powers(extent: Interval) -> Vec<Vec<f64>> {
    let value = |place: i32| {
        if place == 0 {
            0.0
        } else {
            decimal(1.0, place - 1)
        }
    };
    let places = 0..=extent.to() as i32;
    let sets = (1..=SPACINGS).map(|stride| places.clone().step_by(stride).map(value).collect());
    sets.collect()
}

/// The multiples of ever coarser round steps, none finer than `least`.
fn even_values(extent: Interval, least: f64, most: f64) -> Vec<Vec<f64>> {
    let mut step = RoundStep::at_least(least.max(extent.span() / (most + 1.0)));
    let mut sets = Vec::new();
    for _ in 0..SPACINGS {
        let values = step.multiples(extent.from(), extent.to());
        let coarser = step.coarser().multiples(extent.from(), extent.to());
        // Where the next round step is too bare a scale, three times this one's power of ten may do.
        let unit = RoundStep::at_least(decimal(1.0, magnitude(step.size())));
        let mut thirds = unit.multiples(extent.from(), extent.to());
        thirds.retain(|value| (value / unit.size()).round() % 3.0 == 0.0);
        let needs_thirds = unit != step && coarser.len() < 3 && thirds.len() < values.len();
        sets.push(values);
        if needs_thirds && thirds.len() > coarser.len() {
            sets.push(thirds);
        }
        step = step.coarser();
    }
    sets.retain(|values| values.len() as f64 <= most);
    sets
}

/// Sets of values for an axis whose extent is in powers of ten.
fn logarithmic_values(extent: Interval, most: f64) -> Vec<Vec<f64>> {
    if extent.span() < 1.0 {
        let plain = Interval::around(extent.ends().map(|power| 10f64.powf(power)));
        return even_values(plain, 0.0, most);
    }
    let mut sets = Vec::new();
    if extent.span() < FEW_DECADES {
        for digits in [&[1.0, 2.0, 5.0][..], &[1.0, 3.0]] {
            let mut values = Vec::new();
            for power in extent.from().floor() as i32..=extent.to().ceil() as i32 {
                values.extend(digits.iter().map(|&digit| decimal(digit, power)));
            }
            values.retain(|value| extent.contains(value.log10()));
            sets.push(values);
        }
    }
    for powers in even_values(extent, 1.0, most) {
        let values = powers.iter().map(|&power| decimal(1.0, power as i32));
        sets.push(values.collect());
    }
    sets
}

/// plotters sees scaled values.
impl Ranged for Axis {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (start, end): (i32, i32)) -> i32 {
        start + (self.extent.fraction(*value) * f64::from(end - start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() {
            return Vec::new();
        }
        self.ticks.iter().map(|tick| tick.at).collect()
    }

    fn range(&self) -> std::ops::Range<f64> {
        self.extent.from()..self.extent.to()
    }
}
