//! One end of a debug link, which sends and receives raw length-prefixed messages over loopback in this process.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::time::Duration;

use serde_json::Value;
use sortie::Engine;
use sortie::tools::link::{Announcement, announcements_folder, state_folder};

use crate::Game;

pub struct Wire(TcpStream);

impl Wire {
    pub fn new(stream: TcpStream) -> Self {
        stream.set_nodelay(true).unwrap();
        // With the default linger time, closed connections would soon use up every port.
        socket2::SockRef::from(&stream).set_linger(Some(Duration::ZERO)).unwrap();
        Self(stream)
    }

    /// Attaches to `engine` as an editor, and returns the game's announcement too.
    pub fn attach(engine: &mut Engine<Game>) -> (Self, Value) {
        let name = format!("fuzz {}", std::process::id());
        engine.listen(&name).unwrap();
        let games = Announcement::read_all(&announcements_folder(state_folder().as_deref()).unwrap());
        let game = serde_json::to_value(games.iter().find(|game| game.name == name).unwrap()).unwrap();
        let port = game["port"].as_u64().unwrap() as u16;
        let mut wire = Self::new(TcpStream::connect((Ipv4Addr::LOCALHOST, port)).unwrap());
        wire.send(&rmp_serde::to_vec(&(&game["version"], &game["token"])).unwrap());
        (wire, game)
    }

    pub fn send(&mut self, message: &[u8]) {
        _ = self.0.write_all(&[&(message.len() as u32).to_be_bytes(), message].concat());
    }

    pub fn receive(&mut self) -> Vec<u8> {
        let mut length = [0; 4];
        self.0.read_exact(&mut length).unwrap();
        let mut message = vec![0; u32::from_be_bytes(length) as usize];
        self.0.read_exact(&mut message).unwrap();
        message
    }
}
