//! Completes the names that a file of tests takes from the game and from the tree under test.

use super::wanted::Typed;
use sortie_language::view::{Node, Section, Tree, each_value};

impl<'a> Typed<'a> {
    /// Returns the possible keys of the map `field` at the cursor, each with its doc.
    pub(super) fn keys_in_test(self, field: &str) -> Vec<(&'a str, String)> {
        let vocabulary = self.assistant.vocabulary;
        let declared = |sections: &[Section]| {
            let mut names = Vec::new();
            for (tree, section) in sections.iter().filter_map(|&section| Some((self.tested()?, section))) {
                names.extend(tree.declared(section).map(|(name, _)| (name, tree.comment_on(section, name))));
            }
            names
        };
        match field {
            _ if self.source.kind() != Some("Tests") => Vec::new(),
            "args" => declared(&[Section::Params, Section::Vars]),
            "vars" => declared(&[Section::Vars, Section::Shared]),
            "set" => {
                let facts = vocabulary.facts().iter().map(|fact| (fact.name.as_str(), fact.doc.clone()));
                declared(&[Section::Vars, Section::Shared]).into_iter().chain(facts).collect()
            }
            "send" => {
                let of_game =
                    vocabulary.events().iter().map(|event| (event.name.as_str(), event.doc.clone()));
                declared(&[Section::Events]).into_iter().chain(of_game).collect()
            }
            _ => {
                // The remaining maps script leaves, and are named after the kind of leaf, such as `conditions`.
                let leaves = vocabulary.own_nodes().filter(|node| node.kind.is_leaf());
                let scripted = leaves.filter(|leaf| field == "script" || format!("{}s", leaf.kind) == field);
                let nodes = self.tested_nodes().into_iter().filter(|_| field == "script");
                scripted.map(|leaf| (leaf.name.as_str(), leaf.doc.clone())).chain(nodes).collect()
            }
        }
    }

    /// Returns the names by which a test can refer to its tree's nodes, each with the node's type. Named nodes come
    /// first.
    pub(super) fn tested_nodes(self) -> Vec<(&'a str, String)> {
        let mut nodes = Vec::new();
        self.tested().into_iter().for_each(|tree| tree.walk(&mut |_, node| nodes.push(node)));
        nodes.sort_by_key(|node| node.name().is_none());
        let label = |node: Node<'a>| node.name().or(node.called_tree()).unwrap_or(node.type_name());
        nodes.into_iter().map(|node| (label(node), node.type_name().to_owned())).collect()
    }

    /// Returns the tree of the test that the cursor is in.
    fn tested(self) -> Option<Tree<'a>> {
        let mut name = None;
        each_value(&self.source.recovered_syntax().root, &mut |value| {
            let test = value.as_call().filter(|_| value.span.start <= self.offset);
            name = test.and_then(|test| test.field("tree")?.as_text()).or(name);
        });
        Tree::recovered(self.assistant.sources.get(name?)?, self.assistant.vocabulary)
    }
}
