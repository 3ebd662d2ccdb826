//! Where the blocks of one input come from.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Seek};

use crate::input::decode::{Form, Stream, fill};
use crate::input::pause::is_pause;
use crate::input::source::{Source, text_of};
use crate::input::stitch::Ending;

/// A block as read, before it is stitched to its neighbours.
pub struct Block {
    pub length: usize,
    pub ending: Ending,
    /// What stopped reading for good.
    pub failure: Option<io::Error>,
}

impl Block {
    pub fn failed(length: usize, error: io::Error) -> Self {
        Self { length, ending: Ending::Paused, failure: Some(error) }
    }

    pub fn read(stream: &mut Stream<'_>, buffer: &mut [u8]) -> Self {
        let (length, outcome) = fill(stream, buffer);
        let ending = match outcome {
            Ok(()) if length == buffer.len() => Ending::Full,
            Ok(()) => Ending::EndOfInput,
            Err(error) if is_pause(&error) => Ending::Paused,
            Err(error) => return Self::failed(length, error),
        };
        Self { length, ending, failure: None }
    }

    /// Takes a file in one system call, if it is plain text of the `size` expected and fits.
    /// Otherwise the file is left at its start.
    pub fn whole(file: &mut File, size: u64, buffer: &mut [u8]) -> io::Result<Option<Self>> {
        if size == 0 || size >= buffer.len() as u64 {
            return Ok(None);
        }
        let length = file.read(buffer)?;
        if length as u64 == size && Form::of(&buffer[..length]) == Form::Plain {
            return Ok(Some(Self { length, ending: Ending::EndOfInput, failure: None }));
        }
        file.rewind().map(|()| None)
    }

    pub fn is_last(&self) -> bool {
        self.ending == Ending::EndOfInput || self.failure.is_some()
    }
}

pub enum BlockSource<'a> {
    /// Read by one thread at a time.
    Stream { stream: Stream<'a>, is_terminal: bool },
    /// Read by all threads at once, which keeps the kernel's copying out of the serial share.
    Plain(PlainFile),
}

impl BlockSource<'_> {
    pub fn open(source: &Source) -> io::Result<Self> {
        Ok(match PlainFile::recognise(source.open()?)? {
            Ok(plain) => Self::Plain(plain),
            Err(file) => Self::Stream { is_terminal: file.is_terminal(), stream: text_of(file)? },
        })
    }
}

/// An ordinary file that needs no decoding.
pub struct PlainFile {
    file: File,
    start: u64,
    pub length: u64,
}

impl PlainFile {
    #[cfg(unix)]
    fn recognise(mut file: File) -> io::Result<Result<Self, File>> {
        use std::io::SeekFrom;
        use std::os::unix::fs::FileExt;

        use crate::input::decode::SIGNATURE_BYTES;

        let metadata = file.metadata()?;
        // Files that the kernel makes up on demand claim to have a page or nothing.
        if !metadata.is_file() || metadata.len() <= 1 << 16 {
            return Ok(Err(file));
        }
        let (start, mut signature) = (file.stream_position()?, [0; SIGNATURE_BYTES]);
        if file.read_exact_at(&mut signature, start).is_err() || Form::of(&signature) != Form::Plain
        {
            return Ok(Err(file));
        }
        // Whoever shares standard input with us should find it consumed.
        let length = file.seek(SeekFrom::End(0))?.saturating_sub(start);
        Ok(Ok(Self { file, start, length }))
    }

    #[cfg(not(unix))]
    fn recognise(file: File) -> io::Result<Result<Self, File>> {
        Ok(Err(file))
    }

    /// Reads block `number`, where blocks are as long as `buffer`.
    pub fn read(&self, number: u64, buffer: &mut [u8]) -> Block {
        let offset = number * buffer.len() as u64;
        let remaining = self.length - offset;
        let ending =
            if remaining > buffer.len() as u64 { Ending::Full } else { Ending::EndOfInput };
        let wanted = remaining.min(buffer.len() as u64) as usize;
        match fill(&mut ReadAt(&self.file, self.start + offset), &mut buffer[..wanted]) {
            (length, Ok(())) if length == wanted => Block { length, ending, failure: None },
            (length, Ok(())) => {
                Block::failed(length, io::Error::other("the file shrank while it was read"))
            }
            (length, Err(error)) => Block::failed(length, error),
        }
    }
}

struct ReadAt<'a>(&'a File, u64);

impl Read for ReadAt<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        #[cfg(unix)]
        let length = std::os::unix::fs::FileExt::read_at(self.0, buffer, self.1)?;
        #[cfg(windows)]
        let length = std::os::windows::fs::FileExt::seek_read(self.0, buffer, self.1)?;
        self.1 += length as u64;
        Ok(length)
    }
}
