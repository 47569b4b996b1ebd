//! The symbols on the timeline. Each has its own shape, as well as its colour.

use egui::{Color32, Painter, Pos2, Rect, RichText, Sense, Shape, Stroke, StrokeKind, Ui, Vec2, vec2};
use sortie::draw::Icon;
use sortie_sim::timeline::{Marker, TickRecord};

use crate::theme;
use crate::view::color32;

/// A game may make up any number of labels, and each kind of marker costs a pass over the history.
const MOST_KINDS: usize = 24;

/// How one kind of marker is drawn.
pub(super) struct Symbol {
    /// The least distance between two of these symbols, in points. Any that come closer are drawn as one.
    pub(super) room: f32,
    colour: Color32,
    /// Returns its shape around a centre, at most 11 points across.
    shape: ShapeAt,
}

type ShapeAt = fn(Pos2, Color32) -> Shape;

impl Symbol {
    fn new(room: f32, colour: Color32, shape: ShapeAt) -> Self {
        Self { room, colour, shape }
    }

    pub(super) fn of(marker: &Marker) -> Self {
        match marker {
            Marker::Game { icon, color, .. } => Self::of_icon(*icon, color32(*color)),
            Marker::Halt => Self::new(7.0, theme::halted(), |at, colour| {
                polygon(at, &[(0.0, -4.5), (3.0, 1.0), (-3.0, 1.0)], colour)
            }),
            Marker::Failure => Self::new(5.0, theme::failed(), exclamation_mark),
            Marker::Log => Self::new(8.0, theme::text(), |at, colour| {
                Shape::Vec(
                    [-3.0, 0.0, 3.0]
                        .map(|down| Shape::hline(at.x - 3.0..=at.x + 3.0, at.y + down, (1.0, colour)))
                        .into(),
                )
            }),
            Marker::EventArrived => Self::new(8.0, theme::accent(), |at, colour| {
                Shape::rect_stroke(square(at), 1, (1.0, colour), StrokeKind::Inside)
            }),
            // An event that is taken as it arrives shows as a filled box.
            Marker::EventTaken => {
                Self::new(8.0, theme::accent(), |at, colour| Shape::rect_filled(square(at), 1, colour))
            }
            Marker::EventExpired => Self::new(8.0, theme::muted(), |at, colour| {
                Shape::hline(at.x - 3.5..=at.x + 3.5, at.y, (2.0, colour))
            }),
            Marker::EventPushedOut => Self::new(8.0, theme::warning(), |at, colour| {
                polygon(at, &[(-3.5, -3.0), (3.5, -3.0), (0.0, 3.5)], colour)
            }),
        }
    }

    fn of_icon(icon: Icon, colour: Color32) -> Self {
        let (room, shape): (f32, ShapeAt) = match icon {
            Icon::Bar => (3.0, |at, colour| Shape::vline(at.x, at.y - 3.5..=at.y + 3.5, (1.0, colour))),
            Icon::Ring => (8.0, |at, colour| Shape::circle_stroke(at, 3.0, (1.2, colour))),
            Icon::Cross => (9.0, |at, colour| cross(at, 3.0, colour)),
            Icon::Death => (0.0, |at, colour| {
                Shape::Vec(vec![Shape::circle_filled(at, 5.5, colour), cross(at, 2.5, theme::backdrop())])
            }),
            Icon::Down => (8.0, |at, colour| polygon(at, &[(-4.0, -3.5), (4.0, -3.5), (0.0, 4.0)], colour)),
            Icon::Forward => {
                (8.0, |at, colour| polygon(at, &[(-3.5, -4.0), (4.0, 0.0), (-3.5, 4.0)], colour))
            }
            _ => (6.5, |at, colour| Shape::circle_filled(at, 2.5, colour)),
        };
        Self::new(room, colour, shape)
    }

    /// Returns the symbol for something that the user did: a reload, a var edit or an order.
    pub(super) fn input() -> Self {
        Self::new(5.0, theme::warning(), |at, colour| {
            polygon(at, &[(0.0, -4.0), (4.0, 0.0), (0.0, 4.0), (-4.0, 0.0)], colour)
        })
    }

    pub(super) fn paint(&self, painter: &Painter, at: Pos2) {
        painter.add((self.shape)(at, self.colour));
    }

    /// Shows the symbol, and what it means.
    pub(super) fn key_ui(&self, ui: &mut Ui, label: &str) {
        ui.add_space(8.0);
        let (rect, _) = ui.allocate_exact_size(vec2(8.0, 10.0), Sense::hover());
        self.paint(ui.painter(), rect.center());
        ui.label(RichText::new(label).small().color(theme::muted()));
    }
}

/// Returns each kind of marker in `records` once, in the order of painting, so that a death or a lost event
/// is on top in its lane.
pub(super) fn kinds_in<'h>(records: impl Iterator<Item = &'h TickRecord>) -> Vec<&'h Marker> {
    let mut kinds = Vec::new();
    for marker in records.flat_map(|record| &record.markers) {
        if kinds.len() < MOST_KINDS && !kinds.contains(&marker) {
            kinds.push(marker);
        }
    }
    kinds.sort_by_key(|&marker| {
        let layer = match marker {
            Marker::Game { icon: Icon::Bar, .. } => 0,
            Marker::Game { icon: Icon::Death, .. } => 3,
            Marker::Game { .. } => 1,
            Marker::Halt | Marker::Failure | Marker::Log => 2,
            Marker::EventArrived | Marker::EventTaken => 4,
            Marker::EventExpired => 5,
            Marker::EventPushedOut => 6,
        };
        (layer, marker.label())
    });
    kinds
}

fn square(at: Pos2) -> Rect {
    Rect::from_center_size(at, Vec2::splat(7.0))
}

fn polygon(at: Pos2, corners: &[(f32, f32)], colour: Color32) -> Shape {
    Shape::convex_polygon(corners.iter().map(|&(x, y)| at + vec2(x, y)).collect(), colour, Stroke::NONE)
}

fn cross(at: Pos2, reach: f32, colour: Color32) -> Shape {
    let slash = |y: f32| Shape::line_segment([at + vec2(-reach, y), at + vec2(reach, -y)], (1.5, colour));
    Shape::Vec(vec![slash(reach), slash(-reach)])
}

fn exclamation_mark(at: Pos2, colour: Color32) -> Shape {
    let stroke = Shape::vline(at.x, at.y - 4.5..=at.y + 1.0, (2.0, colour));
    Shape::Vec(vec![stroke, Shape::circle_filled(at + vec2(0.0, 3.3), 1.2, colour)])
}

#[test]
fn lost_events_are_painted_over_those_that_were_taken() {
    use Marker::{EventArrived, EventExpired, EventPushedOut, EventTaken};
    let markers = vec![EventPushedOut, EventExpired, EventTaken, EventArrived];
    let record = TickRecord { markers, ..sortie_sim::timeline::Recorder::default().record(0.0, []) };
    assert_eq!(kinds_in([&record].into_iter()), [&EventArrived, &EventTaken, &EventExpired, &EventPushedOut]);
}
