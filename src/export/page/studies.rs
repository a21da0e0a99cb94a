//! Each cost's handle, and what the script must draw of it where it replaces a still panel.

use serde_json::{Value, json};

use super::costs::Costs;
use super::html::css;
use super::{panels, rules};
use crate::analysis::{Analysis, Study};
use crate::draw::Drawing;
use crate::draw::scene::Color;
use crate::figure::spec::Palette;
use crate::math::number::{decimal, magnitude, round_to_digits};
use crate::request::{Look, Panel};

/// A turned surface shows this many of the marks, and of each path's steps.
const MOST_MARKS: usize = 12;

const MOST_STEPS: usize = 150;
/// A path's place is written to this many digits of its share of an axis.
const SHARE_DIGITS: usize = 4;

#[derive(Clone, Copy)]
pub struct Studies<'a> {
    pub analysis: &'a Analysis,
    pub drawing: &'a Drawing,
    pub look: &'a Look,
}

impl Studies<'_> {
    /// A study's `StudyData`.
    pub fn data(&self, index: usize, costs: &Costs) -> Value {
        let studies = &self.analysis.studies;
        let study = &studies[index];
        let family = studies
            .iter()
            .position(|other| other.slice.shares_axes_with(&study.slice));
        let mut panels = self.analysis.plan.panels.iter();
        let tells_minima = panels.any(|&it| panels::is_redrawn(it)) && !self.look.hide_minimum;
        let minimum = study.minima.marked().filter(|_| tells_minima);
        let mut dips = Vec::new();
        if tells_minima {
            let local = study.minima.marked_dips().iter();
            dips.extend(local.map(|dip| study.slice.point(&dip.theta)));
        }
        json!({
            "family": family,
            "relief": costs.reliefs[index],
            "start": rules::start(study),
            "sizes": sizes(study),
            "color": css(self.handle_color(index)),
            "fit": costs.fits[index],
            "minimum": minimum.map(|minimum| study.slice.point(&minimum.theta)),
            "dips": dips,
            "marks": self.marks(study),
            "paths": self.paths(index),
        })
    }

    /// That of the study's first path. Costs that are compared and have none lend their own.
    pub fn handle_color(&self, study: usize) -> Color {
        let studies = &self.analysis.studies;
        let palette = Palette::of(self.look);
        if studies.len() > 1 && studies[study].descents.is_empty() {
            return palette.cost(study, 1.0).color;
        }
        let groups = self.drawing.scene.groups.iter();
        let mut pens = groups.flat_map(|group| &group.studies);
        let pen = pens.find(|(index, _)| *index == study);
        pen.map_or(palette.ink, |(_, pen)| pen.color)
    }

    fn has_surface(&self) -> bool {
        self.analysis.plan.shows(Panel::Surface)
    }

    fn marks(&self, study: &Study) -> Vec<Value> {
        let mut marks = Vec::new();
        if self.has_surface() {
            let colored = study.marks.iter().zip(&self.drawing.mark_colors);
            for (mark, &color) in colored.take(MOST_MARKS) {
                let point = study.slice.point(&mark.theta);
                marks.push(json!({ "point": point, "color": css(color) }));
            }
        }
        marks
    }

    fn paths(&self, index: usize) -> Vec<Value> {
        let study = &self.analysis.studies[index];
        let mut paths = Vec::new();
        if !self.has_surface() {
            return paths;
        }
        let view = rules::view(study);
        for (descent, &color) in study.descents.iter().zip(&self.drawing.path_colors[index]) {
            let mut places: Vec<Vec<f64>> = Vec::new();
            for step in thinned(descent.steps.len()) {
                let values = view.iter().zip(&descent.steps[step].point);
                let shares = values.map(|(range, &value)| range.fraction(value));
                places.push(shares.map(|it| round_to_digits(it, SHARE_DIGITS)).collect());
            }
            paths.push(json!({ "places": places, "color": css(color) }));
        }
        paths
    }
}

/// The first of `count` steps, where a path moves most, and then evenly spaced ones to the last.
fn thinned(count: usize) -> Vec<usize> {
    let early = MOST_STEPS / 2;
    // An odd gap shows both sides of a zigzag.
    let gap = count.saturating_sub(early).div_ceil(early) | 1;
    let kept = (0..count).filter(|&step| step < early || (count - 1 - step).is_multiple_of(gap));
    kept.collect()
}

/// How far each moving parameter ranges: its axis, or else the power of ten above its best value.
fn sizes(study: &Study) -> Vec<f64> {
    let view = rules::view(study);
    if !view.is_empty() {
        return view.into_iter().map(|range| range.span()).collect();
    }
    let mut sizes = Vec::new();
    for best in study.slice.anchor() {
        let power = if best == 0.0 { 0 } else { magnitude(best) };
        sizes.push(decimal(1.0, power + 1));
    }
    sizes
}
