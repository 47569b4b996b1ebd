//! The selected agent's gauges, with their buttons.

use egui::{Align2, Button, FontId, Rect, RichText, Role, Sense, Ui, WidgetInfo, vec2};
use sortie_sim::Gauge;

use crate::theme;

const GAUGES_IN_A_ROW: usize = 3;
/// The widths, in points, that are set aside for a button and for the gap after each gauge.
const BUTTON_ROOM: f32 = 53.0;
const GAP_ROOM: f32 = 6.0;

/// Shows the gauges. Returns the name of the gauge whose button was pressed.
pub(super) fn ui(ui: &mut Ui, gauges: &[Gauge], can_press: bool) -> Option<String> {
    let mut pressed = None;
    for row in gauges.chunks(GAUGES_IN_A_ROW) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let buttons = row.iter().filter(|gauge| gauge.button.is_some()).count();
            let room = ui.available_width() - BUTTON_ROOM * buttons as f32;
            let width = (room / row.len() as f32 - GAP_ROOM).max(30.0);
            for gauge in row {
                gauge_ui(ui, width, gauge);
                if let Some((label, tooltip)) = &gauge.button {
                    let button = ui.add_enabled(can_press, Button::new(RichText::new(label).small()));
                    if button.on_hover_text(tooltip).clicked() {
                        pressed = Some(gauge.name.clone());
                    }
                }
                ui.add_space(4.0);
            }
        });
    }
    pressed
}

fn gauge_ui(ui: &mut Ui, width: f32, Gauge { name, text, fraction, .. }: &Gauge) {
    // A narrow gauge has its name above its value.
    let (height, rise) = if width < 96.0 { (30.0, 6.5) } else { (ui.spacing().interact_size.y, 0.0) };
    let (rect, response) = ui.allocate_exact_size(vec2(width, height), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Meter, true, format!("{name} {text}")));
    response.on_hover_text(format!("{name}: {text}"));
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 4.0, theme::backdrop());
    if let Some(fraction) = fraction.filter(|fraction| *fraction > 0.0) {
        let colour = if fraction <= 0.25 { theme::failed() } else { theme::accent() };
        let bar = Rect::from_min_size(rect.min, vec2(rect.width() * fraction.min(1.0), rect.height()));
        painter.rect_filled(bar, 4.0, theme::mix(theme::backdrop(), colour, 0.3));
    }
    let font = FontId::proportional(11.5);
    painter.text(
        rect.left_center() + vec2(4.0, -rise),
        Align2::LEFT_CENTER,
        name,
        font.clone(),
        theme::muted(),
    );
    painter.text(rect.right_center() + vec2(-4.0, rise), Align2::RIGHT_CENTER, text, font, theme::text());
}
