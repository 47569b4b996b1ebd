//! Builds the starting world from a plan and a seed.
//!
//! Bodies get their ids in the order in which they are added: ships, asteroids, then hard points. Scattered
//! squadrons are moved only after every other body has its position, so that they can avoid those bodies. The
//! options' rotation and pace are applied to the finished layout, so they do not change the random draws.

use std::collections::HashMap;
use std::ops::Range;

use glam::{Quat, Vec3};
use sortie::{Leaf, Span, Symbol};
use sortie_drones::geometry::{Frame, sin_cos};
use sortie_drones::leaves::FollowLeader;
use sortie_drones::{BodyId, Contact, Kind, Pilot, Ship, Slot, Specs, Squadron};

use super::file::Grouping;
use super::flat::flatten_rotation;
use super::mistakes::Mistakes;
use super::orders::Schedule;
use super::placement::{LayoutRng, Occupancy};
use super::plan::{Pattern, ScenarioPlan, ShipGroup};
use crate::limits::{CROWD_CUBE, MAX_CROWD};
use crate::world::{Body, Cue, Dispatch, Mount, World, steps_in};
use crate::{Fate, Options};

/// The class that leaves see on every hard point. No scenario declares it.
pub(super) const HARD_POINT_CLASS: &str = "hard_point";

pub(super) fn lay_out(plan: &ScenarioPlan, options: &Options, mistakes: &mut Mistakes) -> World {
    let (seed, step) = (options.seed.unwrap_or(plan.seed), options.step.unwrap_or(plan.step));
    let mut world = World::new(seed, step, options.seconds.unwrap_or(plan.seconds));
    (world.classes, world.teams) = (plan.classes.clone(), plan.teams.clone());
    (world.decisive, world.flat) = (plan.decisive, plan.flat);
    world.damage = vec![0.0; plan.teams.len()];

    let mut rng = LayoutRng::new(seed, plan.flat);
    let mut spans = Vec::new();
    let first_goals = plan.schedule.first_goals(plan.groups.len());
    for ((group, goal), index) in plan.groups.iter().zip(first_goals).zip(0..) {
        let goal = goal.map(|goal| if plan.flat { goal.with_y(0.0) } else { goal });
        let towards_goal = goal.and_then(|goal| (goal - Vec3::from(group.ship.at)).try_normalize());
        add_ships(&mut world, group, group.heading.or(towards_goal).unwrap_or(Vec3::X), &mut rng);
        if plan.grouping == Grouping::Squadron {
            world.bodies[spans.len()..].iter_mut().for_each(|body| body.own_group = Some(index));
        }
        spans.resize(world.bodies.len(), group.span);
    }
    world.describe_ships();
    for asteroid in &plan.asteroids {
        add_asteroid(&mut world, asteroid.at.into(), asteroid.radius, asteroid.velocity.into());
        spans.push(asteroid.span);
    }
    for field in &plan.fields {
        for _ in 0..field.count {
            let at = Vec3::from(field.at) + Vec3::from(field.half) * rng.in_cube();
            let radius = field.min_radius + rng.unit() * (*field.max_radius - field.min_radius);
            add_asteroid(&mut world, at, radius, rng.in_ball() * field.max_speed);
            spans.push(field.span);
        }
    }
    scatter(&mut world, plan, &mut rng, mistakes);
    if mistakes.is_empty() {
        check_crowding(&world, &spans, mistakes);
    }
    add_hard_points(&mut world);
    let rotation = options.rotation.unwrap_or(Quat::IDENTITY);
    let rotation = if plan.flat { flatten_rotation(rotation) } else { rotation };
    rotate_and_scale_speeds(&mut world, rotation, options.pace.unwrap_or(1.0));
    give_orders(&mut world, &plan.schedule, rotation);
    world.pilots = vec![Pilot::default(); world.bodies.len()];
    world
}

