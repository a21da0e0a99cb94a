//! Which colour stands for which mark, path or cost, in every panel.

use kurbo::{Point, Rect};

use super::Resolver;
use crate::analysis::Study;
use crate::analysis::sweep::is_in_view;
use crate::figure::spec::{DASHES, PanelSpec, Pen};
use crate::math::geometry;
use crate::request::{Color, Panel};

/// The dashed pens of the print theme.
const PRINT_DASHES: usize = 5;
const PATH_WIDTH: f64 = 1.7;
/// A path that is this many times as long as its box's diagonal is drawn thin, or it would be a blot.
const TANGLED: f64 = 3.0;
const TANGLED_WIDTH: f64 = 0.9;
/// Paths leave at most this many of the first accents to the marks.
const ACCENTS_FOR_MARKS: usize = 3;

impl Resolver<'_> {
    /// Where costs share a panel, their colour says whose a point is.
    pub(super) fn own_color(&self, panel: &PanelSpec, index: usize, alone: Color) -> Color {
        if panel.series.len() > 1 {
            self.palette.cost(index, 1.0).color
        } else {
            alone
        }
    }

    /// The mark that the minimum's star stands for.
    pub(super) fn starred_mark(&self, study: &Study) -> Option<usize> {
        study.mark_on_minimum().filter(|_| !self.look.hide_minimum)
    }

    /// Marks are all red, unless a fit panel has a line for each to be matched with.
    fn mark_accents(&self) -> usize {
        let marks = self.analysis.plan.marks.len();
        let mut cells = self.analysis.plan.cells.iter();
        if cells
            .any(|cell| cell.panel == Panel::Fit && (cell.studies.len() == 1 || self.look.split))
        {
            marks
        } else {
            marks.min(1)
        }
    }

    pub(super) fn mark_pen(&self, mark: usize, width: f64) -> Pen {
        let mut pen = self
            .palette
            .accent(mark % self.mark_accents().max(1), width);
        // In print the solid line is the best fit's.
        if self.palette.is_print() {
            pen.dash = self.palette.accent(mark % PRINT_DASHES + 1, width).dash;
        }
        pen
    }

    /// Where costs are told apart by colour, a lone path has its own cost's, and several have none of them.
    pub(super) fn path_pen(&self, study: usize, path: usize, width: f64) -> Pen {
        let paths = self.analysis.studies[study].descents.len();
        let plan = &self.analysis.plan;
        let has_cost_colors = plan
            .cells
            .iter()
            .any(|cell| cell.studies.len() > 1 && matches!(cell.panel, Panel::Curve | Panel::Fit));
        let first = match paths {
            1 if has_cost_colors => return self.palette.cost(study, width),
            _ if has_cost_colors => self.analysis.studies.len(),
            _ => self.first_path_accent(),
        };
        if !self.has_path_key() {
            return self.palette.accent(first + study * paths + path, width);
        }
        let pen = self.palette.accent(first + path, width);
        if self.paths_share_a_panel() && study > 0 {
            Pen {
                dash: DASHES[study % DASHES.len()],
                ..pen
            }
        } else {
            pen
        }
    }

    /// The same in every panel and in the key.
    pub(super) fn path_width(&self, study: usize, path: usize) -> f64 {
        let Some(drawn) = &self.study(study).drawn_cost else {
            return PATH_WIDTH;
        };
        let view = drawn.view();
        let steps = self.study(study).descents[path].steps.iter();
        let in_view = steps.filter(|step| is_in_view(&view, &step.point));
        let places: Vec<Point> = in_view
            .map(|step| {
                let share = |axis: usize| {
                    view.get(axis)
                        .map_or(0.0, |range| range.fraction(step.point[axis]))
                };
                Point::new(share(0), share(1))
            })
            .collect();
        let length = geometry::length(&places);
        let bounds = places
            .iter()
            .map(|&at| Rect::from_points(at, at))
            .reduce(|all, next| all.union(next));
        let is_tangled =
            bounds.is_some_and(|bounds| length > TANGLED * bounds.size().to_vec2().hypot());
        if is_tangled {
            TANGLED_WIDTH
        } else {
            PATH_WIDTH
        }
    }

    /// Paths take the colours that follow the marks'.
    fn first_path_accent(&self) -> usize {
        if self.palette.is_print() {
            return 0;
        }
        let last_mark = self.analysis.studies[0].marks_off_minimum().max();
        let taken = last_mark.map_or(0, |mark| mark + 1);
        taken.min(self.mark_accents()).min(ACCENTS_FOR_MARKS)
    }
}
