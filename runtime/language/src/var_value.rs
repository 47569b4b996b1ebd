//! The Rust types that vars are read and written as.

use crate::columns::Row;
use crate::expression::Argument;
use crate::{Symbol, Value, ValueType};

/// A Rust type that a var is read or written as: `bool`, `f32`, `f64`, a whole number, `[f32; 3]`,
/// [`Symbol`], `Option<u64>` for an entity, or [`Value`] for any of them. With the feature `glam`, also
/// `Vec3`, and `Vec2`, whose `z` is 0. Derive it for an enum without data, to have a `OneOf` var.
/// With `sortie-bevy`, also Bevy's `Vec2`, `Vec3` and `Entity`, whose `PLACEHOLDER` is `NoEntity`.
///
/// A whole number is read with its fraction dropped, and stops at the ends of its type.
///
/// All the `Value` settings of one leaf must be given the same type.
#[diagnostic::on_unimplemented(
    message = "a var cannot hold a `{Self}`",
    note = "use `bool`, a number, `[f32; 3]`, `Symbol`, `Option<u64>` for an entity or `Value`, or `#[derive(VarValue)]` on an enum"
)]
pub trait VarValue: Copy + Into<Value> + Send + Sync + 'static {
    #[doc(hidden)]
    const TYPE: Option<ValueType>;

    /// The words of an enum.
    #[doc(hidden)]
    const WORDS: &'static [&'static str] = &[];

    /// For a whole number: whether it can be negative.
    #[doc(hidden)]
    const WHOLE: Option<bool> = None;

    /// The checker has matched the types, so the fallback for a mismatch is met only by unset vars
    /// in the test kit.
    #[doc(hidden)]
    fn from_value(value: Value) -> Self;
}

impl VarValue for Value {
    const TYPE: Option<ValueType> = None;

    fn from_value(value: Value) -> Self {
        value
    }
}

macro_rules! var_value {
    ($($rust:ty => $variant:ident),*) => {$(
        impl From<$rust> for Value {
            fn from(value: $rust) -> Self {
                Self::$variant(value as _)
            }
        }

        impl VarValue for $rust {
            const TYPE: Option<ValueType> = Some(ValueType::$variant);

            #[inline]
            fn from_value(value: Value) -> Self {
                if let Value::$variant(inner) = value { inner as _ } else { Self::default() }
            }
        }
    )*};
}

var_value!(bool => Bool, f32 => Number, f64 => Number, [f32; 3] => Vector, Symbol => Symbol, Option<u64> => Entity);

macro_rules! whole_value {
    ($($rust:ty),*) => {$(
        impl From<$rust> for Value {
            fn from(value: $rust) -> Self {
                Self::Number(value as f64)
            }
        }

        impl VarValue for $rust {
            const TYPE: Option<ValueType> = Some(ValueType::Number);
            const WHOLE: Option<bool> = Some(Self::MIN != 0);

            #[inline]
            fn from_value(value: Value) -> Self {
                whole(f64::from_value(value)) as Self
            }
        }
    )*};
}

whole_value!(u8, u16, u32, u64, usize, i8, i16, i32, i64);

/// Ten steps of 0.1 fall just short of 1, and are read as 1, just as they compare equal to it.
#[inline]
fn whole(number: f64) -> f64 {
    if number as f32 == number.round() as f32 { number.round() } else { number.trunc() }
}

#[cfg(any(feature = "glam", feature = "glam-033"))]
macro_rules! vector_values {
    ($glam:ident) => {
        vector_values!($glam::Vec3, <[f32; 3]>::from, Self::from_array);
        vector_values!(
            $glam::Vec2,
            |flat: $glam::Vec2| flat.extend(0.0).to_array(),
            |[x, y, _]: [f32; 3]| { Self::new(x, y) }
        );
    };
    ($rust:ty, $to:expr, $from:expr) => {
        impl From<$rust> for Value {
            fn from(vector: $rust) -> Self {
                Self::Vector($to(vector))
            }
        }

        impl VarValue for $rust {
            const TYPE: Option<ValueType> = Some(ValueType::Vector);

            #[inline]
            fn from_value(value: Value) -> Self {
                $from(<[f32; 3]>::from_value(value))
            }
        }
    };
}

#[cfg(feature = "glam")]
vector_values!(glam);
#[cfg(feature = "glam-033")]
vector_values!(glam_033);

// Not `Option<Entity>`: with a second `Option` that converts, a game's `set_var(id, name, None)` would not compile.
#[cfg(feature = "bevy")]
impl From<bevy_ecs::entity::Entity> for Value {
    fn from(entity: bevy_ecs::entity::Entity) -> Self {
        Self::Entity((entity != bevy_ecs::entity::Entity::PLACEHOLDER).then(|| entity.to_bits()))
    }
}

#[cfg(feature = "bevy")]
impl VarValue for bevy_ecs::entity::Entity {
    const TYPE: Option<ValueType> = Some(ValueType::Entity);

    #[inline]
    fn from_value(value: Value) -> Self {
        <Option<u64>>::from_value(value).and_then(Self::try_from_bits).unwrap_or(Self::PLACEHOLDER)
    }
}

/// What a fact takes: nothing, one [`VarValue`], or a tuple of up to four.
#[diagnostic::on_unimplemented(
    message = "a fact cannot take a `{Self}`",
    note = "use a type that a var can hold, or a tuple of up to four"
)]
pub trait FactArguments {
    #[doc(hidden)]
    fn types() -> Vec<Option<ValueType>>;

    /// The words of each argument that is an enum.
    #[doc(hidden)]
    fn words() -> Vec<&'static [&'static str]> {
        Vec::new()
    }

    #[doc(hidden)]
    fn from_values(values: &[Value]) -> Self;

    #[doc(hidden)]
    fn from_columns(args: &[Argument], row: Row) -> Self;
}

impl<T: VarValue> FactArguments for T {
    fn types() -> Vec<Option<ValueType>> {
        vec![T::TYPE]
    }

    fn words() -> Vec<&'static [&'static str]> {
        vec![T::WORDS]
    }

    #[inline]
    fn from_values(values: &[Value]) -> Self {
        T::from_value(values[0])
    }

    #[inline]
    fn from_columns(args: &[Argument], row: Row) -> Self {
        args[0].get(row)
    }
}

macro_rules! fact_arguments {
    ($(($($name:ident $index:tt),*))*) => {$(
        impl<$($name: VarValue),*> FactArguments for ($($name,)*) {
            fn types() -> Vec<Option<ValueType>> {
                vec![$($name::TYPE),*]
            }

            fn words() -> Vec<&'static [&'static str]> {
                vec![$($name::WORDS),*]
            }

            #[inline]
            #[allow(clippy::unused_unit, unused_variables, reason = "for the empty tuple")]
            fn from_values(values: &[Value]) -> Self {
                ($($name::from_value(values[$index]),)*)
            }

            #[inline]
            #[allow(clippy::unused_unit, unused_variables, reason = "for the empty tuple")]
            fn from_columns(args: &[Argument], row: Row) -> Self {
                ($(args[$index].get::<$name>(row),)*)
            }
        }
    )*};
}

fact_arguments!(() (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));
