//! A tiny game: Ann and Bob walk along a line, and from step 21 a wind pushes Bob.

use std::fs::File;
use std::sync::atomic::{AtomicU32, Ordering};

use sortie::control::Decorator;
use sortie::draw::{Body, Color, Drawing, Mark, Shape};
use sortie::{Action, AgentId, Context, Engine, Host, Input, Leaf, Leaves, Setting, Status, Task};
use sortie_sim::{Description, GameResult, Metric, Orders, Save, Setup, Simulation};

const SIDES: [&str; 2] = ["blue", "red"];

#[derive(Clone, Setting)]
pub(crate) struct Scenario {
    /// A step takes 0.1 s.
    #[setting(default = 1)]
    seconds: f64,
    /// The place that Ann should end at.
    #[setting(default = 15)]
    goal: f32,
    /// Whether Ann is of the side blue, and Bob of the side red.
    #[setting(default = false)]
    has_sides: bool,
    /// Whether a visitor comes every 25 steps, and dies 35 steps later.
    #[setting(default = false)]
    has_visitors: bool,
    #[setting(default = Whole)]
    saves: Saves,
    #[setting(default = Plain)]
    scenery: Scenery,
    /// From this step on, Bob moves differently in every run.
    drifts_from: Option<u64>,
    /// The game panics in this step, if the wind blows.
    panics_in: Option<u64>,
    /// The process exits in this step.
    exits_in: Option<u64>,
    #[setting(default = 3)]
    exit_status: u32,
    /// The metric `miss` is NaN after this step.
    loses_goal_in: Option<u64>,
    hangs: Option<Hang>,
}

#[derive(Clone, Copy, PartialEq, Setting)]
enum Saves {
    Whole,
    Never,
    WithoutWind,
    /// The pushes show in a metric and nowhere else.
    WithoutPushes,
}

#[derive(Clone, Copy, PartialEq, Setting)]
enum Scenery {
    Plain,
    Empty,
    NotANumber,
    Huge,
    Markup,
    /// This has 13 named tables, and the walkers' bodies have no names.
    Tables,
    /// The walkers' bodies have other names than their agents.
    Nicknames,
}

#[derive(Clone, Setting)]
struct Hang {
    /// The step that never ends.
    step: u64,
    /// A file that the game locks first. The lock tells a test whether the process still lives.
    lock: String,
}

pub(crate) struct Toy {
    engine: Engine<Self>,
    scenario: Scenario,
    /// A number that differs in every run, as a wall clock does.
    drift: f32,
    steps: u64,
    /// Ann, Bob and any visitors, each with its place.
    walkers: Vec<(AgentId, f32)>,
    wind: f32,
    /// The steps in which the wind has pushed Bob.
    pushes: u32,
}

impl Host for Toy {
    type Agent<'a> = &'a mut f32;
    type World<'w> = ();
    type Command = ();
}

/// Moves by `speed` in each tick, give or take up to `noise`.
#[derive(Leaf)]
struct Walk {
    speed: Input<f32>,
    #[setting(default = 0)]
    noise: f32,
    /// It succeeds in this tick.
    #[setting(default = 1000000)]
    ticks: u32,
}

impl Task<Toy> for Walk {
    type State = u32;

    fn tick(&self, ticks: &mut u32, cx: &mut Context<Toy>) -> Status {
        let stride = cx.get(self.speed) + self.noise * (2.0 * cx.random() as f32 - 1.0);
        **cx.agent += stride;
        *ticks += 1;
        if *ticks < self.ticks { Status::Running } else { Status::Success }
    }
}

/// Gives the agent another tree.
#[derive(Leaf)]
struct Become {
    tree: String,
}

impl Action<Toy> for Become {
    fn act(&self, cx: &mut Context<Toy>) -> bool {
        cx.switch_tree(self.tree.as_str());
        true
    }
}

/// Fails where its child succeeds.
#[derive(Leaf)]
struct Spoil;

impl<H: Host> Decorator<H> for Spoil {
    type State = ();

    fn after(&self, (): &mut (), result: Status, _: &mut Context<H>) -> Status {
        if result == Status::Success { Status::Failure } else { result }
    }
}

impl Toy {
    fn add_walker(&mut self, name: &str, tree: &str) -> GameResult {
        let agent = self.engine.spawn(tree)?;
        self.engine.set_name(agent, name);
        self.walkers.push((agent, 0.0));
        Ok(())
    }

    fn change_visitors(&mut self) -> GameResult {
        if self.steps % 25 == 10 && self.walkers.len() > 3 {
            let (agent, mut place) = self.walkers.remove(2);
            self.engine.mark(|| Mark::new("died").on(agent).at([place, 2.0]).ending("of old age", None));
            self.engine.despawn(agent, &mut place, &());
        }
        if self.steps.is_multiple_of(25) {
            self.add_walker(&format!("Visitor {}", self.steps / 25), "walker")?;
        }
        Ok(())
    }

    fn misbehave(&mut self) -> GameResult {
        if self.scenario.drifts_from.is_some_and(|first| self.steps >= first) {
            self.walkers[1].1 += self.drift;
        }
        assert!(self.scenario.panics_in != Some(self.steps) || self.wind == 0.0, "Bob is blown away");
        if self.scenario.exits_in == Some(self.steps) {
            (1..=10).for_each(|line| eprintln!("farewell {line}"));
            std::process::exit(self.scenario.exit_status as i32);
        }
        if let Some(hang) = self.scenario.hangs.as_ref().filter(|hang| hang.step == self.steps) {
            let file = File::options().write(true).open(&hang.lock)?;
            file.lock()?;
            loop {
                std::thread::park();
            }
        }
        Ok(())
    }

