//! What the curve, the map and the surface all carry: paths, sampled points and minima, with their labels.

use std::sync::Arc;

use kurbo::Point;

use super::canvas::{Canvas, LABEL_TEXT, plate};
use super::captions;
use super::marker::{Marker, arrowhead};
use super::moments::Moment;
use super::placer::{Placer, SOLID};
use super::track::{Projection, Track};
use crate::cost::Sample;
use crate::descent::Step;
use crate::number::{exact, resolved, typeset};
use crate::request::Panel;
use crate::scene::geometry::polygon;
use crate::scene::{Color, Layer, Pen};
use crate::study::{Minimum, Study};

/// Beyond these, points are drawn without labels.
const LABELLED_MARKS: usize = 30;
const LABELLED_DIPS: usize = 3;
/// The price, as the placer counts, of each step to a shorter wording.
const TERSENESS: f64 = 45.0;

pub struct Annotator<'a, 'b> {
    pub canvas: &'a mut Canvas<'b>,
    pub projection: &'a dyn Projection,
    pub placer: &'a mut Placer,
    /// Indices into the analysis.
    pub studies: &'a [usize],
    /// Whether the panel is filled with colour, so that labels need plates and paths rims.
    pub on_color: bool,
}

/// A label that waits for every marker to be known.
pub struct Wish {
    pub anchors: Vec<Point>,
    pub radius: f64,
    /// Longest first.
    pub wordings: Vec<String>,
    pub color: Color,
    /// The number of marks that must be showing.
    pub after_marks: usize,
    /// Whether to draw it over a line, or away from its anchor, rather than not at all.
    pub is_vital: bool,
}

pub fn spot(study: &Study, theta: &[f64], cost: f64) -> Step {
    Step { iteration: 0, point: study.slice.point(theta), cost }
}

impl Annotator<'_, '_> {
    /// Draws everything, and places `more` labels after its own.
    pub fn annotate(&mut self, more: Vec<Wish>) {
        let path_names = self.draw_paths(true);
        let (mut wishes, mut lesser) = (Vec::<Wish>::new(), Vec::new());
        for &index in self.studies {
            lesser.extend(self.draw_marks(index));
        }
        for &index in self.studies.iter().filter(|_| !self.canvas.look.hide_minimum).collect::<Vec<_>>() {
            lesser.extend(self.draw_dips(index));
            wishes.extend(self.draw_minimum(index));
        }
        let mut granted: Vec<Wish> = Vec::new();
        for wish in wishes.into_iter().chain(path_names).chain(more).chain(lesser) {
            // Costs that agree at a point share its label.
            let is_twin = |other: &Wish| {
                other.wordings == wish.wordings
                    && other.anchors.iter().zip(&wish.anchors).any(|(a, b)| a.distance(*b) < 1.0)
            };
            if !granted.iter().any(is_twin) {
                self.grant(&wish);
                granted.push(wish);
            }
        }
    }

    pub fn grant(&mut self, wish: &Wish) {
        let texts: Vec<_> =
            wish.wordings.iter().map(|words| self.canvas.fonts.set(words, LABEL_TEXT)).collect();
        let beside = texts.iter().zip(0..).filter_map(|(text, rank)| {
            let placement = self.placer.beside(&wish.anchors, wish.radius, text.size())?;
            Some((text, placement, placement.price + TERSENESS * f64::from(rank)))
        });
        let best = beside.min_by(|a, b| a.2.total_cmp(&b.2)).map(|(text, placement, _)| (text, placement));
        let apart = || texts.iter().find_map(|text| Some((text, self.placer.along_edge(text.size())?)));
        let found =
            if wish.is_vital { best.or_else(apart) } else { best.filter(|(_, place)| !place.crosses_line) };
        if let Some((text, placement)) = found {
            let label =
                self.canvas.label(text.clone(), self.placer.commit(placement), wish.color, self.on_color);
            self.canvas.reveal(wish.after_marks, label);
        }
    }

