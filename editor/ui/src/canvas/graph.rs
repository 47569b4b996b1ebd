//! Builds the cards that the canvas shows for one tab: a card for each visible node, including unfolded subtrees.
//!
//! The graph is rebuilt from the text after every edit. Paths and byte offsets shift when a node is added, so folds
//! and animations cannot be keyed on them. Each node instead gets an [`Identity`]: a hash of its parent's identity,
//! its type, its name, and the number of identical siblings before it.
//!
//! A *stack* is a card together with the cards drawn directly under it, such as decorators on top of their child.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::sync::Arc;

use egui::{Context, Rect};
use sortie::{NodeKind, Problem, Severity};
use sortie_language::view::{Holds, Label, Node, NodePath};
use sortie_language::wording::count;

use super::change_marks::ChangeNote;
use crate::icons::Icon;
use crate::project::Project;
use crate::review::ChangedFiles;

/// Subtrees stay folded below this depth, which only a tree past the engine's limit reaches.
const MAX_CALL_DEPTH: usize = 128;

/// No more subtrees are unfolded once there are this many cards, because nested calls multiply.
const MAX_CARDS: usize = 20_000;

/// A hash of a node's type, name and ancestors, which survives most edits around the node.
pub(super) type Identity = u64;

/// The keys of the cards whose fold differs from its default.
pub(crate) type Folds = HashSet<Identity>;

fn identity(parts: impl Hash) -> Identity {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(parts)
}

/// Returns the children of a node, each with its identity within the file.
pub(super) fn identified_children(
    node: Node<'_>,
    of_node: Identity,
) -> impl Iterator<Item = (Node<'_>, Identity)> {
    let mut seen: HashMap<Identity, usize> = HashMap::new();
    node.children().map(move |child| {
        let base = identity((of_node, child.type_name(), child.called_tree().or(child.name())));
        let duplicates = seen.entry(base).and_modify(|duplicates| *duplicates += 1).or_default();
        (child, identity((base, *duplicates)))
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fold {
    /// There is nothing to fold.
    Fixed,
    Open,
    Closed,
}

/// The role of a child whose parent treats its children differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ChildRole {
    Job,
    Work,
    CleanUp,
    Otherwise,
}

impl ChildRole {
    fn of(child: Node, position: usize, parent: Node) -> Option<Self> {
        let is_last = position + 1 == parent.child_count();
        match parent.built_in().filter(|_| parent.child_count() > 1)? {
            "Service" => Some(if is_last { Self::Work } else { Self::Job }),
            "Finally" => Some(if position == 0 { Self::Work } else { Self::CleanUp }),
            "Switch" if is_last && child.built_in() != Some("Case") => Some(Self::Otherwise),
            _ => None,
        }
    }

    pub(super) fn word(self) -> &'static str {
        match self {
            Self::Job => "job",
            Self::Work => "work",
            Self::CleanUp => "clean-up",
            Self::Otherwise => "otherwise",
        }
    }

    /// Returns true if the parent ignores this child's result.
    pub(super) fn is_result_ignored(self) -> bool {
        matches!(self, Self::Job | Self::CleanUp)
    }
}

/// The live reading that a card reserves room for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Gauge {
    Score,
    Case,
    Holders,
}

impl Gauge {
    fn of(child: Node, parent: Node) -> Option<Self> {
        match (parent.built_in(), child.built_in()) {
            (Some("Best"), _) => Some(Self::Score),
            (_, Some("Claim")) => Some(Self::Holders),
            (Some("Switch"), _) => Some(Self::Case),
            _ => None,
        }
    }
}

/// How many lines each text of a card takes.
#[derive(Clone, Copy, Default)]
pub(super) struct RowCounts {
    pub(super) heading: usize,
    pub(super) detail: usize,
    pub(super) comment: usize,
}

/// One node as it is shown.
pub(super) struct Card {
    /// Identifies the node within its file.
    pub(super) identity: Identity,
    /// Identifies the card on the canvas, where the same subtree may be unfolded twice.
    pub(super) key: Identity,
    pub(super) tree: Arc<str>,
    pub(super) path: NodePath,
    pub(super) offset: usize,
    pub(super) parent: Option<usize>,
    pub(super) children: Vec<usize>,
    /// The number of children in the text, including any that a fold hides.
    pub(super) child_count: usize,
    pub(super) holds: Holds,
    pub(super) kind: Option<NodeKind>,
    pub(super) icon: Icon,
    pub(super) label: Label,
    /// The label's title, with its detail if the two make a sentence.
    pub(super) heading: String,
    /// The line under the heading. A folded card always has this line, because its running task is shown there.
    pub(super) detail: String,
    pub(super) role: Option<ChildRole>,
    pub(super) gauge: Option<Gauge>,
    pub(super) comment: String,
    pub(super) called_tree: Option<String>,
    /// False if the node or any ancestor is disabled.
    pub(super) is_enabled: bool,
    pub(super) is_sketch: bool,
    pub(super) fold: Fold,
    /// The node's own problems, and those of the nodes that its fold hides.
    pub(super) problems: Vec<Problem>,
    /// What has changed here, while changes are marked.
    pub(super) notes: Vec<ChangeNote>,
    /// In canvas coordinates, which are points at a zoom of 1.
    pub(super) rect: Rect,
    pub(super) rows: RowCounts,
}

