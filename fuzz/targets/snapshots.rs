//! Fuzzes snapshots, which are read, restored and then ticked.
//!
//! The first byte picks the kind: `{` for JSON, 1 to 4 for that version of an arena snapshot, 5 for an engine's state
//! of version 2, and anything else for one of version 3. All but JSON get a correct checksum, since random input would
//! never pass that check.

#![no_main]

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use libfuzzer_sys::fuzz_target;
use serde_json::json;
use sortie::{Snapshot, Sources};
use sortie_arena::{Arena, Options};
use sortie_fuzz::{SQUAD, engine, play, squad};
use xxhash_rust::xxh3::xxh3_64;

fn restore(snapshot: serde_json::Result<Snapshot>) {
    let Ok(snapshot) = snapshot else { return };
    for mut engine in [engine(), squad(&SQUAD.replace("Parallel", "Race"))] {
        _ = engine.restore(&snapshot).map(|report| report.to_string());
        play(&mut engine, 3);
        serde_json::from_value::<Snapshot>(json!(engine.snapshot())).unwrap();
    }
}

fn resume(version: u8, body: &[u8]) {
    let header = [version.into(), body.len() as u64, xxh3_64(body)].map(u64::to_le_bytes);
    let Ok(snapshot) =
        sortie_arena::Snapshot::from_bytes(&[b"Sortie snapshot\n", header.as_flattened(), body].concat())
    else {
        return;
    };
    let Ok((mut arena, _)) = Arena::resume(&snapshot, &Sources::new(), &Options::default().with_threads(1))
    else {
        return;
    };
    (0..3).for_each(|_| arena.step());
}

fuzz_target!(|bytes: &[u8]| match bytes {
    [b'{', ..] => restore(serde_json::from_slice(bytes)),
    [version @ 1..=4, body @ ..] => resume(*version, body),
    [kind, state @ ..] => {
        let data = STANDARD.encode([state, &xxh3_64(state).to_le_bytes()].concat());
        let version = if *kind == 5 { 2 } else { 3 };
        restore(serde_json::from_value(json!({"version": version, "data": data})));
    }
    [] => {}
});
