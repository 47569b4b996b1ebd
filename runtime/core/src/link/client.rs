//! The editor's side of a link. Nothing that the game sends is trusted.

use std::io;

use serde::de::DeserializeOwned;

use super::announcement::Announcement;
use super::connection::{Connection, MESSAGE_BYTES, garbled};
use super::inspect::Watched;
use super::messages::{Answer, GameState, Request, SentUpdate};
use super::packing::Packer;
use crate::{Manifest, Source, Trace};

/// A connection to a game. Only [`connect`](Self::connect) can wait, and only briefly.
#[derive(Debug)]
pub struct Client {
    connection: Connection,
    manifest: Option<Manifest>,
    packer: Packer,
}

/// The answer to a [`Request::Poll`]. Every index in it is within its outline.
#[derive(Clone, Debug)]
pub struct Update {
    /// The game as a whole.
    pub state: GameState,
    /// The watched agent, unless it is gone.
    pub watched: Option<Watched>,
    /// Its ticks since the last update, or the last of them if they were very many.
    pub traces: Vec<Trace>,
}

impl Client {
    /// Calls on `game`, which answers in its next update.
    ///
    /// # Errors
    /// If it is of another release, or is not listening.
    pub fn connect(game: &Announcement) -> io::Result<Self> {
        Ok(Self { connection: game.connect()?, manifest: None, packer: Packer::default() })
    }

    /// The game's nodes, once it has let this client in. Send nothing before that.
    pub fn manifest(&self) -> Option<&Manifest> {
        self.manifest.as_ref()
    }

    /// Queues `request`. A game that hears nothing for five seconds drops its editor.
    ///
    /// # Errors
    /// If the game is gone, or the request is too large.
    pub fn send(&mut self, request: &Request) -> io::Result<()> {
        // Pings must not pile up for a game that has stopped reading.
        if matches!(request, Request::Ping) && !self.connection.flush()? {
            return Ok(());
        }
        self.connection.send(request)
    }

    /// An update, if one has come. Call it often: it also sends what is queued.
    ///
    /// # Errors
    /// If the game is gone, has refused, or talks nonsense. The client is then of no more use.
    pub fn receive(&mut self) -> io::Result<Option<Update>> {
        self.connection.flush()?;
        if self.manifest.is_some() {
            return self.answer()?.map(|update| self.unpack(update)).transpose();
        }
        if let Some(text) = self.answer::<String>()? {
            self.manifest = Some(Manifest::from_ron(&Source::new("manifest", text)).map_err(garbled)?);
        }
        Ok(None)
    }

    fn answer<T: DeserializeOwned>(&mut self) -> io::Result<Option<T>> {
        self.connection.receive::<Answer<T>>(MESSAGE_BYTES)?.transpose().map_err(io::Error::other)
    }

    fn unpack(&mut self, SentUpdate { state, packed }: SentUpdate) -> io::Result<Update> {
        let (watched, traces) = self.packer.unpack(packed)?;
        Ok(Update { state, watched, traces })
    }
}
