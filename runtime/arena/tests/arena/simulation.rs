use std::sync::Arc;

use sortie::draw::{Drawing, Form, Subject, View};
use sortie::{Source, Sources};
use sortie_arena::{Arena, Battle, BodyId, EventKind, Options, Scenario};
use sortie_sim::tree_tests::record;
use sortie_sim::{AnyGame, Batch, Error, FieldKey, Launch, Progress, Run, Simulation, Versions};

use crate::files;

fn game() -> AnyGame {
    sortie_arena::game().into()
}

fn launch(fields: &str, trees: Sources) -> Launch {
    Launch::new(Some(&Source::new("test", format!("Scenario({fields})"))), trees)
}

fn stock(name: &str) -> Launch {
    Launch::new(files().get(name), files())
}

fn battle(run: &Run) -> &Battle {
    run.game().unwrap()
}

fn metric(run: &mut Run, name: &str) -> f64 {
    run.metrics().unwrap().iter().find(|metric| metric.name == name).unwrap().value
}

#[test]
fn runs_find_the_better_tree_whatever_the_threads() {
    let text = files().get("drills/mirror").unwrap().text().replace("version: 1,", "step: 0.1,").replace(
        r#""red", class: "fighter", tree: "fighter""#,
        r#""red", class: "fighter", tree: "courier""#,
    );
    let launch = Launch::new(Some(&Source::new("uneven", text)), files()).with_seconds(60.0);
    let fly =
        |runs, threads| game().runs(&launch, Batch { runs, threads: Some(threads) }, &Progress::default());
    let runs = fly(6, 1).unwrap();
    assert_eq!(runs, fly(6, 3).unwrap());
    let interval = |name| runs.metric(name).unwrap().interval;
    assert!(interval("blue.won").low > 0.5, "{runs:?}");
    assert!(interval("red.destroyed").low > interval("blue.destroyed").high, "{runs:?}");
    assert!(matches!(fly(0, 1), Err(Error::OutOfRange(_))));
}

#[test]
fn the_skirmish_repeats_from_its_seed_and_from_its_saves() {
    let launch = stock("skirmish").with_seconds(40.0);
    assert_eq!(game().verify(&launch, &Progress::default()), Ok(None));
}

#[test]
fn a_teams_damage_is_the_sum_of_its_hits_on_other_teams() {
    let (mut run, mut sums) = (game().start(&stock("drills/mirror")).unwrap(), [0.0; 2]);
    while !run.is_over() {
        run.step().unwrap();
        let arena = battle(&run).arena();
        let team = |id: BodyId| usize::from(arena.body(id).unwrap().contact().team.unwrap().0);
        for hit in arena.events().iter().filter(|event| event.kind == EventKind::Hit) {
            if team(hit.by) != team(hit.target.unwrap()) {
                sums[team(hit.by)] += f64::from(hit.damage.unwrap());
            }
        }
    }
    assert!(sums[0] > 0.0 && sums[1] > 0.0);
    assert_eq!([metric(&mut run, "blue.damage"), metric(&mut run, "red.damage")], sums);
}

#[test]
fn only_the_chosen_team_gets_an_edit_to_a_shared_subtree() {
    // Each ship faces an enemy that has no tree, and fires at it only if it has the edit.
    let fields = r#"seconds: 2, ships: [
        Ship(team: "blue", class: "fighter", tree: "main", at: (0, 0, 0)),
        Ship(team: "red", class: "fighter", at: (200, 0, 0)),
        Ship(team: "red", class: "fighter", tree: "main", at: (0, 9000, 0)),
        Ship(team: "blue", class: "fighter", at: (200, 9000, 0)),
    ]"#;
    let trees =
        |shared: &str| files().with("main", r#"Tree(root: Subtree(tree: "shared"))"#).with("shared", shared);
    let before = launch(fields, trees("Tree(root: Fail)"));
    let after = launch(fields, trees(files().get("gunner").unwrap().text()));
    for (side, expected) in [(None, [true, false]), (Some("red".to_owned()), [false, true])] {
        let versions = Versions { before: before.clone(), after: after.clone(), side };
        let comparison = game().compare(&versions, &[], 1, &Progress::default()).unwrap();
        let has_hit = |name| comparison.metric(name).unwrap().values[1][0] > 0.0;
        assert_eq!([has_hit("blue.damage"), has_hit("red.damage")], expected);
        let team = comparison.side().unwrap();
        assert_eq!(comparison.chosen, [format!("{team}.won"), format!("{team}.destroyed")]);
    }
}

#[test]
fn the_sides_come_in_the_order_of_the_text() {
    let fields = r#"
        squadrons: [Squadron(team: "red", class: "fighter", tree: "drone", at: (0, 0, 0),
                             mix: [Mix(members: [1], class: "bomber", tree: "bomber")])],
        ships: [Ship(team: "blue", class: "carrier", at: (0, 900, 0))]"#;
    let sides = game().describe(&launch(fields, files()).scenario).unwrap().sides;
    let sides =
        Vec::from_iter(sides.iter().map(|side| (side.name.as_str(), side.trees.as_ref().unwrap().join(" "))));
    assert_eq!(sides, [("red", "drone bomber".to_owned()), ("blue", String::new())]);
}

