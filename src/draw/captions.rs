//! The words of a figure.

use crate::analysis::{Analysis, Minimum, Role, Study};
use crate::descent::{Descent, Method, Setting, settings};
use crate::number::{exact, resolving_digits, round_to_digits, typeset};
use crate::request::{Choice, Look, Loss, Panel, Scale};
use crate::scene::Words;

/// Longer lists of parameters are summed up.
const LISTED: usize = 4;

/// "J(θ₀, θ₁)"
pub fn cost_symbol(analysis: &Analysis) -> String {
    let symbols: Vec<String> = analysis
        .plan
        .moving
        .iter()
        .map(|&index| analysis.parameters.symbol(index))
        .collect();
    if symbols.len() > 2 {
        "J".to_owned()
    } else {
        format!("J({})", symbols.join(", "))
    }
}

/// "size, standardised"
pub fn in_units(name: &str, scale: Scale) -> String {
    // A long name gives way first, so that wrapping never cuts off the scaling.
    let short = name
        .char_indices()
        .nth(32)
        .map_or(name.to_owned(), |(end, _)| format!("{}…", &name[..end]));
    match scale {
        Scale::None => name.to_owned(),
        Scale::Center => format!("{short}, centred"),
        Scale::Standard => format!("{short}, standardised"),
    }
}

/// "θ₁ (TV)"
pub fn parameter_title(analysis: &Analysis, studies: &[&Study], axis: usize) -> String {
    let index = analysis.plan.moving[axis];
    let symbol = analysis.parameters.symbol(index);
    let scale = Some(studies[0].scale())
        .filter(|&scale| studies.iter().all(|study| study.scale() == scale))
        .unwrap_or_default();
    let is_anonymous = |name: &str| {
        name == "x"
            || name
                .strip_prefix("column ")
                .is_some_and(|_| analysis.parameters.count() == 2)
    };
    match (analysis.parameters.feature(index), scale) {
        (Some(name), Scale::None) if is_anonymous(name) => symbol,
        (Some(name), _) => format!("{symbol} ({})", in_units(name, scale)),
        (None, Scale::None) => symbol,
        (None, _) => format!(
            "{symbol} ({})",
            in_units("features", scale).replace(',', "")
        ),
    }
}

/// The user's axis labels where given, and else these.
pub fn axis_titles(look: &Look, own: [String; 2]) -> [Words; 2] {
    let [x, y] = own;
    [(&look.xlabel, x), (&look.ylabel, y)]
        .map(|(typed, own)| typed.clone().map_or(Words::Plain(own), Words::WithMaths))
}

/// The loss, penalty and scaling of a study, each `None` where it goes without saying.
fn traits(study: &Study) -> [Option<String>; 3] {
    let Some(model) = study.cost.scoring() else {
        return [None, None, None];
    };
    let loss = match model.loss {
        Loss::Squared => None,
        Loss::Mse => Some("mean squared error".to_owned()),
        Loss::Rss => Some("sum of squared errors".to_owned()),
        Loss::Absolute => Some("absolute error".to_owned()),
        Loss::Huber(delta) => Some(format!("Huber loss, δ\u{a0}=\u{a0}{}", exact(delta))),
        Loss::Logistic => Some("log loss".to_owned()),
        Loss::SigmoidSquared => Some("squared error of the sigmoid".to_owned()),
    };
    let penalty = model
        .penalty
        .described()
        .map(|(name, strength)| format!("{name}, λ\u{a0}=\u{a0}{}", exact(strength)));
    let scale = match model.data.scale {
        Scale::None => None,
        Scale::Center => Some("centred features".to_owned()),
        Scale::Standard => Some("standardised features".to_owned()),
    };
    [loss, penalty, scale]
}

fn varying_trait(analysis: &Analysis) -> Option<usize> {
    let first = traits(&analysis.studies[0]);
    (0..3).find(|&index| {
        analysis
            .studies
            .iter()
            .any(|study| traits(study)[index] != first[index])
    })
}

/// What sets a study apart from the others in its figure.
pub fn study_name(analysis: &Analysis, study: &Study) -> Option<String> {
    let index = varying_trait(analysis)?;
    Some(
        traits(study)[index]
            .take()
            .unwrap_or_else(|| ["squared error", "no penalty", "raw features"][index].to_owned()),
    )
}

