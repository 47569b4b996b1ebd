//! A game's nodes.

use std::collections::BTreeMap;
use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use sortie_language::declare::{Flow, Inspect, Inspection, Rules};

use crate::compile::{Builder, Child, Code, Errors, compile};
use crate::control::{Composite, Decorator};
use crate::dynamic::{Behaviour, DeclarationError, Settings};
use crate::leaf::prepared;
use crate::nodes::custom::{AsComposite, Custom};
use crate::nodes::{self, Entry};
use crate::run::{Needs, Op, Program};
use crate::{
    Action, Condition, Declaration, Host, Leaf, Manifest, NodeKind, Problems, Refusal, Sources, Task,
    TreeCall,
};

/// The nodes that a game's trees may use, starting with the built-in ones.
///
/// Each method adds one node under the name of its struct, and replaces any node of that name. So a
/// game's node hides a built-in one, also one that a later release brings.
///
/// # Panics
/// The methods that take a Rust type panic on a wrong declaration: a default that does not fit its
/// setting, the name of one of the first release's composites and decorators, or one name for two instances
/// of a generic struct.
pub struct Leaves<H: Host> {
    pub(crate) manifest: Manifest,
    pub(crate) code: Code<H>,
    /// The full name of each Rust type that was registered, by the node's name.
    types: BTreeMap<String, &'static str>,
}

impl<H: Host> Leaves<H> {
    /// Creates a set with only the built-in nodes.
    pub fn new() -> Self {
        let mut leaves = Self {
            manifest: Manifest(Default::default()),
            code: Code {
                builders: BTreeMap::new(),
                facts: Arc::new([]),
                own_events: Default::default(),
                replace: None,
            },
            types: BTreeMap::new(),
        };
        nodes::built_in()
            .into_iter()
            .for_each(|node| leaves.add(node).expect("built-in nodes are not checked"));
        leaves
    }

    /// Adds a condition.
    #[must_use]
    #[track_caller]
    pub fn condition<L: Condition<H>>(self) -> Self {
        self.with(L::declare(NodeKind::Condition), |leaf: L, _| Op::condition(leaf))
    }

    /// Adds an action.
    #[must_use]
    #[track_caller]
    pub fn action<L: Action<H>>(self) -> Self {
        self.with(L::declare(NodeKind::Action), |leaf: L, _| Op::action(leaf))
    }

    /// Adds a task.
    #[must_use]
    #[track_caller]
    pub fn task<L: Task<H>>(self) -> Self {
        self.with(L::declare(NodeKind::Task), |leaf: L, _| Op::task(leaf))
    }

    /// Adds a decorator.
    #[must_use]
    #[track_caller]
    pub fn decorator<D: Decorator<H>>(self) -> Self {
        self.with(D::declare(NodeKind::Decorator), |node: D, children| custom(AsComposite(node), children))
    }

    /// Adds a composite.
    #[must_use]
    #[track_caller]
    pub fn composite<C: Composite<H>>(self) -> Self {
        let mut declaration = C::declare(NodeKind::Composite);
        declaration.children = C::CHILDREN;
        self.with(declaration, custom::<H, C>)
    }

    /// Adds a leaf that has no Rust type; see [`dynamic`](crate::dynamic).
    ///
    /// `factory` gets the settings of each such node in a tree. It is called whenever the tree is checked or
    /// compiled, perhaps on another thread, and must give the same answer each time.
    ///
    /// # Errors
    /// If the declaration is wrong. Nothing is then added.
    pub fn declare(
        &mut self,
        leaf: Declaration,
        factory: impl Fn(Settings) -> Result<Behaviour<H>, Refusal> + Send + Sync + 'static,
    ) -> Result<(), DeclarationError> {
        if !leaf.kind.is_leaf() {
            return Err(DeclarationError(format!(
                "`{}` must be a condition, an action or a task",
                leaf.name
            )));
        }
        let declaration = leaf.clone();
        let builder: Builder<H> =
            Arc::new(move |data, _, _| match factory(Settings { declaration: &leaf, data })? {
                Behaviour { kind, op } if kind == leaf.kind => Ok(op),
                Behaviour { kind, .. } => Err(Refusal::new(format!(
                    "`{}` is declared as {}, but made as {kind}",
                    leaf.name, leaf.kind
                ))),
            });
        let rules =
            Rules { inspect: Some(check_by_building(declaration.kind, &builder)), ..Rules::default() };
        self.add(Entry { declaration, rules, builder })
    }

