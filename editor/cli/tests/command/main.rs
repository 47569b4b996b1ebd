//! The `sortie` command, run as a process in an empty folder.

mod check;
mod compare;
mod exit_status;
mod faults;
mod folders;
mod json_keys;
mod lsp;
mod manual;
mod outputs;
mod own_nodes;
mod picture;
mod recordings;
mod reference;
mod run;
mod sketches;
mod steps;
mod stored;
mod svg;
mod terminal;
mod trace;
mod tree_tests;
mod tune;
mod village;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;

struct Shell(tempfile::TempDir);

struct Ran {
    status: i32,
    out: String,
    err: String,
}

fn repository() -> PathBuf {
    // Under Wine the path has no drive until it is made absolute.
    std::path::absolute(env!("CARGO_MANIFEST_DIR")).unwrap().join("../..")
}

/// Turns the paths that Windows prints into those that the tests expect.
fn with_slashes(output: &str) -> String {
    let convert = |line: &str| match cfg!(windows) && (line.contains(".ron") || line.contains("folder")) {
        true => line.replace(if line.starts_with('{') { r"\\" } else { r"\" }, "/"),
        false => line.to_owned(),
    };
    output.split_inclusive('\n').map(convert).collect()
}

impl Shell {
    fn with(files: &[(&str, &str)]) -> Self {
        let shell = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| shell.write(name, text));
        shell
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sortie"));
        command
            .args(line.split_whitespace())
            .current_dir(&self.0)
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY");
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn run(&self, line: &str) -> Ran {
        self.run_in("", line)
    }

    fn run_in(&self, folder: &str, line: &str) -> Ran {
        let output = self.command(line).current_dir(self.0.path().join(folder)).output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| with_slashes(&String::from_utf8(bytes).unwrap()));
        Ran { status: output.status.code().unwrap(), out, err }
    }

    #[track_caller]
    fn ok(&self, line: &str) -> Ran {
        let ran = self.run(line);
        assert_eq!(ran.status, 0, "sortie {line}\n{}{}", ran.out, ran.err);
        ran
    }

    #[track_caller]
    fn fails(&self, line: &str, status: i32, cause: &str) {
        let ran = self.run(line);
        assert!(
            ran.status == status && ran.err.contains(cause),
            "sortie {line}: {}\n{}",
            ran.status,
            ran.err
        );
    }
}

impl Ran {
    fn json(&self) -> Vec<Value> {
        self.out.lines().map(|line| line.parse().unwrap()).collect()
    }
}

#[test]
fn wrong_usage_exits_with_two() {
    let shell = Shell::with(&[]);
    shell.fails("chek .", 2, "check");
    shell.fails("check", 2, "<PATH>");
    shell.fails("run --sede 1", 2, "--seed");
}

#[cfg(target_os = "linux")]
#[test]
fn editor_without_a_display_points_to_run() {
    Shell::with(&[]).fails("", 1, "sortie run");
}

#[test]
fn closed_pipe_is_no_panic() {
    let shell = Shell::with(&[("idle.ron", "Tree(root: Idle)")]);
    let mut child = shell.command("trace idle.ron --ticks 100000000").spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
}

#[test]
fn init_writes_sound_files_and_overwrites_nothing() {
    let shell = Shell::with(&[("mine/kamikaze.ron", "Tree(root: Idle)")]);
    assert!(shell.ok("init mine").err.contains("kamikaze.ron"));
    assert_eq!(shell.read("mine/kamikaze.ron"), "Tree(root: Idle)");
    assert!(shell.ok("check mine").out.ends_with("0 errors, 0 warnings\n"));
    shell.fails("init mine/fighter.ron", 1, "cannot write mine/fighter.ron");
}
