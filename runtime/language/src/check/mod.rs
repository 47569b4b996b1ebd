//! The one checker: finds every mistake, and turns syntax into checked trees.

mod arguments;
mod calls;
mod checked;
mod constants;
mod declarations;
mod expressions;
mod findings;
mod header;
mod memo;
mod node;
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
pub(crate) use findings::IN_DISABLED;
pub(crate) use header::refuse_newer;
pub(crate) use standalone::problems_in_file;
pub use standalone::{Wanted, defaults, read_contents, read_file};

use std::rc::Rc;

use self::checked::Size;
use self::findings::Findings;
use self::memo::{InstanceKey, Memo};
use self::scope::Scope;
use self::shared::SharedVars;
use crate::declare::Vocabulary;
use crate::syntax::{Expr, Span};
use crate::{Problem, Problems, Source, Sources, TreeCall, Value};

/// Every mistake in the trees among `sources` and in the `game_calls`; and the calls among the trees,
/// as far as their errors allow them to be followed.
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

/// A value in a file. A param's value may come from another file than the node that uses it.
#[derive(Clone, Copy)]
struct Given<'s> {
    source: &'s Source,
    expr: &'s Expr,
    /// What it came to where it is written, if it is a constant expression.
    folded: Option<Value>,
}

impl<'s> Given<'s> {
    fn new(source: &'s Source, expr: &'s Expr) -> Self {
        Self { source, expr, folded: None }
    }
}

/// Checks the trees of one folder, each once however many call it.
pub struct Checker<'s> {
    /// Hands out a call's tree even if nodes in it have errors, as for one that an older game has saved.
    pub is_forgiving: bool,
    sources: &'s Sources,
    vocabulary: &'s Vocabulary,
    findings: Findings,
    calls: CallGraph,
    memo: Memo<'s>,
    shared: SharedVars<'s>,
    /// The calls being expanded, outermost first.
    stack: Vec<InstanceKey<'s>>,
    /// Of the outermost tree, so far.
    size: Size,
    /// A limit was passed, so the rest of the outermost tree is skipped.
    past_limit: bool,
    /// The trees that made up most of one that passed a limit, outermost first.
    suspects: Vec<&'s Source>,
}

impl<'s> Checker<'s> {
    /// A checker that has found nothing yet.
    pub fn new(sources: &'s Sources, vocabulary: &'s Vocabulary) -> Self {
        Self {
            is_forgiving: false,
            sources,
            vocabulary,
            findings: Findings::default(),
            calls: CallGraph::default(),
            memo: Memo::default(),
            shared: SharedVars::default(),
            stack: Vec::new(),
            size: Size::default(),
            past_limit: false,
            suspects: Vec::new(),
        }
    }

    /// The tree in `source` with its default params, unless it or a tree that it calls has errors.
    pub fn tree(&mut self, source: &'s Source) -> Option<TreeUse<'s>> {
        self.calls.add_tree(source.name());
        let errors = self.findings.errors;
        let instance = self.alone(source);
        header::check_declared(&instance, self.vocabulary, &mut self.findings);
        self.shared.add(&instance);
        let vars = instance.vars.iter().map(|var| VarUse::Own(var.initial.clone())).collect();
        let used = (self.findings.errors == errors).then_some(TreeUse { instance, vars });
        // Finding the innermost tree that is too large spares each of its callers the way to the limit.
        while let Some(suspect) = self.suspects.pop() {
            if !self.memo.sizes_alone.contains_key(suspect.name()) {
                self.alone(suspect);
            }
        }
        used
    }

    /// Checks `source` as the outermost tree, and notes whether it is too large.
    fn alone(&mut self, source: &'s Source) -> Rc<Instance<'s>> {
        self.begin();
        let earlier = self.suspects.len();
        let instance = self.instance(source, Vec::new(), 0);
        // They were added as the calls returned.
        self.suspects[earlier..].reverse();
        self.memo.sizes_alone.insert(source.name(), instance.size);
        instance
    }

    /// The same for a game's own call, where `call` holds a bare `Subtree(..)`.
    pub fn call(&mut self, call: &'s Source) -> Option<TreeUse<'s>> {
        self.begin();
        let errors = self.findings.errors;
        let root = &call.syntax().map_err(|problem| self.findings.add(problem)).ok()?.root;
        let scope = Scope::empty(call, self.vocabulary, &self.findings.budget);
        let used = self.subtree(&scope, root, root.as_call()?, 0)?;
        (self.findings.errors == errors || (self.is_forgiving && !self.past_limit)).then_some(used)
    }

    fn begin(&mut self) {
        (self.size, self.past_limit) = (Size::default(), false);
        self.memo.trim();
    }

    /// What it has found.
    pub fn finish(mut self) -> (Problems, CallGraph) {
        self.shared.warn(&mut self.findings);
        (self.findings.into_problems(), self.calls)
    }
}
