//! Vars that a game overrides through `TreeCall::with`.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use sortie::{AgentOptions, Engine, EntityId, GroupId, Snapshot, TreeCall, Value};

use crate::support::{Game, engine, sources};

fn tree(vars: &str) -> String {
    format!(r#"Tree(params: {{"base": 3}}, vars: {{{vars}}}, root: Idle)"#)
}

fn engine_with(vars: &str) -> Engine<Game> {
    let mut engine = engine(&[]);
    assert_eq!(engine.load(&sources(&[("main", &tree(vars))])).problems.errors().count(), 0);
    engine
}

fn through_json(snapshot: &Snapshot) -> Snapshot {
    serde_json::from_str(&serde_json::to_string(snapshot).unwrap()).unwrap()
}

#[test]
fn agents_with_their_own_values_share_one_compiled_tree() {
    let mut engine = engine_with(
        r#""nerve": 1, "speed": Param("base"), "name": "", "den": NoEntity, "route": ListOf(Vector)"#,
    );
    let call = |nth: u32| {
        let call =
            TreeCall::new("main").with("nerve", nth).with("speed", 2 * nth).with("den", EntityId(nth.into()));
        call.with("name", format!("wolf {nth}")).with("route", vec![[nth as f32, 0.0]])
    };
    let ids: Vec<_> = (0..100).map(|nth| engine.spawn(call(nth)).unwrap()).collect();

    assert_eq!(engine.census().len(), 1);
    assert_eq!(engine.tree(ids[7]), Some(&call(7)));
    let vars: Vec<String> = engine.vars(ids[7]).iter().map(|(_, value)| value.to_string()).collect();
    assert_eq!(vars, ["7", "14", r#""wolf 7""#, "Entity(7)"]);
    assert_eq!(engine.list(ids[7], "route"), Some(vec![Value::Vector([7.0, 0.0, 0.0])]));
}

#[test]
fn games_value_that_equals_the_files_outlasts_an_edit_of_it() {
    let mut engine = engine_with(r#""nerve": 1"#);
    let with_var = AgentOptions::new().with_var("nerve", 1);
    let ids = [
        engine.spawn("main"),
        engine.spawn(TreeCall::new("main").with("nerve", 1)),
        engine.spawn_with("main", &with_var),
        engine.spawn_with("main", &with_var),
        engine.spawn("main"),
    ]
    .map(Result::unwrap);
    engine.set_tree(ids[3], "main", &mut Vec::new(), "").unwrap();
    engine.set_var(ids[4], "nerve", 1).unwrap();
    let nerves = |engine: &Engine<Game>| ids.map(|id| engine.var(id, "nerve").unwrap().to_string()).join(" ");

    let mut patched = engine_with(r#""nerve": 5"#);
    _ = patched.restore(&through_json(&engine.snapshot())).unwrap();
    assert_eq!(nerves(&patched), "5 1 1 1 1");
    for initial in [5, 1, 7] {
        _ = engine.load(&sources(&[("main", &tree(&format!(r#""nerve": {initial}"#)))]));
        assert_eq!(nerves(&engine), format!("{initial} 1 1 1 1"));
    }
    // The next agent in that row has been given nothing.
    engine.forget(ids[2]);
    let next = engine.spawn("main").unwrap();
    _ = engine.load(&sources(&[("main", &tree(r#""nerve": 9"#))]));
    assert_eq!(engine.var(next, "nerve"), Some(Value::Number(9.0)));
}

#[test]
fn games_value_of_a_shared_var_outlasts_such_an_edit_too() {
    let tree = |alarm: u32| format!(r#"Tree(shared: {{"alarm": {alarm}}}, root: Idle)"#);
    let (mut game, mut patched) = (engine(&[("main", &tree(1))]), engine(&[("main", &tree(5))]));
    let in_group = |group| AgentOptions::new().with_group(GroupId::new(group));
    let ids = [1, 2].map(|group| game.spawn_with("main", &in_group(group)).unwrap());
    game.set_var(ids[1], "alarm", 1).unwrap();

    _ = patched.restore(&through_json(&game.snapshot())).unwrap();
    _ = game.load(&sources(&[("main", &tree(5))]));
    for engine in [game, patched] {
        assert_eq!(ids.map(|id| engine.var(id, "alarm")), [5.0, 1.0].map(|alarm| Some(Value::Number(alarm))));
    }
}

#[test]
fn edit_that_breaks_an_override_is_held_back() {
    let edits = [
        (r#""bravery": 1, "name": "", "mood": OneOf(["calm", "sad"])"#, "unknown param or var `nerve`"),
        (r#""nerve": true, "name": "", "mood": OneOf(["calm", "sad"])"#, "the var `nerve` is of type"),
        (r#""nerve": 1, "name": OneOf(["Ann"]), "mood": OneOf(["calm", "sad"])"#, "`name` has fixed words"),
        (r#""nerve": 1, "name": "", "mood": OneOf(["calm"])"#, "sad"),
    ];
    for (vars, cause) in edits {
        let mut engine = engine_with(r#""nerve": 1, "name": "", "mood": OneOf(["calm", "sad"])"#);
        engine.spawn(TreeCall::new("main").with("nerve", 2).with("name", "Bob").with("mood", "sad")).unwrap();
        let report = engine.load(&sources(&[("main", &tree(vars))]));
        assert!(report.changed.is_empty() && report.to_string().contains(cause), "{report}");
    }
}

#[test]
fn wrong_value_is_reported_as_the_game_wrote_it() {
    let mut engine = engine_with(r#""nerve": 1, "speed": Param("base")"#);
    for name in ["nerve", "speed"] {
        let error = engine.spawn(TreeCall::new("main").with(name, true)).unwrap_err().to_string();
        assert!(error.contains(&format!("wrong type for `{name}`")), "{error}");
    }
    assert_eq!(engine.agents().count(), 0);
}

#[test]
fn save_keeps_each_agents_call_and_maps_its_entities() {
    let mut saved = engine_with(r#""nerve": 1, "den": NoEntity"#);
    let id = saved.spawn(TreeCall::new("main").with("nerve", 2).with("den", EntityId(4))).unwrap();
    let mut snapshot = through_json(&saved.snapshot());
    snapshot.map_entities(|id| id * 10);

    let mut patched = engine_with(r#""den": NoEntity"#);
    let report = patched.restore(&snapshot).unwrap();
    assert!(report.to_string().contains("the override of `nerve` no longer fits"), "{report}");
    assert_eq!(patched.tree(id), Some(&TreeCall::new("main").with("den", EntityId(40))));
    assert_eq!(patched.var(id, "den"), Some(Value::Entity(Some(40))));
}

#[test]
fn change_of_tree_replaces_the_call() {
    let mut engine = engine(&[("main", &tree(r#""nerve": 1"#)), ("rest", "Tree(root: Idle)")]);
    let id = engine.spawn("rest").unwrap();
    for (call, nerve) in [
        (TreeCall::new("main").with("nerve", 2), Some(Value::Number(2.0))),
        (TreeCall::new("main").with("nerve", 4), Some(Value::Number(4.0))),
        ("main".into(), Some(Value::Number(4.0))),
        ("rest".into(), None),
    ] {
        engine.set_tree(id, call.clone(), &mut Vec::new(), "").unwrap();
        assert_eq!((engine.tree(id), engine.var(id, "nerve")), (Some(&call), nerve));
    }
}

#[test]
fn override_of_a_param_leaves_a_var_of_the_same_name_alone() {
    let mut engine = engine_with(r#""base": 1"#);
    let id = engine.spawn("main").unwrap();
    engine.set_var(id, "base", 7).unwrap();
    engine.set_tree(id, TreeCall::new("main").with("base", 5), &mut Vec::new(), "").unwrap();
    assert_eq!(engine.var(id, "base"), Some(Value::Number(7.0)));
}

/// Replaces the first `from` in the stored form of a snapshot, and mends its checksum.
fn with_bytes_replaced<const N: usize>(snapshot: &Snapshot, from: &[u8; N], to: &[u8; N]) -> Snapshot {
    let mut stored = serde_json::to_value(snapshot).unwrap();
    let mut bytes = STANDARD.decode(stored["data"].as_str().unwrap()).unwrap();
    bytes.truncate(bytes.len() - size_of::<u64>());
    let start = bytes.windows(N).position(|window| window == from).unwrap();
    bytes[start..start + N].copy_from_slice(to);
    bytes.extend(xxhash_rust::xxh3::xxh3_64(&bytes).to_le_bytes());
    stored["data"] = STANDARD.encode(bytes).into();
    serde_json::from_value(stored).unwrap()
}

#[test]
fn games_value_outlasts_an_edit_even_if_the_saved_tree_was_unreadable() {
    let mut engine = engine_with(r#""nerve": 1"#);
    let ids = [(); 2].map(|()| engine.spawn("main").unwrap());
    engine.set_var(ids[1], "nerve", 1).unwrap();
    // The file of the saved tree gets another name, so that the call finds no text.
    let report = engine.restore(&with_bytes_replaced(&engine.snapshot(), b"main", b"lost")).unwrap();
    assert!(report.to_string().contains("the saved tree cannot be read"), "{report}");
    _ = engine.load(&sources(&[("main", &tree(r#""nerve": 5"#))]));
    assert_eq!(ids.map(|id| engine.var(id, "nerve")), [5.0, 1.0].map(|nerve| Some(Value::Number(nerve))));
}