    /// Draws the descents, and returns their names for placing.
    pub fn draw_paths(&mut self, arrows: bool) -> Vec<Wish> {
        let (analysis, palette, rimmed) = (self.canvas.analysis, self.canvas.palette, self.on_color);
        let mut named = Vec::new();
        for &index in self.studies {
            let study = &analysis.studies[index];
            let prefix = captions::study_name(analysis, study)
                .filter(|_| self.studies.len() > 1)
                .map(|name| name + ", ");
            for (number, descent) in study.descents.iter().enumerate() {
                let track =
                    Track::new(descent, self.projection, self.canvas.path_pen(index, number, 1.6), arrows);
                self.placer.avoid(track.lines(usize::MAX), SOLID);
                track
                    .start
                    .into_iter()
                    .chain(track.end())
                    .for_each(|at| self.placer.take_around(at, Marker::End.radius()));
                named
                    .push((track, prefix.clone().unwrap_or_default() + &captions::path_name(study, descent)));
            }
        }
        let waypoints: Vec<Vec<Point>> = named.iter().map(|(track, _)| track.waypoints(60)).collect();
        let wish = |(index, (track, name)): (usize, &(Track, String))| {
            // A name goes where its path is furthest from the others.
            let others = || {
                waypoints
                    .iter()
                    .enumerate()
                    .filter(|(other, _)| *other != index)
                    .flat_map(|(_, points)| points)
            };
            let room = |at: Point| others().map(|other| other.distance(at)).fold(60.0, f64::min);
            let mut anchors: Vec<(f64, Point)> =
                track.waypoints(16).into_iter().map(|at| (room(at), at)).collect();
            if named.len() == 1 {
                let middle = anchors.len() / 2;
                anchors.rotate_left(middle);
            }
            anchors.sort_by(|a, b| b.0.total_cmp(&a.0));
            let roomy = anchors.iter().filter(|(room, _)| *room >= 0.5 * anchors[0].0);
            let name = if anchors.is_empty() { format!("{name} (out of view)") } else { name.clone() };
            let wordings =
                vec![name.clone(), name.replacen(", ", "\n", 1).replace(" diverges", "\ndiverges")];
            Wish {
                anchors: roomy.map(|(_, at)| *at).collect(),
                radius: 5.0,
                wordings,
                color: track.pen.color,
                after_marks: 0,
                is_vital: true,
            }
        };
        let wishes = named.iter().enumerate().map(wish).collect();
        // Where paths coincide, the shorter must be on top to be seen at all.
        named.sort_by(|a, b| b.0.length().total_cmp(&a.0.length()));
        self.canvas.cue(move |moment, layer| {
            named.iter().for_each(|(track, _)| track.draw(layer, moment.iteration(), palette, rimmed))
        });
        wishes
    }

    /// In a frame of a descent, its number, and its cost if there is one path.
    pub fn count_steps(&mut self) {
        let (analysis, palette, fonts) =
            (self.canvas.analysis, self.canvas.palette, Arc::clone(self.canvas.fonts));
        let descents: Vec<_> =
            self.studies.iter().flat_map(|&index| &analysis.studies[index].descents).collect();
        let Some(last) = descents.iter().map(|descent| descent.iterations).max() else { return };
        let only = if let [only] = descents[..] { Some(only.clone()) } else { None };
        let steps = only.iter().flat_map(|descent| &descent.steps);
        let longest = steps.map(|step| typeset(step.cost, 4)).max_by_key(|cost| cost.chars().count());
        let words = |iteration: usize, cost: Option<String>| {
            format!(
                "step {}{}",
                exact(iteration as f64),
                cost.map(|cost| format!(":  J = {cost}")).unwrap_or_default()
            )
        };
        let Some(placement) = self.placer.along_edge(fonts.set(&words(last, longest), LABEL_TEXT).size())
        else {
            return;
        };
        let rect = self.placer.commit(placement).rect;
        self.canvas.cue(move |moment, layer| {
            let Moment::Iteration(iteration) = moment else { return };
            let cost = only
                .as_ref()
                .and_then(|descent| descent.steps_by(iteration).last())
                .map(|step| typeset(step.cost, 4));
            plate(layer, rect, palette);
            Canvas::text_from(
                layer,
                fonts.set(&words(iteration, cost), LABEL_TEXT),
                (rect.x0 + 2.5, rect.center().y).into(),
                palette.ink,
            );
        });
    }

