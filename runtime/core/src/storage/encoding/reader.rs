//! Reads a serde value from the stored form, which is not trusted.

use serde::de::value::{BorrowedStrDeserializer, MapAccessDeserializer};
use serde::de::{self, DeserializeSeed, Visitor};

use super::*;

pub(super) struct Reader<'b> {
    /// What is left to read.
    bytes: &'b [u8],
    depth: usize,
}

fn damaged() -> Error {
    Error("it is damaged".to_owned())
}

impl<'b> Reader<'b> {
    pub(super) fn new(bytes: &'b [u8]) -> Self {
        Self { bytes, depth: 0 }
    }

    fn take<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        let taken;
        (taken, self.bytes) = self.bytes.split_first_chunk().ok_or_else(damaged)?;
        Ok(*taken)
    }

    fn slice(&mut self) -> Result<&'b [u8], Error> {
        let length = u32::from_le_bytes(self.take()?);
        self.bytes.split_off(..length as usize).ok_or_else(damaged)
    }

    fn text(&mut self) -> Result<&'b str, Error> {
        str::from_utf8(self.slice()?).map_err(|_| damaged())
    }

    /// Reads something that is inside another value.
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        // An enum's variant is one level to the writer, and up to two here.
        if self.depth == 2 * MAX_DEPTH {
            return Err(Error::too_deep());
        }
        self.depth += 1;
        let value = read(self);
        self.depth -= 1;
        value
    }

    /// Reads a sequence or a map, all of which `visit` must take.
    fn items<T>(
        &mut self,
        visit: impl FnOnce(&mut ItemReader<'_, 'b>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.nested(|reader| {
            let mut items = ItemReader { left: u32::from_le_bytes(reader.take()?), reader };
            let value = visit(&mut items)?;
            if items.left == 0 { Ok(value) } else { Err(Error("it has too many items".to_owned())) }
        })
    }

    /// Reads a value that contains no others. This is a separate function to keep the recursion's stack frames small.
    #[inline(never)]
    fn scalar<V: Visitor<'b>>(&mut self, tag: u8, visitor: V) -> Result<V::Value, Error> {
        match tag {
            UNIT => visitor.visit_unit(),
            NONE => visitor.visit_none(),
            BOOL => visitor.visit_bool(self.take()? == [1]),
            CHAR => visitor.visit_char(char::from_u32(u32::from_le_bytes(self.take()?)).ok_or_else(damaged)?),
            U8 => visitor.visit_u8(u8::from_le_bytes(self.take()?)),
            U16 => visitor.visit_u16(u16::from_le_bytes(self.take()?)),
            U32 => visitor.visit_u32(u32::from_le_bytes(self.take()?)),
            U64 | ENTITY => visitor.visit_u64(u64::from_le_bytes(self.take()?)),
            U128 => visitor.visit_u128(u128::from_le_bytes(self.take()?)),
            I8 => visitor.visit_i8(i8::from_le_bytes(self.take()?)),
            I16 => visitor.visit_i16(i16::from_le_bytes(self.take()?)),
            I32 => visitor.visit_i32(i32::from_le_bytes(self.take()?)),
            I64 => visitor.visit_i64(i64::from_le_bytes(self.take()?)),
            I128 => visitor.visit_i128(i128::from_le_bytes(self.take()?)),
            F32 => visitor.visit_f32(f32::from_le_bytes(self.take()?)),
            F64 => visitor.visit_f64(f64::from_le_bytes(self.take()?)),
            STR => visitor.visit_borrowed_str(self.text()?),
            BYTES => visitor.visit_borrowed_bytes(self.slice()?),
            _ => Err(damaged()),
        }
    }
}

impl<'b> de::Deserializer<'b> for &mut Reader<'b> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'b>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.take()? {
            [SOME] => self.nested(|reader| visitor.visit_some(reader)),
            [SEQ] => self.items(|items| visitor.visit_seq(items)),
            [MAP] => self.items(|items| visitor.visit_map(items)),
            [tag] => self.scalar(tag, visitor),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'b>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        self.nested(|reader| visitor.visit_newtype_struct(reader))
    }

    fn deserialize_enum<V: Visitor<'b>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Error> {
        match self.take()? {
            [STR] => visitor.visit_enum(BorrowedStrDeserializer::new(self.text()?)),
            [MAP] => self.items(|items| visitor.visit_enum(MapAccessDeserializer::new(items))),
            _ => Err(Error("it is not an enum".to_owned())),
        }
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'b>>
        bool u8 u16 u32 u64 u128 i8 i16 i32 i64 i128 f32 f64 char str string bytes byte_buf option unit unit_struct
        seq tuple tuple_struct map struct identifier ignored_any
    }
}

/// A sequence or a map that is being read.
struct ItemReader<'r, 'b> {
    reader: &'r mut Reader<'b>,
    left: u32,
}

impl<'b> de::SeqAccess<'b> for ItemReader<'_, 'b> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'b>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        self.left = left;
        seed.deserialize(&mut *self.reader).map(Some)
    }

    /// Each item takes at least a byte, so a forged count cannot make a large allocation.
    fn size_hint(&self) -> Option<usize> {
        Some(self.reader.bytes.len().min(self.left as usize))
    }
}

impl<'b> de::MapAccess<'b> for ItemReader<'_, 'b> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'b>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<S: DeserializeSeed<'b>>(&mut self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(&mut *self.reader)
    }
}
