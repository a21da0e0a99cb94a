//! Descents: their tracks, names, ends, and the numbers of their steps.

use kurbo::{Point, Rect, Size};

use super::SAME_POINT;
use super::label::{Anchor, Label};
use super::track::{Stop, Track};
use super::{Annotator, spot};
use crate::analysis::Study;
use crate::analysis::descent::Descent;
use crate::draw::canvas::PATH_WIDTH;
use crate::draw::key::{Entry, Topic};
use crate::draw::placer::{Footprint, SOLID};
use crate::draw::scene::Layer;
use crate::figure::spec::{Marker, Moment, Pen};
use crate::figure::wording::PathLabel;
use crate::request::Panel;

/// The radius of an end that lies on the star, and must leave it to be seen.
const END_ON_STAR: f64 = 3.4;
/// Up to this many paths are named on the plot even when the key lists them.
const NAMED_TWICE: usize = 3;
/// More widths than these could not be told apart.
const DEEPEST: usize = 2;
/// A name is as well off this far from the other paths as any further.
const AMPLE_ROOM: f64 = 60.0;
/// A name may stand only where its path has this share of its greatest room.
const ENOUGH_ROOM: f64 = 0.5;
const NUMBER_TEXT: f64 = 9.0;
const NUMBER_RADIUS: f64 = 5.8;
/// Of ends nearer than this only the first is numbered, since a number could be read as either's.
const NUMBER_SPACING: f64 = 6.0;
/// The distances from a step's end at which its number is tried.
const NUMBER_REACHES: [f64; 3] = [10.0, 14.0, 22.0];

/// A track with the indices of its study and descent.
pub(super) struct Drawn {
    pub track: Track,
    study: usize,
    descent: usize,
}

impl Annotator<'_, '_> {
    /// Draws the descents, and returns their names for placing.
    pub fn draw_paths(&mut self) -> Vec<Label> {
        let tracks = self.draw_tracks();
        self.path_labels(&tracks)
    }

    pub(super) fn draw_tracks(&mut self) -> Vec<Drawn> {
        let (palette, ground) = (self.canvas.palette, self.ground);
        let mut all = Vec::new();
        for &study in self.studies {
            let descents = &self.canvas.analysis.studies[study].descents;
            for (descent, path) in descents.iter().enumerate() {
                let pen = self.canvas.path_pen(study, descent, PATH_WIDTH);
                all.push(Drawn {
                    track: Track::new(path, self.projection, pen),
                    study,
                    descent,
                });
            }
        }
        // The shorter path goes on top, or it might not be seen at all.
        let mut order: Vec<usize> = (0..all.len()).collect();
        order.sort_by_cached_key(|&index| all[index].track.length() as u64);
        for (rank, &index) in order.iter().enumerate() {
            for &upper in &order[..rank] {
                if all[upper].track.would_hide(&all[index].track) {
                    let depth = (all[upper].track.depth + 1).min(DEEPEST);
                    all[index].track.depth = all[index].track.depth.max(depth);
                }
                if all[upper].track.start == all[index].track.start {
                    all[upper].track.start_color = palette.ink;
                }
            }
        }
        for Drawn { track, .. } in &all {
            self.placer.avoid(track.lines(), SOLID);
            for at in track.start.into_iter().chain(track.end()) {
                self.placer.take_around(at, Marker::End.radius());
            }
        }
        let tracks: Vec<Track> = order
            .iter()
            .rev()
            .map(|&index| all[index].track.clone())
            .collect();
        self.canvas.animate(move |moment, layer| {
            if moment.has_reached(Moment::START) {
                for track in &tracks {
                    track.draw(layer, moment.iteration(), palette, ground);
                }
            }
        });
        all
    }

    pub(super) fn path_labels(&self, all: &[Drawn]) -> Vec<Label> {
        let waypoints: Vec<Vec<Anchor>> =
            all.iter().map(|drawn| drawn.track.waypoints(60)).collect();
        let mut labels = Vec::new();
        for (index, drawn) in all.iter().enumerate() {
            let study = &self.canvas.analysis.studies[drawn.study];
            let descent = &study.descents[drawn.descent];
            let others = [&waypoints[..index], &waypoints[index + 1..]].concat();
            let others = others.concat();
            let mut anchors = name_anchors(&drawn.track, descent, &others);
            // A name must be plainly nearest its own path, unless that shares a line and has a colour.
            let shares_a_line = drawn.track.depth > 0 || !drawn.track.retraced_stops().is_empty();
            if self.canvas.palette.is_print() || !shares_a_line {
                let roomiest = anchors.first().map_or(0.0, |anchor| room(anchor, &others));
                anchors.retain(|anchor| room(anchor, &others) >= ENOUGH_ROOM * roomiest);
            }
            let form = PathLabel {
                with_study: self.studies.len() > 1,
                out_of_view: anchors.is_empty(),
            };
            let wordings = self.canvas.words.path_label(study, descent, form);
            // Without its study's name, an entry would be read as the same path on every cost.
            let keyed = PathLabel {
                with_study: self.canvas.analysis.studies.len() > 1,
                ..form
            };
            let texts = self.canvas.words.path_label(study, descent, keyed);
            let pen = self.canvas.path_pen(drawn.study, drawn.descent, PATH_WIDTH);
            let entry = texts.into_iter().next().map(|text| Entry {
                from: Moment::START,
                ..Entry::of_line(Topic::Path(drawn.study, drawn.descent), pen, text)
            });
            let mut label = Label::timed(anchors, wordings.clone(), pen);
            if drawn.track.depth > 0 && self.canvas.palette.is_print() {
                label = label.underlined(drawn.track.line_pen(self.canvas.palette));
            }
            if all.len() <= NAMED_TWICE {
                label = label.briefly(wordings);
            }
            labels.push(label.around(Marker::End).or_key(entry));
        }
        labels
    }

