//! The data, with the line that each θ stands for.

mod legend;
mod picture;

use kurbo::Rect;
use legend::Entry;
use picture::{Kind, MOST_ROWS, Picture};

use crate::analysis::{Analysis, Role, Study};
use crate::draw::axis::Axis;
use crate::draw::canvas::Canvas;
use crate::draw::captions;
use crate::draw::chart::{Aspect, Axes, Chart};
use crate::draw::moments::Moment;
use crate::loss::Scoring;
use crate::number::exact;
use crate::objective::Sample;
use crate::request::Interval;
use crate::scene::{Layer, Pen};

/// Up to this many rows every line has residual bars, and up to this many the first has.
const BARS_FOR_ALL: usize = 8;
const BARS_FOR_ONE: usize = 100;
/// The most marks that get a line, and the most earlier lines of a descent.
const MOST_LINES: usize = 12;

pub fn heading(analysis: &Analysis, study: &Study) -> (String, Vec<String>) {
    let Some(model) = study.cost.scoring() else {
        return Default::default();
    };
    let (data, symbol) = (&model.data, |index| analysis.parameters.symbol(index));
    let mut notes = Vec::new();
    let title = match (data.features.len(), &data.classes) {
        (1, _) => {
            let intercept = if analysis.plan.roles[0] == Role::Fixed(0.0) {
                String::new()
            } else {
                symbol(0) + " + "
            };
            let line = format!("{intercept}{}x", symbol(1));
            format!(
                "h(x) = {}",
                if model.loss.classifies() {
                    format!("σ({line})")
                } else {
                    line
                }
            )
        }
        (2, Some([no, yes])) if model.loss.classifies() => {
            notes.push(format!("{}:  ● {yes}   ○ {no}", data.target_name));
            "Decision boundary".to_owned()
        }
        _ => {
            notes.push("on the dashed line they agree".to_owned());
            "Predicted against actual".to_owned()
        }
    };
    notes.extend(
        (data.rows() > MOST_ROWS)
            .then(|| format!("a sample of the {} rows", exact(data.rows() as f64))),
    );
    (title, notes)
}

pub fn axes(canvas: &Canvas, indices: &[usize]) -> Axes {
    let analysis = canvas.analysis;
    let model = analysis.studies[indices[0]].cost.scoring();
    let picture = Picture::of(model.expect("a fit panel has data"));
    let entries = entries(canvas, indices);
    let starts = indices
        .iter()
        .map(|&index| &analysis.studies[index])
        .flat_map(|study| {
            study
                .descents
                .iter()
                .map(|descent| study.slice.theta(&descent.steps[0].point))
        });
    let thetas: Vec<Vec<f64>> = entries
        .iter()
        .filter_map(|entry| entry.theta.clone())
        .chain(starts)
        .collect();
    let [x, y] = extents(
        &picture,
        &thetas,
        analysis.plan.roles[0] == Role::Fixed(0.0),
    )
    .map(Axis::linear);
    Axes {
        x,
        y,
        titles: picture.titles(),
        aspect: Aspect::Free,
    }
}

pub fn draw(canvas: &mut Canvas, indices: &[usize], chart: &Chart) {
    let analysis = canvas.analysis;
    let Some(model) = analysis.studies[indices[0]].cost.scoring() else {
        return;
    };
    let picture = Picture::of(model);
    let entries = entries(canvas, indices);
    chart.draw_axes(canvas, true);
    let listed = entries
        .len()
        .min((chart.area.height() * 0.36 / legend::ROW) as usize);
    let corner = Rect {
        y0: chart.area.y0 + 2.0,
        ..chart.area
    };
    legend::draw(
        canvas,
        &entries[entries.len() - listed..],
        corner,
        picture.kind == Kind::Agreement,
    );

    let has_descent = !analysis.studies[indices[0]].descents.is_empty();
    let barred = match picture.rows.len() {
        _ if indices.len() > 1 || has_descent => 0,
        rows if rows <= BARS_FOR_ALL => entries.len().min(4),
        rows => usize::from(rows <= BARS_FOR_ONE),
    };
    for (rank, entry) in entries.iter().enumerate() {
        let Some(theta) = &entry.theta else { continue };
        let mut layer = Layer::default();
        if rank < barred {
            let shift = 2.4 * (rank as f64 - (barred - 1) as f64 / 2.0);
            let pen = Pen::solid(
                entry.pen.color.with_opacity(0.6),
                if picture.rows.len() <= BARS_FOR_ALL {
                    1.4
                } else {
                    0.7
                },
            );
            picture.draw_residuals(&mut layer, chart, theta, pen, shift);
        }
        picture.draw_theta(&mut layer, chart, theta, entry.pen);
        canvas.reveal(entry.from, layer);
    }
    indices
        .iter()
        .for_each(|&index| draw_descents(canvas, &picture, chart, index));
    let mut data = Layer::default();
    picture.draw_data(&mut data, chart, canvas.palette);
    // A few points stand over the lines; a cloud would bury them.
    if picture.rows.len() <= 60 && picture.kind != Kind::Agreement {
        canvas.reveal(Moment::ALWAYS, data)
    } else {
        canvas.backdrop.extend(&data)
    }
}

