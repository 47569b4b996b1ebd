//! `Push`, `Pop` and `Clear`.

use crate::nodes::built_in::*;
use crate::{Action, ListVar, Value, Var};

/// Adds an item at the end of a list. Fails if that is full, at 4,096 items.
#[derive(Leaf)]
pub(crate) struct Push {
    /// The list var.
    list: ListVar<Value>,
    /// The item.
    value: Input<Value>,
}

impl BuiltIn for Push {
    const KIND: NodeKind = NodeKind::Action;

    fn inspect(&self, _: &mut Inspection) -> Flow {
        EITHER
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        Op::action(self)
    }
}

impl<H: Host> Action<H> for Push {
    fn act(&self, cx: &mut Context<H>) -> bool {
        let item = cx.read(self.value);
        let is_added = cx.push(self.list, item);
        if !cx.has_faulted() {
            cx.explain(|| if is_added { format!("added {item}") } else { "the list is full".to_owned() });
        }
        is_added
    }
}

/// Takes the first item out of a list. Fails if there is none.
#[derive(Leaf)]
pub(crate) struct Pop {
    /// The list var.
    list: ListVar<Value>,
    /// Gets the item.
    into: Option<Var<Value>>,
}

impl BuiltIn for Pop {
    const KIND: NodeKind = NodeKind::Action;

    fn inspect(&self, _: &mut Inspection) -> Flow {
        EITHER
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        Op::action(self)
    }
}

impl<H: Host> Action<H> for Pop {
    fn act(&self, cx: &mut Context<H>) -> bool {
        // An item that does not fit the var stays in the list.
        if let (Some(var), Some(item)) = (self.into, cx.items(self.list).next())
            && !cx.may_write(var, item)
        {
            return false;
        }
        let item = cx.pop(self.list);
        cx.explain(|| item.map_or("the list is empty".to_owned(), |item| format!("took {item}")));
        if let (Some(var), Some(item)) = (self.into, item) {
            cx.set(var, item);
        }
        item.is_some()
    }
}

/// Empties a list, and succeeds.
#[derive(Leaf)]
pub(crate) struct Clear {
    /// The list var.
    list: ListVar<Value>,
}

impl BuiltIn for Clear {
    const KIND: NodeKind = NodeKind::Action;

    fn inspect(&self, _: &mut Inspection) -> Flow {
        SUCCEEDS
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        Op::action(self)
    }
}

impl<H: Host> Action<H> for Clear {
    fn act(&self, cx: &mut Context<H>) -> bool {
        cx.clear(self.list);
        true
    }
}
