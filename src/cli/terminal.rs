//! Standard output, warnings and the progress bar.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use jplot::{Error, Field, Progress, Result, Stage};

/// Work that ends sooner than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(500);
const REFRESH: Duration = Duration::from_millis(80);

/// A reader that has gone away has all it wanted.
pub fn print(bytes: &[u8]) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(source) if source.kind() != io::ErrorKind::BrokenPipe => Err(Error::Write {
            path: "standard output".into(),
            source,
        }),
        _ => Ok(()),
    }
}

pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    let json = serde_json::to_string_pretty(value);
    let json = json.map_err(|error| Error::Data(error.to_string().into()))?;
    print((json + "\n").as_bytes())
}

/// cmd.exe passes single quotes on, splits what is between them, and drops each `^`.
/// Removing the quotes here would therefore draw another formula than the one typed.
pub fn refuse_single_quotes(arguments: &[String]) -> Result<()> {
    let options = || arguments.iter().take_while(|word| *word != "--");
    let mut quoted = options().skip_while(|word| !word.starts_with('\''));
    if quoted.any(|word| word.ends_with('\'')) {
        let message = "cmd.exe does not know single quotes: use double ones, as in --function \"a^2\". \
            If the quotes belong to the text, join it to its option with =";
        return Err(Error::Usage(message.into()));
    }
    Ok(())
}

/// Unlike `eprintln!`, this cannot panic on a closed pipe.
pub fn tell(kind: &str, message: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{kind}: {message}");
}

pub fn idle_warning(field: Field) -> String {
    format!("{field} changes nothing in this figure")
}

/// Runs `work`, with a bar on the terminal once it proves slow.
pub fn watching<T>(quiet: bool, work: impl FnOnce(Arc<Progress>) -> T) -> T {
    let progress = Arc::<Progress>::default();
    if quiet || !io::stderr().is_terminal() {
        return work(progress);
    }
    let (running, finished) = channel::<()>();
    let watched = Arc::clone(&progress);
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let is_running = |wait| finished.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
            if !is_running(PATIENCE) {
                return;
            }
            let style = ProgressStyle::with_template("{spinner} {msg:10} {bar:40} {percent}%")
                .unwrap_or_else(|_| ProgressStyle::default_bar());
            let bar = ProgressBar::new(1000).with_style(style);
            while is_running(REFRESH) {
                let Some((stage, share)) = watched.current() else {
                    continue;
                };
                bar.set_message(verb(stage));
                bar.set_position((share * 1000.0) as u64);
                bar.tick();
            }
            bar.finish_and_clear();
        });
        let outcome = work(progress);
        drop(running);
        outcome
    })
}

fn verb(stage: Stage) -> &'static str {
    match stage {
        Stage::Reading => "reading",
        Stage::Solving => "solving",
        Stage::Sweeping => "sweeping",
        Stage::Descending => "descending",
        Stage::Drawing => "drawing",
        _ => "working",
    }
}

#[cfg(test)]
mod tests {
    use super::refuse_single_quotes;

    #[test]
    fn only_a_pair_of_single_quotes_is_refused() {
        let is_refused = |line: &str| {
            let words: Vec<String> = line.split(' ').map(str::to_owned).collect();
            refuse_single_quotes(&words).is_err()
        };
        assert!(is_refused("--function 'a2'") && is_refused("--title 'Two words' --log"));
        for meant in ["--title 'tis", "--ylabel J'", "--title='a'", "-- 'a.csv'"] {
            assert!(!is_refused(meant), "{meant}");
        }
    }
}
