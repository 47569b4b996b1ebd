//! Checks that the equivalents that docs/cookbook.md gives for LimboAI's nodes behave like the originals.

use std::collections::BTreeSet;

use glam::Vec2;
use sortie::{AgentOptions, Engine, Sources, Status};

use crate::game::Village;
use crate::leaves;
use crate::world::Side;

/// A LimboAI node, its Sortie equivalent, and the expected status in each second: `R`unning, `S`uccess or
/// `F`ailure. A dot before a status stands for a `Heal` in that tick.
const EXACT: [(&str, &str, &str); 14] = [
    ("BTSequence", "Sequence([Heal, Wait(seconds: 1), Heal, Look(side: Thieves)])", ".R.F"),
    ("BTSelector", "Fallback([Timeout(seconds: 1, child: Hide), Heal, Heal])", "R.S"),
    ("BTParallel", "Parallel([Heal, Wait(seconds: 2)])", ".RRS"),
    ("BTParallel", "Parallel([Hide, Look(side: Thieves)])", "F"),
    ("BTParallel", "Race([Hide, Wait(seconds: 1)])", "RS"),
    ("BTTimeLimit", "Timeout(seconds: 2, child: Hide)", "RRF"),
    ("BTAlwaysSucceed", "ForceSuccess(Timeout(seconds: 1, child: Hide))", "RS"),
    ("BTFail", "Fail", "F"),
    ("BTRunLimit", "RunLimit(times: 2, child: Heal)", ".S.SFF"),
    ("BTWait", "Wait(seconds: 2)", "RRS"),
    ("BTRepeat", "Repeat(times: 3, child: ForceSuccess(Invert(Heal)))", ".R.R.S"),
    ("BTCooldown", "Cooldown(seconds: 3, child: Heal)", ".SFF.S"),
    ("BTCheckAgentProperty", r#"Sequence([If("health == 1"), Heal, If("health < 1")])"#, ".F"),
    ("BTComment", "// A comment\nHeal", ".S"),
];

/// The LimboAI nodes that have a test of their own.
const OTHERS: [&str; 4] = ["BTCheckVar", "BTProbability", "BTProbabilitySelector", "BTRandomWait"];

fn run(vars: &str, root: &str, seconds: usize) -> String {
    let mut game = Village::new(Engine::new(leaves::all()));
    let report = game.engine.load(&Sources::new().with("main", format!("Tree({vars} root: {root})")));
    assert!(!report.problems.has_errors(), "{report}");
    let id = game.add("Ada", "main", &AgentOptions::new(), Side::Guards, Vec2::ZERO, 1.0).unwrap();
    let tick = |_| {
        let letter = match game.engine.tick(id, &game.world.people[0], &game.world, 1.0).unwrap() {
            Status::Running => "R",
            Status::Success => "S",
            Status::Failure => "F",
        };
        let heals =
            game.engine.take_commands().filter(|(_, command)| matches!(command, crate::world::Command::Heal));
        ".".repeat(heals.count()) + letter
    };
    (0..seconds).map(tick).collect()
}

#[test]
fn every_node_in_the_table_has_a_test() {
    let (_, table) = include_str!("../../../docs/cookbook.md").split_once("| LimboAI | Sortie |").unwrap();
    let listed: BTreeSet<&str> = table.split('`').filter(|word| word.starts_with("BT")).collect();
    assert_eq!(listed, EXACT.iter().map(|case| case.0).chain(OTHERS).collect());
}

#[test]
fn counterparts_give_the_same_results() {
    for (node, root, expected) in EXACT {
        assert_eq!(run("", root, expected.replace('.', "").len()), expected, "{node}");
    }
}

#[test]
fn var_is_checked() {
    let root = r#"Sequence([Add(var: Var("n"), amount: 1), If("n >= 3")])"#;
    assert_eq!(run(r#"vars: { "n": 0 },"#, root, 4), "FFSS");
}

#[test]
fn probability_is_drawn_once_for_each_run_of_the_child() {
    let results = run("", "Sequence([Chance(probability: 0.25), Wait(seconds: 1)])", 2500);
    assert!(!results.contains("RF"));
    assert!((440..560).contains(&results.matches('S').count()), "{results}");
}

#[test]
fn weights_give_the_odds_and_a_failed_pick_is_drawn_again() {
    let root = "RandomChoice([Weighted(weight: 3, child: Heal), Succeed, Look(side: Thieves)])";
    let results = run("", root, 1000);
    assert!(!results.contains('F'));
    assert!((700..800).contains(&results.matches('.').count()), "{results}");
}

#[test]
fn random_wait_spans_its_range() {
    let results = run("", "Wait(seconds: 1.5, up_to: 3.5)", 500);
    let waits = results.rsplit('S').skip(1).map(str::len);
    assert_eq!(waits.collect::<BTreeSet<_>>(), [2, 3, 4].into());
}
