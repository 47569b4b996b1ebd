//! The rules of the game: who is in the village, and what happens in a step.

use glam::{Vec2, vec2};
use serde::{Deserialize, Serialize};
use sortie::draw::{Color, FlashStyle, Icon, Mark};
use sortie::{AgentId, AgentOptions, Engine, EntityId, Error, GroupId, Setting};

use crate::map::{self, CHEST, WOODS};
use crate::world::{Command, Person, Side, Stealth, World};

/// The length of a step, in seconds.
pub(crate) const STEP: f64 = 0.1;

/// The group of the patrolling guards, who share vars, events and attack slots.
const SQUAD: GroupId = GroupId::new(1);

const PATROLS: [(&str, [Vec2; 2]); 5] = [
    ("Ada", [vec2(-4.0, 3.0), vec2(4.0, 3.0)]),
    ("Bram", [vec2(12.0, -6.0), vec2(12.0, 0.0)]),
    ("Cleo", [vec2(-14.0, -4.0), vec2(-14.0, 6.0)]),
    ("Dirk", [vec2(-6.0, 18.0), vec2(6.0, 18.0)]),
    ("Edda", [vec2(20.0, 14.0), vec2(14.0, 20.0)]),
];

/// One night in the village.
#[derive(Setting)]
pub(crate) struct Scenario {
    /// Decides how long guards pause, and how hard blows land.
    #[setting(default = 0)]
    pub(crate) seed: u32,
    /// The longest that the night lasts.
    #[setting(default = 120, min = 0, unit = "s")]
    pub(crate) seconds: f32,
    /// How many guards patrol.
    #[setting(default = 5, max = 5)]
    pub(crate) guards: u32,
    /// The damage at which the thief is caught.
    #[setting(default = 400, above = 0, unit = "hp")]
    pub(crate) thief_hit_points: f32,
    /// The largest fraction by which a blow is harder or softer than its `damage`.
    #[setting(default = 0.3, min = 0, max = 1)]
    pub(crate) luck: f32,
}

/// How the night has gone for the village.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Score {
    pub(crate) is_chest_lost: bool,
    pub(crate) is_thief_caught: bool,
    /// The hit points that the thief has lost.
    pub(crate) damage_dealt: f32,
    /// The hit points that everybody else has lost.
    pub(crate) damage_taken: f32,
    /// The time until the thief was first struck, in seconds.
    pub(crate) first_blow: f64,
}

pub(crate) struct Village {
    pub(crate) engine: Engine<Stealth>,
    pub(crate) world: World,
    pub(crate) routes: Vec<[Vec2; 2]>,
    pub(crate) score: Score,
    /// The game time, in seconds.
    pub(crate) time: f64,
}

impl Village {
    /// Creates open ground with nobody on it.
    pub(crate) fn new(engine: Engine<Stealth>) -> Self {
        Self { engine, world: World::default(), routes: Vec::new(), score: Score::default(), time: 0.0 }
    }

    /// Puts up the buildings, and spawns the people.
    pub(crate) fn populate(&mut self, scenario: &Scenario) -> Result<(), Error> {
        self.world.map = map::VILLAGE;
        self.world.luck = scenario.luck;
        for (name, route) in PATROLS.into_iter().take(scenario.guards as usize) {
            let options = AgentOptions::new().with_group(SQUAD).with_list("route", route);
            self.add(name, "guard", &options, Side::Guards, route[0], 100.0)?;
            self.routes.push(route);
        }
        for (name, home, hunger) in [("Mabel", vec2(-16.0, -14.0), 0.1), ("Otto", vec2(-20.0, -8.0), 0.6)] {
            let options = AgentOptions::new().with_var("home", home).with_var("hunger", hunger);
            self.add(name, "villager", &options, Side::Villagers, home, 50.0)?;
        }
        self.add("the captain", "captain", &AgentOptions::new(), Side::Guards, vec2(0.0, 45.0), 300.0)?;
        self.add(
            "the thief",
            "thief",
            &AgentOptions::new(),
            Side::Thieves,
            WOODS,
            scenario.thief_hit_points,
        )?;
        Ok(())
    }

    pub(crate) fn add(
        &mut self,
        name: &str,
        tree: &str,
        options: &AgentOptions,
        side: Side,
        place: Vec2,
        hit_points: f32,
    ) -> Result<AgentId, Error> {
        let id = self.engine.spawn_with(tree, options)?;
        self.engine.set_name(id, name);
        self.engine.set_entity(id, EntityId(self.world.people.len() as u64))?;
        self.world.people.push(Person {
            id,
            name: name.to_owned(),
            side,
            place,
            velocity: Vec2::ZERO,
            facing: Vec2::NEG_Y,
            sight: 0.0,
            health: 1.0,
            hit_points,
            is_hidden: false,
            has_chest: false,
            news: None,
        });
        Ok(id)
    }

