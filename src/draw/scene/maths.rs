//! LaTeX maths, laid out by RaTeX and set in the same family as the text around it.

use std::sync::Arc;

use kurbo::{Affine, BezPath, PathEl, Point, Rect, Shape, Stroke, StrokeOpts};
use ratex_font::FontId;
use ratex_layout::LayoutBox;
use ratex_layout::layout_box::BoxContent;
use ratex_types::color::Color as Ink;
use ratex_types::display_item::DisplayItem;

use ratex_types::path_command::PathCommand;

use super::face::{COMPUTER_MODERN_SCALE, Glyph, Style, Typeface};
use super::fonts::Fonts;
use super::text::{PlacedGlyph, Rule, Text};
use crate::figure::latex::lay_out;
use crate::request::srgb::Color;

/// Bars are thickened by this factor, to match type that is heavier than Computer Modern.
const BAR_WEIGHT: f64 = 1.4;
/// The width of a line that RaTeX does not fill, and the accuracy of its outline, in ems.
const LINE_WIDTH: f64 = 0.05;
const OUTLINE_TOLERANCE: f64 = 1e-3;
/// A user's font is one face, so its bold is each letter struck again this far apart, in ems.
const BOLD_STRIKES: [f64; 2] = [0.025, 0.05];

pub(super) fn set(fonts: &Fonts, source: &str, size: f64) -> Result<Text, String> {
    let mut layout = lay_out(source)?;
    refit(fonts, &mut layout);
    let list = ratex_layout::to_display_list(&layout);
    let em = size * COMPUTER_MODERN_SCALE;
    let to_text = Affine::scale(em) * Affine::translate((0.0, -list.height));
    let mut text = Text::empty_line(size);
    let extent = Rect::new(0.0, 0.0, list.width, list.total_height());
    text.bounds = text.bounds.union(to_text.transform_rect_bbox(extent));
    for item in list.items {
        let (outline, ink) = match item {
            DisplayItem::GlyphPath {
                x,
                y,
                scale,
                font,
                char_code,
                color,
            } => {
                let font = FontId::parse(&font).unwrap_or(FontId::MainRegular);
                let letter = Letter::of(fonts, font, char_code);
                letter.place(&mut text, to_text * Point::new(x, y), size * scale, color);
                continue;
            }
            DisplayItem::Line {
                x,
                y,
                width,
                thickness,
                color,
                ..
            } => {
                let half = BAR_WEIGHT * thickness / 2.0;
                let bar = Rect::new(x, y - half, x + width, y + half);
                (bar.to_path(OUTLINE_TOLERANCE), color)
            }
            DisplayItem::Rect {
                x,
                y,
                width,
                height,
                color,
            } => {
                let rect = Rect::new(x, y, x + width, y + height);
                (rect.to_path(OUTLINE_TOLERANCE), color)
            }
            DisplayItem::Path {
                x,
                y,
                commands,
                fill,
                color,
            } => (Affine::translate((x, y)) * outline(&commands, fill), color),
        };
        text.rules.push(Rule {
            outline: to_text * outline,
            color: color_of(ink),
        });
    }
    Ok(text)
}

/// RaTeX gives black to all that no `\textcolor` reaches, and that takes the colour of its text.
fn color_of(ink: Ink) -> Option<Color> {
    let byte = |share: f32| (share * 255.0).round() as u8;
    (ink != Ink::BLACK).then(|| Color {
        rgb: [ink.r, ink.g, ink.b].map(byte),
        alpha: byte(ink.a),
    })
}

/// What is drawn for a character that RaTeX set in one of KaTeX's fonts.
struct Letter {
    character: char,
    glyph: Arc<Glyph>,
    /// Whether it comes from another font, and so has another width.
    is_substitute: bool,
    strikes: &'static [f64],
}

impl Letter {
    fn of(fonts: &Fonts, font: FontId, code: u32) -> Self {
        let character = ratex_font::katex_ttf_glyph_char(font, code);
        let katex = Typeface::Katex(font.as_str());
        let style = style_of(font);
        let keeps_katex =
            style.is_none() || is_positioned(character) || fonts.primary() == Typeface::Roman;
        let original = keeps_katex.then(|| fonts.glyph(katex, character));
        let substitute = || {
            let typeface = fonts.choose(style.unwrap_or(Style::Upright), character)?;
            fonts.glyph(typeface, character)
        };
        let glyph = original
            .flatten()
            .or_else(substitute)
            .unwrap_or_else(|| fonts.missing_glyph(character));
        let lacks_bold = matches!(style, Some(Style::Bold | Style::BoldItalic))
            && matches!(glyph.typeface, Typeface::Own | Typeface::OwnSlanted);
        Self {
            character,
            is_substitute: glyph.typeface != katex,
            strikes: if lacks_bold { &BOLD_STRIKES } else { &[] },
            glyph,
        }
    }

    /// How far it is moved right, in its own ems, so that its ink starts within its box.
    fn indent(&self) -> f64 {
        if self.is_substitute {
            (-self.glyph.bounds.x0).max(0.0)
        } else {
            0.0
        }
    }

    /// Its width in RaTeX's ems, if that is not what RaTeX assumed.
    fn new_width(&self) -> Option<f64> {
        let reach = self.glyph.advance.max(self.glyph.bounds.x1);
        let width = self.indent() + reach + self.strikes.last().unwrap_or(&0.0);
        self.is_substitute
            .then(|| width * self.glyph.typeface.scale() / COMPUTER_MODERN_SCALE)
    }

