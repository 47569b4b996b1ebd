//! The hashes by which a reload finds a node again.

use sortie_language::check::{self, Form, VarUse};
use sortie_language::matching::{Fingerprint, hash};

use super::Compiler;
use crate::Host;
use crate::run::siblings;

impl<H: Host> Compiler<'_, H> {
    /// Computes the fingerprint of the node at `index`. Its children must have their fingerprints already.
    pub(super) fn fingerprint(&mut self, index: usize, node: &check::Node) {
        let type_name = &self.infos[index].type_name;
        let (type_hash, settings): (u64, Vec<u64>) = match &node.form {
            Form::Subtree(used) => {
                let vars = std::iter::zip(&used.instance.vars, &used.vars).map(|(var, usage)| match usage {
                    VarUse::Assigned(expression) => hash((var.name, expression)),
                    _ => hash((var.name, format!("{usage:?}"))),
                });
                (hash((type_name, used.instance.source.name())), vars.collect())
            }
            _ => (
                hash(type_name),
                node.settings.items().iter().enumerate().map(|setting| hash((type_name, setting))).collect(),
            ),
        };
        let children = siblings(&self.nodes, index + 1, self.nodes.len())
            .map(|child| (self.infos[child].name.as_deref(), &self.fingerprints[child]));
        let is_stand_in = self.fingerprints[index].is_stand_in;
        self.fingerprints[index] =
            Fingerprint { is_stand_in, ..Fingerprint::new(type_hash, settings, children) };
    }
}
