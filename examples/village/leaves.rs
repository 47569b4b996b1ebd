//! The village's leaves, facts and events. They only sense and act: the trees make every decision.

use glam::Vec2;
use sortie::draw::{Color, Shape};
use sortie::{Action, Context, EntityId, Input, Leaf, Leaves, Status, Task, Var};

use crate::map::BARRELS;
use crate::world::{Command, Job, Side, Stealth};

pub(crate) fn all() -> Leaves<Stealth> {
    Leaves::<Stealth>::new()
        .task::<WalkTo>()
        .task::<Hide>()
        .action::<Look>()
        .action::<Strike>()
        .action::<Stun>()
        .action::<MakeNoise>()
        .action::<Heal>()
        .action::<Tell>()
        .fact(("health", "From 1 when unhurt, down to 0."), |me, _| me.health)
        .fact(("here", "Where the agent stands.", "m"), |me, _| me.place)
        .fact_with(("place_of", "Where somebody stands, or `here` for nobody.", "m"), |me, world, who| {
            world.person(who).map_or(me.place, |other| other.place)
        })
        .fact_with(("distance_to", "Infinite for nobody, and for the hidden.", "m"), |me, world, who| {
            let seen = world.person(who).filter(|other| other.is_visible());
            seen.map_or(f32::INFINITY, |other| other.place.distance(me.place))
        })
        .list_fact(("barrels", "Where there is cover.", "m"), |_, _, list| list.extend(BARRELS))
        .list_fact(("jobs", "The work that there is."), |_, _, list| list.extend(Job::ALL))
        .fact_with(("place_of", "Where a job is done.", "m"), |_, _, job: Job| job.place())
        .fact_with(("wage_of", "What a job pays a day.", "coins"), |_, _, job: Job| job.wage())
        .event_with::<Vec2>(("noise", "Something was heard there.", "m"))
        .event_with::<Vec2>(("alarm", "A mate calls for help there.", "m"))
        .event_with::<f32>(("stunned", "The agent is stunned for so long.", "s"))
}

/// Walks to a spot, which may move, by the shortest way round walls.
#[derive(Leaf)]
struct WalkTo {
    /// Where to.
    #[setting(unit = "m")]
    spot: Input<Vec2>,
    /// How fast.
    #[setting(default = 1.5, min = 0, unit = "m/s")]
    speed: Input<f32>,
    /// The distance that counts as having arrived.
    #[setting(default = 0.5, above = 0, unit = "m")]
    within: f32,
}

impl Task<Stealth> for WalkTo {
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context<Stealth>) -> Status {
        let map = &cx.world.map;
        let (place, spot) = (cx.agent.place, map.free_spot(cx.get(self.spot)));
        cx.explain(|| format!("{:.1} m to go", place.distance(spot)));
        if place.distance(spot) <= self.within {
            return Status::Success;
        }
        let Some(path) = map.path(map.free_spot(place), spot) else { return Status::Failure };
        let next = path.iter().copied().find(|&point| point != place).unwrap_or(spot);
        cx.draw(|| Shape::line(path).color(Color::CYAN).dashed());
        cx.command(Command::MoveTo(place.move_towards(next, cx.get(self.speed) * cx.dt())));
        Status::Running
    }
}

/// Stays out of sight until it is halted.
#[derive(Leaf)]
struct Hide;

impl Task<Stealth> for Hide {
    type State = ();

    fn start(&self, cx: &mut Context<Stealth>) {
        cx.command(Command::SetHidden(true));
    }

    fn tick(&self, _: &mut (), _: &mut Context<Stealth>) -> Status {
        Status::Running
    }

    fn halt(&self, _: &mut (), cx: &mut Context<Stealth>) {
        cx.command(Command::SetHidden(false));
    }
}

/// Finds the nearest of a side who is in sight. Fails, and writes nothing, if there is none.
#[derive(Leaf)]
struct Look {
    /// Whom to look for.
    side: Side,
    /// How far.
    #[setting(default = 8, min = 0, unit = "m")]
    range: Input<f32>,
    /// Receives the person who was found.
    into: Option<Var<Option<EntityId>>>,
}

impl Action<Stealth> for Look {
    fn act(&self, cx: &mut Context<Stealth>) -> bool {
        let (me, range) = (*cx.agent, cx.get(self.range));
        if range != me.sight {
            cx.command(Command::SetSight(range));
        }
        let nearest = (cx.world.near(me.place, range))
            .filter(|(_, other)| other.side == self.side && other.id != me.id && other.is_visible())
            .filter(|(_, other)| cx.world.map.can_see(me.place, other.place))
            .min_by(|(_, a), (_, b)| a.place.distance(me.place).total_cmp(&b.place.distance(me.place)));
        cx.explain(|| format!("sees {}", nearest.map_or("nobody", |(_, other)| &other.name)));
        if let (Some(into), Some((entity, _))) = (self.into, nearest) {
            cx.set(into, Some(entity));
        }
        nearest.is_some()
    }
}

/// Strikes one blow. Fails if the target is out of reach.
#[derive(Leaf)]
struct Strike {
    /// Whom to strike.
    target: Input<Option<EntityId>>,
    /// The hit points that the target loses.
    #[setting(default = 4, min = 0, unit = "hp")]
    damage: Input<f32>,
}

impl Action<Stealth> for Strike {
    fn act(&self, cx: &mut Context<Stealth>) -> bool {
        const REACH: f32 = 2.0;
        let target = cx.world.person(cx.get(self.target)).filter(|other| !other.is_out());
        let Some(victim) = target.filter(|other| other.place.distance(cx.agent.place) <= REACH) else {
            return false;
        };
        cx.draw(|| Shape::pin_on(victim.id).color(Color::RED));
        let luck = cx.world.luck * (2.0 * cx.random() as f32 - 1.0);
        cx.command(Command::Strike { victim: victim.id, damage: cx.get(self.damage) * (1.0 + luck) });
        true
    }
}

/// Sends `stunned` to everybody nearby who is on another side.
#[derive(Leaf)]
struct Stun {
    /// How far it reaches.
    #[setting(min = 0, unit = "m")]
    radius: f32,
    /// How long it lasts.
    #[setting(min = 0, unit = "s")]
    seconds: f32,
}

impl Action<Stealth> for Stun {
    fn act(&self, cx: &mut Context<Stealth>) -> bool {
        cx.command(Command::Stun { radius: self.radius, seconds: self.seconds });
        true
    }
}

/// Sends `noise` to all who are near a spot.
#[derive(Leaf)]
struct MakeNoise {
    /// Where it sounds.
    #[setting(unit = "m")]
    spot: Input<Vec2>,
    /// How far it carries.
    #[setting(min = 0, unit = "m")]
    radius: f32,
}

impl Action<Stealth> for MakeNoise {
    fn act(&self, cx: &mut Context<Stealth>) -> bool {
        cx.command(Command::Noise { spot: cx.get(self.spot), radius: self.radius });
        true
    }
}

/// Restores all health.
#[derive(Leaf)]
struct Heal;

impl Action<Stealth> for Heal {
    fn act(&self, cx: &mut Context<Stealth>) -> bool {
        cx.command(Command::Heal);
        true
    }
}

/// Adds a line to the game log.
#[derive(Leaf)]
struct Tell {
    /// The text that follows the agent's name.
    text: String,
}

impl Action<Stealth> for Tell {
    fn act(&self, cx: &mut Context<Stealth>) -> bool {
        cx.command(Command::Tell(self.text.clone()));
        true
    }
}
