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
        let Length { seconds: Input::Constant(seconds), up_to: None } = self.length() else {
            return Op::task(self);
        };
        let tick = move |_: &Self, started: &mut Started, cx: &mut Context<H>| {
            let (Started::Plain(since) | Started::Drawn(since, _)) = *started;
            wait(since, seconds, cx)
        };
        Op::task_of(self, |_, cx| Started::Plain(cx.time()), tick, |_, _, _| ())
    }
}

/// When the wait started, and its random fraction if it has `up_to`.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Started {
    Plain(f64),
    Drawn(f64, f32),
}

impl Default for Started {
    fn default() -> Self {
        Self::Plain(0.0)
    }
}

impl<H: Host> Task<H> for Wait {
    type State = Started;

    fn start(&self, cx: &mut Context<H>) -> Started {
        if self.up_to.is_some() {
            Started::Drawn(cx.time(), self.length().draw(cx))
        } else {
            Started::Plain(cx.time())
        }
    }

    fn tick(&self, started: &mut Started, cx: &mut Context<H>) -> Status {
        let (since, seconds) = match *started {
            Started::Plain(since) => (since, cx.read(self.seconds)),
            Started::Drawn(since, draw) => (since, self.length().get(draw, cx)),
        };
        wait(since, seconds, cx)
    }
}

#[inline(always)]
fn wait<H: Host>(since: f64, seconds: f64, cx: &Context<H>) -> Status {
    let passed = cx.time() - since;
    cx.explain(move || format!("{passed:.2} s of {} s have passed", rounded(seconds)));
    if cx.has_passed(since, seconds) { Status::Success } else { Status::Running }
}
