//! Follows subtree calls, and enforces the limits on a tree's size.
//!
//! A few small files can expand to an enormous tree, as each may call the next many times. So the size is counted
//! while the calls are expanded, cached subtrees included, and checking stops at the first limit that is exceeded.
//! A call is a cycle if the same tree, with the same overrides, is already being expanded.
//!
//! The deepest chain of calls must fit a stack of 1 MiB in a debug build. So the recursive methods leave the building
//! of problems to other methods, which keeps their frames small.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::arguments::Arguments;
use super::header::tree_call;
use super::scope::Scope;
use super::values::{Field, Reader};
use super::{Checker, Given, Instance, InstanceKey, Size, TreeUse};
use crate::call::name_as_called_from;
use crate::declare::SettingType;
use crate::syntax::{Call, Expr, Span};
use crate::wording::thousands;
use crate::{Problem, Source, limits};

fn key_of<'s>(source: &'s Source, overrides: &Arguments<'s>) -> InstanceKey<'s> {
    let key = |&(name, given): &(&'s str, Given)| {
        (name, std::ptr::from_ref(given.expr), given.folded.map(|value| value.to_string()))
    };
    (source.name(), overrides.iter().map(key).collect())
}

impl<'s> Checker<'s> {
    /// Checks the tree in `source` with `overrides`, or returns it from the cache. Its root has `depth` nodes above it.
    pub(super) fn instance(
        &mut self,
        source: &'s Source,
        overrides: Arguments<'s>,
        depth: usize,
    ) -> Rc<Instance<'s>> {
        let key = key_of(source, &overrides);
        if let Some(known) = self.memo.instance(&key) {
            self.findings.errors += usize::from(known.has_errors);
            self.grow(known.size, depth);
            return known;
        }
        let (before, errors) = (self.begin_part(depth), self.findings.errors);
        self.stack.push(key.clone());
        let mut instance = Instance {
            source,
            vars: Vec::new(),
            root: None,
            events: Vec::new(),
            size: Size::default(),
            has_errors: false,
            used_names: BTreeSet::new(),
            used_events: BTreeSet::new(),
        };
        match tree_call(source) {
            Err(problem) => self.unreadable(source, problem),
            Ok(tree) => {
                let mut scope = Scope::empty(source, self.vocabulary, &self.findings.budget);
                scope.declare(tree, &overrides, &mut self.findings);
                match tree.field("root") {
                    Some(root) => instance.root = self.node(&scope, root, depth + 1),
                    None => self.missing_root(source, tree),
                }
                scope.finish(&mut instance);
            }
        }
        self.stack.pop();
        instance.size = self.end_part(before, depth);
        instance.has_errors = self.findings.errors > errors;
        let instance = Rc::new(instance);
        // Do not cache a tree that was cut short by a limit: it may be valid on its own.
        if !self.limit_exceeded {
            self.memo.keep(key, Rc::clone(&instance));
        } else if instance.size.exceeds_limit(2) {
            self.large_subtrees.push(source);
        }
        instance
    }

    /// Reports a file that does not parse, of which `first` is the first problem.
    fn unreadable(&mut self, source: &Source, first: Problem) {
        self.findings.add(first);
        source.syntax_problems().into_iter().skip(1).for_each(|later| self.findings.add(later));
    }

    fn missing_root(&mut self, source: &Source, tree: &Call) {
        let span = tree.name.as_ref().map(|name| name.span).or(tree.parens).unwrap_or_default();
        let problem = Problem::error(source, span, "missing setting `root`");
        self.findings.add(problem.with_help("a tree file is `Tree(root: ..)`"));
    }

    /// Starts measuring a part of the top-level tree that has `depth` nodes above it. Pass the result to `end_part`.
    pub(super) fn begin_part(&mut self, depth: usize) -> Size {
        self.size.values += std::mem::take(&mut self.findings.values);
        let part = Size { depth, ..self.size };
        std::mem::replace(&mut self.size, part)
    }

    /// Returns the size of the part that was checked since `begin_part` returned `before`.
    pub(super) fn end_part(&mut self, before: Size, depth: usize) -> Size {
        self.size.values += std::mem::take(&mut self.findings.values);
        let Size { nodes, values, depth: deepest } = self.size;
        self.size.depth = deepest.max(before.depth);
        Size { nodes: nodes - before.nodes, values: values - before.values, depth: deepest - depth }
    }

    /// Adds the size of a cached part to the top-level tree, below `depth` nodes.
    pub(super) fn grow(&mut self, part: Size, depth: usize) {
        self.size.nodes += part.nodes;
        self.size.values += part.values;
        self.size.depth = self.size.depth.max(depth + part.depth);
    }

    /// Returns whether the top-level tree exceeds a limit. The first time that it does, reports an error at `span`.
    pub(super) fn check_limits(&mut self, source: &Source, span: Span) -> bool {
        self.size.values += std::mem::take(&mut self.findings.values);
        let (excess, limit) = match self.size {
            _ if self.limit_exceeded => return true,
            Size { depth, .. } if depth > limits::DEPTH => {
                ("is too deep: the limit on depth is", format!("{} nodes", limits::DEPTH))
            }
            Size { nodes, .. } if nodes > limits::NODES => {
                ("has too many nodes: the limit is", thousands(limits::NODES))
            }
            Size { values, .. } if values > limits::VALUES => {
                ("has too many values in its settings: the limit is", thousands(limits::VALUES))
            }
            _ => return false,
        };
        let tree = self.stack.first().map_or(source.name(), |(name, _)| name);
        // Even within a disabled node this is an error, as the rest of the tree goes unchecked.
        let in_disabled = std::mem::take(&mut self.findings.in_disabled);
        self.findings.add(Problem::error(
            source,
            span,
            format!("the tree `{tree}` {excess} {limit}, subtrees included"),
        ));
        (self.findings.in_disabled, self.limit_exceeded) = (in_disabled, true);
        true
    }

    /// Checks the tree that the `Subtree` node `expr` calls. Returns `None` if the call is disabled or cannot be
    /// followed.
    pub(super) fn subtree(
        &mut self,
        scope: &Scope<'s>,
        expr: &'s Expr,
        call: &'s Call,
        depth: usize,
    ) -> Option<TreeUse<'s>> {
        let (target, name) = self.target(scope, expr, call)?;
        let args = match call.field("args") {
            Some(expr) => {
                Reader::new(&mut self.findings, Some(scope)).resolve(Given::new(scope.source, expr))
            }
            None => None,
        };
        if self.findings.in_disabled {
            return None;
        }
        let (overrides, var_args) = args.map(|args| self.split_args(scope, target, args)).unwrap_or_default();
        self.refuse_cycle(target, &overrides, name)?;
        // A tree that is too large alone does not load, and so neither do its callers, whatever their args.
        if let Some(&size) =
            self.memo.standalone_sizes.get(target.name()).filter(|size| size.exceeds_limit(1))
        {
            self.grow(size, depth);
            self.check_limits(scope.source, expr.span);
            return None;
        }
        let instance = self.instance(target, overrides, depth);
        if self.check_limits(scope.source, expr.span) {
            return None;
        }
        let vars = self.var_uses(scope, &instance, var_args);
        (!instance.has_errors || self.is_forgiving).then_some(TreeUse { instance, vars })
    }

    /// Reports a cycle, and returns `None`, if this call of `target` is already being expanded.
    fn refuse_cycle(&mut self, target: &'s Source, overrides: &Arguments<'s>, name: Given<'s>) -> Option<()> {
        let key = key_of(target, overrides);
        let Some(first) = self.stack.iter().position(|open| *open == key) else { return Some(()) };
        let path: Vec<&str> =
            self.stack[first..].iter().map(|(name, _)| *name).chain([target.name()]).collect();
        let problem =
            Problem::error(name.source, name.expr.span, format!("subtree cycle: {}", path.join(" -> ")));
        self.findings.fail(problem.with_help("a tree cannot call itself; loop with `Repeat`"))
    }

    /// Returns the file that `call` names, and where that name is written.
    fn target(&mut self, scope: &Scope<'s>, expr: &Expr, call: &'s Call) -> Option<(&'s Source, Given<'s>)> {
        let Some(name) = call.field("tree") else {
            let problem = Problem::error(scope.source, expr.span, "missing setting `tree`");
            return self.findings.fail(problem.with_help("write `Subtree(tree: \"its name\")`"));
        };
        let mut reader = Reader::new(&mut self.findings, Some(scope));
        let given @ Given { source, expr, .. } = reader.resolve(Given::new(scope.source, name))?;
        let name = reader.text(given, &SettingType::TreeName, Field::open("tree"))?;
        let name = &name_as_called_from(scope.source.name(), name);
        if !self.findings.in_disabled {
            self.calls
                .add_call(scope.source.name(), self.sources.get(name).map_or(name.as_str(), Source::name));
        }
        match self.sources.get(name) {
            Some(target) if target.is_tree() => Some((target, given)),
            Some(other) => {
                let message =
                    format!("`{name}` is a `{}` file, not a tree", other.kind().unwrap_or_default());
                self.findings.fail(Problem::error(source, expr.span, message))
            }
            None => self.findings.unknown(
                (source, expr.span),
                "tree",
                name,
                self.sources.trees().map(Source::name),
            ),
        }
    }
}
