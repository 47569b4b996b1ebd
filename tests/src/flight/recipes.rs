//! The recipes of docs/drones.md, flown as they are printed.

use sortie::Sources;
use sortie_arena::{Body, BodyId, EventKind, Fate, Scenario};

use super::probe::Probe;
use super::{Figure, Variant};

const MANUAL: &str = include_str!("../../../docs/drones.md");

/// Returns the stock files plus the files of the recipe under `title`, and the recipe's line count.
fn recipe(title: &str) -> (Sources, usize) {
    let section =
        MANUAL.split("\n##").find(|section| section.starts_with(&format!("# {title}\n"))).expect("a recipe");
    let blocks = section
        .split("```ron\n// ")
        .skip(1)
        .filter_map(|block| block.split("```").next()?.split_once(".ron\n"));
    let lines = blocks.clone().map(|(_, text)| text.lines().count()).sum();
    (blocks.fold(sortie_trees::sources(), |files, (name, text)| files.with(name, text)), lines)
}

/// Flies a recipe's scenario to its end, and shows each step to `watch`.
fn fly(variant: &Variant, title: &str, name: &str, mut watch: impl FnMut(&Probe)) -> Probe {
    let (files, lines) = recipe(title);
    let mut probe = Probe::new(variant.arena_with(name, &files));
    let problems = Scenario::check(files.get(name).expect("a scenario"), &files);
    assert!(
        lines < 25 && problems.is_empty() && probe.arena.tree_problems().is_empty(),
        "{title}: {lines} lines\n{problems}{}",
        probe.arena.tree_problems()
    );
    while !probe.arena.is_over() {
        probe.step();
        watch(&probe);
    }
    probe
}

pub(super) fn recipes(variant: &Variant) -> Vec<Figure> {
    let guard = fly(variant, "Guard the bombers", "guard", |_| ());
    let bodies = guard.arena.bodies();
    let is_fit = |body: &&Body| body.is_alive() && body.ship().structure > 0.25;
    let distance_to_bombers = |escort: &Body| {
        bodies[..5]
            .iter()
            .map(|ward| ward.contact().at.distance(escort.contact().at))
            .fold(f32::MAX, f32::min)
    };

    let ram = fly(variant, "Ram the mothership", "ram", |_| ());

    let (mut furthest, mut shots) = (0f32, 0);
    let fall_back = fly(variant, "Fall back when outnumbered", "fall_back", |probe| {
        furthest = furthest.max(probe.place(0).length())
    });

    let mut at_another = 0;
    let all_fire = fly(variant, "All fire on the leader's target", "all_fire", |probe| {
        let leaders = probe.arena.pilot(BodyId(0)).and_then(|pilot| pilot.target);
        for shot in probe.arena.events().iter().filter(|event| event.kind == EventKind::Shot) {
            (shots, at_another) = (shots + 1, at_another + u32::from(shot.target != leaders));
        }
    });

    let mut goals = Vec::new();
    fly(variant, "Patrol three points", "patrol", |probe| {
        let goal = probe.body(BodyId(0)).ship().goal;
        goals.extend(goal.filter(|goal| goals.last() != Some(goal)));
    });
    vec![
        Figure::none("guard: bombers lost", bodies[..5].iter().filter(|body| !body.is_alive()).count()).aim(),
        Figure::none("guard: raiders still fit to fight", bodies[10..].iter().filter(is_fit).count()),
        Figure::at_most(
            "guard: furthest escort at the end, m",
            bodies[5..10].iter().filter(is_fit).map(distance_to_bombers).fold(0.0, f32::max),
            500,
        ),
        Figure::none("ram: motherships left", usize::from(ram.body(BodyId(0)).fate() != Fate::Destroyed)),
        Figure::at_least("fall back: furthest from the goal, m", furthest, 1500),
        Figure::at_most("fall back: from the goal at the end, m", fall_back.place(0).length(), 50),
        Figure::at_most(
            "all fire: shots at another target, %",
            100.0 * f64::from(at_another) / f64::from(shots),
            5,
        ),
        Figure::at_least("all fire: kills", all_fire.count(EventKind::Destroyed) as f64, 3),
        Figure::at_least("patrol: points made for", goals.len() as f64, 4),
    ]
}
