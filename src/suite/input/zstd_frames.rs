//! zstd in independent frames, which many threads can compress or decompress at once.
//!
//! The layout is that of `pzstd`. Before each frame comes a *skippable frame* that gives its length,
//! and which any other reader of zstd passes over:
//!
//! ```text
//! 50 2A 4D 18   04 00 00 00   LENGTH, in four bytes   a frame of LENGTH bytes   50 2A 4D 18 ...
//! ```
//!
//! A frame is decompressed whole before any of its text is used, so a damaged one gives no verdict.

use std::cell::RefCell;
use std::io::{self, Cursor, ErrorKind, Read};

use zstd::bulk::Decompressor;
use zstd::zstd_safe::{self, CParameter, ParamSwitch};

use super::Stream;

const LENGTH_MARK: [u8; 8] = [0x50, 0x2A, 0x4D, 0x18, 4, 0, 0, 0];
const HEADER_BYTES: usize = LENGTH_MARK.len() + 4;
/// The largest frame, and the most text in one, that is held in memory. It allows for `pzstd -19`.
const MAX_FRAME_BYTES: usize = 33 << 20;
/// Suites hardly repeat themselves. This level, which is zstd's lowest, skips the search for
/// matches. It leaves the work to Huffman coding, which is several times as quick and saves nearly
/// as much.
const HUFFMAN_ONLY_LEVEL: i32 = -(1 << 17);

/// `text` as one frame, after its length.
pub fn compress(text: &[u8]) -> io::Result<Vec<u8>> {
    let mut compressor = zstd::bulk::Compressor::new(HUFFMAN_ONLY_LEVEL)?;
    compressor.set_parameter(CParameter::LiteralCompressionMode(ParamSwitch::Enable))?;
    compressor.include_checksum(true)?;
    let frame = compressor.compress(text)?;
    let length = u32::try_from(frame.len()).map_err(io::Error::other)?;
    Ok([&LENGTH_MARK[..], &length.to_le_bytes(), &frame].concat())
}

/// A frame that has been read, and not yet decompressed.
pub struct Frame {
    /// Its header comes first.
    bytes: Vec<u8>,
    /// Its text is no longer than this.
    pub most_text_bytes: usize,
}

impl Frame {
    pub fn compressed_bytes(&self) -> usize {
        self.bytes.len()
    }

    /// Returns the length of the text.
    pub fn decompress_to(&self, buffer: &mut [u8]) -> io::Result<usize> {
        // Making a decompressor asks the CPU for its features, which is slow in a virtual machine.
        thread_local!(static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default());
        let frame = &self.bytes[HEADER_BYTES..];
        DECOMPRESSOR.with_borrow_mut(|own| own.decompress_to_buffer(frame, buffer))
    }
}

/// What comes next in a zstd file.
pub enum Part<'a> {
    Frame(Frame),
    /// The text of all that is left, which has no length before it or is too large to hold.
    Rest(Stream<'a>),
}

/// Splits a zstd file into frames, as far as their lengths are given.
pub struct Frames<'a> {
    input: Stream<'a>,
    /// What has been read of the next frame. It is kept here, since a pause may interrupt reading.
    pending: Vec<u8>,
}

impl<'a> Frames<'a> {
    pub fn new(input: Stream<'a>) -> Self {
        Self { input, pending: Vec::new() }
    }

    /// Nothing may be asked for after [`Part::Rest`].
    pub fn next_part(&mut self) -> io::Result<Part<'a>> {
        self.read_up_to(HEADER_BYTES)?;
        let after_mark = self.pending.strip_prefix(&LENGTH_MARK);
        let Some(&length) = after_mark.and_then(<[u8]>::first_chunk) else { return self.rest() };
        let length = u32::from_le_bytes(length) as usize;
        let wanted = length.min(MAX_FRAME_BYTES);
        self.read_up_to(HEADER_BYTES + wanted)?;

        let frame = &self.pending[HEADER_BYTES..];
        match zstd_safe::find_frame_compressed_size(frame) {
            Ok(true_length) if true_length == length => {}
            Err(_) if (1..wanted).contains(&frame.len()) => {
                return Err(ErrorKind::UnexpectedEof.into());
            }
            // Any tool may write a skippable frame of four bytes, so these need not be a length.
            _ => return self.rest(),
        }
        match zstd_safe::decompress_bound(frame) {
            Ok(bound) if bound <= MAX_FRAME_BYTES as u64 => {
                let bytes = std::mem::take(&mut self.pending);
                Ok(Part::Frame(Frame { bytes, most_text_bytes: bound as usize }))
            }
            _ => self.rest(),
        }
    }

    fn read_up_to(&mut self, length: usize) -> io::Result<()> {
        let missing = length.saturating_sub(self.pending.len());
        self.pending.reserve(missing);
        (&mut self.input).take(missing as u64).read_to_end(&mut self.pending).map(drop)
    }

    fn rest(&mut self) -> io::Result<Part<'a>> {
        if self.pending.is_empty() {
            return Ok(Part::Rest(Box::new(io::empty())));
        }
        let input = std::mem::replace(&mut self.input, Box::new(io::empty()));
        let bytes = Cursor::new(std::mem::take(&mut self.pending)).chain(input);
        Ok(Part::Rest(Box::new(zstd::Decoder::new(bytes)?)))
    }
}

/// The text of a zstd file, decompressed by the thread that reads it.
pub struct FrameText<'a> {
    /// `None` once `current` has all that is left.
    frames: Option<Frames<'a>>,
    current: Stream<'a>,
}

impl<'a> FrameText<'a> {
    pub fn new(input: Stream<'a>) -> Self {
        Self { frames: Some(Frames::new(input)), current: Box::new(io::empty()) }
    }
}

impl Read for FrameText<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.current.read(buffer)?;
            let is_used_up = length == 0 && !buffer.is_empty();
            let Some(frames) = self.frames.as_mut().filter(|_| is_used_up) else {
                return Ok(length);
            };
            self.current = match frames.next_part()? {
                Part::Frame(frame) => {
                    let mut text = vec![0; frame.most_text_bytes];
                    let length = frame.decompress_to(&mut text)?;
                    text.truncate(length);
                    Box::new(Cursor::new(text))
                }
                Part::Rest(rest) => {
                    self.frames = None;
                    rest
                }
            };
        }
    }
}
