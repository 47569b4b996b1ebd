//! Help while typing: completions, explanations of the word at the cursor, and fixes for problems.
//!
//! ```
//! use sortie_ide::assist::Assistant;
//! use sortie_language::{Source, Sources, declare::Vocabulary};
//!
//! let (sources, vocabulary) = (Sources::new().with("rest", "Tree()"), Vocabulary::default());
//! let typed = Source::new("guard", r#"Tree(root: Subtree(tree: "re"#);
//! let found = Assistant::new(&sources, &vocabulary).complete(&typed, typed.text().len());
//! assert_eq!(found.items[0].label, "rest");
//! ```

mod cursor;
mod declaring;
mod explain;
mod fixes;
mod misplaced;
mod offers;
mod operands;
mod respelling;
mod tests_file;
mod units;
mod wanted;

use std::collections::BTreeMap;

pub use explain::Explanation;
pub(crate) use respelling::suggestion;

use sortie_language::declare::{NodeKind, SettingType, Vocabulary};
pub use sortie_language::fix::{Fix, TextEdit};
use sortie_language::view::Section;
use sortie_language::{Sources, Span};

/// Offers completions, explanations and fixes for the files of one folder. Creating an assistant is cheap.
#[derive(Clone, Copy)]
pub struct Assistant<'a> {
    pub(crate) sources: &'a Sources,
    pub(crate) vocabulary: &'a Vocabulary,
    file_types: &'a [SettingType],
}

impl<'a> Assistant<'a> {
    /// Creates an assistant for `sources`, whose nodes are declared in `vocabulary`.
    pub fn new(sources: &'a Sources, vocabulary: &'a Vocabulary) -> Self {
        Self { sources, vocabulary, file_types: &[] }
    }

    /// Adds the record types of files that are not trees, such as `Tests`. If the vocabulary has a
    /// [scenario type](Vocabulary::scenario), that is used in place of any `Scenario` among these.
    #[must_use]
    pub fn with_file_types(self, file_types: &'a [SettingType]) -> Self {
        Self { file_types, ..self }
    }

    /// Returns the record type of each kind of file that is not a tree, by the name that such a file starts
    /// with.
    fn types_by_kind(self) -> BTreeMap<&'a str, &'a SettingType> {
        // The vocabulary's type comes last, so that it replaces another type of the same name.
        let types = self.file_types.iter().chain(&self.vocabulary.scenario);
        let records = types.filter_map(|takes| match takes {
            SettingType::Record { name, .. } => Some((name.as_str(), takes)),
            _ => None,
        });
        records.collect()
    }

    /// Returns the record type of a file that starts with the name `kind`.
    fn file_type(self, kind: Option<&str>) -> Option<&'a SettingType> {
        self.types_by_kind().get(kind?).copied()
    }
}

/// The completions at a cursor.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Completions {
    /// The bytes that a completion replaces: the word at the cursor. The span may be empty, and is on one line.
    pub span: Span,
    /// The completions that match what is typed of that word, best first.
    pub items: Vec<Completion>,
}

/// One suggestion for the word at a cursor.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Completion {
    /// The text to show in the list of suggestions.
    pub label: String,
    /// The kind of thing that is suggested.
    pub kind: CompletionKind,
    /// A few words, such as its type.
    pub detail: String,
    /// The documentation, in Markdown.
    pub doc: String,
    /// The text to insert.
    pub text: String,
    /// The byte offset in `text` where the cursor goes after the insertion.
    pub cursor: usize,
}

/// The sorts of thing that can be completed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    /// A type of node.
    Node(NodeKind),
    /// The name of a setting or a field.
    Setting,
    /// A choice, a word of a `OneOf`, or a form such as `Expr("..")`.
    Value,
    /// A tree or a scenario.
    File,
    /// A param, a var or a shared var.
    Declared(Section),
    /// One of the game's facts, or `time`.
    Fact,
    /// One of the game's events.
    Event,
    /// A built-in function.
    Function,
}

impl Completion {
    fn new(kind: CompletionKind, label: &str) -> Self {
        let detail = String::new();
        let doc = String::new();
        Self { label: label.to_owned(), kind, detail, doc, text: label.to_owned(), cursor: label.len() }
    }

    fn about(self, detail: impl ToString, doc: &str) -> Self {
        Self { detail: detail.to_string(), doc: doc.to_owned(), ..self }
    }

    /// Sets the text to insert, and puts the cursor between `before` and `after`.
    fn writing(self, before: impl Into<String>, after: &str) -> Self {
        let before = before.into();
        Self { cursor: before.len(), text: before + after, ..self }
    }
}
