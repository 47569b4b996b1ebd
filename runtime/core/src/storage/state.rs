//! What one agent remembers of one node. A rollback clones it, and a save encodes it.

use std::cell::Cell;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sortie_language::entities::map_serialised;

use super::List;
use super::encoding::{self, Bytes, Error};

pub(crate) trait State: Clone + Default + Send + 'static {
    /// # Errors
    /// If the state would not come back as it is.
    fn save(&self) -> Result<Saved, Error>;

    /// `None` if `saved` is not such a state.
    fn load(saved: &Saved) -> Option<Self>;
}

/// A state as snapshots hold it. This is a stored format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Saved {
    /// The default state of a built-in node, or a game's state that is [`Unsaved`].
    #[default]
    Nothing,
    Encoded(Bytes),
    /// A state from a snapshot of version 1 or 2. Only the state's own type can convert it, so conversion waits for
    /// the restore.
    Old(Box<OldState>),
    /// A `ForEach`'s place, and the items of a list var as its loop began. Encoding the items would triple their size.
    Loop {
        index: u32,
        items: Option<List>,
    },
    /// A `Loop` whose items are those of the agent's list var of this index. `snapshot::rows` converts it.
    LoopOverVar {
        index: u32,
        list: usize,
    },
}

/// The one record in which versions 1 and 2 held every state.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct OldState {
    pub(crate) time: f64,
    pub(crate) count: u32,
    /// A game's state, as RON.
    pub(crate) text: Option<String>,
}

impl From<OldState> for Saved {
    fn from(old: OldState) -> Self {
        if old == OldState::default() { Self::Nothing } else { Self::Old(Box::new(old)) }
    }
}

impl Saved {
    pub(crate) fn map_entities(&mut self, map: &mut impl FnMut(u64) -> u64) {
        match self {
            Self::Encoded(bytes) => encoding::map_entities(&mut bytes.0, map),
            Self::Old(old) => old.text.iter_mut().for_each(|text| *text = map_serialised(text, map)),
            Self::Loop { items: Some(items), .. } => {
                Arc::make_mut(items).iter_mut().for_each(|item| item.map_entity(map));
            }
            Self::Loop { .. } | Self::LoopOverVar { .. } | Self::Nothing => {}
        }
    }
}

/// The state of a built-in node. A save leaves it out where it is the default.
pub(crate) trait BuiltInState:
    Clone + Default + PartialEq + Send + Serialize + DeserializeOwned + 'static
{
    fn from_old(old: &OldState) -> Option<Self>;
}

impl<S: BuiltInState> State for S {
    fn save(&self) -> Result<Saved, Error> {
        if *self == Self::default() {
            Ok(Saved::Nothing)
        } else {
            encoding::encode_unchecked(self).map(Saved::Encoded)
        }
    }

    fn load(saved: &Saved) -> Option<Self> {
        match saved {
            Saved::Nothing => Some(Self::default()),
            Saved::Encoded(bytes) => encoding::decode(&bytes.0).ok(),
            Saved::Old(old) => Self::from_old(old),
            Saved::Loop { .. } | Saved::LoopOverVar { .. } => None,
        }
    }
}

/// No state, and so no column.
impl BuiltInState for () {
    fn from_old(_: &OldState) -> Option<Self> {
        Some(())
    }
}

/// A count.
impl BuiltInState for u32 {
    fn from_old(old: &OldState) -> Option<Self> {
        Some(old.count)
    }
}

/// A stand-in node cannot decode its state, and keeps it in the saved form.
impl State for Saved {
    fn save(&self) -> Result<Saved, Error> {
        Ok(self.clone())
    }

    fn load(saved: &Saved) -> Option<Self> {
        Some(saved.clone())
    }
}

/// The state of a task, or of a game's own decorator or composite.
#[derive(Clone, Default)]
pub(crate) struct Serde<T>(pub(crate) T);

impl<T: Clone + Default + Send + Serialize + DeserializeOwned + 'static> State for Serde<T> {
    fn save(&self) -> Result<Saved, Error> {
        match encoding::encode(&self.0) {
            Err(Error(message)) if message == NOT_SAVED => Ok(Saved::Nothing),
            encoded => encoded.map(Saved::Encoded),
        }
    }

    fn load(saved: &Saved) -> Option<Self> {
        match saved {
            Saved::Nothing | Saved::Loop { .. } | Saved::LoopOverVar { .. } => None,
            Saved::Encoded(bytes) => encoding::decode(&bytes.0).ok().map(Self),
            Saved::Old(old) => ron::from_str(old.text.as_deref()?).ok().map(Self),
        }
    }
}

/// The state of a task that opts out of snapshots, such as a handle. After a restore, the task starts afresh.
///
/// `T` need not be `Clone`: a clone of this holds the default of `T`.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Unsaved<T>(pub T);

const NOT_SAVED: &str = "this state is not saved";

thread_local! {
    /// An [`Unsaved`] may lie anywhere inside a state, so this is how its clone tells [`exact_clone`].
    static HAS_CLONED_UNSAVED: Cell<bool> = const { Cell::new(false) };
}

/// Returns what `clone` makes, unless that lacks the contents of an [`Unsaved`].
pub(super) fn exact_clone<T>(clone: impl FnOnce() -> T) -> Option<T> {
    HAS_CLONED_UNSAVED.set(false);
    Some(clone()).filter(|_| !HAS_CLONED_UNSAVED.get())
}

impl<T: Default> Clone for Unsaved<T> {
    fn clone(&self) -> Self {
        HAS_CLONED_UNSAVED.set(true);
        Self::default()
    }
}

impl<T> Serialize for Unsaved<T> {
    fn serialize<S: serde::Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
        Err(serde::ser::Error::custom(NOT_SAVED))
    }
}

impl<'de, T> Deserialize<'de> for Unsaved<T> {
    fn deserialize<D: serde::Deserializer<'de>>(_: D) -> Result<Self, D::Error> {
        Err(serde::de::Error::custom(NOT_SAVED))
    }
}