/// What a cost panel says under its title: the kind of cost, what is held, and what is odd about the minimum.
pub fn notes(analysis: &Analysis, look: &Look, studies: &[&Study]) -> Vec<String> {
    let varying = varying_trait(analysis);
    let shared = traits(studies[0])
        .into_iter()
        .enumerate()
        .filter(|(index, _)| Some(*index) != varying && *index != 2);
    let mut notes: Vec<String> = shared.filter_map(|(_, name)| name).collect();
    if studies[0]
        .terrain
        .as_ref()
        .is_some_and(|terrain| terrain.constraint.is_some())
    {
        notes.push("unpenalised contours".to_owned());
    }
    if look.tangents
        && !look.equal
        && look.panels != [Panel::Surface]
        && analysis.plan.swept.len() == 2
    {
        notes.push(
            "arrows point downhill; unequal axes skew their angle to the contours".to_owned(),
        );
    }
    let holds: Vec<_> = studies
        .iter()
        .map(|study| held(analysis, study, look.hide_minimum))
        .collect();
    notes.extend(if holds.iter().all(|held| *held == holds[0]) {
        holds[0].clone()
    } else {
        held(analysis, studies[0], true)
    });
    for study in studies
        .iter()
        .filter(|study| !look.hide_minimum && study.terrain.is_some())
    {
        let note = match &study.minima.lowest {
            None => study.why_no_minimum().to_owned(),
            Some(minimum) if !minimum.in_view => {
                format!(
                    "the {} is outside the range, at {}",
                    study.minimum_name(analysis),
                    location(analysis, study, minimum)
                )
            }
            Some(_) => continue,
        };
        notes.push(
            study_name(analysis, study)
                .filter(|_| studies.len() > 1)
                .map_or(note.clone(), |name| format!("{name}: {note}")),
        );
    }
    notes
}

fn held(analysis: &Analysis, study: &Study, without_values: bool) -> Vec<String> {
    let (fixed, best): (Vec<_>, Vec<_>) = study
        .slice
        .held()
        .partition(|(index, _)| matches!(analysis.plan.roles[*index], Role::Fixed(_)));
    let symbol = |index: usize| analysis.parameters.symbol(index);
    let listed = |held: &[(usize, f64)], write: fn(f64) -> String| {
        held.iter()
            .map(|&(index, value)| format!("{}\u{a0}=\u{a0}{}", symbol(index), write(value)))
            .collect::<Vec<_>>()
            .join(", ")
    };
    let fit = if study.minima.lowest.is_some() {
        "best fit"
    } else {
        "a good fit"
    };
    let fixed = match fixed.len() {
        0 => None,
        1..=LISTED => Some(format!("with {}", listed(&fixed, exact))),
        count => Some(format!("with {count} parameters fixed")),
    };
    let best = match best.len() {
        0 => None,
        1..=LISTED if without_values => Some(format!(
            "{} held at {fit}",
            best.iter()
                .map(|held| symbol(held.0))
                .collect::<Vec<_>>()
                .join(", ")
        )),
        1..=LISTED => Some(format!(
            "held at {fit}: {}",
            listed(&best, |value| typeset(value, 3))
        )),
        count => Some(format!("the other {count} parameters held at {fit}")),
    };
    fixed.into_iter().chain(best).collect()
}

/// A cost with the digits that its terrain calls for, the same in every panel.
pub fn cost_text(study: &Study, cost: f64) -> String {
    let relief = study
        .terrain
        .as_ref()
        .map_or(f64::INFINITY, |terrain| terrain.relief);
    // Beside the minimum, the digits must show the difference from it.
    let above = study
        .minima
        .lowest
        .as_ref()
        .map(|minimum| cost - minimum.cost)
        .filter(|&above| above > 1e-5 * cost.abs());
    typeset(
        cost,
        resolving_digits(
            cost,
            relief
                .min(9.0 * cost.abs())
                .min(above.map_or(f64::INFINITY, |above| 500.0 * above)),
        ),
    )
}

