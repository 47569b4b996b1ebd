//! A recording of a small game, against the same game's live timeline.

use std::time::Duration;

use sortie::draw::{Body, Drawing, Mark, Subject};
use sortie::recording::{RecordOptions, Stuck, StuckKind};
use sortie::tools::AgentInput;
use sortie::{AgentId, Context, Engine, Host, Leaf, Leaves, Sources, Status, Task};
use tempfile::TempDir;

use crate::session::{Backend, Channel, Frame, Message, Request};
use crate::timeline::{History, HistoryFeed, Marker, Moment};
use crate::{AnyGame, Game, GameResult, Launch, Setup, Simulation};

/// Enough for several chunks.
const STEPS: u64 = 1500;
/// The step in which the miller's body gets a mark, and its agent an event that it does not take.
const BELL_STEP: u64 = 707;
const MILLER: Subject = Subject::Thing(7);
const CARTER: Subject = Subject::Thing(8);

/// Fails after two ticks.
#[derive(Leaf)]
struct Push;

impl Task<Mill> for Push {
    type State = u8;

    fn tick(&self, ticks: &mut u8, _: &mut Context<Mill>) -> Status {
        *ticks += 1;
        if *ticks < 3 { Status::Running } else { Status::Failure }
    }
}

struct Mill {
    engine: Engine<Self>,
    agents: [AgentId; 2],
    steps: u64,
}

impl Host for Mill {
    type Agent<'a> = ();
    type World<'w> = ();
    type Command = ();
}

impl Simulation for Mill {
    type Host = Self;
    type Scenario = ();

    fn leaves() -> Leaves<Self> {
        Leaves::new().task::<Push>().event(("bell", "The bell has rung."))
    }

    fn start((): &(), setup: &Setup<Self>) -> GameResult<Self> {
        let mut engine = setup.engine();
        Ok(Self { agents: [engine.spawn("miller")?, engine.spawn("carter")?], engine, steps: 0 })
    }

    fn step(&mut self, dt: f32) -> GameResult {
        self.steps += 1;
        if self.steps == BELL_STEP {
            self.engine.send(self.agents[0], "bell")?;
            self.engine.mark(|| Mark::new("heard the bell").on(MILLER));
        }
        self.agents.into_iter().for_each(|agent| _ = self.engine.tick(agent, (), &(), dt));
        Ok(())
    }

    fn engine(&mut self) -> &mut Engine<Self> {
        &mut self.engine
    }

    fn draw(&self, drawing: &mut Drawing) {
        drawing
            .body(Body::thing(7, [self.steps as f32, 0.0]).name("the miller").run_by(Some(self.agents[0])));
        drawing.body(Body::thing(8, [0.0, 0.0]).name("the carter").run_by(Some(self.agents[1])));
    }
}

fn trees() -> Sources {
    let miller = r#"Tree(vars: {"sacks": 0}, root: Sequence([
        Wait(seconds: 1), Add(var: Var("sacks"), amount: 1), Wait(seconds: 2),
    ]))"#;
    Sources::new().with("miller", miller).with("carter", "Tree(root: Push)")
}

fn game() -> AnyGame {
    Game::<Mill>::new().into()
}

/// The editor's end of a session.
struct Client {
    channel: Channel,
    feed: HistoryFeed,
    history: History,
    _folder: Option<TempDir>,
}

impl Client {
    fn new(backend: &Backend, folder: Option<TempDir>) -> Self {
        let (feed, history) = (HistoryFeed::default(), History::new());
        let mut client = Self { channel: backend.connect(), feed, history, _folder: folder };
        client.ask(Request::Load(trees()));
        client.ask(Request::Start { scenario: None, seed: None });
        client
    }

    /// Plays the game itself for [`STEPS`] steps.
    fn live() -> Self {
        let mut client = Self::new(&Backend::InProcess(Some(game())), None);
        for _ in 0..2 {
            // Play stops once, at the end of the scenario.
            let steps = STEPS - client.moment(Request::Poll).now;
            client.ask(Request::Advance { steps, within: Duration::MAX, is_replay: false });
        }
        client
    }

    /// Opens a recording of as many steps.
    fn recorded() -> Self {
        let (folder, mut run) =
            (tempfile::tempdir().unwrap(), game().start(&Launch::new(None, trees())).unwrap());
        let path = folder.path().join("mill.sortie");
        run.engine().record(RecordOptions::new(&path).without_gaps()).unwrap();
        (0..STEPS).for_each(|_| run.step().unwrap());
        run.engine().stop_recording().unwrap();
        Self::new(&Backend::Recording(path), Some(folder))
    }

    /// Returns the next message, unless that is a change of history.
    fn receive(&mut self) -> Option<Message> {
        match self.channel.receive_within(Duration::from_secs(60)).unwrap().expect("the server is silent") {
            Message::History(change) => self.feed.apply(change, [&mut self.history, &mut History::new()]),
            other => return Some(other),
        }
        None
    }

    fn ask(&mut self, request: Request) -> Frame {
        self.channel.send(request);
        loop {
            if let Some(Message::Frame(frame)) = self.receive() {
                return *frame;
            }
        }
    }

    fn moment(&mut self, request: Request) -> Moment {
        self.ask(request).moment.unwrap()
    }

