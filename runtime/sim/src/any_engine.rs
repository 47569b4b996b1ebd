//! An engine whose host is not known, so that the tools are compiled once and not for each game.

use std::path::Path;
use std::sync::Arc;

use sortie::draw::{Drawing, Mark};
use sortie::recording::RecordOptions;
use sortie::tools::link::{PlaceCensus, Watched, toggle_breakpoint};
use sortie::tools::{AgentInput, Force};
use sortie::{
    AgentId, Breakpoint, Census, Engine, Error, Fault, Host, Outline, Place, Problems, Report, Sources, Trace,
};

/// Declares [`AnyEngine`] and implements it, so that each signature is written once.
macro_rules! any_engine {
    ($(fn $name:ident($($parameter:tt)*) $(-> $result:ty)? $body:block)*) => {
        /// The methods of an [`Engine`] that tools need. Each does what the engine's method of that name does.
        #[allow(missing_docs, reason = "they are documented on `Engine`")]
        pub trait AnyEngine {
            $(fn $name($($parameter)*) $(-> $result)?;)*
        }

        impl<H: Host> AnyEngine for Engine<H> {
            $(fn $name($($parameter)*) $(-> $result)? $body)*
        }
    };
}

any_engine! {
    fn load(&mut self, sources: &Sources) -> Report { Engine::load(self, sources) }
    fn watch(&mut self, folder: &Path) -> Result<Report, Error> { Engine::watch(self, folder) }
    fn update(&mut self) -> Option<Report> { Engine::update(self) }
    fn trees(&self) -> &Sources { Engine::trees(self) }
    fn problems(&self) -> &Problems { Engine::problems(self) }
    fn faults(&self) -> Vec<Fault> { Engine::faults(self).cloned().collect() }

    fn agents(&self) -> Vec<AgentId> { Engine::agents(self).collect() }
    fn agents_at(&self, place: &Place) -> Vec<AgentId> { Engine::agents_at(self, place) }
    fn name(&self, agent: AgentId) -> Option<&str> { Engine::name(self, agent) }
    fn entity_of(&self, agent: AgentId) -> Option<sortie::EntityId> { Engine::entity_of(self, agent) }
    fn set_name(&mut self, agent: AgentId, name: &str) { Engine::set_name(self, agent, name) }
    fn outline(&self, agent: AgentId) -> Option<&Arc<Outline>> { Engine::outline(self, agent) }
    fn running_nodes(&self, agent: AgentId) -> Vec<usize> { Engine::running_nodes(self, agent).collect() }
    fn watched(&self, agent: AgentId) -> Option<Watched> { Watched::of(self, agent) }
    fn checksum(&self, agent: AgentId) -> Option<u64> { Engine::checksum(self, agent) }
    fn tell(&mut self, agent: AgentId, input: &AgentInput) -> Result<(), Error> { input.apply(self, agent) }

    fn observe(&mut self, agent: Option<AgentId>) { Engine::observe(self, agent) }
    fn poll_facts(&mut self) { Engine::poll_facts(self) }
    fn forces(&self, agent: AgentId) -> &[Force] { Engine::forces(self, agent) }
    fn set_forces(&mut self, agent: AgentId, forces: &[Force]) { Engine::set_forces(self, agent, forces.to_vec()) }
    fn take_traces(&mut self) -> Vec<Trace> { Engine::take_traces(self).collect() }
    fn take_marks(&mut self) -> Vec<Mark> { Engine::take_marks(self) }
    fn breakpoints(&self) -> &[Breakpoint] { Engine::breakpoints(self) }
    fn set_breakpoints(&mut self, breakpoints: Vec<Breakpoint>) { Engine::set_breakpoints(self, breakpoints) }
    fn toggle_breakpoint(&mut self, breakpoint: Breakpoint) { toggle_breakpoint(self, breakpoint) }
    fn set_profiling(&mut self, is_on: bool) { Engine::set_profiling(self, is_on) }
    fn census(&self) -> Vec<Census> { Engine::census(self) }
    fn place_census(&self) -> PlaceCensus { PlaceCensus::of(self) }

    fn record(&mut self, options: RecordOptions) -> Result<(), Error> { Engine::record(self, options) }
    fn stop_recording(&mut self) -> Result<(), Error> { Engine::stop_recording(self) }
    fn begin_frame(&mut self, time: f64, dt: f64) { Engine::begin_frame(self, time, dt) }
    fn wants_drawing(&self) -> bool { Engine::wants_drawing(self) }
    fn draw(&mut self, drawing: Drawing) { Engine::draw(self, |empty| *empty = drawing) }
}
