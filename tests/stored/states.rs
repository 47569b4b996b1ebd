//! Tasks whose states have many serde shapes. Each reports its state four seconds into the game.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use sortie::{Context, Leaf, Leaves, Status, Symbol, Task, Value};

use crate::game::Game;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Id(u64);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Pair(i8, String);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Marker;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Record {
    owner_id: Id,
    pair: Pair,
    marker: Marker,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    left_out: Option<u8>,
    next: Option<Box<Record>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Phase {
    #[default]
    Resting,
    Counting(u32),
    Between(i32, i32),
    Walking {
        to: [i16; 2],
        running: bool,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind")]
enum InternallyTagged {
    Hold,
    Move { x: f64, steps: u32 },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", content = "with")]
enum AdjacentlyTagged {
    Hold,
    Move(f32, u32),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
enum Untagged {
    Count(u32),
    Name(String),
    Path(Vec<u32>),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Flattened {
    level: u8,
    #[serde(flatten)]
    scores: BTreeMap<String, i32>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Hunt {
    prey: Option<Value>,
    pack: Vec<Value>,
    dens: BTreeMap<String, (Value, u8)>,
    /// Neither this number nor the text below is an entity, so neither is mapped.
    count: u64,
    note: String,
}

fn entity(id: u64) -> Value {
    Value::Entity(Some(id))
}

/// Declares a task for each `Name: State = first value`, and `add_tasks` to register them.
macro_rules! tasks {
    ($($name:ident: $state:ty = $first:expr;)*) => {
        $(
            #[derive(Leaf)]
            struct $name;

            impl Task<Game> for $name {
                type State = $state;

                fn start(&self, cx: &mut Context<Game>) -> $state {
                    cx.command(format!("{} starts", stringify!($name)));
                    $first
                }

                fn tick(&self, state: &mut $state, cx: &mut Context<Game>) -> Status {
                    if cx.time() == 4.0 {
                        cx.command(format!("{} holds {state:?}", stringify!($name)));
                    }
                    Status::Running
                }
            }
        )*

        pub(crate) fn add_tasks(leaves: Leaves<Game>) -> Leaves<Game> {
            leaves$(.task::<$name>())*
        }
    };
}

tasks! {
    KeepNewtype: Id = Id(7);
    KeepStruct: Record = Record {
        owner_id: Id(u64::MAX),
        pair: Pair(-3, "three".into()),
        next: Some(Box::new(Record { left_out: Some(1), ..Record::default() })),
        ..Record::default()
    };
    KeepVariant: Phase = Phase::Counting(4);
    KeepEnums: Vec<Phase> =
        vec![Phase::Resting, Phase::Between(-1, 1), Phase::Walking { to: [3, -4], running: true }];
    KeepTagged: (Vec<InternallyTagged>, Vec<AdjacentlyTagged>) = (
        vec![InternallyTagged::Hold, InternallyTagged::Move { x: 0.1, steps: 2 }],
        vec![AdjacentlyTagged::Hold, AdjacentlyTagged::Move(0.1, 2)],
    );
    KeepUntagged: Vec<Untagged> =
        vec![Untagged::Count(7), Untagged::Name("seven".into()), Untagged::Path(vec![7])];
    KeepFlattened: Flattened = Flattened { level: 2, scores: [("red".into(), -5)].into() };
    KeepOptions: [Option<Option<bool>>; 3] = [None, Some(None), Some(Some(false))];
    KeepResults: Vec<Result<(), String>> = vec![Ok(()), Err("blocked".into())];
    KeepMaps: (BTreeMap<(i8, i8), char>, BTreeMap<Phase, u8>, BTreeSet<u16>) =
        ([((0, -1), '#'), ((2, 2), '\'')].into(), [(Phase::Counting(1), 9)].into(), [3, 500].into());
    KeepFloats: ([f64; 7], [f32; 3]) = (
        [0.1 + 0.2, -0.0, 1e-300, 3.0, f64::MAX, f64::NEG_INFINITY, f64::NAN],
        [0.7, f32::MIN_POSITIVE, f32::INFINITY],
    );
    KeepIntegers: (u64, i64, Vec<u8>, Duration) =
        (u64::MAX - 1, i64::MIN, vec![0, 255], Duration::new(3, 500));
    KeepText: String = "a \"quote\", a \\, a\nline, // no comment, é and 🐺".into();
    KeepValues: Vec<Value> = vec![
        Value::Bool(true),
        Value::Number(2.5),
        Value::Vector([1.0, -0.1, 3.0]),
        Value::Symbol(Symbol::new("calm").unwrap()),
        Value::Entity(None),
        entity(7001),
    ];
    KeepEntities: Hunt = Hunt {
        prey: Some(entity(7002)),
        pack: vec![entity(7003), entity(7004)],
        dens: [("north".into(), (entity(7005), 2))].into(),
        count: 7006,
        note: "Entity(Some(6007))".into(),
    };
}
