//! A flat pair of axes, drawn by plotters.

use std::sync::Arc;

use kurbo::{Point, Rect, Size};
use plotters::coord::cartesian::Cartesian2d;
use plotters::prelude::{
    ChartBuilder, ChartContext, Circle, Color as _, IntoDrawingArea, IntoFont, LineSeries,
    RGBAColor,
};

use super::axis::Axis;
use super::canvas::{AXIS_TEXT, Canvas, TICK_TEXT};
use crate::error::{Result, refuse};
use crate::field::Field;
use crate::scene::geometry::{clip_line, thinned};
use crate::scene::{Color, Dash, Fonts, Layer, Pen, Recorder, SUBUNITS, Text, Words, to_subunits};
use crate::sweep::Pair;

const TICK_LENGTH: f64 = 3.0;
/// plotters sets labels two tick lengths from the axis.
const TICK_ROOM: f64 = 2.0 * TICK_LENGTH;
const GAP: f64 = 4.0;
/// A plot any smaller than this shows nothing.
pub const SMALLEST: f64 = 36.0;

#[derive(Clone, Debug)]
pub struct Chart {
    pub area: Rect,
    pub x: Axis,
    pub y: Axis,
    fonts: Arc<Fonts>,
    /// Each with its centre and angle.
    titles: [(Text, Point, f64); 2],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Aspect {
    Free,
    /// A unit is as long on one axis as on the other.
    Equal,
}

impl Chart {
    /// Fits the plot, its ticks and its titles into `cell`.
    pub fn new(
        canvas: &Canvas,
        cell: Rect,
        [x, y]: [Axis; 2],
        titles: [Words; 2],
        aspect: Aspect,
    ) -> Result<Self> {
        let fonts = canvas.fonts;
        let width_of = |label: &str| fonts.set(label, TICK_TEXT).size().width;
        let x_title = fonts.set_within(&titles[0], AXIS_TEXT, 0.72 * cell.width(), 2);
        let tick_height = fonts.set("0", TICK_TEXT).size().height;
        let (top, bottom) = (
            cell.y0 + tick_height / 2.0,
            cell.y1 - x_title.size().height - GAP - tick_height - TICK_ROOM,
        );
        let y_title = fonts.set_within(&titles[1], AXIS_TEXT, bottom - top, 2);
        let upright =
            y_title.size().width < 2.6 * AXIS_TEXT && y_title.size().height < 2.0 * AXIS_TEXT;
        let y_title_width = if upright {
            y_title.size().width
        } else {
            y_title.size().height
        };

        // Ticks and margins depend on each other. Margins only grow, so a second pass settles them.
        let (mut room, mut area) = (
            Rect::new(cell.x0, top, cell.x1, bottom),
            Rect::new(cell.x0, top, cell.x1, bottom),
        );
        let (mut x, mut y, mut y_labels) = (x, y, 0.0);
        for _ in 0..2 {
            y = y.with_ticks(area.height(), fonts, |size| size.height + 12.0);
            y_labels = y
                .ticks
                .iter()
                .map(|(_, label)| width_of(label))
                .fold(0.0, f64::max)
                + TICK_ROOM;
            room.x0 = room.x0.max(cell.x0 + y_title_width + 2.0 * GAP + y_labels);
            x = x.with_ticks(0.94 * area.width().min(room.width()), fonts, |size| {
                size.width + 12.0
            });
            for (at, label) in &x.ticks {
                let (share, half) = (x.extent.fraction(*at), width_of(label) / 2.0);
                room.x1 = room
                    .x1
                    .min(cell.x1 - half + (1.0 - share) * 0.8 * room.width());
                room.x0 = room.x0.max(cell.x0 + half - share * 0.8 * room.width());
            }
            check_room(room.size())?;
            area = room;
            if aspect == Aspect::Equal {
                let unit = (room.width() / x.extent.span()).min(room.height() / y.extent.span());
                area = Rect::from_center_size(
                    room.center(),
                    (unit * x.extent.span(), unit * y.extent.span()),
                );
                if area.size().min_side() < SMALLEST / 2.0 {
                    refuse!(
                        Field::Equal,
                        "with --equal or --constraint these ranges make a sliver: give ranges of like size, or --scale standard"
                    );
                }
            }
        }
        let x_centre = area.center().x.min(cell.x1 - x_title.size().width / 2.0);
        let x_place = Point::new(
            x_centre,
            area.y1 + cell.y1 - bottom - x_title.size().height / 2.0,
        );
        let y_place = Point::new(
            area.x0 - y_labels - 2.0 * GAP - y_title_width / 2.0,
            area.center().y,
        );
        let y_angle = if upright {
            0.0
        } else {
            -std::f64::consts::FRAC_PI_2
        };
        Ok(Self {
            area,
            x,
            y,
            fonts: Arc::clone(fonts),
            titles: [(x_title, x_place, 0.0), (y_title, y_place, y_angle)],
        })
    }

