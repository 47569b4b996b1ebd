//! Signs that the fonts lack.

use egui::{Button, Color32, Pos2, Response, Role, Sense, Shape, Stroke, Ui, WidgetInfo, vec2};

#[derive(Clone, Copy)]
pub(crate) enum Icon {
    Play,
    Pause,
    Step,
    Skip,
    Chevron,
    Cross,
}

/// A button with `icon`, which points left if `is_mirrored`. `name` is for screen readers.
pub(crate) fn icon_button(ui: &mut Ui, icon: Icon, is_mirrored: bool, name: &str) -> Response {
    let response = ui.add(Button::new("").min_size(vec2(24.0, ui.spacing().interact_size.y)));
    response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), name));
    let (painter, colour) = (ui.painter(), ui.style().interact(&response).text_color());
    let at = |x: f32, y: f32| -> Pos2 { response.rect.center() + vec2(if is_mirrored { -x } else { x }, y) };
    let line = |points: &[Pos2], width: f32| _ = painter.line(points.to_vec(), Stroke::new(width, colour));
    let wedge = |from: f32, to: f32, half: f32| {
        let mut points = vec![at(from, -half), at(to, 0.0), at(from, half)];
        if is_mirrored {
            points.reverse();
        }
        painter.add(Shape::convex_polygon(points, colour, Stroke::NONE));
    };
    match icon {
        Icon::Play => wedge(-4.0, 5.5, 5.5),
        Icon::Pause => [-2.5, 2.5].into_iter().for_each(|x| line(&[at(x, -5.0), at(x, 5.0)], 3.0)),
        Icon::Step => {
            wedge(-4.5, 2.0, 4.5);
            line(&[at(3.5, -4.5), at(3.5, 4.5)], 2.0);
        }
        Icon::Skip => [-5.5, 0.0].into_iter().for_each(|x| wedge(x, x + 6.0, 4.5)),
        Icon::Chevron => line(&[at(-2.0, -4.0), at(2.0, 0.0), at(-2.0, 4.0)], 1.5),
        Icon::Cross => [-3.5, 3.5].into_iter().for_each(|y| line(&[at(-3.5, y), at(3.5, -y)], 1.5)),
    }
    response
}

/// A coloured dot before a line of text.
pub(crate) fn dot(ui: &mut Ui, colour: Color32) {
    let (rect, _) = ui.allocate_exact_size(vec2(8.0, 15.0), Sense::hover());
    ui.painter().circle_filled(rect.center(), 3.5, colour);
}
