//! What the engine borrows for a tick.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use godot::classes::Script;
use godot::prelude::*;
use sortie::{AgentId, Host};

use crate::failures::FactFailures;
use crate::hints::Hints;
use crate::values::Contents;

pub(crate) enum Godot {}

impl Host for Godot {
    type Agent<'a> = &'a Brain;
    type World<'w> = Scripts;
    type Command = ();
}

/// A `SortieBrain` for as long as it is in the scene, and until its tasks have been halted.
pub(crate) struct Brain {
    pub(crate) node: Gd<Node>,
    /// The brain's parent.
    pub(crate) agent: Gd<Node>,
    /// The agent, if it has a position.
    pub(crate) body: Option<Body>,
    /// The agent and the tick's seconds, as the arguments of a call. Making them anew would cost as much as the call.
    pub(crate) arguments: RefCell<([Variant; 2], f32)>,
    /// `None` while the brain's tree does not load.
    pub(crate) id: Cell<Option<AgentId>>,
    /// The vars that the game has set before the first tick. They are written again whenever the agent is spawned: once
    /// its tree loads, or after a restore from a save that lacks it.
    pub(crate) first_vars: RefCell<BTreeMap<String, Contents>>,
    pub(crate) has_ticked: Cell<bool>,
    /// Whether it is ticked in each physics frame.
    pub(crate) is_active: Cell<bool>,
    /// Whether it is being ticked, or is emitting the result.
    pub(crate) is_busy: Cell<bool>,
    /// Whether it has left the scene. Only then can its nodes have been freed.
    pub(crate) has_left: Cell<bool>,
}

impl Brain {
    pub(crate) fn new(node: Gd<Node>, agent: Gd<Node>) -> Self {
        Self {
            body: Body::of(agent.clone()),
            arguments: RefCell::new(([agent.to_variant(), 0.0.to_variant()], 0.0)),
            node,
            agent,
            id: Cell::default(),
            first_vars: RefCell::default(),
            has_ticked: Cell::default(),
            is_active: Cell::default(),
            is_busy: Cell::default(),
            has_left: Cell::default(),
        }
    }

    pub(crate) fn is_freed(&self) -> bool {
        self.has_left.get() && !self.agent.is_instance_valid()
    }

    /// Whether the agent's vectors are `Vector2`s.
    pub(crate) fn is_flat(&self) -> bool {
        matches!(self.body, Some(Body::Flat(_)))
    }

    /// Returns the agent's name, for a message.
    pub(crate) fn name(&self) -> String {
        if self.is_freed() { "a freed node".to_owned() } else { self.agent.get_name().to_string() }
    }
}

/// A node that has a position.
pub(crate) enum Body {
    Flat(Gd<Node2D>),
    Spatial(Gd<Node3D>),
}

impl Body {
    pub(crate) fn of(node: Gd<Node>) -> Option<Self> {
        node.try_cast().map(Self::Flat).or_else(|node| node.try_cast().map(Self::Spatial)).ok()
    }

    /// Returns the global position. A 3D node has none outside the scene.
    pub(crate) fn position(&self) -> Option<Vector3> {
        match self {
            Self::Flat(node) => Some(extended(node.get_global_position())),
            Self::Spatial(node) => node.is_inside_tree().then(|| node.get_global_position()),
        }
    }

    /// Returns the direction of +X in 2D, and of -Z in 3D, as `look_at` takes them.
    pub(crate) fn facing(&self) -> Option<Vector3> {
        let axis = match self {
            Self::Flat(node) => extended(node.get_global_transform().a),
            Self::Spatial(node) => -node.is_inside_tree().then(|| node.get_global_basis())?.col_c(),
        };
        Some(axis.normalized_or_zero())
    }
}

fn extended(Vector2 { x, y }: Vector2) -> Vector3 {
    Vector3::new(x, y, 0.0)
}

/// The project's scripts. Leaves and facts hold only an index into these, because the thread that watches the trees
/// makes and drops leaves, and must never touch an object of Godot's.
#[derive(Default)]
pub(crate) struct Scripts {
    pub(crate) all: Vec<LoadedScript>,
    /// Every name of a method or a property that is used. Making a `StringName` takes a lock and a search.
    pub(crate) names: Vec<StringName>,
    pub(crate) fact_failures: FactFailures,
    pub(crate) hints: Hints,
}

pub(crate) struct LoadedScript {
    pub(crate) script: Gd<Script>,
    /// The instance that serves every agent, unless the script is a task.
    pub(crate) shared: RefCell<Option<Instance>>,
}

/// An index into [`Scripts::names`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Name(usize);

impl Scripts {
    pub(crate) fn intern(&mut self, name: &str) -> Name {
        self.names.push(name.into());
        Name(self.names.len() - 1)
    }

    pub(crate) fn name(&self, Name(index): Name) -> &StringName {
        &self.names[index]
    }

    /// Returns the instance that serves every agent. If a script has freed it, there is a new one.
    pub(crate) fn shared(&self, index: usize) -> Result<std::cell::RefMut<'_, Instance>, String> {
        let LoadedScript { script, shared } = &self.all[index];
        let mut shared = shared.borrow_mut();
        let instance = match shared.take() {
            Some(instance) if instance.0.is_instance_valid() => instance,
            _ => Instance::new(script)?,
        };
        Ok(std::cell::RefMut::map(shared, |shared| shared.insert(instance)))
    }
}

/// An instance of a script, which is freed when this is dropped. It is a node, because only a node can export a node.
pub(crate) struct Instance(pub(crate) Gd<Node>);

impl Instance {
    pub(crate) fn new(script: &Gd<Script>) -> Result<Self, String> {
        let made = script.clone().try_call("new", &[]).ok().and_then(|made| made.try_to().ok());
        made.map(Self)
            .ok_or_else(|| "cannot be created: it has an error, or its `_init` needs arguments".into())
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        if self.0.is_instance_valid() {
            self.0.clone().free();
        }
    }
}
