//! The facts that come with the add-on. They call no script, and so cost far less than a script's would.

use godot::prelude::*;
use sortie::ValueType::{Entity, Number, Symbol, Vector};
use sortie::{EntityId, FactDeclaration, Leaves, Value, ValueType, VarValue};

use crate::host::{Body, Brain, Godot};
use crate::values::{entity_of, node_of};

type Outcome<T> = Result<T, String>;

/// Adds each fact, unless the project has one of the same name and arguments.
pub(crate) fn declare(leaves: &mut Leaves<Godot>) {
    let mut add = |name, takes: &[ValueType], gives, doc, compute: fn(&Brain, &[Value]) -> Outcome<Value>| {
        add_fact(leaves, fact(name, takes, gives, doc), move |brain, arguments, give| {
            compute(brain, arguments).map(give)
        });
    };
    add("agent", &[], Entity, "The agent's own node.", |brain, _| {
        Ok(entity_of(brain.agent.instance_id()).into())
    });
    add("position", &[], Vector, "The agent's global position.", |brain, _| position(brain).map(vector));
    add(
        "position",
        &[Entity],
        Vector,
        "A node's global position. For `NoEntity`, this is a fault.",
        |_, of| position_of(of[0])?.map(vector).ok_or("was asked about `NoEntity`".into()),
    );
    add("facing", &[], Vector, "The direction of the agent's +X in 2D, or of its -Z in 3D.", |brain, _| {
        brain.body.as_ref().and_then(Body::facing).map(vector).ok_or_else(|| nowhere(&brain.agent))
    });
    add(
        "distance_to",
        &[Entity],
        Number,
        "The distance to a node. To `NoEntity`, it is infinite.",
        |brain, of| {
            let here = position(brain)?;
            Ok(position_of(of[0])?.map_or(f32::INFINITY, |there| here.distance_to(there)).into())
        },
    );
    add("distance_to", &[Vector], Number, "The distance to a global position.", |brain, of| {
        Ok(position(brain)?.distance_to(Vector3::from_array(VarValue::from_value(of[0]))).into())
    });
    add("nearest", &[Symbol], Entity, "The nearest other node of a group, or `NoEntity`.", |brain, of| {
        let here = position(brain)?;
        let others = nodes_in(brain, of[0]).into_iter().filter(|node| *node != brain.agent);
        let distances = others.filter_map(|node| {
            Some((node.instance_id(), here.distance_squared_to(Body::of(node)?.position()?)))
        });
        Ok(distances.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(id, _)| entity_of(id)).into())
    });
    let mut list = fact("nodes_in", &[Symbol], Entity, "The nodes of a group, in the order of the scene.");
    list.is_list = true;
    add_fact(leaves, list, |brain, of, give| {
        nodes_in(brain, of[0]).iter().for_each(|node| give(entity_of(node.instance_id()).into()));
        Ok(())
    });
}

fn fact(name: &str, takes: &[ValueType], gives: ValueType, doc: &str) -> FactDeclaration {
    let mut fact = FactDeclaration::new(name, takes.to_vec(), gives);
    fact.doc = doc.to_owned();
    fact
}

fn add_fact(
    leaves: &mut Leaves<Godot>,
    fact: FactDeclaration,
    compute: impl Fn(&Brain, &[Value], &mut dyn FnMut(Value)) -> Outcome<()> + Send + Sync + 'static,
) {
    let name = fact.name.clone();
    _ = leaves.declare_fallible_fact(fact, move |brain, scripts, arguments, give| {
        scripts.fact_failures.attempt(brain, &name, arguments, || compute(brain, arguments, give))
    });
}

fn vector(vector: Vector3) -> Value {
    Value::Vector(vector.to_array())
}

fn position(brain: &Brain) -> Outcome<Vector3> {
    brain.body.as_ref().and_then(Body::position).ok_or_else(|| nowhere(&brain.agent))
}

/// Returns `None` for `NoEntity`, and for a node that has been freed.
fn position_of(entity: Value) -> Outcome<Option<Vector3>> {
    let node = <Option<EntityId>>::from_value(entity).and_then(node_of);
    node.map(|node| Body::of(node.clone()).and_then(|body| body.position()).ok_or_else(|| nowhere(&node)))
        .transpose()
}

fn nowhere(node: &Gd<Node>) -> String {
    format!("needs a Node2D or a Node3D in the scene, and {} is none", node.get_name())
}

fn nodes_in(brain: &Brain, group: Value) -> Vec<Gd<Node>> {
    let (group, scene) =
        (sortie::Symbol::from_value(group), brain.agent.is_inside_tree().then(|| brain.agent.get_tree()));
    scene.map(|scene| scene.get_nodes_in_group(group.as_str()).iter_shared().collect()).unwrap_or_default()
}
