//! The game's end of a session: it owns the timeline, and answers the editor's requests.

use std::mem::discriminant;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use sortie::Sources;
use sortie::draw::Subject;
use sortie::tools::AgentInput;

use super::channel::Received;
use super::{Frame, Message, Request};
use crate::controls::Action;
use crate::error::guard;
use crate::timeline::{HistorySink, Present, Timeline};
use crate::{Aim, AnyGame, Assignment, Error, Gauge, Launch, MenuItem, Progress, TryOut};

/// Serves until the editor drops its channel.
pub(super) fn run(
    game: Option<&AnyGame>,
    inbox: &Receiver<Request>,
    outbox: &Sender<Received>,
    cancellation: &Progress,
) {
    // A send fails only when the editor has gone, and then the inbox ends too.
    let send = {
        let outbox = outbox.clone();
        move |message| _ = outbox.send(Ok(message))
    };
    game.into_iter().for_each(|game| send(Message::Hello(Box::new(game.info().clone()))));
    let mut server = None;
    while let Ok(first) = inbox.recv() {
        let send = send.clone();
        let served = guard(
            || "in Sortie's own code".to_owned(),
            || {
                match (first, game) {
                    (Request::Job(job), _) => {
                        let report = send.clone();
                        let progress = cancellation
                            .clone()
                            .with_listener(move |done, all| report(Message::Progress(done, all)));
                        send(Message::Done(Box::new(job.run(game, &progress))));
                    }
                    (first, Some(game)) => {
                        let new = || Server::new(game, outbox, cancellation);
                        let batch = std::iter::once(first).chain(inbox.try_iter()).collect();
                        send(Message::Frame(Box::new(server.get_or_insert_with(new).serve_all(batch))));
                    }
                    (_, None) => {}
                }
                Ok(())
            },
        );
        if let Err(error) = served {
            _ = outbox.send(Err(error.to_string()));
            return;
        }
    }
}

/// What the editor has asked to run.
enum RunRequest {
    Open { scenario: Option<String>, seed: Option<u64> },
    Other(Launch),
}

struct Server {
    game: AnyGame,
    present: Present,
    wanted: Option<RunRequest>,
    timeline: Option<Timeline>,
    trouble: Option<String>,
    is_playing: bool,
    /// Whether the user has been told to restart, for a scenario that has changed.
    has_asked_for_restart: bool,
    aim: Option<Aim>,
    open_tree: Option<String>,
    /// The last assignments, with whom and which tree they are for. A game may be slow to work them out.
    assignments: Option<((Subject, String), Vec<Assignment>)>,
    frame: Frame,
    sink: HistorySink,
    outbox: Sender<Received>,
    cancellation: Progress,
}

impl Server {
    fn new(game: &AnyGame, outbox: &Sender<Received>, cancellation: &Progress) -> Self {
        let history = outbox.clone();
        Self {
            game: game.clone(),
            present: Present::new(game),
            wanted: None,
            timeline: None,
            trouble: None,
            is_playing: false,
            has_asked_for_restart: false,
            aim: None,
            open_tree: None,
            assignments: None,
            frame: Frame::default(),
            sink: Arc::new(move |change| _ = history.send(Ok(Message::History(change)))),
            outbox: outbox.clone(),
            cancellation: cancellation.clone(),
        }
    }

    fn serve_all(&mut self, batch: Vec<Request>) -> Frame {
        self.frame.served = batch.len();
        let mut batch = batch.into_iter().peekable();
        while let Some(request) = batch.next() {
            // Of a drag's many requests only the last matters.
            let is_overtaken = matches!(request, Request::Load(_) | Request::Seek(_) | Request::Start { .. })
                && batch.peek().map(discriminant) == Some(discriminant(&request));
            if !is_overtaken && let Err(error) = self.serve(request) {
                self.frame.report = Some(error.to_string());
            }
        }
        self.is_playing &= !self.frame.has_stopped;
        self.timeline.iter_mut().for_each(|timeline| timeline.do_deferred_work(!self.is_playing));
        self.sync_head();
        if let Err(error) = self.fill_frame() {
            self.frame.moment.iter_mut().for_each(|moment| moment.warnings.push(error.to_string()));
        }
        Frame { trouble: self.trouble.clone(), ..std::mem::take(&mut self.frame) }
    }

