//! What a recording holds besides ticks, and who has reasons.

use sortie::draw::{Body, Color, Drawing, Mark, Shape};
use sortie::recording::Recording;
use sortie::{AgentId, Note};

use super::{CHUNK_FRAMES, Spot, skip_frames, ticks, traces};
use crate::support::{Diary, Solo, engine, sources};

#[test]
fn frames_have_their_times_and_go_on_through_a_restore() {
    let (spot, mut solo) = (Spot::new(), Solo::new("Job"));
    let saved = solo.engine.snapshot();
    solo.engine.record(spot.options()).unwrap();
    [0.5, 0.25].into_iter().for_each(|dt| _ = solo.step("", dt));
    _ = solo.engine.restore(&saved).unwrap();
    solo.step("", 2.0);
    let report = solo.reload("Hold");
    solo.step("", 1.0);

    let recording = spot.finish(&mut solo.engine);
    assert_eq!(
        Vec::from_iter(recording.frames().map(|frame| recording.seconds_at(frame))),
        [0.5, 0.75, 2.75, 3.75]
    );
    assert_eq!([0.0, 0.75, 2.0, 99.0].map(|seconds| recording.frame_at(seconds)), [1, 2, 2, 4]);
    let clocks = ticks(&recording, solo.id, |tick| (tick.frame, tick.trace().time));
    assert_eq!(clocks, [(1, 0.5), (2, 0.75), (3, 2.0), (4, 3.0)]);
    assert_eq!(Vec::from_iter(recording.notes()), [(2, "restored a snapshot"), (3, &*report.summary())]);
    assert_eq!(recording.manifest().unwrap().to_ron(), solo.engine.leaves().manifest().to_ron());
}

#[test]
fn frames_in_which_nobody_is_ticked_are_no_gap() {
    let (spot, mut solo) = (Spot::new(), Solo::new("Job"));
    solo.engine.record(spot.options()).unwrap();
    solo.tick("");
    skip_frames(&mut solo.engine, 2 * CHUNK_FRAMES);
    solo.tick("");
    let recording = spot.finish(&mut solo.engine);
    assert_eq!((recording.frames(), recording.gaps()), (1..=1201, vec![]));
}

#[test]
fn agent_with_an_interval_rests_between_its_ticks() {
    let (spot, mut solo) = (Spot::new(), Solo::new("Job"));
    solo.engine.set_interval(solo.id, 3.0).unwrap();
    solo.engine.record(spot.options()).unwrap();
    let rests = Vec::from_iter((0..9).map(|_| solo.tick("").is_empty()));
    assert_eq!(ticks(&spot.finish(&mut solo.engine), solo.id, |tick| tick.is_resting()), rests);
    assert!(rests.contains(&true) && rests.contains(&false));
}

