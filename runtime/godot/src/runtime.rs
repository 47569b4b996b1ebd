//! The one engine of a running game, and its brains.
//!
//! A leaf can do anything that a script can: it may emit a signal whose handler sends an event, add a scene that has
//! brains, or free a node. The engine is borrowed meanwhile. So every [`change`] goes into a queue, which is emptied as
//! soon as the engine is free, and that is at the latest when the agent's tick ends. A [`read`] cannot wait, and is refused.
//!
//! Agents are ticked one after another, not with `tick_all`. Scripts change the world at once, so each agent must see
//! what the last one did.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::mem::ManuallyDrop;
use std::rc::Rc;

use godot::prelude::*;
use sortie::{AgentId, AgentOptions, Engine, Error, GroupId, Report, Status};
use xxhash_rust::xxh3::xxh3_64;

use crate::calls::spoil;
use crate::host::{Brain, Godot, Scripts};
use crate::leaves::status_number;
use crate::output;
use crate::values::{Contents, entity_of, is_gone};

type Change = Box<dyn FnOnce(&mut Runtime)>;

#[derive(Default)]
struct State {
    runtime: RefCell<Option<Runtime>>,
    /// The brains by their handles, which rise in the order of joining.
    brains: RefCell<BTreeMap<i64, Rc<Brain>>>,
    changes: RefCell<VecDeque<Change>>,
}

thread_local! {
    // Godot has shut down by the time that a thread's variables are dropped, so its objects can no longer be.
    static STATE: ManuallyDrop<State> = ManuallyDrop::default();
}

pub(crate) struct Runtime {
    pub(crate) engine: Engine<Godot>,
    pub(crate) scripts: Scripts,
    /// The tree folder, such as `res://ai/trees`.
    pub(crate) folder: String,
    /// The last error of a brain. A crowd that has the same error prints it once.
    pub(crate) last_error: String,
    /// How often the trees have changed.
    pub(crate) revision: i64,
}

/// Replaces the runtime, unless it is in use. The old one is dropped, which ends its link and its recording.
pub(crate) fn replace(runtime: Option<Runtime>) {
    let old = STATE
        .with(|state| state.runtime.try_borrow_mut().map(|mut own| std::mem::replace(&mut *own, runtime)));
    drop(old);
}

/// Does `change` now, or as soon as the engine is free.
pub(crate) fn change(change: impl FnOnce(&mut Runtime) + 'static) {
    STATE.with(|state| {
        state.changes.borrow_mut().push_back(Box::new(change));
        if let Ok(mut runtime) = state.runtime.try_borrow_mut() {
            state.flush(runtime.as_mut());
        }
    });
}

/// Does `read` now. In the middle of a tick, that is a mistake of the leaf which has called the method named `what`.
pub(crate) fn read<T>(what: &str, read: impl FnOnce(&mut Runtime) -> T) -> Option<T> {
    STATE.with(|state| {
        let Ok(mut runtime) = state.runtime.try_borrow_mut() else {
            output::error(format_args!("`{what}` cannot be called while a leaf or a fact runs"));
            spoil(format!(
                "has called `{what}` in the middle of a tick; take vars as settings, or use `call_deferred`"
            ));
            return None;
        };
        let result = runtime.as_mut().map(read);
        state.flush(runtime.as_mut());
        result
    })
}

impl State {
    fn flush(&self, mut runtime: Option<&mut Runtime>) {
        // A change may queue others, so the queue is not borrowed while it runs.
        let next = || self.changes.borrow_mut().pop_front();
        while let Some(change) = next() {
            runtime.as_deref_mut().map(change);
        }
    }
}

pub(crate) fn brain(handle: i64) -> Option<Rc<Brain>> {
    STATE.with(|state| state.brains.borrow().get(&handle).cloned())
}

pub(crate) fn brains() -> Vec<Rc<Brain>> {
    STATE.with(|state| state.brains.borrow().values().cloned().collect())
}

/// Adds a brain, and returns its handle. It has no agent until it is [synced](Runtime::sync).
pub(crate) fn join(brain: Brain) -> i64 {
    STATE.with(|state| {
        let mut brains = state.brains.borrow_mut();
        let handle = brains.last_key_value().map_or(1, |(last, _)| last + 1);
        brains.insert(handle, Rc::new(brain));
        handle
    })
}

/// Removes a brain, and halts its tasks.
pub(crate) fn leave(handle: i64) {
    let Some(brain) = STATE.with(|state| state.brains.borrow_mut().remove(&handle)) else { return };
    brain.has_left.set(true);
    brain.is_active.set(false);
    change(move |runtime| runtime.despawn(&brain));
}

/// Ticks each active brain. Those that join meanwhile wait for the next frame.
pub(crate) fn tick_active(delta: f64) {
    let finished = StringName::from("finished");
    for brain in brains() {
        if brain.is_active.get() {
            tick(&brain, delta, &finished);
        }
    }
}

