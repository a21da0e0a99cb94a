//! Descents: their tracks, names, ends, and the count of steps.

use std::sync::Arc;

use kurbo::Point;

use super::track::Track;
use super::{Annotator, Marker, Wish, spot};
use crate::draw::canvas::{LABEL_TEXT, plate};
use crate::draw::captions;
use crate::draw::moments::Moment;
use crate::draw::placer::SOLID;
use crate::number::{exact, typeset};

/// An end nearer to the minimum than this has arrived.
const ARRIVED: f64 = 1.0;

impl Annotator<'_, '_> {
    /// Draws the descents, and returns their names for placing.
    pub fn draw_paths(&mut self, directed: bool) -> Vec<Wish> {
        let (analysis, palette, rimmed) =
            (self.canvas.analysis, self.canvas.palette, self.on_color);
        let (mut tracks, mut names) = (Vec::new(), Vec::new());
        for &index in self.studies {
            let study = &analysis.studies[index];
            let owner = captions::study_name(analysis, study).filter(|_| self.studies.len() > 1);
            for (number, descent) in study.descents.iter().enumerate() {
                let track = Track::new(
                    descent,
                    self.projection,
                    self.canvas.path_pen(index, number, 1.6),
                    directed,
                );
                tracks.push(track);
                names.push(
                    owner
                        .iter()
                        .cloned()
                        .chain([captions::path_name(study, descent)])
                        .collect::<Vec<_>>()
                        .join(", "),
                );
            }
        }
        let straight = tracks.iter().filter(|track| track.is_straight()).count();
        for track in &mut tracks {
            if directed && track.is_straight() && (straight > 1 || track.turns_back()) {
                track.hop();
            }
            self.placer.avoid(track.lines(usize::MAX), SOLID);
            track
                .start
                .into_iter()
                .chain(track.end())
                .for_each(|at| self.placer.take_around(at, Marker::End.radius()));
        }
        let wishes = names
            .into_iter()
            .enumerate()
            .map(|(index, name)| name_wish(&tracks, index, name))
            .collect();
        // Where paths coincide, the shorter must be on top to be seen at all.
        tracks.sort_by(|a, b| b.length().total_cmp(&a.length()));
        self.canvas.cue(move |moment, layer| {
            tracks
                .iter()
                .for_each(|track| track.draw(layer, moment.iteration(), palette, rimmed))
        });
        wishes
    }

    /// An end that is near the minimum but not on it goes over the star, and a lone path's end is labelled.
    pub(super) fn draw_ends(&mut self) -> Option<Wish> {
        let mut wish = None;
        for &index in self.studies {
            let study = &self.canvas.analysis.studies[index];
            let minimum = study
                .minima
                .lowest
                .iter()
                .flat_map(|minimum| [(&minimum.theta, minimum.cost)]);
            let dips = minimum.chain(study.minima.local.iter().map(|dip| (&dip.theta, dip.cost)));
            let dips: Vec<Point> = dips
                .filter_map(|(theta, cost)| self.projection.locate(&spot(study, theta, cost)))
                .collect();
            for (number, descent) in study.descents.iter().enumerate() {
                let end = descent.end();
                let Some(at) = self
                    .projection
                    .locate(end)
                    .filter(|at| dips.iter().all(|dip| dip.distance(*at) > ARRIVED))
                else {
                    continue;
                };
                let (color, from) = (
                    self.canvas.path_pen(index, number, 1.0).color,
                    Moment::Iteration(end.iteration),
                );
                self.marker(Marker::End, at, color, from);
                if self.studies.len() == 1 && study.descents.len() == 1 {
                    let point = captions::coordinates(study, &end.point).join(", ");
                    let (step, cost) = (
                        exact(end.iteration as f64),
                        captions::cost_text(study, end.cost),
                    );
                    let words = format!("step {step}\nJ({point}) = {cost}");
                    wish = Some(
                        Wish::new([at], vec![words], color)
                            .around(Marker::End)
                            .from(from),
                    );
                }
            }
        }
        wish
    }

    /// In a frame of a descent, its number, and its cost if there is one path.
    pub fn count_steps(&mut self) {
        let (analysis, palette, fonts) = (
            self.canvas.analysis,
            self.canvas.palette,
            Arc::clone(self.canvas.fonts),
        );
        let descents: Vec<_> = self
            .studies
            .iter()
            .flat_map(|&index| &analysis.studies[index].descents)
            .collect();
        let Some(last) = descents.iter().map(|descent| descent.iterations).max() else {
            return;
        };
        let only = if let [only] = descents[..] {
            Some(only.clone())
        } else {
            None
        };
        let costs = only
            .iter()
            .flat_map(|descent| &descent.steps)
            .map(|step| typeset(step.cost, 4));
        let words = |iteration: usize, cost: Option<String>| {
            let cost = cost
                .map(|cost| format!(":  J = {cost}"))
                .unwrap_or_default();
            format!("step {}{cost}", exact(iteration as f64))
        };
        let widest = words(last, costs.max_by_key(|cost| cost.chars().count()));
        let Some(placement) = self
            .placer
            .along_edge(fonts.set(&widest, LABEL_TEXT).size())
        else {
            return;
        };
        self.placer.commit(placement);
        self.canvas.cue(move |moment, layer| {
            let Moment::Iteration(iteration) = moment else {
                return;
            };
            let step = only
                .as_ref()
                .and_then(|descent| descent.steps_by(iteration).last());
            let text = fonts.set(
                &words(iteration, step.map(|step| typeset(step.cost, 4))),
                LABEL_TEXT,
            );
            plate(layer, placement.rect, palette);
            layer.text_from(
                text,
                Point::new(placement.rect.x0 + 2.5, placement.rect.center().y),
                palette.ink,
            );
        });
    }
}

/// A name goes where its path is furthest from the others, and shows once the path gets there.
fn name_wish(tracks: &[Track], index: usize, name: String) -> Wish {
    let others = tracks
        .iter()
        .enumerate()
        .filter(|(other, _)| *other != index);
    let others: Vec<Point> = others
        .flat_map(|(_, track)| track.waypoints(60))
        .map(|(at, _)| at)
        .collect();
    let room = |at: &Point| {
        others
            .iter()
            .map(|other| other.distance(*at))
            .fold(60.0, f64::min)
    };
    let mut anchors = tracks[index].waypoints(16);
    let middle = if others.is_empty() {
        anchors.len() / 2
    } else {
        0
    };
    anchors.rotate_left(middle);
    anchors.sort_by_cached_key(|(at, _)| -room(at) as i64);
    let roomiest = anchors.first().map_or(0.0, |(at, _)| room(at));
    anchors.retain(|(at, _)| room(at) >= 0.5 * roomiest);
    let name = if anchors.is_empty() {
        format!("{name} (out of view)")
    } else {
        name
    };
    let wordings = vec![
        name.clone(),
        name.replacen(", ", "\n", 1)
            .replace(" diverges", "\ndiverges"),
    ];
    let anchors = anchors
        .into_iter()
        .map(|(at, iteration)| (at, Moment::Iteration(iteration)))
        .collect();
    Wish {
        anchors,
        ..Wish::new([], wordings, tracks[index].pen)
            .around(Marker::End)
            .vital(true)
    }
}
