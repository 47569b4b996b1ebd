//! What a recording costs in allocations and memory.

use sortie::recording::{RecordOptions, Recording};
use sortie::{AgentId, Engine, Host, Leaves, Sources};
use sortie_tests::heap;

struct Game;

impl Host for Game {
    type Agent<'a> = ();
    type World<'w> = ();
    type Command = ();
}

/// Every agent does the same in every frame, so each frame fills a packet alike.
const TREE: &str = r#"Tree(vars: {"n": 0, "mood": "calm", "xs": [1, 2]}, root: ReactiveFallback([
    If("n < 0 || !contains(xs, 1)"),
    Parallel([Repeat(Add(var: Var("n"), amount: 1)), Idle]),
]))"#;

fn game(agents: usize, options: RecordOptions) -> (Engine<Game>, Vec<AgentId>) {
    let mut engine = Engine::new(Leaves::new());
    _ = engine.load(&Sources::new().with("main", TREE));
    let ids = (0..agents).map(|_| engine.spawn("main").unwrap()).collect();
    engine.record(options.without_gaps()).unwrap();
    (engine, ids)
}

#[test]
fn steady_recorded_tick_without_reasons_allocates_nothing_on_the_games_thread() {
    // Each frame is large enough to be sent by itself, so that the packets' sizes do not depend on the clock.
    for (agents, is_crowd) in [(6000, true), (1000, false)] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("game.sortie");
        let (mut engine, ids) = game(agents, RecordOptions::new(&path).with_reasons_for(0));
        let mut frame = || match is_crowd {
            true => engine.tick_all(ids.iter().map(|&id| (id, ())), &(), 0.1),
            false => ids.iter().for_each(|&id| _ = engine.tick(id, (), &(), 0.1)),
        };
        // The packets grow at first, and the first wait for the encoder allocates, whenever that comes.
        let is_steady = (0..4).any(|_| heap::measure(|| (0..35).for_each(|_| frame())).1.allocations == 0);
        assert!(is_steady, "with {agents} agents");
        engine.stop_recording().unwrap();
        assert!(Recording::open(&path).unwrap().frames().count() >= 35);
    }
}

/// The encoder has a thread of its own, so this reads the memory of the whole process. It runs itself again in a
/// process that has no other test.
#[cfg(target_os = "linux")]
#[test]
fn memory_stays_flat_through_an_hour_of_recording() {
    const IS_ALONE: &str = "SORTIE_TEST_IS_ALONE";
    if std::env::var_os(IS_ALONE).is_none() {
        let mut alone = std::process::Command::new(std::env::current_exe().unwrap());
        let output = alone.arg("memory_stays_flat_through_an_hour").env(IS_ALONE, "1").output().unwrap();
        let printed = String::from_utf8_lossy(&output.stdout);
        return assert!(printed.contains("1 passed"), "{printed}");
    }
    let resident_kib = || {
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).unwrap();
        line.trim().trim_end_matches(" kB").parse::<u64>().unwrap()
    };
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.sortie");
    let (mut engine, mut ids) = game(3, RecordOptions::new(&path));
    let mut play = |minutes: usize| {
        for frame in 0..minutes * 600 {
            if frame % 10 == 0 {
                engine.despawn(ids[0], (), &());
                ids[0] = engine.spawn("main").unwrap();
                engine.set_name(ids[0], "a mayfly");
                engine.mark(|| sortie::draw::Mark::new("hatched").on(ids[0]));
            }
            engine.tick_all(ids.iter().rev().map(|&id| (id, ())), &(), 0.1);
            engine.draw(|drawing| {
                ids.iter().for_each(|&id| drawing.body(sortie::draw::Body::agent(id, [0.0, 1.0])))
            });
        }
        resident_kib()
    };
    let (early, late) = (play(15), play(45));
    assert!(late < early + 3000, "{early} KiB after 15 minutes, and {late} KiB after an hour");
    engine.stop_recording().unwrap();
    assert_eq!(Recording::open(&path).unwrap().seconds_at(u64::MAX).round(), 3600.0);
}
