//! The command line: parse, run, print, and choose the exit status.

mod build;
mod flags;
#[cfg(target_os = "linux")]
mod huge_pages;
mod manifest;
mod setting;
mod signals;
mod terminal;
mod watch;

use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use flags::{Cli, Command, CostCommand, FigureFlags, PrintFlags, StreamFlags};
use jplot::files::Staging;
use jplot::request::{Choice, Format, Output};
use jplot::{Error, Figure, Fit, Report, Result};

/// The status of a wrong command line, as clap has it.
const WRONG_USAGE: u8 = 2;

pub fn run() -> ExitCode {
    signals::clean_up_on_interrupt();
    let Err(error) = dispatch() else {
        return ExitCode::SUCCESS;
    };
    terminal::tell("error", &error);
    if matches!(error, Error::Usage(_)) {
        WRONG_USAGE.into()
    } else {
        ExitCode::FAILURE
    }
}

fn dispatch() -> Result<()> {
    if cfg!(windows) {
        let words = std::env::args_os().map(|word| word.to_string_lossy().into_owned());
        terminal::refuse_single_quotes(&words.collect::<Vec<_>>())?;
    }
    let Cli {
        command,
        figure,
        stream,
    } = Cli::parse();
    match command {
        None => draw(figure, &stream),
        Some(Command::Cost(command)) => cost(*command),
        Some(Command::Build(command)) if command.watch => {
            watch::watch(&command.manifest, command.quiet)
        }
        Some(Command::Build(command)) => build::build(&command),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "jplot", &mut script);
            terminal::print(&script)
        }
    }
}

fn draw(mut flags: FigureFlags, stream: &StreamFlags) -> Result<()> {
    let is_piped = flags.output.iter().any(|name| name == Path::new("-"));
    flags.output.retain(|name| name != Path::new("-"));
    let piped = piped_format(is_piped, stream)?;
    let mut outputs = flags
        .output
        .iter()
        .map(Output::new)
        .collect::<Result<Vec<_>>>()?;
    let mut request = flags.into_request(Path::new(""));
    request.prepare_for(outputs.iter().map(Output::format).chain(piped));
    jplot::files::check_outputs(&request, outputs.iter().map(Output::path))?;

    let mut staging = Staging::default();
    let mut files = Vec::new();
    let (figure, bytes) = terminal::watching(stream.printing.quiet, |progress| {
        let figure = Figure::with_progress(&request, progress)?;
        if outputs.is_empty() && piped.is_none() {
            outputs = figure.default_outputs()?;
        }
        let bytes = piped.map(|format| figure.bytes(format)).transpose()?;
        figure.render(&outputs, |path, contents| {
            files.push(path.to_owned());
            staging.add(path, contents)
        })?;
        Ok::<_, Error>((figure, bytes))
    })?;
    if let Some(format) = piped {
        outputs.push(Output::new(format!("-.{}", format.name()))?);
    }
    for field in figure.idle_options(&outputs) {
        terminal::tell("warning", terminal::idle_warning(field));
    }
    for warning in figure.warnings(&outputs) {
        terminal::tell("warning", warning);
    }
    if let Some(bytes) = bytes {
        terminal::print(&bytes)?;
    } else {
        let mut report = figure.report();
        report.files = files;
        print_report(&stream.printing, &report, || figure.summary(&report))?;
    }
    // The process is ending, which frees a scene quicker than its many shapes would.
    std::mem::forget(figure);
    // Last, so that a run which fails, even in printing, replaces no file.
    staging.commit()
}

fn piped_format(is_piped: bool, stream: &StreamFlags) -> Result<Option<Format>> {
    let refusal = match (is_piped, stream.format) {
        (true, None) => "-o - needs --format png, svg, pdf, gif, html or csv",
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
        seed,
        model,
        printing,
    }: CostCommand,
) -> Result<()> {
    let mut request = model.into_request(Path::new(""));
    request.descent.seed = seed.unwrap_or_default();
    let fit = terminal::watching(printing.quiet, |progress| {
        Fit::new(&request, &at, &progress)
    })?;
    for warning in fit.warnings() {
        terminal::tell("warning", warning);
    }
    let report = fit.report();
    print_report(&printing, &report, || fit.summary(&report))
}

fn print_report(
    flags: &PrintFlags,
    report: &Report,
    summary: impl FnOnce() -> String,
) -> Result<()> {
    if flags.quiet {
        Ok(())
    } else if flags.json {
        terminal::print_json(report)
    } else {
        terminal::print(summary().as_bytes())
    }
}
