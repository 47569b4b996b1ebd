//! Saves: the engine's snapshot, with the path of each brain and of each node that it refers to.
//!
//! Instance ids last for one run of the game. So a save numbers its nodes from 1, and a restore looks their paths up.

use std::collections::BTreeMap;

use godot::prelude::*;
use serde::{Deserialize, Serialize};
use sortie::{AgentId, EntityId, Snapshot};

use crate::output;
use crate::runtime::{self, Runtime};
use crate::values::{entity_of, node_of};

const VERSION: u32 = 1;

/// This is a stored format, written as JSON.
#[derive(Serialize, Deserialize)]
struct Save {
    sortie_save: u32,
    brains: BTreeMap<String, SavedBrain>,
    /// The path of each entity. One that had been freed, or was outside the scene, has none.
    nodes: Vec<Option<String>>,
    agents: Snapshot,
}

/// The part of a save that every version has.
#[derive(Deserialize)]
struct Header {
    sortie_save: u32,
}

#[derive(Serialize, Deserialize)]
struct SavedBrain {
    id: AgentId,
    group: String,
    interval: f64,
}

pub(crate) fn save(runtime: &Runtime) -> Result<Vec<u8>, String> {
    let (mut agents, mut nodes, mut numbers) = (runtime.engine.snapshot(), Vec::new(), BTreeMap::new());
    agents.map_entities(|id| {
        *numbers.entry(id).or_insert_with(|| {
            let node = node_of(EntityId(id));
            let outside = node.iter().filter(|node| !node.is_inside_tree());
            outside.for_each(|node| {
                output::warning(format_args!("{node} is outside the scene, and is saved as null"))
            });
            nodes.push(node.filter(|node| node.is_inside_tree()).map(|node| node.get_path().to_string()));
            nodes.len() as u64
        })
    });
    let brains = runtime::brains().into_iter().filter_map(|brain| {
        let interval = brain.node.get("interval").try_to().ok().filter(|seconds: &f64| seconds.is_finite());
        let (group, interval) = (brain.node.get("group").to_string(), interval.unwrap_or_default());
        Some((brain.node.get_path().to_string(), SavedBrain { id: brain.id.get()?, group, interval }))
    });
    let save = Save { sortie_save: VERSION, brains: brains.collect(), nodes, agents };
    if let Some(path) = save.nodes.iter().flatten().chain(save.brains.keys()).find(|path| path.contains('@'))
    {
        output::warning(format_args!(
            "the save has the path {path}, which Godot has made up and may not make again; give the node a name"
        ));
    }
    serde_json::to_vec(&save).map_err(|cause| cause.to_string())
}

/// Restores the agents of the brains that are in the scene. After an error, nothing has changed.
pub(crate) fn restore(runtime: &mut Runtime, bytes: &[u8], root: &Gd<Node>) -> Result<(), String> {
    let Save { mut brains, nodes, mut agents, .. } = read(bytes)?;
    let (in_scene, leaving): (Vec<_>, Vec<_>) =
        runtime::brains().into_iter().partition(|brain| stays(&brain.node));
    if let Some(path) = brains.keys().next()
        && !in_scene.iter().any(|brain| brains.contains_key(&brain.node.get_path().to_string()))
    {
        return Err(format!(
            "the scene has none of the saved brains, such as {path}. One that is queued for deletion does not count. \
             After a change of scene, `await get_tree().scene_changed` first"
        ));
    }
    let found: Vec<_> =
        nodes.iter().map(|path| root.get_node_or_null(path.as_deref()?).filter(stays)).collect();
    // A node that is missing keeps its small number, which is no instance id, and so counts as freed.
    agents.map_entities(|number| {
        let node = found.get((number as usize).wrapping_sub(1)).and_then(Option::as_ref);
        node.map_or(number, |node| entity_of(node.instance_id()).0)
    });
    let report = runtime.engine.restore(&agents).map_err(|cause| cause.to_string())?;
    output::report(&report, &runtime.folder, &runtime.scripts.hints);

    // The ids of the brains that are leaving may now be those of saved agents.
    leaving.iter().for_each(|brain| brain.id.set(None));
    let mut unclaimed = std::collections::BTreeSet::from_iter(runtime.engine.agents());
    for brain in &in_scene {
        let saved =
            brains.remove(&brain.node.get_path().to_string()).filter(|saved| unclaimed.remove(&saved.id));
        brain.id.set(saved.as_ref().map(|saved| saved.id));
        let (mut node, engine) = (brain.node.clone(), &mut runtime.engine);
        if let Some(SavedBrain { id, group, interval }) = saved {
            engine.set_name(id, brain.name());
            node.set("tree", &engine.tree(id).map_or("", |call| call.tree()).to_variant());
            node.set("group", &group.to_variant());
            node.set("interval", &interval.to_variant());
        } else {
            runtime.sync(brain);
        }
    }
    unclaimed.into_iter().for_each(|id| _ = runtime.engine.forget(id));
    warn_of("brains, whose agents are left out", brains.keys());
    let lost =
        std::iter::zip(&nodes, &found).filter_map(|(path, node)| path.as_ref().filter(|_| node.is_none()));
    warn_of("nodes, which are now null", lost);
    Ok(())
}

/// Whether neither the node nor any above it is queued for deletion.
fn stays(node: &Gd<Node>) -> bool {
    !std::iter::successors(Some(node.clone()), |node| node.get_parent())
        .any(|node| node.is_queued_for_deletion())
}

fn read(bytes: &[u8]) -> Result<Save, String> {
    let damaged = |cause| format!("the bytes are not from `Sortie.save`, or are damaged: {cause}");
    match serde_json::from_slice::<Header>(bytes).map_err(damaged)?.sortie_save {
        VERSION => serde_json::from_slice(bytes).map_err(damaged),
        other => Err(format!(
            "the save has version {other}, and this release of Sortie reads only version {VERSION}"
        )),
    }
}

fn warn_of<'p>(what: &str, paths: impl Iterator<Item = &'p String>) {
    let paths: Vec<&str> = paths.map(String::as_str).collect();
    if !paths.is_empty() {
        output::warning(format_args!("the scene lacks these saved {what}: {}", paths.join(", ")));
    }
}
