//! A battle in progress.

use std::time::{Duration, Instant};

use sortie::{AgentOptions, Engine, Host, Leaves, Problem, Problems, Sources};
use sortie_drones::geometry::Hull;
use sortie_drones::{BodyId, Drone, Pilot, Team};

use crate::stepping::{Stepper, send_ordered_events};
use crate::world::{Unit, World};
use crate::{Body, Error, Event, Intervention, Options, Order, Picture, Projectile, Scenario};

/// Below this many bodies, handing work to other threads costs more than it saves.
const MIN_BODIES_FOR_THREADS: usize = 128;

/// The arena's [`Host`] type. Implement your own leaves for it, and pass them to [`Arena::with_leaves`].
#[derive(Debug)]
pub struct ArenaHost;

impl Host for ArenaHost {
    type Agent<'a> = Drone<'a>;
    type World<'w> = Picture<'w>;
    type Command = ();
}

/// A running battle: the world, and the engine that ticks its ships' trees.
pub struct Arena {
    pub(crate) world: World,
    pub(crate) engine: Engine<ArenaHost>,
    stepper: Stepper,
    threads: Threads,
    problems: Problems,
    /// The wall-clock time spent in steps, and the number of steps timed. No decision depends on this.
    pub(crate) step_timing: (Duration, u64),
}

enum Threads {
    One,
    Shared,
    Own(rayon::ThreadPool),
}

impl Threads {
    /// Runs `work` on the chosen pool. Its argument says whether it may use rayon.
    fn run(&self, work: impl FnOnce(bool) + Send) {
        match self {
            Self::One => work(false),
            Self::Shared => rayon::scope(|_| work(true)),
            Self::Own(pool) => pool.install(|| work(true)),
        }
    }
}

impl Arena {
    /// Starts a battle from `scenario`, with the stock drone leaves and the trees in `trees`. Use
    /// [`with_leaves`](Self::with_leaves) to add your own leaves, or [`resume`](Self::resume) to continue from a
    /// snapshot.
    ///
    /// A broken tree is an error only if a ship needs it; see [`tree_problems`](Self::tree_problems).
    pub fn new(scenario: &Scenario, trees: &Sources, options: &Options) -> Result<Self, Error> {
        Self::with_leaves(scenario, trees, options, sortie_drones::leaves())
    }

    /// Starts a battle like [`new`](Self::new), but with the given leaves: usually [`sortie_drones::leaves()`] plus
    /// your own.
    pub fn with_leaves(
        scenario: &Scenario,
        trees: &Sources,
        options: &Options,
        leaves: Leaves<ArenaHost>,
    ) -> Result<Self, Error> {
        Self::start(scenario, trees, options, leaves, |_, tree| tree.to_owned())
    }

