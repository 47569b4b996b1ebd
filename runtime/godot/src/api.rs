//! What the add-on's own scripts call. Games use `Sortie` and `SortieBrain`, which have the documentation.

use godot::builtin::{AnyArray, AnyDictionary, VarArray, VarDictionary};
use godot::prelude::*;
use sortie::draw::{Color, Mark, Shape};
use sortie::{Engine, Error, Note, Recipient, Report, Source, Sources, Status, Value, ValueType};
use sortie_language::expression::zero;
use sortie_language::folder::is_foreign;

use crate::host::{Body, Brain};
use crate::leaves::status_number;
use crate::runtime::{self, Runtime, change, read};
use crate::scripts::Vocabulary;
use crate::values::{Type, if_alive};
use crate::{calls, map, output, save};

#[derive(GodotClass)]
#[class(no_init, base = Object)]
struct SortieEngine;

#[godot_api]
impl SortieEngine {
    /// Starts an engine with the scripts below `folder`, and returns the names of their events. Unless `on_disk` is
    /// empty, the manifest in that folder is brought up to date.
    #[func]
    fn start(folder: String, tree_folder: String, on_disk: String, seed: i64) -> PackedStringArray {
        let vocabulary = Vocabulary::read(&folder);
        if !on_disk.is_empty() {
            vocabulary.write_manifest(&on_disk);
        }
        let Vocabulary { leaves, scripts, events } = vocabulary;
        let engine = Engine::new(leaves).with_seed(seed as u64);
        runtime::replace(Some(Runtime {
            engine,
            scripts,
            folder: tree_folder,
            last_error: String::new(),
            revision: 0,
        }));
        events.iter().map(GString::from).collect()
    }

    #[func]
    fn stop() {
        runtime::replace(None);
    }

    /// Loads trees, which are given as the bytes of each file by its name.
    #[func]
    fn load_trees(files: AnyDictionary) {
        let sources = sources_of(&files);
        change(move |runtime| follow(runtime, |engine| Ok(engine.load(&sources))));
    }

    #[func]
    fn watch(folder: String) {
        change(move |runtime| follow(runtime, |engine| engine.watch(folder)));
    }

    #[func]
    fn listen(name: String) {
        change(move |runtime| runtime.engine.listen(&name).unwrap_or_else(output::warning));
    }

    /// Lets reloads and the editor in, and prints what there is to tell. Returns whether the editor has paused the game.
    #[func]
    fn update() -> bool {
        let is_paused = read("update", |runtime| {
            runtime.engine.update().iter().for_each(|report| runtime.follow(report));
            runtime.scripts.fact_failures.clear();
            runtime.engine.is_paused()
        });
        is_paused.unwrap_or_default()
    }

    #[func]
    fn tick_active(delta: f64) {
        runtime::tick_active(delta);
    }

    #[func]
    fn trees() -> PackedStringArray {
        let names = |runtime: &mut Runtime| {
            runtime.engine.trees().trees().map(|tree| GString::from(tree.name())).collect()
        };
        read("trees", names).unwrap_or_default()
    }

    #[func]
    fn has_errors() -> bool {
        read("has_errors", |runtime| runtime.engine.problems().has_errors()).unwrap_or_default()
    }

    /// Returns a number that changes whenever the trees do.
    #[func]
    fn revision() -> i64 {
        read("revision", |runtime| runtime.revision).unwrap_or_default()
    }

    /// Returns a tree's vars by name, for the inspector. Each is an array of its initial value, and of a value of its
    /// type, or of its items' type.
    #[func]
    fn initial_vars(tree: String, is_flat: bool) -> VarDictionary {
        let (mut vars, of) = (VarDictionary::new(), Type::any(is_flat));
        let mut add = |name: &str, initial: Variant, holds: ValueType| {
            vars.set(name, &VarArray::from(&[initial, of.to_godot(zero(holds))]).to_variant());
        };
        read("initial_vars", |Runtime { engine, .. }| {
            let Ok(id) = engine.spawn(tree.as_str()) else { return };
            engine
                .vars(id)
                .iter()
                .for_each(|(name, value)| add(name, of.to_godot(*value), value.value_type()));
            for (name, items) in engine.lists(id) {
                // An empty list shows the type of its items only by refusing another.
                let holds = match engine.set_list(id, &name, [false]) {
                    Err(Error::WrongVarType { expected, .. }) => expected,
                    _ => ValueType::Bool,
                };
                add(&name, of.list_to_godot(&items).to_variant(), holds);
            }
            engine.forget(id);
        });
        vars
    }

    #[func]
    fn join(brain: Gd<Node>, agent: Gd<Node>) -> i64 {
        runtime::join(Brain::new(brain, agent))
    }

    #[func]
    fn leave(handle: i64) {
        runtime::leave(handle);
    }

    #[func]
    fn sync(handle: i64) {
        change_brain(handle, Runtime::sync);
    }

    #[func]
    fn set_active(handle: i64, is_active: bool) {
        runtime::brain(handle).iter().for_each(|brain| brain.is_active.set(is_active));
    }

    #[func]
    fn tick(handle: i64, delta: f64) -> i64 {
        let status =
            runtime::brain(handle).and_then(|brain| runtime::tick(&brain, delta, &"finished".into()));
        status_number(status.unwrap_or(Status::Failure))
    }

    #[func]
    fn set_var(handle: i64, name: String, value: Variant) {
        match Type::default().contents(&value) {
            Ok(contents) => change_brain(handle, |runtime, brain| runtime.set_var(brain, name, contents)),
            Err(cause) => output::error(format_args!("cannot set `{name}`: {cause}")),
        }
    }

