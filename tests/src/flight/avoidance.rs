//! Small collision-avoidance trials.

use glam::Vec3;
use sortie_arena::EventKind;

use super::formation::Shape;
use super::probe::Probe;
use super::{Figure, Variant};

/// Counts how often each ship's thrust reverses while the ship is far from its goal. A clean dodge has two
/// reversals at most: out, back, and straight again.
struct Reversals(Vec<(Vec3, u32)>);

impl Reversals {
    fn new(probe: &Probe) -> Self {
        Self(vec![(Vec3::ZERO, 0); probe.arena.bodies().len()])
    }

    fn note(&mut self, probe: &Probe) {
        for body in probe
            .drones()
            .filter(|body| body.ship().goal.is_some_and(|goal| goal.distance(body.contact().at) > 120.0))
        {
            let thrust =
                (body.contact().velocity - probe.was(body.id()).velocity) / probe.arena.step_seconds() as f32;
            let (last, count) = &mut self.0[body.id().0 as usize];
            if thrust.length() > 0.1 * body.ship().specs.acceleration {
                *count += u32::from(thrust.dot(*last) < 0.0);
                *last = thrust;
            }
        }
    }

    fn most(&self) -> u32 {
        self.0.iter().map(|(_, count)| *count).max().unwrap_or(0)
    }
}

fn fly_to_goals(mut probe: Probe) -> (Vec<Figure>, u32) {
    let mut reversals = Reversals::new(&probe);
    while !probe.arena.is_over() {
        probe.step_and_measure();
        reversals.note(&probe);
    }
    (
        [probe.safety(), vec![Figure::none("ships that do not arrive", probe.count_not_arrived())]].concat(),
        reversals.most(),
    )
}

pub(super) fn pairs(variant: &Variant) -> Vec<Figure> {
    let (mut figures, reversals) = fly_to_goals(Probe::new(variant.arena("pairs")));
    figures.push(Figure::at_most("reversals of thrust, one ship", reversals, 3).aim());
    figures
}

pub(super) fn mothership(variant: &Variant) -> Vec<Figure> {
    fly_to_goals(Probe::new(variant.arena("mothership"))).0
}

pub(super) fn dead_ends(variant: &Variant) -> Vec<Figure> {
    let mut probe = Probe::new(variant.arena("dead_ends"));
    while !probe.arena.is_over() {
        probe.step_and_measure();
    }
    let stuck = probe
        .drones()
        .filter(|body| body.ship().goal.is_some_and(|goal| goal.distance(body.contact().at) > 1.0));
    [probe.safety(), vec![Figure::none("ships not on their goals at the end", stuck.count())]].concat()
}

pub(super) fn overlapped(variant: &Variant) -> Vec<Figure> {
    let (mut probe, mut last_touch) = (Probe::new(variant.arena("overlapped")), 0.0);
    while !probe.arena.is_over() {
        probe.step();
        if probe.gap() <= 0.0 {
            last_touch = probe.arena.time();
        }
    }
    let later = probe
        .events
        .iter()
        .filter(|(time, event)| event.kind == EventKind::Collision && *time > 1.5 * variant.step());
    vec![
        Figure::at_most("time to separate, s", last_touch, 2),
        Figure::none("collisions after the first step", later.count()),
        Figure::none("ships that do not arrive", probe.count_not_arrived()),
    ]
}

pub(super) fn asteroid_field(variant: &Variant) -> Vec<Figure> {
    let (mut probe, mut disturbed) = (Probe::new(variant.arena("asteroid_field")), 0f32);
    while !probe.arena.is_over() {
        probe.step_and_measure();
        disturbed = disturbed.max(Shape::of(&probe).worst_error());
    }
    let shape = Shape::of(&probe);
    let more = vec![
        Figure::context("furthest that a ship is pushed off the V, m", disturbed),
        Figure::none(
            "ships not back in the V beyond it",
            if shape.is_formed() { 15 - probe.drones().count() } else { 15 },
        ),
    ];
    [probe.safety(), more].concat()
}
