//! Engine snapshots taken in mid-game.
//!
//! Beside each `NAME.json` is `NAME.txt`, which records how the unbroken game went on from that moment. The
//! agents' trees are in the `trees` folder next to them.

use std::collections::BTreeMap;

use sortie::{Engine, Manifest, Snapshot, Source, Sources, Value};

use crate::game::{Game, leaves};
use crate::{path, read};

const DT: f64 = 0.5;
const TICKS: usize = 30;

const FIRST_SAVES: [&str; 4] = [
    "release_1/saves/early",
    "release_1/saves/late",
    "release_1/saves/reloaded",
    "release_1/saves/reloaded_twice",
];

const SECOND_SAVES: [&str; 5] = [
    // These two have every built-in node, the game's own nodes, lists, subtrees and overrides.
    "release_2/saves/early",
    "release_2/saves/late",
    // This has shared vars and claims in three groups, intervals, and waiting events.
    "release_2/saves/groups",
    // This was saved after two reloads, with halts and clean-ups still to come.
    "release_2/saves/reloaded",
    // This has a running task for each state type in `states.rs`.
    "release_2/saves/states",
];

/// These go on from the second release's saves of the same names. They add three agents on `picker`, with their own
/// overrides, entities and an event that the tree declares.
const THIRD_SAVES: [&str; 2] = ["release_3/saves/late", "release_3/saves/groups"];

fn all_saves() -> impl Iterator<Item = &'static str> {
    FIRST_SAVES.into_iter().chain(SECOND_SAVES).chain(THIRD_SAVES)
}

fn show(value: Value) -> String {
    match value {
        Value::Bool(value) => value.to_string(),
        Value::Number(value) => value.to_string(),
        Value::Vector(value) => format!("{value:?}"),
        Value::Symbol(value) => value.as_str().to_owned(),
        Value::Entity(value) => format!("{value:?}"),
        _ => unreachable!("the stored trees have no other type"),
    }
}

/// Returns a line for each tick of each agent: its result, its commands, and the vars that have changed.
fn play(engine: &mut Engine<Game>, ticks: usize) -> Vec<String> {
    let (mut lines, mut known) = (Vec::new(), BTreeMap::new());
    let mut agents: Vec<_> = engine.agents().collect();
    agents.sort();
    for tick in 0..ticks {
        for (number, &agent) in agents.iter().enumerate() {
            let status = engine.tick(agent, (), &(), DT).unwrap();
            let mut words: Vec<_> = engine.take_commands().map(|(_, command)| command).collect();
            let values = engine.vars(agent).into_iter().map(|(name, value)| (name, show(value)));
            let lists = engine.lists(agent).into_iter().map(|(name, items)| {
                (name, format!("[{}]", Vec::from_iter(items.into_iter().map(show)).join(" ")))
            });
            for (name, text) in BTreeMap::from_iter(values.chain(lists)) {
                if known.insert((agent, name.clone()), text.clone()).as_ref() != Some(&text) {
                    words.push(format!("{name}={text}"));
                }
            }
            lines.push(format!("tick {tick}, agent {number}, {status:?}: {}", words.join(", ")));
        }
    }
    lines
}

/// Adds an agent before it plays, which shows that the seed and the free ids were saved too.
fn go_on(engine: &mut Engine<Game>) -> Vec<String> {
    engine.spawn("chance").unwrap();
    play(engine, TICKS)
}

fn open(save: &str) -> Snapshot {
    serde_json::from_slice(&read(&format!("{save}.json"))).unwrap()
}

fn recorded(save: &str) -> String {
    String::from_utf8(read(&format!("{save}.txt"))).unwrap()
}

/// Restores `snapshot` in an engine that has loaded `trees`, and asserts that nothing is lost.
fn restored(save: &str, snapshot: &Snapshot, trees: &Sources) -> Engine<Game> {
    let mut engine = Engine::new(leaves());
    assert!(!engine.load(trees).problems.has_errors(), "{save}");
    let report = engine.restore(snapshot).unwrap();
    assert!(report.losses.is_empty() && report.restarted == 0, "{save}: {report}");
    assert!(!report.problems.has_errors(), "{save}: {report}");
    engine
}

