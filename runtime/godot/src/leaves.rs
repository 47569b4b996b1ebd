//! Scripts as conditions, actions and tasks.
//!
//! Each run of a task has an instance of its own, whose variables are its state. A condition or an action has one
//! instance for all agents, and so may have no variables but its settings.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use godot::builtin::AnyArray;
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;
use send_wrapper::SendWrapper;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use sortie::dynamic::Behaviour;
use sortie::{Context, Declaration, EntityId, Leaves, NodeKind, Status};

use crate::calls::call_leaf;
use crate::host::{Godot, Instance, Name, Scripts};
use crate::output;
use crate::reflection::Members;
use crate::settings::{self, Binding, Given};
use crate::values::{entity_of, node_of};

/// The numbers of `SortieLeaf.Status`. None is 0, which is what Godot returns after a script's error.
const STATUSES: [(i64, Status); 3] = [(1, Status::Success), (2, Status::Failure), (3, Status::Running)];

pub(crate) fn status_number(status: Status) -> i64 {
    STATUSES.iter().find(|(_, known)| *known == status).map_or(0, |&(number, _)| number)
}

/// A leaf's methods. Those that its script lacks are never called.
#[derive(Clone, Copy)]
struct Methods {
    /// `_check`, `_act` or `_tick`.
    main: Name,
    start: Option<Name>,
    resume: Option<Name>,
    halt: Option<Name>,
}

/// Returns the method that a leaf of this kind must have, as a script would write it.
pub(crate) fn main_method(kind: NodeKind) -> (&'static str, &'static str) {
    match kind {
        NodeKind::Condition => ("_check", "(agent: Node) -> bool"),
        NodeKind::Action => ("_act", "(agent: Node) -> bool"),
        _ => ("_tick", "(agent: Node, delta: float) -> Status"),
    }
}

/// Adds the script at `index` as a leaf, or prints why it cannot be one.
pub(crate) fn declare(
    mut leaf: Declaration,
    index: usize,
    members: &Members,
    scripts: &mut Scripts,
    leaves: &mut Leaves<Godot>,
) -> Option<()> {
    let (name, kind) = (leaf.name.clone(), leaf.kind);
    warn_of_idle_methods(kind, members);
    let methods = find_methods(&leaf, members, scripts)?;
    let defaults = Instance::new(&scripts.all[index].script);
    let defaults = defaults.map_err(|cause| members.error("_init", format_args!("`{name}` {cause}"))).ok()?;
    let exports: Vec<_>;
    (exports, leaf.settings) = settings::declare(members, &defaults, scripts)?.into_iter().unzip();
    if let Some(output) = exports.iter().find(|export| export.is_output && kind == NodeKind::Condition) {
        members
            .error(&output.name, "a condition changes nothing, so it has no outputs; extend `SortieAction`");
        return None;
    }
    let mut variables =
        members.properties.iter().filter(|found| found.is(PropertyUsageFlags::SCRIPT_VARIABLE));
    if let Some(state) = variables.find(|found| !settings::is_export(found) && kind != NodeKind::Task) {
        let message = format_args!(
            "all agents would share `{}`, as only a task has state: keep it on the agent, or make it `static`",
            state.name
        );
        members.error(&state.name, message);
        return None;
    }
    let declared = leaves.declare(leaf, move |settings| {
        let bindings = std::iter::zip(&exports, settings.iter())
            .map(|(export, (_, setting))| Binding { export: export.clone(), setting });
        let node =
            Arc::new(LeafNode { name: name.clone(), script: index, methods, bindings: bindings.collect() });
        Ok(node.behaviour(kind))
    });
    declared.map_err(|cause| members.error("", cause)).ok()
}

