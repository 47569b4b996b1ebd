//! The editor in this process, and a game in another: this same binary, running `the_game`.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use egui_kittest::kittest::Queryable;
use sortie::control::{Children, Composite, Decorator, Next};
use sortie::draw::Body;
use sortie::recording::Recording;
use sortie::{Action, Context, Engine, Host, Leaf, Leaves, Sources, Status, TreeCall};
use sortie_editor::{Attach, Options};
use tempfile::TempDir;

use crate::driver::User;

const BAKER: &str = r#"Tree(
    params: { "rest": 0.2 },
    vars: { "batches": 0 },
    root: Sequence([Wait(seconds: Param("rest")), Add(var: Var("batches"), amount: 1), Bake(loaves: 2)]),
)
"#;

struct Bakery;

impl Host for Bakery {
    type Agent<'a> = ();
    type World<'w> = ();
    type Command = u32;
}

/// Puts bread in the oven.
#[derive(Leaf)]
#[leaf(prepare = Self::prepare)]
struct Bake {
    #[setting(min = 1)]
    loaves: u32,
}

impl Bake {
    fn prepare(&mut self) -> Result<(), sortie::Refusal> {
        if self.loaves == 13 { Err(sortie::Refusal::new("the oven holds no baker's dozen")) } else { Ok(()) }
    }
}

impl Action<Bakery> for Bake {
    fn act(&self, cx: &mut Context<Bakery>) -> bool {
        cx.explain(|| format!("the oven took {} loaves", self.loaves));
        cx.command(self.loaves);
        true
    }
}

/// Keeps an oven while its child runs.
#[derive(Leaf)]
struct WithOven {
    #[setting(default = 1)]
    oven: u32,
}

impl Decorator<Bakery> for WithOven {
    type State = ();

    fn before(&self, (): &mut (), cx: &mut Context<Bakery>) -> Option<Status> {
        cx.explain(|| format!("it holds oven {}", self.oven));
        None
    }
}

/// Gives the work to its last child.
#[derive(Leaf)]
struct Rota;

impl Composite<Bakery> for Rota {
    type State = ();

    fn next(&self, (): &mut (), children: &Children, cx: &mut Context<Bakery>) -> Next {
        if let Some((_, result)) = children.last() {
            return Next::Return(result);
        }
        cx.explain(|| format!("it is shift {}", children.count()));
        Next::Tick(children.count() - 1)
    }
}

