//! Moves nodes to another file, keeping the meaning of the params and vars that they use.
//!
//! Cut and paste would leave those names undeclared, or bind them to unrelated names. So each name gets a
//! replacement in the other tree, found through the `args` of the call between the two trees. If there is none, a
//! declaration and an arg are added. The move is refused where no replacement would mean the same.

use std::collections::BTreeMap;

use super::draft::gone;
use super::layout::lifted;
use super::renaming::respelt;
use super::splices::Splice;
use super::structure::outermost;
use super::{Change, Draft, Edited, Key, Refusal, Spot, free_name_in};
use crate::index::{Mention, Name, Role, mentions_in};
use sortie_language::Sources;
use sortie_language::expression::ITEM;
use sortie_language::syntax::{Expr, ExprKind};
use sortie_language::view::{Node, NodePath, Section, Tree, expression_in};

/// Moves nodes from the tree in `old` to a spot in `new`, and returns their paths there.
///
/// The params and vars that they use follow the call between the two trees, which gains any args
/// that it lacks. Without such a call, only nodes that use none can move. Shared vars need no call.
pub fn move_between(
    old: &mut Draft,
    paths: &[NodePath],
    new: &mut Draft,
    spot: &Spot,
    sources: &Sources,
) -> Edited<Vec<NodePath>> {
    // The drafts change below, so keep copies of the trees as they were.
    let (old_before, new_before, paths) = (old.clone(), new.clone(), outermost(paths));
    let (from, to) = (old_before.tree()?, new_before.tree()?);
    let mut all = mentions_in(from, sources);
    all.retain(|used| used.role != Role::Arg);
    let mut uses: BTreeMap<Name, Vec<&Mention>> = BTreeMap::new();
    for path in &paths {
        for used in within(&all, from.node(path).ok_or_else(gone)?.expr) {
            uses.entry(used.name).or_default().push(used);
        }
    }
    let (down, up) = (calls_of(from, to), calls_of(to, from));
    let [from_name, to_name] = [from, to].map(|tree| tree.source.name());
    let mut splices = Vec::new();
    for (meant, mentions) in &uses {
        let name = meant.text();
        let Some(section) = meant.section() else {
            // A call, and the item of a `Pick`, mean the same whatever a tree declares.
            let is_call = |used: &&Mention| used.source.text()[used.span.end..].trim_start().starts_with('(');
            if let Some(section) =
                to.section_of(name).filter(|_| name != ITEM && !mentions.iter().all(is_call))
            {
                return Err(Refusal(format!(
                    "This reads the fact {name}, which a {} of {to_name} would hide.",
                    section.noun()
                )));
            }
            continue;
        };
        let value =
            from.value_of(section, name).ok_or_else(|| refusal(section, name, "which is not declared"))?;
        let used = UsedName { section, name, value, tree: from, mentions, all: &all, sources };
        let replacement = match (down.as_slice(), up.as_slice()) {
            _ if section == Section::Events => {
                used.share(new)?;
                continue;
            }
            _ if section == Section::Shared => used.share(new)?,
            _ if value.as_text().is_some() && within(&all, value).next().is_some() => {
                return used.refuse("which holds an expression over the names of this tree");
            }
            _ if down.iter().chain(&up).any(|(_, call)| !has_literal_args(*call)) => {
                return used.refuse("and the call between the trees takes its tree or its args from a param");
            }
            ([_, ..], _) => used.bind_in_subtree(&down, old, new)?,
            ([], [call]) => used.bind_in_caller(call, new)?,
            ([], []) => {
                return used
                    .refuse(&format!("and neither of {from_name} and {to_name} calls the other directly"));
            }
            ([], _) => return used.refuse(&format!("and each call of {from_name} in {to_name} has its own")),
        };
        splices.extend(used.rebind(&replacement, old, new.tree()?)?);
    }
    let mut rebound = old_before.clone();
    rebound.splice(splices)?;
    old.remove(&paths)?;
    new.insert(spot, &rebound.copy(&paths)?)
}

