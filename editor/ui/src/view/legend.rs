//! The words over the view: the game's legend, a caption, tags and names. None overlaps another.
//!
//! The labels of a flat map's areas are part of the ground, so bodies and tags pass over them.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Role, Sense, Ui, WidgetInfo, vec2};
use sortie::draw::Color;

use super::backdrop::grid_gap;
use super::lens::Lens;
use super::scene::color32;
use crate::theme;

const MOST_LINES: usize = 12;
const MARGIN: f32 = 8.0;

/// Words beside a ring on the screen. With a radius of zero they go on the point itself.
pub(super) struct Tag {
    pub(super) at: Pos2,
    pub(super) radius: f32,
    pub(super) text: String,
    pub(super) color: Color32,
}

pub(super) struct Legend<'u> {
    ui: &'u Ui,
    lens: &'u Lens,
    painter: Painter,
    /// The view without its margins.
    inner: Rect,
    taken: Vec<Rect>,
    /// The places of the areas' labels.
    labels: Vec<Rect>,
}

impl<'u> Legend<'u> {
    pub(super) fn new(ui: &'u Ui, lens: &'u Lens) -> Self {
        let inner = lens.rect.shrink2(vec2(MARGIN + 2.0, MARGIN));
        Self { ui, lens, painter: ui.painter_at(lens.rect), inner, taken: Vec::new(), labels: Vec::new() }
    }

    /// Paints `text` at the first of `spots` that is free and in view, on a plate of some opacity.
    fn paint(&mut self, text: &str, color: Color32, plate: f32, spots: &[(Align2, Pos2)]) -> Option<Rect> {
        let galley = self.painter.layout_no_wrap(text.to_owned(), FontId::proportional(11.5), color);
        let mut rects =
            spots.iter().map(|(align, at)| align.anchor_size(*at, galley.size()).expand2(vec2(4.0, 1.0)));
        let rect = rects.find(|rect| {
            self.lens.rect.contains_rect(*rect) && !self.taken.iter().any(|other| other.intersects(*rect))
        })?;
        self.painter.rect_filled(rect, 3.0, theme::DARK.backdrop.gamma_multiply(plate));
        self.painter.galley(rect.min + vec2(4.0, 1.0), galley, color);
        self.taken.push(rect);
        Some(rect)
    }

    /// Paints `text` on a dark plate, and tells screen readers of it.
    fn write(&mut self, text: &str, color: Color32, spots: &[(Align2, Pos2)]) {
        if let Some(rect) = self.paint(text, color, 0.78, spots) {
            let id = self.ui.scope_id().with(("legend", self.labels.len(), self.taken.len()));
            let response = self.ui.interact(rect, id, Sense::hover());
            response.widget_info(|| WidgetInfo::labeled(Role::Label, true, text));
        }
    }

    /// Writes the labels of areas. Call it before the bodies are painted, and before any other words.
    pub(super) fn area_labels(&mut self, labels: &[Tag]) {
        for Tag { at, text, color, .. } in labels {
            self.write(text, *color, &[(Align2::CENTER_CENTER, *at)]);
        }
        self.labels = std::mem::take(&mut self.taken);
    }

    pub(super) fn lines(&mut self, lines: &[(String, Color)]) {
        for (text, color) in lines.iter().take(MOST_LINES) {
            let top = self.taken.last().map_or(self.inner.top(), |above| above.bottom() + 2.0);
            self.write(text, color32(*color), &[(Align2::LEFT_TOP, Pos2::new(self.inner.left(), top))]);
        }
    }

    pub(super) fn caption(&mut self, text: &str) {
        let spots = [(Align2::RIGHT_TOP, self.inner.right_top()), (Align2::RIGHT_BOTTOM, self.inner.max)];
        self.write(text, theme::DARK.running, &spots);
    }

    pub(super) fn footnote(&mut self, text: &str, color: Color32) {
        self.write(text, color, &[(Align2::LEFT_BOTTOM, self.inner.left_bottom())]);
    }

    /// Paints a bar that is as long as a square of a flat map's grid, with its length in the game's units.
    pub(super) fn scale_bar(&mut self) {
        let (gap, color) = (grid_gap(self.lens), theme::DARK.muted);
        let right = self.inner.max - vec2(0.0, 3.0);
        let left = right - vec2(gap * self.lens.scale(self.lens.camera.focus), 0.0);
        let decimals = (-(1.01 * gap).log10().floor()).max(0.0) as usize;
        let length = format!("{gap:.decimals$}");
        let unit = if length == "1" { "unit" } else { "units" };
        let spots = [(Align2::RIGHT_BOTTOM, right - vec2(3.0, 3.0))];
        if self.paint(&format!("{length} {unit}"), color, 0.0, &spots).is_some() {
            let tick = vec2(0.0, -4.0);
            self.painter.line(vec![left + tick, left, right, right + tick], (1.0, color));
        }
    }

    pub(super) fn tag(&mut self, Tag { at, radius, text, color }: &Tag) {
        let gap = radius + 7.0;
        let mut spots = vec![
            (Align2::CENTER_TOP, *at + vec2(0.0, gap - 3.0)),
            (Align2::CENTER_BOTTOM, *at - vec2(0.0, gap - 3.0)),
            (Align2::LEFT_CENTER, *at + vec2(gap, 0.0)),
            (Align2::RIGHT_CENTER, *at - vec2(gap, 0.0)),
        ];
        if self.lens.is_flat {
            // The place below a body is left for its name.
            spots.swap(0, 1);
        }
        if *radius == 0.0 {
            spots.insert(0, (Align2::CENTER_CENTER, *at));
        }
        self.write(text, *color, &spots);
    }

    /// Keeps later words off the areas' labels, and off `bodies`, each a center and a radius.
    pub(super) fn keep_clear(&mut self, bodies: impl Iterator<Item = (Pos2, f32)>) {
        self.taken.extend(&self.labels);
        self.taken.extend(bodies.map(|(at, radius)| Rect::from_center_size(at, vec2(2.0, 2.0) * radius)));
    }

    /// Paints a name under a body, or else on a side that has room. Screen readers know the body by its name
    /// already.
    pub(super) fn name(&mut self, at: Pos2, radius: f32, text: &str, is_selected: bool) {
        let spots = [
            (Align2::CENTER_TOP, at + vec2(0.0, radius + 4.0)),
            // This leaves room for a bar of health.
            (Align2::CENTER_BOTTOM, at - vec2(0.0, radius + 9.0)),
            (Align2::LEFT_CENTER, at + vec2(radius + 7.0, 0.0)),
            (Align2::RIGHT_CENTER, at - vec2(radius + 7.0, 0.0)),
        ];
        let (color, plate) = if is_selected { (theme::DARK.text, 0.78) } else { (theme::DARK.muted, 0.35) };
        self.paint(text, color, plate, &spots);
    }
}
