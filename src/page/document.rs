//! The page, put together.

use serde_json::{Value, json};

use super::costs::Costs;
use super::form::Form;
use super::html::{css, escaped, literal, spoken};
use super::parts::Parts;
use super::rules::{self, Offer};
use super::{panels, script};
use crate::analysis::{Analysis, Study};
use crate::draw::{Drawing, Palette, TICK_TEXT};
use crate::error::Result;
use crate::number::{decimal, magnitude};
use crate::request::{Choice, Look};
use crate::scene::{Color, Family};

/// The browser itself refuses any request.
const POLICY: &str =
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:";
/// Paths that the controls cannot run again stay this faintly behind the reader's own.
const MEMORY: f64 = 0.3;
/// A turned surface shows this many of the marks, and of the other dips.
const MOST_MARKS: usize = 12;
const MOST_DIPS: usize = 11;
/// A control's border is this far from the paper's colour to the ink's.
const EDGE: f64 = 0.25;

pub fn encode(analysis: &Analysis, drawing: &Drawing, look: &Look) -> Result<Vec<u8>> {
    let costs = Costs::of(analysis)?;
    let page = Page {
        analysis,
        drawing,
        look,
        palette: Palette::of(look),
        parts: Parts::of(drawing, !analysis.studies[0].descents.is_empty()),
        offers: rules::offers(analysis, &costs),
        costs,
    };
    Ok(page.html().into_bytes())
}

struct Page<'a> {
    analysis: &'a Analysis,
    drawing: &'a Drawing,
    look: &'a Look,
    palette: Palette,
    parts: Parts,
    offers: Vec<Offer>,
    costs: Costs,
}

