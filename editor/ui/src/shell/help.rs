//! The list of shortcuts.

use egui::gui_zoom::kb_shortcuts::{ZOOM_IN, ZOOM_OUT, ZOOM_RESET};
use egui::{Key, KeyboardShortcut, Modifiers, ScrollArea, Sides, Ui};

use super::dialogs::ask_with_body;
use crate::commands::Command;
use crate::widgets::heading;

/// Command names, each with its shortcuts.
type ShortcutRows = Vec<(&'static str, Vec<KeyboardShortcut>)>;

fn rows(commands: impl IntoIterator<Item = Command>) -> ShortcutRows {
    let mut rows = ShortcutRows::new();
    for (name, keys) in commands.into_iter().map(Command::entry).filter(|(_, keys)| !keys.is_empty()) {
        match rows.last_mut() {
            Some((last, all)) if *last == name => all.extend(keys),
            _ => rows.push((name, keys)),
        }
    }
    rows
}

fn groups(has_game: bool) -> Vec<(&'static str, ShortcutRows)> {
    let menus = Command::MENUS.map(|(title, menu)| (title, rows(menu.concat())));
    let mut groups = Vec::from(menus);
    groups.push(("Canvas", rows(Command::IN_NO_MENU)));
    // The remaining shortcuts are not commands: the timeline and egui read them directly.
    let plain = |key| KeyboardShortcut::new(Modifiers::NONE, key);
    let time = vec![
        ("Play or pause", vec![plain(Key::Space), plain(Key::F5)]),
        ("Step", vec![plain(Key::Period), plain(Key::F10)]),
        ("Step back", vec![plain(Key::Comma), KeyboardShortcut::new(Modifiers::SHIFT, Key::F10)]),
    ];
    groups.extend(has_game.then_some(("Time", time)));
    let size = vec![("Larger", vec![ZOOM_IN]), ("Smaller", vec![ZOOM_OUT]), ("Usual size", vec![ZOOM_RESET])];
    groups.push(("Size of everything", size));
    groups
}

/// Shows the list of shortcuts. Returns false once it is closed.
pub(super) fn shortcuts_ui(ui: &Ui, has_game: bool) -> bool {
    let (groups, room) = (groups(has_game), ui.ctx().content_rect().size());
    let body = |ui: &mut Ui| {
        let height = (room.y - 150.0).max(100.0);
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            ui.spacing_mut().item_spacing = egui::vec2(28.0, 0.0);
            ui.spacing_mut().interact_size.y = 19.0;
            ui.set_width(ui.available_width() - 10.0);
            ui.columns(if ui.available_width() < 800.0 { 2 } else { 3 }, |columns| {
                for (title, rows) in &groups {
                    let shortest = columns.iter_mut().min_by_key(|column| column.min_rect().height() as u32);
                    shortest.into_iter().for_each(|column| group_ui(column, title, rows));
                }
            });
        });
        false
    };
    ask_with_body(ui, "Shortcuts", 900.0, body, &["OK"]).is_none()
}

fn group_ui(ui: &mut Ui, title: &str, rows: &ShortcutRows) {
    ui.spacing_mut().item_spacing.x = 8.0;
    heading(ui, title);
    ui.add_space(3.0);
    for (name, keys) in rows {
        let keys = Vec::from_iter(keys.iter().map(|keys| ui.ctx().format_shortcut(keys))).join(", ");
        Sides::new().show(ui, |ui| ui.label(name.trim_end_matches('…')), |ui| ui.weak(keys));
    }
    ui.add_space(14.0);
}
