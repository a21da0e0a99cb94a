//! Carries a request from its data to its bytes.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::analysis::{Analysis, Minimum};
use crate::draw::{Drawing, Moment, moments};
use crate::error::{Error, Result, refuse};
use crate::export;
use crate::field::Field;
use crate::files::{Claims, Clash, Staging};
use crate::parallel;
use crate::progress::{Progress, Stage};
use crate::report::{self, Report};
use crate::request::{Choice, Format, Output, Request, Theta, limits};
use crate::scene::Fonts;
use crate::sweep::Grid;

/// Frames of a series that are drawn at once.
const BATCH: usize = 16;

/// A request, solved and swept. It is drawn when a picture is first asked for.
pub struct Figure {
    request: Request,
    analysis: Analysis,
    fonts: Arc<Fonts>,
    drawing: OnceLock<Drawing>,
    progress: Arc<Progress>,
}

impl std::fmt::Debug for Figure {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter
            .debug_struct("Figure")
            .field("report", &self.report())
            .finish_non_exhaustive()
    }
}

impl Figure {
    /// Validates the request, reads its data, and does the numerical work.
    pub fn new(request: &Request) -> Result<Self> {
        Self::with_progress(request, Arc::default())
    }

    /// As [`Figure::new`], advancing `progress` now and while files are drawn.
    pub fn with_progress(request: &Request, progress: Arc<Progress>) -> Result<Self> {
        request.validate()?;
        let fonts = Arc::new(request.look.fonts()?);
        let analysis = Analysis::for_figure(request, &progress)?;
        Ok(Self {
            request: request.clone(),
            analysis,
            fonts,
            drawing: OnceLock::new(),
            progress,
        })
    }

    /// The first cost's grid, unless only a history is shown.
    pub fn grid(&self) -> Option<&Grid> {
        self.grids().next()
    }

    /// The grid of each cost.
    pub fn grids(&self) -> impl Iterator<Item = &Grid> {
        self.analysis
            .studies
            .iter()
            .filter_map(|study| study.grid.as_deref())
    }

    /// The first cost's minimum, if one is attained.
    pub fn minimum(&self) -> Option<&Minimum> {
        self.analysis.studies[0].minima.lowest.as_ref()
    }

    /// Everything that was found, with no files listed.
    pub fn report(&self) -> Report {
        Report::of(&self.analysis)
    }

    /// A report of this figure in a few lines.
    pub fn summary(&self, report: &Report) -> String {
        report::figure_summary(&self.analysis, report)
    }

    /// What the pictures drawn so far could not show, and frames of an earlier run that lie among `outputs`.
    pub fn warnings(&self, outputs: &[Output]) -> Vec<String> {
        let mut warnings = Vec::new();
        let missing: String = self.fonts.missing().into_iter().collect();
        if !missing.is_empty() {
            warnings.push(format!(
                "no font has '{missing}': name one that does with --font FILE"
            ));
        }
        let mut views = self
            .analysis
            .studies
            .iter()
            .filter_map(|study| study.terrain.as_ref())
            .map(|terrain| terrain.view());
        let marks = &self.analysis.plan.marks;
        if views.any(|view| {
            marks.iter().any(|mark| {
                view.iter()
                    .zip(mark)
                    .any(|(range, &value)| !range.contains(value))
            })
        }) {
            warnings.push("a --mark is outside the range: widen --range to show it".to_owned());
        }
        for output in outputs.iter().filter(|output| output.is_series()) {
            let frames = self.moments().map_or(1, |moments| moments.len());
            // The frame after the last, or the first of a series that is padded differently.
            let others = [(frames, frames), (0, 10), (0, 100), (0, 1000)]
                .map(|(frame, count)| output.frame_path(frame, count));
            if let Some(path) = others
                .iter()
                .find(|path| **path != output.frame_path(0, frames) && path.exists())
            {
                warnings.push(format!(
                    "{} and its like are from an earlier run: delete them",
                    path.display()
                ));
            }
        }
        warnings
    }

    /// The options that were given and change nothing in these outputs.
    pub fn idle_options(&self, outputs: &[Output]) -> Vec<Field> {
        self.analysis.idle_options(&self.request, outputs)
    }

    /// A PNG and an SVG in `output/`, named for the panels.
    pub fn default_outputs(&self) -> Result<Vec<Output>> {
        let name = self
            .analysis
            .plan
            .panels
            .iter()
            .map(|panel| panel.name())
            .collect::<Vec<_>>()
            .join("-");
        ["png", "svg"]
            .iter()
            .map(|extension| Output::new(format!("output/{name}.{extension}")))
            .collect()
    }

    /// The whole figure as one file.
    pub fn bytes(&self, format: Format) -> Result<Vec<u8>> {
        self.encode(format, Moment::Finished)
    }

    /// Writes every output, or none, and returns the files' names.
    pub fn save(&self, outputs: &[Output]) -> Result<Vec<PathBuf>> {
        let (mut staging, mut written) = (Staging::default(), Vec::new());
        self.render(outputs, |path, bytes| {
            written.push(path.to_owned());
            staging.add(path, bytes)
        })?;
        staging.commit().map(|()| written)
    }

