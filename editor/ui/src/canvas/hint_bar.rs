//! A bar at the bottom of the canvas that suggests the next step. It disappears after any other edit.

use egui::{Align, Frame, Layout, Margin, Rect, Stroke, Ui, UiBuilder, vec2};

use crate::commands::{Command, Commands};
use crate::icons::Icon;
use crate::session::Session;
use crate::theme;

pub(super) fn ui(ui: &mut Ui, area: Rect, session: &mut Session, commands: &mut Commands) {
    if let Some((from, names)) = session.missing_after_paste() {
        let listed: Vec<String> =
            names.iter().map(|(section, name)| format!("the {} {name}", section.noun())).collect();
        let words = format!("What you pasted uses {} of {from}.", listed.join(", "));
        bar(ui, area, &words, |ui| {
            if Icon::CROSS.button(ui, "Leave behind").clicked() {
                session.dismiss_missing();
            }
            if ui.button(if names.len() == 1 { "Bring it along" } else { "Bring them along" }).clicked() {
                session.declare_missing();
            }
        });
    } else if session.is_new_tree(session.tab()) {
        bar(ui, area, "A new tree idles. Sequence or Fallback makes a good root.", |ui| {
            commands.ask_if_clicked(ui.button("Add the first node"), Command::Add);
        });
    }
}

/// Shows the bar. `buttons` are laid out from right to left.
fn bar(ui: &mut Ui, area: Rect, words: &str, buttons: impl FnOnce(&mut Ui)) {
    let size = vec2((area.width() - 16.0).clamp(0.0, 540.0), 36.0);
    let rect = Rect::from_center_size(area.center_bottom() - vec2(0.0, size.y / 2.0 + 8.0), size);
    let mut ui = ui.new_child(
        UiBuilder::new().id_salt("offer").max_rect(rect).layout(Layout::right_to_left(Align::Center)),
    );
    let frame = Frame::NONE
        .fill(theme::panel())
        .stroke(Stroke::new(1.0, theme::accent()))
        .corner_radius(5)
        .inner_margin(Margin::symmetric(8, 3));
    frame.show(&mut ui, |ui| {
        buttons(ui);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(egui::Label::new(words).truncate()));
    });
}
