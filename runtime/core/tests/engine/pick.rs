//! `Pick`, and `claims(key)`.

use proptest::prelude::*;
use sortie::draw::{Anchor, Form};
use sortie::{AgentId, AgentOptions, Engine, EntityId, GroupId, Leaves, Note, Value};

use crate::lists::{fault, list};
use crate::random_trees;
use crate::support::{Diary, Game, Solo, seeded, sources};

fn leaves() -> Leaves<Game> {
    let id = |who: Option<EntityId>| who.map_or(0, |who| who.0);
    random_trees::leaves()
        .fact(("here", ""), |diary, _| [diary.len() as f32, 0.0, 0.0])
        .list_fact(("foes", ""), |_, _, list| list.extend((1..=4).map(|id| Some(EntityId(id)))))
        .fact_with(("health_of", ""), move |_, _, who| id(who) - 1)
        .fact_with(("place_of", ""), move |_, _, who| {
            assert_ne!(id(who), 1, "an item that was left out is scored");
            [id(who) as f32, 0.0, 0.0]
        })
}

fn solo(settings: &str) -> Solo {
    let vars = r#""n": -1, "xs": [7], "who": NoEntity, "spot": (0, 0, 0), "it": 100"#;
    Solo::with(leaves(), &format!("Tree(vars: {{{vars}}}, root: Pick({settings}))"))
}

