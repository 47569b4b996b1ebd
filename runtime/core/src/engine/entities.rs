//! Taking entities that are gone out of an agent's vars.

use std::sync::Arc;

use sortie_language::check::Contents;

use super::Engine;
use crate::storage::{VarId, VarInfo};
use crate::{AgentId, EntityId, Host, Value, ValueType};

impl<H: Host> Engine<H> {
    /// Writes `NoEntity` over each entity for which `is_gone` is true, in the agent's vars, lists and shared vars.
    ///
    /// Call this before the agent's tick in a game whose entities can vanish unannounced. A tree can then test
    /// `target != NoEntity`. It allocates nothing unless the tree has a list of entities.
    pub fn clear_entities(&mut self, id: AgentId, mut is_gone: impl FnMut(EntityId) -> bool) {
        let Some((page, row)) = self.roster.find(id) else { return };
        let layout = &page.program.bindings.vars;
        let mut clear = |value: &mut Value| match value {
            Value::Entity(entity) => entity.take_if(|entity| is_gone(EntityId(*entity))).is_some(),
            _ => false,
        };
        let mut cleared = Vec::new();
        let mut visit = |vars: &[VarInfo], id_at: fn(usize) -> VarId| {
            for index in (0..vars.len()).filter(|&index| vars[index].var_type().holds == ValueType::Entity) {
                let mut contents = page.var(row, id_at(index), &self.roster.groups);
                let values = match &mut contents {
                    Contents::Value(value) => std::slice::from_mut(value),
                    Contents::List { items, .. } => Arc::make_mut(items),
                };
                if values.iter_mut().fold(false, |any, value| clear(value) | any) {
                    cleared.push((id_at(index), contents));
                }
            }
        };
        visit(&layout.values, VarId::Value);
        visit(&layout.lists, VarId::List);
        visit(&layout.shared, VarId::Shared);
        cleared.iter().for_each(|(var, contents)| self.put_var(id, *var, contents));
    }
}