    fn place(&self, text: &mut Text, origin: Point, size: f64, ink: Ink) {
        let em = size * self.glyph.typeface.scale();
        let start = text.characters.len();
        text.characters.push(self.character);
        for shift in [0.0].iter().chain(self.strikes) {
            text.glyphs.push(PlacedGlyph {
                glyph: Arc::clone(&self.glyph),
                origin: origin + ((self.indent() + shift) * em, 0.0),
                size: em,
                color: color_of(ink),
                cluster: start..text.characters.len(),
            });
        }
    }
}

/// `None` for the fonts that no text family can stand in for: script, blackboard, big operators.
fn style_of(font: FontId) -> Option<Style> {
    match font {
        FontId::MainRegular
        | FontId::SansSerifRegular
        | FontId::CjkRegular
        | FontId::CjkFallback
        | FontId::EmojiFallback => Some(Style::Upright),
        FontId::MathItalic | FontId::MainItalic | FontId::SansSerifItalic => Some(Style::Italic),
        FontId::MainBold | FontId::SansSerifBold => Some(Style::Bold),
        FontId::MainBoldItalic | FontId::MathBoldItalic => Some(Style::BoldItalic),
        _ => None,
    }
}

/// Accents, radicals and private glyphs are placed to suit KaTeX's own outlines.
fn is_positioned(character: char) -> bool {
    "^~√´`¨\u{20d7}".contains(character)
        || ('\u{2c6}'..='\u{36f}').contains(&character)
        || ('\u{e000}'..='\u{f8ff}').contains(&character)
}

/// Gives each box the width that it has in the text family. Returns how much wider it became.
fn refit(fonts: &Fonts, layout: &mut LayoutBox) -> f64 {
    let growth = match &mut layout.content {
        BoxContent::Glyph { font_id, char_code } => Letter::of(fonts, *font_id, *char_code)
            .new_width()
            .map_or(0.0, |width| width - layout.width),
        BoxContent::GlyphRun { glyphs } => {
            let mut growth = 0.0;
            for glyph in glyphs {
                glyph.x += growth;
                let new = Letter::of(fonts, glyph.font_id, glyph.char_code).new_width();
                if let Some((new, old)) = new.zip(katex_width(glyph.font_id, glyph.char_code)) {
                    growth += new - old;
                }
            }
            growth
        }
        BoxContent::HBox(children) => children.iter_mut().map(|child| refit(fonts, child)).sum(),
        BoxContent::SupSub {
            base,
            sup,
            sub,
            sup_scale,
            sub_scale,
            sub_h_kern,
            ..
        } => {
            // Other italics lean too little for a subscript to tuck under them.
            let mut untucked = 0.0;
            if let BoxContent::Glyph { font_id, char_code } = base.content
                && font_id == FontId::MathItalic
                && Letter::of(fonts, font_id, char_code).is_substitute
            {
                untucked = -std::mem::take(sub_h_kern);
            }
            let scripts = [(sup.as_mut(), *sup_scale), (sub.as_mut(), *sub_scale)];
            untucked + refit(fonts, base) + refit_stack(fonts, scripts)
        }
        BoxContent::OpLimits {
            base,
            sup,
            sub,
            sup_scale,
            sub_scale,
            ..
        } => {
            let parts = [
                (Some(base), 1.0),
                (sup.as_mut(), *sup_scale),
                (sub.as_mut(), *sub_scale),
            ];
            refit_stack(fonts, parts)
        }
        BoxContent::Fraction {
            numer,
            denom,
            numer_scale,
            denom_scale,
            ..
        } => {
            let parts = [(Some(numer), *numer_scale), (Some(denom), *denom_scale)];
            refit_stack(fonts, parts)
        }
        BoxContent::Scaled { body, child_scale } => refit(fonts, body) * *child_scale,
        BoxContent::Accent { base: body, .. }
        | BoxContent::LeftRight { inner: body, .. }
        | BoxContent::Radical { body, .. }
        | BoxContent::Overline { body, .. }
        | BoxContent::Underline { body, .. }
        | BoxContent::RaiseBox { body, .. } => refit(fonts, body),
        _ => 0.0,
    };
    layout.width += growth;
    growth
}

/// Refits boxes that stand above each other, each at its scale. Returns the growth of the widest.
fn refit_stack<const N: usize>(
    fonts: &Fonts,
    parts: [(Option<&mut Box<LayoutBox>>, f64); N],
) -> f64 {
    let mut before: f64 = 0.0;
    let mut after: f64 = 0.0;
    for (part, scale) in parts {
        if let Some(part) = part {
            before = before.max(part.width * scale);
            refit(fonts, part);
            after = after.max(part.width * scale);
        }
    }
    after - before
}

fn katex_width(font: FontId, code: u32) -> Option<f64> {
    let metrics = ratex_font::get_char_metrics(font, code)?;
    if font == FontId::MathItalic {
        Some(metrics.width + metrics.italic)
    } else {
        Some(metrics.width)
    }
}

fn outline(commands: &[PathCommand], filled: bool) -> BezPath {
    let path = commands.iter().map(|command| match *command {
        PathCommand::MoveTo { x, y } => PathEl::MoveTo((x, y).into()),
        PathCommand::LineTo { x, y } => PathEl::LineTo((x, y).into()),
        PathCommand::QuadTo { x1, y1, x, y } => PathEl::QuadTo((x1, y1).into(), (x, y).into()),
        PathCommand::CubicTo {
            x1,
            y1,
            x2,
            y2,
            x,
            y,
        } => PathEl::CurveTo((x1, y1).into(), (x2, y2).into(), (x, y).into()),
        PathCommand::Close => PathEl::ClosePath,
    });
    if filled {
        path.collect()
    } else {
        let stroke = Stroke::new(LINE_WIDTH);
        kurbo::stroke(path, &stroke, &StrokeOpts::default(), OUTLINE_TOLERANCE)
    }
}
