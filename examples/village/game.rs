//! Spawns the people of the village, and steps the game.

use glam::{Vec2, vec2};
use sortie::{AgentId, AgentOptions, Engine, Error, GroupId};

use crate::leaves;
use crate::world::{Command, Person, Side, Stealth, Village};

/// The length of a step, in seconds.
pub(crate) const STEP: f64 = 0.1;

/// The group of the patrolling guards, who share vars, events and attack slots.
const SQUAD: GroupId = GroupId::new(1);

pub(crate) struct Game {
    pub(crate) engine: Engine<Stealth>,
    pub(crate) village: Village,
    /// The game time, in seconds.
    pub(crate) time: f64,
}

impl Game {
    pub(crate) fn new() -> Self {
        Self { engine: Engine::new(leaves::all()), village: Village::default(), time: 0.0 }
    }

    pub(crate) fn populate(&mut self) -> Result<(), Error> {
        let routes = [
            ("Ada", [vec2(-4.0, 3.0), vec2(4.0, 3.0)]),
            ("Bram", [vec2(12.0, -6.0), vec2(12.0, 0.0)]),
            ("Cleo", [vec2(-14.0, -4.0), vec2(-14.0, 6.0)]),
            ("Dirk", [vec2(-6.0, 18.0), vec2(6.0, 18.0)]),
            ("Edda", [vec2(20.0, 14.0), vec2(14.0, 20.0)]),
        ];
        for (name, route) in routes {
            let options = AgentOptions::new().with_group(SQUAD).with_list("route", route);
            self.add(name, "guard", &options, Side::Guards, route[0], 100.0)?;
        }
        for (name, home, hunger) in [("Mabel", vec2(-16.0, -14.0), 0.1), ("Otto", vec2(-20.0, -8.0), 0.6)] {
            let options = AgentOptions::new().with_var("home", home).with_var("hunger", hunger);
            self.add(name, "villager", &options, Side::Villagers, home, 50.0)?;
        }
        self.add("the captain", "captain", &AgentOptions::new(), Side::Guards, vec2(0.0, 45.0), 300.0)?;
        self.add("the thief", "thief", &AgentOptions::new(), Side::Thieves, vec2(0.0, -25.0), 400.0)?;
        Ok(())
    }

    pub(crate) fn add(
        &mut self,
        name: &'static str,
        tree: &str,
        options: &AgentOptions,
        side: Side,
        place: Vec2,
        hit_points: f32,
    ) -> Result<AgentId, Error> {
        let id = self.engine.spawn_with(tree, options)?;
        self.engine.set_name(id, name);
        self.village.people.push(Person { id, name, side, place, health: 1.0, hit_points, is_hidden: false });
        Ok(id)
    }

    /// Ticks everybody, and applies their commands. Returns the lines to print.
    pub(crate) fn step(&mut self) -> Result<Vec<String>, Error> {
        self.time += STEP;
        let people = self.village.people.iter().map(|person| (person.id, person));
        self.engine.tick_all(people, &self.village, STEP);
        let mut log = Vec::new();
        for (id, command) in Vec::from_iter(self.engine.take_commands()) {
            let actor = self.person(id);
            match command {
                Command::MoveTo(place) => actor.place = place,
                Command::SetHidden(is_hidden) => actor.is_hidden = is_hidden,
                Command::Tell(text) => log.push(format!("{} {text}", actor.name)),
                Command::Heal => actor.health = 1.0,
                Command::Strike { victim, damage } => {
                    let victim = self.person(victim);
                    victim.health = (victim.health - damage / victim.hit_points).max(0.0);
                }
                Command::Noise { spot, radius } => {
                    for (_, listener) in self.village.near(spot, radius) {
                        self.engine.send_with(listener.id, "noise", spot)?;
                    }
                }
                Command::Stun { radius, seconds } => {
                    let (side, spot) = (actor.side, actor.place);
                    for (_, foe) in self.village.near(spot, radius).filter(|(_, other)| other.side != side) {
                        self.engine.send_with(foe.id, "stunned", seconds)?;
                    }
                }
            }
        }
        Ok(log)
    }

    pub(crate) fn person(&mut self, id: AgentId) -> &mut Person {
        self.village.people.iter_mut().find(|person| person.id == id).expect("every agent is a person")
    }
}
