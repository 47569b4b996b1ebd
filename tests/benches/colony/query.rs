//! Each agent picks the nearest live unit among 32, with `Pick` and with a loop by hand. Places are whole numbers, so
//! both rank the units alike.

use std::time::{Duration, Instant};

use sortie::{Action, AgentId, Context, Engine, EntityId, Host, Input, Leaf, Leaves, Sources};

const ITEMS: usize = 32;
const UNITS: u32 = 2048;
const CELLS: u32 = 256;

const TREE: &str = r#"Tree(
    vars: { "foe": NoEntity },
    root: Sequence([
        Pick(list: Expr("enemies"), into: Var("foe"), when: "it.structure > 0", score: "-distance(position, it.position)"),
        Aim(at: Var("foe")),
    ]),
)"#;

fn hash(number: u32) -> u32 {
    let hash = (number ^ number >> 16).wrapping_mul(0x7feb_352d);
    let hash = (hash ^ hash >> 15).wrapping_mul(0x846c_a68b);
    hash ^ hash >> 16
}

fn place(bits: u32) -> [f32; 3] {
    [0, 6, 12].map(|shift| (bits >> shift & 63) as f32)
}

struct Unit {
    position: [f32; 3],
    structure: f32,
}

struct World {
    units: Vec<Unit>,
    /// The units that can be seen from each cell of the map.
    cells: Vec<Vec<u32>>,
}

impl World {
    fn unit(&self, entity: Option<EntityId>) -> Option<&Unit> {
        self.units.get(entity?.0 as usize)
    }
}

struct Hunter {
    position: [f32; 3],
    cell: usize,
    sum: u32,
}

impl Hunter {
    fn aim(&mut self, foe: u32) {
        self.sum = self.sum.wrapping_mul(31).wrapping_add(foe);
    }

    fn hunt_by_hand(&mut self, world: &World) {
        let mut best = None;
        for &id in &world.cells[self.cell] {
            let Some(unit) = world.units.get(id as usize).filter(|unit| unit.structure > 0.0) else {
                continue;
            };
            let [x, y, z] = [0, 1, 2].map(|axis| self.position[axis] - unit.position[axis]);
            let score = -(x * x + y * y + z * z).sqrt();
            if best.is_none_or(|(_, best)| score > best) {
                best = Some((id, score));
            }
        }
        best.into_iter().for_each(|(foe, _)| self.aim(foe));
    }
}

struct Hunt;

impl Host for Hunt {
    type Agent<'a> = &'a mut Hunter;
    type World<'w> = World;
    type Command = ();
}

#[derive(Leaf)]
struct Aim {
    at: Input<Option<EntityId>>,
}

impl Action<Hunt> for Aim {
    fn act(&self, cx: &mut Context<Hunt>) -> bool {
        cx.get(self.at).map(|foe| cx.agent.aim(foe.0 as u32)).is_some()
    }
}

fn leaves() -> Leaves<Hunt> {
    Leaves::<Hunt>::new()
        .action::<Aim>()
        .list_fact(("enemies", "The units in sight."), |me, world, list| {
            list.extend(world.cells[me.cell].iter().map(|&id| Some(EntityId(id.into()))));
        })
        .fact(("position", "Where the agent is."), |me, _| me.position)
        .fact_with(("position_of", "Where a unit is."), |_, world, who| {
            world.unit(who).map_or([0.0; 3], |unit| unit.position)
        })
        .fact_with(("structure_of", "What is left of a unit."), |_, world, who| {
            world.unit(who).map_or(0.0, |unit| unit.structure)
        })
}

pub(crate) struct Query {
    /// One of `hand`, `crowd` and `single`.
    contender: &'static str,
    engine: Engine<Hunt>,
    world: World,
    agents: Vec<(AgentId, Hunter)>,
    frames: u32,
}

impl Query {
    pub(crate) fn new(contender: &'static str, agents: usize) -> Self {
        let mut engine = Engine::new(leaves());
        let report = engine.load(&Sources::new().with("hunter", TREE));
        assert!(report.problems.is_empty(), "{report}");
        let hunter = |index: u32| {
            let hunter =
                Hunter { position: place(hash(!index)), cell: (hash(index) % CELLS) as usize, sum: 0 };
            (engine.spawn("hunter").expect("the tree loads"), hunter)
        };
        let agents = (0..agents as u32).map(hunter).collect();
        let cell = |cell: u32| (0..ITEMS as u32).map(|nth| hash(cell << 8 | nth) % UNITS).collect();
        let world = World { units: Vec::new(), cells: (0..CELLS).map(cell).collect() };
        Self { contender, engine, world, agents, frames: 0 }
    }

    /// Moves the units, of which a quarter are dead, and ticks all agents. Returns the time of the tick.
    pub(crate) fn frame(&mut self) -> Duration {
        self.frames += 1;
        let Self { engine, world, agents, .. } = self;
        let units = (0..UNITS).map(|id| hash(self.frames * UNITS + id));
        world.units.clear();
        world.units.extend(units.map(|bits| Unit { position: place(bits), structure: (bits >> 30) as f32 }));
        let began = Instant::now();
        match self.contender {
            "hand" => agents.iter_mut().for_each(|(_, hunter)| hunter.hunt_by_hand(world)),
            "crowd" => engine.tick_all(agents.iter_mut().map(|(id, hunter)| (*id, hunter)), world, 0.125),
            _ => agents.iter_mut().for_each(|(id, hunter)| _ = engine.tick(*id, hunter, world, 0.125)),
        }
        began.elapsed()
    }

    pub(crate) fn checksum(&self) -> String {
        let sum =
            self.agents.iter().fold(0_u32, |all, (_, hunter)| all.wrapping_mul(33).wrapping_add(hunter.sum));
        format!("{sum:08x}")
    }
}
