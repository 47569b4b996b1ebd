//! The guns on a big ship's hard points.

use arrayvec::ArrayVec;
use glam::Vec3;
use sortie::{Context, Input, Leaf, Status, Task};

use super::gunnery::safe_shot;
use super::line_of_fire::ShotPath;
use crate::geometry::{insert_ranked, intercept_time};
use crate::{Cockpit, Contact, DroneHost, Kind, Shot, Space};

const MAX_TURRETS: usize = 64;
/// How many of the nearest enemies a turret looks for a clear shot at.
const MAX_TRIED: usize = 6;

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
        cx.world.contacts_near(body.at, body.radius, |other| {
            let is_ready = |dossier: crate::Dossier| dossier.gun_ready && dossier.mounted_on == Some(body.id);
            if other.kind == Kind::HardPoint && cx.world.dossier(other.id).is_some_and(is_ready) {
                insert_ranked(&mut turrets, *other, |turret| (0.0, turret.id));
            }
        });
        cx.agent.split().1.salvo.clear();
        for turret in turrets.iter().filter(|_| !body.disabled) {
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
        let (specs, muzzle) = (&cx.agent.ship().specs, turret.at + turret.heading * turret.radius);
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

/// Returns the direction in which a shot would meet `enemy`.
fn lead<H: DroneHost>(cx: &Context<H>, turret: &Contact, muzzle: Vec3, enemy: &Contact) -> Option<Vec3> {
    let point = cx.world.hull(enemy).map_or(enemy.at, |hull| hull.nearest_point_inside(muzzle));
    let (offset, velocity) = (point - muzzle, enemy.velocity - turret.velocity);
    (offset + velocity * intercept_time(offset, velocity, cx.agent.ship().specs.shot_speed)?).try_normalize()
}
