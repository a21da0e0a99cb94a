//! Files written whole or not at all.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::error::{Error, Result};

/// Files that are complete under temporary names. Dropping this leaves the disk as it was.
#[derive(Debug, Default)]
pub struct Staging(Vec<(TempPath, PathBuf)>);

impl Staging {
    /// Writes `bytes` beside where `path` will be.
    pub fn add(&mut self, path: &Path, bytes: &[u8]) -> Result<()> {
        let staged = stage(path, bytes).map_err(Error::writing(path))?;
        self.0.push(staged);
        Ok(())
    }

    /// Takes over the files of `other`.
    pub fn absorb(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// Moves every file into place, making folders as needed.
    pub fn commit(self) -> Result<()> {
        let folders: HashSet<&Path> = self
            .0
            .iter()
            .flat_map(|(_, path)| path.ancestors().skip(1))
            .collect();
        if let Some((_, path)) = self
            .0
            .iter()
            .find(|(_, path)| folders.contains(path.as_path()))
        {
            return Err(Error::writing(path)(io::Error::other(
                "another output needs a folder of that name",
            )));
        }
        for (_, path) in &self.0 {
            path.parent()
                .map_or(Ok(()), fs::create_dir_all)
                .map_err(Error::writing(path))?;
        }
        self.0.into_iter().try_for_each(|(staged, path)| {
            staged
                .persist(&path)
                .map_err(|failure| Error::writing(&path)(failure.error))
        })
    }
}

fn stage(path: &Path, bytes: &[u8]) -> io::Result<(TempPath, PathBuf)> {
    let path = resolved(path);
    let existing = match fs::metadata(&path) {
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
    // A rename cannot cross file systems, so the file waits in the nearest folder that exists.
    let folder = path
        .ancestors()
        .skip(1)
        .find(|folder| folder.exists())
        .unwrap_or(Path::new("."));
    let mut staged = tempfile::Builder::new()
        .prefix(".jplot")
        .make_in(folder, |name| fs::File::create_new(name))?;
    staged.write_all(bytes)?;
    if let Some(existing) = existing {
        staged.as_file().set_permissions(existing.permissions())?;
    }
    Ok((staged.into_temp_path(), path))
}

/// The one absolute name of a file that need not exist yet, with links followed and `..` applied.
pub fn resolved(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    absolute
        .components()
        .fold(PathBuf::new(), |mut name, part| {
            if part == std::path::Component::ParentDir {
                name.pop();
            } else {
                name.push(part);
            }
            if name.is_symlink() {
                name.canonicalize().unwrap_or(name)
            } else {
                name
            }
        })
}
