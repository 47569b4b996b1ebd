//! The canvas's pan and zoom.
//!
//! The camera has a target transform, and a shown transform that eases towards it on each frame. In each method,
//! `size` is the size of the view.

use egui::emath::TSTransform;
use egui::{Pos2, Rect, Vec2, vec2};

const ZOOMS: std::ops::RangeInclusive<f32> = 0.005..=2.5;
/// Automatic framing never zooms out further than this, because labels would be too small to read.
const MIN_READABLE_ZOOM: f32 = 0.72;
const MAX_AUTO_ZOOM: f32 = 1.3;
const MARGIN: Vec2 = vec2(16.0, 18.0);

/// Maps canvas coordinates to points measured from the view's top left corner.
#[derive(Clone, Copy, Default)]
pub(super) struct CanvasCamera {
    target: TSTransform,
    /// The transform in use, which eases towards `target`. `None` until the first frame.
    shown: Option<TSTransform>,
    /// True once the user has moved the camera or edited the tree. Automatic framing then stops.
    pub(super) is_manual: bool,
}

impl CanvasCamera {
    pub(super) fn to_screen(self, view: Rect) -> TSTransform {
        TSTransform::from_translation(view.min.to_vec2()) * self.shown.unwrap_or(self.target)
    }

    /// Shows all of `bounds`, however small that makes it.
    pub(super) fn fit(&mut self, bounds: Rect, size: Vec2) {
        let zoom = ((size - 2.0 * MARGIN) / bounds.size()).min_elem().clamp(*ZOOMS.start(), MAX_AUTO_ZOOM);
        self.target = TSTransform::new(size / 2.0 - bounds.center().to_vec2() * zoom, zoom);
        self.is_manual = zoom < MIN_READABLE_ZOOM;
    }

    /// Shows all of `bounds` if the text stays readable, and otherwise the part around `subject`.
    pub(super) fn frame(&mut self, bounds: Rect, subject: Rect, size: Vec2) {
        self.fit(bounds, size);
        if std::mem::take(&mut self.is_manual) {
            let (zoom, mut shift) = (MIN_READABLE_ZOOM, Vec2::ZERO);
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
            self.target = TSTransform::new(shift, zoom);
        }
    }

    /// Keeps in view what was in view, after the view's size has changed from `old`. `bounds` is the whole tree.
    pub(super) fn resize(&mut self, bounds: Rect, old: Vec2, size: Vec2) {
        let (before, after) = (self.in_view(old), self.in_view(size));
        let seen = before.intersect(bounds);
        if !seen.is_positive() || after.contains_rect(seen) {
            return;
        }
        if seen == bounds && (after.size() - bounds.size()).min_elem() < 0.0 {
            // A tree that was whole stays whole, or is framed afresh if its text could be read.
            self.is_manual = self.target.scaling < MIN_READABLE_ZOOM;
            if self.is_manual {
                self.fit(bounds, size);
            }
            return;
        }
        let cut = (seen.max - after.max).max(Vec2::ZERO);
        let centred = (seen.center() - after.center()).max(Vec2::ZERO);
        self.target.translation -=
            Vec2::from([0, 1].map(|axis| if cut[axis] > 0.0 { centred[axis] } else { 0.0 }))
                * self.target.scaling;
    }

    /// Pans as little as possible to bring `rect` into view.
    pub(super) fn reveal(&mut self, rect: Rect, size: Vec2) {
        let seen = (self.target * rect).expand2(MARGIN * 0.75);
        self.target.translation += (size - seen.max.to_vec2()).min(Vec2::ZERO).max(-seen.min.to_vec2());
    }

    /// Centres `rect` at a readable zoom, unless it is already in view and readable.
    pub(super) fn jump_to(&mut self, rect: Rect, size: Vec2) {
        let is_readable = self.target.scaling >= MIN_READABLE_ZOOM;
        if !(is_readable && Rect::from_min_size(Pos2::ZERO, size).contains_rect(self.target * rect)) {
            let zoom = if is_readable { self.target.scaling } else { 1.0 };
            self.target = TSTransform::new(size / 2.0 - rect.center().to_vec2() * zoom, zoom);
            self.is_manual = true;
        }
    }

    pub(super) fn centre_on(&mut self, point: Pos2, size: Vec2) {
        self.pan(size / 2.0 - (self.target * point).to_vec2());
    }

    /// Shifts the camera along with cards that the layout has moved, so that they stay still on screen.
    pub(super) fn compensate(&mut self, moved: Vec2) {
        for transform in self.shown.iter_mut().chain([&mut self.target]) {
            transform.translation -= moved * transform.scaling;
        }
    }

    /// Returns the part of the canvas that is in view once the camera reaches its target.
    pub(super) fn in_view(self, size: Vec2) -> Rect {
        self.target.inverse() * Rect::from_min_size(Pos2::ZERO, size)
    }

    pub(super) fn pan(&mut self, by: Vec2) {
        self.target.translation += by;
        (self.shown, self.is_manual) = (Some(self.target), true);
    }

    /// Zooms about a point of the view.
    pub(super) fn zoom(&mut self, factor: f32, about: Pos2) {
        let (anchor, zoom) = (
            self.target.inverse() * about,
            (self.target.scaling * factor).clamp(*ZOOMS.start(), *ZOOMS.end()),
        );
        self.target = TSTransform::new(about.to_vec2() - anchor.to_vec2() * zoom, zoom);
        self.is_manual = true;
    }

    /// Moves the fraction `share` of the way to the target. Returns false once the camera has arrived.
    pub(super) fn glide(&mut self, share: f32) -> bool {
        let (shown, target) = (self.shown.unwrap_or(self.target), self.target);
        let (shift, growth) = (target.translation - shown.translation, target.scaling - shown.scaling);
        let is_moving = shift.length() > 1.0 || growth.abs() > 0.003;
        let next = TSTransform::new(shown.translation + shift * share, shown.scaling + growth * share);
        self.shown = Some(if is_moving { next } else { target });
        is_moving
    }
}
