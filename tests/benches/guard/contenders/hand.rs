//! The baseline: an if-chain picks the branch, and a match steps it.

use super::{AIM, CHASE, Contender, FIRE, FLEE, GOTO, Guard, HEAL, Job, LOOK, REPORT, REST, WALK};

#[derive(Clone, Copy, Default)]
struct State {
    branch: u8,
    step: u8,
    /// The ticks that the running task has had, or 0 if no task is running.
    ticks: u8,
}

pub(super) struct Hand(Vec<State>);

impl Hand {
    pub(super) fn new(agents: usize) -> Self {
        Self(vec![State::default(); agents])
    }
}

impl State {
    #[inline]
    fn job(self) -> Option<Job> {
        Some(match (self.branch, self.step) {
            (0, 0) => FLEE,
            (0, 1) => HEAL,
            (1, 0) => AIM,
            (1, 1..=3) => FIRE,
            (2, 0) => CHASE,
            (3, 0) => GOTO,
            (3, 1) => LOOK,
            (3, 2) => REPORT,
            (4, 0) => WALK,
            (4, 1) => REST,
            _ => return None,
        })
    }

    #[inline]
    fn tick(&mut self, guard: &mut Guard) {
        let branch = guard.branch();
        if branch != self.branch {
            if let (Some(job), 1..) = (self.job(), self.ticks) {
                guard.halt(job, self.ticks);
            }
            *self = Self { branch, step: 0, ticks: 0 };
        }
        while let Some(job) = self.job() {
            if !guard.work(job, &mut self.ticks) {
                return;
            }
            (self.step, self.ticks) = (self.step + 1, 0);
        }
        self.step = 0;
    }
}

impl Contender for Hand {
    fn tick(&mut self, guards: &mut [Guard]) {
        std::iter::zip(&mut self.0, guards).for_each(|(state, guard)| state.tick(guard));
    }
}
