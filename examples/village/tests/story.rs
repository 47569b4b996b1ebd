//! Checks that the village's story plays out with each of several seeds.

use std::collections::{BTreeMap, BTreeSet};

use sortie::{AgentId, Engine, Sources};

use crate::game::{STEP, Village};
use crate::{STORY, TREES, leaves};

const SEEDS: std::ops::Range<u64> = 0..8;
const STEPS: usize = 900;

fn village(seed: u64) -> Village {
    let mut game = Village::new(Engine::new(leaves::all()).with_seed(seed));
    let report = game.engine.load(&Sources::read(TREES).unwrap());
    assert!(report.problems.is_empty(), "{report}");
    game.populate(&STORY).unwrap();
    game
}

/// Returns the agents in which a node with this name is running.
fn agents_running(game: &Village, name: &str) -> Vec<AgentId> {
    let is_running = |&id: &AgentId| {
        let nodes = &game.engine.outline(id).unwrap().nodes;
        game.engine.running_nodes(id).any(|node| nodes[node].name.as_deref() == Some(name))
    };
    game.engine.agents().filter(is_running).collect()
}

#[test]
fn everybody_plays_their_part_in_order() {
    let storylines: [&[&str]; 3] = [
        &[
            "throws a stone",
            "Bram hears something",
            "Bram finds nothing",
            "calls the squad",
            "runs to help",
            "takes cover",
            "is hurt, and flees",
            "attacks",
            "makes for the hall",
            "the captain wakes",
            "the captain flies into a rage",
            "the captain is beaten",
            "makes off with the chest",
        ],
        &["smoke bomb", "is stunned", "attacks"],
        &["Otto is hungry", "Otto takes fright", "Otto is"],
    ];
    for seed in SEEDS {
        let mut game = village(seed);
        let log: Vec<String> = (0..STEPS).flat_map(|_| game.advance(STEP).unwrap()).collect();
        for storyline in storylines {
            let mut lines = log.iter();
            for beat in storyline {
                assert!(lines.any(|line| line.contains(beat)), "seed {seed} lacks {beat:?}: {log:#?}");
            }
        }
    }
}

#[test]
fn two_guards_attack_at_once_and_all_get_their_turn() {
    for seed in SEEDS {
        let mut game = village(seed);
        let mut most = 0;
        let mut attackers = BTreeSet::new();
        for _ in 0..STEPS {
            game.advance(STEP).unwrap();
            let now = agents_running(&game, "Attack");
            most = most.max(now.len());
            attackers.extend(now);
        }
        assert_eq!((most, attackers.len()), (2, 5), "seed {seed}");
    }
}

#[test]
fn guard_leaves_cover_only_with_a_slot() {
    for seed in SEEDS {
        let (mut game, mut steps_in_cover) = (village(seed), BTreeMap::new());
        for _ in 0..STEPS {
            let before = agents_running(&game, "Cover");
            let log = game.advance(STEP).unwrap();
            let (after, attackers) = (agents_running(&game, "Cover"), agents_running(&game, "Attack"));
            for id in before {
                *steps_in_cover.entry(id).or_insert(0) += 1;
                let restart = format!("{} takes cover", game.person(id).name);
                assert!(!log.contains(&restart), "seed {seed}: {restart} again");
                assert!(after.contains(&id) || attackers.contains(&id), "seed {seed}: {log:?}");
            }
        }
        // Five guards and two slots leave three to wait, each for a second or more.
        assert!(steps_in_cover.values().filter(|&&steps| steps >= 10).count() >= 3, "{steps_in_cover:?}");
    }
}

#[test]
fn no_two_guards_share_a_barrel_and_no_two_villagers_a_job() {
    let mut game = village(0);
    let mut most = [0; 2];
    for _ in 0..STEPS {
        game.advance(STEP).unwrap();
        for (most, (node, var)) in most.iter_mut().zip([("Barrel", "spot"), ("Work", "job")]) {
            let agents = agents_running(&game, node);
            let held =
                BTreeSet::from_iter(agents.iter().map(|&id| game.engine.var(id, var).unwrap().to_string()));
            assert_eq!(held.len(), agents.len(), "{held:?}");
            *most = held.len().max(*most);
        }
    }
    assert!(most[0] >= 2 && most[1] == 2, "{most:?}");
}
