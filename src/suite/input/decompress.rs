//! gzip and zstd as streams.

use std::io::{self, BufRead, BufReader, ErrorKind, Read};

use flate2::bufread::GzDecoder;

use super::Stream;
use super::zstd_frames::FrameText;

const BUFFER_BYTES: usize = 1 << 17;

pub fn gzip(stream: Stream<'_>) -> Stream<'_> {
    let inner = GzipMembers(Some(GzDecoder::new(BufReader::with_capacity(BUFFER_BYTES, stream))));
    in_users_terms(inner, "gzip")
}

pub fn zstd(stream: Stream<'_>) -> Stream<'_> {
    in_users_terms(FrameText::new(stream), "zstd")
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

/// Puts a decompressor's error in the user's terms. `kind` names the compression.
pub fn explained(error: io::Error, kind: &str) -> io::Error {
    let cause = match error.kind() {
        ErrorKind::WouldBlock | ErrorKind::Interrupted => return error,
        _ if error.raw_os_error().is_some() => return error,
        ErrorKind::UnexpectedEof => "is cut off".into(),
        _ if error.to_string().contains("too much memory") => {
            "needs a window of over 128 MiB; pipe it through `zstd -d --long=31`".into()
        }
        _ => format!("does not unpack ({error})"),
    };
    io::Error::new(error.kind(), format!("the {kind} archive {cause}"))
}

/// A decompressor whose errors are [`explained`].
pub fn in_users_terms<'a>(inner: impl Read + Send + 'a, kind: &'static str) -> Stream<'a> {
    struct Explained<R>(R, &'static str);

    impl<R: Read> Read for Explained<R> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.read(buffer).map_err(|error| explained(error, self.1))
        }
    }
    Box::new(Explained(inner, kind))
}
