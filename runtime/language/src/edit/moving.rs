//! Edits that take nodes to another file, where their params and vars must still mean the same.

use std::collections::{BTreeMap, BTreeSet};

use super::draft::gone;
use super::grouping::Keep;
use super::layout::{Layout, indent_at};
use super::structure::outermost;
use super::{Change, Draft, Edited, Fragment, Key, Refusal, Spot};
use crate::Source;
use crate::index::{Name, Role, names_in};
use crate::syntax::{Expr, ExprKind, quote};
use crate::view::{Node, NodePath, Section, Tree};

/// Moves siblings to a new tree called `name`, and calls that in their place, handing on the params
/// and vars that they use. Returns the call's path and the new file.
pub fn extract(draft: &mut Draft, paths: &[NodePath], name: &str) -> Edited<(NodePath, Source)> {
    let path = draft.gather(paths, Keep::Trace)?;
    let (tree, node) = (draft.tree()?, draft.node(&path)?);
    let mut used = BTreeSet::from_iter(names_in(tree, node.expr).iter().map(|used| used.name));
    let is_used = |used: &BTreeSet<Name>, section, name| used.contains(&Name::declared(tree, section, name));
    let vars: Vec<_> =
        tree.declared(Section::Vars).filter(|(name, _)| is_used(&used, Section::Vars, name)).collect();
    used.extend(vars.iter().flat_map(|(_, first)| names_in(tree, first)).map(|used| used.name));
    let params = tree.declared(Section::Params).filter(|(name, _)| is_used(&used, Section::Params, name));

    let empty = Source::new(name, draft.layout.lay("Tree(\n\tversion: 1,\n)", "") + draft.layout.line_break);
    let (mut new, mut args) = (Draft::new(&empty, draft.vocabulary)?, Vec::new());
    for (section, (name, value)) in
        params.map(|param| (Section::Params, param)).chain(vars.into_iter().map(|var| (Section::Vars, var)))
    {
        new.declare(section, name, &lifted(tree, value))?;
        args.push(format!("{}: {}", quote(name), section.reference(name)));
    }
    let body = draft.copy(std::slice::from_ref(&path))?.remove(0).body;
    new.insert(&Spot::of(&[0]), &[Fragment::new(body)])?;

    let label = node.name().map_or(String::new(), |label| format!("name: {}, ", quote(label)));
    let args = match args.as_slice() {
        [] => String::new(),
        [only] => format!(", args: {{{only}}}"),
        several => format!(", args: {{\n\t{},\n}}", several.join(",\n\t")),
    };
    draft.replace(&draft.route(&path)?, &format!("Subtree({label}tree: {}{args})", quote(name)))?;
    Ok((path, new.finish()))
}

/// Moves nodes from the tree in `old` to a spot in `new`, and returns their paths there.
///
/// The params and vars that they use follow the call between the two trees, which gains any args
/// that it lacks. Without such a call, only nodes that use none can move.
pub fn move_between(
    old: &mut Draft,
    paths: &[NodePath],
    new: &mut Draft,
    spot: &Spot,
) -> Edited<Vec<NodePath>> {
    // The drafts change below, and these keep the trees as they were.
    let (old_before, new_before, paths) = (old.clone(), new.clone(), outermost(paths));
    let (from, to) = (old_before.tree()?, new_before.tree()?);
    let mut uses = Vec::new();
    for path in &paths {
        let node = from.node(path).ok_or_else(gone)?;
        for used in names_in(from, node.expr) {
            if let (Some(section), Role::Reference { whole, .. }) = (used.name.section(), used.role) {
                uses.push(((section, used.name.text()), whole));
            }
        }
    }
    let (down, up) = (calls_of(from, to), calls_of(to, from));
    let mut stand_ins = BTreeMap::new();
    for entry @ (section, name) in BTreeSet::from_iter(uses.iter().map(|(entry, _)| *entry)) {
        let refuse = |reason: &str| Refusal(format!("This uses the {} {name}, {reason}.", section.noun()));
        let value = from.value_of(section, name).ok_or_else(|| refuse("which is not declared"))?;
        let [from_name, to_name] = [from, to].map(|tree| tree.source.name());
        let used = Used { section, name, value, tree: from };
        let stand_in = match (down.as_slice(), up.as_slice()) {
            _ if down.iter().chain(&up).any(|(_, call)| !is_spelt_out(*call)) => {
                return Err(refuse("and the call between the trees takes its tree or its args from a param"));
            }
            ([_, ..], _) => used.hand_down(&down, old, new)?,
            ([], [call]) => used.take_up(call, new)?,
            ([], []) => {
                return Err(refuse(&format!(
                    "and neither of {from_name} and {to_name} calls the other directly"
                )));
            }
            ([], _) => return Err(refuse(&format!("and each call of {from_name} in {to_name} has its own"))),
        };
        stand_ins.insert(entry, stand_in);
    }
    let mut rebound = old_before.clone();
    let splices =
        uses.iter().filter(|((section, name), _)| stand_ins[&(*section, *name)] != section.reference(name));
    let splices =
        splices.map(|(entry, span)| (span.range(), old.layout.lay(&stand_ins[entry], ""))).collect();
    rebound.splice(splices)?;
    old.remove(&paths)?;
    new.insert(spot, &rebound.copy(&paths)?)
}