/// The marks of the first cost, then the best fit and the descents of each.
fn entries(canvas: &Canvas, indices: &[usize]) -> Vec<Entry> {
    let (analysis, hidden) = (canvas.analysis, canvas.look.hide_minimum);
    let mut entries = Vec::new();
    for &index in indices {
        let study = &analysis.studies[index];
        let Some(model): Option<&Scoring> = study.cost.scoring() else {
            continue;
        };
        let shared = study.mark_on_minimum().filter(|_| !hidden);
        let marks = study
            .marks
            .iter()
            .enumerate()
            .filter(|(number, _)| indices.len() == 1 && Some(*number) != shared);
        entries.extend(marks.take(MOST_LINES).map(|(number, sample)| Entry {
            wordings: legend::wordings(study, model, sample, ""),
            theta: Some(sample.theta.clone()),
            pen: canvas.mark_pen(number, 1.8),
            from: Moment::Marks(number + 1),
        }));
        if let Some(minimum) = study.minima.lowest.as_ref().filter(|_| !hidden) {
            let sample = Sample {
                theta: minimum.theta.clone(),
                cost: minimum.cost,
            };
            let name = captions::study_name(analysis, study).filter(|_| indices.len() > 1);
            let pen = if name.is_some() {
                canvas.palette.cost(index, 2.0)
            } else {
                Pen::solid(canvas.palette.best, 2.2)
            };
            let mut wordings = legend::wordings(
                study,
                model,
                &sample,
                &format!("{}: ", name.as_deref().unwrap_or("best")),
            );
            wordings.extend(name);
            entries.push(Entry {
                wordings,
                theta: Some(sample.theta),
                pen,
                from: shared.map_or(Moment::ALWAYS, |number| Moment::Marks(number + 1)),
            });
        }
        if study.minima.lowest.is_none()
            && !hidden
            && indices.len() == 1
            && model.data.features.len() < 3
        {
            entries.extend(ever_steeper(canvas, study, model));
        }
        entries.extend(
            study
                .descents
                .iter()
                .enumerate()
                .map(|(number, descent)| Entry {
                    wordings: vec![format!("descent: {}", captions::path_name(study, descent))],
                    theta: None,
                    pen: canvas.path_pen(index, number, 2.0),
                    from: Moment::ALWAYS,
                }),
        );
    }
    entries
}

/// Where no θ is best, three that show why.
fn ever_steeper(canvas: &Canvas, study: &Study, model: &Scoring) -> [Entry; 3] {
    [(1.0, 0.4), (2.0, 0.7), (6.0, 1.0)].map(|(factor, opacity)| {
        let point: Vec<f64> = study
            .slice
            .anchor()
            .iter()
            .map(|value| factor * value)
            .collect();
        let sample = study.slice.sample(&point);
        let pen = Pen::solid(canvas.palette.best.with_opacity(opacity), 1.8);
        Entry {
            wordings: legend::wordings(study, model, &sample, ""),
            theta: Some(sample.theta),
            pen,
            from: Moment::ALWAYS,
        }
    })
}

/// Holds the data, and the lines too as far as they do not dwarf it.
fn extents(picture: &Picture, thetas: &[Vec<f64>], through_origin: bool) -> [Interval; 2] {
    let [mut across, up] = [0, 1]
        .map(|axis| Interval::around(picture.rows.iter().map(|&row| picture.datum(row)[axis])));
    let shows_origin =
        through_origin && picture.kind == Kind::Line && across.padded(1.0, 1.0).contains(0.0);
    if shows_origin {
        across = Interval::around([across.from(), across.to(), 0.0]);
    }
    let reach = up.padded(1.5, 1.5);
    let predicted = thetas.iter().flat_map(|theta| {
        picture
            .rows
            .iter()
            .map(|&row| picture.prediction(theta, row)[1])
    });
    let heights = predicted
        .filter(|&height| reach.contains(height))
        .chain(up.ends())
        .chain(shows_origin.then_some(0.0));
    [
        across.padded(0.05, 0.06),
        Interval::around(heights).padded(0.07, 0.07),
    ]
}

/// The current line of each descent, over a fading trail of earlier ones.
fn draw_descents(canvas: &mut Canvas, picture: &Picture, chart: &Chart, index: usize) {
    let study = &canvas.analysis.studies[index];
    for (number, descent) in study.descents.iter().enumerate() {
        let pen = canvas.path_pen(index, number, 2.0);
        let thetas: Vec<(usize, Vec<f64>)> = descent
            .steps
            .iter()
            .map(|step| (step.iteration, study.slice.theta(&step.point)))
            .collect();
        // Steps 0 to 5 and then ever sparser, since a descent slows down.
        let trail = std::iter::successors(Some(0), |&step: &usize| {
            Some(step + 1 + step.saturating_sub(3) * 2 / 3)
        });
        let trail: Vec<usize> = trail
            .take(if picture.kind == Kind::Agreement {
                0
            } else {
                MOST_LINES + 4
            })
            .collect();
        let (picture, chart, alone) = (picture.clone(), chart.clone(), study.descents.len() == 1);
        canvas.animate(move |moment, layer| {
            let current =
                thetas.partition_point(|(iteration, _)| *iteration <= moment.iteration()) - 1;
            for &earlier in trail.iter().filter(|&&earlier| earlier < current) {
                picture.draw_theta(
                    layer,
                    &chart,
                    &thetas[earlier].1,
                    Pen::solid(pen.color.with_opacity(0.3), 0.9),
                );
            }
            if alone && moment != Moment::Finished && picture.rows.len() <= BARS_FOR_ONE {
                picture.draw_residuals(
                    layer,
                    &chart,
                    &thetas[current].1,
                    Pen::solid(pen.color.with_opacity(0.5), 0.7),
                    0.0,
                );
            }
            picture.draw_theta(layer, &chart, &thetas[current].1, pen);
        });
    }
}
