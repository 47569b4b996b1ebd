//! All that a game's trees may name.

use std::collections::BTreeMap;

use super::{
    Declaration, EnumDeclaration, EventDeclaration, FactDeclaration, NodeKind, Rules, SettingDeclaration,
    SettingType,
};

/// One type of node, as the checker knows it.
#[derive(Clone, Debug)]
pub struct NodeType {
    /// The node's name, docs and settings.
    pub declaration: Declaration,
    /// The extra checks for the node.
    pub rules: Rules,
}

/// Compares only the declarations, because rules are code and are not stored in a manifest.
impl PartialEq for NodeType {
    fn eq(&self, other: &Self) -> bool {
        self.declaration == other.declaration
    }
}

/// The nodes, facts and events that trees may use. The default has only `Subtree`, which is part of the language.
/// The engine adds the other built-in nodes, and a game adds its own.
#[derive(Clone, Debug, PartialEq)]
pub struct Vocabulary {
    pub(crate) nodes: BTreeMap<String, NodeType>,
    /// Maps each former name of a node to its current name.
    pub(crate) renamed: BTreeMap<String, String>,
    pub(crate) facts: Vec<FactDeclaration>,
    pub(crate) events: Vec<EventDeclaration>,
    pub(crate) enums: Vec<EnumDeclaration>,
    /// The record that the game's scenario files hold, if the game is a simulation.
    pub scenario: Option<SettingType>,
    /// The vocabulary as the game declares it, if [sketches](crate::sketches) have been added.
    pub(crate) unsketched: Option<std::sync::Arc<Self>>,
}

impl Default for Vocabulary {
    fn default() -> Self {
        let tree = SettingDeclaration::new("tree", SettingType::TreeName)
            .with_doc("The tree's path in the tree folder, without `.ron`.");
        let args = SettingDeclaration::new("args", SettingType::Args).with_default("{}").with_doc(
            "Constants for its params and vars; `Var(..)` to tie one of its vars to the caller's; or `Expr(..)` to assign one at each start.",
        );
        let declaration =
            Declaration { group: "Basics".into(), ..Declaration::new("Subtree", NodeKind::Subtree) }
                .with_doc("Stands for the root of another tree, which sees only its own params and vars.")
                .with_setting(tree)
                .with_setting(args);
        let subtree = NodeType { declaration, rules: Rules { is_built_in: true, ..Rules::default() } };
        Self {
            nodes: [("Subtree".to_owned(), subtree)].into(),
            renamed: BTreeMap::new(),
            facts: Vec::new(),
            events: Vec::new(),
            enums: Vec::new(),
            scenario: None,
            unsketched: None,
        }
    }
}

impl Vocabulary {
    /// Returns the node type that a tree means by `name`. A game's node hides a built-in node, even by a former
    /// name. Use [`get`](Self::get) if you need only the declaration.
    pub fn node(&self, name: &str) -> Option<&NodeType> {
        let named = self.nodes.get(name);
        let renamed = || self.renamed.get(name).and_then(|now| self.nodes.get(now));
        named.filter(|node| !node.rules.is_built_in).or_else(renamed).or(named)
    }

    /// Returns the game's facts, each at its index.
    pub fn facts(&self) -> &[FactDeclaration] {
        &self.facts
    }

    /// Returns the facts of this name, which differ in their arguments, each with its index.
    pub fn facts_named(&self, name: &str) -> impl Iterator<Item = (usize, &FactDeclaration)> {
        self.facts.iter().enumerate().filter(move |(_, fact)| fact.name == name)
    }

    /// Returns the fact that has this [label](Self::fact_label), and its index. A bare name finds the fact of that
    /// name with the fewest arguments.
    pub fn fact(&self, label: &str) -> Option<(usize, &FactDeclaration)> {
        match label.split_once('(') {
            Some((name, _)) => self.facts_named(name).find(|(_, fact)| fact.signature() == label),
            None => self.facts_named(label).min_by_key(|(_, fact)| fact.takes.len()),
        }
    }

    /// Returns what traces and tests call the fact at `index`: its name, or its signature if the name alone finds
    /// another fact.
    pub fn fact_label(&self, index: usize) -> String {
        let fact = &self.facts[index];
        if self.fact(&fact.name).is_some_and(|(found, _)| found == index) {
            fact.name.clone()
        } else {
            fact.signature()
        }
    }

    /// Returns the game's events, each at its index.
    pub fn events(&self) -> &[EventDeclaration] {
        &self.events
    }

    /// Returns the event of this name, and its index.
    pub fn event(&self, name: &str) -> Option<(usize, &EventDeclaration)> {
        self.events.iter().enumerate().find(|(_, event)| event.name == name)
    }

    /// Returns the enums that the game's nodes, facts and events use, and any others that it has added.
    pub fn enums(&self) -> &[EnumDeclaration] {
        &self.enums
    }

    /// Returns the enums of this name. Enums from different modules may share a name.
    pub fn enums_named(&self, name: &str) -> impl Iterator<Item = &EnumDeclaration> {
        self.enums.iter().filter(move |known| known.name == name)
    }

    /// Returns the declaration of the node of this name.
    pub fn get(&self, name: &str) -> Option<&Declaration> {
        self.node(name).map(|node| &node.declaration)
    }

    /// Returns every node, in order of name.
    pub fn nodes(&self) -> impl Iterator<Item = &Declaration> + Clone {
        self.nodes.values().map(|node| &node.declaration)
    }

    /// Returns the nodes that are not built in, in order of name.
    pub fn own_nodes(&self) -> impl Iterator<Item = &Declaration> + Clone {
        self.nodes.values().filter(|node| !node.rules.is_built_in).map(|node| &node.declaration)
    }
}
