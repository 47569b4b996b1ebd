//! The Rust types that vars are read and written as.

use crate::columns::Row;
use crate::declare::EnumDeclaration;
use crate::expression::{Argument, Fault, snap_to_whole};
use crate::{EntityId, Symbol, Value, ValueType};

/// A Rust type that a var is read or written as: `bool`, `f32`, `f64`, a whole number, `[f32; 3]`, `[f32; 2]`,
/// [`Symbol`], `Option<`[`EntityId`]`>` for an entity, or [`Value`] for any of them. With the feature `glam`, also
/// `Vec3` and `Vec2`. A vector of two parts has a `z` of 0. With `sortie-bevy`, also Bevy's `Vec2`, `Vec3` and
/// `Entity`, whose `PLACEHOLDER` is `NoEntity`.
///
/// Derive it for an enum without data, whose variants become words, or for a newtype round any of these. For any
/// other type, convert it into a [`Value`], and give [`TYPE`](Self::TYPE) and [`from_value`](Self::from_value):
///
/// ```
/// # use sortie_language as sortie;
/// use sortie::{Value, ValueType, VarValue};
///
/// #[derive(Clone, Copy)]
/// struct Tile { column: i16, row: i16 }
///
/// impl From<Tile> for Value {
///     fn from(tile: Tile) -> Self {
///         [f32::from(tile.column), f32::from(tile.row)].into()
///     }
/// }
///
/// impl VarValue for Tile {
///     const TYPE: Option<ValueType> = Some(ValueType::Vector);
///     const IS_FLAT: bool = true;
///
///     fn from_value(value: Value) -> Self {
///         let [column, row] = <[f32; 2]>::from_value(value).map(|part| part.round() as i16);
///         Self { column, row }
///     }
/// }
/// # assert_eq!(Tile::from_value(Tile { column: 3, row: -4 }.into()).row, -4);
/// ```
///
/// Reading a whole number drops the fraction, and saturates at the limits of the type. Writing a whole number that
/// an `f64` cannot hold exactly gives a NaN, which every var and event refuses.
///
/// All the `Value` settings of one leaf must be given the same type.
#[diagnostic::on_unimplemented(
    message = "a var cannot hold a `{Self}`",
    note = "use `bool`, a number, `[f32; 3]`, `Symbol`, `Option<EntityId>` for an entity or `Value`, or `#[derive(VarValue)]` on an enum or a newtype",
    note = "for a fact that is a list, call `list_fact` in place of `fact`"
)]
pub trait VarValue: Copy + Into<Value> + Send + Sync + 'static {
    /// The type of var that holds it. Only [`Value`] has `None`.
    const TYPE: Option<ValueType>;

    /// Whether it is a vector of two parts, which a tree may write as `(x, y)`.
    const IS_FLAT: bool = false;

    /// The name of an enum.
    #[doc(hidden)]
    const ENUM: Option<&'static str> = None;

    /// The words of an enum.
    #[doc(hidden)]
    const WORDS: &'static [&'static str] = &[];

    /// `Some` for a whole-number type, with whether the type is signed.
    #[doc(hidden)]
    const WHOLE: Option<bool> = None;

    /// Converts from a `Value`. This must not panic: give the nearest value that fits, or a default if the type
    /// differs. The checker has matched the types, so only unset vars in the test kit get that default.
    fn from_value(value: Value) -> Self;

    /// Checks that [`from_value`](Self::from_value) can read `value`: an enum must have its word.
    #[doc(hidden)]
    #[inline(always)]
    fn check_word(value: &Value) -> Result<(), Fault> {
        match value {
            Value::Symbol(word) if !Self::WORDS.is_empty() && !Self::WORDS.contains(&word.as_str()) => {
                Err(Fault::UnknownWord(*word))
            }
            _ => Ok(()),
        }
    }

    /// Converts to the value that an expression computes with. A huge whole number is rounded, where `into` gives a
    /// NaN.
    #[doc(hidden)]
    #[inline(always)]
    fn into_operand(self) -> Value {
        self.into()
    }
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

var_value!(bool => Bool, f32 => Number, f64 => Number, [f32; 3] => Vector, Symbol => Symbol);

impl From<Option<EntityId>> for Value {
    #[inline]
    fn from(entity: Option<EntityId>) -> Self {
        Self::Entity(entity.map(|EntityId(id)| id))
    }
}

impl From<EntityId> for Value {
    fn from(entity: EntityId) -> Self {
        Some(entity).into()
    }
}

impl VarValue for Option<EntityId> {
    const TYPE: Option<ValueType> = Some(ValueType::Entity);

    #[inline]
    fn from_value(value: Value) -> Self {
        if let Value::Entity(id) = value { id.map(EntityId) } else { None }
    }
}

