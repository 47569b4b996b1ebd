//! A game and an editor on one thread, taking turns: if either waited for the other, these would hang.

use std::io::Write;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::connection::{Connection, MESSAGE_BYTES};
use super::editor::{Announcement, Client, Request, Update};
use super::messages::{Answer, GameState, Hello, SentUpdate, VERSION};
use super::packing::{Packed, SentTrace};
use super::session::PATIENCE;
use crate::manifest::NoGame;
use crate::recording::Recording;
use crate::tools::AgentInput;
use crate::{AgentId, Breakpoint, Engine, Leaves, Manifest, Place, Sources, TreeCall, Trigger, Value};

const TREE: &str = r#"Tree(params: {"pause": 1}, vars: {"laps": 0},
    root: Sequence([Wait(seconds: Param("pause")), Add(var: Var("laps"), amount: 1)]))"#;

struct Game {
    engine: Engine<NoGame>,
    folder: TempDir,
    reports: Vec<String>,
}

impl Game {
    fn with_agents(count: usize) -> Self {
        let (mut engine, folder) = (Engine::new(Leaves::new()), TempDir::new().unwrap());
        assert!(!engine.load(&Sources::new().with("lap", TREE)).problems.has_errors());
        for index in 0..count {
            engine.spawn(TreeCall::new("lap").with("pause", 1.0 + index as f64 / 1e4)).unwrap();
        }
        engine.listen_in("laps", folder.path()).unwrap();
        Self { engine, folder, reports: Vec::new() }
    }

    fn frame(&mut self) {
        self.reports.extend(self.engine.update().map(|report| report.summary()));
        let agents: Vec<_> = self.engine.agents().map(|id| (id, ())).collect();
        self.engine.tick_all(agents, &(), 0.25);
    }

