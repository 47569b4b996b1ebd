//! Walls block sight, and nobody walks through one or gets stuck at one.

use glam::{Vec2, vec2};
use sortie::{AgentOptions, Engine, Sources};

use crate::game::{STEP, Village};
use crate::world::Side;
use crate::{leaves, map};

fn village(root: &str) -> Village {
    let mut village = Village::new(Engine::new(leaves::all()));
    village.world.map = map::VILLAGE;
    let tree = format!(r#"Tree(vars: {{ "goal": (0, 0, 0) }}, root: {root})"#);
    let report = village.engine.load(&Sources::new().with("main", tree));
    assert!(!report.problems.has_errors(), "{report}");
    village
}

#[test]
fn walker_gets_from_any_wall_to_the_next_without_entering_one() {
    let walls = map::VILLAGE.walls;
    let middles: Vec<Vec2> = walls.iter().map(|wall| wall.min.midpoint(wall.max)).collect();
    for pair in middles.windows(2) {
        let mut village = village(r#"WalkTo(spot: Var("goal"), speed: 6)"#);
        let options = AgentOptions::new().with_var("goal", pair[1]);
        let [start, end] = [pair[0], pair[1]].map(|spot| map::VILLAGE.free_spot(spot));
        let ada = village.add("Ada", "main", &options, Side::Guards, start, 1.0).unwrap();
        for _ in 0..250 {
            village.advance(STEP).unwrap();
            let place = village.person(ada).place;
            let is_in_wall =
                walls.iter().any(|wall| place.cmpgt(wall.min).all() && place.cmplt(wall.max).all());
            assert!(!is_in_wall, "at {place} on the way from {start} to {end}");
        }
        assert!(village.person(ada).place.distance(end) <= 0.5, "from {start} to {end}");
    }
}

#[test]
fn thief_is_seen_through_the_gate_but_not_through_the_palisade() {
    for (x, is_seen) in [(0.0, true), (10.0, false)] {
        let mut village = village(r#"Sequence([Look(side: Thieves), Tell(text: "sees")])"#);
        village.add("Ada", "main", &AgentOptions::new(), Side::Guards, vec2(x, -18.0), 1.0).unwrap();
        village.add("Tom", "main", &AgentOptions::new(), Side::Thieves, vec2(x, -23.0), 1.0).unwrap();
        assert_eq!(village.advance(STEP).unwrap() == ["Ada sees"], is_seen, "at x = {x}");
    }
}