type Call<'t> = (NodePath, Node<'t>);

fn calls_of<'t>(caller: Tree<'t>, called: Tree) -> Vec<Call<'t>> {
    let mut calls = Vec::new();
    caller.walk(&mut |path, node| {
        calls.extend((node.called_tree() == Some(called.source.name())).then(|| (path.to_vec(), node)));
    });
    calls
}

fn is_spelt_out(call: Node) -> bool {
    call.field("tree").is_some_and(|tree| tree.as_text().is_some())
        && call.field("args").is_none_or(|args| matches!(args.kind, ExprKind::Map(_)))
}

/// What `call` gives to a param or a var of `called`.
fn arg_for<'t>(call: Node<'t>, called: Tree, section: Section, name: &str) -> Option<&'t Expr> {
    let (.., arg) = call.args().find(|(key, ..)| *key == name)?;
    (called.section_of_arg(name, arg) == section).then_some(arg)
}

/// A param or a var of `tree` that a moving node uses.
#[derive(Clone, Copy)]
struct Used<'t> {
    tree: Tree<'t>,
    section: Section,
    name: &'t str,
    value: &'t Expr,
}

impl Used<'_> {
    /// The RON that stands for it in the tree that `calls` call.
    fn hand_down(self, calls: &[Call], caller: &mut Draft, called: &mut Draft) -> Edited<String> {
        let (Self { section, name, .. }, tree) = (self, called.tree()?);
        let is_handed = |key: &&str| {
            let arg = |call| arg_for(call, tree, section, key).and_then(|arg| section.named_by(arg));
            calls.iter().all(|(_, call)| arg(*call) == Some(name))
        };
        if let Some(key) = tree.declared(section).map(|(key, _)| key).find(is_handed) {
            return Ok(section.reference(key));
        }
        let key = called.declare_like(section, name, &lifted(self.tree, self.tree.resolve(self.value)))?;
        calls.iter().try_for_each(|(path, _)| caller.set_arg(path, &key, section.reference(name)))?;
        Ok(section.reference(&key))
    }

    /// The RON that stands for it in the tree that has `call`.
    fn take_up(self, (path, call): &Call, caller: &mut Draft) -> Edited<String> {
        let Self { tree, section, name, value } = self;
        let arg = arg_for(*call, tree, section, name);
        if let Some(arg) = arg.filter(|arg| section == Section::Params || section.named_by(arg).is_some()) {
            return Ok(lifted(call.tree, arg));
        }
        if section == Section::Vars && tree.value_of(Section::Params, name).is_some() {
            return Err(Refusal(format!("{name} is both a param and a var. Rename one of them first.")));
        }
        // A var's first value may be a param, which the call may set in turn.
        let of_param = || arg_for(*call, tree, Section::Params, Section::Params.named_by(value)?);
        let first = match arg.or_else(of_param) {
            Some(given) => lifted(call.tree, given),
            None => lifted(tree, tree.resolve(value)),
        };
        let reference = section.reference(&caller.declare_like(section, name, &first)?);
        caller.set_arg(path, name, reference.clone())?;
        Ok(reference)
    }
}

/// A value of `tree`, ready to be laid in another file.
fn lifted(tree: Tree, value: &Expr) -> String {
    let text = tree.source.text();
    Layout::of(text).lift(tree.text_of(value), indent_at(text, value.span.start))
}

impl Draft<'_> {
    /// Adds a param or a var whose name is `stem` or like it, and returns that name.
    fn declare_like(&mut self, section: Section, stem: &str, ron: &str) -> Edited<String> {
        let name = self.tree()?.free_name(stem);
        self.declare(section, &name, ron)?;
        Ok(name)
    }

    fn set_arg(&mut self, call: &[usize], name: &str, ron: String) -> Edited {
        self.change(call, &[Key::field("args")], &Change::Ensure("{}".into()))?;
        self.change(call, &[Key::field("args"), Key::Entry(name.to_owned())], &Change::Set(ron))
    }
}
