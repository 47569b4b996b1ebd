//! The checker: reports every mistake in a folder's trees, and turns their syntax into checked trees.
//!
//! Start with [`survey`] to check a whole folder, or [`Checker`] to get trees to compile. The checker works from a
//! [`Vocabulary`] of declarations alone, so a manifest serves as well as the game's code. It goes on after an
//! error, and follows each subtree call with that caller's params.

mod arguments;
mod calls;
mod checked;
mod constants;
mod declarations;
mod events;
mod expressions;
mod findings;
mod header;
mod memo;
mod node;
mod per_agent;
mod quoting;
mod scope;
mod shared;
mod spelling;
mod standalone;
mod subtree;
mod values;
mod vars;
mod words;

pub use calls::CallGraph;
pub use checked::{Contents, Form, Instance, Node, TreeUse, VarDeclaration, VarType, VarUse};
pub use declarations::DeclarationError;
pub use findings::IN_DISABLED;
pub(crate) use header::refuse_newer;
pub use per_agent::{is_per_agent, overridden_vars, split_per_agent};
pub use standalone::{Wanted, defaults, problems_in_file, read_contents, read_file, read_file_as};

use std::rc::Rc;

use self::checked::Size;
use self::events::OwnEvents;
use self::findings::Findings;
use self::memo::{InstanceKey, Memo};
use self::scope::Scope;
use self::shared::SharedVars;
use crate::declare::Vocabulary;
use crate::syntax::{Expr, Span};
use crate::{Problem, Problems, Source, Sources, TreeCall, Value};

/// Checks every tree in `sources`, and the `game_calls`. Returns all the problems, and the calls among the trees as
/// far as errors let them be followed. Use a [`Checker`] to get the checked trees too.
///
/// ```
/// use sortie_language::{Sources, check::survey, declare::Vocabulary};
///
/// let sources = Sources::new().with("guard", r#"Tree(root: Subtree(tree: "rest"))"#);
/// let (problems, graph) = survey(&sources, &Vocabulary::default(), &[]);
/// assert_eq!(problems[0].message, "unknown tree `rest`");
/// assert!(graph.calls().contains(&("guard", "rest")));
/// ```
pub fn survey(sources: &Sources, vocabulary: &Vocabulary, game_calls: &[TreeCall]) -> (Problems, CallGraph) {
    let texts: Vec<Source> = game_calls.iter().map(TreeCall::to_source).collect();
    let mut checker = Checker::new(sources, vocabulary);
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
        let mut moved = problem.with_fixes([]);
        (moved.source, moved.span, moved.message) =
            (source.clone(), Span::new(span.start, span.start + 1), message);
        Some(moved)
    };
    (problems.into_iter().filter_map(in_tree).collect(), graph)
}

/// A value as written, with its file. A param's value may come from another file than the node that uses it.
#[derive(Clone, Copy)]
struct Given<'s> {
    source: &'s Source,
    expr: &'s Expr,
    /// The result, if the value is a constant expression. It was evaluated in the scope where it is written.
    folded: Option<Value>,
}

impl<'s> Given<'s> {
    fn new(source: &'s Source, expr: &'s Expr) -> Self {
        Self { source, expr, folded: None }
    }
}

/// Checks the trees of one folder. Results are cached, so a tree with many callers is not checked in full for each.
pub struct Checker<'s> {
    /// Whether [`call`](Self::call) returns a tree even if some nodes have errors, as a tree in an old save may.
    pub is_forgiving: bool,
    sources: &'s Sources,
    vocabulary: &'s Vocabulary,
    findings: Findings,
    calls: CallGraph,
    memo: Memo<'s>,
    shared: SharedVars<'s>,
    events: OwnEvents<'s>,
    /// The calls being expanded, outermost first.
    stack: Vec<InstanceKey<'s>>,
    /// The size of the top-level tree so far.
    size: Size,
    /// Whether a limit was exceeded, in which case the rest of the top-level tree is skipped.
    limit_exceeded: bool,
    /// Subtrees that took over half of a limit that was exceeded, outermost first. They may be too large on their own.
    large_subtrees: Vec<&'s Source>,
}

impl<'s> Checker<'s> {
    /// Creates a checker for `sources`, whose nodes are declared in `vocabulary`.
    pub fn new(sources: &'s Sources, vocabulary: &'s Vocabulary) -> Self {
        Self {
            is_forgiving: false,
            sources,
            vocabulary,
            findings: Findings::default(),
            calls: CallGraph::default(),
            memo: Memo::default(),
            shared: SharedVars::default(),
            events: OwnEvents::default(),
            stack: Vec::new(),
            size: Size::default(),
            limit_exceeded: false,
            large_subtrees: Vec::new(),
        }
    }

    /// Checks the tree in `source` with its default params. Returns `None` if it, or a tree that it calls, has
    /// errors. Use [`call`](Self::call) to override params.
    pub fn tree(&mut self, source: &'s Source) -> Option<TreeUse<'s>> {
        self.calls.add_tree(source.name());
        let errors = self.findings.errors;
        let instance = self.check_standalone(source);
        header::check_declared(&instance, self.vocabulary, &mut self.findings);
        self.shared.add(&instance);
        self.events.add(&instance);
        let vars = instance.vars.iter().map(|var| VarUse::Own(var.initial.clone())).collect();
        let used = (self.findings.errors == errors).then_some(TreeUse { instance, vars });
        // Find the innermost tree that is too large, so that its other callers fail at once without counting up to
        // the limit.
        while let Some(subtree) = self.large_subtrees.pop() {
            if !self.memo.standalone_sizes.contains_key(subtree.name()) {
                self.check_standalone(subtree);
            }
        }
        used
    }

    /// Checks `source` as a top-level tree, and records its size.
    fn check_standalone(&mut self, source: &'s Source) -> Rc<Instance<'s>> {
        self.begin();
        let earlier = self.large_subtrees.len();
        let instance = self.instance(source, Vec::new(), 0);
        // The new entries were pushed as the calls returned, innermost first.
        self.large_subtrees[earlier..].reverse();
        self.memo.standalone_sizes.insert(source.name(), instance.size);
        instance
    }

    /// Checks a game's own call of a tree, as written by `TreeCall::to_source`. Returns `None` if there are errors,
    /// unless the checker [is forgiving](Self::is_forgiving).
    pub fn call(&mut self, call: &'s Source) -> Option<TreeUse<'s>> {
        self.begin();
        let errors = self.findings.errors;
        let root = &call.syntax().map_err(|problem| self.findings.add(problem)).ok()?.root;
        let scope = Scope::empty(call, self.vocabulary, &self.findings.budget);
        let used = self.subtree(&scope, root, root.as_call()?, 0)?;
        (self.findings.errors == errors || (self.is_forgiving && !self.limit_exceeded)).then_some(used)
    }

    fn begin(&mut self) {
        (self.size, self.limit_exceeded) = (Size::default(), false);
        self.memo.trim();
    }

    /// Returns the problems that were found, and the calls among the checked trees.
    pub fn finish(mut self) -> (Problems, CallGraph) {
        self.shared.warn(&mut self.findings);
        self.events.warn(&mut self.findings);
        (self.findings.into_problems(), self.calls)
    }
}
