//! The values that a dry run gives in place of the game's facts.

use sortie_language::check::{Contents, VarType, Wanted, read_contents};
use sortie_language::declare::{FactDeclaration, Vocabulary};
use sortie_language::expression::{equal, zero};
use sortie_language::syntax;

use crate::{Symbol, Value};

/// What one fact gives.
pub(super) struct ScriptedFact {
    /// For arguments that have no entry of their own.
    otherwise: Contents,
    by_arguments: Vec<(Vec<Value>, Contents)>,
}

impl ScriptedFact {
    /// Starts as an empty list, or else the fact's first word, or else zero.
    pub(super) fn new(fact: &FactDeclaration) -> Self {
        let first_word = fact.words.first().and_then(|word| Symbol::new(word).ok());
        let otherwise = match fact.is_list {
            true => Contents::List { holds: fact.gives, items: [].into() },
            false => Contents::Value(first_word.map_or(zero(fact.gives), Value::Symbol)),
        };
        Self { otherwise, by_arguments: Vec::new() }
    }

    /// Returns the fact's items for `args`, or its one value.
    pub(super) fn values(&self, args: &[Value]) -> &[Value] {
        let own = self.by_arguments.iter().find(|(known, _)| are_equal(known, args));
        match own.map_or(&self.otherwise, |(_, contents)| contents) {
            Contents::Value(value) => std::slice::from_ref(value),
            Contents::List { items, .. } => items,
        }
    }

    /// Sets what the fact gives for `args`, or with `None` for all arguments that have not been set.
    pub(super) fn set(&mut self, args: Option<Vec<Value>>, contents: Contents) {
        let Some(args) = args else { return self.otherwise = contents };
        self.by_arguments.retain(|(known, _)| !are_equal(known, &args));
        self.by_arguments.push((args, contents));
    }
}

fn are_equal(a: &[Value], b: &[Value]) -> bool {
    a.len() == b.len() && std::iter::zip(a, b).all(|(&a, &b)| equal(a, b))
}

/// A fact as a test names it: by its [label](Vocabulary::fact_label), or as a call with constants, such as
/// `health_of(Entity(3))`.
pub(super) struct NamedFact<'v> {
    pub(super) index: usize,
    pub(super) fact: &'v FactDeclaration,
    pub(super) args: Option<Vec<Value>>,
}

impl<'v> NamedFact<'v> {
    pub(super) fn find(vocabulary: &'v Vocabulary, text: &str) -> Option<Self> {
        if let Some((index, fact)) = vocabulary.fact(text) {
            return Some(Self { index, fact, args: None });
        }
        let file = syntax::parse(text).ok()?;
        let call = file.root.as_call()?;
        let args = call.args.iter().map(|arg| match read_contents("", &text[arg.value.span.range()], None) {
            Ok(Contents::Value(value)) if arg.name.is_none() => Some(value),
            _ => None,
        });
        let args: Vec<Value> = args.collect::<Option<_>>()?;
        let given: Vec<_> = args.iter().map(Value::value_type).collect();
        let (index, fact) = vocabulary.facts_named(call.name()?).find(|(_, fact)| fact.accepts(&given))?;
        Some(Self { index, fact, args: Some(args) })
    }

    /// Returns what the fact can give.
    pub(super) fn wanted(&self) -> Wanted {
        let words = self.fact.words.iter().flat_map(|word| Symbol::new(word)).collect();
        Wanted { var_type: VarType { holds: self.fact.gives, is_list: self.fact.is_list }, words }
    }
}
