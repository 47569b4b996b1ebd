//! Events, shared vars, claims and tick intervals.

use proptest::prelude::*;
use sortie::{AgentId, AgentOptions, Context, Engine, FateKind, GroupId, Leaf, Status, Task, Value};

use crate::random_trees::leaves;
use crate::support::{Diary, Game, Solo, seeded, sources};

fn engine(trees: &[(&str, &str)]) -> Engine<Game> {
    let mut engine = Engine::new(leaves());
    let report = engine.load(&sources(trees));
    assert!(!report.problems.has_errors(), "{report}");
    engine
}

fn spawn(engine: &mut Engine<Game>, tree: &str, group: u64) -> AgentId {
    engine.spawn_with(tree, &AgentOptions::new().with_group(GroupId::new(group))).unwrap()
}

fn tick(engine: &mut Engine<Game>, id: AgentId, on: &str) -> String {
    let mut diary = Diary::new();
    engine.tick(id, &mut diary, on, 1.0);
    diary.join(", ")
}

const LISTENER: &str = r#"Tree(vars: {"n": 0}, root: While(when: "a", child: On(event: "ping", into: Var("n"), within: 2, restart: false, child: Succeed)))"#;

#[test]
fn events_wait_in_order_and_the_debugger_sees_each_ones_fate() {
    // The child takes a tick, so the events behind its own must wait.
    let mut solo = Solo::with(leaves(), &LISTENER.replace("Succeed", "Wait(seconds: 1)"));
    solo.engine.observe([solo.id]);
    (1..=66).for_each(|n| solo.engine.send_with(solo.id, "ping", n).unwrap());
    assert_eq!(["", "a", "a", "a"].map(|on| (solo.tick(on), solo.var("n")).1), ["0", "3", "4", "4"]);
    let fates: Vec<_> = solo.engine.take_traces().flat_map(|trace| trace.fates).collect();
    let values = |wanted: FateKind| {
        fates
            .iter()
            .filter(|event| event.fate == wanted)
            .flat_map(|event| event.value)
            .collect::<Vec<Value>>()
    };
    assert_eq!(
        (values(FateKind::PushedOut), values(FateKind::Taken(1))),
        (vec![1.into(), 2.into()], vec![3.into(), 4.into()])
    );
    assert_eq!((values(FateKind::Arrived).len(), values(FateKind::Expired).len()), (66, 62));
}

#[test]
fn wrong_event_is_refused_with_its_cause() {
    let mut solo = Solo::with(leaves(), "Idle");
    assert_eq!(
        solo.engine.send(solo.id, "pign").unwrap_err().to_string(),
        "unknown event `pign`; did you mean `ping`?"
    );
    assert_eq!(
        solo.engine.send(solo.id, "ping").unwrap_err().to_string(),
        "the event `ping` carries a value of type number, but was given no value"
    );
}

