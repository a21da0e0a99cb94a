//! Carries a request from its data to its bytes.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::analysis::sweep::is_in_view;
use crate::analysis::{Analysis, Minimum};
use crate::draw::Drawing;
use crate::draw::scene::{Fonts, Layer, Scene};
use crate::export::files::{Staging, check_outputs};
use crate::export::{self, page};
use crate::figure::report::{self, Report};
use crate::figure::resolve::{self, moments, page_contents};
use crate::figure::spec::{FigureSpec, Moment};
use crate::math::grid::Grid;
use crate::math::number::{TYPED_DIGITS, counted, plain};
use crate::math::parallel;
use crate::math::progress::{Progress, Stage};
use crate::request::error::{Result, refuse};
use crate::request::field::Field;
use crate::request::{Choice, Format, Levels, Output, Request, Sense, limits};

/// Frames of a series that are drawn at once.
const BATCH: usize = 16;

/// A request, solved and swept. It is drawn when a picture is first asked for.
pub struct Figure {
    request: Request,
    analysis: Analysis,
    /// These two have J as the user gave it.
    grids: Vec<Arc<Grid>>,
    optimum: Option<Minimum>,
    fonts: Arc<Fonts>,
    drawing: OnceLock<(FigureSpec, Drawing)>,
    progress: Arc<Progress>,
}

/// One file of an output.
struct File {
    path: PathBuf,
    format: Format,
    moment: Moment,
}

