//! A pilot's memory and controls.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::berth::Berth;
use crate::stall::Stall;
use crate::{BodyId, Course, Ship, Stance, Threat};

/// What a pilot asks of its ship. The game obeys as far as the ship can.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Controls {
    /// The velocity to reach. With `None` the ship coasts.
    pub velocity: Option<Vec3>,
    /// The unit vector to turn the nose to. With `None` the ship holds its heading.
    pub heading: Option<Vec3>,
    /// The direction to roll the ship's up axis to as it turns. With `None` the ship rolls level.
    #[serde(default)]
    pub up: Option<Vec3>,
    /// The limit on turning and rolling, in radians a second. It keeps a slow turn smooth between ticks of
    /// the tree.
    #[serde(default)]
    pub turn_rate: Option<f32>,
    /// A shot to fire in this step. The game resets it to `None`.
    pub fire: Option<Shot>,
    /// The target of a missile to launch in this step. The game resets it to `None`.
    pub launch: Option<BodyId>,
    /// Whether the landing gear is down.
    pub gear_down: bool,
}

/// A request to fire one shot.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Shot {
    /// The shot's unit direction: the heading as the step began, plus its random offset.
    pub direction: Vec3,
    /// The body that the shot is meant for.
    pub target: Option<BodyId>,
}

impl Shot {
    /// Creates a shot along the unit vector `direction`.
    pub fn new(direction: Vec3, target: Option<BodyId>) -> Self {
        Self { direction, target }
    }
}

/// What a ship is doing, apart from any dodge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Duty {
    /// Flying to its goal or in its slot. Only these ships count as members of a formation.
    #[default]
    Cruising,
    /// Pursuing a target.
    Attacking,
    /// Returning to its carrier to land.
    Homing,
    /// Stopped or adrift.
    Waiting,
    /// Getting away from something.
    Fleeing,
}

/// How far a landing has got.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum LandingPhase {
    /// Flying to the approach point.
    Inbound,
    /// Near the approach point, and in line for the zone.
    Queued {
        /// The time at which the ship joined the line, on the agent's clock.
        since: f64,
    },
    /// Gear down, flying to the final point.
    Final,
    /// Braking for the last time, which nothing interrupts.
    Touchdown {
        /// The time at which the braking began, on the agent's clock.
        since: f64,
    },
    /// Aboard. The game should now remove the ship.
    Recovered,
}

/// A landing in progress on the pilot's home carrier.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Landing {
    /// The index of the chosen zone.
    pub zone: usize,
    /// How far the landing has got.
    pub phase: LandingPhase,
}

/// What a pilot remembers from tick to tick, and its controls. It outlasts any task, so a dodge
/// loses neither a target nor a landing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pilot {
    /// What the pilot asks of the ship.
    pub controls: Controls,
    /// What the ship is doing.
    pub duty: Duty,
    /// The collision that the ship is dodging.
    pub threat: Option<Threat>,
    /// The body to attack.
    pub target: Option<BodyId>,
    /// The carrier to land on.
    pub home: Option<BodyId>,
    /// The landing in progress on `home`.
    pub landing: Option<Landing>,
    /// The shots that a big ship's hard points are to fire in this step, each with its hard point's id. A
    /// shot starts on the hard point's surface, on the side that faces out of the hull. The game empties the
    /// list.
    #[serde(default)]
    pub salvo: Vec<(BodyId, Shot)>,
    pub(crate) course: Option<Course>,
    pub(crate) detour: Option<Detour>,
    /// The time of the tick in which a long dodge let the rest of the tree change the course, but not the controls.
    pub(crate) rethought_at: Option<f64>,
    pub(crate) stall: Stall,
    pub(crate) following: Option<Following>,
    /// The time at which the target was last set.
    pub(crate) picked_at: f64,
    /// The distance at which an attack run broke off, while the ship flies away.
    pub(crate) broke_off_at: Option<f32>,
    /// The enemy that `EnemyInCone` found, which need not be `target`.
    pub(crate) gun_target: Option<BodyId>,
    pub(crate) burst: Burst,
    pub(crate) next_shot_at: f64,
    pub(crate) lock: Option<BodyId>,
    #[serde(default)]
    pub(crate) berth: Option<Berth>,
    /// The offset that `KeepStation` read in its last tick, if that can change.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) last_offset: Option<Vec3>,
    /// The gap that the last dodge steered for, in metres.
    #[serde(default)]
    pub(crate) margin: f32,
    /// The point that a defensive ship stays near. It advances towards the goal as the ship does.
    #[serde(default)]
    pub(crate) post: Option<Vec3>,
    /// The body that the ship is ramming, and so does not avoid.
    #[serde(default)]
    pub(crate) quarry: Option<BodyId>,
    /// The direction in which the ship is dodging a missile, and the time at which the missile arrives.
    #[serde(default)]
    pub(crate) breaking: Option<(Vec3, f64)>,
    /// Whether the landing zone is provisional, so that the carrier may still change it.
    #[serde(default)]
    pub(crate) awaits_zone: bool,
    /// Where the ship came to rest over the deck, in its carrier's frame.
    #[serde(default)]
    pub(crate) on_deck: Option<Vec3>,
    /// How the ship draws off from its target between two passes of a chase.
    #[serde(default)]
    pub(crate) extension: Option<Extension>,
}

impl Pilot {
    /// Returns the point that the ship is flying to, as of the pilot's last decision.
    pub fn destination(&self) -> Option<Vec3> {
        self.course.map(|course| course.at)
    }