#[test]
fn first_agents_and_observed_ones_have_reasons_and_all_have_their_faults() {
    let tree = r#"Tree(vars: {"xs": [1], "i": 4}, root: Fallback([On(is: "a"), If("xs[i] > 0"), Job]))"#;
    let (spot, mut engine) = (Spot::new(), engine(&[("main", tree)]));
    let ids = [(); 3].map(|()| engine.spawn("main").unwrap());
    engine.record(spot.options().with_reasons_for(1)).unwrap();
    engine.observe([ids[2]]);
    engine.tick_all(ids.into_iter().zip(&mut [(); 3].map(|()| Diary::new())), "", 1.0);
    let fault = Note::Fault(engine.update().unwrap().faults[0].message.clone());

    let recording = spot.finish(&mut engine);
    assert_eq!(ids.map(|id| ticks(&recording, id, |tick| tick.has_reasons)), [[true], [false], [true]]);
    let notes = ids.map(|id| {
        let events = traces(&recording, id).remove(0).events;
        Vec::from_iter(
            events.into_iter().flat_map(|event| event.notes.into_iter().map(move |note| (event.node, note))),
        )
    });
    let all = vec![(1, r#"looked for a in """#.into()), (2, fault.clone())];
    assert_eq!(notes, [all.clone(), vec![(2, fault)], all]);
}

#[test]
fn agent_without_reasons_has_its_logs_and_the_names_of_its_trees_events() {
    let tree = r#"Tree(vars: {"n": 0}, events: {"go": ()}, root: Sequence([
        Add(var: Var("n"), amount: 1), Fallback([If("n > 2"), Send(event: "go")]), Log("n is {min(n, 3)}"),
    ]))"#;
    let (spot, mut solo) = (Spot::new(), Solo::new(tree));
    solo.engine.record(spot.options().with_reasons_for(0)).unwrap();
    solo.statuses(5);
    let traces = traces(&spot.finish(&mut solo.engine), solo.id);
    let logs = traces.iter().flat_map(|trace| &trace.events).flat_map(|event| event.notes.clone());
    assert_eq!(Vec::from_iter(logs), [1, 2, 3, 3, 3].map(|n| Note::Log(format!("n is {n}"))));

    let listener =
        r#"Tree(events: {"go": ()}, root: Fallback([On(event: "go", child: Succeed), Send(event: "go")]))"#;
    let (spot, mut solo) = (Spot::new(), Solo::with(sortie::Leaves::new(), listener));
    solo.engine.record(spot.options().with_reasons_for(0)).unwrap();
    solo.statuses(2);
    let fates = ticks(&spot.finish(&mut solo.engine), solo.id, |tick| tick.trace().fates).concat();
    assert_eq!(Vec::from_iter(fates.iter().map(|fate| &fate.event)), ["go", "go"]);
}

/// Returns each agent that exists in `frame`, with its name and its tree.
fn cast(recording: &Recording, frame: u64) -> Vec<(AgentId, String)> {
    let members = recording.cast(frame).unwrap().into_iter().filter_map(|member| {
        let tree = recording.tree_of(&member, frame)?.call.tree();
        Some((member.agent, format!("{} on {tree}", member.name.as_deref().unwrap_or("nobody"))))
    });
    members.collect()
}

#[test]
fn cast_has_names_trees_and_lifetimes() {
    let (spot, mut solo) = (Spot::new(), Solo::among(&[("main", "Job"), ("other", "Hold")]));
    solo.engine.set_name(solo.id, "Ada");
    solo.engine.record(spot.options()).unwrap();
    solo.tick("");
    solo.tick("");
    let late = solo.engine.spawn("other").unwrap();
    solo.engine.set_name(late, "Bo");
    solo.engine.tick(late, &mut Diary::new(), "", 1.0);
    solo.engine.set_tree(solo.id, "other", &mut Diary::new(), "").unwrap();
    solo.tick("");
    solo.engine.despawn(late, &mut Diary::new(), "");
    solo.tick("");
    skip_frames(&mut solo.engine, CHUNK_FRAMES);

    let (recording, ada) = (spot.finish(&mut solo.engine), |tree| (solo.id, format!("Ada on {tree}")));
    let bo = || (late, "Bo on other".to_owned());
    let expected = [
        vec![ada("main")],
        vec![ada("main"), bo()],
        vec![ada("other"), bo()],
        vec![ada("other")],
        vec![ada("other")],
    ];
    assert_eq!([1, 2, 3, 4, 604].map(|frame| cast(&recording, frame)), expected);
}

