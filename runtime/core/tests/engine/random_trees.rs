//! Random trees with every kind of node, and random edits to them.

use proptest::prelude::*;
use proptest::sample::select;
use sortie::{Leaves, Sources};

use crate::support::Game;
use crate::whim::{Moody, Whim};

/// All that the random trees use.
pub(crate) fn leaves() -> Leaves<Game> {
    crate::support::leaves().composite::<Whim<false>>().composite::<Whim<true>>().decorator::<Moody>()
}

/// A node: the text before its children, the children, and the text after them.
#[derive(Clone, Debug)]
pub(crate) struct Shape(String, Vec<Shape>, &'static str);

impl Shape {
    fn text(&self, gap: &str) -> String {
        let children: Vec<String> = self.1.iter().map(|child| child.text(gap)).collect();
        format!("{gap}{}{}{}", self.0, children.join(","), self.2)
    }

    /// Replaces the node that `path` leads to, or puts `other` in front of it.
    pub(crate) fn edit(&mut self, path: &[usize], other: Shape) {
        match path {
            [step, rest @ ..] if !self.1.is_empty() => {
                let index = step % self.1.len();
                match (rest, self.2 == "])", step / 8 % 3) {
                    ([], true, 0) => self.1.insert(index, other),
                    ([], true, 1) if self.1.len() > 1 && !self.0.contains("need: 2") => {
                        _ = self.1.remove(index)
                    }
                    ([], true, _) => self.1.rotate_left(1),
                    _ => self.1[index].edit(rest, other),
                }
            }
            _ => *self = other,
        }
    }
}

fn leaf() -> impl Strategy<Value = String> {
    let letter = || select(&["a", "b", "c"][..]);
    prop_oneof![
        4 => (letter(), 1..5, any::<bool>()).prop_map(|(id, ticks, succeeds)| format!(r#"Job(id: "{id}", ticks: {ticks}, succeeds: {succeeds})"#)),
        3 => letter().prop_map(|letter| format!(r#"On(is: "{letter}")"#)),
        3 => select(&[
            r#"Say(text: "s")"#,
            r#"Job(id: "h", halted_at: Var("n"))"#,
            "Chance",
            "Wait(seconds: 1.5)",
            r#"Add(var: Var("n"), amount: 1)"#,
            r#"Compare(left: Var("n"), op: Less, right: 3)"#,
            "SUB",
            "SUB",
        ][..]).prop_map(str::to_owned),
    ]
}

pub(crate) fn shape() -> impl Strategy<Value = Shape> {
    let composites = &[
        "Sequence([",
        "Fallback([",
        "ReactiveSequence([",
        "ReactiveFallback([",
        "Parallel([",
        "Parallel(need: 1, children: [",
        "Parallel(need: 2, children: [",
        "Race([",
        "RandomChoice([",
        "Whim([",
        "Whim([",
        "WhimAtOnce([",
    ][..];
    let decorators = &[
        "Invert(",
        "ForceSuccess(",
        "ForceFailure(",
        "Repeat(",
        "Repeat(times: 2, child: ",
        "Retry(attempts: 3, child: ",
        "Timeout(seconds: 2, child: ",
        "Cooldown(seconds: 2, child: ",
        "Every(seconds: 3, child: ",
        "Once(",
        "Moody(",
        "Moody(",
        r#"Weighted(weight: Var("n"), child: "#,
    ][..];
    leaf().prop_map(|text| Shape(text, Vec::new(), "")).prop_recursive(5, 60, 3, move |inner| {
        prop_oneof![
            2 => (select(composites), prop::collection::vec(inner.clone(), 2..5)).prop_map(|(open, children)| Shape(open.into(), children, "])")),
            1 => (select(decorators), inner).prop_map(|(open, child)| Shape(open.into(), vec![child], ")")),
        ]
    })
}

/// The trees `main` and `sub`, with `gap` before every node.
pub(crate) fn folder([main, sub]: &[Shape; 2], gap: &str) -> Sources {
    let file = |shape: &Shape, call: &str| {
        format!(r#"Tree(vars: {{"n": 1}}, root: {})"#, shape.text(gap).replace("SUB", call))
    };
    Sources::new()
        .with("main", file(main, r#"Subtree(tree: "sub", args: {"n": Var("n")})"#))
        .with("sub", file(sub, "Idle"))
}

/// The letters that are on, tick by tick.
pub(crate) fn inputs(ticks: usize) -> impl Strategy<Value = Vec<&'static str>> {
    prop::collection::vec(select(&["", "a", "b", "ab", "ac", "bc", "abc"][..]), ticks)
}