    fn fill_frame(&mut self) -> Result<(), Error> {
        let Some(timeline) = &mut self.timeline else { return Ok(()) };
        let moment = self.frame.moment.insert(timeline.moment());
        moment.breakpoints = self.present.breakpoints_in(&moment.trees);
        self.frame.hash =
            self.game.formats().filter(|_| !self.is_playing).and_then(|own| own.hash(timeline.run()));
        let agent = moment.watched.as_ref().map(|watched| watched.agent);
        self.frame.facts = timeline
            .run()
            .game::<TryOut>()
            .zip(agent)
            .map(|(game, agent)| game.facts(agent))
            .unwrap_or_default();
        let subject = self.aim.and_then(|aim| aim.subject).or(timeline.selected());
        let key = subject.zip(self.open_tree.clone());
        self.assignments.take_if(|(known, _)| Some(&*known) != key.as_ref());
        if let Some((subject, tree)) = key.filter(|_| self.assignments.is_none()) {
            let offers = timeline.run().call("assignments", |game| Ok(game.assignments(subject, &tree)))?;
            self.assignments = Some(((subject, tree), offers));
        }
        self.frame.assignments = self.assignments.iter().flat_map(|(_, offers)| offers.clone()).collect();
        self.frame.menu = self.menu()?.into_iter().map(|(item, _)| item).collect();
        self.frame.gauges = self.gauges()?.into_iter().map(|(gauge, _)| gauge).collect();
        Ok(())
    }

    fn menu(&mut self) -> Result<Vec<(MenuItem, Option<Action>)>, Error> {
        let (Some(timeline), Some(aim)) = (&mut self.timeline, self.aim) else { return Ok(Vec::new()) };
        let selection = timeline.selection();
        timeline.run().call("orders", |game| Ok(game.orders(&selection, aim)))
    }

    fn gauges(&mut self) -> Result<Vec<(Gauge, Option<Action>)>, Error> {
        let Some(timeline) = &mut self.timeline else { return Ok(Vec::new()) };
        let (shown, selection) = (timeline.selected(), timeline.selection());
        let gauges =
            |game: &mut dyn crate::run::Instance| Ok(shown.map(|shown| game.gauges(shown, &selection)));
        Ok(timeline.run().call("gauges", gauges)?.unwrap_or_default())
    }

    fn serve(&mut self, request: Request) -> Result<(), Error> {
        match request {
            Request::Advance { .. } => self.is_playing = true,
            Request::Step | Request::Seek(_) | Request::Pause => self.is_playing = false,
            _ => {}
        }
        match (request, &mut self.timeline) {
            (Request::Load(files), _) => self.load(files),
            (Request::Start { scenario, seed }, _) => self.start(RunRequest::Open { scenario, seed }),
            (Request::Show(launch), _) => {
                _ = self.present.load(launch.trees.clone());
                self.start(RunRequest::Other(launch));
            }
            (Request::SetBreakpoints(trees, breakpoints), _) => {
                self.present.set_breakpoints(&breakpoints, &trees)
            }
            (Request::Aim(aim), _) => self.aim = aim,
            (Request::SetOpenTree(tree), _) => self.open_tree = tree,
            (Request::FindStuck, Some(timeline)) => {
                let outbox = self.outbox.clone();
                timeline.find_stuck(move |list| _ = outbox.send(Ok(Message::Stuck(list))));
            }
            (Request::FindStuck, None) => _ = self.outbox.send(Ok(Message::Stuck(Ok(Vec::new())))),
            (Request::Pause | Request::Poll | Request::Refresh | Request::Job(_), _) | (_, None) => {}

            (Request::Advance { steps, within, is_replay }, _) => self.advance(steps, within, is_replay)?,
            (Request::Step, Some(timeline)) => {
                let is_replay = timeline.is_in_past();
                self.advance(1, Duration::MAX, is_replay)?;
            }
            (Request::Seek(step), Some(timeline)) => timeline.seek(step),
            (Request::Select(subjects), Some(timeline)) => timeline.select(subjects),
            (Request::SelectNeighbour { is_next }, Some(timeline)) => timeline.select_neighbour(is_next)?,
            (Request::SelectAt(place), Some(timeline)) => timeline.select_at(&place),
            (Request::Toggle(breakpoint), Some(timeline)) => {
                if !self.present.toggle(breakpoint, timeline.run().engine().trees()) {
                    return Err(Error::Refused("that node is no longer in the tree".to_owned()));
                }
            }
            // A force names a node in the trees of the step that is shown, so it must come before any reload.
            (Request::Tell(input @ (AgentInput::Force(_) | AgentInput::Release(_))), Some(timeline)) => {
                self.frame.report = Some(input.to_string());
                timeline.give_up_future();
                timeline.tell(input)?;
            }
            (Request::Tell(input), _) => {
                let report = input.to_string();
                self.go_on().map_or(Ok(()), |timeline| timeline.tell(input))?;
                self.frame.report = Some(report);
            }
            (Request::SetFact(label, values), Some(timeline)) => {
                let agent =
                    timeline.agent().ok_or_else(|| Error::Refused("no agent is selected".to_owned()))?;
                self.act(Some(TryOut::setting_fact(agent, label, values)))?;
            }
            (Request::Order(chosen), _) => {
                let action =
                    self.menu()?.into_iter().find(|(item, _)| *item == chosen).and_then(|(_, action)| action);
                self.act(action)?;
            }
            (Request::Press(name), _) => {
                let action = self
                    .gauges()?
                    .into_iter()
                    .find(|(gauge, _)| gauge.name == name)
                    .and_then(|(_, action)| action);
                self.act(action)?;
            }
        }
        Ok(())
    }

