//! Undoes one [`TreeChange`], and leaves the others in place.

use super::draft::{Line, Route, gone};
use super::layout::{lifted, line_end};
use super::{Change, Draft, Edited, Fragment, Key, Refusal, Spot};
use crate::changes::{Part, TreeChange};
use sortie_language::syntax::{ExprKind, quote};
use sortie_language::view::{Holds, Node, NodePath, Tree};

impl Draft<'_> {
    /// Undoes `change`, which must be one of the changes from `old` to this draft. Returns the nodes to select.
    ///
    /// Refuses if another change is in the way, as when a new node has taken the only place under a decorator.
    pub fn revert(&mut self, old: Tree, change: &TreeChange) -> Edited<Vec<NodePath>> {
        let old = Draft::new(old.source, old.vocabulary)?;
        match change {
            TreeChange::Added { paths, around } => self.revert_addition(&paths[0], around),
            TreeChange::Removed { old_paths, spot, survivors } => {
                self.revert_removal(old, &old_paths[0], spot, survivors)
            }
            TreeChange::Moved { path, spot, .. } => {
                if spot.parent.starts_with(path) {
                    return Err("Its old parent is now inside it. Revert that move first.".into());
                }
                self.refuse_taken_spot(spot)?;
                self.move_to(std::slice::from_ref(path), spot)
            }
            TreeChange::Edited { path, old_path, part, .. } => {
                match part {
                    Part::Type => self.revert_type(path, old, old_path)?,
                    Part::Value(keys) => self.revert_value(path, keys, &old, old_path)?,
                    Part::Comment(keys) => self.revert_comment(path, keys, &old, old_path)?,
                }
                Ok(Vec::from_iter((!path.is_empty()).then(|| path.clone())))
            }
        }
    }

    fn refuse_taken_spot(&self, spot: &Spot) -> Edited {
        let parent = self.node(&spot.parent)?;
        match parent.child(0).filter(|_| parent.holds() != Holds::Many) {
            Some(child) => {
                Err(Refusal(format!("{} has taken its place. Revert that first.", child.type_name())))
            }
            None => Ok(()),
        }
    }

    fn revert_addition(&mut self, path: &NodePath, around: &[NodePath]) -> Edited<Vec<NodePath>> {
        let kept = self.copy(around)?;
        let Some((first, others)) = kept.split_first() else {
            return self.remove(std::slice::from_ref(path)).map(|()| Vec::new());
        };
        if !others.is_empty() && self.node(&Spot::of(path).parent)?.holds() != Holds::Many {
            return Err(
                "It holds several older nodes, and there is room for only one. Revert their changes first."
                    .into(),
            );
        }
        // A decorator may have taken over the comment of the node that it was put on.
        let keeps_comment = self.node(path)?.holds() == Holds::One && !first.has_comments();
        let route = self.route(path)?;
        self.replace(&route, &first.body)?;
        if !keeps_comment {
            self.replace_comments(&route, first)?;
        }
        let rest = if others.is_empty() { Vec::new() } else { self.insert(&Spot::after(path), others)? };
        Ok([vec![path.clone()], rest].concat())
    }

    /// Edits `old` until the removed branch holds its survivors as they are now, and then copies that branch here.
    fn revert_removal(
        &mut self,
        mut old: Draft,
        old_path: &NodePath,
        spot: &Spot,
        survivors: &[(NodePath, Option<NodePath>)],
    ) -> Edited<Vec<NodePath>> {
        for (was, now) in survivors.iter().rev() {
            let Some(now) = now else {
                old.remove(std::slice::from_ref(was))?;
                continue;
            };
            let stack = (old_path.len()..=was.len()).filter_map(|length| old.node(&was[..length]).ok());
            let comments = Vec::from_iter(stack.map(Node::comment).filter(|comment| !comment.is_empty()));
            let (route, current) = (old.route(was)?, self.fragment(&self.route(now)?)?);
            old.replace(&route, &current.body)?;
            // A node that was unwrapped has been handed the comments of its wrappers, which now take them back.
            if self.node(now)?.comment() != comments.join("\n") {
                old.replace_comments(&route, &current)?;
            }
        }
        let branch = old.fragment(&old.route(old_path)?)?;
        let stayed = Vec::from_iter(survivors.iter().filter_map(|(_, now)| now.clone()));
        let Some((first, others)) = stayed.split_first() else {
            self.refuse_taken_spot(spot)?;
            return self.insert(spot, &[branch]);
        };
        self.remove(others)?;
        let route = self.route(first)?;
        self.replace(&route, &branch.body)?;
        self.replace_comments(&route, &branch)?;
        Ok(vec![first.clone()])
    }

    /// Gives the node in `old` the present children, and then copies that node here.
    fn revert_type(&mut self, path: &[usize], mut old: Draft, old_path: &[usize]) -> Edited {
        let (node, was) = (self.node(path)?, old.node(old_path)?);
        let children = |path: &[usize], node: Node| {
            Vec::from_iter((0..node.child_count()).map(|index| [path, &[index]].concat()))
        };
        match (was.children_arg(), node.children_arg()) {
            _ if was.holds() == Holds::One && node.child_count() > 1 => {
                return Err(Refusal(format!("{} takes only one child.", was.type_name())));
            }
            (Some((arg, _)), Some((_, value))) if was.holds() == node.holds() => {
                old.replace(&[old.route(old_path)?, vec![arg]].concat(), &lifted(node.tree, value))?;
            }
            _ => {
                old.remove(&children(old_path, was))?;
                if node.child_count() > 0 {
                    old.insert(
                        &Spot { parent: old_path.to_vec(), index: 0 },
                        &self.copy(&children(path, node))?,
                    )?;
                }
            }
        }
        let (route, restored) = (self.route(path)?, old.fragment(&old.route(old_path)?)?);
        self.keeping_comments(|draft| draft.replace(&route, &restored.body).map(|()| route))
    }

    fn revert_value(&mut self, path: &[usize], keys: &[Key], old: &Draft, old_path: &[usize]) -> Edited {
        let map = &keys[..1];
        let Some(was) = old.route_to(old_path, keys) else {
            self.change(path, keys, &Change::Remove)?;
            let is_empty = |route: Route| {
                self.value(&route).is_ok_and(|map| matches!(&map.kind, ExprKind::Map(all) if all.is_empty()))
            };
            let is_spare =
                self.route_to(path, map).is_some_and(is_empty) && old.route_to(old_path, map).is_none();
            return if is_spare { self.change(path, map, &Change::Remove) } else { Ok(()) };
        };
        let value = old.fragment(&was)?;
        let ([_, Key::Entry(name)], None) = (keys, self.route_to(path, keys)) else {
            return self.change(path, keys, &Change::Set(value.body));
        };
        // An entry comes back with its comments, and after the entry that it used to follow.
        let is_map = |route: Route| self.value(&route).is_ok_and(|map| matches!(map.kind, ExprKind::Map(_)));
        if !self.route_to(path, map).is_some_and(is_map) {
            self.change(path, map, &Change::Set("{}".into()))?;
        }
        let (holder, (&position, old_holder)) =
            (self.route_to(path, map).ok_or_else(gone)?, was.split_last().ok_or_else(gone)?);
        let (items, old_items) = (self.items(&holder)?, old.items(old_holder)?);
        let previous = (0..position).rev().find_map(|index| items.named(old_items.item(index).0?.0));
        let has_line = items.is_empty() && super::splices::item_starts_line(old_items, position);
        let line = if has_line { Line::Own } else { Line::LikeNeighbour };
        self.insert_item(&holder, previous.map_or(0, |index| index + 1), &value.named(&quote(name)), line)
    }

    fn revert_comment(&mut self, path: &[usize], keys: &[Key], old: &Draft, old_path: &[usize]) -> Edited {
        let (route, was) = self.route_to(path, keys).zip(old.route_to(old_path, keys)).ok_or_else(gone)?;
        if !route.is_empty() {
            return self.replace_comments(&route, &old.fragment(&was)?);
        }
        let (start, old_start) = (self.value(&[])?.span.start, old.value(&[])?.span.start);
        let above = old.text()[..old_start].replace("\r\n", "\n").replace('\n', self.layout.line_break);
        let mark = self.text().len() - self.text().trim_start_matches('\u{feff}').len();
        self.splice(vec![(mark..start, above.trim_start_matches('\u{feff}').to_owned())])
    }

    /// Returns the route to the value at `keys` within the node at `path`, if there is one.
    fn route_to(&self, path: &[usize], keys: &[Key]) -> Option<Route> {
        let keys = self.keys_as_written(path, keys).ok()?;
        let Some((last, outer)) = keys.split_last() else { return self.route(path).ok() };
        self.locate(self.route(path).ok()?, outer, last).ok()?.1
    }

    fn fragment(&self, route: &[usize]) -> Edited<Fragment> {
        let (&index, holder) = route.split_last().ok_or_else(gone)?;
        Ok(Fragment::of(&self.items(holder)?, index, &self.layout))
    }

    /// Gives an item the comments of `from` in place of its own.
    fn replace_comments(&mut self, route: &[usize], from: &Fragment) -> Edited {
        let own = self.fragment(route)?;
        if (&own.above, &own.beside) == (&from.above, &from.beside) {
            return Ok(());
        }
        self.remove_comments(route)?;
        self.add_comments(route, &from.above)?;
        let (&index, holder) = route.split_last().ok_or_else(gone)?;
        let end = self.items(holder)?.extent(index).end;
        match (from.beside.as_slice(), line_end(self.text(), end)) {
            ([comment], Some(_)) => self.splice(vec![(end..end, format!(" {comment}"))]),
            (beside, _) => self.add_comments(route, beside),
        }
    }
}
