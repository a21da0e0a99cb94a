//! The data, with the curve or boundary that each θ stands for.

mod descents;
mod legend;
mod prediction;
mod scatter;

pub use prediction::Painter;
pub use scatter::dot_radius;

use crate::draw::annotations::{Background, lines};
use crate::draw::canvas::Canvas;
use crate::draw::chart::Chart;
use crate::draw::coincidence::DrawnLines;
use crate::draw::placer::{Placer, SOLID};
use crate::draw::scene::Layer;
use crate::figure::spec::{FitItem, FitSpec, LineItem, Moment, Pen, Plane};

/// Up to this many rows, residual bars are bold.
const FEW_BARS: usize = 8;
/// The bars of several fits stand this far apart.
const BAR_SPACING: f64 = 2.6;
/// Bars can be told apart while each row has this many units of the plot's width.
const WIDTH_A_BAR: f64 = 1.0;

pub fn draw(canvas: &mut Canvas, spec: &FitSpec, overlays: &[LineItem], chart: &Chart) {
    let rows = &spec.scatter;
    let has_room_for_bars = rows.points.len() as f64 * WIDTH_A_BAR <= chart.area.width();
    chart.draw_axes(canvas, rows.plane != Plane::Boundary);

    let mut placer = Placer::within(chart.area);
    for &point in [rows]
        .into_iter()
        .chain(&spec.held_out)
        .flat_map(|it| &it.points)
    {
        placer.take_around(chart.place(point), dot_radius(rows, chart.area));
    }
    let error_bars = rows
        .error_bars()
        .map(|bar| bar.map(|end| chart.place(end)).to_vec());
    placer.avoid(error_bars, SOLID);
    // The legend names them.
    lines::draw(canvas, chart, overlays, &mut placer, Background::Paper);
    let mut drawn = DrawnLines::default();
    for fit in &spec.fits {
        let painter = Painter {
            scatter: rows,
            chart,
            prediction: &fit.prediction,
        };
        draw_fit(
            canvas,
            painter,
            fit,
            has_room_for_bars,
            &mut placer,
            &mut drawn,
        );
        let mut layer = Layer::default();
        let held_out = spec.held_out.as_deref();
        for at in painter.draw_held_out(&mut layer, held_out, fit.pen.color) {
            placer.take_around(at, dot_radius(rows, chart.area));
        }
        canvas.reveal(fit.from, layer);
    }
    for descent in &spec.descents {
        placer.avoid(
            descents::draw(
                canvas,
                rows,
                chart,
                descent,
                spec.descents.len(),
                has_room_for_bars,
                &mut drawn,
            ),
            SOLID,
        );
    }

    let mut data = Layer::default();
    scatter::draw(&mut data, rows, chart, canvas.palette);
    if let Some(held_out) = &spec.held_out {
        let radius = dot_radius(rows, chart.area);
        scatter::draw_held_out(&mut data, held_out, chart, radius, canvas.palette);
    }
    // The rows lie on top of the curves. Where there are none, the diagonal lies under the predictions.
    if rows.plane == Plane::Agreement {
        canvas.backdrop.extend(&data);
    } else {
        canvas.reveal(Moment::ALWAYS, data);
    }
    legend::draw(canvas, spec.legend.clone(), &placer);
}

fn draw_fit(
    canvas: &mut Canvas,
    painter: Painter,
    fit: &FitItem,
    has_room_for_bars: bool,
    placer: &mut Placer,
    drawn: &mut DrawnLines,
) {
    let Painter { scatter, chart, .. } = painter;
    let mut layer = Layer::default();
    if let Some(offset) = fit.residual_offset.filter(|_| has_room_for_bars) {
        let width = if scatter.points.len() <= FEW_BARS {
            1.4
        } else {
            0.8
        };
        let pen = Pen::solid(fit.pen.color.with_opacity(0.7), width);
        placer.avoid(
            painter.draw_residuals(&mut layer, pen, BAR_SPACING * offset),
            SOLID,
        );
    }
    let pieces = drawn.draw(&mut layer, fit.pen, |layer, pen| {
        painter.draw(layer, pen, fit.marker)
    });
    placer.avoid(pieces, SOLID);
    canvas.reveal(fit.from, layer);
    match scatter.plane {
        Plane::Boundary if fit.tints_classes => {
            painter.tint_regions(&mut canvas.backdrop, canvas.palette)
        }
        Plane::Boundary | Plane::Curve => {}
        Plane::Agreement => {
            for point in fit.prediction.at_rows(scatter) {
                placer.take_around(chart.place(point), dot_radius(scatter, chart.area));
            }
        }
    }
}
