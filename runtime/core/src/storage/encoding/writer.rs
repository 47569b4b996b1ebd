//! Writes a serde value in the stored form.

use serde::ser::{self, Serialize};
use sortie_language::EntityId;
use sortie_language::entities::is_foreign_entity;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::*;

type Done = Result<(), Error>;

#[derive(Default)]
pub(super) struct Writer {
    pub(super) bytes: SmallVec<[u8; 24]>,
    /// A hash of the values and of their types' shapes, which the bytes leave out. It is a sum, so that the order
    /// in which a hash map gives its entries makes no difference. It is `None` if nobody wants it.
    pub(super) fingerprint: Option<u64>,
    /// The Rust type of the innermost value that is being written.
    type_name: &'static str,
    /// Whether a `u64` here is known to be an entity.
    is_in_entity: bool,
    depth: usize,
}

impl Writer {
    /// Writes `value`, and adds its hashes to `fingerprint` if there is one.
    pub(super) fn of(value: &impl Serialize, fingerprint: Option<u64>) -> Result<Self, Error> {
        let mut writer = Self { fingerprint, ..Self::default() };
        writer.item(value).map(|()| writer)
    }

    /// Writes a value that is inside another.
    fn item<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
        if self.depth == MAX_DEPTH {
            return Err(Error::too_deep());
        }
        (self.type_name, self.depth) = (std::any::type_name::<T>(), self.depth + 1);
        value.serialize(&mut *self)?;
        self.depth -= 1;
        Ok(())
    }

    /// Writes the contents of a newtype.
    fn wrapped<T: Serialize + ?Sized>(&mut self, value: &T, is_entity: bool) -> Done {
        self.is_in_entity = is_entity;
        self.item(value)?;
        self.is_in_entity = false;
        Ok(())
    }

    /// Adds something to the fingerprint alone.
    #[inline]
    fn note(&mut self, tag: u8, bytes: &[u8]) {
        if let Some(sum) = &mut self.fingerprint {
            *sum = sum.wrapping_add(xxh3_64_with_seed(bytes, tag.into()));
        }
    }

    #[inline]
    fn put(&mut self, tag: u8, payload: &[u8]) -> Done {
        self.note(tag, payload);
        self.bytes.push(tag);
        if matches!(tag, STR | BYTES) {
            self.bytes.extend(u32::try_from(payload.len()).map_err(ser::Error::custom)?.to_le_bytes());
        }
        self.bytes.extend_from_slice(payload);
        Ok(())
    }

    /// Begins a sequence or a map. `shape` is the name of its type, or says what kind of type it has.
    fn open(&mut self, tag: u8, shape: &str) -> Result<ItemWriter<'_>, Error> {
        self.note(tag, shape.as_bytes());
        self.put(tag, &[0; 4])?;
        Ok(ItemWriter { start: self.bytes.len(), count: 0, writer: self })
    }

    /// Begins a variant that has data.
    fn variant(&mut self, type_name: &str, name: &str) -> Result<&mut Self, Error> {
        self.note(MAP, type_name.as_bytes());
        self.put(MAP, &1_u32.to_le_bytes())?;
        self.put(STR, name.as_bytes()).map(|()| self)
    }
}

macro_rules! numbers {
    ($($method:ident($rust:ty) => $tag:ident,)*) => {$(
        fn $method(self, number: $rust) -> Done {
            self.put($tag, &number.to_le_bytes())
        }
    )*};
}

impl<'w> ser::Serializer for &'w mut Writer {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = ItemWriter<'w>;
    type SerializeTuple = ItemWriter<'w>;
    type SerializeTupleStruct = ItemWriter<'w>;
    type SerializeTupleVariant = ItemWriter<'w>;
    type SerializeMap = ItemWriter<'w>;
    type SerializeStruct = ItemWriter<'w>;
    type SerializeStructVariant = ItemWriter<'w>;

    numbers! {
        serialize_u8(u8) => U8,
        serialize_u16(u16) => U16,
        serialize_u32(u32) => U32,
        serialize_u128(u128) => U128,
        serialize_i8(i8) => I8,
        serialize_i16(i16) => I16,
        serialize_i32(i32) => I32,
        serialize_i64(i64) => I64,
        serialize_i128(i128) => I128,
        serialize_f32(f32) => F32,
        serialize_f64(f64) => F64,
    }

