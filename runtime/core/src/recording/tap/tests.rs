use std::ops::ControlFlow;

use super::*;
use crate::manifest::NoGame;
use crate::recording::{RecordedTick, Recording};
use crate::{Engine, Leaves, Sources};

fn returned(engine: &mut Engine<NoGame>) -> &mut Receiver<Packet> {
    engine.observer.tap.as_mut().unwrap().returned.get_mut().unwrap()
}

/// To the game, a slow encoder or disk is a packet that does not come back.
#[test]
fn busy_encoder_leaves_a_gap_and_never_holds_up_the_game() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut engine) = (folder.path().join("game.sortie"), Engine::new(Leaves::<NoGame>::new()));
    let tree = r#"Tree(vars: {"xs": [1], "load": [1]}, root: Idle)"#;
    _ = engine.load(&Sources::new().with("main", tree));
    let [id, gone] = [(); 2].map(|()| engine.spawn("main").unwrap());
    engine.record(&path).unwrap();
    engine.tick_all([(id, ()), (gone, ())], &(), 1.0);
    std::thread::sleep(PACKET_AGE);
    _ = engine.update();

    let (_silent, never) = sync_channel(1);
    let real = std::mem::replace(returned(&mut engine), never);
    engine.set_list(id, "xs", [2.0]).unwrap();
    engine.set_name(id, "Ada");
    engine.forget(gone);
    for _ in 0..300 {
        // Each new list adds 128 KiB to the packet.
        engine.set_list(id, "load", [1.0; 4096]).unwrap();
        engine.tick(id, (), &(), 1.0);
        assert!(engine.observer.tap.as_ref().unwrap().packet.bytes() < MOST_PACKET_BYTES + PACKET_BYTES);
    }
    *returned(&mut engine) = real;
    engine.stop_recording().unwrap();

    let recording = Recording::open(&path).unwrap();
    let [gap] = &recording.gaps()[..] else { panic!("the gaps are {:?}", recording.gaps()) };
    assert_eq!((*gap.start(), recording.frames()), (2, 1..=301));
    let mut seen = Vec::new();
    let visit = |tick: &RecordedTick| {
        let trace = tick.trace();
        seen.push((tick.frame, trace.time, trace.lists.into_iter().find(|list| list.0 == "xs").unwrap().1));
        ControlFlow::Continue(())
    };
    recording.ticks(id, recording.frames(), visit).unwrap();
    let expected = (1..=301).filter(|frame| !gap.contains(frame));
    let expected = expected.map(|frame| (frame, frame as f64, vec![Value::Number(frame.min(2) as f64)]));
    assert_eq!(seen, expected.collect::<Vec<_>>());
    let cast = recording.cast(301).unwrap();
    assert_eq!(Vec::from_iter(cast.iter().map(|member| member.name.as_deref())), [Some("Ada")]);
}
