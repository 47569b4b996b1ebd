//! A battle in progress.

use std::time::{Duration, Instant};

use sortie::{AgentOptions, Engine, Host, Leaves, Problem, Problems, Sources};
use sortie_drones::geometry::Hull;
use sortie_drones::{BodyId, Drone, Pilot, Team};

use crate::stepping::{Stepper, tell_of_orders};
use crate::world::{Unit, World};
use crate::{Body, Error, Event, Intervention, Options, Order, Picture, Projectile, Scenario};

/// Below this many bodies, handing work to other threads costs more than it saves.
const CROWD: usize = 128;

/// The arena as a Sortie [`Host`]. Name it to write leaves of your own for [`Arena::with_leaves`].
#[derive(Debug)]
pub struct ArenaHost;

impl Host for ArenaHost {
    type Agent<'a> = Drone<'a>;
    type World<'w> = Picture<'w>;
    type Command = ();
}

/// A scenario in flight.
pub struct Arena {
    pub(crate) world: World,
    pub(crate) engine: Engine<ArenaHost>,
    stepper: Stepper,
    threads: Threads,
    problems: Problems,
    /// Wall-clock time spent in steps, and how many. No decision depends on it.
    pub(crate) spent: (Duration, u64),
}

enum Threads {
    One,
    Shared,
    Own(rayon::ThreadPool),
}

impl Threads {
    /// Tells `work` whether to use the rayon pool that it runs on.
    fn run(&self, work: impl FnOnce(bool) + Send) {
        match self {
            Self::One => work(false),
            Self::Shared => rayon::scope(|_| work(true)),
            Self::Own(pool) => pool.install(|| work(true)),
        }
    }
}

impl Arena {
    /// Lays a scenario out, with the drone leaves and the trees among `trees`.
    ///
    /// A broken tree is an error only if a ship needs it; see [`tree_problems`](Self::tree_problems).
    pub fn new(scenario: &Scenario, trees: &Sources, options: &Options) -> Result<Self, Error> {
        Self::with_leaves(scenario, trees, options, sortie_drones::leaves())
    }

    /// The same with other leaves, usually [`sortie_drones::leaves()`] and some more.
    pub fn with_leaves(
        scenario: &Scenario,
        trees: &Sources,
        options: &Options,
        leaves: Leaves<ArenaHost>,
    ) -> Result<Self, Error> {
        let mut world = scenario.lay_out(trees, options)?;
        let mut engine = Engine::new(leaves).with_seed(world.seed);
        let problems = engine.load(trees).problems;
        let think = AgentOptions::new().with_interval(options.think.unwrap_or(scenario.think()));
        for (tree, id) in scenario.crews() {
            let options = think.clone().with_group(world.bodies[id as usize].group());
            let agent = engine.spawn_with(tree.as_str(), &options).map_err(|_| {
                let message = format!("the tree `{}` has errors, so this cannot fly", tree.value);
                let cause = Problem::error(scenario.source(), tree.span, message);
                problems.errors().cloned().chain([cause]).collect::<Problems>()
            })?;
            world.bodies[id as usize].agent = Some(agent);
        }
        Self::assemble(world, engine, options)
    }

    pub(crate) fn assemble(
        world: World,
        engine: Engine<ArenaHost>,
        options: &Options,
    ) -> Result<Self, Error> {
        let threads = if options.threads == Some(1) || world.bodies.len() < CROWD {
            Threads::One
        } else {
            options.pool()?.map_or(Threads::Shared, Threads::Own)
        };
        let (stepper, problems) = (Stepper::new(&world), engine.problems().clone());
        Ok(Self { stepper, world, engine, threads, problems, spent: (Duration::ZERO, 0) })
    }

    pub(crate) fn replace_world(&mut self, world: World) {
        (self.stepper, self.world) = (Stepper::new(&world), world);
    }

    /// Flies one step. It goes on past the scenario's end if asked to.
    pub fn step(&mut self) {
        // Bare wasm has no clock.
        let began = (!cfg!(all(target_family = "wasm", target_os = "unknown"))).then(Instant::now);
        self.threads.run(|parallel| self.stepper.step(&mut self.world, &mut self.engine, parallel));
        self.spent = (self.spent.0 + began.map_or(Duration::ZERO, |began| began.elapsed()), self.spent.1 + 1);
    }