    fn cost_text(&self, cost: f64) -> String {
        resolved(cost, self.projection.cost_resolution(cost))
    }

    /// Where costs share a panel, their colour says whose a point is.
    fn own_color(&self, index: usize, alone: Color) -> Color {
        if self.studies.len() > 1 { self.canvas.palette.cost(index, 1.0).color } else { alone }
    }

    fn marker(&mut self, marker: Marker, at: Point, color: Color, after_marks: usize) {
        let mut layer = Layer::default();
        marker.draw(&mut layer, at, color, self.canvas.palette);
        self.canvas.reveal(after_marks, layer);
        self.placer.take_around(at, marker.radius());
    }

    fn draw_marks(&mut self, index: usize) -> Vec<Wish> {
        let study = &self.canvas.analysis.studies[index];
        let shared = study.mark_on_minimum().filter(|_| !self.canvas.look.hide_minimum);
        let mut wishes = Vec::new();
        for (number, Sample { theta, cost }) in
            study.marks.iter().enumerate().filter(|(number, _)| Some(*number) != shared)
        {
            let step = spot(study, theta, *cost);
            let Some(at) = self.projection.locate(&step) else { continue };
            let color = self.own_color(index, self.canvas.mark_pen(number, 1.0).color);
            self.marker(Marker::Sample, at, color, number + 1);
            let typed: Vec<String> = step.point.iter().map(|&value| exact(value)).collect();
            let full = format!("J({}) = {}", typed.join(", "), self.cost_text(*cost));
            let slope = (self.canvas.look.tangents && step.point.len() == 1)
                .then(|| format!("{full}\nslope {}", typeset(study.gradient(&step.point)[0], 3)));
            let wordings = slope.into_iter().chain([full, self.cost_text(*cost)]).collect();
            wishes.push(Wish {
                anchors: vec![at],
                radius: Marker::Sample.radius(),
                wordings,
                color,
                after_marks: number + 1,
                is_vital: study.marks.len() < 6,
            });
        }
        wishes.truncate(LABELLED_MARKS);
        wishes
    }

    fn draw_dips(&mut self, index: usize) -> Vec<Wish> {
        let (minima, palette) = (&self.canvas.analysis.studies[index].minima, self.canvas.palette);
        let study = &self.canvas.analysis.studies[index];
        // More ties than these are a valley's floor, not separate points.
        let drawn =
            minima.local.iter().enumerate().filter(|(rank, _)| *rank >= minima.ties || minima.ties < 8);
        let mut wishes = Vec::new();
        for (rank, Sample { theta, cost }) in drawn.take(self.projection.most_dips()) {
            let Some(at) = self.projection.locate(&spot(study, theta, *cost)) else { continue };
            if rank < minima.ties {
                self.marker(Marker::Minimum, at, palette.star, 0);
                continue;
            }
            let color = self.own_color(index, palette.ink);
            self.marker(Marker::LocalMinimum, at, color, 0);
            let wordings =
                vec![format!("local minimum\nJ = {}", self.cost_text(*cost)), "local minimum".to_owned()];
            wishes.push(Wish {
                anchors: vec![at],
                radius: Marker::LocalMinimum.radius(),
                wordings,
                color,
                after_marks: 0,
                is_vital: false,
            });
        }
        wishes.truncate(if wishes.len() > LABELLED_DIPS { 1 } else { LABELLED_DIPS });
        wishes
    }

