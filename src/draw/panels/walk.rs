//! The frames that walk along an axis of the degree or λ.

use std::sync::Arc;

use kurbo::{Point, Rect};

use super::fit::Painter;
use crate::draw::canvas::{Canvas, LABEL_TEXT, plate};
use crate::draw::chart::Chart;
use crate::draw::placer::PADDING;
use crate::figure::spec::{Content, DASHED, Marker, Moment, PanelSpec, Pen};

pub fn draw(canvas: &mut Canvas, panel: &PanelSpec, chart: &Chart) {
    if panel.walk.is_empty() {
        return;
    }
    let (frames, chart, palette) = (panel.walk.clone(), chart.clone(), canvas.palette);
    let fonts = Arc::clone(canvas.fonts);
    let rows = match &panel.content {
        Content::Fit(spec) => Some((Arc::clone(&spec.scatter), spec.held_out.clone())),
        _ => None,
    };
    canvas.animate(move |moment, layer| {
        let Moment::Walk(index) = moment else {
            return;
        };
        let (frame, area) = (&frames[index], chart.area);
        let cursor = frame.cursor.map(|value| chart.place([value, 1.0]).x);
        if let Some(x) = cursor {
            let pen = Pen {
                color: palette.muted,
                width: 1.0,
                dash: DASHED,
            };
            layer.line(&[Point::new(x, area.y0), Point::new(x, area.y1)], pen);
        }
        for &(at, color) in &frame.dots {
            if area.contains(chart.place(at)) {
                Marker::Sample.draw(layer, chart.place(at), color, palette);
            }
        }
        if let (Some((prediction, pen)), Some((scatter, held_out))) = (&frame.fit, &rows) {
            let painter = Painter {
                scatter,
                chart: &chart,
                prediction,
            };
            painter.draw(layer, *pen, Marker::Sample);
            painter.draw_held_out(layer, held_out.as_deref(), pen.color);
        }
        if let Some(caption) = &frame.caption {
            let text = fonts.set(caption, LABEL_TEXT);
            let size = text.size() + PADDING;
            let x = cursor.unwrap_or(area.center().x);
            let x = x
                .min(area.x1 - size.width / 2.0)
                .max(area.x0 + size.width / 2.0);
            let centre = Point::new(x, area.y0 + size.height / 2.0);
            plate(layer, Rect::from_center_size(centre, size), palette);
            layer.text(text, centre, 0.0, palette.ink);
        }
    });
}