impl Card {
    /// Returns the card of a node by itself, with nothing that depends on its parent or on folds.
    pub(super) fn new(node: Node, tree: Arc<str>, path: NodePath) -> Self {
        let label = Label::of(node);
        let (heading, detail) = match label.is_sentence && label.title == node.type_name() {
            true => (format!("{} {}", label.title, label.detail), String::new()),
            false => (label.title.clone(), label.detail.clone()),
        };
        Self {
            identity: 0,
            key: 0,
            tree,
            path,
            offset: node.expr.span.start,
            parent: None,
            children: Vec::new(),
            child_count: node.child_count(),
            holds: if node.child_count() > 1 { Holds::Many } else { node.holds() },
            kind: node.kind(),
            icon: Icon::of_node(node.kind(), node.type_name()),
            label,
            heading,
            detail,
            role: None,
            gauge: None,
            comment: node.comment().chars().take(400).collect::<String>().replace('\n', " "),
            called_tree: node.called_tree().map(str::to_owned),
            is_sketch: node.tree.vocabulary.is_sketched_node(node.type_name()),
            is_enabled: node.is_enabled(),
            fold: Fold::Fixed,
            problems: Vec::new(),
            notes: Vec::new(),
            rect: Rect::ZERO,
            rows: RowCounts::default(),
        }
    }

    /// Returns the card drawn directly under this card: a decorator's child, or a subtree's root.
    pub(super) fn stacked_child(&self) -> Option<usize> {
        self.children.first().copied().filter(|_| self.holds != Holds::Many)
    }

    pub(super) fn severity(&self) -> Option<Severity> {
        self.problems.iter().map(|problem| problem.severity).min()
    }
}

/// Cards in the order of the text. The first is the root.
#[derive(Default)]
pub(super) struct Graph {
    pub(super) cards: Vec<Card>,
    /// The cards of removed nodes, which take up room but cannot be selected. A `parent` past the end of `cards`
    /// is one of these.
    pub(super) removed: Vec<Card>,
    pub(super) bounds: Option<Rect>,
    /// The number of cards, or of nodes in the tab's file if that is more.
    pub(super) node_count: usize,
}

struct Builder<'p> {
    project: &'p Project,
    toggled: &'p Folds,
    /// The trees that are being unfolded, outermost first.
    calls: Vec<Arc<str>>,
    cards: Vec<Card>,
}

impl Graph {
    pub(super) fn new(project: &Project, tab: &str, toggled: &Folds) -> Self {
        let mut builder = Builder { project, toggled, calls: Vec::new(), cards: Vec::new() };
        builder.add_tree(tab, None);
        let node_count =
            project.tree_to_show(tab).map_or(0, |tree| nodes_below(tree.file())).max(builder.cards.len());
        let mut graph = Self { cards: builder.cards, node_count, ..Self::default() };
        graph.attach_problems(project);
        graph
    }

    /// Builds the graph, marks `changes` on it, and places its cards.
    pub(super) fn laid_out(
        ctx: &Context,
        project: &Project,
        tab: &str,
        toggled: &Folds,
        changes: &ChangedFiles,
    ) -> Self {
        let mut graph = Self::new(project, tab, toggled);
        let count = graph.cards.len();
        graph.mark_changes(changes, project);
        ctx.fonts_mut(|fonts| super::layout::lay_out(&mut graph, fonts));
        graph.removed = graph.cards.split_off(count);
        graph.cards.iter_mut().for_each(|card| card.children.retain(|&child| child < count));
        graph
    }

    /// Returns the children of the first card that has several, which are the tree's main branches.
    pub(super) fn top_branches(&self) -> &[usize] {
        self.cards
            .iter()
            .map(|card| card.children.as_slice())
            .find(|children| children.len() > 1)
            .unwrap_or_default()
    }

    /// Gives each problem to the nearest visible card at or above its node, and to the folded calls of its file.
    fn attach_problems(&mut self, project: &Project) {
        if project.problems().is_empty() {
            return;
        }
        let mut by_path: HashMap<(&str, &[usize]), Vec<usize>> = HashMap::new();
        let mut by_hidden_tree: HashMap<&str, Vec<usize>> = HashMap::new();
        for (index, card) in self.cards.iter().enumerate() {
            by_path.entry((&card.tree, &card.path)).or_default().push(index);
            if let Some(called) = card.called_tree.as_deref().filter(|_| card.fold != Fold::Open) {
                by_hidden_tree.entry(called).or_default().push(index);
            }
        }
        let mut pins = Vec::new();
        for problem in project.problems().iter() {
            let name = problem.source.name();
            let path = project.tree(name).map(|tree| tree.path_at(problem.span.start)).unwrap_or_default();
            let nearest = (1..=path.len()).rev().find_map(|length| by_path.get(&(name, &path[..length])));
            pins.extend(
                nearest
                    .into_iter()
                    .chain(by_hidden_tree.get(name))
                    .flatten()
                    .map(|&index| (index, problem.clone())),
            );
        }
        pins.into_iter().for_each(|(index, problem)| self.cards[index].problems.push(problem));
    }

