//! The page, put together.

use serde_json::{Value, json};

use super::form::Form;
use super::html::{escaped, literal, spoken};
use super::parts::Parts;
use super::{panels, script};
use crate::draw::{Drawing, TICK_TEXT};
use crate::export::svg;
use crate::figure::spec::{FigureSpec, Moment, PageSpec, Palette, ScriptFunction};
use crate::request::{Choice, Family, Panel};

/// The browser itself refuses any request.
const POLICY: &str =
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:";
/// A control's border is this far from the paper's colour to the ink's.
const EDGE: f64 = 0.25;

pub fn encode(figure: &FigureSpec, spec: &PageSpec, drawing: &Drawing) -> Vec<u8> {
    let parts = Parts::new(drawing, spec.has_runs);
    Page {
        figure,
        spec,
        drawing,
        parts,
    }
    .html()
    .into_bytes()
}

struct Page<'a> {
    figure: &'a FigureSpec,
    spec: &'a PageSpec,
    drawing: &'a Drawing,
    parts: Parts,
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
    let ground = if figure.paper.is_transparent {
        "transparent"
    } else {
        "var(--paper)"
    };
    let family = match figure.paper.family {
        Family::Sans => "'Fira Sans', system-ui, sans-serif",
        Family::Serif => "'Latin Modern Roman', Georgia, serif",
    };
    format!(
        ":root {{ --paper: {}; --ink: {}; --muted: {}; --edge: {}; \
         --ground: {ground}; --family: {family} }}",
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
            fonts: &self.drawing.scene.fonts,
        };
        let kinds: Vec<Panel> = self.figure.panels.iter().map(|panel| panel.kind).collect();
        let body = format!(
            r#"<style>:root {{ --accent: {accent}; --memory: {memory} }}</style>
<figure>{svg}</figure>
{form}
<script type="module">
{code}{call}
</script>"#,
            accent = self.spec.accent.css(),
            memory = self.spec.still_opacity,
            svg = self.parts.svg,
            form = form.html(),
            code = script::code(&kinds),
            call = self.call(),
        );
        document(self.figure, self.drawing, &body)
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
        let Self {
            figure, drawing, ..
        } = *self;
        let palette = figure.palette;
        let mut panels = Vec::new();
        for (index, &tile) in self.parts.tiles.iter().enumerate() {
            panels.push(panels::panel(figure, drawing, index, tile));
        }
        let mut data = json!({
            "size": [drawing.scene.size.width, drawing.scene.size.height],
            "strips": self.parts.strips.map(panels::rectangle),
            "panels": panels,
            "firstRule": self.spec.first_optimizer.name(),
            "colors": {
                "paper": palette.paper.css(),
                "ink": palette.ink.css(),
                "muted": palette.muted.css(),
                "grid": palette.grid.css(),
                "star": palette.star.css(),
                "best": palette.best.css(),
            },
            "memory": self.spec.still_opacity,
            "isPrint": palette.is_print(),
            "glyphs": panels::glyphs(figure, &drawing.scene.fonts),
            "tickSize": TICK_TEXT,
            "decimalMark": figure.language.decimal_mark(),
            "words": self.words(),
        });
        for (key, value) in &self.spec.data {
            data[key] = value.clone();
        }
        data
    }

    fn words(&self) -> Value {
        let words = &self.figure.language;
        let has_handle = self.spec.has_handle;
        let phrases = [
            ("hint", has_handle.then(|| words.page_hint())),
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
            let text = spoken(&self.drawing.scene.fonts, &phrase.unwrap_or_default());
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
