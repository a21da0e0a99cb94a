//! J against iteration, with an inset on the part of the run that the whole squeezes flat.

use super::cost_axis::cost_span;
use super::{Resolver, empty_panel};
use crate::analysis::descent::{Descent, Step};
use crate::analysis::{Heights, PanelGroup};
use crate::figure::spec::{
    AxisSpec, Content, DASHED, Heading, Inset, Label, LineItem, LineShape, PanelSpec, Pen,
    Priority, Scaling, Span,
};
use crate::request::{Interval, Look};

/// A logarithmic J axis spans at most this many powers of ten.
const DECADES: f64 = 16.0;
const MARGIN: f64 = 0.025;
const COST_MARGINS: (f64, f64) = (0.05, 0.05);
/// Minima that differ by less than this share are one.
const SAME_MINIMUM: f64 = 1e-9;
/// How far above its start a diverging run is followed, in heights of that start above the minimum:
/// beside runs that it must not flatten, alone, and on a logarithmic axis.
const HEADROOM_BESIDE_OTHERS: f64 = 0.5;
const HEADROOM_ALONE: f64 = 30.0;
const HEADROOM_LOGARITHMIC: f64 = 1e3;
/// A run needs an inset if, after the `EARLY` share of its steps, it keeps to the `LOW` share of the axis.
const EARLY: f64 = 0.05;
const LOW: f64 = 0.15;
/// It is still falling after that if J moves by these shares of itself and of the whole axis.
const MOVES_OF_ITSELF: f64 = 2e-3;
const MOVES_OF_AXIS: f64 = 1e-5;
/// It falls slowly if this share of that movement is left after so many times as many steps.
const LEFT_FOR_LATER: f64 = 0.1;
const LATER: usize = 3;
/// An inset on the slow part is this many times as tall as that late fall.
const SLOW_HEADROOM: f64 = 2.0;
/// An inset on the fast part has at least this many steps, and is drawn only if it magnifies so much.
const FEWEST_STEPS: usize = 10;
const LEAST_MAGNIFICATION: usize = 12;

/// The descents that share a panel. Each cost is measured from its study's height 0.
struct Runs {
    descents: Vec<Descent>,
    /// The least cost, if that is shown and is the same for all.
    minimum: Option<f64>,
    /// What takes such a cost to its height.
    heights: Heights,
}

impl Runs {
    fn new(resolver: &Resolver, studies: &[usize]) -> Self {
        let mut descents = Vec::new();
        let mut minima = Vec::new();
        for study in resolver.studies(studies) {
            let origin = study.heights.origin;
            for mut descent in study.descents.iter().cloned() {
                for step in &mut descent.steps {
                    step.cost -= origin;
                }
                descents.push(descent);
            }
            for descent in &study.descents {
                if let Some(held_out) = &descent.held_out {
                    let mut curve = descent.clone();
                    curve.steps.clone_from(&held_out.steps);
                    descents.push(curve);
                }
            }
            minima.push(study.minima.marked().map(|minimum| minimum.cost - origin));
        }
        let minimum = minima[0].filter(|&first| {
            let agree = minima.iter().all(|other| {
                other.is_some_and(|other| (other - first).abs() <= SAME_MINIMUM * first.abs())
            });
            // Beside held-out cost, the training minimum is no goal.
            let has_held_out = descents.iter().any(|descent| descent.held_out.is_some());
            agree && !resolver.look.hide_minimum && !has_held_out
        });
        let heights = Heights {
            origin: 0.0,
            ..resolver.study(studies[0]).heights
        };
        Self {
            descents,
            minimum,
            heights,
        }
    }

    /// An axis that holds these costs.
    fn span(&self, look: &Look, costs: &[f64]) -> Span {
        let heights: Vec<f64> = costs
            .iter()
            .map(|&cost| self.heights.height(cost))
            .collect();
        cost_span(look, &heights, DECADES, COST_MARGINS)
    }

    /// How far a cost lies from the best end of an axis, as a share of it.
    fn share(&self, axis: Span, cost: f64) -> f64 {
        let fraction = axis.fraction(self.heights.height(cost));
        if self.heights.is_flipped {
            1.0 - fraction
        } else {
            fraction
        }
    }

    /// The cost that lies `headroom` times as far above a run's start as that does above the minimum.
    fn ceiling(&self, descent: &Descent, headroom: f64) -> f64 {
        let start = descent.steps[0].cost;
        start + headroom * (start - self.minimum.unwrap_or(0.0)).abs()
    }

    /// The steps of the runs that do not diverge.
    fn settling(&self) -> impl Iterator<Item = &Step> {
        let descents = self.descents.iter().filter(|descent| !descent.diverged());
        descents.flat_map(|descent| &descent.steps)
    }

    /// The least and greatest cost of those steps from one iteration on.
    fn range_from(&self, first: usize) -> [f64; 2] {
        let mut range = [f64::INFINITY, f64::NEG_INFINITY];
        for step in self.settling().filter(|step| step.iteration >= first) {
            range = [range[0].min(step.cost), range[1].max(step.cost)];
        }
        range
    }

    /// The first iteration from which no such step is `too_high`.
    fn settled_from(&self, too_high: impl Fn(f64) -> bool) -> usize {
        let high = self.settling().filter(|step| too_high(step.cost));
        high.map(|step| step.iteration + 1).max().unwrap_or(0)
    }
}

