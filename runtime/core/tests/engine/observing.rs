use std::time::Duration;

use sortie::{Breakpoint, HaltCause, Happening, Place, Status, Trace, Trigger};

use crate::support::{Diary, Solo, engine, leaves, sources, tree};

const GUARD: &str = r#"ReactiveFallback([Sequence([On(is: "e"), Job(id: "evade")]), Job(id: "attack")])"#;

fn place(root: &str, node: &str) -> Place {
    Place { tree: "main".into(), offset: tree(root).find(node).unwrap() }
}

#[test]
fn trace_tells_what_a_condition_saw_and_what_pre_empted_a_task() {
    let mut solo = Solo::new(GUARD);
    solo.engine.observe([solo.id]);
    solo.tick("x");
    solo.tick("e");
    let traces: Vec<Trace> = solo.engine.take_traces().collect();
    let failed =
        traces[0].events.iter().find(|event| event.what == Happening::Result(Status::Failure)).unwrap();
    assert_eq!(traces[0].outline.nodes[failed.node].place, place(GUARD, "On("));
    assert_eq!(failed.notes, ["looked for e in \"x\""]);
    assert!(
        traces[1]
            .events
            .iter()
            .any(|event| (event.node, event.what) == (4, Happening::Halt(HaltCause::Node(3))))
    );
}

#[test]
fn only_the_observed_agent_of_a_crowd_is_traced() {
    let mut engine = engine(&[("main", GUARD)]);
    let ids: Vec<_> = (0..1000).map(|_| engine.spawn("main").unwrap()).collect();
    engine.observe([ids[500]]);
    engine.tick_all(ids.iter().copied().zip(&mut vec![Diary::new(); 1000]), "", 1.0);
    assert_eq!(engine.take_traces().map(|trace| trace.agent).collect::<Vec<_>>(), [ids[500]]);
}

#[test]
fn breakpoint_follows_its_node_through_reloads_before_and_after_a_spawn() {
    let mut engine = engine(&[("main", GUARD)]);
    engine.set_breakpoints(vec![Breakpoint::new(place(GUARD, "Job(id: \"attack"), Trigger::Halt, None)]);
    _ = engine.load(&sources(&[("main", &format!("/* moved */ {GUARD}"))]));
    let id = engine.spawn("main").unwrap();
    engine.tick(id, &mut Diary::new(), "", 1.0);
    _ = engine.load(&sources(&[("main", &GUARD.replace("[Seq", "[Fail, Seq"))]));
    assert_eq!(engine.take_traces().count(), 0);
    engine.tick(id, &mut Diary::new(), "e", 1.0);
    assert_eq!(engine.take_traces().map(|trace| trace.hits.len()).collect::<Vec<_>>(), [1]);
    _ = engine.load(&sources(&[("main", "Idle")]));
    assert_eq!(engine.breakpoints(), []);
}

#[test]
fn breakpoint_on_running_ignores_a_branch_that_is_only_checked_or_goes_on() {
    let mut engine = engine(&[("main", GUARD)]);
    engine.set_breakpoints(vec![Breakpoint::new(place(GUARD, "Sequence"), Trigger::Run, None)]);
    let id = engine.spawn("main").unwrap();
    let hits = ["", "", "e", "e"].map(|on| {
        engine.tick(id, &mut Diary::new(), on, 1.0);
        engine.take_traces().count()
    });
    assert_eq!(hits, [0, 0, 1, 0]);
}

#[test]
fn census_counts_who_is_where_and_what_was_never_reached() {
    let mut engine = engine(&[("main", GUARD)]);
    engine.set_profiling(true);
    let ids = ["e", "e", "e"].map(|on| {
        let id = engine.spawn("main").unwrap();
        engine.tick(id, &mut Diary::new(), on, 1.0);
        id
    });
    let counts: Vec<_> = engine.census()[0].nodes.iter().map(|node| (node.running, node.visits)).collect();
    assert_eq!(counts, [(3, 3), (3, 3), (0, 3), (3, 3), (0, 0)]);
    assert_eq!(engine.agents_at(&place(GUARD, "Sequence")), ids);
}

#[test]
fn profile_gives_time_to_the_node_that_took_it() {
    const PAUSE: Duration = Duration::from_millis(2);
    let leaves = leaves().fact(("slow", "Takes its time."), |_, _| {
        std::thread::sleep(PAUSE);
        true
    });
    let root = r#"Sequence([Succeed, While(when: "slow", child: Invert(Fail)), If("slow"), Succeed])"#;
    let mut solo = Solo::with(leaves, root);
    solo.engine.set_profiling(true);
    solo.tick("");
    let times = Vec::from_iter(solo.engine.census()[0].nodes.iter().map(|node| node.time));
    let [sequence, first, guard, invert, _, condition, last] = times[..] else { panic!("{times:?}") };
    assert!(guard - invert >= PAUSE && condition >= PAUSE, "{times:?}");
    assert!(first + guard + condition + last <= sequence, "{times:?}");
}
