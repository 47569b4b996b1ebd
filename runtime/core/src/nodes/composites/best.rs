//! `Best`, and `Scored` for its children.

use std::cell::RefCell;
use std::hint::select_unpredictable;

use super::reactive::warn_of_restart;
use crate::nodes::built_in::*;
use crate::nodes::timer::{Length, Timer, resting, rounded};
use crate::storage::{PAGE_ROWS, Row};
use crate::{Note, Status};

/// The limit exists because, when all children fail, picking each next best takes quadratic time.
const MOST_CHILDREN: usize = 256;

/// Ranks its `Scored` children, and tries them from the best down, as a `ReactiveFallback` would. A child with a score of 0 or less is left out, and is halted if it is running.
#[derive(Leaf)]
pub(crate) struct Best {
    /// What is added to the running child's score, so that the agent does not flip between two needs.
    #[setting(default = 0.1, min = 0)]
    margin: Input<f64>,
    /// For how long after a look at the scores it stays with the running child, unless that fails.
    #[setting(default = 0, min = 0, unit = "s")]
    every: Input<f64>,
}

impl BuiltIn for Best {
    const KIND: NodeKind = NodeKind::Composite;

    fn inspect(&self, node: &mut Inspection) -> Flow {
        for nth in 0..node.children.len() {
            if node.children[nth].built_in != Some("Scored") && node.children[nth].kind.is_some() {
                node.error(
                    Part::Child(nth),
                    "a child of `Best` needs a score",
                    Some("write `Scored(score: .., child: ..)`"),
                );
            }
        }
        if node.children.len() > MOST_CHILDREN {
            node.error(
                Part::Child(MOST_CHILDREN),
                format!("`Best` has too many children: the limit is {MOST_CHILDREN}"),
                Some("nest one `Best` in another"),
            );
        } else {
            self.inspect_fixed_ranks(node);
        }
        node.any_child().guarded()
    }

    fn compile<H: Host>(self, children: &[Child]) -> Op<H> {
        let candidate = |child: &Child| {
            let score = if child.built_in == Some("Scored") {
                Scored::build(&child.settings).score
            } else {
                Input::Constant(0.0)
            };
            Candidate { node: child.node, score, label: child.label.clone() }
        };
        Op::control(Ranking { best: self, candidates: children.iter().map(candidate).collect() })
    }
}

impl Best {
    /// Children with constant scores have a fixed priority, and so the pitfalls of a `ReactiveFallback`.
    /// Any other score is itself a condition.
    fn inspect_fixed_ranks(&self, node: &mut Inspection) {
        let fixed = node.children.iter().enumerate().filter(|(_, child)| child.built_in == Some("Scored"));
        let fixed: Vec<(usize, f64, Flow)> = fixed
            .filter_map(|(nth, child)| match Scored::build(child.settings).score {
                Input::Constant(score) if score > 0.0 => Some((nth, score, child.flow)),
                _ => None,
            })
            .collect();
        let margin = if let Input::Constant(margin) = self.margin { margin } else { 0.0 };
        let occasion = if self.every == Input::Constant(0.0) { "tick" } else { "look at the scores" };
        for &(nth, score, flow) in &fixed {
            if flow.fails && fixed.iter().any(|&(_, lower, other)| other.has_task && lower + margin < score) {
                warn_of_restart(node, nth, true, "a task with a lower score", occasion);
            }
        }
    }
}

/// One of the children of `Best`.
#[derive(Leaf)]
pub(crate) struct Scored {
    /// How much it is wanted, usually an expression such as `"1 - energy"`.
    score: Input<f64>,
}

impl BuiltIn for Scored {
    const KIND: NodeKind = NodeKind::Decorator;
    const PARENT: Option<&'static str> = Some("Best");

    fn inspect(&self, node: &mut Inspection) -> Flow {
        node.child()
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        Op::Passing(Passing::Through)
    }
}

struct Candidate {
    node: usize,
    score: Input<f64>,
    label: String,
}

struct Ranking {
    best: Best,
    candidates: Box<[Candidate]>,
}

/// A child's rank in this visit. The default is for a child that is left out or has been tried.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Rank(u64);

impl Rank {
    /// The bits of positive floats sort like the floats. Shifting out the sign frees a bit that lets the running
    /// child win a tie, so ranks compare without a branch. The running child also gets the `margin`.
    #[inline]
    fn new(score: f64, is_running: bool, margin: f64) -> Self {
        let bits =
            select_unpredictable(is_running, (score + margin).to_bits() << 1 | 1, score.to_bits() << 1);
        Self(select_unpredictable(score > 0.0, bits, 0))
    }
}

/// One child's rank in each row.
type Ranks = [Rank; PAGE_ROWS];

thread_local! {
    /// Buffers for the visits that are to come. Ranks mean nothing between visits, so agents need no room for them.
    static SPARE_RANKS: RefCell<Vec<Vec<Ranks>>> = const { RefCell::new(Vec::new()) };
}

impl<H: Host> Control<H> for Ranking {
    const CONCURRENCY: Concurrency = Concurrency::Preempting;

    /// The timer restarts whenever the scores are read.
    type State = Timer;
    type ChildState = ();

    fn shortcut(&self) -> Shortcut {
        if let Input::Constant(_) = self.best.every { Shortcut::Revisit } else { Shortcut::None }
    }

    fn gate(&self) -> Gate {
        if let Input::Constant(seconds) = self.best.every { Gate::Resting(seconds) } else { Gate::Running }
    }