impl Page<'_> {
    fn html(&self) -> String {
        let form = Form {
            analysis: self.analysis,
            drawing: self.drawing,
            offers: &self.offers,
        };
        format!(
            r#"<!doctype html>
<html lang="{language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>
{variables}
{style}</style>
<body>
<figure>{svg}</figure>
{form}
<script type="module">
{code}{call}
</script>
</html>
"#,
            language = escaped(self.drawing.words.language_code()),
            title = escaped(&self.drawing.scene.title),
            variables = self.variables(),
            style = script::style(),
            svg = self.parts.svg,
            form = form.html(),
            code = script::code(&self.analysis.plan.panels),
            call = self.call(),
        )
    }

    fn variables(&self) -> String {
        let Palette {
            paper, ink, muted, ..
        } = self.palette;
        let ground = if self.look.transparent {
            "transparent"
        } else {
            "var(--paper)"
        };
        let family = match self.look.family {
            Family::Sans => "'Fira Sans', system-ui, sans-serif",
            Family::Serif => "'Latin Modern Roman', Georgia, serif",
        };
        let is_repeatable = match &self.analysis.studies[0].descents[..] {
            [only] => only.recipe().is_some() && !self.offers.is_empty(),
            _ => false,
        };
        format!(
            ":root {{ --paper: {}; --ink: {}; --muted: {}; --edge: {}; --accent: {}; \
             --ground: {ground}; --family: {family}; --memory: {} }}",
            css(paper),
            css(ink),
            css(muted),
            css(paper.mix(ink, EDGE)),
            css(self.handle_color(0)),
            if is_repeatable { 0.0 } else { MEMORY },
        )
    }

    /// The statement that starts the script.
    fn call(&self) -> String {
        let groups = self.drawing.scene.groups.iter();
        let classes: Vec<&str> = groups.map(|group| script::class_of(group.panel)).collect();
        let mut formulas = String::new();
        for source in &self.costs.sources {
            formulas += &object(source.formulas.iter().cloned());
            formulas.push(',');
        }
        let schedules = self.offers.iter();
        let schedules =
            schedules.filter_map(|offer| Some((offer.recipe.rule.name(), offer.schedule()?)));
        format!(
            "start({},\n[{}],\n[{formulas}],\n{});",
            literal(&self.data()),
            classes.join(", "),
            object(schedules)
        )
    }

    /// The script's `PageData`.
    fn data(&self) -> Value {
        let Self {
            analysis,
            drawing,
            palette,
            ..
        } = *self;
        let mut panels = Vec::new();
        for (group, &tile) in drawing.scene.groups.iter().zip(&self.parts.tiles) {
            panels.push(panels::panel(group, tile, analysis, drawing, self.look));
        }
        let studies = (0..analysis.studies.len()).map(|index| self.study(index));
        let columns = self.costs.pool.columns.iter();
        json!({
            "size": [drawing.scene.size.width, drawing.scene.size.height],
            "strips": self.parts.strips.map(panels::rectangle),
            "panels": panels,
            "studies": studies.collect::<Vec<_>>(),
            "costs": self.costs.sources.iter().map(|source| &source.data).collect::<Vec<_>>(),
            "columns": columns.map(|column| column.as_slice()).collect::<Vec<_>>(),
            "rules": self.offers.iter().map(Offer::data).collect::<Vec<_>>(),
            "firstRule": rules::chosen_rule(analysis).name(),
            "iterations": rules::iterations(&analysis.studies[0]),
            "colors": {
                "paper": css(palette.paper),
                "ink": css(palette.ink),
                "muted": css(palette.muted),
                "grid": css(palette.grid),
                "star": css(palette.star),
                "best": css(palette.best),
            },
            "isPrint": palette.is_print(),
            "glyphs": panels::glyphs(drawing),
            "tickSize": TICK_TEXT,
            "decimalMark": drawing.words.decimal_mark(),
            "words": self.words(),
        })
    }

    /// A study's `StudyData`.
    fn study(&self, index: usize) -> Value {
        let studies = &self.analysis.studies;
        let study = &studies[index];
        let family = studies.iter().position(|other| {
            other.scale() == study.scale() && other.slice.moving == study.slice.moving
        });
        let mut panels = self.analysis.plan.panels.iter();
        let is_redrawn = panels.any(|&panel| panels::is_redrawn(panel));
        let tells_minima = is_redrawn && !self.look.hide_minimum;
        let minimum = study.minima.lowest.as_ref().filter(|_| tells_minima);
        let dips = study.minima.local.iter().filter(|_| tells_minima);
        let dips = dips
            .take(MOST_DIPS)
            .map(|dip| study.slice.point(&dip.theta));
        let marks = study.marks.iter().take(MOST_MARKS);
        json!({
            "family": family,
            "relief": self.costs.reliefs[index],
            "start": rules::start(study),
            "sizes": sizes(study),
            "color": css(self.handle_color(index)),
            "fit": self.costs.fits[index],
            "minimum": minimum.map(|minimum| study.slice.point(&minimum.theta)),
            "dips": dips.collect::<Vec<_>>(),
            "marks": marks.map(|mark| study.slice.point(&mark.theta)).collect::<Vec<_>>(),
        })
    }

    fn handle_color(&self, study: usize) -> Color {
        let groups = self.drawing.scene.groups.iter();
        let mut pens = groups.flat_map(|group| &group.studies);
        let pen = pens.find(|(index, _)| *index == study);
        pen.map_or(self.palette.ink, |(_, pen)| pen.color)
    }

    fn words(&self) -> Value {
        let words = &self.drawing.words;
        let has_handle = !self.analysis.plan.swept.is_empty();
        let phrases = [
            ("hint", has_handle.then(|| words.page_hint())),
            ("handle", Some(words.page_handle())),
            ("surface", Some(words.page_surface())),
            ("steps", Some(words.page_steps())),
            ("undefined", Some(words.undefined())),
            ("diverges", words.shows_values().then(|| words.diverges())),
            (
                "stopped",
                words.shows_values().then(|| words.page_stopped()),
            ),
        ];
        let mut spelled = serde_json::Map::new();
        for (key, phrase) in phrases {
            let text = spoken(&self.drawing.scene.fonts, &phrase.unwrap_or_default());
            spelled.insert(key.to_owned(), text.into());
        }
        spelled.into()
    }
}

/// How far each moving parameter ranges: its axis, or else the power of ten of its best value.
fn sizes(study: &Study) -> Vec<f64> {
    let view = rules::view(study);
    if !view.is_empty() {
        return view.into_iter().map(|range| range.span()).collect();
    }
    let mut sizes = Vec::new();
    for best in study.slice.anchor() {
        let power = if best == 0.0 { 0 } else { magnitude(best) };
        sizes.push(decimal(1.0, power + 1));
    }
    sizes
}

/// A JavaScript object of generated functions.
fn object(entries: impl Iterator<Item = (&'static str, String)>) -> String {
    let entries: Vec<String> = entries
        .map(|(name, code)| format!("{name:?}: {code}"))
        .collect();
    format!("{{{}}}", entries.join(",\n"))
}
