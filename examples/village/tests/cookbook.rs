//! Each recipe of docs/cookbook.md does what the page says.

use glam::{Vec2, vec2};
use sortie::{AgentId, AgentOptions, Engine, GroupId, Sources};

use crate::game::{STEP, Village};
use crate::leaves;
use crate::world::Side;

/// Returns the name and text of each tree on the page.
fn recipes() -> impl Iterator<Item = (&'static str, &'static str)> {
    let samples = include_str!("../../../docs/cookbook.md").split("```ron\n// ").skip(1);
    samples.map(|sample| sample.split("```").next().unwrap().split_once(".ron\n").unwrap())
}

/// Creates a game in which the guard Ada runs the tree `recipe`.
fn cook(recipe: &str) -> (Village, AgentId) {
    let mut game = Village::new(Engine::new(leaves::all()));
    let idle = Sources::new().with("idle", "Tree(root: Idle)");
    let report = game.engine.load(&recipes().fold(idle, |all, (name, text)| all.with(name, text)));
    assert!(report.problems.is_empty(), "{report}");
    let ada = game.guard("Ada", recipe);
    (game, ada)
}

impl Village {
    fn guard(&mut self, name: &str, recipe: &str) -> AgentId {
        self.add(name, recipe, &AgentOptions::new(), Side::Guards, Vec2::ZERO, 100.0).unwrap()
    }

    fn run(&mut self, seconds: f64) -> Vec<String> {
        (0..(seconds / STEP).round() as u32).flat_map(|_| self.advance(STEP).unwrap()).collect()
    }

    /// Runs the game for `seconds`, and returns the vector by which `id` moved.
    fn walk(&mut self, id: AgentId, seconds: f64) -> Vec2 {
        let from = self.person(id).place;
        self.run(seconds);
        self.person(id).place - from
    }

    fn noise(&mut self, id: AgentId, spot: Vec2) {
        self.engine.send_with(id, "noise", spot).unwrap();
    }
}

#[test]
fn every_recipe_has_a_test() {
    for (name, _) in recipes() {
        assert!(include_str!("cookbook.rs").contains(&format!("cook({name:?})")), "{name}");
    }
}

#[test]
fn urgent_branch_interrupts_and_is_itself_halted() {
    let (mut game, ada) = cook("urgent");
    for (health, hides) in [(1.0, false), (0.2, true), (0.5, false)] {
        game.person(ada).health = health;
        assert_eq!((game.walk(ada, 1.0) == Vec2::ZERO, game.person(ada).is_hidden), (hides, hides));
    }
}

#[test]
fn chase_starts_near_and_ends_far() {
    let (mut game, ada) = cook("chase");
    let thief = game.add("thief", "idle", &AgentOptions::new(), Side::Thieves, Vec2::ZERO, 1.0).unwrap();
    for (gap, chases) in [(8.0, false), (4.0, true), (8.0, true), (12.0, false), (8.0, false)] {
        game.person(thief).place = game.person(ada).place + vec2(gap, 0.0);
        game.run(0.6);
        assert_eq!(game.walk(ada, 0.2).x > 0.0, chases, "at {gap} m");
    }
}

#[test]
fn patrol_resumes_towards_the_same_post() {
    let (mut game, ada) = cook("patrol");
    game.run(4.0);
    game.noise(ada, Vec2::ZERO);
    assert_eq!(game.walk(ada, 2.0), Vec2::ZERO);
    assert!(game.walk(ada, 1.0).y > 1.0);
}

#[test]
fn noises_are_visited_in_order() {
    let (mut game, ada) = cook("every_noise");
    game.noise(ada, vec2(3.0, 0.0));
    game.run(0.5);
    game.noise(ada, vec2(-9.0, 0.0));
    assert!(game.walk(ada, 0.5).x > 0.0);
    assert_eq!(game.run(15.0), ["Ada looks round"; 2]);
    assert!(game.person(ada).place.x < -8.0);
}

