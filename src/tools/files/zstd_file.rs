//! A zstd file whose frames are decompressed by the threads that judge them.

use std::fs::File;
use std::io::{self, Seek};

use super::plain_file::ReadAt;
use crate::suite::input::Stream;
use crate::suite::input::decode::decompressed;
use crate::suite::input::decompress::{explained, in_users_terms};
use crate::suite::input::file_format::FileFormat;
use crate::suite::input::stitch::Ending;
use crate::suite::input::zstd_frames::{Frame, Frames, Part};
use crate::suite::pipeline::block_source::{Block, BlockSource};
use crate::suite::pipeline::ordered::Next;

pub struct ZstdFile {
    frames: Frames<'static>,
    /// What follows the last frame that had a length before it.
    rest: Option<io::Result<Stream<'static>>>,
}

impl ZstdFile {
    /// Takes over the rest of `file` if that is zstd with plain text inside. Only on Unix does
    /// reading at an offset leave a file's position alone.
    pub fn recognise(file: &mut File) -> Option<Self> {
        if !cfg!(unix) || !file.metadata().ok()?.is_file() {
            return None;
        }
        let start = file.stream_position().ok()?;
        let mut signature = [0; 4];
        io::Read::read_exact(&mut ReadAt(&*file, start), &mut signature).ok()?;
        let inside = || Some(decompressed(Box::new(ReadAt(&*file, start))).ok()?.0);
        if FileFormat::of(&signature) != FileFormat::Zstd || inside()? != FileFormat::Plain {
            return None;
        }
        Some(Self { frames: Frames::new(Box::new(file.try_clone().ok()?)), rest: None })
    }
}

pub enum Claim {
    Frames(Vec<Frame>),
    Decompressed(Block),
}

impl BlockSource for ZstdFile {
    type Claim = Claim;

    /// Small frames share a block, so that the lane engine has enough games of each size.
    fn claim(&mut self, offset: u64, buffer: &mut [u8]) -> (Claim, Next) {
        let mut frames = Vec::new();
        let mut text_bytes = 0;
        while self.rest.is_none() && 2 * text_bytes < buffer.len() {
            match self.frames.next_part() {
                Ok(Part::Frame(frame)) => {
                    // Even an empty frame takes up memory.
                    text_bytes += frame.most_text_bytes.max(frame.compressed_bytes());
                    frames.push(frame);
                }
                Ok(Part::Rest(rest)) => self.rest = Some(Ok(in_users_terms(rest, "zstd"))),
                Err(error) => self.rest = Some(Err(explained(error, "zstd"))),
            }
        }
        match &mut self.rest {
            Some(rest) if frames.is_empty() => {
                let (block, next) = rest.claim(offset, buffer);
                (Claim::Decompressed(block), next)
            }
            _ => (Claim::Frames(frames), Next::More),
        }
    }

    fn bytes_needed(claim: &Claim) -> usize {
        let Claim::Frames(frames) = claim else { return 0 };
        frames.iter().map(|frame| frame.most_text_bytes).sum()
    }

    fn complete(claim: Claim, buffer: &mut [u8]) -> Block {
        let frames = match claim {
            Claim::Frames(frames) => frames,
            Claim::Decompressed(block) => return block,
        };
        let mut length = 0;
        for frame in frames {
            match frame.decompress_to(&mut buffer[length..][..frame.most_text_bytes]) {
                Ok(more) => length += more,
                Err(error) => return Block::failed(length, explained(error, "zstd")),
            }
        }
        Block { length, ending: Ending::Full, failure: None }
    }
}
