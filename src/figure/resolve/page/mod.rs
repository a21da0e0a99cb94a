//! What the page's script needs in order to evaluate each cost and descend it.

mod costs;
mod figures;
mod pool;
mod rules;
mod series;
mod start;

pub use costs::page_contents;
use costs::{Costs, needs_refits, planned_runs};
use rules::Offer;
use serde_json::{Map, json};

use super::Resolver;
use crate::analysis::Analysis;
use crate::figure::spec::{FigureSpec, PageField, PageSpec, PanelSpec};
use crate::request::error::Result;
use crate::request::{Choice, Look, Panel, Request};

/// Several paths stay this faintly behind the reader's own.
const FAINT: f64 = 0.3;
/// Where nothing is swept, more parameters than this get no fields.
const MOST_FIELDS: usize = 4;

pub fn page(analysis: &Analysis, request: &Request) -> Result<PageSpec> {
    let resolver = Resolver::new(analysis, &request.look)?;
    resolver.check_panel_count()?;
    // A descent that nobody asked for must not give a homework's answer away.
    let is_homework = request.look.hide_minimum || !resolver.words.shows_values();
    resolver.page(!(is_homework && request.descent.is_implied))
}

/// Whether a page shows the figure as it is, because its script could not keep it true.
pub fn is_still_page(analysis: &Analysis, look: &Look) -> bool {
    // Each such panel is titled with its own path's settings, which the reader's run would not have.
    let splits_paths =
        look.split && matches!(&analysis.studies[..], [only] if only.descents.len() > 1);
    // A profile is interpolated from its sweep. That gives no gradient, and the other parameters only along a curve.
    let swept = analysis.plan.swept.len();
    let needs_more = swept == 0 || (swept > 1 && look.shows(Panel::Fit));
    let outgrows_sweep = analysis.studies.iter().any(|study| {
        needs_refits(&study.slice) && (needs_more || planned_runs(study).next().is_some())
    });
    splits_paths || outgrows_sweep || analysis.is_still_on_page()
}

impl Resolver<'_> {
    fn page(&self, shows_descents: bool) -> Result<PageSpec> {
        let (analysis, first) = (self.analysis, self.study(0));
        let figure = self.page_figure(shows_descents);
        let costs = Costs::new(analysis)?;
        let starts = self.starts(&figure);
        let offers = rules::offers(analysis, &costs, &starts);
        let series = starts.iter().enumerate();
        let series = series.map(|(index, start)| self.series_data(index, start, &costs));
        let columns = costs
            .pool
            .columns
            .iter()
            .map(|column| json!(column.as_slice()));
        let data = [
            ("series", series.collect()),
            (
                "costs",
                costs
                    .sources
                    .iter()
                    .map(|source| source.data.clone())
                    .collect(),
            ),
            ("columns", columns.collect()),
            ("rules", offers.iter().map(Offer::data).collect()),
            ("iterations", rules::iterations(first).into()),
        ];
        let offered = offers.iter().map(|offer| offer.run_settings.rule);
        Ok(PageSpec {
            figure,
            panels: figures::one_panel_each(self.page_figure(shows_descents)),
            data: Map::from_iter(data.map(|(key, value)| (key.to_owned(), value))),
            schedules: offers
                .iter()
                .filter_map(|offer| Some((offer.run_settings.rule.name(), offer.schedule()?)))
                .collect(),
            formulas: costs
                .sources
                .into_iter()
                .map(|source| source.formulas)
                .collect(),
            optimizers: offered
                .map(|rule| (rule, self.words.optimizer_name(rule)))
                .collect(),
            first_optimizer: rules::chosen_rule(analysis),
            parameters: self.page_fields(),
            rate_symbol: self.words.rate_letter(),
            shows_values: self.words.shows_values(),
            has_runs: planned_runs(first).next().is_some(),
            still_opacity: self.still_opacity(),

            accent: self.handle_color(0),
        })
    }

    /// Costs that share their parameters open at one θ.
    fn starts(&self, figure: &FigureSpec) -> Vec<Vec<f64>> {
        let mut starts: Vec<Vec<f64>> = Vec::new();
        for (index, study) in self.analysis.studies.iter().enumerate() {
            let own = figure.panels.iter().filter(|it| it.series.contains(&index));
            let own: Vec<&PanelSpec> = own.collect();
            let shared = starts.get(self.family(index)).cloned();
            starts.push(shared.unwrap_or_else(|| start::start(study, &own)));
        }
        starts
    }

    fn page_fields(&self) -> Vec<PageField> {
        let (studies, moving) = (&self.analysis.studies, &self.study(0).slice.moving);
        if moving.len() > MOST_FIELDS || studies.iter().any(|it| it.slice.moving != *moving) {
            return Vec::new();
        }
        let fields = moving.iter().map(|&index| PageField {
            key: self.analysis.parameters.key(index),
            symbol: self.words.symbol(index),
        });
        fields.collect()
    }

    fn still_opacity(&self) -> f64 {
        let first = self.study(0);
        if planned_runs(first).next().is_none() {
            1.0
        } else if first.descents.len() == 1 {
            0.0
        } else {
            FAINT
        }
    }
}
