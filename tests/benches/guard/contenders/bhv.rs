//! bhv, with a reactive node added. It has no halt hook, so the context keeps progress and counts halts.

use bhv::{Bhv, BhvExt, Seq, Status, cond};

use super::{ALERT, BRANCHES, Contender, DUTY, ENEMY, Guard, Job, LOW_HP, NO_AMMO, NOISE, RANGE, Test};

/// A context cannot borrow, so the guard is swapped in for its tick.
struct Board {
    guard: Guard,
    running: Option<(Job, u8)>,
}

type Node = Box<dyn Bhv<Context = Board>>;

impl Board {
    fn halt(&mut self) {
        if let Some((job, ticks)) = self.running.take() {
            self.guard.halt(job, ticks);
        }
    }
}

struct Work(Job);

impl Bhv for Work {
    type Context = Board;

    fn update(&mut self, board: &mut Board) -> Status {
        if board.running.is_some_and(|(job, _)| job.0 != self.0.0) {
            board.halt();
        }
        let is_done = board.guard.work(self.0, &mut board.running.get_or_insert((self.0, 0)).1);
        board.running.take_if(|_| is_done).map_or(Status::Running, |_| Status::Success)
    }
}

/// A composite that starts from its first child on every tick, and moves on while children return `onward`.
struct Reactive {
    children: Vec<Node>,
    onward: Status,
    running: Option<usize>,
}

impl Bhv for Reactive {
    type Context = Board;

    fn update(&mut self, board: &mut Board) -> Status {
        for index in 0..self.children.len() {
            let status = self.children[index].update(board);
            if status != self.onward {
                if self.running.is_some_and(|running| running > index) {
                    self.reset(Status::Failure);
                }
                self.running = (status == Status::Running).then_some(index);
                return status;
            }
        }
        self.running = None;
        self.onward
    }

    fn reset(&mut self, status: Status) {
        if let Some(running) = self.running.take() {
            self.children[running].reset(status);
        }
    }
}

fn tree() -> Reactive {
    let is = |test: Test| cond(move |board: &Board| board.guard.is(test));
    let all = |tests: &[Test]| tests.iter().map(|&test| Box::new(is(test)) as Node).collect::<Vec<Node>>();
    let mut guards =
        [all(&[LOW_HP, ENEMY]), all(&[ENEMY, RANGE]), all(&[ENEMY]), all(&[NOISE, ALERT]), all(&[DUTY])];
    guards[1].push(Box::new(is(NO_AMMO).inv()));
    let branches = std::iter::zip(guards, BRANCHES).map(|(mut children, jobs)| {
        children.push(match jobs {
            &[only] => Box::new(Work(only)),
            _ => Box::new(Seq::with_nodes(jobs.iter().map(|&job| Box::new(Work(job)) as Node).collect())),
        });
        Box::new(Reactive { children, onward: Status::Success, running: None }) as Node
    });
    Reactive { children: branches.collect(), onward: Status::Failure, running: None }
}

pub(super) struct Trees(Vec<(Reactive, Board)>);

impl Trees {
    pub(super) fn new(agents: usize) -> Self {
        Self((0..agents).map(|_| (tree(), Board { guard: Guard::new(0), running: None })).collect())
    }
}

impl Contender for Trees {
    fn tick(&mut self, guards: &mut [Guard]) {
        for ((tree, board), guard) in std::iter::zip(&mut self.0, guards) {
            std::mem::swap(&mut board.guard, guard);
            if tree.update(board) == Status::Failure {
                board.halt();
            }
            std::mem::swap(&mut board.guard, guard);
        }
    }
}
