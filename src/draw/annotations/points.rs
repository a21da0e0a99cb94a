//! Sampled points and local minima.

use super::{Annotator, Marker, Wish, spot};
use crate::draw::captions::cost_text;
use crate::draw::moments::Moment;
use crate::number::{exact, typeset};
use crate::objective::Sample;

/// Beyond these, points are drawn without labels.
const LABELLED_MARKS: usize = 30;
const LABELLED_DIPS: usize = 3;

impl Annotator<'_, '_> {
    pub(super) fn draw_marks(&mut self, index: usize) -> Vec<Wish> {
        let (study, look) = (&self.canvas.analysis.studies[index], self.canvas.look);
        let shared = study.mark_on_minimum().filter(|_| !look.hide_minimum);
        let mut wishes = Vec::new();
        for (number, Sample { theta, cost }) in study.marks.iter().enumerate() {
            let step = spot(study, theta, *cost);
            let Some(at) = self
                .projection
                .locate(&step)
                .filter(|_| Some(number) != shared)
            else {
                continue;
            };
            let (color, from) = (
                self.own_color(index, self.canvas.mark_pen(number, 1.0).color),
                Moment::Marks(number + 1),
            );
            self.marker(Marker::Sample, at, color, from);
            if wishes.len() == LABELLED_MARKS {
                continue;
            }
            let typed: Vec<String> = step.point.iter().map(|&value| exact(value)).collect();
            let full = format!("J({}) = {}", typed.join(", "), cost_text(study, *cost));
            let with_slope = || {
                format!(
                    "{full}\nslope {}",
                    typeset(study.gradient(&step.point)[0], 3)
                )
            };
            let first = (look.tangents && step.point.len() == 1).then(with_slope);
            let wordings = first
                .into_iter()
                .chain([full, cost_text(study, *cost)])
                .collect();
            wishes.push(
                Wish::new([at], wordings, color)
                    .around(Marker::Sample)
                    .from(from)
                    .vital(study.marks.len() < 6),
            );
        }
        wishes
    }

    pub(super) fn draw_dips(&mut self, index: usize) -> Vec<Wish> {
        let (study, palette) = (&self.canvas.analysis.studies[index], self.canvas.palette);
        let mut wishes = Vec::new();
        for (rank, Sample { theta, cost }) in study
            .minima
            .local
            .iter()
            .enumerate()
            .take(self.projection.most_dips())
        {
            let Some(at) = self.projection.locate(&spot(study, theta, *cost)) else {
                continue;
            };
            if rank < study.minima.ties {
                self.marker(Marker::Minimum, at, palette.star, Moment::ALWAYS);
                continue;
            }
            let color = self.own_color(index, palette.ink);
            self.marker(Marker::LocalMinimum, at, color, Moment::ALWAYS);
            let wordings = vec![
                format!("local minimum\nJ = {}", cost_text(study, *cost)),
                "local minimum".to_owned(),
            ];
            wishes.push(Wish::new([at], wordings, color).around(Marker::LocalMinimum));
        }
        wishes.truncate(if wishes.len() > LABELLED_DIPS {
            1
        } else {
            LABELLED_DIPS
        });
        wishes
    }
}