    fn set_wind(&mut self, wind: f32) -> GameResult {
        let bob = self.walkers[1].0;
        self.wind = wind;
        self.engine.mark(|| Mark::new("the wind changed").on(bob));
        Ok(())
    }
}

impl Simulation for Toy {
    type Host = Self;
    type Scenario = Scenario;

    fn leaves() -> Leaves<Self> {
        Self::control_nodes(Leaves::new().task::<Walk>().action::<Become>())
    }

    fn control_nodes<H: Host>(leaves: Leaves<H>) -> Leaves<H> {
        leaves.decorator::<Spoil>()
    }

    fn describe(scenario: &Scenario) -> Description {
        let description = Description::default().with_seconds(scenario.seconds).with_step(0.1);
        if scenario.has_sides { description.with_side(SIDES[0]).with_side(SIDES[1]) } else { description }
    }

    fn start(scenario: &Scenario, setup: &Setup<Self>) -> GameResult<Self> {
        static STARTS: AtomicU32 = AtomicU32::new(1);
        let mut toy = Self {
            engine: setup.engine(),
            scenario: scenario.clone(),
            drift: STARTS.fetch_add(1, Ordering::Relaxed) as f32,
            steps: 0,
            walkers: Vec::new(),
            wind: 0.0,
            pushes: 0,
        };
        toy.add_walker("Ann", &setup.tree_for(SIDES[0], "walker"))?;
        toy.add_walker("Bob", &setup.tree_for(SIDES[1], "walker"))?;
        Ok(toy)
    }

    fn step(&mut self, dt: f32) -> GameResult {
        self.steps += 1;
        for (agent, place) in &mut self.walkers {
            self.engine.tick(*agent, place, &(), dt);
        }
        self.walkers[1].1 += self.wind;
        self.pushes += u32::from(self.wind != 0.0);
        if self.steps == 20 {
            self.set_wind(1.0)?;
        }
        if self.scenario.has_visitors {
            self.change_visitors()?;
        }
        self.misbehave()
    }

    fn engine(&mut self) -> &mut Engine<Self> {
        &mut self.engine
    }

    fn metrics(&self) -> Vec<Metric> {
        let (ann, bob) = (self.walkers[0].1, self.walkers[1].1);
        let goal =
            if self.scenario.loses_goal_in == Some(self.steps) { f32::NAN } else { self.scenario.goal };
        vec![
            Metric::higher("blue.distance", ann),
            Metric::higher("red.distance", bob),
            Metric::lower("miss", (ann - goal).abs()),
            Metric::higher("arrived", ann >= self.scenario.goal),
            Metric::lower("pushes", self.pushes),
        ]
    }

    fn draw(&self, drawing: &mut Drawing) {
        match self.scenario.scenery {
            Scenery::Empty => return,
            Scenery::Plain => drawing.shape(Shape::circle([self.scenario.goal, 0.0], 1.0).label("goal")),
            Scenery::NotANumber => draw_all_at(f32::NAN, drawing),
            Scenery::Huge => {
                [1e14, f32::MAX, f32::NEG_INFINITY].into_iter().for_each(|far| draw_all_at(far, drawing))
            }
            Scenery::Tables => {
                for table in 0..13 {
                    drawing.body(Body::thing(table, [table as f32, 3.0]).name(format!("table {table}")));
                }
            }
            Scenery::Nicknames => {}
            Scenery::Markup => {
                drawing.shape(Shape::text([0.0, 0.0], "</text> & <b>\u{1b}"));
                drawing.body(Body::thing(0, [1.0, 1.0]).name("R&D <1>"));
                drawing.legend("a < b", Color::RED);
            }
        }
        for (lane, &(agent, place)) in self.walkers.iter().enumerate() {
            let name = self.engine.name(agent).unwrap_or("nobody");
            let body = Body::agent(agent, [place, lane as f32]);
            drawing.body(match self.scenario.scenery {
                Scenery::Tables => body,
                Scenery::Nicknames => body.name(format!("little {name}")),
                _ => body.name(name),
            });
        }
    }

    fn save(&self) -> Option<Save> {
        let (wind, pushes) = match self.scenario.saves {
            Saves::Whole => (self.wind, self.pushes),
            Saves::Never => return None,
            Saves::WithoutWind => (0.0, self.pushes),
            Saves::WithoutPushes => (self.wind, 0),
        };
        Some(Save::new(&self.engine, &(self.steps, &self.walkers, wind, pushes)))
    }

    fn restore(&mut self, save: &Save) -> GameResult {
        (self.steps, self.walkers, self.wind, self.pushes) = save.restore(&mut self.engine)?;
        Ok(())
    }

    fn orders(&self, orders: &mut Orders<Self>) {
        orders.add("Gust", |toy| toy.set_wind(toy.wind + 1.0));
        orders.add("Calm", |toy| toy.set_wind(0.0));
    }
}

/// Draws a body and each kind of shape, with `number` for their places and sizes.
fn draw_all_at(number: f32, drawing: &mut Drawing) {
    let (origin, at) = ([0.0, 0.0], [number, -number]);
    drawing.body(Body::thing(number.to_bits().into(), at).radius(number));
    drawing.shape(Shape::line([origin, at]));
    drawing.shape(Shape::circle(at, number));
    drawing.shape(Shape::rect(origin, at));
    drawing.shape(Shape::polygon([origin, at, [1.0, 1.0]]));
    drawing.shape(Shape::mesh([[origin, at, [1.0, 1.0]]]));
    drawing.shape(Shape::text(at, "far"));
}
