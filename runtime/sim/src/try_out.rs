//! A tree that is played by hand, as a simulation with no game in it.
//!
//! The leaves are the dry run's stand-ins, and the facts are whatever the user has set. A leaf's result is chosen by
//! [forcing](sortie::tools::Force) it, as in any other game. So the timeline, Why and tests need nothing special.

use sortie::tools::{DryHost, DryWorld, hand_played};
use sortie::{AgentId, AgentOptions, Engine, EntityId, Leaves, Manifest, Setting, Source, Value};
use sortie_language::check::Contents;
use sortie_language::expression::check_word;
use sortie_language::syntax::quote;

use crate::controls::Action;
use crate::{AnyGame, Description, Game, GameResult, Setup, Simulation};

/// The length of a step, which is also the default `dt` of a tree test.
const STEP_SECONDS: f64 = 0.1;

/// A few agents on one tree, in one group, each with facts of its own.
pub struct TryOut {
    engine: Engine<DryHost>,
    agents: Vec<(AgentId, DryWorld)>,
}

/// Who takes part in a try-out.
#[derive(Setting)]
pub struct Players {
    tree: String,
    #[setting(min = 1, max = TryOut::MOST_AGENTS)]
    agents: u32,
}

impl TryOut {
    /// More agents than this could not be played by hand.
    pub const MOST_AGENTS: u32 = 8;

    /// Returns the game that stands in for the one of `manifest`.
    pub fn game(manifest: &Manifest) -> AnyGame {
        let manifest = manifest.clone();
        Game::<Self>::new().with_name("Try it").with_leaves(move || hand_played(&manifest)).into()
    }

    /// Returns the scenario in which `agents` agents run `tree`. No file can have its name.
    pub fn scenario(tree: &str, agents: u32) -> Source {
        Source::new("<try it>", format!("Scenario(tree: {}, agents: {agents})", quote(tree)))
    }

    /// Returns what each fact gives for `agent`, by label.
    pub(crate) fn facts(&self, agent: AgentId) -> Vec<(String, Vec<Value>)> {
        let vocabulary = self.engine.leaves().manifest().vocabulary();
        let world = self.agents.iter().find(|(id, _)| *id == agent);
        let of_world = |(_, world): &(AgentId, DryWorld)| {
            let indices = 0..vocabulary.facts().len();
            indices.map(|index| (vocabulary.fact_label(index), world.fact(index).to_vec())).collect()
        };
        world.map(of_world).unwrap_or_default()
    }

    /// Returns the change that makes the fact `label` give `values`: one value, or the items of a list.
    pub(crate) fn setting_fact(agent: AgentId, label: String, values: Vec<Value>) -> Action {
        let report = match values[..] {
            [value] => format!("set {label} to {value}"),
            _ => format!("changed {label}"),
        };
        Action::new(report, move |game: &mut Self| {
            let vocabulary = game.engine.leaves().manifest().vocabulary();
            let (index, fact) = vocabulary.fact(&label).ok_or("there is no such fact")?;
            let fits =
                |&value: &Value| value.value_type() == fact.gives && check_word(&fact.words, value).is_ok();
            let contents = match values[..] {
                _ if !values.iter().all(fits) => return Err("the fact cannot give that".into()),
                _ if fact.is_list => Contents::List { holds: fact.gives, items: values.as_slice().into() },
                [value] => Contents::Value(value),
                _ => return Err("the fact gives one value".into()),
            };
            let (_, world) =
                game.agents.iter_mut().find(|(id, _)| *id == agent).ok_or("there is no such agent")?;
            world.set_fact(index, contents);
            Ok(())
        })
    }
}

impl Simulation for TryOut {
    type Host = DryHost;
    type Scenario = Players;

    fn leaves() -> Leaves<DryHost> {
        Leaves::new()
    }

    fn start(Players { tree, agents: count }: &Players, setup: &Setup<DryHost>) -> GameResult<Self> {
        let (mut engine, mut agents) = (setup.engine(), Vec::new());
        for nth in 1..=*count {
            let id =
                engine.spawn_with(tree.as_str(), &AgentOptions::new().with_entity(EntityId(nth.into())))?;
            engine.set_name(id, if *count == 1 { tree.clone() } else { format!("{tree} {nth}") });
            agents.push((id, DryWorld::new(engine.leaves().manifest())));
        }
        Ok(Self { engine, agents })
    }

    fn step(&mut self, _: f32) -> GameResult {
        for (id, world) in &self.agents {
            // An `f32` of 0.1 is a little long, and timers must end on the same tick as in a test.
            self.engine.tick(*id, (), world, STEP_SECONDS);
        }
        Ok(())
    }

    fn engine(&mut self) -> &mut Engine<DryHost> {
        &mut self.engine
    }

    fn describe(_: &Players) -> Description {
        Description::default().with_step(STEP_SECONDS).with_seconds(1e6)
    }
}
