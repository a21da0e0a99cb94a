//! LaTeX maths, laid out by RaTeX and set in the same family as the text around it.

use kurbo::{Affine, BezPath, Point, Rect, Shape, Stroke};
use ratex_font::FontId;
use ratex_layout::layout_box::BoxContent;
use ratex_layout::{LayoutBox, LayoutOptions};
use ratex_types::display_item::DisplayItem;
use ratex_types::math_style::MathStyle;
use ratex_types::path_command::PathCommand;

use super::fonts::{Fonts, Typeface};
use super::text::{PlacedGlyph, Text};

/// Computer Modern, whose heights RaTeX assumes, is this much smaller than the text family.
const ENLARGEMENT: f64 = 1.15;

#[derive(Debug, PartialEq)]
pub enum Span {
    Text(String),
    Maths(String),
}

/// Splits at `$…$`. `\$` is a dollar sign, and so is one that cannot open or close maths, by
/// Pandoc's rule: maths has no space just inside its dollars, and no digit just after them.
pub fn spans(mut text: &str) -> Vec<Span> {
    let mut spans = Vec::new();
    let dollars = |text: &str| {
        text.match_indices('$')
            .map(|(at, _)| at)
            .filter(|&at| !text[..at].ends_with('\\'))
            .collect::<Vec<_>>()
    };
    let plain = |text: &str| Span::Text(text.replace("\\$", "$"));
    while let Some(&[open, close]) = dollars(text).array_windows().find(|&&[open, close]| {
        let inside = &text[open + 1..close];
        let is_tight =
            inside.trim() == inside && !text[close + 1..].starts_with(|c: char| c.is_ascii_digit());
        // "(US$) and (CA$)" is money; " \alpha " is maths however it is spaced.
        !inside.is_empty()
            && (inside.contains(['\\', '^', '_'])
                || is_tight && !inside.starts_with([')', ']', ',']))
    }) {
        spans.extend([
            plain(&text[..open]),
            Span::Maths(text[open + 1..close].to_owned()),
        ]);
        text = &text[close + 1..];
    }
    spans.push(plain(text));
    spans
}

impl Fonts {
    /// Fails with RaTeX's account of the first formula that it cannot set.
    pub fn check_maths(&self, text: &str) -> Result<(), String> {
        spans(text).iter().try_for_each(|span| match span {
            Span::Maths(source) => self
                .set_maths(source, 1.0)
                .map(drop)
                .map_err(|why| format!("in ${source}$: {why}")),
            Span::Text(_) => Ok(()),
        })
    }

    pub(super) fn set_maths(&self, source: &str, size: f64) -> Result<Text, String> {
        let nodes = ratex_parser::parse(source).map_err(|error| error.message)?;
        let mut layout = ratex_layout::layout(
            &nodes,
            &LayoutOptions {
                style: MathStyle::Text,
                ..Default::default()
            },
        );
        ratex_layout::validate_layout(&layout)?;
        self.refit(&mut layout);
        let list = ratex_layout::to_display_list(&layout);
        if !(list.width.abs() < 1e3 && list.total_height().abs() < 20.0) {
            return Err("it is too large to draw".to_owned());
        }
        let em = size * ENLARGEMENT;
        let to_text = Affine::scale(em) * Affine::translate((0.0, -list.height));
        let mut text = Text::empty_line(size);
        text.bounds = text.bounds.union(Rect::new(
            0.0,
            -list.height * em,
            list.width * em,
            list.depth * em,
        ));
        for item in list.items {
            let rule = match item {
                DisplayItem::GlyphPath {
                    x,
                    y,
                    scale,
                    font,
                    char_code,
                    ..
                } => {
                    let (glyph, share) = self.maths_glyph(
                        FontId::parse(&font).unwrap_or(FontId::MainRegular),
                        char_code,
                    );
                    text.glyphs.push(PlacedGlyph {
                        glyph,
                        origin: to_text * Point::new(x, y),
                        size: em * scale * share,
                    });
                    continue;
                }
                DisplayItem::Line {
                    x,
                    y,
                    width,
                    thickness,
                    ..
                } => Rect::new(x, y - 0.7 * thickness, x + width, y + 0.7 * thickness).to_path(0.1),
                DisplayItem::Rect {
                    x,
                    y,
                    width,
                    height,
                    ..
                } => Rect::new(x, y, x + width, y + height).to_path(0.1),
                DisplayItem::Path {
                    x,
                    y,
                    commands,
                    fill,
                    ..
                } => Affine::translate((x, y)) * outline(&commands, fill),
            };
            text.rules.extend(to_text * rule);
        }
        Ok(text)
    }

    /// The glyph, and its size as a share of RaTeX's em.
    fn maths_glyph(&self, font: FontId, code: u32) -> (std::sync::Arc<super::fonts::Glyph>, f64) {
        let character = ratex_font::katex_ttf_glyph_char(font, code);
        // Accents, radicals and private glyphs are positioned by KaTeX's own outlines.
        let is_positioned = matches!(character, '^' | '~' | '√' | '´' | '`' | '¨' | '\u{2c6}'..='\u{36f}' | '\u{20d7}' | '\u{e000}'..='\u{f8ff}');
        let typeface = match font {
            _ if is_positioned => Typeface::Symbols(font.as_str()),
            FontId::MainRegular
            | FontId::SansSerifRegular
            | FontId::CjkRegular
            | FontId::CjkFallback
            | FontId::EmojiFallback => Typeface::Regular,
            FontId::MathItalic | FontId::MainItalic | FontId::SansSerifItalic => Typeface::Oblique,
            FontId::MainBold
            | FontId::MainBoldItalic
            | FontId::MathBoldItalic
            | FontId::SansSerifBold => Typeface::Bold,
            _ => Typeface::Symbols(font.as_str()),
        };
        let glyph = self.glyph(typeface, character);
        let share = if let Typeface::Symbols(_) = glyph.typeface {
            1.0
        } else {
            ENLARGEMENT.recip()
        };
        (glyph, share)
    }

