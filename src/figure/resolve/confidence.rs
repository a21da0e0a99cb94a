//! Confidence intervals on a curve, and room for regions on a map.

use super::Resolver;
use crate::analysis::ConfidenceRegion;
use crate::figure::spec::{
    DASHED, Entry, Items, Label, LineItem, LineShape, PanelSpec, Pen, Priority, Topic,
};

/// The first interval's bar lies this share of the panel above the axis, and each other this much higher.
const BAR_SPACING: f64 = 0.018;
const BAR_WIDTH: f64 = 3.0;
/// The arrow at an open end starts this share of the panel from its edge.
const ARROW_INSET: f64 = 0.1;

impl Resolver<'_> {
    /// Intervals and regions fill their panel, so the minimum's label goes to the key.
    pub(super) fn keep_regions_clear(&self, items: &mut Items) {
        let labels = items.points.iter_mut().map(|point| &mut point.label);
        for label in labels.filter(|label| label.priority == Priority::Minimum) {
            if !self.analysis.plan.confidence.is_empty() && label.entry.is_some() {
                label.prefers_key = true;
                label.brief.clear();
            }
        }
    }

    /// For each level: its threshold, a guide down from each crossing, and a bar along the axis.
    pub(super) fn confidence_lines(&self, panel: &PanelSpec, index: usize) -> Vec<LineItem> {
        let (study, mut lines) = (self.study(index), Vec::new());
        let place = panel.series.iter().position(|&series| series == index);
        for (rank, region) in study.confidence.iter().enumerate() {
            let color = match panel.series.len() {
                1 => self.palette.accent(rank, 1.0).color,
                _ => self.palette.cost(index, 1.0).color,
            };
            let pen = Pen {
                color,
                width: 1.1,
                dash: DASHED,
            };
            let height = study.heights.height(region.cost);
            let threshold = panel.axes[0].span.ends().map(|end| [end, height]);
            let wordings = self.words.interval_label(study, region);
            let entry = wordings
                .first()
                .map(|text| Entry::for_line(Topic::Other(text.clone()), pen, text.clone()));
            let label = Label::new(wordings, color, Priority::Note)
                .or_key(entry)
                .vital(true);
            lines.push(LineItem::new(LineShape::Rule(threshold), pen).labelled(label));
            if !self.look.hide_minimum {
                let row = 1 + rank + place.unwrap_or(0) * study.confidence.len();
                lines.extend(interval_lines(panel, region, height, row, pen));
            }
        }
        lines
    }
}

/// `row` counts the bars up from the axis.
fn interval_lines(
    panel: &PanelSpec,
    region: &ConfidenceRegion,
    height: f64,
    row: usize,
    pen: Pen,
) -> Vec<LineItem> {
    let (span, mut lines) = (panel.axes[0].span, Vec::new());
    let level = panel.axes[1].span.at(BAR_SPACING * row as f64);
    let mut bar = [ARROW_INSET, 1.0 - ARROW_INSET].map(|share| [span.at(share), level]);
    for (side, end) in region.intervals.iter().flat_map(|it| it.ends).enumerate() {
        let Some(end) = end else {
            let arrow = LineShape::Arrow {
                at: bar[side],
                direction: [[-1.0, 1.0][side], 0.0],
            };
            lines.push(LineItem::new(arrow, Pen::solid(pen.color, BAR_WIDTH)));
            continue;
        };
        bar[side][0] = end.clamp(span.at(0.0), span.at(1.0));
        let guide = LineShape::Guide {
            at: [end, height, 0.0],
            reaches_cost_axis: false,
        };
        lines.push(LineItem::new(guide, Pen { width: 0.7, ..pen }));
    }
    if bar[0][0] < bar[1][0] {
        lines.push(LineItem::new(
            LineShape::Rule(bar),
            Pen::solid(pen.color, BAR_WIDTH),
        ));
    }
    lines
}
