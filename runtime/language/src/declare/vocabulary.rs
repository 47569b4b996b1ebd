//! All that a game's trees may name.

use std::collections::BTreeMap;

use super::{Declaration, NodeKind, Rules, SettingDeclaration, SettingType};

/// One type of node, as the checker knows it.
#[derive(Clone, Debug)]
pub struct NodeType {
    /// What tools show of it.
    pub declaration: Declaration,
    /// What else must hold of it.
    pub rules: Rules,
}

/// Equal if declared alike: rules are code, and do not go through a manifest.
impl PartialEq for NodeType {
    fn eq(&self, other: &Self) -> bool {
        self.declaration == other.declaration
    }
}

/// The nodes that trees may use. By default that is `Subtree`, which is part of the language; the
/// engine adds the other built-in nodes, and a game its own.
#[derive(Clone, Debug, PartialEq)]
pub struct Vocabulary {
    pub(crate) nodes: BTreeMap<String, NodeType>,
}

impl Default for Vocabulary {
    fn default() -> Self {
        let tree = SettingDeclaration::new("tree", SettingType::TreeName)
            .with_doc("The tree's path in the tree folder, without `.ron`.");
        let args = SettingDeclaration::new("args", SettingType::Args).with_default("{}").with_doc(
            "Constants for its params and vars, or `Var(..)` to tie one of its vars to the caller's.",
        );
        let declaration =
            Declaration { group: "Basics".into(), ..Declaration::new("Subtree", NodeKind::Subtree) }
                .with_doc("Stands for the root of another tree, which sees only its own params and vars.")
                .with_setting(tree)
                .with_setting(args);
        let subtree = NodeType { declaration, rules: Rules { is_built_in: true, ..Rules::default() } };
        Self { nodes: [("Subtree".to_owned(), subtree)].into() }
    }
}

impl Vocabulary {
    /// The node of this name.
    pub fn node(&self, name: &str) -> Option<&NodeType> {
        self.nodes.get(name)
    }

    /// The declaration of the node of this name.
    pub fn get(&self, name: &str) -> Option<&Declaration> {
        self.node(name).map(|node| &node.declaration)
    }

    /// Every node, in order of name.
    pub fn nodes(&self) -> impl Iterator<Item = &Declaration> + Clone {
        self.nodes.values().map(|node| &node.declaration)
    }

    /// The nodes that are not built in, in order of name.
    pub fn own_nodes(&self) -> impl Iterator<Item = &Declaration> + Clone {
        self.nodes.values().filter(|node| !node.rules.is_built_in).map(|node| &node.declaration)
    }
}
