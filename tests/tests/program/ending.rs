//! How the commands of a game's own program end, if the game exits or hangs. These tests need the toy's program.

use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::PROGRAM;
use crate::files::{folder, walk};

/// Returns a tree folder whose one scenario has these `fields`, and has a test.
fn trees(fields: &str) -> TempDir {
    let tests = r#"Tests(runs: [Run(name: "far", scenario: "walk", expect: { "miss": (at_most: 99) })])"#;
    folder(&[("walker", &walk(1.0, 0.0)), ("walk", &format!("Scenario({fields})")), ("tests", tests)])
}

fn command(line: &str, trees: &TempDir) -> Command {
    let mut command = Command::new(PROGRAM);
    command.args(line.split(' ')).arg("--trees").arg(trees.path());
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

#[test]
fn a_game_that_exits_fails_the_command_whatever_its_status() {
    for status in [0, 3] {
        let trees = trees(&format!("exits_in: 5, exit_status: {status}"));
        for line in ["run", "run --runs 2", "test", "verify", "tune --param walker:speed=1..2 --metric miss"]
        {
            let output = command(line, &trees).output().unwrap();
            let errors = String::from_utf8(output.stderr).unwrap();
            assert_eq!(output.status.code(), Some(1), "{line}: {errors}");
            assert!(
                errors.ends_with(&format!(": {status}) before the command was done\n")),
                "{line}: {errors}"
            );
        }
    }
}

#[test]
fn in_one_process_the_games_exit_status_is_the_commands() {
    let output = command("run", &trees("exits_in: 5")).env("SORTIE_ONE_PROCESS", "1").output().unwrap();
    assert_eq!(output.status.code(), Some(3));
}

#[cfg(unix)]
#[test]
fn one_signal_ends_a_hung_run_and_the_step_is_named() {
    use std::os::unix::process::ExitStatusExt;
    use std::time::{Duration, Instant};

    // SIGKILL ends only the parent, and the child must then end by itself.
    for signal in [2, 15, 9] {
        let lock = tempfile::NamedTempFile::new().unwrap();
        let is_held = || std::fs::File::open(lock.path()).unwrap().try_lock().is_err();
        let wait_until = |wanted: bool| {
            let began = Instant::now();
            while is_held() != wanted {
                assert!(began.elapsed() < Duration::from_secs(30), "signal {signal}");
                std::thread::sleep(Duration::from_millis(10));
            }
        };
        let trees = trees(&format!("hangs: Hang(step: 5, lock: {:?})", lock.path()));
        let child = command("run --seed 7", &trees).spawn().unwrap();
        wait_until(true);
        let kill = format!("kill -{signal} {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        wait_until(false);
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.signal(), Some(signal));
        assert_eq!(String::from_utf8(output.stderr).unwrap(), "error: the game hangs in step 5 of seed 7\n");
    }
}
