//! The options of a request that change nothing in its figure.

use super::Analysis;
use super::parameters::Parameters;
use crate::request::field::Field;
use crate::request::{
    Complexity, Format, Holdout, Notation, Output, Panel, Request, Samples, Size, Source,
};

impl Analysis {
    pub fn idle_options(&self, request: &Request, outputs: &[Output]) -> Vec<Field> {
        let (look, table) = (&request.look, &request.table);
        let writes = |formats: &[Format]| {
            outputs
                .iter()
                .any(|output| formats.contains(&output.format()))
        };
        let has_picture = outputs.iter().any(|output| output.format() != Format::Csv);
        let shows =
            |panels: &[Panel]| has_picture && panels.iter().any(|&panel| self.plan.shows(panel));

        let has_levels = shows(&[Panel::Contour, Panel::Surface]);
        let has_cost_axis = shows(&[Panel::Curve, Panel::Surface, Panel::History]);
        let has_dots = shows(&[Panel::Curve, Panel::Contour]);
        let has_marks = !self.plan.marks.is_empty();
        let has_slopes = has_dots && (has_marks || request.descent.has_paths());
        let mut quadratics = self.studies.iter().flat_map(|study| &study.quadratics);
        let has_quadratics =
            has_dots && quadratics.any(|it| it.site != super::Site::Minimum || !look.hide_minimum);
        let has_one_scale =
            shows(&[Panel::Contour]) || (self.plan.swept.len() == 2 && self.plan.frames_itself());
        let has_pixels =
            writes(&[Format::Png, Format::Gif]) || matches!(look.size, Size::Pixels(_));
        let has_frames = writes(&[Format::Gif]) || outputs.iter().any(Output::is_series);
        let has_backdrop = outputs
            .iter()
            .any(|output| ![Format::Gif, Format::Csv].contains(&output.format()));
        let has_thetas = matches!(self.parameters, Parameters::Model { .. });
        let is_swept = !self.studies[0].cost.is_sampled()
            && !request.complexity().is_some_and(Complexity::is_degree);
        let draws_share = matches!(request.cost.holdout, Some(Holdout::Share(_)));
        let reads_file = request.data_file().is_some() || matches!(request.source, Source::Stdin);

        // Each option, whether it was given, and whether anything uses it.
        let options = [
            (Field::View, look.view.is_some(), shows(&[Panel::Surface])),
            (Field::Levels, look.levels.is_some(), has_levels),
            (Field::Colormap, look.colormap.is_some(), has_levels),
            (Field::Equal, look.equal, has_one_scale),
            (
                Field::Profile,
                request.cost.profile,
                !self.plan.refitted.is_empty() || !self.plan.confidence.is_empty(),
            ),
            (
                Field::Split,
                look.split,
                has_picture && (self.studies.len() > 1 || self.studies[0].descents.len() > 1),
            ),
            (
                Field::CostRange,
                look.cost_range.is_some(),
                has_cost_axis || has_levels,
            ),
            (Field::Log, look.log, has_cost_axis),
            (Field::Relative, look.relative, has_picture),
            (Field::Samples, look.samples != Samples::Auto, has_dots),
            (Field::Tangents, look.tangents, has_slopes),
            (Field::Curvature, look.curvature, has_quadratics),
            (Field::Overlay, !look.overlays.is_empty(), has_picture),
            (Field::Dpi, look.dpi.is_some(), has_pixels),
            (Field::Transparent, look.transparent, has_backdrop),
            (
                Field::Notation,
                look.notation != Notation::Theta,
                has_thetas,
            ),
            (Field::Frames, request.frames.is_some(), has_frames),
            (Field::Steps, request.sweep.steps.is_some(), is_swept),
            (Field::Delimiter, table.delimiter.is_some(), reads_file),
            (Field::Decimal, table.decimal.is_some(), reads_file),
            (Field::Header, table.header.is_some(), reads_file),
            (Field::Encoding, table.encoding.is_some(), reads_file),
        ];
        let idle = options
            .into_iter()
            .filter(|&(_, is_given, is_used)| is_given && !is_used);
        idle.map(|(field, ..)| field)
            .chain(request.descent.idle_fields())
            .filter(|&field| !(field == Field::Seed && draws_share))
            .collect()
    }
}
