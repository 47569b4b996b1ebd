//! `sortie lsp`: the language server.
//!
//! One thread reads messages, one answers them in order, and one checks whole folders. So a keystroke
//! waits only for the check of its own file.

mod assist;
mod client;
mod diagnostics;
mod names;
mod outline;
mod positions;
mod rename;
mod server;
mod workspace;

use std::io::{self, ErrorKind};
use std::sync::mpsc::{self, Sender};
use std::thread;

use clap::Args;
use lsp_server::Message;

use self::diagnostics::Report;
use self::server::Server;
use sortie_sim::command::BuiltIn;
use sortie_sim::command::console::{CommandResult, tell};
use sortie_sim::command::flags::FolderFlags;

/// The flags of `sortie lsp`.
#[derive(Args)]
pub struct Lsp {
    #[command(flatten)]
    folder: FolderFlags,
    /// Some clients add this, and there is no other way to talk.
    #[arg(long = "stdio", hide = true)]
    _stdio: bool,
}

/// What the server waits for.
enum Event {
    Message(Message),
    Checked(Report),
    InputClosed,
}

impl Lsp {
    /// Serves one client over standard input and output, until it exits.
    pub fn run(self, built_in: &BuiltIn) -> CommandResult {
        let finder = self.folder.finder(built_in);
        if finder.given().is_some() {
            finder.default_folder()?;
        }
        let (sender, events) = mpsc::channel();
        let mut server = Server::new(finder, sender.clone());
        thread::spawn(move || read_messages(&sender));
        loop {
            // Checks wait until all that has been typed is taken in.
            let event = match events.try_recv() {
                Ok(event) => Some(event),
                Err(_) => events.recv_timeout(server.catch_up()?).ok(),
            };
            match event {
                Some(Event::Message(Message::Request(request))) => server.answer(request)?,
                Some(Event::Message(Message::Notification(note))) if note.method == "exit" => break,
                Some(Event::Message(Message::Notification(note))) => server.heed(note),
                Some(Event::Checked(report)) => server.take(report),
                Some(Event::InputClosed) => break,
                Some(Event::Message(Message::Response(_))) | None => {}
            }
        }
        server.exit()
    }
}

fn read_messages(events: &Sender<Event>) {
    let mut input = io::stdin().lock();
    loop {
        match Message::read(&mut input) {
            Ok(Some(message)) => _ = events.send(Event::Message(message)),
            Err(cause) if cause.kind() == ErrorKind::InvalidData => {
                tell(format_args!("warning: a message cannot be read, and is passed over: {cause}"));
            }
            Ok(None) | Err(_) => break,
        }
    }
    _ = events.send(Event::InputClosed);
}
