//! Edits that follow a name to all its uses, in every file.

use std::collections::BTreeSet;

use super::references::{refuse_taken, uses_of_param};
use super::{Draft, Edited, Refusal, Rewrites};
use crate::declare::{NodeKind, SettingType, Vocabulary};
use crate::syntax::{Expr, Span, quote};
use crate::view::{Items, Node, Section, Tree, each_value, entries};
use crate::{Source, Sources};

fn subtree_calls(tree: Tree<'_>) -> Vec<Node<'_>> {
    let mut calls = Vec::new();
    tree.walk(&mut |_, node| calls.extend((node.kind() == Some(NodeKind::Subtree)).then_some(node)));
    calls
}

/// Replaces the strings that `find` gives in each file. A file that mentions `old` but does not
/// parse stops the whole rename, as its uses would be left behind.
fn requote(
    sources: &Sources,
    vocabulary: &Vocabulary,
    [old, new]: [&str; 2],
    find: impl Fn(&Source) -> Edited<Vec<Span>>,
) -> Edited<Rewrites> {
    let mut rewrites = Rewrites::new();
    for source in
        sources.iter().filter(|source| source.syntax().is_ok() || source.text().contains(&quote(old)))
    {
        let mut draft = Draft::new(source, vocabulary)?;
        let spans = BTreeSet::from_iter(find(source)?);
        if !spans.is_empty() {
            draft.splice(spans.into_iter().map(|span| (span.range(), quote(new))).collect())?;
            rewrites.push((source.name().to_owned(), Some(draft.finish())));
        }
    }
    Ok(rewrites)
}

/// Renames a param or a var of `owner`, with its uses there and its callers' args.
pub fn rename_entry(
    sources: &Sources,
    owner: Tree,
    section: Section,
    [old, new]: [&str; 2],
) -> Edited<Rewrites> {
    refuse_taken(owner, new)?;
    let key_in = |source: &Source, map: Option<&Expr>| {
        let items = Items::of(source.text(), map?)?;
        let (key, value) = items.item(items.named(old)?);
        Some((key?.1, value.unwrap_call("Var").is_some()))
    };
    let has_twin = Section::ALL.into_iter().all(|section| owner.value_of(section, old).is_some());
    requote(sources, owner.vocabulary, [old, new], |source| {
        let Some(tree) = Tree::of(source, owner.vocabulary) else { return Ok(Vec::new()) };
        let calls =
            subtree_calls(tree).into_iter().filter(|call| call.called_tree() == Some(owner.source.name()));
        // Where a param and a var share the name, only a tie is the var's.
        let is_ours = |&(_, is_tie): &(Span, bool)| !has_twin || is_tie == (section == Section::Vars);
        let args = calls.filter_map(|call| key_in(source, call.field("args").map(|args| tree.resolve(args))));
        let mut spans: Vec<Span> = args.filter(is_ours).map(|(span, _)| span).collect();
        if source.name() == owner.source.name() {
            let names = section.references(tree.file().expr).into_iter();
            spans.extend(names.filter(|name| name.as_text() == Some(old)).map(|name| name.span));
            spans.extend(key_in(source, tree.file().field(section.field())).map(|(span, _)| span));
        }
        Ok(spans)
    })
}

/// Renames a file, with the subtree calls, params, scenarios and tests that name it.
pub fn rename_tree(sources: &Sources, vocabulary: &Vocabulary, [old, new]: [&str; 2]) -> Edited<Rewrites> {
    // Whether `value`, which is given to a param of `tree`, is the old name and stands for the file.
    let names_file = |tree: Option<Tree>, param: &str, value: &Expr| -> Edited<bool> {
        let Some(tree) = tree.filter(|_| value.as_text() == Some(old)) else { return Ok(false) };
        let uses = uses_of_param(sources, tree, param);
        let as_tree = uses.iter().flatten().filter(|setting| setting.takes == SettingType::TreeName).count();
        if as_tree > 0 && as_tree < uses.len() {
            return Err(Refusal(format!(
                "The param {param} of {} names this tree and is used as a value too, which would change.",
                tree.source.name()
            )));
        }
        Ok(as_tree > 0)
    };
    let is_scenario = sources.get(old).is_some_and(|source| source.kind() == Some("Scenario"));
    let mut rewrites = requote(sources, vocabulary, [old, new], |source| {
        let mut values: Vec<&Expr> = Vec::new();
        if let Some(tree) = Tree::of(source, vocabulary) {
            for (name, value) in tree.declared(Section::Params) {
                values.extend(names_file(Some(tree), name, value)?.then_some(value));
            }
            for call in subtree_calls(tree) {
                let called = call.called_tree().and_then(|name| Tree::of(sources.get(name)?, vocabulary));
                for (name, _, value) in entries(call.field("args").map(|args| tree.resolve(args))) {
                    values.extend(names_file(called, name, value)?.then_some(value));
                }
                values.extend(call.field("tree"));
            }
        } else if let Ok(syntax) = source.syntax() {
            each_value(&syntax.root, &mut |value| {
                let given = value
                    .as_call()
                    .and_then(|call| call.field(if is_scenario { "scenario" } else { "tree" }));
                values.extend(given.map(|given| given.unwrap_call("Some").unwrap_or(given)));
            });
        }
        Ok(values.into_iter().filter(|value| value.as_text() == Some(old)).map(|value| value.span).collect())
    })?;
    let rewritten = rewrites.iter().position(|(name, _)| name == old).and_then(|own| rewrites.remove(own).1);
    let source = rewritten.or_else(|| sources.get(old).cloned()).filter(Source::is_readable);
    let source =
        source.ok_or_else(|| Refusal(format!("{old}.ron cannot be read, so it is left as it is.")))?;
    rewrites.extend([(old.to_owned(), None), (new.to_owned(), Some(Source::new(new, source.text())))]);
    Ok(rewrites)
}
