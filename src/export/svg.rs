//! SVG in the subset that every slide program imports: paths, circles, and glyphs as reused outlines.

use std::collections::BTreeMap;

use kurbo::{Affine, BezPath, PathEl, Point};

use crate::draw::scene::{Color, Layer, PlacedGlyph, Scene, Shape, Text, Typeface};
use crate::figure::spec::Pen;

/// Glyph outlines are written in whole numbers of this part of an em.
const EM: f64 = 1000.0;
/// Decimal places of a length, an opacity, a size in inches, and a glyph's scale.
const LENGTH_PLACES: u32 = 2;
const OPACITY_PLACES: u32 = 3;
const INCH_PLACES: u32 = 4;
const SCALE_PLACES: u32 = 7;
/// A path of this many elements, such as a rectangle, is filled alike by both rules.
const SIMPLE_PATH: usize = 6;

pub fn encode(scene: &Scene, overlay: &Layer) -> Vec<u8> {
    encode_parts(scene, &[("", &scene.backdrop.0), ("", &overlay.0)]).into_bytes()
}

/// A scene's document with these shapes as its body, each part in a group of its class unless that is "".
pub fn encode_parts(scene: &Scene, parts: &[(&str, &[Shape])]) -> String {
    let mut body = Writer::default();
    let mut outlines = Outlines::default();
    if !scene.transparent {
        body.raw("<rect");
        body.length("width", scene.size.width);
        body.length("height", scene.size.height);
        body.paint("fill", scene.background).raw("/>\n");
    }
    for &(class, shapes) in parts {
        if !class.is_empty() {
            body.raw("<g class=\"").escaped(class).raw("\">\n");
        }
        for shape in shapes {
            body.shape(shape, &mut outlines);
        }
        if !class.is_empty() {
            body.raw("</g>\n");
        }
    }

    let mut svg = Writer::default();
    svg.head(scene).raw("<defs>\n");
    for (id, data) in &outlines.data {
        svg.raw("<path id=\"").raw(id);
        svg.raw("\" d=\"").raw(data).raw("\"/>\n");
    }
    svg.raw("</defs>\n").raw(&body.0).raw("</svg>\n");
    svg.0
}

/// The path data of a whole text, in the frame of its bounds.
pub fn outline(text: &Text) -> String {
    let mut path = BezPath::new();
    for placed in &text.glyphs {
        path.extend(placed.transform() * &placed.glyph.outline);
    }
    for rule in &text.rules {
        path.extend(&rule.outline);
    }
    path_data(&path)
}

pub fn path_data(path: &BezPath) -> String {
    let mut data = Writer::default();
    data.path_data(path, 1.0, LENGTH_PLACES);
    data.0
}

/// The glyphs that a document uses.
#[derive(Default)]
struct Outlines {
    ids: BTreeMap<(Typeface, u32), String>,
    /// Path data by id.
    data: BTreeMap<String, String>,
}

impl Outlines {
    /// Two figures inlined in one page share an id only where they share the outline.
    fn id(&mut self, placed: &PlacedGlyph) -> &str {
        let glyph = &placed.glyph;
        let entry = self.ids.entry((glyph.typeface, glyph.id));
        entry.or_insert_with(|| {
            let mut data = Writer::default();
            data.path_data(&glyph.outline, EM, 0);
            let mut checksum = flate2::Crc::new();
            checksum.update(data.0.as_bytes());
            let id = format!("g{:08x}", checksum.sum());
            self.data.insert(id.clone(), data.0);
            id
        })
    }
}

#[derive(Default)]
struct Writer(String);