    #[func]
    fn get_var(handle: i64, name: String) -> Variant {
        let value = read_brain("get_var", handle, |Runtime { engine, .. }, brain| {
            let (id, of) = (brain.id.get()?, Type::any(brain.is_flat()));
            let value = engine.var(id, &name).map(|value| of.to_godot(if_alive(value)));
            let value = value.or_else(|| Some(of.list_to_godot(&engine.list(id, &name)?).to_variant()));
            if value.is_none() {
                output::error(format_args!("{}: its tree has no var `{name}`", brain.name()));
            }
            value
        });
        value.unwrap_or_default()
    }

    #[func]
    fn running_tasks(handle: i64) -> PackedStringArray {
        let tasks = read_brain("get_running_tasks", handle, |runtime, brain| {
            Some(runtime.engine.running_tasks(brain.id.get()?).map(GString::from).collect())
        });
        tasks.unwrap_or_default()
    }

    /// Sends an event. If it `is_from_signal`, a value that the event does not carry is no mistake.
    #[func]
    fn send(handle: i64, event: String, value: Variant, is_from_signal: bool) {
        let value = Type::default().value(&value);
        change_brain(handle, move |runtime, brain| {
            let sent =
                brain.id.get().map_or(Ok(()), |id| send(runtime, id.into(), &event, value, is_from_signal));
            sent.unwrap_or_else(|message| runtime.complain(brain, message));
        });
    }

    #[func]
    fn send_to_group(group: String, event: String, value: Variant) {
        let (group, value) = (runtime::group_named(&group).into(), Type::default().value(&value));
        change(move |runtime| send(runtime, group, &event, value, false).unwrap_or_else(output::error));
    }

    #[func]
    fn save() -> PackedByteArray {
        let saved = read("save", |runtime| save::save(runtime));
        saved.and_then(|saved| or_print(saved, "cannot save")).map(PackedByteArray::from).unwrap_or_default()
    }

    #[func]
    fn restore(bytes: PackedByteArray, root: Gd<Node>) -> bool {
        let restored = read("restore", |runtime| save::restore(runtime, bytes.as_slice(), &root));
        restored.and_then(|restored| or_print(restored, "cannot restore")).is_some()
    }

    #[func]
    fn record(path: String) {
        change(move |runtime| _ = or_print(runtime.engine.record(path), "cannot record"));
    }

    #[func]
    fn stop_recording() {
        change(|runtime| runtime.engine.stop_recording().unwrap_or_else(output::error));
    }

    #[func]
    fn mark(handle: i64, label: String) {
        change_brain(handle, |runtime, brain| {
            let (Some(id), false) = (brain.id.get(), brain.is_freed()) else { return };
            runtime.engine.mark(|| match brain.body.as_ref().and_then(Body::position) {
                Some(at) => Mark::new(label).on(id).at(at.to_array()),
                None => Mark::new(label).on(id),
            });
        });
    }

    #[func]
    fn wants_drawing() -> bool {
        read("wants_drawing", |runtime| runtime.engine.wants_drawing()).unwrap_or_default()
    }

    #[func]
    fn draw(nodes: AnyArray, outlines: VarArray) {
        read("draw", |runtime| map::draw(runtime, &nodes, &outlines.upcast_any_array()));
    }

    #[func]
    fn is_watched() -> bool {
        calls::is_watched()
    }

    #[func]
    fn explain(text: String) {
        calls::explain(text.into());
    }

    #[func]
    fn explain_path(points: Variant) {
        calls::explain(Note::Shape(Box::new(Shape::line(map::points(&points)).color(Color::CYAN).dashed())));
    }

    /// Makes the leaf or the fact that is running fail. `what` completes a sentence that starts with its name.
    #[func]
    fn spoil(what: String) {
        calls::spoil(what);
    }
}

fn sources_of(files: &AnyDictionary) -> Sources {
    let each = files.iter_shared().filter_map(|(name, bytes)| {
        Some(Source::from_bytes(name.to_string(), bytes.try_to::<PackedByteArray>().ok()?.to_vec()))
    });
    each.filter(|file| !is_foreign(file)).collect()
}

fn follow(
    runtime: &mut Runtime,
    load: impl FnOnce(&mut Engine<crate::host::Godot>) -> Result<Report, Error>,
) {
    match load(&mut runtime.engine) {
        Ok(report) => runtime.follow(&report),
        Err(error) => output::error(error),
    }
}

fn or_print<T>(result: Result<T, impl std::fmt::Display>, what: &str) -> Option<T> {
    result.map_err(|cause| output::error(format_args!("{what}: {cause}"))).ok()
}

fn change_brain(handle: i64, act: impl FnOnce(&mut Runtime, &Brain) + 'static) {
    if let Some(brain) = runtime::brain(handle) {
        change(move |runtime| act(runtime, &brain));
    }
}

fn read_brain<T>(what: &str, handle: i64, act: impl FnOnce(&mut Runtime, &Brain) -> Option<T>) -> Option<T> {
    read(what, |runtime| act(runtime, &*runtime::brain(handle)?)).flatten()
}

/// Sends an event. `null` is `NoEntity` to an event that carries an entity, and no value to any other.
fn send(
    Runtime { engine, .. }: &mut Runtime,
    to: Recipient,
    event: &str,
    value: Result<Value, String>,
    may_drop_value: bool,
) -> Result<(), String> {
    let is_null = value == Ok(Value::Entity(None));
    if may_drop_value || is_null {
        match engine.send(to, event) {
            Ok(()) => return Ok(()),
            Err(Error::WrongEventValue { expected: Some(ValueType::Entity), .. }) => {}
            Err(error) if is_null => return Err(error.to_string()),
            Err(_) => {}
        }
    }
    let value = value.map_err(|cause| format!("cannot send {event:?}: {cause}"))?;
    engine.send_with(to, event, value).map_err(|error| error.to_string())
}
