//! Messages over a socket that never blocks: four bytes of length, then MessagePack.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;

use serde::Serialize;
use serde::de::DeserializeOwned;

/// The most bytes in one message.
pub const MESSAGE_BYTES: usize = 64 << 20;
/// The most bytes read in one call, so that a peer that floods cannot hold up a frame.
const GULP_BYTES: usize = 1 << 20;
const LENGTH_BYTES: usize = 4;

/// One end of a link. No method waits.
#[derive(Debug)]
pub struct Connection {
    stream: TcpStream,
    /// What has come of the next message. It grows with what arrives, not with what is claimed.
    inbox: Vec<u8>,
    outbox: VecDeque<u8>,
}

impl Connection {
    pub(super) fn new(stream: TcpStream) -> io::Result<Self> {
        stream.set_nonblocking(true)?;
        stream.set_nodelay(true)?;
        Ok(Self { stream, inbox: Vec::new(), outbox: VecDeque::new() })
    }

    /// Sends what the socket takes of `message`, and keeps the rest for [`flush`](Self::flush).
    pub fn send(&mut self, message: &impl Serialize) -> io::Result<()> {
        let bytes = rmp_serde::to_vec(message).map_err(io::Error::other)?;
        if bytes.len() > MESSAGE_BYTES {
            return Err(too_large(bytes.len(), MESSAGE_BYTES));
        }
        self.outbox.extend((bytes.len() as u32).to_be_bytes());
        self.outbox.extend(&bytes);
        self.flush().map(drop)
    }

    /// True if nothing is left to send.
    pub fn flush(&mut self) -> io::Result<bool> {
        while !self.outbox.is_empty() {
            match self.stream.write(self.outbox.as_slices().0) {
                Ok(0) => return Err(ErrorKind::WriteZero.into()),
                Ok(written) => drop(self.outbox.drain(..written)),
                Err(error) if is_transient(&error) => return Ok(false),
                Err(error) => return Err(error),
            }
        }
        Ok(true)
    }

    /// The next message, if all of it has come. After an error the connection is of no more use.
    pub fn receive<T: DeserializeOwned>(&mut self, most_bytes: usize) -> io::Result<Option<T>> {
        if !self.fill(LENGTH_BYTES)? {
            return Ok(None);
        }
        let length = self.inbox.first_chunk().map_or(0, |&length| u32::from_be_bytes(length) as usize);
        if length > most_bytes {
            return Err(too_large(length, most_bytes));
        }
        if !self.fill(LENGTH_BYTES + length)? {
            return Ok(None);
        }
        let message = rmp_serde::from_slice(&std::mem::take(&mut self.inbox)[LENGTH_BYTES..]);
        message.map(Some).map_err(garbled)
    }

    /// True once the inbox has `length` bytes.
    fn fill(&mut self, length: usize) -> io::Result<bool> {
        let wanted = length.saturating_sub(self.inbox.len()).min(GULP_BYTES);
        match (&self.stream).take(wanted as u64).read_to_end(&mut self.inbox) {
            Ok(read) if read < wanted => Err(ErrorKind::UnexpectedEof.into()),
            Err(error) if !is_transient(&error) => Err(error),
            _ => Ok(self.inbox.len() >= length),
        }
    }
}

fn is_transient(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}

fn too_large(bytes: usize, most: usize) -> io::Error {
    let message = format!("a message of {bytes} bytes is past the link's limit of {most}");
    io::Error::new(ErrorKind::FileTooLarge, message)
}

pub(super) fn garbled(cause: impl std::fmt::Display) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, format!("a message is garbled: {cause}"))
}