    /// Returns the ship that this pilot follows in formation.
    pub fn leader(&self) -> Option<BodyId> {
        self.following.map(|following| following.leader)
    }

    /// Returns the big ship that this pilot is flying round, and the waypoint in that ship's frame.
    pub fn detour(&self) -> Option<(BodyId, Vec3)> {
        self.detour.map(|detour| (detour.hull, detour.waypoint))
    }

    /// Returns whether the last braking of a landing has begun.
    pub fn has_touched_down(&self) -> bool {
        matches!(self.phase(), Some(LandingPhase::Touchdown { .. } | LandingPhase::Recovered))
    }

    /// Returns how far the landing has got, or `None` if the ship is not landing.
    #[inline]
    pub fn phase(&self) -> Option<LandingPhase> {
        self.landing.map(|landing| landing.phase)
    }

    /// Sets the controls for a course, and remembers it, so that a dodge knows where the ship was going.
    ///
    /// A change of duty resets the state of the old duty: an attack loses its target, and a landing is
    /// abandoned and its gear comes up. This moves nothing: [`Ship::fly`] or the game's physics does.
    ///
    /// ```
    /// use sortie_drones::{Course, Duty, Pilot, Ship, Vec3};
    ///
    /// let ship = Ship::fighter();
    /// let mut pilot = Pilot::default();
    /// let goal = Vec3::new(500.0, 0.0, 0.0);
    /// pilot.fly(&ship, Duty::Cruising, Course::to(goal, 60.0), 0.0, 0.05);
    /// assert_eq!(pilot.destination(), Some(goal));
    /// assert!(pilot.controls.velocity.is_some_and(|velocity| velocity.x > 0.0));
    /// ```
    #[inline(always)]
    pub fn fly(&mut self, ship: &Ship, duty: Duty, course: Course, now: f64, dt: f32) {
        self.set_duty(duty);
        self.course = Some(Course { since: now, ..course });
        if self.rethought_at.take() == Some(now) {
            return;
        }
        let wanted = course.velocity_for(ship, dt);
        (self.controls.velocity, self.controls.up) = (Some(course.along_nose(ship, wanted)), None);
        course.turn(ship, wanted, dt, &mut self.controls);
    }

    /// Sends the ship to the zone that [`LandingQueue::zones`](crate::LandingQueue::zones) assigned to it.
    pub fn assign_zone(&mut self, zone: usize) {
        self.awaits_zone = false;
        if self.landing.is_some_and(|landing| landing.zone != zone) {
            self.landing = Some(Landing { zone, phase: LandingPhase::Inbound });
        }
    }

    /// Moves a defensive ship's post straight towards the goal, as far as the ship has come. For other
    /// stances, the post is the ship's position.
    #[inline]
    pub(crate) fn advance_post(&mut self, ship: &Ship) {
        let (at, post) = (ship.body.at, self.post.unwrap_or(ship.body.at));
        self.post = Some(match (ship.stance, ship.goal) {
            (Stance::Defensive, Some(goal)) => {
                post.move_towards(goal, (post.distance(goal) - at.distance(goal)).max(0.0))
            }
            (Stance::Defensive, None) => post,
            _ => at,
        });
    }

    /// Sets the duty, and resets the state that belongs to other duties.
    #[inline]
    pub(crate) fn set_duty(&mut self, duty: Duty) {
        if self.duty == Duty::Attacking && duty != Duty::Attacking {
            self.set_target(None, 0.0);
        }
        self.duty = duty;
        (self.following, self.berth, self.quarry) = (None, None, None);
        match duty {
            Duty::Homing => {}
            Duty::Waiting => self.go_around(),
            Duty::Cruising | Duty::Attacking | Duty::Fleeing => self.set_home(None),
        }
    }

    /// Sets the target, and records `now` as the time of the pick. A different target restarts any attack run.
    #[inline]
    pub fn set_target(&mut self, target: Option<BodyId>, now: f64) {
        if target != self.target {
            (self.broke_off_at, self.extension) = (None, None);
        }
        (self.target, self.picked_at) = (target, now);
    }

    #[inline]
    pub(crate) fn set_home(&mut self, home: Option<BodyId>) {
        (self.home, self.landing, self.controls.gear_down) = (home, None, false);
        (self.awaits_zone, self.on_deck) = (false, None);
    }

    pub(crate) fn set_phase(&mut self, phase: LandingPhase) {
        if let Some(landing) = &mut self.landing {
            landing.phase = phase;
        }
    }

    /// Starts the landing again from the approach, keeping the zone.
    pub(crate) fn go_around(&mut self) {
        self.set_phase(LandingPhase::Inbound);
        self.controls.gear_down = false;
    }
}

/// A waypoint round a hull, in that hull's frame.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Detour {
    pub(crate) hull: BodyId,
    pub(crate) waypoint: Vec3,
}

/// The straight flight away from a target, which gives the next pass its room.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Extension {
    pub(crate) velocity: Vec3,
    /// The time at which the ship turns back.
    pub(crate) until: f64,
}

/// What a follower tells its squadron.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Following {
    pub(crate) leader: BodyId,
    /// The distance from the ship to its slot, in metres.
    pub(crate) error: f32,
    /// The distance from the leader to the slot, in metres.
    pub(crate) reach: f32,
}

/// The progress of a burst of gunfire.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Burst {
    pub(crate) shots: u32,
    pub(crate) last_shot_at: f64,
    /// When the gun last had something to shoot at.
    pub(crate) busy_at: f64,
}