    /// An end that is near the minimum but not on it goes over the star, and a lone path's end is labelled.
    pub(super) fn draw_ends(&mut self) -> Option<Label> {
        let mut label = None;
        for &index in self.studies {
            let study = &self.canvas.analysis.studies[index];
            let dips = self.dips_in_view(study);
            for (number, descent) in study.descents.iter().enumerate() {
                let end = descent.end();
                let Some(at) = self.projection.locate(end) else {
                    continue;
                };
                let distances = dips.iter().map(|dip| dip.distance(at));
                let nearest = distances.fold(f64::INFINITY, f64::min);
                if nearest < SAME_POINT {
                    continue;
                }
                let color = self.canvas.path_pen(index, number, 1.0).color;
                let from = Moment::Iteration(end.iteration);
                if nearest < Marker::Minimum.radius() && !self.is_hidden(end) {
                    let mut layer = Layer::default();
                    Marker::End.draw_sized(&mut layer, at, END_ON_STAR, color, self.canvas.palette);
                    self.canvas.reveal(from, layer);
                }
                // A fit panel's legend already says where each path ends.
                let is_alone = self.studies.len() == 1 && study.descents.len() == 1;
                if is_alone && !self.canvas.look.shows(Panel::Fit) {
                    let words = &self.canvas.words;
                    let entry = words.step_caption(study, end).map(|text| Entry {
                        from,
                        ..Entry::of_marker(Topic::End(index, number), Marker::End, color, text)
                    });
                    let whole = Label::new([at], words.step_label(study, end), color);
                    label = Some(whole.around(Marker::End).from(from).or_key(entry));
                }
            }
        }
        label
    }

    fn dips_in_view(&self, study: &Study) -> Vec<Point> {
        let mut dips = Vec::new();
        if let Some(minimum) = study.minima.marked() {
            dips.push(spot(study, &minimum.theta, minimum.cost));
        }
        for dip in &study.minima.local {
            dips.push(spot(study, &dip.theta, dip.cost));
        }
        let in_view = dips.iter().filter_map(|dip| self.projection.locate(dip));
        in_view.collect()
    }

    /// Numbers the steps of a path that retraces one line.
    pub(super) fn number_steps(&mut self, track: &Track) {
        let color = track.pen.color;
        let mut numbered: Vec<Point> = Vec::new();
        for stop in track.retraced_stops() {
            if numbered
                .iter()
                .any(|at| at.distance(stop.at) < NUMBER_SPACING)
            {
                continue;
            }
            let Some(centre) = self.place_number(stop) else {
                continue;
            };
            numbered.push(stop.at);
            let mut layer = Layer::default();
            let rim = centre + (stop.at - centre).normalize() * NUMBER_RADIUS;
            layer.line(&[stop.at, rim], Pen::solid(color, 0.6));
            let disc = self.canvas.palette.paper.with_opacity(0.9);
            layer.dot(centre, NUMBER_RADIUS, disc);
            let number = self.canvas.words.exact(stop.iteration as f64);
            let text = self.canvas.fonts.set(&number, NUMBER_TEXT);
            layer.text(text, centre, 0.0, color);
            self.canvas.reveal(Moment::Iteration(stop.iteration), layer);
        }
    }

    /// Takes the nearest free room to either side of a step's end.
    fn place_number(&mut self, stop: Stop) -> Option<Point> {
        let size = Size::new(NUMBER_RADIUS, NUMBER_RADIUS) * 1.9;
        let area = self.placer.area().inset(-NUMBER_RADIUS).abs();
        for reach in NUMBER_REACHES {
            for side in [1.0, -1.0] {
                let aside = stop.at + stop.heading.turn_90() * (side * reach);
                let centre = Point::new(
                    aside.x.clamp(area.x0, area.x1),
                    aside.y.clamp(area.y0, area.y1),
                );
                let footprint = Footprint::from(Rect::from_center_size(centre, size));
                let price = self.placer.price(&footprint);
                if price.is_some_and(|price| price < SOLID) {
                    self.placer.take(footprint);
                    return Some(centre);
                }
            }
        }
        None
    }
}

/// A name goes where its path is furthest from the others. Among equals it goes halfway along,
/// or where a diverging path leaves the frame.
fn name_anchors(track: &Track, descent: &Descent, others: &[Anchor]) -> Vec<Anchor> {
    let mut anchors = track.waypoints(16);
    if others.is_empty() && !descent.diverged() {
        let middle = anchors.len() / 2;
        anchors.rotate_left(middle);
    }
    anchors.sort_by_cached_key(|anchor| -room(anchor, others) as i64);
    anchors
}

fn room(anchor: &Anchor, others: &[Anchor]) -> f64 {
    let distances = others.iter().map(|other| other.at.distance(anchor.at));
    distances.fold(AMPLE_ROOM, f64::min)
}
