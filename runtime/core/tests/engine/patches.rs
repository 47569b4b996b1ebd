//! Saves that are loaded by a later version of the game.

use proptest::prelude::*;
use serde_json::json;
use sortie::{Context, Engine, Leaf, Leaves, Snapshot, Sources, Status, Task, TreeCall, Value, Var};

use crate::random_trees::{self, folder, inputs, shape};
use crate::support::{Diary, Game, Job, Solo, leaves, seeded, sources};

macro_rules! job {
    ($(#[$leaf:meta])* $name:ident { $(#[$id:meta])* $label:ident $(, $extra:ident)? }) => {
        #[derive(Leaf)]
        $(#[$leaf])*
        #[allow(dead_code)]
        struct $name {
            #[setting(default = "job")]
            $(#[$id])*
            $label: String,
            #[setting(default = 1000)]
            ticks: u32,
            #[setting(default = true)]
            succeeds: bool,
            halted_at: Option<Var<f64>>,
            $($extra: f32,)?
        }

        impl $name {
            fn job(&self) -> Job {
                Job { id: self.$label.clone(), ticks: self.ticks, succeeds: self.succeeds, halted_at: self.halted_at }
            }
        }

        impl Task<Game> for $name {
            type State = u32;

            fn start(&self, cx: &mut Context<Game>) -> u32 {
                self.job().start(cx)
            }

            fn tick(&self, ticks: &mut u32, cx: &mut Context<Game>) -> Status {
                self.job().tick(ticks, cx)
            }

            fn halt(&self, ticks: &mut u32, cx: &mut Context<Game>) {
                self.job().halt(ticks, cx);
            }
        }
    };
}

job!(
    #[leaf(was = "Job")]
    Chore {
        #[setting(was = "id")]
        label
    }
);
job!(Errand { id });
job!(
    #[leaf(name = "Job")]
    Paid { id, wage }
);

/// `solo` goes on in a game with other leaves and another tree.
fn patch(solo: &mut Solo, leaves: Leaves<Game>, root: &str) -> sortie::Report {
    let saved = serde_json::to_string(&solo.engine.snapshot()).unwrap();
    solo.engine = Engine::new(leaves);
    assert!(!solo.reload(root).problems.has_errors());
    let trees = solo.engine.trees().clone();
    let report = solo.engine.restore(&serde_json::from_str(&saved).unwrap()).unwrap();
    assert_eq!(solo.engine.trees(), &trees);
    report
}

fn without_job() -> Leaves<Game> {
    Leaves::new().action::<crate::support::Say>()
}

const BOSS: &str = r#"Sequence([Once(Say(text: "intro")), Job(id: "a", ticks: 1), Cooldown(seconds: 99, child: Succeed), Job(id: "b", ticks: 3)])"#;

#[test]
fn renamed_leaf_or_new_required_setting_restarts_only_that_leaf() {
    let patches = [
        (without_job().task::<Errand>(), BOSS.replace("Job(", "Errand(")),
        (without_job().task::<Paid>(), BOSS.replace("Job(", "Job(wage: 1, ")),
    ];
    for (leaves, root) in patches {
        let mut solo = Solo::new(BOSS);
        solo.tick("");
        let report = patch(&mut solo, leaves, &root);
        assert_eq!(
            (report.restarted, report.losses.iter().map(ToString::to_string).collect::<Vec<_>>()),
            (1, vec!["in `main`, `Job`, on line 1 of the saved tree, no longer fits the game's nodes, and starts afresh (1 agent)".to_owned()])
        );
        assert_eq!([(); 4].map(|()| solo.tick("")), ["start b, b 1", "b 2", "end b", "start a, end a"]);
        assert_eq!(solo.status, Status::Failure);
    }
}

#[test]
fn leaf_and_setting_that_name_what_they_were_called_lose_nothing() {
    let mut solo = Solo::new(BOSS);
    solo.tick("");
    let report = patch(&mut solo, without_job().task::<Chore>(), &BOSS.replace("Job(id", "Chore(label"));
    assert_eq!((report.restarted, report.losses, solo.tick("")), (0, Vec::new(), "b 2".into()));
    let warnings = solo.reload(r#"Job(id: "x")"#).problems;
    let messages: Vec<&str> = warnings.iter().map(|problem| problem.message.as_str()).collect();
    assert_eq!(
        (messages, warnings.has_errors()),
        (vec!["`Job` is now called `Chore`", "`id` is now called `label`"], false)
    );
}

#[test]
fn stale_override_is_dropped_and_the_patch_stays() {
    let tree = |param: &str| {
        format!(
            r#"Tree(params: {{"{param}": 5, "id": "x"}}, root: Job(id: Param("id"), ticks: Param("{param}")))"#
        )
    };
    let mut solo = Solo::new(&tree("a"));
    solo.id = solo.engine.spawn(TreeCall::new("main").with("a", 9).with("id", "y")).unwrap();
    solo.tick("");
    let report = patch(&mut solo, leaves(), &tree("b"));
    assert_eq!(
        report.losses[0].to_string(),
        "in `main`, the override of `a` no longer fits, and is dropped (1 agent)"
    );
    assert_eq!(
        (solo.tick(""), solo.engine.tree(solo.id).unwrap().to_string()),
        ("y 2".into(), r#"main(id: "y")"#.into())
    );
}

#[test]
fn node_that_read_a_fact_which_is_gone_keeps_its_state_and_lost_vars_and_events_are_named() {
    let tree = |var: &str, seconds: &str, rest: &str| {
        let cooldown = format!(r#"Cooldown(seconds: "{seconds}", child: Succeed)"#);
        format!(r#"Tree(vars: {{"{var}": 0}}, root: Fallback([{cooldown}, {rest}]))"#)
    };
    let old = tree("old", "a ? 1 : 9", r#"On(event: "bell", child: Idle)"#);
    let mut solo = Solo::with(random_trees::leaves(), &old);
    solo.tick("");
    solo.engine.send(solo.id, "bell").unwrap();
    let report = patch(&mut solo, leaves(), &tree("new", "9", "Fail"));
    let losses: Vec<&str> = report.losses.iter().map(|loss| loss.what.as_str()).collect();
    assert_eq!(
        losses,
        [
            "a waiting event `bell` is no longer declared so",
            "the var `old` is gone, or can no longer hold its value"
        ]
    );
    assert_eq!(solo.statuses(1), "F");
}

#[test]
fn only_a_deleted_tree_that_agents_are_on_comes_from_the_save() {
    let old = Solo::among(&[("main", "Job"), ("spare", "Idle")]);
    let mut engine = crate::support::engine(&[("other", "Idle")]);
    assert_eq!(engine.restore(&old.engine.snapshot()).unwrap().summary(), "took main from the snapshot");
    assert!(engine.trees().get("spare").is_none());

    let mut engine = Engine::new(without_job());
    _ = engine.load(&sources(&[("other", "Idle")]));
    assert!(engine.restore(&old.engine.snapshot()).unwrap().losses[0].what.contains("left out"));
    assert_ne!(engine.spawn("other").unwrap(), old.id);
}

/// Keeps a number that few formats can hold.
#[derive(Leaf)]
struct Huge;

impl Task<Game> for Huge {
    type State = (u128, f64, f64);

    fn start(&self, _: &mut Context<Game>) -> Self::State {
        (u128::MAX, f64::NEG_INFINITY, f64::NAN)
    }

    fn tick(&self, state: &mut Self::State, cx: &mut Context<Game>) -> Status {
        cx.agent.push(format!("{state:?}"));
        Status::Running
    }
}

#[test]
fn any_value_comes_back_exactly_through_every_format() {
    let mut solo = Solo::with(
        leaves().task::<Huge>(),
        r#"Tree(vars: {"who": NoEntity, "at": (0, 0, 0), "xs": [0]}, root: Huge)"#,
    );
    let numbers = [f64::INFINITY, -0.0, 0.1 + 0.2, f64::MIN_POSITIVE / 4.0, 1.0715660391465826e-75];
    solo.engine.set_list(solo.id, "xs", numbers).unwrap();
    solo.engine.set_var(solo.id, "who", Some(sortie::EntityId(u64::MAX))).unwrap();
    solo.engine.set_var(solo.id, "at", [f32::NEG_INFINITY, f32::MAX, 1e-45]).unwrap();
    let (first, saved, vars) = (solo.tick(""), solo.engine.snapshot(), solo.engine.vars(solo.id));
    let copies: [Snapshot; 7] = [
        serde_json::from_str(&serde_json::to_string(&saved).unwrap()).unwrap(),
        serde_json::from_value(serde_json::to_value(&saved).unwrap()).unwrap(),
        ron::from_str(&ron::to_string(&saved).unwrap()).unwrap(),
        toml::from_str(&toml::to_string(&saved).unwrap()).unwrap(),
        rmp_serde::from_slice(&rmp_serde::to_vec(&saved).unwrap()).unwrap(),
        rmp_serde::from_slice(&rmp_serde::to_vec_named(&saved).unwrap()).unwrap(),
        postcard::from_bytes::<(Snapshot, u8)>(&postcard::to_allocvec(&(&saved, 7_u8)).unwrap())
            .map(|(copy, after)| (assert_eq!(after, 7), copy).1)
            .unwrap(),
    ];
    for copy in copies {
        assert_eq!(solo.engine.restore(&copy).unwrap().restarted, 0);
        let bits = solo
            .engine
            .list(solo.id, "xs")
            .unwrap()
            .into_iter()
            .map(|item| if let Value::Number(number) = item { number.to_bits() } else { 0 });
        assert!(bits.eq(numbers.map(f64::to_bits)));
        assert_eq!((solo.engine.vars(solo.id), solo.tick("")), (vars.clone(), first.clone()));
    }
}

#[test]
fn save_that_is_cut_short_or_changed_anywhere_is_refused() {
    let mut solo = Solo::new(BOSS);
    solo.tick("");
    let text = serde_json::to_string(&solo.engine.snapshot()).unwrap();
    for at in text.find("data").unwrap() + 7..text.len() - 2 {
        let other = if &text[at..=at] == "A" { "B" } else { "A" };
        for wrong in [format!("{}{other}{}", &text[..at], &text[at + 1..]), format!("{}\"}}", &text[..at])] {
            assert!(serde_json::from_str::<Snapshot>(&wrong).unwrap_err().to_string().contains("damaged"));
        }
    }
}

#[test]
fn save_with_any_flags_on_its_nodes_is_refused_or_plays_on() {
    let tree = "Tree(root: Sequence([Invert(Wait(seconds: 1)), Wait(seconds: 1)]))";
    let mut solo = Solo::new(tree);
    let opens = |flags: &u32| {
        let nodes = (0..4).map(|node| {
            let [running, marked, succeeded] = [0, 1, 2].map(|bit| flags >> (3 * node + bit) & 1 == 1);
            json!({"node": node, "running": running, "marked": marked, "succeeded": succeeded, "time": 0, "count": 0})
        });
        let save = json!({
            "version": 1, "seed": 0, "spawned": 1, "free": [], "trees": {"main": tree},
            "programs": [{"call": {"tree": "main", "args": {}}, "vars": []}],
            "agents": [{
                "id": solo.id, "clock": 0, "stream": 1, "leftovers": [],
                "memory": {"program": 0, "nodes": nodes.collect::<Vec<_>>(), "vars": []},
            }],
        });
        let opens = solo.engine.restore(&serde_json::from_value(save).unwrap()).is_ok();
        (0..3).for_each(|_| solo.engine.tick_all([(solo.id, &mut Diary::new())], "", 1.0));
        opens
    };
    // An octal digit a node, the root's last: 1 is running, 2 marked and 4 succeeded.
    let opened: Vec<u32> = (0..0o10000).filter(opens).collect();
    assert!([0o0000, 0o0111, 0o1001, 0o2001].iter().all(|sound| opened.contains(sound)));
    assert!([0o0110, 0o0511, 0o0311, 0o5001].iter().all(|unsound| !opened.contains(unsound)));
}

fn replaced(trees: &Sources, changes: &[(&str, &str)]) -> Sources {
    let text = |text: &str| changes.iter().fold(text.to_owned(), |text, (old, new)| text.replace(old, new));
    trees.iter().map(|source| source.with_text(text(source.text()))).collect()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn restore_under_a_patch_keeps_the_patch_and_equals_a_hot_reload(
        mut trees in [shape(), shape()],
        edits in prop::collection::vec((0..2_usize, prop::collection::vec(0..48_usize, 0..4), shape()), 0..3),
        (of_vars, of_leaves) in (0..4_usize, 0..5_usize),
        inputs in inputs(14),
    ) {
        let mut unbroken = Engine::new(random_trees::leaves());
        _ = unbroken.load(&folder(&trees, ""));
        let ids = [TreeCall::new("main"), TreeCall::new("main").with("p", 3), TreeCall::new("sub")].map(|call| unbroken.spawn(call).unwrap());
        let play = |engine: &mut Engine<Game>, inputs: &[&str]| {
            let mut diary = Diary::new();
            for on in inputs {
                ids.iter().for_each(|&id| _ = engine.tick(id, &mut diary, on, 1.0));
                // A waiting command keeps its claim, and a snapshot holds no commands.
                engine.take_commands().for_each(drop);
            }
            (diary, ids.map(|id| (engine.vars(id), engine.lists(id))))
        };
        play(&mut unbroken, &inputs[..6]);
        let saved = serde_json::to_string(&unbroken.snapshot()).unwrap();

        edits.into_iter().for_each(|(which, path, other)| trees[which].edit(&path, other));
        let of_vars: &[(&str, &str)] = [&[][..], &[("xs", "items")], &[(r#""spare": 0"#, r#""spare": true"#)], &[(r#""p""#, r#""q""#)]][of_vars];
        let for_reload = replaced(&folder(&trees, ""), of_vars);
        let base = || random_trees::leaves_but_job();
        let (leaves, patched) = match of_leaves {
            0 | 1 => (random_trees::leaves(), for_reload.clone()),
            2 => (base().task::<Chore>(), replaced(&for_reload, &[("Job(id", "Chore(label")])),
            3 => (base().task::<Errand>(), replaced(&for_reload, &[("Job(", "Errand(")])),
            _ => (base().task::<Paid>(), replaced(&for_reload, &[("Job(", "Job(wage: 1, ")])),
        };
        let mut restored = Engine::new(leaves);
        prop_assert!(restored.load(&patched).held.is_empty());
        _ = restored.restore(&serde_json::from_str(&saved).unwrap()).unwrap();
        prop_assert_eq!(restored.trees(), &patched);
        prop_assert!(ids.iter().all(|&id| restored.outline(id).unwrap().sources.iter().all(|source| patched.get(source.name()) == Some(source))));
        _ = restored.restore(&restored.snapshot()).unwrap();
        let after = play(&mut restored, &inputs[6..]);
        if unbroken.load(&for_reload).held.is_empty() && of_leaves <= 2 {
            prop_assert_eq!(after, play(&mut unbroken, &inputs[6..]));
        }
    }
}
