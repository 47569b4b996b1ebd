//! Any state of a task comes back exactly, and follows its node through a patch.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::marker::PhantomData;

use proptest::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sortie::{Context, Engine, EntityId, Host, Leaf, Leaves, Report, Snapshot, Sources, Status, Task};

use crate::random_trees::{self, folder, inputs, shape};
use crate::support::{Diary, Solo, seeded};

/// A game whose agent is a slot: the task takes its state from there, and puts a copy back on each tick.
struct Keeper<S>(PhantomData<S>);

impl<S: Send + 'static> Host for Keeper<S> {
    type Agent<'a> = &'a mut Option<S>;
    type World<'w> = ();
    type Command = ();
}

#[derive(Leaf)]
struct Keep;

impl<S: Clone + Default + Send + Serialize + DeserializeOwned + 'static> Task<Keeper<S>> for Keep {
    type State = S;

    fn start(&self, cx: &mut Context<Keeper<S>>) -> S {
        cx.agent.take().expect("the task starts only once")
    }

    fn tick(&self, state: &mut S, cx: &mut Context<Keeper<S>>) -> Status {
        **cx.agent = Some(state.clone());
        Status::Running
    }
}

/// Starts a task with `state`, restores what `carry` makes of a snapshot, and returns the state that it then has.
fn carried<S>(state: S, carry: impl FnOnce(Snapshot) -> Snapshot) -> S
where
    S: Clone + Default + Send + Serialize + DeserializeOwned + 'static,
{
    let mut engine = Engine::new(Leaves::<Keeper<S>>::new().task::<Keep>());
    _ = engine.load(&Sources::new().with("main", "Tree(root: Keep)"));
    let (id, mut slot) = (engine.spawn("main").unwrap(), None);
    engine.tick(id, &mut Some(state), &(), 1.0);
    let report = engine.restore(&carry(engine.snapshot())).unwrap();
    assert_eq!((report.restarted, report.losses), (0, Vec::new()));
    engine.tick(id, &mut slot, &(), 1.0);
    slot.unwrap()
}

