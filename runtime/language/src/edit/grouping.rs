//! Edits that put a node round others or take it away, while those others go on meaning the same.

use super::draft::gone;
use super::structure::outermost;
use super::{Draft, Edited, Refusal, Spot};
use crate::Sources;
use crate::declare::Declaration;
use crate::syntax::{Expr, ExprKind};
use crate::view::{Holds, Node, NodePath, Section, Tree};

/// How much of their parent's behaviour a group of siblings must keep.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Keep {
    /// How their results add up: "and" stays "and", and "or" stays "or".
    Logic,
    /// That, and the order of every start, tick and halt.
    Trace,
}

/// The `need` with which some children of `parent` can go under another node of its type.
/// `first` is the index of the first of them.
fn need_of_group(parent: Node, first: usize, keep: Keep) -> Edited<Option<String>> {
    let type_name = parent.type_name();
    let refuse =
        |reason: &str| Err(Refusal(format!("{reason}. Select one node, or the {type_name} itself.")));
    let need = match (type_name, parent.field("need")) {
        ("Sequence" | "Fallback" | "ReactiveSequence" | "ReactiveFallback", _) => return Ok(None),
        ("Race" | "Parallel", None) => None,
        ("Parallel", Some(need)) if need.as_word() == Some("all") => None,
        ("Parallel", Some(Expr { kind: ExprKind::Number(need), .. })) if need.value() == 1.0 => {
            Some("1".into())
        }
        ("Parallel", _) => return refuse("A group would count as one child towards the Parallel's need"),
        ("RandomChoice", _) => return refuse("A group would be drawn as one child, which changes the odds"),
        _ => return refuse("It is not known what a group would mean here"),
    };
    // A group that finishes halts its own children first, and only then does its parent halt the others.
    if keep == Keep::Trace && first > 0 {
        return refuse("As a group, these would be halted before the children above them, and not after");
    }
    Ok(need)
}

/// True if a `RandomChoice` directly above `node` may take a weight from it.
fn has_weight(node: Node, sources: &Sources) -> bool {
    let root_of = |source| Tree::of(source, node.tree.vocabulary)?.node(&[0]);
    // The bound ends a cycle of calls.
    let roots = std::iter::successors(Some(node), |call| root_of(sources.get(call.called_tree()?)?));
    roots.take(sources.iter().count() + 1).any(|root| {
        let may_call_any = root.called_tree().is_some()
            && root.field("tree").is_some_and(|tree| Section::Params.named_by(tree).is_some());
        let is_weighted = |node: Node| node.type_name() == "Weighted";
        is_weighted(root) || (may_call_any && sources.trees().filter_map(root_of).any(is_weighted))
    })
}

impl Draft<'_> {
    /// Puts siblings under a new node, and returns its path. Under a decorator, several keep their parent's logic.
    pub fn wrap(&mut self, paths: &[NodePath], wrapper: &Declaration) -> Edited<NodePath> {
        match Holds::of(wrapper.kind) {
            Holds::Nothing => Err(Refusal(format!("{} takes no children.", wrapper.name))),
            Holds::Many => self.wrap_in_list(&neighbours(paths)?, &wrapper.name),
            Holds::One => {
                let path = self.gather(paths, Keep::Logic)?;
                let span = self.node(&path)?.expr.span;
                self.splice(vec![
                    (span.start..span.start, format!("{}(", wrapper.name)),
                    (span.end..span.end, ")".into()),
                ])?;
                Ok(path)
            }
        }
    }

    /// Makes one node of siblings, of their parent's type if they are several, and returns its path.
    pub(super) fn gather(&mut self, paths: &[NodePath], keep: Keep) -> Edited<NodePath> {
        let paths = neighbours(paths)?;
        if let [only] = paths.as_slice() {
            return Ok(only.clone());
        }
        let first = Spot::of(&paths[0]);
        let parent = self.node(&first.parent)?;
        let (type_name, need) = (parent.type_name().to_owned(), need_of_group(parent, first.index, keep)?);
        let path = self.wrap_in_list(&paths, &type_name)?;
        self.set_field(&path, "need", need)?;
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

    /// Puts a node's children in its place, and returns their paths. If it was disabled, so are they.
    pub fn unwrap(&mut self, path: &[usize], sources: &Sources) -> Edited<Vec<NodePath>> {
        let (node, parent) = (self.node(path)?, self.node(&Spot::of(path).parent)?);
        // A root stands wherever its tree is called.
        let may_be_drawn = parent.is_file() || parent.type_name() == "RandomChoice";
        let hides_weights = node.holds() == Holds::Many && node.type_name() != "RandomChoice";
        if may_be_drawn && hides_weights && node.children().any(|child| has_weight(child, sources)) {
            return Err("The Weighted below it has no effect now, and would then change the odds.".into());
        }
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
            let param = Section::Params.named_by(enabled).map(|name| Section::Params.reference(name));
            param.or_else(|| (enabled.kind == ExprKind::Bool(false)).then(|| "false".to_owned()))
        };
        match (condition(parent), condition(child)) {
            (None, _) => Ok(()),
            (Some(outer), Some(inner)) if inner == outer || inner == "false" => Ok(()),
            (Some(outer), Some(_)) if outer != "false" => {
                Err("It and its child are enabled by different params, and one node can take only one."
                    .into())
            }
            (outer, _) => self.set_field(child, "enabled", outer),
        }
    }
}

/// The outermost of `paths`, which are at least one, if they stand in a row.
fn neighbours(paths: &[NodePath]) -> Edited<Vec<NodePath>> {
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
