//! Edits to the structure of a tree: inserting, removing, moving and retyping nodes.

use std::collections::HashSet;

use super::draft::{Line, children_field, gone};
use super::{Draft, Edited, Fragment, Refusal};
use sortie_language::declare::Declaration;
use sortie_language::syntax::{ExprKind, quote};
use sortie_language::view::{Holds, NodePath, Shape};

/// A place among the children of a node.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spot {
    /// The path of the parent node.
    pub parent: NodePath,
    /// The number of children before the spot.
    pub index: usize,
}

impl Spot {
    /// Returns the spot of the node at `path`.
    pub fn of(path: &[usize]) -> Self {
        let (&index, parent) = path.split_last().unwrap_or((&0, &[]));
        Self { parent: parent.to_vec(), index }
    }

    /// Returns the spot just after the node at `path`.
    pub fn after(path: &[usize]) -> Self {
        let spot = Self::of(path);
        Self { index: spot.index + 1, ..spot }
    }

    /// Returns the path that a node at this spot has.
    pub fn path(&self) -> NodePath {
        [self.parent.as_slice(), &[self.index]].concat()
    }

    /// Returns this spot as it will be after the node at `removed` is deleted. That node must not be an ancestor.
    fn without(&self, removed: &[usize]) -> Self {
        let (mut path, removed) = (self.path(), Self::of(removed));
        let depth = removed.parent.len();
        if path.starts_with(&removed.parent) && path.get(depth).is_some_and(|&index| index > removed.index) {
            path[depth] -= 1;
        }
        Self::of(&path)
    }
}

/// Returns `paths` in file order, without any path that is a descendant of another.
pub(super) fn outermost(paths: &[NodePath]) -> Vec<NodePath> {
    let mut paths = paths.to_vec();
    paths.sort();
    paths.dedup_by(|later, earlier| later.starts_with(earlier));
    paths
}

