//! Custom nodes, one per file, with their tests: `cargo test --example own_nodes`.

mod closure;
mod prepare;
mod recover;
mod round_robin;
mod shuffled;
mod token;

use std::cell::Cell;
use std::error::Error;

use sortie::{Engine, Host, Leaves, Sources};

#[derive(Default)]
struct Yard {
    free_tokens: Cell<u32>,
}

struct Game;

impl Host for Game {
    /// What the agent has said.
    type Agent<'a> = &'a mut Vec<String>;
    type World<'w> = Yard;
    type Command = ();
}

fn leaves() -> Result<Leaves<Game>, Box<dyn Error>> {
    let mut leaves = Leaves::new()
        .composite::<round_robin::RoundRobin>()
        .composite::<recover::Recover>()
        .composite::<shuffled::Shuffled>()
        .decorator::<token::WithToken>()
        .action::<prepare::Recite>();
    closure::declare_speech(&mut leaves, "Say", |text| text.to_owned())?;
    closure::declare_speech(&mut leaves, "Shout", |text| text.to_uppercase())?;
    Ok(leaves)
}

const TREE: &str = r#"Tree(
    vars: { "is_oiled": false },
    root: RoundRobin([
        Shuffled([Say(text: "sweep"), Say(text: "dust"), Say(text: "mop")]),
        Recover([
            Sequence([Say(text: "push the gate"), If("is_oiled"), Shout(text: "it opens")]),
            Sequence([Say(text: "oil the hinge"), Set(var: Var("is_oiled"), to: true)]),
        ]),
        WithToken(Sequence([Recite(verse: "up the ladder / down the ladder"), Wait(seconds: 1)])),
    ]),
)"#;

fn main() -> Result<(), Box<dyn Error>> {
    let mut engine = Engine::new(leaves()?);
    eprintln!("{}", engine.load(&Sources::new().with("chores", TREE)));
    let (id, yard) = (engine.spawn("chores")?, Yard { free_tokens: Cell::new(1) });
    for tick in 0..6 {
        let mut said = Vec::new();
        engine.tick(id, &mut said, &yard, 1.0);
        println!("tick {tick}, free tokens {}: {said:?}", yard.free_tokens.get());
    }
    Ok(())
}
