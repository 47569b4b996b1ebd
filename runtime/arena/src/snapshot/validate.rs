//! Validates a world that was read from a file.
//!
//! The checksum only catches accidental damage. A step indexes by id and trusts its numbers, so these checks are
//! all that stops an edited file from causing a panic. Pilots are not checked: any leaf may write anything to a
//! pilot, so a step already tolerates any value there.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use glam::Vec3;
use sortie_drones::{BodyId, Kind, Specs};

use crate::class::Class;
use crate::limits::{
    MAX_BODIES, MAX_DEPTH, MAX_PARTS, MAX_SECONDS, MAX_STEP, MAX_STEPS, MAX_TEAMS, MIN_STEP,
};
use crate::world::{Body, Fate, Member, Projectile, Unit, World};

/// Each limit is well beyond what a scenario can reach, and keeps every sum and square finite.
const MAX_PLACE: f32 = 1e13;
const MAX_SIZE: f32 = 1e7;
const MAX_AMOUNT: f32 = 1e10;
const MAX_COUNT: u64 = 1 << 60;

type CheckResult = Result<(), String>;

pub(super) fn check(world: &World) -> CheckResult {
    let totals = world.totals;
    let counts = [world.steps, totals.shots, totals.missiles, totals.hits, totals.collisions, totals.crashed];
    require((MIN_STEP..=MAX_STEP).contains(&world.step), "the step's length is out of range")?;
    require(world.last_step <= MAX_STEPS, "the scenario's length is out of range")?;
    require(counts.iter().all(|&count| count <= MAX_COUNT), "a count is out of range")?;
    require(world.bodies.len() <= MAX_BODIES, "there are too many bodies")?;
    require(world.teams.len() <= MAX_TEAMS, "there are too many teams")?;
    require(world.pilots.len() == world.bodies.len(), "pilots and bodies differ in number")?;
    require(world.damage.len() == world.teams.len(), "teams and their damage differ in number")?;
    let is_sum = |points: &f64| points.is_finite() && *points >= 0.0;
    require(world.damage.iter().all(is_sum), "a team's damage is out of range")?;
    each("class", &world.classes, |_, class| check_class(class))?;
    each("body", &world.bodies, |index, body| check_body(world, index, body))?;
    each("projectile", &world.projectiles, |_, projectile| check_projectile(world, projectile))?;
    check_squadrons(world)?;
    check_wings(world)?;
    check_orders(world)?;
    check_references(world)
}

fn check_class(class: &Class) -> CheckResult {
    let (boxes, zones) = (&class.shape.boxes, &class.shape.zones);
    let times = [class.reload, class.disables, class.missile_reload, class.rearm.unwrap_or(0.0)];
    let points = zones.iter().flat_map(|zone| [zone.approach, zone.touchdown]);
    let mut points = points.chain(boxes.iter().flat_map(|part| [part.centre, part.half]));
    require(boxes.len().max(zones.len()) <= MAX_PARTS, "it has too many parts")?;
    require(points.all(|point| fits(point, MAX_SIZE)), "its hull is out of range")?;
    require(boxes.iter().all(|part| part.half.min_element() >= 0.0), "its hull is inside out")?;
    require(times.iter().all(|time| (0.0..=MAX_SECONDS).contains(time)), "a time is out of range")?;
    within([class.endurance], 1e-3..=MAX_AMOUNT, "its endurance")?;
    within([class.damage, class.missile_damage, class.warhead], 0.0..=MAX_AMOUNT, "its damage")?;
    check_specs(&class.specs)
}

fn check_body(world: &World, index: usize, body: &Body) -> CheckResult {
    let (ship, contact) = (&body.ship, &body.ship.body);
    let kind = match (body.class, body.mount) {
        (Some(class), None) => world.classes.get(class).ok_or("its class is missing")?.kind(),
        (None, None) => Kind::Asteroid,
        (None, Some(mount)) => {
            require(is_ship(world, mount.on), "the ship that it is on is missing")?;
            require(fits(mount.at, MAX_SIZE) && is_unit(mount.outward), "its mount is out of range")?;
            Kind::HardPoint
        }
        (Some(_), Some(_)) => return Err("it is both a ship and a hard point".into()),
    };
    let has_team = contact.team.map(|team| usize::from(team.0) < world.teams.len());
    require(contact.id == BodyId(index as u64), "its id is not its place in the list")?;
    require(contact.kind == kind, "its kind does not fit its class")?;
    require(has_team == (kind != Kind::Asteroid).then_some(true), "its team is missing")?;
    require(
        contact.alliance.is_none_or(|first| usize::from(first.0) < world.teams.len()),
        "its alliance is missing",
    )?;
    require(body.agent.is_none() || body.is_ship(), "it has an agent, but is no ship")?;
    require(fits(contact.at, MAX_PLACE), "its place is out of range")?;
    require(fits(contact.velocity, MAX_SIZE), "its velocity is out of range")?;
    require(ship.goal.is_none_or(Vec3::is_finite), "its goal is out of range")?;
    require(is_unit(contact.heading) && is_unit(contact.up), "its axes are not of unit length")?;
    require(ship.station.is_none() || body.is_ship(), "it has a station, but is no ship")?;
    within([body.charge.0], 0.0..=MAX_AMOUNT, "its charge")?;
    within([contact.radius], 0.0..=MAX_SIZE, "its radius")?;
    within([body.strength], 1e-3..=MAX_AMOUNT, "its strength")?;
    within([ship.fuel, ship.structure], 0.0..=1.0, "its fuel or structure")?;
    check_specs(&ship.specs)
}

