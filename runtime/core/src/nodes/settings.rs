//! Types of setting that only built-in nodes have.

use sortie_language::declare::{Also, Data, DataKind};

use crate::{
    Input, ListInput, ListVar, Setting, SettingDeclaration, SettingType, Value, ValueType, Var, VarValue,
};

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

/// A setting that is a single value, as a `One`, or else a list.
#[derive(Clone, Copy)]
pub(super) enum OneOrList<One, List> {
    One(One),
    List(List),
}

/// A var of any type to write, which may be a list.
pub(super) type AnyVar = OneOrList<Var<Value>, ListVar<Value>>;

/// What to give the [`AnyVar`] before it.
pub(super) type AnyInput = OneOrList<Input<Value>, ListInput<Value>>;

impl<One: Setting, List: Setting> Setting for OneOrList<One, List> {
    fn setting_type() -> SettingType {
        One::setting_type()
    }

    fn narrow(setting: &mut SettingDeclaration) {
        setting.also = Some(Also::List);
    }

    fn build(data: &Data) -> Self {
        if data.kind.is_list() { Self::List(List::build(data)) } else { Self::One(One::build(data)) }
    }
}

/// An input that is worked out for each item of the list before it.
pub(super) struct ForItem<T>(pub(super) Input<T>);

impl<T: VarValue> Setting for ForItem<T> {
    fn setting_type() -> SettingType {
        Input::<T>::setting_type()
    }

    fn narrow(setting: &mut SettingDeclaration) {
        setting.also = Some(Also::Item);
    }

    fn build(data: &Data) -> Self {
        Self(Input::build(data))
    }
}

/// An event of the game or of the tree.
pub(super) struct EventName {
    /// The event's id, as a [`Message`](crate::storage::Message) has it.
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
        // A node that is built only for the checker never runs, and so needs no id.
        Self { index: index.unwrap_or_default(), name, carries, words }
    }
}
