//! Flattens a checked tree into a program.

use std::any::TypeId;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::BuiltLeaf;
use super::jumps::{self, Jumps};
use super::memory::Tally;
use super::program::{Node, Op, Print, Program, Rival, Scope, ScopeVar, siblings};
use crate::check::{self, Checker, Form, TreeUse, VarUse};
use crate::declare::Data;
use crate::nodes::{Control, Cooldown, Every, Parallel, Repeat, Retry, Timeout, Weighted};
use crate::{Host, Input, Leaf, Leaves, NodeInfo, Outline, Place, Problems, Sources, TreeCall, Value};

impl<H: Host> Program<H> {
    /// Checks and compiles `call` against the trees in `sources`.
    pub(crate) fn compile(call: &TreeCall, sources: &Sources, leaves: &Leaves<H>) -> Result<Self, Problems> {
        let call_source = call.to_source();
        let mut checker = Checker::new(sources, leaves.manifest());
        let used = checker.call(&call_source);
        let (problems, graph) = checker.finish();
        let used = used.ok_or(problems)?;
        let mut compiler = Compiler {
            leaves,
            nodes: Vec::new(),
            infos: Vec::new(),
            prints: Vec::new(),
            scopes: Vec::new(),
            initial_vars: Vec::new(),
            loops: 0,
            tallies: 0,
            columns: Vec::new(),
            column_of: HashMap::new(),
        };
        compiler.tree(&used, &[], Position { parent: None, rival: None, lane: 0 });
        let Compiler { mut nodes, infos, prints, scopes, initial_vars, loops, tallies, columns, .. } =
            compiler;
        jumps::link(&mut nodes, infos.iter().map(|info| info.parent));
        let sources = graph
            .called_from([call.tree()])
            .into_iter()
            .filter_map(|name| sources.get(name).cloned())
            .collect();
        let outline = Arc::new(Outline { call: call.clone(), nodes: infos, sources });
        let (initial_loops, initial_tallies) = (vec![0; loops], vec![Tally::default(); tallies]);
        Ok(Self { nodes, outline, prints, scopes, initial_vars, initial_loops, initial_tallies, columns })
    }
}

struct Compiler<'l, H: Host> {
    leaves: &'l Leaves<H>,
    nodes: Vec<Node<H>>,
    infos: Vec<NodeInfo>,
    prints: Vec<Print>,
    scopes: Vec<Scope>,
    initial_vars: Vec<Value>,
    loops: usize,
    tallies: usize,
    columns: Vec<usize>,
    column_of: HashMap<(usize, TypeId), usize>,
}

/// Where a node is put.
#[derive(Clone, Copy)]
struct Position {
    parent: Option<usize>,
    rival: Option<Rival>,
    /// At most one task runs in a lane, as a running task is halted before another starts. Only
    /// `Parallel` and `Race` open more lanes.
    lane: usize,
}

/// The file that a node is from.
struct File {
    tree: Arc<str>,
    /// The agent's slot for each of its vars.
    slots: Vec<usize>,
}

