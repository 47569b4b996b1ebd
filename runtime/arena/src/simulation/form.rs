//! What the editor needs to write scenarios: the fields of its form, and the text of a new file.

use std::collections::BTreeSet;

use sortie::{Setting, SettingDeclaration, SettingType, Source, Sources};
use sortie_language::syntax::{Expr, ExprKind, quote};

use crate::class::Class;
use crate::{Scenario, ScenarioFile};

/// Returns a small battle, in which blue flies `tree`.
pub(super) fn template(tree: Option<&str>) -> String {
    let tree = quote(tree.unwrap_or("fighter"));
    format!(
        r#"Scenario(
    version: 1, seconds: 90,
    squadrons: [
        Squadron(team: "blue", class: "fighter", tree: {tree}, at: (-800, 0, 0), goal: (0, 0, 0),
                 speed: 60, flight_size: 5, scatter: 150),
        Squadron(team: "red", class: "fighter", tree: "fighter", at: (800, 0, 0), goal: (0, 0, 0),
                 speed: 60, flight_size: 5, scatter: 150),
    ],
)
"#
    )
}

/// Returns a scenario's fields, with the names that each of its strings may hold.
pub(super) fn fields(file: &Source, files: &Sources) -> Option<Vec<SettingDeclaration>> {
    let file_type = Scenario::is_scenario(file).then(ScenarioFile::setting_type)?;
    let SettingType::Record { mut fields, .. } = file_type else { return None };
    let root = file.syntax().ok()?.root.as_call()?;
    let written = |lists: &[&str], field: &str| -> Vec<String> {
        let records = lists.iter().flat_map(|list| match root.field(list).map(|list| &list.kind) {
            Some(ExprKind::List(records)) => records.as_slice(),
            _ => &[],
        });
        let values = records.filter_map(|record| record.as_call()?.field(field));
        let values = values.map(|value| value.unwrap_call("Some").unwrap_or(value));
        values.filter_map(Expr::as_text).map(str::to_owned).collect()
    };
    let mut classes: Vec<String> = Class::stock().into_iter().map(|class| class.name).collect();
    let own: Vec<String> =
        written(&["classes"], "name").into_iter().filter(|name| !classes.contains(name)).collect();
    classes.extend(own);
    let ships = ["squadrons", "ships", "swarms", "wings"];
    let mut teams = written(&ships, "team");
    let mut seen = BTreeSet::new();
    teams.retain(|team| seen.insert(team.clone()));
    let names = Names {
        classes,
        ships: written(&ships, "name"),
        teams,
        tree: written(&ships, "tree")
            .into_iter()
            .next()
            .or(files.trees().next().map(|tree| tree.name().to_owned())),
    };
    fields.retain(|field| field.name != "version");
    fields.iter_mut().for_each(|field| names.narrow(field));
    Some(fields)
}

struct Names {
    classes: Vec<String>,
    ships: Vec<String>,
    teams: Vec<String>,
    /// The tree that a new ship starts with.
    tree: Option<String>,
}

impl Names {
    /// A symbol must be one of its words. For other strings the first word is only the value to start with.
    fn narrow(&self, field: &mut SettingDeclaration) {
        let mut takes = &mut field.takes;
        while let SettingType::Optional(inner) | SettingType::List(inner) = takes {
            takes = &mut **inner;
        }
        match (field.name.as_str(), takes) {
            (_, SettingType::Record { fields, .. }) => fields.iter_mut().for_each(|field| self.narrow(field)),
            ("tree", takes) => {
                (*takes, field.words) = (SettingType::TreeName, Vec::from_iter(self.tree.clone()))
            }
            ("class" | "like", takes) => (*takes, field.words) = (SettingType::Symbol, self.classes.clone()),
            ("mission" | "ship" | "members", takes @ SettingType::Text) => {
                (*takes, field.words) = (SettingType::Symbol, self.ships.clone());
            }
            ("allies", takes) => (*takes, field.words) = (SettingType::Symbol, self.teams.clone()),
            ("team", _) => field.words = vec![self.teams.first().map_or("blue", String::as_str).to_owned()],
            _ => {}
        }
    }
}
