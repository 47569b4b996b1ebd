//! The timeline: its buttons, and scrubbing and zooming its strip.

use egui::{Role, Sense, Ui, WidgetInfo, vec2};
use sortie::Place;
use sortie_sim::timeline::keys_at;

use super::strip::{Axis, HEIGHT, describe, paint};
use super::transport::transport_ui;
use crate::live::game::{GameRequest, Overview};

/// The fewest ticks across the strip: before it is zoomed, and at most zoom.
const USUAL_TICKS: f64 = 400.0;
const FEWEST_TICKS: f64 = 20.0;

#[derive(Default)]
pub(in crate::live) struct Timeline {
    /// The first tick in view and the number of them, while zoomed in.
    window: Option<(f64, f64)>,
}

impl Timeline {
    pub(in crate::live) fn ui(
        &mut self,
        ui: &mut Ui,
        overview: &Overview,
        node: Option<&Place>,
    ) -> Vec<GameRequest> {
        let keys = overview.outline().zip(node).map(|(outline, place)| keys_at(outline, place));
        let (keys, mut orders) = (keys.unwrap_or_default(), Vec::new());
        ui.add_enabled_ui(overview.is_running, |ui| {
            ui.horizontal(|ui| transport_ui(ui, overview, &keys, &mut orders));
            let size = vec2(ui.available_width(), HEIGHT);
            let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
            response.widget_info(|| WidgetInfo::labeled(Role::Slider, ui.is_enabled(), "Timeline"));
            let mut axis = self.axis(rect, overview, response.dragged());
            if let Some(pointer) = response.hover_pos() {
                let zoom =
                    ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y / 200.0).exp());
                if zoom != 1.0 {
                    let (pivot, ticks) =
                        (overview.now as f64, (axis.ticks / f64::from(zoom)).max(FEWEST_TICKS));
                    self.window = Some((pivot - (pivot - axis.left) * ticks / axis.ticks, ticks));
                    axis = self.axis(rect, overview, false);
                }
                if !response.is_pointer_button_down_on() {
                    let text = describe(overview, &axis, pointer.x);
                    response.clone().on_hover_text_at_pointer(text);
                }
            }
            if let Some(pointer) = response.interact_pointer_pos() {
                let tick = axis.tick_at(pointer.x).min(overview.last).max(overview.first);
                orders
                    .extend((tick != overview.now || !overview.is_paused).then_some(GameRequest::Seek(tick)));
            }
            paint(&ui.painter_at(rect), overview, &axis, &keys);
        });
        orders
    }

    /// A zoomed window keeps the shown tick in view, but holds still under a drag.
    fn axis(&mut self, rect: egui::Rect, overview: &Overview, is_held: bool) -> Axis {
        let last =
            overview.ghost.last_key_value().map_or(overview.last, |(&tick, _)| tick.max(overview.last));
        let (first, now) = (overview.first as f64, overview.now as f64);
        let whole = (last as f64 - first).max(USUAL_TICKS);
        self.window.take_if(|(_, ticks)| *ticks >= whole);
        if let Some((left, ticks)) = self.window.as_mut().filter(|_| !is_held) {
            *left =
                left.clamp(now - 0.9 * *ticks, now - 0.1 * *ticks).clamp(first, first + whole - *ticks + 1.0);
        }
        let (left, ticks) = self.window.unwrap_or((first, whole));
        Axis { rect, left, ticks }
    }
}
