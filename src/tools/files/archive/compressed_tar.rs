//! Reads the members of a compressed tar file in any order.
//!
//! Such a file can be decompressed only from its start, and starting again for each member would take
//! quadratic time. So the members that are wanted go to a temporary file, when the first is opened.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use crate::suite::input::Stream;
use crate::suite::input::decode::decompressed;
use crate::tools::files::plain_file::ReadAt;

/// Seeking to an absurd offset fails with a code of the system's too, but the file gave the offset.
pub fn is_systems(error: &io::Error) -> bool {
    error.raw_os_error().is_some() && error.kind() != io::ErrorKind::InvalidInput
}

pub struct CompressedTar {
    path: Arc<Path>,
    /// Where each member lies in the tar, in order.
    members: Vec<Range<u64>>,
    copy: OnceLock<Result<Arc<File>, String>>,
}

impl CompressedTar {
    pub fn new(path: Arc<Path>, mut members: Vec<Range<u64>>) -> Self {
        members.sort_by_key(|member| member.start);
        members.dedup();
        Self { path, members, copy: OnceLock::new() }
    }

    pub fn open(&self, offset: u64, size: u64) -> io::Result<Stream<'static>> {
        let no_room =
            |error| format!("the archive cannot be extracted to the temporary folder: {error}");
        let copy = self.copy.get_or_init(|| self.copy_members().map(Arc::new).map_err(no_room));
        Ok(Box::new(ReadAt(copy.clone().map_err(io::Error::other)?, offset).take(size)))
    }

    /// Each member keeps its offset. What lies between them is never written, and takes no room.
    fn copy_members(&self) -> io::Result<File> {
        let mut copy = tempfile::tempfile()?;
        let (_, mut tar) = decompressed(Box::new(File::open(&self.path)?))?;
        let mut offset = 0;
        let copied = self.members.iter().try_for_each(|member| {
            io::copy(&mut (&mut tar).take(member.start - offset), &mut io::sink())?;
            copy.seek(SeekFrom::Start(member.start))?;
            offset = member.end;
            io::copy(&mut (&mut tar).take(member.end - member.start), &mut copy).map(drop)
        });
        // A member that is cut off stays short, and is refused when it is read.
        copied.err().filter(is_systems).map_or(Ok(copy), Err)
    }
}
