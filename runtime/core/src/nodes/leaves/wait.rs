//! `Wait`

use serde::{Deserialize, Serialize};

use crate::nodes::built_in::*;
use crate::nodes::timer::{Length, rounded};
use crate::{Status, Task};

/// Succeeds once some time has passed since the tick that started it.
#[derive(Leaf)]
pub(crate) struct Wait {
    /// How long to wait.
    #[setting(default = 1, min = 0, unit = "s")]
    pub(crate) seconds: Input<f64>,
    /// If given, the time is drawn evenly up to this, each time that it starts.
    #[setting(min = 0, unit = "s")]
    pub(crate) up_to: Option<Input<f64>>,
}

impl Wait {
    fn length(&self) -> Length {
        Length { seconds: self.seconds, up_to: self.up_to }
    }
}

impl BuiltIn for Wait {
    const KIND: NodeKind = NodeKind::Task;

    fn inspect(&self, node: &mut Inspection) -> Flow {
        self.length().inspect(node);
        Flow { fails: false, ..Flow::of_kind(Self::KIND, &[]) }
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        // A constant wait has a tick of its own, which is small enough to be inlined into the loop over the rows.
        let Some(seconds) = self.length().constant() else {
            return Op::task(self);
        };
        let tick =
            move |_: &Self, started: &mut Started, cx: &mut Context<H>| wait(started.since, seconds, cx);
        Op::task_of(self, |_, cx| Started { since: cx.time(), draw: 0.0 }, tick, |_, _, _| ())
    }
}

/// When the wait started, and its random fraction.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(from = "StoredStart", into = "StoredStart")]
#[repr(C, packed(4))]
pub(crate) struct Started {
    since: f64,
    draw: f32,
}

/// [`Started`] in a snapshot, which leaves out a fraction of zero.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum StoredStart {
    Plain(f64),
    Drawn(f64, f32),
}

impl From<StoredStart> for Started {
    fn from(stored: StoredStart) -> Self {
        match stored {
            StoredStart::Plain(since) => Self { since, draw: 0.0 },
            StoredStart::Drawn(since, draw) => Self { since, draw },
        }
    }
}

impl From<Started> for StoredStart {
    fn from(Started { since, draw }: Started) -> Self {
        if draw == 0.0 { Self::Plain(since) } else { Self::Drawn(since, draw) }
    }
}

impl<H: Host> Task<H> for Wait {
    type State = Started;

    fn start(&self, cx: &mut Context<H>) -> Started {
        Started { since: cx.time(), draw: self.length().draw(cx) }
    }

    fn tick(&self, started: &mut Started, cx: &mut Context<H>) -> Status {
        wait(started.since, self.length().get(started.draw, cx), cx)
    }
}

#[inline(always)]
fn wait<H: Host>(since: f64, seconds: f64, cx: &Context<H>) -> Status {
    let passed = cx.time() - since;
    cx.explain(move || format!("{passed:.2} s of {} s have passed", rounded(seconds)));
    if cx.has_passed(since, seconds) { Status::Success } else { Status::Running }
}
