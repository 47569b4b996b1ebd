//! `RandomChoice`, and `Weighted` for its children.

use crate::nodes::built_in::*;
use crate::storage::PAGE_ROWS;

/// Draws one child and stays with it. If that fails, draws among the rest. See `Weighted`.
#[derive(Leaf)]
pub(crate) struct RandomChoice;

impl BuiltIn for RandomChoice {
    const KIND: NodeKind = NodeKind::Composite;

    fn inspect(&self, node: &mut Inspection) -> Flow {
        let always_starts_task = node.children.iter().all(|child| child.flow.always_starts_task);
        Flow { fails: true, always_starts_task, ..node.any_child().sometimes() }
    }

    fn compile<H: Host>(self, children: &[Child]) -> Op<H> {
        let weight = |child: &Child| match child.built_in {
            Some("Weighted") => Weighted::build(&child.settings).weight,
            _ => Input::Constant(1.0),
        };
        Op::control(Draw(children.iter().map(|child| (child.node, weight(child))).collect()))
    }
}

/// Gives a child of `RandomChoice` a weight other than 1.
#[derive(Leaf)]
pub(crate) struct Weighted {
    /// Its share of the draws. A weight of 0 is never drawn.
    #[setting(default = 1, min = 0)]
    weight: Input<f64>,
}

impl BuiltIn for Weighted {
    const KIND: NodeKind = NodeKind::Decorator;
    const PARENT: Option<&'static str> = Some("RandomChoice");

    fn inspect(&self, node: &mut Inspection) -> Flow {
        node.child()
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        Op::Passing(Passing::Through)
    }
}

/// Each child with its weight.
struct Draw(Box<[(usize, Input<f64>)]>);

/// A marked child has failed in this run.
impl<H: Host> Control<H> for Draw {
    const CONCURRENCY: Concurrency = Concurrency::InTurn;
    const MARKS_CHILDREN: bool = true;

    type State = ();
    type ChildState = ();

    fn shortcut(&self) -> Shortcut {
        Shortcut::Revisit
    }

    fn tick(&self, walk: &mut Walk<H>, visit: Visit<()>) -> Outcome {
        let (mut result, mut drawing) = (Outcome::default(), visit.rows);
        // Returns the rows that need no other child.
        let mut tick = |walk: &mut Walk<H>, child: usize, rows: Rows| {
            let outcome = walk.tick(child, rows);
            walk.flags().add(Flag::Marked, child, outcome.failure(rows));
            result |= outcome;
            outcome.success | outcome.running
        };
        for &(child, _) in &self.0 {
            drawing -= tick(walk, child, drawing & walk.running(child));
        }
        while !drawing.is_empty() {
            let mut points = [0.0; PAGE_ROWS];
            for &(child, weight) in &self.0 {
                walk.contexts.each(drawing - walk.marked(child), |cx| {
                    points[cx.row.index()] += usable(cx.read(weight))
                });
                // A fault in a weight is attributed to the child, which then counts as failed.
                let faulted = walk.take_faults(child, drawing);
                walk.flags().add(Flag::Marked, child, faulted);
            }
            drawing = drawing.keep(|row| points[row.index()] > 0.0);
            walk.contexts.each(drawing, |cx| points[cx.row.index()] *= cx.random());
            // The child at which the weights reach a row's point is drawn.
            let (mut undrawn, mut passed) = (drawing, [0.0; PAGE_ROWS]);
            for &(child, weight) in &self.0 {
                let drawn = walk.contexts.keep(undrawn - walk.marked(child), |cx| {
                    let (weight, row) = (usable(cx.read(weight)), cx.row.index());
                    passed[row] += weight;
                    weight > 0.0 && passed[row] >= points[row]
                });
                undrawn -= drawn;
                drawing -= tick(walk, child, drawn);
            }
            // Both sums add in the same order, so a row is left undrawn only if a weight changed between them.
            drawing -= undrawn;
        }
        result
    }
}

/// A weight from a var may be anything; what is negative counts as 0.
fn usable(weight: f64) -> f64 {
    if weight > 0.0 { weight.min(f32::MAX.into()) } else { 0.0 }
}