    /// Starts a battle. `tree_for` is given a ship's team and the tree that the scenario names for it, and returns
    /// the tree to spawn it on.
    pub(crate) fn start(
        scenario: &Scenario,
        trees: &Sources,
        options: &Options,
        leaves: Leaves<ArenaHost>,
        tree_for: impl Fn(&str, &str) -> String,
    ) -> Result<Self, Error> {
        let mut world = scenario.lay_out(trees, options)?;
        let mut engine = Engine::new(leaves).with_seed(world.seed);
        let problems = engine.load(trees).problems;
        let think = AgentOptions::new().with_interval(options.think.unwrap_or(scenario.think()));
        for (team, tree, id) in scenario.ships_with_trees() {
            let options = think.clone().with_group(world.bodies[id as usize].group());
            let agent = engine.spawn_with(tree_for(team, tree).as_str(), &options).map_err(|_| {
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
        let threads = if options.threads == Some(1) || world.bodies.len() < MIN_BODIES_FOR_THREADS {
            Threads::One
        } else {
            options.pool()?.map_or(Threads::Shared, Threads::Own)
        };
        let stepper = Stepper::new(&world);
        let problems = engine.problems().clone();
        Ok(Self { stepper, world, engine, threads, problems, step_timing: (Duration::ZERO, 0) })
    }

    pub(crate) fn replace_world(&mut self, world: World) {
        self.stepper = Stepper::new(&world);
        self.world = world;
    }

    /// Advances the battle by one step, even if it [is over](Self::is_over).
    pub fn step(&mut self) {
        // Bare wasm has no clock.
        let began = (!cfg!(all(target_family = "wasm", target_os = "unknown"))).then(Instant::now);
        self.threads.run(|parallel| self.stepper.step(&mut self.world, &mut self.engine, parallel));
        self.step_timing = (
            self.step_timing.0 + began.map_or(Duration::ZERO, |began| began.elapsed()),
            self.step_timing.1 + 1,
        );
    }

    /// Returns the battle as leaves would see it now, so that you can run the same spatial queries.
    ///
    /// This rebuilds the spatial index, which takes a good part of a step's time. The battle does not change.
    pub fn picture(&mut self) -> Picture<'_> {
        self.threads.run(|parallel| self.stepper.sense(&mut self.world, parallel));
        self.stepper.picture(&self.world)
    }

    /// Returns whether the scenario's time is up, or a `decisive` scenario has been decided.
    pub fn is_over(&self) -> bool {
        self.world.steps >= self.world.last_step
    }

    /// Returns the number of steps run so far.
    pub fn steps(&self) -> u64 {
        self.world.steps
    }

    /// Returns the number of steps in the whole scenario.
    pub fn total_steps(&self) -> u64 {
        self.world.last_step
    }

    /// Returns the length of a step, in seconds.
    pub fn step_seconds(&self) -> f64 {
        self.world.step
    }

    /// Returns the simulated time so far, in seconds.
    pub fn time(&self) -> f64 {
        self.world.time()
    }

    /// Returns the seed that the battle started with.
    pub fn seed(&self) -> u64 {
        self.world.seed
    }

    /// Returns the engine that ticks the ships' trees. [`Body::agent`] and [`Body::group`] give a ship's ids in it.
    pub fn engine(&self) -> &Engine<ArenaHost> {
        &self.engine
    }

    /// Returns the engine mutably, to reload, watch or observe trees between steps.
    pub fn engine_mut(&mut self) -> &mut Engine<ArenaHost> {
        &mut self.engine
    }

    /// Returns the problems found when the trees were first loaded: warnings, and errors in trees that no ship
    /// needs.
    pub fn tree_problems(&self) -> &Problems {
        &self.problems
    }

    /// Returns all bodies in id order, including those that have left the game or have yet to appear.
    pub fn bodies(&self) -> &[Body] {
        &self.world.bodies
    }

    /// Returns the body with this id, whether or not it is in the game.
    pub fn body(&self, id: BodyId) -> Option<&Body> {
        self.world.body(id)
    }

    /// Returns a ship's pilot (its memory and controls), or `None` if no tree flies the ship.
    pub fn pilot(&self, id: BodyId) -> Option<&Pilot> {
        self.body(id)?.agent.map(|_| &self.world.pilots[id.0 as usize])
    }

    /// Returns a big ship's hull boxes and landing zones at its current position, or `None` for any other body.
    pub fn hull(&self, id: BodyId) -> Option<Hull<'_>> {
        let body = self.body(id)?;
        let (contact, shape) = (body.contact(), &self.world.classes[body.class?].shape);
        let hull = Hull { frame: contact.frame(), velocity: contact.velocity, radius: contact.radius, shape };
        (!shape.boxes.is_empty()).then_some(hull)
    }

    /// Returns the shots and missiles in flight.
    pub fn projectiles(&self) -> &[Projectile] {
        &self.world.projectiles
    }

    /// Returns the events of the last step.
    pub fn events(&self) -> &[Event] {
        &self.world.events
    }

    /// Returns the teams' names, indexed by team number.
    pub fn teams(&self) -> &[String] {
        &self.world.teams
    }

    /// Returns the name of a team.
    pub fn team_name(&self, team: Team) -> Option<&str> {
        self.world.teams.get(usize::from(team.0)).map(String::as_str)
    }

    /// Changes one living ship between steps. Returns `false` if there is no such ship or the value is out of
    /// range.
    ///
    /// Use [`order`](Self::order) to give an order to a ship's whole squadron.
    pub fn intervene(&mut self, id: BodyId, change: Intervention) -> bool {
        let is_ship = self.body(id).is_some_and(|body| body.is_alive() && body.is_ship());
        match change {
            Intervention::Goal(goal) => {
                is_ship && self.give_order(&Unit::Ships(id.0..id.0 + 1), &Order::Goal(goal))
            }
            _ => is_ship && change.apply(&mut self.world.bodies[id.0 as usize].ship),
        }
    }

    /// Gives an order to a ship and the rest of its squadron, between steps. Returns `false` if there is no such
    /// ship or the order is invalid. Use [`order_wing`](Self::order_wing) for a whole wing.
    ///
    /// ```
    /// use sortie_arena::{Arena, BodyId, Options, Order, Scenario, Vec3};
    ///
    /// let text = r#"Scenario(ships: [Ship(team: "blue", class: "fighter", tree: "fighter", at: (0, 0, 0))])"#;
    /// let files = sortie_trees::sources().with("solo", text);
    /// let scenario = Scenario::read(files.get("solo").unwrap())?;
    /// let mut arena = Arena::new(&scenario, &files, &Options::default())?;
    ///
    /// let goal = Vec3::new(500.0, 0.0, 0.0);
    /// assert!(arena.order(BodyId(0), &Order::Goal(goal)));
    /// assert_eq!(arena.bodies()[0].ship().goal, Some(goal));
    /// assert!(!arena.order(BodyId(1), &Order::Goal(goal)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn order(&mut self, id: BodyId, order: &Order) -> bool {
        self.body(id).is_some_and(Body::is_ship) && self.give_order(&self.world.unit_of(id), order)
    }

    /// Gives an order to every ship of the named wing. Returns `false` if there is no such wing, all its ships are
    /// destroyed, or the order is invalid.
    pub fn order_wing(&mut self, name: &str, order: &Order) -> bool {
        let wing = self.world.wings.iter().position(|wing| wing.name == name);
        wing.is_some_and(|wing| self.give_order(&Unit::Wing(wing), order))
    }

    fn give_order(&mut self, to: &Unit, order: &Order) -> bool {
        let is_target = |id| self.body(id).is_some_and(|body| body.contact().team.is_some());
        let is_valid = order.is_valid() && !matches!(order, Order::Mission(Some(id)) if !is_target(*id));
        let ships = if is_valid { self.world.order(to, order) } else { Vec::new() };
        send_ordered_events(&self.world, &mut self.engine, ships.iter().copied());
        !ships.is_empty()
    }

    /// Returns the winner of a `decisive` scenario: the only team with big ships left. For an alliance, it is the
    /// team that `allies` lists first.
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