impl Resolver<'_> {
    pub(super) fn history(&self, group: &PanelGroup) -> PanelSpec {
        let (studies, words) = (self.studies(&group.studies), &self.words);
        let runs = Runs::new(self, &group.studies);
        let every_study: Vec<usize> = (0..self.analysis.studies.len()).collect();
        let [even, costs] = spans(self.look, &Runs::new(self, &every_study));
        let iterations = self.span_for_early_stops(even);
        let axes = vec![
            AxisSpec {
                span: iterations,
                titles: vec![words.iteration_title()],
            },
            AxisSpec {
                span: costs,
                titles: words.reported_cost_titles(&studies),
            },
        ];
        let heading = Heading {
            title: Some(words.history_title()),
            notes: words.history_notes(&studies),
        };
        let zoom = zoom(self.look, &runs, costs).filter(|_| iterations == even);
        let inset = zoom.map(|zoom| Inset {
            title: words.inset_title(zoom.first, zoom.last),
            spans: [iteration_span(zoom.last), zoom.costs],
        });
        let mut panel = empty_panel(group, heading, axes, Content::History { inset });
        let best = runs.minimum.map(|cost| runs.heights.height(cost));
        if let Some(height) = best.filter(|&height| costs.contains(height)) {
            let pen = Pen {
                color: self.palette.best,
                width: 1.1,
                dash: DASHED,
            };
            let color = pen.color.mix(self.palette.ink, 0.25);
            let cost = studies[0].heights.cost(height);
            let label = Label::new(words.floor_label(studies[0], cost), color, Priority::Line);
            let floor = LineShape::Rule(iterations.ends().map(|at| [at, height]));
            panel
                .items
                .lines
                .push(LineItem::new(floor, pen).labelled(label));
        }
        panel.items.paths = self.paths(&panel);
        self.add_held_out_curves(&mut panel);
        if !self.analysis.plan.shows_sweep() {
            panel.items.counter = self.step_counter(&panel);
        }
        panel
    }
}

fn spans(look: &Look, runs: &Runs) -> [Span; 2] {
    let all_diverge = runs.descents.iter().all(|descent| descent.diverged());
    let headroom = match (look.log, all_diverge) {
        (true, _) => HEADROOM_LOGARITHMIC,
        (false, true) => HEADROOM_ALONE,
        (false, false) => HEADROOM_BESIDE_OTHERS,
    };
    let mut costs = Vec::from_iter(runs.minimum);
    for descent in runs.descents.iter().filter(|descent| !descent.diverged()) {
        // A far excursion leaves through the top, or the rest of the run would seem to lie on the minimum.
        let highest = runs.ceiling(
            descent,
            if look.log {
                f64::INFINITY
            } else {
                HEADROOM_ALONE
            },
        );
        costs.extend(descent.steps.iter().map(|step| step.cost.min(highest)));
    }
    let mut last = runs
        .settling()
        .map(|step| step.iteration)
        .max()
        .unwrap_or(0);
    // A diverging run leaves through the top, halfway along if it is alone.
    for descent in runs.descents.iter().filter(|descent| descent.diverged()) {
        let ceiling = runs.ceiling(descent, headroom);
        costs.extend(descent.steps.iter().map(|step| step.cost.min(ceiling)));
        let in_view = descent.steps.iter().rfind(|step| step.cost <= ceiling);
        let gone = in_view.map_or(0, |step| step.iteration + 1);
        last = last.max(descent.iterations.min(2 * gone));
    }
    [iteration_span(last), runs.span(look, &costs)]
}

fn iteration_span(last: usize) -> Span {
    let extent = Interval::around([0.0, last.max(1) as f64]).padded(MARGIN, MARGIN);
    Span::new(extent, Scaling::Counting)
}

/// The part of the runs that an inset shows.
struct Zoom {
    first: usize,
    last: usize,
    costs: Span,
}

/// Where the runs drop at once and then look level: the slow fall that follows, or else the drop itself.
fn zoom(look: &Look, runs: &Runs, whole: Span) -> Option<Zoom> {
    let last = runs.settling().map(|step| step.iteration).max()?;
    let heights = runs.settling().map(|step| runs.share(whole, step.cost));
    let bottom = heights.fold(1.0, f64::min).max(0.0);
    let knee = runs.settled_from(|cost| runs.share(whole, cost) > bottom + LOW);
    let early = (EARLY * last as f64) as usize;
    if knee == 0 || knee > early || look.cost_range.is_some() {
        return None;
    }

    let [lowest, highest] = runs.range_from(early);
    let [later_low, later_high] = runs.range_from(LATER * early);
    let fall = highest - lowest;
    let moves_on_axis = runs.share(whole, highest) - runs.share(whole, lowest).max(0.0);
    if fall > MOVES_OF_ITSELF * highest.abs()
        && moves_on_axis > MOVES_OF_AXIS
        && later_high - later_low > LEFT_FOR_LATER * fall
    {
        let first = runs.settled_from(|cost| cost > lowest + SLOW_HEADROOM * fall);
        let shown = runs.settling().filter(|step| step.iteration >= first);
        let mut costs: Vec<f64> = shown.map(|step| step.cost).collect();
        costs.extend(runs.minimum.filter(|&minimum| minimum > lowest - fall));
        let costs = runs.span(look, &costs);
        return Some(Zoom { first, last, costs });
    }
    let steps = FEWEST_STEPS.max(3 * knee);
    (steps * LEAST_MAGNIFICATION <= last).then_some(Zoom {
        first: 0,
        last: steps,
        costs: whole,
    })
}
