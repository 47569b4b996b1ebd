//! `Best`, and `Scored` for its children.

use crate::Note;
use crate::nodes::built_in::*;
use crate::nodes::timer::{Length, Timer, short};
use crate::storage::{PAGE_ROWS, Row, Saved, State};

/// When all children fail, finding each next best takes the square of their number.
const MOST_CHILDREN: usize = 256;

/// Ranks its `Scored` children, and tries them from the best down, as a `ReactiveFallback` would. Scores of 0 or less are left out.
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

/// A child's place in this visit's ranking: its score with any margin, and whether it is running, which
/// wins a tie. `None` if it is left out or has been tried. It means nothing between visits.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
struct Rank(Option<(f64, bool)>);

impl State for Rank {
    fn save(&self) -> Saved {
        Saved::default()
    }

    fn load(_: &Saved) -> Option<Self> {
        Some(Self::default())
    }
}

/// A marked child has just failed, and is left out of the look that follows.
impl<H: Host> Control<H> for Ranking {
    const CONCURRENCY: Concurrency = Concurrency::Preempting;

    /// It starts at each look.
    type State = Timer;
    type ChildState = Rank;

    fn tick(&self, walk: &mut Walk<H>, visit: Visit<Timer, Rank>) -> Outcome {
        let every = Length::from(self.best.every);
        let staying = walk.keep(visit, visit.rows - visit.starting, |look, cx| !look.has_run_out(every, cx));
        walk.each(visit, staying & walk.watched(), |look, cx| {
            look.explain(every, "it looked at the scores", cx)
        });
        let mut result = Outcome::default();
        for &Candidate { node, .. } in &self.candidates {
            let rows = staying & walk.running(node);
            let outcome = walk.tick(node, rows);
            *walk.marks(node).0 |= outcome.failure(rows);
            result |= outcome;
        }
        let mut choosing = result.failure(visit.rows);
        self.look(walk, visit, choosing);
        while !choosing.is_empty() {
            // By row: the best rank that is left, and whose it is.
            let mut best = [(Rank::default(), 0); PAGE_ROWS];
            for nth in 0..self.candidates.len() {
                let ranks = walk.states(walk.for_child(visit, nth)).states;
                for row in choosing.into_iter().map(Row::index).filter(|&row| ranks[row].0.is_some()) {
                    if ranks[row] > best[row].0 {
                        best[row] = (ranks[row], nth);
                    }
                }
            }
            choosing = choosing.keep(|row| best[row.index()].0.0.is_some());
            let mut left = choosing;
            while let Some(nth) = left.into_iter().next().map(|row| best[row.index()].1) {
                let together = left.keep(|row| best[row.index()].1 == nth);
                let outcome = walk.tick_preempting(visit.node, self.candidates[nth].node, together);
                walk.each(walk.for_child(visit, nth), outcome.failure(together), |rank, _| {
                    *rank = Rank(None)
                });
                result |= outcome;
                (left, choosing) = (left - together, choosing - outcome.success - outcome.running);
            }
        }
        result
    }
}

impl Ranking {
    fn look<H: Host>(&self, walk: &mut Walk<H>, visit: Visit<Timer, Rank>, rows: Rows) {
        walk.each(visit, rows, |look, cx| *look = Timer::start(None, self.best.every.into(), cx));
        for row in rows & walk.watched() {
            self.explain(walk, row);
        }
        for (nth, &Candidate { node, score, .. }) in self.candidates.iter().enumerate() {
            let (running, failed) = (walk.running(node), walk.marked(node));
            *walk.marks(node).0 -= rows;
            walk.each(walk.for_child(visit, nth), rows, |rank, cx| {
                *rank = Rank(None);
                let (score, is_running) = (cx.get_quietly(score), running.has(cx.row));
                if score > 0.0 && !failed.has(cx.row) {
                    let margin = if is_running { cx.get_quietly(self.best.margin).max(0.0) } else { 0.0 };
                    *rank = Rank(Some((score + margin, is_running)));
                }
            });
        }
    }

    #[cold]
    fn explain<H: Host>(&self, walk: &mut Walk<H>, row: Row) {
        let running = self.candidates.iter().position(|candidate| walk.running(candidate.node).has(row));
        walk.batch.each(Rows::only(row), |cx| {
            let rows = self.candidates.iter().enumerate().map(|(nth, Candidate { score, label, .. })| {
                let margin = if running == Some(nth) {
                    format!("+{}", short(cx.get_quietly(self.best.margin)))
                } else {
                    String::new()
                };
                vec![
                    label.clone(),
                    short(cx.get_quietly(*score)).to_string(),
                    margin,
                    cx.spell_out(*score).unwrap_or_default(),
                ]
            });
            cx.explain(|| Note::Table {
                columns: ["child", "score", "margin", "from"].map(String::from).into(),
                rows: rows.collect(),
            });
        });
    }
}
