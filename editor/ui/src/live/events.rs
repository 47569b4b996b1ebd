//! The words and the markers for what becomes of the events that an agent is sent.

use egui::{Rect, Shape, StrokeKind, Vec2};
use sortie::{EventFate, FateKind, Outline, Value};

use super::history::name_of;
use super::marker::{Marker, polygon};
use crate::theme;

/// One that is taken as it arrives shows as a filled box.
pub(super) const MARKERS: &[Marker] = &[
    Marker {
        label: "event arrived",
        room: 8.0,
        shape: |at| {
            Shape::rect_stroke(
                Rect::from_center_size(at, Vec2::splat(7.0)),
                1,
                (1.0, theme::accent()),
                StrokeKind::Inside,
            )
        },
    },
    Marker {
        label: "taken",
        room: 8.0,
        shape: |at| Shape::rect_filled(Rect::from_center_size(at, Vec2::splat(7.0)), 1, theme::accent()),
    },
    Marker {
        label: "expired",
        room: 8.0,
        shape: |at| Shape::hline(at.x - 3.5..=at.x + 3.5, at.y, (2.0, theme::muted())),
    },
    Marker {
        label: "pushed out",
        room: 8.0,
        shape: |at| polygon(at, &[(-3.5, -3.0), (3.5, -3.0), (0.0, 3.5)], theme::warning()),
    },
];

pub(super) fn marker_of(fate: FateKind) -> &'static Marker {
    &MARKERS[match fate {
        FateKind::Taken(_) => 1,
        FateKind::Expired => 2,
        FateKind::PushedOut => 3,
        _ => 0,
    }]
}

/// Such as "noise with (1, 0, 0)".
pub(crate) fn event_words(event: &str, value: Option<Value>) -> String {
    value.map_or_else(|| event.to_owned(), |value| format!("{event} with {value}"))
}

/// Follows the event's name.
pub(super) fn fate_words(fate: FateKind, outline: &Outline) -> String {
    match fate {
        FateKind::Taken(node) => {
            format!("was taken by {}", outline.nodes.get(node).map_or("a node", name_of))
        }
        FateKind::Expired => "expired, as no On took it in time".to_owned(),
        FateKind::PushedOut => "was pushed out by newer events".to_owned(),
        _ => "arrived".to_owned(),
    }
}

pub(super) fn sentence(EventFate { event, value, fate, .. }: &EventFate, outline: &Outline) -> String {
    format!("{} {}", event_words(event, *value), fate_words(*fate, outline))
}
