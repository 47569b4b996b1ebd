use serde::{Deserialize, Serialize};

use super::{SEQ, SOME, decode, map_entities};
use crate::{EntityId, Value};

fn encode<T: Serialize + serde::de::DeserializeOwned>(value: &T) -> Result<Vec<u8>, super::Error> {
    super::encode(value).map(|bytes| bytes.0.to_vec())
}

#[test]
fn the_bytes_never_change() {
    #[derive(Serialize, Deserialize)]
    enum Order {
        Go { to: (i16, f32), with: Option<EntityId> },
    }
    let bytes = encode(&Order::Go { to: (-2, 1.0), with: Some(EntityId(7)) }).unwrap();
    let expected = b"\x15\x01\0\0\0\x12\x02\0\0\0Go\x15\x02\0\0\0\x12\x02\0\0\0to\x14\x02\0\0\0\x0b\xfe\xff\x0f\0\0\x80\x3f\
        \x12\x04\0\0\0with\x02\x11\x07\0\0\0\0\0\0\0";
    assert_eq!(bytes, expected);
}

#[test]
fn only_entities_are_mapped() {
    let state = |scale: u64| {
        (
            "\x11 text".to_owned(),
            17_u8,
            Some(3_u64),
            EntityId(4 * scale),
            Value::Entity(Some(5 * scale)),
            6_u64,
        )
    };
    let mut bytes = encode(&state(1)).unwrap();
    map_entities(&mut bytes, &mut |id| id * 100);
    assert_eq!(bytes, encode(&state(100)).unwrap());
}

#[test]
fn damaged_bytes_are_refused() {
    let whole = encode(&(vec![Some(1.5)], "text".to_owned())).unwrap();
    for length in 0..whole.len() {
        map_entities(&mut whole.clone()[..length], &mut |id| id);
        assert!(decode::<serde_json::Value>(&whole[..length]).is_err());
    }
    assert!(decode::<serde_json::Value>(&[SOME; 1_000_000]).is_err());
    assert!(decode::<serde_json::Value>(&[SEQ, 1, 0, 0, 0].repeat(100_000)).is_err());
    assert!(decode::<Vec<()>>(&[SEQ, 255, 255, 255, 255]).is_err());
}
