//! The arena as a [`Simulation`], which gives it rewind, the view, `run`, `compare`, `tune` and scenario
//! tests.
//!
//! This uses only the public API of `sortie_sim`, so any game can do the same.

mod colors;
mod controls;
mod crews;
mod drawing;
mod form;
mod formats;
mod intent;
mod marks;
mod metrics;

use sortie::draw::{Drawing, Subject};
use sortie::{Engine, Leaves};
use sortie_sim::{
    Assignment, Description, Game, GameResult, Gauges, Metric, Orders, Save, ScenarioTools, Setup, Simulation,
};

use self::crews::Record;
use self::drawing::Appearance;
use crate::{Arena, ArenaHost, Body, BodyId, Error, Options, Scenario, ScenarioFile, Snapshot};

/// Returns the arena as a game, with the stock trees and scenarios built in.
///
/// This program adds a leaf to the drones, and has all the commands: `run`, `compare`, `tune`, `test`, `edit`
/// and the rest.
///
/// ```no_run
/// use sortie::{Context, Leaf, Status, Task};
/// use sortie_arena::ArenaHost;
///
/// /// Waits for ever.
/// #[derive(Leaf)]
/// struct Mine;
///
/// impl Task<ArenaHost> for Mine {
///     type State = ();
///
///     fn tick(&self, _: &mut (), _: &mut Context<ArenaHost>) -> Status {
///         Status::Running
///     }
/// }
///
/// fn main() -> std::process::ExitCode {
///     sortie_arena::game()
///         .with_leaves(|| sortie_drones::leaves().task::<Mine>())
///         .with_folder("trees")
///         .main()
/// }
/// ```
pub fn game() -> Game<Battle> {
    let tools = ScenarioTools { check: Scenario::check, fields: form::fields, template: form::template };
    Game::new()
        .with_name("the arena")
        .with_files(sortie_trees::sources())
        .with_default_scenario(sortie_trees::DEFAULT_SCENARIO)
        .with_scenario_tools(tools)
        .with_formats(formats::BattleFormats)
}

/// An [`Arena`] as the tools run it. Start one through [`game`].
#[derive(Debug)]
pub struct Battle {
    arena: Arena,
    appearance: Appearance,
    /// The scenario's ships, squadrons and swarms. A battle that was resumed from a file has none.
    records: Vec<Record>,
    /// Whether the editor's user has given an order. Until then, the view leaves out missions and goals.
    has_orders: bool,
}

struct Saved {
    snapshot: Snapshot,
    has_orders: bool,
}

impl Battle {
    fn new(arena: Arena, records: Vec<Record>) -> Self {
        Self { appearance: Appearance::of(&arena), arena, records, has_orders: false }
    }

    /// Returns the arena.
    pub fn arena(&self) -> &Arena {
        &self.arena
    }

    /// Returns the ship that `subject` stands for, whether or not it is in the game.
    fn ship(&self, subject: Subject) -> Option<&Body> {
        let Subject::Thing(id) = subject else { return None };
        self.arena.body(BodyId(id)).filter(|body| body.is_ship())
    }

    /// Returns a body's name, such as "blue fighter #12".
    fn name_of(&self, body: &Body) -> String {
        drawing::name_of(&self.arena, body)
    }
}

/// A body is known by its id and not by its agent, because a ship loses its agent when it leaves the game.
fn subject_of(id: BodyId) -> Subject {
    Subject::Thing(id.0)
}

impl Simulation for Battle {
    type Host = ArenaHost;
    type Scenario = ScenarioFile;

    fn leaves() -> Leaves<ArenaHost> {
        sortie_drones::leaves()
    }

    fn start(file: &ScenarioFile, setup: &Setup<ArenaHost>) -> GameResult<Self> {
        // The file is read again, so that a mistake such as an unknown class is reported at its place.
        let scenario = Scenario::read(setup.file())?;
        setup.warn(scenario.warnings());
        setup.warn(&scenario.unknown_classes_in(setup.trees()));
        let options = Options { threads: setup.threads(), ..Options::default() };
        let options = options.with_seed(setup.seed()).with_seconds(setup.seconds());
        let tree_for = |team: &str, tree: &str| setup.tree_for(team, tree);
        let arena = Arena::start(&scenario, setup.trees(), &options, setup.leaves(), tree_for);
        Ok(Self::new(arena.map_err(for_tools)?, crews::records(file)))
    }

    /// The arena knows the length of its step, which [`describe`](Self::describe) has told the tools.
    fn step(&mut self, _dt: f32) -> GameResult {
        self.arena.step();
        if self.arena.engine().wants_marks() {
            for mark in marks::of_last_step(&self.arena) {
                self.arena.engine_mut().mark(|| mark);
            }
        }
        Ok(())
    }

    fn engine(&mut self) -> &mut Engine<ArenaHost> {
        self.arena.engine_mut()
    }

    fn describe(file: &ScenarioFile) -> Description {
        let clock =
            Description::default().with_seed(file.seed).with_seconds(*file.seconds).with_step(file.step);
        let teams = crews::trees_by_team(file).into_iter();
        teams.fold(clock, |description, (team, trees)| description.with_side_on(team, trees))
    }

    fn is_over(&self) -> bool {
        // The first test is cheap, and saves a pass over the bodies in each step.
        self.arena.is_over() && self.arena.world.is_decided()
    }

    fn metrics(&self) -> Vec<Metric> {
        metrics::of(&self.arena)
    }

    fn draw(&self, drawing: &mut Drawing) {
        self.draw_bodies(drawing);
        if !drawing.is_bodies_only() {
            self.draw_projectiles(drawing);
            self.draw_intent(drawing);
            self.draw_legend(drawing);
        }
    }

    fn save(&self) -> Option<Save> {
        let snapshot = self.arena.snapshot();
        let bytes = snapshot.bytes_in_memory();
        Some(Save::of_value(Saved { snapshot, has_orders: self.has_orders }, bytes))
    }

    fn restore(&mut self, save: &Save) -> GameResult {
        let Saved { snapshot, has_orders } = save.value()?;
        // The engine has the trees that were saved, so the report has nothing to say.
        _ = self.arena.restore(snapshot)?;
        self.has_orders = *has_orders;
        Ok(())
    }

    fn orders(&self, orders: &mut Orders<Self>) {
        self.offer_orders(orders);
    }

    fn gauges(&self, gauges: &mut Gauges<Self>) {
        self.show_gauges(gauges);
    }

    fn assignments(&self, subject: Subject, tree: &str) -> Vec<Assignment> {
        self.ship(subject).map_or_else(Vec::new, |ship| self.assignments_of(ship, tree))
    }
}

/// Converts an error to the tools' own, which they show as it is. They take any other for a failure of the
/// game.
fn for_tools(error: Error) -> sortie_sim::Error {
    match error {
        Error::Files(problems) => sortie_sim::Error::Files(problems),
        Error::OutOfRange { .. } => sortie_sim::Error::OutOfRange(error.to_string()),
        _ => sortie_sim::Error::Refused(error.to_string()),
    }
}