fn picked(settings: &str) -> String {
    let mut solo = solo(&format!(r#"into: Var("n"), {settings}"#));
    format!("{} {}", solo.statuses(1), solo.var("n"))
}

#[test]
fn highest_score_wins_and_the_earliest_of_equals() {
    assert_eq!(picked(r#"list: [3, 9, 5], score: "it""#), "S 9");
    assert_eq!(picked(r#"list: [3, 9, 5], score: "-it - 100""#), "S 3");
    assert_eq!(picked(r#"list: [3, 9, 5], score: "-1 / (it - it)""#), "S 3");
    assert_eq!(picked(r#"list: [3, 9, 5], when: "it > 3""#), "S 9");
    assert_eq!(picked(r#"list: [1, 2], score: "it == 1 ? 0.3 : 0.1 + 0.2""#), "S 1");
    assert_eq!(picked(r#"list: Var("xs"), when: "n < 0", score: Var("n")"#), "S 7");
    assert_eq!(
        picked(r#"list: Expr("upto(200)"), when: "it % 7 == 0", score: "-abs(it - 150 + n)""#),
        "S 154"
    );
}

#[test]
fn fails_and_writes_nothing_if_no_item_is_left() {
    assert_eq!(picked(r#"list: Expr("upto(0)")"#), "F -1");
    assert_eq!(picked(r#"list: [1, 2], when: "it > 2""#), "F -1");
    let mut solo = solo(r#"list: [1, 2], when: false, into: Var("xs")"#);
    assert_eq!((solo.statuses(1), list(&solo, "xs")), ("F".into(), "7".into()));
}

#[test]
fn list_var_gets_the_best_in_order() {
    let mut solo = solo(r#"list: [4, 1, 7, 2, 5], score: "it % 3", top: 4, into: Var("xs")"#);
    assert_eq!((solo.statuses(1), list(&solo, "xs")), ("S".into(), "2 5 4 1".into()));
}

#[test]
fn top_draws_among_the_best_at_falling_odds() {
    // Only three items are left, so the odds are 3, 2 and 1 whether `top` is 3 or more.
    for (when, top) in [("true", 3), ("it > 1", 9)] {
        let mut solo =
            solo(&format!(r#"list: [1, 2, 3, 4], when: "{when}", score: "it", top: {top}, into: Var("n")"#));
        let mut counts = [0_i32; 4];
        for _ in 0..1200 {
            solo.tick("");
            counts[solo.var("n").parse::<usize>().unwrap() - 1] += 1;
        }
        let is_near =
            std::iter::zip(counts, [0, 200, 400, 600]).all(|(count, due)| (count - due).abs() <= due / 5);
        assert!(is_near, "{counts:?}");
    }
}

#[test]
fn fault_names_its_item_and_fails_the_node() {
    let mut solo = solo(r#"list: Expr("upto(100)"), score: "sqrt(70 - it)", into: Var("n")"#);
    assert_eq!((solo.statuses(1), solo.var("n")), ("F".into(), "-1".into()));
    assert_eq!(fault(&solo), "the value is not a number (NaN), in `sqrt(70 - it)` where `it` is 71");
    assert_eq!(picked(r#"list: [1, 9], when: "it < 5", score: "sqrt(5 - it)""#), "S 1");
}

#[test]
fn explains_itself_with_a_table_and_pins() {
    let mut solo = solo(
        r#"list: Expr("foes"), into: Var("who"), when: "it.health > 0", score: "-distance(here, it.place)""#,
    );
    solo.engine.observe([solo.id]);
    solo.tick("");
    let notes = solo.engine.take_traces().next().unwrap().events.pop().unwrap().notes;
    let (pins, said): (Vec<_>, Vec<_>) = notes.iter().partition(|note| matches!(note, Note::Shape(_)));
    assert_eq!(
        said.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"),
        "picked Entity(2), with 3 of 4 items left
item | score | result | from
Entity(2) | -2 | picked | -distance(here, it.place), where here = (0, 0, 0), it.place = (2, 0, 0), distance(here, it.place) = 2
Entity(3) | -3 |  | -distance(here, it.place), where here = (0, 0, 0), it.place = (3, 0, 0), distance(here, it.place) = 3
Entity(4) | -4 |  | -distance(here, it.place), where here = (0, 0, 0), it.place = (4, 0, 0), distance(here, it.place) = 4
Entity(1) |  | left out | it.health (0) > 0"
    );
    let Note::Shape(first) = pins[0] else { unreachable!() };
    assert_eq!(first.form, Form::Pin { on: Anchor::Entity(EntityId(2)), corners: 6, is_tethered: true });
    assert_eq!(Vec::from_iter(pins.iter().map(ToString::to_string)), ["-2", "-3", "-4"]);

    solo.engine.set_entity(solo.id, EntityId(2)).unwrap();
    solo.tick("");
    let notes = solo.engine.take_traces().next().unwrap().events.pop().unwrap().notes;
    let on_agent = Form::Pin { on: Anchor::Body(solo.id.into()), corners: 6, is_tethered: true };
    assert!(matches!(&notes[2], Note::Shape(pin) if pin.form == on_agent));
}

/// Agents in `groups` each pick the best job that nobody else holds, and then hold it. Returns their jobs.
fn jobs(among: &str, groups: &[u64], is_crowd: bool) -> Vec<Value> {
    let tree = format!(
        r#"Tree(vars: {{"job": 0}}, root: ReactiveSequence([
            Pick(list: [1, 2, 3], when: "claims(it) == 0", score: "it", into: Var("job")),
            Claim(key: Var("job"), among: {among}, child: Idle),
        ]))"#
    );
    let mut engine = Engine::new(leaves());
    assert!(engine.load(&sources(&[("main", &tree)])).problems.is_empty());
    let spawn =
        |&group| engine.spawn_with("main", &AgentOptions::new().with_group(GroupId::new(group))).unwrap();
    let ids: Vec<AgentId> = groups.iter().map(spawn).collect();
    let mut diaries = vec![Diary::new(); ids.len()];
    // The second tick shows that an agent's own claim does not count.
    for _ in 0..2 {
        let agents = ids.iter().copied().zip(&mut diaries);
        if is_crowd {
            engine.tick_all(agents, "", 1.0);
        } else {
            agents.for_each(|(id, diary)| _ = engine.tick(id, diary, "", 1.0));
        }
    }
    ids.iter().map(|&id| engine.var(id, "job").unwrap()).collect()
}

#[test]
fn claims_counts_the_slots_that_others_hold() {
    for is_crowd in [false, true] {
        assert_eq!(jobs("Group", &[1, 1, 2, 1, 2, 1], is_crowd), [3, 2, 3, 1, 2, 0].map(Value::from));
        assert_eq!(jobs("Everyone", &[1, 2, 3, 1], is_crowd), [3, 2, 1, 0].map(Value::from));
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn ranking_is_that_of_a_stable_sort(items in prop::collection::vec(0..50_u32, 1..150), top in 1..80_usize) {
        let mut solo = solo(&format!(r#"list: {items:?}, when: "it > 5", score: "it % 9", top: {top}, into: Var("xs")"#));
        solo.tick("");
        let mut sorted: Vec<u32> = items.into_iter().filter(|&item| item > 5).collect();
        sorted.sort_by_key(|item| std::cmp::Reverse(item % 9));
        let best: Vec<String> = sorted.iter().take(top).map(u32::to_string).collect();
        prop_assert_eq!(list(&solo, "xs"), if best.is_empty() { "7".to_owned() } else { best.join(" ") });
    }
}

#[test]
fn setting_that_forgets_the_item_is_warned_of() {
    let warnings = |settings: &str| {
        let text = format!(r#"Tree(vars: {{"x": 0}}, root: Pick(list: [1, 2], into: Var("x"), {settings}))"#);
        let mut engine = sortie::Engine::new(crate::random_trees::leaves());
        engine.load(&sortie::Sources::new().with("main", text)).problems.to_string()
    };
    assert!(warnings(r#"score: "-x""#).contains("`score` is the same for every item"));
    assert!(warnings(r#"when: "claims(x) == 0""#).contains("`when` is the same for every item"));
    assert!(!warnings(r#"when: "it != x", score: 1"#).contains("every item"));
}
