//! What a binding to another language needs: it knows types only at run time, and its code can fail.

use sortie::dynamic::{AnySetting, Behaviour};
use sortie::{
    AgentId, Declaration, Engine, EntityId, FactDeclaration, Leaves, NodeKind, SettingDeclaration,
    SettingType, Sources, Status, Value, ValueType,
};

use crate::support::{Diary, Game};

fn engine_with(leaves: Leaves<Game>, tree: &str) -> (Engine<Game>, AgentId) {
    let mut engine = Engine::new(leaves);
    let report = engine.load(&Sources::new().with("main", tree));
    assert!(!report.problems.has_errors(), "{report}");
    let id = engine.spawn("main").unwrap();
    (engine, id)
}

fn faults(engine: &Engine<Game>) -> Vec<&str> {
    engine.faults().map(|fault| fault.message.as_str()).collect()
}

#[test]
fn agent_id_comes_back_from_its_bits() {
    let (mut engine, first) = engine_with(Leaves::new(), "Tree(root: Idle)");
    engine.forget(first);
    let (reused, next) = (engine.spawn("main").unwrap(), engine.spawn("main").unwrap());
    assert_eq!([first, reused, next].map(AgentId::to_bits), [0, 1 << 32, 1]);
    assert_eq!(AgentId::from_bits(reused.to_bits()), reused);
    assert_eq!(engine.tree(AgentId::from_bits(u64::MAX)), None);
}

#[test]
fn settings_are_read_without_their_rust_types() {
    let number = Some(ValueType::Number);
    let record =
        SettingType::Record { name: "Gear".into(), fields: vec![SettingDeclaration::of::<u8>("size")] };
    let settings = [
        ("fixed", SettingType::Bool),
        ("read", SettingType::Input(number)),
        ("written", SettingType::Output(number)),
        ("items", SettingType::ListInput(number)),
        ("kept", SettingType::ListOutput(number)),
        ("absent", SettingType::Optional(Box::new(SettingType::Text))),
        ("gait", SettingType::Choice(vec!["Walk".into(), "Run".into()])),
        ("gear", SettingType::List(Box::new(record))),
        ("words", SettingType::Map(Box::new(SettingType::Text))),
    ];
    let mut leaf = Declaration::new("Show", NodeKind::Action);
    leaf.settings.extend(settings.map(|(name, takes)| SettingDeclaration::new(name, takes)));
    let mut leaves = Leaves::<Game>::new();
    let declared = leaves.declare(leaf, |settings| {
        let settings: Vec<_> = settings.iter().map(|(name, setting)| (name.to_owned(), setting)).collect();
        Ok(Behaviour::<Game>::action(move |cx| {
            for (name, setting) in &settings {
                let shown = match *setting {
                    AnySetting::Input(input) => cx.get(input).to_string(),
                    AnySetting::ListInput(list) => cx.items(list).map(|item| item.to_string()).collect(),
                    AnySetting::ListVar(list) => cx.push(list, 7.into()).to_string(),
                    AnySetting::Var(var) => {
                        cx.set(var, 9.into());
                        cx.get(var).to_string()
                    }
                    ref other => format!("{other:?}"),
                };
                cx.agent.push(format!("{name} {shown}"));
            }
            true
        }))
    });
    declared.unwrap();
    let tree = r#"Tree(vars: {"n": 2, "xs": [1]}, root: Show(fixed: true, read: "n * 2", written: Var("n"),
        items: [4, 5], kept: Var("xs"), gait: Run, gear: [(size: 3)], words: {"a": "b"}))"#;
    let ((mut engine, id), mut diary) = (engine_with(leaves, tree), Diary::new());
    engine.tick(id, &mut diary, "", 1.0);
    let expected = [
        "fixed true",
        "read 4",
        "written 9",
        "items 45",
        "kept true",
        "absent None",
        r#"gait Text("Run")"#,
        r#"gear List([Map([("size", Whole(3))])])"#,
        r#"words Map([("a", Text("b"))])"#,
    ];
    assert_eq!(diary, expected);
    assert_eq!(engine.list(id, "xs"), Some(vec![1.into(), 7.into()]));
}

#[test]
fn leaf_that_reports_a_fault_fails_and_is_halted() {
    let mut leaves = Leaves::<Game>::new();
    let tick = |_: &mut (), cx: &mut sortie::Context<Game>| {
        cx.fault("the script broke");
        Status::Running
    };
    let halt = |_: &mut (), cx: &mut sortie::Context<Game>| cx.agent.push("halt".into());
    let task = move |_: sortie::dynamic::Settings| Ok(Behaviour::<Game>::task(|_| (), tick, halt));
    leaves.declare(Declaration::new("Break", NodeKind::Task), task).unwrap();
    let ((mut engine, id), mut diary) = (engine_with(leaves, "Tree(root: Break)"), Diary::new());
    assert_eq!(engine.tick(id, &mut diary, "", 1.0), Some(Status::Failure));
    assert_eq!((diary, faults(&engine)), (vec!["halt".to_owned()], vec!["the script broke"]));
}

#[test]
fn fact_that_fails_is_a_fault() {
    for (is_list, when) in [(false, "size > 0"), (true, "count(size) > 0")] {
        let (mut leaves, mut fact) =
            (Leaves::<Game>::new(), FactDeclaration::new("size", Vec::new(), ValueType::Number));
        fact.is_list = is_list;
        let declared = leaves.declare_fallible_fact(fact, |_, world, _, give| {
            give(1.into());
            world == "works"
        });
        declared.unwrap();
        let (mut engine, id) = engine_with(leaves, &format!("Tree(root: If({when:?}))"));
        assert_eq!(engine.tick(id, &mut Diary::new(), "works", 1.0), Some(Status::Success));
        assert_eq!(engine.tick(id, &mut Diary::new(), "breaks", 1.0), Some(Status::Failure));
        assert!(faults(&engine)[0].starts_with("a fact has failed"));
    }
}

#[test]
fn entities_that_are_gone_are_cleared_from_vars_lists_and_shared_vars() {
    let tree = r#"Tree(vars: {"a": NoEntity, "b": NoEntity, "n": 1, "all": ListOf(Entity)},
        shared: {"foe": NoEntity}, root: Idle)"#;
    let (mut engine, id) = engine_with(Leaves::new(), tree);
    let [gone, alive, nobody] = [Some(1), Some(2), None].map(Value::Entity);
    for (name, value) in [("a", gone), ("b", alive), ("foe", gone)] {
        engine.set_var(id, name, value).unwrap();
    }
    engine.set_list(id, "all", [gone, alive, gone]).unwrap();
    engine.clear_entities(id, |entity| entity == EntityId(1));
    let values = ["a", "b", "n", "foe"].map(|name| engine.var(id, name).unwrap());
    assert_eq!(values, [nobody, alive, 1.into(), nobody]);
    assert_eq!(engine.list(id, "all").unwrap(), [nobody, alive, nobody]);
}
