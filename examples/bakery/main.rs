//! A small game with vars, subtrees and the debug link: `cargo run --example bakery [SECONDS [FILE]]`.
//!
//! While it runs, save a file in `examples/bakery/trees`, or watch and change the bakers with
//! `cargo run -- edit examples/bakery/trees --attach`.
//!
//! With a FILE, the game records itself there, for `sortie edit FILE` and `sortie why FILE`.

mod leaves;

use std::time::Duration;

use sortie::draw::{Body, Color, Drawing, Shape};
use sortie::recording::Recording;
use sortie::{AgentId, Engine, Host, TreeCall};

const FRAME: Duration = Duration::from_millis(100);
/// Where each baker stands on the map, in metres.
const PLACES: [[f32; 2]; 2] = [[2.0, 3.0], [6.0, 3.0]];

struct Baker {
    id: AgentId,
    name: &'static str,
}

#[derive(Default)]
struct Shop {
    loaves: u32,
    customers: u32,
}

/// A change to the shop that a leaf requests, and that the game applies after the tick.
enum Deed {
    Shelve(u32),
    Sell,
}

struct Bakery;

impl Host for Bakery {
    type Agent<'a> = &'a Baker;
    type World<'w> = Shop;
    type Command = (&'static str, Deed);
}

impl Shop {
    /// Applies a deed. Deeds come in agent order, so if two bakers try to sell the last loaf, the first
    /// baker sells it.
    fn apply(&mut self, baker: &str, deed: Deed) {
        match deed {
            Deed::Shelve(loaves) => {
                self.loaves += loaves;
                println!("{baker} shelves {loaves} loaves");
            }
            Deed::Sell if self.loaves > 0 && self.customers > 0 => {
                (self.loaves, self.customers) = (self.loaves - 1, self.customers - 1);
                println!("{baker} sells a loaf; {} left, {} waiting", self.loaves, self.customers);
            }
            Deed::Sell => {}
        }
    }
}

/// Draws the map for a recording or an attached editor.
fn draw(drawing: &mut Drawing, bakers: &[Baker], shop: &Shop) {
    drawing.shape(Shape::rect([0.0, 0.0], [8.0, 6.0]).color(Color::GRAY).outlined());
    for (baker, at) in bakers.iter().zip(PLACES) {
        drawing.body(Body::agent(baker.id, at).name(baker.name).radius(0.4));
    }
    drawing.legend(format!("{} on the shelf, {} waiting", shop.loaves, shop.customers), Color::WHITE);
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let seconds: u64 = std::env::args().nth(1).map_or(Ok(600), |seconds| seconds.parse())?;
    let recording = std::env::args().nth(2);

    let mut engine = Engine::new(leaves::all());
    eprintln!("{}", engine.watch(concat!(env!("CARGO_MANIFEST_DIR"), "/bakery/trees"))?);
    engine.listen("bakery")?;
    if let Some(path) = &recording {
        engine.record(path)?;
    }

    let bakers = [
        Baker { id: engine.spawn("baker")?, name: "the baker" },
        Baker { id: engine.spawn(TreeCall::new("baker").with("batch", 2))?, name: "the apprentice" },
    ];
    for baker in &bakers {
        engine.set_name(baker.id, baker.name);
    }
    let mut shop = Shop::default();
    for frame in 0..seconds.saturating_mul(10) {
        std::thread::sleep(FRAME);
        if let Some(report) = engine.update() {
            eprintln!("{report}");
        }
        // A breakpoint stops the agents by itself; the rest of the game stops here.
        if engine.is_paused() {
            continue;
        }
        shop.customers += u32::from(frame % 15 == 0);
        engine.tick_all(bakers.iter().map(|baker| (baker.id, baker)), &shop, FRAME.as_secs_f64());
        for (_, (baker, deed)) in engine.take_commands() {
            shop.apply(baker, deed);
        }
        engine.draw(|drawing| draw(drawing, &bakers, &shop));
    }

    if let Some(path) = &recording {
        engine.stop_recording()?;
        for stuck in Recording::open(path)?.stuck() {
            println!("{} is {} at {} from {:.1} s", stuck.agent, stuck.kind, stuck.node, stuck.seconds[0]);
        }
    }
    Ok(())
}
