//! Orders, the units that receive them, and patrols.

use std::ops::Range;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use sortie_drones::{BodyId, Route, Stance};

use super::{Fate, Member, World};
use crate::limits::MAX_ROUTE;

/// An order for a ship, a squadron or a wing.
///
/// A goal or a route cancels any mission. A goal, a route or a mission cancels a recall.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Order {
    /// Fly there and come to rest, or as near as there is room.
    Goal(Vec3),
    /// Patrol these points, round and round.
    Route(Vec<Vec3>),
    /// Attack this enemy, or escort this friend. Once the target is gone, or with `None`, the goal or route applies
    /// again.
    Mission(Option<BodyId>),
    /// Change how readily the ship fights.
    Stance(Stance),
    /// With `true`, go home, land and stay aboard. With `false`, cancel the recall.
    Recall(bool),
}

impl Order {
    pub(crate) fn points_mut(&mut self) -> &mut [Vec3] {
        match self {
            Self::Goal(goal) => std::slice::from_mut(goal),
            Self::Route(points) => points,
            _ => &mut [],
        }
    }

    pub(crate) fn is_valid(&self) -> bool {
        let is_place = |point: &Vec3| point.length_squared().is_finite();
        match self {
            Self::Goal(goal) => is_place(goal),
            Self::Route(points) => (1..=MAX_ROUTE).contains(&points.len()) && points.iter().all(is_place),
            _ => true,
        }
    }
}

/// The recipient of an order.
///
/// The recipient sets the order's rank: a wing's nesting depth (0 for an outermost wing), or `u8::MAX` for ships. A
/// member flies in its wing's formation unless its current order has a greater rank than that wing's depth.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Unit {
    Ships(Range<u64>),
    Wing(usize),
}

/// A scripted order, and the step at which it is given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Dispatch {
    pub(crate) step: u64,
    pub(crate) to: Unit,
    pub(crate) order: Order,
    /// The unit that a mission names. The order holds only its first ship.
    #[serde(default)]
    pub(crate) against: Option<Unit>,
}

/// A route, and the ships that follow it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Patrol {
    pub(crate) route: Route,
    pub(crate) ships: Vec<BodyId>,
}

impl World {
    /// Returns the ship's whole squadron, or just the ship if it is not in one.
    pub(crate) fn unit_of(&self, id: BodyId) -> Unit {
        let squadron = self.body(id).and_then(|body| self.squadrons.get(body.seat?.0 as usize));
        let ends = squadron.and_then(|squadron| squadron.roster().next().zip(squadron.roster().last()));
        let (first, last) = ends.unwrap_or((id, id));
        Unit::Ships(first.0..last.0 + 1)
    }

    pub(crate) fn ships_in(&self, unit: &Unit) -> Vec<BodyId> {
        match unit {
            Unit::Ships(ids) => ids.clone().map(BodyId).collect(),
            Unit::Wing(wing) => self.ships_of(Member::Wing(*wing)),
        }
    }

    /// Gives an order now, and returns the ships that received it, sorted by id.
    pub(crate) fn order(&mut self, to: &Unit, order: &Order) -> Vec<BodyId> {
        self.dispatch(&Dispatch { step: self.steps, to: to.clone(), order: order.clone(), against: None })
    }

    /// Gives a scripted order, as [`order`](Self::order) does.
    pub(crate) fn dispatch(&mut self, Dispatch { to, order, against, .. }: &Dispatch) -> Vec<BodyId> {
        let mut order = order.clone();
        if self.flat {
            order.points_mut().iter_mut().for_each(|point| point.y = 0.0);
        }
        let (order, mut ships) = (&order, self.ships_in(to));
        let rank = if let Unit::Wing(wing) = to { self.wings[*wing].depth } else { u8::MAX };
        ships.retain(|id| self.bodies[id.0 as usize].fate != Fate::Destroyed);
        ships.sort_unstable();
        if matches!(order, Order::Goal(_) | Order::Route(_)) {
            self.patrols.retain_mut(|patrol| {
                patrol.ships.retain(|id| ships.binary_search(id).is_err());
                !patrol.ships.is_empty()
            });
        }
        if matches!(order, Order::Goal(_) | Order::Route(_) | Order::Mission(_)) {
            self.missions.retain_mut(|mission| {
                mission.ships.retain(|id| ships.binary_search(id).is_err());
                !mission.ships.is_empty()
            });
        }
        if let Order::Mission(Some(first)) = order {
            self.track_mission(&ships, *first, against.as_ref());
        }
        if let Order::Route(points) = order {
            self.patrols.push(Patrol { route: Route::new(points.clone()), ships: ships.clone() });
        }
        for &id in &ships {
            let body = &mut self.bodies[id.0 as usize];
            let ship = &mut body.ship;
            let mut send =
                |goal| (ship.goal, ship.mission, ship.recalled, body.goal_rank) = (goal, None, false, rank);
            match order {
                Order::Goal(goal) => send(Some(*goal)),
                Order::Route(points) => send(points.first().copied()),
                Order::Mission(mission) => {
                    ship.recalled &= mission.is_none();
                    (ship.mission, body.mission_rank) = (mission.filter(|&other| other != id), rank);
                }
                Order::Stance(stance) => ship.stance = *stance,
                Order::Recall(recalled) => ship.recalled = *recalled,
            }
        }
        ships
    }

    /// Advances each patrol to its next point once its leader has reached the current point.
    pub(crate) fn advance_patrols(&mut self) {
        for Patrol { route, ships } in &mut self.patrols {
            for index in ships.iter().map(|id| id.0 as usize).filter(|&index| self.bodies[index].is_alive()) {
                route.advance(&self.bodies[index].ship, &self.pilots[index]);
            }
            ships.iter().for_each(|id| self.bodies[id.0 as usize].ship.goal = route.goal());
        }
    }
}
