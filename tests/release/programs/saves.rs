//! A game's saves, and how the game went on from each. `main` made them, with the release.

use std::collections::BTreeMap;
use std::fs;

use serde::{Deserialize, Serialize};
use sortie::{
    Action, Condition, Context, Engine, Host, Input, Leaf, Leaves, Manifest, Snapshot, Source, Sources,
    Status, Symbol, Task, TreeCall, Value, Var,
};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../saves");
const DT: f64 = 0.5;
const TICKS: usize = 30;
const SAVES: [&str; 4] = ["early", "late", "reloaded", "reloaded_twice"];

struct Game;

impl Host for Game {
    type Agent<'a> = ();
    type World<'w> = ();
    type Command = String;
}

/// Takes some ticks, and tells of each.
#[derive(Leaf)]
#[leaf(group = "Jobs")]
struct Work {
    job: String,
    #[setting(default = 3, min = 1, unit = "ticks")]
    ticks: u32,
    #[setting(default = false)]
    fails: bool,
    /// Counts the halts.
    halts: Option<Var<f64>>,
}

#[derive(Default, Serialize, Deserialize)]
struct Progress {
    done: u32,
    luck: Option<u8>,
}

impl Task<Game> for Work {
    type State = Progress;

    fn start(&self, cx: &mut Context<Game>) -> Progress {
        Progress { luck: Some((cx.random() * 100.0) as u8), ..Progress::default() }
    }

    fn tick(&self, progress: &mut Progress, cx: &mut Context<Game>) -> Status {
        progress.done += 1;
        cx.command(format!("{} {}/{} luck {}", self.job, progress.done, self.ticks, progress.luck.unwrap()));
        if progress.done < self.ticks { Status::Running } else { Status::from(!self.fails) }
    }

    fn halt(&self, progress: &mut Progress, cx: &mut Context<Game>) {
        cx.command(format!("{} halted at {}/{}", self.job, progress.done, self.ticks));
        if let Some(halts) = self.halts {
            cx.set(halts, cx.get(halts) + 1.0);
        }
    }
}

/// Holds for the last second of every so many.
#[derive(Leaf)]
struct Bell {
    #[setting(default = 7, above = 1, max = 60, unit = "s")]
    every: Input<f64>,
}

impl Condition<Game> for Bell {
    fn check(&self, cx: &Context<Game>) -> bool {
        cx.time() % cx.get(self.every) >= cx.get(self.every) - 1.0
    }
}

/// Says a word.
#[derive(Leaf)]
struct Say {
    word: Input<Symbol>,
}

impl Action<Game> for Say {
    fn act(&self, cx: &mut Context<Game>) -> bool {
        cx.command(format!("says {}", cx.get(self.word).as_str()));
        true
    }
}

fn leaves() -> Leaves<Game> {
    Leaves::new().task::<Work>().condition::<Bell>().action::<Say>()
}

fn trees() -> Sources {
    Sources::read(format!("{FOLDER}/trees")).unwrap().trees().cloned().collect()
}

fn show(value: Value) -> String {
    match value {
        Value::Bool(value) => value.to_string(),
        Value::Number(value) => value.to_string(),
        Value::Vector(value) => format!("{value:?}"),
        Value::Symbol(value) => value.as_str().to_owned(),
        Value::Entity(value) => format!("{value:?}"),
        _ => unreachable!("the release has no other type"),
    }
}

/// A line for each agent's tick: its result, its commands and the vars that differ from its last.
fn play(engine: &mut Engine<Game>, ticks: usize) -> Vec<String> {
    let (mut lines, mut known) = (Vec::new(), BTreeMap::new());
    let mut agents: Vec<_> = engine.agents().collect();
    agents.sort();
    for tick in 0..ticks {
        for (number, &agent) in agents.iter().enumerate() {
            let status = engine.tick(agent, (), &(), DT).unwrap();
            let mut words: Vec<_> = engine.take_commands().map(|(_, command)| command).collect();
            for (name, value) in BTreeMap::from_iter(engine.vars(agent)) {
                if known.insert((agent, name.clone()), value) != Some(value) {
                    words.push(format!("{name}={}", show(value)));
                }
            }
            lines.push(format!("tick {tick}, agent {number}, {status:?}: {}", words.join(", ")));
        }
    }
    lines
}

/// The newcomer shows that the seed and the free ids were saved too.
fn go_on(engine: &mut Engine<Game>) -> Vec<String> {
    engine.spawn("chance").unwrap();
    play(engine, TICKS)
}

