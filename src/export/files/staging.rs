//! Files written whole or not at all.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::names::resolved;
use crate::request::error::{Error, Result};

/// Every temporary file of this process. A signal skips `Drop`, so its handler needs the list.
static TEMPORARY: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

fn temporary_files() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    TEMPORARY.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Deletes all that is staged and calls `exit`, with nothing staged in between. A commit that has begun ends first.
pub fn abandon_and(exit: impl FnOnce()) {
    let files = temporary_files();
    for file in files.iter() {
        let _ = fs::remove_file(file);
    }
    exit();
}

/// Files that are complete under temporary names. Dropping this leaves the disk as it was.
#[derive(Debug, Default)]
pub struct Staging(Vec<Staged>);

#[derive(Debug)]
struct Staged {
    temporary: PathBuf,
    destination: PathBuf,
    /// The name as the user gave it, for messages.
    given: PathBuf,
}

impl Drop for Staged {
    fn drop(&mut self) {
        let mut files = temporary_files();
        if files.remove(&self.temporary) {
            let _ = fs::remove_file(&self.temporary);
        }
    }
}

impl Staging {
    /// Writes `bytes` beside where `path` will be.
    pub fn add(&mut self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.0
            .push(stage(path, bytes).map_err(Error::writing(path))?);
        Ok(())
    }

    /// Takes over the files of `other`.
    pub fn absorb(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// Moves every file into place, making folders as needed. If one fails, all is put back as it was.
    pub fn commit(self) -> Result<()> {
        let mut files = temporary_files();
        let mut journal = Journal::default();
        for (index, staged) in self.0.iter().enumerate() {
            let is_last = index + 1 == self.0.len();
            if let Err(reason) = journal.install(staged, is_last) {
                journal.undo();
                return Err(Error::writing(&staged.given)(reason));
            }
            files.remove(&staged.temporary);
        }
        journal.forget();
        Ok(())
    }
}

fn stage(path: &Path, bytes: &[u8]) -> io::Result<Staged> {
    let destination = resolved(path);
    let existing = match fs::metadata(&destination) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        outcome => Some(outcome?),
    };
    if existing
        .as_ref()
        .is_some_and(|existing| !existing.is_file() || existing.permissions().readonly())
    {
        return Err(io::Error::other(
            "something read-only or other than a file has that name; choose another",
        ));
    }
    #[cfg(windows)]
    refuse_if_held_open(&destination)?;
    // A rename cannot cross file systems, so the file waits in the nearest folder that exists.
    let folder = destination
        .ancestors()
        .skip(1)
        .find(|folder| folder.exists());
    let temporary = folder
        .unwrap_or(Path::new("."))
        .join(format!(".jplot{:016x}", fastrand::u64(..)));
    let mut file = create_listed(&temporary)?;
    let staged = Staged {
        temporary,
        destination,
        given: path.to_owned(),
    };
    file.write_all(bytes)?;
    if let Some(existing) = existing {
        file.set_permissions(existing.permissions())?;
    }
    Ok(staged)
}

/// Windows cannot replace a file that a viewer holds open. Asking first leaves nothing to undo.
#[cfg(windows)]
fn refuse_if_held_open(file: &Path) -> io::Result<()> {
    use std::os::windows::fs::OpenOptionsExt;

    /// The right that a rename needs.
    const DELETE: u32 = 0x0001_0000;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    match File::options().access_mode(DELETE).open(file) {
        Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => {
            Err(io::Error::other(
                "another program holds it open; close it there, or use a viewer that does not lock files",
            ))
        }
        _ => Ok(()),
    }
}

fn create_listed(temporary: &Path) -> io::Result<File> {
    let mut files = temporary_files();
    let file = File::create_new(temporary)?;
    files.insert(temporary.to_owned());
    Ok(file)
}

/// What a commit has changed so far, oldest first.
#[derive(Default)]
struct Journal(Vec<Change>);

enum Change {
    MadeFolder(PathBuf),
    MadeFile(PathBuf),
    Replaced { file: PathBuf, backup: PathBuf },
}

impl Journal {
    /// Nothing can fail after the last file, so it needs no backup.
    fn install(&mut self, staged: &Staged, is_last: bool) -> io::Result<()> {
        let file = staged.destination.clone();
        let missing: Vec<&Path> = file
            .ancestors()
            .skip(1)
            .take_while(|folder| !folder.exists())
            .collect();
        for folder in missing.into_iter().rev() {
            fs::create_dir(folder)?;
            self.0.push(Change::MadeFolder(folder.to_owned()));
        }
        if !file.is_file() {
            fs::rename(&staged.temporary, &file)?;
            self.0.push(Change::MadeFile(file));
            return Ok(());
        }
        if !is_last {
            let backup = staged.temporary.with_extension("old");
            // With a link the file is never absent, but not every file system has them.
            fs::hard_link(&file, &backup).or_else(|_| fs::rename(&file, &backup))?;
            self.0.push(Change::Replaced { file, backup });
        }
        fs::rename(&staged.temporary, &staged.destination)
    }

    fn undo(self) {
        for change in self.0.into_iter().rev() {
            let _ = match change {
                Change::MadeFolder(folder) => fs::remove_dir(folder),
                Change::MadeFile(file) => fs::remove_file(file),
                // Renaming a link onto its twin leaves both.
                Change::Replaced { file, backup } => {
                    fs::rename(&backup, file).and_then(|()| fs::remove_file(backup))
                }
            };
        }
    }

    fn forget(self) {
        for change in self.0 {
            if let Change::Replaced { backup, .. } = change {
                let _ = fs::remove_file(backup);
            }
        }
    }
}