impl fmt::Debug for Figure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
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
        let fonts = Arc::new(Fonts::for_look(&request.look)?);
        let analysis = Analysis::for_figure(request, &progress)?;
        resolve::check_overlays(&analysis, &request.look)?;
        let swept = analysis.swept_studies().iter();
        let grids =
            swept.filter_map(|study| Some(study.heights.as_given().grid(study.grid.as_ref()?)));
        Ok(Self {
            request: request.clone(),
            fonts,
            grids: grids.collect(),
            optimum: analysis.studies[0].optimum(),
            analysis,
            drawing: OnceLock::new(),
            progress,
        })
    }

    /// The first cost's grid, unless nothing is swept.
    pub fn grid(&self) -> Option<&Grid> {
        self.grids().next()
    }

    /// The grid of each cost.
    pub fn grids(&self) -> impl Iterator<Item = &Grid> {
        self.grids.iter().map(Arc::as_ref)
    }

    /// The first cost's minimum, if one is attained.
    pub fn minimum(&self) -> Option<&Minimum> {
        self.optimum
            .as_ref()
            .filter(|_| self.request.sense() == Sense::Minimize)
    }

    /// The first function's highest point, if that is sought and attained.
    pub fn maximum(&self) -> Option<&Minimum> {
        self.optimum
            .as_ref()
            .filter(|_| self.request.sense() == Sense::Maximize)
    }

    /// Everything that was found, with no files listed.
    pub fn report(&self) -> Report {
        Report::new(&self.analysis)
    }

    /// A report of this figure in a few lines.
    pub fn summary(&self, report: &Report) -> String {
        let mut outputs = report
            .files
            .iter()
            .filter_map(|path| Output::new(path).ok());
        let has_page = outputs.any(|output| output.format() == Format::Html);
        let contents = (has_page && !self.has_still_page())
            .then(|| page_contents(&self.analysis).ok())
            .flatten();
        report::figure_summary(&self.analysis, report, contents)
    }

    /// Rows that were mostly skipped, what the pictures drawn so far could not show, and frames of an earlier run that lie among `outputs`.
    pub fn warnings(&self, outputs: &[Output]) -> Vec<String> {
        let data = self.analysis.data.iter();
        let mut warnings: Vec<String> = data.filter_map(|data| data.warning.clone()).collect();
        let has_gap = self.analysis.studies.iter().any(|study| {
            let drawn_cost = study.drawn_cost.as_ref();
            !study.slice.refitted.is_empty() && drawn_cost.is_some_and(|it| it.grid.has_gaps())
        });
        if has_gap {
            warnings.push("the profile has a gap, where no refit was found: a --bound or a narrower --range may avoid it".to_owned());
        }
        let missing: String = self.fonts.missing().into_iter().collect();
        if !missing.is_empty() {
            warnings.push(format!(
                "no font has '{missing}': name one that does with --font FILE"
            ));
        }
        if self
            .analysis
            .plan
            .marks
            .iter()
            .any(|mark| !self.is_in_view(mark))
        {
            warnings.push("a --mark is outside the range: widen --range to show it".to_owned());
        }
        if self
            .request
            .look
            .notes
            .iter()
            .any(|note| !self.is_in_view(&note.point))
        {
            warnings.push("a --note is outside the range: widen --range to show it".to_owned());
        }
        let missed = self.missed_levels();
        if !missed.is_empty() {
            warnings.push(format!(
                "--levels {}: no contour in view has such a height",
                missed.join(", ")
            ));
        }
        let left_out: usize = self.analysis.studies[0]
            .descents
            .iter()
            .map(|descent| descent.left_out)
            .sum();
        if left_out > 0 {
            warnings.push(format!("the grid has no value at {} of a --path, which is drawn straight past: widen the grid", counted(left_out, "point")));
        }
        for output in outputs.iter().filter(|output| output.is_series()) {
            if let Some(path) = self.earlier_frame(output) {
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
        let panels: Vec<&str> = self
            .analysis
            .plan
            .panels
            .iter()
            .map(|panel| panel.name())
            .collect();
        let name = panels.join("-");
        Ok(vec![
            Output::new(format!("output/{name}.png"))?,
            Output::new(format!("output/{name}.svg"))?,
        ])
    }

    /// The whole figure as one file.
    pub fn bytes(&self, format: Format) -> Result<Vec<u8>> {
        self.encode(format, Moment::Finished)
    }

    /// Writes every output, or none, and returns the files' names.
    pub fn save(&self, outputs: &[Output]) -> Result<Vec<PathBuf>> {
        let mut staging = Staging::default();
        let mut written = Vec::new();
        self.render(outputs, |path, bytes| {
            written.push(path.to_owned());
            staging.add(path, bytes)
        })?;
        staging.commit()?;
        Ok(written)
    }

    /// Hands each file of `outputs` to `take`, in order, without writing anything.
    pub fn render(
        &self,
        outputs: &[Output],
        mut take: impl FnMut(&Path, &[u8]) -> Result<()>,
    ) -> Result<()> {
        let files = self.files(outputs)?;
        check_outputs(&self.request, files.iter().map(|file| file.path.as_path()))?;
        if files
            .iter()
            .any(|file| !matches!(file.format, Format::Csv | Format::Html))
        {
            // Once, before the threads would each draw it.
            self.drawing()?;
        }
        self.progress.begin(Stage::Drawing, files.len());
        for batch in files.chunks(BATCH) {
            let encoded = parallel::map(parallel::HEAVY, batch, |file| {
                self.encode(file.format, file.moment)
            });
            for (file, bytes) in batch.iter().zip(encoded) {
                take(&file.path, &bytes?)?;
            }
            self.progress.advance(batch.len());
        }
        Ok(())
    }

    /// The heights of `--levels` that have no contour on any map.
    fn missed_levels(&self) -> Vec<String> {
        let Some(Levels::Heights(heights)) = &self.request.look.levels else {
            return Vec::new();
        };
        if self.analysis.plan.swept.len() < 2 {
            return Vec::new();
        }
        let mut missed = heights.clone();
        for study in &self.analysis.studies {
            missed = study.missed_heights(&missed);
        }
        missed
            .into_iter()
            .map(|height| plain(height, TYPED_DIGITS))
            .collect()
    }

    fn is_in_view(&self, point: &[f64]) -> bool {
        let mut drawn_costs = self
            .analysis
            .studies
            .iter()
            .filter_map(|study| study.drawn_cost.as_ref());
        drawn_costs.all(|drawn_cost| is_in_view(&drawn_cost.view(), point))
    }

    /// The first frame on disk that is not one of this run's.
    fn earlier_frame(&self, output: &Output) -> Option<PathBuf> {
        let frames = self.moments().ok()?.len();
        let is_own =
            |path: &PathBuf| (0..frames).any(|own| output.frame_path(own, frames) == *path);
        output
            .frames_on_disk()
            .into_iter()
            .find(|path| !is_own(path))
    }

    fn files(&self, outputs: &[Output]) -> Result<Vec<File>> {
        let mut files = Vec::new();
        for output in outputs {
            let format = output.format();
            if output.is_series() {
                let moments = self.moments()?;
                for (frame, &moment) in moments.iter().enumerate() {
                    files.push(File {
                        path: output.frame_path(frame, moments.len()),
                        format,
                        moment,
                    });
                }
                continue;
            }
            if format == Format::Gif {
                // Its limit is checked before anything is drawn.
                self.moments()?;
            }
            files.push(File {
                path: output.path().to_owned(),
                format,
                moment: Moment::Finished,
            });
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

    fn drawing(&self) -> Result<&(FigureSpec, Drawing)> {
        if let Some(drawing) = self.drawing.get() {
            return Ok(drawing);
        }
        let spec = resolve::figure(&self.analysis, &self.request.look)?;
        let drawing = Drawing::new(&spec, &self.fonts)?;
        Ok(self.drawing.get_or_init(|| (spec, drawing)))
    }

    fn encode(&self, format: Format, moment: Moment) -> Result<Vec<u8>> {
        match format {
            Format::Png => self.encode_still(moment, export::png::encode),
            Format::Svg => self.encode_still(moment, |scene, overlay| {
                Ok(export::svg::encode(scene, overlay))
            }),
            Format::Pdf => self.encode_still(moment, export::pdf::encode),
            Format::Gif => self.encode_animation(),
            Format::Html if self.has_still_page() => {
                let (spec, drawing) = self.drawing()?;
                Ok(page::still(spec, drawing))
            }
            Format::Html => {
                page::encode(resolve::page(&self.analysis, &self.request)?, &self.fonts)
            }
            Format::Csv => self.encode_grids(),
        }
    }

    fn has_still_page(&self) -> bool {
        resolve::is_still_page(&self.analysis, &self.request.look)
    }

    fn encode_still(
        &self,
        moment: Moment,
        encode: fn(&Scene, &Layer) -> Result<Vec<u8>>,
    ) -> Result<Vec<u8>> {
        let (_, drawing) = self.drawing()?;
        encode(&drawing.scene, &drawing.overlay(moment))
    }

    fn encode_animation(&self) -> Result<Vec<u8>> {
        let moments = self.moments()?;
        let (_, drawing) = self.drawing()?;
        self.progress.begin(Stage::Drawing, moments.len());
        let overlay = |frame: usize| drawing.overlay(moments[frame]);
        export::gif::encode(&drawing.scene, moments.len(), overlay, &self.progress)
    }

    fn encode_grids(&self) -> Result<Vec<u8>> {
        if let Some(curve) = &self.analysis.validation {
            let parameters = &self.analysis.parameters;
            let keys = (0..parameters.count()).map(|index| parameters.key(index));
            let (names, rows) = curve.table(keys.collect());
            return export::grid::encode_table(&names, &rows);
        }
        let grids: Vec<&Grid> = self.grids().collect();
        if grids.is_empty() {
            refuse!(
                Field::Output,
                "-o .csv writes the grid, and these panels sweep nothing: add --sweep"
            );
        }
        let moving = self.analysis.swept_studies()[0].slice.moving.iter();
        let names: Vec<String> = moving
            .map(|&index| self.analysis.parameters.key(index))
            .collect();
        export::grid::encode(&names, &grids)
    }
}
