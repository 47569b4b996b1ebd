//! `Service`

use crate::Status;
use crate::nodes::built_in::*;
use crate::nodes::timer::{Length, Timer, resting};

/// Runs its last child, and gives its result. The others are jobs, which it repeats beside that, whatever their results. An `On` in a job hears what came while the job rested.
#[derive(Leaf)]
pub(crate) struct Service {
    /// How long after a job has finished it runs again.
    #[setting(default = 0, min = 0, unit = "s")]
    every: Input<f64>,
    /// If given, the time is drawn evenly up to this, each time that it starts.
    #[setting(min = 0, unit = "s")]
    up_to: Option<Input<f64>>,
}

impl Service {
    fn length(&self) -> Length {
        Length { seconds: self.every, up_to: self.up_to }
    }
}

impl BuiltIn for Service {
    const KIND: NodeKind = NodeKind::Composite;

    fn inspect(&self, node: &mut Inspection) -> Flow {
        self.length().inspect(node);
        let work = node.children[node.children.len() - 1].flow;
        Flow { has_task: node.any_child().has_task, ..work }
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        Op::control(self)
    }
}

impl<H: Host> Control<H> for Service {
    const CONCURRENCY: Concurrency = Concurrency::Concurrent;

    type State = ();
    /// A job's timer has a result once the job has finished in this run.
    type ChildState = Timer;

    fn tick(&self, walk: &mut Walk<H>, visit: Visit<(), Timer>) -> Outcome {
        let mut children = walk.children(visit.node).enumerate().peekable();
        while let Some((nth, child)) = children.next() {
            if children.peek().is_none() {
                return walk.tick(child, visit.rows);
            }
            let (job, running) = (walk.for_child(visit, nth), walk.running(child));
            walk.each(job, visit.starting, |timer, _| *timer = Timer::default());
            let resting = resting(walk, job, visit.rows - running, self.length());
            walk.each(job, resting & walk.watched(), |timer, cx| {
                timer.explain(self.length(), &format!("job {} finished", nth + 1), cx)
            });
            walk.hold_events(child, resting);
            let finished = visit.rows - resting - walk.tick(child, visit.rows - resting).running;
            walk.each(job, finished, |timer, cx| {
                *timer = Timer::start(Some(Status::Success), self.length(), cx)
            });
        }
        unreachable!("a composite has a child")
    }
}
