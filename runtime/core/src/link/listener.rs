//! Lets in an editor that has the token, and nobody else.

use std::collections::VecDeque;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;

use super::announcement::{Announcement, Posted};
use super::connection::Connection;
use super::messages::{Answer, Hello, VERSION, version_clash};

/// Callers that have yet to say hello. One more turns away the one that has waited longest.
const MOST_CALLERS: usize = 8;
const HELLO_BYTES: usize = 1024;

/// A port on loopback, with an announcement that tells the user's own programs how to get in.
pub struct Listener {
    /// First, so that it is taken down before the port closes.
    pub(super) posted: Posted,
    listener: TcpListener,
    token: String,
    callers: VecDeque<Connection>,
}

impl Listener {
    /// Opens a port, and announces it in `folder` under `name`.
    pub fn open(name: &str, folder: &Path) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        listener.set_nonblocking(true)?;
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(|cause| io::Error::other(cause.to_string()))?;
        let token = format!("{:032x}", u128::from_le_bytes(secret));
        let port = listener.local_addr()?.port();
        let announcement = Announcement { name: name.to_owned(), version: VERSION, port, token };
        let posted = announcement.post(folder)?;
        Ok(Self { posted, listener, token: announcement.token, callers: VecDeque::new() })
    }

    /// A caller that has proved itself, unless the game `is_taken` by another.
    pub fn admit(&mut self, is_taken: bool) -> Option<Connection> {
        if let Ok(connection) = self.listener.accept().and_then(|(stream, _)| Connection::new(stream)) {
            if self.callers.len() == MOST_CALLERS {
                self.callers.pop_front();
            }
            self.callers.push_back(connection);
        }
        for _ in 0..self.callers.len() {
            let mut connection = self.callers.pop_front()?;
            match connection.receive::<Hello>(HELLO_BYTES) {
                Ok(None) => self.callers.push_back(connection),
                Ok(Some(hello)) => match self.refusal(&hello, is_taken) {
                    None => return Some(connection),
                    Some(reason) => drop(connection.send(&Answer::<()>::Err(reason))),
                },
                Err(_) => {}
            }
        }
        None
    }

    fn refusal(&self, hello: &Hello, is_taken: bool) -> Option<String> {
        if !is_same_secret(&hello.token, &self.token) {
            Some("the token is wrong".to_owned())
        } else if hello.version != VERSION {
            Some(version_clash(VERSION, hello.version))
        } else {
            is_taken.then(|| "another editor is attached".to_owned())
        }
    }
}

/// Takes as long wherever the two differ.
fn is_same_secret(a: &str, b: &str) -> bool {
    let difference = std::iter::zip(a.bytes(), b.bytes()).fold(0, |all, (a, b)| all | (a ^ b));
    a.len() == b.len() && std::hint::black_box(difference) == 0
}
