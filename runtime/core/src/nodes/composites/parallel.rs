//! `Parallel`

use crate::nodes::built_in::*;
use crate::nodes::settings::Need;
use crate::storage::PAGE_ROWS;

/// Ticks all its unfinished children. Succeeds once enough have succeeded, and fails once that is impossible.
#[derive(Leaf)]
pub(crate) struct Parallel {
    /// How many children must succeed.
    #[setting(default = all)]
    need: Need,
}

impl BuiltIn for Parallel {
    const KIND: NodeKind = NodeKind::Composite;

    fn inspect(&self, node: &mut Inspection) -> Flow {
        let have = node.children.len();
        if let Some(need) = self.need.0.filter(|&need| need as usize > have) {
            let message =
                format!("impossible `need`: {need} must succeed, but the enabled children number {have}");
            node.error(Part::Setting("need".into()), message, Some("lower it, or write `need: all`"));
        }
        for nth in (0..have).filter(|_| have > 1 && self.need.0.is_none_or(|need| need > 1)) {
            if node.children[nth].built_in == Some("Every") && node.any_child().runs {
                let message =
                    "this runs only once, as `Parallel` does not tick a child again that has finished";
                node.warn(
                    Part::Child(nth),
                    message,
                    "to repeat a job beside other work, write `Service(every: .., children: [job, work])`",
                );
            }
        }
        node.any_child()
    }

    fn compile<H: Host>(self, children: &[Child]) -> Op<H> {
        let need = self.need.0.unwrap_or(children.len() as u32);
        Op::control(Quorum { need, spare: children.len() as u32 - need })
    }
}

#[derive(Clone, Copy)]
struct Quorum {
    need: u32,
    /// How many may fail.
    spare: u32,
}

/// A child's `marked` flag means that it has finished, and its `succeeded` flag gives the result.
impl<H: Host> Control<H> for Quorum {
    const CONCURRENCY: Concurrency = Concurrency::Concurrent;
    const MARKS_CHILDREN: bool = true;

    type State = ();
    type ChildState = ();

    fn tick(&self, walk: &mut Walk<H>, Visit { node, rows, .. }: Visit<()>) -> Outcome {
        let mut score = Score { successes: [0; PAGE_ROWS], failures: [0; PAGE_ROWS], quorum: *self };
        for child in walk.children(node) {
            score.count(rows & walk.marked(child), walk.flags().get(Flag::Succeeded, child));
        }
        let (mut going, mut success, mut ticked) = (rows, Rows::NONE, Rows::NONE);
        for child in walk.children(node) {
            let due = going - walk.marked(child);
            let outcome = walk.tick(child, due);
            walk.flags().add(Flag::Marked, child, due - outcome.running);
            walk.flags().add(Flag::Succeeded, child, outcome.success);
            score.count(due - outcome.running, outcome.success);
            // Only a reload can have settled the score of a row whose child has just gone on running.
            let (won, settled) = score.settled((due - outcome.running) | (due - ticked));
            (going, success, ticked) = (going - settled, success | won, ticked | due);
        }
        let (won, settled) = score.settled(going - ticked);
        Outcome { success: success | won, running: going - settled }
    }
}

/// The finished children in each row.
struct Score {
    successes: [u32; PAGE_ROWS],
    failures: [u32; PAGE_ROWS],
    quorum: Quorum,
}

impl Score {
    #[inline]
    fn count(&mut self, finished: Rows, succeeded: Rows) {
        (finished & succeeded).into_iter().for_each(|row| self.successes[row.index()] += 1);
        (finished - succeeded).into_iter().for_each(|row| self.failures[row.index()] += 1);
    }

    /// Returns the rows that have succeeded, and the rows that have succeeded or failed.
    #[inline]
    fn settled(&self, rows: Rows) -> (Rows, Rows) {
        let won = rows.keep(|row| self.successes[row.index()] >= self.quorum.need);
        (won, won | rows.keep(|row| self.failures[row.index()] > self.quorum.spare))
    }
}
