//! Finds a project's leaves, facts and events among its scripts.

use std::cell::RefCell;
use std::collections::BTreeMap;

use godot::classes::{FileAccess, ResourceLoader, Script};
use godot::prelude::*;
use heck::ToUpperCamelCase;
use sortie::{Declaration, Leaves, Manifest, NodeKind, Source};
use sortie_language::folder::TreeFolder;

use crate::host::{Godot, Instance, LoadedScript, Scripts};
use crate::output::{self, Line};
use crate::reflection::Members;
use crate::{facts, leaves, stock_facts};

const STOCK_LEAVES: &str = "res://addons/sortie/leaves";

/// What a project's trees may use.
pub(crate) struct Vocabulary {
    pub(crate) leaves: Leaves<Godot>,
    pub(crate) scripts: Scripts,
    pub(crate) events: Vec<String>,
}

impl Vocabulary {
    /// Reads the add-on's own leaves, and the scripts in and below `folder`. It prints their mistakes.
    pub(crate) fn read(folder: &str) -> Self {
        let mut own = Self { leaves: Leaves::new(), scripts: Scripts::default(), events: Vec::new() };
        own.scripts.hints.folder = folder.to_owned();
        own.add_folder(STOCK_LEAVES, "Godot");
        own.add_folder(folder, "Game");
        stock_facts::declare(&mut own.leaves);
        own
    }

    /// Brings the manifest in a folder on the disk up to date. While a script does not compile, the manifest keeps its
    /// leaf. It also keeps every fact and event, as any of them may be that script's.
    pub(crate) fn write_manifest(&self, folder: &str) {
        let manifest = self.with_broken_scripts(folder).unwrap_or_else(|| self.leaves.manifest().clone());
        manifest.write_in(folder).unwrap_or_else(output::warning);
    }

    fn with_broken_scripts(&self, folder: &str) -> Option<Manifest> {
        let broken = Some(&self.scripts.hints.broken).filter(|broken| !broken.is_empty())?;
        let old = Manifest::from_ron(&TreeFolder::at(folder).manifest().ok()??).ok()?;
        let (old, mut new) = (old.vocabulary(), self.leaves.manifest().vocabulary().clone());
        for leaf in old.own_nodes().filter(|leaf| broken.contains_key(&leaf.name)) {
            _ = new.add(leaf.clone(), Default::default());
        }
        // A fact or an event that is declared already is refused.
        old.facts().iter().for_each(|fact| _ = new.add_fact(fact.clone()));
        old.events().iter().for_each(|event| _ = new.add_event(event.clone()));
        Manifest::from_ron(&Source::from_bytes("nodes".to_owned(), new.to_ron().into_bytes())).ok()
    }

    fn add_folder(&mut self, folder: &str, group: &str) {
        let mut scripts = Vec::new();
        for path in script_paths(folder) {
            // A script that does not compile extends nothing.
            match try_load::<Script>(&path).ok().filter(|script| !script.get_instance_base_type().is_empty())
            {
                Some(script) => scripts.push(script),
                None => {
                    let line = Line { file: path.clone(), number: 1 };
                    line.warning(format_args!("{path} does not compile, so trees cannot use it"));
                    self.scripts.hints.broken.insert(name_of(&path, &written_class_name(&path)), path);
                }
            }
        }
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
                    let path = script.get_path().to_string();
                    let name = name_of(&path, &script.get_global_name().to_string());
                    let mut leaf = Declaration::new(&name, kind).with_doc(members.doc(""));
                    (leaf.group, leaf.was) = (group.to_owned(), former_names(&members));
                    match paths_by_name.insert(leaf.name.clone(), script.get_path()) {
                        Some(other) => {
                            members.error("", format_args!("{other} is called `{}` too", leaf.name))
                        }
                        None => {
                            let hides = self.leaves.manifest().get(&name).is_some();
                            match leaves::declare(leaf, index, &members, &mut self.scripts, &mut self.leaves)
                            {
                                None if has_broken(script, &members) => {
                                    _ = self.scripts.hints.broken.insert(name, path)
                                }
                                None => _ = self.scripts.hints.rejected.insert(name, path),
                                Some(()) if hides => _ = self.scripts.hints.hiding.insert(name, path),
                                Some(()) => {}
                            }
                        }
                    }
                }
            }
        }
    }
}

/// Whether a script no longer compiles. In Godot's editor such a script keeps its old members, but has no instances.
fn has_broken(script: &Gd<Script>, members: &Members) -> bool {
    members.method("_init").is_none_or(|init| init.arguments.is_empty()) && Instance::new(script).is_err()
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
fn name_of(path: &str, class_name: &str) -> String {
    if !class_name.is_empty() {
        return class_name.to_owned();
    }
    let name = GString::from(path).get_file().get_basename().to_string().to_upper_camel_case();
    name.replace("2d", "2D").replace("3d", "3D")
}

/// Reads the `class_name` from the text of a script that does not compile. It is empty if there is none.
fn written_class_name(path: &str) -> String {
    let text = FileAccess::get_file_as_string(path).to_string();
    let code = text.lines().filter_map(|line| line.split('#').next());
    let mut words = code.flat_map(str::split_whitespace).skip_while(|word| *word != "class_name");
    words.nth(1).unwrap_or_default().to_owned()
}

/// Reads the script's `const WAS`, which is an array of names.
fn former_names(members: &Members) -> Vec<String> {
    let names = members.constant("WAS").try_to_relaxed::<PackedStringArray>().unwrap_or_default();
    names.as_slice().iter().map(GString::to_string).collect()
}
