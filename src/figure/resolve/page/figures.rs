//! The figure as a page shows it: whole, and panel by panel for small screens.

use super::costs::planned_runs;
use crate::figure::resolve::Resolver;

use crate::figure::spec::{Content, Entry, FigureSpec, Moment, PanelSpec, Topic};
use crate::request::Panel;

const KEY_LINE_WIDTH: f64 = 1.7;

impl Resolver<'_> {
    /// The figure, with whatever it says of its descents made to give way with them.
    pub(super) fn page_figure(&self, shows_descents: bool) -> FigureSpec {
        let mut figure = self.figure();
        for panel in &mut figure.panels {
            self.move_run_note_to_key(panel);
            if !shows_descents {
                remove_descents(panel);
            }
        }
        figure
    }

    /// A subtitle would still name the command's optimizer when the reader has chosen another.
    fn move_run_note_to_key(&self, panel: &mut PanelSpec) {
        for study in self.studies(&panel.series) {
            let note = self.words.shared_path_note(study);
            let Some(note) = note.filter(|note| panel.heading.notes.contains(note)) else {
                continue;
            };
            panel.heading.notes.retain(|other| *other != note);
            let is_alone = planned_runs(study).count() == 1 && self.analysis.studies.len() == 1;
            panel.items.key.push(Entry {
                topic: Topic::Other(note.clone()),
                line: is_alone.then(|| self.path_pen(0, 0, KEY_LINE_WIDTH)),
                marker: None,
                text: note,
                from: Moment::START,
            });
        }
    }
}

/// A figure of its own for each panel. A typed title stays with the first.
pub fn one_panel_each(mut whole: FigureSpec) -> Vec<FigureSpec> {
    let panels = std::mem::take(&mut whole.panels);
    let has_several = panels.len() > 1;
    let figures = panels.into_iter().enumerate().map(|(index, mut panel)| {
        if matches!(panel.kind, Panel::Contour | Panel::Surface) {
            leave_room_for_plot(&mut panel, has_several);
        }
        let title = whole.typed_title.clone();
        FigureSpec {
            series: whole.series.clone(),
            panels: vec![panel],
            typed_title: title.filter(|title| index == 0 || title.is_empty()),
            name: whole.name.clone(),
            language: whole.language.clone(),
            ..whole
        }
    });
    figures.collect()
}

/// A map or surface is about square, so on a small screen every line of text narrows it too.
fn leave_room_for_plot(panel: &mut PanelSpec, is_one_of_several: bool) {
    for axis in &mut panel.axes {
        axis.titles = vec![axis.short_title().to_owned()];
    }
    if is_one_of_several && !panel.is_named {
        panel.heading.title = None;
    }
}

fn remove_descents(panel: &mut PanelSpec) {
    let stays = |from: Moment| Moment::WithoutDescents.has_reached(from);
    let items = &mut panel.items;
    items.paths.clear();
    items.counter = None;
    items.lines.retain(|line| stays(line.from));
    items.points.retain(|point| stays(point.from));
    items.key.retain(|entry| stays(entry.from));
    match &mut panel.content {
        Content::Fit(fit) => {
            fit.descents.clear();
            fit.legend.retain(|entry| stays(entry.from));
        }
        Content::History { inset } => *inset = None,
        Content::Curve | Content::Map(_) | Content::Surface(_) | Content::Coefficients(_) => {}
    }
}
