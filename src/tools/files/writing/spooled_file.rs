//! A file that has no name until it is whole. A `FileSet` gives it one.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};

use flate2::write::GzEncoder;
use tempfile::SpooledTempFile;

use crate::common::diagnostic::{Diagnostic, Fallible};
use crate::suite::input::Stream;
use crate::suite::input::decode::decompressed;
use crate::suite::input::zstd_frames;
use crate::tools::files::names::{folder_of, has_extension, shown};

const MAX_BYTES_IN_MEMORY: usize = 1 << 20;
/// The build leaves out zstd's slower levels.
const ZSTD_LEVEL: i32 = 1;
/// At level 1 this library uses fixed Huffman codes, which make a suite half as large again.
const GZIP_LEVEL: flate2::Compression = flate2::Compression::new(2);

/// Since the contents have no name, even a killed run leaves nothing behind. A path that ends in
/// `.gz` or `.zst` gets them compressed.
pub struct SpooledFile {
    path: PathBuf,
    contents: Contents,
}

/// Turns one part of a text into the bytes that are stored for it.
pub type Encode = fn(Vec<u8>) -> io::Result<Vec<u8>>;

enum Contents {
    Plain(SpooledTempFile),
    Gzip(Box<GzEncoder<SpooledTempFile>>),
    Zstd(zstd::Encoder<'static, SpooledTempFile>),
}

pub fn cannot_write(path: &Path) -> impl Fn(io::Error) -> Box<Diagnostic> {
    move |error| {
        let message = format!("cannot write the file: {error}");
        Diagnostic::error(message).within(shown(path)).into()
    }
}

/// Room for what is on its way to `path`.
pub fn spool_for(path: &Path) -> SpooledTempFile {
    let nearest = folder_of(path).ancestors().find(|folder| folder.is_dir());
    let folder =
        if is_special(path) { &std::env::temp_dir() } else { nearest.unwrap_or(".".as_ref()) };
    SpooledTempFile::new_in(MAX_BYTES_IN_MEMORY, folder)
}

impl SpooledFile {
    pub(super) fn new(path: &Path) -> Fallible<Self> {
        let spool = spool_for(path);
        let contents = if has_extension(path, &["gz"]) {
            Contents::Gzip(Box::new(GzEncoder::new(spool, GZIP_LEVEL)))
        } else if has_extension(path, &["zst", "zstd"]) {
            let mut encoder = zstd::Encoder::new(spool, ZSTD_LEVEL).map_err(cannot_write(path))?;
            encoder.include_checksum(true).map_err(cannot_write(path))?;
            Contents::Zstd(encoder)
        } else {
            Contents::Plain(spool)
        };
        Ok(Self { path: path.to_owned(), contents })
    }

    /// For answers that are written only where a file for them exists already.
    pub fn unnamed() -> Self {
        Self {
            path: PathBuf::new(),
            contents: Contents::Plain(SpooledTempFile::new(MAX_BYTES_IN_MEMORY)),
        }
    }

    /// Lets the threads that make a suite compress it too, if it is to be zstd. From now on, each
    /// part must go through the function returned before it is appended.
    pub fn share_compression(&mut self) -> Encode {
        if !matches!(self.contents, Contents::Zstd(_)) {
            return Ok;
        }
        self.contents = Contents::Plain(spool_for(&self.path));
        |text| zstd_frames::compress(&text)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn with(mut self, mut contents: impl Read) -> Fallible<Self> {
        io::copy(&mut contents, self.writer()).map_err(cannot_write(&self.path))?;
        Ok(self)
    }

    pub fn append(&mut self, bytes: &[u8]) -> Fallible {
        self.writer().write_all(bytes).map_err(cannot_write(&self.path))
    }

    fn writer(&mut self) -> &mut dyn Write {
        match &mut self.contents {
            Contents::Plain(spool) => spool,
            Contents::Gzip(encoder) => encoder,
            Contents::Zstd(encoder) => encoder,
        }
    }

    pub fn finish(self) -> Fallible<WholeFile> {
        let stored = match self.contents {
            Contents::Plain(spool) => Ok(spool),
            Contents::Gzip(encoder) => encoder.finish(),
            Contents::Zstd(encoder) => encoder.finish(),
        };
        Ok(WholeFile { stored: stored.map_err(cannot_write(&self.path))?, path: self.path })
    }
}

/// A [`SpooledFile`] to which nothing more is added.
pub struct WholeFile {
    pub path: PathBuf,
    stored: SpooledTempFile,
}

impl WholeFile {
    pub(super) fn copy_to(&mut self, target: &mut impl Write) -> io::Result<()> {
        self.stored.rewind()?;
        io::copy(&mut self.stored, target).map(drop)
    }

    /// The contents as they were before any compression.
    pub(super) fn text(&mut self) -> io::Result<Stream<'_>> {
        self.stored.rewind()?;
        Ok(decompressed(Box::new(&mut self.stored))?.1)
    }

    /// Whether a file with other contents is at its path. Another way of compressing the same
    /// text is no difference.
    pub fn would_change_a_file(&mut self) -> Fallible<bool> {
        if !self.path.is_file() {
            return Ok(false);
        }
        let path = self.path.clone();
        let mut compare = || {
            // Repeating a command gives the very same bytes, which are much quicker to compare.
            self.stored.rewind()?;
            if is_same(File::open(&path)?, &mut self.stored)? {
                return Ok(true);
            }
            is_same(decompressed(Box::new(File::open(&path)?))?.1, self.text()?)
        };
        match compare() {
            Err(error) if error.raw_os_error().is_some() => {
                Err(Diagnostic::unreadable(error).within(shown(&path)).into())
            }
            // An old file that does not decompress is certainly another.
            is_same => Ok(!is_same.unwrap_or(false)),
        }
    }
}

pub fn is_same(one: impl Read, other: impl Read) -> io::Result<bool> {
    let mut one = BufReader::new(one);
    let mut other = BufReader::new(other);
    loop {
        let left = one.fill_buf()?;
        let right = other.fill_buf()?;
        let length = left.len().min(right.len());
        if length == 0 || left[..length] != right[..length] {
            return Ok(left.is_empty() && right.is_empty());
        }
        one.consume(length);
        other.consume(length);
    }
}

/// A device or a pipe, which must not be replaced. So is whatever `/dev/stdout` and its like lead to.
pub fn is_special(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|special| path.starts_with(special))
        || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file())
}