fn within<'m, 't>(
    mentions: &'m [Mention<'t>],
    value: &Expr,
) -> impl Iterator<Item = &'m Mention<'t>> + use<'m, 't> {
    let range = value.span.range();
    mentions.iter().filter(move |mention| range.contains(&mention.span.start))
}

fn refusal(section: Section, name: &str, reason: &str) -> Refusal {
    Refusal(format!("This uses the {} {name}, {reason}.", section.noun()))
}

type CallSite<'t> = (NodePath, Node<'t>);

fn calls_of<'t>(caller: Tree<'t>, called: Tree) -> Vec<CallSite<'t>> {
    let mut calls = Vec::new();
    caller.walk(&mut |path, node| {
        calls.extend((node.called_tree() == Some(called.source.name())).then(|| (path.to_vec(), node)));
    });
    calls
}

fn has_literal_args(call: Node) -> bool {
    call.field("tree").is_some_and(|tree| tree.as_text().is_some())
        && call.field("args").is_none_or(|args| matches!(args.kind, ExprKind::Map(_)))
}

/// Returns the arg that `call` passes to the param or var `name` of `called`.
fn arg_for<'t>(call: Node<'t>, called: Tree, section: Section, name: &str) -> Option<&'t Expr> {
    let (.., arg) = call.args().find(|(key, ..)| *key == name)?;
    (called.section_of_arg(name, arg) == section).then_some(arg)
}

/// What replaces a name in the destination tree.
enum Replacement {
    /// A name that the destination declares in the same section.
    Name(String),
    /// The RON of a param's value.
    Value(String),
}

/// A name of `tree` that the moving nodes use.
#[derive(Clone, Copy)]
struct UsedName<'t> {
    tree: Tree<'t>,
    section: Section,
    name: &'t str,
    /// The value that the name is declared with.
    value: &'t Expr,
    /// The uses of the name among the moving nodes.
    mentions: &'t [&'t Mention<'t>],
    /// The mentions of every name in `tree`.
    all: &'t [Mention<'t>],
    sources: &'t Sources,
}