macro_rules! whole_value {
    ($($rust:ty),*) => {$(
        impl From<$rust> for Value {
            fn from(value: $rust) -> Self {
                let is_exact = <$rust>::BITS <= f64::MANTISSA_DIGITS || value as f64 as i128 == value as i128;
                Self::Number(if is_exact { value as f64 } else { f64::NAN })
            }
        }

        impl VarValue for $rust {
            const TYPE: Option<ValueType> = Some(ValueType::Number);
            const WHOLE: Option<bool> = Some(Self::MIN != 0);

            #[inline]
            fn from_value(value: Value) -> Self {
                snap_to_whole(f64::from_value(value)) as Self
            }

            #[inline]
            fn into_operand(self) -> Value {
                Value::Number(self as f64)
            }
        }
    )*};
}

whole_value!(u8, u16, u32, u64, usize, i8, i16, i32, i64);

macro_rules! vector_values {
    ($glam:ident) => {
        vector_values!($glam::Vec3, false, <[f32; 3]>::from, Self::from_array);
        vector_values!(
            $glam::Vec2,
            true,
            |flat: $glam::Vec2| flat.extend(0.0).to_array(),
            |[x, y, _]: [f32; 3]| { Self::new(x, y) }
        );
    };
    ($rust:ty, $is_flat:literal, $to:expr, $from:expr) => {
        impl From<$rust> for Value {
            fn from(vector: $rust) -> Self {
                Self::Vector($to(vector))
            }
        }

        impl VarValue for $rust {
            const TYPE: Option<ValueType> = Some(ValueType::Vector);
            const IS_FLAT: bool = $is_flat;

            #[inline]
            fn from_value(value: Value) -> Self {
                $from(<[f32; 3]>::from_value(value))
            }
        }
    };
}

vector_values!([f32; 2], true, |[x, y]: [f32; 2]| [x, y, 0.0], |[x, y, _]: [f32; 3]| [x, y]);
#[cfg(feature = "glam")]
vector_values!(glam);
#[cfg(feature = "glam-033")]
vector_values!(glam_033);

// Do not add `Option<Entity>`: with a second `Option` that converts, `set_var(id, name, None)` would be ambiguous.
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
        <Option<EntityId>>::from_value(value)
            .and_then(|id| Self::try_from_bits(id.0))
            .unwrap_or(Self::PLACEHOLDER)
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

    /// Returns the enum that each argument is, if any.
    #[doc(hidden)]
    fn enums() -> Vec<Option<EnumDeclaration>> {
        Vec::new()
    }

    #[doc(hidden)]
    fn from_values(values: &[Value]) -> Self;

    #[doc(hidden)]
    fn from_columns(args: &[Argument], row: Row) -> Self;

    /// Checks that each enum among the arguments has the word that `arg` gives for its index.
    #[doc(hidden)]
    fn check_words(arg: impl Fn(usize) -> Value) -> Result<(), Fault>;
}

/// Reads the argument only if `T` is an enum, so that other types pay nothing.
#[inline(always)]
fn check_word<T: VarValue>(arg: impl FnOnce() -> Value) -> Result<(), Fault> {
    if T::WORDS.is_empty() { Ok(()) } else { T::check_word(&arg()) }
}

impl<T: VarValue> FactArguments for T {
    fn types() -> Vec<Option<ValueType>> {
        vec![T::TYPE]
    }

    fn enums() -> Vec<Option<EnumDeclaration>> {
        vec![EnumDeclaration::of::<T>()]
    }

    #[inline]
    fn from_values(values: &[Value]) -> Self {
        T::from_value(values[0])
    }

    #[inline(always)]
    fn from_columns(args: &[Argument], row: Row) -> Self {
        args[0].get(row)
    }

    #[inline]
    fn check_words(arg: impl Fn(usize) -> Value) -> Result<(), Fault> {
        check_word::<T>(|| arg(0))
    }
}

macro_rules! fact_arguments {
    ($(($($name:ident $index:tt),*))*) => {$(
        impl<$($name: VarValue),*> FactArguments for ($($name,)*) {
            fn types() -> Vec<Option<ValueType>> {
                vec![$($name::TYPE),*]
            }

            fn enums() -> Vec<Option<EnumDeclaration>> {
                vec![$(EnumDeclaration::of::<$name>()),*]
            }

            #[inline]
            #[allow(clippy::unused_unit, unused_variables, reason = "for the empty tuple")]
            fn from_values(values: &[Value]) -> Self {
                ($($name::from_value(values[$index]),)*)
            }

            #[inline(always)]
            #[allow(clippy::unused_unit, unused_variables, reason = "for the empty tuple")]
            fn from_columns(args: &[Argument], row: Row) -> Self {
                ($(args[$index].get::<$name>(row),)*)
            }

            #[inline]
            #[allow(unused_variables, reason = "for the empty tuple")]
            fn check_words(arg: impl Fn(usize) -> Value) -> Result<(), Fault> {
                $(check_word::<$name>(|| arg($index))?;)*
                Ok(())
            }
        }
    )*};
}

fact_arguments!(() (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));
