//! A stored recording, which has every variant that its format can hold.

use std::fmt::Write;
use std::ops::ControlFlow;

use sortie::draw::{
    Anchor, Body, Color, Cuboid, Drawing, FlashStyle, Form, Icon, Look, Mark, Shape, Subject, View,
};
use sortie::recording::Recording;
use sortie::{AgentId, Note, Trace};

use crate::{path, read};

fn recording() -> Recording {
    let recording = Recording::open(path("release_3/recordings/recording_1.sortie")).unwrap();
    assert_eq!((recording.warning(), recording.frames()), (None, 1..=30));
    recording
}

/// Returns what the game drew in frames 1 to 4. The first two have the same shapes, which are stored once.
pub(crate) fn drawings(agent: AgentId) -> [Drawing; 4] {
    let looks = [
        Look::Pawn,
        Look::Craft(vec![[1.0, 0.0], [-1.0, 0.5]].into()),
        Look::Boxes([Cuboid { center: [1.0, 2.0, 3.0], half: [4.0, 5.0, 6.0] }].into()),
        Look::Rock,
        Look::Lamp,
    ];
    let shapes = [
        Shape::line([[0.0, 1.0], [2.0, 3.0]]).dashed(),
        Shape::circle([1.0, 2.0], 3.0).outlined().color(Color::rgb(1, 2, 3)),
        Shape::rect([1.0, 2.0, 3.0], [4.0, 5.0, 6.0]).label("barn"),
        Shape::polygon([[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]),
        Shape::mesh([[[0.0, 0.0], [2.0, 0.0], [0.0, 2.0]]]),
        Shape::text([5.0, 6.0], "north"),
        Form::Pin { on: Anchor::Point([7.0, 8.0, 9.0]), corners: 3, is_tethered: false }.into(),
        Form::Pin { on: Anchor::Body(agent.into()), corners: 4, is_tethered: true }.into(),
        Shape::from(Form::Streak { at: [1.0, 2.0, 3.0], length: 4.0, has_flame: true }).velocity([5.0, 6.0]),
    ];
    let shapes =
        shapes.map(|shape| if shape.color == Color::GRAY { shape.color(Color::rgb(9, 9, 9)) } else { shape });
    [View::Flat, View::FlatYDown, View::Above, View::Space].map(|view| {
        let (mut drawing, color) = (Drawing::default(), Color([10, 20, 30, 40]));
        drawing.view = view;
        let body =
            Body::agent(agent, [1.0, 2.0, 3.0]).velocity([4.0, 5.0]).facing([0.0, 1.0]).up([0.0, 0.0, 1.0]);
        drawing.body(body.radius(2.0).color(color).health(0.25).absent("landed").dimmed(true));
        for (id, look) in (0..).zip(&looks) {
            drawing.body(
                Body::thing(id, [0.0, 1.0]).name(format!("thing {id}")).color(color).look(look.clone()),
            );
        }
        if matches!(view, View::Flat | View::FlatYDown) {
            drawing.shapes = shapes.to_vec();
        }
        drawing.legend("score 3", color);
        drawing
    })
}

/// Returns the marks that the game made in frame 2.
pub(crate) fn marks(agent: AgentId) -> Vec<Mark> {
    let icons = [Icon::Dot, Icon::Bar, Icon::Ring, Icon::Cross, Icon::Death, Icon::Down, Icon::Forward];
    let flashes = [FlashStyle::Glow, FlashStyle::Blast, FlashStyle::Ripple];
    let marks = icons.map(|icon| Mark::new("was hit").on(agent).icon(icon).minor()).into_iter();
    let marks = marks.chain(flashes.map(|style| Mark::new("rang").at([1.0, 2.0]).flash(style, 3.0, 0.5)));
    let ending = Mark::new("fell").on(Subject::Thing(3)).ending("by an axe", Some(agent.into()));
    marks.chain([ending]).map(|mark| mark.color(Color::rgb(7, 8, 9))).collect()
}

/// Writes out a trace, with one line for each thing in it. Equal lines in a row are counted.
fn describe(trace: &Trace) -> String {
    let mut lines = vec![format!("clock {} on {}", trace.time, trace.outline.call)];
    lines.extend(trace.halted_by_reload.iter().map(|task| format!("reload halts {}", task.type_name)));
    for event in &trace.events {
        lines.push(format!("{} {} {:?}", event.node, trace.outline.nodes[event.node].type_name, event.what));
        lines.extend(event.notes.iter().map(|note| match note {
            Note::Shape(shape) => format!("  shape {note} over {:?}", shape.extent()),
            _ => format!("  {:?}", note.to_string()),
        }));
    }
    lines.extend(
        trace.fates.iter().map(|fate| format!("event {} {:?} {:?}", fate.event, fate.value, fate.fate)),
    );
    lines.push(format!("facts {:?} vars {:?} lists {:?}", trace.facts, trace.vars, trace.lists));
    let counted = lines.chunk_by(|a, b| a == b).map(|same| match same.len() {
        1 => format!("  {}\n", same[0]),
        count => format!("  {} ({count} times)\n", same[0]),
    });
    counted.collect()
}

/// Writes out all but the scene, and the ticks of only the agents with names.
pub(crate) fn transcript(recording: &Recording) -> Result<String, std::fmt::Error> {
    let mut text = String::new();
    for tree in recording.trees() {
        writeln!(text, "tree {}", tree.call)?;
        for node in &tree.nodes {
            let written = &tree.sources.get(&node.place.tree).unwrap().text()[node.place.offset..];
            assert!(written.starts_with(&node.type_name));
            writeln!(text, "  {} {} {:?} under {:?}", node.kind, node.type_name, node.name, node.parent)?;
        }
    }
    for (frame, note) in recording.notes() {
        writeln!(text, "note at {} s: {note}", recording.seconds_at(frame))?;
    }
    for stuck in recording.stuck() {
        write!(
            text,
            "{} is {} at {} ({}:{}) ",
            stuck.agent, stuck.kind, stuck.node, stuck.place.tree, stuck.place.offset
        )?;
        writeln!(
            text,
            "{:?} {:?} {:?} {} {:?}",
            stuck.name, stuck.frames, stuck.seconds, stuck.count, stuck.detail
        )?;
    }
    for member in recording.cast(1).unwrap() {
        writeln!(text, "{} {:?} from {} until {:?}", member.agent, member.name, member.since, member.until)?;
        let visited = recording.ticks(member.agent, recording.frames(), |tick| {
            if member.name.is_some() {
                text += &format!(
                    "frame {}, reasons {}\n{}",
                    tick.frame,
                    tick.has_reasons,
                    describe(&tick.trace())
                );
            }
            ControlFlow::Continue(())
        });
        visited.unwrap();
    }
    Ok(text)
}

#[test]
fn recording_of_version_1_has_its_ticks_trees_and_stuck_agents() {
    let expected = String::from_utf8(read("release_3/recordings/recording_1.txt")).unwrap();
    assert_eq!(transcript(&recording()).unwrap(), expected);
    assert!(recording().manifest().unwrap().to_ron().contains("Survey"));
}

#[test]
fn recording_of_version_1_has_its_drawings_and_marks() {
    let recording = recording();
    let agent = recording.cast(1).unwrap()[0].agent;
    let (drawings, marks) = ((1..).zip(drawings(agent)), marks(agent).into_iter().map(|mark| (2, mark)));
    assert_eq!(recording.scene(1..=30).unwrap(), (drawings.collect(), marks.collect()));
    let endings =
        recording.endings().map(|ending| (ending.frame, ending.name.as_deref(), &*ending.mark.label));
    assert_eq!(Vec::from_iter(endings), [(2, Some("thing 3"), "fell")]);
}