fn check_specs(specs: &Specs) -> CheckResult {
    within([specs.top_speed, specs.shot_speed], 1e-4..=MAX_SIZE, "a speed")?;
    let others = [specs.cruise, specs.acceleration, specs.turn_rate, specs.sight, specs.gun_range];
    within(others, 0.0..=MAX_SIZE, "one of its limits")
}

fn check_projectile(world: &World, projectile: &Projectile) -> CheckResult {
    let is_armed = |body: &Body| body.is_ship() || body.mount.is_some();
    require(world.body(projectile.by).is_some_and(is_armed), "the ship that fired it is missing")?;
    require(fits(projectile.at, MAX_PLACE), "its place is out of range")?;
    require(fits(projectile.velocity, MAX_SIZE), "its velocity is out of range")?;
    require((0.0..=MAX_SECONDS).contains(&projectile.disables), "its effect is out of range")?;
    within([projectile.damage, projectile.life], 0.0..=MAX_AMOUNT, "its damage or life")
}

fn check_squadrons(world: &World) -> CheckResult {
    let mut seated = BTreeSet::new();
    each("squadron", &world.squadrons, |_, squadron| {
        let mut is_next = |id| is_ship(world, id) && seated.last() < Some(&id) && seated.insert(id);
        require(squadron.roster().next().is_some(), "it has no ships")?;
        require(squadron.roster().all(&mut is_next), "a ship is missing, or out of order")?;
        require(squadron.is_consistent(), "its slots do not fit its ships")
    })?;
    let is_seated = |body: &Body| body.seat.is_some() == seated.contains(&body.id());
    require(world.bodies.iter().all(is_seated), "a ship and its squadron disagree")
}

fn check_wings(world: &World) -> CheckResult {
    let mut joined = BTreeSet::new();
    each("wing", &world.wings, |index, wing| {
        let exists = |member| match member {
            Member::Ship(id) => is_ship(world, id),
            Member::Squadron(squadron) => squadron < world.squadrons.len(),
            Member::Wing(inner) => inner < index && world.wings[inner].depth > wing.depth,
        };
        require(wing.depth < MAX_DEPTH, "it lies too deep")?;
        require(wing.members.iter().all(|&member| exists(member)), "a member is missing")?;
        require(wing.members.iter().all(|&member| joined.insert(member)), "a member is in two wings")?;
        require(wing.vee.is_consistent(wing.members.len()), "its slots do not fit its members")
    })
}

fn check_orders(world: &World) -> CheckResult {
    each("patrol", &world.patrols, |_, patrol| {
        require(patrol.route.points().iter().all(|point| point.is_finite()), "a point is out of range")?;
        require(patrol.ships.iter().all(|&id| is_ship(world, id)), "a ship is missing")
    })?;
    each("mission", &world.missions, |_, mission| {
        require(
            mission.ships.iter().chain(&mission.targets).all(|&id| is_ship(world, id)),
            "a ship is missing",
        )
    })?;
    each("order", &world.dispatches, |_, dispatch| {
        let exists = |unit: &Unit| match unit {
            Unit::Ships(ids) => ids.clone().all(|id| is_ship(world, BodyId(id))),
            Unit::Wing(wing) => *wing < world.wings.len(),
        };
        let has_units = exists(&dispatch.to) && dispatch.against.iter().all(exists);
        require(has_units && dispatch.order.is_valid(), "it goes to nobody, or makes no sense")
    })?;
    let is_aboard = |id| is_ship(world, id) && world.bodies[id.0 as usize].fate == Fate::Recovered;
    let is_stowed = world.hangar.iter().all(|stay| is_aboard(stay.ship) && is_ship(world, stay.carrier));
    require(is_stowed, "a ship that is being rearmed, or its carrier, is missing")
}

fn check_references(world: &World) -> CheckResult {
    let (bodies, mut agents) = (&world.bodies, BTreeSet::new());
    let is_expected = |id| world.body(id).is_some_and(|body| body.fate == Fate::Expected);
    let is_in_range = |ids: &std::ops::Range<u64>| ids.start <= ids.end && ids.end <= bodies.len() as u64;
    require(bodies.iter().filter_map(Body::agent).all(|id| agents.insert(id)), "two ships share an agent")?;
    require(bodies.is_sorted_by_key(|body| body.mount.is_some()), "the hard points do not come last")?;
    require(world.touching.is_sorted(), "the touching pairs are out of order")?;
    require(world.arrivals.iter().all(|&(_, id)| is_expected(id)), "a ship that is to appear is missing")?;
    require(world.script.iter().all(|cue| is_in_range(&cue.ids)), "a cue's ships are missing")?;
    require(world.events.iter().all(|event| world.body(event.by).is_some()), "an event's ship is missing")
}

fn is_ship(world: &World, id: BodyId) -> bool {
    world.body(id).is_some_and(Body::is_ship)
}

fn fits(vector: Vec3, limit: f32) -> bool {
    vector.abs().cmple(Vec3::splat(limit)).all()
}

fn is_unit(vector: Vec3) -> bool {
    (vector.length() - 1.0).abs() < 0.1
}

fn require(holds: bool, otherwise: &str) -> CheckResult {
    if holds { Ok(()) } else { Err(otherwise.to_owned()) }
}

fn within<const N: usize>(values: [f32; N], range: RangeInclusive<f32>, what: &str) -> CheckResult {
    if values.iter().all(|value| range.contains(value)) {
        Ok(())
    } else {
        Err(format!("{what} is out of range"))
    }
}

fn each<T>(what: &str, items: &[T], mut check: impl FnMut(usize, &T) -> CheckResult) -> CheckResult {
    let mut items = items.iter().enumerate();
    items.try_for_each(|(index, item)| check(index, item).map_err(|why| format!("{what} {index}: {why}")))
}