    /// The canvas point at these shares of the two axes.
    pub fn at(&self, across: f64, up: f64) -> Point {
        Point::new(
            self.area.x0 + across * self.area.width(),
            self.area.y1 - up * self.area.height(),
        )
    }

    pub fn place(&self, [x, y]: Pair) -> Point {
        self.at(self.x.fraction(x), self.y.fraction(y))
    }

    /// Runs `draw` on a plotters chart that records into `layer`.
    fn plot(
        &self,
        layer: &mut Layer,
        dash: Dash,
        draw: impl FnOnce(&mut ChartContext<Recorder, Cartesian2d<Axis, Axis>>),
    ) {
        let size = Size::new(self.area.x1, self.area.y1 + 3.0 * TICK_TEXT);
        let root = Recorder {
            layer,
            fonts: &self.fonts,
            size,
            dash,
        }
        .into_drawing_area();
        let chart = ChartBuilder::on(&root)
            .margin_top(to_subunits(self.area.y0))
            .y_label_area_size(to_subunits(self.area.x0))
            .x_label_area_size(to_subunits(3.0 * TICK_TEXT))
            .build_cartesian_2d(self.x.clone(), self.y.clone());
        // The recorder's error type has no values, so none of plotters' results can be an error.
        if let Ok(mut chart) = chart {
            draw(&mut chart);
        }
    }

    /// The axes with their ticks and titles, and grid lines if `gridded`.
    pub fn draw_axes(&self, canvas: &mut Canvas, gridded: bool) {
        let palette = canvas.palette;
        self.plot(&mut canvas.backdrop, &[], |chart| {
            let _ = chart
                .configure_mesh()
                .bold_line_style(Pen::solid(
                    palette.grid.with_opacity(f64::from(gridded)),
                    0.6,
                ))
                .axis_style(Pen::solid(palette.muted, 0.8))
                .set_all_tick_mark_size(to_subunits(TICK_LENGTH))
                .label_style(
                    ("", TICK_TEXT * SUBUNITS)
                        .into_font()
                        .color(&RGBAColor::from(palette.muted)),
                )
                .x_label_formatter(&|at| self.x.label_at(*at))
                .y_label_formatter(&|at| self.y.label_at(*at))
                .draw();
        });
        for (text, centre, angle) in self.titles.clone() {
            canvas.backdrop.text(text, centre, angle, palette.ink);
        }
    }

    /// Draws a line through data points, and returns its visible pieces on the canvas.
    /// It is clipped first, because plotters would clamp it flat against the edge.
    pub fn line(
        &self,
        layer: &mut Layer,
        points: impl IntoIterator<Item = Pair>,
        pen: Pen,
    ) -> Vec<Vec<Point>> {
        let (x, y) = (self.x.extent, self.y.extent);
        let scaled: Vec<Point> = points
            .into_iter()
            .map(|[a, b]| Point::new(self.x.scaled(a), self.y.scaled(b)))
            .collect();
        let pieces = clip_line(&scaled, Rect::new(x.from(), y.from(), x.to(), y.to()));
        self.plot(layer, pen.dash, |chart| {
            for piece in &pieces {
                let _ = chart.draw_series(LineSeries::new(
                    piece.iter().map(|point| (point.x, point.y)),
                    pen,
                ));
            }
        });
        let on_canvas = |point: &Point| self.at(x.fraction(point.x), y.fraction(point.y));
        pieces
            .iter()
            .map(|piece| thinned(&piece.iter().map(on_canvas).collect::<Vec<_>>()))
            .collect()
    }

    /// Draws a dot at each data point that is in view.
    pub fn dots(
        &self,
        layer: &mut Layer,
        points: impl IntoIterator<Item = Pair>,
        radius: f64,
        color: Color,
    ) {
        let scaled = points
            .into_iter()
            .map(|[x, y]| (self.x.scaled(x), self.y.scaled(y)));
        let visible =
            scaled.filter(|&(x, y)| self.x.extent.contains(x) && self.y.extent.contains(y));
        self.plot(layer, &[], |chart| {
            let _ =
                chart.draw_series(visible.map(|at| {
                    Circle::new(at, to_subunits(radius), RGBAColor::from(color).filled())
                }));
        });
    }
}

pub fn check_room(size: Size) -> Result<()> {
    if size.min_side() < SMALLEST {
        refuse!(
            Field::Size,
            "the text leaves no room for the plot: use a larger --size, a smaller --font-size or fewer panels"
        );
    }
    Ok(())
}
