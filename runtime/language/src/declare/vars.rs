//! Settings that read or write vars.

use std::marker::PhantomData;

use super::{Data, DataKind, EnumDeclaration, Setting, SettingDeclaration, SettingType};
use crate::VarValue;
use crate::expression::Slot;

/// Where a compiled node finds a value or a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    /// A var, by its [`Slot`].
    Var(u32),
    /// An expression or a constant list, by its index in the compiled tree.
    Compiled(u32),
}

impl From<Slot> for Operand {
    #[inline]
    fn from(slot: Slot) -> Self {
        Self::Var(slot.0)
    }
}

macro_rules! handle {
    ($(#[$doc:meta])* $name:ident takes $takes:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct $name<T> {
            operand: Operand,
            value: PhantomData<T>,
        }

        impl<T> $name<T> {
            #[doc(hidden)]
            pub const fn at(operand: Operand) -> Self {
                Self { operand, value: PhantomData }
            }

            #[doc(hidden)]
            #[inline]
            pub const fn operand(&self) -> Operand {
                self.operand
            }
        }

        impl<T: VarValue> Setting for $name<T> {
            fn setting_type() -> SettingType {
                SettingType::$takes(T::TYPE)
            }

            fn narrow(setting: &mut SettingDeclaration) {
                narrow::<T>(setting);
            }

            fn build(data: &Data) -> Self {
                Self::at(data.operand())
            }
        }
    };
}

handle! {
    /// A setting that names a var for the leaf to write, and perhaps read: `into: Var("target")`.
    ///
    /// Use it with `Context::set` and `Context::get`.
    Var takes Output
}

handle! {
    /// A setting that names a list var for the leaf to change, and perhaps read: `seen: Var("enemies")`.
    ///
    /// Use it with `Context::push`, `pop`, `clear` and `items`.
    ListVar takes ListOutput
}

handle! {
    /// A setting that is a list to read: `route: [(0, 0, 0), (9, 0, 4)]`, `route: Var("route")`, or a list fact such
    /// as `route: Expr("path_to(door)")`.
    ///
    /// Read it with `Context::items`.
    ListInput takes ListInput
}

impl<T> From<ListVar<T>> for ListInput<T> {
    fn from(list: ListVar<T>) -> Self {
        Self::at(list.operand)
    }
}

/// A setting that is a constant, a var or an expression to read: `range: 30`, `range: Var("sight")` or
/// `range: "sight / 2"`.
///
/// Read it with `Context::get`. Declared bounds hold only for constants.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input<T> {
    /// A value that is the same for every agent.
    Constant(T),
    /// A var or an expression, which is read for each agent. Writing to an expression does nothing.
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

impl<T: VarValue> Setting for Input<T> {
    fn setting_type() -> SettingType {
        SettingType::Input(T::TYPE)
    }

    fn narrow(setting: &mut SettingDeclaration) {
        narrow::<T>(setting);
    }

    fn build(data: &Data) -> Self {
        match data.kind {
            DataKind::Value(value) => Self::Constant(T::from_value(value)),
            _ => Self::Var(Var::build(data)),
        }
    }
}

fn narrow<T: VarValue>(setting: &mut SettingDeclaration) {
    setting.words = T::WORDS.iter().map(|&word| word.to_owned()).collect();
    (setting.of_enum, setting.is_flat) = (EnumDeclaration::of::<T>(), T::IS_FLAT);
    if let Some(is_signed) = T::WHOLE {
        setting.bounds.whole = true;
        setting.bounds.min = (!is_signed).then_some(0.0);
    }
}
