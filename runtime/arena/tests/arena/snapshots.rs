use std::fs;

use sortie::Sources;
use sortie_arena::{Arena, Options, Scenario, Snapshot, SnapshotError};

/// Enough ships for a second thread to be used.
const MELEE: &str = r#"Scenario(seconds: 8, squadrons: [
    Squadron(team: "blue", class: "fighter", tree: "fighter", at: (-200, 0, 0), flights: 30, scatter: 500),
    Squadron(team: "red", class: "fighter", tree: "interceptor", at: (200, 0, 0), flights: 30, scatter: 500),
])"#;

fn start(name: &str) -> Arena {
    let files = sortie_trees::sources().with("melee", MELEE);
    Arena::new(&Scenario::read(files.get(name).unwrap()).unwrap(), &files, &Options::default()).unwrap()
}

fn fly(arena: &mut Arena, steps: u64) {
    (0..steps).for_each(|_| arena.step());
}

fn finish(mut arena: Arena) -> u64 {
    while !arena.is_over() {
        arena.step();
    }
    arena.hash()
}

fn resume_from_bytes(snapshot: &Snapshot, threads: usize) -> Arena {
    let opened = Snapshot::from_bytes(&snapshot.to_bytes()).unwrap();
    Arena::resume(&opened, &Sources::new(), &Options::default().with_threads(threads)).unwrap().0
}

#[test]
fn resuming_from_any_step_ends_like_an_uninterrupted_run() {
    for (name, every) in [("skirmish", 499), ("melee", 53)] {
        let (mut unbroken, mut snapshots) = (start(name), Vec::new());
        while !unbroken.is_over() {
            snapshots.extend(unbroken.steps().is_multiple_of(every).then(|| unbroken.snapshot()));
            unbroken.step();
        }
        assert!(unbroken.summary().hits > 0);
        for (snapshot, threads) in snapshots.iter().zip([1, 2].into_iter().cycle()) {
            assert_eq!(finish(resume_from_bytes(snapshot, threads)), unbroken.hash(), "{name}, {snapshot:?}");
        }
    }
}

#[test]
fn a_run_that_is_resumed_many_times_ends_like_an_uninterrupted_run() {
    let mut arena = start("skirmish");
    while !arena.is_over() {
        arena = resume_from_bytes(&arena.snapshot(), 1);
        let steps = (1 + arena.steps() % 61).min(arena.total_steps() - arena.steps());
        fly(&mut arena, steps);
    }
    assert_eq!(arena.hash(), finish(start("skirmish")));
}

#[test]
fn restoring_goes_back_exactly() {
    let mut arena = start("melee");
    fly(&mut arena, 40);
    let snapshot = arena.snapshot();
    fly(&mut arena, 40);
    let future = arena.snapshot();
    assert_eq!(arena.restore(&snapshot).unwrap().summary(), "no tree changed");
    assert_eq!((arena.snapshot(), arena.time()), (snapshot, 2.0));
    fly(&mut arena, 40);
    assert_eq!(arena.snapshot(), future);
}

#[test]
fn changed_trees_are_reloaded_after_restoring() {
    let mut arena = start("melee");
    fly(&mut arena, 40);
    let (snapshot, edit) = (arena.snapshot(), Sources::new().with("fighter", "Tree(root: Drift)"));
    let (resumed, report) = Arena::resume(&snapshot, &edit, &Options::default()).unwrap();
    assert_eq!(report.changed, ["fighter"]);
    assert!(report.halted > 0);

    _ = arena.engine_mut().load(&edit);
    fly(&mut arena, 10);
    assert_eq!(arena.restore(&snapshot).unwrap().summary(), report.summary());
    let edited = finish(resumed);
    assert_eq!(finish(arena), edited);
    assert_ne!(finish(start("melee")), edited);
}

#[test]
fn a_broken_tree_is_reported_and_the_saved_one_flies() {
    let broken = Sources::new().with("fighter", "Tree(root: Drfit)");
    let (resumed, report) = Arena::resume(&start("melee").snapshot(), &broken, &Options::default()).unwrap();
    assert_eq!((&report.held[..], report.problems.errors().count()), (&["fighter".to_owned()][..], 1));
    assert_eq!(finish(resumed), finish(start("melee")));
}

#[test]
fn a_resumed_battle_can_be_lengthened_but_not_reseeded() {
    let snapshot = start("melee").snapshot();
    let resume = |options| Arena::resume(&snapshot, &Sources::new(), &options);
    assert_eq!(resume(Options::default().with_seconds(10.0)).unwrap().0.total_steps(), 200);
    let error = resume(Options::default().with_seed(1)).unwrap_err();
    assert_eq!(error.to_string(), "the seed cannot change once a battle has begun");
}

#[test]
fn truncated_damaged_foreign_and_newer_files_are_told_apart() {
    let bytes = start("skirmish").snapshot().to_bytes();
    let refusal = |bytes: &[u8]| Snapshot::from_bytes(bytes).unwrap_err();
    let flipped = |index: usize| {
        let mut bytes = bytes.clone();
        bytes[index] ^= 2;
        refusal(&bytes)
    };
    for length in (0..50).chain([bytes.len() / 2, bytes.len() - 1]) {
        assert!(matches!(refusal(&bytes[..length]), SnapshotError::Truncated(found) if found == length));
    }
    for index in (32..bytes.len()).step_by(997) {
        assert!(matches!(flipped(index), SnapshotError::Damaged(_)));
    }
    assert!(matches!(refusal(&[&bytes[..], b"\n"].concat()), SnapshotError::Damaged(_)));
    assert!(matches!(refusal(MELEE.as_bytes()), SnapshotError::Foreign));
    assert!(matches!(flipped(17), SnapshotError::Newer(516)));
    assert!(matches!(flipped(31), SnapshotError::Truncated(_)), "a huge length is not believed");
}

#[test]
fn errors_name_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let (text, nowhere) = (folder.path().join("melee.ron"), folder.path().join("no/such"));
    fs::write(&text, MELEE).unwrap();
    let error = Snapshot::open(&text).unwrap_err().to_string();
    assert_eq!(error, format!("cannot open {}: this is not a Sortie snapshot", text.display()));
    for path in [&nowhere, folder.path()] {
        let error = start("melee").snapshot().save(path).unwrap_err().to_string();
        assert!(error.starts_with(&format!("cannot save {}: ", path.display())), "{error}");
    }
}

#[cfg(unix)]
#[test]
fn saving_keeps_links_and_permissions_and_leaves_nothing_behind() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let (link, real) = (folder.path().join("link"), folder.path().join("real"));
    symlink("real", &link).unwrap();
    let mut arena = start("melee");
    arena.snapshot().save(&link).unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    arena.step();
    arena.snapshot().save(&link).unwrap();

    assert!(link.is_symlink());
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(Snapshot::open(&real).unwrap().steps(), 1);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);

    fs::set_permissions(&real, fs::Permissions::from_mode(0o440)).unwrap();
    assert!(arena.snapshot().save(&link).unwrap_err().to_string().ends_with("the file is read-only"));
}
