//! Writes valid inputs into `corpus/`, for the targets to start from.

#[path = "../../runtime/core/tests/engine/recordings/sections.rs"]
#[expect(dead_code, reason = "only the target seals a recording")]
mod sections;

use std::fs;
use std::path::Path;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use serde_json::json;
use sortie::tools::AgentInput;
use sortie::tools::link::Request;
use sortie::{Breakpoint, Place, Sources, Trigger, Value};
use sortie_arena::{Arena, Options, Scenario};
use sortie_fuzz::wire::Wire;
use sortie_fuzz::{SECTION_END, SQUAD, play, squad};

fn write(target: &str, inputs: impl IntoIterator<Item = impl AsRef<[u8]>>) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
    fs::create_dir_all(&folder).unwrap();
    for (index, input) in inputs.into_iter().enumerate() {
        fs::write(folder.join(format!("seed{index}")), input).unwrap();
    }
}

fn files(folder: &str) -> Sources {
    Sources::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(folder)).unwrap()
}

/// Returns an input of each kind that the `snapshots` target reads: engine state, an arena snapshot, and JSON. The
/// first two have their checksum or header removed, since the target adds its own.
fn snapshots() -> [Vec<u8>; 3] {
    let mut game = squad(SQUAD);
    play(&mut game, 5);
    let with_checksum = STANDARD.decode(json!(game.snapshot())["data"].as_str().unwrap()).unwrap();
    let trees = Sources::new().with("ace", "Tree(root: Sequence([PickWeightedTarget, Parallel([Chase, FireAtIntercept, Repeat(Sequence([LockOn, LaunchMissile]))])]))");
    let duel = sortie::Source::new("duel", include_str!("duel.ron"));
    let mut arena = Arena::new(&Scenario::read(&duel).unwrap(), &trees, &Options::default()).unwrap();
    (0..40).for_each(|_| arena.step());
    [
        [&[0], &with_checksum[..with_checksum.len() - 8]].concat(),
        [&[4], &arena.snapshot().to_bytes()[40..]].concat(),
        include_bytes!("../../tests/stored/release_1/small/engine_1.json").to_vec(),
    ]
}

/// Returns the messages that the editor and the game each send in a short session, as inputs for the `link` target.
fn link_session() -> [Vec<u8>; 2] {
    let mut game = squad(SQUAD);
    let agent = game.agents().next().unwrap();
    let (mut editor, _) = Wire::attach(&mut game);
    let place = Place { tree: "main".into(), offset: SQUAD.find("Add").unwrap() };
    let requests = [
        Request::Watch(agent),
        Request::Profile(true),
        Request::Tell(agent, AgentInput::SetVar("n".into(), Value::Number(3.0))),
        Request::Tell(agent, AgentInput::SetList("xs".into(), vec![Value::Number(1.0)])),
        Request::Tell(agent, AgentInput::Send("ping".into(), Some(Value::Number(1.0)))),
        Request::Poll,
        Request::Narrow(Some(place.clone())),
        Request::Toggle(Breakpoint::new(place, Trigger::Success, None)),
        Request::ListFrom(1),
        Request::Step,
        Request::Load(Sources::new().with("main", "Tree(root: Idle)")),
        Request::Poll,
    ];
    let requests = requests.map(|request| rmp_serde::to_vec(&request).unwrap());
    for request in &requests {
        editor.send(request);
        _ = game.update();
        play(&mut game, 1);
    }
    _ = game.update();
    let answers = [(); 3].map(|()| editor.receive());
    [(0, &requests[..]), (1, &answers[..])]
        .map(|(side, messages)| [vec![side], messages.join(&[0xff; 3][..]), vec![0xff; 3]].concat())
}

/// Returns the stored recording in both forms that the `recordings` target reads: whole, and in sections.
fn recordings() -> [Vec<u8>; 2] {
    let file = include_bytes!("../../tests/stored/release_3/recordings/recording_1.sortie");
    [file.to_vec(), [sections::sections_of(file).join(&SECTION_END[..]), SECTION_END.to_vec()].concat()]
}

fn main() {
    let folders =
        ["examples/village/trees", "tests/stored/release_1/small", "tests/stored/release_2/saves/trees"]
            .map(files);
    write("files", folders.iter().flat_map(Sources::iter).map(|file| file.text()).chain([SQUAD]));
    let calls = sortie_language::expression::FUNCTIONS.iter().flat_map(|function| {
        ["n", "n, far", "at", "at, at", "xs", "xs, n", "n, 0, 1"]
            .map(|args| format!("{}({args})", function.name))
    });
    let others = [
        "health < 1 && !on || mood == 'calm'",
        "on ? at.x % 2 : -xs[1] / time",
        "distance_to(foe) * pause",
        "at * 2 - at",
    ];
    let padded = |text: String| [0, 1, 2, 3].map(|spaces| text.clone() + &" ".repeat(spaces));
    write("expressions", calls.chain(others.map(str::to_owned)).flat_map(padded));
    write("snapshots", snapshots());
    write("recordings", recordings());
    write("link", link_session());
}
