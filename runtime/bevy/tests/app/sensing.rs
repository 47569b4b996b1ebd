//! The inputs of a brain: starting vars, facts, `Seen` copies and events.

use bevy_ecs::prelude::*;
use bevy_math::{Vec2, Vec3};
use sortie::{GroupId, Value, VarValue};
use sortie_bevy::{Brain, Seen, Signal, Trees};

use crate::pasture::{Game, Howl, PACK, Pasture, Position, Running, Spotted};
use crate::support::run_until;

const LISTENER: &str = r#"Tree(vars: {"prey": NoEntity}, root: Fallback([
    On(event: "spotted", into: Var("prey"), child: Tell(what: "saw", who: Var("prey"))),
    On(event: "howl", child: Tell(what: "heard")),
]))"#;

const CHASER: &str = r#"Tree(vars: {"prey": NoEntity}, root: Chase(who: Var("prey")))"#;

#[test]
fn vars_and_a_group_are_given_at_spawn() {
    let mut pasture = Pasture::new(
        r#"Tree(vars: {"den": (0, 0, 0), "up": (0, 0, 0), "flock": ListOf(Entity)},
            root: ForceSuccess(Sequence([If("den.y == 4 && up.z == 1"), Tell(what: "wants", who: "flock[1]")])))"#,
    );
    let [dolly, molly] = ["Dolly", "Molly"].map(|name| pasture.place(name, 0.0));
    let brain = Brain::<Game>::new("wolf")
        .with_var("den", Vec2::new(3.0, 4.0))
        .with_list("flock", [dolly, molly])
        .with_group(PACK);
    let wolf = pasture.wolf("Akela", brain.with_var("up", Vec3::Z).with_interval(100));
    assert_eq!(pasture.run(1), ["Akela wants Molly"]);
    assert!(pasture.run(5).len() <= 1, "it has an interval");
    let agent = pasture.world().get::<Brain<Game>>(wolf).unwrap().agent().unwrap();
    assert_eq!(pasture.engine().group(agent), Some(PACK));
    assert_eq!(pasture.engine().var(agent, "den").map(Vec2::from_value), Some(Vec2::new(3.0, 4.0)));
    assert_eq!(pasture.world().resource::<Trees<Game>>().entity(agent), Some(wolf));
}

#[test]
fn placeholder_and_invalid_ids_mean_no_entity() {
    assert_eq!(Value::from(Entity::PLACEHOLDER), Value::Entity(None));
    assert_eq!([None, Some(0)].map(|id| Entity::from_value(Value::Entity(id))), [Entity::PLACEHOLDER; 2]);
}