fn through_json(snapshot: Snapshot) -> Snapshot {
    serde_json::from_str(&serde_json::to_string(&snapshot).unwrap()).unwrap()
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Id(u32);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Untagged {
    Path(Vec<u32>),
    Who(Id),
    Word(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Tagged {
    #[serde(rename = "on guard")]
    Guard {
        post: Id,
    },
    Off,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Inner {
    id: Id,
    near: Option<EntityId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Flat {
    #[serde(flatten)]
    inner: Inner,
    #[serde(rename = "far off")]
    far: bool,
}

/// A value of any shape that serde has.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Any {
    #[default]
    Unit,
    Numbers(i8, u64, i128, f32, f64),
    Text(char, String),
    Maybe(Option<Option<()>>),
    Entity(EntityId),
    Untagged(Untagged),
    Tagged(Tagged),
    Flat(Flat),
    Chain(Box<Any>),
    List(Vec<Any>),
    Map {
        by_pair: BTreeMap<(u8, bool), Any>,
    },
}

fn any_state() -> impl Strategy<Value = Any> {
    let id = || any::<u32>().prop_map(Id);
    let leaf = prop_oneof![
        Just(Any::Unit),
        any::<(i8, u64, i128, f32, f64)>().prop_map(|(a, b, c, d, e)| Any::Numbers(a, b, c, d, e)),
        any::<(char, Vec<char>)>().prop_map(|(letter, text)| Any::Text(letter, text.into_iter().collect())),
        any::<Option<Option<()>>>().prop_map(Any::Maybe),
        any::<u64>().prop_map(|id| Any::Entity(EntityId(id))),
        id().prop_map(|id| Any::Untagged(Untagged::Who(id))),
        prop::collection::vec(any::<u32>(), 0..3).prop_map(|path| Any::Untagged(Untagged::Path(path))),
        id().prop_map(|post| Any::Tagged(Tagged::Guard { post })),
        (id(), any::<Option<u64>>(), any::<bool>()).prop_map(|(id, near, far)| Any::Flat(Flat {
            inner: Inner { id, near: near.map(EntityId) },
            far
        })),
    ];
    leaf.prop_recursive(4, 24, 3, |inner| {
        prop_oneof![
            inner.clone().prop_map(|any| Any::Chain(Box::new(any))),
            prop::collection::vec(inner.clone(), 0..4).prop_map(Any::List),
            prop::collection::btree_map(any::<(u8, bool)>(), inner, 0..3)
                .prop_map(|by_pair| Any::Map { by_pair }),
        ]
    })
}

#[test]
fn states_that_text_formats_spoil_come_back_exactly() {
    let chain = (0..50).fold(Any::Unit, |inner, _| Any::Chain(Box::new(inner)));
    let state = vec![
        Any::Untagged(Untagged::Who(Id(7))),
        Any::Untagged(Untagged::Word("seven".into())),
        Any::Tagged(Tagged::Guard { post: Id(7) }),
        Any::Tagged(Tagged::Off),
        chain,
    ];
    assert_eq!(carried(state.clone(), through_json), state);
}

#[test]
fn rollback_keeps_a_field_that_serde_skips() {
    #[derive(Clone, Default, Serialize, Deserialize)]
    struct Cached(#[serde(skip)] u32, u32);
    assert_eq!(carried(Cached(5, 6), |snapshot| snapshot).0, 5);
}

#[test]
fn entities_anywhere_in_a_state_are_mapped() {
    let state = |id| {
        let flat = Flat { inner: Inner { id: Id(7), near: Some(EntityId(id)) }, far: false };
        (Any::Flat(flat), BTreeMap::from([(EntityId(id), 7_u64)]))
    };
    let mapped = |snapshot| {
        let mut snapshot = through_json(snapshot);
        snapshot.map_entities(|id| id + 100);
        snapshot
    };
    assert_eq!(carried(state(7), mapped), state(107));
}

#[test]
fn state_that_would_come_back_as_another_is_refused_when_it_is_saved() {
    #[derive(Clone, Default, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Alike {
        #[default]
        Nothing,
        Metres(u32),
        Seconds(u32),
        Who(Id),
    }
    let refused = |snapshot: Snapshot| {
        let message = serde_json::to_string(&snapshot).unwrap_err().to_string();
        assert!(message.contains("`Keep`") && message.contains("another value"), "{message}");
        snapshot
    };
    carried(Alike::Seconds(1), refused);
    carried(Some(Alike::Who(Id(1))), refused);
}

#[test]
fn save_has_only_the_trees_that_its_agents_need_and_no_comments() {
    let main = "// A secret.\nTree(root: /* Another. */ Subtree(tree: \"used\"))";
    let solo = Solo::among(&[("main", main), ("used", "Job"), ("unused", "Job")]);
    let saved = through_json(solo.engine.snapshot());
    assert_eq!(Vec::from_iter(saved.trees().iter().map(|source| source.name())), ["main", "used"]);
    assert!(!saved.trees().get("main").unwrap().text().contains(['/', '.']));
}

/// Has `solo` go on under `root`, through a hot reload or through a save.
fn patch(solo: &mut Solo, root: &str, through_save: bool) -> Report {
    if !through_save {
        return solo.reload(root);
    }
    let saved = through_json(solo.engine.snapshot());
    solo.engine = crate::support::engine(&[("main", root)]);
    solo.engine.restore(&saved).unwrap()
}

#[test]
fn memory_and_running_tasks_follow_a_node_that_is_wrapped_or_unwrapped_or_moved() {
    let (intro, fight) = (r#"Once(Say(text: "intro"))"#, r#"Job(id: "fight", ticks: 3)"#);
    let plain = format!("Sequence([{intro}, {fight}])");
    let wrapped = format!(r#"ReactiveFallback([On(is: "x"), {plain}])"#);
    let moved = format!("Sequence([Sequence([Succeed, {intro}]), Timeout(seconds: 9, child: {fight})])");
    for (old, new) in [(&plain, &wrapped), (&wrapped, &plain), (&plain, &moved), (&moved, &wrapped)] {
        for through_save in [false, true] {
            let mut solo = Solo::new(old);
            solo.tick("");
            let report = patch(&mut solo, new, through_save);
            assert_eq!((report.halted, report.losses), (0, Vec::new()), "{new}");
            assert_eq!(
                [(); 3].map(|()| solo.tick("")),
                ["fight 2", "end fight", "start fight, fight 1"],
                "{new}"
            );
        }
    }
}

#[test]
fn clean_up_runs_once_when_a_reload_wraps_the_task_that_it_follows() {
    let tree = |wait: &str| {
        format!(
            r#"Tree(vars: {{"busy": 0}}, root: Sequence([
                Add(var: Var("busy"), amount: 1), Finally([{wait}, Add(var: Var("busy"), amount: -1)]), Idle,
            ]))"#
        )
    };
    for new in ["ForceSuccess(Wait(seconds: 2))", "Job(ticks: 2)"] {
        let mut solo = Solo::new(&tree("Wait(seconds: 2)"));
        solo.tick("");
        _ = solo.reload(&tree(new));
        solo.statuses(5);
        assert_eq!(solo.var("busy"), "0", "{new}");
    }
}

#[test]
fn word_that_a_patch_drops_from_a_shared_var_is_a_loss() {
    let tree = |words: &str| {
        format!(r#"Tree(shared: {{"plan": OneOf({words})}}, root: Set(var: Var("plan"), to: "flank"))"#)
    };
    let mut solo = Solo::new(&tree(r#"["hold", "flank", "flee"]"#));
    solo.engine.set_var(solo.id, "plan", sortie::Symbol::new("flee").unwrap()).unwrap();
    let report = patch(&mut solo, &tree(r#"["hold", "flank"]"#), true);
    assert!(matches!(&report.losses[..], [loss] if loss.what.contains("`plan`")), "{report}");
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_state_comes_back_from_a_save_and_from_a_rollback(state in any_state()) {
        prop_assert_eq!(&carried(state.clone(), through_json), &state);
        prop_assert_eq!(&carried(state.clone(), |snapshot| snapshot), &state);
    }

    /// The wrappers change no behaviour, so the patched game must go on as the unbroken game does.
    #[test]
    fn patch_that_wraps_or_unwraps_a_node_loses_nothing(
        trees in [shape(), shape()],
        (which, path) in (0..2_usize, prop::collection::vec(0..48_usize, 0..4)),
        wrapper in prop::sample::select(&[
            ("Sequence([", "])"),
            ("ReactiveFallback([Fail, ", "])"),
            ("Timeout(seconds: 999, child: ", ")"),
            (r#"While(when: "time >= 0", child: "#, ")"),
        ][..]),
        unwraps in any::<bool>(),
        inputs in inputs(14),
    ) {
        let mut wrapped = trees.clone();
        prop_assume!(wrapped[which].wrap(&path, wrapper));
        let (old, new) = if unwraps { (&wrapped, &trees) } else { (&trees, &wrapped) };
        let [mut unbroken, mut patched] = [old, new].map(|trees| {
            let mut engine = Engine::new(random_trees::leaves());
            assert!(engine.load(&folder(trees, "")).held.is_empty());
            engine
        });
        let id = unbroken.spawn("main").unwrap();
        let play = |engine: &mut Engine<_>, inputs: &[&str]| {
            let mut diary = Diary::new();
            let statuses: Vec<_> = inputs.iter().map(|on| engine.tick(id, &mut diary, *on, 1.0)).collect();
            (statuses, diary, engine.vars(id), engine.lists(id))
        };
        play(&mut unbroken, &inputs[..6]);
        let report = patched.restore(&through_json(unbroken.snapshot())).unwrap();
        prop_assert_eq!((report.halted, report.restarted, report.losses), (0, 0, Vec::new()));
        prop_assert_eq!(play(&mut patched, &inputs[6..]), play(&mut unbroken, &inputs[6..]));
    }
}
