//! Measures snapshots, observing and reloads. Each is timed alternately with its baseline, and the medians are
//! reported.

use std::fmt::Write;
use std::time::{Duration, Instant};

use sortie::{Sources, TreeCall};

use crate::world::ours::{Sortie, engine, sources};
use crate::world::{Case, Contender};
use crate::{AGENTS, Row, is_wanted};

const SAMPLES: usize = 41;

type Measure = fn(&'static str) -> Row;

pub(crate) fn rows() -> Vec<Row> {
    let all: [(&str, Measure); 7] = [
        ("snapshot", |case| against_a_tick(case, colony(None, 0), roll_back)),
        ("snapshot_1000", |case| against_a_tick(case, colony(None, 1000), roll_back)),
        ("rollback_path", |case| against_a_tick(case, colony(Some("traveller"), 0), roll_back)),
        ("save_and_load", |case| against_a_tick(case, colony(None, 0), save_and_load)),
        ("observed", |case| against_a_tick(case, colony(None, 0), observed)),
        ("observed_single", |case| {
            against_a_tick(case, Sortie { is_crowd: false, ..colony(None, 0) }, observed)
        }),
        ("reload_1000", reload),
    ];
    all.into_iter().filter(|(case, _)| is_wanted(case)).map(|(case, measure)| measure(case)).collect()
}

fn row(case: &'static str, contender: &'static str, mut sample: impl FnMut() -> [Duration; 2]) -> Row {
    let mut samples: Vec<[Duration; 2]> = (0..SAMPLES).map(|_| sample()).collect();
    let [ns, baseline_ns] = [0, 1].map(|side| {
        samples.sort_by_key(|sample| sample[side]);
        samples[SAMPLES / 2][side].as_nanos() as f64 / AGENTS as f64
    });
    Row { case, contender, agents: AGENTS, ns, baseline_ns, bytes: None, checksum: None }
}

fn against_a_tick(case: &'static str, mut colony: Sortie, work: fn(&mut Sortie) -> Duration) -> Row {
    colony.warm_up();
    row(case, if colony.is_crowd { "crowd" } else { "single" }, || {
        // The first tick after other work finds the caches cold.
        let tick = [(); 3].map(|()| colony.frame())[2];
        [work(&mut colony), tick]
    })
}

/// Returns the colony's trees, plus `copies` copies of the guard's tree.
fn trees(copies: usize) -> Sources {
    let own = sources();
    let guard = own.get("guard").expect("the guard tree exists").text().to_owned();
    (0..copies).fold(own, |all, nth| all.with(format!("copy{nth}"), guard.as_str()))
}

fn colony(outer: Option<&str>, unused_trees: usize) -> Sortie {
    let mut engine = engine();
    _ = engine.load(&trees(unused_trees));
    Sortie::with_engine(engine, outer, Case::Fresh, AGENTS)
}

fn timed(work: impl FnOnce()) -> Duration {
    let began = Instant::now();
    work();
    began.elapsed()
}

/// Times a snapshot and a restore, including freeing the snapshot and the agents that it replaces.
fn roll_back(Sortie { engine, .. }: &mut Sortie) -> Duration {
    timed(|| assert!(engine.restore(&engine.snapshot()).expect("the snapshot is valid").losses.is_empty()))
}

fn save_and_load(Sortie { engine, .. }: &mut Sortie) -> Duration {
    timed(|| {
        let file = serde_json::to_string(&engine.snapshot()).expect("it can be written");
        _ = engine
            .restore(&serde_json::from_str(&file).expect("it can be read"))
            .expect("the snapshot is valid");
    })
}

fn observed(colony: &mut Sortie) -> Duration {
    colony.engine.observe([colony.agents[AGENTS / 2].0]);
    let time = [(); 3].map(|()| colony.frame())[2];
    assert_eq!(colony.engine.take_traces().count(), 3);
    colony.engine.observe([]);
    time
}

/// A colony whose folder is watched, with `count` trees in it.
struct Watched {
    colony: Sortie,
    folder: tempfile::TempDir,
    guard: String,
    spawned: u32,
}

impl Watched {
    fn new(count: usize) -> Self {
        let (folder, mut engine) = (tempfile::tempdir().expect("there is a folder for it"), engine());
        let trees = trees(count - sources().iter().count());
        for tree in trees.iter() {
            std::fs::write(folder.path().join(format!("{}.ron", tree.name())), tree.text())
                .expect("it can be written");
        }
        _ = engine.watch(folder.path()).expect("it can be watched");
        let guard = trees.get("guard").expect("the guard tree exists").text().to_owned();
        Self { colony: Sortie::with_engine(engine, None, Case::Fresh, AGENTS), folder, guard, spawned: 0 }
    }

    /// Edits the guard's tree, and updates until the edit takes effect. Each frame also spawns and removes a guard
    /// with a unique override. Returns the time of the longest update.
    fn longest_pause(&mut self) -> Duration {
        let engine = &mut self.colony.engine;
        _ = engine.update();
        writeln!(self.guard, "// Edited.").expect("writing to a string cannot fail");
        std::fs::write(self.folder.path().join("guard.ron"), &self.guard).expect("it can be written");
        let (mut longest, mut report) = (Duration::ZERO, None);
        while report.is_none() {
            self.spawned += 1;
            let id = engine.spawn(TreeCall::new("guard").with("laps", self.spawned)).expect("it loads");
            std::thread::sleep(Duration::from_millis(8));
            longest = longest.max(timed(|| report = engine.update()));
            engine.forget(id);
        }
        assert_eq!(report.expect("the loop ends with a report").changed, ["guard"]);
        longest
    }
}

fn reload(case: &'static str) -> Row {
    let mut both = [1000, 10].map(Watched::new);
    row(case, "crowd", || both.each_mut().map(Watched::longest_pause))
}
