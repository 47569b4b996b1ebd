//! The trees from RON, over leaves and facts that use the public API.

use sortie::{
    Action, AgentId, AgentOptions, Context, Engine, EntityId, GroupId, Host, Input, Leaf, Leaves, Sources,
    Status, Task, TreeCall, Var,
};

use super::{Body, Case, Contender, DT, Role, Spot, hash};

const TREES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/colony/world/trees");

pub(crate) struct Colony;

impl Host for Colony {
    type Agent<'a> = &'a mut Body;
    type World<'w> = ();
    type Command = ();
}

#[derive(Leaf)]
struct Work {
    id: u32,
    ticks: u8,
}

impl Task<Colony> for Work {
    type State = u8;

    fn tick(&self, ticks: &mut u8, cx: &mut Context<Colony>) -> Status {
        cx.agent.add_to_checksum(self.id);
        *ticks += 1;
        if *ticks == self.ticks { Status::Success } else { Status::Running }
    }

    fn halt(&self, _: &mut u8, cx: &mut Context<Colony>) {
        cx.agent.halts += 1;
    }
}

#[derive(Leaf)]
struct WalkTo {
    spot: Input<Spot>,
}

impl Task<Colony> for WalkTo {
    type State = ();

    fn tick(&self, (): &mut (), cx: &mut Context<Colony>) -> Status {
        let spot = cx.get(self.spot);
        if cx.agent.walk_to(spot) { Status::Success } else { Status::Running }
    }

    fn halt(&self, (): &mut (), cx: &mut Context<Colony>) {
        cx.agent.halts += 1;
    }
}

#[derive(Leaf)]
struct Look {
    into: Var<Option<EntityId>>,
}

impl Action<Colony> for Look {
    fn act(&self, cx: &mut Context<Colony>) -> bool {
        cx.set(self.into, cx.agent.sees.map(|foe| EntityId(foe.into())));
        true
    }
}

#[derive(Leaf)]
struct Tell {
    what: Input<f32>,
}

impl Action<Colony> for Tell {
    fn act(&self, cx: &mut Context<Colony>) -> bool {
        let what = cx.get(self.what);
        cx.agent.add_to_checksum(what as u32);
        true
    }
}

/// A task with a large state, a path of 16 points. It barely uses the path, so that ticks cost no more.
#[derive(Leaf)]
struct Follow;

impl Task<Colony> for Follow {
    type State = Vec<Spot>;

    fn start(&self, cx: &mut Context<Colony>) -> Vec<Spot> {
        (0..16).map(|_| [(); 3].map(|()| cx.random() as f32)).collect()
    }

    fn tick(&self, path: &mut Vec<Spot>, _: &mut Context<Colony>) -> Status {
        if path.is_empty() { Status::Success } else { Status::Running }
    }
}

pub(crate) fn sources() -> Sources {
    Sources::read(TREES).expect("the trees are there")
}

pub(crate) fn engine() -> Engine<Colony> {
    let leaves = Leaves::<Colony>::new()
        .task::<Work>()
        .task::<WalkTo>()
        .task::<Follow>()
        .action::<Look>()
        .action::<Tell>()
        .fact(("health", "From 0 to 1."), |body, ()| body.health)
        .fact_with(("distance_to", "Along the streets."), |body, (), foe: Option<EntityId>| {
            foe.map_or(f32::INFINITY, |foe| body.distance_to(foe.0 as usize))
        })
        .event_with::<Spot>(("noise", "Something was heard there."));
    Engine::new(leaves)
}

pub(crate) struct Sortie {
    pub(crate) engine: Engine<Colony>,
    /// The agents, in the order in which they are ticked.
    pub(crate) agents: Vec<(AgentId, Body)>,
    /// Whether to tick with `tick_all` instead of `tick`.
    pub(crate) is_crowd: bool,
}

impl Sortie {
    pub(crate) fn new(case: Case, count: usize, is_crowd: bool) -> Self {
        let mut engine = engine();
        let report = engine.load(&sources());
        assert!(report.problems.is_empty(), "{report}");
        Self { is_crowd, ..Self::with_engine(engine, case.squad_size(count).map(|_| "squad"), case, count) }
    }

    /// Spawns a colony in an engine that has the trees loaded. If `outer` is given, each role runs as a subtree of
    /// it.
    pub(crate) fn with_engine(
        mut engine: Engine<Colony>,
        outer: Option<&str>,
        case: Case,
        count: usize,
    ) -> Self {
        let calls = ["guard", "villager", "boss"]
            .map(|role| outer.map_or(role.into(), |outer| TreeCall::new(outer).with("role", role)));
        let (mut ids, mut surplus) = (Vec::new(), Vec::new());
        for index in 0..count {
            let (mut call, mut options) =
                (calls[Role::of(index, count) as usize].clone(), AgentOptions::new());
            match case.tuning(index) {
                Some((nerve, route)) if case == Case::Overridden => {
                    call = call.with("nerve", nerve).with("route", route);
                }
                Some((nerve, route)) => options = options.with_var("nerve", nerve).with_list("route", route),
                None => {}
            }
            if let Some(size) = case.squad_size(count).filter(|_| case != Case::Common) {
                options = options.with_group(GroupId::new((index / size) as u64));
            }
            let spawn_count = if matches!(case, Case::LivedIn | Case::Survivors) { 20 } else { 1 };
            for nth in 0..spawn_count {
                let id = engine.spawn_with(call.clone(), &options).expect("the tree loads");
                if nth == hash(index as u32) % spawn_count { ids.push(id) } else { surplus.push(id) }
            }
        }
        let mut body = Body::new(0);
        if !surplus.is_empty() {
            engine.tick_all(surplus.iter().copied().zip(&mut vec![body.clone(); surplus.len()]), &(), DT);
        }
        for nth in Case::Shuffled.order(surplus.len()) {
            engine.despawn(surplus[nth], &mut body, &());
        }
        Self {
            engine,
            agents: case.order(count).map(|index| (ids[index], Body::new(index))).collect(),
            is_crowd: true,
        }
    }
}

impl Contender for Sortie {
    fn bodies(&mut self) -> impl Iterator<Item = &mut Body> {
        self.agents.iter_mut().map(|(_, body)| body)
    }

    fn tick(&mut self, noises: &[(usize, Spot)]) {
        for &(index, spot) in noises {
            self.engine.send_with(self.agents[index].0, "noise", spot).expect("the event is declared");
        }
        if self.is_crowd {
            self.engine.tick_all(self.agents.iter_mut().map(|(id, body)| (*id, body)), &(), DT);
        } else {
            self.agents.iter_mut().for_each(|(id, body)| _ = self.engine.tick(*id, body, &(), DT));
        }
    }
}
