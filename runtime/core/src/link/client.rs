//! The editor's side of a link. Nothing that the game sends is trusted.

use std::io;
use std::net::{Ipv4Addr, TcpStream};
use std::sync::Arc;
use std::time::Duration;

use serde::de::DeserializeOwned;

use super::announcement::Announcement;
use super::connection::{Connection, MESSAGE_BYTES, garbled};
use super::inspect::Watched;
use super::messages::{
    Answer, GameState, Hello, Request, SentOutline, SentTrace, SentUpdate, SentWatched, VERSION,
    version_clash,
};
use crate::{HaltCause, Happening, Manifest, Outline, Source, Trace};

const CONNECT_WITHIN: Duration = Duration::from_secs(1);

/// A connection to a game. Only [`connect`](Self::connect) can wait, and only briefly.
#[derive(Debug)]
pub struct Client {
    connection: Connection,
    manifest: Option<Manifest>,
    outlines: Vec<Arc<Outline>>,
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
        if game.version != VERSION {
            return Err(io::Error::other(version_clash(game.version, VERSION)));
        }
        let stream = TcpStream::connect_timeout(&(Ipv4Addr::LOCALHOST, game.port).into(), CONNECT_WITHIN)?;
        let mut connection = Connection::new(stream)?;
        connection.send(&Hello { version: VERSION, token: game.token.clone() })?;
        Ok(Self { connection, manifest: None, outlines: Vec::new() })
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

    fn unpack(&mut self, SentUpdate { state, outlines, watched, traces }: SentUpdate) -> io::Result<Update> {
        let outlines = outlines.into_iter().map(|sent| match sent {
            SentOutline::New(outline) => Some(outline).filter(|outline| is_in_preorder(outline)),
            SentOutline::Known(index) => self.outlines.get(index).cloned(),
        });
        self.outlines = outlines.collect::<Option<_>>().ok_or_else(|| garbled("an outline is unsound"))?;
        let watched = watched.map(|SentWatched { agent, outline, running, vars, lists }| {
            let outline = self.outline_with(outline, running.iter().copied())?;
            io::Result::Ok(Watched { agent, outline, running, vars, lists })
        });
        let traces =
            traces.into_iter().map(|trace| {
                let SentTrace {
                    agent,
                    time,
                    outline,
                    halted_by_reload,
                    events,
                    vars,
                    hits,
                    lists,
                    fates,
                    facts,
                } = trace;
                let nodes = events.iter().flat_map(|event| match event.what {
                    Happening::Halt(HaltCause::Node(cause)) => [event.node, cause],
                    _ => [event.node; 2],
                });
                let outline = self.outline_with(outline, nodes)?;
                Ok(Trace { agent, time, outline, halted_by_reload, events, vars, hits, lists, fates, facts })
            });
        Ok(Update { state, watched: watched.transpose()?, traces: traces.collect::<io::Result<_>>()? })
    }

    fn outline_with(&self, index: usize, mut nodes: impl Iterator<Item = usize>) -> io::Result<Arc<Outline>> {
        let outline = self.outlines.get(index).filter(|outline| nodes.all(|node| node < outline.nodes.len()));
        outline.cloned().ok_or_else(|| garbled("a node is not in its tree"))
    }
}

fn is_in_preorder(outline: &Outline) -> bool {
    outline.nodes.iter().enumerate().all(|(index, node)| node.parent.is_none_or(|parent| parent < index))
}