#[test]
fn a_mistake_in_the_scenario_is_a_problem_in_its_file() {
    for fields in [r#"class: "figter""#, r#"class: "fighter", tree: "figter""#] {
        let launch = launch(&format!(r#"ships: [Ship(team: "a", at: (0, 0, 0), {fields})]"#), files());
        let error = game().start(&launch).unwrap_err();
        assert!(matches!(error, Error::Files(_)) && error.to_string().contains("`figter`"), "{error}");
    }
}

#[test]
fn a_ship_that_is_shot_down_is_marked_and_stays_in_the_drawing() {
    let fields = r#"seconds: 20, ships: [
        Ship(team: "blue", class: "fighter", tree: "gunner", at: (0, 0, 0)),
        Ship(team: "red", class: "fighter", at: (200, 0, 0), structure: 0.01),
    ]"#;
    let mut run = game().start(&launch(fields, files())).unwrap();
    let (mut marks, mut has_streak) = (run.engine().take_marks(), false);
    while !run.is_over() {
        run.step().unwrap();
        marks.extend(run.engine().take_marks());
        let shapes = run.draw(Drawing::default()).unwrap().shapes;
        has_streak |= shapes.iter().any(|shape| matches!(shape.form, Form::Streak { .. }));
    }
    assert!(has_streak);
    let (subject, ending) = marks.iter().find_map(|mark| mark.subject.zip(mark.ending.as_ref())).unwrap();
    assert_eq!((subject, ending.by), (Subject::Thing(1), Some(Subject::Thing(0))));
    assert_eq!(ending.cause, "by a shot from blue fighter #0");

    let drawing = run.draw(Drawing::default()).unwrap();
    let lost = &drawing.bodies[1];
    assert_eq!((lost.name.as_deref(), lost.absence.as_deref()), (Some("red fighter #1"), Some("destroyed")));
    assert_eq!(drawing.legend[1].0, "red: 0 flying, 1 lost");
}

#[test]
fn a_flat_battle_is_drawn_as_a_map() {
    let view = |fields: &str| {
        let fields = format!(r#"{fields} ships: [Ship(team: "a", class: "fighter", at: (0, 0, 0))]"#);
        game().start(&launch(&fields, files())).unwrap().draw(Drawing::default()).unwrap().view
    };
    assert_eq!(["", "flat: true,"].map(view), [View::Space, View::Above]);
}

/// Returns each offer to give a ship the tree `new`, as its label and then a line for each edit.
fn offers(run: &Run, ship: u64) -> Vec<String> {
    let mut lines = Vec::new();
    for offer in battle(run).assignments(Subject::Thing(ship), "new") {
        lines.push(offer.label);
        for edit in offer.edits {
            let path = edit.path.iter().map(|key| match key {
                FieldKey::Field(name) => format!(".{name}"),
                FieldKey::Index(index) => format!("[{index}]"),
            });
            lines.push(format!("{} = {}", String::from_iter(path), edit.ron.as_deref().unwrap_or("removed")));
        }
    }
    lines
}

#[test]
fn a_member_leaves_its_mix_and_a_whole_squadron_overrules_it() {
    let fields = r#"
        ships: [Ship(team: "a", class: "carrier", at: (0, 900, 0))],
        squadrons: [
            Squadron(team: "a", class: "fighter", at: (0, 0, 0), flight_size: 3,
                     mix: [Mix(members: [1, 2], class: "bomber", tree: "bomber")]),
            Squadron(team: "b", class: "fighter", at: (0, 0, 900), flight_size: 2),
        ],
        swarms: [Swarm(team: "a", class: "fighter", at: (0, 9000, 0), count: 4, radius: 500)]"#;
    let run = game().start(&launch(fields, files())).unwrap();
    assert_eq!(
        offers(&run, 3),
        [
            "Only a bomber #3",
            ".squadrons[0].mix[0].members[1] = removed",
            r#".squadrons[0].mix[1] = Mix(members: [2], class: "bomber", tree: "new")"#,
            "Its squadron",
            ".squadrons[0].mix[0].tree = removed",
            r#".squadrons[0].tree = "new""#,
            "All a drones",
            ".squadrons[0].mix[0].tree = removed",
            r#".squadrons[0].tree = "new""#,
            r#".swarms[0].tree = "new""#,
        ]
    );
    assert_eq!(
        offers(&run, 0),
        ["Only a carrier #0", r#".ships[0].tree = "new""#, "All a big ships", r#".ships[0].tree = "new""#]
    );
    assert_eq!(
        offers(&run, 5)[1],
        r#".squadrons[1].mix = [Mix(members: [1], class: "fighter", tree: "new")]"#
    );
    assert_eq!(offers(&run, 6)[..2], ["Its swarm", r#".swarms[0].tree = "new""#]);
}

#[test]
fn moments_of_the_stock_battle_can_be_made_tests() {
    let files = files();
    let mut arena =
        Arena::new(&Scenario::read(files.get("skirmish").unwrap()).unwrap(), &files, &Options::default())
            .unwrap();
    let agents: Vec<_> = arena.engine().agents().step_by(9).collect();
    arena.engine_mut().observe(agents.clone());
    let mut made = std::collections::BTreeSet::new();
    for _ in 0..4 {
        let mut traces = Vec::new();
        for step in 0..300 {
            arena.step();
            traces.extend(arena.engine_mut().take_traces().filter(|_| step >= 260).map(Arc::new));
        }
        for &agent in &agents {
            let own: Vec<_> = traces.iter().filter(|trace| trace.agent == agent).cloned().collect();
            if own.len() > 1 {
                made.insert(record(&own, arena.engine().leaves().manifest()).unwrap());
            }
        }
    }
    assert!(made.len() >= 4, "{made:?}");
}
