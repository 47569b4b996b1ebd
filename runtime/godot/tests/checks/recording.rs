//! Checks the recording that tests/cases/brains.gd has made, at the path that it is given.

use std::error::Error;
use std::ops::ControlFlow;

use sortie::Note;
use sortie::recording::Recording;

fn main() -> Result<(), Box<dyn Error>> {
    let recording = Recording::open(std::env::args_os().nth(1).ok_or("name the recording")?)?;
    let [member] = &recording.cast(*recording.frames().start())?[..] else { panic!("it has one agent") };
    assert_eq!(member.name.as_deref(), Some("Ada"));

    let mut notes = Vec::new();
    recording.ticks(member.agent, recording.frames(), |tick| {
        notes.extend(tick.trace().events.into_iter().flat_map(|event| event.notes));
        ControlFlow::Continue(())
    })?;
    assert_eq!(notes, Vec::from_iter((1..=90).map(|count| Note::Text(format!("the count is {count}")))));

    let (drawings, marks) = recording.scene(recording.frames())?;
    let (_, map) = drawings.last().ok_or("it has no map")?;
    let bodies: Vec<_> = map.bodies.iter().map(|body| (body.agent, body.at)).collect();
    assert_eq!((bodies, map.shapes.len()), (vec![(Some(member.agent), [3.0, 4.0, 0.0])], 1));
    assert_eq!(Vec::from_iter(marks.iter().map(|(_, mark)| &*mark.label)), ["woke up"]);
    println!("1 test of the recording passed");
    Ok(())
}
