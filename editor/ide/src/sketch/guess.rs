//! Guesses a declaration from all the uses of its name.
//!
//! The way a value is written suggests its type, but an expression's type depends on the whole tree. So each
//! candidate is declared, the trees are checked with it, and the likeliest of those that do best is kept.

use std::cmp::Reverse;

use sortie_language::check::Checker;
use sortie_language::declare::{
    Declaration, EventDeclaration, FactDeclaration, NodeKind, SettingDeclaration, SettingType,
};
use sortie_language::expression::MOST_ARGS;
use sortie_language::sketches::Sketch;
use sortie_language::syntax::{self, Expr, ExprKind};
use sortie_language::view::{Node, Section, Tree};
use sortie_language::{Source, ValueType};

use crate::assist::Assistant;
use crate::edit::{Edited, Refusal};

/// The types of values, the likeliest first.
const TYPES: [ValueType; 5] =
    [ValueType::Number, ValueType::Bool, ValueType::Entity, ValueType::Vector, ValueType::Symbol];
/// A setting of one of these names that is given a var is taken to write it.
const OUTPUT_NAMES: [&str; 5] = ["into", "out", "output", "result", "var"];
/// A leaf whose name starts with one of these words is taken to be a condition.
const QUESTION_WORDS: [&str; 8] = ["Is", "Are", "Has", "Can", "Should", "Wants", "Needs", "Sees"];

/// How badly a candidate does: the mistakes that it leaves, and how early in the text they come. An expression
/// reports only its first mistake, so a later one means progress.
type Score = (usize, Reverse<usize>);