    fn tick(&self, walk: &mut Walk<H>, visit: Visit<Timer>) -> Outcome {
        let every = Length::from(self.best.every);
        let staying = resting(walk, visit, visit.rows - visit.starting, &every);
        walk.each(visit, staying & walk.watched(), |timer, cx| {
            timer.explain(every, "it looked at the scores", cx)
        });
        let mut result = Outcome::default();
        // For each row, the number from 1 of the child that has just failed. It is left out of the ranking.
        let mut failed = [0_u16; PAGE_ROWS];
        if !staying.is_empty() {
            for (number, &Candidate { node, .. }) in std::iter::zip(1.., &self.candidates) {
                let rows = staying & walk.running(node);
                let outcome = walk.tick(node, rows);
                outcome.failure(rows).into_iter().for_each(|row| failed[row.index()] = number);
                result |= outcome;
            }
        }
        let choosing = result.failure(visit.rows);
        if !choosing.is_empty() {
            let mut ranks = SPARE_RANKS.with_borrow_mut(Vec::pop).unwrap_or_default();
            ranks.resize(ranks.len().max(self.candidates.len()), [Rank::default(); PAGE_ROWS]);
            let used = &mut ranks[..self.candidates.len()];
            self.rank_children(walk, visit, choosing, used);
            for row in choosing & staying {
                if let Some(nth) = failed[row.index()].checked_sub(1) {
                    used[usize::from(nth)][row.index()] = Rank::default();
                }
            }
            result |= self.try_children(walk, visit.node, choosing, used);
            SPARE_RANKS.with_borrow_mut(|spare| spare.push(ranks));
        }
        result
    }
}

impl Ranking {
    /// Ticks the children of `node` from the best down, in each row until one does not fail.
    fn try_children<H: Host>(
        &self,
        walk: &mut Walk<H>,
        node: usize,
        mut choosing: Rows,
        ranks: &mut [Ranks],
    ) -> Outcome {
        let mut result = Outcome::default();
        while !choosing.is_empty() {
            // For each row, the child that has the best remaining rank.
            let mut picks = [0_u8; PAGE_ROWS];
            choosing = choosing.keep(|row| {
                let mut best = Rank::default();
                for (nth, ranks) in ranks.iter().enumerate() {
                    let (rank, pick) = (ranks[row.index()], &mut picks[row.index()]);
                    *pick = select_unpredictable(rank > best, nth as u8, *pick);
                    best = best.max(rank);
                }
                best > Rank::default()
            });
            let mut left = choosing;
            while let Some(nth) = left.into_iter().next().map(|row| usize::from(picks[row.index()])) {
                let together = left.keep(|row| usize::from(picks[row.index()]) == nth);
                let outcome = walk.tick_preempting(node, self.candidates[nth].node, together);
                outcome
                    .failure(together)
                    .into_iter()
                    .for_each(|row| ranks[nth][row.index()] = Rank::default());
                result |= outcome;
                (left, choosing) = (left - together, choosing - outcome.success - outcome.running);
            }
        }
        result
    }

    fn rank_children<H: Host>(
        &self,
        walk: &mut Walk<H>,
        visit: Visit<Timer>,
        rows: Rows,
        ranks: &mut [Ranks],
    ) {
        walk.each(visit, rows, |timer, cx| {
            *timer = Timer::start(Some(Status::Success), self.best.every.into(), cx)
        });
        for row in rows & walk.watched() {
            self.explain(walk, row);
        }
        let mut scores = [0.0; PAGE_ROWS];
        for (&Candidate { node, score, .. }, ranks) in std::iter::zip(&self.candidates, ranks) {
            let running = walk.running(node);
            // The buffer may hold the ranks of another visit.
            (rows & walk.faulted()).into_iter().for_each(|row| ranks[row.index()] = Rank::default());
            let rows = rows - walk.faulted();
            walk.contexts.numbers(score, rows, &mut scores);
            // A fault in a score is attributed to the child, which is left out with a score of 0.
            walk.take_faults(node, rows);
            let margin = if let Input::Constant(margin) = self.best.margin {
                margin.max(0.0)
            } else {
                walk.contexts.each((rows & running).keep(|row| scores[row.index()] > 0.0), |cx| {
                    scores[cx.row.index()] += cx.read_quietly(self.best.margin).max(0.0);
                });
                0.0
            };
            rows.into_iter().for_each(|row| {
                ranks[row.index()] = Rank::new(scores[row.index()], running.has(row), margin)
            });
        }
    }

    #[cold]
    fn explain<H: Host>(&self, walk: &mut Walk<H>, row: Row) {
        let running = self.candidates.iter().position(|candidate| walk.running(candidate.node).has(row));
        walk.contexts.each(Rows::only(row), |cx| {
            // The rows are lazy, so that they are read as part of the note.
            let rows = self.candidates.iter().enumerate().map(|(nth, Candidate { score, label, .. })| {
                let margin = if running == Some(nth) {
                    format!("+{}", rounded(cx.read_quietly(self.best.margin)))
                } else {
                    String::new()
                };
                vec![
                    label.clone(),
                    rounded(cx.read_quietly(*score)).to_string(),
                    margin,
                    cx.explain_expression(*score).unwrap_or_default(),
                ]
            });
            cx.explain(|| Note::Table {
                columns: ["child", "score", "margin", "from"].map(String::from).into(),
                rows: rows.collect(),
            });
        });
    }
}