/// Tells what happens on standard output, and ends when its standard input closes.
#[test]
#[ignore = "the other tests here run it, as their game"]
fn the_game() {
    // It must announce itself nowhere but in a test's own folder.
    let Some(folder) = std::env::var_os("SORTIE_STATE_DIR") else { return };
    let input = std::thread::spawn(|| std::io::stdin().read_to_end(&mut Vec::new()));
    let mut engine = Engine::new(
        Leaves::new()
            .action::<Bake>()
            .decorator::<WithOven>()
            .composite::<Rota>()
            .event_with::<f64>(("order", "")),
    );
    let patched = std::fs::read_to_string(Path::new(&folder).join("patched"));
    assert!(
        !engine
            .load(&Sources::new().with("baker", patched.as_deref().unwrap_or(BAKER)))
            .problems
            .has_errors()
    );
    let crowd = if Path::new(&folder).join("small").exists() { 4 } else { 1000 };
    let bakers: Vec<_> =
        (0..crowd).map(|_| engine.spawn(TreeCall::new("baker").with("rest", 0.2)).unwrap()).collect();
    engine.set_name(bakers[1], "Ada");
    engine.listen("bakery").unwrap();
    let mut was_paused = false;
    while !input.is_finished() {
        if let Some(report) = engine.update() {
            println!("{}", report.summary());
        }
        if std::mem::replace(&mut was_paused, engine.is_paused()) != engine.is_paused() {
            println!("{}", if was_paused { "paused" } else { "resumed" });
        }
        engine.tick_all(bakers.iter().map(|&id| (id, ())), &(), 0.02);
        engine.draw(|drawing| {
            for (index, &baker) in bakers.iter().enumerate() {
                drawing.body(Body::agent(baker, [4.0 * index as f32, 0.0]));
            }
        });
        let first: Vec<u32> =
            engine.take_commands().filter(|(id, _)| *id == bakers[0]).map(|(_, loaves)| loaves).collect();
        for loaves in first {
            println!("baked {loaves} in batch {}", engine.var(bakers[0], "batches").unwrap());
        }
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// Killed when dropped.
struct Game {
    process: Child,
    lines: Receiver<String>,
}

impl Game {
    fn start(state_folder: &Path) -> Self {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command
            .args(["attach::the_game", "--exact", "--ignored", "--nocapture"])
            .env("SORTIE_STATE_DIR", state_folder);
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let ((sender, lines), output) = (channel(), BufReader::new(process.stdout.take().unwrap()));
        std::thread::spawn(move || {
            output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { process, lines }
    }

    fn says(&self, user: &mut User, part: &str) {
        user.until(part, |_| self.lines.try_iter().find(|line| line.contains(part)));
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

/// The user's folder is the one for state, where games announce themselves.
fn attaching(folder: TempDir, game: Option<&str>) -> User {
    let attach = game.map_or(Attach::Latest, |name| Attach::Named(name.to_owned()));
    User::with(Options::default().with_attach(attach).with_state_folder(folder.path()), folder)
}

/// The user has a folder open, with this text as the baker's tree.
fn attaching_with_baker(text: &str, state: &TempDir) -> User {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("baker.ron"), text).unwrap();
    let options = Options::default().with_path(folder.path()).with_attach(Attach::Latest);
    User::with(options.with_state_folder(state.path()), folder)
}

#[test]
fn attach_breakpoint_and_live_edit_work_across_processes_and_outlast_a_restart() {
    let mut user = attaching(TempDir::new().unwrap(), None);
    user.sees("Waiting for a game to start");
    let game = Game::start(user.folder.path());
    user.sees_all(&["bakery is running", "1000 agents", "agent 0, on baker"]);
    user.sees_node("Wait", "running");
    user.sees("1000 in Wait");

    user.toggles_breakpoint("Bake", "any", "success");
    game.says(&mut user, "paused");
    user.sees("paused at a breakpoint: Bake succeeded in agent 0");
    user.sees("Bake succeeded: the oven took 2 loaves");
    user.clicks("Step back");
    user.sees("Bake not reached: Sequence stopped at Wait, which is running");
    user.clicks("Latest");

    user.clicks("Vars");
    user.types("Value of batches", "700");
    user.sets("Bake", "loaves", "5");
    game.says(&mut user, "reloaded baker: 1000 agents went on");
    user.clicks("Play");
    game.says(&mut user, "baked 5 in batch 701");
    game.says(&mut user, "paused");

    drop(game);
    user.sees("Waiting for bakery to start");
    let game = Game::start(user.folder.path());
    game.says(&mut user, "baked 5");
    game.says(&mut user, "paused");
    user.sees_node("Bake", "has a breakpoint");

    let User { harness, folder, .. } = user;
    drop(harness);
    let mut lines = std::iter::from_fn(|| game.lines.recv_timeout(Duration::from_secs(60)).ok());
    assert!(lines.any(|line| line == "resumed"));
    assert_eq!(
        std::fs::read_dir(folder.path().join("links")).unwrap().count(),
        1,
        "the killed game's file is cleared away"
    );
}

#[test]
fn breakpoint_follows_its_node_into_a_game_that_restarts_with_a_changed_file() {
    let mut user = attaching(TempDir::new().unwrap(), None);
    let game = Game::start(user.folder.path());
    user.sees_node("Wait", "running");
    user.toggles_breakpoint("Bake", "any", "success");
    user.sees("paused at a breakpoint: Bake succeeded");
    drop(game);
    user.sees("Waiting for bakery to start");
    std::fs::write(user.folder.path().join("patched"), BAKER.replace("[Wait", "[Succeed, Wait")).unwrap();
    Game::start(user.folder.path()).says(&mut user, "paused");
}

#[test]
fn games_refusal_is_among_the_problems_until_it_is_mended() {
    let mut user = attaching(TempDir::new().unwrap(), None);
    let game = Game::start(user.folder.path());
    user.sees("1000 in Wait");
    user.sets("Bake", "loaves", "13");
    game.says(&mut user, "held back baker");
    user.clicks("Problems");
    user.sees("the oven holds no baker's dozen");
    user.sets("Bake", "loaves", "12");
    user.sees("No problems");
}

#[test]
fn game_is_paused_stepped_and_counted_from_its_list() {
    let mut user = attaching(TempDir::new().unwrap(), Some("bakery"));
    let game = Game::start(user.folder.path());
    user.sees("agent 0, on baker");
    let row = user.harness.get_by_label_contains("agent 7 ").rect();
    user.clicks_at(row.center());
    user.sees("agent 7, on baker");
    user.clicks("Next agent");
    user.sees("agent 8, on baker");
    user.clicks("Count visits");
    user.clicks("Visits");
    user.sees("Wait: 100");
    user.clicks("Agents");
    user.clicks("Pause");
    game.says(&mut user, "paused");
    user.sees("bakery is paused");

    for _ in 0..2 {
        let before = user.time().unwrap();
        user.clicks("Step");
        user.sees_time(before + 0.02);
    }
    // One tick of each batch ends with no task running.
    if !user.texts().contains(&"1000 in Wait".to_owned()) {
        user.clicks("Step");
    }
    user.clicks("1000 in Wait");
    user.sees("1000 agents selected");
    user.clicks("Show all");
    user.sees_no("agents selected");
}

#[test]
fn game_gets_the_trees_of_the_folder_that_is_open() {
    let state = TempDir::new().unwrap();
    let game = Game::start(state.path());
    game.says(&mut attaching_with_baker(&BAKER.replace("loaves: 2", "loaves: 9"), &state), "baked 9");
}

#[test]
fn games_own_decorator_and_composite_explain_themselves_in_why() {
    let state = TempDir::new().unwrap();
    let _game = Game::start(state.path());
    let tree = r#"Tree(params: { "rest": 0.2 }, root: WithOven(Rota([Bake(loaves: 1), Idle])))"#;
    let mut user = attaching_with_baker(tree, &state);
    user.sees("Rota running: after Idle, which is running; it is shift 2");
    user.sees("WithOven running: after Idle, which is running; it holds oven 1");
    user.sets("WithOven", "oven", "4");
    user.sees("it holds oven 4");
}

#[test]
fn games_agent_is_sent_an_event_and_has_its_list_and_shared_var_edited() {
    let state = TempDir::new().unwrap();
    let game = Game::start(state.path());
    let tree = r#"Tree(
        params: { "rest": 0.2 },
        vars: { "batches": 0, "trays": ListOf(Number) },
        shared: { "open": false },
        root: ReactiveFallback([
            While(when: "open && count(trays) == 1", child: On(event: "order", into: Var("batches"), child: Bake(loaves: 3))),
            Idle,
        ]),
    )"#;
    let mut user = attaching_with_baker(tree, &state);
    user.sees("Idle running");
    user.clicks("Pause");
    user.sees("bakery is paused");
    user.clicks("Vars");
    user.sees("SHARED WITH ITS GROUP");
    user.clicks("Value of open");
    user.clicks("trays: 0 items");
    user.clicks("Add an item to trays");
    user.clicks("trays: 1 item");
    user.types("Value of the event order", "12");
    user.clicks("Send order");
    user.clicks("Why");
    user.clicks("Step");
    game.says(&mut user, "baked 3 in batch 12");
    user.sees("The event order with 12 was taken by On");
    user.find("taken");
}

#[test]
fn editor_names_the_games_that_run_when_its_own_does_not() {
    let mut user = attaching(TempDir::new().unwrap(), Some("bakeri"));
    let _game = Game::start(user.folder.path());
    user.sees("Waiting for bakeri to start. Running now: bakery");
}

#[test]
fn edit_that_breaks_the_games_own_call_is_a_problem_in_the_editor() {
    let state = TempDir::new().unwrap();
    let _game = Game::start(state.path());
    let mut user = attaching_with_baker(&BAKER.replace("rest", "nap"), &state);
    user.sees("Ada baker(rest: 0.2)");
    user.clicks("Problems");
    user.sees("baker.ron:2 the game calls `baker(rest: 0.2)`: unknown param or var `rest`");
}

#[test]
fn moment_of_an_attached_game_becomes_a_test() {
    let mut user = attaching(TempDir::new().unwrap(), None);
    let _game = Game::start(user.folder.path());
    user.sees_node("Wait", "running");
    user.toggles_breakpoint("Bake", "this", "success");
    user.sees("paused at a breakpoint");
    user.clicks("View");
    let entry = user.sees("Tree tests");
    user.clicks(&entry);
    user.clicks("Make a test from this moment");
    user.sees("1 passed, 0 failed");
    let text = user.harness.state().sources().get("baker_tests").unwrap().text();
    assert!(
        text.contains(r#"args: { "rest": 0.2 }"#) && text.contains(r#"happens: ["Bake success"]"#),
        "{text}"
    );
}

#[test]
fn fault_in_the_game_is_a_problem_in_the_editor() {
    let state = TempDir::new().unwrap();
    let _game = Game::start(state.path());
    let lost = r#"Tree(params: {"rest": 1}, vars: {"ovens": [1], "nth": 7}, root: Wait(seconds: "ovens[nth] * rest"))"#;
    let mut user = attaching_with_baker(lost, &state);
    user.clicks("Problems");
    user.sees("fault: the index 7 is out of range");
}

/// Attaches to a game that is small enough to be recorded unasked, and waits for its map.
fn attached_to_a_small_game() -> (User, Game) {
    let mut user = attaching(TempDir::new().unwrap(), None);
    std::fs::write(user.folder.path().join("small"), "").unwrap();
    let game = Game::start(user.folder.path());
    user.sees("Ada in view");
    (user, game)
}

#[test]
fn canvas_leaves_a_tree_that_nobody_runs_however_an_agent_is_selected() {
    let (state, folder) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    std::fs::write(state.path().join("small"), "").unwrap();
    std::fs::write(folder.path().join("baker.ron"), BAKER).unwrap();
    std::fs::write(folder.path().join("aaa.ron"), "Tree(root: Idle)").unwrap();
    let options = Options::default().with_path(folder.path().join("aaa.ron")).with_attach(Attach::Latest);
    let mut user = User::with(options.with_state_folder(state.path()), folder);
    let _game = Game::start(state.path());
    user.sees("Ada in view");
    // The second click on Ada changes no selection.
    for control in ["Ada in view", "Ada in view", "Next agent"] {
        user.opens("aaa");
        user.find("Idle node");
        user.clicks(control);
        user.find("Bake node");
    }
}

fn recordings_in(state: &TempDir) -> usize {
    let files = std::fs::read_dir(state.path().join("links")).unwrap();
    files.filter(|file| Recording::is_recording(&file.as_ref().unwrap().path())).count()
}

#[test]
fn agent_that_is_selected_late_has_its_past_which_outlives_the_game_and_can_be_saved() {
    let (mut user, game) = attached_to_a_small_game();
    user.until("two seconds of play", |user| user.time().filter(|&time| time > 2.0));
    user.clicks("Pause");
    game.says(&mut user, "paused");
    user.clicks("Next agent");
    user.find("Ada");
    let strip = user.find("Timeline").rect();
    user.clicks_at(strip.left_center() + egui::vec2(12.0, 0.0));
    user.until("an early moment", |user| user.time().filter(|&time| time < 1.0));
    user.find("Ada");
    user.sees("Ada in view");
    user.clicks("Bake node");
    user.until("Ada's first batch", |user| {
        let is_found = user.texts().contains(&"Bake succeeded: the oven took 2 loaves".to_owned());
        if !is_found {
            user.clicks("Step");
        }
        is_found.then_some(())
    });

    drop(game);
    user.sees("Waiting for bakery to start");
    let before = user.time().unwrap();
    user.clicks("Step back");
    user.until("an earlier tick", |user| user.time().filter(|&time| time < before));
    let copy = user.folder.path().join("kept.sortie");
    user.clicks("Save the recording…");
    user.types("Path of the copy", copy.to_str().unwrap());
    user.sees("Saved the recording as");
    let saved = Recording::open(&copy).unwrap();
    assert!(saved.seconds_at(*saved.frames().end()) > 2.0);

    // Neither a restart of the game nor the editor's end takes the crash's recording away.
    let game = Game::start(user.folder.path());
    user.sees("attached to bakery; the last run's recording stays for a day at");
    drop(game);
    let User { harness, folder, .. } = user;
    drop(harness);
    let files = std::fs::read_dir(folder.path().join("links")).unwrap().map(|file| file.unwrap().path());
    let frames = files.filter_map(|path| Some(Recording::open(path).ok()?.frames()));
    assert!(Vec::from_iter(frames).contains(&saved.frames()));
}

#[test]
fn breakpoint_step_var_edit_and_reload_work_in_a_game_that_is_recorded() {
    let (mut user, game) = attached_to_a_small_game();
    user.sees_node("Wait", "running");
    user.toggles_breakpoint("Bake", "any", "success");
    game.says(&mut user, "paused");
    user.sees_all(&["paused at a breakpoint: Bake succeeded", "Bake succeeded: the oven took 2 loaves"]);
    // The recording trails the game, and until it catches up Why tells of an earlier visit.
    let before = user.until("the tick of the breakpoint", |user| {
        user.time().filter(|_| !user.texts().iter().any(|text| text.starts_with("Its last visit")))
    });
    user.clicks("Step");
    user.sees_time(before + 0.02);
    user.clicks("Vars");
    user.types("Value of batches", "700");
    user.sets("Bake", "loaves", "5");
    game.says(&mut user, "reloaded baker: 4 agents went on");
    user.clicks("Play");
    game.says(&mut user, "baked 5 in batch 701");
}

#[test]
fn large_crowd_is_recorded_only_while_the_user_asks() {
    let mut user = attaching(TempDir::new().unwrap(), None);
    let _game = Game::start(user.folder.path());
    user.sees("1000 in Wait");
    user.clicks("Stuck");
    user.sees("Stuck agents are found while the game records.");
    assert_eq!(recordings_in(&user.folder), 0);
    user.clicks("Record");
    user.sees_all(&["No agent looks stuck.", "Save the recording…"]);
    user.clicks("Record");
    user.sees("Stuck agents are found while the game records.");
    assert_eq!(recordings_in(&user.folder), 0);
}