impl<'a> Assistant<'a> {
    fn trees_with(self, name: &str) -> impl Iterator<Item = &'a Source> {
        let quoted = syntax::quote(name);
        self.sources.trees().filter(move |tree| tree.text().contains(&quoted[1..quoted.len() - 1]))
    }

    fn score(self, sketch: Sketch) -> Score {
        let (trees, mut vocabulary) = (self.trees_with(sketch.name()), self.vocabulary.clone());
        if vocabulary.add_sketch(sketch.clone()).is_err() {
            return (usize::MAX, Reverse(0));
        }
        let mut checker = Checker::new(self.sources, &vocabulary);
        trees.for_each(|tree| _ = checker.tree(tree));
        let problems = checker.finish().0;
        // Other unknown names are no fault of this one. Warnings count, as a disabled node has only those.
        let mistakes = problems.iter().filter(|problem| !problem.message.starts_with("unknown"));
        let mistakes = mistakes.filter(|problem| {
            problem.severity == sortie_language::Severity::Error
                || problem.message.ends_with(sortie_language::check::IN_DISABLED)
        });
        (mistakes.clone().count(), Reverse(mistakes.map(|problem| problem.span.start).sum()))
    }

    /// Returns the first of the best `candidates`, or `first` if none is better.
    fn best<T: Clone>(self, first: T, others: impl IntoIterator<Item = T>, sort: fn(T) -> Sketch) -> T {
        let mut best = (self.score(sort(first.clone())), first);
        for other in others {
            if best.0.0 == 0 {
                break;
            }
            best = std::cmp::min_by_key(best, (self.score(sort(other.clone())), other), |(score, _)| *score);
        }
        best.1
    }

    pub(super) fn guess_fact(self, name: &str) -> FactDeclaration {
        let giving = |(is_list, gives)| {
            let mut fact = FactDeclaration::new(name, Vec::new(), gives);
            (fact.is_list, fact.takes_any) = (is_list, true);
            fact
        };
        // A list whose items are only counted is most often one of entities.
        let lists = std::iter::once(ValueType::Entity).chain(TYPES).map(|gives| (true, gives));
        let others = TYPES[1..].iter().map(|&gives| (false, gives)).chain(lists).map(giving);
        let mut fact = self.best(giving((false, TYPES[0])), others, Sketch::Fact);
        fact.takes_any = false;

        let taking = |takes: Vec<ValueType>| {
            let mut other = fact.clone();
            other.takes = takes;
            other
        };
        // In `foe.health` the mistake is at one place, whatever is wrong with the argument.
        let of_one = TYPES.map(|takes| vec![takes]);
        let arities = of_one.into_iter().chain((2..=MOST_ARGS).map(|count| vec![TYPES[0]; count]));
        let mut takes = self.best(fact.clone(), arities.map(taking), Sketch::Fact).takes;
        for nth in (0..takes.len()).filter(|_| takes.len() > 1).collect::<Vec<_>>() {
            let with = |holds| taking([&takes[..nth], &[holds], &takes[nth + 1..]].concat());
            takes = self.best(with(TYPES[0]), TYPES[1..].iter().copied().map(with), Sketch::Fact).takes;
        }
        taking(takes)
    }

    pub(super) fn guess_event(self, name: &str) -> EventDeclaration {
        let others = TYPES.map(|carries| EventDeclaration::new(name, Some(carries)));
        self.best(EventDeclaration::new(name, None), others, Sketch::Event)
    }

    /// Returns each use of the leaf, with its parent.
    fn uses(self, name: &str) -> Vec<(Node<'a>, Node<'a>)> {
        let mut uses = Vec::new();
        for tree in self.trees_with(name).filter_map(|file| Tree::of(file, self.vocabulary)) {
            tree.walk(&mut |path, node| {
                if node.type_name() == name {
                    uses.extend(tree.node(&path[..path.len() - 1]).map(|parent| (node, parent)));
                }
            });
        }
        uses
    }

    /// Returns the kinds of leaf, the likeliest for `name` first.
    pub fn guess_kinds(self, name: &str) -> [NodeKind; 3] {
        let is_question = QUESTION_WORDS
            .iter()
            .any(|word| name.strip_prefix(word).is_some_and(|rest| rest.starts_with(char::is_uppercase)));
        let is_guard = |(node, parent): &(Node, Node)| {
            parent.built_in() == Some("ReactiveSequence")
                && parent.children().last().is_some_and(|last| last.expr.span != node.expr.span)
        };
        match is_question || self.uses(name).iter().any(is_guard) {
            true => [NodeKind::Condition, NodeKind::Task, NodeKind::Action],
            false => [NodeKind::Task, NodeKind::Action, NodeKind::Condition],
        }
    }

    /// Returns a leaf with each setting that a use of `name` gives. One that some use leaves out is optional.
    pub(super) fn guess_leaf(self, name: &str, kind: NodeKind) -> Declaration {
        let (uses, mut leaf) = (self.uses(name), Declaration::new(name, kind));
        let mut given: Vec<(&str, Vec<(Tree, &Expr)>)> = Vec::new();
        for (node, _) in &uses {
            for (setting, value) in node.settings() {
                match given.iter_mut().find(|(known, _)| *known == setting) {
                    Some((_, values)) => values.push((node.tree, value)),
                    None => given.push((setting, vec![(node.tree, value)])),
                }
            }
        }
        let candidates = |(name, values): &(&str, Vec<(Tree, &Expr)>)| {
            let is_none = |(_, value): &(Tree, &Expr)| value.as_word() == Some("None");
            let is_optional = values.len() < uses.len() || values.iter().any(is_none);
            let declare = |takes| {
                SettingDeclaration::new(
                    *name,
                    if is_optional { SettingType::Optional(Box::new(takes)) } else { takes },
                )
            };
            candidate_types(name, values).into_iter().map(declare).collect::<Vec<_>>()
        };
        let candidates: Vec<Vec<SettingDeclaration>> = given.iter().map(candidates).collect();
        leaf.settings = candidates.iter().map(|settings| settings[0].clone()).collect();
        for (index, settings) in candidates.iter().enumerate() {
            let with = |setting: &SettingDeclaration| {
                let mut other = leaf.clone();
                other.settings[index] = setting.clone();
                other
            };
            leaf = self.best(leaf.clone(), settings[1..].iter().map(with), Sketch::Leaf);
        }
        leaf
    }
}

