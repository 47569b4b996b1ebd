//! Leaves, facts and events that trees may name before the game has them. See docs/sketches.md.
//!
//! A `Sketches(..)` file lists declarations as a manifest does, but people write it, and no game reads it. Tools add
//! its entries to the game's vocabulary. An entry whose name the game has is left out, and is compared with the
//! game's instead.

mod differences;

use std::sync::Arc;

use ron::extensions::Extensions;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use crate::check::refuse_newer;
use crate::declare::{
    Declaration, EventDeclaration, FactDeclaration, Rules, SettingDeclaration, SettingType, Vocabulary,
};
use crate::manifest::read_value;
use crate::syntax::{Expr, ExprKind};
use crate::{Problem, Problems, Source, Sources};

const VERSION: u32 = 1;

/// The text of a file with no sketches yet.
pub const EMPTY: &str = "// Leaves, facts and events that the game does not have yet. `sortie nodes --rust` prints code for them.\n\
    Sketches(\n    version: 1,\n    nodes: [],\n    facts: [],\n    events: [],\n)\n";

/// The outer form of the file. Each entry is read alone, so that a mistake in one does not hide the others.
#[derive(Deserialize)]
#[serde(rename = "Sketches", deny_unknown_fields)]
#[expect(dead_code, reason = "only the form is checked")]
struct SketchesFile {
    version: u32,
    #[serde(default)]
    nodes: Vec<IgnoredAny>,
    #[serde(default)]
    facts: Vec<IgnoredAny>,
    #[serde(default)]
    events: Vec<IgnoredAny>,
}

/// One entry of a file of sketches.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Sketch {
    /// A condition, an action or a task.
    Leaf(Declaration),
    /// A fact.
    Fact(FactDeclaration),
    /// An event.
    Event(EventDeclaration),
}

impl Sketch {
    /// Returns the name that trees use.
    pub fn name(&self) -> &str {
        match self {
            Self::Leaf(leaf) => &leaf.name,
            Self::Fact(fact) => &fact.name,
            Self::Event(event) => &event.name,
        }
    }

    /// Returns the field of the file that lists sketches of this sort.
    pub fn list(&self) -> &'static str {
        match self {
            Self::Leaf(_) => "nodes",
            Self::Fact(_) => "facts",
            Self::Event(_) => "events",
        }
    }
}

/// Writes a declaration, or a part of one, as RON on one line.
pub fn to_ron(value: &impl Serialize) -> String {
    let style = ron::ser::PrettyConfig::new().struct_names(true).compact_structs(true).compact_arrays(true);
    let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
    options.to_string_pretty(value, style).expect("declarations are plain data")
}

/// A sketch, and where it is written.
#[derive(Clone, Debug)]
pub struct Entry<'s> {
    /// What is declared.
    pub sketch: Sketch,
    /// The entry's file.
    pub source: &'s Source,
    /// The entry's index in its [list](Sketch::list).
    pub index: usize,
    /// The entry's syntax.
    pub expr: &'s Expr,
}

/// Returns true if `file` is a file of sketches, wherever it lies.
pub fn is_sketches(file: &Source) -> bool {
    file.kind() == Some("Sketches")
}

/// Returns the files of sketches that count for a tree folder, which are those directly in it.
pub fn files_in(sources: &Sources) -> impl Iterator<Item = &Source> + Clone {
    sources.iter().filter(|file| !file.name().contains('/') && is_sketches(file))
}

/// Returns the entries of a file that can be read, and the mistakes in the rest.
pub fn read(source: &Source) -> (Vec<Entry<'_>>, Vec<Problem>) {
    let (mut entries, mut problems) = (Vec::new(), Vec::new());
    match outer_form(source) {
        Ok(root) => {
            let lists = [
                read_list(source, root, "nodes", Sketch::Leaf),
                read_list(source, root, "facts", Sketch::Fact),
                read_list(source, root, "events", Sketch::Event),
            ];
            for entry in lists.into_iter().flatten() {
                entry.map_or_else(|found| problems.extend(found), |entry| entries.push(entry));
            }
        }
        Err(found) => problems.extend(found),
    }
    (entries, problems)
}

fn outer_form(source: &Source) -> Result<&Expr, Problems> {
    let root = &source.whole_syntax()?.root;
    root.as_call().map_or(Ok(()), |call| refuse_newer(source, call, f64::from(VERSION)))?;
    read_value::<SketchesFile>(source, root.span).map(|_| root)
}

fn read_list<'s, T: DeserializeOwned>(
    source: &'s Source,
    root: &'s Expr,
    field: &str,
    sort: fn(T) -> Sketch,
) -> Vec<Result<Entry<'s>, Problems>> {
    let Some(ExprKind::List(items)) =
        root.as_call().and_then(|call| call.field(field)).map(|list| &list.kind)
    else {
        return Vec::new();
    };
    let entry = |(index, expr): (usize, &'s Expr)| {
        Ok(Entry { sketch: sort(read_value(source, expr.span)?), source, index, expr })
    };
    items.iter().enumerate().map(entry).collect()
}