/// Plays up to the moment of a save.
fn play_until(save: &str) -> Engine<Game> {
    let mut engine = Engine::new(leaves()).with_seed(11);
    let report = engine.load(&trees());
    assert!(!report.problems.has_errors(), "{report}");
    let gone = engine.spawn("timers").unwrap();
    for tree in ["timers", "loops", "parallel", "chance", "chance", "vars", "calls"] {
        let agent = engine.spawn(tree).unwrap();
        if tree == "vars" {
            engine.set_var(agent, "seen", Some(u64::MAX - 1)).unwrap();
        }
    }
    engine.spawn(TreeCall::new("calls").with("pace", 5).with("job", "haul")).unwrap();
    engine.despawn(gone, (), &());
    play(&mut engine, if save == "late" { 17 } else { 5 });
    let mut edit = |name: &str, from: &str, to: &str| {
        let text = engine.trees().get(name).unwrap().text().replace(from, to);
        let report = engine.load(&engine.trees().clone().with(name, text));
        assert!(report.halted > 0 && !report.problems.has_errors(), "{report}");
    };
    if save.starts_with("reloaded") {
        edit("parallel", r#"Work(job: "slow", ticks: 9, halts: Var("halts"))"#, "Wait(seconds: 2)");
        edit(
            "parts/errand",
            r#"Work(job: Param("job"), ticks: Param("ticks"), halts: Var("halts"))"#,
            "Wait",
        );
    }
    if save == "reloaded_twice" {
        edit("parallel", r#"Work(job: "steady", ticks: 7)"#, "Idle");
    }
    engine
}

fn main() {
    let write = |name: String, bytes: &[u8]| fs::write(format!("{FOLDER}/{name}"), bytes).unwrap();
    write("trees/nodes.ron".into(), leaves().manifest().to_ron().as_bytes());
    for save in SAVES {
        let mut engine = play_until(save);
        let snapshot = engine.snapshot();
        write(format!("{save}.json"), &serde_json::to_vec(&snapshot).unwrap());
        write(format!("{save}.postcard"), postcard::to_slice(&snapshot, &mut [0; 1 << 16]).unwrap());
        write(format!("{save}.txt"), (go_on(&mut engine).join("\n") + "\n").as_bytes());
    }
}

fn read(name: &str) -> Vec<u8> {
    fs::read(format!("{FOLDER}/{name}")).unwrap()
}

fn assert_goes_on(save: &str, mut engine: Engine<Game>) {
    let expected = String::from_utf8(read(&format!("{save}.txt"))).unwrap();
    let lines = go_on(&mut engine);
    for (line, expected) in lines.iter().zip(expected.lines()) {
        assert_eq!(line, expected, "after the save `{save}`");
    }
    assert_eq!(lines.len(), expected.lines().count());
}

fn restored(snapshot: Snapshot) -> Engine<Game> {
    let mut engine = Engine::new(leaves());
    let report = engine.restore(&snapshot).unwrap();
    assert!(report.restarted == 0 && !report.problems.has_errors(), "{report}");
    engine
}

#[test]
fn stored_trees_play_as_they_did() {
    for save in SAVES {
        assert_goes_on(save, play_until(save));
    }
}

#[test]
fn saves_in_json_go_on_as_they_did() {
    for save in SAVES {
        assert_goes_on(save, restored(serde_json::from_slice(&read(&format!("{save}.json"))).unwrap()));
    }
}

/// Postcard stores no names, so the order of fields and of variants is part of the format.
#[test]
fn saves_in_a_format_without_names_go_on_as_they_did() {
    for save in SAVES {
        assert_goes_on(save, restored(postcard::from_bytes(&read(&format!("{save}.postcard"))).unwrap()));
    }
}

#[test]
fn an_old_save_can_be_saved_again() {
    for save in SAVES {
        let engine = restored(serde_json::from_slice(&read(&format!("{save}.json"))).unwrap());
        let again = serde_json::to_vec(&engine.snapshot()).unwrap();
        assert_goes_on(save, restored(serde_json::from_slice(&again).unwrap()));
    }
}

#[test]
fn a_stored_manifest_says_what_the_game_declares() {
    let stored = Manifest::from_ron(&Source::from_bytes("nodes", read("trees/nodes.ron"))).unwrap();
    for name in ["Work", "Bell", "Say"] {
        assert_eq!(stored.get(name).unwrap(), leaves().manifest().get(name).unwrap());
    }
    assert!(!sortie::check(&trees(), &stored).has_errors());
}
