//! Calls a script's method for an agent, and finds out whether it has gone wrong.
//!
//! Godot does not tell a caller of a script's error: it prints the error, and returns a zero of the declared type. So the
//! add-on's logger reports errors to [`spoil`]. Before Godot 4.5 there are no loggers, and only the result is checked.

use std::cell::{Cell, RefCell};

use godot::prelude::*;
use sortie::{Context, Note};

use crate::host::{Brain, Godot, Instance};
use crate::reflection::signature;

thread_local! {
    /// What has gone wrong in the current call.
    static MISTAKE: Cell<Option<Box<str>>> = const { Cell::new(None) };
    /// What the current leaf has explained, if anybody watches its agent.
    static NOTES: RefCell<Option<Vec<Note>>> = const { RefCell::new(None) };
}

/// Makes the leaf or the fact that is running fail, if there is one. `what` completes a sentence that starts with its name.
pub(crate) fn spoil(what: impl Into<Box<str>>) {
    MISTAKE.set(MISTAKE.take().or_else(|| Some(what.into())));
}

pub(crate) fn is_watched() -> bool {
    NOTES.with_borrow(Option::is_some)
}

pub(crate) fn explain(note: Note) {
    NOTES.with_borrow_mut(|notes| notes.iter_mut().for_each(|notes| notes.push(note.clone())));
}

/// Calls a method whose first argument is the agent. An error completes a sentence that starts with the script's name.
pub(crate) fn call(
    instance: &mut Instance,
    method: &StringName,
    brain: &Brain,
    arguments: &[Variant],
) -> Result<Variant, String> {
    MISTAKE.take();
    let result = instance.0.try_call(method, arguments);
    if let Some(mistake) = MISTAKE.take() {
        return Err(mistake.into());
    }
    if brain.is_freed() {
        return Err("has freed its own agent; call `queue_free` in place of `free`".into());
    }
    result.map_err(|_| {
        let given: Vec<String> = arguments.iter().map(Variant::to_string).collect();
        let takes = signature(&instance.0, &method.to_string());
        format!("cannot be called, as its `{method}` takes ({takes}), and was given ({})", given.join(", "))
    })
}

/// Calls a leaf's method with the agent, and with the tick's seconds if it `takes_delta`.
pub(crate) fn call_leaf(
    instance: &mut Instance,
    method: &StringName,
    takes_delta: bool,
    cx: &Context<Godot>,
) -> Result<Variant, String> {
    cx.world.fact_failures.allow_retries();
    let (arguments, delta) = &mut *cx.agent.arguments.borrow_mut();
    if takes_delta && *delta != cx.dt() {
        (*delta, arguments[1]) = (cx.dt(), cx.dt().to_variant());
    }
    let arguments = &arguments[..1 + usize::from(takes_delta)];
    if !cx.is_watched() {
        return call(instance, method, cx.agent, arguments);
    }
    NOTES.set(Some(Vec::new()));
    let result = call(instance, method, cx.agent, arguments);
    NOTES.take().into_iter().flatten().for_each(|note| cx.explain(|| note));
    result
}
