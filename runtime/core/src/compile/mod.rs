//! Flattens a checked tree into a program.

mod assign;
mod fingerprint;
mod layout;
mod stand_in;
mod vars;

use std::collections::BTreeMap;
use std::sync::Arc;

use sortie_language::check::{self, Checker, Form, TreeUse, VarUse};
use sortie_language::declare::{Data, DataKind, Vocabulary};
use sortie_language::matching::Fingerprint;

use self::assign::{Assign, Assignment};
pub(crate) use self::layout::lay_out;
use self::stand_in::StandIn;
use crate::bindings::{Bindings, Fact};
use crate::own_events::OwnEvents;
use crate::run::{Listeners, Needs, Node, Op, Passing, Program, Scope, ScopeVar};
use crate::storage::{VarId, VarKey};
use crate::{
    Host, NodeInfo, NodeKind, Outline, Place, Problem, Problems, Refusal, Source, Sources, TreeCall,
};

/// Makes a node from its settings and those of its children, and says what it needs of the engine.
pub(crate) type Builder<H> = Arc<dyn Fn(&Data, &[Child], &mut Needs) -> Result<Op<H>, Refusal> + Send + Sync>;

/// The game's code for the nodes and facts of a vocabulary.
pub(crate) struct Code<H: Host> {
    /// By the node's name.
    pub(crate) builders: BTreeMap<String, Builder<H>>,
    /// By the fact's index.
    pub(crate) facts: Arc<[Fact<H>]>,
    pub(crate) own_events: OwnEvents,
    pub(crate) replace: Option<Replace<H>>,
}

/// Lets a dry run replace the operation of the node at an index.
pub(crate) type Replace<H> = Arc<dyn Fn(usize, &NodeInfo) -> Option<Op<H>> + Send + Sync>;

/// A child as its parent's builder sees it. A `Subtree` appears as the root that it stands for.
pub(crate) struct Child<'s> {
    /// Its own index in the program.
    pub(crate) node: usize,
    /// Its type's name, if that is built in.
    pub(crate) built_in: Option<&'s str>,
    pub(crate) settings: Data,
    /// A label for explanations: the first `name` found going down through decorators, or else the type of the node
    /// below them.
    pub(crate) label: String,
}

/// What to do with a node that has errors.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Errors {
    Refuse,
    /// Replace the node with a stand-in. This is for the trees in a save, which were valid for the game that wrote
    /// it.
    StandIn,
}

/// Checks and compiles `call` against the trees in `sources`.
pub(crate) fn compile<H: Host>(
    call: &TreeCall,
    sources: &Sources,
    vocabulary: &Vocabulary,
    code: &Code<H>,
    errors: Errors,
) -> Result<Program<H>, Problems> {
    let call_source = call.to_source();
    let mut checker = Checker::new(sources, vocabulary);
    checker.is_forgiving = errors == Errors::StandIn;
    let used = checker.call(&call_source);
    let (problems, graph) = checker.finish();
    let used = used.ok_or(problems)?;
    let mut compiler = Compiler {
        code,
        errors,
        nodes: Vec::new(),
        infos: Vec::new(),
        fingerprints: Vec::new(),
        scopes: Vec::new(),
        bindings: Bindings::new(Arc::clone(&code.facts)),
        shared: BTreeMap::new(),
        needs: Needs::default(),
        last_in_group: None,
    };
    let file = compiler.file(&used, &[], None);
    used.instance
        .root
        .as_ref()
        .map(|root| compiler.node(root, &file, None))
        .transpose()
        .map_err(|problem| *problem)?;
    let Compiler { mut nodes, infos, fingerprints, scopes, bindings, mut needs, last_in_group, .. } =
        compiler;
    needs.group = last_in_group.is_some() || !bindings.vars.shared.is_empty();
    let (layout, listeners) = (
        lay_out(&mut nodes, needs.group.then(|| last_in_group.map_or(0, |node| node + 1))),
        Listeners::among(&nodes),
    );
    let called = graph.called_from([used.instance.source.name()]);
    let sources = called.into_iter().filter_map(|name| sources.get(name).cloned()).collect();
    let outline = Arc::new(Outline { call: call.clone(), nodes: infos, sources });
    Ok(Program { nodes, outline, fingerprints, scopes, bindings, layout, needs, listeners })
}

struct Compiler<'c, H: Host> {
    code: &'c Code<H>,
    errors: Errors,
    nodes: Vec<Node<H>>,
    infos: Vec<NodeInfo>,
    fingerprints: Vec<Fingerprint>,
    scopes: Vec<Scope>,
    bindings: Bindings<H>,
    /// Each shared var so far.
    shared: BTreeMap<VarKey, VarId>,
    /// What the nodes so far need, except that `group` is of the node that is being built.
    needs: Needs,
    /// The last node in preorder that reads or changes anything of its agent's group.
    last_in_group: Option<usize>,
}

/// One use of a tree file.
struct File<'s> {
    source: &'s Source,
    tree: Arc<str>,
    /// The id of each of its vars.
    vars: Vec<VarId>,
}

