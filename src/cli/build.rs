//! `jplot build`: every figure of a manifest, written only once all are known to be sound.

use std::path::{Path, PathBuf};

use jplot::files::{Claims, Clash, Staging};
use jplot::{Error, Field, Figure, Result};
use rayon::prelude::*;

use super::manifest::{self, FigureSpec, Manifest};
use super::terminal;

/// What one figure came to.
#[derive(Default)]
struct Built {
    files: Vec<PathBuf>,
    /// Those of `files` that are missing or differ on disk.
    stale: Vec<PathBuf>,
    staging: Staging,
    warnings: Vec<String>,
}

pub fn build(path: &Path, check: bool, quiet: bool) -> Result<()> {
    let Manifest {
        entries,
        mut mistakes,
    } = manifest::read(path)?;
    let outcomes: Vec<Result<Built>> = entries.par_iter().map(|entry| draw(entry, check)).collect();
    let mut claims = Claims::new(entries.iter().map(|entry| &entry.request));
    claims.protect(path);
    let mut all = Built::default();
    for (entry, outcome) in entries.iter().zip(outcomes) {
        match outcome {
            Ok(built) => {
                mistakes.extend(
                    built
                        .files
                        .iter()
                        .filter_map(|file| clash(&mut claims, entry, file)),
                );
                all.files.extend(built.files);
                all.stale.extend(built.stale);
                all.warnings.extend(built.warnings);
                all.staging.absorb(built.staging);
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
    for warning in &all.warnings {
        terminal::tell("warning", warning);
    }
    if check && !all.stale.is_empty() {
        return Err(out_of_date(path, &all.stale));
    }
    if !quiet {
        terminal::print(summary(&all).as_bytes())?;
    }
    // Last, so that a run which fails, even in printing, replaces no file.
    all.staging.commit()
}

fn summary(built: &Built) -> String {
    let mut summary = String::new();
    for file in &built.stale {
        summary += &format!("wrote {}\n", file.display());
    }
    let written = built.stale.len();
    let unchanged = built.files.len() - written;
    summary + &format!("{written} written, {unchanged} up to date\n")
}

fn draw(entry: &FigureSpec, check: bool) -> Result<Built> {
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
    for warning in figure.warnings(&entry.outputs) {
        built.warnings.push(format!("{}: {warning}", entry.place));
    }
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

fn out_of_date(manifest: &Path, stale: &[PathBuf]) -> Error {
    let mut message = format!(
        "outputs are out of date; run jplot build {}",
        manifest.display()
    );
    for file in stale {
        let state = if file.exists() { "stale" } else { "missing" };
        message += &format!("\n{state}: {}", file.display());
    }
    Error::Data(message.into())
}
