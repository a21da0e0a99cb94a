//! SVG in the subset that every slide program imports: paths, circles, and glyphs as reused outlines.

use std::collections::BTreeMap;

use kurbo::{Affine, BezPath, PathEl, Point};

use crate::scene::{Color, Layer, Pen, Scene, Shape, Text, Typeface};

/// Glyph outlines are written in whole numbers of this part of an em.
const EM: f64 = 1000.0;

pub fn encode(scene: &Scene, overlay: &Layer) -> Vec<u8> {
    let mut body = Writer::default();
    let mut glyphs = Glyphs::new();
    if !scene.transparent {
        body.raw("<rect")
            .number("width", scene.size.width)
            .number("height", scene.size.height);
        body.paint("fill", scene.background).raw("/>\n");
    }
    for shape in scene.backdrop.0.iter().chain(&overlay.0) {
        match shape {
            Shape::Path { path, fill, pen } => body.path(path, *fill, *pen),
            Shape::Dots {
                centres,
                radius,
                color,
            } => body.dots(centres, *radius, *color),
            Shape::Text {
                text,
                transform,
                color,
            } => body.text(text, *transform, *color, &mut glyphs),
        }
    }
    let mut svg = Writer::default();
    svg.raw(r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" role="img" width=""#);
    svg.decimal(scene.inches[0], 4)
        .raw(r#"in" height=""#)
        .decimal(scene.inches[1], 4)
        .raw(r#"in" viewBox="0 0 "#);
    svg.decimal(scene.size.width, 2)
        .raw(" ")
        .decimal(scene.size.height, 2);
    svg.raw(r#"" stroke-linecap="round" stroke-linejoin="round">"#);
    svg.raw("\n<title>")
        .escaped(&scene.title)
        .raw("</title>\n<desc>")
        .escaped(&scene.description)
        .raw("</desc>\n<defs>\n");
    for (id, data) in glyphs
        .values()
        .map(|(id, data)| (id, data))
        .collect::<BTreeMap<_, _>>()
    {
        svg.raw("<path id=\"")
            .raw(id)
            .raw("\" d=\"")
            .raw(data)
            .raw("\"/>\n");
    }
    svg.raw("</defs>\n").raw(&body.0).raw("</svg>\n");
    svg.0.into_bytes()
}

/// Each glyph's id and path data.
type Glyphs = BTreeMap<(Typeface, u16), (String, String)>;

#[derive(Default)]
struct Writer(String);

impl Writer {
    fn raw(&mut self, text: &str) -> &mut Self {
        self.0.push_str(text);
        self
    }

    fn escaped(&mut self, text: &str) -> &mut Self {
        for character in text.chars() {
            match character {
                '&' => self.0.push_str("&amp;"),
                '<' => self.0.push_str("&lt;"),
                '>' => self.0.push_str("&gt;"),
                // XML has no way to hold most of these.
                '\0'..' ' | '\u{fffe}' | '\u{ffff}' => self.0.push(' '),
                other => self.0.push(other),
            }
        }
        self
    }

    /// `count` × 10^−`places`, as briefly as SVG allows.
    fn fixed(&mut self, count: i64, places: u32) -> &mut Self {
        let (unit, size) = (10u64.pow(places), count.unsigned_abs());
        let mut digits = itoa::Buffer::new();
        if count < 0 {
            self.0.push('-');
        }
        if size >= unit || size == 0 {
            self.raw(digits.format(size / unit));
        }
        if size % unit != 0 {
            self.raw(".")
                .raw(digits.format(unit + size % unit)[1..].trim_end_matches('0'));
        }
        self
    }

    fn decimal(&mut self, value: f64, places: u32) -> &mut Self {
        self.fixed((value * 10f64.powi(places as i32)).round() as i64, places)
    }

    fn number(&mut self, name: &str, value: f64) -> &mut Self {
        self.raw(" ")
            .raw(name)
            .raw("=\"")
            .decimal(value, 2)
            .raw("\"")
    }

    fn paint(&mut self, name: &str, color: Color) -> &mut Self {
        self.raw(" ").raw(name).raw("=\"#");
        let nibbles = color
            .rgb
            .into_iter()
            .flat_map(|channel| [channel >> 4, channel & 15]);
        self.0
            .extend(nibbles.filter_map(|nibble| char::from_digit(nibble.into(), 16)));
        self.raw("\"");
        if color.alpha < 255 {
            self.number(&format!("{name}-opacity"), color.opacity());
        }
        self
    }

    /// Relative steps between rounded points, so that rounding never builds up.
    fn path_data(&mut self, path: &BezPath, scale: f64, places: u32) -> &mut Self {
        let factor = scale * 10f64.powi(places as i32);
        let (mut at, mut start, mut last_command) = ([0; 2], [0; 2], ' ');
        for element in path.elements() {
            let (command, points): (char, &[Point]) = match *element {
                PathEl::MoveTo(to) => ('m', &[to]),
                PathEl::LineTo(to) => ('l', &[to]),
                PathEl::QuadTo(control, to) => ('q', &[control, to]),
                PathEl::CurveTo(first, second, to) => ('c', &[first, second, to]),
                PathEl::ClosePath => ('z', &[]),
            };
            let mut needs_space = command == last_command && command != 'm';
            if !needs_space {
                self.0.push(command);
            }
            let from = at;
            for point in points {
                at = [point.x, point.y].map(|value| (value * factor).round() as i64);
                for step in [at[0] - from[0], at[1] - from[1]] {
                    self.raw(if needs_space && step >= 0 { " " } else { "" })
                        .fixed(step, places);
                    needs_space = true;
                }
            }
            match command {
                'm' => start = at,
                'z' => at = start,
                _ => {}
            }
            last_command = command;
        }
        self
    }

    fn path(&mut self, path: &BezPath, fill: Option<Color>, pen: Option<Pen>) {
        self.raw("<path d=\"").path_data(path, 1.0, 2).raw("\"");
        match fill {
            Some(color) if path.elements().len() > 6 => {
                self.paint("fill", color).raw(" fill-rule=\"evenodd\"")
            }
            Some(color) => self.paint("fill", color),
            None => self.raw(" fill=\"none\""),
        };
        if let Some(pen) = pen {
            self.paint("stroke", pen.color)
                .number("stroke-width", pen.width);
            for (index, length) in pen.dashes().enumerate() {
                self.raw(if index == 0 {
                    " stroke-dasharray=\""
                } else {
                    " "
                })
                .decimal(length, 2);
            }
            self.raw(if pen.dash.is_empty() { "" } else { "\"" });
        }
        self.raw("/>\n");
    }

    fn dots(&mut self, centres: &[Point], radius: f64, color: Color) {
        self.raw("<g").paint("fill", color).raw(">");
        for centre in centres {
            self.raw("<circle")
                .number("cx", centre.x)
                .number("cy", centre.y)
                .number("r", radius)
                .raw("/>");
        }
        self.raw("</g>\n");
    }

    fn text(&mut self, text: &Text, transform: Affine, color: Color, glyphs: &mut Glyphs) {
        for run in text.glyphs.chunk_by(|a, b| a.size == b.size) {
            let scale = run[0].size / EM;
            self.raw("<g").paint("fill", color);
            for (index, entry) in (transform * Affine::scale(scale))
                .as_coeffs()
                .into_iter()
                .enumerate()
            {
                self.raw(if index == 0 {
                    " transform=\"matrix("
                } else {
                    " "
                })
                .decimal(entry, if index < 4 { 7 } else { 2 });
            }
            self.raw(")\">");
            for placed in run
                .iter()
                .filter(|placed| !placed.glyph.outline.elements().is_empty())
            {
                let (id, _) = glyphs
                    .entry((placed.glyph.typeface, placed.glyph.id))
                    .or_insert_with(|| {
                        let mut data = Self::default();
                        data.path_data(&placed.glyph.outline, EM, 0);
                        (content_id(&data.0), data.0)
                    });
                self.raw("<use xlink:href=\"#").raw(id).raw("\"");
                for (name, offset) in [("x", placed.origin.x), ("y", placed.origin.y)]
                    .into_iter()
                    .filter(|(_, at)| *at != 0.0)
                {
                    self.number(name, (offset / scale).round());
                }
                self.raw("/>");
            }
            self.raw("</g>\n");
        }
    }
}

/// Two figures inlined in one page share an id only where they share the outline.
fn content_id(data: &str) -> String {
    let mut checksum = flate2::Crc::new();
    checksum.update(data.as_bytes());
    format!("g{:08x}", checksum.sum())
}
