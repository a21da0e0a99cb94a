//! Descents: their tracks, names, ends, and the numbers of their steps.

use kurbo::{Point, Rect, Size};

use super::label::{Anchor, AnchoredLabel};
use super::track::{Stop, Track};
use super::{Annotator, Background, SAME_POINT};
use crate::draw::coincidence::DrawnLines;
use crate::draw::placer::{Footprint, SOLID};
use crate::draw::scene::Layer;
use crate::figure::spec::{Marker, Moment, PathItem, Pen};

/// The radius of an end that lies on the star, and must leave it to be seen.
const END_ON_STAR: f64 = 3.4;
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

impl Annotator<'_, '_> {
    /// Draws paths against time, which need no arrows or numbers, and returns their names for placing.
    pub fn draw_histories(&mut self, paths: &[PathItem]) -> Vec<AnchoredLabel> {
        let tracks = self.draw_tracks(paths, false);
        self.path_labels(paths, &tracks)
    }

    pub(super) fn draw_tracks(&mut self, paths: &[PathItem], is_directed: bool) -> Vec<Track> {
        let (palette, background) = (self.canvas.palette, self.background);
        let mut all: Vec<Track> = paths
            .iter()
            .map(|path| Track::new(path, self.projection, is_directed))
            .collect();
        // The shorter path goes on top, or it might not be seen at all.
        let mut order: Vec<usize> = (0..all.len()).collect();
        order.sort_by_cached_key(|&index| all[index].length() as u64);
        order.reverse();
        let mut drawn = DrawnLines::default();
        for &index in &order {
            let is_start_shared = all.iter().filter(|it| it.start == all[index].start).count() > 1;
            let track = &mut all[index];
            track.line_pen = drawn.add(track.lines(), track.pen);
            if is_start_shared {
                track.start_color = palette.ink;
            }
        }
        for track in &all {
            self.placer.avoid(track.lines(), SOLID);
            for at in track.start.into_iter().chain(track.end()) {
                self.placer.take_around(at, Marker::End.radius());
            }
        }
        let tracks: Vec<Track> = order.iter().map(|&index| all[index].clone()).collect();
        self.canvas.animate(move |moment, layer| {
            if !moment.has_reached(Moment::START) {
                return;
            }
            // No line covers another path's steps.
            let iteration = moment.iteration();
            for track in tracks.iter().filter(|_| background == Background::Color) {
                track.draw_rim(layer, iteration, palette);
            }
            for track in &tracks {
                track.draw_line(layer, iteration);
            }
            for track in &tracks {
                track.draw_markers(layer, iteration, palette);
            }
        });
        all
    }

    pub(super) fn path_labels(&self, paths: &[PathItem], tracks: &[Track]) -> Vec<AnchoredLabel> {
        let palette = self.canvas.palette;
        let waypoints: Vec<Vec<Anchor>> = tracks.iter().map(|track| track.waypoints(60)).collect();
        let mut labels = Vec::new();
        for (index, (path, track)) in paths.iter().zip(tracks).enumerate() {
            let others = [&waypoints[..index], &waypoints[index + 1..]]
                .concat()
                .concat();
            let mut anchors = name_anchors(track, path, &others);
            // A name must be plainly nearest its own path, unless that shares a line and has a colour.
            let shares_a_line = track.line_pen != track.pen || !track.retraced_stops().is_empty();
            if palette.is_print() || !shares_a_line {
                let roomiest = anchors.first().map_or(0.0, |anchor| room(anchor, &others));
                anchors.retain(|anchor| room(anchor, &others) >= ENOUGH_ROOM * roomiest);
            }
            self.keep_off_minima(&mut anchors, path);
            if let Some(at) = track
                .start
                .filter(|_| path.is_named_by_start && track.has_own_start())
            {
                anchors = vec![Anchor {
                    at,
                    from: Moment::START,
                }];
            }
            let name = if anchors.is_empty() {
                &path.name_out_of_view
            } else {
                &path.name
            };
            labels.push(AnchoredLabel::timed(name, anchors).around(Marker::End));
        }
        labels
    }

    fn minima_in_view(&self, path: &PathItem) -> Vec<Point> {
        let minima = path.minima.iter();
        minima
            .filter_map(|&minimum| self.projection.locate(minimum))
            .collect()
    }

    /// A name that pointed at a minimum would be read as that point's.
    fn keep_off_minima(&self, anchors: &mut Vec<Anchor>, path: &PathItem) {
        let minima = self.minima_in_view(path);
        let is_clear = |anchor: &Anchor| {
            minima
                .iter()
                .all(|at| at.distance(anchor.at) > Marker::Minimum.radius())
        };
        if anchors.iter().any(is_clear) {
            anchors.retain(is_clear);
        }
    }

    /// An end that is near a minimum but not on it goes over that minimum's marker.
    pub(super) fn draw_end(&mut self, path: &PathItem, is_alone: bool) -> Option<AnchoredLabel> {
        let end = path.steps.last()?;
        let at = self.projection.locate(end.at)?;
        let nearest = self
            .minima_in_view(path)
            .into_iter()
            .map(|minimum| minimum.distance(at))
            .fold(f64::INFINITY, f64::min);
        if nearest < SAME_POINT {
            return None;
        }
        let from = Moment::Iteration(end.iteration);
        // Several ends on the middle of a star would hide it.
        let least = if is_alone {
            SAME_POINT
        } else {
            Marker::Minimum.radius() / 2.0
        };
        if (least..Marker::Minimum.radius()).contains(&nearest) && !self.is_hidden(end.at) {
            let mut layer = Layer::default();
            Marker::End.draw_sized(
                &mut layer,
                at,
                END_ON_STAR,
                path.pen.color,
                self.canvas.palette,
            );
            self.canvas.reveal(from, layer);
        }
        Some(AnchoredLabel::new(&path.end_label, [at], from).around(Marker::End))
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
                let penalty = self.placer.penalty(&footprint);
                if penalty.is_some_and(|penalty| penalty < SOLID) {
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
fn name_anchors(track: &Track, path: &PathItem, others: &[Anchor]) -> Vec<Anchor> {
    let mut anchors = track.waypoints(16);
    if others.is_empty() && !path.diverges {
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
