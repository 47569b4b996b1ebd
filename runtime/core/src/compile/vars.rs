//! Gives each var its place, and turns what settings read and write into operands.

use sortie_language::check::{Contents, VarDeclaration};
use sortie_language::declare::{DataKind, Operand};
use sortie_language::expression::Slot;

use super::Compiler;
use crate::Host;
use crate::storage::{VarId, VarInfo};

impl<H: Host> Compiler<'_, H> {
    /// Files that name one shared var get one id for it.
    pub(super) fn add_var(&mut self, var: &VarDeclaration, initial: &Contents) -> VarId {
        let (key, layout) = ((var.name.into(), initial.var_type()), &mut self.bindings.vars);
        let (all, id): (_, fn(usize) -> VarId) = match initial {
            _ if var.is_shared => (&mut layout.shared, VarId::Shared),
            Contents::Value(_) => (&mut layout.values, VarId::Value),
            Contents::List { .. } => (&mut layout.lists, VarId::List),
        };
        let index = if var.is_shared {
            *self.shared.entry(Clone::clone(&key)).or_insert(all.len())
        } else {
            all.len()
        };
        if index == all.len() {
            all.push(VarInfo { key, initial: initial.clone(), words: var.words.clone(), is_written: false });
        }
        id(index)
    }

    pub(super) fn output(&mut self, id: VarId) -> Operand {
        let layout = &mut self.bindings.vars;
        match id {
            VarId::Value(index) => layout.values[index].is_written = true,
            VarId::List(index) => layout.lists[index].is_written = true,
            VarId::Shared(index) => layout.shared[index].is_written = true,
        }
        slot_of(id).into()
    }

    /// `file_vars` has the id of each var of the file that `kind` is from.
    pub(super) fn operand(&mut self, kind: &DataKind, file_vars: &[VarId]) -> Operand {
        let bindings = &mut self.bindings;
        match kind {
            DataKind::Var(var) if var.is_output => self.output(file_vars[var.index]),
            DataKind::Var(var) => slot_of(file_vars[var.index]).into(),
            DataKind::Expression(expression) => {
                let place =
                    |(Slot::Own(index) | Slot::Shared(index)): Slot| slot_of(file_vars[index as usize]);
                bindings.expressions.push(expression.renumbered(&place, &place));
                Operand::Compiled(bindings.expressions.len() as u32 - 1)
            }
            DataKind::List(items) => {
                bindings.constant_lists.push(items.iter().copied().collect());
                Operand::Compiled(bindings.constant_lists.len() as u32 - 1)
            }
            _ => unreachable!("only those are linked"),
        }
    }
}

fn slot_of(id: VarId) -> Slot {
    match id {
        VarId::Value(index) | VarId::List(index) => Slot::Own(index as u32),
        VarId::Shared(index) => Slot::Shared(index as u32),
    }
}
