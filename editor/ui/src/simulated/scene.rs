//! One moment of a battle as plain data, for the view to draw while the arena flies on.

use std::sync::Arc;

use glam::Vec3;
use sortie::Outline;
use sortie_arena::{Arena, Body, BodyId, Fate, Kind, Overlay, Projectile, TeamSummary};
use sortie_drones::geometry::HullBox;
use sortie_drones::{Contact, Ship};

use super::losses::Losses;
use super::trails::Trails;

#[derive(Default)]
pub(super) struct Scene {
    /// In seconds.
    pub(super) time: f64,
    pub(super) is_at_end: bool,
    /// Those in the game, in order of id.
    pub(super) bodies: Vec<Contact>,
    pub(super) hulls: Vec<(Contact, Vec<HullBox>)>,
    /// Each with the team of the ship that fired it.
    pub(super) projectiles: Vec<(Projectile, Option<sortie_arena::Team>)>,
    pub(super) teams: Vec<(String, TeamSummary)>,
    pub(super) trails: Trails,
    pub(super) selected: Option<Selected>,
    /// All the selected ships, in order, when they are several.
    pub(super) group: Vec<BodyId>,
    /// Every ship, in the game or not, in order of id.
    pub(super) roster: Vec<Listed>,
    pub(super) losses: Losses,
    /// Whether the user has given any order so far.
    pub(super) has_orders: bool,
}

pub(super) struct Listed {
    pub(super) body: Contact,
    pub(super) fate: Fate,
    pub(super) structure: f32,
    pub(super) squadron: Option<u32>,
    pub(super) tree: Option<Arc<Outline>>,
}

pub(super) struct Selected {
    pub(super) ship: Ship,
    pub(super) fate: Fate,
    pub(super) intent: Overlay,
}

impl Scene {
    pub(super) fn of(arena: &Arena, trails: &Trails, ship: Option<BodyId>, group: &[BodyId]) -> Self {
        let living = arena.bodies().iter().filter(|body| body.is_alive());
        let bodies: Vec<Contact> = living.map(|body| *body.contact()).collect();
        let big_ships = bodies.iter().filter(|body| body.kind == Kind::BigShip);
        let hulls = big_ships.filter_map(|body| Some((*body, arena.hull(body.id)?.shape.boxes.clone())));
        let team_of = |id| arena.body(id).and_then(|body| body.contact().team);
        let selected = ship.and_then(|id| arena.body(id)).map(|body| Selected {
            ship: *body.ship(),
            fate: body.fate(),
            intent: arena.overlay(body.id()).unwrap_or_default(),
        });
        let roster = arena.bodies().iter().filter(|body| body.is_ship()).map(|body| Listed {
            body: *body.contact(),
            fate: body.fate(),
            structure: body.ship().structure,
            squadron: body.squadron_and_flight().map(|(squadron, _)| squadron),
            tree: body.agent().and_then(|agent| arena.engine().outline(agent)).cloned(),
        });
        Self {
            roster: roster.collect(),
            losses: Losses::default(),
            has_orders: false,
            time: arena.time(),
            is_at_end: arena.steps() == arena.total_steps(),
            hulls: hulls.collect(),
            projectiles: arena.projectiles().iter().map(|shot| (*shot, team_of(shot.by))).collect(),
            teams: std::iter::zip(arena.teams().iter().cloned(), arena.team_summaries()).collect(),
            trails: trails.clone(),
            selected,
            group: group.to_vec(),
            bodies,
        }
    }

    /// `None` unless it is in the game.
    pub(super) fn body(&self, id: BodyId) -> Option<&Contact> {
        self.bodies.binary_search_by_key(&id, |body| body.id).ok().map(|index| &self.bodies[index])
    }

    pub(super) fn listed(&self, id: BodyId) -> Option<&Listed> {
        self.roster.binary_search_by_key(&id, |ship| ship.body.id).ok().map(|index| &self.roster[index])
    }

    /// The selected ships, be they one or several, in order.
    pub(super) fn selection(&self) -> Vec<BodyId> {
        let alone = self.selected.iter().map(|selected| selected.ship.body.id);
        if self.group.is_empty() { alone.collect() } else { self.group.clone() }
    }

    pub(super) fn team_of(&self, body: &Contact) -> Option<&str> {
        self.teams.get(usize::from(body.team?.0)).map(|(name, _)| name.as_str())
    }

    /// The middle of the box round all bodies.
    pub(super) fn centre(&self) -> Vec3 {
        let corner = |pick: fn(Vec3, Vec3) -> Vec3| self.bodies.iter().map(|body| body.at).reduce(pick);
        corner(Vec3::min).zip(corner(Vec3::max)).map_or(Vec3::ZERO, |(least, most)| least.midpoint(most))
    }

    /// Such as "blue fighter #12".
    pub(super) fn name_of(&self, body: &Contact) -> String {
        name(self.team_of(body), body)
    }
}

fn name(team: Option<&str>, body: &Contact) -> String {
    format!("{} {} {}", team.unwrap_or_default(), body.class, body.id).trim_start().to_owned()
}

pub(super) fn name_of(arena: &Arena, body: &Body) -> String {
    name(body.contact().team.and_then(|team| arena.team_name(team)), body.contact())
}

/// A ship's name, and why it is not in the game if it is not.
pub(super) fn title_of(arena: &Arena, body: &Body) -> String {
    let fate = match body.fate() {
        Fate::Destroyed => " (destroyed)",
        Fate::Recovered => " (landed)",
        Fate::Expected => " (yet to come)",
        _ => "",
    };
    name_of(arena, body) + fate
}
