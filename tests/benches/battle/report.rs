//! Prints the results as a table or as JSON.

use sortie_arena::Snapshot;

use crate::contenders::{fleets, questions};

pub(crate) struct Row {
    pub(crate) contender: &'static str,
    pub(crate) ships: usize,
    pub(crate) threads: usize,
    pub(crate) ms: f64,
    /// The heap that the whole arena holds.
    pub(crate) bytes: Option<f64>,
}

impl Row {
    pub(crate) fn print_json(&self) {
        let Self { contender, ships, threads, ms, bytes } = *self;
        let mut row =
            serde_json::json!({"contender": contender, "ships": ships, "threads": threads, "ms": ms});
        if let Some(bytes) = bytes {
            row["bytes"] = (bytes as u64).into();
        }
        println!("{row}");
    }
}

/// Prints a line that describes the battle being timed.
pub(crate) fn describe(ships: usize, snapshot: &Snapshot) {
    let (mut arena, mut answers) = (fleets::resume(snapshot, 1), questions::Answers::default());
    let picture = arena.picture();
    questions::ask(&picture, picture.bodies(), &mut answers);
    let doing = |task: &str| {
        arena
            .engine()
            .agents()
            .filter(|&agent| arena.engine().running_tasks(agent).any(|name| name == task))
            .count()
    };
    println!(
        "{ships} ships at {} s: {} alive, {} chasing, {} evading, {} shots in flight, {} enemies in sight",
        arena.time(),
        arena.bodies().iter().filter(|body| body.is_alive()).count(),
        doing("Chase"),
        doing("Evade"),
        arena.projectiles().len(),
        answers.in_sight / answers.targets.len().max(1),
    );
}

pub(crate) fn print(rows: &[Row]) {
    println!(
        "\n{:<10}{:>8}{:>9}{:>10}{:>11}{:>14}",
        "contender", "ships", "threads", "ms", "ns a ship", "bytes a ship"
    );
    for &Row { contender, ships, threads, ms, bytes } in rows {
        let bytes = bytes.map_or(String::new(), |bytes| format!("{:.0}", bytes / ships as f64));
        println!(
            "{contender:<10}{ships:>8}{threads:>9}{ms:>10.3}{:>11.0}{bytes:>14}",
            ms * 1e6 / ships as f64
        );
    }

    let find = |key| rows.iter().find(|row| (row.contender, row.ships, row.threads) == key);
    let time = |over, under| Some(find(over)?.ms / find(under)?.ms);
    let memory = |over, under| Some(find(over)?.bytes? / find(under)?.bytes?);
    let [small, step, large] = [1_000, 10_000, 100_000].map(|ships| ("step", ships, 1));
    let [sense, kiddo, watched, profiled, reload] =
        ["sense", "kiddo", "watched", "profiled", "reload"].map(|name| (name, 10_000, 1));
    let ratios = [
        ("kiddo / sense", time(kiddo, sense), "at least 4"),
        ("step / kiddo", time(step, kiddo), "at most 1"),
        ("one thread / two", time(step, ("step", 10_000, 2)), "at least 1.6"),
        ("time, 10,000 / 1,000", time(step, small), "at most 12"),
        ("time, 100,000 / 10,000", time(large, step), "at most 13"),
        ("memory, 10,000 / 1,000", memory(step, small), "at most 13"),
        ("memory, 100,000 / 10,000", memory(large, step), "at most 13"),
        ("reload / step", time(reload, step), "at most 1"),
        ("watched / step", time(watched, step), "under 1.05"),
        ("profiled / step", time(profiled, step), ""),
    ];
    println!("\n{:<28}{:>9}  target", "at 10,000 ships", "measured");
    for (name, ratio, target) in ratios {
        if let Some(ratio) = ratio {
            println!("{name:<28}{ratio:>9.2}  {target}");
        }
    }
}
