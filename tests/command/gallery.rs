//! The committed gallery is what its manifest draws, and what the commands on its page draw.

use std::ffi::OsStr;
use std::path::Path;

use crate::docs::commands;
use crate::pictures::Picture;
use crate::scratch::{Scratch, project};

#[test]
fn the_gallery_is_current() {
    let scratch = Scratch::new();
    scratch.copy_assets();
    scratch.run("build assets/gallery.toml");
    let mut drawn = scratch.files();
    drawn.retain(|path, _| path.starts_with("output"));
    assert_eq!(
        drawn.len(),
        project("output/gallery").read_dir().unwrap().count()
    );

    let by_page = Scratch::new();
    by_page.copy_assets();
    commands(&project("docs/gallery.md"))
        .iter()
        .filter(|command| !command.starts_with("build"))
        .for_each(|command| drop(by_page.run(command)));
    for (path, bytes) in drawn {
        let name = path.file_name().and_then(OsStr::to_str).unwrap();
        assert!(
            by_page.read(name) == bytes,
            "docs/gallery.md has another command for {name}"
        );
        // Maths libraries differ in their last bits between systems, so pictures are compared, not bytes.
        let (actual, expected) = (
            frames(&path, &bytes),
            frames(&path, &std::fs::read(project("").join(&path)).unwrap()),
        );
        assert_eq!(actual.len(), expected.len(), "{name}");
        actual
            .iter()
            .zip(&expected)
            .for_each(|(actual, expected)| actual.assert_like(expected, 3, name));
    }
}

fn frames(path: &Path, bytes: &[u8]) -> Vec<Picture> {
    if path.extension() == Some(OsStr::new("gif")) {
        Picture::from_gif(bytes)
    } else {
        vec![Picture::from_png(bytes)]
    }
}
