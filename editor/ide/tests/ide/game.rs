//! A small game's leaves, facts and events. Only their declarations are used.

#![allow(dead_code, reason = "the leaves never run, so nothing reads their settings")]

use sortie::{
    Action, Context, EntityId, Host, Input, Leaf, Leaves, Manifest, Setting, Status, Task, VarValue,
};

struct Game;

impl Host for Game {
    type Agent<'a> = ();
    type World<'w> = ();
    type Command = ();
}

#[derive(Clone, Copy, VarValue)]
enum Role {
    Miner,
    Guard,
}

#[derive(Clone, Copy, Setting)]
enum Gait {
    Walk,
    Run,
}

#[derive(Leaf)]
struct Work {
    role: Input<Role>,
}

#[derive(Leaf)]
struct Say {
    text: String,
}

#[derive(Leaf)]
struct Go {
    #[setting(default = (0, -1, 0), unit = "m")]
    to: Input<[f32; 3]>,
    #[setting(default = 1.5, above = 0, max = 10, unit = "m/s")]
    speed: f32,
    #[setting(default = Walk)]
    gait: Gait,
    #[setting(default = [])]
    stops: Vec<u8>,
}

#[derive(Leaf)]
struct Job {
    #[setting(default = 1000, min = 1, unit = "ticks")]
    ticks: u32,
}

impl Action<Game> for Work {
    fn act(&self, _: &mut Context<Game>) -> bool {
        true
    }
}

impl Action<Game> for Say {
    fn act(&self, _: &mut Context<Game>) -> bool {
        true
    }
}

impl Action<Game> for Go {
    fn act(&self, _: &mut Context<Game>) -> bool {
        true
    }
}

impl Task<Game> for Job {
    type State = ();

    fn start(&self, _: &mut Context<Game>) {}

    fn tick(&self, (): &mut (), _: &mut Context<Game>) -> Status {
        Status::Running
    }
}

pub(crate) fn manifest() -> Manifest {
    let leaves = Leaves::<Game>::new()
        .action::<Work>()
        .action::<Say>()
        .action::<Go>()
        .task::<Job>()
        .fact(("health", ""), |_, _| 1.0)
        .fact_with(("count_of", ""), |_, _, _: Role| 1.0)
        .fact_with(("health_of", ""), |_, _, _: Option<EntityId>| 1.0)
        .fact_with(("place_of", ""), |_, _, _: Option<EntityId>| [0.0; 3])
        .fact_with(("distance_to", "", "m"), |_, _, _: Option<EntityId>| 1.0)
        .list_fact_with(("enemies", "Those who are near."), |_, _, _: f32, list| list.push(Some(EntityId(1))))
        .event_with::<Role>(("promoted", ""));
    leaves.manifest().clone()
}
