//! A first tree: `cargo run --example first_tree`.

use sortie::{Context, Engine, Host, Leaf, Leaves, Sources, Status, Task};

struct Guard {
    at: f32,
}

struct Game;

impl Host for Game {
    type Agent<'a> = &'a mut Guard;
    type World<'w> = ();
    type Command = ();
}

/// Walks to a spot on the wall.
#[derive(Leaf)]
struct WalkTo {
    #[setting(unit = "m")]
    spot: f32,
}

impl Task<Game> for WalkTo {
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context<Game>) -> Status {
        cx.agent.at += (self.spot - cx.agent.at).clamp(-cx.dt(), cx.dt());
        if cx.agent.at == self.spot { Status::Success } else { Status::Running }
    }
}

fn main() -> Result<(), sortie::Error> {
    let patrol = "Tree(root: Sequence([WalkTo(spot: 3), Wait(seconds: 2), WalkTo(spot: 0)]))";
    let mut engine = Engine::new(Leaves::new().task::<WalkTo>());
    eprintln!("{}", engine.load(&Sources::new().with("patrol", patrol)));
    let (id, mut guard) = (engine.spawn("patrol")?, Guard { at: 0.0 });
    while engine.tick(id, &mut guard, &(), 1.0) == Some(Status::Running) {
        println!("the guard is at {} m", guard.at);
    }
    Ok(())
}
