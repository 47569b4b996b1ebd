//! What the project knows of scenarios: their check, their fields, and the text of a new one.
//!
//! A game in this process may bring its own tools for these. Otherwise they follow the manifest's scenario
//! type.

use sortie::{Problem, SettingDeclaration, SettingType, Source};
use sortie_ide::edit::{identifier, placeholder_of_type};
use sortie_language::syntax::quote;
use sortie_language::view::Tree;
use sortie_sim::{AnyGame, ScenarioTools};

use super::Project;

pub(crate) fn is_scenario(file: &Source) -> bool {
    file.kind() == Some("Scenario")
}

impl Project {
    /// Returns the game in this process, if the project's files are for it.
    fn suited_game(&self) -> Option<&AnyGame> {
        self.game.as_ref().filter(|game| game.suits(&self.manifest))
    }

    fn scenario_tools(&self) -> Option<ScenarioTools> {
        self.suited_game()?.scenario_tools()
    }

    pub(crate) fn scenario_type(&self) -> Option<&SettingType> {
        let manifest = self.suited_game().map_or(&self.manifest, |game| &game.info().manifest);
        manifest.vocabulary().scenario.as_ref()
    }

    fn declared_fields(&self) -> &[SettingDeclaration] {
        match self.scenario_type() {
            Some(SettingType::Record { fields, .. }) => fields,
            _ => &[],
        }
    }

    /// Returns true if the game's scenarios have anything to set.
    pub(crate) fn takes_scenarios(&self) -> bool {
        self.scenario_tools().is_some() || !self.declared_fields().is_empty()
    }

    pub(super) fn scenario_problems(&self) -> Vec<Problem> {
        let check = |file| AnyGame::check_scenario(self.game.as_ref(), &self.manifest, file, &self.resolved);
        self.resolved.iter().filter(|file| is_scenario(file)).flat_map(check).collect()
    }

    /// Returns the fields for the form of the file `name`, or `None` unless it is a scenario that parses.
    pub(crate) fn scenario_fields(&self, name: &str) -> Option<Vec<SettingDeclaration>> {
        let file = self.sources.get(name).filter(|file| is_scenario(file) && file.syntax().is_ok())?;
        match self.scenario_tools() {
            Some(tools) => (tools.fields)(file, &self.sources),
            None => self.takes_scenarios().then(|| self.declared_fields().to_vec()),
        }
    }

    /// Returns the text of a new scenario. Agents that need a tree are given `tree`.
    pub(crate) fn scenario_template(&self, tree: Option<&str>) -> String {
        if let Some(tools) = self.scenario_tools() {
            return (tools.template)(tree);
        }
        let empty = Source::new("scenario", "Scenario()");
        let record = Tree::of_any_record(&empty, self.manifest.vocabulary());
        let line = |field: &SettingDeclaration| {
            let value = match (&field.default, &field.takes, tree) {
                (Some(default), ..) => default.clone(),
                (None, SettingType::TreeName, Some(tree)) => quote(tree),
                (None, takes, _) => placeholder_of_type(takes, field.bounds, record?),
            };
            Some(format!("    {}: {value},\n", identifier(&field.name)))
        };
        format!("Scenario(\n{})\n", self.declared_fields().iter().filter_map(line).collect::<String>())
    }
}
