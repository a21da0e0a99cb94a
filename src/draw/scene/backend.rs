//! A plotters backend that records shapes.
//!
//! plotters' coordinates are whole numbers, so it is given a canvas 64 times the size.

use std::convert::Infallible;

use kurbo::{Point, Rect, Size, Vec2};
use plotters_backend::text_anchor::{HPos, VPos};
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind,
};

use super::fonts::Fonts;
use super::layer::Layer;
use crate::figure::spec::{Dash, Pen};
use crate::math::geometry::thinned;
use crate::request::srgb::Color;

pub const SUBUNITS: f64 = 64.0;

type Drawn = Result<(), DrawingErrorKind<Infallible>>;

pub struct Recorder<'a> {
    pub layer: &'a mut Layer,
    pub fonts: &'a Fonts,
    /// The far corner of the canvas.
    pub size: Size,
    /// plotters' styles cannot carry a dash, so this one applies to every line.
    pub dash: Dash,
}

pub fn to_subunits(length: f64) -> i32 {
    (length * SUBUNITS).round() as i32
}

fn point((x, y): BackendCoord) -> Point {
    Point::new(f64::from(x) / SUBUNITS, f64::from(y) / SUBUNITS)
}

fn color(BackendColor { alpha, rgb }: BackendColor) -> Color {
    Color {
        rgb: rgb.into(),
        alpha: 255,
    }
    .with_opacity(alpha)
}

impl From<Color> for plotters::style::RGBAColor {
    fn from(color: Color) -> Self {
        Self(color.rgb[0], color.rgb[1], color.rgb[2], color.opacity())
    }
}

impl From<Pen> for plotters::style::ShapeStyle {
    fn from(pen: Pen) -> Self {
        Self {
            color: pen.color.into(),
            filled: false,
            stroke_width: to_subunits(pen.width) as u32,
        }
    }
}

impl DrawingBackend for Recorder<'_> {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        (
            to_subunits(self.size.width) as u32,
            to_subunits(self.size.height) as u32,
        )
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, at: BackendCoord, shade: BackendColor) -> Drawn {
        self.layer.rect(
            Rect::from_origin_size(point(at), (SUBUNITS.recip(), SUBUNITS.recip())),
            color(shade),
        );
        Ok(())
    }

    fn draw_line<S: BackendStyle>(
        &mut self,
        from: BackendCoord,
        to: BackendCoord,
        style: &S,
    ) -> Drawn {
        self.draw_path([from, to], style)
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        path: I,
        style: &S,
    ) -> Drawn {
        let pen = Pen {
            color: color(style.color()),
            width: f64::from(style.stroke_width()) / SUBUNITS,
            dash: self.dash,
        };
        if pen.color.alpha > 0 {
            self.layer.line(
                &thinned(&path.into_iter().map(point).collect::<Vec<_>>()),
                pen,
            );
        }
        Ok(())
    }

    fn draw_circle<S: BackendStyle>(
        &mut self,
        centre: BackendCoord,
        radius: u32,
        style: &S,
        _filled: bool,
    ) -> Drawn {
        self.layer.dot(
            point(centre),
            f64::from(radius) / SUBUNITS,
            color(style.color()),
        );
        Ok(())
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, at: BackendCoord) -> Drawn {
        let across = match style.anchor().h_pos {
            HPos::Left => 0.0,
            HPos::Center => 0.5,
            HPos::Right => 1.0,
        };
        let down = match style.anchor().v_pos {
            VPos::Top => 0.0,
            VPos::Center => 0.5,
            VPos::Bottom => 1.0,
        };
        let text = self.fonts.set(text, style.size() / SUBUNITS);
        let shift = Vec2::new(
            (0.5 - across) * text.size().width,
            (0.5 - down) * text.size().height,
        );
        self.layer
            .text(text, point(at) + shift, 0.0, color(style.color()));
        Ok(())
    }

    fn estimate_text_size<S: BackendTextStyle>(
        &self,
        text: &str,
        style: &S,
    ) -> Result<(u32, u32), DrawingErrorKind<Infallible>> {
        let size = self.fonts.set(text, style.size()).size();
        Ok((size.width as u32, size.height as u32))
    }
}
