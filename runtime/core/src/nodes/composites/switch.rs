//! `Switch`, and `Case` for its children.

use std::collections::HashSet;

use arrayvec::ArrayVec;
use sortie_language::declare::DataKind;
use sortie_language::expression::equal;
use sortie_language::wording::{nearest_word, word_list};

use crate::nodes::built_in::*;
use crate::storage::PAGE_ROWS;
use crate::{HaltCause, Value};

/// On every visit, runs the first `Case` that equals a value, and halts any other. A last child that is no `Case` takes the rest.
#[derive(Leaf)]
pub(crate) struct Switch {
    /// The value, usually a `Var` or an `Expr`.
    on: Input<Value>,
}

impl BuiltIn for Switch {
    const KIND: NodeKind = NodeKind::Composite;

    fn inspect(&self, node: &mut Inspection) -> Flow {
        let (on, last) = (&node.settings.item(0).kind, node.children.len() - 1);
        if let DataKind::Value(Value::Symbol(word)) = on {
            let help = format!(
                "a bare string here is a symbol; to read a var, write `Var({word:?})`, or else `Expr({word:?})`"
            );
            node.warn(Part::Setting("on".into()), "`on` is a constant, so the same case always runs", &help);
        }
        let mut seen = HashSet::new();
        for (nth, child) in node.children.iter().enumerate() {
            if child.built_in == Some("Case") {
                inspect_case(node, nth, on, &mut seen);
            } else if nth < last && child.kind.is_some() {
                node.error(
                    Part::Child(nth),
                    "only the last child of `Switch` can be other than a `Case`",
                    Some("write `Case(is: .., child: ..)`"),
                );
            }
        }
        let are_fixed = node.children.iter().all(|child| {
            child.built_in == Some("Case") && matches!(child.settings.item(0).kind, DataKind::Value(_))
        });
        let words = on.words().filter(|_| are_fixed && node.remarks.is_empty());
        if let Some(word) = words
            .iter()
            .flat_map(|words| words.iter())
            .find(|&&word| !seen.contains(&Value::from(word).to_string()))
        {
            node.warn(
                Part::Node,
                format!("no case is {word:?}, so it then fails"),
                "add a `Case` for it, or a last child such as `Fail`",
            );
        }
        let any = node.any_child().sometimes();
        Flow { fails: any.fails || node.children[last].built_in == Some("Case"), ..any }
    }

    fn compile<H: Host>(self, children: &[Child]) -> Op<H> {
        let case = |child: &Child| (child.built_in == Some("Case")).then(|| Case::build(&child.settings).is);
        Op::control(Cases {
            on: self.on,
            cases: children.iter().map(|child| (child.node, case(child))).collect(),
        })
    }
}

/// `seen` has the constants of the cases before it.
fn inspect_case(node: &mut Inspection, nth: usize, on: &DataKind, seen: &mut HashSet<String>) {
    let is = node.children[nth].settings.item(0);
    let part = Part::InChild(nth, is.span);
    match (&is.kind, on.value_type().zip(is.kind.value_type()), on.words()) {
        (_, Some((expected, found)), _) if expected != found => {
            node.error(
                part,
                format!("wrong type for `is`: expected {expected}, as `on` is, but found {found}"),
                None,
            );
        }
        (DataKind::Value(Value::Symbol(word)), _, Some(words)) if !words.contains(word) => {
            let near = nearest_word(word.as_str(), &words);
            let help = near.map_or_else(
                || format!("expected one of {}", word_list(&words)),
                |near| format!("did you mean `{near}`?"),
            );
            node.error(part, format!("unknown word `{word}`"), Some(&help));
        }
        (DataKind::Value(value), ..) if !seen.insert(value.to_string()) => {
            node.warn(
                part,
                format!("unreachable: an earlier case is {value} too"),
                "change it, or delete it",
            );
        }
        _ => {}
    }
}

/// One of the children of `Switch`.
#[derive(Leaf)]
pub(crate) struct Case {
    /// The value for which it runs.
    is: Input<Value>,
}

impl BuiltIn for Case {
    const KIND: NodeKind = NodeKind::Decorator;
    const PARENT: Option<&'static str> = Some("Switch");

    fn inspect(&self, node: &mut Inspection) -> Flow {
        node.child()
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        Op::Passing(Passing::Through)
    }
}

