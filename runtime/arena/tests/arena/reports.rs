use serde_json::{Value, json};
use sortie_arena::{Arena, FlightLog, Options};

use crate::{arena, stock};

fn log(mut arena: Arena) -> (Vec<Value>, Arena) {
    let mut bytes = Vec::new();
    let mut log = FlightLog::new(&mut bytes, &arena).unwrap();
    while !arena.is_over() {
        arena.step();
        log.record(&arena).unwrap();
    }
    drop(log);
    (str::from_utf8(&bytes).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect(), arena)
}

#[test]
fn the_log_describes_bodies_and_leaves_out_what_does_not_apply() {
    let (lines, _) = log(arena(
        r#"seconds: 0.15, ships: [Ship(team: "\"b\"\n", class: "carrier", at: (0, 900, 0))], asteroids: [Asteroid(at: (0, 0, 900), radius: 9)],
           squadrons: [Squadron(team: "red", class: "fighter", tree: "drone", at: (0, 0, -5000), flight_size: 2)]"#,
    ));
    let bodies = &lines[0]["bodies"];
    assert_eq!(
        (&lines[0]["version"], &lines[0]["step"], &bodies[0]["team"]),
        (&json!(1), &json!(0.05), &json!("\"b\"\n"))
    );
    assert_eq!(bodies[0]["hull"][0], json!({"centre": [0.0, 0.0, 0.0], "half": [175.0, 20.0, 45.0]}));
    assert_eq!(
        bodies[2],
        json!({"id": 2, "class": "fighter", "team": "red", "radius": 4.0, "squadron": 0, "flight": 0})
    );
    assert_eq!(bodies[3], json!({"id": 3, "class": "asteroid", "radius": 9.0}));
    assert_eq!(
        lines[1..].iter().map(|line| line["t"].as_f64().unwrap()).collect::<Vec<_>>(),
        [0.05, 0.1, 0.15]
    );
    let [leader, follower] = [1, 2].map(|id| &lines[3]["bodies"][id]);
    assert_eq!(
        (&follower["leader"], &follower["doing"], &follower["up"]),
        (&json!(1), &json!(["FollowLeader"]), &json!([0.0, 1.0, 0.0]))
    );
    assert_eq!((leader.get("leader"), leader.get("target")), (None, None));
}

#[test]
fn the_logs_events_agree_with_the_summary() {
    let (lines, arena) = log(stock("drills/mirror", &Options::default().with_step(0.1)));
    let events: Vec<_> = lines[1..].iter().flat_map(|line| line["events"].as_array().unwrap()).collect();
    let count = |kind: &str| events.iter().filter(|event| event["event"] == kind).count() as u64;
    let summary = serde_json::to_value(arena.summary()).unwrap();
    assert_eq!(
        [&summary["shots"], &summary["hits"], &summary["collisions"]],
        [count("shot"), count("hit"), count("collision")]
    );
    let both = |key: &str| {
        ["blue", "red"].iter().map(|team| summary["teams"][team][key].as_u64().unwrap()).sum::<u64>()
    };
    assert!(count("destroyed") > 0 && both("destroyed") == count("destroyed"));
    assert_eq!(both("alive") as usize, lines.last().unwrap()["bodies"].as_array().unwrap().len());
}
