//! The guns on a big ship's hard points.

use arrayvec::ArrayVec;
use glam::Vec3;
use sortie::{Context, EntityId, Input, Leaf, Status, Task};

use super::gunnery::safe_shot;
use super::line_of_fire::ShotPath;
use super::{fly, named_body};
use crate::geometry::{insert_ranked, intercept_time};
use crate::{BodyId, Cockpit, Contact, Course, Dossier, DroneHost, Duty, Kind, Ship, Shot, Space};

const MAX_TURRETS: usize = 64;
/// How many of the nearest enemies a turret looks for a clear shot at.
const MAX_TRIED: usize = 6;
/// A turn ends once the enemy is this far above a hard point's horizon, as a sine (15°). It is then some time
/// before the enemy is hidden again.
const WELL_IN_VIEW: f32 = 0.26;

/// Lets each hard point of a big ship fire its class's gun at the nearest enemy that it can see
/// past the hull, or at the ship's target if it sees that. It uses no rounds, does not steer, and never ends.
#[derive(Clone, Debug, Leaf)]
#[leaf(group = "Weapons")]
#[non_exhaustive]
pub struct FireTurrets {
    /// The greatest random offset of a shot.
    #[setting(default = 3, min = 0, max = 45, unit = "°")]
    pub spread: Input<f32>,
}

impl<H: DroneHost> Task<H> for FireTurrets {
    type State = ();

    fn tick(&self, (): &mut (), cx: &mut Context<H>) -> Status {
        let (body, mut turrets) = (cx.agent.ship().body, ArrayVec::<Contact, MAX_TURRETS>::new());
        visit_hard_points(cx.world, &body, |turret, dossier| {
            if dossier.gun_ready {
                insert_ranked(&mut turrets, *turret, |turret| (0.0, turret.id));
            }
        });
        cx.agent.split().1.salvo.clear();
        let may_fire = !body.disabled && may_reach_an_enemy(cx, &turrets);
        for turret in turrets.iter().filter(|_| may_fire) {
            if let Some(shot) = self.shot(cx, turret) {
                cx.agent.split().1.salvo.push((turret.id, shot));
            }
        }
        cx.explain(|| format!("{} of {} loaded turrets fire", cx.agent.pilot().salvo.len(), turrets.len()));
        Status::Running
    }
}

impl FireTurrets {
    #[expect(clippy::manual_clamp, reason = "`clamp` would pass a NaN on")]
    fn shot<H: DroneHost>(&self, cx: &Context<H>, turret: &Contact) -> Option<Shot> {
        let (specs, muzzle) = (&cx.agent.ship().specs, muzzle(turret));
        let mut enemies = ArrayVec::<(f32, Contact), MAX_TRIED>::new();
        cx.world.enemies_near(turret, specs.gun_range + turret.radius, |other| {
            let offset = cx.world.mark(other, muzzle) - muzzle;
            // Enemies well below the turret's horizon are behind the hull, and must not crowd out the rest.
            if other.is_enemy_of(turret)
                && offset.length() <= specs.gun_range
                && offset.dot(turret.heading) > -0.5 * offset.length()
            {
                let rank = if cx.agent.pilot().target == Some(other.id) { 0.0 } else { offset.length() };
                insert_ranked(&mut enemies, (rank, *other), |(rank, other)| (*rank, other.id));
            }
        });
        let (enemy, aim) = enemies.iter().find_map(|(_, enemy)| {
            let line = ShotPath::to(cx.world, muzzle, enemy, specs.shot_speed);
            let aim = lead(cx, turret, muzzle, enemy)?;
            line.obstruction(cx.world, turret, enemy.id, 0.0).is_none().then_some((enemy, aim))
        })?;
        safe_shot(cx, turret, muzzle, aim, Some(enemy), cx.get(self.spread).max(0.0).min(45.0))
    }
}

