//! Checks the index against a brute-force scan.

use glam::Vec3;
use proptest::prelude::*;
use sortie_drones::geometry::{Clearance, time_to_contact};
use sortie_drones::{BodyId, Contact, Kind, Ship, Space, Specs, Surroundings, Team};

use super::*;
use crate::world::Body;

const DT: f32 = 0.05;

/// Ships in clusters that may be far apart, flat or all at one point, with a few big, huge or fast ones.
fn fleets() -> impl Strategy<Value = World> {
    let unit = || [-1f32..1.0, -1f32..1.0, -1f32..1.0].prop_map(Vec3::from);
    let side = || prop::sample::select(vec![0.0, 40.0, 400.0, 3000.0]);
    let spread = prop::sample::select(vec![0.0, 5e3, 1e6, 1e12]);
    let ships = prop::collection::vec((unit(), unit(), 0..100), 1..300);
    (ships, [side(), side(), side()], spread, [unit(), unit(), unit()]).prop_map(
        |(ships, sides, spread, centres)| {
            let mut world = World::new(0, DT.into(), 1.0);
            world.teams = vec![String::new(); 2];
            for (id, (at, velocity, lot)) in ships.into_iter().enumerate() {
                let (kind, radius, speed) = match lot {
                    0 => (Kind::Asteroid, 900.0, 5.0),
                    1 => (Kind::Drone, 4.0, 5000.0),
                    2..10 => (Kind::Asteroid, 40.0, 0.0),
                    10 => (Kind::BigShip, 200.0, 20.0),
                    _ => (Kind::Drone, 4.0, 100.0),
                };
                let mut contact = Contact::new(BodyId(id as u64), kind, radius);
                (contact.at, contact.velocity) =
                    (centres[id % 3] * spread + at * Vec3::from(sides), velocity * speed);
                contact.team = (kind == Kind::Drone).then_some(Team(id as u16 % 2));
                let mut body = Body::new(Ship::new(contact, Specs::FIGHTER), None, 1.0);
                // Body 0 has a long list of pursuers, and the next few have short ones.
                body.target = (lot < 80).then_some(BodyId(if lot < 50 { 0 } else { lot as u64 % 5 }));
                world.bodies.push(body);
            }
            world
        },
    )
}

fn index(world: &World, lookahead: Clearance) -> Index {
    let mut index = Index::new(world);
    index.lookahead.clearance = lookahead;
    index.sensed_bodies = world.bodies.iter().map(|body| SensedBody::of(body, DT)).collect();
    index.rebuild(world, false);
    index
}

/// Returns the ids that `search` visits, sorted.
fn visited(search: impl FnOnce(&mut dyn FnMut(&Contact))) -> Vec<BodyId> {
    let mut ids = Vec::new();
    search(&mut |other| ids.push(other.id));
    ids.sort_unstable();
    assert!(ids.windows(2).all(|pair| pair[0] != pair[1]), "a body was visited twice");
    ids
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        max_shrink_iters: 0,
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn the_soonest_threat_is_what_a_scan_finds(world in fleets(), horizon in 0f32..3.0, margin in 0f32..9.0) {
        let index = index(&world, Clearance { horizon: 2.0, margin: 8.0 });
        let picture = Picture { bodies: &world.bodies, classes: &[], index: &index };
        let mut scan = Surroundings::default();
        scan.contacts.extend(world.bodies.iter().map(|body| *body.contact()));
        let clearance = Clearance { horizon, margin };
        for body in &world.bodies {
            let mut turned = body.ship;
            turned.body.velocity = Vec3::X * 70.0;
            for ship in [&body.ship, &turned] {
                prop_assert_eq!(picture.soonest_threat(ship, clearance), scan.soonest_threat(ship, clearance));
            }
        }
    }

    #[test]
    fn searches_miss_nothing_and_do_not_depend_on_the_lookahead(
        world in fleets(),
        range in prop::sample::select(vec![0.0, 90.0, 300.0, 1000.0, f32::INFINITY]),
    ) {
        let clearance = Clearance { horizon: 1.8, margin: 8.0 };
        let indices = [DT, 1.5].map(|horizon| index(&world, Clearance { horizon, margin: 5.0 }));
        for ship in world.bodies.iter().map(Body::ship).step_by(7) {
            let (ours, target) = (&ship.body, BodyId(ship.body.id.0 % 3));
            let [found, again] = indices.each_ref().map(|index| {
                let picture = Picture { bodies: &world.bodies, classes: &[], index };
                [
                    visited(|visit| picture.contacts_near(ours.at, range, visit)),
                    visited(|visit| picture.enemies_near(ours, range, visit)),
                    visited(|visit| picture.spheres_near(ship, clearance, visit)),
                    visited(|visit| picture.big_ships_near(ship, clearance, visit)),
                    visited(|visit| picture.pursuers_near(target, ours.at, range, visit)),
                ]
            });
            prop_assert_eq!(&found, &again);
            for other in world.bodies.iter().map(Body::contact) {
                let is_near = other.at.distance(ours.at) <= range + other.radius;
                let can_be_met = (0..=18).map(|tenths| tenths as f32 / 10.0).any(|seconds| {
                    let reach = ours.radius + other.radius + clearance.margin + ship.specs.top_speed * seconds;
                    (other.at - ours.at + other.velocity * seconds).length() < reach
                });
                let is_pursuer = world.bodies[other.id.0 as usize].target == Some(target);
                prop_assert!(is_pursuer || found[4].binary_search(&other.id).is_err());
                let due = [
                    is_near,
                    is_near && other.is_enemy_of(ours),
                    can_be_met && other.is_sphere(),
                    can_be_met && !other.is_sphere(),
                    is_near && is_pursuer,
                ];
                for (is_due, found) in due.into_iter().zip(&found) {
                    prop_assert!(!is_due || found.binary_search(&other.id).is_ok());
                }
            }
        }
    }

    #[test]
    fn whatever_touches_is_found_however_it_steers(mut world in fleets(), horizon in DT..2.0) {
        let agent = serde_json::from_str(r#"{"index": 0, "generation": 0}"#).ok();
        world.bodies.iter_mut().for_each(|body| body.agent = agent);
        let index = index(&world, Clearance { horizon, margin: 0.0 });
        for (ship, turn) in world.bodies.iter_mut().map(|body| &mut body.ship).zip(Vec3::AXES.into_iter().cycle()) {
            ship.body.velocity += turn * ship.specs.acceleration * DT;
            ship.body.at += ship.body.velocity * DT;
        }
        let picture = Picture { bodies: &world.bodies, classes: &[], index: &index };
        for ours in world.bodies.iter().map(Body::contact) {
            let found = visited(|visit| picture.bodies_swept(ours.at, ours.velocity, ours.radius, DT, visit));
            for other in world.bodies.iter().map(Body::contact).filter(|other| other.id != ours.id) {
                let backwards = time_to_contact(other.at - ours.at, ours.velocity - other.velocity, ours.radius + other.radius);
                if backwards.is_some_and(|seconds| seconds <= DT) {
                    prop_assert!(found.binary_search(&other.id).is_ok());
                    prop_assert!(index.is_close(ours.id.0 as usize) || index.is_close(other.id.0 as usize));
                }
            }
        }
    }
}
