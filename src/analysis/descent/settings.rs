//! What tells one path from the others, and what they share.

use super::path::Descent;
use super::run_settings::{LearningRate, RunSettings};
use crate::request::Rule;

#[derive(Clone, Debug, PartialEq)]
pub enum Setting {
    Rule(Rule),
    Decay {
        symbol: &'static str,
        value: f64,
    },
    /// Rows per update; `None` is all of them.
    Batch(Option<usize>),
    Rate(f64),
    /// A formula in t, as it was typed.
    Schedule(String),
    Start(Vec<f64>),
}

impl Setting {
    /// Whether both set the same thing, to any values.
    fn is_same_kind(&self, other: &Self) -> bool {
        match self {
            Self::Rule(_) => matches!(other, Self::Rule(_)),
            Self::Decay { symbol, .. } => {
                matches!(other, Self::Decay { symbol: theirs, .. } if theirs == symbol)
            }
            Self::Batch(_) => matches!(other, Self::Batch(_)),
            Self::Rate(_) | Self::Schedule(_) => matches!(other, Self::Rate(_) | Self::Schedule(_)),
            Self::Start(_) => matches!(other, Self::Start(_)),
        }
    }
}

/// The name of `descent` among `all`: the settings in which some other run differs from it, or else
/// those that are not defaults. Empty for a recorded path.
pub fn settings(all: &[Descent], descent: &Descent) -> Vec<Setting> {
    let mut distinguishing = every_setting(descent);
    let unusual = descent.run_settings().map(non_default).unwrap_or_default();
    // A subtitle would give the setting to the runs that have none of its kind.
    let is_peculiar =
        |setting: &Setting| unusual.contains(setting) && is_lacking_in_some(all, setting);
    distinguishing.retain(|setting| differs_among(all, setting) || is_peculiar(setting));
    if distinguishing.is_empty() {
        unusual
    } else {
        distinguishing
    }
}

/// The settings that are not defaults, and that appear in no name because all runs agree on them.
pub fn shared_settings(all: &[Descent]) -> Vec<Setting> {
    let mut shared = Vec::new();
    for descent in all {
        let name = settings(all, descent);
        for setting in descent.run_settings().map(non_default).unwrap_or_default() {
            if !name.contains(&setting) && !shared.contains(&setting) {
                shared.push(setting);
            }
        }
    }
    shared
}

fn differs_among(all: &[Descent], setting: &Setting) -> bool {
    let mut others = all.iter().flat_map(every_setting);
    others.any(|other| setting.is_same_kind(&other) && other != *setting)
}

fn is_lacking_in_some(all: &[Descent], setting: &Setting) -> bool {
    let mut runs = all.iter().filter(|other| other.run_settings().is_some());
    runs.any(|run| {
        !every_setting(run)
            .iter()
            .any(|other| setting.is_same_kind(other))
    })
}

fn every_setting(descent: &Descent) -> Vec<Setting> {
    let Some(run_settings) = descent.run_settings() else {
        return Vec::new();
    };
    let mut settings = vec![Setting::Rule(run_settings.rule)];
    for (decay, value) in run_settings.named_decays() {
        let symbol = decay.symbol;
        settings.push(Setting::Decay { symbol, value });
    }
    settings.push(Setting::Batch(run_settings.batch));
    settings.extend(learning_rate(run_settings));
    settings.push(Setting::Start(descent.steps[0].point.clone()));
    settings
}

fn non_default(run_settings: &RunSettings) -> Vec<Setting> {
    let mut settings = Vec::new();
    if run_settings.rule != Rule::Gd {
        settings.push(Setting::Rule(run_settings.rule));
    }
    for (decay, value) in run_settings.named_decays() {
        if value != decay.default {
            let symbol = decay.symbol;
            settings.push(Setting::Decay { symbol, value });
        }
    }
    if run_settings.batch.is_some() {
        settings.push(Setting::Batch(run_settings.batch));
    }
    let is_plain_newton =
        |rate: &Setting| run_settings.rule == Rule::Newton && *rate == Setting::Rate(1.0);
    settings.extend(learning_rate(run_settings).filter(|rate| !is_plain_newton(rate)));
    settings
}

fn learning_rate(run_settings: &RunSettings) -> Option<Setting> {
    match &run_settings.learning_rate {
        LearningRate::Constant(rate) => Some(Setting::Rate(*rate)),
        LearningRate::Scheduled(schedule) => Some(Setting::Schedule(schedule.text().to_owned())),
        LearningRate::Searched => None,
    }
}
