//! Types of setting that only built-in nodes have.

use sortie_language::declare::{Data, DataKind};

use crate::{Input, Setting, SettingDeclaration, SettingType, ValueType};

/// A number from 1, or `None` for `all`.
pub(super) struct Need(pub(super) Option<u32>);

impl Setting for Need {
    fn setting_type() -> SettingType {
        SettingType::Count("all".into())
    }

    fn build(data: &Data) -> Self {
        Self((data.kind != DataKind::Nothing).then(|| u32::build(data)))
    }
}

/// A number, a var or an expression, or `None` for `forever`.
pub(super) struct Times(pub(super) Option<Input<u32>>);

impl Setting for Times {
    fn setting_type() -> SettingType {
        SettingType::Count("forever".into())
    }

    fn narrow(setting: &mut SettingDeclaration) {
        setting.reads_vars = true;
    }

    fn build(data: &Data) -> Self {
        Self(match data.kind {
            DataKind::Nothing => None,
            DataKind::Whole(_) => Some(Input::Constant(u32::build(data))),
            _ => Some(Input::build(data)),
        })
    }
}

/// One of the game's events.
pub(super) struct EventName {
    /// The event's index in the vocabulary.
    pub(super) index: usize,
    pub(super) name: String,
    pub(super) carries: Option<ValueType>,
    /// The words that it can carry, if its value is a game's enum.
    pub(super) words: Vec<String>,
}

impl Setting for EventName {
    fn setting_type() -> SettingType {
        SettingType::Event
    }

    fn build(data: &Data) -> Self {
        let DataKind::Event { index, name, carries, words } = data.kind.clone() else {
            unreachable!("the checker gives it an event")
        };
        Self { index, name, carries, words }
    }
}