    /// Gives each box the width that it has in the text family. Returns how much wider it became.
    fn refit(&self, layout: &mut LayoutBox) -> f64 {
        let advance = |font, code| {
            let (glyph, share) = self.maths_glyph(font, code);
            (!matches!(glyph.typeface, Typeface::Symbols(_)))
                .then(|| glyph.advance.max(glyph.bounds.x1) * share)
        };
        let widest = |parts: &mut [(Option<&mut Box<LayoutBox>>, f64)]| {
            let widths = parts.iter_mut().filter_map(|(part, scale)| {
                let part = part.as_mut()?;
                Some((
                    part.width * *scale,
                    (part.width + self.refit(part)) * *scale,
                ))
            });
            let (before, after) = widths.fold((0.0, 0.0), |most: (f64, f64), (a, b)| {
                (most.0.max(a), most.1.max(b))
            });
            after - before
        };
        let growth = match &mut layout.content {
            BoxContent::Glyph { font_id, char_code } => {
                advance(*font_id, *char_code).map_or(0.0, |width| width - layout.width)
            }
            BoxContent::GlyphRun { glyphs } => glyphs.iter_mut().fold(0.0, |growth, glyph| {
                glyph.x += growth;
                let old =
                    ratex_font::get_char_metrics(glyph.font_id, glyph.char_code).map(|metrics| {
                        metrics.width
                            + if glyph.font_id == FontId::MathItalic {
                                metrics.italic
                            } else {
                                0.0
                            }
                    });
                growth
                    + advance(glyph.font_id, glyph.char_code)
                        .zip(old)
                        .map_or(0.0, |(new, old)| new - old)
            }),
            BoxContent::HBox(children) => children.iter_mut().map(|child| self.refit(child)).sum(),
            BoxContent::SupSub {
                base,
                sup,
                sub,
                sup_scale,
                sub_scale,
                sub_h_kern,
                ..
            } => {
                // Oblique letters lean too little for a subscript to tuck under them.
                let untucked = if let BoxContent::Glyph {
                    font_id: FontId::MathItalic,
                    ..
                } = base.content
                {
                    -std::mem::take(sub_h_kern)
                } else {
                    0.0
                };
                untucked
                    + self.refit(base)
                    + widest(&mut [(sup.as_mut(), *sup_scale), (sub.as_mut(), *sub_scale)])
            }
            BoxContent::OpLimits {
                base,
                sup,
                sub,
                sup_scale,
                sub_scale,
                ..
            } => widest(&mut [
                (Some(base), 1.0),
                (sup.as_mut(), *sup_scale),
                (sub.as_mut(), *sub_scale),
            ]),
            BoxContent::Fraction {
                numer,
                denom,
                numer_scale,
                denom_scale,
                ..
            } => widest(&mut [(Some(numer), *numer_scale), (Some(denom), *denom_scale)]),
            BoxContent::Scaled { body, child_scale } => self.refit(body) * *child_scale,
            BoxContent::Accent { base: body, .. }
            | BoxContent::LeftRight { inner: body, .. }
            | BoxContent::Radical { body, .. }
            | BoxContent::Overline { body, .. }
            | BoxContent::Underline { body, .. }
            | BoxContent::RaiseBox { body, .. } => self.refit(body),
            _ => 0.0,
        };
        layout.width += growth;
        growth
    }
}

fn outline(commands: &[PathCommand], filled: bool) -> BezPath {
    let path = commands.iter().map(|command| match *command {
        PathCommand::MoveTo { x, y } => kurbo::PathEl::MoveTo((x, y).into()),
        PathCommand::LineTo { x, y } => kurbo::PathEl::LineTo((x, y).into()),
        PathCommand::QuadTo { x1, y1, x, y } => {
            kurbo::PathEl::QuadTo((x1, y1).into(), (x, y).into())
        }
        PathCommand::CubicTo {
            x1,
            y1,
            x2,
            y2,
            x,
            y,
        } => kurbo::PathEl::CurveTo((x1, y1).into(), (x2, y2).into(), (x, y).into()),
        PathCommand::Close => kurbo::PathEl::ClosePath,
    });
    if filled {
        path.collect()
    } else {
        kurbo::stroke(path, &Stroke::new(0.05), &Default::default(), 1e-3)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn money_is_not_maths() {
        for text in ["from $5 to $10", "price (US$) and cost (CA$)", "in $"] {
            assert_eq!(spans(text), [Span::Text(text.to_owned())]);
        }
        let expected = [
            Span::Text("$1 for ".into()),
            Span::Maths("J".into()),
            Span::Text(String::new()),
        ];
        assert_eq!(spans("\\$1 for $J$"), expected);
    }
}
