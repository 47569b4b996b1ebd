//! Random trees with every kind of node, and random edits to them.

use proptest::prelude::*;
use proptest::sample::select;
use sortie::{EntityId, Leaves, Sources};

use crate::support::{Become, Game, Job, Say};
use crate::whim::{Moody, Try, Whim};

/// All that the random trees use. The facts `a`, `b` and `c` hold while their letter is on.
pub(crate) fn leaves() -> Leaves<Game> {
    leaves_but_job().task::<Job>()
}

pub(crate) fn leaves_but_job() -> Leaves<Game> {
    let leaves = Leaves::<Game>::new()
        .action::<Say>()
        .action::<Become>()
        .composite::<Whim<false>>()
        .composite::<Whim<true>>()
        .decorator::<Moody>()
        .decorator::<Try>()
        .list_fact_with(("upto", "The numbers from 1."), |_, _, last: u8, list| list.extend(1..=last))
        .fact_with(("nth", "The entity of this id."), |_, _, id| Some(EntityId(id)))
        .event(("bell", "It carries nothing."))
        .event_with::<f64>(("ping", "It carries a number."));
    ["a", "b", "c"]
        .into_iter()
        .fold(leaves, |leaves, letter| leaves.fact((letter, ""), move |_, on| on.contains(letter)))
}

