//! `Wait`

use crate::nodes::built_in::*;
use crate::{Status, Task};

/// Succeeds once some time has passed since the tick that started it.
#[derive(Leaf)]
pub(crate) struct Wait {
    /// How long to wait.
    #[setting(default = 1, min = 0, unit = "s")]
    pub(crate) seconds: Input<f64>,
}

impl<H: Host> Task<H> for Wait {
    /// When it started.
    type State = f64;

    fn start(&self, cx: &mut Context<H>) -> f64 {
        cx.time()
    }

    fn tick(&self, started: &mut f64, cx: &mut Context<H>) -> Status {
        let seconds = cx.get(self.seconds);
        cx.explain(|| format!("{:.2} s of {seconds} s have passed", cx.time() - *started));
        if cx.has_passed(*started, seconds) { Status::Success } else { Status::Running }
    }
}

impl BuiltIn for Wait {
    const KIND: NodeKind = NodeKind::Task;

    fn inspect(&self, _: &mut Inspection) -> Flow {
        Flow { fails: false, ..Flow::of_kind(Self::KIND, &[]) }
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        Op::task(self)
    }
}
