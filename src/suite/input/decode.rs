//! Undoes compression and UTF-16, both recognised by content.

use std::io::{self, BufRead, BufReader, Cursor, ErrorKind, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::GzDecoder;

use super::form::{Form, SIGNATURE_BYTES, TAR_BLOCK_BYTES};
use super::pause::is_pause;

pub type Stream<'a> = Box<dyn Read + Send + 'a>;

const PACKED_BUFFER_BYTES: usize = 1 << 17;

/// The text in `raw` as UTF-8, without a byte-order mark.
pub fn decode<'a>(raw: impl Read + Send + 'a) -> io::Result<Stream<'a>> {
    let (form, stream) = unpack(Box::new(raw))?;
    to_utf8(form, stream)
}

/// As [`decode`], for text that has no business being compressed.
pub fn decode_uncompressed<'a>(raw: impl Read + Send + 'a) -> io::Result<Stream<'a>> {
    match recognise(Box::new(raw))? {
        (Form::Gzip | Form::Zstd | Form::Zip | Form::Tar, _) => {
            Err(refusal("compressed, and not plain text"))
        }
        (form, stream) => to_utf8(form, stream),
    }
}

/// Undoes one layer of gzip or zstd, if there is one, and tells what was inside.
pub fn unpack(raw: Stream<'_>) -> io::Result<(Form, Stream<'_>)> {
    let buffered = |stream| BufReader::with_capacity(PACKED_BUFFER_BYTES, stream);
    match recognise(raw)? {
        (Form::Gzip, stream) => {
            let inner = GzipMembers(Some(GzDecoder::new(buffered(stream))));
            recognise(Box::new(Compressed { inner, kind: "gzip" }))
        }
        (Form::Zstd, stream) => {
            let inner = zstd::Decoder::with_buffer(buffered(stream))?;
            recognise(Box::new(Compressed { inner, kind: "zstd" }))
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

fn to_utf8(form: Form, mut stream: Stream<'_>) -> io::Result<Stream<'_>> {
    match form {
        Form::Plain => Ok(stream),
        Form::Utf8WithMark => stream.read_exact(&mut [0; 3]).map(|()| stream),
        // What is malformed becomes U+FFFD, which the lexer refuses in its place.
        Form::Utf16(encoding) => {
            let decoder = DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(stream);
            // Asked for fewer bytes than a character has, the decoder loses the end of the last one.
            Ok(Box::new(BufReader::new(decoder)))
        }
        Form::Gzip | Form::Zstd => {
            Err(refusal("an archive within an archive, which is not supported"))
        }
        Form::Zip => {
            Err(refusal("a zip archive, which is read only by name, in place of a folder"))
        }
        Form::Tar => {
            Err(refusal("a tar archive, which is read only by name, in place of a folder"))
        }
        Form::Unsupported(what, advice) => Err(unsupported(what, advice)),
    }
}

/// Reads no further than it must, since the writer of a pipe may be waiting for an answer.
fn recognise(mut stream: Stream<'_>) -> io::Result<(Form, Stream<'_>)> {
    let mut start = Vec::new();
    let mut chunk = [0; TAR_BLOCK_BYTES];
    while Form::shown_by(&start).is_none() && start.len() < SIGNATURE_BYTES {
        match IgnorePauses(&mut stream).read(&mut chunk) {
            // A terminal reports its end only once, so it must not be read again.
            Ok(0) => return Ok((Form::of(&start), Box::new(Cursor::new(start)))),
            Ok(length) => start.extend(&chunk[..length]),
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) if start.is_empty() => return Err(error),
            Err(error) => {
                return Ok((Form::of(&start), Box::new(Cursor::new(start).chain(Failed(error)))));
            }
        }
    }
    Ok((Form::of(&start), Box::new(Cursor::new(start).chain(stream))))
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

/// One member of a gzip file after another. Like `gzip` itself, it skips the zeros that tapes and
/// block devices pad a file with.
struct GzipMembers<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Read for GzipMembers<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let length = member.read(buffer)?;
            if length > 0 || buffer.is_empty() {
                return Ok(length);
            }
            let rest = member.get_mut().fill_buf()?;
            match rest.iter().take_while(|&&byte| byte == 0).count() {
                _ if rest.is_empty() => self.0 = None,
                0 => self.0 = self.0.take().map(|ended| GzDecoder::new(ended.into_inner())),
                zeros => member.get_mut().consume(zeros),
            }
        }
        Ok(0)
    }
}

/// Puts a decompressor's errors in the user's terms.
struct Compressed<R> {
    inner: R,
    kind: &'static str,
}

impl<R: Read> Read for Compressed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.inner.read(buffer).map_err(|error| match error.kind() {
            ErrorKind::WouldBlock | ErrorKind::Interrupted => error,
            _ if error.raw_os_error().is_some() => error,
            kind @ ErrorKind::UnexpectedEof => {
                io::Error::new(kind, format!("the {} archive is cut off", self.kind))
            }
            kind => {
                io::Error::new(kind, format!("the {} archive does not unpack ({error})", self.kind))
            }
        })
    }
}
