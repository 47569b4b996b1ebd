//! bonsai-bt in its fastest form: a `Select` of `Race`s, each between one fused guard and the
//! branch's tasks. It has no halt hook, so the blackboard keeps progress and counts halts.

use bonsai_bt::{ActionArgs, BT, Behavior, Event, Status, UpdateArgs};

use super::{BRANCHES, Contender, Guard, Job};

#[derive(Clone, Copy)]
enum Act {
    /// Runs while this branch is the first whose conditions hold.
    Guard(u8),
    Work(Job),
}

/// The running task and its ticks.
type Progress = Option<(Job, u8)>;

pub(super) struct Bonsai(Vec<BT<Act, Progress>>);

impl Bonsai {
    pub(super) fn new(agents: usize) -> Self {
        let races = BRANCHES.iter().zip(0..).map(|(jobs, branch)| {
            let work = Behavior::Sequence(jobs.iter().map(|&job| Behavior::Action(Act::Work(job))).collect());
            Behavior::Race(vec![Behavior::Action(Act::Guard(branch)), work])
        });
        let tree = Behavior::Select(races.collect());
        Self((0..agents).map(|_| BT::new(tree.clone(), None)).collect())
    }
}

impl Contender for Bonsai {
    fn tick(&mut self, guards: &mut [Guard]) {
        let event: Event = UpdateArgs { dt: 0.1 }.into();
        for (tree, guard) in std::iter::zip(&mut self.0, guards) {
            let (was_running, best) = (tree.blackboard().is_some(), guard.branch());
            let mut act = |args: ActionArgs<Event, Act>, progress: &mut Progress| {
                let status = match *args.action {
                    Act::Guard(branch) if branch == best => Status::Running,
                    Act::Guard(_) => {
                        progress.take().into_iter().for_each(|(job, ticks)| guard.halt(job, ticks));
                        Status::Failure
                    }
                    Act::Work(job) => {
                        let is_done = guard.work(job, &mut progress.get_or_insert((job, 0)).1);
                        progress.take_if(|_| is_done).map_or(Status::Running, |_| Status::Success)
                    }
                };
                (status, args.dt)
            };
            let mut status = tree.tick(&event, &mut act).map(|(status, _)| status);
            // A `Select` never goes back, so a change to an earlier branch takes a restart.
            if was_running && status == Some(Status::Failure) {
                tree.reset_bt();
                status = tree.tick(&event, &mut act).map(|(status, _)| status);
            }
            if status != Some(Status::Running) {
                tree.reset_bt();
            }
        }
    }
}
