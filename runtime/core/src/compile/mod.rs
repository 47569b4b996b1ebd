//! Flattens a checked tree into a program.

mod fingerprint;
mod layout;

use std::collections::BTreeMap;
use std::sync::Arc;

use sortie_language::check::{self, Checker, Form, TreeUse, VarUse};
use sortie_language::declare::{Data, Vocabulary};

pub(crate) use self::layout::lay_out;
use crate::run::{Fingerprint, Node, Op, Passing, Program, Scope, ScopeVar};
use crate::{
    Host, NodeInfo, NodeKind, Outline, Place, Problem, Problems, Refusal, Source, Sources, TreeCall, Value,
};

/// Makes a node from its settings and those of its children.
pub(crate) type Builder<H> = Arc<dyn Fn(&Data, &[Child]) -> Result<Op<H>, Refusal> + Send + Sync>;

/// The builder of each node in a vocabulary, by name.
pub(crate) type Builders<H> = BTreeMap<String, Builder<H>>;

/// A child as its parent's builder sees it. A `Subtree` appears as the root that it stands for.
pub(crate) struct Child<'s> {
    /// Its own index in the program.
    pub(crate) node: usize,
    /// Its type's name, if that is built in.
    pub(crate) built_in: Option<&'s str>,
    pub(crate) settings: Data,
}

/// Checks and compiles `call` against the trees in `sources`.
pub(crate) fn compile<H: Host>(
    call: &TreeCall,
    sources: &Sources,
    vocabulary: &Vocabulary,
    builders: &Builders<H>,
) -> Result<Program<H>, Problems> {
    let call_source = call.to_source();
    let mut checker = Checker::new(sources, vocabulary);
    let used = checker.call(&call_source);
    let (problems, graph) = checker.finish();
    let used = used.ok_or(problems)?;
    let mut compiler = Compiler {
        builders,
        nodes: Vec::new(),
        infos: Vec::new(),
        fingerprints: Vec::new(),
        scopes: Vec::new(),
        initial_vars: Vec::new(),
    };
    compiler.tree(&used, &[], None)?;
    let Compiler { mut nodes, infos, fingerprints, scopes, initial_vars, .. } = compiler;
    let columns = lay_out(&mut nodes);
    let called = graph.called_from([used.instance.source.name()]);
    let sources = called.into_iter().filter_map(|name| sources.get(name).cloned()).collect();
    let outline = Arc::new(Outline { call: call.clone(), nodes: infos, sources });
    Ok(Program { nodes, outline, fingerprints, scopes, initial_vars, columns })
}

struct Compiler<'b, H: Host> {
    builders: &'b Builders<H>,
    nodes: Vec<Node<H>>,
    infos: Vec<NodeInfo>,
    fingerprints: Vec<Fingerprint>,
    scopes: Vec<Scope>,
    initial_vars: Vec<Value>,
}

/// The file that a node is from.
struct File<'s> {
    source: &'s Source,
    tree: Arc<str>,
    /// The agent's slot for each of its vars.
    slots: Vec<usize>,
}

impl<H: Host> Compiler<'_, H> {
    /// Adds the tree that the node `caller` stands for, and returns its root if it has one.
    fn tree<'s>(
        &mut self,
        used: &TreeUse<'s>,
        caller_slots: &[usize],
        caller: Option<usize>,
    ) -> Result<Option<Child<'s>>, Problem> {
        let (instance, source) = (&used.instance, used.instance.source);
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
        let scope = Scope { node: caller, tree: source.name().to_owned(), vars: vars.collect() };
        let file = File {
            source,
            tree: source.name().into(),
            slots: scope.vars.iter().map(|var| var.slot).collect(),
        };
        self.scopes.push(scope);
        instance.root.as_ref().map(|root| self.node(root, &file, caller)).transpose()
    }

    /// Nodes are numbered before their children, and built after them.
    fn node<'s>(
        &mut self,
        node: &check::Node<'s>,
        file: &File,
        parent: Option<usize>,
    ) -> Result<Child<'s>, Problem> {
        let (index, node_type) = (self.nodes.len(), node.node_type());
        let (type_name, kind) = node_type
            .map_or(("Subtree", NodeKind::Subtree), |node| (&node.declaration.name, node.declaration.kind));
        self.nodes.push(Node::new(Op::Passing(Passing::Through), index + 1));
        self.fingerprints.push(Fingerprint::default());
        self.infos.push(NodeInfo {
            type_name: type_name.to_owned(),
            name: node.name.as_ref().map(|(name, _)| name.clone()),
            kind,
            parent,
            place: Place { tree: Arc::clone(&file.tree), offset: node.span.start },
        });
        let as_child = if let Form::Subtree(used) = &node.form {
            self.tree(used, &file.slots, Some(index))?.expect("the checker leaves out an empty subtree")
        } else {
            let mut children = Vec::with_capacity(node.children.len());
            for child in &node.children {
                children.push(self.node(child, file, Some(index))?);
            }
            let settings = node.settings.with_slots(&file.slots);
            // The checker has asked already, so only a node that changes its mind is refused here.
            self.nodes[index].op = self.builders[type_name](&settings, &children)
                .map_err(|refusal| Problem::error(file.source, node.span, refusal.0.message))?;
            Child {
                node: index,
                built_in: node_type.filter(|node| node.rules.is_built_in).map(|_| type_name),
                settings,
            }
        };
        self.nodes[index].end = self.nodes.len();
        self.fingerprints[index] = self.fingerprint(index, node);
        Ok(Child { node: index, ..as_child })
    }
}
