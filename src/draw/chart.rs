//! A flat pair of axes, drawn by plotters.

use std::f64::consts::FRAC_PI_2;
use std::sync::Arc;

use kurbo::{Insets, Point, Rect, Size};
use plotters::coord::cartesian::Cartesian2d;
use plotters::prelude::{
    ChartBuilder, ChartContext, Circle, Color as _, IntoDrawingArea, IntoFont, LineSeries,
    RGBAColor,
};

use super::axis::Axis;
use super::canvas::{AXIS_TEXT, Canvas, TICK_TEXT};
use super::footprint::Footprint;
use crate::draw::scene::{Color, Fonts, Layer, Plot, Recorder, SUBUNITS, Text, to_subunits};
use crate::figure::spec::{Dash, PanelSpec, Pen};
use crate::math::geometry::{clip_line, thinned};
use crate::math::grid::Pair;
use crate::request::error::{Result, refuse};
use crate::request::field::Field;

/// A plot any smaller than this shows nothing.
pub const SMALLEST: f64 = 36.0;

const TICK_LENGTH: f64 = 3.0;
/// plotters sets labels two tick lengths from the axis.
const TICK_ROOM: f64 = 2.0 * TICK_LENGTH;
const BETWEEN_TICK_LABELS: f64 = 9.0;
const BETWEEN_INSET_LABELS: f64 = 14.0;
/// From the tick labels to the title below them, and to the one beside them.
const X_TITLE_GAP: f64 = 2.0;
const Y_TITLE_GAP: f64 = 5.0;
/// A title no larger than this stands upright beside the vertical axis.
const UPRIGHT_TITLE: Size = Size::new(2.6 * AXIS_TEXT, 2.0 * AXIS_TEXT);
/// Any wider, it would reach towards the panel before.
const UPRIGHT_AMONG_OTHERS: f64 = 1.3 * AXIS_TEXT;
/// How much longer than its axis a title may be.
const TITLE_OVERHANG: f64 = 16.0;
const TITLE_LINES: usize = 2;

/// What a panel wants of its chart, before there is a place for it.
#[derive(Clone, Debug)]
pub struct Axes {
    pub x: Axis,
    pub y: Axis,
    pub titles: [String; 2],
    /// Width over height, where that is fixed.
    pub shape: Option<f64>,
}

impl Axes {
    /// `None` for a surface, which frames itself.
    pub fn for_panel(panel: &PanelSpec) -> Option<Self> {
        let [across, up] = &panel.axes[..] else {
            return None;
        };
        Some(Self {
            x: across.span.into(),
            y: up.span.into(),
            titles: [across, up].map(|axis| axis.titles[0].clone()),
            shape: panel.shape(),
        })
    }
}

#[derive(Clone, Debug)]
struct Title {
    text: Text,
    centre: Point,
    angle: f64,
}

impl Title {
    fn below(text: Text, top: Point) -> Self {
        let centre = top + (0.0, X_TITLE_GAP + text.size().height / 2.0);
        Self {
            text,
            centre,
            angle: 0.0,
        }
    }

