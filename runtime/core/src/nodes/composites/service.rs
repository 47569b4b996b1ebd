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

    fn compile<H: Host>(self, children: &[Child]) -> Op<H> {
        Op::control(Jobs { rest: self.length(), count: children.len().saturating_sub(1) })
    }
}

/// A compiled `Service`.
struct Jobs {
    /// How long a job rests after it has finished.
    rest: Length,
    count: usize,
}

impl<H: Host> Control<H> for Jobs {
    const CONCURRENCY: Concurrency = Concurrency::Concurrent;

    type State = ();
    /// A job's timer has a result once the job has finished in this run.
    type ChildState = Timer;

    fn shortcut(&self) -> Shortcut {
        Shortcut::Direct
    }

    fn gate(&self) -> Gate {
        self.rest.constant().filter(|_| self.count == 1).map_or(Gate::Route, Gate::Job)
    }

    #[inline]
    fn route(&self, walk: &mut Walk<H>, visit: Visit<(), Timer>) -> Route {
        Route::Child(self.tick_jobs(walk, visit))
    }

    fn tick(&self, walk: &mut Walk<H>, visit: Visit<(), Timer>) -> Outcome {
        let work = self.tick_jobs(walk, visit);
        walk.tick(work, visit.rows)
    }
}

impl Jobs {
    /// Ticks the jobs that are due, and returns the last child.
    #[inline(always)]
    fn tick_jobs<H: Host>(&self, walk: &mut Walk<H>, visit: Visit<(), Timer>) -> usize {
        let (mut nth, mut child, end) = (0, visit.child(), walk.end(visit.node));
        while walk.end(child) < end {
            let job = walk.for_child(visit, nth);
            walk.each(job, visit.starting, |timer, _| *timer = Timer::default());
            let resting = resting(walk, job, visit.rows - walk.running(child), &self.rest);
            if resting != visit.rows || !(resting & (walk.watched() | walk.with_events())).is_empty() {
                self.tick_job(walk, job.with_rows(visit.rows), (nth, child), resting);
            }
            (nth, child) = (nth + 1, walk.end(child));
        }
        child
    }

    #[inline(never)]
    fn tick_job<H: Host>(
        &self,
        walk: &mut Walk<H>,
        job: Visit<Timer>,
        (nth, child): (usize, usize),
        resting: Rows,
    ) {
        walk.each(job, resting & walk.watched(), |timer, cx| {
            timer.explain(self.rest, &format!("job {} finished", nth + 1), cx)
        });
        walk.hold_events(child, resting);
        let finished = job.rows - resting - walk.tick(child, job.rows - resting).running;
        walk.each(job, finished, |timer, cx| *timer = Timer::start(Some(Status::Success), self.rest, cx));
    }
}
