//! Where the view is seen from, and how that moves: by hand, after the selected body, or to show everything.
//!
//! A game's units may be of any size, so the constants here are in paces. A pace is about a fifth of a
//! typical body's radius.

use egui::{Pos2, Rect, Vec2};
use glam::Vec3;
use sortie::draw::{Form, Subject, View};

use super::lens::Lens;
use super::scene::{Scene, is_figure, usable_size};

/// The distance behind a body that is followed.
const FOLLOW_DISTANCE: f32 = 620.0;
/// The limits of zooming. The far one grows if the world needs it.
const NEAREST: f32 = 25.0;
const FARTHEST: f32 = 200_000.0;
/// Showing everything comes no nearer than this, in perspective and on a flat map.
const NEAREST_FIT: f32 = 300.0;
const NEAREST_FLAT_FIT: f32 = 80.0;
/// How far the floor is below the lowest body, in a world with no scenery.
const FLOOR_DEPTH: f32 = 150.0;

/// A viewpoint that orbits its focus, or on a flat map hangs over it.
#[derive(Clone, Copy)]
pub(super) struct Camera {
    pub(super) view: View,
    pub(super) focus: Vec3,
    pub(super) distance: f32,
    /// In radians. A flat map ignores both.
    pub(super) yaw: f32,
    pub(super) pitch: f32,
    /// The length of a pace, in the game's units.
    pub(super) pace: f32,
    /// The height of the grid, in perspective.
    pub(super) floor: f32,
}

impl Default for Camera {
    fn default() -> Self {
        let (view, focus) = (View::default(), Vec3::ZERO);
        Self { view, focus, distance: FOLLOW_DISTANCE, yaw: 0.0, pitch: 0.36, pace: 1.0, floor: 0.0 }
    }
}

