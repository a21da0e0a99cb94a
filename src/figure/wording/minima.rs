//! The minimum, the other dips and the saddles.

use super::{LISTED, Wording};
use crate::analysis::{MOST_MARKED_MINIMA, Minimum, MinimumKind, NoMinimum, Study};
use crate::request::Sense;

/// A minimum's name gives the values of this many fixed parameters.
pub const NAMED_FIXED: usize = 2;

impl Wording {
    /// "global minimum" over "θ₁ = 1, J = 0", then narrower and shorter.
    pub fn minimum_label(&self, study: &Study) -> Vec<String> {
        let Some(minimum) = study.minima.marked() else {
            return Vec::new();
        };
        let name = self.minimum_name(minimum);
        let heading = self.with_caveat(&name, minimum, " ");
        let short = self.with_caveat(&self.short_name(minimum), minimum, " ");
        let location = self.location(study, &minimum.theta);
        let height = self.height(study, minimum.cost);
        let compact = self.minimum_numbers(study, minimum, "\n");
        let mut ways = Vec::new();
        // Several labels must find room in one curve, and its notes say what is held.
        if self.varying.is_empty() || location.len() > 1 {
            ways.push(match &location[..] {
                [only] => format!("{heading}\n{}", self.list(&[only.clone(), height.clone()])),
                _ => format!("{heading}\n{compact}"),
            });
            let narrow = self.with_caveat(&name, minimum, "\n");
            ways.push(format!("{narrow}\n{}\n{height}", location.join("\n")));
        }
        ways.extend([format!("{short}\n{compact}"), compact]);
        self.label(ways, vec![heading, short])
    }

    /// Without its numbers, for when a caption has them.
    pub fn minimum_brief(&self, study: &Study) -> Vec<String> {
        let minimum = study.minima.marked().into_iter();
        let names: Vec<String> = minimum
            .flat_map(|minimum| [self.minimum_name(minimum), self.short_name(minimum)])
            .collect();
        self.label(names.clone(), names)
    }

    /// "global minimum: J(−3.90, 1.19) = 4.48"
    pub fn minimum_caption(&self, study: &Study) -> Option<String> {
        let minimum = study.minima.marked()?;
        let heading = self.with_caveat(&self.minimum_name(minimum), minimum, " ");
        let caption = self.named(&heading, &self.minimum_numbers(study, minimum, ", "));
        self.caption(study, caption, heading)
    }

    /// Beside the arrow to a minimum that is out of view.
    pub fn way_to_minimum(&self, study: &Study) -> Vec<String> {
        let ways = match study.minima.lowest.as_ref().map(|minimum| minimum.kind) {
            Some(MinimumKind::Global) => vec![self.to_global_minimum(), self.to_minimum()],
            Some(MinimumKind::Constrained | MinimumKind::Local | MinimumKind::LowestFound) => {
                vec![self.to_minimum()]
            }
            Some(MinimumKind::Edge) | None => Vec::new(),
        };
        self.label(ways.clone(), ways)
    }

    /// On the dashed line of a history.
    pub fn floor_label(&self, study: &Study, cost: f64) -> Vec<String> {
        let minimum = study.minima.lowest.as_ref();
        let name = minimum.map_or(self.minimum(), |minimum| self.short_name(minimum));
        let with_value = self.named(&name, &self.height(study, cost));
        self.label(vec![with_value, name.clone()], vec![name])
    }

    /// "ΔJ = J − min J"
    pub(super) fn relative_note(&self, study: &Study) -> Option<String> {
        let (height, cost) = (self.cost_letter(), &self.names.cost);
        let is_gap = study.heights.sense == Sense::Maximize && !study.heights.is_flipped;
        self.is_relative.then(|| match is_gap {
            true => self.gap_below_maximum(&height, cost),
            false => self.relative_height(&height, cost),
        })
    }

    /// Why a logarithmic axis shows only part of these costs.
    pub fn negative_heights_note(&self, studies: &[&Study]) -> Option<String> {
        let has_negative = studies.iter().any(|study| study.has_negative_heights());
        has_negative.then(|| self.negative_not_shown(&self.cost_letter()))
    }

    /// "120 other local minima", where they are too many to mark.
    pub(super) fn local_minima_note(&self, study: &Study) -> Option<String> {
        let count = study.minima.local.len();
        if count <= MOST_MARKED_MINIMA {
            None
        } else if study.minima.has_more_minima {
            Some(self.more_dips(&self.count(count)))
        } else {
            Some(self.other_dips(&self.count(count)))
        }
    }

    /// Why a panel has no minimum to mark.
    pub(super) fn minimum_note(&self, study: &Study) -> Option<String> {
        let cost = &self.names.cost;
        let Some(minimum) = &study.minima.lowest else {
            return study.minima.why_none.map(|why| match why {
                NoMinimum::Separable => self.separable(),
                NoMinimum::KeepsFalling => self.keeps_falling(cost),
                NoMinimum::FallsWithoutLimit => self.unbounded(cost),
                NoMinimum::AtJump => self.only_approaches(cost),
            });
        };
        if study.minima.is_on_edge() {
            return Some(self.falls_at_edge(cost));
        } else if minimum.in_view {
            return None;
        }
        let name = self.minimum_name(minimum);
        let location = self.location(study, &minimum.theta);
        Some(
            if self.shows_values() && location.len() <= LISTED && self.varying.is_empty() {
                self.outside_range_at(&name, &self.list(&location))
            } else {
                self.outside_range(&name)
            },
        )
    }

    pub(super) fn minimum_name(&self, minimum: &Minimum) -> String {
        match minimum.kind {
            MinimumKind::Global => self.global_minimum(),
            MinimumKind::Constrained => {
                let fixed = self.fixed_equations();
                if self.shows_values() && (1..=NAMED_FIXED).contains(&fixed.len()) {
                    self.minimum_with(&self.list(&fixed))
                } else {
                    self.constrained_minimum()
                }
            }
            MinimumKind::Local => self.local_minimum(),
            MinimumKind::LowestFound => self.minimum(),
            MinimumKind::Edge => self.lowest_in_range(),
        }
    }

    fn short_name(&self, minimum: &Minimum) -> String {
        match minimum.kind {
            MinimumKind::Global | MinimumKind::Constrained | MinimumKind::LowestFound => {
                self.minimum()
            }
            MinimumKind::Local => self.local_minimum(),
            MinimumKind::Edge => self.lowest_in_range(),
        }
    }

    fn with_caveat(&self, name: &str, minimum: &Minimum, gap: &str) -> String {
        if minimum.unique {
            name.to_owned()
        } else {
            format!("{name}{gap}({})", self.not_unique())
        }
    }

    /// "J(−3.90, 1.19) = 4.48", or the point and the penalised cost with `gap` between them.
    fn minimum_numbers(&self, study: &Study, minimum: &Minimum, gap: &str) -> String {
        let point = study.slice.point(&minimum.theta);
        if study.constraint().is_some() {
            let coordinates = self.list(&self.coordinates(study, &point));
            format!("({coordinates}){gap}{}", self.height(study, minimum.cost))
        } else {
            self.cost_at(study, &point, minimum.cost)
        }
    }

    /// "local minimum" over "J = 0.4", and then the name alone.
    pub fn over_height(&self, name: String, study: &Study, cost: f64) -> Vec<String> {
        let with_value = format!("{name}\n{}", self.height(study, cost));
        self.label(vec![with_value, name.clone()], vec![name])
    }
}