#[test]
fn drawings_come_a_few_times_a_second_and_marks_at_once() {
    let (spot, mut solo) = (Spot::new(), Solo::new("Job"));
    solo.engine.draw(|_| panic!("nobody records yet"));
    solo.engine.set_name(solo.id, "Ada");
    solo.engine.record(spot.options().with_drawing_every(0.5)).unwrap();
    let id = solo.id;
    let draw = |drawing: &mut Drawing, frame: u64| {
        drawing.body(Body::agent(id, [frame as f32, 0.0]));
        drawing.body(Body::thing(7, [1.0, 2.0]).name("the well"));
        drawing.shape(Shape::circle([0.0, 0.0], (frame / 4) as f32));
        drawing.legend(format!("day {frame}"), Color::RED);
    };
    for frame in 1..=7 {
        solo.step("", 0.25);
        solo.engine.draw(|drawing| draw(drawing, frame));
    }
    let marks = [
        Mark::new("rang").at([1.0, 1.0]),
        Mark::new("died").on(id).ending("of hunger", None),
        Mark::new("fell in").on(sortie::draw::Subject::Thing(7)).ending("from age", Some(id.into())),
    ];
    marks.iter().for_each(|mark| solo.engine.mark(|| mark.clone()));

    let recording = spot.finish(&mut solo.engine);
    let drawings = [1, 3, 5, 7].map(|frame| {
        let mut drawing = Drawing::default();
        draw(&mut drawing, frame);
        (frame, drawing)
    });
    assert_eq!(recording.scene(1..=7).unwrap(), (drawings.to_vec(), marks.map(|mark| (7, mark)).to_vec()));
    assert_eq!(recording.scene(2..=3).unwrap(), (drawings[1..2].to_vec(), vec![]));
    let endings =
        recording.endings().map(|ending| (ending.frame, ending.name.as_deref(), &*ending.mark.label));
    assert_eq!(Vec::from_iter(endings), [(7, Some("Ada"), "died"), (7, Some("the well"), "fell in")]);
}

#[test]
fn large_drawings_are_spread_over_chunks_and_huge_ones_are_left_out() {
    let (spot, mut solo) = (Spot::new(), Solo::new("Job"));
    solo.engine.record(spot.options()).unwrap();
    for (frame, kib) in [1500, 3000, 1500, 5000, 5000, 1].into_iter().enumerate() {
        solo.tick("");
        solo.engine.draw(|drawing| drawing.shape(Shape::text([frame as f32, 0.0], "x".repeat(kib << 10))));
    }
    let recording = spot.finish(&mut solo.engine);
    assert_eq!(
        Vec::from_iter(recording.scene(1..=6).unwrap().0.iter().map(|(frame, _)| *frame)),
        [1, 2, 3, 6]
    );
    assert_eq!(Vec::from_iter(recording.notes()), [(4, "drawings of more than 4 MiB are left out")]);
    assert_eq!(traces(&recording, solo.id).len(), 6);
}

#[test]
fn trees_stay_known_through_many_reloads() {
    let (spot, mut solo) = (Spot::new(), Solo::new("Job"));
    solo.engine.record(spot.options()).unwrap();
    let outlines = Vec::from_iter((1..=150).map(|ticks| {
        _ = solo.engine.load(&sources(&[("main", &format!("Job(ticks: {ticks})"))]));
        solo.tick("");
        // A copy, as the recorder lets go only of trees that nobody else holds.
        sortie::Outline::clone(solo.engine.outline(solo.id).unwrap())
    }));
    assert_eq!(ticks(&spot.finish(&mut solo.engine), solo.id, |tick| (**tick.outline()).clone()), outlines);
}

#[test]
fn shared_lists_are_those_of_the_group() {
    let tree = r#"Tree(vars: {"own": [7]}, shared: {"seen": [1]}, root: Push(list: Var("seen"), value: 2))"#;
    let (spot, mut engine) = (Spot::new(), engine(&[("main", tree)]));
    let ids = [(); 2].map(|()| engine.spawn("main").unwrap());
    engine.record(spot.options()).unwrap();
    engine.observe(ids);
    for _ in 0..3 {
        engine.tick_all(ids.into_iter().zip(&mut [Diary::new(), Diary::new()]), "", 1.0);
    }
    let (live, recording) = (Vec::from_iter(engine.take_traces()), spot.finish(&mut engine));
    for id in ids {
        assert_eq!(
            traces(&recording, id),
            Vec::from_iter(live.iter().filter(|trace| trace.agent == id).cloned())
        );
    }
}
