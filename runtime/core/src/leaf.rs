//! What a game implements: its types, and its leaves.

use std::fmt;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::declare::Data;
use crate::{Context, Declaration, NodeKind};

/// Names the types that a game lends to its leaves.
///
/// ```
/// # struct Guard; struct Level; enum Order {}
/// struct Game;
///
/// impl sortie::Host for Game {
///     type Agent<'a> = &'a mut Guard;
///     type World<'w> = Level;
///     type Command = Order;
/// }
/// ```
pub trait Host: Sized + 'static {
    /// One agent, as it is lent for a tick: a `&mut`, or a row of an ECS.
    type Agent<'a>;
    /// What all agents share. Leaves only read it.
    type World<'w>: ?Sized;
    /// A change to the world that a leaf asks for. Use `()` if there are none.
    type Command;
}

/// The result of ticking a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// It goes on at the next tick.
    Running,
    /// It has finished, and did what it is for.
    Success,
    /// It has finished, and did not.
    Failure,
}

/// `Success` for true, `Failure` for false.
impl From<bool> for Status {
    fn from(succeeded: bool) -> Self {
        if succeeded { Self::Success } else { Self::Failure }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// A struct whose fields are a node's settings. Get it from `#[derive(Leaf)]`, then implement
/// [`Condition`], [`Action`] or [`Task`].
///
/// One value serves every agent on a tree, so it holds nothing that changes.
pub trait Leaf: Sized + Send + Sync + 'static {
    #[doc(hidden)]
    fn declare(kind: NodeKind) -> Declaration;

    #[doc(hidden)]
    fn build(data: &Data) -> Self;

    /// The leaf as a tree gets it when it gives no settings. Meant for tests.
    ///
    /// # Panics
    /// If a setting has no default, or its default is wrong.
    #[track_caller]
    fn defaults() -> Self {
        let Declaration { name, settings, .. } = Self::declare(NodeKind::Task);
        match crate::check::defaults(&settings) {
            Ok(data) => Self::build(&data),
            Err(cause) => panic!("`{name}` has no defaults: {cause}"),
        }
    }
}

/// A leaf that looks, and changes nothing.
pub trait Condition<H: Host>: Leaf {
    /// True for success.
    fn check(&self, cx: &Context<H>) -> bool;
}

/// A leaf that does something, and is done within the tick.
pub trait Action<H: Host>: Leaf {
    /// True for success.
    fn act(&self, cx: &mut Context<H>) -> bool;
}

/// A leaf that may run for many ticks.
///
/// Every `start` is followed by exactly one finish, which is a `tick` that does not return
/// [`Status::Running`], or by exactly one `halt`.
pub trait Task<H: Host>: Leaf {
    /// What one agent remembers from start to end; `()` if nothing. It goes into snapshots, unless
    /// it is wrapped in [`Unsaved`].
    type State: Default + Send + Serialize + DeserializeOwned + 'static;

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

/// The state of a task that opts out of snapshots, such as a handle. After a restore, the task
/// starts afresh.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Unsaved<T>(pub T);

impl<T> Serialize for Unsaved<T> {
    fn serialize<S: serde::Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
        Err(serde::ser::Error::custom("this state is not saved"))
    }
}

impl<'de, T> Deserialize<'de> for Unsaved<T> {
    fn deserialize<D: serde::Deserializer<'de>>(_: D) -> Result<Self, D::Error> {
        Err(serde::de::Error::custom("this state is not saved"))
    }
}
