//! Copies a game's state through serde, as it need not be `Clone`.
//!
//! A tape never leaves the process. It is ours because the kept binary formats either cannot say what they
//! hold, which untagged enums and flattened structs need, or cannot tell `Some(None)` from `None`.
//!
//! Each value is a tag and its bytes. As in JSON, a struct is a map, and a variant is its name or a map of one entry.

use std::fmt;

use serde::de::value::{BorrowedStrDeserializer, MapAccessDeserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Visitor};
use serde::ser::{self, Serialize};

const UNIT: u8 = 0;
const NONE: u8 = 1;
const SOME: u8 = 2;
const BOOL: u8 = 3;
const CHAR: u8 = 4;
const U64: u8 = 5;
const I64: u8 = 6;
const U128: u8 = 7;
const I128: u8 = 8;
const F32: u8 = 9;
const F64: u8 = 10;
// These have a count of four bytes.
const STR: u8 = 11;
const BYTES: u8 = 12;
const SEQ: u8 = 13;
const MAP: u8 = 14;

/// The state refused to be written or read. Nobody asks why.
#[derive(Debug, thiserror::Error)]
#[error("the state cannot be copied")]
pub(super) struct Refused;

impl ser::Error for Refused {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self
    }
}

impl de::Error for Refused {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self
    }
}

type Done = Result<(), Refused>;

#[derive(Default)]
pub(super) struct Tape(Vec<u8>);

impl Tape {
    /// Adds `value`, and returns where it starts.
    pub(super) fn write(&mut self, value: &impl Serialize) -> Option<usize> {
        let start = self.0.len();
        value.serialize(self).ok().map(|()| start)
    }

    pub(super) fn read<T: DeserializeOwned>(&self, start: usize) -> Option<T> {
        T::deserialize(&mut Reader(&self.0[start..])).ok()
    }

    /// Makes room for `count` values as large as those so far.
    pub(super) fn expect(&mut self, count: usize) {
        self.0.reserve(self.0.len() * count);
    }

    #[inline(always)]
    fn put<const N: usize>(&mut self, tag: u8, bytes: [u8; N]) {
        let mut both = [tag; 17];
        both[1..=N].copy_from_slice(&bytes);
        self.0.extend_from_slice(&both[..=N]);
    }

    #[inline]
    fn put_slice(&mut self, tag: u8, bytes: &[u8]) -> Done {
        self.put(tag, u32::try_from(bytes.len()).or(Err(Refused))?.to_ne_bytes());
        self.0.extend_from_slice(bytes);
        Ok(())
    }

    #[inline]
    fn open(&mut self, tag: u8) -> Result<Items<'_>, Refused> {
        self.put(tag, [0; 4]);
        Ok(Items { start: self.0.len(), count: 0, tape: self })
    }

    #[inline]
    fn variant(&mut self, name: &str) -> Result<&mut Self, Refused> {
        self.put(MAP, 1_u32.to_ne_bytes());
        self.put_slice(STR, name.as_bytes()).map(|()| self)
    }
}

macro_rules! write_plain {
    ($($method:ident($($value:tt: $rust:ty)?) => $tag:ident $bytes:expr;)*) => {$(
        #[inline]
        fn $method(self, $($value: $rust)?) -> Done {
            self.put($tag, $bytes);
            Ok(())
        }
    )*};
}

impl<'t> ser::Serializer for &'t mut Tape {
    type Ok = ();
    type Error = Refused;
    type SerializeSeq = Items<'t>;
    type SerializeTuple = Items<'t>;
    type SerializeTupleStruct = Items<'t>;
    type SerializeTupleVariant = Items<'t>;
    type SerializeMap = Items<'t>;
    type SerializeStruct = Items<'t>;
    type SerializeStructVariant = Items<'t>;

    write_plain! {
        serialize_unit() => UNIT [];
        serialize_unit_struct(_: &'static str) => UNIT [];
        serialize_none() => NONE [];
        serialize_bool(value: bool) => BOOL [value.into()];
        serialize_char(value: char) => CHAR u32::from(value).to_ne_bytes();
        serialize_u8(value: u8) => U64 u64::from(value).to_ne_bytes();
        serialize_u16(value: u16) => U64 u64::from(value).to_ne_bytes();
        serialize_u32(value: u32) => U64 u64::from(value).to_ne_bytes();
        serialize_u64(value: u64) => U64 value.to_ne_bytes();
        serialize_u128(value: u128) => U128 value.to_ne_bytes();
        serialize_i8(value: i8) => I64 i64::from(value).to_ne_bytes();
        serialize_i16(value: i16) => I64 i64::from(value).to_ne_bytes();
        serialize_i32(value: i32) => I64 i64::from(value).to_ne_bytes();
        serialize_i64(value: i64) => I64 value.to_ne_bytes();
        serialize_i128(value: i128) => I128 value.to_ne_bytes();
        serialize_f32(value: f32) => F32 value.to_ne_bytes();
        serialize_f64(value: f64) => F64 value.to_ne_bytes();
    }

    fn serialize_str(self, text: &str) -> Done {
        self.put_slice(STR, text.as_bytes())
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Done {
        self.put_slice(BYTES, bytes)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Done {
        self.put(SOME, []);
        value.serialize(self)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Done {
        value.serialize(self)
    }

    fn serialize_unit_variant(self, _: &str, _: u32, name: &str) -> Done {
        self.serialize_str(name)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        name: &str,
        value: &T,
    ) -> Done {
        value.serialize(self.variant(name)?)
    }

    #[inline]
    fn serialize_seq(self, _: Option<usize>) -> Result<Items<'t>, Refused> {
        self.open(SEQ)
    }

    #[inline]
    fn serialize_tuple(self, _: usize) -> Result<Items<'t>, Refused> {
        self.open(SEQ)
    }

    #[inline]
    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Items<'t>, Refused> {
        self.open(SEQ)
    }

    fn serialize_tuple_variant(self, _: &str, _: u32, name: &str, _: usize) -> Result<Items<'t>, Refused> {
        self.variant(name)?.open(SEQ)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Items<'t>, Refused> {
        self.open(MAP)
    }