/// Returns the types that a setting with these values may have, the likeliest first. There is at least one.
fn candidate_types(name: &str, values: &[(Tree, &Expr)]) -> Vec<SettingType> {
    let mut types: Vec<SettingType> = Vec::new();
    for found in values.iter().filter_map(|&(tree, value)| type_as_written(name, tree, value)) {
        let is_new = !types.contains(&found);
        match (types.first_mut(), found) {
            (Some(SettingType::Choice(known)), SettingType::Choice(mut words)) => {
                words.retain(|word| !known.contains(word));
                known.extend(words);
            }
            (_, found) if is_new => types.push(found),
            _ => {}
        }
    }
    if types.len() != 1 || values.iter().any(|(_, value)| value.unwrap_call("Expr").is_some()) {
        types.extend(TYPES.map(|holds| SettingType::Input(Some(holds))));
        types.extend(TYPES.map(|holds| SettingType::ListInput(Some(holds))));
    }
    types
}

/// Returns the type that `value` suggests for the setting `name`. It accepts vars and expressions if it can, so
/// that a sketch does not stand in the way of a later edit.
fn type_as_written(name: &str, tree: Tree, value: &Expr) -> Option<SettingType> {
    let value = tree.resolve(value.unwrap_call("Some").unwrap_or(value));
    if let Some(var) = Section::Vars.named_by(value) {
        let declared = tree.value_of(tree.section_of(var)?, var)?;
        return Some(match (tree.item_type_of(declared), OUTPUT_NAMES.contains(&name)) {
            (Some(item), true) => SettingType::ListOutput(Some(item)),
            (Some(item), false) => SettingType::ListInput(Some(item)),
            (None, true) => SettingType::Output(Some(tree.type_of(declared)?)),
            (None, false) => SettingType::Input(Some(tree.type_of(declared)?)),
        });
    }
    match (&value.kind, value.as_word()) {
        (ExprKind::Text(_), _) => Some(SettingType::Text),
        (ExprKind::List(items), _) => {
            Some(match items.first().and_then(|item| type_as_written("", tree, item))? {
                SettingType::Input(item) if tree.item_type_of(value).is_some() => {
                    SettingType::ListInput(item)
                }
                item => SettingType::List(Box::new(item)),
            })
        }
        (ExprKind::Map(entries), _) => {
            Some(SettingType::Map(Box::new(type_as_written("", tree, &entries.first()?.1)?)))
        }
        (_, Some("None")) => None,
        (_, Some(word)) if word != "NoEntity" => Some(SettingType::Choice(vec![word.to_owned()])),
        _ => Some(SettingType::Input(Some(tree.type_of(value)?))),
    }
}

/// Reads text such as `price: 3` as a setting for a leaf in `tree`, with that value as its default.
///
/// # Errors
/// If the text is not a name and a value.
pub fn setting_like(text: &str, tree: Tree) -> Edited<SettingDeclaration> {
    let call = format!("Leaf({text})");
    let refusal = || Refusal::from("Give a name and a value, such as `price: 3` or `line: \"Hello\"`.");
    let syntax = syntax::parse(&call).map_err(|_| refusal())?;
    let Some([arg]) = syntax.root.as_call().map(|call| call.args.as_slice()) else { return Err(refusal()) };
    let (name, value) = (&arg.name.as_ref().ok_or_else(refusal)?.text, &arg.value);
    let takes = type_as_written(name, tree, value).ok_or_else(refusal)?;
    // A var or a param is one tree's, so it is no default for the others.
    Ok(match tree.referred(value) {
        Some(_) => SettingDeclaration::new(name, SettingType::Optional(Box::new(takes))),
        None => SettingDeclaration::new(name, takes).with_default(&call[value.span.range()]),
    })
}