impl UsedName<'_> {
    fn refuse<T>(self, reason: &str) -> Edited<T> {
        Err(refusal(self.section, self.name, reason))
    }

    /// Returns the RON of `value` for use in another tree. Refuses a value that depends on a name of this tree.
    fn portable(self, value: &Expr) -> Edited<String> {
        match within(self.all, value).next() {
            Some(other) => self.refuse(&format!("whose value depends on {}", other.name.text())),
            None => Ok(lifted(self.tree, value)),
        }
    }

    /// Declares a shared var or an event in `other` too.
    fn share(self, other: &mut Draft) -> Edited<Replacement> {
        let tree = other.tree()?;
        let type_in = |tree: Tree, value: &Expr| (tree.type_of(value), tree.item_type_of(value));
        match tree.value_of(self.section, self.name) {
            Some(value) if type_in(tree, value) == type_in(self.tree, self.value) => {}
            None if self.section == Section::Events || tree.section_of(self.name).is_none() => {
                other.declare(self.section, self.name, &self.portable(self.value)?, self.sources)?;
            }
            _ => {
                return self.refuse(&format!("and {} means something else by that name", tree.source.name()));
            }
        }
        Ok(Replacement::Name(self.name.to_owned()))
    }

    /// Finds or declares the name's replacement in the called tree, for nodes that move from caller to subtree.
    fn bind_in_subtree(
        self,
        calls: &[CallSite],
        caller: &mut Draft,
        called: &mut Draft,
    ) -> Edited<Replacement> {
        let (Self { section, name, .. }, tree) = (self, called.tree()?);
        let is_handed = |key: &&str| {
            let arg = |call| arg_for(call, tree, section, key).and_then(|arg| section.named_by(arg));
            calls.iter().all(|(_, call)| arg(*call) == Some(name))
        };
        if let Some(key) = tree.declared(section).map(|(key, _)| key).find(is_handed) {
            return Ok(Replacement::Name(key.to_owned()));
        }
        let key = self.declare_in(called, &self.portable(self.tree.resolve(self.value))?)?;
        calls.iter().try_for_each(|(path, _)| caller.set_arg(path, &key, section.reference(name)))?;
        Ok(Replacement::Name(key))
    }

    /// Finds or declares the name's replacement in the caller, for nodes that move from subtree to caller.
    fn bind_in_caller(self, (path, call): &CallSite, caller: &mut Draft) -> Edited<Replacement> {
        let Self { tree, section, name, value, .. } = self;
        let arg = arg_for(*call, tree, section, name);
        if let Some(outer) = arg.and_then(|arg| section.named_by(arg)) {
            return Ok(Replacement::Name(outer.to_owned()));
        }
        let needs_name = self.mentions.iter().any(|used| !matches!(used.role, Role::Reference { .. }));
        match (section, arg) {
            (Section::Params, Some(arg)) if !needs_name => {
                return Ok(Replacement::Value(lifted(call.tree, arg)));
            }
            (Section::Params, _) => {}
            _ if tree.value_of(Section::Params, name).is_some() => {
                return Err(Refusal(format!("{name} is both a param and a var. Rename one of them first.")));
            }
            (_, Some(arg)) if expression_in(call.tree.resolve(arg), tree.type_of(value)).is_some() => {
                return self.refuse("which the call assigns at each start");
            }
            (_, Some(arg))
                if !tree.words_of(value).is_empty()
                    || call.tree.item_type_of(arg) != tree.item_type_of(value) =>
            {
                return self.refuse("whose type would be lost with the first value that the call gives it");
            }
            _ => {}
        }
        // A var's initial value may be a param, which the call may override in turn.
        let of_param = || arg_for(*call, tree, Section::Params, Section::Params.named_by(value)?);
        let first = match arg.or_else(of_param) {
            Some(given) => lifted(call.tree, given),
            None => self.portable(tree.resolve(value))?,
        };
        let outer = self.declare_in(caller, &first)?;
        caller.set_arg(path, name, section.reference(&outer))?;
        Ok(Replacement::Name(outer))
    }

    /// Declares the name in the same section of `other`, with a suffix if it is taken, and returns the new name.
    fn declare_in(self, other: &mut Draft, ron: &str) -> Edited<String> {
        let name = free_name_in(other.tree()?, self.name, std::iter::empty());
        other.declare(self.section, &name, ron, self.sources)?;
        Ok(name)
    }

    /// Returns the splices to `old` that replace each use of the name with `replacement`, for the destination tree `to`.
    fn rebind(self, replacement: &Replacement, old: &Draft, to: Tree) -> Edited<Vec<Splice>> {
        let mut splices = Vec::new();
        for used in self.mentions {
            match (replacement, used.role) {
                (Replacement::Value(ron), Role::Reference { whole, .. }) => {
                    splices.push((whole.range(), old.layout.lay(ron, "")))
                }
                (Replacement::Value(_), _) => return Err(gone()),
                (Replacement::Name(name), Role::Operand)
                    if self.section == Section::Params && to.section_of(name) != Some(Section::Params) =>
                {
                    return self.refuse(&format!("which the var {name} of {} would hide", to.source.name()));
                }
                (Replacement::Name(name), _) if name == self.name => {}
                (Replacement::Name(name), _) => {
                    splices.extend(respelt(used, name)?.map(|new| (used.span.range(), new)))
                }
            }
        }
        Ok(splices)
    }
}

impl Draft<'_> {
    fn set_arg(&mut self, call: &[usize], name: &str, ron: String) -> Edited {
        self.change(call, &[Key::field("args")], &Change::Ensure("{}".into()))?;
        self.change(call, &[Key::field("args"), Key::Entry(name.to_owned())], &Change::Set(ron))
    }
}
