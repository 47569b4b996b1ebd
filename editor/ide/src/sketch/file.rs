//! Edits a folder's file of sketches, keeping its comments and layout.

use sortie_language::declare::{NodeKind, SettingDeclaration, Vocabulary};
use sortie_language::sketches::{self, Entry, Sketch, to_ron};
use sortie_language::syntax::quote;
use sortie_language::{Source, Sources};

use crate::edit::{Change, Draft, Edited, Key, Refusal, check_new_name};

/// Returns the folder's file of sketches with `sketch` added. If there is no such file, the result is a new one.
///
/// # Errors
/// If the sketch cannot be declared beside `vocabulary`, or the file has a syntax error.
pub(super) fn add(sources: &Sources, vocabulary: &Vocabulary, sketch: &Sketch) -> Edited<Source> {
    vocabulary.clone().add_sketch(sketch.clone()).map_err(refusal)?;
    let file = sketches::files_in(sources).next().cloned().map_or_else(|| new_file(sources), Ok)?;
    let (mut draft, list) = (Draft::new(&file, vocabulary)?, Key::field(sketch.list()));
    draft.change_in_record(std::slice::from_ref(&list), &Change::Ensure("[]".to_owned()))?;
    draft.change_in_record(&[list, Key::Index(usize::MAX)], &Change::Set(entry_text(sketch)))?;
    Ok(draft.finish())
}

fn refusal(cause: String) -> Refusal {
    Refusal(format!("That cannot be sketched: {cause}."))
}

fn new_file(sources: &Sources) -> Edited<Source> {
    let mut names =
        std::iter::once("sketches".to_owned()).chain((2..100).map(|nth| format!("sketches_{nth}")));
    let name = names.find(|name| check_new_name(sources, name, None).is_ok());
    Ok(Source::new(name.ok_or("No file can be called sketches.ron.")?, sketches::EMPTY))
}

/// Writes a sketch on one line, but for a line for each setting.
fn entry_text(sketch: &Sketch) -> String {
    let Sketch::Leaf(leaf) = sketch else { return to_ron(sketch) };
    let lines: String = leaf.settings.iter().map(|setting| format!("\n\t{},", to_ron(setting))).collect();
    let settings = if lines.is_empty() { lines } else { format!(", settings: [{lines}\n]") };
    format!("Node(name: {}, kind: {:?}, doc: {}{settings})", quote(&leaf.name), leaf.kind, quote(&leaf.doc))
}

/// An edit to a sketched leaf.
#[derive(Clone, Debug)]
pub enum LeafChange {
    /// Makes it a condition, an action or a task.
    Kind(NodeKind),
    /// Replaces its documentation.
    Doc(String),
    /// Adds a setting after the others.
    AddSetting(Box<SettingDeclaration>),
}

/// Returns the file that sketches the leaf `name`, after `change`.
///
/// # Errors
/// If there is no such sketch, or the leaf could not be declared after the change.
pub fn change_leaf(
    sources: &Sources,
    vocabulary: &Vocabulary,
    name: &str,
    change: &LeafChange,
) -> Edited<Source> {
    let mut entries = sketches::files_in(sources).flat_map(|file| sketches::read(file).0);
    let found = entries.find_map(|Entry { sketch, source, index, .. }| match sketch {
        Sketch::Leaf(leaf) if leaf.name == name => Some((leaf, source, index)),
        _ => None,
    });
    let (leaf, source, index) = found.ok_or_else(|| Refusal(format!("There is no sketch of {name}.")))?;
    let mut draft = Draft::new(source, vocabulary)?;
    let keys = |field: &str| vec![Key::field("nodes"), Key::Index(index), Key::field(field)];
    match change {
        LeafChange::Kind(kind) => draft.change_in_record(&keys("kind"), &Change::Set(format!("{kind:?}")))?,
        LeafChange::Doc(doc) => draft.change_in_record(&keys("doc"), &Change::Set(quote(doc)))?,
        LeafChange::AddSetting(setting) => {
            let whole = leaf.with_setting((**setting).clone());
            Vocabulary::default().add_sketch(Sketch::Leaf(whole)).map_err(refusal)?;
            draft.change_in_record(&keys("settings"), &Change::Ensure("[\n]".to_owned()))?;
            let last = [keys("settings"), vec![Key::Index(usize::MAX)]].concat();
            draft.change_in_record(&last, &Change::Set(to_ron(setting)))?;
        }
    }
    Ok(draft.finish())
}

/// Returns the entry's file without the entry.
pub(super) fn remove(entry: &Entry, vocabulary: &Vocabulary) -> Edited<Source> {
    let mut draft = Draft::new(entry.source, vocabulary)?;
    draft.change_in_record(&[Key::field(entry.sketch.list()), Key::Index(entry.index)], &Change::Remove)?;
    Ok(draft.finish())
}
