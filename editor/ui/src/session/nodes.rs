//! Gestures on the selected nodes.

use std::collections::BTreeSet;

use sortie::{Declaration, SettingDeclaration, SettingType, ValueType};
use sortie_ide::edit::{Draft, Edited, Fragment, Key, Spot, move_between};
use sortie_language::syntax::ExprKind;
use sortie_language::view::{Holds, NodePath, Tree};

use super::Session;
use crate::project::Selection;

/// Returns the path of the outermost decorator on a node, or of the node if it has none. They move together.
fn with_decorators(tree: Tree, path: &[usize]) -> NodePath {
    let mut path = path.to_vec();
    while path.len() > 1
        && tree.node(&path[..path.len() - 1]).is_some_and(|parent| parent.holds() == Holds::One)
    {
        path.pop();
    }
    path
}

/// Returns where a new node goes: inside the selected node if that has room, and otherwise after it.
pub(super) fn spot_for(draft: &Draft, selected: &[NodePath]) -> Edited<Spot> {
    let tree = draft.tree()?;
    let mut path = selected.last().cloned().unwrap_or_default();
    while draft.node(&path)?.holds() == Holds::One && draft.node(&path)?.child_count() == 1 {
        path.push(0);
    }
    let node = draft.node(&path)?;
    Ok(match node.holds() {
        Holds::Nothing => Spot::after(&with_decorators(tree, &path)),
        _ => Spot { parent: path, index: node.child_count() },
    })
}

/// Returns the node to select after those at `paths` have gone: the one now in the first place, or else a neighbour.
fn nearest_to_removed(draft: &Draft, paths: &[NodePath]) -> Edited<Vec<NodePath>> {
    let Some(Spot { parent, index }) = paths.iter().min().map(|path| Spot::of(path)) else {
        return Ok(Vec::new());
    };
    let neighbour = draft.node(&parent)?.child_count().checked_sub(1).map(|last| index.min(last));
    let next = [parent, Vec::from_iter(neighbour)].concat();
    Ok(if next.is_empty() { Vec::new() } else { vec![next] })
}

impl Session {
    fn declaration(&self, type_name: &str) -> Option<Declaration> {
        self.project.manifest().get(type_name).cloned()
    }

    /// Adds a node at a spot in a tree, or at the selection if `at` is `None`.
    pub(crate) fn add(&mut self, type_name: &str, at: Option<(&str, Spot)>) {
        let Some(declaration) = self.declaration(type_name) else { return };
        self.then_ask_for_condition(|session| {
            session.insert(&format!("add {type_name}"), at, |draft, spot| draft.add(spot, &declaration))
        });
    }

    /// Adds a call of another tree.
    pub(crate) fn add_call(&mut self, called: &str, at: Option<(&str, Spot)>) {
        let call = Fragment::new(format!("Subtree(tree: {})", sortie_language::syntax::quote(called)));
        self.insert("add Subtree", at, |draft, spot| draft.insert(spot, &[call]));
    }

    pub(super) fn insert(
        &mut self,
        label: &str,
        at: Option<(&str, Spot)>,
        insert: impl FnOnce(&mut Draft, &Spot) -> Edited<Vec<NodePath>>,
    ) {
        if let Some((tree, _)) = at.as_ref().filter(|(tree, _)| *tree != self.selection.tree) {
            self.selection = Selection::new(tree, Vec::new());
        }
        let is_first = self.is_new_tree(&self.selection.tree);
        self.edit(label, None, |draft, selected| {
            if is_first {
                draft.remove(&[vec![0]])?;
                return insert(draft, &Spot::of(&[0]));
            }
            let spot = at.map_or_else(|| spot_for(draft, selected), |(_, spot)| Ok(spot))?;
            insert(draft, &spot)
        });
    }

    /// Deletes the selected nodes with their branches. A decorator goes alone, and its child takes its place.
    pub(crate) fn delete(&mut self) {
        let sources = self.project.sources().clone();
        self.edit("delete", None, |draft, paths| {
            // Later nodes go first, so that the other paths stay valid, and a child goes before its decorator.
            for path in BTreeSet::from_iter(paths).into_iter().rev() {
                let node = draft.node(path)?;
                if node.holds() == Holds::One && node.child_count() == 1 {
                    draft.unwrap(path, &sources)?;
                } else {
                    draft.remove(std::slice::from_ref(path))?;
                }
            }
            nearest_to_removed(draft, paths)
        });
    }

    /// Removes the selected branches, once they have been copied.
    pub(crate) fn cut(&mut self) {
        self.edit("cut", None, |draft, paths| {
            draft.remove(paths)?;
            nearest_to_removed(draft, paths)
        });
    }

