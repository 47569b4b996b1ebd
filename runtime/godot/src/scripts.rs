//! Finds a project's leaves, facts and events among its scripts.

use std::cell::RefCell;
use std::collections::BTreeMap;

use godot::classes::{FileAccess, ResourceLoader, Script};
use godot::prelude::*;
use heck::ToUpperCamelCase;
use sortie::{Declaration, Leaves, NodeKind};

use crate::host::{Godot, LoadedScript, Scripts};
use crate::reflection::Members;
use crate::{facts, leaves, stock_facts};

const STOCK_LEAVES: &str = "res://addons/sortie/leaves";

/// What a project's trees may use.
pub(crate) struct Vocabulary {
    pub(crate) leaves: Leaves<Godot>,
    pub(crate) scripts: Scripts,
    pub(crate) events: Vec<String>,
    /// Whether every script could be loaded.
    pub(crate) is_whole: bool,
}

impl Vocabulary {
    /// Reads the add-on's own leaves, and the scripts in and below `folder`. It prints their mistakes.
    pub(crate) fn read(folder: &str) -> Self {
        let mut own =
            Self { leaves: Leaves::new(), scripts: Scripts::default(), events: Vec::new(), is_whole: true };
        own.add_folder(STOCK_LEAVES, "Godot");
        own.add_folder(folder, "Game");
        stock_facts::declare(&mut own.leaves);
        own
    }

    fn add_folder(&mut self, folder: &str, group: &str) {
        let paths = script_paths(folder);
        let loaded = paths.iter().filter_map(|path| try_load::<Script>(path).ok());
        // Godot has printed the errors of a script that does not compile, and such a script extends nothing.
        let scripts: Vec<_> = loaded.filter(|script| !script.get_instance_base_type().is_empty()).collect();
        self.is_whole &= scripts.len() == paths.len();
        let mut paths_by_name = BTreeMap::new();
        for script in &scripts {
            let Some(role) = role_of(script) else { continue };
            let (index, members) = (self.scripts.all.len(), Members::of(script));
            self.scripts.all.push(LoadedScript { script: script.clone(), shared: RefCell::default() });
            let is_base = scripts.iter().any(|other| other.get_base_script().as_ref() == Some(script));
            match role {
                Role::Facts if is_base => {}
                Role::Facts => {
                    self.events.extend(facts::declare(index, &members, &mut self.scripts, &mut self.leaves))
                }
                // A script that only serves others as their base is no leaf.
                Role::Leaf(kind) if is_base && members.method(leaves::main_method(kind).0).is_none() => {}
                Role::Leaf(kind) => {
                    let mut leaf = Declaration::new(name_of(script), kind).with_doc(members.doc(""));
                    (leaf.group, leaf.was) = (group.to_owned(), former_names(&members));
                    match paths_by_name.insert(leaf.name.clone(), script.get_path()) {
                        Some(other) => {
                            members.error("", format_args!("{other} is called `{}` too", leaf.name))
                        }
                        None => {
                            _ = leaves::declare(leaf, index, &members, &mut self.scripts, &mut self.leaves)
                        }
                    }
                }
            }
        }
    }
}

/// Lists scripts by the paths that load them, which in an exported game are not those of their files.
fn script_paths(folder: &str) -> Vec<String> {
    let mut names: Vec<String> = ResourceLoader::singleton()
        .list_directory(folder)
        .as_slice()
        .iter()
        .map(GString::to_string)
        .collect();
    names.sort();
    let each = names.iter().flat_map(|name| match name.strip_suffix('/') {
        Some(inner) => script_paths(&format!("{folder}/{inner}")),
        None => Vec::from_iter(name.ends_with(".gd").then(|| format!("{folder}/{name}"))),
    });
    // Godot also lists a script of which only the `.uid` file is left.
    each.filter(|path| FileAccess::file_exists(path) || FileAccess::file_exists(&format!("{path}.remap")))
        .collect()
}

enum Role {
    Leaf(NodeKind),
    Facts,
}

fn role_of(script: &Gd<Script>) -> Option<Role> {
    std::iter::successors(script.get_base_script(), |base| base.get_base_script()).find_map(|base| match base
        .get_global_name()
        .to_string()
        .as_str()
    {
        "SortieCondition" => Some(Role::Leaf(NodeKind::Condition)),
        "SortieAction" => Some(Role::Leaf(NodeKind::Action)),
        "SortieTask" => Some(Role::Leaf(NodeKind::Task)),
        "SortieFacts" => Some(Role::Facts),
        _ => None,
    })
}

/// Returns the script's `class_name`, or else its file's name as Godot would make a class name of it.
fn name_of(script: &Gd<Script>) -> String {
    match script.get_global_name().to_string() {
        name if name.is_empty() => {
            let name = script.get_path().get_file().get_basename().to_string().to_upper_camel_case();
            name.replace("2d", "2D").replace("3d", "3D")
        }
        name => name,
    }
}

/// Reads the script's `const WAS`, which is an array of names.
fn former_names(members: &Members) -> Vec<String> {
    let names = members.constant("WAS").try_to_relaxed::<PackedStringArray>().unwrap_or_default();
    names.as_slice().iter().map(GString::to_string).collect()
}
