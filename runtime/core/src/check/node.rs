//! Checks one node and those below it.

use std::collections::HashSet;

use super::findings::{unknown_name, wrong_type};
use super::flow::{self, Flow};
use super::header::Scope;
use super::values::{Reader, Slot};
use super::{Checker, Form, Given, Node};
use crate::declare::{Data, DataKind};
use crate::nodes::{self, Control, Parallel};
use crate::syntax::{Call, Expr, ExprKind, Name, Span};
use crate::wording::abridge;
use crate::{Declaration, Leaf, NodeKind, Problem, Setting, Source};

/// What other tools call some of the built-in nodes.
const NAMES_ELSEWHERE: [(&str, &str); 5] = [
    ("Selector", "Fallback"),
    ("Select", "Fallback"),
    ("Not", "Invert"),
    ("Loop", "Repeat"),
    ("Sleep", "Wait"),
];

impl<'s> Checker<'s> {
    /// The node in `expr`, the `depth`-th from the root. `None` if it is as if absent.
    pub(super) fn node(&mut self, scope: &Scope<'s>, expr: &'s Expr, depth: usize) -> Option<Node<'s>> {
        let settings = Data { span: expr.span, kind: DataKind::Items(Vec::new()) };
        let mut node = Node {
            form: Form::Broken,
            name: None,
            span: expr.span,
            settings,
            children: Vec::new(),
            flow: Flow::UNKNOWN,
        };
        let call = expr.as_call().filter(|call| !matches!(call.name(), Some("Param" | "Var")));
        let Some((call, type_name)) = call.and_then(|call| Some((call, call.name.as_ref()?))) else {
            let problem = wrong_type(scope.source, expr, "child", "a node");
            let is_list = matches!(expr.kind, ExprKind::List(_));
            self.findings
                .add(problem.with_any_help(is_list.then(|| "wrap several nodes in `Sequence([..])`".into())));
            return Some(node);
        };
        let is_enabled = self.common::<bool>(scope, call, "enabled").is_none_or(|(enabled, _)| enabled);
        let was_disabled = self.findings.in_disabled;
        self.findings.in_disabled |= !is_enabled;
        self.findings.values += 1;
        if !self.findings.in_disabled {
            self.size.nodes += 1;
            self.size.depth = self.size.depth.max(depth);
        }
        node.name = self.common::<String>(scope, call, "name");
        let is_present = self.is_past_limit(scope.source, type_name.span)
            || self.fill(&mut node, scope, (expr, call, type_name), depth);
        self.findings.in_disabled = was_disabled;
        (is_enabled && is_present).then_some(node)
    }

    /// A setting that every node has, if it is given and sound.
    fn common<T: Setting>(&mut self, scope: &Scope<'s>, call: &'s Call, name: &str) -> Option<(T, Span)> {
        let given = Given { source: scope.source, expr: call.field(name)? };
        let data =
            Reader::new(&mut self.findings, Some(scope)).read(given, &T::setting_type(), Slot::open(name))?;
        Some((T::build(&data), given.expr.span))
    }

    /// Gives `node` its form, settings and children. False if none of its children is left.
    fn fill(
        &mut self,
        node: &mut Node<'s>,
        scope: &Scope<'s>,
        (expr, call, type_name): (&'s Expr, &'s Call, &Name),
        depth: usize,
    ) -> bool {
        let source = scope.source;
        let Some(declaration) = self.manifest.get(&type_name.text) else {
            self.unknown_node(source, type_name);
            self.children(scope, likely_children(call), depth);
            return true;
        };
        let children_field = match declaration.kind {
            NodeKind::Composite => Some("children"),
            NodeKind::Decorator => Some("child"),
            _ => None,
        };
        if !declaration.takes_any_settings {
            let declared = declaration.settings.iter().map(|setting| setting.name.as_str());
            self.findings.check_names(
                source,
                call,
                declared.chain(children_field).chain(["name", "enabled"]),
            );
        }
        if declaration.kind == NodeKind::Subtree {
            let Some(used) = self.subtree(scope, expr, call, depth) else { return true };
            let Some(root) = &used.instance.root else { return false };
            node.flow = root.flow;
            node.form = Form::Subtree(used);
            return true;
        }
        let settings = self.settings(scope, expr, call, declaration);
        let children = match children_field {
            Some(field) => self.child_exprs(scope, call, type_name, field),
            None => Some(&[][..]),
        };
        node.children = self.children(scope, children.unwrap_or_else(|| likely_children(call)), depth);
        let (Some(settings), Some(_)) = (settings, children) else { return true };
        node.settings = settings;
        match Control::named(&declaration.name) {
            None => (node.form, node.flow) = (Form::Leaf(declaration), Flow::of_leaf(declaration)),
            Some(_) if node.children.is_empty() => return false,
            Some(control) => {
                if control == Control::Parallel {
                    self.check_need(scope, call, node);
                }
                node.flow = flow::analyse(control, node, source, &mut self.findings);
                node.form = Form::Control(control);
            }
        }
        true
    }

    fn unknown_node(&mut self, source: &Source, Name { text: name, span, .. }: &Name) {
        let known = self.manifest.nodes().map(|node| node.name.as_str());
        let help = if self.sources.get(name).is_some_and(Source::is_tree) {
            format!("to call that tree, write `Subtree(tree: \"{name}\")`")
        } else if let Some((_, ours)) = NAMES_ELSEWHERE.iter().find(|(theirs, _)| theirs == name) {
            format!("did you mean `{ours}`?")
        } else if let Some(problem) = self.findings.misspelt((source, *span), "node", name, known) {
            return self.findings.add(problem);
        } else {
            "a game registers its leaves in `Leaves`, and gives them to the `sortie` command with `--nodes`"
                .into()
        };
        self.findings.add(unknown_name((source, *span), "node", name).with_help(help));
    }

    fn settings(
        &mut self,
        scope: &Scope<'s>,
        expr: &'s Expr,
        call: &'s Call,
        declaration: &Declaration,
    ) -> Option<Data> {
        static NO_ARGS: Call = Call { name: None, parens: None, args: Vec::new() };
        let given = Given { source: scope.source, expr };
        let mut reader = Reader::new(&mut self.findings, Some(scope));
        if declaration.takes_any_settings {
            let mut args: Vec<(&str, &Expr)> = call
                .args
                .iter()
                .map(|arg| (arg.name.as_ref().map_or("", |name| &name.text), &arg.value))
                .collect();
            args.retain(|(name, _)| !["name", "enabled"].contains(name));
            args.sort_by_key(|(name, _)| *name);
            let entries = args.into_iter().filter_map(|(name, expr)| {
                let entry = (name.to_owned(), reader.anything(Given { expr, ..given })?);
                Some(Data { span: expr.span, kind: DataKind::Map(vec![entry]) })
            });
            return Some(Data { span: expr.span, kind: DataKind::Items(entries.collect()) });
        }
        // In `Invert(X)` the one argument is the child, and every setting takes its default.
        let is_short = !declaration.kind.is_leaf() && call.args.first().is_some_and(|arg| arg.name.is_none());
        let settings = reader.record(given, if is_short { &NO_ARGS } else { call }, &declaration.settings)?;
        match reader.settled.and_then(|settled| nodes::refuse_type(declaration, &settings, settled)) {
            Some(message) => self.findings.fail(Problem::error(scope.source, expr.span, message)),
            None => Some(settings),
        }
    }

    /// The children of a composite or a decorator, which has at least one.
    fn child_exprs(
        &mut self,
        scope: &Scope<'s>,
        call: &'s Call,
        type_name: &Name,
        field: &str,
    ) -> Option<&'s [Expr]> {
        let (source, name) = (scope.source, &type_name.text);
        let shape = if field == "child" { format!("{name}(child: ..)") } else { format!("{name}([.., ..])") };
        let misshapen = |span, message: String| {
            Problem::error(source, span, message).with_help(format!("write `{shape}`"))
        };
        let given = match call.args.as_slice() {
            [only] if only.name.is_none() => Some(&only.value),
            [_, second, ..] if second.name.is_none() => {
                let wanted = if field == "child" {
                    "one child, and its settings need their names"
                } else {
                    "its children in one list"
                };
                return self.findings.fail(misshapen(second.value.span, format!("`{name}` takes {wanted}")));
            }
            _ => call.field(field),
        };
        match given.map(|given| (given, &given.kind)) {
            Some((child, _)) if field == "child" => Some(std::slice::from_ref(child)),
            Some((_, ExprKind::List(children))) if !children.is_empty() => Some(children),
            None if field == "child" => self
                .findings
                .fail(misshapen(type_name.span, format!("`{name}` is empty: it needs a `child`"))),
            None | Some((_, ExprKind::List(_))) => self
                .findings
                .fail(misshapen(type_name.span, format!("`{name}` is empty: it needs at least one child"))),
            Some((other, _)) => self.findings.fail(
                wrong_type(source, other, field, "a list of nodes").with_help(format!("write `{shape}`")),
            ),
        }
    }

    fn children(&mut self, scope: &Scope<'s>, exprs: &'s [Expr], depth: usize) -> Vec<Node<'s>> {
        let children: Vec<Node> = exprs.iter().filter_map(|expr| self.node(scope, expr, depth + 1)).collect();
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

    fn check_need(&mut self, scope: &Scope<'s>, call: &Call, node: &Node) {
        let have = node.children.len();
        if let Some(need) = Parallel::build(&node.settings).need.0.filter(|&need| need as usize > have) {
            let message =
                format!("impossible `need`: {need} must succeed, but the enabled children number {have}");
            let span = call.field("need").map_or(node.span, |need| need.span);
            self.findings
                .add(Problem::error(scope.source, span, message).with_help("lower it, or write `need: all`"));
        }
    }
}

/// What look like the children of a node that is itself wrong, so that their mistakes are found too.
fn likely_children(call: &Call) -> &[Expr] {
    let unnamed = call.args.first().filter(|arg| arg.name.is_none()).map(|arg| &arg.value);
    match call.field("children").or(call.field("child")).or(unnamed) {
        Some(Expr { kind: ExprKind::List(children), .. }) => children,
        Some(child)
            if child.as_call().is_some_and(|call| !matches!(call.name(), None | Some("Param" | "Var"))) =>
        {
            std::slice::from_ref(child)
        }
        _ => &[],
    }
}
