//! Hundreds of ships at once.

use sortie::Leaves;
use sortie_arena::{Arena, ArenaHost, EventKind};

use super::probe::Probe;
use super::variant::{scenario, without_avoidance};
use super::{Figure, Variant};

/// Another library's collision avoidance, to compare with: leaves for the same arena, and a tree that uses them.
#[derive(Debug)]
pub struct Peer {
    /// Returns the drone leaves plus the peer's own.
    pub leaves: fn() -> Leaves<ArenaHost>,
    /// The text of a tree that flies to the goal.
    pub tree: &'static str,
}

struct Crossing {
    collisions: f64,
    /// The percentage of ships that arrive within three times the duration of a straight flight.
    punctual: f64,
    /// The slowest arrival, as a multiple of the straight flight.
    slowest: f64,
}

fn cross(arena: Arena) -> Crossing {
    let ship = arena.bodies()[0].ship();
    let straight = f64::from(ship.goal.unwrap_or_default().distance(ship.body.at) / ship.specs.cruise);
    let mut probe = Probe::new(arena);
    let is_flying = |probe: &Probe| probe.drones().any(|body| probe.arrivals[body.id().0 as usize].is_none());
    while probe.arena.time() < 3.0 * straight && is_flying(&probe) {
        probe.step();
    }
    Crossing {
        collisions: probe.count(EventKind::Collision) as f64,
        punctual: 100.0 - 100.0 * probe.count_not_arrived() as f64 / probe.arrivals.len() as f64,
        slowest: probe.arrivals.iter().flatten().fold(0.0, |slowest, time| (time / straight).max(slowest)),
    }
}

pub(super) fn crossing_200(variant: &Variant) -> Vec<Figure> {
    safe_and_punctual(&cross(variant.arena("crossing_200")))
}

/// A hundred ships cross a circle. They start in one plane, and must leave it to find room.
pub(super) fn crossing_flat(variant: &Variant) -> Vec<Figure> {
    let ship = |index: u8| {
        let (z, x) = (f32::from(index) * std::f32::consts::TAU / 100.0).sin_cos();
        let (at, goal) = ((500.0 * x, 0, 500.0 * z), (-500.0 * x, 0, -500.0 * z));
        format!(
            "Ship(team: \"blue\", class: \"fighter\", tree: \"courier\", at: {at:?}, goal: {goal:?}, speed: 60),"
        )
    };
    let text = format!("Scenario(ships: [{}])", (0..100).map(ship).collect::<String>());
    safe_and_punctual(&cross(variant.arena_with("flat", &sortie_trees::sources().with("flat", text))))
}

fn safe_and_punctual(ours: &Crossing) -> Vec<Figure> {
    vec![
        Figure::at_most("collisions", ours.collisions, 0),
        Figure::at_least("arrive in three times the straight flight, %", ours.punctual, 99),
        Figure::at_most("slowest arrival, times the straight flight", ours.slowest, 3),
    ]
}

/// Runs the crossing of 812 ships with the stock avoidance, with none and with a peer's, and compares them.
pub fn crossing_against(peer: &Peer, variant: &Variant) -> Vec<Figure> {
    const DRILL: &str = "crossing_812";
    let (ours, blind) = (cross(variant.arena(DRILL)), cross(variant.arena_with(DRILL, &without_avoidance())));
    let files = sortie_trees::sources().with("courier", peer.tree);
    let arena = Arena::with_leaves(&scenario(DRILL, &files), &files, &variant.options(), (peer.leaves)());
    let theirs = cross(arena.unwrap_or_else(|error| panic!("{error}")));
    vec![
        Figure::context("collisions without avoidance", blind.collisions),
        Figure::context("collisions with dodgy_3d", theirs.collisions),
        Figure::at_most(
            "collisions, % of those without avoidance",
            100.0 * ours.collisions / blind.collisions,
            1,
        ),
        Figure::at_most("collisions, less those with dodgy_3d", ours.collisions - theirs.collisions, 0),
        Figure::at_least("arrive in three times the straight flight, %", ours.punctual, 99),
    ]
}

pub(super) fn battle_500(variant: &Variant) -> Vec<Figure> {
    let [ours, blind] = [sortie_trees::sources(), without_avoidance()].map(|files| {
        let mut arena = variant.arena_with("battle_500", &files);
        while !arena.is_over() {
            arena.step();
        }
        arena.summary()
    });
    vec![
        Figure::context("collisions without avoidance", blind.collisions as f64),
        Figure::at_most(
            "collisions, % of those without avoidance",
            100.0 * ours.collisions as f64 / blind.collisions as f64,
            2,
        ),
        Figure::at_most("ships lost to collisions, %", ours.crashed as f64 / 5.0, 0.99),
    ]
}
