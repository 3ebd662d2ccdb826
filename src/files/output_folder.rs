//! A folder, or a zip in place of one, that takes files.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::atomic_file::folder_of;
use super::folder::has_extension;
use super::{AtomicFile, Destinations, cannot_write};
use crate::diagnostic::Fallible;
use crate::sys::permissions::set_run_bits;

pub struct OutputFolder {
    path: PathBuf,
    destinations: Destinations,
    zip: Option<ZipWriter<AtomicFile>>,
}

/// Whether `--out` means a zip. A folder that is there already stays one, whatever its name.
pub fn names_a_zip(path: &Path) -> bool {
    has_extension(path, &["zip"]) && !path.is_dir()
}

impl OutputFolder {
    pub fn create(path: &Path) -> Fallible<Self> {
        let mut destinations = Destinations::new([]);
        let is_zip = names_a_zip(path);
        fs::create_dir_all(if is_zip { folder_of(path) } else { path })
            .map_err(cannot_write(path))?;
        let zip = is_zip.then(|| destinations.create(path)).transpose()?.map(ZipWriter::new);
        Ok(Self { path: path.into(), destinations, zip })
    }

    /// Writes all the files or none. A name may start with subfolders, and a script gets run bits.
    pub fn write<const N: usize>(&mut self, files: [(&str, &[u8]); N]) -> Fallible {
        let is_script = |contents: &[u8]| contents.starts_with(b"#!");
        if let Some(zip) = &mut self.zip {
            let mut add = |(name, contents): (&str, &[u8])| -> io::Result<()> {
                let mode = if is_script(contents) { 0o755 } else { 0o644 };
                zip.start_file(name, SimpleFileOptions::default().unix_permissions(mode))?;
                zip.write_all(contents)
            };
            return files.into_iter().try_for_each(&mut add).map_err(cannot_write(&self.path));
        }
        let drafts = files.iter().map(|(name, contents)| {
            let path = self.path.join(name);
            fs::create_dir_all(folder_of(&path)).map_err(cannot_write(&path))?;
            self.destinations.create(&path)?.with(contents)
        });
        AtomicFile::commit_together(drafts.collect::<Fallible<Vec<_>>>()?)?;
        for (name, _) in files.into_iter().filter(|(_, contents)| is_script(contents)) {
            let path = self.path.join(name);
            set_run_bits(&path).map_err(cannot_write(&path))?;
        }
        Ok(())
    }

    /// A zip appears only now.
    pub fn finish(self) -> Fallible {
        let Some(zip) = self.zip else { return Ok(()) };
        zip.finish().map_err(io::Error::from).map_err(cannot_write(&self.path))?.commit()
    }
}
