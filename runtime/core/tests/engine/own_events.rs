//! Events that trees declare, and events for an entity.

use sortie::{AgentId, AgentOptions, Engine, EntityId, Error, GroupId, Severity, Snapshot, Status};

use crate::random_trees::leaves;
use crate::support::{Diary, Game, sources};

const CALLER: &str = r#"Tree(vars: {"friend": Entity(7)}, events: {"come": 0}, root: Sequence([
    If("a"), Send(event: "come", value: 3, to: "friend"),
]))"#;
const HEARER: &str = r#"Tree(vars: {"n": 0}, events: {"come": 0}, root: On(event: "come", into: Var("n"), child: Say(text: "yes")))"#;
/// Its `come` is of another type, and so is another event.
const STRANGER: &str = r#"Tree(events: {"come": ()}, root: On(event: "come", child: Say(text: "what")))"#;

fn engine() -> Engine<Game> {
    let mut engine = Engine::new(leaves());
    let report = engine.load(&sources(&[("caller", CALLER), ("hearer", HEARER), ("stranger", STRANGER)]));
    assert!(!report.problems.has_errors(), "{report}");
    engine
}

fn tied(engine: &mut Engine<Game>, tree: &str, entity: u64) -> AgentId {
    let options = AgentOptions::new().with_entity(EntityId(entity)).with_group(GroupId::new(entity));
    engine.spawn_with(tree, &options).unwrap()
}

fn tick(engine: &mut Engine<Game>, id: AgentId, on: &str) -> (Status, String) {
    let mut diary = Diary::new();
    (engine.tick(id, &mut diary, on, 1.0).unwrap(), diary.join(", "))
}

#[test]
fn event_goes_to_the_agent_that_is_tied_to_the_entity() {
    let mut engine = engine();
    let (caller, first, second) =
        (tied(&mut engine, "caller", 1), tied(&mut engine, "hearer", 7), tied(&mut engine, "hearer", 8));
    let call = |engine: &mut Engine<Game>| {
        let (status, _) = tick(engine, caller, "a");
        (status, [first, second].map(|id| engine.tree(id).is_some() && tick(engine, id, "").1 == "say yes"))
    };
    assert_eq!(call(&mut engine), (Status::Success, [true, false]));
    assert_eq!(engine.var(first, "n"), Some(3.into()));
    engine.set_entity(second, EntityId(7)).unwrap();
    assert_eq!((call(&mut engine), engine.agent_of(EntityId(8))), ((Status::Success, [false, true]), None));
    engine.forget(second);
    assert_eq!(call(&mut engine), (Status::Failure, [false, false]));
}

#[test]
fn crowd_hears_in_the_order_of_ticking() {
    for (caller_is_first, ticks) in [(true, 1), (false, 2)] {
        let mut engine = engine();
        let mut ids = [tied(&mut engine, "hearer", 7), tied(&mut engine, "caller", 1)];
        // This agent is never passed, so the hearer's batch stays open.
        tied(&mut engine, "hearer", 8);
        ids.rotate_left(usize::from(caller_is_first));
        let mut diaries = [Diary::new(), Diary::new()];
        let heard = (1..4).find(|_| {
            engine.tick_all(ids.into_iter().zip(&mut diaries), "a", 1.0);
            !diaries.concat().is_empty()
        });
        assert_eq!(heard, Some(ticks));
    }
}

#[test]
fn game_sends_a_trees_event_by_name_and_type() {
    let mut engine = engine();
    engine.send(GroupId::COMMON, "come").unwrap();
    let ids = ["hearer", "stranger"].map(|tree| engine.spawn(tree).unwrap());
    engine.send_with(GroupId::COMMON, "come", 1).unwrap();
    assert_eq!(ids.map(|id| tick(&mut engine, id, "").1), ["say yes", ""]);
    engine.send(GroupId::COMMON, "come").unwrap();
    assert_eq!(ids.map(|id| tick(&mut engine, id, "").1), ["", "say what"]);
    assert!(ids.iter().all(|&id| engine.listens_for(id, "come")));
    assert!(matches!(engine.send_with(ids[0], "come", true), Err(Error::WrongEventValue { .. })));
    assert!(engine.send(ids[0], "comr").unwrap_err().to_string().contains("`come`"));
}

#[test]
fn waiting_event_and_ties_last_through_a_reload_and_a_save() {
    let mut engine = engine();
    let (caller, hearer) = (tied(&mut engine, "caller", 1), tied(&mut engine, "hearer", 7));
    tick(&mut engine, caller, "a");
    _ = engine.load(&sources(&[("hearer", &HEARER.replace(r#"{"come""#, r#"{"other": (), "come""#))]));
    let mut saved: Snapshot =
        postcard::from_bytes(&postcard::to_allocvec(&engine.snapshot()).unwrap()).unwrap();
    saved.map_entities(|id| id + 10);
    let mut loaded = Engine::new(leaves());
    assert_eq!(loaded.restore(&saved).unwrap().losses, []);
    assert_eq!(loaded.agent_of(EntityId(17)), Some(hearer));
    for engine in [&mut engine, &mut loaded] {
        assert_eq!([tick(engine, hearer, "").1, tick(engine, hearer, "").1], ["say yes", ""]);
        tick(engine, caller, "a");
        assert_eq!(tick(engine, hearer, "").1, "say yes");
    }
}

#[test]
fn mistakes_are_reported_at_their_place() {
    for (severity, events, root, words) in [
        (Severity::Error, r#""go": ()"#, r#"Send(event: ^"og")"#, "`go`"),
        (Severity::Error, r#""go": ^[1]"#, r#"Send(event: "go")"#, "`()` or a single value"),
        (
            Severity::Error,
            r#"^"ping": ()"#,
            "Idle",
            "the game has an event `ping` that carries a value of type number",
        ),
        (Severity::Error, r#""go": OneOf(["up"])"#, r#"Send(event: "go", value: ^"down")"#, "unknown word"),
        (Severity::Error, r#""go": ()"#, r#"Send(event: "go", to: Expr("^1"))"#, "needs an entity"),
        (Severity::Warning, r#"^"go": ()"#, "Idle", "unused event `go`"),
        (
            Severity::Warning,
            r#"^"come": ()"#,
            r#"Send(event: "come", to: Expr("'Mates'"))"#,
            "in the tree `other`",
        ),
    ] {
        let marked = format!("Tree(events: {{{events}}}, root: {root})");
        let found = sortie::check(
            &sources(&[("main", &marked.replace('^', "")), ("other", HEARER)]),
            leaves().manifest(),
        );
        let found = Vec::from_iter(found.iter().filter(|problem| problem.source.name() == "main"));
        let [only] = found[..] else { panic!("{marked}: {found:?}") };
        assert!(only.to_string().contains(words), "{only}");
        assert_eq!((only.severity, only.span.start), (severity, marked.find('^').unwrap()), "{only}");
    }
}
