//! Decides what a figure means: from an [`Analysis`] and a [`Look`] to a [`FigureSpec`].
//!
//! What is hidden, shared or coloured is settled here, once, for every panel and format.

mod confidence;
pub mod contours;
mod cost_axis;
mod curvature;
mod curve;
mod early_stopping;
mod fit;
mod frames;
mod history;
mod map;
mod overlays;
mod page;
mod path_key;
mod paths;
mod pens;
mod points;
mod split;
mod steps;
mod surface;
mod validation;

use std::cell::OnceCell;
use std::sync::Arc;

pub use frames::moments;
pub use page::{is_still_page, page, page_contents};

use super::spec::{
    Aspect, AxisSpec, Content, FigureSpec, Heading, HeightField, Items, Palette, PanelSpec, Paper,
    Position, Series, Span,
};
use super::wording::Wording;
use crate::analysis::{Analysis, DrawnCost, PanelGroup, Study};
use crate::request::error::Result;
use crate::request::{Look, Panel};

pub fn figure(analysis: &Analysis, look: &Look) -> Result<FigureSpec> {
    let resolver = Resolver::new(analysis, look)?;
    resolver.check_panel_count()?;
    Ok(resolver.figure())
}

/// Refuses an overlay that belongs on none of the panels, before anything is drawn.
pub fn check_overlays(analysis: &Analysis, look: &Look) -> Result<()> {
    overlays::bind(analysis, look).map(drop)
}

struct Resolver<'a> {
    analysis: &'a Analysis,
    look: &'a Look,
    words: Wording,
    palette: Palette,
    overlays: Vec<overlays::BoundOverlay>,
    /// Each study's, traced once for its map and its surface.
    fields: Vec<OnceCell<Arc<HeightField>>>,
}

impl<'a> Resolver<'a> {
    fn new(analysis: &'a Analysis, look: &'a Look) -> Result<Self> {
        Ok(Self {
            analysis,
            look,
            words: Wording::new(analysis, look)?,
            palette: Palette::new(look),
            overlays: overlays::bind(analysis, look)?,
            fields: analysis.studies.iter().map(|_| OnceCell::new()).collect(),
        })
    }

    fn figure(&self) -> FigureSpec {
        let (look, words) = (self.look, &self.words);
        let series = self.analysis.studies.iter().map(|study| Series {
            name: words.study_name(study),
            cost_name: words.cost_name(study),
        });
        let groups = self.analysis.plan.cells.iter();
        let mut panels: Vec<PanelSpec> =
            groups.flat_map(|group| self.split_panels(group)).collect();
        if self.has_path_key() {
            self.use_path_key(&mut panels);
        } else {
            self.name_lone_path_once(&mut panels);
        }
        for panel in &mut panels {
            self.add_overlays(panel);
        }
        FigureSpec {
            series: series.collect(),
            panels,
            typed_title: words.typed_title(),
            name: words.title(),
            palette: self.palette,
            language: words.catalogue(),
            paper: Paper {
                size: look.size,
                inches: look.inches(),
                pixels: look.pixels().map(|side| side as u16),
                font_size: look.font_size,
                family: look.family,
                is_transparent: look.transparent,
            },
        }
    }

    fn panel(&self, group: &PanelGroup) -> PanelSpec {
        let mut panel = match group.panel {
            _ if let Some(curve) = &self.analysis.validation => self.validation_panel(group, curve),
            Panel::Coefficients => {
                unreachable!("coefficients are refused without an axis of the degree or λ")
            }
            Panel::Curve => self.curve(group),
            Panel::Contour => self.map(group),
            Panel::Surface => self.surface(group),
            Panel::Fit => self.fit(group),
            Panel::History => self.history(group),
        };
        if let &[only] = &group.studies[..]
            && let Some(name) = self.words.study_title(self.study(only))
        {
            panel.heading.title = Some(name);
            panel.is_named = true;
        }
        // `--xlabel` and `--ylabel` go to the panels of the cost itself, or failing those to the first.
        let plan = &self.analysis.plan;
        let takes_typed_titles = if plan.shows_sweep() {
            group.panel.shows_sweep()
        } else {
            group.panel == plan.panels[0]
        };
        for (axis, typed) in panel.axes.iter_mut().zip(self.words.typed_axis_titles()) {
            if let Some(typed) = typed.filter(|_| takes_typed_titles) {
                axis.titles = vec![typed];
            }
        }
        panel
    }

    fn study(&self, index: usize) -> &'a Study {
        &self.analysis.studies[index]
    }

    fn studies(&self, indices: &[usize]) -> Vec<&'a Study> {
        indices.iter().map(|&index| self.study(index)).collect()
    }

    fn drawn_cost(&self, index: usize) -> &'a DrawnCost {
        let drawn_cost = self.study(index).drawn_cost.as_ref();
        drawn_cost.expect("the plan sweeps wherever a curve, map or surface is shown")
    }

    /// A curve, map or surface with no items yet.
    fn cost_panel(
        &self,
        group: &PanelGroup,
        cost_span: Option<Span>,
        content: Content,
    ) -> PanelSpec {
        let studies = self.studies(&group.studies);
        let view = self
            .drawn_cost(group.studies[0])
            .view()
            .into_iter()
            .enumerate();
        let parameters = view.map(|(axis, range)| AxisSpec {
            span: Span::swept(range),
            titles: self.words.parameter_titles(&studies, axis),
        });
        let cost = cost_span.map(|span| AxisSpec {
            span,
            titles: vec![self.words.cost_symbol(), self.words.cost_letter()],
        });
        let mut notes = self.words.cost_notes(&studies);
        if cost_span.is_some_and(|span| span.is_logarithmic()) {
            notes.extend(self.words.negative_heights_note(&studies));
        }
        let heading = Heading {
            title: Some(self.words.cost_title()),
            notes,
        };
        empty_panel(group, heading, parameters.chain(cost).collect(), content)
    }

    /// Where a point of a study lies in a curve, map or surface.
    fn position(&self, panel: &PanelSpec, study: &Study, point: &[f64], cost: f64) -> Position {
        let mut height = drawn_height(study, point, cost);
        // A logarithmic surface cannot reach zero, which lies at the tip of its funnel.
        if panel.kind == Panel::Surface && self.look.log && self.look.cost_range.is_none() {
            height = height.max(panel.axes[2].span.at(0.0));
        }
        match *point {
            [across, up] => [across, up, height],
            _ => [point[0], height, 0.0],
        }
    }
}

fn empty_panel(
    group: &PanelGroup,
    heading: Heading,
    axes: Vec<AxisSpec>,
    content: Content,
) -> PanelSpec {
    PanelSpec {
        kind: group.panel,
        series: group.studies.clone(),
        path: group.path,
        heading,
        is_named: false,
        axes,
        aspect: Aspect::Free,
        content,
        items: Items::default(),
        walk: Vec::new(),
    }
}

/// Under a constraint the drawn heights leave out the penalty that a point's `cost` has.
fn drawn_height(study: &Study, point: &[f64], cost: f64) -> f64 {
    study.heights.height(match &study.drawn_cost {
        Some(drawn_cost) if drawn_cost.constraint.is_some() => drawn_cost.slice.value(point),
        Some(_) | None => cost,
    })
}
