//! The tabs of the open files, and a plain tab strip for other panes.

use egui::accesskit::Role;
use egui::scroll_area::ScrollBarVisibility;
use egui::{FontId, Popup, Rect, ScrollArea, Sense, Stroke, Ui, UiBuilder, WidgetInfo, vec2};

use crate::icons::Icon;
use crate::session::Session;
use crate::theme;

pub(crate) const HEIGHT: f32 = 30.0;
/// The width reserved for the button that lists the tabs when they overflow.
const LIST_WIDTH: f32 = 26.0;

/// Shows a strip of plain tabs, and returns the index of the tab that is clicked.
pub(crate) fn strip(ui: &mut Ui, titles: &[&str], open: Option<usize>) -> Option<usize> {
    let mut clicked = None;
    for (index, title) in titles.iter().enumerate() {
        let is_open = open == Some(index);
        let galley =
            ui.painter().layout_no_wrap((*title).to_owned(), FontId::proportional(13.0), theme::muted());
        let (rect, response) =
            ui.allocate_exact_size(vec2(galley.size().x + 14.0, HEIGHT - 2.0), Sense::click());
        response.widget_info(|| WidgetInfo::selected(Role::Tab, true, is_open, title));
        let ink = if is_open || response.hovered() || response.has_focus() {
            theme::text()
        } else {
            theme::muted()
        };
        ui.painter().galley_with_override_text_color(rect.center() - galley.size() / 2.0, galley, ink);
        if is_open {
            ui.painter().hline(
                rect.x_range().shrink(5.0),
                rect.bottom() - 1.0,
                Stroke::new(2.0, theme::accent()),
            );
        }
        clicked = clicked.or(response.clicked().then_some(index));
    }
    clicked
}

pub(crate) fn ui(ui: &mut Ui, session: &mut Session) {
    ui.style_mut().always_scroll_the_only_direction = true;
    let room = ui.available_rect_before_wrap();
    let strip = ScrollArea::horizontal().id_salt("tabs").max_width(room.width() - LIST_WIDTH);
    let strip = strip.scroll_bar_visibility(ScrollBarVisibility::AlwaysHidden).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            session.tabs().to_vec().iter().for_each(|name| tab(ui, name, session));
        });
    });
    if strip.content_size.x > room.width() - LIST_WIDTH {
        let corner = Rect::from_min_size(room.right_top() + vec2(3.0 - LIST_WIDTH, 4.0), vec2(20.0, 21.0));
        let button = Icon::MORE.button(&mut ui.new_child(UiBuilder::new().max_rect(corner)), "All tabs");
        Popup::menu(&button).show(|ui| ScrollArea::vertical().show(ui, |ui| list_ui(ui, session)));
    }
}

fn list_ui(ui: &mut Ui, session: &mut Session) {
    for name in session.tabs().to_vec() {
        let entry =
            ui.selectable_label(name == session.tab(), &name).accessible_name(format!("Go to {name}"));
        if entry.clicked() {
            session.open(&name);
        }
    }
}

fn tab(ui: &mut Ui, name: &str, session: &mut Session) {
    let (is_open, is_unsaved) = (name == session.tab(), session.project.unsaved().contains(name));
    let has_errors = session.project.problems().errors().any(|problem| problem.source.name() == name);
    let ink = if has_errors {
        theme::error()
    } else if is_open {
        theme::text()
    } else {
        theme::muted()
    };
    let galley = ui.painter().layout_no_wrap(name.to_owned(), FontId::proportional(13.0), ink);
    let (rect, response) = ui.allocate_exact_size(vec2(galley.size().x + 42.0, HEIGHT), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Tab, true, is_open, format!("{name} tab")));
    let corner = Rect::from_center_size(rect.right_center() - vec2(15.0, 0.0), vec2(18.0, 18.0));
    let close = ui.interact(corner, response.id.with("close"), Sense::CLICK);
    close.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Close {name}")));
    if is_open {
        ui.painter().rect_filled(rect, 0, theme::backdrop());
        ui.painter().hline(rect.x_range(), rect.top() + 1.0, Stroke::new(2.0, theme::accent()));
        let shown = ui.unique_id().with("shown");
        // Scroll to the open tab only when the tab or the strip's width changes, so that the user can scroll away.
        let now = (name.to_owned(), ui.clip_rect().width() as u32);
        if ui.data_mut(|data| data.get_temp(shown)).as_ref() != Some(&now) {
            ui.data_mut(|data| data.insert_temp(shown, now));
            response.scroll_to_me(None);
        }
    }
    ui.painter().galley(rect.left_center() + vec2(13.0, -galley.size().y / 2.0), galley, ink);
    if is_unsaved && !close.hovered() {
        ui.painter().circle_filled(corner.center(), 3.5, theme::text());
    } else if is_open || response.contains_pointer() {
        Icon::CROSS.paint(
            ui.painter(),
            corner.center(),
            4.5,
            if close.hovered() { theme::text() } else { theme::faint() },
        );
    }
    if close.clicked() || response.middle_clicked() {
        session.close(name);
    } else if response.clicked() {
        session.open(name);
    }
}
