//! Where the blocks of one input come from.

use std::io;

use super::ordered::Next;
use crate::suite::input::Stream;
use crate::suite::input::decode::fill;
use crate::suite::input::pause::is_pause;
use crate::suite::input::stitch::Ending;

/// A block as read, before it is stitched to its neighbours.
pub struct Block {
    pub length: usize,
    pub ending: Ending,
    /// What stopped reading for good.
    pub failure: Option<std::sync::Arc<io::Error>>,
}

impl Block {
    pub fn failed(length: usize, error: io::Error) -> Self {
        Self { length, ending: Ending::Paused, failure: Some(error.into()) }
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

    /// What the thread that read this block should expect after it.
    pub fn next(&self) -> Next {
        match self.ending {
            _ if self.failure.is_some() => Next::Nothing,
            Ending::Full => Next::More,
            Ending::Paused => Next::MoreAfterDelivery,
            Ending::EndOfInput => Next::Nothing,
        }
    }
}

/// A file that another process may change while it is judged.
pub trait ChangeableFile: Sync {
    /// Fails if the file's size or its time of modification is not what it was at the start.
    fn check_unchanged(&self) -> io::Result<()>;
}

/// Reading a block has two steps, so that a file can be read by all threads at once.
pub trait BlockSource: Send {
    /// What the first step leaves for the second.
    type Claim: Send;

    /// Runs on one thread at a time, for each block in order. If all the earlier ones filled their
    /// buffers, it starts at `offset`.
    fn claim(&mut self, offset: u64, buffer: &mut [u8]) -> (Self::Claim, Next);

    /// How much room the second step needs, if that may be more than the usual size of a block.
    fn bytes_needed(_claim: &Self::Claim) -> usize {
        0
    }

    /// Runs in parallel, and leaves the block's text in `buffer`.
    fn complete(claim: Self::Claim, buffer: &mut [u8]) -> Block;
}

/// A stream has to be read in turn. One that could not be opened gives a single, failed block.
impl BlockSource for io::Result<Stream<'_>> {
    type Claim = Block;

    fn claim(&mut self, _offset: u64, buffer: &mut [u8]) -> (Block, Next) {
        let block = match self {
            Ok(stream) => Block::read(stream, buffer),
            Err(error) => Block::failed(0, std::mem::replace(error, error.kind().into())),
        };
        let next = block.next();
        (block, next)
    }

    fn complete(block: Block, _buffer: &mut [u8]) -> Block {
        block
    }
}
