//! Checks one node and its descendants.
//!
//! Each node's settings are read against its declaration, then its children are checked, and then the rules of its
//! type run. A node with errors is kept as `Form::Broken`, since dropping it would cause false errors in its
//! parent. A disabled node is checked, with its errors as warnings, and then left out.

use std::collections::HashSet;
use std::rc::Rc;

use super::findings::{renamed, unknown_name, wrong_type};
use super::scope::Scope;
use super::values::{Field, Reader};
use super::{Checker, Form, Given, Node};
use crate::declare::{
    Child, Data, DataKind, Flow, Inspection, NodeKind, NodeType, Part, Remark, Setting, SettingType,
};
use crate::fix::Fix;
use crate::syntax::{Call, Expr, ExprKind, Name, Span};
use crate::view::{COMMON_SETTINGS, Holds, Shape};
use crate::wording::{abridge, is_slip, nearest};
use crate::{Problem, Severity, Source, ValueType};

/// What other tools call some of the built-in nodes. A game may well have its own nodes of these names.
const OTHER_TOOLS_NAMES: [(&str, &str); 3] = [("Select", "Fallback"), ("Loop", "Repeat"), ("Sleep", "Wait")];

impl<'s> Checker<'s> {
    /// Checks the node in `expr`, at `depth` from the root, using the cache if possible. Returns `None` if the node
    /// is left out, because it or all its children are disabled.
    pub(super) fn node(&mut self, scope: &Scope<'s>, expr: &'s Expr, depth: usize) -> Option<Rc<Node<'s>>> {
        let Some(signature) = scope.signature.filter(|_| !self.findings.in_disabled) else {
            return self.new_node(scope, expr, depth).map(Rc::new);
        };
        let key = (std::ptr::from_ref(expr), signature);
        if let Some((node, size)) = self.memo.nodes.get(&key).cloned() {
            self.grow(size, depth - 1);
            self.check_limits(scope.source, expr.span);
            return node;
        }
        let (before, errors, params_read) =
            (self.begin_part(depth - 1), self.findings.errors, scope.params_read.get());
        let node = self.new_node(scope, expr, depth).map(Rc::new);
        let size = self.end_part(before, depth - 1);
        if (errors, params_read) == (self.findings.errors, scope.params_read.get()) && !self.limit_exceeded {
            self.memo.nodes.insert(key, (node.clone(), size));
        }
        node
    }

    fn new_node(&mut self, scope: &Scope<'s>, expr: &'s Expr, depth: usize) -> Option<Node<'s>> {
        let settings = Data { span: expr.span, kind: DataKind::Items(Vec::new()) };
        let mut node = Node {
            form: Form::Broken(""),
            name: None,
            span: expr.span,
            settings,
            children: Vec::new(),
            flow: Flow::UNKNOWN,
        };
        let Some(shape @ Shape { call, type_name, .. }) = Shape::of(expr, self.vocabulary) else {
            self.not_a_node(scope.source, expr);
            return Some(node);
        };
        node.form = Form::Broken(shape.node_type.map_or(&type_name.text, |known| &known.declaration.name));
        let is_enabled = self.common::<bool>(scope, call, "enabled").is_none_or(|(enabled, _)| enabled);
        let was_disabled = self.findings.in_disabled;
        self.findings.in_disabled |= !is_enabled;
        self.findings.values += 1;
        if !self.findings.in_disabled {
            self.size.nodes += 1;
            self.size.depth = self.size.depth.max(depth);
        }
        node.name =
            self.common::<Option<String>>(scope, call, "name").and_then(|(name, span)| Some((name?, span)));
        let is_present =
            self.check_limits(scope.source, type_name.span) || self.fill(&mut node, scope, shape, depth);
        self.findings.in_disabled = was_disabled;
        (is_enabled && is_present).then_some(node)
    }

    fn not_a_node(&mut self, source: &Source, expr: &Expr) {
        let problem = wrong_type(source, expr, "child", "a node");
        let is_list = matches!(expr.kind, ExprKind::List(_));
        self.findings
            .add(problem.with_any_help(is_list.then(|| "wrap several nodes in `Sequence([..])`".into())));
    }

    /// Reads `name` or `enabled`, which every node has. Returns `None` if the setting is absent or invalid.
    fn common<T: Setting>(&mut self, scope: &Scope<'s>, call: &'s Call, name: &str) -> Option<(T, Span)> {
        let given = Given::new(scope.source, call.field(name)?);
        let data = Reader::new(&mut self.findings, Some(scope)).read(
            given,
            &T::setting_type(),
            Field::open(name),
        )?;
        Some((T::build(&data), given.expr.span))
    }

    /// Fills in the form, settings and children of `node`. Returns false if it is left out for having no enabled child.
    fn fill(&mut self, node: &mut Node<'s>, scope: &Scope<'s>, shape: Shape<'s>, depth: usize) -> bool {
        let (source, Shape { expr, call, .. }) = (scope.source, shape);
        let Some(node_type @ NodeType { declaration, rules }) = shape.node_type else {
            self.unknown_node(source, shape.type_name);
            node.children = self.children(scope, shape.children(), depth);
            return self.keeps_broken(node, shape);
        };
        if !rules.takes_any_settings {
            let others: Vec<&str> = shape.holds().field().into_iter().chain(COMMON_SETTINGS).collect();
            self.findings.check_settings(source, call, &declaration.settings, &others);
        }
        if declaration.name != shape.type_name.text {
            self.findings.add(renamed(source, shape.type_name, &declaration.name));
        }
        if declaration.kind == NodeKind::Subtree {
            let Some(used) = self.subtree(scope, expr, call, depth) else { return true };
            let Some(root) = &used.instance.root else { return false };
            node.flow = root.flow;
            node.form = Form::Subtree(used);
            return true;
        }
        self.fill_declared(node, scope, shape, node_type, depth)
    }

    /// Does the work of [`fill`](Self::fill) for a known node that is not a `Subtree`.
    fn fill_declared(
        &mut self,
        node: &mut Node<'s>,
        scope: &Scope<'s>,
        shape: Shape<'s>,
        node_type: &'s NodeType,
        depth: usize,
    ) -> bool {
        let (source, declaration) = (scope.source, &node_type.declaration);
        let settings = self.settings(scope, shape, node_type);
        let children = self.child_exprs(source, shape);
        node.children = self.children(scope, children.unwrap_or(shape.children()), depth);
        let (Some((settings, settled)), Some(_)) = (settings, children) else {
            return self.keeps_broken(node, shape);
        };
        if node.children.is_empty() && !declaration.kind.is_leaf() {
            return false;
        }
        (node.form, node.settings) = (Form::Declared(node_type), settings);
        node.flow = self.inspect(source, shape, node, node_type, settled);
        true
    }

    /// Returns whether a node with errors stays in the tree. A node whose children are all disabled was left out
    /// when its tree was saved, so a forgiving checker leaves it out too, to keep the nodes' numbering.
    fn keeps_broken(&self, broken: &Node, shape: Shape) -> bool {
        !self.is_forgiving || !broken.children.is_empty() || shape.children().is_empty()
    }

    /// Applies the rules of the node's type, and returns its flow.
    fn inspect(
        &mut self,
        source: &Source,
        shape: Shape,
        node: &Node,
        NodeType { declaration, rules }: &NodeType,
        settled: Option<ValueType>,
    ) -> Flow {
        let children: Vec<Child> = node.children.iter().map(|child| child.as_child()).collect();
        let mut inspection =
            Inspection { settings: &node.settings, settled, children: &children, remarks: Vec::new() };
        if let Some(wanted) = declaration.children.filter(|&wanted| wanted != children.len()) {
            let (name, have) = (&declaration.name, children.len());
            let wanted = if wanted == 1 { "1 child".to_owned() } else { format!("{wanted} children") };
            let message = format!("`{name}` takes {wanted}, but the enabled ones number {have}");
            inspection.error(Part::Node, message, None);
        }
        for (nth, child) in node.children.iter().enumerate() {
            if let Some(NodeType { declaration: wrapper, rules: of_wrapper }) = child.node_type()
                && let Some(parent) =
                    of_wrapper.parent.filter(|&parent| !rules.is_built_in || parent != declaration.name)
            {
                let help = format!("it is for a child of `{parent}`");
                inspection.warn(Part::Child(nth), format!("`{}` has no effect here", wrapper.name), &help);
            }
        }
        let flow = match &rules.inspect {
            Some(inspect) => inspect(&mut inspection),
            None => Flow::of_kind(declaration.kind, &children),
        };
        for Remark { severity, part, message, help } in inspection.remarks {
            let is_setting = matches!(part, Part::Setting(_));
            let span = match part {
                Part::Node => node.span,
                Part::Setting(name) => shape.call.field(&name).map_or(node.span, |value| value.span),
                Part::InChild(nth, span) if node.children[nth].span.range().contains(&span.start) => span,
                Part::Child(nth) | Part::InChild(nth, _) => node.children[nth].span,
            };
            // Drop this warning if the setting already has a problem, whose advice is better as it knows the tree's
            // names.
            if !(is_setting && severity == Severity::Warning && self.findings.has_any_at(source, span)) {
                self.findings.add(Problem { severity, help, ..Problem::error(source, span, message) });
            }
        }
        flow
    }

    fn unknown_node(&mut self, source: &Source, Name { text: name, span, .. }: &Name) {
        let known = self.vocabulary.nodes().map(|node| node.name.as_str());
        let problem = unknown_name((source, *span), "node", name);
        let problem = if self.sources.get(name).is_some_and(Source::is_tree) {
            let call = format!("Subtree(tree: \"{name}\")");
            // The fix is only a guess if the name may also be a typo for a node, as `wait` is for `Wait`.
            let fix = Fix::writing(*span, &call)
                .sure_if(nearest(name, known).is_none_or(|node| !is_slip(name, node)));
            problem.with_help(format!("to call that tree, write `{call}`")).with_fixes([fix])
        } else if let Some((_, ours)) = OTHER_TOOLS_NAMES.iter().find(|(theirs, _)| theirs == name) {
            problem.with_help(format!("did you mean `{ours}`?")).with_fixes([Fix::writing(*span, *ours)])
        } else if let Some(misspelt) = self.findings.misspelt((source, *span), "node", name, known) {
            misspelt
        } else {
            problem.with_help("sketch it for now, though no game runs a sketch; a game registers its leaves in `Leaves`, and tools read them from its manifest or `--nodes`")
        };
        self.findings.add(problem);
    }

    /// Reads the node's settings. Also returns the type that was inferred for its settings that accept any type.
    fn settings(
        &mut self,
        scope: &Scope<'s>,
        shape @ Shape { expr, call, .. }: Shape<'s>,
        NodeType { declaration, rules }: &NodeType,
    ) -> Option<(Data, Option<ValueType>)> {
        static NO_ARGS: Call = Call { name: None, parens: None, args: Vec::new() };
        let given = Given::new(scope.source, expr);
        let mut reader = Reader::new(&mut self.findings, Some(scope));
        if rules.takes_any_settings {
            let mut args: Vec<(&str, &Expr)> = call
                .args
                .iter()
                .map(|arg| (arg.name.as_ref().map_or("", |name| &name.text), &arg.value))
                .collect();
            args.retain(|(name, _)| !COMMON_SETTINGS.contains(name));
            args.sort_by_key(|(name, _)| *name);
            let entries = args.into_iter().filter_map(|(name, expr)| {
                let entry = (name.to_owned(), reader.read_unchecked(Given::new(given.source, expr))?);
                Some(Data { span: expr.span, kind: DataKind::Map(vec![entry]) })
            });
            return Some((Data { span: expr.span, kind: DataKind::Items(entries.collect()) }, None));
        }
        if let (Some((_, value)), [only]) = (shape.short_setting(), declaration.settings.as_slice()) {
            let value = reader.read(Given::new(scope.source, value), &only.takes, Field::of(only))?;
            return Some((Data { span: expr.span, kind: DataKind::Items(vec![value]) }, reader.settled));
        }
        // In `Invert(X)` the one argument is the child, and every setting takes its default.
        let is_short = !declaration.kind.is_leaf() && call.args.first().is_some_and(|arg| arg.name.is_none());
        let settings = reader.record(given, if is_short { &NO_ARGS } else { call }, &declaration.settings);
        let has_event = declaration.settings.iter().any(|setting| setting.takes == SettingType::Event);
        reader.warn_of_quoted_names(rules.parent.is_some() || has_event);
        let settings = settings?;
        reader.check_settled_words()?;
        Some((settings, reader.settled))
    }

    /// Returns the syntax of the node's children, or reports that they are not written in the form that its kind needs.
    fn child_exprs(&mut self, source: &Source, node: Shape<'s>) -> Option<&'s [Expr]> {
        let Some(field) = node.holds().field() else { return Some(&[]) };
        let Shape { call, type_name, .. } = node;
        let (name, is_one) = (&type_name.text, node.holds() == Holds::One);
        let shape = if is_one { format!("{name}(child: ..)") } else { format!("{name}([.., ..])") };
        let misshapen = |span, message: String| {
            Problem::error(source, span, message).with_help(format!("write `{shape}`"))
        };
        let given = match call.args.as_slice() {
            [only] if only.name.is_none() => Some(&only.value),
            [_, second, ..] if second.name.is_none() => {
                let wanted = if is_one {
                    "one child, and its settings need their names"
                } else {
                    "its children in one list"
                };
                return self.findings.fail(misshapen(second.value.span, format!("`{name}` takes {wanted}")));
            }
            _ => call.field(field),
        };
        match given.map(|given| (given, &given.kind)) {
            Some((child, _)) if is_one => Some(std::slice::from_ref(child)),
            Some((_, ExprKind::List(children))) if !children.is_empty() => Some(children),
            None | Some((_, ExprKind::List(_))) => {
                let needs = if is_one { "a `child`" } else { "at least one child" };
                let problem =
                    Problem::error(source, type_name.span, format!("`{name}` is empty: it needs {needs}"));
                self.findings.fail(problem.with_help("add a node to it, or delete it"))
            }
            Some((other, _)) => self.findings.fail(
                wrong_type(source, other, field, "a list of nodes").with_help(format!("write `{shape}`")),
            ),
        }
    }

    fn children(&mut self, scope: &Scope<'s>, exprs: &'s [Expr], depth: usize) -> Vec<Rc<Node<'s>>> {
        let children: Vec<Rc<Node>> =
            exprs.iter().filter_map(|expr| self.node(scope, expr, depth + 1)).collect();
        let mut names = HashSet::new();
        for (name, span) in
            children.iter().filter_map(|child| child.name.as_ref()).filter(|(name, _)| !names.insert(name))
        {
            let problem = Problem::error(
                scope.source,
                *span,
                format!("duplicate name `{}` among siblings", abridge(name)),
            );
            self.findings.add(problem.with_help("a reload finds a node by its name, so give each its own"));
        }
        children
    }
}
