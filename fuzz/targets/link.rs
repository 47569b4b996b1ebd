//! Fuzzes the debug link. An even first byte sends the messages to a game, and an odd first byte to an editor. The
//! bytes `ff ff ff` end each message.

#![no_main]

use std::net::{Ipv4Addr, TcpListener};
use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use serde_json::{Value, json};
use sortie::tools::link::Client;
use sortie_fuzz::wire::Wire;
use sortie_fuzz::{SQUAD, engine, play, squad};

fn to_game(messages: Vec<&[u8]>) {
    let mut game = squad(SQUAD);
    let (mut editor, _) = Wire::attach(&mut game);
    for message in messages {
        editor.send(message);
        _ = game.update();
        play(&mut game, 1);
    }
}

/// A stand-in for a game, and its announcement.
static GAME: LazyLock<(TcpListener, Value)> = LazyLock::new(|| {
    let (listener, (_, mut game)) =
        (TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap(), Wire::attach(&mut engine()));
    game["port"] = json!(listener.local_addr().unwrap().port());
    (listener, game)
});

fn to_editor(messages: Vec<&[u8]>) -> Option<()> {
    let mut editor = Client::connect(&serde_json::from_value(GAME.1.clone()).unwrap()).unwrap();
    let mut game = Wire::new(GAME.0.accept().unwrap().0);
    for message in messages {
        game.send(message);
        for trace in editor.receive().ok()?.into_iter().flat_map(|update| update.traces) {
            assert!(trace.events.iter().all(|event| event.node < trace.outline.nodes.len()));
        }
    }
    Some(())
}

fuzz_target!(|bytes: &[u8]| {
    let Some((side, mut rest)) = bytes.split_first() else { return };
    let mut messages = Vec::new();
    while let Some(end) = rest.windows(3).position(|gap| gap == [0xff; 3]).filter(|_| messages.len() < 16) {
        messages.push(&rest[..end]);
        rest = &rest[end + 3..];
    }
    if side % 2 == 0 { to_game(messages) } else { _ = to_editor(messages) }
});