impl<H: Host> Compiler<'_, H> {
    /// Adds the vars of the tree that the node `caller` stands for.
    fn file<'s>(&mut self, used: &TreeUse<'s>, caller_vars: &[VarId], caller: Option<usize>) -> File<'s> {
        let source = used.instance.source;
        let vars = std::iter::zip(&used.instance.vars, &used.vars).map(|(var, usage)| {
            let id = match usage {
                VarUse::Tied(index) => caller_vars[*index],
                VarUse::Own(initial) => self.add_var(var, initial),
                VarUse::Assigned(_) | VarUse::PerAgent => self.add_var(var, &var.initial),
            };
            ScopeVar { name: var.name.to_owned(), id, is_tied: matches!(usage, VarUse::Tied(_)) }
        });
        let scope = Scope { node: caller, tree: source.name().to_owned(), vars: vars.collect() };
        let file =
            File { source, tree: source.name().into(), vars: scope.vars.iter().map(|var| var.id).collect() };
        self.scopes.push(scope);
        file
    }

    /// Nodes are numbered before their children, and built after them.
    fn node<'s>(
        &mut self,
        node: &check::Node<'s>,
        file: &File,
        parent: Option<usize>,
    ) -> Result<Child<'s>, Box<Problem>> {
        let index = self.add_node(node, file, parent);
        let mut as_child = if let Form::Subtree(used) = &node.form {
            let called = self.subtree(index, used, file);
            self.note_use_of_group(index);
            self.node(
                used.instance.root.as_ref().expect("the checker leaves out an empty subtree"),
                &called,
                Some(index),
            )?
        } else {
            let mut children = Vec::with_capacity(node.children.len());
            for child in &node.children {
                children.push(self.node(child, file, Some(index))?);
            }
            let built = self.build(index, node, file, &children)?;
            self.note_use_of_group(index);
            built
        };
        if let Some(op) = self.code.replace.as_ref().and_then(|replace| replace(index, &self.infos[index])) {
            self.nodes[index].op = op;
        }
        self.nodes[index].end = self.nodes.len();
        self.fingerprint(index, node);
        (as_child.node, as_child.label) = (index, self.infos[index].name.clone().unwrap_or(as_child.label));
        Ok(as_child)
    }

    /// Call this once the settings of the node `index` have been linked.
    fn note_use_of_group(&mut self, index: usize) {
        self.last_in_group = self.last_in_group.max(std::mem::take(&mut self.needs.group).then_some(index));
    }

    fn add_node(&mut self, node: &check::Node, file: &File, parent: Option<usize>) -> usize {
        let (type_name, kind) = match &node.form {
            Form::Declared(node) => (node.declaration.name.as_str(), node.declaration.kind),
            Form::Subtree(_) => ("Subtree", NodeKind::Subtree),
            Form::Broken(name) => {
                (*name, if node.children.is_empty() { NodeKind::Task } else { NodeKind::Composite })
            }
        };
        self.nodes.push(Node::new(Op::Passing(Passing::Through), 0));
        self.fingerprints.push(Fingerprint::default());
        self.infos.push(NodeInfo {
            type_name: type_name.to_owned(),
            name: node.name.as_ref().map(|(name, _)| name.clone()),
            kind,
            parent,
            place: Place { tree: Arc::clone(&file.tree), offset: node.span.start },
        });
        self.nodes.len() - 1
    }

    fn subtree<'s>(&mut self, index: usize, used: &TreeUse<'s>, caller: &File) -> File<'s> {
        let file = self.file(used, &caller.vars, Some(index));
        let mut assigned = Vec::new();
        for (usage, &id) in std::iter::zip(&used.vars, &file.vars) {
            if let VarUse::Assigned(expression) = usage {
                let value = expression.linked(&mut |kind| self.operand(kind, &caller.vars));
                assigned.push(Assignment::new(self.output(id), &value));
            }
        }
        if !assigned.is_empty() {
            self.nodes[index].op = Op::control(Assign(assigned));
        }
        file
    }

    /// Gives an id to each of the tree's own events among a node's `settings`.
    fn link_events(&self, settings: &mut Data) {
        match &mut settings.kind {
            DataKind::Items(items) => items.iter_mut().for_each(|item| self.link_events(item)),
            DataKind::Event { index, name, carries, .. } => {
                index.get_or_insert_with(|| self.code.own_events.id(name, *carries));
            }
            _ => {}
        }
    }

    fn build<'s>(
        &mut self,
        index: usize,
        node: &check::Node<'s>,
        file: &File,
        children: &[Child],
    ) -> Result<Child<'s>, Box<Problem>> {
        let mut settings = node.settings.linked(&mut |kind| self.operand(kind, &file.vars));
        self.link_events(&mut settings);
        let node_type = node.node_type();
        let built = node_type
            .map(|node| self.code.builders[&node.declaration.name](&settings, children, &mut self.needs));
        self.nodes[index].op = match built {
            Some(Ok(op)) => op,
            // The checker has already built this node once, so only a node that answers inconsistently is refused
            // here.
            Some(Err(refusal)) if self.errors == Errors::Refuse => {
                return Err(Problem::error(file.source, node.span, refusal.0.message).into());
            }
            Some(Err(_)) | None => {
                self.fingerprints[index].is_stand_in = true;
                Op::control(StandIn)
            }
        };
        let built_in =
            node_type.filter(|node| node.rules.is_built_in).map(|node| node.declaration.name.as_str());
        let label = match children {
            [only] => only.label.clone(),
            _ => self.infos[index].type_name.clone(),
        };
        Ok(Child { node: index, built_in, settings, label })
    }
}
