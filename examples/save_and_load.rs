//! Agents in a game's own save file: `cargo run --example save_and_load`.

use serde::{Deserialize, Serialize};
use sortie::{Action, AgentId, Context, Engine, Host, Leaf, Leaves, Snapshot, Sources};

const MINER: &str = "Tree(root: Sequence([Wait(seconds: 2), Chance(probability: 0.6), FindGold]))";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Miner {
    id: AgentId,
    gold: u32,
}

#[derive(Serialize, Deserialize)]
struct SaveFile {
    miners: Vec<Miner>,
    agents: Snapshot,
}

struct Game;

impl Host for Game {
    type Agent<'a> = &'a mut Miner;
    type World<'w> = ();
    type Command = ();
}

#[derive(Leaf)]
struct FindGold;

impl Action<Game> for FindGold {
    fn act(&self, cx: &mut Context<Game>) -> bool {
        cx.agent.gold += 1;
        true
    }
}

fn new_engine() -> Engine<Game> {
    let mut engine = Engine::new(Leaves::new().action::<FindGold>());
    eprintln!("{}", engine.load(&Sources::new().with("miner", MINER)));
    engine
}

fn play(engine: &mut Engine<Game>, miners: &mut [Miner], seconds: u32) {
    for _ in 0..seconds {
        engine.tick_all(miners.iter_mut().map(|miner| (miner.id, miner)), &(), 1.0);
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut engine = new_engine();
    let mut miners =
        vec![Miner { id: engine.spawn("miner")?, gold: 0 }, Miner { id: engine.spawn("miner")?, gold: 0 }];
    play(&mut engine, &mut miners, 20);

    let saved = serde_json::to_string(&SaveFile { miners: miners.clone(), agents: engine.snapshot() })?;
    play(&mut engine, &mut miners, 100);

    let mut loaded: SaveFile = serde_json::from_str(&saved)?;
    let mut engine = new_engine();
    let report = engine.restore(&loaded.agents)?;
    play(&mut engine, &mut loaded.miners, 100);

    // The save includes running timers and random streams, so the loaded game plays out the same way.
    assert_eq!(loaded.miners, miners);
    println!("{report}, and the miners found {} and {} gold both times", miners[0].gold, miners[1].gold);
    Ok(())
}
