//! gzip and zstd as streams.

use std::io::{self, BufRead, BufReader, ErrorKind, Read};

use flate2::bufread::GzDecoder;

use super::Stream;

const BUFFER_BYTES: usize = 1 << 17;

pub fn gzip(stream: Stream<'_>) -> Stream<'_> {
    let inner = GzipMembers(Some(GzDecoder::new(BufReader::with_capacity(BUFFER_BYTES, stream))));
    Box::new(Compressed { inner, kind: "gzip" })
}

pub fn zstd(stream: Stream<'_>) -> io::Result<Stream<'_>> {
    let inner = zstd::Decoder::with_buffer(BufReader::with_capacity(BUFFER_BYTES, stream))?;
    Ok(Box::new(Compressed { inner, kind: "zstd" }))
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