    /// Makes an edit that may leave the selected node with a placeholder for its condition, and has that focused.
    fn then_ask_for_condition(&mut self, edit: impl FnOnce(&mut Self)) {
        let before = self.project.revision();
        edit(self);
        let Some((_, node)) = self.node().filter(|_| self.project.revision() != before) else { return };
        let is_placeholder = |setting: &&SettingDeclaration| {
            setting.takes == SettingType::Input(Some(ValueType::Bool))
                && setting.default.is_none()
                && node.given(setting).is_some_and(|(_, value)| matches!(value.kind, ExprKind::Bool(_)))
        };
        let setting = node.declaration().and_then(|node| node.settings.iter().find(is_placeholder));
        self.wanted_expression = setting.map(|setting| vec![Key::field(&setting.name)]);
    }

    pub(crate) fn duplicate(&mut self) {
        self.edit("duplicate", None, |draft, paths| {
            let tree = draft.tree()?;
            draft.duplicate(&paths.iter().map(|path| with_decorators(tree, path)).collect::<Vec<_>>())
        });
    }

    pub(crate) fn wrap(&mut self, type_name: &str) {
        let Some(wrapper) = self.declaration(type_name) else { return };
        let sources = self.project.sources().clone();
        self.then_ask_for_condition(|session| {
            session.edit(&format!("wrap in {type_name}"), None, |draft, paths| {
                Ok(vec![draft.wrap(paths, &wrapper, &sources)?])
            })
        });
    }

    pub(crate) fn unwrap(&mut self) {
        let sources = self.project.sources().clone();
        self.edit("unwrap", None, |draft, paths| {
            draft.unwrap(paths.last().ok_or("Select a node first.")?, &sources)
        });
    }

    pub(crate) fn change_type(&mut self, type_name: &str) {
        let Some(new) = self.declaration(type_name) else { return };
        self.then_ask_for_condition(|session| {
            session.edit(&format!("change to {type_name}"), None, |draft, paths| {
                paths.iter().try_for_each(|path| draft.change_type(path, &new))?;
                Ok(paths.to_vec())
            })
        });
    }

    pub(crate) fn toggle_enabled(&mut self) {
        let disables = self.node().is_some_and(|(_, node)| node.is_enabled());
        self.edit(if disables { "disable" } else { "enable" }, None, |draft, paths| {
            paths
                .iter()
                .try_for_each(|path| draft.set_field(path, "enabled", disables.then(|| "false".into())))?;
            Ok(paths.to_vec())
        });
    }

    /// Returns the paths of the selected nodes, each extended to its outermost decorator.
    pub(crate) fn branches(&self) -> Vec<NodePath> {
        let tree = self.tree();
        self.selection.paths.iter().filter_map(|path| Some(with_decorators(tree?, path))).collect()
    }

    /// Moves the selected branches to a spot in `tree`, which may be another file.
    pub(crate) fn move_to(&mut self, tree: &str, spot: &Spot) {
        let (branches, from) = (self.branches(), self.selection.tree.clone());
        if tree == from {
            return self.edit("move", None, |draft, _| draft.move_to(&branches, spot));
        }
        let moved = self.project.draft(&from).and_then(|mut old| {
            let mut new = self.project.draft(tree)?;
            let paths = move_between(&mut old, &branches, &mut new, spot, self.project.sources())?;
            Ok((paths, vec![(from, Some(old.finish())), (tree.to_owned(), Some(new.finish()))]))
        });
        if let Some((paths, rewrites)) = self.report(moved) {
            self.commit("move", None, rewrites, Selection::new(tree, paths));
        }
    }

    /// Moves the selected branches up past the previous sibling, or down past the next.
    pub(crate) fn move_vertically(&mut self, is_up: bool) {
        let branches = self.branches();
        let Some(Spot { parent, index }) =
            if is_up { branches.iter().min() } else { branches.iter().max() }.map(|path| Spot::of(path))
        else {
            return;
        };
        let count = self.tree().and_then(|tree| tree.node(&parent)).map_or(0, |parent| parent.child_count());
        let index =
            if is_up { index.checked_sub(1) } else { Some(index + 2).filter(|&index| index <= count) };
        if let Some(index) = index {
            self.move_to(&self.selection.tree.clone(), &Spot { parent, index });
        }
    }

    /// Moves the selected branches out of their parent, to just after it.
    pub(crate) fn move_out(&mut self) {
        let (Some(tree), Some(first)) = (self.tree(), self.branches().into_iter().min()) else { return };
        let parent = with_decorators(tree, &Spot::of(&first).parent);
        if parent.len() > 1 {
            self.move_to(&self.selection.tree.clone(), &Spot::after(&parent));
        }
    }

    /// Moves the selected branches into the previous sibling, as its last children.
    pub(crate) fn move_in(&mut self) {
        let Some(Spot { parent, index: index @ 1.. }) =
            self.branches().iter().min().map(|path| Spot::of(path))
        else {
            return;
        };
        let before = Spot { parent: parent.clone(), index: index - 1 }.path();
        let spot = self.project.draft(&self.selection.tree).and_then(|draft| spot_for(&draft, &[before]));
        if let Some(spot) = self.report(spot).filter(|spot| spot.parent != parent) {
            self.move_to(&self.selection.tree.clone(), &spot);
        }
    }
}
