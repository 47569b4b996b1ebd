//! Edits that wrap nodes in a new parent or unwrap them, without changing what those nodes mean.

use super::draft::gone;
use super::layout::lifted;
use super::parents::{Keep, refuse_unwrap, refuse_wrap, settings_of_group};
use super::structure::outermost;
use super::{Draft, Edited, Refusal, Spot};
use sortie_language::Sources;
use sortie_language::declare::Declaration;
use sortie_language::syntax::ExprKind;
use sortie_language::view::{Holds, NodePath};

impl Draft<'_> {
    /// Puts adjacent siblings under a new `wrapper` node, and returns its path. For a decorator, several siblings
    /// are first grouped under a node of their parent's type.
    pub fn wrap(&mut self, paths: &[NodePath], wrapper: &Declaration, sources: &Sources) -> Edited<NodePath> {
        let paths = adjacent_siblings(paths)?;
        let first = Spot::of(&paths[0]);
        refuse_wrap(self.node(&first.parent)?, first.index..first.index + paths.len(), wrapper, sources)?;
        let path = match Holds::of(wrapper.kind) {
            Holds::Nothing => return Err(Refusal(format!("{} takes no children.", wrapper.name))),
            Holds::Many => self.wrap_in_list(&paths, &wrapper.name)?,
            Holds::One => {
                let path = self.group_siblings(&paths, Keep::Logic)?;
                let span = self.node(&path)?.expr.span;
                self.splice(vec![
                    (span.start..span.start, format!("{}(", wrapper.name)),
                    (span.end..span.end, ")".into()),
                ])?;
                path
            }
        };
        self.give_required_settings(&path)?;
        Ok(path)
    }

    /// Groups several siblings under a new node of their parent's type, and returns its path. A single node is left
    /// alone.
    pub(super) fn group_siblings(&mut self, paths: &[NodePath], keep: Keep) -> Edited<NodePath> {
        let paths = adjacent_siblings(paths)?;
        if let [only] = paths.as_slice() {
            return Ok(only.clone());
        }
        let first = Spot::of(&paths[0]);
        let parent = self.node(&first.parent)?;
        let (type_name, setting) =
            (parent.type_name().to_owned(), settings_of_group(parent, first.index, keep)?);
        let path = self.wrap_in_list(&paths, &type_name)?;
        setting.into_iter().try_for_each(|(name, ron)| self.set_field(&path, name, Some(ron)))?;
        Ok(path)
    }

    pub(super) fn wrap_in_list(&mut self, paths: &[NodePath], composite: &str) -> Edited<NodePath> {
        let (first, others) = paths.split_first().ok_or_else(gone)?;
        let nodes = self.copy(paths)?;
        self.remove(others)?;
        let route = self.route(first)?;
        self.remove_comments(&route)?;
        self.replace(&route, &format!("{composite}([])"))?;
        self.insert(&Spot { parent: first.clone(), index: 0 }, &nodes)?;
        Ok(first.clone())
    }

    /// Replaces a node with its children, and returns their paths. The children of a disabled node become disabled.
    pub fn unwrap(&mut self, path: &[usize], sources: &Sources) -> Edited<Vec<NodePath>> {
        let (node, parent) = (self.node(path)?, self.node(&Spot::of(path).parent)?);
        refuse_unwrap(parent, node, sources)?;
        let children: Vec<NodePath> =
            (0..node.child_count()).map(|index| [path, &[index]].concat()).collect();
        if children.len() > 1 && parent.holds() != Holds::Many {
            return Err("There is room for only one node here, and it has several children.".into());
        }
        let mut paths = vec![path.to_vec()];
        self.keeping_comments(|draft| {
            children.iter().try_for_each(|child| draft.inherit_enabled(path, child))?;
            let children = draft.copy(&children)?;
            let (first, others) = children.split_first().ok_or("It has no children to take its place.")?;
            draft.replace(&draft.route(path)?, &first.body)?;
            draft.make_name_unique(&Spot::of(path))?;
            if !others.is_empty() {
                paths.extend(draft.insert(&Spot::after(path), others)?);
            }
            draft.route(path)
        })?;
        Ok(paths)
    }

    /// Leaves `child` enabled only when both it and `parent` are.
    fn inherit_enabled(&mut self, parent: &[usize], child: &[usize]) -> Edited {
        let tree = self.tree()?;
        let condition = |path| {
            let enabled = tree.node(path)?.field("enabled")?;
            let is_true = enabled.kind == ExprKind::Bool(true);
            (!is_true).then(|| lifted(tree, enabled))
        };
        match (condition(parent), condition(child)) {
            (None, _) => Ok(()),
            (Some(outer), Some(inner)) if inner == outer || inner == "false" => Ok(()),
            (Some(outer), Some(_)) if outer != "false" => {
                Err("It and its child are enabled by different params or expressions, and one node can take only one."
                    .into())
            }
            (outer, _) => self.set_field(child, "enabled", outer),
        }
    }
}

/// Returns the outermost of `paths`. Refuses unless there is at least one, and they are adjacent siblings.
fn adjacent_siblings(paths: &[NodePath]) -> Edited<Vec<NodePath>> {
    let paths = outermost(paths);
    let parent = Spot::of(paths.first().ok_or_else(gone)?).parent;
    if paths.iter().any(|path| Spot::of(path).parent != parent) {
        Err("Select nodes that have the same parent.".into())
    } else if paths.windows(2).any(|pair| Spot::after(&pair[0]).path() != pair[1]) {
        Err("Select nodes that are next to each other. These would run in another order.".into())
    } else {
        Ok(paths)
    }
}
