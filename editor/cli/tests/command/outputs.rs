//! No failed or interrupted run harms a file that was there before.

use std::collections::BTreeMap;
use std::fs;

use crate::Shell;

fn with_old_files() -> Shell {
    let shell = Shell::with(&[
        ("old.log", "old"),
        ("old.svg", "old"),
        ("old.snapshot", "old"),
        ("bare.ron", "(root: Idle)"),
        (
            "s.ron",
            r#"Scenario(seconds: 9999, ships: [Ship(team: "a", class: "fighter", tree: "bare", at: (0, 0, 0))])"#,
        ),
    ]);
    shell.ok("run s.ron --seconds 1 --save-at 0=a");
    shell
}

/// Every file, hidden ones too.
fn files(shell: &Shell) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(&shell.0).unwrap().map(Result::unwrap);
    entries.map(|entry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap())).collect()
}

const OLD: &str = "--log old.log --picture old.svg --save-at 0=old.snapshot";

#[test]
fn clashes_and_bad_paths_are_refused_before_anything_is_written() {
    let shell = with_old_files();
    fs::hard_link(shell.0.path().join("a"), shell.0.path().join("twin")).unwrap();
    shell.write("broken.ron", "<<<<<<< HEAD\nTree(root: Idle)");
    let before = files(&shell);
    let cases = [
        ("--resume a --log ./a", 2, "is the snapshot to resume"),
        ("--resume a --picture twin", 2, "is the snapshot to resume"),
        ("s.ron --log bare.ron", 2, "would be overwritten"),
        ("s.ron --save-at 0=s.ron", 2, "would be overwritten"),
        ("s.ron --log broken.ron", 2, "would be overwritten"),
        ("skirmish --log broken.ron", 2, "is a RON file"),
        ("s.ron --log fighter.ron", 2, "taken for a tree"),
        ("s.ron --log a", 2, "is a snapshot"),
        ("s.ron --log x --picture ./x", 2, "two outputs"),
        ("s.ron --log old.log --save-at 1=./old.log", 2, "two outputs"),
        ("s.ron --log old.log --picture nowhere/p.svg", 1, "cannot write nowhere/p.svg"),
        ("s.ron --log old.log --save-at 0=new --save-at 9999=nowhere/s", 1, "cannot write nowhere/s"),
        ("s.ron --picture old.svg --save-at 9999=.", 1, "cannot write ."),
        ("s.ron --picture old.svg --save-at 9999=folder/", 1, "cannot write folder/"),
    ];
    for (flags, status, cause) in cases {
        shell.fails(&format!("run {flags}"), status, cause);
        assert!(files(&shell) == before, "{flags}");
    }
}

#[test]
fn finished_run_replaces_old_files_and_leaves_nothing_else() {
    let shell = with_old_files();
    let before = files(&shell);
    shell.ok(&format!("run --resume a {OLD} --save-at 1=a"));
    let after = files(&shell);
    let changed: Vec<&String> = after.keys().filter(|&name| after.get(name) != before.get(name)).collect();
    assert_eq!(changed, ["a", "old.log", "old.snapshot", "old.svg"]);
}

#[cfg(target_os = "linux")]
#[test]
fn run_that_fails_late_puts_the_old_files_back() {
    let shell = with_old_files();
    let before = files(&shell);
    shell.fails(
        &format!("run s.ron --seconds 0.2 --watch {OLD} --save-at 0.1=/dev/full"),
        1,
        "cannot write /dev/full",
    );
    assert!(files(&shell) == before);
    let mut unprinted = shell.command(&format!("run s.ron --seconds 1 {OLD}"));
    let full = fs::File::options().write(true).open("/dev/full").unwrap();
    assert_eq!(unprinted.stdout(full).output().unwrap().status.code(), Some(1));
    assert!(files(&shell) == before);
}

#[cfg(unix)]
#[test]
fn interrupted_run_stops_with_its_picture_log_and_summary_so_far() {
    use std::io::{BufRead, BufReader};
    use std::os::unix::process::ExitStatusExt;

    for signal in [2, 15] {
        let shell = with_old_files();
        let line = "run s.ron --watch --json --log old.log --picture old.svg --save-at 9000=old.snapshot";
        let mut child = shell.command(line).spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
        assert!(lines.any(|line| line.contains("watching")));
        let kill = format!("kill -{signal} {}", child.id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert!(lines.any(|line| line.contains("old.snapshot is not saved")));
        let output = child.wait_with_output().unwrap();
        let summary: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        let log: Vec<serde_json::Value> =
            shell.read("old.log").lines().map(|line| line.parse().unwrap()).collect();
        assert_eq!((output.status.signal(), &summary["steps"]), (Some(signal), &(log.len() - 1).into()));
        assert!(shell.read("old.svg").ends_with("</svg>\n") && shell.read("old.snapshot") == "old");
        assert!(files(&shell).keys().all(|name| !name.starts_with('.')));
    }
}

#[cfg(unix)]
#[test]
fn other_outputs_outlast_a_closed_pipe_for_the_log() {
    let shell = with_old_files();
    let mut child = shell
        .command("run s.ron --seconds 99 --log /dev/stdout --picture old.svg --save-at 99=b")
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    assert!(child.wait_with_output().unwrap().status.success());
    assert!(shell.read("old.svg").ends_with("</svg>\n"));
    shell.ok("run --resume b");
}

#[cfg(unix)]
#[test]
fn log_to_redirected_output_comes_whole_before_the_summary() {
    let shell = with_old_files();
    let out = fs::File::create(shell.0.path().join("out")).unwrap();
    assert!(
        shell
            .command("run s.ron --seconds 1 --json --log /dev/stdout")
            .stdout(out)
            .status()
            .unwrap()
            .success()
    );
    let lines: Vec<serde_json::Value> = shell.read("out").lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!((lines.len(), &lines[21]["steps"]), (22, &20.into()));
}

#[test]
fn run_by_name_warns_of_stock_files_here_that_it_passes_over() {
    let shell = Shell::with(&[("fighter.ron", "Tree(root: Idle)")]);
    shell.fails("run skirmish --seconds 0.1", 0, "such as fighter.ron");
}
