//! A game whose leaves write down what happens to them.

use sortie::{
    Action, AgentId, Condition, Context, Engine, Host, Input, Leaf, Leaves, Problems, Report, Sources,
    Status, Task, Unsaved, Var,
};

pub(crate) struct Game;

/// What an agent's leaves did.
pub(crate) type Diary = Vec<String>;

impl Host for Game {
    type Agent<'a> = &'a mut Diary;
    /// The letters that are on.
    type World<'w> = str;
    type Command = String;
}

/// Succeeds while its letter is on.
#[derive(Leaf)]
pub(crate) struct On {
    /// The letter.
    is: String,
}

impl Condition<Game> for On {
    fn check(&self, cx: &Context<Game>) -> bool {
        cx.explain(|| format!("looked for {} in {:?}", self.is, cx.world));
        cx.world.contains(&self.is)
    }
}

/// Queues a command.
#[derive(Leaf)]
pub(crate) struct Say {
    text: String,
}

impl Action<Game> for Say {
    fn act(&self, cx: &mut Context<Game>) -> bool {
        cx.agent.push(format!("say {}", self.text));
        cx.command(self.text.clone());
        true
    }
}

/// Asks for another tree.
#[derive(Leaf)]
pub(crate) struct Become {
    tree: String,
}

impl Action<Game> for Become {
    fn act(&self, cx: &mut Context<Game>) -> bool {
        cx.switch_tree(self.tree.as_str());
        true
    }
}

/// Finishes on its `ticks`-th tick.
#[derive(Leaf)]
pub(crate) struct Job {
    #[setting(default = "job")]
    pub(crate) id: String,
    #[setting(default = 1000, min = 1, unit = "ticks")]
    pub(crate) ticks: u32,
    #[setting(default = true)]
    pub(crate) succeeds: bool,
    /// Gets the ticks so far on a halt.
    pub(crate) halted_at: Option<Var<f64>>,
}

impl Task<Game> for Job {
    type State = u32;

    fn start(&self, cx: &mut Context<Game>) -> u32 {
        cx.agent.push(format!("start {}", self.id));
        0
    }

    fn tick(&self, ticks: &mut u32, cx: &mut Context<Game>) -> Status {
        *ticks += 1;
        let status = if *ticks >= self.ticks { self.succeeds.into() } else { Status::Running };
        cx.agent.push(if status == Status::Running {
            format!("{} {ticks}", self.id)
        } else {
            format!("end {}", self.id)
        });
        status
    }

    fn halt(&self, ticks: &mut u32, cx: &mut Context<Game>) {
        cx.agent.push(format!("halt {}", self.id));
        cx.command(format!("halt {}", self.id));
        if let Some(var) = self.halted_at {
            cx.set(var, f64::from(*ticks));
        }
    }
}

/// Runs for ever, with state that is not saved.
#[derive(Leaf)]
pub(crate) struct Hold;

impl Task<Game> for Hold {
    type State = Unsaved<Option<std::sync::mpsc::Sender<()>>>;

    fn start(&self, cx: &mut Context<Game>) -> Self::State {
        cx.agent.push("start hold".into());
        Unsaved(None)
    }

    fn tick(&self, _: &mut Self::State, _: &mut Context<Game>) -> Status {
        Status::Running
    }

    fn halt(&self, _: &mut Self::State, cx: &mut Context<Game>) {
        cx.agent.push("halt hold".into());
    }
}

#[derive(Clone, Copy, Debug, sortie::Setting)]
pub(crate) enum Gait {
    Walk,
    Run,
}

/// Has a setting of each sort.
#[derive(Leaf)]
#[leaf(group = "Movement")]
#[allow(dead_code)]
pub(crate) struct Go {
    /// Where to.
    #[setting(default = (0, -1, 0), unit = "m")]
    to: Input<[f32; 3]>,
    #[setting(default = 1.5, above = 0, max = 10, unit = "m/s")]
    speed: f32,
    #[setting(default = Walk)]
    gait: Gait,
    #[setting(default = {"mud": 2}, min = 0)]
    costs: std::collections::BTreeMap<String, f32>,
    #[setting(default = [])]
    stops: Vec<u8>,
}

impl Action<Game> for Go {
    fn act(&self, cx: &mut Context<Game>) -> bool {
        let entry = format!("go {:?} {} {:?} {:?}", cx.get(self.to), self.speed, self.gait, self.costs);
        cx.agent.push(entry);
        true
    }
}

pub(crate) fn leaves() -> Leaves<Game> {
    Leaves::new()
        .condition::<On>()
        .action::<Say>()
        .action::<Become>()
        .action::<Go>()
        .task::<Job>()
        .task::<Hold>()
}

pub(crate) fn tree(root: &str) -> String {
    if root.contains("Tree(") { root.to_owned() } else { format!("Tree(root: {root})") }
}

/// Each text is a whole tree, or just its root.
pub(crate) fn sources(trees: &[(&str, &str)]) -> Sources {
    trees.iter().fold(Sources::new(), |sources, (name, text)| sources.with(*name, tree(text)))
}

pub(crate) fn problems(trees: &[(&str, &str)]) -> Problems {
    sortie::check(&sources(trees), leaves().manifest())
}

pub(crate) fn engine(trees: &[(&str, &str)]) -> Engine<Game> {
    let mut engine = Engine::new(leaves());
    let report = engine.load(&sources(trees));
    assert!(!report.problems.has_errors(), "{report}");
    engine
}

/// One agent on the tree `main`.
pub(crate) struct Solo {
    pub(crate) engine: Engine<Game>,
    pub(crate) id: AgentId,
    pub(crate) status: Status,
}

impl Solo {
    pub(crate) fn new(root: &str) -> Self {
        Self::among(&[("main", root)])
    }

    /// The same for a game with other nodes.
    pub(crate) fn with(leaves: Leaves<Game>, root: &str) -> Self {
        let mut engine = Engine::new(leaves);
        _ = engine.load(&sources(&[("main", root)]));
        let id = engine.spawn("main").unwrap();
        Self { engine, id, status: Status::Running }
    }

    pub(crate) fn among(trees: &[(&str, &str)]) -> Self {
        let mut engine = engine(trees);
        let id = engine.spawn("main").unwrap();
        Self { engine, id, status: Status::Running }
    }

    /// What a tick of one second did.
    pub(crate) fn tick(&mut self, on: &str) -> String {
        self.step(on, 1.0)
    }

    pub(crate) fn step(&mut self, on: &str, dt: f64) -> String {
        let mut diary = Diary::new();
        self.status = self.engine.tick(self.id, &mut diary, on, dt).unwrap();
        diary.join(", ")
    }

    /// The root's results over `ticks` of one second, as letters.
    pub(crate) fn statuses(&mut self, ticks: usize) -> String {
        let letter = |_| {
            self.tick("");
            format!("{:?}", self.status).remove(0)
        };
        (0..ticks).map(letter).collect()
    }

    pub(crate) fn reload(&mut self, root: &str) -> Report {
        self.engine.load(&sources(&[("main", root)]))
    }

    pub(crate) fn var(&self, name: &str) -> String {
        self.engine.var(self.id, name).unwrap().to_string()
    }
}

/// The same cases on every run, unless `PROPTEST_RNG_SEED` gives another seed.
pub(crate) fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = match proptest::test_runner::Config::default().rng_seed {
        proptest::test_runner::RngSeed::Random => proptest::test_runner::RngSeed::Fixed(7),
        given => given,
    };
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        max_shrink_iters: 2000,
        ..Default::default()
    }
}