impl Draft<'_> {
    /// Copies the nodes at `paths` with their comments, in file order.
    pub fn copy(&self, paths: &[NodePath]) -> Edited<Vec<Fragment>> {
        let copy = |path: &NodePath| {
            let (items, index) = self.node(path)?.item.ok_or_else(gone)?;
            Ok(Fragment::of(&items, index, &self.layout))
        };
        outermost(paths).iter().map(copy).collect()
    }

    /// Inserts `nodes` at `spot`, and returns their paths. A parent that takes one child gets a `Sequence` to hold
    /// several.
    pub fn insert(&mut self, spot: &Spot, nodes: &[Fragment]) -> Edited<Vec<NodePath>> {
        let (mut spot, mut paths) = (spot.clone(), Vec::new());
        let parent = self.node(&spot.parent)?;
        let count = parent.child_count();
        spot.index = spot.index.min(count);
        let has_list = parent.children_arg().map(|(_, value)| matches!(value.kind, ExprKind::List(_)));
        // A node of an unknown type that has no child now may well take one.
        let is_open = parent.holds() == Holds::Nothing && parent.shape().is_some() && parent.kind().is_none();
        match (if is_open { Holds::One } else { parent.holds() }, has_list, nodes) {
            (Holds::Nothing, ..) => {
                return Err(Refusal(format!("{} takes no children.", parent.type_name())));
            }
            (_, Some(true), _) => {}
            (Holds::One, None, [only]) => {
                self.add_children_arg(&spot.parent, only.clone())?;
                return Ok(vec![spot.path()]);
            }
            (Holds::Many, None, _) => self.add_children_arg(&spot.parent, Fragment::new("[]"))?,
            (_, None, _) => {
                self.add_children_arg(&spot.parent, Fragment::new("Sequence([])"))?;
                spot.parent.push(0);
            }
            (_, Some(false), _) => {
                spot.parent.push(0);
                self.wrap_in_list(&[spot.parent.clone()], "Sequence")?;
            }
        }
        for node in nodes {
            let parent = self.node(&spot.parent)?;
            let wants_line = parent.child_count() == 0 || node.body.contains('\n');
            let list = [self.route(&spot.parent)?, vec![parent.children_arg().ok_or_else(gone)?.0]].concat();
            self.insert_item(
                &list,
                spot.index,
                node,
                if wants_line { Line::Own } else { Line::LikeNeighbour },
            )?;
            self.make_name_unique(&spot)?;
            paths.push(spot.path());
            spot.index += 1;
        }
        Ok(paths)
    }

    fn add_children_arg(&mut self, path: &[usize], value: Fragment) -> Edited {
        let node = self.node(path)?;
        let count = node.call().map_or(0, |call| call.args.len());
        let line = if node.is_file() { Line::Own } else { Line::LikeNeighbour };
        let arg = if count > 0 || node.is_file() { value.named(children_field(node)) } else { value };
        self.insert_item(&self.route(path)?, count, &arg, line)
    }

    /// Renames the node at `spot` if a sibling has its name, so that a second "Hunt" becomes "Hunt 2".
    pub(super) fn make_name_unique(&mut self, spot: &Spot) -> Edited {
        let path = spot.path();
        let Some(name) = self.node(&path)?.name() else { return Ok(()) };
        let siblings =
            self.node(&spot.parent)?.children().enumerate().filter(|(index, _)| *index != spot.index);
        let taken: HashSet<&str> = siblings.filter_map(|(_, sibling)| sibling.name()).collect();
        if !taken.contains(name) {
            return Ok(());
        }
        let stem = name
            .rsplit_once(' ')
            .filter(|(_, number)| number.parse::<u32>().is_ok())
            .map_or(name, |(stem, _)| stem);
        let free = (2..).map(|number| format!("{stem} {number}")).find(|name| !taken.contains(name.as_str()));
        self.set_field(&path, "name", free.as_deref().map(quote))
    }

    /// Deletes nodes with their comments.
    pub fn remove(&mut self, paths: &[NodePath]) -> Edited {
        for path in outermost(paths).iter().rev() {
            let parent = Spot::of(path).parent;
            self.remove_item(&self.route(path)?)?;
            if self.node(&parent)?.children_arg().is_none() {
                self.use_short_form(&parent)?;
            }
        }
        Ok(())
    }

    /// Moves nodes to `spot`, which refers to the tree before the move. Returns their new paths.
    pub fn move_to(&mut self, paths: &[NodePath], spot: &Spot) -> Edited<Vec<NodePath>> {
        let paths = outermost(paths);
        if paths.iter().any(|path| spot.parent.starts_with(path)) {
            return Err("A node cannot move into itself.".into());
        }
        let after = paths.iter().rev().fold(spot.clone(), |spot, removed| spot.without(removed));
        if paths == [after.path()] {
            return Ok(paths);
        }
        let (nodes, mut moved) = (self.copy(&paths)?, Vec::new());
        self.keeping_comments(|draft| {
            draft.remove(&paths)?;
            moved = draft.insert(&after, &nodes)?;
            draft.route(moved.first().ok_or_else(gone)?)
        })?;
        Ok(moved)
    }

    /// Puts copies after the last of the nodes, and returns their paths.
    pub fn duplicate(&mut self, paths: &[NodePath]) -> Edited<Vec<NodePath>> {
        let spot = Spot::after(outermost(paths).last().ok_or_else(gone)?);
        self.insert(&spot, &self.copy(paths)?)
    }

    /// Gives a node another type. It keeps its children, and the settings that both types have.
    pub fn change_type(&mut self, path: &[usize], new: &Declaration) -> Edited {
        // The new type may have the same setting without the short form, so write the setting's name out.
        if self.node(path)?.shape().and_then(Shape::short_setting).is_some() {
            self.use_long_form(path)?;
        }
        let (node, holds) = (self.node(path)?, Holds::of(new.kind));
        let name = node.call().and_then(|call| call.name.as_ref()).ok_or("That is not a node.")?.span;
        match (holds, node.child_count()) {
            (Holds::Nothing, 1..) => return Err(Refusal(format!("{} takes no children.", new.name))),
            (Holds::One, 2..) => return Err(Refusal(format!("{} takes only one child.", new.name))),
            _ => {}
        }
        let is_kept = |name: &str| new.settings.iter().any(|setting| setting.name == name);
        let dropped: Vec<String> =
            node.settings().filter(|(name, _)| !is_kept(name)).map(|(name, _)| name.to_owned()).collect();
        let reshaped = node.children_arg().map(|(arg, _)| arg).filter(|_| holds != node.holds());
        let child = self.copy(&Vec::from_iter(reshaped.and(node.child(0)).map(|_| [path, &[0]].concat())))?;
        self.keeping_comments(|draft| {
            if let Some(arg) = reshaped {
                draft.remove_item(&[draft.route(path)?, vec![arg]].concat())?;
            }
            draft.splice(vec![(name.range(), new.name.clone())])?;
            dropped.iter().try_for_each(|name| draft.set_field(path, name, None))?;
            draft.give_required_settings(path)?;
            if child.is_empty() {
                draft.use_short_form(path)?;
            } else {
                draft.insert(&Spot { parent: path.to_vec(), index: 0 }, &child)?;
            }
            draft.route(path)
        })
    }
}
