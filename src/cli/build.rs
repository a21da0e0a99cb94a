//! `jplot build`: every figure of a manifest, written only once all are known to be sound.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use jplot::{Error, Figure, Result, Staging, resolved};
use rayon::prelude::*;

use super::manifest::{self, Entry};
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
    let (entries, mut mistakes) = manifest::read(path)?;
    let outcomes: Vec<Result<Built>> = entries.par_iter().map(|entry| draw(entry, check)).collect();
    let inputs: Vec<PathBuf> = entries
        .iter()
        .flat_map(|entry| entry.request.inputs())
        .chain([path])
        .map(resolved)
        .collect();
    let (mut built, mut writers) = (Vec::new(), HashMap::new());
    for (entry, outcome) in entries.iter().zip(outcomes) {
        let planned = || {
            entry
                .outputs
                .iter()
                .map(|output| output.path().to_owned())
                .collect()
        };
        for file in outcome
            .as_ref()
            .map_or_else(|_| planned(), |built| built.files.clone())
        {
            // Windows and macOS would make one file of two names that differ in case.
            let key = |path: &Path| path.to_string_lossy().to_lowercase();
            let name = key(&resolved(&file));
            if outcome.is_ok() && inputs.iter().any(|input| key(input) == name) {
                mistakes.push(format!(
                    "{}: output {} is read by a figure: choose another name",
                    entry.place,
                    file.display()
                ));
            } else if let Some(other) = writers
                .insert(name, &entry.place)
                .filter(|other| **other != entry.place)
            {
                mistakes.push(format!(
                    "{}: output {} is also written at {other}",
                    entry.place,
                    file.display()
                ));
            }
        }
        match outcome {
            Ok(figure) => built.push((entry, figure)),
            Err(error) => mistakes.push(format!("{}: {error}", entry.place_of(&error))),
        }
    }
    if !mistakes.is_empty() {
        return Err(Error::Data(mistakes.join("\nerror: ").into()));
    }

    let total: usize = built.iter().map(|(_, figure)| figure.files.len()).sum();
    let (mut lines, mut staging) = (Vec::new(), Staging::default());
    for (entry, figure) in built {
        figure.warnings.iter().for_each(|warning| {
            terminal::tell("warning", format_args!("{}: {warning}", entry.place))
        });
        for file in &figure.stale {
            let state = if !check {
                "wrote"
            } else if file.exists() {
                "stale:"
            } else {
                "missing:"
            };
            lines.push(format!("{state} {}\n", file.display()));
        }
        staging.absorb(figure.staging);
    }
    staging.commit()?;
    if check && !lines.is_empty() {
        return Err(Error::Data(
            format!(
                "outputs are out of date; run jplot build {}\n{}",
                path.display(),
                lines.concat().trim_end()
            )
            .into(),
        ));
    }
    let summary = format!(
        "{}{} written, {} up to date\n",
        lines.concat(),
        lines.len(),
        total - lines.len()
    );
    if quiet {
        Ok(())
    } else {
        terminal::print(summary.as_bytes())
    }
}

fn draw(entry: &Entry, check: bool) -> Result<Built> {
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
    Ok(Built {
        warnings: figure.warnings(&entry.outputs),
        ..built
    })
}