#[test]
fn stun_halts_the_walk_but_keeps_the_memory_that_a_tree_change_resets() {
    let (mut game, ada) = cook("stun");
    assert_eq!(game.run(1.0), ["Ada draws a sword", "Ada roars"]);
    for _ in 0..2 {
        game.engine.send_with(ada, "stunned", 2.0).unwrap();
        assert_eq!(game.walk(ada, 1.5), Vec2::ZERO);
    }
    assert!(game.run(1.0).is_empty());
    assert!(game.walk(ada, 1.0).x > 1.0);

    for tree in ["idle", "stun"] {
        game.engine.set_tree(ada, tree, &game.world.people[0], &game.world).unwrap();
    }
    assert_eq!(game.run(1.0), ["Ada draws a sword", "Ada roars"]);
}

#[test]
fn state_changes_on_an_event_and_back_after_a_time() {
    let (mut game, ada) = cook("moods");
    game.run(1.0);
    game.noise(ada, Vec2::ZERO);
    for (seconds, hides) in [(0.1, false), (0.1, true), (4.5, true), (1.0, false), (1.0, false)] {
        game.run(seconds);
        assert_eq!(game.world.people[0].is_hidden, hides, "at {} s", game.time);
    }
}

#[test]
fn need_takes_over_only_past_the_margin() {
    let (mut game, ada) = cook("needs");
    let told = [1.0, 0.4, 0.25, 0.6, 0.75].map(|health| {
        game.person(ada).health = health;
        game.run(1.0).concat()
    });
    assert_eq!(told, ["Ada works", "", "Ada hides", "", "Ada works"]);
}

#[test]
fn third_attacker_waits_undisturbed_for_a_slot() {
    let (mut game, ada) = cook("slots");
    game.guard("Bram", "slots");
    game.guard("Cleo", "slots");
    assert_eq!(game.run(5.0), ["Ada attacks", "Bram attacks", "Cleo takes cover"]);
    game.person(ada).health = 0.1;
    assert_eq!(game.run(5.0), ["Ada takes cover", "Cleo attacks"]);
}

#[test]
fn squad_is_told_and_a_stranger_is_not() {
    let (mut game, ada) = cook("squad");
    let [mate, stranger] = ["Bram", "Cleo"].map(|name| game.guard(name, "squad"));
    game.engine.set_group(stranger, GroupId::new(7)).unwrap();
    game.noise(ada, Vec2::ZERO);
    assert_eq!(game.run(1.0), ["Bram answers"]);
    assert_eq!([ada, mate, stranger].map(|id| game.person(id).is_hidden), [true, true, false]);
}

#[test]
fn torch_is_put_out_after_a_finish_and_after_a_halt() {
    let (mut game, ada) = cook("torch");
    assert_eq!(game.run(4.0), ["Ada lights a torch", "Ada puts it out", "Ada lights a torch"]);
    game.person(ada).health = 0.1;
    assert_eq!(game.run(4.0), ["Ada puts it out"]);
}

#[test]
fn cooldown_in_a_var_applies_after_a_failure_and_can_be_reset() {
    let (mut game, ada) = cook("ready");
    assert_eq!(game.run(9.0), ["Ada peers out"; 3]);
    game.engine.set_var(ada, "ready_at", 0.0).unwrap();
    assert_eq!(game.run(1.0), ["Ada peers out"]);
}

#[test]
fn failed_pick_is_not_drawn_again() {
    let told = cook("one_draw").0.run(100.0);
    assert_eq!(told.len(), 1000);
    assert!((700..800).contains(&told.iter().filter(|line| line.ends_with("searches")).count()));
}

#[test]
fn each_agent_picks_the_nearest_barrel_that_is_free() {
    let (mut game, ada) = cook("nearest");
    let bram = game.guard("Bram", "nearest");
    game.run(5.0);
    let places = [ada, bram].map(|id| game.person(id).place);
    let is_at = |place: Vec2, barrel: Vec2| place.distance(barrel) < 0.6;
    assert!(is_at(places[0], vec2(-3.0, 3.0)) && is_at(places[1], vec2(3.0, 3.0)), "{places:?}");
}

#[test]
fn guard_orders_the_nearest_guard_by_an_event_of_the_trees_own() {
    let (mut game, ada) = cook("errand");
    let others = ["Bram", "Cleo"].map(|name| game.guard(name, "errand"));
    game.person(others[1]).place = vec2(5.0, 0.0);
    game.noise(ada, vec2(0.0, 9.0));
    assert_eq!(game.run(0.5), ["Bram goes to look"]);
}