fn add_ships(world: &mut World, group: &ShipGroup, heading: Vec3, rng: &mut LayoutRng) {
    let (written, largest) = (&group.ship, group.largest_radius(&world.classes));
    let (frame, count) = (Frame::level(written.at.into(), heading), group.ids.clone().count());
    let (spacing, twist) = (FollowLeader::defaults(), rng.unit() * std::f32::consts::TAU);
    for ((index, id), (class_index, tree)) in
        group.ids.clone().map(BodyId).enumerate().zip(group.classes_and_trees())
    {
        let class = &world.classes[class_index];
        let mut ship = Ship::new(Contact::new(id, class.kind(), class.radius), class.specs);
        ship.body.at(written.at).facing(heading);
        let mut seat = None;
        match group.pattern {
            Pattern::Alone => {}
            Pattern::Squadron { flight_size, .. } => {
                let (flight, member) = (index / flight_size, index % flight_size);
                let slots = [
                    Slot::new(id, rank(flight), Some(flight_size as u32 / 2)),
                    Slot::new(id, rank(member), None),
                ];
                ship.body.at = frame.to_world(slots.iter().map(|slot| spacing.offset(slot, largest)).sum());
                seat = Some((world.squadrons.len() as u32, flight as u32));
            }
            Pattern::Swarm { radius } => {
                let outward =
                    if world.flat { on_circle(index, count, twist) } else { on_sphere(index, count, twist) };
                ship.body.at(frame.origin + outward * radius).facing(-outward);
                ship.goal = Some(frame.origin - outward * radius);
            }
        }
        ship.body.velocity = ship.body.heading * *written.speed;
        ship.body.class = Symbol::new(&class.name).unwrap_or_default();
        (ship.body.team, ship.body.alliance) = (Some(group.team), group.alliance);
        ship.body.piloted = tree.is_some();
        (ship.fuel, ship.structure) = (written.fuel, written.structure);
        (ship.ammo, ship.missiles) =
            (written.ammo.unwrap_or(class.ammo), written.missiles.unwrap_or(class.missiles));

        let mut body = Body::new(ship, Some(class_index), class.strength);
        body.name = written.name.as_ref().filter(|_| index == 0).map(|name| name.value.clone());
        body.seat = seat;
        if *written.appears > 0.0 {
            body.fate = Fate::Expected;
            world.arrivals.push((steps_in(*written.appears, world.step), id));
        }
        world.bodies.push(body);
    }
    if let Pattern::Squadron { flight_size, .. } = group.pattern {
        let ids: Vec<_> = group.ids.clone().map(BodyId).collect();
        world.squadrons.push(Squadron::new(ids.chunks(flight_size).map(<[_]>::to_vec)));
    }
}

/// Returns the rank in a V of member number `index`: 0, 1, -1, 2, -2 and so on.
fn rank(index: usize) -> i32 {
    index.div_ceil(2) as i32 * if index % 2 == 1 { 1 } else { -1 }
}

/// Returns direction number `index` of `count`, which are spread evenly along a golden-angle spiral.
fn on_sphere(index: usize, count: usize, twist: f32) -> Vec3 {
    let height = 1.0 - (2 * index + 1) as f64 / count as f64;
    let (sin, cos) = libm::sincos(index as f64 * 2.399_963_229_728_653 + f64::from(twist));
    let ring = (1.0 - height * height).sqrt();
    glam::DVec3::new(ring * cos, height, ring * sin).as_vec3()
}

/// Returns direction number `index` of `count`, which are spread evenly round the plane y = 0.
fn on_circle(index: usize, count: usize, twist: f32) -> Vec3 {
    let (sin, cos) = sin_cos(index as f32 / count as f32 * std::f32::consts::TAU + twist);
    Vec3::new(cos, 0.0, sin)
}

fn add_asteroid(world: &mut World, at: Vec3, radius: f32, velocity: Vec3) {
    let mut rock = Contact::new(BodyId(world.bodies.len() as u64), Kind::Asteroid, radius);
    (rock.at, rock.velocity, rock.class) = (at, velocity, Symbol::new("asteroid").unwrap_or_default());
    world.bodies.push(Body::new(Ship::new(rock, Specs::FIGHTER), None, 1.0));
}

