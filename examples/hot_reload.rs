//! Hot reload in a plain game loop: `cargo run --example hot_reload`.
//!
//! A thread acts as the designer, and saves a broken tree and then a valid tree. The count continues through both
//! saves, and uses the new word after the second.

use std::time::Duration;
use std::{fs, thread};

use sortie::{Context, Engine, Host, Leaf, Leaves, Status, Task};

const FRAME: Duration = Duration::from_millis(200);

struct Game;

impl Host for Game {
    type Agent<'a> = ();
    type World<'w> = ();
    type Command = ();
}

/// Counts to twelve aloud.
#[derive(Leaf)]
struct Count {
    what: String,
}

impl Task<Game> for Count {
    type State = u32;

    fn tick(&self, so_far: &mut u32, _: &mut Context<Game>) -> Status {
        *so_far += 1;
        println!("{so_far} {}", self.what);
        if *so_far < 12 { Status::Running } else { Status::Success }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("shepherd.ron");
    fs::write(&file, r#"Tree(root: Count(what: "sheep"))"#)?;
    let designer = thread::spawn(move || {
        ["Tree(root: Cuont)", r#"Tree(root: Count(what: "goats"))"#].iter().try_for_each(|text| {
            thread::sleep(FRAME * 3);
            fs::write(&file, text)
        })
    });

    let mut engine = Engine::new(Leaves::new().task::<Count>());
    eprintln!("{}", engine.watch(&folder)?);
    let shepherd = engine.spawn("shepherd")?;
    while engine.tick(shepherd, (), &(), FRAME.as_secs_f64()) == Some(Status::Running) {
        thread::sleep(FRAME);
        if let Some(report) = engine.update() {
            eprintln!("{report}");
        }
    }
    Ok(designer.join().expect("the designer does not panic")?)
}
