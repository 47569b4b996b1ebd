//! Converts between Godot's values and Sortie's. An entity is a node's instance id.

use godot::builtin::{AnyArray, VarArray};
use godot::prelude::*;
use serde::{Deserialize, Serialize};
use sortie::{EntityId, Symbol, Value, ValueType};

/// Godot's instance ids have a serial number above this many bits, so no smaller number is one.
const SLOT_BITS: u32 = 24;

/// A value or a list, as a var holds it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Contents {
    Value(Value),
    List(Vec<Value>),
}

/// How a script holds one of Sortie's values.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Type {
    /// `None` stands for any type.
    pub(crate) holds: Option<ValueType>,
    pub(crate) is_list: bool,
    pub(crate) is_whole: bool,
    /// Whether a vector is a `Vector2`.
    pub(crate) is_flat: bool,
    /// The words of an enum, with the number of each.
    pub(crate) words: Vec<(Symbol, i64)>,
}

impl Type {
    /// Returns the type of a value that a script has not declared. Its vectors suit the agent.
    pub(crate) fn any(is_flat: bool) -> Self {
        Self { is_flat, ..Self::default() }
    }

    /// Returns `None` if no var can hold a Godot value of this type. An `Array` needs the type of its items.
    pub(crate) fn of(godot: VariantType) -> Option<Self> {
        let list_of = |item| Some(Self { is_list: true, ..Self::of(item)? });
        let holds = match godot {
            VariantType::BOOL => ValueType::Bool,
            VariantType::INT | VariantType::FLOAT => ValueType::Number,
            VariantType::VECTOR2 | VariantType::VECTOR2I | VariantType::VECTOR3 | VariantType::VECTOR3I => {
                ValueType::Vector
            }
            VariantType::STRING | VariantType::STRING_NAME => ValueType::Symbol,
            VariantType::OBJECT => ValueType::Entity,
            VariantType::PACKED_INT32_ARRAY | VariantType::PACKED_INT64_ARRAY => {
                return list_of(VariantType::INT);
            }
            VariantType::PACKED_FLOAT32_ARRAY | VariantType::PACKED_FLOAT64_ARRAY => {
                return list_of(VariantType::FLOAT);
            }
            VariantType::PACKED_STRING_ARRAY => return list_of(VariantType::STRING),
            VariantType::PACKED_VECTOR2_ARRAY => return list_of(VariantType::VECTOR2),
            VariantType::PACKED_VECTOR3_ARRAY => return list_of(VariantType::VECTOR3),
            _ => return None,
        };
        let is_flat = matches!(godot, VariantType::VECTOR2 | VariantType::VECTOR2I);
        Some(Self { holds: Some(holds), is_whole: godot == VariantType::INT, is_flat, ..Self::default() })
    }

    /// Converts a value for a script. A node that has been freed becomes `null`.
    pub(crate) fn to_godot(&self, value: Value) -> Variant {
        match value {
            Value::Bool(value) => value.to_variant(),
            // Ten steps of 0.1 are 1, as they are in an expression.
            Value::Number(_) if self.is_whole => <i64 as sortie::VarValue>::from_value(value).to_variant(),
            Value::Number(number) => number.to_variant(),
            Value::Vector([x, y, _]) if self.is_flat => Vector2::new(x, y).to_variant(),
            Value::Vector([x, y, z]) => Vector3::new(x, y, z).to_variant(),
            Value::Symbol(word) => match self.words.iter().find(|(known, _)| *known == word) {
                Some((_, number)) => number.to_variant(),
                None => StringName::from(word.as_str()).to_variant(),
            },
            Value::Entity(Some(id)) => node_of(EntityId(id)).to_variant(),
            _ => Variant::nil(),
        }
    }

    pub(crate) fn list_to_godot(&self, items: &[Value]) -> VarArray {
        items.iter().map(|&item| self.to_godot(item)).collect()
    }

    /// Converts a script's value or array.
    pub(crate) fn contents(&self, given: &Variant) -> Result<Contents, String> {
        let array = match given.get_type() {
            VariantType::ARRAY => given.try_to::<AnyArray>().ok(),
            packed if Self::of(packed).is_some_and(|of| of.is_list) => {
                given.try_to_relaxed::<VarArray>().ok().map(VarArray::upcast_any_array)
            }
            _ => None,
        };
        match array {
            Some(array) => array
                .iter_shared()
                .map(|item| self.value(&item))
                .collect::<Result<_, _>>()
                .map(Contents::List),
            None => self.value(given).map(Contents::Value),
        }
    }

    /// Converts a script's value. The engine then checks that it has the right type.
    pub(crate) fn value(&self, given: &Variant) -> Result<Value, String> {
        Ok(match given.get_type() {
            VariantType::NIL => Value::Entity(None),
            VariantType::BOOL => Value::Bool(given.to()),
            VariantType::INT if self.words.is_empty() => given.to::<i64>().into(),
            VariantType::INT => {
                let word = self.words.iter().find(|(_, number)| *number == given.to::<i64>());
                Value::Symbol(word.ok_or_else(|| format!("its enum has no value {given}"))?.0)
            }
            VariantType::FLOAT => Value::Number(given.to()),
            VariantType::VECTOR2 => flat(given.to()),
            VariantType::VECTOR2I => flat(given.to::<Vector2i>().to_vector2()),
            VariantType::VECTOR3 => Value::Vector(given.to::<Vector3>().to_array()),
            VariantType::VECTOR3I => Value::Vector(given.to::<Vector3i>().to_vector3().to_array()),
            VariantType::STRING | VariantType::STRING_NAME => {
                let text = given.to_string();
                Value::Symbol(Symbol::new(&text).map_err(|cause| format!("{text:?} is too long: {cause}"))?)
            }
            VariantType::OBJECT => {
                let entity = given.object_id_unchecked().map(entity_of).filter(|&entity| !is_gone(entity));
                if entity.is_some_and(|entity| node_of(entity).is_none()) {
                    return Err(format!("only a node can be an entity, and {given} is none"));
                }
                entity.into()
            }
            other => return Err(format!("a tree cannot hold a {}", name_of(other))),
        })
    }
}

fn flat(Vector2 { x, y }: Vector2) -> Value {
    Value::Vector([x, y, 0.0])
}

/// Returns the name of a type, as GDScript writes it.
pub(crate) fn name_of(godot: VariantType) -> GString {
    godot::global::type_string(godot.ord().into())
}

pub(crate) fn entity_of(id: InstanceId) -> EntityId {
    EntityId(id.to_i64() as u64)
}

fn instance_of(EntityId(id): EntityId) -> Option<InstanceId> {
    InstanceId::try_from_i64(id as i64).filter(|_| id >> SLOT_BITS != 0)
}

/// Returns the entity's node, unless that has been freed.
pub(crate) fn node_of(entity: EntityId) -> Option<Gd<Node>> {
    Gd::try_from_instance_id(instance_of(entity)?).ok()
}

pub(crate) fn is_gone(entity: EntityId) -> bool {
    instance_of(entity).is_none_or(|id| !id.lookup_validity())
}

/// Returns `NoEntity` in place of a node that has been freed.
pub(crate) fn if_alive(value: Value) -> Value {
    match value {
        Value::Entity(Some(id)) if is_gone(EntityId(id)) => Value::Entity(None),
        _ => value,
    }
}