    fn start(&mut self, wanted: RunRequest) {
        let selected = self.timeline.take().and_then(|timeline| timeline.selected());
        let begin =
            |launch: Launch| Timeline::begin(&self.game, &launch, selected, &self.sink, &self.cancellation);
        let begun = self.launch(&wanted).and_then(begin);
        self.trouble = begun.as_ref().err().map(ToString::to_string);
        if std::mem::take(&mut self.has_asked_for_restart) {
            self.frame.report = Some(if begun.is_ok() { "restarted" } else { "cannot restart" }.to_owned());
        }
        (self.timeline, self.wanted, self.assignments) = (begun.ok(), Some(wanted), None);
        (self.frame.has_begun, self.frame.has_stopped, self.frame.has_hit) = (true, false, false);
    }

    fn launch(&self, wanted: &RunRequest) -> Result<Launch, Error> {
        let (name, seed) = match wanted {
            RunRequest::Other(launch) => return Ok(Launch { threads: None, ..launch.clone() }),
            RunRequest::Open { scenario, seed } => (scenario.as_deref(), *seed),
        };
        let files = self.present.files();
        let find =
            |name| files.get(name).ok_or_else(|| Error::Refused(format!("there is no scenario `{name}`")));
        Ok(Launch { seed, ..Launch::new(name.map(find).transpose()?, files.clone()) })
    }

    fn load(&mut self, files: Sources) {
        let is_scenario_new = match &self.wanted {
            Some(RunRequest::Open { scenario: Some(name), .. }) => {
                files.get(name) != self.present.files().get(name)
            }
            _ => false,
        };
        let mut report = self.present.load(files);
        let Some(timeline) = &mut self.timeline else {
            return self.wanted.take().into_iter().for_each(|wanted| self.start(wanted));
        };
        let mut parts = Vec::new();
        if timeline.is_in_past() && !report.changed.is_empty() {
            parts.push(format!(
                "changed {}: go on to run it from here",
                std::mem::take(&mut report.changed).join(", ")
            ));
        } else if !timeline.is_in_past() {
            let applied = timeline.sync_head(&self.present).unwrap_or_default();
            (report.went_on, report.halted) = (applied.went_on, applied.halted);
        }
        parts.extend((!report.changed.is_empty() || !report.held.is_empty()).then(|| report.summary()));
        self.has_asked_for_restart |= is_scenario_new;
        parts.extend(is_scenario_new.then(|| "the scenario has changed: restart to run it".to_owned()));
        if !parts.is_empty() {
            self.frame.report = Some(parts.join("; "));
        }
    }

    /// Gives the head the trees and breakpoints as they are now.
    fn sync_head(&mut self) {
        if let Some(report) = self.timeline.as_mut().and_then(|timeline| timeline.sync_head(&self.present)) {
            self.frame.report = Some(report.summary());
        }
    }

    /// Makes the step that is shown the present.
    fn go_on(&mut self) -> Option<&mut Timeline> {
        self.timeline.as_mut()?.give_up_future();
        self.sync_head();
        self.timeline.as_mut()
    }

    fn act(&mut self, action: Option<Action>) -> Result<(), Error> {
        let action = action.ok_or_else(|| Error::Refused("the game no longer offers that".to_owned()))?;
        let report = action.report.clone();
        self.go_on().map_or(Ok(()), |timeline| timeline.act(action))?;
        self.frame.report = Some(report);
        Ok(())
    }

    fn advance(&mut self, steps: u64, within: Duration, is_replay: bool) -> Result<(), Error> {
        if !is_replay {
            self.go_on();
        }
        let (Some(timeline), frame, began) = (&mut self.timeline, &mut self.frame, Instant::now()) else {
            return Ok(());
        };
        for left in (0..steps).rev() {
            frame.has_stopped |= is_replay && !timeline.is_in_past();
            if frame.has_stopped || began.elapsed() > within {
                break;
            }
            let was_over = timeline.run().is_over();
            frame.has_hit = timeline.step(left == 0).inspect_err(|_| frame.has_stopped = true)?;
            frame.has_stopped = frame.has_hit || (!is_replay && !was_over && timeline.run().is_over());
        }
        Ok(())
    }
}
