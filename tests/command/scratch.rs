//! An empty folder to run jplot in.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Output;

use serde_json::Value;

pub struct Scratch(tempfile::TempDir);

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    /// The project's tables and its gallery's manifest, under the same names.
    pub fn copy_assets(&self) {
        for entry in project("assets").read_dir().unwrap() {
            let entry = entry.unwrap();
            if let Ok(bytes) = std::fs::read(entry.path()) {
                self.write(&format!("assets/{}", entry.file_name().display()), bytes);
            }
        }
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// `arguments` are split as a shell would split them.
    pub fn command(&self, arguments: &str) -> assert_cmd::Command {
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_jplot"));
        command
            .current_dir(self.0.path())
            .args(shlex::split(arguments).unwrap());
        command
    }

    #[track_caller]
    pub fn run(&self, arguments: &str) -> String {
        let Output {
            status,
            stdout,
            stderr,
        } = self.command(arguments).output().unwrap();
        assert!(
            status.success(),
            "jplot {arguments}: {}",
            String::from_utf8_lossy(&stderr)
        );
        String::from_utf8_lossy(&stdout).into_owned()
    }

    /// The report on the first cost.
    #[track_caller]
    pub fn result(&self, arguments: &str) -> Value {
        serde_json::from_str::<Value>(&self.run(&format!("{arguments} --json"))).unwrap()["costs"]
            [0]
        .take()
    }

    /// The message of a run that must fail with `status` and change no file.
    #[track_caller]
    pub fn refusal(&self, arguments: &str, status: i32) -> String {
        let before = self.files();
        let output = self.command(arguments).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(
            output.status.code(),
            Some(status),
            "jplot {arguments}: {message}"
        );
        assert!(self.files() == before, "jplot {arguments} changed files");
        message
    }

    pub fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let (mut files, mut folders) = (BTreeMap::new(), vec![self.0.path().to_owned()]);
        while let Some(folder) = folders.pop() {
            for path in folder
                .read_dir()
                .unwrap()
                .map(|entry| entry.unwrap().path())
            {
                match std::fs::read(&path) {
                    Ok(bytes) => drop(
                        files.insert(path.strip_prefix(self.0.path()).unwrap().to_owned(), bytes),
                    ),
                    Err(_) => folders.push(path),
                }
            }
        }
        files
    }
}

#[track_caller]
pub fn assert_near(found: &Value, expected: &[f64], tolerance: f64) {
    let values: Vec<f64> =
        serde_json::from_value(found.clone()).unwrap_or_else(|_| vec![found.as_f64().unwrap()]);
    let is_near = values.len() == expected.len()
        && values
            .iter()
            .zip(expected)
            .all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(is_near, "{values:?} is not {expected:?}");
}