impl Camera {
    pub(super) fn is_flat(&self) -> bool {
        self.view != View::Space
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Mode {
    /// Only the user moves the camera.
    Free,
    Following,
    /// The next frame, which knows its size, is to bring everything into view.
    #[default]
    ToFit,
    /// A flat map goes on showing everything.
    Fitted,
}

/// A camera, and where it is gliding to.
#[derive(Default)]
pub(super) struct Rig {
    pub(super) camera: Camera,
    mode: Mode,
    focus: Vec3,
    distance: f32,
    farthest: f32,
    /// How far the camera's focus has yet to glide.
    lag: Vec3,
    followed: Option<Subject>,
    /// False until the first frame, in which a flat map jumps to its place.
    has_been_shown: bool,
}

impl Rig {
    /// Places the camera behind the selected body and facing the rest, or else over everything.
    pub(super) fn new(scene: &Scene) -> Self {
        let drawing = &scene.moment.drawing;
        let [least, most] = bounds(&scene.extent());
        let center = least.midpoint(most);
        let has_scenery = drawing.shapes.iter().any(|shape| {
            matches!(shape.form, Form::Box { .. } | Form::Circle { .. } | Form::Polygon(_) | Form::Mesh(_))
        });
        let pace = pace_of(scene, has_scenery, least.distance(most));
        let followed = scene.selected_body().filter(|_| drawing.view == View::Space);
        let focus = followed.map_or(center, |body| body.at.into());
        // From the middle of things the way to the center is arbitrary, so the body's own facing is better.
        let to_center = (center - focus).with_y(0.0);
        let central = followed.filter(|body| to_center.length() <= usable_size(body.radius));
        let ahead = central.map_or(to_center, |body| body.facing.into()).try_normalize().unwrap_or(Vec3::X);
        let camera = Camera {
            view: drawing.view,
            focus,
            distance: FOLLOW_DISTANCE * pace,
            yaw: ahead.z.atan2(ahead.x) - 0.5,
            pace,
            floor: if has_scenery { least.y } else { least.y - FLOOR_DEPTH * pace },
            ..Camera::default()
        };
        let mode = if followed.is_some() { Mode::Following } else { Mode::ToFit };
        Self { camera, mode, focus, distance: camera.distance, farthest: FARTHEST * pace, ..Self::default() }
    }

    pub(super) fn is_following(&self) -> bool {
        self.mode == Mode::Following
    }

    pub(super) fn set_following(&mut self, is_on: bool) {
        let distance = FOLLOW_DISTANCE * self.camera.pace;
        if is_on {
            (self.mode, self.followed) = (Mode::Following, None);
            if self.distance > 3.0 * distance {
                self.distance = distance;
            }
        } else if self.is_following() {
            self.mode = Mode::Free;
        }
    }

    pub(super) fn show_everything(&mut self) {
        self.mode = Mode::ToFit;
    }

    pub(super) fn orbit(&mut self, drag: Vec2) {
        self.camera.yaw += drag.x * 0.008;
        self.camera.pitch = (self.camera.pitch + drag.y * 0.008).clamp(-1.5, 1.5);
    }

    pub(super) fn pan(&mut self, rect: Rect, drag: Vec2) {
        let lens = Lens::new(self.camera, rect);
        self.focus += (lens.up * drag.y - lens.right * drag.x) / lens.scale(self.camera.focus);
        self.mode = Mode::Free;
    }

    /// Zooms in by `factor`. On a flat map that follows nobody, the point under `pointer` stays in place.
    pub(super) fn zoom(&mut self, rect: Rect, pointer: Pos2, factor: f32) {
        let zoomed = |distance: f32| (distance / factor).min(self.farthest).max(NEAREST * self.camera.pace);
        if self.camera.is_flat() && !self.is_following() {
            let under_pointer = Lens::new(self.camera, rect).point_level_with(pointer, self.camera.focus);
            self.distance = zoomed(self.camera.distance);
            self.focus = under_pointer.lerp(self.camera.focus, self.distance / self.camera.distance);
            self.mode = Mode::Free;
            self.arrive();
        } else {
            self.distance = zoomed(self.distance);
        }
    }

    /// Moves the camera on by a frame of `seconds`. Returns true if it has further to glide.
    pub(super) fn advance(&mut self, rect: Rect, scene: &Scene, seconds: f32) -> bool {
        match self.mode {
            Mode::Free => {}
            Mode::Following => self.follow(scene),
            Mode::ToFit | Mode::Fitted => self.fit(rect, scene),
        }
        if !std::mem::replace(&mut self.has_been_shown, true) && self.camera.is_flat() {
            self.arrive();
        }
        let left = (-6.0 * seconds).exp();
        self.lag *= left;
        self.camera.focus = self.focus + self.lag;
        self.camera.distance = self.distance + (self.camera.distance - self.distance) * left;
        self.lag.length().max((self.camera.distance - self.distance).abs()) > self.distance / 1000.0
    }

    fn follow(&mut self, scene: &Scene) {
        let Some(place) = scene.selected_place() else { return };
        if std::mem::replace(&mut self.followed, scene.moment.selected) != scene.moment.selected {
            self.lag = self.camera.focus - place;
        }
        self.focus = place;
    }

    fn fit(&mut self, rect: Rect, scene: &Scene) {
        let balls = scene.extent();
        let nearest = self.camera.pace * if self.camera.is_flat() { NEAREST_FLAT_FIT } else { NEAREST_FIT };
        let needed_at = |focus| Lens::new(Camera { focus, ..self.camera }, rect).distance_to_fit(&balls);
        let [least, most] = bounds(&balls);
        let focus = least.midpoint(most);
        let distance = needed_at(focus).max(nearest);
        // A map that moved with every step of its outermost body would be tiring to watch.
        let is_good_enough = needed_at(self.focus) < 1.1 * self.distance && distance > 0.7 * self.distance;
        if self.mode == Mode::ToFit || !is_good_enough {
            (self.focus, self.distance, self.lag) = (focus, distance, self.camera.focus - focus);
            self.farthest = self.farthest.max(2.0 * distance);
        }
        self.mode = if self.camera.is_flat() { Mode::Fitted } else { Mode::Free };
    }

    /// Ends the glide at once.
    fn arrive(&mut self) {
        (self.camera.focus, self.camera.distance, self.lag) = (self.focus, self.distance, Vec3::ZERO);
    }
}

/// Returns the least and the greatest corner of the box round `balls`.
fn bounds(balls: &[(Vec3, f32)]) -> [Vec3; 2] {
    let least = balls.iter().map(|&(center, radius)| center - radius).reduce(Vec3::min);
    let most = balls.iter().map(|&(center, radius)| center + radius).reduce(Vec3::max);
    [least.unwrap_or_default(), most.unwrap_or_default()]
}

/// Returns the length of a pace, in a world whose diagonal is `span`.
fn pace_of(scene: &Scene, has_scenery: bool, span: f32) -> f32 {
    let radii = |are_figures: bool| {
        let bodies = scene.bodies().filter(move |body| is_figure(body) == are_figures);
        bodies.map(|body| usable_size(body.radius)).filter(|&radius| radius > 0.0)
    };
    let mut figures: Vec<f32> = radii(true).collect();
    figures.sort_unstable_by(f32::total_cmp);
    let radius = figures.get(figures.len() / 2).copied().or_else(|| radii(false).reduce(f32::min));
    // Rounding to a power of two gives the scenarios of one game one pace, whatever their mix of bodies.
    let by_radius = radius.map(|radius| (radius / 5.0).log2().round().exp2());
    // Scenery shows how large the world is, and a small world is watched from nearby.
    let by_span = (span > 0.0 && (has_scenery || radius.is_none())).then_some(span / 400.0);
    by_radius.into_iter().chain(by_span).reduce(f32::min).unwrap_or(1.0).clamp(1e-6, 1e6)
}