    fn until<T>(&mut self, mut found: impl FnMut(&mut Self) -> Option<T>) -> T {
        let began = Instant::now();
        loop {
            self.frame();
            if let Some(found) = found(self) {
                return found;
            }
            assert!(began.elapsed() < Duration::from_secs(60), "it never happened");
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    fn announcement(&self) -> Announcement {
        Announcement::read_all(self.folder.path()).remove(0)
    }

    fn call(&self) -> TcpStream {
        TcpStream::connect((Ipv4Addr::LOCALHOST, self.announcement().port)).unwrap()
    }

    fn attach(&mut self) -> Client {
        let mut client = Client::connect(&self.announcement()).unwrap();
        self.until(|_| client.receive().map(|_| client.manifest().map(drop)).unwrap());
        client
    }

    fn ask(&mut self, client: &mut Client, requests: impl IntoIterator<Item = Request>) -> Update {
        requests.into_iter().chain([Request::Poll]).for_each(|request| client.send(&request).unwrap());
        self.until(|_| client.receive().unwrap())
    }

    fn first(&self) -> AgentId {
        self.engine.agents().next().unwrap()
    }

    fn refusal(&mut self, hello: Hello) -> String {
        let mut connection = Connection::new(self.call()).unwrap();
        connection.send(&hello).unwrap();
        self.until(|_| connection.receive::<Answer<String>>(MESSAGE_BYTES).unwrap()).unwrap_err()
    }
}

fn on_lap(text: &str) -> Breakpoint {
    Breakpoint::new(Place { tree: "lap".into(), offset: text.find("Add").unwrap() }, Trigger::Success, None)
}

#[test]
fn breakpoint_set_before_the_spawn_survives_a_reload_and_pauses_the_agents() {
    let (mut game, edited) = (Game::with_agents(0), format!("// Longer.\n{}", TREE.replace("t: 1", "t: 5")));
    let mut client = game.attach();
    let update = game.ask(&mut client, [Request::Toggle(on_lap(TREE))]);
    assert_eq!(update.state.trees.unwrap().get("lap").unwrap().text(), TREE);
    // The second is nothing new, as when the game has also seen the saved file.
    game.ask(&mut client, [(); 2].map(|()| Request::Load(Sources::new().with("lap", &edited))));
    assert_eq!(game.reports, ["reloaded lap: 0 agents went on, 0 tasks halted"]);
    let agent = game.engine.spawn("lap").unwrap();
    game.until(|game| game.engine.is_paused().then_some(()));
    (0..20).for_each(|_| game.frame());
    (0..20).for_each(|_| assert!(game.engine.tick(agent, (), &(), 1.0).is_some()));
    let update = game.ask(&mut client, []);
    assert_eq!(update.traces.last().unwrap().hits, [on_lap(&edited)]);
    assert_eq!(update.watched.unwrap().vars, [("laps".to_owned(), Value::Number(5.0))]);
}

#[test]
fn step_waits_for_a_frame_with_ticks_and_runs_only_that() {
    let mut game = Game::with_agents(1);
    let mut client = game.attach();
    game.ask(&mut client, [Request::Pause, Request::Watch(game.first())]);
    client.send(&Request::Step).unwrap();
    while game.engine.is_paused() {
        _ = game.engine.update();
    }
    (0..5).for_each(|_| drop(game.engine.update()));
    game.engine.tick(game.first(), (), &(), 0.25);
    (0..5).for_each(|_| game.frame());
    assert_eq!(game.ask(&mut client, []).traces.len(), 1);
}

#[test]
fn var_edits_arrive_even_if_not_finite_and_mistakes_are_reported() {
    let mut game = Game::with_agents(1);
    let (mut client, agent) = (game.attach(), game.first());
    let set =
        |name: &str| Request::Tell(agent, AgentInput::SetVar(name.to_owned(), Value::Number(f64::INFINITY)));
    let update = game.ask(&mut client, [Request::Watch(agent), set("laps"), set("lap")]);
    assert_eq!(update.watched.unwrap().vars[0].1, Value::Number(f64::INFINITY));
    assert_eq!(update.state.report.unwrap(), "unknown var `lap`; did you mean `laps`?");
}

#[test]
fn game_goes_on_when_its_editor_vanishes_or_falls_silent() {
    let mut game = Game::with_agents(1);
    for is_killed in [true, false] {
        let mut client = game.attach();
        let began = Instant::now();
        game.ask(&mut client, [Request::Pause, Request::Toggle(on_lap(TREE))]);
        assert!(game.engine.is_paused());
        let _stalled = (!is_killed).then_some(client);
        game.until(|game| (!game.engine.is_paused()).then_some(()));
        assert!(is_killed || began.elapsed() >= PATIENCE);
        assert_eq!(game.engine.breakpoints(), []);
    }
}

#[test]
fn traffic_does_not_grow_with_the_crowd() {
    let bytes = |agents| {
        let mut game = Game::with_agents(agents);
        let mut client = game.attach();
        game.ask(&mut client, [Request::Pause, Request::Watch(game.first()), Request::Profile(true)]);
        client.send(&Request::Step).unwrap();
        game.until(|game| (!game.engine.is_paused()).then_some(()));
        let update = game.ask(&mut client, []);
        assert_eq!((update.state.list_length, update.traces.len()), (agents, 1));
        rmp_serde::to_vec(&update.state).unwrap().len()
    };
    let (few, many) = (bytes(100), bytes(1000));
    assert!(many < few + few / 10, "{few} bytes grew to {many}");
}

#[test]
fn editor_that_asks_but_never_reads_does_not_block_the_game() {
    let mut game = Game::with_agents(1000);
    let mut client = game.attach();
    client.send(&Request::Watch(game.first())).unwrap();
    // Each update then carries a megabyte, and together they are more than a socket holds.
    for round in 0..24 {
        let text = format!("// {round}{}\n{TREE}", " ".repeat(1 << 20));
        assert!(!game.engine.load(&Sources::new().with("other", text)).problems.has_errors());
        client.send(&Request::Poll).unwrap();
        game.frame();
    }
    assert!(matches!(game.engine.var(game.first(), "laps"), Some(Value::Number(4.0..))));
    assert!(game.until(|_| client.receive().unwrap()).state.trees.is_some());
}

#[test]
fn wrong_token_wrong_version_and_second_editor_are_refused() {
    let mut game = Game::with_agents(1);
    let token = game.announcement().token;
    for wrong in [String::new(), "0".repeat(32), token[..31].to_owned()] {
        assert_eq!(game.refusal(Hello { version: VERSION, token: wrong }), "the token is wrong");
    }
    assert!(game.refusal(Hello { version: 99, token: token.clone() }).contains("editor version 99"));
    let newer = Announcement { version: 99, ..game.announcement() };
    assert!(Client::connect(&newer).unwrap_err().to_string().contains("game speaks version 99"));
    let _first = game.attach();
    assert_eq!(game.refusal(Hello { version: VERSION, token }), "another editor is attached");
}

const NONSENSE: [&[u8]; 4] = [b"hello there\n", &[255; 8], &[0, 0, 0, 2, 0xc1, 0xc1], &[0, 0, 0, 0]];

#[test]
fn garbled_and_silent_callers_keep_no_editor_out() {
    let mut game = Game::with_agents(1);
    let _silent: Vec<TcpStream> = (0..20).map(|_| game.call()).collect();
    for nonsense in NONSENSE {
        game.call().write_all(nonsense).unwrap();
        let mut stream = game.call();
        let mut connection = Connection::new(stream.try_clone().unwrap()).unwrap();
        connection.send(&Hello { version: VERSION, token: game.announcement().token }).unwrap();
        connection.send(&Request::Pause).unwrap();
        game.until(|game| game.engine.is_paused().then_some(()));
        stream.write_all(nonsense).unwrap();
        game.until(|game| (!game.engine.is_paused()).then_some(()));
    }
    let mut client = game.attach();
    assert_eq!(game.ask(&mut client, []).state.list_length, 1);
}

#[test]
fn garbled_game_is_an_error_to_the_editor() {
    let error_after = |say: &dyn Fn(&mut Connection, &TcpStream)| {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let port = listener.local_addr().unwrap().port();
        let game = Announcement { name: String::new(), version: VERSION, port, token: String::new() };
        let (mut client, (stream, _)) = (Client::connect(&game).unwrap(), listener.accept().unwrap());
        let mut connection = Connection::new(stream.try_clone().unwrap()).unwrap();
        connection.send(&Answer::Ok(Manifest::default().to_ron())).unwrap();
        say(&mut connection, &stream);
        Game::with_agents(0).until(|_| client.receive().err()).to_string()
    };
    for nonsense in NONSENSE {
        let error = error_after(&|_, mut stream| stream.write_all(nonsense).unwrap());
        assert!(error.contains("garbled") || error.contains("limit"), "{error}");
    }
    let error = error_after(&|connection, _| {
        let (agent, (halted_by_reload, events, vars, hits)) =
            (Game::with_agents(1).first(), Default::default());
        let traces = vec![SentTrace {
            agent,
            time: 0.0,
            outline: 7,
            halted_by_reload,
            events,
            vars,
            hits,
            lists: Vec::new(),
            fates: Vec::new(),
            facts: Vec::new(),
            polled_facts: Vec::new(),
        }];
        let update =
            SentUpdate { state: GameState::default(), packed: Packed { traces, ..Packed::default() } };
        connection.send(&Answer::Ok(update)).unwrap();
    });
    assert_eq!(error, "a message is garbled: a node is not in its tree");
}

#[test]
fn announcement_is_private_and_lasts_as_long_as_the_game() {
    let Game { engine, folder, .. } = Game::with_agents(0);
    let files = || std::fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path());
    let path = files().next().unwrap();
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o777, 0o600);
    // A game that is killed leaves its file, but no lock.
    std::fs::copy(&path, folder.path().join("killed.link")).unwrap();
    assert_eq!(Announcement::read_all(folder.path()).len(), 1);
    drop(engine);
    assert_eq!(files().count(), 0);
}

