use super::leaves::{
    add::Add,
    chance::Chance,
    compare::{Compare, Relation},
    constant::{Fail, Idle, Succeed},
    wait::Wait,
};
use crate::kit::{Rig, var};
use crate::{Action, Condition, Host, Status, Value};

struct Game;

impl Host for Game {
    type Agent<'a> = ();
    type World<'w> = ();
    type Command = ();
}

fn holds(leaf: impl Condition<Game>) -> bool {
    Rig::condition(leaf).tick((), &(), 0.0) == Status::Success
}

fn after(leaf: impl Action<Game>, before: impl Into<Value>) -> Value {
    let mut rig = Rig::action(leaf);
    rig.set(var(0), before.into());
    assert_eq!(rig.tick((), &(), 0.0), Status::Success);
    rig.get(var(0))
}

#[test]
fn wait_counts_from_its_start_and_afresh_after_a_halt() {
    let mut rig = Rig::<Game>::task(Wait { seconds: 2.0.into(), up_to: None });
    assert_eq!([9.0, 1.5].map(|dt| rig.tick((), &(), dt)), [Status::Running; 2]);
    rig.halt((), &());
    assert_eq!(
        [1.0, 1.5, 0.5].map(|dt| rig.tick((), &(), dt)),
        [Status::Running, Status::Running, Status::Success]
    );
}

#[test]
fn idle_runs_succeed_succeeds_and_fail_fails() {
    assert_eq!(Rig::<Game>::task(Idle).tick((), &(), 1e9), Status::Running);
    assert!(holds(Succeed) && !holds(Fail));
}

#[test]
fn chance_succeeds_as_often_as_it_says() {
    let successes = |probability: f64| {
        let mut rig = Rig::<Game>::condition(Chance { probability: probability.into() });
        (0..1000).filter(|_| rig.tick((), &(), 0.0) == Status::Success).count()
    };
    assert_eq!((successes(0.0), successes(1.0)), (0, 1000));
    assert!((250..350).contains(&successes(0.3)));
}

#[test]
fn compare_orders_numbers_but_not_nan() {
    let ops = [
        Relation::Less,
        Relation::AtMost,
        Relation::Equal,
        Relation::NotEqual,
        Relation::AtLeast,
        Relation::Greater,
    ];
    let with_two = |left: f64| {
        ops.map(|op| holds(Compare { left: Value::from(left).into(), op, right: Value::from(2.0).into() }))
    };
    assert_eq!(with_two(1.0), [true, true, false, true, false, false]);
    assert_eq!(with_two(2.0), [false, true, true, false, true, false]);
    assert_eq!(with_two(f64::NAN), [false, false, false, true, false, false]);
}

#[test]
fn add_stays_finite() {
    let add = |amount: Value| Add { var: var(0), amount: amount.into() };
    assert_eq!(after(add([1.0, 0.0, -1.0].into()), [1.0; 3]), [2.0, 1.0, 0.0].into());
    assert_eq!(after(add(f64::MAX.into()), f64::MAX), f64::MAX.into());
}
