//! Which files a run reads, and who writes each of the others.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::names::resolved;
use crate::request::error::{Result, refuse};
use crate::request::field::Field;
use crate::request::{Request, Source};

/// Why an output cannot be written.
#[derive(Debug)]
pub enum Clash<Writer> {
    /// It is being read.
    Input,
    /// It has a writer already.
    Output(Writer),
}

/// Files are told apart as the file system does, so a link or another spelling hides no clash.
#[derive(Debug)]
pub struct Claims<Writer> {
    /// By name, since a course may read more files than a process can hold open.
    inputs: Vec<PathBuf>,
    stdin: Option<Handle>,
    outputs: HashMap<String, Writer>,
}

impl<Writer: Clone> Claims<Writer> {
    /// Protects all that `requests` read.
    pub fn new<'a>(requests: impl IntoIterator<Item = &'a Request>) -> Self {
        let mut claims = Self {
            inputs: Vec::new(),
            stdin: None,
            outputs: HashMap::new(),
        };
        for request in requests {
            for input in request.inputs() {
                claims.protect(input);
            }
            if matches!(request.source, Source::Stdin) {
                claims.stdin = Handle::stdin().ok();
            }
        }
        claims
    }

    /// Protects one more file.
    pub fn protect(&mut self, input: &Path) {
        if !self.inputs.iter().any(|known| known == input) {
            self.inputs.push(input.to_owned());
        }
    }

    /// Gives `output` to `writer`, if it is free.
    pub fn claim(&mut self, output: &Path, writer: Writer) -> Result<(), Clash<Writer>> {
        let name = resolved(output);
        if let Some(existing) = handle(&name) {
            let mut inputs = self.inputs.iter().filter_map(|input| handle(input));
            if self.stdin.as_ref() == Some(&existing) || inputs.any(|input| input == existing) {
                return Err(Clash::Input);
            }
        }
        // Windows and macOS would make one file of two names that differ in case.
        match self
            .outputs
            .insert(name.to_string_lossy().to_lowercase(), writer)
        {
            Some(other) => Err(Clash::Output(other)),
            None => Ok(()),
        }
    }
}

/// Refuses outputs that repeat, or that would replace a file which `request` reads.
pub fn check_outputs<'a>(
    request: &Request,
    outputs: impl IntoIterator<Item = &'a Path>,
) -> Result<()> {
    let mut claims = Claims::new([request]);
    for path in outputs {
        let reason = match claims.claim(path, ()) {
            Ok(()) => continue,
            Err(Clash::Input) => "would overwrite a file that is being read: choose another name",
            Err(Clash::Output(())) => "is named twice",
        };
        refuse!(Field::Output, "-o {} {reason}", path.display());
    }
    Ok(())
}

/// `None` for all but a plain file, as opening a pipe would block.
fn handle(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}
