//! Which part of the canvas is in view.

use egui::emath::TSTransform;
use egui::{Pos2, Rect, Vec2, vec2};

const ZOOMS: std::ops::RangeInclusive<f32> = 0.005..=2.5;
/// The camera goes no further out than this by itself, as labels would be too small to read.
const LEAST_READABLE: f32 = 0.72;
const MOST_BY_ITSELF: f32 = 1.3;
const MARGIN: Vec2 = vec2(16.0, 18.0);

/// Maps the canvas to points from the corner of the view.
#[derive(Clone, Copy, Default)]
pub(super) struct Camera {
    wanted: TSTransform,
    /// It glides towards `wanted`. `None` until the first frame.
    shown: Option<TSTransform>,
    /// The user has moved it or edited the tree, so it no longer follows the tree's shape.
    pub(super) is_steered: bool,
}

impl Camera {
    pub(super) fn to_screen(self, view: Rect) -> TSTransform {
        TSTransform::from_translation(view.min.to_vec2()) * self.shown.unwrap_or(self.wanted)
    }

    /// Shows all of `bounds`, however small that makes it.
    pub(super) fn fit(&mut self, bounds: Rect, size: Vec2) {
        let zoom = ((size - 2.0 * MARGIN) / bounds.size()).min_elem().clamp(*ZOOMS.start(), MOST_BY_ITSELF);
        self.wanted = TSTransform::new(size / 2.0 - bounds.center().to_vec2() * zoom, zoom);
        self.is_steered = zoom < LEAST_READABLE;
    }

    /// Shows all of `bounds` if it can then be read, and else the part around `subject`.
    pub(super) fn frame(&mut self, bounds: Rect, subject: Rect, size: Vec2) {
        self.fit(bounds, size);
        if std::mem::take(&mut self.is_steered) {
            let (zoom, mut shift) = (LEAST_READABLE, Vec2::ZERO);
            for axis in 0..2 {
                let flush_start = MARGIN[axis] - bounds.min[axis] * zoom;
                let flush_end = size[axis] - MARGIN[axis] - bounds.max[axis] * zoom;
                let centred = size[axis] / 2.0 - subject.center()[axis] * zoom;
                shift[axis] = if flush_end < flush_start {
                    centred.clamp(flush_end, flush_start)
                } else {
                    flush_start.midpoint(flush_end)
                };
            }
            self.wanted = TSTransform::new(shift, zoom);
        }
    }

    /// Moves as little as brings `rect` into view.
    pub(super) fn reveal(&mut self, rect: Rect, size: Vec2) {
        let seen = (self.wanted * rect).expand2(MARGIN * 0.75);
        self.wanted.translation += (size - seen.max.to_vec2()).min(Vec2::ZERO).max(-seen.min.to_vec2());
    }

    /// Leaves `rect` where it is if it can be read there, and else puts it in the middle, large enough.
    pub(super) fn land(&mut self, rect: Rect, size: Vec2) {
        let is_readable = self.wanted.scaling >= LEAST_READABLE;
        if !(is_readable && Rect::from_min_size(Pos2::ZERO, size).contains_rect(self.wanted * rect)) {
            let zoom = if is_readable { self.wanted.scaling } else { 1.0 };
            self.wanted = TSTransform::new(size / 2.0 - rect.center().to_vec2() * zoom, zoom);
            self.is_steered = true;
        }
    }

    pub(super) fn centre_on(&mut self, point: Pos2, size: Vec2) {
        self.pan(size / 2.0 - (self.wanted * point).to_vec2());
    }

    /// Goes along with cards that have moved by this much, so that they seem not to.
    pub(super) fn keep_up(&mut self, moved: Vec2) {
        for transform in self.shown.iter_mut().chain([&mut self.wanted]) {
            transform.translation -= moved * transform.scaling;
        }
    }

    /// The part of the canvas that it shows.
    pub(super) fn in_view(self, size: Vec2) -> Rect {
        self.wanted.inverse() * Rect::from_min_size(Pos2::ZERO, size)
    }

    pub(super) fn pan(&mut self, by: Vec2) {
        self.wanted.translation += by;
        (self.shown, self.is_steered) = (Some(self.wanted), true);
    }

    /// Zooms about a point of the view.
    pub(super) fn zoom(&mut self, factor: f32, about: Pos2) {
        let (anchor, zoom) = (
            self.wanted.inverse() * about,
            (self.wanted.scaling * factor).clamp(*ZOOMS.start(), *ZOOMS.end()),
        );
        self.wanted = TSTransform::new(about.to_vec2() - anchor.to_vec2() * zoom, zoom);
        self.is_steered = true;
    }

    /// Goes `share` of the way to where it is wanted. False once it is there.
    pub(super) fn glide(&mut self, share: f32) -> bool {
        let (shown, wanted) = (self.shown.unwrap_or(self.wanted), self.wanted);
        let (shift, growth) = (wanted.translation - shown.translation, wanted.scaling - shown.scaling);
        let is_moving = shift.length() > 1.0 || growth.abs() > 0.003;
        let next = TSTransform::new(shown.translation + shift * share, shown.scaling + growth * share);
        self.shown = Some(if is_moving { next } else { wanted });
        is_moving
    }
}