/// A node: the text before its children, the children, and the text after them.
#[derive(Clone, Debug)]
pub(crate) struct Shape(String, Vec<Shape>, &'static str);

impl Shape {
    /// A node such as `Sequence([`, with these children.
    pub(crate) fn composite(open: &str, children: Vec<Shape>) -> Self {
        Self(open.to_owned(), children, "])")
    }

    pub(crate) fn leaf(text: &str) -> Self {
        Self(text.to_owned(), Vec::new(), "")
    }

    /// Takes out all that uses the agent's group.
    pub(crate) fn without_group(mut self) -> Self {
        if ["pot", "Claim", "claims", "Send", "SUB"].iter().any(|word| self.0.contains(word)) {
            self.0 = if self.1.is_empty() { "Job(ticks: 2)" } else { "ForceSuccess(" }.to_owned();
        }
        Self(self.0, self.1.into_iter().map(Self::without_group).collect(), self.2)
    }

    fn text(&self, gap: &str) -> String {
        let children: Vec<String> = self
            .1
            .iter()
            .enumerate()
            .map(|(nth, child)| match (self.0.split('(').next(), child.text(gap)) {
                (Some("Switch"), child) => format!("Case(is: {nth}, child: {child})"),
                (Some("Best"), child) => format!(
                    r#"Scored(score: "{}", child: {child})"#,
                    ["a ? 1 : 0", "b ? 2 : 0.5", "n % 3"][nth % 3]
                ),
                (_, child) => child,
            })
            .collect();
        format!("{gap}{}{}{}", self.0, children.join(","), self.2)
    }

    /// Puts the node that `path` leads to between the two halves of `wrapper`. Returns false for a node that means
    /// something only directly under its parent.
    pub(crate) fn wrap(&mut self, path: &[usize], (open, close): (&str, &'static str)) -> bool {
        match path {
            [step, rest @ ..] if !self.1.is_empty() => {
                let index = step % self.1.len();
                self.1[index].wrap(rest, (open, close))
            }
            _ => {
                *self = Shape(open.to_owned(), vec![self.clone()], close);
                !self.1[0].0.starts_with("Weighted")
            }
        }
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
        3 => letter().prop_map(|letter| format!(r#"If("{letter}")"#)),
        3 => select(&[
            r#"Say(text: "s")"#,
            r#"Job(id: "h", halted_at: Var("n"))"#,
            "Chance",
            "Wait(seconds: 1.5)",
            r#"Add(var: Var("n"), amount: 1)"#,
            r#"Compare(left: Var("n"), op: Less, right: 3)"#,
            r#"If("!a && n < 3")"#,
            r#"If("n > 2 || b || xs[n] > 1")"#,
            "SUB",
            "SUB",
        ][..]).prop_map(str::to_owned),
        2 => select(&[
            r#"Send(event: "ping", value: Var("n"))"#,
            r#"Send(event: "ping", value: 2, to: Mates)"#,
            r#"Set(var: Var("pot"), to: Expr("(pot + n) % 7"))"#,
            r#"If("pot < 3")"#,
            r#"Push(list: Var("xs"), value: Var("n"))"#,
            r#"Pop(list: Var("xs"), into: Var("n"))"#,
            r#"Wait(seconds: Param("p"), up_to: 4)"#,
        ][..]).prop_map(str::to_owned),
        1 => select(&[
            r#"Pick(list: Var("xs"), into: Var("n"), when: "it != n", score: "it % 3", top: 2)"#,
            r#"Pick(list: Expr("upto(n % 5)"), into: Var("xs"), score: "a ? it : -claims(it % 2)", top: 3)"#,
            r#"Set(var: Var("xs"), to: Expr("upto(3)"))"#,
            r#"Log("{n} in {xs}, at {xs[n]}")"#,
            r#"Send(event: "own", value: Var("n"), to: Expr("nth(n % 3)"))"#,
            r#"Send(event: "own", value: 1)"#,
            r#"If("claims('all') + claims(n % 2) < 2")"#,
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
        "Sequence(resume: true, children: [",
        r#"Switch(on: Expr("a ? 0 : b ? 1 : n % 4"), children: ["#,
        "Best([",
        "Best(every: 2, children: [",
        "Service(every: 1, up_to: 3, children: [",
        "Service(every: 2, children: [",
        r#"Switch(on: Var("n"), children: ["#,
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
        "Finally([Try(",
        "Finally([Try(",
        r#"While(when: "a || n > 4", child: "#,
        r#"On(event: "ping", into: Var("n"), child: "#,
        r#"On(event: "ping", within: 3, restart: false, child: "#,
        r#"Claim(key: Expr("n % 2"), slots: 2, child: "#,
        r#"Claim(key: "door", slots: 3, child: "#,
        r#"Claim(key: Var("n"), child: "#,
        r#"Claim(key: "all", slots: 20, among: Everyone, child: "#,
        r#"ForEach(list: [1, 2, 3], item: Var("n"), resume: true, child: "#,
        r#"ForEach(list: Var("xs"), item: Var("n"), child: "#,
        r#"ForEach(list: Expr("upto(n % 4)"), item: Var("n"), child: "#,
        r#"On(event: "own", into: Var("n"), within: 2, child: "#,
        r#"Repeat(times: "n % 3", child: "#,
        "RunLimit(times: 2, child: ",
        "Cooldown(up_to: 4, child: ",
        "Moody(",
        "Moody(",
        r#"Weighted(weight: Var("n"), child: "#,
    ][..];
    leaf().prop_map(|text| Shape::leaf(&text)).prop_recursive(5, 60, 3, move |inner| {
        prop_oneof![
            2 => (select(composites), prop::collection::vec(inner.clone(), 2..5)).prop_map(|(open, children)| Shape::composite(open, children)),
            1 => (select(decorators), inner).prop_map(|(open, child)| Shape(open.into(), vec![child], if open.starts_with("Finally") { r#"), Say(text: "fin")]) "# } else { ")" })),
        ]
    })
}

/// The trees `main` and `sub`, with `gap` before every node.
pub(crate) fn folder([main, sub]: &[Shape; 2], gap: &str) -> Sources {
    let file = |shape: &Shape, call: &str| {
        let root = shape.text(gap).replace("SUB", call);
        // Trees without a shared var can tick as a crowd, beside those with one.
        let shared = if root.contains("pot") { r#""pot": 0"# } else { "" };
        format!(
            r#"Tree(params: {{"p": 1}}, vars: {{"n": 1, "xs": [1, 2], "spare": 0}}, shared: {{{shared}}}, events: {{"own": 0}}, root: {root})"#
        )
    };
    Sources::new()
        .with("main", file(main, r#"Subtree(tree: "sub", args: {"n": Var("n")})"#))
        .with("sub", file(sub, "Idle"))
}

/// The letters that are on, tick by tick.
pub(crate) fn inputs(ticks: usize) -> impl Strategy<Value = Vec<&'static str>> {
    prop::collection::vec(select(&["", "a", "b", "ab", "ac", "bc", "abc"][..]), ticks)
}
