//! The stored form of a node's state: any serde value, exactly.
//!
//! The format is our own, because no maintained format does all that a state needs. It must be self-describing, or
//! untagged enums, flattened structs and types changed by a game update could not be read. It must tell `Some(None)`
//! from `None`, and keep every bit of a float. And it must mark entities, so that they can be mapped without knowing
//! the state's type.
//!
//! Each value is a tag byte and a payload, with numbers least significant byte first. As in JSON, a struct is a
//! map, a newtype is what it wraps, and a variant is its name or a map of one entry. Snapshots hold these bytes, so
//! the tags may never change.

mod reader;
#[cfg(test)]
mod tests;
mod writer;

use std::fmt;
use std::mem::discriminant;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize, de, ser};
use smallvec::SmallVec;

use self::reader::Reader;
use self::writer::Writer;

const UNIT: u8 = 0;
const NONE: u8 = 1;
/// A value follows.
const SOME: u8 = 2;
const BOOL: u8 = 3;
const CHAR: u8 = 4;
const U8: u8 = 5;
const U16: u8 = 6;
const U32: u8 = 7;
const U64: u8 = 8;
const U128: u8 = 9;
const I8: u8 = 10;
const I16: u8 = 11;
const I32: u8 = 12;
const I64: u8 = 13;
const I128: u8 = 14;
const F32: u8 = 15;
const F64: u8 = 16;
/// A `u64` that is the id of an entity.
const ENTITY: u8 = 17;
// The last four tags are followed by a `u32` count of bytes, items or entries.
const STR: u8 = 18;
const BYTES: u8 = 19;
const SEQ: u8 = 20;
const MAP: u8 = 21;

/// How deep a value may nest, so that reading a forged one cannot overflow the stack.
const MAX_DEPTH: usize = 512;

/// An encoded value. Most states fit without an allocation.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Bytes(pub(super) SmallVec<[u8; 24]>);

impl Serialize for Bytes {
    fn serialize<S: ser::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: de::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <&[u8]>::deserialize(deserializer).map(|bytes| Self(SmallVec::from_slice(bytes)))
    }
}

/// Why a value cannot be written or read.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Error(pub(super) String);

impl Error {
    fn too_deep() -> Self {
        Self(format!("it nests more than {MAX_DEPTH} deep"))
    }
}

impl ser::Error for Error {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self(message.to_string())
    }
}

impl de::Error for Error {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self(message.to_string())
    }
}

/// Encodes `value`, and checks that it decodes to the same value. Serde cannot read back all that it can write: for
/// example, two variants of an untagged enum may look alike. Serde does not say which untagged variant it writes, so
/// variants with the very same contents are told apart only if the enum is the whole of `value`.
pub(super) fn encode<T: Serialize + DeserializeOwned>(value: &T) -> Result<Bytes, Error> {
    let written = Writer::of(value, Some(0))?;
    let copy: T =
        decode(&written.bytes).map_err(|cause| Error(format!("it could not be read back: {cause}")))?;
    if discriminant(&copy) != discriminant(value)
        || Writer::of(&copy, Some(0))?.fingerprint != written.fingerprint
    {
        return Err(Error("it would be read back as another value".to_owned()));
    }
    Ok(Bytes(written.bytes))
}

/// Encodes a value of one of the engine's own types, which are known to come back.
pub(super) fn encode_unchecked(value: &impl Serialize) -> Result<Bytes, Error> {
    Writer::of(value, None).map(|written| Bytes(written.bytes))
}

pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Error> {
    T::deserialize(&mut Reader::new(bytes))
}

/// Replaces the id of each entity. Stops at damaged bytes, which decoding will report later.
pub(super) fn map_entities(mut bytes: &mut [u8], map: &mut impl FnMut(u64) -> u64) {
    while let Some((&mut tag, rest)) = bytes.split_first_mut() {
        let length = match tag {
            UNIT | NONE | SOME => 0,
            BOOL | U8 | I8 => 1,
            U16 | I16 => 2,
            CHAR | U32 | I32 | F32 | SEQ | MAP => 4,
            U64 | I64 | F64 | ENTITY => 8,
            U128 | I128 => 16,
            STR | BYTES if let Some(count) = rest.first_chunk() => {
                (u32::from_le_bytes(*count) as usize).saturating_add(4)
            }
            _ => return,
        };
        let Some((payload, rest)) = rest.split_at_mut_checked(length) else { return };
        if let (ENTITY, Some(id)) = (tag, payload.first_chunk_mut()) {
            *id = map(u64::from_le_bytes(*id)).to_le_bytes();
        }
        bytes = rest;
    }
}
