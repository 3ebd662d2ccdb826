//! Undoes compression and UTF-16, both recognised by content.

use std::io::{self, BufRead, BufReader, Cursor, ErrorKind, Read};

use encoding_rs::{Decoder, Encoding, UTF_16BE, UTF_16LE};

use super::pause::is_pause;

pub type Stream<'a> = Box<dyn Read + Send + 'a>;

/// How much of a file's start tells its [`Form`].
pub const SIGNATURE_BYTES: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Plain,
    Utf8WithMark,
    Utf16(&'static Encoding),
    Gzip,
    Zstd,
    Unsupported(&'static str),
}

impl Form {
    pub fn of(start: &[u8]) -> Self {
        match start {
            [0x1F, 0x8B, ..] => Self::Gzip,
            [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => Self::Zstd,
            [0xFD, b'7', b'z', b'X', ..] => Self::Unsupported("an xz archive"),
            [b'B', b'Z', b'h', b'1'..=b'9', ..] => Self::Unsupported("a bzip2 archive"),
            [b'P', b'K', 3, 4, ..] => Self::Unsupported("a zip archive"),
            [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => Self::Unsupported("UTF-32 text"),
            [0xEF, 0xBB, 0xBF, ..] => Self::Utf8WithMark,
            [0xFF, 0xFE, ..] | [1..=0x7F, 0, _, 0, ..] => Self::Utf16(UTF_16LE),
            [0xFE, 0xFF, ..] | [0, 1..=0x7F, 0, _, ..] => Self::Utf16(UTF_16BE),
            _ => Self::Plain,
        }
    }
}

/// The text in `raw` as UTF-8, without a byte-order mark.
pub fn decode<'a>(raw: impl Read + Send + 'a) -> io::Result<Stream<'a>> {
    let (mut form, mut stream) = recognise(Box::new(raw))?;
    if form == Form::Gzip {
        let inner = flate2::read::MultiGzDecoder::new(stream);
        (form, stream) = recognise(Box::new(Archive { inner, kind: "gzip" }))?;
    } else if form == Form::Zstd {
        let inner = zstd::Decoder::new(stream)?;
        (form, stream) = recognise(Box::new(Archive { inner, kind: "zstd" }))?;
    }
    let refuse = |what| {
        io::Error::new(ErrorKind::InvalidData, format!("it is {what}, which is not supported"))
    };
    match form {
        Form::Plain | Form::Utf8WithMark => Ok(stream),
        Form::Utf16(encoding) => Ok(Box::new(Utf16::new(stream, encoding))),
        Form::Gzip | Form::Zstd => Err(refuse("an archive within an archive")),
        Form::Unsupported(what) => Err(refuse(what)),
    }
}

fn recognise(mut stream: Stream<'_>) -> io::Result<(Form, Stream<'_>)> {
    let mut start = [0; SIGNATURE_BYTES];
    let (length, outcome) = fill(&mut IgnorePauses(&mut stream), &mut start);
    outcome?;
    let form = Form::of(&start[..length]);
    let skipped = if form == Form::Utf8WithMark { 3 } else { 0 };
    let start = Cursor::new(start[skipped..length].to_vec());
    // A terminal reports its end only once, so it must not be read again.
    Ok((
        form,
        if length < SIGNATURE_BYTES { Box::new(start) } else { Box::new(start.chain(stream)) },
    ))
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

/// Puts a decompressor's errors in the user's terms.
struct Archive<R> {
    inner: R,
    kind: &'static str,
}

impl<R: Read> Read for Archive<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.inner.read(buffer).map_err(|error| match error.kind() {
            ErrorKind::WouldBlock | ErrorKind::Interrupted => error,
            kind @ ErrorKind::UnexpectedEof => {
                io::Error::new(kind, format!("the {} archive is cut off", self.kind))
            }
            kind => {
                io::Error::new(kind, format!("the {} archive does not unpack ({error})", self.kind))
            }
        })
    }
}

/// UTF-16 as UTF-8. What is malformed becomes U+FFFD, which the lexer refuses in its place.
struct Utf16<'a> {
    encoded: BufReader<Stream<'a>>,
    /// `None` after the end.
    decoder: Option<Decoder>,
    decoded: Cursor<Vec<u8>>,
}

impl<'a> Utf16<'a> {
    const CHUNK: usize = 1 << 15;

    fn new(stream: Stream<'a>, encoding: &'static Encoding) -> Self {
        Self {
            encoded: BufReader::with_capacity(Self::CHUNK, stream),
            decoder: Some(encoding.new_decoder_with_bom_removal()),
            decoded: Cursor::default(),
        }
    }
}

impl Read for Utf16<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.decoded.fill_buf()?.is_empty()
            && let Some(decoder) = &mut self.decoder
        {
            let encoded = self.encoded.fill_buf()?;
            let is_last = encoded.is_empty();
            let decoded = self.decoded.get_mut();
            decoded.resize(2 * encoded.len() + 16, 0);
            let (_, read, written, _) = decoder.decode_to_utf8(encoded, decoded, is_last);
            decoded.truncate(written);
            self.decoded.set_position(0);
            self.encoded.consume(read);
            self.decoder.take_if(|_| is_last);
        }
        self.decoded.read(buffer)
    }
}