/// Ticks one brain, and emits the signal `finished` if its tree does.
pub(crate) fn tick(brain: &Brain, delta: f64, finished: &StringName) -> Option<Status> {
    let was_busy = brain.is_busy.replace(true);
    let status = read("tick", |Runtime { engine, scripts, .. }| {
        if was_busy {
            output::error("a brain cannot be ticked by its own signal `finished`");
            return None;
        }
        let id = brain.id.get()?;
        brain.has_ticked.set(true);
        scripts.fact_failures.allow_retries();
        engine.clear_entities(id, is_gone);
        engine.tick(id, brain, scripts, delta)
    });
    if let Some(Some(status @ (Status::Success | Status::Failure))) = status
        && !brain.has_left.get()
    {
        brain.node.clone().emit_signal(finished, &[status_number(status).to_variant()]);
    }
    brain.is_busy.set(was_busy);
    status.flatten()
}

/// Returns the group of this name. The empty name is the common group.
pub(crate) fn group_named(name: &str) -> GroupId {
    if name.is_empty() { GroupId::COMMON } else { GroupId::new(xxh3_64(name.as_bytes())) }
}

impl Runtime {
    /// Gives the brain's agent the tree, the group and the interval that its node has. It spawns the agent if need be.
    pub(crate) fn sync(&mut self, brain: &Brain) {
        if brain.has_left.get() {
            return;
        }
        let [tree, group, interval] = ["tree", "group", "interval"].map(|name| brain.node.get(name));
        let (tree, group) = (tree.to_string(), group_named(&group.to_string()));
        let interval: f64 = interval.try_to().unwrap_or_default();
        let result = match brain.id.get() {
            _ if tree.is_empty() => return self.despawn(brain),
            None => self.spawn(brain, &tree, AgentOptions::new().with_group(group).with_interval(interval)),
            Some(id) => self.update_agent(id, brain, &tree, group, interval),
        };
        self.check(brain, result);
    }

    fn spawn(&mut self, brain: &Brain, tree: &str, options: AgentOptions) -> Result<(), Error> {
        let id = self.engine.spawn_with(tree, &options.with_entity(entity_of(brain.agent.instance_id())))?;
        brain.id.set(Some(id));
        self.engine.set_name(id, brain.name());
        brain
            .first_vars
            .borrow()
            .iter()
            .for_each(|(name, contents)| self.write_var(id, brain, name, contents));
        Ok(())
    }

    fn update_agent(
        &mut self,
        id: AgentId,
        brain: &Brain,
        tree: &str,
        group: GroupId,
        interval: f64,
    ) -> Result<(), Error> {
        self.engine.set_group(id, group)?;
        self.engine.set_interval(id, interval)?;
        if self.engine.tree(id).is_some_and(|call| call.tree() != tree) {
            self.engine.set_tree(id, tree, brain, &self.scripts)?;
        }
        Ok(())
    }

    fn despawn(&mut self, brain: &Brain) {
        if let Some(id) = brain.id.take() {
            self.engine.despawn(id, brain, &self.scripts);
            brain.has_ticked.set(false);
            brain.first_vars.take();
        }
    }

    pub(crate) fn set_var(&mut self, brain: &Brain, name: String, contents: Contents) {
        brain.id.get().into_iter().for_each(|id| self.write_var(id, brain, &name, &contents));
        if !brain.has_ticked.get() {
            brain.first_vars.borrow_mut().insert(name, contents);
        }
    }

    fn write_var(&mut self, id: AgentId, brain: &Brain, name: &str, contents: &Contents) {
        let result = match contents {
            Contents::Value(value) => self.engine.set_var(id, name, *value),
            Contents::List(items) => self.engine.set_list(id, name, items.iter().copied()),
        };
        self.check(brain, result);
    }

    /// Prints the error of something that was asked of a brain.
    fn check(&mut self, brain: &Brain, result: Result<(), Error>) {
        let message = match result {
            Ok(()) => return,
            Err(Error::BrokenTree { name, .. }) => format!("the tree `{name}` has errors"),
            Err(error @ Error::UnknownTree { .. }) => format!("{error} (trees are in {})", self.folder),
            Err(error) => error.to_string(),
        };
        self.complain(brain, message);
    }

    pub(crate) fn complain(&mut self, brain: &Brain, message: String) {
        if self.last_error != message {
            output::error(format_args!("{}: {message}", brain.name()));
            self.last_error = message;
        }
    }

    /// Prints a report. If trees have changed, each brain that waits for its tree tries again.
    pub(crate) fn follow(&mut self, report: &Report) {
        output::report(report, &self.folder, &self.scripts.hints);
        for fault in &report.faults {
            let mut problem = match self.engine.name(fault.agent) {
                Some(name) => fault.problem_naming(name),
                None => fault.problem(),
            };
            problem.message += &self.scripts.fact_failures.explain(fault);
            output::problem(&problem, problem.help.as_deref(), &self.folder);
        }
        if !report.changed.is_empty() {
            self.last_error.clear();
            self.revision += 1;
            brains().iter().for_each(|brain| self.sync(brain));
        }
    }
}