    #[inline]
    fn serialize_struct(self, _: &str, _: usize) -> Result<Items<'t>, Refused> {
        self.open(MAP)
    }

    fn serialize_struct_variant(self, _: &str, _: u32, name: &str, _: usize) -> Result<Items<'t>, Refused> {
        self.variant(name)?.open(MAP)
    }
}

/// A sequence or a map that is being written. Its count goes just before `start`.
pub(super) struct Items<'t> {
    tape: &'t mut Tape,
    start: usize,
    count: u32,
}

/// Each trait's method writes an item, after its name if it has one.
macro_rules! write_items {
    ($($kind:ident::$method:ident($($name:ident)?) $({$($more:tt)*})?)*) => {$(
        impl ser::$kind for Items<'_> {
            type Ok = ();
            type Error = Refused;

            #[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, $($name: &'static str,)? item: &T) -> Done {
                $(self.tape.put_slice(STR, $name.as_bytes())?;)?
                self.count += 1;
                item.serialize(&mut *self.tape)
            }

            #[inline]
            fn end(self) -> Done {
                self.tape.0[self.start - 4..self.start].copy_from_slice(&self.count.to_ne_bytes());
                Ok(())
            }

            $($($more)*)?
        }
    )*};
}

write_items! {
    SerializeSeq::serialize_element()
    SerializeTuple::serialize_element()
    SerializeTupleStruct::serialize_field()
    SerializeTupleVariant::serialize_field()
    SerializeStruct::serialize_field(name)
    SerializeStructVariant::serialize_field(name)
    SerializeMap::serialize_value() {
        fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Done {
            key.serialize(&mut *self.tape)
        }
    }
}

/// What is left to read.
struct Reader<'t>(&'t [u8]);

impl<'t> Reader<'t> {
    #[inline(always)]
    fn take<const N: usize>(&mut self) -> Result<[u8; N], Refused> {
        let bytes;
        (bytes, self.0) = self.0.split_first_chunk().ok_or(Refused)?;
        Ok(*bytes)
    }

    /// Takes the next tag, if it is this one.
    #[inline(always)]
    fn takes(&mut self, tag: u8) -> bool {
        self.0.strip_prefix(&[tag]).map(|rest| self.0 = rest).is_some()
    }

    #[inline]
    fn slice(&mut self) -> Result<&'t [u8], Refused> {
        let length = u32::from_ne_bytes(self.take()?);
        self.0.split_off(..length as usize).ok_or(Refused)
    }

    fn text(&mut self) -> Result<&'t str, Refused> {
        str::from_utf8(self.slice()?).or(Err(Refused))
    }

    #[inline(always)]
    fn items<T>(
        &mut self,
        visit: impl FnOnce(&mut Counted<'_, 't>) -> Result<T, Refused>,
    ) -> Result<T, Refused> {
        let mut items = Counted { left: u32::from_ne_bytes(self.take()?), reader: self };
        let value = visit(&mut items)?;
        if items.left == 0 { Ok(value) } else { Err(Refused) }
    }
}

/// Spares the usual values the search for their tag.
macro_rules! read_expected {
    ($($method:ident($($hint:ty),*) => $tag:ident |$reader:ident, $visitor:ident| $read:expr;)*) => {$(
        #[inline(always)]
        fn $method<V: Visitor<'t>>(self, $(_: $hint,)* $visitor: V) -> Result<V::Value, Refused> {
            let $reader = self;
            if $reader.takes($tag) { $read } else { $reader.deserialize_any($visitor) }
        }
    )*};
}