fn assert_goes_on(save: &str, snapshot: &Snapshot, trees: &Sources, expected: &str) {
    let lines = go_on(&mut restored(save, snapshot, trees));
    for (line, expected) in lines.iter().zip(expected.lines()) {
        assert_eq!(line, expected, "after {save}");
    }
    assert_eq!(lines.len(), expected.lines().count(), "after {save}");
}

#[test]
fn saves_in_json_go_on_as_they_did() {
    for save in all_saves() {
        assert_goes_on(save, &open(save), &Sources::new(), &recorded(save));
    }
}

/// Postcard stores no names, so the order of fields and of variants is part of the format.
#[test]
fn saves_in_postcard_go_on_as_they_did() {
    for save in FIRST_SAVES.into_iter().chain(["release_2/saves/groups"]).chain(THIRD_SAVES) {
        let snapshot = postcard::from_bytes(&read(&format!("{save}.postcard"))).unwrap();
        assert_goes_on(save, &snapshot, &Sources::new(), &recorded(save));
    }
}

/// The edit changes no node, but it makes the restore match the saved nodes to new ones.
#[test]
fn saves_go_on_as_they_did_after_a_patch() {
    for save in all_saves() {
        let snapshot = open(save);
        let patch = |tree: &Source| Source::new(tree.name(), format!("// Patched.\n{}", tree.text()));
        assert_goes_on(save, &snapshot, &snapshot.trees().trees().map(patch).collect(), &recorded(save));
    }
}

#[test]
fn old_saves_can_be_saved_again() {
    for save in all_saves() {
        let snapshot = open(save);
        for again in [restored(save, &snapshot, &Sources::new()).snapshot(), snapshot] {
            let again = serde_json::from_str(&serde_json::to_string(&again).unwrap()).unwrap();
            assert_goes_on(save, &again, &Sources::new(), &recorded(save));
        }
    }
}

/// Every entity in these saves has an id from 7000 to 7099.
#[test]
fn entities_in_saves_are_mapped() {
    for save in SECOND_SAVES.into_iter().chain(THIRD_SAVES) {
        let mut snapshot = open(save);
        snapshot.map_entities(|id| id + 2000);
        let expected = recorded(save);
        assert!(expected.contains("Some(70"), "{save} shows no entity");
        assert_goes_on(save, &snapshot, &Sources::new(), &expected.replace("Some(70", "Some(90"));
    }
}

/// The agent on `queue` has taken the first event. Two are waiting, and the last has not arrived yet.
#[test]
fn waiting_events_of_one_kind_keep_their_order() {
    let save = "release_2/saves/queue";
    let lines = play(&mut restored(save, &open(save), &Sources::new()), TICKS);
    let said = lines.iter().filter_map(|line| line.split_once("says ")?.1.split(',').next());
    assert_eq!(Vec::from_iter(said), ["one", "two", "three", "four"]);
}

fn stored_manifest(release: &str) -> Manifest {
    let folder = path(&format!("{release}/saves/trees"));
    let manifest = Manifest::from_ron(&Source::from_file("nodes", folder.join("nodes.ron"))).unwrap();
    let problems = sortie::check(&Sources::read(folder).unwrap().trees().cloned().collect(), &manifest);
    assert!(!problems.has_errors(), "{problems}");
    manifest
}

#[test]
fn manifest_of_version_1_says_what_the_game_declares() {
    let stored = stored_manifest("release_1");
    for name in ["Work", "Bell", "Say"] {
        assert_eq!(stored.get(name).unwrap(), leaves().manifest().get(name).unwrap());
    }
}

#[test]
fn manifest_of_version_2_says_what_the_game_declares() {
    assert_eq!(&stored_manifest("release_2"), leaves().manifest());
}