/// A point's coordinates, each as fine as its axis, and finer where a thin valley needs that for J to come out right.
pub fn coordinates(study: &Study, point: &[f64]) -> Vec<String> {
    let view = study
        .terrain
        .as_ref()
        .map(|terrain| terrain.view())
        .unwrap_or_default();
    let shown = |extra: usize| {
        let spans =
            (0..point.len()).map(|j| view.get(j).map_or(point[j].abs(), |range| range.span()));
        spans
            .zip(point)
            .map(move |(span, &value)| match value.abs() / span {
                0.0..1e-9 => (0.0, 1),
                _ => (value, (resolving_digits(value, 2.0 * span) + extra).min(15)),
            })
    };
    let cost = study.slice.value(point);
    let is_faithful = |extra: &usize| {
        let rounded: Vec<f64> = shown(*extra)
            .map(|(value, digits)| round_to_digits(value, digits))
            .collect();
        (study.slice.value(&rounded) - cost).abs() <= 0.004 * cost.abs()
    };
    let extra = (0..7)
        .filter(|_| cost != 0.0 && study.cost.scoring().is_some())
        .find(is_faithful)
        .unwrap_or(0);
    shown(extra)
        .map(|(value, digits)| typeset(value, digits))
        .collect()
}

/// "θ₀ = −3.90, θ₁ = 1.19"
pub fn location(analysis: &Analysis, study: &Study, minimum: &Minimum) -> String {
    let values = coordinates(study, &study.slice.point(&minimum.theta));
    let named = study
        .slice
        .moving
        .iter()
        .zip(values)
        .map(|(&index, value)| {
            format!("{}\u{a0}=\u{a0}{value}", analysis.parameters.symbol(index))
        });
    named.collect::<Vec<_>>().join(", ")
}

/// "Adam, α = 0.1, diverges"
pub fn path_name(study: &Study, descent: &Descent) -> String {
    let mut parts = Vec::new();
    if let Method::Recorded(name) = &descent.method {
        parts.push(name.chars().take(30).collect());
    }
    for setting in settings(&study.descents, descent) {
        parts.push(match setting {
            Setting::Rule(rule) => rule.name().to_owned(),
            Setting::Decay { symbol, value } => format!("{symbol} = {}", exact(value)),
            Setting::Batch(None) => "full batch".to_owned(),
            Setting::Batch(Some(1)) => "stochastic".to_owned(),
            Setting::Batch(Some(size)) => format!("batches of {size}"),
            Setting::Rate(rate) => format!("α = {}", exact(rate)),
            Setting::Schedule(text) => format!("α = {text}"),
            Setting::Start(point) => {
                let values: Vec<String> = point.into_iter().map(exact).collect();
                format!("from {}", values.join(", "))
            }
        });
    }
    parts.join(", ") + if descent.diverged() { " diverges" } else { "" }
}

/// The figure in a few sentences, for a screen reader.
pub fn description(analysis: &Analysis, look: &Look) -> String {
    let panels: Vec<&str> = analysis
        .plan
        .panels
        .iter()
        .map(|&panel| panel.name())
        .collect();
    let mut sentences = vec![format!(
        "The cost {}, drawn as: {}",
        cost_symbol(analysis),
        panels.join(", ")
    )];
    for study in &analysis.studies {
        sentences.extend(study_name(analysis, study));
        let ranges = study
            .terrain
            .iter()
            .flat_map(|terrain| terrain.view())
            .zip(&study.slice.moving);
        sentences.extend(ranges.map(|(range, &index)| {
            format!(
                "{} runs from {} to {}",
                analysis.parameters.symbol(index),
                exact(range.from()),
                exact(range.to())
            )
        }));
        sentences.extend(notes(analysis, look, &[study]));
        sentences.extend(
            study
                .minima
                .lowest
                .iter()
                .filter(|minimum| minimum.in_view && !look.hide_minimum)
                .map(|minimum| {
                    format!(
                        "The {} is J = {} at {}",
                        study.minimum_name(analysis),
                        typeset(minimum.cost, 4),
                        location(analysis, study, minimum)
                    )
                }),
        );
        sentences.extend(study.descents.iter().map(|descent| {
            format!(
                "A descent ({}) ends at J = {}",
                path_name(study, descent),
                typeset(descent.end().cost, 4)
            )
        }));
    }
    sentences.join(". ") + "."
}