#[test]
fn brain_with_a_wrong_var_does_not_block_other_brains() {
    let mut pasture = Pasture::new(r#"Tree(root: Tell(what: "lives"))"#);
    pasture.wolf("Wrong", Brain::new("wolf").with_var("nerve", 1));
    pasture.wolf("Right", Brain::new("wolf"));
    assert_eq!(pasture.run(2), ["Right lives"; 2]);
}

#[test]
fn agents_move_themselves_and_see_the_others_as_the_tick_began() {
    let mut pasture = Pasture::new(CHASER);
    let [left, right] = [("Left", 0.0), ("Right", 1.0)].map(|(name, x)| pasture.place(name, x));
    for (own, other) in [(left, right), (right, left)] {
        pasture.world().entity_mut(own).insert(Brain::<Game>::new("wolf").with_var("prey", other));
    }
    for expected in [[1.0, 0.0], [0.0, 1.0]] {
        pasture.run(1);
        assert_eq!([left, right].map(|wolf| pasture.world().get::<Position>(wolf).unwrap().0.x), expected);
    }
    pasture.world().entity_mut(right).remove::<Position>();
    pasture.run(1);
    assert!(pasture.world().get::<Seen<Position>>(right).is_none());
}

#[test]
fn facts_read_components() {
    let mut pasture = Pasture::new(
        r#"Tree(vars: {"prey": NoEntity}, root: Sequence([If("distance_to(prey) < 5"), Tell(what: "smells")]))"#,
    );
    let dolly = pasture.place("Dolly", 9.0);
    pasture.wolf("Akela", Brain::new("wolf").with_var("prey", dolly));
    assert_eq!(pasture.run(1), [""; 0]);
    pasture.world().get_mut::<Position>(dolly).unwrap().0.x = 4.0;
    assert_eq!(pasture.run(1), ["Akela smells"]);
}

#[test]
fn messages_and_observed_events_reach_their_recipients_once() {
    let mut pasture = Pasture::new(LISTENER);
    let dolly = pasture.place("Dolly", 0.0);
    let akela = pasture.wolf("Akela", Brain::new("wolf").with_group(PACK));
    let loner = pasture.wolf("Loner", Brain::new("wolf").with_group(GroupId::new(2)));
    pasture.run(1);
    pasture.world().write_message(Spotted { by: loner, prey: dolly });
    pasture.world().write_message(Spotted { by: dolly, prey: loner });
    pasture.world().trigger(Howl);
    assert_eq!(pasture.run(3), ["Akela heard", "Loner saw Dolly"]);

    let world = pasture.world();
    Trees::<Game>::send(world, Signal::to(akela, "spotted").with(dolly));
    Trees::<Game>::send(world, Signal::to(loner, "undeclared"));
    assert_eq!(pasture.run(3), ["Akela saw Dolly"]);
}

#[test]
fn events_wait_for_a_tree_that_is_loading() {
    let mut pasture = Pasture::unloaded(LISTENER);
    pasture.wolf("Akela", Brain::new("wolf").with_group(PACK));
    let loner = pasture.wolf("Loner", Brain::new("wolf"));
    pasture.world().write_message(Spotted { by: loner, prey: loner });
    pasture.world().trigger(Howl);
    run_until(&mut pasture.app, |app| app.world().get::<Brain<Game>>(loner).unwrap().agent().is_some());
    assert_eq!(pasture.run(2), ["Akela heard", "Loner saw Loner"]);
}

#[test]
fn agents_start_and_tick_in_one_order_whatever_their_archetypes() {
    let mut pasture = Pasture::new(r#"Tree(root: Tell(what: "ticks"))"#);
    let [a, b, _] = ["A", "B", "C"].map(|name| pasture.wolf(name, Brain::new("wolf")));
    pasture.world().entity_mut(a).insert(Running);
    assert_eq!(pasture.run(1), ["A ticks", "B ticks", "C ticks"]);
    pasture.world().entity_mut(b).insert(Running);
    assert_eq!(pasture.run(1), ["A ticks", "B ticks", "C ticks"]);
}

#[test]
fn agent_has_its_entitys_name() {
    let mut pasture = Pasture::new(CHASER);
    let wolf = pasture.wolf("Akela", Brain::new("wolf"));
    let name = |pasture: &mut Pasture| {
        pasture.run(1);
        let agent = pasture.engine().agents().next().unwrap();
        pasture.engine().name(agent).unwrap().to_owned()
    };
    assert_eq!(name(&mut pasture), "Akela");
    pasture.world().get_mut::<Name>(wolf).unwrap().set("Raksha");
    assert_eq!(name(&mut pasture), "Raksha");
    pasture.world().entity_mut(wolf).remove::<Name>();
    assert_eq!(name(&mut pasture), wolf.to_string());
}

#[test]
fn on_entity_is_safe_in_a_halt() {
    let mut pasture = Pasture::new(CHASER);
    let dolly = pasture.place("Dolly", 100.0);
    let [kept, gone] = ["A", "B"].map(|name| pasture.wolf(name, Brain::new("wolf").with_var("prey", dolly)));
    pasture.run(1);
    assert!(pasture.world().entity(kept).contains::<Running>());
    pasture.world().entity_mut(kept).remove::<Brain<Game>>();
    pasture.world().despawn(gone);
    pasture.run(1);
    assert!(!pasture.world().entity(kept).contains::<Running>());
    assert_eq!(pasture.engine().agents().count(), 0);
}
