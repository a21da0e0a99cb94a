//! The one name of a file that need not exist yet.

use std::path::{Component, Path, PathBuf};

/// Links are followed this deep, which is Linux's own limit. Past it, opening the name fails.
const MOST_LINKS: usize = 40;

/// Absolute, with `..` applied and links followed, even those that point at nothing yet.
pub fn resolved(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let mut name = PathBuf::new();
    append(&mut name, &absolute, &mut 0);
    name
}

fn append(name: &mut PathBuf, path: &Path, links: &mut usize) {
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => drop(name.pop()),
            Component::Prefix(_) | Component::RootDir | Component::Normal(_) => name.push(part),
        }
        if *links < MOST_LINKS
            && let Ok(target) = name.read_link()
        {
            *links += 1;
            name.pop();
            append(name, &target, links);
        }
    }
}
