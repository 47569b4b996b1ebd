use std::{thread::sleep, time::Duration};

use patrol::{Guard, leaves};
use sortie::Engine;

fn main() -> Result<(), sortie::Error> {
    let mut engine = Engine::new(leaves());
    eprintln!("{}", engine.watch("trees")?);
    let id = engine.spawn("guard")?;
    let mut guard = Guard { at: [2.0, 2.0], energy: 1.0 };
    loop {
        if let Some(report) = engine.update() {
            eprintln!("{report}");
        }
        engine.tick(id, &mut guard, &(), 0.5);
        println!("at {:.1?}, with energy {:.2}", guard.at, guard.energy);
        sleep(Duration::from_millis(500));
    }
}
