//! Tests files with a correct checksum but invalid contents.

use serde_json::{Value, json};
use sortie::Sources;
use sortie_arena::{Arena, Options, Scenario, Snapshot, SnapshotError};
use xxhash_rust::xxh3::xxh3_64;

/// A scenario that fills most of the world's lists.
const BUSY: &str = r#"Scenario(
    ships: [
        Ship(name: "home", team: "blue", class: "carrier", at: (-600, 0, 0)),
        Ship(name: "flag", team: "red", class: "mothership", tree: "courier", at: (900, 0, 0)),
        Ship(name: "late", team: "red", class: "fighter", tree: "fighter", at: (0, 500, 0), appears: 4.1),
        Ship(team: "blue", class: "fighter", tree: "fighter", at: (-500, 200, 0), fuel: 0.05),
    ],
    squadrons: [
        Squadron(team: "blue", class: "fighter", tree: "interceptor", at: (-300, 0, 0), flight_size: 2),
        Squadron(team: "red", class: "fighter", tree: "fighter", at: (200, 0, 0), flight_size: 2),
        Squadron(name: "far", team: "red", class: "fighter", tree: "fighter", at: (0, 5000, 0), flights: 2, flight_size: 2),
    ],
    asteroids: [Asteroid(at: (0, -100, 0), radius: 20)],
    wings: [Wing(name: "inner", members: ["far"]), Wing(name: "all", members: ["flag", "inner"], route: [(0, 0, 0), (9, 9, 9)])],
    script: [Cue(after: 4.1, ship: "late", fuel: 0.5, goal: (1, 1, 1)), Cue(after: 4.1, ship: "all", stance: Passive),
             Cue(after: 0, ship: "home", mission: "all"), Cue(after: 4.1, ship: "home", mission: "far")],
)"#;

fn busy_state() -> Value {
    let files = sortie_trees::sources().with("busy", BUSY);
    let scenario = Scenario::read(files.get("busy").unwrap()).unwrap();
    let mut arena = Arena::new(&scenario, &files, &Options::default()).unwrap();
    (0..80).for_each(|_| arena.step());
    assert!(!arena.projectiles().is_empty());
    serde_json::to_value(arena.snapshot().contents()).unwrap()
}

/// Puts a body behind the header of a file of version 4.
fn add_header(body: &[u8]) -> Vec<u8> {
    let words = [4, body.len() as u64, xxh3_64(body)].map(u64::to_le_bytes);
    [b"Sortie snapshot\n", words.as_flattened(), body].concat()
}

fn encode_and_decode(state: &Value) -> Result<Snapshot, SnapshotError> {
    Snapshot::from_bytes(&add_header(&rmp_serde::to_vec_named(state).unwrap()))
}

/// Collects a JSON pointer to each number and list.
fn places(value: &Value, path: &str, found: &mut Vec<String>) {
    if value.is_number() || value.is_array() {
        found.push(path.to_owned());
    }
    match value {
        Value::Array(items) => {
            items
                .iter()
                .enumerate()
                .for_each(|(index, item)| places(item, &format!("{path}/{index}"), found));
        }
        Value::Object(fields) => {
            fields.iter().for_each(|(name, field)| places(field, &format!("{path}/{name}"), found));
        }
        _ => {}
    }
}

#[test]
fn any_extreme_number_or_list_is_refused_or_runs_without_a_panic() {
    let (mut state, mut all) = (busy_state(), Vec::new());
    places(&state["world"], "/world", &mut all);
    // Paths that differ only in their indices are alike, so one of them is enough.
    let sort = |path: &String| path.replace(|c: char| c.is_ascii_digit(), "");
    all.sort_by_cached_key(|path| (sort(path), xxh3_64(path.as_bytes())));
    all.dedup_by_key(|path| sort(path));

    let (mut arena, _) =
        Arena::resume(&encode_and_decode(&state).unwrap(), &Sources::new(), &Options::default()).unwrap();
    let (mut refused, mut flown) = (0, 0);
    for path in all {
        let original = state.pointer(&path).unwrap().clone();
        let extremes = match &original {
            Value::Array(items) => vec![json!([]), Value::Array([items.clone(), items.clone()].concat())],
            number if number.is_f64() => vec![json!(-1.0), json!(0.0), json!(1e300)],
            _ => vec![json!(0), json!(u32::MAX), json!(u64::MAX)],
        };
        for value in extremes {
            *state.pointer_mut(&path).unwrap() = value;
            match encode_and_decode(&state) {
                Ok(snapshot) if arena.restore(&snapshot).is_err() => refused += 1,
                Ok(_) => {
                    (0..4).for_each(|_| arena.step());
                    flown += 1;
                }
                Err(SnapshotError::Damaged(_)) => refused += 1,
                Err(other) => panic!("{path}: {other}"),
            }
        }
        *state.pointer_mut(&path).unwrap() = original;
    }
    assert!(refused > 100 && flown > 100, "{refused} refused, {flown} flown");
}

#[test]
fn invalid_data_is_refused_with_its_location() {
    let mut state = busy_state();
    state["world"]["bodies"][2]["class"] = json!(99);
    assert_eq!(
        encode_and_decode(&state).unwrap_err().to_string(),
        "the snapshot is damaged: body 2: its class is missing"
    );
}

#[test]
fn a_ship_whose_agent_is_not_in_the_file_is_refused() {
    let mut state = busy_state();
    state["world"]["bodies"][2]["agent"]["index"] = json!(99);
    let error =
        Arena::resume(&encode_and_decode(&state).unwrap(), &Sources::new(), &Options::default()).unwrap_err();
    assert_eq!(error.to_string(), "the snapshot is damaged: a ship's agent is missing");
}

#[test]
fn endless_lists_and_nesting_are_refused() {
    let four_billion_bodies = b"\x81\xa5world\x81\xa6bodies\xdd\xff\xff\xff\xff".to_vec();
    let deep = [&b"\x81\xa1x"[..], &[0x91; 1_000_000]].concat();
    for body in [four_billion_bodies, deep] {
        assert!(matches!(Snapshot::from_bytes(&add_header(&body)), Err(SnapshotError::Damaged(_))));
    }
}
