//! The map that Sortie's editor shows of a running game or a recording.

use godot::builtin::AnyArray;
use godot::prelude::*;
use sortie::draw::{self, Color, Shape, View};

use crate::host::Body;
use crate::runtime::{self, Runtime};
use crate::values::entity_of;

/// The radius of a body, in pixels in 2D and in metres in 3D.
const FLAT_RADIUS: f32 = 12.0;
const SPATIAL_RADIUS: f32 = 0.5;

/// Draws the agents, the other `nodes`, and `outlines`, each of which is an array of points.
pub(crate) fn draw(runtime: &mut Runtime, nodes: &AnyArray, outlines: &AnyArray) {
    let brains = runtime::brains();
    let nodes: Vec<Gd<Node>> = nodes.iter_shared().filter_map(|node| node.try_to().ok()).collect();
    let is_agent = |node: &Gd<Node>| runtime.engine.agent_of(entity_of(node.instance_id())).is_some();
    let things = nodes.into_iter().filter(|node| !is_agent(node)).filter_map(|node| {
        let body =
            draw::Body::thing(entity_of(node.instance_id()).0, [0.0; 3]).name(node.get_name().to_string());
        placed(body.color(Color::BLUE), &Body::of(node)?)
    });
    let agents = brains
        .iter()
        .filter_map(|brain| placed(draw::Body::agent(brain.id.get()?, [0.0; 3]), brain.body.as_ref()?));
    let bodies: Vec<_> = agents.chain(things).collect();
    runtime.engine.draw(|drawing| {
        let is_spatial = brains.iter().any(|brain| matches!(brain.body, Some(Body::Spatial(_))));
        drawing.view = if is_spatial { View::Above } else { View::FlatYDown };
        for outline in outlines.iter_shared() {
            drawing.shape(Shape::polygon(points(&outline)).color(Color::GRAY).outlined());
        }
        drawing.bodies = bodies;
    });
}

fn placed(mut drawn: draw::Body, body: &Body) -> Option<draw::Body> {
    drawn.at = body.position()?.to_array();
    let radius = if matches!(body, Body::Flat(_)) { FLAT_RADIUS } else { SPATIAL_RADIUS };
    Some(drawn.facing(body.facing()?.to_array()).radius(radius))
}

/// Returns the vectors in an array of any kind.
pub(crate) fn points(array: &Variant) -> Vec<[f32; 3]> {
    let Ok(crate::values::Contents::List(items)) = crate::values::Type::default().contents(array) else {
        return Vec::new();
    };
    items
        .into_iter()
        .filter_map(|item| if let sortie::Value::Vector(at) = item { Some(at) } else { None })
        .collect()
}