impl<H: Host> Compiler<'_, H> {
    fn tree(&mut self, used: &TreeUse, caller_slots: &[usize], position: Position) {
        let instance = &used.instance;
        let vars = std::iter::zip(&instance.vars, &used.vars).map(|(&(name, _), var)| {
            let slot = match *var {
                VarUse::Tied(index) => caller_slots[index],
                VarUse::Own(value) => {
                    self.initial_vars.push(value);
                    self.initial_vars.len() - 1
                }
            };
            ScopeVar { name: name.to_owned(), slot, is_tied: matches!(var, VarUse::Tied(_)) }
        });
        let scope =
            Scope { node: position.parent, tree: instance.source.name().to_owned(), vars: vars.collect() };
        let file =
            File { tree: scope.tree.as_str().into(), slots: scope.vars.iter().map(|var| var.slot).collect() };
        self.scopes.push(scope);
        if let Some(root) = &instance.root {
            self.node(root, &file, position);
        }
    }

    fn node(&mut self, node: &check::Node, file: &File, position: Position) {
        let index = self.nodes.len();
        let settings = node.settings.with_slots(&file.slots);
        let (type_name, kind, op) = match &node.form {
            Form::Control(control) => {
                (control.name(), control.kind(), self.control(*control, &settings, node.children.len()))
            }
            Form::Leaf(leaf) => {
                (leaf.name.as_str(), leaf.kind, self.leaf(&leaf.name, &settings, position.lane))
            }
            Form::Subtree(_) | Form::Broken => {
                (Control::Subtree.name(), Control::Subtree.kind(), Op::Subtree)
            }
        };
        let (is_reactive, is_concurrent) =
            (matches!(op, Op::Reactive { .. }), matches!(op, Op::Parallel { .. } | Op::Race));
        self.nodes.push(Node { op, end: index + 1, rival: position.rival, jumps: Jumps::default() });
        self.prints.push(Print::default());
        self.infos.push(NodeInfo {
            type_name: type_name.to_owned(),
            name: node.name.as_ref().map(|(name, _)| name.clone()),
            kind,
            parent: position.parent,
            place: Place { tree: Arc::clone(&file.tree), offset: node.span.start },
        });
        let inside = Position { parent: Some(index), ..position };
        if let Form::Subtree(used) = &node.form {
            self.tree(used, &file.slots, inside);
        }
        for (nth, child) in node.children.iter().enumerate() {
            let at = self.nodes.len();
            let is_rival = is_reactive && nth + 1 < node.children.len();
            let rival =
                if is_rival { Some(Rival { parent: index as u32, child: at as u32 }) } else { inside.rival };
            let lane = if is_concurrent && nth > 0 { at } else { inside.lane };
            self.node(child, file, Position { rival, lane, ..inside });
        }
        self.nodes[index].end = self.nodes.len();
        self.prints[index] = self.print(index, node);
    }

    fn leaf(&mut self, name: &str, settings: &Data, lane: usize) -> Op<H> {
        match self.leaves.build(name, settings) {
            BuiltLeaf::Instant(leaf) => Op::Instant(leaf),
            BuiltLeaf::Task(task) => {
                let column = *self.column_of.entry((lane, task.state_type())).or_insert_with(|| {
                    self.columns.push(self.nodes.len());
                    self.columns.len() - 1
                });
                Op::Task { task, column }
            }
        }
    }

    fn control(&mut self, control: Control, settings: &Data, children: usize) -> Op<H> {
        let (loops, tally, children) = (self.loops, self.tallies, children as u32);
        let op = match control {
            Control::Sequence | Control::Fallback => {
                Op::Sequence { is_fallback: control == Control::Fallback }
            }
            Control::ReactiveSequence | Control::ReactiveFallback => {
                Op::Reactive { is_fallback: control == Control::ReactiveFallback }
            }
            Control::Parallel => {
                Op::Parallel { need: Parallel::build(settings).need.0.unwrap_or(children), children }
            }
            Control::Race => Op::Race,
            Control::RandomChoice => Op::RandomChoice,
            Control::Weighted => Op::Weighted { weight: Weighted::build(settings).weight },
            Control::Invert => Op::Invert,
            Control::ForceSuccess | Control::ForceFailure => {
                Op::Force { is_success: control == Control::ForceSuccess }
            }
            Control::Repeat => Op::Repeat { is_retry: false, times: Repeat::build(settings).times.0, loops },
            Control::Retry => Op::Repeat { is_retry: true, times: Retry::build(settings).attempts.0, loops },
            Control::Timeout => Op::Timeout { seconds: Timeout::build(settings).seconds, tally },
            Control::Cooldown => Op::Cooldown { seconds: Cooldown::build(settings).seconds, tally },
            Control::Every => Op::Every { seconds: Every::build(settings).seconds, tally },
            Control::Once => Op::Every { seconds: Input::Constant(f64::INFINITY), tally },
            Control::Subtree => Op::Subtree,
        };
        self.loops += usize::from(matches!(op, Op::Repeat { .. }));
        self.tallies += usize::from(op.timer().is_some());
        op
    }

    /// The print of the node at `index`, whose children have theirs.
    fn print(&self, index: usize, node: &check::Node) -> Print {
        let type_name = &self.infos[index].type_name;
        let (sort, settings): (u64, Vec<u64>) = match &node.form {
            Form::Subtree(used) => {
                let var = |(&(name, _), var): (&(&str, Value), &VarUse)| hash((name, format!("{var:?}")));
                (
                    hash((type_name, used.instance.source.name())),
                    std::iter::zip(&used.instance.vars, &used.vars).map(var).collect(),
                )
            }
            _ => (
                hash(type_name),
                node.settings.items().iter().enumerate().map(|setting| hash((type_name, setting))).collect(),
            ),
        };
        let children = siblings(&self.nodes, index + 1, self.nodes.len());
        let below: Vec<_> =
            children.map(|child| (&self.infos[child].name, self.prints[child].content)).collect();
        Print { sort, content: hash((sort, &settings, below)), settings }
    }
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