    /// Returns `top` and the cards stacked under it.
    pub(super) fn stack(&self, top: usize) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(Some(top), |&index| self.cards[index].stacked_child())
    }

    pub(super) fn top_of_stack(&self, mut index: usize) -> usize {
        while let Some(parent) =
            self.cards[index].parent.filter(|&parent| self.cards[parent].stacked_child() == Some(index))
        {
            index = parent;
        }
        index
    }

    pub(super) fn stack_rect(&self, top: usize) -> Rect {
        self.stack(top).fold(Rect::NOTHING, |rect, index| rect | self.cards[index].rect)
    }

    /// Returns the bounds of a card and all its descendants.
    pub(super) fn branch_rect(&self, index: usize) -> Rect {
        let card = &self.cards[index];
        card.children.iter().fold(card.rect, |rect, &child| rect | self.branch_rect(child))
    }

    /// Finds the card of a node. If the node is shown several times, returns the card whose index is nearest to
    /// that of the card with the key `preferred`.
    pub(super) fn find(&self, tree: &str, path: &[usize], preferred: Option<Identity>) -> Option<usize> {
        let near = self.cards.iter().position(|card| Some(card.key) == preferred).unwrap_or(0);
        let matches =
            self.cards.iter().enumerate().filter(|(_, card)| card.path == path && *card.tree == *tree);
        matches.map(|(index, _)| index).min_by_key(|index| index.abs_diff(near))
    }
}

fn nodes_below(node: Node) -> usize {
    node.children().map(|child| 1 + nodes_below(child)).sum()
}

impl Builder<'_> {
    fn add_tree(&mut self, name: &str, caller: Option<usize>) {
        let Some(tree) = self.project.tree_to_show(name) else { return };
        self.calls.push(name.into());
        let call = caller.map_or(0, |caller| self.cards[caller].key);
        self.add_children(tree.file(), 0, &[], caller, call, caller.map_or(0, |_| self.calls.len()));
        self.calls.pop();
    }

    fn add_children(
        &mut self,
        node: Node,
        of_node: Identity,
        path: &[usize],
        parent: Option<usize>,
        call: Identity,
        depth: usize,
    ) {
        for (position, (child, of_child)) in identified_children(node, of_node).enumerate() {
            let (index, key, path) =
                (self.cards.len(), identity((call, of_child)), [path, &[position]].concat());
            let can_unfold = |name: &&str| {
                depth < MAX_CALL_DEPTH
                    && index < MAX_CARDS
                    && self.project.tree_to_show(name).is_some()
                    && self.calls.iter().all(|open| **open != **name)
            };
            let (unfolds, is_toggled) = (child.called_tree().filter(can_unfold), self.toggled.contains(&key));
            let fold = match unfolds {
                // Calls start closed, except at the root: a tree that only calls another would be a single card.
                Some(_) if is_toggled == (path.len() == 1) => Fold::Closed,
                Some(_) => Fold::Open,
                None if child.holds() != Holds::Many || child.child_count() == 0 => Fold::Fixed,
                None if is_toggled => Fold::Closed,
                None => Fold::Open,
            };
            let card = Card::new(child, self.calls.last().cloned().unwrap_or_default(), path.clone());
            let detail = match unfolds.and_then(|called| self.project.tree_to_show(called)) {
                _ if fold != Fold::Closed || !card.detail.is_empty() => card.detail,
                Some(called) => match called.node(&[0]).and_then(Node::called_tree) {
                    Some(inner) => format!("subtree that calls {inner}"),
                    None => format!("subtree of {}", count(nodes_below(called.file()), "node")),
                },
                None => count(nodes_below(child), "node"),
            };
            parent.into_iter().for_each(|parent| self.cards[parent].children.push(index));
            self.cards.push(Card {
                identity: of_child,
                key,
                parent,
                detail,
                role: ChildRole::of(child, position, node),
                gauge: Gauge::of(child, node),
                is_enabled: card.is_enabled && parent.is_none_or(|parent| self.cards[parent].is_enabled),
                fold,
                ..card
            });
            match (fold, unfolds) {
                (Fold::Closed, _) => {}
                (_, Some(called)) => self.add_tree(called, Some(index)),
                (_, None) => self.add_children(child, of_child, &path, Some(index), call, depth + 1),
            }
        }
    }
}
