//! The page, put together.

use std::sync::Arc;

use serde_json::{Value, json};

use super::form::Form;
use super::html::{escaped, literal, plain};
use super::views::{self, View};
use super::{panels, parts, script};
use crate::draw::scene::{Color, Fonts};
use crate::draw::{Drawing, TICK_TEXT};
use crate::export::svg;
use crate::figure::spec::{FigureSpec, Moment, PageSpec, Palette, ScriptFunction};
use crate::request::error::Result;
use crate::request::{Choice, Family, Panel};

/// The browser itself refuses any request.
const POLICY: &str =
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:";
/// A control's border is this far from the paper's colour to the ink's.
const EDGE: f64 = 0.25;

pub fn encode(mut spec: PageSpec, fonts: &Arc<Fonts>) -> Result<Vec<u8>> {
    let layouts = views::layouts(&spec.figure, &mut spec.panels, fonts)?;
    let page = Page {
        figure: &spec.figure,
        spec: &spec,
        layouts,
        fonts,
    };
    Ok(page.html().into_bytes())
}

struct Page<'a> {
    figure: &'a FigureSpec,
    spec: &'a PageSpec,
    layouts: Vec<Vec<View>>,
    fonts: &'a Fonts,
}

/// The finished figure with no script, for one that the script could not keep true.
pub fn still(figure: &FigureSpec, drawing: &Drawing) -> Vec<u8> {
    let overlay = drawing.overlay(Moment::Finished);
    let parts = [("", &drawing.scene.backdrop.0[..]), ("", &overlay.0[..])];
    let body = format!(
        "<figure>{}</figure>",
        svg::encode_parts(&drawing.scene, &parts)
    );
    document(figure, drawing, &body).into_bytes()
}

fn document(figure: &FigureSpec, drawing: &Drawing, body: &str) -> String {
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
{body}
</html>
"#,
        language = escaped(figure.language.language_code()),
        title = escaped(&drawing.scene.title),
        variables = variables(figure),
        style = script::style(),
    )
}

fn variables(figure: &FigureSpec) -> String {
    let Palette {
        paper, ink, muted, ..
    } = figure.palette;
    let scheme = if paper == Color::WHITE {
        "light"
    } else {
        "dark"
    };
    let is_transparent = figure.paper.is_transparent;
    let ground = if is_transparent {
        "transparent"
    } else {
        "var(--paper)"
    };
    // A frame whose colour scheme is not its host's is painted opaque: white, under a dark theme's white ink.
    let accepted = if is_transparent && scheme == "dark" {
        "light dark"
    } else {
        scheme
    };
    let family = match figure.paper.family {
        Family::Sans => "'Fira Sans', system-ui, sans-serif",
        Family::Serif => "'Latin Modern Roman', Georgia, serif",
    };
    format!(
        ":root {{ --paper: {}; --ink: {}; --muted: {}; --edge: {}; \
         --ground: {ground}; --family: {family}; --scheme: {scheme}; color-scheme: {accepted} }}",
        paper.css(),
        ink.css(),
        muted.css(),
        paper.mix(ink, EDGE).css(),
    )
}

impl Page<'_> {
    fn html(&self) -> String {
        let form = Form {
            figure: self.figure,
            spec: self.spec,
            fonts: self.fonts,
        };
        let kinds: Vec<Panel> = self.figure.panels.iter().map(|panel| panel.kind).collect();
        let views: Vec<&View> = self.layouts.iter().flatten().collect();
        let body = format!(
            r#"<style>:root {{ --accent: {accent}; --still-opacity: {still_opacity} }}</style>
<figure>{svg}</figure>
<aside><nav hidden></nav>{form}</aside>
<p class="announcement" aria-live="polite"></p>
<script type="module">
{code}{call}
</script>"#,
            accent = self.spec.accent.css(),
            still_opacity = self.spec.still_opacity,
            svg = parts::svg(&views, self.spec.has_runs),
            form = form.html(),
            code = script::code(&kinds),
            call = self.call(),
        );
        document(self.figure, &views[0].drawing, &body)
    }

    /// The statement that starts the script.
    fn call(&self) -> String {
        let panels = self.figure.panels.iter();
        let classes: Vec<&str> = panels.map(|panel| script::class_of(panel.kind)).collect();
        let formulas: Vec<String> = self.spec.formulas.iter().map(|it| object(it)).collect();
        format!(
            "start({},\n[{}],\n[{}],\n{});",
            literal(&self.data()),
            classes.join(", "),
            formulas.join(","),
            object(&self.spec.schedules)
        )
    }

    /// The script's `PageData`.
    fn data(&self) -> Value {
        let (figure, palette) = (self.figure, self.figure.palette);
        let panels = figure
            .panels
            .iter()
            .map(|it| panels::panel(self.spec, it, self.fonts));
        let layouts = self.layouts.iter().map(|views| {
            views
                .iter()
                .map(|view| panels::drawing(figure, view))
                .collect::<Value>()
        });
        let mut data = json!({
            "layouts": layouts.collect::<Value>(),
            "panels": panels.collect::<Value>(),
            "firstRule": self.spec.first_optimizer.name(),
            "colors": {
                "paper": palette.paper.css(),
                "ink": palette.ink.css(),
                "muted": palette.muted.css(),
                "grid": palette.grid.css(),
                "star": palette.star.css(),
                "best": palette.best.css(),
            },
            "stillOpacity": self.spec.still_opacity,
            "isPrint": palette.is_print(),
            "glyphs": panels::glyphs(figure, self.fonts),
            "tickSize": TICK_TEXT,
            "decimalMark": figure.language.decimal_mark(),
            "words": self.words(),
        });
        for (key, value) in &self.spec.data {
            data[key] = value.clone();
        }
        for (index, series) in figure.series.iter().enumerate() {
            data["series"][index]["name"] =
                plain(self.fonts, series.name.as_deref().unwrap_or_default()).into();
        }
        for (index, (_, label)) in self.spec.optimizers.iter().enumerate() {
            data["rules"][index]["label"] = plain(self.fonts, label).into();
        }
        data
    }

    fn words(&self) -> Value {
        let words = &self.figure.language;

        let phrases = [
            ("dragHint", Some(words.page_hint())),
            ("turnHint", Some(words.page_turn_hint())),
            ("rate", Some(self.spec.rate_symbol.clone())),
            (
                "converged",
                self.spec.shows_values.then(|| words.page_converged()),
            ),
            ("handle", Some(words.page_handle())),
            ("surface", Some(words.page_surface())),
            ("steps", Some(words.page_steps())),
            ("undefined", Some(words.undefined())),
            ("diverges", self.spec.shows_values.then(|| words.diverges())),
            (
                "stopped",
                self.spec.shows_values.then(|| words.page_stopped()),
            ),
        ];
        let mut spelled = serde_json::Map::new();
        for (key, phrase) in phrases {
            let text = plain(self.fonts, &phrase.unwrap_or_default());
            spelled.insert(key.to_owned(), text.into());
        }
        spelled.into()
    }
}

/// A JavaScript object of generated functions.
fn object(functions: &[ScriptFunction]) -> String {
    let entries: Vec<String> = functions
        .iter()
        .map(|(name, code)| format!("{name:?}: {code}"))
        .collect();
    format!("{{{}}}", entries.join(",\n"))
}
