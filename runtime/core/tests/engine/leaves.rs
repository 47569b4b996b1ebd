//! The test kit, and the built-in leaves.

use std::panic::{AssertUnwindSafe, catch_unwind};

use sortie::kit::{Rig, list, var};
use sortie::{Action, Context, Input, Leaf, ListInput, ListVar, Status, Var};

use crate::support::{Diary, Game, Job, Solo};

#[test]
fn rig_starts_ticks_and_halts_a_task() {
    let (mut rig, mut diary) = (Rig::task(Job::defaults()), Diary::new());
    assert_eq!(rig.tick(&mut diary, "", 0.1), Status::Running);
    rig.halt(&mut diary, "");
    rig.halt(&mut diary, "");
    rig.tick(&mut diary, "", 0.1);
    assert_eq!(diary, ["start job", "job 1", "halt job", "start job", "job 1"]);
    assert_eq!(rig.take_commands(), ["halt job"]);
}

#[derive(Leaf)]
struct Stamp {
    into: Var<f64>,
    offset: Input<f64>,
}

impl Action<Game> for Stamp {
    fn act(&self, cx: &mut Context<Game>) -> bool {
        cx.set(self.into, cx.time() + cx.get(self.offset));
        cx.explain(|| "stamped");
        true
    }
}

#[test]
fn rig_has_a_clock_vars_and_notes() {
    let mut rig = Rig::action(Stamp { into: var(0), offset: 10.0.into() });
    rig.set(var(0), 0.0);
    rig.tick(&mut Diary::new(), "", 2.0);
    assert_eq!(rig.get(var::<f64>(0)), 12.0);
    assert_eq!(rig.notes(), ["stamped"]);
}

#[derive(Leaf)]
struct Append {
    #[setting(default = [1])]
    from: ListInput<f64>,
    onto: Option<ListVar<f64>>,
}

impl Action<Game> for Append {
    fn act(&self, cx: &mut Context<Game>) -> bool {
        let items: Vec<f64> = cx.items(self.from).collect();
        self.onto.is_some_and(|onto| items.into_iter().all(|item| cx.push(onto, item)))
    }
}

#[test]
fn rig_names_what_a_test_has_not_set() {
    type Use = fn(&mut Rig<Game>);
    let tick: Use = |rig| _ = rig.tick(&mut Diary::new(), "", 1.0);
    let stamp = |into, offset| Rig::action(Stamp { into: var(into), offset: var::<f64>(offset).into() });
    let append = |from, onto| Rig::action(Append { from: list(from).into(), onto: Some(list(onto)) });
    // Only var 1 and list 1 are set, so 0 is a gap and 2 is past the end.
    let cases: [(Rig<Game>, Use, &str); 11] = [
        (stamp(1, 0), tick, "call `rig.set(kit::var(0), ..)` first"),
        (stamp(1, 2), tick, "call `rig.set(kit::var(2), ..)` first"),
        (stamp(0, 1), tick, "call `rig.set(kit::var(0), ..)` first"),
        (stamp(2, 1), tick, "call `rig.set(kit::var(2), ..)` first"),
        (append(0, 1), tick, "call `rig.set_list(kit::list(0), ..)` first"),
        (append(1, 2), tick, "call `rig.set_list(kit::list(2), ..)` first"),
        (Rig::action(Append::defaults()), tick, "a list's default needs a tree"),
        (stamp(1, 1), |rig| _ = rig.get(var::<bool>(0)), "`kit::var(0)` has no value yet"),
        (stamp(1, 1), |rig| _ = rig.items(list::<f64>(2)), "`kit::list(2)` has no value yet"),
        (stamp(1, 1), |rig| _ = rig.get(var::<bool>(1)), "`kit::var(1)` is of type number, not bool"),
        (stamp(1, 1), |rig| rig.set(var(usize::MAX), 0.0), "numbered from 0 to 65,535"),
    ];
    for (mut rig, act, expected) in cases {
        rig.set(var(1), 0.0);
        rig.set_list(list(1), [1.0]);
        let panic = catch_unwind(AssertUnwindSafe(|| act(&mut rig))).unwrap_err();
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        assert!(message.unwrap().contains(expected), "{message:?}");
    }
}

#[derive(Leaf)]
struct Misdeclared {
    #[setting(default = 5, max = 1)]
    share: f32,
}

impl Action<Game> for Misdeclared {
    fn act(&self, _: &mut Context<Game>) -> bool {
        self.share > 0.0
    }
}

#[test]
#[should_panic(expected = "the default of `share` is wrong")]
fn wrong_default_is_caught_at_registration() {
    let _ = sortie::Leaves::new().action::<Misdeclared>();
}

#[test]
fn constant_leaves_give_their_result() {
    let results =
        ["Succeed", "Fail", "Idle", "Wait(seconds: 0)", "Chance(probability: 0)", "Chance(probability: 1)"];
    assert_eq!(results.map(|leaf| Solo::new(leaf).statuses(3)), ["SSS", "FFF", "RRR", "SSS", "FFF", "SSS"]);
}

#[test]
fn chance_has_its_share_and_a_pinned_stream() {
    let draws = Solo::new("Chance(probability: 0.25)").statuses(4000);
    assert!((900..1100).contains(&draws.matches('S').count()));
    assert_eq!(&draws[..24], "FFFFFFFFFSFFFFFFFSFSFFSF");
}

#[test]
fn compare_knows_each_order() {
    let table = [
        ("Less", "SFF"),
        ("AtMost", "SSF"),
        ("Equal", "FSF"),
        ("NotEqual", "SFS"),
        ("AtLeast", "FSS"),
        ("Greater", "FFS"),
    ];
    for (op, expected) in table {
        let results = [1, 2, 3]
            .map(|left| Solo::new(&format!("Compare(left: {left}, op: {op}, right: 2.0)")).statuses(1));
        assert_eq!(results.concat(), expected, "{op}");
    }
}

#[test]
fn set_and_add_write_their_var() {
    let root = r#"Sequence([Set(var: Var("mood"), to: "cross"), Add(var: Var("at"), amount: (1, 0, -2))])"#;
    let mut solo = Solo::new(&format!(r#"Tree(vars: {{"mood": "calm", "at": (0, 0, 0)}}, root: {root})"#));
    solo.statuses(2);
    assert_eq!([solo.var("mood"), solo.var("at")], ["\"cross\"", "(2, 0, -4)"]);
}