impl Vocabulary {
    /// Returns the vocabulary as the game declares it, with no sketches.
    pub fn unsketched(&self) -> &Self {
        self.unsketched.as_deref().unwrap_or(self)
    }

    /// Returns the game's vocabulary with the sketches among `sources`, in place of any earlier sketches. Also returns
    /// the problems in their files: mistakes, and differences from what the game has.
    pub fn with_sketches(&self, sources: &Sources) -> (Self, Problems) {
        let (game, mut problems) = (self.unsketched(), Vec::new());
        let mut all = game.clone();
        for file in files_in(sources) {
            let (entries, mistakes) = read(file);
            problems.extend(mistakes);
            for entry in entries {
                if game.has_name_of(&entry.sketch) {
                    problems.extend(differences::find(&entry, game));
                } else if let Err(cause) = all.add_sketch(entry.sketch) {
                    problems.push(Problem::error(file, entry.expr.span, cause));
                }
            }
        }
        for file in sources.iter().filter(|file| file.name().contains('/') && is_sketches(file)) {
            let problem = Problem::warning(file, crate::Span::default(), "these sketches are not used");
            problems.push(problem.with_help("move the file to the top of the tree folder"));
        }
        (all, problems.into_iter().collect())
    }

    /// Returns true if the game or a sketch has a thing of this sort and name. A built-in node does not count, as a
    /// game's own node hides it.
    pub fn has_name_of(&self, sketch: &Sketch) -> bool {
        match sketch {
            Sketch::Leaf(leaf) => self.has_own_node(&leaf.name),
            Sketch::Fact(fact) => self.facts_named(&fact.name).next().is_some(),
            Sketch::Event(event) => self.event(&event.name).is_some(),
        }
    }

    fn has_own_node(&self, name: &str) -> bool {
        self.node(name).is_some_and(|node| !node.rules.is_built_in)
    }

    /// Adds one sketch.
    ///
    /// # Errors
    /// Why it cannot be declared.
    pub fn add_sketch(&mut self, sketch: Sketch) -> Result<(), String> {
        if self.unsketched.is_none() {
            self.unsketched = Some(Arc::new(self.clone()));
        }
        let is_repeated = self.has_name_of(&sketch);
        match sketch {
            // Facts may share a name if they differ in their arguments.
            Sketch::Fact(fact) => self.add_fact(fact),
            sketch if is_repeated => return Err(format!("`{}` is sketched twice", sketch.name())),
            Sketch::Leaf(leaf) if !leaf.kind.is_leaf() => {
                return Err(format!("the sketch `{}` must be a condition, an action or a task", leaf.name));
            }
            Sketch::Leaf(leaf) => {
                leaf.settings.iter().try_for_each(check_setting)?;
                self.add(leaf, Rules::default())
            }
            Sketch::Event(event) => self.add_event(event),
        }
        .map_err(|error| error.0)
    }

    /// Returns true if the node of this name is only a sketch.
    pub fn is_sketched_node(&self, name: &str) -> bool {
        self.unsketched.as_ref().is_some_and(|game| self.has_own_node(name) && !game.has_own_node(name))
    }

    /// Returns the sketches that the game has yet to replace: the leaves, the facts and then the events.
    pub fn sketches(&self) -> Vec<Sketch> {
        let Some(game) = &self.unsketched else { return Vec::new() };
        let leaves = self.own_nodes().cloned().map(Sketch::Leaf);
        let facts = self.facts.iter().cloned().map(Sketch::Fact);
        let events = self.events.iter().cloned().map(Sketch::Event);
        leaves.chain(facts).chain(events).filter(|sketch| !game.has_name_of(sketch)).collect()
    }
}

/// Refuses a setting that the printed code could not declare as it is.
fn check_setting(setting: &SettingDeclaration) -> Result<(), String> {
    let (name, mut takes) = (&setting.name, &setting.takes);
    while let SettingType::Optional(inner) | SettingType::List(inner) | SettingType::Map(inner) = takes {
        takes = inner;
    }
    check_identifier(name)?;
    match takes {
        SettingType::Choice(words) if !words.is_empty() => {
            let is_repeated = |(index, word): (usize, &String)| words[..index].contains(word);
            if words.iter().enumerate().any(is_repeated) {
                return Err(format!("a choice of `{name}` is listed twice"));
            }
            words.iter().try_for_each(|word| check_identifier(word))
        }
        SettingType::Choice(_) => Err(format!("`{name}` needs at least one choice")),
        SettingType::Count(_)
        | SettingType::TreeName
        | SettingType::Args
        | SettingType::Event
        | SettingType::Record { .. } => {
            Err(format!("`{name}` has a type that a sketch's setting cannot have"))
        }
        _ => Ok(()),
    }
}

fn check_identifier(name: &str) -> Result<(), String> {
    let is_word = crate::syntax::parse(name).is_ok_and(|syntax| syntax.root.as_word() == Some(name));
    if !is_word || matches!(name, "_" | "self" | "Self" | "super" | "crate") {
        return Err(format!("{name:?} cannot be a name in Rust; choose another"));
    }
    Ok(())
}
