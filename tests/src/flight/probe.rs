//! Watches a flight from outside, through positions and events alone.

use glam::Vec3;
use sortie_arena::{Arena, Body, BodyId, Event, EventKind, Kind};
use sortie_drones::Contact;

use super::Figure;

/// A ship has arrived within this many metres of its goal.
const ARRIVED: f32 = 20.0;

/// An arena, with a record of what a bystander would have seen in it.
pub(super) struct Probe {
    pub(super) arena: Arena,
    /// Every event but shots and hits, with its time.
    pub(super) events: Vec<(f64, Event)>,
    /// For each body, the time at which it first reached its goal.
    pub(super) arrivals: Vec<Option<f64>>,
    /// Every body as it was before the last step.
    pub(super) before: Vec<Before>,
    least_gap: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Before {
    pub(super) at: Vec3,
    pub(super) velocity: Vec3,
    pub(super) heading: Vec3,
    is_alive: bool,
}

impl Probe {
    pub(super) fn new(arena: Arena) -> Self {
        Self {
            arrivals: vec![None; arena.bodies().len()],
            arena,
            events: Vec::new(),
            before: Vec::new(),
            least_gap: f32::INFINITY,
        }
    }

    /// Flies one step, and checks that no ship broke its limits.
    pub(super) fn step(&mut self) {
        let before = |body: &Body| {
            let &Contact { at, velocity, heading, .. } = body.contact();
            Before { at, velocity, heading, is_alive: body.is_alive() }
        };
        self.before = self.arena.bodies().iter().map(before).collect();
        self.arena.step();
        let (time, dt) = (self.arena.time(), self.arena.step_seconds() as f32);
        let notable = self
            .arena
            .events()
            .iter()
            .filter(|event| !matches!(event.kind, EventKind::Shot | EventKind::Hit));
        self.events.extend(notable.map(|event| (time, *event)));
        for ((body, before), arrival) in self.arena.bodies().iter().zip(&self.before).zip(&mut self.arrivals)
        {
            let (now, specs) = (body.contact(), body.ship().specs);
            let is_legal = now.at.is_finite()
                && now.velocity.length() <= specs.top_speed * 1.0001
                && now.velocity.distance(before.velocity) <= specs.acceleration * dt * 1.001
                && now.heading.distance(before.heading) <= specs.turn_rate * dt * 1.001;
            assert!(
                is_legal || body.agent().is_none() || !before.is_alive,
                "{} broke its limits at {time} s",
                now.id
            );
            if arrival.is_none() && body.ship().goal.is_some_and(|goal| goal.distance(now.at) <= ARRIVED) {
                *arrival = Some(time);
            }
        }
    }

    /// Flies one step, and measures the gap from each drone to every other body. This is quadratic, so use it for
    /// small scenes.
    pub(super) fn step_and_measure(&mut self) {
        self.step();
        self.least_gap = self.least_gap.min(self.gap());
    }

    /// Steps until the arena reaches `time`.
    pub(super) fn fly_to(&mut self, time: f64) {
        while self.arena.time() < time - 1e-6 {
            self.step();
        }
    }

    /// Steps to the end of the scenario, and shows each step to `watch`.
    pub(super) fn fly_out(&mut self, mut watch: impl FnMut(&Self)) {
        while !self.arena.is_over() {
            self.step();
            watch(self);
        }
    }

    /// Returns the events of one kind in the last step.
    pub(super) fn latest(&self, kind: EventKind) -> impl Iterator<Item = &Event> {
        self.arena.events().iter().filter(move |event| event.kind == kind)
    }

    /// Returns the position of the body with this id.
    pub(super) fn place(&self, id: u64) -> Vec3 {
        self.body(BodyId(id)).contact().at
    }

    /// Returns the living target of a ship.
    pub(super) fn target_of(&self, id: BodyId) -> Option<&Body> {
        Some(self.body(self.arena.pilot(id)?.target?)).filter(|target| target.is_alive())
    }

    /// Returns the drones of the team with this name that are in the game.
    pub(super) fn team<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Body> {
        self.drones()
            .filter(move |body| body.contact().team.and_then(|team| self.arena.team_name(team)) == Some(name))
    }

    /// Returns the least gap between a drone and any other body during the last step, in metres.
    pub(super) fn gap(&self) -> f32 {
        let mut least = f32::INFINITY;
        for ours in self.drones() {
            let others = self.arena.bodies().iter().filter(|body| body.is_alive() && body.id() != ours.id());
            for theirs in others.filter(|body| body.contact().kind != Kind::HardPoint) {
                let (a, b) = (ours.contact(), theirs.contact());
                if a.at.distance_squared(b.at) > (least + a.radius + b.radius + 100.0).powi(2) {
                    continue;
                }
                let gap = match self.arena.hull(b.id) {
                    Some(hull) => hull.nearest_point(a.at).distance(a.at),
                    None => {
                        let start = self.was(b.id).at - self.was(a.id).at;
                        let travel = b.at - a.at - start;
                        let nearest =
                            (-start.dot(travel) / travel.length_squared().max(1e-9)).clamp(0.0, 1.0);
                        (start + travel * nearest).length() - b.radius
                    }
                };
                least = least.min(gap - a.radius);
            }
        }
        least
    }

    pub(super) fn was(&self, id: BodyId) -> Before {
        self.before[id.0 as usize]
    }

    pub(super) fn body(&self, id: BodyId) -> &Body {
        &self.arena.bodies()[id.0 as usize]
    }

    pub(super) fn named(&self, name: &str) -> BodyId {
        self.arena.bodies().iter().find(|body| body.name() == Some(name)).expect("a ship of the drill").id()
    }

    pub(super) fn drones(&self) -> impl Iterator<Item = &Body> {
        self.arena.bodies().iter().filter(|body| body.is_alive() && body.contact().kind == Kind::Drone)
    }

    pub(super) fn count(&self, kind: EventKind) -> usize {
        self.events.iter().filter(|(_, event)| event.kind == kind).count()
    }

    /// Counts the ships that have a goal and have not reached it.
    pub(super) fn count_not_arrived(&self) -> usize {
        self.arena
            .bodies()
            .iter()
            .zip(&self.arrivals)
            .filter(|(body, time)| body.ship().goal.is_some() && time.is_none())
            .count()
    }

    /// Returns the figures that require no collision, both by the arena's count and by the measured gaps.
    pub(super) fn safety(&self) -> Vec<Figure> {
        vec![
            Figure::none("collisions", self.count(EventKind::Collision)),
            Figure::at_least("least gap, m", self.least_gap, 0),
        ]
    }
}
