//! J against iteration, with an inset on the part of the run that the whole squeezes flat.

use kurbo::{Insets, Rect, Shape as _};

use crate::analysis::descent::{Descent, Step};
use crate::draw::annotations::{Annotator, Flat, Ground, Label};
use crate::draw::axis::Axis;
use crate::draw::canvas::{Canvas, TICK_TEXT};
use crate::draw::chart::{Aspect, Axes, Chart};
use crate::draw::placer::{FAINT, Placer, SOLID};
use crate::figure::spec::{DASHED, Pen};
use crate::request::Interval;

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
/// The inset with its ticks and title, as shares of the plot from its bottom left.
const INSET: Rect = Rect::new(0.25, 0.24, 1.0, 1.0);
const LEAST_INSET_HEIGHT: f64 = 52.0;
/// Around its plot, for all of the ticks but the width of those on the left.
const INSET_MARGINS: Insets = Insets::new(10.0, 6.0, 12.0, 20.0);

/// The descents that share a panel.
struct Runs<'a> {
    descents: Vec<&'a Descent>,
    /// The least J, if that is shown and is the same for all.
    minimum: Option<f64>,
}

impl<'a> Runs<'a> {
    fn of(canvas: &Canvas<'a>, studies: &[usize]) -> Self {
        let analysis = canvas.analysis;
        let mut descents = Vec::new();
        let mut minima = Vec::new();
        for study in studies.iter().map(|&index| &analysis.studies[index]) {
            descents.extend(&study.descents);
            minima.push(study.minima.marked().map(|minimum| minimum.cost));
        }
        let minimum = minima[0].filter(|&first| {
            let agree = minima.iter().all(|other| {
                other.is_some_and(|other| (other - first).abs() <= SAME_MINIMUM * first.abs())
            });
            agree && !canvas.look.hide_minimum
        });
        Self { descents, minimum }
    }

    /// The cost that lies `headroom` times as far above a run's start as that does above the minimum.
    fn ceiling(&self, descent: &Descent, headroom: f64) -> f64 {
        let start = descent.steps[0].cost;
        start + headroom * (start - self.minimum.unwrap_or(0.0)).abs()
    }

