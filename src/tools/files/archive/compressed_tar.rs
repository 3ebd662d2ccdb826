//! Reads the members of a compressed tar file in the order of their names.
//!
//! Such a file can only be unpacked from its start. Where the members lie in that order, one pass
//! serves them all, and collects a few at a time for the threads to share. Where they do not, starting
//! again for each would take quadratic time, so they are first unpacked to a temporary file.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crate::suite::input::Stream;
use crate::suite::input::decode::decompressed;
use crate::tools::files::plain_file::ReadAt;

/// Seeking to an absurd offset fails with a code of the system's too, but the file gave the offset.
pub fn is_systems(error: &io::Error) -> bool {
    error.raw_os_error().is_some() && error.kind() != io::ErrorKind::InvalidInput
}

/// One pass collects this much. Twice as much may be held, since threads read at different places.
const READ_AHEAD_BYTES: u64 = 12 << 20;

pub struct CompressedTar {
    path: Arc<Path>,
    /// Where each member lies in the unpacked file, in the order that they will be asked for.
    members: Vec<Range<u64>>,
    read_ahead: Mutex<HashMap<usize, Vec<u8>>>,
    /// The latest pass, and its offset.
    idle: Mutex<Option<(Stream<'static>, u64)>>,
    /// Only for members that are out of order, and too many to collect at once.
    spool: Option<OnceLock<Result<Arc<File>, String>>>,
}

impl CompressedTar {
    pub fn new(path: Arc<Path>, members: Vec<Range<u64>>) -> Self {
        let is_in_order = members.is_sorted_by(|one, next| one.end <= next.start);
        let bytes = members
            .iter()
            .fold(0, |sum: u64, member| sum.saturating_add(member.end - member.start));
        let spool = (!is_in_order && bytes > READ_AHEAD_BYTES).then(OnceLock::new);
        Self { path, members, read_ahead: Mutex::default(), idle: Mutex::default(), spool }
    }

    pub fn open(self: &Arc<Self>, index: usize) -> io::Result<Stream<'static>> {
        let size = |index: usize| self.members[index].end - self.members[index].start;
        if let Some(spool) = &self.spool {
            let unpacked = spool.get_or_init(|| {
                let no_room = |error| {
                    format!("the archive cannot be unpacked to the temporary folder: {error}")
                };
                self.unpack_to_temporary_file().map(Arc::new).map_err(no_room)
            });
            let file = unpacked.clone().map_err(io::Error::other)?;
            return Ok(Box::new(ReadAt(file, self.members[index].start).take(size(index))));
        } else if size(index) > READ_AHEAD_BYTES {
            return Ok(Box::new(self.pass_over(index)?));
        }
        let mut held = self.read_ahead.lock().unwrap_or_else(PoisonError::into_inner);
        if !held.contains_key(&index) {
            if held.values().map(|bytes| bytes.len() as u64).sum::<u64>() > READ_AHEAD_BYTES {
                held.clear();
            }
            let mut total = 0;
            let fits = |&next: &usize| {
                total += size(next);
                total <= READ_AHEAD_BYTES && !held.contains_key(&next)
            };
            let mut wanted: Vec<_> = (index..self.members.len()).take_while(fits).collect();
            wanted.sort_by_key(|&next| self.members[next].start);
            for next in wanted {
                let mut bytes = Vec::with_capacity(size(next) as usize);
                // A member that is cut off stays short, and is refused when it is read.
                let read = self.pass_over(next)?.read_to_end(&mut bytes);
                read.err().filter(is_systems).map_or(Ok(()), Err)?;
                held.insert(next, bytes);
            }
        }
        Ok(Box::new(Cursor::new(held.remove(&index).unwrap_or_default())))
    }

    /// Each member keeps its offset. What lies between them is never written, and takes no room.
    fn unpack_to_temporary_file(self: &Arc<Self>) -> io::Result<File> {
        let mut file = tempfile::tempfile()?;
        let mut order = Vec::from_iter(0..self.members.len());
        order.sort_by_key(|&index| self.members[index].start);
        order.dedup_by_key(|index| self.members[*index].start);
        for index in order {
            file.seek(SeekFrom::Start(self.members[index].start))?;
            let copied = self.pass_over(index).and_then(|mut it| io::copy(&mut it, &mut file));
            match copied {
                Err(error) if is_systems(&error) => return Err(error),
                // A member that is cut off stays short, and is refused when it is read.
                Err(_) => break,
                Ok(_) => {}
            }
        }
        Ok(file)
    }

    fn pass_over(self: &Arc<Self>, index: usize) -> io::Result<Pass> {
        let Range { start, end } = self.members[index];
        let idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner).take();
        let (mut stream, offset) = match idle.filter(|&(_, offset)| offset <= start) {
            Some(idle) => idle,
            None => (decompressed(Box::new(File::open(&self.path)?))?.1, 0),
        };
        io::copy(&mut (&mut stream).take(start - offset), &mut io::sink())?;
        Ok(Pass { tar: self.clone(), stream: stream.take(end - start), end })
    }
}

/// Reads one member, and then leaves its stream for the next.
struct Pass {
    tar: Arc<CompressedTar>,
    stream: io::Take<Stream<'static>>,
    end: u64,
}

impl Read for Pass {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.stream.read(buffer)
    }
}

impl Drop for Pass {
    fn drop(&mut self) {
        let offset = self.end - self.stream.limit();
        let stream = std::mem::replace(self.stream.get_mut(), Box::new(io::empty()));
        *self.tar.idle.lock().unwrap_or_else(PoisonError::into_inner) = Some((stream, offset));
    }
}
