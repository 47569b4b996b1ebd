//! Settings that read or write the agent's vars.

use std::marker::PhantomData;

use super::{Data, DataKind, Setting, SettingType};
use crate::VarValue;

/// A setting that names a var for the leaf to write, and perhaps read: `into: Var("target")`.
///
/// Use it with `Context::set` and `Context::get`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Var<T> {
    slot: usize,
    value: PhantomData<T>,
}

impl<T> Var<T> {
    #[doc(hidden)]
    pub const fn at(slot: usize) -> Self {
        Self { slot, value: PhantomData }
    }

    #[doc(hidden)]
    pub const fn slot(&self) -> usize {
        self.slot
    }
}

/// A setting that is a constant or a var to read: `range: 30` or `range: Var("sight")`.
///
/// Read it with `Context::get`. Declared bounds hold only for constants.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input<T> {
    /// The same for every agent.
    Constant(T),
    /// Read from the agent's vars.
    Var(Var<T>),
}

impl<T: VarValue> From<T> for Input<T> {
    fn from(value: T) -> Self {
        Self::Constant(value)
    }
}

impl<T: VarValue> From<Var<T>> for Input<T> {
    fn from(var: Var<T>) -> Self {
        Self::Var(var)
    }
}

impl<T: VarValue> Setting for Var<T> {
    fn setting_type() -> SettingType {
        SettingType::Output(T::TYPE)
    }

    fn build(data: &Data) -> Self {
        if let DataKind::Var { slot, .. } = data.kind { Self::at(slot) } else { data.mismatch() }
    }
}

impl<T: VarValue> Setting for Input<T> {
    fn setting_type() -> SettingType {
        SettingType::Input(T::TYPE)
    }

    fn build(data: &Data) -> Self {
        match data.kind {
            DataKind::Var { slot, .. } => Self::Var(Var::at(slot)),
            _ => Self::Constant(T::from_value(data.value())),
        }
    }
}