    /// Hands each file of `outputs` to `take`, in order, without writing anything.
    pub fn render(
        &self,
        outputs: &[Output],
        mut take: impl FnMut(&Path, &[u8]) -> Result<()>,
    ) -> Result<()> {
        let files = self.files(outputs)?;
        check_outputs(&self.request, files.iter().map(|(path, ..)| path.as_path()))?;
        if files.iter().any(|(_, format, _)| *format != Format::Csv) {
            self.drawing()?;
        }
        self.progress.begin(Stage::Drawing, files.len());
        for batch in files.chunks(BATCH) {
            let encoded = parallel::map(parallel::HEAVY, batch, |(_, format, moment)| {
                self.encode(*format, *moment)
            });
            batch
                .iter()
                .zip(encoded)
                .try_for_each(|((path, ..), bytes)| take(path, &bytes?))?;
            self.progress.advance(batch.len());
        }
        Ok(())
    }

    fn files(&self, outputs: &[Output]) -> Result<Vec<(PathBuf, Format, Moment)>> {
        let mut files = Vec::new();
        for output in outputs {
            if output.is_series() {
                let moments = self.moments()?;
                let numbered = moments.iter().enumerate();
                files.extend(numbered.map(|(frame, &moment)| {
                    (
                        output.frame_path(frame, moments.len()),
                        output.format(),
                        moment,
                    )
                }));
            } else {
                files.push((output.path().to_owned(), output.format(), Moment::Finished));
            }
        }
        Ok(files)
    }

    fn moments(&self) -> Result<Vec<Moment>> {
        let moments = moments(&self.analysis, self.request.frames);
        if moments.is_empty() {
            refuse!(
                Field::Output,
                "-o with .gif or {{n}} draws frames, and nothing moves here: add --descend or --mark"
            );
        }
        let [width, height] = self.request.look.pixels();
        if width * height * moments.len() as f64 > limits::ANIMATION_PIXELS {
            refuse!(
                Field::Frames,
                "{} frames of {width} × {height} pixels are over the limit of {:e} pixels: lower --frames or --size",
                moments.len(),
                limits::ANIMATION_PIXELS
            );
        }
        Ok(moments)
    }

    fn drawing(&self) -> Result<&Drawing> {
        if let Some(drawing) = self.drawing.get() {
            return Ok(drawing);
        }
        let drawing = Drawing::new(&self.analysis, &self.request.look, &self.fonts)?;
        Ok(self.drawing.get_or_init(|| drawing))
    }

    fn encode(&self, format: Format, moment: Moment) -> Result<Vec<u8>> {
        let picture = || {
            self.drawing()
                .map(|drawing| (&drawing.scene, drawing.overlay(moment)))
        };
        match format {
            Format::Png => {
                picture().and_then(|(scene, overlay)| export::png::encode(scene, &overlay))
            }
            Format::Svg => picture().map(|(scene, overlay)| export::svg::encode(scene, &overlay)),
            Format::Pdf => {
                picture().and_then(|(scene, overlay)| export::pdf::encode(scene, &overlay))
            }
            Format::Gif => {
                let (moments, drawing) = (self.moments()?, self.drawing()?);
                self.progress.begin(Stage::Drawing, moments.len());
                export::gif::encode(
                    &drawing.scene,
                    moments.len(),
                    |frame| drawing.overlay(moments[frame]),
                    &self.progress,
                )
            }
            Format::Csv if self.grid().is_none() => {
                refuse!(
                    Field::Output,
                    "-o .csv writes the grid, and a history alone sweeps nothing: add --sweep"
                )
            }
            Format::Csv => {
                let names: Vec<String> = self
                    .analysis
                    .plan
                    .moving
                    .iter()
                    .map(|&index| self.analysis.parameters.key(index))
                    .collect();
                export::grid::encode(&names, &self.grids().collect::<Vec<_>>())
            }
        }
    }
}

/// Refuses outputs that repeat, or that would replace a file which `request` reads.
pub fn check_outputs<'a>(
    request: &Request,
    outputs: impl IntoIterator<Item = &'a Path>,
) -> Result<()> {
    let mut claims = Claims::new([request]);
    for path in outputs {
        let reason = match claims.claim(path, ()) {
            Ok(()) => continue,
            Err(Clash::Input) => "would overwrite a file that is being read: choose another name",
            Err(Clash::Output(())) => "is named twice",
        };
        refuse!(Field::Output, "-o {} {reason}", path.display());
    }
    Ok(())
}

/// The best fit of a request's costs, and J at chosen points, with no figure.
pub struct Fit(Analysis);

impl std::fmt::Debug for Fit {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter
            .debug_struct("Fit")
            .field("report", &self.report())
            .finish_non_exhaustive()
    }
}

impl Fit {
    /// Only the request's source, table, cost and fixed parameters matter. Each of `at` becomes a mark.
    pub fn new(request: &Request, at: &[Theta], progress: &Progress) -> Result<Self> {
        request.validate()?;
        Analysis::for_numbers(request, at, progress).map(Self)
    }

    /// Everything that was found.
    pub fn report(&self) -> Report {
        Report::of(&self.0)
    }

    /// A report of this fit in a few lines.
    pub fn summary(&self, report: &Report) -> String {
        report::numbers_summary(&self.0, report)
    }
}
