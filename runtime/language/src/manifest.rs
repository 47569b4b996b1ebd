//! A game's vocabulary as a file.

use ron::extensions::Extensions;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::check::DeclarationError;
use crate::declare::{
    Declaration, EnumDeclaration, EventDeclaration, FactDeclaration, Rules, SettingType, Vocabulary,
};
use crate::syntax::{ExprKind, Span};
use crate::{Problem, Problems, Source, check};

/// Each version only adds to the last, so one reader serves all. Version 1 has only leaves, and version 2 lacks
/// the scenario, enums, list facts, and the words of events and of facts' arguments.
const VERSION: u32 = 3;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Manifest", deny_unknown_fields)]
struct ManifestFile {
    version: u32,
    nodes: Vec<Declaration>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    facts: Vec<FactDeclaration>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    events: Vec<EventDeclaration>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    enums: Vec<EnumDeclaration>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    scenario: Option<SettingType>,
}

impl Vocabulary {
    /// Writes the game's nodes, facts, events, enums and scenario type as a manifest in RON. Built-in nodes and
    /// sketches are left out.
    pub fn to_ron(&self) -> String {
        if let Some(game) = &self.unsketched {
            return game.to_ron();
        }
        let nodes: Vec<Declaration> = self.own_nodes().cloned().collect();
        let (facts, events, enums) = (self.facts.clone(), self.events.clone(), self.enums.clone());
        let style = ron::ser::PrettyConfig::new().struct_names(true).depth_limit(4).new_line("\n");
        let options = ron::Options::default()
            .with_default_extension(Extensions::IMPLICIT_SOME)
            .without_recursion_limit();
        let file =
            ManifestFile { version: VERSION, nodes, facts, events, enums, scenario: self.scenario.clone() };
        let text = options.to_string_pretty(&file, style);
        text.expect("declarations are plain data") + "\n"
    }

    /// Adds the declarations from a manifest that [`to_ron`](Self::to_ron) wrote.
    ///
    /// # Errors
    /// If the file is not a manifest, is damaged, or comes from a newer release.
    pub fn with_ron(mut self, source: &Source) -> Result<Self, Problems> {
        let root = &source.whole_syntax()?.root;
        let Some(call) = root.as_call().filter(|call| call.name() == Some("Manifest")) else {
            let problem = Problem::error(source, root.span, "expected `Manifest(..)`");
            return Err(problem
                .with_help("a game writes its manifest with `leaves.manifest().to_ron()`")
                .into());
        };
        check::refuse_newer(source, call, f64::from(VERSION))?;
        let file: ManifestFile = read_value(source, root.span)?;
        let mut problems = Vec::new();
        let mut report = |field: &str, results: Vec<Result<(), DeclarationError>>| {
            let Some(ExprKind::List(entries)) = call.field(field).map(|list| &list.kind) else { return };
            let errors =
                std::iter::zip(results, entries).filter_map(|(result, entry)| Some((result.err()?, entry)));
            problems.extend(errors.map(|(error, entry)| Problem::error(source, entry.span, error.0)));
        };
        report("nodes", file.nodes.into_iter().map(|node| self.add(node, Rules::default())).collect());
        report("facts", file.facts.into_iter().map(|fact| self.add_fact(fact)).collect());
        report("events", file.events.into_iter().map(|event| self.add_event(event)).collect());
        file.enums.into_iter().for_each(|declared| self.add_enum(declared));
        if let Some(Err(error)) = file.scenario.map(|takes| self.set_scenario(takes)) {
            let span = call.field("scenario").map_or(root.span, |written| written.span);
            problems.push(Problem::error(source, span, error.0));
        }
        if problems.is_empty() { Ok(self) } else { Err(problems.into_iter().collect()) }
    }
}

/// Reads the declarations that are written at `span`.
pub(crate) fn read_value<T: DeserializeOwned>(source: &Source, span: Span) -> Result<T, Problems> {
    let text = &source.text()[span.range()];
    let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
    options.from_str(text).map_err(|error| {
        let at = span.start + offset_of(text, error.span.start);
        Problem::error(source, Span::new(at, at), error.code.to_string()).into()
    })
}

fn offset_of(text: &str, position: ron::error::Position) -> usize {
    let line: usize = text.split_inclusive('\n').take(position.line.saturating_sub(1)).map(str::len).sum();
    line + text[line..].chars().take(position.col.saturating_sub(1)).map(char::len_utf8).sum::<usize>()
}
