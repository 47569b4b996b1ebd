//! The one checker: finds every mistake, and turns syntax into checked trees.

mod calls;
mod constants;
mod findings;
mod flow;
mod header;
mod node;
mod standalone;
mod subtree;
mod values;

use std::collections::HashMap;
use std::rc::Rc;

pub use calls::CallGraph;
pub(crate) use header::refuse_newer;
pub use standalone::read_file;
pub(crate) use standalone::{check_declared, defaults};

use self::findings::Findings;
use self::flow::Flow;
use self::header::Scope;
use crate::declare::Data;
use crate::nodes::Control;
use crate::syntax::{Expr, Span};
use crate::{Declaration, Manifest, Problem, Problems, Source, Sources, TreeCall, Value};

/// Every mistake in the trees among `sources`, for a game with the nodes in `manifest`.
///
/// ```
/// use sortie::{Manifest, Sources};
///
/// let sources = Sources::new().with("rest", "Tree(root: Wiat(seconds: 2))");
/// let problems = sortie::check(&sources, &Manifest::default());
/// assert_eq!(problems[0].help.as_deref(), Some("did you mean `Wait`?"));
/// ```
pub fn check(sources: &Sources, manifest: &Manifest) -> Problems {
    survey(sources, manifest, &[]).0
}

/// Also checks the `game_calls`, and gives the calls among `sources`, as far as their errors allow
/// them to be followed.
pub fn survey(sources: &Sources, manifest: &Manifest, game_calls: &[TreeCall]) -> (Problems, CallGraph) {
    let texts: Vec<Source> = game_calls.iter().map(TreeCall::to_source).collect();
    let mut checker = Checker::new(sources, manifest);
    sources.trees().for_each(|source| _ = checker.tree(source));
    texts.iter().for_each(|text| _ = checker.call(text));
    let (problems, graph) = checker.finish();
    // A game's call is in no file, so its mistakes are shown in the tree that it calls.
    let in_tree = |problem: Problem| {
        let Some(call) = texts.iter().position(|text| *text == problem.source).map(|nth| &game_calls[nth])
        else {
            return Some(problem);
        };
        let source = sources.get(call.tree())?;
        let tree = header::tree_call(source).ok()?;
        let span = tree.field("params").map(|params| params.span).or(tree.parens).unwrap_or_default();
        let message = format!("the game calls `{call}`: {}", problem.message);
        let mut moved = problem;
        (moved.source, moved.span, moved.message) =
            (source.clone(), Span::new(span.start, span.start + 1), message);
        Some(moved)
    };
    (problems.into_iter().filter_map(in_tree).collect(), graph)
}

/// A value in a file. A param's value may come from another file than the node that uses it.
#[derive(Clone, Copy)]
struct Given<'s> {
    source: &'s Source,
    expr: &'s Expr,
}

/// A tree with its params filled in. Calls with the same arguments share one.
pub(crate) struct Instance<'s> {
    pub(crate) source: &'s Source,
    /// Names and initial values.
    pub(crate) vars: Vec<(&'s str, Value)>,
    /// `None` if everything is disabled.
    pub(crate) root: Option<Node<'s>>,
    size: Size,
    has_errors: bool,
}

/// What counts towards the limits, subtrees included.
#[derive(Clone, Copy, Default)]
struct Size {
    nodes: usize,
    values: usize,
    depth: usize,
}

/// An enabled node.
pub(crate) struct Node<'s> {
    pub(crate) form: Form<'s>,
    pub(crate) name: Option<(String, Span)>,
    pub(crate) span: Span,
    /// A record of the declared settings.
    pub(crate) settings: Data,
    pub(crate) children: Vec<Node<'s>>,
    flow: Flow,
}

pub(crate) enum Form<'s> {
    Control(Control),
    Leaf(&'s Declaration),
    Subtree(TreeUse<'s>),
    /// A node with errors, kept so that its parent is not also reported as empty.
    Broken,
}

/// A tree as one caller uses it.
pub(crate) struct TreeUse<'s> {
    pub(crate) instance: Rc<Instance<'s>>,
    /// One for each of the instance's vars.
    pub(crate) vars: Vec<VarUse>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum VarUse {
    Own(Value),
    /// Tied to the caller's var of this index.
    Tied(usize),
}

/// A tree, and the address of the value of each param that is overridden.
type InstanceKey<'s> = (&'s str, Vec<(&'s str, *const Expr)>);

pub(crate) struct Checker<'s> {
    sources: &'s Sources,
    manifest: &'s Manifest,
    findings: Findings,
    calls: CallGraph,
    instances: HashMap<InstanceKey<'s>, Rc<Instance<'s>>>,
    /// The calls being expanded, outermost first.
    stack: Vec<InstanceKey<'s>>,
    /// Of the outermost tree, so far.
    size: Size,
    /// A limit was passed, so the rest of the outermost tree is skipped.
    past_limit: bool,
}

impl<'s> Checker<'s> {
    pub(crate) fn new(sources: &'s Sources, manifest: &'s Manifest) -> Self {
        Self {
            sources,
            manifest,
            findings: Findings::default(),
            calls: CallGraph::default(),
            instances: HashMap::new(),
            stack: Vec::new(),
            size: Size::default(),
            past_limit: false,
        }
    }

    /// The tree in `source` with its default params, unless it or a tree that it calls has errors.
    pub(crate) fn tree(&mut self, source: &'s Source) -> Option<TreeUse<'s>> {
        (self.size, self.past_limit) = (Size::default(), false);
        self.calls.add_tree(source.name());
        header::warn_of_unused(source, &mut self.findings);
        let instance = self.instance(source, Vec::new(), 0);
        let vars = instance.vars.iter().map(|&(_, value)| VarUse::Own(value)).collect();
        (!instance.has_errors).then_some(TreeUse { instance, vars })
    }

    /// The same for a game's own call, where `call` holds a bare `Subtree(..)`.
    pub(crate) fn call(&mut self, call: &'s Source) -> Option<TreeUse<'s>> {
        (self.size, self.past_limit) = (Size::default(), false);
        let errors = self.findings.errors;
        let root = &call.syntax().map_err(|problem| self.findings.add(problem)).ok()?.root;
        let used = self.subtree(&Scope::empty(call), root, root.as_call()?, 0)?;
        (self.findings.errors == errors).then_some(used)
    }

    pub(crate) fn finish(self) -> (Problems, CallGraph) {
        (self.findings.into_problems(), self.calls)
    }
}
