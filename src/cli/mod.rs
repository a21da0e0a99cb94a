//! The command line: parse, run, print, and choose the exit status.

mod build;

mod flags;
mod manifest;
mod terminal;

use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use flags::{Cli, Command, CostCommand, FigureFlags, PrintFlags, StreamFlags};
use jplot::request::{Format, Output};
use jplot::{Error, Figure, Fit, Report, Result};

pub fn run() -> ExitCode {
    let Cli {
        command,
        figure,
        stream,
    } = Cli::parse();
    let outcome = match command {
        None => draw(figure, &stream),
        Some(Command::Cost(command)) => cost(*command),
        Some(Command::Build {
            manifest,
            check,
            quiet,
        }) => build::build(&manifest, check, quiet),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "jplot", &mut script);
            terminal::print(&script)
        }
    };
    let Err(error) = outcome else {
        return ExitCode::SUCCESS;
    };
    terminal::tell("error", &error);
    ExitCode::from(if let Error::Usage(_) = error { 2 } else { 1 })
}

fn draw(flags: FigureFlags, stream: &StreamFlags) -> Result<()> {
    let (dashes, names): (Vec<_>, Vec<_>) = flags
        .output
        .iter()
        .partition(|name| *name == Path::new("-"));
    let mut outputs = names
        .into_iter()
        .map(Output::new)
        .collect::<Result<Vec<_>>>()?;
    let piped = piped_format(!dashes.is_empty(), stream)?;
    let request = flags.into_request(Path::new(""));
    jplot::check_outputs(&request, outputs.iter().map(Output::path))?;

    let (figure, bytes, files) = terminal::watching(stream.printing.quiet, |progress| {
        let figure = Figure::with_progress(&request, progress)?;
        if outputs.is_empty() && piped.is_none() {
            outputs = figure.default_outputs()?;
        }
        let bytes = piped.map(|format| figure.bytes(format)).transpose()?;
        figure.save(&outputs).map(|files| (figure, bytes, files))
    })?;
    figure
        .warnings(&outputs)
        .iter()
        .for_each(|warning| terminal::tell("warning", warning));
    if let Some(bytes) = bytes {
        return terminal::print(&bytes);
    }
    let mut report = figure.report();
    report.files = files;
    print_report(&stream.printing, &report, || figure.summary(&report))
}

fn piped_format(is_piped: bool, stream: &StreamFlags) -> Result<Option<Format>> {
    let refusal = match (is_piped, stream.format) {
        (true, None) => "-o - needs --format png, svg, pdf, gif or csv",
        (false, Some(_)) => "--format is for -o -; a file's format comes from its extension",
        (true, _) if stream.printing.json => {
            "--json and -o - would share standard output: drop one"
        }
        (_, format) => return Ok(format),
    };
    Err(Error::Usage(refusal.into()))
}

fn cost(
    CostCommand {
        at,
        model,
        printing,
    }: CostCommand,
) -> Result<()> {
    let request = model.into_request(Path::new(""));
    let fit = terminal::watching(printing.quiet, |progress| {
        Fit::new(&request, &at, &progress)
    })?;
    let report = fit.report();
    print_report(&printing, &report, || fit.summary(&report))
}

fn print_report(
    flags: &PrintFlags,
    report: &Report,
    summary: impl FnOnce() -> String,
) -> Result<()> {
    let text = match flags {
        PrintFlags { quiet: true, .. } => return Ok(()),
        PrintFlags { json: true, .. } => {
            serde_json::to_string_pretty(report)
                .map_err(|error| Error::Data(error.to_string().into()))?
                + "\n"
        }
        _ => summary(),
    };
    terminal::print(text.as_bytes())
}