    /// Returns the declarations of all these nodes, for the checker and for tools.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    #[track_caller]
    fn with<L: Leaf>(mut self, declaration: Declaration, op: fn(L, &[Child]) -> Op<H>) -> Self {
        let builder: Builder<H> = Arc::new(move |data, children, _| Ok(op(prepared(data)?, children)));
        let rules = Rules {
            inspect: L::SORTIE_PREPARE.map(|_| check_by_building(declaration.kind, &builder)),
            ..Rules::default()
        };
        if let Err(cause) = self.add_type(Entry { declaration, rules, builder }, std::any::type_name::<L>()) {
            panic!("cannot register a node: {cause}");
        }
        self
    }

    /// Refuses a second instance of a generic struct under the same name, which would hide the first.
    fn add_type(&mut self, node: Entry<H>, rust_type: &'static str) -> Result<(), DeclarationError> {
        let name = &node.declaration.name;
        match self.types.insert(name.clone(), rust_type) {
            Some(other) if other != rust_type && other.split('<').next() == rust_type.split('<').next() => {
                Err(DeclarationError(format!(
                    "`{other}` and `{rust_type}` are both called `{name}`; \
                     give each its own name with `#[leaf(name = ..)]`"
                )))
            }
            _ => self.add(node),
        }
    }

    pub(crate) fn add(
        &mut self,
        Entry { declaration, rules, builder }: Entry<H>,
    ) -> Result<(), DeclarationError> {
        let name = declaration.name.clone();
        self.manifest.0.add(declaration, rules)?;
        self.code.builders.insert(name, builder);
        Ok(())
    }

    /// Returns the game's own node of this name, to add to other `Leaves`.
    pub(crate) fn own_entry(&self, name: &str) -> Option<Entry<H>> {
        let node = self.manifest.0.node(name).filter(|node| !node.rules.is_built_in)?;
        let builder = Arc::clone(self.code.builders.get(name)?);
        Some(Entry { declaration: node.declaration.clone(), rules: node.rules.clone(), builder })
    }

    /// Returns the name of an event of the game or of a tree.
    pub(crate) fn event_name(&self, id: usize) -> String {
        let of_game = || self.manifest.0.events()[id].name.clone();
        self.code.own_events.name(id).map_or_else(of_game, |name| name.to_string())
    }

    /// Checks and compiles `call` against the trees in `sources`.
    pub(crate) fn compile(&self, call: &TreeCall, sources: &Sources) -> Result<Program<H>, Problems> {
        compile(call, sources, &self.manifest.0, &self.code, Errors::Refuse)
    }

    /// Compiles `call` against the trees from a save. A node that no longer fits gets a stand-in.
    pub(crate) fn compile_saved(&self, call: &TreeCall, sources: &Sources) -> Result<Program<H>, Problems> {
        compile(call, sources, &self.manifest.0, &self.code, Errors::StandIn)
    }
}

fn custom<H: Host, C: Composite<H>>(composite: C, children: &[Child]) -> Op<H> {
    Op::control(Custom::new(composite, children.iter().map(|child| child.node)))
}

/// Makes the checker build the node, so that a refusal holds its tree back like any other mistake.
fn check_by_building<H: Host>(kind: NodeKind, builder: &Builder<H>) -> Inspect {
    let builder = AssertUnwindSafe(Arc::clone(builder));
    Arc::new(move |node: &mut Inspection| {
        node.remarks
            .extend((*builder)(node.settings, &[], &mut Needs::default()).err().map(|refusal| refusal.0));
        Flow::of_kind(kind, node.children)
    })
}

impl<H: Host> Default for Leaves<H> {
    fn default() -> Self {
        Self::new()
    }
}

impl<H: Host> Clone for Leaves<H> {
    fn clone(&self) -> Self {
        Self {
            manifest: self.manifest.clone(),
            code: Code {
                builders: self.code.builders.clone(),
                facts: Arc::clone(&self.code.facts),
                own_events: self.code.own_events.clone(),
                replace: self.code.replace.clone(),
            },
            types: self.types.clone(),
        }
    }
}

impl<H: Host> fmt::Debug for Leaves<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.code.builders.keys()).finish()
    }
}
