//! The page, put together.

use serde_json::{Value, json};

use super::costs::{Costs, recipes};
use super::form::Form;
use super::html::{css, escaped, literal, spoken};
use super::parts::Parts;
use super::rules::{self, Offer};
use super::studies::Studies;
use super::{panels, script};
use crate::analysis::Analysis;
use crate::draw::{Drawing, TICK_TEXT};
use crate::figure::spec::Palette;
use crate::request::error::Result;
use crate::request::{Choice, Family, Look};

/// The browser itself refuses any request.
const POLICY: &str =
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:";
/// Several paths stay this faintly behind the reader's own.
const MEMORY: f64 = 0.3;
/// A control's border is this far from the paper's colour to the ink's.
const EDGE: f64 = 0.25;

pub fn encode(analysis: &Analysis, drawing: &Drawing, look: &Look) -> Result<Vec<u8>> {
    let costs = Costs::of(analysis)?;
    let page = Page {
        analysis,
        drawing,
        look,
        palette: Palette::of(look),
        parts: Parts::of(drawing, recipes(&analysis.studies[0]).next().is_some()),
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
        format!(
            ":root {{ --paper: {}; --ink: {}; --muted: {}; --edge: {}; --accent: {}; \
             --ground: {ground}; --family: {family}; --memory: {} }}",
            css(paper),
            css(ink),
            css(muted),
            css(paper.mix(ink, EDGE)),
            css(self.studies().handle_color(0)),
            self.memory(),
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
        let studies =
            (0..analysis.studies.len()).map(|index| self.studies().data(index, &self.costs));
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
            "memory": self.memory(),
            "isPrint": palette.is_print(),
            "glyphs": panels::glyphs(drawing),
            "tickSize": TICK_TEXT,
            "decimalMark": drawing.words.decimal_mark(),
            "words": self.words(),
        })
    }

    fn studies(&self) -> Studies<'_> {
        Studies {
            analysis: self.analysis,
            drawing: self.drawing,
            look: self.look,
        }
    }

    /// The opacity of the still figure's paths once the reader has taken over.
    fn memory(&self) -> f64 {
        let descents = &self.analysis.studies[0].descents;
        if descents.iter().all(|descent| descent.recipe().is_none()) {
            1.0
        } else if descents.len() == 1 {
            0.0
        } else {
            MEMORY
        }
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

/// A JavaScript object of generated functions.
fn object(entries: impl Iterator<Item = (&'static str, String)>) -> String {
    let entries: Vec<String> = entries
        .map(|(name, code)| format!("{name:?}: {code}"))
        .collect();
    format!("{{{}}}", entries.join(",\n"))
}
