//! Undoes compression and UTF-16, which is known by its byte-order mark.

use std::io::{self, BufReader, Cursor, ErrorKind, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::Stream;
#[cfg(feature = "compression")]
use super::decompress;
use super::file_format::{FileFormat, SIGNATURE_BYTES};
use super::pause::is_pause;

/// The text in `raw` as UTF-8, without a byte-order mark.
pub fn decode<'a>(raw: impl Read + Send + 'a) -> io::Result<Stream<'a>> {
    let (format, stream) = decompressed(Box::new(raw))?;
    to_utf8(format, stream)
}

/// As [`decode`], for text that has no business being compressed.
pub fn decode_uncompressed<'a>(raw: impl Read + Send + 'a) -> io::Result<Stream<'a>> {
    match recognise(Box::new(raw))? {
        (FileFormat::Gzip | FileFormat::Zstd | FileFormat::Zip | FileFormat::Tar, _) => {
            Err(refusal("compressed, and not plain text"))
        }
        (format, stream) => to_utf8(format, stream),
    }
}

/// Undoes one layer of gzip or zstd, if there is one, and tells what was inside.
pub fn decompressed(raw: Stream<'_>) -> io::Result<(FileFormat, Stream<'_>)> {
    match recognise(raw)? {
        #[cfg(feature = "compression")]
        (FileFormat::Gzip, stream) => recognise(decompress::gzip(stream)),
        #[cfg(feature = "compression")]
        (FileFormat::Zstd, stream) => recognise(decompress::zstd(stream)),
        #[cfg(not(feature = "compression"))]
        (FileFormat::Gzip | FileFormat::Zstd, _) => {
            Err(refusal("compressed, and twixt-judge was built without its feature `compression`"))
        }
        plain => Ok(plain),
    }
}

fn refusal(what: &str) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, format!("it is {what}"))
}

pub fn unsupported(what: &str, advice: &str) -> io::Error {
    refusal(&format!("{what}, which is not supported; {advice}"))
}

fn to_utf8(format: FileFormat, stream: Stream<'_>) -> io::Result<Stream<'_>> {
    match format {
        FileFormat::Plain => Ok(stream),
        // What is malformed becomes U+FFFD, which the lexer refuses in its place.
        FileFormat::Marked(_) => {
            let decoder =
                DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(stream);
            // Asked for fewer bytes than a character has, the decoder loses the end of the last one.
            Ok(Box::new(BufReader::new(decoder)))
        }
        FileFormat::Gzip | FileFormat::Zstd => {
            Err(refusal("an archive within an archive, which is not supported"))
        }
        FileFormat::Zip => {
            Err(refusal("a zip archive, which is read only by name, in place of a folder"))
        }
        FileFormat::Tar => {
            Err(refusal("a tar archive, which is read only by name, in place of a folder"))
        }
        FileFormat::Unsupported(what, advice) => Err(unsupported(what, advice)),
    }
}

/// Reads no further than it must, since the writer of a pipe may be waiting for an answer.
fn recognise(mut stream: Stream<'_>) -> io::Result<(FileFormat, Stream<'_>)> {
    let mut start = Vec::new();
    let mut chunk = [0; SIGNATURE_BYTES];
    while !FileFormat::is_shown_by(&start) {
        match IgnorePauses(&mut stream).read(&mut chunk) {
            // A terminal reports its end only once, so it must not be read again.
            Ok(0) => return Ok((FileFormat::of(&start), Box::new(Cursor::new(start)))),
            Ok(length) => start.extend(&chunk[..length]),
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) if start.is_empty() => return Err(error),
            Err(error) => {
                return Ok((
                    FileFormat::of(&start),
                    Box::new(Cursor::new(start).chain(Failed(error))),
                ));
            }
        }
    }
    Ok((FileFormat::of(&start), Box::new(Cursor::new(start).chain(stream))))
}

/// Whether a stream has fewer than `bytes`, and all that it would have given.
pub fn peek<'a>(mut stream: impl Read + Send + 'a, bytes: usize) -> (bool, Stream<'a>) {
    let mut start = Vec::with_capacity(bytes);
    match (&mut stream).take(bytes as u64).read_to_end(&mut start) {
        Ok(length) if length < bytes => (true, Box::new(Cursor::new(start))),
        Ok(_) => (false, Box::new(Cursor::new(start).chain(stream))),
        Err(error) => (true, Box::new(Cursor::new(start).chain(Failed(error)))),
    }
}

/// Holds an error back until the text before it has been read.
struct Failed(io::Error);

impl Read for Failed {
    fn read(&mut self, _buffer: &mut [u8]) -> io::Result<usize> {
        let again = self.0.kind().into();
        Err(std::mem::replace(&mut self.0, again))
    }
}

/// Reads until `buffer` is full or the input ends. What was read before an error is kept.
pub fn fill(stream: &mut impl Read, buffer: &mut [u8]) -> (usize, io::Result<()>) {
    let mut filled = 0;
    while filled < buffer.len() {
        match stream.read(&mut buffer[filled..]) {
            Ok(0) => break,
            Ok(length) => filled += length,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return (filled, Err(error)),
        }
    }
    (filled, Ok(()))
}

/// A stream for readers that have no use for pauses.
pub struct IgnorePauses<R>(pub R);

impl<R: Read> Read for IgnorePauses<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.0.read(buffer) {
                Err(error) if is_pause(&error) => {}
                outcome => return outcome,
            }
        }
    }
}
