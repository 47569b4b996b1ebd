//! The names that a file of tests takes from the game and from the tree under test.

use super::wanted::Typed;
use crate::view::{Node, Section, Tree, each_value};

impl<'a> Typed<'a> {
    /// The keys for the map `field` at the cursor, each with its doc.
    pub(super) fn keys_in_test(self, field: &str) -> Vec<(&'a str, String)> {
        let vocabulary = self.assistant.vocabulary;
        let declared = |sections: [Section; 2]| {
            let mut names = Vec::new();
            for (tree, section) in sections.into_iter().filter_map(|section| Some((self.tested()?, section)))
            {
                names.extend(tree.declared(section).map(|(name, _)| (name, tree.comment_on(section, name))));
            }
            names
        };
        match field {
            _ if self.source.kind() != Some("Tests") => Vec::new(),
            "args" => declared([Section::Params, Section::Vars]),
            "vars" => declared([Section::Vars, Section::Shared]),
            "set" => {
                let facts = vocabulary.facts().iter().map(|fact| (fact.name.as_str(), fact.doc.clone()));
                declared([Section::Vars, Section::Shared]).into_iter().chain(facts).collect()
            }
            "send" => {
                vocabulary.events().iter().map(|event| (event.name.as_str(), event.doc.clone())).collect()
            }
            _ => {
                // The other maps of leaves are named for their kind, such as `conditions`.
                let leaves = vocabulary.own_nodes().filter(|node| node.kind.is_leaf());
                let scripted = leaves.filter(|leaf| field == "script" || format!("{}s", leaf.kind) == field);
                let nodes = self.tested_nodes().into_iter().filter(|_| field == "script");
                scripted.map(|leaf| (leaf.name.as_str(), leaf.doc.clone())).chain(nodes).collect()
            }
        }
    }

    /// What a test can call the nodes of its tree, each with its type. Those with a name come first.
    pub(super) fn tested_nodes(self) -> Vec<(&'a str, String)> {
        let mut nodes = Vec::new();
        self.tested().into_iter().for_each(|tree| tree.walk(&mut |_, node| nodes.push(node)));
        nodes.sort_by_key(|node| node.name().is_none());
        let label = |node: Node<'a>| node.name().or(node.called_tree()).unwrap_or(node.type_name());
        nodes.into_iter().map(|node| (label(node), node.type_name().to_owned())).collect()
    }

    /// The tree of the test that the cursor is in.
    fn tested(self) -> Option<Tree<'a>> {
        let mut name = None;
        each_value(&self.source.recovered_syntax().root, &mut |value| {
            let test = value.as_call().filter(|_| value.span.start <= self.offset);
            name = test.and_then(|test| test.field("tree")?.as_text()).or(name);
        });
        Tree::recovered(self.assistant.sources.get(name?)?, self.assistant.vocabulary)
    }
}