struct Cases {
    on: Input<Value>,
    /// Each child with its value, or with none if it takes the rest.
    cases: Box<[(usize, Option<Input<Value>>)]>,
}

impl<H: Host> Control<H> for Cases {
    const CONCURRENCY: Concurrency = Concurrency::InTurn;

    type State = ();
    type ChildState = ();

    fn still_selects(&self, child: usize, cx: &Context<H>) -> bool {
        self.pick(cx.read_quietly(self.on), cx) == Some(child)
    }

    fn shortcut(&self) -> Shortcut {
        Shortcut::Direct
    }

    fn gate(&self) -> Gate {
        Gate::Route
    }

    #[inline]
    fn route(&self, walk: &mut Walk<H>, visit: Visit<()>) -> Route {
        let Some(on) = walk.contexts.column(self.on) else { return self.route_slowly(walk, visit) };
        let is_equal_to = on.equality_in(visit.row());
        for (child, is) in &self.cases {
            match is {
                Some(Input::Constant(is)) if !is_equal_to(is) => {}
                Some(Input::Var(_)) => break,
                _ => return Route::Child(*child),
            }
        }
        drop(is_equal_to);
        self.route_slowly(walk, visit)
    }

    fn tick(&self, walk: &mut Walk<H>, visit: Visit<()>) -> Outcome {
        let mut picks = Picks::new();
        let alone =
            self.pick_together(walk, visit.rows - walk.watched(), &mut picks) | (visit.rows & walk.watched());
        self.pick_alone(walk, alone, &mut picks);
        let picking = picks.iter().fold(Rows::NONE, |all, pick| all | pick.1);
        for &(child, _) in &self.cases {
            let running = picking & walk.running(child);
            if !running.is_empty() {
                let staying = picks.iter().find(|pick| pick.0 == child).map_or(Rows::NONE, |pick| pick.1);
                walk.halt(child, running - staying, HaltCause::Node(visit.node));
            }
        }
        let mut result = Outcome::default();
        picks.iter().for_each(|&(child, rows)| result |= walk.tick(child, rows));
        result
    }
}

/// Each child that some row picks, with those rows.
type Picks = ArrayVec<(usize, Rows), PAGE_ROWS>;

impl Cases {
    /// Compares a var with constant cases, a case at a time. Returns the rows that must be picked one by one instead.
    fn pick_together<H: Host>(&self, walk: &mut Walk<H>, mut left: Rows, picks: &mut Picks) -> Rows {
        let Some(on) = walk.contexts.column(self.on) else { return left };
        for &(child, is) in &self.cases {
            let rows = match is {
                _ if left.is_empty() => break,
                Some(Input::Constant(is)) => on.equal_to(is, left),
                Some(Input::Var(_)) => return left,
                None => left,
            };
            picks.extend((!rows.is_empty()).then_some((child, rows)));
            left -= rows;
        }
        Rows::NONE
    }

    /// Finds the route where `on` is an expression, a case is no constant, or no case fits.
    #[inline(never)]
    fn route_slowly<H: Host>(&self, walk: &mut Walk<H>, visit: Visit<()>) -> Route {
        let pick = walk.contexts.context(visit.row()).guard(|cx| self.pick(cx.read(self.on), cx));
        pick.flatten().map_or(Route::Fail, Route::Child)
    }

    /// The child for the value `on`.
    fn pick<H: Host>(&self, on: Value, cx: &Context<H>) -> Option<usize> {
        self.cases.iter().find(|(_, is)| is.is_none_or(|is| equal(on, cx.read(is)))).map(|&(child, _)| child)
    }

    fn pick_alone<H: Host>(&self, walk: &mut Walk<H>, rows: Rows, picks: &mut Picks) {
        walk.contexts.each(rows, |cx| {
            let on = cx.read(self.on);
            let pick = self.pick(on, cx);
            if cx.has_faulted() {
                return;
            }
            cx.explain(|| {
                if pick.is_some() { format!("the value is {on}") } else { format!("no case is {on}") }
            });
            let Some(child) = pick else { return };
            match picks.iter_mut().find(|pick| pick.0 == child) {
                Some((_, rows)) => *rows |= Rows::only(cx.row),
                None => picks.push((child, Rows::only(cx.row))),
            }
        });
    }
}
