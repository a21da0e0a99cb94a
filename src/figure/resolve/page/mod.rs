//! What the page's script needs in order to evaluate each cost and descend it.

mod costs;
mod pool;
mod rules;
mod studies;

pub use costs::page_contents;
use costs::{Costs, planned_runs};
use rules::Offer;
use serde_json::{Map, json};

use super::Resolver;
use crate::figure::spec::{PageField, PageSpec};
use crate::request::Choice;
use crate::request::error::Result;

/// Several paths stay this faintly behind the reader's own.
const FAINT: f64 = 0.3;
/// Where nothing is swept, more parameters than this get no fields.
const MOST_FIELDS: usize = 4;

impl Resolver<'_> {
    pub(super) fn page(&self) -> Result<PageSpec> {
        let (analysis, first) = (self.analysis, self.study(0));
        let costs = Costs::new(analysis)?;
        let offers = rules::offers(analysis, &costs);
        let studies = (0..analysis.studies.len()).map(|index| self.study_data(index, &costs));
        let columns = costs
            .pool
            .columns
            .iter()
            .map(|column| json!(column.as_slice()));
        let data = [
            ("studies", studies.collect()),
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
            has_handle: !analysis.plan.swept.is_empty(),
            accent: self.handle_color(0),
        })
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