/// Moves the ships of scattered squadrons to free positions. All other ships and asteroids must be placed first.
fn scatter(world: &mut World, plan: &ScenarioPlan, rng: &mut LayoutRng, mistakes: &mut Mistakes) {
    let scattered = plan.groups.iter().filter_map(|group| match group.pattern {
        Pattern::Squadron { scatter, .. } if *scatter > 0.0 => {
            Some((group, scatter, group.largest_radius(&plan.classes)))
        }
        _ => None,
    });
    let Some(largest) = scattered.clone().map(|(.., radius)| radius).reduce(f32::max) else { return };
    let mut is_fixed = vec![true; world.bodies.len()];
    for id in scattered.clone().flat_map(|(group, ..)| group.ids.clone()) {
        is_fixed[id as usize] = false;
    }
    let mut occupancy = Occupancy::new(largest);
    for (body, _) in world.bodies.iter().zip(is_fixed).filter(|(_, is_fixed)| *is_fixed) {
        occupancy.occupy(body.ship.body.at, body.ship.body.radius);
    }
    for (group, scatter, radius) in scattered {
        let count = group.ids.clone().count();
        let places = occupancy.scatter(group.ship.at.into(), *scatter, radius, count, rng);
        if places.len() < count {
            let message = format!(
                "only {} of these {count} ships fit within {} m without touching anything",
                places.len(),
                *scatter
            );
            mistakes.add(
                scatter.span,
                message,
                "raise `scatter`, or move the squadron clear of other bodies",
            );
        }
        for (id, at) in group.ids.clone().zip(places) {
            world.bodies[id as usize].ship.body.at = at;
        }
    }
}

fn check_crowding(world: &World, spans: &[Span], mistakes: &mut Mistakes) {
    let mut crowds = HashMap::new();
    for (body, &span) in world.bodies.iter().zip(spans) {
        let crowd = crowds.entry((body.ship.body.at / CROWD_CUBE).floor().as_ivec3()).or_insert(0);
        *crowd += 1;
        if *crowd > MAX_CROWD {
            let message =
                format!("more than the limit of {MAX_CROWD} bodies start in one cube of {CROWD_CUBE} m");
            return mistakes.add(span, message, "spread them out");
        }
    }
}

fn add_hard_points(world: &mut World) {
    for index in 0..world.bodies.len() {
        let (owner, fate) = (world.bodies[index].ship.body, world.bodies[index].fate);
        let Some(class) = world.bodies[index].class.map(|class| &world.classes[class]) else { continue };
        for point in &class.hard_points {
            let mut contact = Contact::new(BodyId(world.bodies.len() as u64), Kind::HardPoint, point.radius);
            (contact.team, contact.class) = (owner.team, Symbol::new(HARD_POINT_CLASS).unwrap_or_default());
            contact.alliance = owner.alliance;
            let mount = Mount { on: owner.id, at: point.at, outward: point.outward };
            mount.carry(&mut contact, &owner);
            let mut body = Body::new(Ship::new(contact, Specs::FIGHTER), None, point.strength);
            (body.mount, body.fate) = (Some(mount), fate);
            world.bodies.push(body);
        }
    }
}

/// Returns `rotation * vector`. That operator fuses a product and a sum on Arm, and so rounds differently there.
fn rotate(rotation: Quat, vector: Vec3) -> Vec3 {
    let (axis, w) = (rotation.xyz(), rotation.w);
    vector * (w * w - axis.dot(axis)) + axis * (vector.dot(axis) * 2.0) + axis.cross(vector) * (w * 2.0)
}

fn rotate_and_scale_speeds(world: &mut World, rotation: Quat, pace: f32) {
    for ship in world.bodies.iter_mut().map(|body| &mut body.ship) {
        let body = &mut ship.body;
        for vector in [&mut body.at, &mut body.velocity, &mut body.heading, &mut body.up]
            .into_iter()
            .chain(&mut ship.goal)
        {
            *vector = rotate(rotation, *vector);
        }
        body.velocity *= pace;
        ship.specs.cruise *= pace;
        ship.specs.top_speed *= pace;
    }
}

/// Gives the starting orders, and queues the timed orders and cues.
fn give_orders(world: &mut World, schedule: &Schedule, rotation: Quat) {
    world.wings.clone_from(&schedule.name_table.wings);
    for written in &schedule.orders {
        let (to, mut order) = (written.to.clone(), written.order.clone());
        order.points_mut().iter_mut().for_each(|point| *point = rotate(rotation, *point));
        let dispatch = Dispatch {
            step: steps_in(written.after.unwrap_or(0.0), world.step),
            to,
            order,
            against: written.against.clone(),
        };
        match written.after {
            Some(_) => world.dispatches.push(dispatch),
            None => drop(world.dispatch(&dispatch)),
        }
    }
    world.dispatches.reverse();
    let cue = |(after, ids, change): &(f64, _, _)| Cue {
        step: steps_in(*after, world.step),
        ids: Range::clone(ids),
        change: *change,
    };
    world.script = schedule.changes.iter().rev().map(cue).collect();
}