/// Warns of methods that Godot would call on a node in the scene, or that other add-ons call on their tasks.
fn warn_of_idle_methods(kind: NodeKind, members: &Members) {
    let main = main_method(kind).0;
    let (start, halt) = if kind == NodeKind::Task { ("_start", "_halt") } else { (main, main) };
    let mistaken: [(&[&str], &str); 3] = [
        (&["_ready", "_enter_tree", "_enter", "_setup", "before_run"], start),
        (&["_process", "_physics_process"], main),
        (&["_exit_tree", "_exit", "after_run", "interrupt"], halt),
    ];
    for (names, meant) in mistaken {
        for name in names.iter().filter(|name| members.has_unused(name)) {
            members.line(name).warning(format_args!("a leaf's `{name}` is never called; use `{meant}`"));
        }
    }
}

fn find_methods(leaf: &Declaration, members: &Members, scripts: &mut Scripts) -> Option<Methods> {
    let (main, signature) = main_method(leaf.kind);
    let wanted = ["_start", "_resume", "_halt"].map(|name| (name, "(agent: Node) -> void"));
    let mut found = Vec::new();
    for (name, signature) in [(main, signature)].into_iter().chain(wanted) {
        let method = members.method(name);
        if method.is_some() && name != main && leaf.kind != NodeKind::Task {
            members.error(name, format_args!("only a task has `{name}`; extend `SortieTask`"));
            return None;
        }
        if method.map_or(name == main, |method| method.arguments.len() != signature.split(',').count()) {
            members.error(name, format_args!("`{}` needs `func {name}{signature}`", leaf.name));
            return None;
        }
        found.push(method.map(|_| scripts.intern(name)));
    }
    Some(Methods { main: found[0]?, start: found[1], resume: found[2], halt: found[3] })
}

/// One node of a tree that names a script.
struct LeafNode {
    name: String,
    script: usize,
    methods: Methods,
    bindings: Vec<Binding>,
}

impl LeafNode {
    fn behaviour(self: Arc<Self>, kind: NodeKind) -> Behaviour<Godot> {
        match kind {
            NodeKind::Condition => Behaviour::<Godot>::condition(move |cx| {
                let result = self.call_shared(cx).map(|(result, _)| result);
                self.or_fault(result, cx).unwrap_or(false)
            }),
            NodeKind::Action => Behaviour::<Godot>::action(move |cx| {
                let result = self.act(cx);
                self.or_fault(result, cx).unwrap_or(false)
            }),
            _ => {
                let for_halt = Arc::clone(&self);
                // A task starts in its first tick, which follows at once. A fault in its `_start` then gets it a halt.
                Behaviour::<Godot>::task(
                    |_| TaskState::default(),
                    move |state, cx| {
                        let result = self.tick(state, cx);
                        // After a fault, a task that is still running gets its halt, and then fails.
                        self.or_fault(result, cx).unwrap_or(Status::Running)
                    },
                    move |state, cx| {
                        let result = for_halt.halt(state, cx);
                        for_halt.or_fault(result, cx);
                    },
                )
            }
        }
    }

    fn or_fault<T>(&self, result: Result<T, String>, cx: &Context<Godot>) -> Option<T> {
        result.map_err(|what| cx.fault(format!("`{}` {what}", self.name))).ok()
    }

    /// Calls a condition or an action. Returns its result, and what its outputs were given.
    fn call_shared(&self, cx: &Context<Godot>) -> Result<(bool, Vec<Given>), String> {
        if cx.agent.has_left.get() {
            return Ok((false, Vec::new()));
        }
        let (mut instance, mut outputs) = (cx.world.shared(self.script)?, Vec::new());
        for binding in &self.bindings {
            let given = binding.read(cx);
            binding.give(&mut instance, &given, cx)?;
            outputs.extend(binding.export.is_output.then_some(given));
        }
        let result = call_leaf(&mut instance, cx.world.name(self.methods.main), false, cx)?;
        let result = result.try_to().map_err(|_| format!("must return true or false, not {result}"))?;
        Ok((result, outputs))
    }

