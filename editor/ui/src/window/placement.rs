//! The window's position, size and zoom, which are restored on the next run.

use egui::{Context, ViewportBuilder};
use serde::{Deserialize, Serialize};
use winit::dpi::PhysicalPosition;
use winit::window::Window;

pub(super) const MIN_SIZE: [f32; 2] = [960.0, 560.0];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Placement {
    /// The inner size when not maximised, in the system's points.
    size: [f32; 2],
    /// The outer top left corner, in pixels. Wayland does not report it.
    position: Option<[i32; 2]>,
    is_maximised: bool,
    /// egui's zoom factor for the whole UI.
    zoom: f32,
}

impl Default for Placement {
    fn default() -> Self {
        Self { size: [1600.0, 900.0], position: None, is_maximised: false, zoom: 1.0 }
    }
}

impl Placement {
    /// Returns this placement, or the default if its size or zoom is out of range.
    pub(super) fn or_default_if_invalid(self) -> Self {
        let is_valid = self.size.iter().all(|side| (100.0..=16_384.0).contains(side))
            && (0.2..=5.0).contains(&self.zoom);
        if is_valid { self } else { Self::default() }
    }

    /// Applies the size to a new window. eframe shrinks a window that is larger than every screen.
    pub(super) fn size(self, viewport: ViewportBuilder) -> ViewportBuilder {
        viewport.with_inner_size(self.size).with_maximized(self.is_maximised)
    }

    /// Restores the zoom and the position. The position is skipped if it is no longer on any screen.
    pub(super) fn place(self, window: Option<&Window>, ctx: &Context) {
        ctx.set_zoom_factor(self.zoom);
        let Some((window, [x, y])) = window.zip(self.position).filter(|_| !self.is_maximised) else { return };
        // A point of the title bar, by which the window can be dragged.
        let grip = [i64::from(x) + 100, i64::from(y) + 20];
        let is_in_reach = window.available_monitors().any(|screen| {
            let (corner, size) = (screen.position(), screen.size());
            (0..i64::from(size.width)).contains(&(grip[0] - i64::from(corner.x)))
                && (0..i64::from(size.height)).contains(&(grip[1] - i64::from(corner.y)))
        });
        if is_in_reach {
            window.set_outer_position(PhysicalPosition::new(x, y));
        }
    }

    /// Records the window's current placement, unless the window is minimised or full screen.
    pub(super) fn follow(&mut self, ctx: &Context) {
        let (size, pixels_per_point) = (ctx.viewport_rect().size(), ctx.pixels_per_point());
        self.zoom = ctx.zoom_factor();
        ctx.input(|input| {
            let window = input.viewport();
            if window.minimized == Some(true) || window.fullscreen == Some(true) {
                return;
            }
            self.is_maximised = window.maximized == Some(true);
            if !self.is_maximised {
                self.size = (size * self.zoom).round().into();
                let corner = window.outer_rect.map(|frame| (frame.min * pixels_per_point).round());
                self.position = corner.map(|corner| [corner.x as i32, corner.y as i32]);
            }
        });
    }
}

#[test]
fn an_invalid_placement_is_replaced_by_the_default() {
    let read = |text| ron::from_str::<Placement>(text).unwrap().or_default_if_invalid();
    for text in ["(zoom: NaN)", "(zoom: 0)", "(size: (inf, 700))", "(size: (-1, 700))"] {
        assert_eq!(read(text), Placement::default(), "{text}");
    }
    assert_eq!(read("(size: (1280, 720), zoom: 1.4)").size, [1280.0, 720.0]);
}