    /// Ticks everybody, and applies their commands. Returns the lines of the story.
    pub(crate) fn advance(&mut self, dt: f64) -> Result<Vec<String>, Error> {
        self.time += dt;
        let time = self.time;
        if self.score.damage_dealt == 0.0 {
            self.score.first_blow = time;
        }
        let people = self.world.people.iter().filter(|person| !person.is_out());
        self.engine.tick_all(people.map(|person| (person.id, person)), &self.world, dt);
        self.world.people.iter_mut().for_each(|person| person.velocity = Vec2::ZERO);

        let mut log = Vec::new();
        for (id, command) in Vec::from_iter(self.engine.take_commands()) {
            let actor = self.person(id);
            match command {
                _ if actor.is_out() => {}
                Command::MoveTo(place) => {
                    actor.velocity = (place - actor.place) / dt as f32;
                    actor.facing = actor.velocity.normalize_or(actor.facing);
                    actor.place = place;
                }
                Command::SetHidden(is_hidden) => actor.is_hidden = is_hidden,
                Command::SetSight(range) => actor.sight = range,
                Command::Heal => actor.health = 1.0,
                Command::Tell(text) => {
                    log.push(format!("{} {text}", actor.name));
                    actor.news = Some((text.clone(), time));
                    self.engine.mark(|| Mark::new(text).on(id).color(Color::WHITE).minor());
                }
                Command::Strike { victim, damage } => log.extend(self.strike(id, victim, damage)),
                Command::Noise { spot, radius } => self.make_noise(spot, radius)?,
                Command::Stun { radius, seconds } => {
                    let (side, spot) = (actor.side, actor.place);
                    let smoke = || Mark::new("smoke").at(spot).color(Color::GRAY);
                    self.engine.mark(|| smoke().flash(FlashStyle::Glow, radius, seconds));
                    for (_, foe) in self.world.near(spot, radius).filter(|(_, other)| other.side != side) {
                        self.engine.send_with(foe.id, "stunned", seconds)?;
                    }
                }
            }
        }
        self.move_chest();
        Ok(log)
    }

    pub(crate) fn make_noise(&mut self, spot: Vec2, radius: f32) -> Result<(), Error> {
        self.engine
            .mark(|| Mark::new("noise").at(spot).icon(Icon::Ring).flash(FlashStyle::Ripple, radius, 1.5));
        for (_, listener) in self.world.near(spot, radius) {
            self.engine.send_with(listener.id, "noise", spot)?;
        }
        Ok(())
    }

    /// Lands a blow. Returns a line of the story if the blow puts the victim out.
    fn strike(&mut self, attacker: AgentId, victim: AgentId, damage: f32) -> Option<String> {
        let target = self.person(victim);
        if target.is_out() {
            return None;
        }
        target.health = (target.health - damage / target.hit_points).max(0.0);
        let (spot, is_thief) = (target.place, target.side == Side::Thieves);
        if is_thief {
            self.score.damage_dealt += damage;
        } else {
            self.score.damage_taken += damage;
        }
        let striker = self.person(attacker);
        striker.facing = (spot - striker.place).normalize_or(striker.facing);
        let cause = format!("by {}", striker.name);
        let blow = || Mark::new("was struck").on(victim).at(spot).color(Color::ORANGE).icon(Icon::Bar);
        self.engine.mark(|| blow().flash(FlashStyle::Glow, 1.2, 0.3).minor());

        let fallen = self.world.people.iter().find(|person| person.id == victim && person.is_out())?;
        let fate = if is_thief { "was caught" } else { "was knocked out" };
        self.score.is_thief_caught |= is_thief;
        self.engine.mark(|| Mark::new(fate).on(victim).at(spot).ending(&cause, Some(attacker.into())));
        self.engine.despawn(victim, fallen, &self.world);
        Some(format!("{} {fate} {cause}", fallen.name))
    }

    /// A thief picks up the chest if no guard is near it, and the village loses it in the woods. Another
    /// chest then takes its place, so that the game can be played on.
    fn move_chest(&mut self) {
        let is_guarded = self.world.near(CHEST, 5.0).any(|(_, person)| person.side == Side::Guards);
        for thief in self.world.people.iter_mut().filter(|person| person.side == Side::Thieves) {
            let label = if thief.is_out() {
                thief.has_chest = false;
                continue;
            } else if !thief.has_chest && !is_guarded && thief.place.distance(CHEST) < 3.0 {
                thief.has_chest = true;
                "took the chest"
            } else if thief.has_chest && thief.place.distance(WOODS) < 2.0 {
                thief.has_chest = false;
                self.score.is_chest_lost = true;
                "fled with the chest"
            } else {
                continue;
            };
            let mark = || Mark::new(label).on(thief.id).at(thief.place).icon(Icon::Forward);
            self.engine.mark(|| mark().flash(FlashStyle::Glow, 3.0, 1.0));
        }
    }

    pub(crate) fn person(&mut self, id: AgentId) -> &mut Person {
        self.world.people.iter_mut().find(|person| person.id == id).expect("every agent is a person")
    }
}
