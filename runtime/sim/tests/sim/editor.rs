//! The editor's part in a session, with no window.

use std::time::{Duration, Instant};

use sortie::Sources;
use sortie::draw::Subject;
use sortie_sim::session::{Backend, Channel, Frame, Job, JobResult, Message, Request};
use sortie_sim::timeline::{History, HistoryFeed, Moment};
use sortie_sim::{Aim, Error, MenuItem};

use crate::files::LAPS;

/// Only a test that fails waits this long.
pub(crate) const PATIENCE: Duration = Duration::from_secs(60);

pub(crate) struct Editor {
    pub(crate) channel: Channel,
    pub(crate) history: History,
    pub(crate) ghost: History,
    feed: HistoryFeed,
    files: Sources,
}

impl Editor {
    /// Connects, and starts nothing. `fields` are those of the scenario `walk`, which has 1,000 steps.
    pub(crate) fn connect(backend: &Backend, fields: &str) -> Self {
        Self {
            channel: backend.connect(),
            history: History::new(),
            ghost: History::new(),
            feed: HistoryFeed::default(),
            files: Sources::new().with("walk", format!("Scenario(seconds: 100, {fields})")),
        }
    }

    /// Connects, and starts the scenario on the tree [`LAPS`] with the menu of orders open.
    pub(crate) fn start(backend: &Backend, fields: &str) -> Self {
        let mut editor = Self::connect(backend, fields);
        editor.load(LAPS);
        assert_eq!(editor.ask(Request::Start { scenario: Some("walk".into()), seed: Some(7) }).trouble, None);
        editor.ask(Request::Aim(Some(Aim { point: [0.0; 3], subject: None })));
        editor
    }

    /// Takes in one message, and returns it if it is a frame.
    fn receive(&mut self) -> Option<Frame> {
        match self.channel.receive_within(PATIENCE).unwrap().expect("the server is silent") {
            Message::Frame(frame) => return Some(*frame),
            Message::History(change) => self.feed.apply(change, [&mut self.history, &mut self.ghost]),
            _ => {}
        }
        None
    }

    pub(crate) fn ask(&mut self, request: Request) -> Frame {
        self.channel.send(request);
        std::iter::repeat_with(|| self.receive()).flatten().next().unwrap()
    }

    pub(crate) fn load(&mut self, walker: &str) -> Frame {
        self.ask(Request::Load(self.files.clone().with("walker", walker)))
    }

    /// Goes on from the step that is shown, into a new future.
    pub(crate) fn go_on(&mut self, steps: u64) -> Frame {
        self.ask(advance(steps))
    }

    pub(crate) fn seek(&mut self, step: u64) -> Moment {
        self.ask(Request::Seek(step)).moment.unwrap()
    }

    pub(crate) fn order(&mut self, label: &str) -> Frame {
        self.ask(Request::Order(MenuItem::Order { label: label.into(), submenu: None }))
    }

    pub(crate) fn select(&mut self, name: &str) -> Subject {
        let roster = self.ask(Request::Poll).moment.unwrap().roster;
        let subject =
            roster.iter().find(|listed| &*listed.name == name).expect("nobody has the name").subject;
        self.ask(Request::Select(vec![subject]));
        subject
    }

    /// Pauses, waits until both histories are whole, and returns the moment then.
    pub(crate) fn settle(&mut self) -> Moment {
        loop {
            while self.feed.is_busy() {
                self.receive();
            }
            let frame = self.ask(Request::Pause);
            if !self.feed.is_busy() {
                return frame.moment.unwrap();
            }
        }
    }
}

pub(crate) fn advance(steps: u64) -> Request {
    Request::Advance { steps, within: PATIENCE, is_replay: false }
}

/// Returns the game's state in `moment`, as text to compare.
pub(crate) fn state(moment: &Moment) -> String {
    let agent = moment.watched.as_ref().map(|watched| (watched.agent, &watched.running, &watched.vars));
    let tree = moment.trees.get("walker").map(|tree| tree.text());
    format!("{:?}", (moment.now, &moment.drawing, agent, &moment.metrics, tree))
}

#[track_caller]
pub(crate) fn assert_same_history(actual: &History, expected: &History) {
    assert_eq!(Vec::from_iter(actual.keys()), Vec::from_iter(expected.keys()));
    for (step, record) in actual {
        assert_eq!(format!("{record:?}"), format!("{:?}", expected[step]), "in step {step}");
    }
}

/// Calls `poll` until it returns something.
#[track_caller]
pub(crate) fn wait_for<T>(mut poll: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = poll() {
            return found;
        }
        assert!(began.elapsed() < PATIENCE, "it has not happened in time");
        std::thread::sleep(Duration::from_millis(2));
    }
}

pub(crate) fn finish_job(backend: &Backend, job: Job) -> Result<JobResult, Error> {
    let mut handle = backend.start_job(job);
    wait_for(|| handle.poll())
}
