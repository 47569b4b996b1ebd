//! The sketches that the Add search offers for a name that nothing has.

use sortie::{Manifest, NodeKind};
use sortie_ide::assist::Assistant;
use sortie_ide::sketch::Sort;
use sortie_language::expression::{FUNCTIONS, is_name};
use sortie_language::syntax::{self, quote};

pub(super) struct NewSketch {
    /// The node to add, as RON.
    pub(super) node: String,
    pub(super) name: String,
    pub(super) sort: Sort,
    /// Whether a fact is compared as a number. Otherwise it is true or false.
    is_number: bool,
}

impl NewSketch {
    /// Returns the kind of the node that is added.
    pub(super) fn kind(&self) -> NodeKind {
        match self.sort {
            Sort::Leaf(kind) => kind,
            Sort::Fact => NodeKind::Condition,
            Sort::Event => NodeKind::Decorator,
        }
    }

    pub(super) fn title(&self) -> String {
        let what = if self.is_number { "a number".to_owned() } else { self.sort.with_article() };
        format!("Sketch {} as {what}", self.name)
    }

    pub(super) fn summary(&self) -> &'static str {
        match self.sort {
            Sort::Leaf(NodeKind::Task) => "It takes time, and then succeeds or fails.",
            Sort::Leaf(NodeKind::Action) => "It is done at once.",
            Sort::Leaf(_) => "It checks something.",
            Sort::Fact if self.is_number => "A fact that is a number, which expressions read.",
            Sort::Fact => "It is true or false, and expressions read it.",
            Sort::Event => "Something that the game tells an agent.",
        }
    }

    pub(super) fn doc(&self) -> String {
        let tip = match self.sort {
            Sort::Leaf(_) => "To give it settings, type them too, as in `Sell(price: 3)`.",
            Sort::Fact => "For a fact of another type, use its name in an `If`, and sketch it from there.",
            Sort::Event => "Add the node that handles it next.",
        };
        format!(
            "Adds `{}`. A sketch stands for something that the game does not have yet, so that you can try the tree now.\n\n{tip}",
            self.node
        )
    }
}

/// Splits `serve customer`, `serve_customer` or `ServeCustomer` into its words.
fn words(text: &str) -> Vec<String> {
    let (mut spaced, mut is_after_lower) = (String::new(), false);
    for letter in text.chars() {
        spaced.extend((is_after_lower && letter.is_uppercase()).then_some(' '));
        spaced.push(letter);
        is_after_lower = letter.is_lowercase();
    }
    spaced.split([' ', '_']).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// `query` is a name in any style, or a leaf with its settings.
pub(super) fn new_sketches(query: &str, assistant: Assistant, manifest: &Manifest) -> Vec<NewSketch> {
    let (typed, settings) = query.trim().split_at(query.trim().find('(').unwrap_or(query.trim().len()));
    let capitalised = |word: &String| {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
    };
    let (words, vocabulary) = (words(typed), manifest.vocabulary());
    let (leaf, value): (String, _) =
        (words.iter().map(capitalised).collect(), words.join("_").to_lowercase());
    let (node, mut found) = (format!("{leaf}{settings}"), Vec::new());
    // The name of a node that exists is a search for it, and for nothing else.
    if !is_name(&leaf) || manifest.get(&leaf).is_some() || syntax::parse(&node).is_err() {
        return found;
    }
    for kind in assistant.guess_kinds(&leaf) {
        found.push(NewSketch {
            node: node.clone(),
            name: leaf.clone(),
            sort: Sort::Leaf(kind),
            is_number: false,
        });
    }
    let is_built_in = value == "time" || FUNCTIONS.iter().any(|function| function.name == value);
    if settings.is_empty() && is_name(&value) && !is_built_in && vocabulary.fact(&value).is_none() {
        for (test, is_number) in [(value.clone(), false), (format!("{value} > 0"), true)] {
            let node = format!("If({})", quote(&test));
            found.push(NewSketch { node, name: value.clone(), sort: Sort::Fact, is_number });
        }
    }
    if settings.is_empty() && vocabulary.event(&value).is_none() {
        found.push(NewSketch {
            node: format!("On(event: {})", quote(&value)),
            name: value,
            sort: Sort::Event,
            is_number: false,
        });
    }
    found
}