/// Returns whether any enemy is so near that one of `turrets` might reach it. Usually none is, and this one search
/// saves a search for each turret.
fn may_reach_an_enemy<H: DroneHost>(cx: &Context<H>, turrets: &[Contact]) -> bool {
    let (Ship { body, specs, .. }, mut has_enemy) = (cx.agent.ship(), false);
    let reaches = turrets.iter().map(|turret| turret.at.distance(body.at) + turret.radius + specs.gun_range);
    let Some(range) = reaches.reduce(f32::max) else { return false };
    cx.world.enemies_near(body, range, |other| {
        has_enemy |= other.is_enemy_of(body) && other.at.distance(body.at) <= range + other.radius;
    });
    has_enemy
}

/// Turns a big ship until one of its hard points has a good view of an enemy, and keeps its velocity meanwhile.
///
/// Fails if a hard point can see the enemy as it starts, if the ship has none, or if the enemy is out of gun range.
#[derive(Clone, Debug, Leaf)]
#[leaf(group = "Weapons")]
#[non_exhaustive]
pub struct BringToBear {
    /// The enemy.
    pub on: Input<Option<EntityId>>,
}

impl<H: DroneHost> Task<H> for BringToBear {
    /// Whether the ship has begun to turn.
    type State = bool;

    fn tick(&self, has_begun: &mut bool, cx: &mut Context<H>) -> Status {
        let Some(enemy) = named_body(cx, self.on) else { return Status::Failure };
        let (body, specs) = (cx.agent.ship().body, cx.agent.ship().specs);
        let (mut best, mut is_seen) = (None::<((f32, BodyId), Vec3)>, false);
        visit_hard_points(cx.world, &body, |turret, _| {
            let (direction, range) = (cx.world.mark(&enemy, turret.at) - turret.at).normalize_and_length();
            let rank = (direction.dot(turret.heading), turret.id);
            let line = ShotPath::to(cx.world, muzzle(turret), &enemy, specs.shot_speed);
            is_seen |= range <= specs.gun_range && !line.is_screened(cx.world, turret, enemy.id, 0.0);
            if range <= specs.gun_range && best.is_none_or(|(best, _)| rank > best) {
                best = Some((rank, turret.heading.cross(direction).normalize_or(body.up)));
            }
        });
        let Some(((elevation, turret), axis)) = best else {
            cx.explain(|| format!("no hard point is in range of {}", enemy.id));
            return Status::Failure;
        };
        if is_seen && (!*has_begun || elevation >= WELL_IN_VIEW) {
            cx.explain(|| format!("a hard point can see {}", enemy.id));
            return if *has_begun { Status::Success } else { Status::Failure };
        }
        *has_begun = true;
        let turned = |direction: Vec3| direction + 0.2 * axis.cross(direction);
        let course = Course::to(body.at, specs.top_speed).moving(body.velocity).facing(turned(body.heading));
        fly(cx, Duty::Cruising, course);
        cx.agent.split().1.controls.up = Some(turned(body.up));
        cx.explain(|| format!("turning the hard point {turret} to {}", enemy.id));
        Status::Running
    }
}

/// Visits each hard point that is left on `owner`.
pub(super) fn visit_hard_points(
    world: &(impl Space + ?Sized),
    owner: &Contact,
    mut visit: impl FnMut(&Contact, Dossier),
) {
    if owner.kind != Kind::BigShip {
        return;
    }
    world.contacts_near(owner.at, owner.radius, |other| {
        if other.kind == Kind::HardPoint
            && let Some(dossier) =
                world.dossier(other.id).filter(|dossier| dossier.mounted_on == Some(owner.id))
        {
            visit(other, dossier);
        }
    });
}

/// Returns where a hard point's shots start.
fn muzzle(turret: &Contact) -> Vec3 {
    turret.at + turret.heading * turret.radius
}

/// Returns the direction in which a shot would meet `enemy`.
fn lead<H: DroneHost>(cx: &Context<H>, turret: &Contact, muzzle: Vec3, enemy: &Contact) -> Option<Vec3> {
    let point = cx.world.hull(enemy).map_or(enemy.at, |hull| hull.nearest_point_inside(muzzle));
    let (offset, velocity) = (point - muzzle, enemy.velocity - turret.velocity);
    (offset + velocity * intercept_time(offset, velocity, cx.agent.ship().specs.shot_speed)?).try_normalize()
}
