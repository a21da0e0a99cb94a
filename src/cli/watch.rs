//! `jplot build --watch`: redraws the figures whose entry or inputs have changed.
//!
//! An event only says when to look. What has changed is read from the files' sizes and times,
//! so it does not matter how an editor saves, or how a system spells the names in its events.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant, SystemTime};

use jplot::files::resolved;
use jplot::{Error, Result};
use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::build::{self, Built};
use super::manifest::{self, FigureSpec, Manifest};
use super::terminal;

/// A save is several events, and is taken to be over after this long without one.
const QUIET: Duration = Duration::from_millis(30);
/// A folder that is never quiet, as beside a growing log, delays a redraw by at most this.
const LONGEST_WAIT: Duration = Duration::from_millis(100);

/// A file's size and time of change, or `None` while it is missing.
type Stamp = Option<(u64, SystemTime)>;

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

/// All that a figure's files depend on.
#[derive(PartialEq, Eq, Hash)]
struct Recipe {
    options: [Vec<String>; 2],
    inputs: Vec<Stamp>,
}

impl Recipe {
    fn new(entry: &FigureSpec) -> Self {
        Self {
            options: entry.words(),
            inputs: entry.request.inputs().map(stamp).collect(),
        }
    }
}

/// The files of each figure, as the last build without a mistake left them.
type Drawn = HashMap<Recipe, Vec<PathBuf>>;

/// Runs until it is interrupted, or the system cannot watch.
pub fn watch(path: &Path, quiet: bool) -> Result<()> {
    // A misspelt name would be awaited for ever.
    path.metadata().map_err(Error::reading(path))?;
    let mut folders = Folders::new()?;
    let mut drawn = Drawn::new();
    loop {
        // Each stamp is taken before its file is read, so that a save during a build is seen.
        let mut stamps = vec![(path.to_owned(), stamp(path))];
        let outcome = manifest::read(path).and_then(|manifest| {
            let entries = manifest.entries.iter();
            let inputs = entries.flat_map(|entry| entry.request.inputs());
            stamps.extend(inputs.map(|input| (input.to_owned(), stamp(input))));
            redraw(path, &manifest, &drawn, quiet)
        });
        match outcome {
            Ok(now) => drawn = now,
            Err(error) => terminal::tell("error", error),
        }
        folders.wait_for_change(&stamps)?;
    }
}

fn redraw(path: &Path, manifest: &Manifest, drawn: &Drawn, quiet: bool) -> Result<Drawn> {
    let recipes: Vec<Recipe> = manifest.entries.iter().map(Recipe::new).collect();
    let built = build::assemble(path, manifest, |index, entry| {
        match drawn.get(&recipes[index]) {
            Some(files) if files.iter().all(|file| file.is_file()) => Ok(Built::kept(files)),
            _ => build::draw(entry, false),
        }
    })?;
    let files = built.figures.iter().map(|figure| figure.files.clone());
    let now = recipes.into_iter().zip(files).collect();
    let summary = built.summary();
    built.warn();
    built.commit()?;
    if !quiet {
        terminal::print(summary.as_bytes())?;
    }
    Ok(now)
}

/// Folders are watched in place of files, because many editors save by renaming a new file.
struct Folders {
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    watched: BTreeSet<PathBuf>,
}

impl Folders {
    fn new() -> Result<Self> {
        let (sender, events) = channel();
        // Reading a file is an event too, which this mask leaves out.
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        Ok(Self {
            watcher: RecommendedWatcher::new(sender, config).map_err(cannot_watch)?,
            events,
            watched: BTreeSet::new(),
        })
    }

    /// Sleeps until one of the files no longer has its stamp.
    fn wait_for_change(&mut self, stamps: &[(PathBuf, Stamp)]) -> Result<()> {
        loop {
            self.follow(nearest_folders(stamps))?;
            if stamps.iter().any(|(file, old)| stamp(file) != *old) {
                return Ok(());
            }
            // A folder that was made just before its parent's watch began sends no event.
            if nearest_folders(stamps) != self.watched {
                continue;
            }
            let _event = self.events.recv().map_err(cannot_watch)?;
            let first = Instant::now();
            while first.elapsed() < LONGEST_WAIT && self.events.recv_timeout(QUIET).is_ok() {}
        }
    }

    /// Every watch is renewed, since a folder that was deleted and made again has lost its own.
    fn follow(&mut self, folders: BTreeSet<PathBuf>) -> Result<()> {
        for folder in std::mem::take(&mut self.watched) {
            let _ = self.watcher.unwatch(&folder);
        }
        self.watched = folders;
        for folder in &self.watched {
            match self.watcher.watch(folder, RecursiveMode::NonRecursive) {
                Err(error) if folder.is_dir() => return Err(cannot_watch(error)),
                _ => {}
            }
        }
        Ok(())
    }
}

/// The nearest folder that exists above each file, and above what it links to.
fn nearest_folders(stamps: &[(PathBuf, Stamp)]) -> BTreeSet<PathBuf> {
    let nearest = |name: PathBuf| {
        let folder = name.ancestors().find(|folder| folder.is_dir())?;
        Some(folder.to_owned())
    };
    let files = stamps.iter().map(|(file, _)| file);
    let names = files.flat_map(|file| [resolved(file), resolved(&file.with_file_name("."))]);
    names.filter_map(nearest).collect()
}

fn cannot_watch(reason: impl std::fmt::Display) -> Error {
    Error::Data(format!("--watch cannot follow the files: {reason}").into())
}
