//! Formation trials. A squadron flies as a V of flights, and each flight is a V of ships.

use std::collections::BTreeMap;

use glam::Vec3;
use sortie_arena::{Body, BodyId, Intervention};

use super::probe::Probe;
use super::variant::edited;
use super::{Figure, Variant};

/// The stock V of fighters, as the manual gives it, in metres.
const PITCH: f32 = 28.0;
const FLIGHT_GAP: f32 = 20.0;
const SWEEP: f32 = 0.8;
/// The V counts as formed when every ship is within this many metres of a slot of its own.
const FORMED: f32 = 5.0;
/// The time of the drill's turn, and how long the widest squadron may take over it, in seconds.
const TURN: f64 = 55.0;
const TURNING: f64 = 120.0;

/// A squadron's formation, inferred from positions alone. The foremost ship of each flight leads that flight, and
/// the foremost ship of all leads the flight leaders. Every other ship is measured against its nearest slot.
pub(super) struct Shape {
    /// For each follower: its leader, whether it is in the wider V, and its rank.
    slots: BTreeMap<BodyId, (BodyId, bool, i32)>,
    errors: Vec<f32>,
}

impl Shape {
    pub(super) fn of(probe: &Probe) -> Self {
        let flight = |body: &Body| body.squadron_and_flight().map(|(_, flight)| flight);
        let forward: Vec3 = probe.drones().map(|body| body.contact().heading).sum();
        let foremost = |of: Option<u32>| {
            let members = probe.drones().filter(|body| of.is_none() || flight(body) == of);
            members
                .max_by(|a, b| (a.contact().at - b.contact().at).dot(forward).total_cmp(&0.0))
                .expect("a ship")
                .contact()
        };
        let head = foremost(None);
        let arm = probe.arena.bodies().iter().filter(|body| flight(body) == Some(0)).count() / 2;
        let mut shape = Self { slots: BTreeMap::new(), errors: Vec::new() };
        for body in probe.drones().filter(|body| body.id() != head.id) {
            let is_wide = foremost(flight(body)).id == body.id();
            let leader = if is_wide { head } else { foremost(flight(body)) };
            let pitch = if is_wide { (2 * arm + 1) as f32 * PITCH + FLIGHT_GAP } else { PITCH };
            let place = head.frame().direction_to_local(body.contact().at - leader.at);
            let rank = (place.z / pitch).round();
            shape.slots.insert(body.id(), (leader.id, is_wide, rank as i32));
            shape.errors.push(place.distance(Vec3::new(-SWEEP * rank.abs(), 0.0, rank) * pitch));
        }
        shape
    }

    pub(super) fn worst_error(&self) -> f32 {
        self.errors.iter().copied().fold(0.0, f32::max)
    }

    /// Returns whether every ship is in place, and every V has even arms with no gap and no slot taken twice.
    pub(super) fn is_formed(&self) -> bool {
        let mut vees = BTreeMap::<_, Vec<i32>>::new();
        for &(leader, is_wide, rank) in self.slots.values() {
            vees.entry((leader, is_wide)).or_insert_with(|| vec![0]).push(rank);
        }
        let is_whole = |ranks: &mut Vec<i32>| {
            ranks.sort_unstable();
            ranks.windows(2).all(|pair| pair[1] == pair[0] + 1)
                && (ranks[0] + ranks[ranks.len() - 1]).abs() <= 1
        };
        self.worst_error() <= FORMED && vees.values_mut().all(is_whole)
    }
}

/// Runs until the time `until`, and returns how long the V took to form for good.
fn time_to_form(probe: &mut Probe, until: f64) -> f64 {
    let (start, mut unformed) = (probe.arena.time(), 0.0);
    while probe.arena.time() < until - 1e-6 {
        probe.step_and_measure();
        if !Shape::of(probe).is_formed() {
            unformed = probe.arena.time() - start;
        }
    }
    unformed
}

/// Flies the drill: form up, fly straight, turn about, and lose the leader.
fn drill(variant: &Variant, flights: usize, size: usize) -> Vec<Figure> {
    let sizes = format!("flights: {flights}, flight_size: {size}");
    // The scripted loss of the leader is put off, because a wide squadron takes longer to turn than the script
    // allows.
    let files =
        edited("drills/vee", &[("flights: 3, flight_size: 5", &sizes), ("after: 110", "after: 1000")]);
    let mut probe = Probe::new(variant.arena_with("vee", &files));
    let formed = time_to_form(&mut probe, TURN - 5.0);
    let (mut slots, mut swaps, mut errors) = (Shape::of(&probe).slots, 0, Vec::new());
    let outbound = probe.body(BodyId(0)).contact().heading;
    let mut has_turned = false;
    while !has_turned && probe.arena.time() < TURN + TURNING {
        probe.step_and_measure();
        let shape = Shape::of(&probe);
        if probe.arena.time() < TURN {
            errors.extend(&shape.errors);
        }
        if shape.is_formed() {
            swaps += shape.slots.iter().filter(|&(id, slot)| slots.get(id) != Some(slot)).count();
            slots = shape.slots;
            has_turned = probe.body(BodyId(0)).contact().heading.dot(outbound) < -0.999;
        }
    }

    let mut figures = vec![
        Figure::at_most("time to form, s", formed, 45),
        Figure::at_most(
            "mean slot error in straight flight, m",
            errors.iter().sum::<f32>() / errors.len().max(1) as f32,
            2,
        ),
        Figure::none("slot swaps once formed", swaps),
        Figure::none("U-turns not finished in formation", usize::from(!has_turned)),
    ];
    if probe.drones().count() > 1 {
        probe.arena.intervene(BodyId(0), Intervention::Structure(0.0));
        let until = probe.arena.time() + 25.0;
        figures.push(Figure::at_most(
            "time to re-form without the leader, s",
            time_to_form(&mut probe, until),
            15,
        ));
    }
    [figures, probe.safety()].concat()
}

pub(super) fn vee(variant: &Variant) -> Vec<Figure> {
    drill(variant, 3, 5)
}

/// Runs the drill for each flight size from 1 to 7. The number of flights, also 1 to 7, depends on the variant.
pub(super) fn sizes(variant: &Variant) -> Vec<Figure> {
    (1..=7).flat_map(|size| drill(variant, 1 + (size + variant.0) % 7, size)).collect()
}

/// Each of the fifteen ships is lost in turn, from a V that is formed.
pub(super) fn losses(variant: &Variant) -> Vec<Figure> {
    let files = edited("drills/vee", &[("scatter: 300", "scatter: 0")]);
    let figures = (0..15).flat_map(|member| {
        let mut probe = Probe::new(variant.arena_with("vee", &files));
        time_to_form(&mut probe, 3.0);
        probe.arena.intervene(BodyId(member), Intervention::Structure(0.0));
        let reformed =
            Figure::at_most("time to re-form after losing any ship, s", time_to_form(&mut probe, 23.0), 15);
        [vec![reformed], probe.safety()].concat()
    });
    figures.collect()
}
