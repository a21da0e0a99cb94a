//! `jplot build`: every figure of a manifest, written only once all are known to be sound.

use std::path::{Path, PathBuf};

use jplot::files::{Claims, Clash, Staging};
use jplot::{Error, Field, Figure, Report, Result};
use rayon::prelude::*;

use super::flags::BuildCommand;
use super::manifest::{self, FigureSpec, Manifest};
use super::terminal;

/// What one figure came to.
#[derive(Default)]
pub struct Built {
    pub files: Vec<PathBuf>,
    /// Those of `files` that are missing or differ on disk.
    stale: Vec<PathBuf>,
    staging: Staging,
    warnings: Vec<String>,
    report: Option<Report>,
}

impl Built {
    /// A figure that is known to be up to date.
    pub fn kept(files: &[PathBuf]) -> Self {
        Self {
            files: files.to_vec(),
            ..Self::default()
        }
    }
}

/// Every figure of a sound manifest, in its order.
pub struct Course {
    pub figures: Vec<Built>,
    /// Frames on disk that are named like a figure's, and that no figure writes.
    leftovers: Vec<PathBuf>,
}

pub fn build(command: &BuildCommand) -> Result<()> {
    let path = &command.manifest;
    let manifest = manifest::read(path)?;
    let course = assemble(path, &manifest, |_, entry| draw(entry, command.check))?;
    course.warn();
    if command.check {
        course.check(path)?;
    }
    if command.json {
        let reports: Vec<_> = course.figures.iter().map(|built| &built.report).collect();
        terminal::print_json(&reports)?;
    } else if !command.quiet {
        terminal::print(course.summary().as_bytes())?;
    }
    // Last, so that a run which fails, even in printing, replaces no file.
    course.commit()
}

/// Calls `draw` on each figure and its index, in parallel. The error names every mistake.
pub fn assemble(
    path: &Path,
    manifest: &Manifest,
    draw: impl Fn(usize, &FigureSpec) -> Result<Built> + Sync,
) -> Result<Course> {
    let entries = &manifest.entries;
    let numbered = entries.par_iter().enumerate();
    let outcomes: Vec<_> = numbered.map(|(index, entry)| draw(index, entry)).collect();
    let mut claims = Claims::new(entries.iter().map(|entry| &entry.request));
    claims.protect(path);
    let mut mistakes = manifest.mistakes.clone();
    let mut figures = Vec::new();
    for (entry, outcome) in entries.iter().zip(outcomes) {
        match outcome {
            Ok(built) => {
                let files = built.files.iter();
                mistakes.extend(files.filter_map(|file| clash(&mut claims, entry, file)));
                figures.push(built);
            }
            Err(error) => {
                // Its names may still clash with other figures', unless they are what is wrong.
                let outputs = entry
                    .outputs
                    .iter()
                    .filter(|_| error.field() != Some(Field::Output));
                mistakes
                    .extend(outputs.filter_map(|output| clash(&mut claims, entry, output.path())));
                mistakes.push(entry.mistake(&error));
            }
        }
    }
    if !mistakes.is_empty() {
        return Err(Error::Data(mistakes.join("\nerror: ").into()));
    }
    let outputs = entries.iter().flat_map(|entry| &entry.outputs);
    let mut leftovers: Vec<PathBuf> = outputs.flat_map(|output| output.frames_on_disk()).collect();
    leftovers.retain(|frame| claims.claim(frame, "").is_ok());
    Ok(Course { figures, leftovers })
}

impl Course {
    fn stale(&self) -> impl Iterator<Item = &PathBuf> {
        self.figures.iter().flat_map(|built| &built.stale)
    }

    pub fn warn(&self) {
        for warning in self.figures.iter().flat_map(|built| &built.warnings) {
            terminal::tell("warning", warning);
        }
        for frame in &self.leftovers {
            let warning = format!("{} is from an earlier run: delete it", frame.display());
            terminal::tell("warning", warning);
        }
    }

    pub fn summary(&self) -> String {
        let mut summary = String::new();
        for file in self.stale() {
            summary += &format!("wrote {}\n", file.display());
        }
        let files: usize = self.figures.iter().map(|built| built.files.len()).sum();
        let written = self.stale().count();
        summary + &format!("{written} written, {} up to date\n", files - written)
    }

    /// Fails unless the disk holds these files, and no other frames.
    fn check(&self, manifest: &Path) -> Result<()> {
        let mut list = String::new();
        for file in self.stale() {
            let state = if file.exists() { "stale" } else { "missing" };
            list += &format!("\n{state}: {}", file.display());
        }
        let message = if !list.is_empty() {
            let manifest = manifest.display();
            format!("outputs are out of date; run jplot build {manifest}{list}")
        } else if !self.leftovers.is_empty() {
            "frames of an earlier run remain, which slides would still show: delete them".to_owned()
        } else {
            return Ok(());
        };
        Err(Error::Data(message.into()))
    }

    pub fn commit(self) -> Result<()> {
        let mut staging = Staging::default();
        for built in self.figures {
            staging.absorb(built.staging);
        }
        staging.commit()
    }
}

/// With `check`, nothing is staged.
pub fn draw(entry: &FigureSpec, check: bool) -> Result<Built> {
    let figure = Figure::new(&entry.request)?;
    let mut built = Built::default();
    figure.render(&entry.outputs, |path, bytes| {
        built.files.push(path.to_owned());
        if path.is_file() && std::fs::read(path).is_ok_and(|old| old == bytes) {
            return Ok(());
        }
        built.stale.push(path.to_owned());
        if check {
            Ok(())
        } else {
            built.staging.add(path, bytes)
        }
    })?;
    for field in figure.idle_options(&entry.outputs) {
        // A default that some figures have no use for is no mistake.
        if let Some(place) = entry.own_place(field) {
            built
                .warnings
                .push(format!("{place}: {}", terminal::idle_warning(field)));
        }
    }
    // Which frames are left over is decided for the whole manifest.
    let mut single_files = entry.outputs.clone();
    single_files.retain(|output| !output.is_series());
    for warning in figure.warnings(&single_files) {
        built.warnings.push(format!("{}: {warning}", entry.place));
    }
    let mut report = figure.report();
    report.files.clone_from(&built.files);
    built.report = Some(report);
    Ok(built)
}

/// Claims `file` for a figure, and gives the message if it is taken.
fn clash<'a>(claims: &mut Claims<&'a str>, entry: &'a FigureSpec, file: &Path) -> Option<String> {
    let reason = match claims.claim(file, &entry.place).err()? {
        Clash::Input => "is read by a figure: choose another name".to_owned(),
        Clash::Output(other) => format!("is also written at {other}"),
    };
    Some(format!(
        "{}: output {} {reason}",
        entry.place,
        file.display()
    ))
}
