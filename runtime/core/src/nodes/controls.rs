//! Declarations of the nodes that have children. `run::executor` holds what they do.

use crate::declare::{Data, DataKind};
use crate::{Declaration, Input, Leaf, NodeKind, Setting, SettingType};

/// A number from 1, or `None` for its word: `all` or `forever`.
pub(crate) struct Count<const IS_ALL: bool>(pub(crate) Option<u32>);

impl<const IS_ALL: bool> Setting for Count<IS_ALL> {
    fn setting_type() -> SettingType {
        SettingType::Count(if IS_ALL { "all" } else { "forever" }.into())
    }

    fn build(data: &Data) -> Self {
        Self((data.kind != DataKind::Nothing).then(|| u32::build(data)))
    }
}

/// Ticks its children in order, moving on within the tick, until one fails. Resumes at the running child.
#[derive(Leaf)]
struct Sequence;

/// Ticks its children in order, moving on within the tick, until one succeeds. Resumes at the running child.
#[derive(Leaf)]
struct Fallback;

/// A `Sequence` that starts from its first child on every tick, so that earlier children guard the running one.
#[derive(Leaf)]
struct ReactiveSequence;

/// A `Fallback` that starts from its first child on every tick, so that its children are in order of priority.
#[derive(Leaf)]
struct ReactiveFallback;

/// Ticks all its unfinished children. Succeeds once enough have succeeded, and fails once that is impossible.
#[derive(Leaf)]
pub(crate) struct Parallel {
    /// How many children must succeed.
    #[setting(default = all)]
    pub(crate) need: Count<true>,
}

/// Ticks all its children in order. The first to finish gives the result.
#[derive(Leaf)]
struct Race;

/// Draws one child and stays with it. If that fails, draws among the rest. See `Weighted`.
#[derive(Leaf)]
struct RandomChoice;

/// Gives a child of `RandomChoice` a weight other than 1.
#[derive(Leaf)]
pub(crate) struct Weighted {
    /// Its share of the draws. A weight of 0 is never drawn.
    #[setting(default = 1, min = 0)]
    pub(crate) weight: Input<f64>,
}

/// Swaps its child's success and failure.
#[derive(Leaf)]
struct Invert;

/// Succeeds when its child finishes, whatever the result.
#[derive(Leaf)]
struct ForceSuccess;

/// Fails when its child finishes, whatever the result.
#[derive(Leaf)]
struct ForceFailure;

/// Runs its child again each time it succeeds. Fails when the child fails.
#[derive(Leaf)]
pub(crate) struct Repeat {
    /// Succeeds after this many successes.
    #[setting(default = forever)]
    pub(crate) times: Count<false>,
}

/// Runs its child again each time it fails. Succeeds when the child succeeds.
#[derive(Leaf)]
pub(crate) struct Retry {
    /// Fails after this many failures.
    #[setting(default = forever)]
    pub(crate) attempts: Count<false>,
}

/// Halts its child and fails, if the child runs for too long.
#[derive(Leaf)]
pub(crate) struct Timeout {
    /// How long the child may run.
    #[setting(default = 1, min = 0, unit = "s")]
    pub(crate) seconds: Input<f64>,
}

/// After its child succeeds, fails for a while without ticking it. A halt does not reset it.
#[derive(Leaf)]
pub(crate) struct Cooldown {
    /// How long after a success the child is left alone.
    #[setting(default = 1, min = 0, unit = "s")]
    pub(crate) seconds: Input<f64>,
}

/// After its child finishes, repeats that result for a while without ticking it. A halt does not reset it.
#[derive(Leaf)]
pub(crate) struct Every {
    /// How long a result is repeated.
    #[setting(default = 1, min = 0, unit = "s")]
    pub(crate) seconds: Input<f64>,
}

/// After its child has finished once, repeats that result for the agent's life.
#[derive(Leaf)]
struct Once;

/// Stands for the root of another tree, which sees only its own params and vars.
#[derive(Leaf)]
#[expect(dead_code, reason = "the checker reads these settings itself")]
struct Subtree {
    /// The tree's path in the tree folder, without `.ron`.
    tree: CallPart<true>,
    /// Constants for its params and vars, or `Var(..)` to tie one of its vars to the caller's.
    #[setting(default = {})]
    args: CallPart<false>,
}

struct CallPart<const IS_NAME: bool>;

impl<const IS_NAME: bool> Setting for CallPart<IS_NAME> {
    fn setting_type() -> SettingType {
        if IS_NAME { SettingType::TreeName } else { SettingType::Args }
    }

    fn build(_: &Data) -> Self {
        Self
    }
}

macro_rules! controls {
    ($($kind:ident in $group:literal: $($name:ident),*;)*) => {
        /// A built-in node that is not a leaf.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Control {
            $($($name,)*)*
        }

        impl Control {
            pub(crate) fn named(name: &str) -> Option<Self> {
                match name {
                    $($(stringify!($name) => Some(Self::$name),)*)*
                    _ => None,
                }
            }

            pub(crate) fn name(self) -> &'static str {
                match self {
                    $($(Self::$name => stringify!($name),)*)*
                }
            }

            pub(crate) fn kind(self) -> NodeKind {
                match self {
                    $($(Self::$name)|* => NodeKind::$kind,)*
                }
            }

            pub(crate) fn declarations() -> impl Iterator<Item = Declaration> {
                [$($(Declaration { group: $group.into(), ..$name::declare(NodeKind::$kind) },)*)*].into_iter()
            }
        }
    };
}

controls! {
    Composite in "Composites": Sequence, Fallback, ReactiveSequence, ReactiveFallback, Parallel, Race, RandomChoice;
    Decorator in "Decorators": Weighted, Invert, ForceSuccess, ForceFailure, Repeat, Retry, Timeout, Cooldown, Every, Once;
    Subtree in "Basics": Subtree;
}