    /// The steps of the runs that do not diverge.
    fn settling(&self) -> impl Iterator<Item = &'a Step> {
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

pub fn axes(canvas: &Canvas, studies: &[usize]) -> Axes {
    let runs = Runs::of(canvas, studies);
    let all_diverge = runs.descents.iter().all(|descent| descent.diverged());
    let headroom = match (canvas.look.log, all_diverge) {
        (true, _) => HEADROOM_LOGARITHMIC,
        (false, true) => HEADROOM_ALONE,
        (false, false) => HEADROOM_BESIDE_OTHERS,
    };
    let mut costs = Vec::from_iter(runs.minimum);
    for descent in runs.descents.iter().filter(|descent| !descent.diverged()) {
        // A far excursion leaves through the top, or the rest of the run would seem to lie on the minimum.
        let highest = runs.ceiling(
            descent,
            if canvas.look.log {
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
    Axes {
        x: iteration_axis(last),
        y: Axis::of_cost(canvas.look, &costs, DECADES, COST_MARGINS),
        titles: [canvas.words.iteration_title(), canvas.words.cost_symbol()],
        aspect: Aspect::Free,
    }
}

fn iteration_axis(last: usize) -> Axis {
    Axis::counting(Interval::around([0.0, last.max(1) as f64]).padded(MARGIN, MARGIN))
}

pub fn draw(canvas: &mut Canvas, studies: &[usize], chart: &Chart) {
    chart.draw_axes(canvas, true);
    let runs = Runs::of(canvas, studies);
    let mut placer = Placer::within(chart.area.inset(-1.0));
    let floor = draw_floor(canvas, studies, chart, runs.minimum, &mut placer);
    let projection = Flat::history(chart);
    let mut labels =
        Annotator::new(canvas, &projection, &mut placer, studies, Ground::Paper).draw_paths();
    labels.extend(floor);
    if let Some(zoom) = zoom(canvas, &runs, chart) {
        draw_inset(canvas, studies, chart, zoom, &mut placer);
    }

    let shows_terrain = canvas.analysis.plan.shows_terrain();
    let mut annotator = Annotator::new(canvas, &projection, &mut placer, studies, Ground::Paper);
    for label in &labels {
        annotator.place(label);
    }
    if !shows_terrain {
        annotator.count_steps();
    }
}

/// Draws a dashed line at the least J, and returns its label.
fn draw_floor(
    canvas: &mut Canvas,
    studies: &[usize],
    chart: &Chart,
    minimum: Option<f64>,
    placer: &mut Placer,
) -> Option<Label> {
    let cost = minimum?;
    let pen = Pen {
        color: canvas.palette.best,
        width: 1.1,
        dash: DASHED,
    };
    let ends = chart.x.extent.ends().map(|at| [at, cost]);
    let line = chart.line(&mut canvas.backdrop, ends, pen).pop()?;
    let anchors = [0.85, 0.6, 0.4, 0.15].map(|share| line[0].lerp(line[1], share));
    placer.avoid([line], 4.0 * FAINT);
    let study = &canvas.analysis.studies[studies[0]];
    let color = pen.color.mix(canvas.palette.ink, 0.25);
    Some(Label::new(
        anchors,
        canvas.words.floor_label(study, cost),
        color,
    ))
}

/// The part of the runs that an inset shows.
struct Zoom {
    first: usize,
    last: usize,
    costs: Axis,
}

/// Where the runs drop at once and then look level: the slow fall that follows, or else the drop itself.
fn zoom(canvas: &Canvas, runs: &Runs, chart: &Chart) -> Option<Zoom> {
    let last = runs.settling().map(|step| step.iteration).max()?;
    let heights = runs.settling().map(|step| chart.y.fraction(step.cost));
    let bottom = heights.fold(1.0, f64::min).max(0.0);
    let knee = runs.settled_from(|cost| chart.y.fraction(cost) > bottom + LOW);
    let early = (EARLY * last as f64) as usize;
    if knee == 0 || knee > early || canvas.look.cost_range.is_some() {
        return None;
    }

    let [lowest, highest] = runs.range_from(early);
    let [later_low, later_high] = runs.range_from(LATER * early);
    let fall = highest - lowest;
    let moves_on_axis = chart.y.fraction(highest) - chart.y.fraction(lowest).max(0.0);
    if fall > MOVES_OF_ITSELF * highest.abs()
        && moves_on_axis > MOVES_OF_AXIS
        && later_high - later_low > LEFT_FOR_LATER * fall
    {
        let first = runs.settled_from(|cost| cost > lowest + SLOW_HEADROOM * fall);
        let shown = runs.settling().filter(|step| step.iteration >= first);
        let mut costs: Vec<f64> = shown.map(|step| step.cost).collect();
        costs.extend(runs.minimum.filter(|&minimum| minimum > lowest - fall));
        let costs = Axis::of_cost(canvas.look, &costs, DECADES, COST_MARGINS);
        return Some(Zoom { first, last, costs });
    }
    let steps = FEWEST_STEPS.max(3 * knee);
    (steps * LEAST_MAGNIFICATION <= last).then(|| Zoom {
        first: 0,
        last: steps,
        costs: chart.y.clone(),
    })
}

/// Draws the inset in the plot's top right, if that is empty and large enough.
fn draw_inset(
    canvas: &mut Canvas,
    studies: &[usize],
    whole: &Chart,
    zoom: Zoom,
    placer: &mut Placer,
) -> Option<()> {
    let room = Rect::from_points(whole.at(INSET.x0, INSET.y0), whole.at(INSET.x1, INSET.y1));
    let price = placer.price(&room.inset(-2.0).into())?;
    if price >= SOLID || room.height() < LEAST_INSET_HEIGHT {
        return None;
    }
    let height = room.height() - INSET_MARGINS.y_value();
    let costs = zoom
        .costs
        .with_ticks(canvas, height, |label| label.height + 1.0);
    let ticks = costs.ticks.iter();
    let widths = ticks.map(|tick| canvas.fonts.set(&tick.label, TICK_TEXT).size().width);
    let margins = Insets {
        x0: INSET_MARGINS.x0 + widths.fold(0.0, f64::max),
        ..INSET_MARGINS
    };
    let mut chart = Chart::inset(
        canvas,
        room - margins,
        [iteration_axis(zoom.last), costs.clone()],
    );
    chart.y = costs;
    placer.take(room);

    let palette = canvas.palette;
    let border = Pen::solid(palette.muted.mix(palette.paper, 0.5), 0.6);
    let outline = room.to_rounded_rect(3.0).to_path(0.05);
    canvas
        .backdrop
        .path(outline, Some(palette.paper), Some(border));
    chart.draw_axes(canvas, false);
    let mut inner = Placer::within(chart.area.inset(3.0));
    let minimum = Runs::of(canvas, studies).minimum;
    draw_floor(canvas, studies, &chart, minimum, &mut inner);
    let projection = Flat::history(&chart);
    Annotator::new(canvas, &projection, &mut inner, studies, Ground::Paper).draw_paths();
    let title = canvas.words.inset_title(zoom.first, zoom.last);
    let title = canvas.fonts.set(&title, TICK_TEXT);
    let place = inner
        .along_edge(title.size())
        .filter(|place| !place.crosses_line())?;
    canvas
        .backdrop
        .text(title, place.rect.center(), 0.0, palette.muted);
    Some(())
}