    fn whole_history(&mut self) -> &History {
        while self.feed.is_busy() {
            self.receive();
        }
        &self.history
    }

    fn stuck(&mut self) -> Vec<(Subject, Stuck)> {
        self.channel.send(Request::FindStuck);
        loop {
            if let Some(Message::Stuck(list)) = self.receive() {
                return list.unwrap();
            }
        }
    }
}

#[test]
fn moment_from_the_file_has_the_traces_and_vars_of_the_live_timeline() {
    let (mut live, mut recorded) = (Client::live(), Client::recorded());
    for subject in [MILLER, CARTER] {
        for step in [1, 2, 599, 600, 601, BELL_STEP, 1203, 55, STEPS - 1] {
            let [live, recorded] = [&mut live, &mut recorded].map(|client| {
                client.ask(Request::Seek(step));
                client.moment(Request::Select(vec![subject]))
            });
            assert_eq!((recorded.now, recorded.time, &recorded.title), (step, live.time, &live.title));
            assert!(
                !live.traces.is_empty() && recorded.traces.ends_with(&live.traces),
                "{subject} in step {step}"
            );
            assert!(recorded.warnings.is_empty() && !recorded.lacks_reasons && recorded.trees == live.trees);
            let [live, recorded] = [live, recorded].map(|moment| moment.watched.unwrap());
            assert_eq!(
                (recorded.agent, recorded.running, recorded.vars),
                (live.agent, live.running, live.vars)
            );
        }
    }
}

#[test]
fn history_from_the_file_is_that_of_the_live_timeline() {
    let (mut live, mut recorded) = (Client::live(), Client::recorded());
    for subject in [CARTER, MILLER] {
        let [live, recorded] = [&mut live, &mut recorded].map(|client| {
            client.ask(Request::Select(vec![subject]));
            client.whole_history()
        });
        assert_eq!(recorded.len() as u64, STEPS);
        for (step, own) in recorded {
            let true_one = &live[step];
            assert_eq!(
                (own.time, &own.activity, own.has_started, &own.markers, &own.notes),
                (true_one.time, &true_one.activity, true_one.has_started, &true_one.markers, &true_one.notes),
                "{subject} in step {step}"
            );
        }
        // Each has a place only in the steps in which it drew the bodies.
        for history in [live, recorded] {
            let places =
                Vec::from_iter(history.iter().filter_map(|(&step, record)| Some((step, record.at?))));
            let true_place =
                |step: u64| Body::thing(0, [if subject == MILLER { step as f32 } else { 0.0 }, 0.0]).at;
            assert!(
                places.len() > 100 && places.iter().all(|&(step, at)| at == true_place(step)),
                "{places:?}"
            );
        }
    }
    assert!(recorded.history[&BELL_STEP].markers.iter().any(|marker| matches!(marker, Marker::Game { .. })));
}

#[test]
fn body_moves_smoothly_between_the_recorded_drawings() {
    let mut client = Client::recorded();
    for step in 595..605 {
        let moment = client.moment(Request::Seek(step));
        let body = moment.body(MILLER).unwrap();
        assert!(
            (body.at[0] - step as f32).abs() < 0.01 && (body.velocity[0] - 20.0).abs() < 0.01,
            "{body:?}"
        );
        assert!(moment.trails.places.len() > 10);
    }
}

#[test]
fn stuck_agent_is_shown_first_and_listed_under_its_bodys_name_by_both_servers() {
    let mut recorded = Client::recorded();
    assert_eq!(recorded.moment(Request::Poll).selected, Some(CARTER));
    let list = recorded.stuck();
    let [(subject, stuck)] = &list[..] else { panic!("{list:?}") };
    assert_eq!(
        (*subject, stuck.name.as_deref(), stuck.kind),
        (CARTER, Some("the carter"), StuckKind::Failing)
    );
    assert_eq!(Client::live().stuck(), list);
    recorded.ask(Request::Select(vec![MILLER]));
    recorded.ask(Request::Seek(1));
    assert_eq!(recorded.moment(Request::SelectAt(stuck.place.clone())).selected, Some(CARTER));
    assert_eq!(recorded.moment(Request::SelectNeighbour { is_next: true }).selected, Some(MILLER));
}

#[test]
fn play_stops_at_the_last_frame_and_nothing_can_be_changed() {
    let mut client = Client::recorded();
    let frame = client.ask(Request::Advance { steps: u64::MAX, within: Duration::MAX, is_replay: true });
    assert!(frame.has_stopped && frame.moment.unwrap().now == STEPS);
    assert_eq!(client.moment(Request::Refresh).now, STEPS);
    let refusal = client.ask(Request::Tell(AgentInput::Send("bell".to_owned(), None))).report;
    assert_eq!(refusal.as_deref(), Some("a recording cannot be changed"));
}

#[test]
fn file_that_is_no_recording_ends_the_channel_with_the_reason() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "Tree(root: Idle)").unwrap();
    let channel = Backend::Recording(file.path().to_owned()).connect();
    let reason = channel.receive_within(Duration::from_secs(60)).unwrap_err();
    assert!(reason.ends_with("this is not a Sortie recording"), "{reason}");
}