    fn act(&self, cx: &mut Context<Godot>) -> Result<bool, String> {
        let (result, outputs) = self.call_shared(cx)?;
        for (binding, mut given) in
            self.bindings.iter().filter(|binding| binding.export.is_output).zip(outputs)
        {
            let world = cx.world;
            binding.take(&*world.shared(self.script)?, &mut given, cx)?;
        }
        Ok(result)
    }

    fn tick(self: &Arc<Self>, state: &mut TaskState, cx: &mut Context<Godot>) -> Result<Status, String> {
        // The agent has left the scene in the middle of its tick, and is about to be halted.
        if cx.agent.has_left.get() {
            return Ok(Status::Running);
        }
        let result = {
            let (run, greeting) = self.run_of(state, cx)?;
            let run = &mut *run.borrow_mut();
            self.give(run, cx)?;
            if let Some(method) = greeting {
                self.call(run, method, false, cx)?;
                if cx.agent.has_left.get() {
                    return Ok(Status::Running);
                }
            }
            self.call(run, self.methods.main, true, cx)?
        };
        let number = result.try_to::<i64>().ok();
        let Some(&(_, status)) = STATUSES.iter().find(|(known, _)| number == Some(*known)) else {
            let help = if result.get_type() == VariantType::OBJECT { "; a leaf cannot `await`" } else { "" };
            return Err(format!("must return SUCCESS, FAILURE or RUNNING, not {result}{help}"));
        };
        if status != Status::Running {
            *state = TaskState::default();
        }
        Ok(status)
    }

    fn halt(self: &Arc<Self>, state: &mut TaskState, cx: &mut Context<Godot>) -> Result<(), String> {
        let mut state = std::mem::take(state);
        let has_started = state.run.is_some() || state.stored.is_some();
        let Some(halt) = self.methods.halt.filter(|_| has_started && !cx.agent.is_freed()) else {
            return Ok(());
        };
        let (run, _) = self.run_of(&mut state, cx)?;
        let run = &mut *run.borrow_mut();
        // The settings stay as they were in the last tick, as an expression that has faulted would do so again. A
        // node that has been freed since must still be replaced.
        for (binding, given) in std::iter::zip(&self.bindings, &mut run.given) {
            match given {
                None if binding.is_constant() => binding.give(&mut run.instance, &binding.read(cx), cx)?,
                Some(old) if let Some(new) = old.without_freed_nodes() => {
                    binding.give(&mut run.instance, &new, cx)?;
                    *old = new;
                }
                _ => {}
            }
        }
        self.call(run, halt, false, cx).map(drop)
    }

    /// Returns the task's run. If that has just been made, also returns the method that must be called first.
    fn run_of<'s>(
        self: &Arc<Self>,
        state: &'s mut TaskState,
        cx: &Context<Godot>,
    ) -> Result<(&'s RefCell<Run>, Option<Name>), String> {
        let mut greeting = None;
        let run = match state.run.take() {
            Some(run) => run,
            None => {
                let (script, given) = (&cx.world.all[self.script].script, vec![None; self.bindings.len()]);
                let mut run = Run {
                    instance: Instance::new(script)?,
                    node: Arc::clone(self),
                    given,
                    is_settled: false,
                };
                greeting = self.methods.start;
                if let Some(stored) = state.stored.take() {
                    if run.unpack(stored) {
                        greeting = self.methods.resume;
                    } else {
                        output::warning(format_args!(
                            "`{}` starts afresh, as its saved variables no longer fit",
                            self.name
                        ));
                        run.instance = Instance::new(script)?;
                    }
                }
                SendWrapper::new(Rc::new(RefCell::new(run)))
            }
        };
        let run = state.run.insert(run);
        let mut own = run.borrow_mut();
        if !own.instance.0.is_instance_valid() {
            return Err("has freed itself; to free its agent, call `agent.queue_free()`".into());
        }
        if !Arc::ptr_eq(&own.node, self) {
            // A reload has replaced the node. It has the same exports, but may give them other values.
            (own.node, own.is_settled) = (Arc::clone(self), false);
        }
        drop(own);
        Ok((run, greeting))
    }

    /// Sets each property whose setting has changed. So a task can use the others as variables of its own.
    fn give(&self, run: &mut Run, cx: &Context<Godot>) -> Result<(), String> {
        for (binding, old) in std::iter::zip(&self.bindings, &mut run.given) {
            if !(run.is_settled && binding.is_constant()) {
                let new = binding.read(cx);
                if old.as_ref() != Some(&new) {
                    binding.give(&mut run.instance, &new, cx)?;
                    *old = Some(new);
                }
            }
        }
        run.is_settled = true;
        Ok(())
    }

    fn call(
        &self,
        run: &mut Run,
        method: Name,
        takes_delta: bool,
        cx: &mut Context<Godot>,
    ) -> Result<Variant, String> {
        let result = call_leaf(&mut run.instance, cx.world.name(method), takes_delta, cx)?;
        for (binding, given) in std::iter::zip(&self.bindings, &mut run.given) {
            if let Some(given) = given.as_mut().filter(|_| binding.export.is_output) {
                binding.take(&run.instance, given, cx)?;
            }
        }
        Ok(result)
    }
}

