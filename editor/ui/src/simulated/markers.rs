//! What the timeline shows of a ship's fighting.

use egui::{Color32, Pos2, Shape, vec2};
use sortie_arena::{Arena, BodyId, Event, EventKind};

use crate::live::marker::{Marker, polygon};
use crate::theme;

const FIRED: Marker = Marker {
    label: "fired",
    room: 3.0,
    shape: |at| Shape::vline(at.x, at.y - 3.5..=at.y + 3.5, (1.0, theme::muted())),
};

const SCORED: Marker =
    Marker { label: "scored", room: 6.5, shape: |at| Shape::circle_filled(at, 2.5, theme::succeeded()) };

const WAS_HIT: Marker = Marker { label: "was hit", room: 9.0, shape: |at| cross(at, 3.0, theme::failed()) };

const DESTROYED: Marker = Marker {
    label: "destroyed",
    room: 0.0,
    shape: |at| {
        Shape::Vec(vec![Shape::circle_filled(at, 5.5, theme::error()), cross(at, 2.5, theme::backdrop())])
    },
};

const LANDED: Marker = Marker {
    label: "landed",
    room: 8.0,
    shape: |at| polygon(at, &[(-4.0, -3.5), (4.0, -3.5), (0.0, 4.0)], theme::succeeded()),
};

const LAUNCHED: Marker = Marker {
    label: "launched",
    room: 8.0,
    shape: |at| polygon(at, &[(-3.5, -4.0), (4.0, 0.0), (-3.5, 4.0)], theme::succeeded()),
};

pub(super) const ALL: &[Marker] = &[FIRED, SCORED, WAS_HIT, LANDED, LAUNCHED, DESTROYED];

fn cross(at: Pos2, reach: f32, colour: Color32) -> Shape {
    let slash = |y: f32| Shape::line_segment([at + vec2(-reach, y), at + vec2(reach, -y)], (1.5, colour));
    Shape::Vec(vec![slash(reach), slash(-reach)])
}

/// The markers that `event` gives to `ship`. Its turrets' shots and wounds are its own.
pub(super) fn of(
    event: &Event,
    ship: BodyId,
    arena: &Arena,
) -> impl Iterator<Item = &'static Marker> + use<> {
    let is_own =
        |id: BodyId| id == ship || arena.body(id).is_some_and(|body| body.mounted_on() == Some(ship));
    let (is_by, is_target, is_itself) =
        (is_own(event.by), event.target.is_some_and(is_own), event.by == ship);
    let markers = match event.kind {
        EventKind::Shot | EventKind::Missile => [is_by.then_some(&FIRED), None],
        EventKind::Hit => [is_by.then_some(&SCORED), is_target.then_some(&WAS_HIT)],
        EventKind::Collision => [(is_by || is_target).then_some(&WAS_HIT), None],
        EventKind::Destroyed => [is_itself.then_some(&DESTROYED), None],
        EventKind::Recovered => [is_itself.then_some(&LANDED), None],
        EventKind::Launched => [is_itself.then_some(&LAUNCHED), None],
        _ => [None, None],
    };
    markers.into_iter().flatten()
}
