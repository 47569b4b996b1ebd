//! A recording, opened with no game at hand.

use sortie::draw::Body;
use sortie::{Context, Engine, Host, Leaf, Leaves, Sources, Status, Task, Value};
use sortie_editor::{Editor, Options};
use tempfile::TempDir;

use crate::driver::User;

const FORAGER: &str = r#"Tree(
    vars: { "lost": false },
    root: Fallback([
        Sequence([Compare(left: Var("lost"), op: Equal, right: true), FindPath]),
        Wait(name: "Nap", seconds: 0.5),
    ]),
)
"#;

struct Forest;

impl Host for Forest {
    type Agent<'a> = ();
    type World<'w> = ();
    type Command = ();
}

/// Looks for a way home, and finds none.
#[derive(Leaf)]
struct FindPath;

impl Task<Forest> for FindPath {
    type State = ();

    fn tick(&self, (): &mut (), cx: &mut Context<Forest>) -> Status {
        cx.explain(|| "the bridge is out".to_owned());
        Status::Failure
    }
}

/// Records twenty seconds of three foragers in `folder`, and returns the options that open that.
///
/// Bo is lost after 5 s, and after 15 s the tree's `Nap` is renamed `Doze`.
fn recorded(folder: &TempDir) -> Options {
    let (mut engine, path) =
        (Engine::new(Leaves::new().task::<FindPath>()), folder.path().join("forest.sortie"));
    assert!(!engine.load(&Sources::new().with("forager", FORAGER)).problems.has_errors());
    let foragers = ["Al", "Bo", "Cy"].map(|name| {
        let agent = engine.spawn("forager").unwrap();
        engine.set_name(agent, name);
        agent
    });
    engine.record(&path).unwrap();
    for frame in 0..400 {
        if frame == 100 {
            engine.set_var(foragers[1], "lost", Value::Bool(true)).unwrap();
        } else if frame == 300 {
            let edited = Sources::new().with("forager", FORAGER.replace("Nap", "Doze"));
            assert!(!engine.load(&edited).problems.has_errors());
        }
        engine.tick_all(foragers.map(|agent| (agent, ())), &(), 0.05);
        engine.draw(|drawing| {
            for (index, agent) in foragers.into_iter().enumerate() {
                drawing.body(Body::agent(agent, [4.0 * index as f32, 0.0]));
            }
        });
    }
    engine.stop_recording().unwrap();
    Options::default().with_path(path)
}

fn opening_the_recording() -> User {
    let folder = TempDir::new().unwrap();
    User::with(recorded(&folder), folder)
}

fn clicks_the_first_episode(user: &mut User) {
    let row = user.sees("Bo: failing at FindPath from 5.");
    // The recording opens at that very episode, so the user leaves it first.
    user.clicks("Latest");
    user.sees_time(20.0);
    user.clicks("Next agent");
    user.find("Cy");
    user.clicks(&row);
    user.until("the first failure", |user| user.time().filter(|time| (5.0..6.0).contains(time)));
    user.find("Bo");
}

#[test]
fn stuck_agent_leads_to_its_node_its_reasons_its_vars_and_a_test() {
    let mut user = opening_the_recording();
    user.sees_all(&["Stuck (", "Bo: failing", "Bo in view"]);
    assert!(user.texts().iter().all(|text| !text.starts_with("Al: ") && !text.starts_with("Cy: ")));
    clicks_the_first_episode(&mut user);
    user.sees_node("FindPath", "failed");
    user.sees("Looks for a way home");
    user.clicks("Why");
    user.sees("FindPath failed: the bridge is out");
    user.clicks("Vars");
    user.sees_all(&["A recording cannot be edited.", "Value of lost"]);
    for control in ["Restart", "Seed", "Go on from here", "Breakpoints"] {
        assert!(!user.texts().contains(&control.to_owned()), "{control} is shown");
    }

    user.clicks("View");
    let entry = user.sees("Tree tests");
    assert!(user.texts().iter().all(|text| !text.contains("Compare edits")));
    user.clicks(&entry);
    user.clicks("Make a test from this moment");
    user.sees("1 passed, 0 failed");
    let test = user.text_of("forager_tests");
    assert!(test.contains("FindPath") && test.contains(r#""lost": true"#), "{test}");
}

#[test]
fn canvas_shows_the_text_that_each_moment_ran() {
    let mut user = opening_the_recording();
    clicks_the_first_episode(&mut user);
    user.sees("Nap node");
    assert_eq!(user.text_of("forager"), FORAGER);
    user.clicks("Latest");
    user.sees_time(20.0);
    user.sees("Doze node");
    assert!(!user.harness.state().has_unsaved_edits());
}

#[test]
fn recording_is_stepped_and_played_to_its_end() {
    let mut user = opening_the_recording();
    clicks_the_first_episode(&mut user);
    let before = user.time().unwrap();
    user.clicks("Step");
    user.sees_time(before + 0.05);
    user.clicks("Play");
    user.sees_time(20.0);
    user.find("Play");
}

#[test]
fn folder_is_edited_beside_a_recording() {
    let (folder, trees) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    let mended = FORAGER.replace("Nap", "Rest");
    std::fs::write(trees.path().join("forager.ron"), &mended).unwrap();
    let mut user = User::with(recorded(&folder).with_trees(trees.path()), folder);
    clicks_the_first_episode(&mut user);
    user.sees_all(&["Rest node", "This moment ran an earlier text of this tree."]);
    user.sees_node("FindPath", "failed");
    assert_eq!(user.text_of("forager"), mended);
}

#[test]
fn recording_that_cannot_be_read_is_an_error_with_the_reason() {
    let folder = TempDir::new().unwrap();
    let options = recorded(&folder).with_state_folder(folder.path());
    let path = options.path.clone().unwrap();
    std::fs::write(&path, &std::fs::read(&path).unwrap()[..60]).unwrap();
    let error = Editor::new(options).err().unwrap().to_string();
    assert!(error.contains("forest.sortie") && error.contains("cut short"), "{error}");
}

#[test]
fn healthy_simulation_has_nobody_stuck() {
    let mut user = User::after_patrol();
    user.clicks("Stuck");
    user.sees("No agent looks stuck.");
}

#[test]
fn recording_opens_on_the_stuck_node_and_saves_its_manifest_with_its_trees() {
    let (mut user, saved) = (opening_the_recording(), TempDir::new().unwrap());
    user.sees_all(&["Bo: failing", "Looks for a way home"]);
    user.clicks("Save to a folder");
    user.types("Folder", saved.path().to_str().unwrap());
    user.until("the saved files", |_| {
        ["forager.ron", "nodes.ron"].iter().all(|file| saved.path().join(file).is_file()).then_some(())
    });
    let files = Sources::read(saved.path()).unwrap();
    let manifest = sortie::Manifest::from_ron(files.get("nodes").unwrap()).unwrap();
    assert!(!sortie::check(&files, &manifest).has_errors());
}