impl Writer {
    fn head(&mut self, scene: &Scene) -> &mut Self {
        self.raw(r#"<svg xmlns="http://www.w3.org/2000/svg""#);
        self.raw(r#" xmlns:xlink="http://www.w3.org/1999/xlink" role="img""#);
        for (name, inches) in ["width", "height"].into_iter().zip(scene.inches) {
            self.attribute(name)
                .decimal(inches, INCH_PLACES)
                .raw("in\"");
        }
        self.lengths("viewBox", [0.0, 0.0, scene.size.width, scene.size.height]);
        self.raw(r#" stroke-linecap="round" stroke-linejoin="round">"#);
        self.raw("\n<title>").escaped(&scene.title).raw("</title>");
        self.raw("\n<desc>").escaped(&scene.description);
        self.raw("</desc>\n")
    }

    fn shape(&mut self, shape: &Shape, outlines: &mut Outlines) {
        match shape {
            Shape::Path { path, fill, pen } => self.path(path, *fill, *pen),
            Shape::Union { path, color } => {
                self.open_path(path).paint("fill", *color).raw("/>\n");
            }
            Shape::Dots {
                centres,
                radius,
                color,
            } => self.dots(centres, *radius, *color),
            Shape::Text {
                text,
                transform,
                color,
            } => {
                let alike =
                    |a: &PlacedGlyph, b: &PlacedGlyph| a.size == b.size && a.color == b.color;
                for run in text.glyphs.chunk_by(alike) {
                    self.glyphs(run, *transform, run[0].color.unwrap_or(*color), outlines);
                }
            }
        }
    }

    fn open_path(&mut self, path: &BezPath) -> &mut Self {
        self.raw("<path").attribute("d");
        self.path_data(path, 1.0, LENGTH_PLACES).raw("\"")
    }

    fn path(&mut self, path: &BezPath, fill: Option<Color>, pen: Option<Pen>) {
        self.open_path(path);
        match fill {
            Some(color) => self.paint("fill", color),
            None => self.raw(" fill=\"none\""),
        };
        if fill.is_some() && path.elements().len() > SIMPLE_PATH {
            self.raw(" fill-rule=\"evenodd\"");
        }
        if let Some(pen) = pen {
            self.paint("stroke", pen.color);
            self.length("stroke-width", pen.width);
            if !pen.dash.is_empty() {
                self.lengths("stroke-dasharray", pen.dashes());
            }
        }
        self.raw("/>\n");
    }

    fn dots(&mut self, centres: &[Point], radius: f64, color: Color) {
        self.raw("<g").paint("fill", color).raw(">");
        for centre in centres {
            self.raw("<circle");
            self.length("cx", centre.x).length("cy", centre.y);
            self.length("r", radius).raw("/>");
        }
        self.raw("</g>\n");
    }

    /// Glyphs of one size.
    fn glyphs(
        &mut self,
        run: &[PlacedGlyph],
        transform: Affine,
        color: Color,
        outlines: &mut Outlines,
    ) {
        let scale = run[0].size / EM;
        let [a, b, c, d, x, y] = (transform * Affine::scale(scale)).as_coeffs();
        self.raw("<g").paint("fill", color);
        self.attribute("transform").raw("matrix(");
        for entry in [a, b, c, d] {
            self.decimal(entry, SCALE_PLACES).raw(" ");
        }
        self.decimal(x, LENGTH_PLACES).raw(" ");
        self.decimal(y, LENGTH_PLACES).raw(")\">");
        for placed in run {
            if placed.glyph.outline.elements().is_empty() {
                continue;
            }
            self.raw("<use xlink:href=\"#");
            self.raw(outlines.id(placed)).raw("\"");
            for (name, offset) in [("x", placed.origin.x), ("y", placed.origin.y)] {
                if offset != 0.0 {
                    self.length(name, (offset / scale).round());
                }
            }
            self.raw("/>");
        }
        self.raw("</g>\n");
    }

    /// Relative steps between rounded points, so that rounding never builds up.
    fn path_data(&mut self, path: &BezPath, scale: f64, places: u32) -> &mut Self {
        let factor = scale * 10f64.powi(places as i32);
        let mut at = [0; 2];
        let mut start = at;
        let mut last_command = ' ';
        for element in path.elements() {
            let (command, points): (char, &[Point]) = match *element {
                PathEl::MoveTo(to) => ('m', &[to]),
                PathEl::LineTo(to) => ('l', &[to]),
                PathEl::QuadTo(control, to) => ('q', &[control, to]),
                PathEl::CurveTo(first, second, to) => ('c', &[first, second, to]),
                PathEl::ClosePath => ('z', &[]),
            };
            let mut follows_number = command == last_command && command != 'm';
            if !follows_number {
                self.0.push(command);
            }
            let from = at;
            for point in points {
                at = [point.x, point.y].map(|value| (value * factor).round() as i64);
                for step in [at[0] - from[0], at[1] - from[1]] {
                    if follows_number && step >= 0 {
                        self.0.push(' ');
                    }
                    self.fixed(step, places);
                    follows_number = true;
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

    fn paint(&mut self, name: &str, color: Color) -> &mut Self {
        self.attribute(name).raw("#");
        for channel in color.rgb {
            let nibbles = [channel >> 4, channel & 15];
            self.0
                .extend(nibbles.map(|nibble| char::from(b"0123456789abcdef"[usize::from(nibble)])));
        }
        self.raw("\"");
        if color.alpha < u8::MAX {
            self.raw(" ").raw(name).raw("-opacity=\"");
            self.decimal(color.opacity(), OPACITY_PLACES).raw("\"");
        }
        self
    }

    fn length(&mut self, name: &str, value: f64) -> &mut Self {
        self.lengths(name, [value])
    }

    fn lengths(&mut self, name: &str, values: impl IntoIterator<Item = f64>) -> &mut Self {
        self.attribute(name);
        for (index, value) in values.into_iter().enumerate() {
            if index > 0 {
                self.0.push(' ');
            }
            self.decimal(value, LENGTH_PLACES);
        }
        self.raw("\"")
    }

    /// Up to the opening quote.
    fn attribute(&mut self, name: &str) -> &mut Self {
        self.raw(" ").raw(name).raw("=\"")
    }

    fn decimal(&mut self, value: f64, places: u32) -> &mut Self {
        self.fixed((value * 10f64.powi(places as i32)).round() as i64, places)
    }

    /// `count` × 10^−`places`, as briefly as SVG allows.
    fn fixed(&mut self, count: i64, places: u32) -> &mut Self {
        if count == 0 {
            return self.raw("0");
        }
        if count < 0 {
            self.0.push('-');
        }
        let mut buffer = itoa::Buffer::new();
        let digits = buffer.format(count.unsigned_abs());
        let (whole, fraction) = digits.split_at(digits.len().saturating_sub(places as usize));
        let zeros = places as usize - fraction.len();
        let fraction = fraction.trim_end_matches('0');
        self.raw(whole);
        if !fraction.is_empty() {
            self.0.push('.');
            self.0.extend(std::iter::repeat_n('0', zeros));
            self.raw(fraction);
        }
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

    fn raw(&mut self, text: &str) -> &mut Self {
        self.0.push_str(text);
        self
    }
}
