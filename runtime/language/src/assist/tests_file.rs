//! The names that a file of tests takes from the game and from the tree under test.

use super::wanted::Typed;
use crate::view::{Section, Tree, each_value};

impl<'a> Typed<'a> {
    /// The keys for the map `field` at the byte `at`, each with its doc.
    pub(super) fn keys_in_test(self, field: &str, at: usize) -> Vec<(&'a str, String)> {
        let vocabulary = self.assistant.vocabulary;
        let declared = |sections: [Section; 2]| {
            let mut names = Vec::new();
            for (tree, section) in
                sections.into_iter().filter_map(|section| Some((self.tested(at)?, section)))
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
                scripted.map(|leaf| (leaf.name.as_str(), leaf.doc.clone())).collect()
            }
        }
    }

    /// The tree of the test that the byte `at` is in.
    fn tested(self, at: usize) -> Option<Tree<'a>> {
        let mut name = None;
        each_value(&self.source.recovered_syntax().root, &mut |value| {
            let test = value.as_call().filter(|_| value.span.start <= at);
            name = test.and_then(|test| test.field("tree")?.as_text()).or(name);
        });
        Tree::recovered(self.assistant.sources.get(name?)?, self.assistant.vocabulary)
    }
}
