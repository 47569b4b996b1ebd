//! The Rust types that settings are read into.

use std::collections::BTreeMap;
use std::ops::Deref;

use serde::{Deserialize, Serialize};

use super::{Data, DataKind, SettingDeclaration, SettingType};
use crate::syntax::Span;
use crate::{Symbol, VarValue};

/// A type that a setting can have.
///
/// These are `bool`, the integers, `f32`, `f64`, `String`, [`Symbol`], `[f32; 2]`, `[f32; 3]`, [`Input`](super::Input),
/// [`Var`](super::Var), [`ListInput`](super::ListInput), [`ListVar`](super::ListVar), and `Option`, `Vec` and
/// `BTreeMap<String, _>` of any of them. Derive the trait for your own structs and enums; do not implement it by
/// hand.
#[diagnostic::on_unimplemented(
    message = "a tree cannot give a setting of type `{Self}`",
    note = "use a number, `bool`, `String`, `[f32; 3]`, `Input` or `Var`, or `#[derive(Setting)]` on your own type"
)]
pub trait Setting: Sized {
    #[doc(hidden)]
    fn setting_type() -> SettingType;

    /// Adds what the [`SettingType`] does not say, such as an enum's words.
    #[doc(hidden)]
    fn narrow(_setting: &mut SettingDeclaration) {}

    #[doc(hidden)]
    fn build(data: &Data) -> Self;
}

macro_rules! value_setting {
    ($($rust:ty => $takes:ident),*) => {$(
        impl Setting for $rust {
            fn setting_type() -> SettingType {
                SettingType::$takes
            }

            fn narrow(setting: &mut SettingDeclaration) {
                setting.is_flat = Self::IS_FLAT;
            }

            fn build(data: &Data) -> Self {
                Self::from_value(data.value())
            }
        }
    )*};
}

value_setting!(bool => Bool, f32 => Number, f64 => Number, [f32; 2] => Vector, [f32; 3] => Vector, Symbol => Symbol);
#[cfg(feature = "glam")]
value_setting!(glam::Vec2 => Vector, glam::Vec3 => Vector);
#[cfg(feature = "glam-033")]
value_setting!(glam_033::Vec2 => Vector, glam_033::Vec3 => Vector);

macro_rules! whole_setting {
    ($($rust:ty),*) => {$(
        impl Setting for $rust {
            fn setting_type() -> SettingType {
                SettingType::Whole { min: Self::MIN as i64, max: Self::MAX as u64 }
            }

            fn build(data: &Data) -> Self {
                if let DataKind::Whole(whole) = data.kind { whole as Self } else { data.mismatch() }
            }
        }
    )*};
}

whole_setting!(u8, u16, u32, u64, usize, i8, i16, i32, i64);

/// A record with no fields.
impl Setting for () {
    fn setting_type() -> SettingType {
        SettingType::Record { name: "Empty".to_owned(), fields: Vec::new() }
    }

    fn build(_: &Data) -> Self {}
}

impl Setting for String {
    fn setting_type() -> SettingType {
        SettingType::Text
    }

    fn build(data: &Data) -> Self {
        if let DataKind::Text(text) = &data.kind { text.clone() } else { data.mismatch() }
    }
}

impl<T: Setting> Setting for Option<T> {
    fn setting_type() -> SettingType {
        SettingType::Optional(Box::new(T::setting_type()))
    }

    fn narrow(setting: &mut SettingDeclaration) {
        T::narrow(setting);
    }

    fn build(data: &Data) -> Self {
        (data.kind != DataKind::Nothing).then(|| T::build(data))
    }
}

impl<T: Setting> Setting for Vec<T> {
    fn setting_type() -> SettingType {
        SettingType::List(Box::new(T::setting_type()))
    }

    fn narrow(setting: &mut SettingDeclaration) {
        T::narrow(setting);
    }

    fn build(data: &Data) -> Self {
        data.items().iter().map(T::build).collect()
    }
}

impl<T: Setting> Setting for BTreeMap<String, T> {
    fn setting_type() -> SettingType {
        SettingType::Map(Box::new(T::setting_type()))
    }

    fn narrow(setting: &mut SettingDeclaration) {
        T::narrow(setting);
    }

    fn build(data: &Data) -> Self {
        let DataKind::Map(entries) = &data.kind else { data.mismatch() };
        entries.iter().map(|(key, item)| (key.clone(), T::build(item))).collect()
    }
}

/// The unparsed text of a value in a file that is not a tree. Use it when only a later step knows the value's type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verbatim(pub String);

#[doc(hidden)]
impl Setting for Verbatim {
    fn setting_type() -> SettingType {
        SettingType::Args
    }

    fn build(data: &Data) -> Self {
        Self(String::build(data))
    }
}

/// A value with its place in the file, for mistakes that only a later step can find.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Located<T> {
    /// The value.
    pub value: T,
    /// Where the value is written. A default has the span of the record that left it out.
    pub span: Span,
}

impl<T> Deref for Located<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

/// Wraps a value that was made in code, with an empty span.
impl<T> From<T> for Located<T> {
    fn from(value: T) -> Self {
        Self { value, span: Span::default() }
    }
}

#[doc(hidden)]
impl<T: Setting> Setting for Located<T> {
    fn setting_type() -> SettingType {
        T::setting_type()
    }

    fn build(data: &Data) -> Self {
        Self { value: T::build(data), span: data.span }
    }
}
