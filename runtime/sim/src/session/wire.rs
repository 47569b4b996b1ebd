//! Messages as they cross the link.
//!
//! A frame holds the whole state, which is cheap within a process because its large parts are shared. On the link
//! those parts are sent only when they change: the trees, each trace, and each outline.

use std::io;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sortie::draw::Subject;
use sortie::recording::Stuck;
use sortie::tools::link::{Packed, Packer, SentFault};
use sortie::{Manifest, Source, Sources, Trace};

use super::{Frame, JobResult, Message};
use crate::timeline::HistoryChange;
use crate::{Error, GameInfo};

#[derive(Serialize, Deserialize)]
pub(super) enum Sent {
    Hello { name: String, manifest: String, files: Sources, default_scenario: Option<String> },
    Frame(Box<Frame>, SharedParts),
    History(HistoryChange),
    Stuck(Result<Vec<(Subject, Stuck)>, String>),
    Progress(u64, u64),
    Done(Box<Result<JobResult, Error>>),
}

/// The fields of a moment that serde skips.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct SharedParts {
    /// `None` if they are as in the last frame.
    trees: Option<Sources>,
    faults: Vec<SentFault>,
    /// The watched agent, and the traces that are new.
    packed: Packed,
    /// Each trace's step, and its index in the last frame unless it is new.
    traces: Vec<(u64, Option<usize>)>,
}

/// What the last frame held. Each end of a connection keeps one.
#[derive(Default)]
pub(super) struct Codec {
    trees: Sources,
    traces: Vec<(u64, Arc<Trace>)>,
    packer: Packer,
}

impl Codec {
    pub(super) fn encode(&mut self, message: Message) -> Sent {
        let mut frame = match message {
            Message::Frame(frame) => frame,
            Message::Hello(info) => {
                let GameInfo { name, manifest, files, default_scenario } = *info;
                return Sent::Hello { name, manifest: manifest.to_ron(), files, default_scenario };
            }
            Message::History(change) => return Sent::History(change),
            Message::Stuck(list) => return Sent::Stuck(list),
            Message::Progress(done, all) => return Sent::Progress(done, all),
            Message::Done(result) => return Sent::Done(result),
        };
        let Some(moment) = &mut frame.moment else { return Sent::Frame(frame, SharedParts::default()) };
        let index_of = |trace| self.traces.iter().position(|(_, sent)| Arc::ptr_eq(sent, trace));
        let new = moment.traces.iter().filter(|(_, trace)| index_of(trace).is_none());
        let parts = SharedParts {
            trees: (moment.trees != self.trees).then(|| moment.trees.clone()),
            faults: moment.faults.iter().map(SentFault::new).collect(),
            packed: self.packer.pack(moment.watched.take(), new.map(|(_, trace)| Trace::clone(trace))),
            traces: moment.traces.iter().map(|(step, trace)| (*step, index_of(trace))).collect(),
        };
        (self.trees, self.traces) = (std::mem::take(&mut moment.trees), std::mem::take(&mut moment.traces));
        Sent::Frame(frame, parts)
    }

    pub(super) fn decode(&mut self, sent: Sent) -> io::Result<Message> {
        let (mut frame, parts) = match sent {
            Sent::Frame(frame, parts) => (frame, parts),
            Sent::Hello { name, manifest, files, default_scenario } => {
                let manifest =
                    Manifest::from_ron(&Source::new("manifest", manifest)).map_err(io::Error::other)?;
                return Ok(Message::Hello(Box::new(GameInfo { name, manifest, files, default_scenario })));
            }
            Sent::History(change) => return Ok(Message::History(change)),
            Sent::Stuck(list) => return Ok(Message::Stuck(list)),
            Sent::Progress(done, all) => return Ok(Message::Progress(done, all)),
            Sent::Done(result) => return Ok(Message::Done(result)),
        };
        if let Some(moment) = &mut frame.moment {
            let (watched, new) = self.packer.unpack(parts.packed)?;
            let mut new = new.into_iter().map(Arc::new);
            let traces = parts.traces.into_iter().map(|(step, index)| match index {
                Some(index) => Some((step, Arc::clone(&self.traces.get(index)?.1))),
                None => Some((step, new.next()?)),
            });
            self.traces =
                traces.collect::<Option<_>>().ok_or_else(|| io::Error::other("a trace is missing"))?;
            parts.trees.into_iter().for_each(|trees| self.trees = trees);
            moment.faults = parts.faults.into_iter().filter_map(|fault| fault.resolve(&self.trees)).collect();
            (moment.watched, moment.traces, moment.trees) =
                (watched, self.traces.clone(), self.trees.clone());
        }
        Ok(Message::Frame(frame))
    }
}
