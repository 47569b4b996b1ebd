//! Runs a headless app as a [`Simulation`].
//!
//! An ordinary app is not deterministic: assets arrive when they are ready, time follows the wall clock, and
//! systems race on several threads. So the adapter gives the engine all its trees at once, sets the time
//! itself, and runs every schedule on one thread.

use std::fmt;
use std::marker::PhantomData;
use std::time::Duration;

use bevy_app::{App, TaskPoolPlugin};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::SingleThreadedExecutor;
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy, Virtual};
use sortie::draw::Drawing;
use sortie::{Engine, Host, Leaves, Setting};
use sortie_sim::{Description, GameResult, Metric, Setup, Simulation};

use crate::Trees;
use crate::signal::MessageReaders;

/// A Bevy game that can run without its window. [`Headless`] makes a [`Simulation`] of it.
pub trait HeadlessGame: 'static {
    /// The game's [`Ecs`](crate::Ecs) type.
    type Host: Host;

    /// The fields of the game's scenario files, or `()` for none. See [`Simulation::Scenario`].
    type Scenario: Setting;

    /// Returns the game's leaves.
    fn leaves() -> Leaves<Self::Host>;

    /// Adds a [`SortiePlugin`](crate::SortiePlugin), and the game's systems and entities.
    ///
    /// The app has `TaskPoolPlugin` and `TimePlugin` already. The plugin's leaves, seed and folder are
    /// replaced by those of `setup`. All the game's own chance must come from [`Setup::seed`].
    fn build(app: &mut App, scenario: &Self::Scenario, setup: &Setup<Self::Host>) -> GameResult;

    /// Returns a scenario's seed, length, step and sides. The step becomes the app's fixed time step.
    fn describe(_scenario: &Self::Scenario) -> Description {
        Description::default()
    }

    /// Returns true if the run has ended before its time is up.
    fn is_over(_world: &World) -> bool {
        false
    }

    /// Returns the numbers by which a run is judged, as they are now.
    fn metrics(_world: &World) -> Vec<Metric> {
        Vec::new()
    }

    /// Describes the world, for the editor's view and for pictures.
    fn draw(_world: &World, _drawing: &mut Drawing) {}
}

/// The [`Simulation`] of a [`HeadlessGame`], as in `sortie_sim::main::<Headless<MyGame>>("assets/trees")`.
///
/// A step is one update of the app, with exactly one fixed update. A rewind replays from the start.
pub struct Headless<G> {
    app: App,
    game: PhantomData<G>,
}

impl<G: HeadlessGame> Headless<G>
where
    Engine<G::Host>: Send,
{
    /// Returns the app's world.
    pub fn world(&self) -> &World {
        self.app.world()
    }

    /// Updates the app once, with `elapsed` as the time since the last update.
    fn update(&mut self, elapsed: Duration) -> GameResult {
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(elapsed)).update();
        let refusal = self.app.world_mut().resource_mut::<Trees<G::Host>>().refusal.take();
        refusal.map_or(Ok(()), |error| Err(error.into()))
    }
}

impl<G: HeadlessGame> Simulation for Headless<G>
where
    Engine<G::Host>: Send,
{
    type Host = G::Host;
    type Scenario = G::Scenario;

    fn leaves() -> Leaves<G::Host> {
        G::leaves()
    }

    fn start(scenario: &G::Scenario, setup: &Setup<G::Host>) -> GameResult<Self> {
        let mut app = App::new();
        app.add_plugins((TaskPoolPlugin::default(), TimePlugin))
            .insert_resource(Trees::new(setup.engine(), None));
        G::build(&mut app, scenario, setup)?;
        if !app.world().contains_resource::<MessageReaders<G::Host>>() {
            return Err("`HeadlessGame::build` must add a `SortiePlugin` for the game's host".into());
        }
        app.finish();
        app.cleanup();
        for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
        let mut game = Self { app, game: PhantomData };
        // The first update runs the startup systems, and starts the agents.
        game.update(Duration::ZERO)?;
        Ok(game)
    }

    fn step(&mut self, dt: f32) -> GameResult {
        let step = Duration::try_from_secs_f32(dt)?;
        self.app.world_mut().resource_mut::<Time<Fixed>>().set_timestep(step);
        // Bevy would otherwise cut a long step short.
        self.app.world_mut().resource_mut::<Time<Virtual>>().set_max_delta(step);
        self.update(step)
    }

    fn engine(&mut self) -> &mut Engine<G::Host> {
        self.app.world_mut().resource_mut::<Trees<G::Host>>().into_inner().engine_mut()
    }

    fn describe(scenario: &G::Scenario) -> Description {
        G::describe(scenario)
    }

    fn is_over(&self) -> bool {
        G::is_over(self.world())
    }

    fn metrics(&self) -> Vec<Metric> {
        G::metrics(self.world())
    }

    fn draw(&self, drawing: &mut Drawing) {
        G::draw(self.world(), drawing);
    }
}

impl<G> fmt::Debug for Headless<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Headless").finish_non_exhaustive()
    }
}
