//! The small game that the targets run.

pub mod wire;

use sortie::{EntityId, AgentId, AgentOptions, Engine, GroupId, Host, Leaves, Sources};

pub struct Game;

impl Host for Game {
    type Agent<'a> = ();
    type World<'w> = ();
    type Command = ();
}

/// A tree with vars of every kind, and nodes that keep each kind of state.
pub const SQUAD: &str = include_str!("squad.ron");

/// The bytes that end each section, in an input of the `recordings` target.
pub const SECTION_END: [u8; 3] = [0xfe, 0xfd, 0xfe];

pub fn engine() -> Engine<Game> {
    let leaves = Leaves::<Game>::new()
        .fact(("health", ""), |_, _| 0.5_f32)
        .fact_with(("distance_to", ""), |_, _, who: Option<EntityId>| who.map_or(f32::INFINITY, |who| who.0 as f32))
        .event(("alarm", ""))
        .event_with::<f32>(("ping", ""));
    Engine::new(leaves)
}

/// Returns an engine with three agents in two groups on the tree `text`, or with no agents if the tree is invalid.
pub fn squad(text: &str) -> Engine<Game> {
    let mut engine = engine();
    _ = engine.load(&Sources::new().with("main", text));
    for group in [1, 1, 2].map(GroupId::new) {
        _ = engine.spawn_with("main", &AgentOptions::new().with_group(group));
    }
    engine
}

pub fn play(engine: &mut Engine<Game>, ticks: usize) {
    let agents: Vec<AgentId> = engine.agents().collect();
    for _ in 0..ticks {
        engine.tick_all(agents.iter().map(|&id| (id, ())), &(), 0.7);
        _ = engine.send_with(GroupId::new(1), "ping", 2.0_f32);
    }
}