/// One agent's run of a task.
struct Run {
    instance: Instance,
    node: Arc<LeafNode>,
    /// What each property was last given.
    given: Vec<Option<Given>>,
    /// Whether the constants of `node` have been given.
    is_settled: bool,
}

impl Run {
    /// Returns `None` if a variable cannot be saved. The script has then said which.
    fn pack(&mut self) -> Option<StoredRun> {
        let instance = Some(&mut self.instance.0).filter(|instance| instance.is_instance_valid())?;
        let packed = instance.try_call("_sortie_pack", &[]).ok()?.try_to::<AnyArray>().ok()?;
        let (variables, nodes) = (packed.get(0)?.try_to::<PackedByteArray>().ok()?, packed.get(1)?);
        let nodes = nodes.try_to::<AnyArray>().ok()?;
        let given = std::iter::zip(&self.node.bindings, &self.given);
        Some(StoredRun {
            variables: variables.to_vec(),
            nodes: nodes.iter_shared().map(|node| node.object_id_unchecked().map(entity_of)).collect(),
            given: given
                .filter_map(|(binding, given)| Some((binding.export.name.clone(), given.clone()?)))
                .collect(),
        })
    }

    fn unpack(&mut self, StoredRun { variables, nodes, mut given }: StoredRun) -> bool {
        let nodes: VarArray = nodes.into_iter().map(|node| node.and_then(node_of).to_variant()).collect();
        let arguments = [PackedByteArray::from(variables).to_variant(), nodes.to_variant()];
        let fits = self.instance.0.try_call("_sortie_unpack", &arguments).is_ok_and(|fits| fits.booleanize());
        if fits {
            self.given =
                self.node.bindings.iter().map(|binding| given.remove(&binding.export.name)).collect();
        }
        fits
    }
}

/// A task's state in the engine. It has a run from its first tick on, and until then what a save had of it.
///
/// The engine asks for a state that can be sent to another thread, which this add-on never does.
#[derive(Clone, Default)]
struct TaskState {
    run: Option<SendWrapper<Rc<RefCell<Run>>>>,
    stored: Option<StoredRun>,
}

/// A run as a save holds it. This is a stored format.
#[derive(Clone, Serialize, Deserialize)]
struct StoredRun {
    /// The script's variables, from `var_to_bytes`. They refer to nodes by their index in `nodes`.
    variables: Vec<u8>,
    nodes: Vec<Option<EntityId>>,
    given: BTreeMap<String, Given>,
}

impl Serialize for TaskState {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.run {
            Some(run) => run.borrow_mut().pack().serialize(serializer),
            None => self.stored.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for TaskState {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self { run: None, stored: Deserialize::deserialize(deserializer)? })
    }
}
