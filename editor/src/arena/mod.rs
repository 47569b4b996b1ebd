//! The arena as a [`Plugin`]. No other module of the editor depends on the arena, the drones or the stock files.

mod battle;
pub(crate) mod compare;
mod form;
mod stock;

use sortie::{Problem, Sources};
use sortie_arena::Scenario;

use self::battle::Battle;
use crate::plugin::Plugin;

pub(crate) const PLUGIN: Plugin = Plugin {
    manifest: stock::manifest,
    files: stock::files,
    check: check_scenarios,
    file_types: || vec![Scenario::file_type()],
    fields_of: form::fields_of,
    start: |files| Some(Box::new(Battle::new(files))),
};

fn check_scenarios(files: &Sources) -> Vec<Problem> {
    let scenarios = files.iter().filter(|file| Scenario::is_scenario(file));
    scenarios.flat_map(|scenario| Scenario::check(scenario, files)).collect()
}