#[test]
fn events_and_shared_vars_stay_within_their_group_across_trees() {
    let caller = r#"Tree(shared: {"pot": 0, "log": ListOf(Number)}, root: Sequence([Add(var: Var("pot"), amount: 1), Push(list: Var("log"), value: Var("pot")), Send(event: "ping", value: Var("pot"), to: Mates)]))"#;
    let mut engine =
        engine(&[("caller", caller), ("listener", LISTENER), ("reader", r#"Subtree(tree: "caller")"#)]);
    let [caller, reader, mate, stranger] = [("caller", 1), ("reader", 1), ("listener", 1), ("listener", 2)]
        .map(|(tree, group)| spawn(&mut engine, tree, group));
    [caller, reader, mate, mate, stranger].into_iter().for_each(|id| _ = tick(&mut engine, id, "a"));
    assert_eq!(
        [engine.var(caller, "pot"), engine.var(mate, "n"), engine.var(stranger, "n")],
        [2, 2, 0].map(|n| Some(n.into()))
    );
    assert_eq!(engine.list(reader, "log").unwrap(), [1.into(), 2.into()]);
    engine.set_group(reader, GroupId::new(2)).unwrap();
    engine.send_with(GroupId::new(2), "ping", 9).unwrap();
    tick(&mut engine, stranger, "a");
    assert_eq!((engine.var(reader, "pot"), engine.var(stranger, "n")), (Some(0.into()), Some(9.into())));
}

#[test]
fn waiting_events_go_along_to_another_tree() {
    let mut engine = engine(&[("first", r#"On(event: "ping", child: Idle)"#), ("listener", LISTENER)]);
    let id = engine.spawn("first").unwrap();
    engine.send_with(id, "ping", 4).unwrap();
    engine.set_tree(id, "listener", &mut Diary::new(), "").unwrap();
    tick(&mut engine, id, "a");
    assert_eq!(engine.var(id, "n"), Some(4.into()));
}

const ATTACKER: &str = r#"ReactiveFallback([While(when: "a", child: Claim(key: "attack", slots: 2, child: Job(id: "attack", ticks: 4))), Job(id: "cover")])"#;

#[test]
fn refused_claim_halts_nothing_and_slots_can_span_groups() {
    let mut engine = engine(&[
        ("main", ATTACKER),
        ("lone", r#"Claim(key: 1, among: Everyone, child: Claim(key: 1, among: Everyone, child: Job))"#),
    ]);
    let ids = [1, 1, 1, 2].map(|group| spawn(&mut engine, "main", group));
    ids.iter().for_each(|&id| _ = tick(&mut engine, id, ""));
    let attack = "halt cover, start attack, attack 1";
    assert_eq!(ids.map(|id| tick(&mut engine, id, "a")), [attack, attack, "cover 2", attack]);
    let lone = [1, 2].map(|group| spawn(&mut engine, "lone", group));
    assert_eq!(lone.map(|id| tick(&mut engine, id, "")), ["start job, job 1", ""]);
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn claim_has_no_more_holders_than_slots_under_churn_and_loses_none(steps in prop::collection::vec((0..12_u8, any::<usize>()), 120)) {
        let mut engine = engine(&[("main", ATTACKER), ("idle", "Idle")]);
        let mut ids: Vec<AgentId> = (0..6).map(|_| spawn(&mut engine, "main", 1)).collect();
        for (step, (action, pick)) in steps.into_iter().enumerate() {
            let (nth, diary) = (pick % ids.len(), &mut Diary::new());
            match action {
                0 => _ = (engine.despawn(ids[nth], diary, ""), ids[nth] = spawn(&mut engine, "main", 1)),
                1 => _ = (engine.forget(ids[nth]), ids[nth] = spawn(&mut engine, "main", 1)),
                2 => engine.set_tree(ids[nth], ["main", "idle"][step % 2], diary, "").unwrap(),
                3 => _ = engine.load(&sources(&[("main", &[ATTACKER.to_owned(), format!("Invert({ATTACKER})")][step % 2])])),
                4 => _ = engine.restore(&engine.snapshot()).unwrap(),
                _ => _ = tick(&mut engine, ids[nth], ["a", "a", ""][pick / 7 % 3]),
            }
            let is_holder = |&&id: &&AgentId| engine.running_nodes(id).any(|node| engine.outline(id).unwrap().nodes[node].type_name == "Claim");
            prop_assert!(ids.iter().filter(is_holder).count() <= 2);
            // A halted `Job` queues a command, which keeps its slot until the commands are taken.
            if step % 3 == 0 {
                engine.take_commands().for_each(drop);
            }
        }
        ids.iter().for_each(|&id| _ = tick(&mut engine, id, ""));
        engine.take_commands().for_each(drop);
        let fresh = [1; 3].map(|group| spawn(&mut engine, "main", group));
        prop_assert_eq!(fresh.map(|id| tick(&mut engine, id, "a").contains("attack")), [true, true, false]);
    }
}

/// Writes down the time that it is given.
#[derive(Leaf)]
struct Think;

impl Task<Game> for Think {
    type State = ();

    fn tick(&self, (): &mut (), cx: &mut Context<Game>) -> Status {
        let entry = cx.dt().to_string();
        cx.agent.push(entry);
        Status::Running
    }
}

#[test]
fn agents_with_an_interval_take_turns_lose_no_time_and_wake_for_an_event() {
    let mut engine = Engine::new(leaves().task::<Think>());
    _ = engine.load(&sources(&[("main", r#"ReactiveFallback([On(event: "bell", child: Fail), Think])"#)]));
    let ids: Vec<AgentId> =
        (0..80).map(|_| engine.spawn_with("main", &AgentOptions::new().with_interval(1)).unwrap()).collect();
    let mut diaries = vec![Diary::new(); ids.len()];
    let mut thinking = Vec::new();
    for frame in 0..81 {
        if frame == 40 {
            _ = engine.restore(&engine.snapshot()).unwrap();
        }
        if frame == 80 {
            engine.send(GroupId::COMMON, "bell").unwrap();
        }
        let before: usize = diaries.iter().map(Vec::len).sum();
        engine.tick_all(ids.iter().copied().zip(&mut diaries), "", 0.125);
        thinking.push(diaries.iter().map(Vec::len).sum::<usize>() - before);
    }
    assert!(
        thinking[0] == 80
            && thinking[80] == 80
            && thinking[1..80].iter().all(|count| (8..=12).contains(count)),
        "{thinking:?}"
    );
    assert!(
        diaries
            .iter()
            .all(|diary| diary.iter().map(|dt| dt.parse::<f64>().unwrap()).sum::<f64>() == 81.0 * 0.125)
    );
}

#[test]
fn shared_vars_end_with_the_last_agent_of_any_group() {
    let tree = |attackers: u32| {
        format!(r#"Tree(shared: {{"attackers": {attackers}}}, root: Add(var: Var("attackers"), amount: 1))"#)
    };
    for group in [GroupId::COMMON, GroupId::new(3)] {
        let mut engine = engine(&[("main", &tree(2))]);
        let mut first_value = |tree: &str| {
            _ = engine.load(&sources(&[("main", tree)]));
            let id = engine.spawn_with("main", &AgentOptions::new().with_group(group)).unwrap();
            let value = engine.var(id, "attackers").unwrap();
            tick(&mut engine, id, "");
            engine.despawn(id, &mut Diary::new(), "");
            value
        };
        assert_eq!([2, 2, 5].map(|attackers| first_value(&tree(attackers))), [2, 2, 5].map(Value::from));
    }
}

#[test]
fn claim_follows_its_key() {
    let mut engine =
        engine(&[("main", r#"Tree(vars: {"foe": 0}, root: Claim(key: Var("foe"), child: Job))"#)]);
    let [first, second] = [(); 2].map(|()| spawn(&mut engine, "main", 1));
    engine.set_var(second, "foe", 1).unwrap();
    let round = |engine: &mut Engine<Game>| {
        let diaries = [first, second].map(|id| tick(engine, id, ""));
        engine.take_commands().for_each(drop);
        diaries
    };
    assert_eq!(round(&mut engine), ["start job, job 1"; 2]);
    engine.set_var(first, "foe", 1).unwrap();
    assert_eq!(round(&mut engine), ["halt job", "job 2"]);
    engine.set_var(second, "foe", 0).unwrap();
    assert_eq!(round(&mut engine), ["", "halt job, start job, job 1"]);
    assert_eq!(round(&mut engine), ["start job, job 1", "job 2"]);
}

#[test]
fn of_two_agents_that_reach_for_one_item_in_a_tick_only_one_gets_it() {
    let mut engine = engine(&[("main", r#"Claim(key: 7, child: Say(text: "take"))"#)]);
    let ids = [(); 2].map(|()| spawn(&mut engine, "main", 1));
    let mut diaries = [Diary::new(), Diary::new()];
    engine.tick_all(ids.into_iter().zip(&mut diaries), "", 1.0);
    assert_eq!(Vec::from_iter(engine.take_commands()), [(ids[0], "take".to_owned())]);
    assert_eq!(tick(&mut engine, ids[1], ""), "say take");
}

#[test]
fn interval_that_changes_on_every_frame_is_still_kept() {
    let mut engine = engine(&[("main", r#"Say(text: "think")"#)]);
    let (id, mut diary) = (spawn(&mut engine, "main", 1), Diary::new());
    for frame in 0..600 {
        engine.set_interval(id, 0.5 + f64::from(frame) * 1e-4).unwrap();
        engine.tick(id, &mut diary, "", 1.0 / 60.0);
    }
    assert!((18..=21).contains(&diary.len()), "{}", diary.len());
}

/// The game's own sends are delivered at once, so they show what the mates of a large group must get.
#[test]
fn large_group_hears_its_mates_as_if_each_event_came_at_once() {
    const AGENTS: usize = 140;
    let tree = |work: &str| {
        format!(
            r#"Tree(vars: {{"me": 0, "heard": 0, "sum": 0}}, root: Sequence([
                ForceSuccess(On(event: "ping", into: Var("heard"), child: Set(var: Var("sum"), to: Expr("(sum * 3 + heard) % 1009")))),
                {work}
            ]))"#
        )
    };
    let send = r#"Send(event: "ping", value: Var("me"), to: Mates)"#;
    let play = |is_by_game: bool, is_crowd: bool| {
        let caller = if is_by_game { tree("") } else { tree(&[send; 4].join(", ")) };
        let mut engine = sortie::Engine::new(crate::random_trees::leaves());
        _ = engine.load(&sortie::Sources::new().with("caller", caller).with("hearer", tree("")));
        let is_caller = |index: usize| index % 4 != 1;
        let ids = Vec::from_iter((0..AGENTS).map(|index| {
            let options = sortie::AgentOptions::new().with_var("me", index as f64);
            engine.spawn_with(if is_caller(index) { "caller" } else { "hearer" }, &options).unwrap()
        }));
        let mut sums = Vec::new();
        for (round, ticked) in [AGENTS, 9, 0, AGENTS].into_iter().enumerate() {
            let mut diaries = vec![Diary::new(); ticked];
            if is_crowd {
                engine.tick_all(ids.iter().copied().zip(&mut diaries), "", 1.0);
            }
            for (index, diary) in diaries.iter_mut().enumerate().filter(|_| !is_crowd) {
                engine.tick(ids[index], diary, "", 1.0);
                let is_mate = |other: &&sortie::AgentId| {
                    **other != ids[index] && engine.group(**other) == engine.group(ids[index])
                };
                let mates = Vec::from_iter(
                    ids.iter().filter(|_| is_by_game && is_caller(index)).filter(is_mate).copied(),
                );
                for mate in mates {
                    (0..4).for_each(|_| engine.send_with(mate, "ping", index as f64).unwrap());
                }
            }
            engine.send_with(ids[5], "ping", 7).unwrap();
            engine.set_group(ids[9], sortie::GroupId::new(round as u64 % 2)).unwrap();
            if round == 1 {
                let saved = serde_json::to_string(&engine.snapshot()).unwrap();
                _ = engine.restore(&serde_json::from_str(&saved).unwrap()).unwrap();
            }
            sums.extend(ids.iter().map(|&id| engine.var(id, "sum")));
        }
        sums
    };
    let expected = play(true, false);
    assert!(expected.iter().filter(|&&sum| sum != Some(0.into())).count() > AGENTS);
    assert_eq!(play(false, false), expected);
    assert_eq!(play(false, true), expected);
}

#[test]
fn flood_of_events_is_the_same_fault_in_a_crowd_as_one_by_one() {
    // The first group gets its events at once, and the second as mail.
    for (agents, sends) in [(60, 10), (300, 1)] {
        let sends = vec![r#"Send(event: "ping", value: 1, to: Mates)"#; sends].join(", ");
        let tree = format!(r#"Sequence([ForceSuccess(On(event: "ping", child: Succeed)), {sends}])"#);
        let faults = |is_crowd: bool| {
            let mut engine = engine(&[("main", tree.as_str())]);
            let ids = Vec::from_iter((0..agents).map(|_| engine.spawn("main").unwrap()));
            if is_crowd {
                engine.tick_all(ids.iter().copied().zip(&mut vec![Diary::new(); ids.len()]), "", 1.0);
            } else {
                ids.iter().for_each(|&id| _ = engine.tick(id, &mut Diary::new(), "", 1.0));
            }
            Vec::from_iter(engine.faults().map(|fault| (fault.agent, fault.message.clone())))
        };
        assert_eq!(faults(true).len(), 1);
        assert_eq!(faults(true), faults(false));
    }
}

#[test]
fn every_event_that_a_large_group_has_no_room_for_is_counted() {
    let tree = r#"Sequence([ForceSuccess(On(event: "ping", child: Succeed)), Once(Send(event: "ping", value: 1, to: Mates))])"#;
    let mut engine = engine(&[("main", tree)]);
    let ids = Vec::from_iter((0..300).map(|_| engine.spawn("main").unwrap()));
    for _ in 0..2 {
        engine.tick_all(ids.iter().copied().zip(&mut vec![Diary::new(); ids.len()]), "", 1.0);
    }
    // An agent gets the events of those before it in its first tick, and of those after it in its second.
    let lost: u64 =
        (0..300_u64).map(|before| before.saturating_sub(64) + (299 - before).saturating_sub(64)).sum();
    assert_eq!(engine.faults().map(|fault| fault.count).sum::<u64>(), lost);
}
