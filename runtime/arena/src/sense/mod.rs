//! The frozen picture that every ship decides from.

mod grid;

use glam::Vec3;
use sortie_drones::geometry::{Clearance, Shape};
use sortie_drones::{BodyId, Contact, Kind, Ship, Space};

use crate::class::Class;
use crate::world::{Body, World};
use grid::Grid;

/// Where the living bodies were as the step began. Each kind has its own grid, so that one huge or
/// fast body does not widen every search.
#[derive(Debug)]
pub(crate) struct Index {
    drones: Grid,
    asteroids: Grid,
    big_ships: Grid,
    hard_points: Grid,
    /// By team, everything that it has; and the ids of its carriers.
    teams: Vec<(Grid, Vec<BodyId>)>,
}

impl Index {
    pub(crate) fn new(world: &World) -> Self {
        let mut index = Self {
            drones: Grid::new(400.0),
            asteroids: Grid::new(600.0),
            big_ships: Grid::new(2000.0),
            hard_points: Grid::new(2000.0),
            teams: world.teams.iter().map(|_| (Grid::new(1000.0), Vec::new())).collect(),
        };
        index.rebuild(world);
        index
    }

    pub(crate) fn rebuild(&mut self, world: &World) {
        self.grids_mut().for_each(Grid::clear);
        self.teams.iter_mut().for_each(|(_, carriers)| carriers.clear());
        for body in world.bodies.iter().filter(|body| body.is_alive()) {
            let contact = body.contact();
            let (id, at, radius) = (contact.id.0 as u32, contact.at, contact.radius);
            let speed =
                if body.agent.is_some() { body.ship.specs.top_speed } else { contact.velocity.length() };
            match contact.kind {
                Kind::Drone => self.drones.add(id, at, radius, speed),
                Kind::BigShip => self.big_ships.add(id, at, radius, speed),
                Kind::HardPoint => self.hard_points.add(id, at, radius, speed),
                _ => self.asteroids.add(id, at, radius, speed),
            }
            let Some((members, carriers)) = contact.team.map(|team| &mut self.teams[usize::from(team.0)])
            else {
                continue;
            };
            if contact.kind != Kind::BigShip {
                members.add(id, at, radius, speed);
            } else if body.class.is_some_and(|class| !world.classes[class].shape.zones.is_empty()) {
                carriers.push(contact.id);
            }
        }
        self.grids_mut().for_each(Grid::sort);
    }

    fn grids_mut(&mut self) -> impl Iterator<Item = &mut Grid> {
        let kinds = [&mut self.drones, &mut self.asteroids, &mut self.big_ships, &mut self.hard_points];
        kinds.into_iter().chain(self.teams.iter_mut().map(|(members, _)| members))
    }
}

/// The arena as leaves see it: a [`Space`].
#[derive(Clone, Copy, Debug)]
pub struct Picture<'w> {
    pub(crate) bodies: &'w [Body],
    pub(crate) classes: &'w [Class],
    pub(crate) index: &'w Index,
}

impl Picture<'_> {
    /// Visits what a sphere that is now at `at` may have touched in the step just flown.
    #[inline]
    pub(crate) fn bodies_swept(
        &self,
        at: Vec3,
        velocity: Vec3,
        radius: f32,
        dt: f32,
        mut visit: impl FnMut(&Contact),
    ) {
        let travel = velocity * dt;
        for grid in self.grids() {
            // The last metre covers rounding, and the swing of a hard point on a turning ship.
            let range = radius + 0.5 * travel.length() + grid.speed * dt + 1.0;
            self.search(grid, at - 0.5 * travel, range, &mut visit);
        }
    }

    #[inline]
    fn grids(&self) -> [&Grid; 4] {
        [&self.index.drones, &self.index.asteroids, &self.index.big_ships, &self.index.hard_points]
    }

    #[inline]
    fn search(&self, grid: &Grid, at: Vec3, range: f32, visit: &mut impl FnMut(&Contact)) {
        grid.within(at, range + grid.radius, |id| visit(self.bodies[id as usize].contact()));
    }

    #[inline]
    fn search_ahead(&self, grid: &Grid, ship: &Ship, clearance: Clearance, visit: &mut impl FnMut(&Contact)) {
        let range =
            ship.body.radius + clearance.margin + (ship.specs.top_speed + grid.speed) * clearance.horizon;
        self.search(grid, ship.body.at, range, visit);
    }
}

impl Space for Picture<'_> {
    #[inline]
    fn contact(&self, id: BodyId) -> Option<Contact> {
        self.bodies
            .get(usize::try_from(id.0).ok()?)
            .filter(|body| body.is_alive())
            .map(|body| *body.contact())
    }

    fn contacts_near(&self, at: Vec3, range: f32, mut visit: impl FnMut(&Contact)) {
        for grid in self.grids() {
            self.search(grid, at, range, &mut visit);
        }
    }

    #[inline]
    fn shape(&self, id: BodyId) -> Option<&Shape> {
        let shape = &self.classes[self.bodies.get(usize::try_from(id.0).ok()?)?.class?].shape;
        (!shape.boxes.is_empty()).then_some(shape)
    }

    fn enemies_near(&self, body: &Contact, range: f32, mut visit: impl FnMut(&Contact)) {
        for (team, (members, _)) in self.index.teams.iter().enumerate() {
            if body.team.is_some_and(|ours| usize::from(ours.0) != team) {
                self.search(members, body.at, range, &mut visit);
            }
        }
        self.search(&self.index.big_ships, body.at, range, &mut visit);
    }

    #[inline]
    fn big_ships_near(&self, ship: &Ship, clearance: Clearance, mut visit: impl FnMut(&Contact)) {
        self.search_ahead(&self.index.big_ships, ship, clearance, &mut visit);
    }

    #[inline]
    fn spheres_near(&self, ship: &Ship, clearance: Clearance, mut visit: impl FnMut(&Contact)) {
        for grid in [&self.index.drones, &self.index.asteroids] {
            self.search_ahead(grid, ship, clearance, &mut visit);
        }
    }

    fn nearest_carrier(&self, body: &Contact) -> Option<BodyId> {
        let (_, carriers) = self.index.teams.get(usize::from(body.team?.0))?;
        let distance = |id: &BodyId| self.bodies[id.0 as usize].contact().at.distance_squared(body.at);
        carriers
            .iter()
            .copied()
            .filter(|&id| id != body.id)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}
