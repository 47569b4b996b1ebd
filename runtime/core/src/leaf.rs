//! What a game implements to add a leaf.

use serde::Serialize;
use serde::de::DeserializeOwned;
use sortie_language::declare::Data;

use crate::{Context, Declaration, Host, NodeKind, Refusal, Status};

type Prepare<L> = fn(&mut L) -> Result<(), Refusal>;

/// A struct whose fields are a node's settings. Get it from `#[derive(Leaf)]`, then implement
/// [`Condition`], [`Action`] or [`Task`]; or, for a node with children, a trait of [`control`](crate::control).
///
/// One value serves every agent on a tree, so it holds nothing that changes.
pub trait Leaf: Sized + Send + Sync + 'static {
    /// What `#[leaf(prepare = ..)]` names.
    #[doc(hidden)]
    const SORTIE_PREPARE: Option<Prepare<Self>> = None;

    #[doc(hidden)]
    fn declare(kind: NodeKind) -> Declaration;

    #[doc(hidden)]
    fn build(data: &Data) -> Self;

    /// Returns the leaf with every setting at its default. Meant for tests.
    ///
    /// # Panics
    /// If a setting has no default, or its default is wrong or refused.
    #[track_caller]
    fn defaults() -> Self {
        let Declaration { name, settings, .. } = Self::declare(NodeKind::Task);
        let leaf = sortie_language::check::defaults(&settings)
            .and_then(|data| prepared(&data).map_err(|refusal| refusal.0.message));
        match leaf {
            Ok(leaf) => leaf,
            Err(cause) => panic!("`{name}` has no defaults: {cause}"),
        }
    }
}

/// Builds a node from its checked settings, and lets it prepare itself.
pub(crate) fn prepared<L: Leaf>(settings: &Data) -> Result<L, Refusal> {
    let mut leaf = L::build(settings);
    L::SORTIE_PREPARE.map_or(Ok(()), |prepare| prepare(&mut leaf))?;
    Ok(leaf)
}

/// A leaf that looks, and changes nothing.
pub trait Condition<H: Host>: Leaf {
    /// Returns true for success.
    fn check(&self, cx: &Context<H>) -> bool;
}

/// A leaf that does something, and is done within the tick.
pub trait Action<H: Host>: Leaf {
    /// Does the work, and returns true for success.
    fn act(&self, cx: &mut Context<H>) -> bool;
}

/// Holds for every node whose `State` serde can write and read. Its only job is to make the compiler's error name
/// [`Unsaved`](crate::Unsaved), so never implement it.
// As a bound on the state itself, this would be hidden by the errors for serde's traits, which have the same place.
#[diagnostic::on_unimplemented(
    message = "the state `{State}` cannot be saved: derive serde's traits for it, or wrap it in `sortie::Unsaved`",
    label = "this node's state goes into saves",
    note = "to save it, add `#[derive(serde::Serialize, serde::Deserialize)]`",
    note = "with `type State = sortie::Unsaved<{State}>`, the node starts afresh after a restore"
)]
pub trait SerdeOrUnsaved<State> {}

#[diagnostic::do_not_recommend]
impl<Node, State: Serialize + DeserializeOwned> SerdeOrUnsaved<State> for Node {}

/// A leaf that may run for many ticks.
///
/// Every `start` is followed by exactly one finish, which is a `tick` that does not return
/// [`Status::Running`], or by exactly one `halt`.
pub trait Task<H: Host>: Leaf + SerdeOrUnsaved<Self::State> {
    /// What one agent remembers from start to end; `()` if nothing. A rollback clones it, and a save
    /// serialises it, unless it is wrapped in [`Unsaved`](crate::Unsaved).
    type State: Clone + Default + Send + Serialize + DeserializeOwned + 'static;

    /// Begins a run. `tick` follows at once.
    fn start(&self, cx: &mut Context<H>) -> Self::State {
        let _ = cx;
        Self::State::default()
    }

    /// Does one tick's work.
    fn tick(&self, state: &mut Self::State, cx: &mut Context<H>) -> Status;

    /// Cleans up a run that is cut short: by a parent, a reload, a change of tree or the agent's removal.
    fn halt(&self, state: &mut Self::State, cx: &mut Context<H>) {
        let _ = (state, cx);
    }
}
