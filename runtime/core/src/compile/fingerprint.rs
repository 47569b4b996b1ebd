//! The hashes by which a reload finds a node again.

use std::hash::{DefaultHasher, Hash, Hasher};

use sortie_language::check::{self, Form};

use super::Compiler;
use crate::Host;
use crate::run::{Fingerprint, siblings};

impl<H: Host> Compiler<'_, H> {
    /// Of the node at `index`, whose children have theirs.
    pub(super) fn fingerprint(&self, index: usize, node: &check::Node) -> Fingerprint {
        let type_name = &self.infos[index].type_name;
        let (sort, settings): (u64, Vec<u64>) = match &node.form {
            Form::Subtree(used) => {
                let vars = std::iter::zip(&used.instance.vars, &used.vars);
                let vars = vars.map(|((name, _), var)| hash((name, format!("{var:?}"))));
                (hash((type_name, used.instance.source.name())), vars.collect())
            }
            _ => {
                // A leaf that is made at run time can choose its state's type by its settings.
                let state = self.nodes[index].op.state().map(|(state, _)| state);
                let settings = node.settings.items().iter().enumerate();
                (hash((type_name, state)), settings.map(|setting| hash((type_name, setting))).collect())
            }
        };
        let children = siblings(&self.nodes, index + 1, self.nodes.len());
        let below: Vec<_> =
            children.map(|child| (&self.infos[child].name, self.fingerprints[child].content)).collect();
        Fingerprint { sort, content: hash((sort, &settings, below)), settings }
    }
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