    fn serialize_u64(self, number: u64) -> Done {
        let is_entity = self.is_in_entity || is_foreign_entity(self.type_name, number);
        self.put(if is_entity { ENTITY } else { U64 }, &number.to_le_bytes())
    }

    fn serialize_bool(self, value: bool) -> Done {
        self.put(BOOL, &[value.into()])
    }

    fn serialize_char(self, value: char) -> Done {
        self.put(CHAR, &u32::from(value).to_le_bytes())
    }

    fn serialize_str(self, text: &str) -> Done {
        self.put(STR, text.as_bytes())
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Done {
        self.put(BYTES, bytes)
    }

    fn serialize_unit(self) -> Done {
        self.put(UNIT, &[])
    }

    fn serialize_none(self) -> Done {
        self.put(NONE, &[])
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Done {
        self.put(SOME, &[])?;
        self.item(value)
    }

    fn serialize_unit_struct(self, type_name: &str) -> Done {
        self.note(UNIT, type_name.as_bytes());
        self.put(UNIT, &[])
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, type_name: &str, value: &T) -> Done {
        self.note(SOME, type_name.as_bytes());
        self.wrapped(value, type_name == EntityId::SERDE_NAME)
    }

    fn serialize_unit_variant(self, type_name: &str, _: u32, name: &str) -> Done {
        self.note(UNIT, type_name.as_bytes());
        self.put(STR, name.as_bytes())
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        type_name: &str,
        _: u32,
        name: &str,
        value: &T,
    ) -> Done {
        self.variant(type_name, name)?.wrapped(value, (type_name, name) == ("Value", "Entity"))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<ItemWriter<'w>, Error> {
        self.open(SEQ, "a sequence")
    }

    fn serialize_tuple(self, _: usize) -> Result<ItemWriter<'w>, Error> {
        self.open(SEQ, "a tuple")
    }

    fn serialize_tuple_struct(self, type_name: &str, _: usize) -> Result<ItemWriter<'w>, Error> {
        self.open(SEQ, type_name)
    }

    fn serialize_tuple_variant(
        self,
        type_name: &str,
        _: u32,
        name: &str,
        _: usize,
    ) -> Result<ItemWriter<'w>, Error> {
        self.variant(type_name, name)?.open(SEQ, name)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<ItemWriter<'w>, Error> {
        self.open(MAP, "a map")
    }

    fn serialize_struct(self, type_name: &str, _: usize) -> Result<ItemWriter<'w>, Error> {
        self.open(MAP, type_name)
    }

    fn serialize_struct_variant(
        self,
        type_name: &str,
        _: u32,
        name: &str,
        _: usize,
    ) -> Result<ItemWriter<'w>, Error> {
        self.variant(type_name, name)?.open(MAP, name)
    }
}

/// A sequence or a map that is being written. Its count is filled in at the end, just before `start`.
pub(super) struct ItemWriter<'w> {
    writer: &'w mut Writer,
    start: usize,
    count: u32,
}

/// Each trait's method writes an item, after its name if it has one.
macro_rules! items {
    ($($kind:ident::$method:ident($($name:ident)?) $({$($more:tt)*})?)*) => {$(
        impl ser::$kind for ItemWriter<'_> {
            type Ok = ();
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $($name: &'static str,)? item: &T) -> Done {
                $(self.writer.put(STR, $name.as_bytes())?;)?
                self.count += 1;
                self.writer.item(item)
            }

            fn end(self) -> Done {
                self.writer.bytes[self.start - 4..self.start].copy_from_slice(&self.count.to_le_bytes());
                Ok(())
            }

            $($($more)*)?
        }
    )*};
}

items! {
    SerializeSeq::serialize_element()
    SerializeTuple::serialize_element()
    SerializeTupleStruct::serialize_field()
    SerializeTupleVariant::serialize_field()
    SerializeStruct::serialize_field(name)
    SerializeStructVariant::serialize_field(name)
    SerializeMap::serialize_value() {
        fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Done {
            self.writer.item(key)
        }
    }
}
