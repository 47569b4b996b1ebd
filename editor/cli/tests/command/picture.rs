//! `run --picture` for a battle.

use crate::Shell;

fn picture(fields: &str) -> String {
    let shell = Shell::with(&[("s.ron", &format!("Scenario({fields})"))]);
    shell.ok("run s.ron --picture s.svg");
    shell.read("s.svg")
}

const CRASH: &str = r#"seconds: 5,
    ships: [Ship(team: "</text>&\u{1}", class: "fighter", at: (0, 0, 0), speed: 100)],
    asteroids: [Asteroid(at: (200, 0, 0), radius: 9)]"#;

#[test]
fn crash_is_marked_in_the_key_and_in_both_views_and_text_stays_text() {
    let svg = picture(CRASH);
    let (ring, cross) = ("a6 6 0 1 0 12 0", "l8 8m-8 0l8-8");
    assert_eq!([ring, cross].map(|symbol| svg.matches(symbol).count()), [3, 3], "{svg}");
    assert!(svg.contains("&lt;/text&gt;&amp;\u{fffd}"), "{svg}");
}

#[test]
fn picture_has_nothing_that_a_simple_renderer_would_fill_or_drop() {
    let svg = picture(CRASH);
    let tracks = Vec::from_iter(svg.lines().filter(|line| line.starts_with("<polyline")));
    assert!(tracks.len() == 2 && tracks.iter().all(|track| track.contains(r#"fill="none""#)), "{tracks:?}");
    assert!(!svg.contains(" opacity=") && !svg.contains("class="), "{svg}");
    let second_commands =
        svg.split(" d=\"M").skip(1).flat_map(|path| path.chars().find(char::is_ascii_alphabetic));
    assert!(!String::from_iter(second_commands).contains(['m', 'M']), "a path begins with two moves: {svg}");
}

#[test]
fn picture_of_a_crowd_is_small_and_says_that_it_leaves_some_out() {
    let swarm = r#"Swarm(team: "a", class: "fighter", at: (0, 0, 0), count: 3000, radius: 90000, speed: 90)"#;
    let svg = picture(&format!("seconds: 60, step: 0.5, swarms: [{swarm}]"));
    assert!(svg.contains("one body in 4") && svg.len() < 2_000_000, "{} bytes", svg.len());
}