    /// The battle as leaves would see it now, to ask what they can ask. It senses afresh, which
    /// takes a good part of a step's time, and changes nothing.
    pub fn picture(&mut self) -> Picture<'_> {
        self.threads.run(|parallel| self.stepper.sense(&mut self.world, parallel));
        self.stepper.picture(&self.world)
    }

    /// Whether the scenario's time is up, or a `decisive` one is decided.
    pub fn is_over(&self) -> bool {
        self.world.steps >= self.world.last_step
    }

    /// Steps flown so far.
    pub fn steps(&self) -> u64 {
        self.world.steps
    }

    /// Steps in the whole scenario.
    pub fn total_steps(&self) -> u64 {
        self.world.last_step
    }

    /// The length of a step, in seconds.
    pub fn step_seconds(&self) -> f64 {
        self.world.step
    }

    /// Seconds flown so far.
    pub fn time(&self) -> f64 {
        self.world.time()
    }

    /// The seed that it was laid out with.
    pub fn seed(&self) -> u64 {
        self.world.seed
    }

    /// The engine that flies the ships. [`Body::agent`] gives each one's id in it, and [`Body::group`] its group.
    pub fn engine(&self) -> &Engine<ArenaHost> {
        &self.engine
    }

    /// The engine, to reload, watch or observe between steps.
    pub fn engine_mut(&mut self) -> &mut Engine<ArenaHost> {
        &mut self.engine
    }

    /// What was wrong when the trees were first loaded: warnings, and errors in trees that no ship needs.
    pub fn tree_problems(&self) -> &Problems {
        &self.problems
    }

    /// Every body in the order of ids, also those that are not in the game.
    pub fn bodies(&self) -> &[Body] {
        &self.world.bodies
    }

    /// One body.
    pub fn body(&self, id: BodyId) -> Option<&Body> {
        self.world.body(id)
    }

    /// The memory and controls of a ship that a tree flies.
    pub fn pilot(&self, id: BodyId) -> Option<&Pilot> {
        self.body(id)?.agent.map(|_| &self.world.pilots[id.0 as usize])
    }

    /// The boxes and landing zones of a big ship, where it is now.
    pub fn hull(&self, id: BodyId) -> Option<Hull<'_>> {
        let body = self.body(id)?;
        let (contact, shape) = (body.contact(), &self.world.classes[body.class?].shape);
        let hull = Hull { frame: contact.frame(), velocity: contact.velocity, radius: contact.radius, shape };
        (!shape.boxes.is_empty()).then_some(hull)
    }

    /// The shots and missiles in flight.
    pub fn projectiles(&self) -> &[Projectile] {
        &self.world.projectiles
    }

    /// What happened in the last step.
    pub fn events(&self) -> &[Event] {
        &self.world.events
    }

    /// The teams' names, in the order of their numbers.
    pub fn teams(&self) -> &[String] {
        &self.world.teams
    }

    /// One team's name.
    pub fn team_name(&self, team: Team) -> Option<&str> {
        self.world.teams.get(usize::from(team.0)).map(String::as_str)
    }

    /// Changes a living ship between steps. Says whether there was one, and the value was in range.
    pub fn intervene(&mut self, id: BodyId, change: Intervention) -> bool {
        let is_ship = self.body(id).is_some_and(|body| body.is_alive() && body.is_ship());
        match change {
            Intervention::Goal(goal) => {
                is_ship && self.give(&Unit::Ships(id.0..id.0 + 1), &Order::Goal(goal))
            }
            _ => is_ship && change.apply(&mut self.world.bodies[id.0 as usize].ship),
        }
    }

    /// Gives an order to a ship between steps, and to the rest of its squadron. Says whether there
    /// is such a ship, and the order made sense.
    pub fn order(&mut self, id: BodyId, order: &Order) -> bool {
        self.body(id).is_some_and(Body::is_ship) && self.give(&self.world.unit_of(id), order)
    }

    /// The same for every ship of the wing with this name.
    pub fn order_wing(&mut self, name: &str, order: &Order) -> bool {
        let wing = self.world.wings.iter().position(|wing| wing.name == name);
        wing.is_some_and(|wing| self.give(&Unit::Wing(wing), order))
    }

    fn give(&mut self, to: &Unit, order: &Order) -> bool {
        let is_target = |id| self.body(id).is_some_and(|body| body.contact().team.is_some());
        let makes_sense =
            order.makes_sense() && !matches!(order, Order::Mission(Some(id)) if !is_target(*id));
        let ships = if makes_sense { self.world.order(to, order) } else { Vec::new() };
        tell_of_orders(&self.world, &mut self.engine, ships.iter().copied());
        !ships.is_empty()
    }

    /// The team that has won a `decisive` scenario: the only one with big ships left.
    pub fn victor(&self) -> Option<Team> {
        self.world.victor()
    }
}

impl std::fmt::Debug for Arena {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Arena")
            .field("time", &self.time())
            .field("bodies", &self.bodies().len())
            .finish_non_exhaustive()
    }
}
