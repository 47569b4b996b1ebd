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
    /// The velocity to reach; `None` coasts.
    pub velocity: Option<Vec3>,
    /// The unit vector to turn the nose to; `None` holds it.
    pub heading: Option<Vec3>,
    /// The direction to roll the roof to as it turns; `None` rolls level.
    #[serde(default)]
    pub up: Option<Vec3>,
    /// How fast to turn and roll at most, in radians a second. It keeps a slow turn even between two ticks of the tree.
    #[serde(default)]
    pub turn_rate: Option<f32>,
    /// A shot to fire in this step. The game takes it.
    pub fire: Option<Shot>,
    /// The target of a missile to launch in this step. The game takes it.
    pub launch: Option<BodyId>,
    /// Whether the landing gear is down.
    pub gear_down: bool,
}

/// A pull of the trigger.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Shot {
    /// The shot's unit direction: the heading as the step began, plus its random offset.
    pub direction: Vec3,
    /// What it is meant for.
    pub target: Option<BodyId>,
}

impl Shot {
    /// A shot along the unit vector `direction`.
    pub fn new(direction: Vec3, target: Option<BodyId>) -> Self {
        Self { direction, target }
    }
}

/// What a ship is about, dodges aside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Duty {
    /// Flying to its goal or in its slot. Only these ships count as members of a formation.
    #[default]
    Cruising,
    /// After a target.
    Attacking,
    /// On its way to land.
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
        /// When it joined the line, on its own clock.
        since: f64,
    },
    /// Gear down, flying to the final point.
    Final,
    /// In the last braking, which nothing interrupts.
    Touchdown {
        /// When the braking began, on its own clock.
        since: f64,
    },
    /// Aboard. The game should now remove the ship.
    Recovered,
}

/// A landing in progress on the pilot's home.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Landing {
    /// The index of the chosen zone.
    pub zone: usize,
    /// How far it has got.
    pub phase: LandingPhase,
}

/// What a pilot remembers from tick to tick, and its controls. It outlasts any task, so a dodge
/// loses neither a target nor a landing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pilot {
    /// What it asks of the ship.
    pub controls: Controls,
    /// What it is about.
    pub duty: Duty,
    /// What it is dodging.
    pub threat: Option<Threat>,
    /// Whom it is after.
    pub target: Option<BodyId>,
    /// Its carrier.
    pub home: Option<BodyId>,
    /// Its landing there.
    pub landing: Option<Landing>,
    /// The shots that a big ship's hard points are to fire in this step, each from its surface
    /// straight out of the hull. The game takes them.
    #[serde(default)]
    pub salvo: Vec<(BodyId, Shot)>,
    pub(crate) course: Option<Course>,
    pub(crate) detour: Option<Detour>,
    /// The tick in which a manoeuvre let the rest of the tree change the course, but not the controls.
    pub(crate) rethought_at: Option<f64>,
    pub(crate) stall: Stall,
    pub(crate) following: Option<Following>,
    pub(crate) picked_at: f64,
    /// The distance at which an attack run broke off, while the ship flies away.
    pub(crate) broke_off_at: Option<f32>,
    pub(crate) gun_target: Option<BodyId>,
    pub(crate) burst: Burst,
    pub(crate) next_shot_at: f64,
    pub(crate) lock: Option<BodyId>,
    #[serde(default)]
    pub(crate) berth: Option<Berth>,
    /// The gap that its last dodge steered for, in metres.
    #[serde(default)]
    pub(crate) margin: f32,
    /// How far along its way it has come, which a defensive ship stays near.
    #[serde(default)]
    pub(crate) post: Option<Vec3>,
    /// The body that it means to hit, and so does not avoid.
    #[serde(default)]
    pub(crate) quarry: Option<BodyId>,
    /// The direction of a break from a missile, and when that is due.
    #[serde(default)]
    pub(crate) breaking: Option<(Vec3, f64)>,
    /// Whether its zone is a first choice, which the carrier may change.
    #[serde(default)]
    pub(crate) awaits_zone: bool,
    /// Where it came to rest over the deck, in its carrier's frame.
    #[serde(default)]
    pub(crate) on_deck: Option<Vec3>,
}

impl Pilot {
    /// Where it is making for, as of its last decision.
    pub fn destination(&self) -> Option<Vec3> {
        self.course.map(|course| course.at)
    }

    /// The ship that it follows in formation.
    pub fn leader(&self) -> Option<BodyId> {
        self.following.map(|following| following.leader)
    }

    /// The hull that it is going round, and its waypoint in that hull's frame.
    pub fn detour(&self) -> Option<(BodyId, Vec3)> {
        self.detour.map(|detour| (detour.hull, detour.waypoint))
    }

    /// Whether it has begun the last braking of a landing.
    pub fn has_touched_down(&self) -> bool {
        matches!(self.phase(), Some(LandingPhase::Touchdown { .. } | LandingPhase::Recovered))
    }

    /// How far its landing has got.
    #[inline]
    pub fn phase(&self) -> Option<LandingPhase> {
        self.landing.map(|landing| landing.phase)
    }

    /// Sets the controls for a course, and remembers it, so that a dodge knows where the ship was going.
    /// Taking up a duty forgets what belonged to another: a landing is abandoned, and its gear comes up.
    #[inline]
    pub fn fly(&mut self, ship: &Ship, duty: Duty, course: Course, now: f64, dt: f32) {
        self.take_up(duty);
        self.course = Some(Course { since: now, ..course });
        if self.rethought_at.take() == Some(now) {
            return;
        }
        let velocity = course.velocity_for(ship, dt);
        (self.controls.velocity, self.controls.up) = (Some(velocity), None);
        (self.controls.heading, self.controls.turn_rate) =
            (course.heading(ship, velocity, dt), course.turn_rate);
    }

    /// Sends it to the zone that [`LandingQueue::zones`](crate::LandingQueue::zones) gave it.
    pub fn assign_zone(&mut self, zone: usize) {
        self.awaits_zone = false;
        if self.landing.is_some_and(|landing| landing.zone != zone) {
            self.landing = Some(Landing { zone, phase: LandingPhase::Inbound });
        }
    }

    /// Moves the post on along the straight way to the goal, as far as the ship has come.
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

    #[inline]
    pub(crate) fn take_up(&mut self, duty: Duty) {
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

    /// Changes the target, which starts any attack run afresh.
    #[inline]
    pub fn set_target(&mut self, target: Option<BodyId>, now: f64) {
        if target != self.target {
            self.broke_off_at = None;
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

/// What a follower tells its squadron.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Following {
    pub(crate) leader: BodyId,
    /// From the ship to its slot, in metres.
    pub(crate) error: f32,
    /// From the leader to the slot, in metres.
    pub(crate) reach: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Burst {
    pub(crate) shots: u32,
    pub(crate) last_shot_at: f64,
    /// When the gun last had something to shoot at.
    pub(crate) busy_at: f64,
}