    fn draw_minimum(&mut self, index: usize) -> Option<Wish> {
        let (analysis, palette) = (self.canvas.analysis, self.canvas.palette);
        let study = &analysis.studies[index];
        let minimum = study.minima.lowest.as_ref()?;
        let height =
            study.terrain.as_ref().and_then(|terrain| terrain.constraint).map_or(minimum.cost, |c| c.height);
        let step = spot(study, &minimum.theta, height);
        self.draw_flat_stretch(study, minimum);
        let (name, color) = (study.minimum_name(analysis), self.own_color(index, palette.ink));
        let (place, cost) = (captions::location(analysis, study, minimum), self.cost_text(minimum.cost));
        let Some(at) = self.projection.locate(&step) else {
            // It is off the J axis, or outside the range, where the subtitle gives its place.
            let [from, to] = self.towards(&step)?;
            let mut layer = Layer::default();
            let tail = to - (to - from).normalize() * 20.0;
            layer.line(&[tail, tail.lerp(to, 0.7)], Pen::solid(color, 1.4));
            arrowhead(&mut layer, to, to - from, 9.0, color);
            self.canvas.reveal(0, layer);
            self.placer.avoid([vec![tail, to]], SOLID);
            let wordings = vec![format!("to the {name}"), "to the minimum".to_owned()];
            return Some(Wish {
                anchors: vec![tail],
                radius: 3.0,
                wordings,
                color,
                after_marks: 0,
                is_vital: false,
            });
        };
        let mark = study.mark_on_minimum();
        let after_marks = mark.map_or(0, |mark| mark + 1);
        self.marker(Marker::Minimum, at, palette.star, after_marks);
        if mark.is_some() {
            let mut dot = Layer::default();
            // Beside a fit panel, red belongs to another θ.
            dot.dot(
                at,
                2.3,
                if self.canvas.look.shows(Panel::Fit) { Color::BLACK } else { palette.accent(0, 1.0).color },
            );
            self.canvas.reveal(after_marks, dot);
        }
        let point = captions::coordinates(study, &step.point).join(", ");
        // The contours leave the penalty out, and this cost does not.
        let compact = if height == minimum.cost {
            format!("J({point}) = {cost}")
        } else {
            format!("({point})\npenalised J = {cost}")
        };
        let heading = name + study.minimum_caveat();
        let wordings = vec![
            if step.point.len() == 1 {
                format!("{heading}\n{place},  J = {cost}")
            } else {
                format!("{heading}\n{compact}")
            },
            format!(
                "{}\n{}\nJ = {cost}",
                heading.replace(" (", "\n(").replace(" with ", "\nwith "),
                place.replace(", ", "\n")
            ),
            format!("{}\n{compact}", if study.slice.is_convex() { "minimum" } else { "lowest" }),
            compact,
        ];
        Some(Wish {
            anchors: vec![at],
            radius: Marker::Minimum.radius(),
            wordings,
            color,
            after_marks,
            is_vital: true,
        })
    }

    /// A line from the middle of the panel to its edge, heading for a point out of view.
    fn towards(&self, step: &Step) -> Option<[Point; 2]> {
        let goal = self.projection.shares(step).map(|share| share - 0.5);
        let furthest = goal.iter().fold(0.0, |most: f64, share| most.max(share.abs()));
        let ends = [0.0, 0.49 / furthest]
            .map(|reach| self.projection.project(goal.map(|share| 0.5 + share * reach)));
        (ends[0].distance(ends[1]) > 20.0).then_some(ends)
    }

    fn draw_flat_stretch(&mut self, study: &Study, minimum: &Minimum) {
        let step = |point: &Vec<f64>| Step { iteration: 0, point: point.clone(), cost: minimum.cost };
        let outline: Vec<Point> =
            study.minima.flat.iter().filter_map(|point| self.projection.locate(&step(point))).collect();
        let (mut layer, palette) = (Layer::default(), self.canvas.palette);
        layer.path(polygon(&outline), None, Some(Pen::solid(palette.best, 5.0)));
        layer.path(polygon(&outline), Some(palette.star), Some(Pen::solid(palette.star, 3.4)));
        self.canvas.reveal(0, layer);
        self.placer.avoid([outline], SOLID);
    }
}