    /// To the left of `right`: upright if it is short, and else along the axis.
    fn beside(text: Text, right: Point, is_alone: bool) -> Self {
        let Size { width, height } = text.size();
        let widest = if is_alone {
            UPRIGHT_TITLE.width
        } else {
            UPRIGHT_AMONG_OTHERS
        };
        let (depth, angle) = if width < widest && height < UPRIGHT_TITLE.height {
            (width, 0.0)
        } else {
            (height, -FRAC_PI_2)
        };
        let centre = right - (Y_TITLE_GAP + depth / 2.0, 0.0);
        Self {
            text,
            centre,
            angle,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Chart {
    pub area: Rect,
    pub x: Axis,
    pub y: Axis,
    /// What the ticks and titles need around the area.
    pub margins: Insets,
    fonts: Arc<Fonts>,
    titles: Vec<Title>,
}

impl Chart {
    /// The largest plot that `room` holds, with its ticks and titles outside that.
    pub fn new(canvas: &Canvas, axes: &Axes, room: Rect) -> Result<Self> {
        let fonts = canvas.fonts;
        let area = plot_area(axes, room)?;
        let axes_alone = [axes.x.clone(), axes.y.clone()];
        let [x, y] = ticked(canvas, area, axes_alone, BETWEEN_TICK_LABELS);

        let tick_height = fonts.set("0", TICK_TEXT).size().height;
        let mut taken = area.inflate(0.0, tick_height / 2.0);
        for tick in &x.ticks {
            let half = fonts.set(&tick.label, TICK_TEXT).size().width / 2.0;
            let middle = area.x0 + x.extent.fraction(tick.at) * area.width();
            taken.x0 = taken.x0.min(middle - half);
            taken.x1 = taken.x1.max(middle + half);
        }
        let mut widest: f64 = 0.0;
        for tick in &y.ticks {
            widest = widest.max(fonts.set(&tick.label, TICK_TEXT).size().width);
        }

        taken.x0 = taken.x0.min(area.x0 - TICK_ROOM - widest);
        taken.y1 = area.y1 + TICK_ROOM + tick_height;

        let mut titles = Vec::new();
        let [below, beside] = &axes.titles;
        if !below.is_empty() {
            let text = fonts.wrap(below, AXIS_TEXT, room.width() + TITLE_OVERHANG, TITLE_LINES);
            titles.push(Title::below(text, Point::new(area.center().x, taken.y1)));
        }
        if !beside.is_empty() {
            let text = fonts.wrap(
                beside,
                AXIS_TEXT,
                room.height() + TITLE_OVERHANG,
                TITLE_LINES,
            );
            let right = Point::new(area.x0 - TICK_ROOM - widest, area.center().y);
            let is_alone = canvas.figure.panels.len() == 1;
            titles.push(Title::beside(text, right, is_alone));
        }
        for title in &titles {
            taken = taken
                .union(Footprint::turned(title.centre, title.text.size(), title.angle).bounds());
        }
        Ok(Self {
            area,
            x,
            y,
            margins: taken - area,
            fonts: Arc::clone(fonts),
            titles,
        })
    }

    /// A small plot of exactly `area`, with few ticks and no titles.
    pub fn inset(canvas: &Canvas, area: Rect, axes: [Axis; 2]) -> Self {
        let [x, y] = ticked(canvas, area, axes, BETWEEN_INSET_LABELS);
        Self {
            area,
            x,
            y,
            margins: Insets::ZERO,
            fonts: Arc::clone(canvas.fonts),
            titles: Vec::new(),
        }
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
        let label_room = 3.0 * TICK_TEXT;
        let recorder = Recorder {
            layer,
            fonts: &self.fonts,
            size: Size::new(self.area.x1, self.area.y1 + label_room),
            dash,
        };
        let root = recorder.into_drawing_area();
        let chart = ChartBuilder::on(&root)
            .margin_top(to_subunits(self.area.y0))
            .y_label_area_size(to_subunits(self.area.x0))
            .x_label_area_size(to_subunits(label_room))
            .build_cartesian_2d(self.x.clone(), self.y.clone());
        // The recorder's error type has no values, so none of plotters' results can be an error.
        if let Ok(mut chart) = chart {
            draw(&mut chart);
        }
    }

    /// The axes with their ticks and titles, and grid lines if `gridded`.
    pub fn draw_axes(&self, canvas: &mut Canvas, gridded: bool) {
        let palette = canvas.palette;
        let grid = Pen::solid(palette.grid.with_opacity(f64::from(gridded)), 0.6);
        let font = ("", TICK_TEXT * SUBUNITS).into_font();
        self.plot(&mut canvas.backdrop, &[], |chart| {
            let _ = chart
                .configure_mesh()
                .bold_line_style(grid)
                .axis_style(Pen::solid(palette.muted, 0.8))
                .set_all_tick_mark_size(to_subunits(TICK_LENGTH))
                .label_style(font.color(&RGBAColor::from(palette.muted)))
                .x_label_formatter(&|at| self.x.label_at(*at))
                .y_label_formatter(&|at| self.y.label_at(*at))
                .draw();
        });
        for title in self.titles.clone() {
            canvas
                .backdrop
                .text(title.text, title.centre, title.angle, palette.ink);
        }
        // An inset comes after the axes that it lies in.
        canvas.plot.get_or_insert(Plot::Flat(self.area));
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
        let scaled: Vec<Point> = points.into_iter().map(|pair| self.scaled(pair)).collect();
        let pieces = clip_line(&scaled, Rect::new(x.from(), y.from(), x.to(), y.to()));
        self.plot(layer, pen.dash, |chart| {
            for piece in &pieces {
                let pairs = piece.iter().map(|point| (point.x, point.y));
                let _ = chart.draw_series(LineSeries::new(pairs, pen));
            }
        });
        let mut visible = Vec::new();
        for mut piece in pieces {
            for point in &mut piece {
                *point = self.at(x.fraction(point.x), y.fraction(point.y));
            }
            visible.push(thinned(&piece));
        }
        visible
    }

    /// Draws a dot at each data point that is in view.
    pub fn dots(
        &self,
        layer: &mut Layer,
        points: impl IntoIterator<Item = Pair>,
        radius: f64,
        color: Color,
    ) {
        let style = RGBAColor::from(color).filled();
        let circles = points
            .into_iter()
            .map(|pair| self.scaled(pair))
            .filter(|at| self.x.extent.contains(at.x) && self.y.extent.contains(at.y))
            .map(|at| Circle::new((at.x, at.y), to_subunits(radius), style));
        self.plot(layer, &[], |chart| {
            let _ = chart.draw_series(circles);
        });
    }

    fn scaled(&self, [x, y]: Pair) -> Point {
        Point::new(self.x.scaled(x), self.y.scaled(y))
    }
}

/// The axes of `area`, with tick labels at least `gap` apart.
fn ticked(canvas: &Canvas, area: Rect, [x, y]: [Axis; 2], gap: f64) -> [Axis; 2] {
    [
        x.with_ticks(canvas, area.width(), |label| label.width + gap),
        y.with_ticks(canvas, area.height(), |label| label.height + gap),
    ]
}

fn plot_area(axes: &Axes, room: Rect) -> Result<Rect> {
    let Some(shape) = axes.shape else {
        check_room(room.size())?;
        return Ok(room);
    };
    let height = room.height().min(room.width() / shape);
    let size = Size::new(shape * height, height);
    check_room(Size::new(room.width(), room.height().max(size.width)))?;
    if size.min_side() < SMALLEST / 2.0 {
        refuse!(
            Field::Equal,
            "with --equal or --constraint these ranges make a sliver: give ranges of like size, or --scale standard"
        );
    }
    Ok(Rect::from_center_size(room.center(), size))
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
