//! Gives each var its place, and turns what settings read and write into operands.

use std::cell::Cell;

use sortie_language::check::{Contents, VarDeclaration};
use sortie_language::declare::{DataKind, Operand};
use sortie_language::expression::Slot;

use super::Compiler;
use crate::Host;
use crate::bindings::CompiledList;
use crate::storage::{VarId, VarInfo};

impl<H: Host> Compiler<'_, H> {
    /// Files that name one shared var get one id for it.
    pub(super) fn add_var(&mut self, var: &VarDeclaration, initial: &Contents) -> VarId {
        let layout = &mut self.bindings.vars;
        let mut add = || layout.add(var.name, initial, var.words.clone(), var.is_shared);
        if var.is_shared {
            *self.shared.entry((var.name.into(), initial.var_type())).or_insert_with(add)
        } else {
            add()
        }
    }

    pub(super) fn output(&mut self, id: VarId) -> Operand {
        let layout = &mut self.bindings.vars;
        match id {
            VarId::Value(index) => layout.values[index].is_written = true,
            VarId::List(index) => layout.lists[index].is_written = true,
            VarId::Shared(index) => layout.shared[index].is_written = true,
        }
        self.input(id)
    }

    fn input(&mut self, id: VarId) -> Operand {
        self.needs.group |= is_shared(id);
        slot_of(&self.bindings.vars[id]).into()
    }

    /// `file_vars` has the id of each var of the file that `kind` is from.
    pub(super) fn operand(&mut self, kind: &DataKind, file_vars: &[VarId]) -> Operand {
        let bindings = &mut self.bindings;
        match kind {
            DataKind::Var(var) if var.is_output => self.output(file_vars[var.index]),
            DataKind::Var(var) => self.input(file_vars[var.index]),
            DataKind::Expression(expression) => {
                let reads_shared = Cell::new(false);
                let place = |Slot(index): Slot| {
                    let id = file_vars[index as usize];
                    reads_shared.set(reads_shared.get() || is_shared(id));
                    slot_of(&bindings.vars[id])
                };
                let expression = expression.renumbered(&place, &place);
                self.needs.group |= reads_shared.get() || expression.reads_claims();
                if expression.is_list() {
                    bindings.lists.push(CompiledList::Computed(expression));
                    return Operand::Compiled(bindings.lists.len() as u32 - 1);
                }
                bindings.expressions.push(expression);
                Operand::Compiled(bindings.expressions.len() as u32 - 1)
            }
            DataKind::List(items) => {
                bindings.lists.push(CompiledList::Constant(items.clone()));
                Operand::Compiled(bindings.lists.len() as u32 - 1)
            }
            _ => unreachable!("only those are linked"),
        }
    }
}

fn is_shared(id: VarId) -> bool {
    matches!(id, VarId::Shared(_))
}

fn slot_of(var: &VarInfo) -> Slot {
    Slot(var.column as u32)
}
