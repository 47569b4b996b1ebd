//! Leaves that are declared while the game runs, as by a scripting language or a plugin.
//!
//! ```
//! use sortie::dynamic::Behaviour;
//! use sortie::{Declaration, Leaves, NodeKind, Refusal, SettingDeclaration};
//! # struct Game;
//! # impl sortie::Host for Game { type Agent<'a> = &'a mut f32; type World<'w> = (); type Command = (); }
//!
//! let heal = Declaration::new("Heal", NodeKind::Action).with_setting(SettingDeclaration::of::<f32>("by"));
//! let mut leaves = Leaves::<Game>::new();
//! leaves.declare(heal, |settings| {
//!     let by: f32 = settings.get("by")?;
//!     if by == 0.0 {
//!         return Err(Refusal::new("it heals nothing").at("by"));
//!     }
//!     Ok(Behaviour::<Game>::action(move |cx| {
//!         **cx.agent += by;
//!         true
//!     }))
//! })?;
//! # Ok::<(), sortie::dynamic::DeclarationError>(())
//! ```

use std::fmt;

use serde::Serialize;
use serde::de::DeserializeOwned;
pub use sortie_language::check::DeclarationError;
use sortie_language::declare::{Data, DataKind};

use crate::run::Op;
use crate::{
    Context, Declaration, Host, Input, ListInput, ListVar, NodeKind, Refusal, Setting, SettingDeclaration,
    SettingType, Status, Value, Var,
};

/// What one node of a tree was given, checked against its declaration and with the defaults filled in.
#[derive(Clone, Copy, Debug)]
pub struct Settings<'s> {
    pub(crate) declaration: &'s Declaration,
    pub(crate) data: &'s Data,
}

impl Settings<'_> {
    /// Returns the setting with this name.
    ///
    /// # Errors
    /// If no such setting is declared, or not as a `T`.
    pub fn get<T: Setting>(&self, name: &str) -> Result<T, Refusal> {
        let (node, wanted) = (&self.declaration.name, T::setting_type());
        match self.declaration.settings.iter().enumerate().find(|(_, setting)| setting.name == name) {
            Some((index, setting)) if setting.takes == wanted => Ok(T::build(self.data.item(index))),
            Some((_, setting)) => Err(Refusal::new(format!(
                "`{node}` reads `{name}` as {wanted}, but declares it as {}",
                setting.takes
            ))),
            None => {
                Err(Refusal::new(format!("`{node}` reads the setting `{name}`, which it does not declare")))
            }
        }
    }

    /// Returns every setting with its name, in the order of their declaration. Use this where their types are known
    /// only at run time.
    pub fn iter(&self) -> impl Iterator<Item = (&str, AnySetting)> {
        fields(&self.declaration.settings, self.data)
    }
}

/// A setting of any [type](SettingType).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum AnySetting {
    /// `None`, or the word that a count accepts in place of a number.
    None,
    /// A bool, a number, a vector, a symbol or an entity, to read with [`Context::get`].
    Input(Input<Value>),
    /// A var to write.
    Var(Var<Value>),
    /// A list to read with [`Context::items`].
    ListInput(ListInput<Value>),
    /// A list var to change.
    ListVar(ListVar<Value>),
    /// A whole number.
    Whole(i128),
    /// A string, or the name of a choice, a tree or an event.
    Text(String),
    /// The items of a list of settings.
    List(Vec<Self>),
    /// The entries of a map, or the fields of a record.
    Map(Vec<(String, Self)>),
}

impl AnySetting {
    fn of(takes: &SettingType, data: &Data) -> Self {
        match (takes, &data.kind) {
            (_, DataKind::Nothing) => Self::None,
            (SettingType::Optional(inner), _) => Self::of(inner, data),
            (SettingType::Output(_), _) => Self::Var(Setting::build(data)),
            (SettingType::ListInput(_), _) => Self::ListInput(Setting::build(data)),
            (SettingType::ListOutput(_), _) => Self::ListVar(Setting::build(data)),
            (SettingType::Choice(names), DataKind::Choice(index)) => Self::Text(names[*index].clone()),
            (SettingType::List(item), DataKind::Items(items)) => {
                Self::List(items.iter().map(|data| Self::of(item, data)).collect())
            }
            (SettingType::Map(item), DataKind::Map(entries)) => {
                Self::Map(entries.iter().map(|(key, data)| (key.clone(), Self::of(item, data))).collect())
            }
            (SettingType::Record { fields: declared, .. }, _) => {
                Self::Map(fields(declared, data).map(|(name, field)| (name.to_owned(), field)).collect())
            }
            (_, DataKind::Whole(whole)) => Self::Whole(*whole),
            (_, DataKind::Text(text) | DataKind::Event { name: text, .. }) => Self::Text(text.clone()),
            _ => Self::Input(Setting::build(data)),
        }
    }
}

fn fields<'d>(
    declared: &'d [SettingDeclaration],
    data: &Data,
) -> impl Iterator<Item = (&'d str, AnySetting)> {
    std::iter::zip(declared, data.items())
        .map(|(field, data)| (field.name.as_str(), AnySetting::of(&field.takes, data)))
}

/// What a declared leaf does with its settings. One value serves every agent on a tree.
pub struct Behaviour<H: Host> {
    pub(crate) kind: NodeKind,
    pub(crate) op: Op<H>,
}

impl<H: Host> Behaviour<H> {
    /// Makes a condition from a function like [`Condition::check`](crate::Condition::check).
    pub fn condition(check: impl Fn(&Context<H>) -> bool + Send + Sync + 'static) -> Self {
        Self { kind: NodeKind::Condition, op: Op::instant(move |cx| check(cx)) }
    }

    /// Makes an action from a function like [`Action::act`](crate::Action::act).
    pub fn action(act: impl Fn(&mut Context<H>) -> bool + Send + Sync + 'static) -> Self {
        Self { kind: NodeKind::Action, op: Op::instant(act) }
    }

    /// Makes a task from functions like the `start`, `tick` and `halt` of a [`Task`](crate::Task).
    pub fn task<State: Clone + Default + Send + Serialize + DeserializeOwned + 'static>(
        start: impl Fn(&mut Context<H>) -> State + Send + Sync + 'static,
        tick: impl Fn(&mut State, &mut Context<H>) -> Status + Send + Sync + 'static,
        halt: impl Fn(&mut State, &mut Context<H>) + Send + Sync + 'static,
    ) -> Self {
        let op = Op::task_of(
            (),
            move |(), cx| start(cx),
            move |(), state, cx| tick(state, cx),
            move |(), state, cx| halt(state, cx),
        );
        Self { kind: NodeKind::Task, op }
    }
}

impl<H: Host> fmt::Debug for Behaviour<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Behaviour({})", self.kind)
    }
}
