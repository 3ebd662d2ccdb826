//! Keeps an output from overwriting an input or another output, under whatever name.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::Path;

use super::spooled_file::{SpooledFile, is_special};
use crate::common::diagnostic::{Diagnostic, Fallible};
use crate::tools::files::names::{folder_of, past_links, shown};
use crate::tools::files::source::Source;
use crate::tools::system::file_id::FileId;
use crate::tools::system::streams::duplicate;

/// A file, or a name in a folder for a file that does not exist yet.
type Place = (FileId, Option<OsString>);

/// The files that a command uses. Every file that it writes is created here.
pub struct Destinations {
    /// What each is used for.
    used: HashMap<Place, String>,
}

fn stream_id(stream: io::Result<File>) -> Option<FileId> {
    FileId::new(Path::new(""), &stream.ok()?.metadata().ok().filter(|file| file.is_file())?)
}

impl Destinations {
    /// Fails if standard output is one of the inputs.
    pub fn protect_from_stdout<'a>(inputs: impl IntoIterator<Item = &'a Source>) -> Fallible {
        let Some(stdout) = stream_id(duplicate(io::stdout())) else { return Ok(()) };
        match inputs.into_iter().find(|input| input.file_id().as_ref() == Some(&stdout)) {
            Some(input) => Err(Diagnostic::error("standard output is the same file as this input")
                .within(input)
                .into()),
            None => Ok(()),
        }
    }

    pub fn new<'a>(inputs: impl IntoIterator<Item = &'a Source>) -> Self {
        let streams = [
            (duplicate(io::stderr()), "standard error"),
            (duplicate(io::stdout()), "standard output"),
        ];
        let streams = streams.map(|(stream, role)| (stream_id(stream), role.to_owned()));
        let inputs =
            inputs.into_iter().map(|input| (input.file_id(), format!("the input {input}")));
        let used = inputs.chain(streams).filter_map(|(id, role)| Some(((id?, None), role)));
        Self { used: used.collect() }
    }

    /// Nothing on disk changes until the file is committed.
    pub fn create(&mut self, path: &Path) -> Fallible<SpooledFile> {
        let place = match FileId::of(path) {
            _ if is_special(path) => None,
            Some(file) => Some((file, None)),
            None => {
                let target = past_links(path);
                FileId::of(folder_of(&target))
                    .map(|folder| (folder, target.file_name().map(Into::into)))
            }
        };
        let role = format!("the output {}", shown(path));
        match place.and_then(|place| self.used.insert(place, role)) {
            Some(other) => {
                let message = format!("writing this file would overwrite {other}");
                Err(Diagnostic::error(message).within(shown(path)).into())
            }
            None => SpooledFile::new(path),
        }
    }
}