impl<'t> de::Deserializer<'t> for &mut Reader<'t> {
    type Error = Refused;

    #[inline(never)]
    fn deserialize_any<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value, Refused> {
        match self.take::<1>()?[0] {
            UNIT => visitor.visit_unit(),
            NONE => visitor.visit_none(),
            SOME => visitor.visit_some(self),
            BOOL => visitor.visit_bool(self.take()? == [1]),
            CHAR => visitor.visit_char(char::from_u32(u32::from_ne_bytes(self.take()?)).ok_or(Refused)?),
            U64 => visitor.visit_u64(u64::from_ne_bytes(self.take()?)),
            I64 => visitor.visit_i64(i64::from_ne_bytes(self.take()?)),
            U128 => visitor.visit_u128(u128::from_ne_bytes(self.take()?)),
            I128 => visitor.visit_i128(i128::from_ne_bytes(self.take()?)),
            F32 => visitor.visit_f32(f32::from_ne_bytes(self.take()?)),
            F64 => visitor.visit_f64(f64::from_ne_bytes(self.take()?)),
            STR => visitor.visit_borrowed_str(self.text()?),
            BYTES => visitor.visit_borrowed_bytes(self.slice()?),
            SEQ => self.items(|items| visitor.visit_seq(items)),
            MAP => self.items(|items| visitor.visit_map(items)),
            _ => Err(Refused),
        }
    }

    read_expected! {
        deserialize_f32() => F32 |reader, visitor| visitor.visit_f32(f32::from_ne_bytes(reader.take()?));
        deserialize_f64() => F64 |reader, visitor| visitor.visit_f64(f64::from_ne_bytes(reader.take()?));
        deserialize_tuple(usize) => SEQ |reader, visitor| reader.items(|items| visitor.visit_seq(items));
        deserialize_tuple_struct(&'static str, usize) => SEQ |reader, visitor| reader.items(|items| visitor.visit_seq(items));
    }

    fn deserialize_newtype_struct<V: Visitor<'t>>(self, _: &str, visitor: V) -> Result<V::Value, Refused> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'t>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Refused> {
        match self.take::<1>()?[0] {
            STR => visitor.visit_enum(BorrowedStrDeserializer::new(self.text()?)),
            MAP => self.items(|items| visitor.visit_enum(MapAccessDeserializer::new(items))),
            _ => Err(Refused),
        }
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'t>>
        bool u8 u16 u32 u64 u128 i8 i16 i32 i64 i128 char str string bytes byte_buf option unit unit_struct seq map
        struct identifier ignored_any
    }
}

/// A sequence or a map that is being read.
struct Counted<'r, 't> {
    reader: &'r mut Reader<'t>,
    left: u32,
}

impl<'t> de::SeqAccess<'t> for Counted<'_, 't> {
    type Error = Refused;

    #[inline(always)]
    fn next_element_seed<S: DeserializeSeed<'t>>(&mut self, seed: S) -> Result<Option<S::Value>, Refused> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        self.left = left;
        seed.deserialize(&mut *self.reader).map(Some)
    }

    #[inline]
    fn size_hint(&self) -> Option<usize> {
        Some(self.left as usize)
    }
}

impl<'t> de::MapAccess<'t> for Counted<'_, 't> {
    type Error = Refused;

    fn next_key_seed<S: DeserializeSeed<'t>>(&mut self, seed: S) -> Result<Option<S::Value>, Refused> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<S: DeserializeSeed<'t>>(&mut self, seed: S) -> Result<S::Value, Refused> {
        seed.deserialize(&mut *self.reader)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use serde::{Deserialize, Serialize};

    use super::Tape;

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    enum Order {
        Rest,
        Follow(Option<Option<u8>>),
        Go(f32, i128),
        Say { text: String, mark: char },
    }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Either {
        Number(i16),
        Order(Order),
    }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(tag = "kind")]
    enum Tagged {
        Home { at: std::net::Ipv4Addr },
    }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Metres(f64);

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Plan {
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        skipped: Vec<u8>,
        orders: Vec<Order>,
        either: [Either; 3],
        costs: BTreeMap<(u8, bool), Metres>,
        #[serde(flatten)]
        tagged: Tagged,
        rest: (Option<()>, u128, std::ffi::CString),
    }

    #[test]
    fn every_shape_that_serde_has_comes_back() {
        let say = || Order::Say { text: "hé".into(), mark: '→' };
        let plan = Plan {
            skipped: Vec::new(),
            orders: vec![Order::Rest, Order::Follow(Some(None)), Order::Go(f32::INFINITY, i128::MIN), say()],
            either: [Either::Number(-3), Either::Order(Order::Rest), Either::Order(say())],
            costs: [((1, true), Metres(0.1))].into(),
            tagged: Tagged::Home { at: [10, 0, 0, 1].into() },
            rest: (Some(()), u128::MAX, c"bytes".into()),
        };
        let mut tape = Tape::default();
        let refusing = std::cell::RefCell::new(0);
        let _borrowed = refusing.borrow_mut();
        assert_eq!(tape.write(&(1, &refusing)), None);
        let start = tape.write(&plan).unwrap();
        assert_eq!(tape.read(start), Some(plan));
        assert_eq!(tape.read::<Order>(start), None);
    }
}
