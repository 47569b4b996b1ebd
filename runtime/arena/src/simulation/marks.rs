//! Turns a step's events into marks.
//!
//! An event gives marks of two sorts, which differ in colour and number: those on the timelines of the ships
//! concerned, and one flash in the view. At most one of them is meant for pictures, so none is shown twice.

use sortie::draw::{FlashStyle, Icon, Mark};

use super::drawing::name_of;
use super::{colors, subject_of};
use crate::{Arena, Body, BodyId, Cause, Event, EventKind};

pub(super) fn of_last_step(arena: &Arena) -> Vec<Mark> {
    let mut marks = Vec::new();
    for event in arena.events() {
        add_to_timelines(event, arena, &mut marks);
        marks.extend(flash(event, arena));
    }
    marks
}

fn add_to_timelines(event: &Event, arena: &Arena, marks: &mut Vec<Mark>) {
    // A turret's shots and wounds count as its ship's, but its loss does not.
    let owner = |id: BodyId| arena.body(id).and_then(Body::mounted_on).unwrap_or(id);
    let (by, target) = (owner(event.by), event.target.map(owner));
    let mut add = |id: BodyId, mark: Mark| {
        if arena.body(id).is_some_and(Body::is_ship) {
            marks.push(mark.on(subject_of(id)));
        }
    };
    let was_hit = || Mark::new("was hit").icon(Icon::Cross).color(colors::HURT).minor();
    match event.kind {
        EventKind::Shot | EventKind::Missile => {
            add(by, Mark::new("fired").icon(Icon::Bar).color(colors::MUTED).minor());
        }
        EventKind::Hit => {
            add(by, Mark::new("scored").icon(Icon::Dot).color(colors::GOOD).minor());
            target.into_iter().for_each(|target| add(target, was_hit()));
        }
        EventKind::Collision => target.into_iter().chain([by]).for_each(|ship| add(ship, was_hit())),
        EventKind::Destroyed => {
            let mark = Mark::new("destroyed").at(event.at.to_array());
            add(event.by, mark.ending(cause_of(event, arena), event.killer.map(subject_of)));
        }
        EventKind::Recovered => add(event.by, Mark::new("landed").icon(Icon::Down).color(colors::GOOD)),
        EventKind::Launched => add(event.by, Mark::new("launched").icon(Icon::Forward).color(colors::GOOD)),
        EventKind::Disabled | EventKind::Gear | EventKind::Touchdown => {}
    }
}

fn flash(event: &Event, arena: &Arena) -> Option<Mark> {
    let body = arena.body(event.by)?;
    let radius = body.contact().radius;
    let glow = |label: &'static str, color, metres, seconds| {
        Mark::new(label).color(color).flash(FlashStyle::Glow, metres, seconds)
    };
    let mark = match event.kind {
        // A drone's own streak shows that it fires, but a turret is a speck on a hull.
        EventKind::Shot if body.mounted_on().is_some() => {
            glow("shot", colors::FIRE, 10.0 + radius, 0.25).minor()
        }
        EventKind::Missile => glow("missile", colors::FLAME, 12.0, 0.3).minor(),
        EventKind::Hit => glow("hit", colors::FLAME, 12.0, 0.3).minor(),
        EventKind::Disabled => glow("disabled", colors::SCRAMBLER, 22.0, 0.8).minor(),
        EventKind::Collision => glow("collision", colors::WARNING, 25.0, 0.7).icon(Icon::Ring),
        EventKind::Recovered => glow("landed", colors::GOOD, 30.0, 1.2).icon(Icon::Down),
        EventKind::Launched => glow("launched", colors::ACCENT, 40.0, 1.5).icon(Icon::Forward),
        EventKind::Destroyed => {
            let metres = 45.0 + 1.5 * radius;
            Mark::new("explosion").color(colors::FIRE).flash(FlashStyle::Blast, metres, 1.5).minor()
        }
        EventKind::Shot | EventKind::Gear | EventKind::Touchdown => return None,
    };
    Some(mark.at(event.at.to_array()))
}

/// Returns the words that follow "destroyed".
fn cause_of(event: &Event, arena: &Arena) -> String {
    let killer = event.killer.and_then(|id| arena.body(id)).map(|body| {
        match body.mounted_on().and_then(|owner| arena.body(owner)) {
            Some(owner) => format!("a turret of {}", name_of(arena, owner)),
            None => name_of(arena, body),
        }
    });
    match (event.cause, killer) {
        (Some(Cause::Shot), Some(killer)) => format!("by a shot from {killer}"),
        (Some(Cause::Missile), Some(killer)) => format!("by a missile from {killer}"),
        (Some(Cause::Collision), Some(killer)) => format!("in a collision with {killer}"),
        (Some(Cause::ShipLost), Some(killer)) => format!("aboard its carrier, which fell to {killer}"),
        (Some(Cause::ShipLost), None) => "aboard its carrier".to_owned(),
        (_, Some(killer)) => format!("by {killer}"),
        (_, None) => "by the scenario's script".to_owned(),
    }
}
