//! The leaves that every game has. They use only the public API.

use std::cmp::Ordering;

use crate::declare::Data;
use crate::{
    Action, Condition, Context, Declaration, Host, Input, Leaf, Leaves, Setting, Status, Task, Value,
    ValueType, Var,
};

pub(crate) fn register<H: Host>(leaves: Leaves<H>) -> Leaves<H> {
    leaves
        .task::<Wait>()
        .task::<Idle>()
        .condition::<Succeed>()
        .condition::<Fail>()
        .condition::<Chance>()
        .condition::<Compare>()
        .action::<Set>()
        .action::<Add>()
}

/// The leaf's name, unless a game or a script has replaced the built-in leaf.
fn built_in_name(leaf: &Declaration) -> Option<&str> {
    let declare = match leaf.name.as_str() {
        "Wait" => Wait::declare,
        "Idle" => Idle::declare,
        "Succeed" => Succeed::declare,
        "Fail" => Fail::declare,
        "Compare" => Compare::declare,
        "Set" => Set::declare,
        "Add" => Add::declare,
        _ => return None,
    };
    (*leaf == declare(leaf.kind)).then_some(&leaf.name)
}

/// Whether a leaf can ever succeed, and ever fail.
pub(crate) fn results(leaf: &Declaration) -> (bool, bool) {
    match built_in_name(leaf) {
        Some("Wait" | "Succeed" | "Set" | "Add") => (true, false),
        Some("Fail") => (false, true),
        Some("Idle") => (false, false),
        _ => (true, true),
    }
}

/// Why a leaf cannot work on the type that its settings have `settled` on.
pub(crate) fn refuse_type(leaf: &Declaration, settings: &Data, settled: ValueType) -> Option<String> {
    match (built_in_name(leaf)?, settled) {
        (_, ValueType::Number) | ("Add", ValueType::Vector) => None,
        ("Add", _) => {
            Some(format!("wrong type: `Add` works on numbers and vectors, not on the type {settled}"))
        }
        ("Compare", _) if !matches!(Compare::build(settings).op, Op::Equal | Op::NotEqual) => Some(format!(
            "wrong type: only numbers have an order, so compare the type {settled} with `Equal` or `NotEqual`"
        )),
        _ => None,
    }
}

/// Succeeds once some time has passed since the tick that started it.
#[derive(Leaf)]
#[leaf(group = "Basics")]
struct Wait {
    /// How long to wait.
    #[setting(default = 1, min = 0, unit = "s")]
    seconds: Input<f64>,
}

impl<H: Host> Task<H> for Wait {
    /// When it started.
    type State = f64;

    fn start(&self, cx: &mut Context<H>) -> f64 {
        cx.time()
    }

    fn tick(&self, started: &mut f64, cx: &mut Context<H>) -> Status {
        let seconds = cx.get(self.seconds);
        cx.explain(|| format!("{:.2} s of {seconds} s have passed", cx.time() - *started));
        if cx.has_passed(*started, seconds) { Status::Success } else { Status::Running }
    }
}

/// Runs for ever, and does nothing.
#[derive(Leaf)]
#[leaf(group = "Basics")]
struct Idle;

impl<H: Host> Task<H> for Idle {
    type State = ();

    fn tick(&self, (): &mut (), _: &mut Context<H>) -> Status {
        Status::Running
    }
}

/// Always succeeds.
#[derive(Leaf)]
#[leaf(group = "Basics")]
struct Succeed;

impl<H: Host> Condition<H> for Succeed {
    fn check(&self, _: &Context<H>) -> bool {
        true
    }
}

/// Always fails.
#[derive(Leaf)]
#[leaf(group = "Basics")]
struct Fail;

impl<H: Host> Condition<H> for Fail {
    fn check(&self, _: &Context<H>) -> bool {
        false
    }
}

/// Succeeds at random, with a new draw on each visit.
#[derive(Leaf)]
#[leaf(group = "Basics")]
struct Chance {
    /// How likely it is to succeed.
    #[setting(default = 0.5, min = 0, max = 1)]
    probability: Input<f64>,
}

impl<H: Host> Condition<H> for Chance {
    fn check(&self, cx: &Context<H>) -> bool {
        let (draw, probability) = (cx.random(), cx.get(self.probability));
        cx.explain(|| format!("drew {draw:.3}, and needs below {probability}"));
        draw < probability
    }
}

#[derive(Clone, Copy, Debug, Setting)]
enum Op {
    Less,
    AtMost,
    Equal,
    NotEqual,
    AtLeast,
    Greater,
}

/// Compares two values of one type. Only numbers can be less or greater.
#[derive(Leaf)]
#[leaf(group = "Basics")]
struct Compare {
    /// The value on the left.
    left: Input<Value>,
    /// How they must compare.
    #[setting(default = Equal)]
    op: Op,
    /// The value on the right.
    right: Input<Value>,
}

impl<H: Host> Condition<H> for Compare {
    fn check(&self, cx: &Context<H>) -> bool {
        let (left, right) = (cx.get(self.left), cx.get(self.right));
        let order = match (left, right) {
            (Value::Number(left), Value::Number(right)) => left.partial_cmp(&right),
            _ => (left == right).then_some(Ordering::Equal),
        };
        let (holds, words) = match self.op {
            Op::Less => (order.is_some_and(Ordering::is_lt), "less than"),
            Op::AtMost => (order.is_some_and(Ordering::is_le), "at most"),
            Op::Equal => (left == right, "equal to"),
            Op::NotEqual => (left != right, "different from"),
            Op::AtLeast => (order.is_some_and(Ordering::is_ge), "at least"),
            Op::Greater => (order.is_some_and(Ordering::is_gt), "greater than"),
        };
        cx.explain(|| format!("{left} is {}{words} {right}", if holds { "" } else { "not " }));
        holds
    }
}

/// Sets a var, and succeeds.
#[derive(Leaf)]
#[leaf(group = "Basics")]
struct Set {
    /// The var to set.
    var: Var<Value>,
    /// Its new value.
    to: Input<Value>,
}

impl<H: Host> Action<H> for Set {
    fn act(&self, cx: &mut Context<H>) -> bool {
        let value = cx.get(self.to);
        cx.explain(|| format!("from {} to {value}", cx.get(self.var)));
        cx.set(self.var, value);
        true
    }
}

/// Adds to a var that holds a number or a vector, and succeeds.
#[derive(Leaf)]
#[leaf(group = "Basics")]
struct Add {
    /// The var to change.
    var: Var<Value>,
    /// What to add; it may be negative.
    amount: Input<Value>,
}

impl<H: Host> Action<H> for Add {
    fn act(&self, cx: &mut Context<H>) -> bool {
        let before = cx.get(self.var);
        // Sums stop at the largest finite number, as infinity would soon turn into NaN.
        let sum = match (before, cx.get(self.amount)) {
            (Value::Number(a), Value::Number(b)) => Value::Number((a + b).clamp(f64::MIN, f64::MAX)),
            (Value::Vector(a), Value::Vector(b)) => {
                Value::Vector([0, 1, 2].map(|axis| (a[axis] + b[axis]).clamp(f32::MIN, f32::MAX)))
            }
            _ => before,
        };
        cx.explain(|| format!("from {before} to {sum}"));
        cx.set(self.var, sum);
        true
    }
}

#[cfg(test)]
mod tests;
