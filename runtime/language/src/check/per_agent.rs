//! Lets agents whose calls differ only in the values of vars share one compiled tree.
//!
//! Leaving those overrides out of the shared call would let through an edit that breaks them. So the shared call keeps
//! each name with its type, as in `guard(nerve: PerAgent(Number))`, and the checker holds the tree to both.

use super::standalone::{Wanted, read_contents};
use super::values::Reader;
use super::{Contents, Given, VarDeclaration, VarType, VarUse};
use crate::declare::Vocabulary;
use crate::source::GAME_CALL_PREFIX;
use crate::view::{Section, Tree};
use crate::wording::abridge;
use crate::{Problem, Sources, TreeCall, ValueType};

const PER_AGENT: &str = "PerAgent";

/// Splits `call` into the call that agents share, and this agent's own first values by the names of their vars.
///
/// An override stays in the shared call if it is not a valid value of a var, so that the checker reports it. The
/// override of a var with a fixed set of words stays too, as an edit must not drop the word.
pub fn split_per_agent<'c>(
    call: &'c TreeCall,
    trees: &Sources,
    vocabulary: &Vocabulary,
) -> Option<(TreeCall, Vec<(&'c str, Contents)>)> {
    let tree = tree_with_args(call, trees, vocabulary)?;
    let own_value = |name: &str, ron: &str| {
        let declared = tree.value_of(Section::Vars, name).filter(|_| !is_param(&tree, name))?;
        let of_game = |wanted| read_contents(GAME_CALL_PREFIX, ron, wanted).ok();
        match read_contents(name, tree.text_of(declared), None) {
            Ok(initial) => of_game(Some(&Wanted { var_type: initial.var_type(), words: Vec::new() })),
            Err(_) => of_game(None).filter(|value| value.var_type().holds != ValueType::Symbol),
        }
    };
    let values: Vec<(&str, Contents)> =
        call.args().filter_map(|(name, ron)| Some((name, own_value(name, ron)?))).collect();
    let shared = values
        .iter()
        .fold(call.clone(), |call, (name, value)| call.with_ron(*name, per_agent_text(value.var_type())));
    (!values.is_empty()).then_some((shared, values))
}

/// Returns the names that `call` overrides in vars, and not in params.
pub fn overridden_vars<'c>(
    call: &'c TreeCall,
    trees: &'c Sources,
    vocabulary: &'c Vocabulary,
) -> impl Iterator<Item = &'c str> {
    let tree = tree_with_args(call, trees, vocabulary);
    call.overrides().filter(move |name| tree.as_ref().is_some_and(|tree| !is_param(tree, name)))
}

/// Returns the tree of `call`, unless the call overrides nothing.
fn tree_with_args<'s>(call: &TreeCall, trees: &'s Sources, vocabulary: &'s Vocabulary) -> Option<Tree<'s>> {
    Tree::of(trees.get(call.tree()).filter(|_| call.has_args())?, vocabulary)
}

/// Returns whether an override of `name` goes to a param, as it does even if a var has that name too.
fn is_param(tree: &Tree, name: &str) -> bool {
    tree.value_of(Section::Params, name).is_some()
}

/// Returns whether `ron`, the value of an override, stands for a value that each agent has of its own.
pub fn is_per_agent(ron: &str) -> bool {
    ron.strip_prefix(PER_AGENT).is_some_and(|rest| rest.starts_with('('))
}

fn per_agent_text(VarType { holds, is_list }: VarType) -> String {
    if is_list { format!("{PER_AGENT}(ListOf({holds:?}))") } else { format!("{PER_AGENT}({holds:?})") }
}

impl Reader<'_, '_> {
    /// Checks the type in a `PerAgent(..)` against `var`.
    pub(super) fn per_agent(&mut self, given: Given, var: &VarDeclaration) -> Option<VarUse> {
        let (written, found) = (&given.source.text()[given.expr.span.range()], var.initial.var_type());
        if written == per_agent_text(found) && var.words.is_none() {
            return Some(VarUse::PerAgent);
        }
        let name = abridge(var.name);
        let cause =
            if var.words.is_some() { "has fixed words".into() } else { format!("is of type {found}") };
        let message =
            format!("the var `{name}` {cause}, which does not fit the values that agents were given");
        self.findings.fail(Problem::error(given.source, given.expr.span, message))
    }
}

/// Returns whether `given` is a `PerAgent(..)` in a game's call.
pub(super) fn is_given_per_agent(given: Given) -> bool {
    given.source.name().starts_with(GAME_CALL_PREFIX)
        && is_per_agent(&given.source.text()[given.expr.span.range()])
}