#[test]
fn editors_recording_is_private_follows_the_game_and_goes_when_the_editor_leaves() {
    let mut game = Game::with_agents(3);
    let mut client = game.attach();
    let live = game.ask(&mut client, [Request::Record(true)]).state.recording.unwrap();
    assert!(live.is_for_editor && live.path.starts_with(game.folder.path()));
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&live.path.metadata().unwrap()) & 0o777, 0o600);
    let mut recording = game.until(|_| Recording::open(&live.path).ok());
    let last = game.ask(&mut client, [Request::Pause]).state.recording.unwrap().frame;
    game.until(|_| recording.refresh().map(|()| (*recording.frames().end() == last).then_some(())).unwrap());
    assert_eq!((recording.warning(), recording.cast(last).unwrap().len()), (None, 3));
    // Windows may list a deleted file for as long as it is open.
    drop((recording, client));
    game.until(|_| (!live.path.exists()).then_some(()));
    assert!(!game.engine.wants_marks(), "the game no longer records");
}

#[test]
fn games_own_recording_is_offered_to_the_editor_and_outlasts_it() {
    let mut game = Game::with_agents(1);
    let path = game.folder.path().join("own.sortie");
    game.engine.record(&path).unwrap();
    let mut client = game.attach();
    let update = game.ask(&mut client, [Request::Record(true), Request::Record(false), Request::Pause]);
    let live = update.state.recording.unwrap();
    assert_eq!((&live.path, live.is_for_editor), (&path, false));
    drop(client);
    game.until(|game| (!game.engine.is_paused()).then_some(()));
    game.engine.stop_recording().unwrap();
    assert!(*Recording::open(&path).unwrap().frames().end() > live.frame);
}
