//! What the timeline shows of a ship's fighting.

use egui::{Shape, vec2};
use sortie_arena::{BodyId, Event, EventKind};

use crate::live::marker::Marker;
use crate::theme;

const FIRED: Marker =
    Marker { label: "fired", shape: |at| Shape::vline(at.x, at.y - 3.5..=at.y + 3.5, (1.0, theme::muted())) };

const SCORED: Marker =
    Marker { label: "scored", shape: |at| Shape::circle_filled(at, 2.5, theme::succeeded()) };

const WAS_HIT: Marker = Marker {
    label: "was hit",
    shape: |at| {
        let slash =
            |y: f32| Shape::line_segment([at + vec2(-3.0, y), at + vec2(3.0, -y)], (1.5, theme::failed()));
        Shape::Vec(vec![slash(3.0), slash(-3.0)])
    },
};

pub(super) const ALL: &[Marker] = &[FIRED, SCORED, WAS_HIT];

/// The markers that `event` gives to `ship`.
pub(super) fn of(event: &Event, ship: BodyId) -> impl Iterator<Item = &'static Marker> {
    let (is_by, is_target) = (event.by == ship, event.target == Some(ship));
    let markers = match event.kind {
        EventKind::Shot | EventKind::Missile => [is_by.then_some(&FIRED), None],
        EventKind::Hit => [is_by.then_some(&SCORED), is_target.then_some(&WAS_HIT)],
        EventKind::Collision => [(is_by || is_target).then_some(&WAS_HIT), None],
        _ => [None, None],
    };
    markers.into_iter().flatten()
}
