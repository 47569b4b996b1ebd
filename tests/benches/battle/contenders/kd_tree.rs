//! Sensing with kiddo, given every advantage that we know of.
//!
//! Each step builds one immutable k-d tree of the spheres, or one for each team. Like the arena's index, the tree
//! holds each sphere's position half-way to the horizon, which cuts a threat search to an eighth of the volume.
//! Searches are unsorted, allocate nothing, and read packed copies of the bodies.

use kiddo::{Eytzinger, KdTree, SquaredEuclidean, VecOfArenas};
use sortie_arena::{Body, BodyId, Team, Vec3};
use sortie_drones::geometry::{Clearance, time_to_contact};
use sortie_drones::{Contact, Ship, Space, Threat};

use super::questions::{Answers, ask, clearance};

/// Covers rounding, in metres.
const SLACK: f32 = 0.1;

struct Sphere {
    at: Vec3,
    velocity: Vec3,
    radius: f32,
    team: Option<Team>,
    id: BodyId,
}

/// Buffers that last from step to step.
#[derive(Default)]
pub(crate) struct Kiddo {
    pub(crate) is_by_team: bool,
    parts: Vec<Part>,
    others: Vec<Contact>,
}

/// The contents of one k-d tree.
#[derive(Default)]
struct Part {
    /// The team of all these spheres. `None` if they have no team or are not split by team.
    team: Option<Team>,
    spheres: Vec<Sphere>,
    points: Vec<[f32; 3]>,
}

impl Kiddo {
    /// `LEAF` is the most points in a leaf of the tree.
    pub(crate) fn sense<const LEAF: usize>(&mut self, bodies: &[Body], answers: &mut Answers) {
        let (lead, mut extent) = (0.5 * clearance().horizon, 0f32);
        for part in &mut self.parts {
            part.spheres.clear();
            part.points.clear();
        }
        self.others.clear();
        for contact in bodies.iter().filter(|body| body.is_alive()).map(Body::contact) {
            let Contact { at, velocity, radius, team, id, .. } = *contact;
            if contact.is_sphere() {
                let part = self.part(team.filter(|_| self.is_by_team));
                part.spheres.push(Sphere { at, velocity, radius, team, id });
                part.points.push((at + velocity * lead).to_array());
                extent = extent.max(radius + velocity.length() * lead + SLACK);
            } else {
                self.others.push(*contact);
            }
        }
        let trees = self.parts.iter().map(|part| KdTree::new_from_slice(&part.points).unwrap()).collect();
        ask(&KdSpace::<LEAF> { trees, lead, extent, buffers: self, bodies }, bodies, answers);
    }

    fn part(&mut self, team: Option<Team>) -> &mut Part {
        let index = self.parts.iter().position(|part| part.team == team).unwrap_or(self.parts.len());
        self.parts.resize_with(self.parts.len().max(index + 1), || Part { team, ..Part::default() });
        &mut self.parts[index]
    }
}

type Tree<const LEAF: usize> = KdTree<f32, u32, Eytzinger, VecOfArenas<f32, u32, 3, LEAF>, 3, LEAF>;

struct KdSpace<'a, const LEAF: usize> {
    /// One k-d tree for each part.
    trees: Vec<Tree<LEAF>>,
    lead: f32,
    /// The furthest that any part of a sphere gets from its point in the tree.
    extent: f32,
    buffers: &'a Kiddo,
    bodies: &'a [Body],
}

impl<const LEAF: usize> KdSpace<'_, LEAF> {
    /// Visits the spheres near `at`. Skips the tree of the team `own`, if that team has its own tree.
    #[inline]
    fn search(&self, at: Vec3, range: f32, own: Option<Team>, mut visit: impl FnMut(&Sphere)) {
        let (at, range) = (at.to_array(), range + self.extent);
        for (tree, part) in std::iter::zip(&self.trees, &self.buffers.parts)
            .filter(|(_, part)| own.is_none() || part.team != own)
        {
            let query = tree.query(&at).within::<SquaredEuclidean<f32>>(range * range).unsorted();
            query.visit(|found| visit(&part.spheres[found.item as usize]));
        }
    }
}

impl<const LEAF: usize> Space for KdSpace<'_, LEAF> {
    fn contact(&self, id: BodyId) -> Option<Contact> {
        self.bodies.get(id.0 as usize).filter(|body| body.is_alive()).map(|body| *body.contact())
    }

    fn contacts_near(&self, at: Vec3, range: f32, mut visit: impl FnMut(&Contact)) {
        self.search(at, range, None, |other| visit(self.bodies[other.id.0 as usize].contact()));
        self.buffers.others.iter().for_each(visit);
    }

    fn enemies_near(&self, body: &Contact, range: f32, mut visit: impl FnMut(&Contact)) {
        self.search(body.at, range, body.team, |other| {
            if other.team != body.team {
                visit(self.bodies[other.id.0 as usize].contact());
            }
        });
        self.buffers.others.iter().for_each(visit);
    }

    fn soonest_threat(&self, ship: &Ship, Clearance { horizon, margin }: Clearance) -> Option<Threat> {
        let (ours, mut soonest) = (&ship.body, None);
        let range = ours.radius + margin + ours.velocity.length() * self.lead;
        self.search(ours.at + ours.velocity * self.lead, range, None, |other| {
            let reach = ours.radius + other.radius + margin;
            if other.id != ours.id
                && let Some(seconds) =
                    time_to_contact(other.at - ours.at, other.velocity - ours.velocity, reach)
                && seconds <= horizon
            {
                Threat { id: other.id, seconds }.keep_soonest(&mut soonest);
            }
        });
        soonest
    }
}
