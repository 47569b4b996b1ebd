//! Finds the strings that name files.

use super::{Index, Mention, Name, Role};
use sortie_language::Source;
use sortie_language::declare::{NodeKind, SettingType};
use sortie_language::expression::symbols_in;
use sortie_language::syntax::{Expr, span_within};
use sortie_language::view::{Node, Section, Tree, each_value, entries};

/// Returns the mentions of trees and scenarios in `source`, including the file's own definition.
pub(super) fn mentions<'s>(index: &Index<'s>, source: &'s Source) -> Vec<Mention<'s>> {
    let root = &source.recovered_syntax().root;
    let own = match source.kind() {
        Some("Scenario") => Some(Name::Scenario(source.name())),
        _ => source.is_tree().then_some(Name::Tree(source.name())),
    };
    let span = root.as_call().and_then(|call| call.name.as_ref()).map(|name| name.span).unwrap_or_default();
    let mut found = Vec::from_iter(own.map(|name| Mention { source, span, name, role: Role::Definition }));
    let mut add = |kind: fn(&'s str) -> Name<'s>, value: &'s Expr, role| {
        // Use the name as stored, because the file system may normalise accented letters differently.
        let name = value.as_text().map(|name| kind(index.sources.get(name).map_or(name, Source::name)));
        found.extend(name.map(|name| Mention { source, span: value.span, name, role }));
    };
    if let Some(tree) = Tree::recovered(source, index.vocabulary) {
        tree_names(index, tree).into_iter().for_each(|(value, role)| add(Name::Tree, value, role));
        tree.walk(&mut |_, node| found.extend(symbols_for_tree(node).into_iter().flatten()));
    } else {
        each_value(root, &mut |value| {
            let field =
                |name| value.as_call()?.field(name).map(|given| given.unwrap_call("Some").unwrap_or(given));
            field("tree").into_iter().for_each(|tree| add(Name::Tree, tree, Role::Path));
            field("scenario").into_iter().for_each(|scenario| add(Name::Scenario, scenario, Role::Path));
            if let Some(tree) = field("tree").and_then(Expr::as_text).and_then(|name| index.tree(name)) {
                let given = entries(field("args"))
                    .filter_map(|(param, _, value)| given_to(index, tree, param, value));
                given.for_each(|(value, role)| add(Name::Tree, value, role));
            }
        });
    }
    found
}

/// Returns the symbols in the expression that gives a `Subtree` its tree.
fn symbols_for_tree<'s>(node: Node<'s>) -> Option<impl Iterator<Item = Mention<'s>>> {
    let given = node.field("tree").filter(|_| node.kind() == Some(NodeKind::Subtree))?;
    let (source, literal) = (node.tree.source, node.tree.resolve(given).unwrap_call("Expr")?);
    let text = literal.as_text()?;
    Some(symbols_in(text).map(move |inner| {
        let span = span_within(source.text(), literal.span, inner);
        Mention { source, span, name: Name::Tree(&text[inner.range()]), role: Role::Symbol }
    }))
}

/// Returns the values in `tree` that end up as the `tree` of a `Subtree`, directly or through params.
fn tree_names<'s>(index: &Index<'s>, tree: Tree<'s>) -> Vec<(&'s Expr, Role<'s>)> {
    let mut found: Vec<_> = tree
        .declared(Section::Params)
        .filter_map(|(param, value)| given_to(index, tree, param, value))
        .collect();
    tree.walk(&mut |_, node| {
        if node.kind() == Some(NodeKind::Subtree) {
            found.extend(node.field("tree").map(|value| (value, Role::Path)));
        }
        if let Some(called) = node.called_tree().and_then(|name| index.tree(name)) {
            found.extend(node.args().filter_map(|(param, _, value)| given_to(index, called, param, value)));
        }
    });
    found
}

/// Returns `value` with its role, if it is a string and the `param` of `owner` that receives it is used as a tree's
/// name.
fn given_to<'s>(
    index: &Index<'s>,
    owner: Tree<'s>,
    param: &'s str,
    value: &'s Expr,
) -> Option<(&'s Expr, Role<'s>)> {
    value.as_text()?;
    let tree = owner.source.name();
    let ends = index.final_uses_of_param(tree, param);
    match ends.iter().flatten().filter(|setting| setting.takes == SettingType::TreeName).count() {
        0 => None,
        as_tree if as_tree == ends.len() => Some((value, Role::Path)),
        _ => Some((value, Role::PathAndValue { tree, param })),
    }
}
