//! The Help menu's dialogs: links to the manual, and the list of shortcuts.

use std::path::{Path, PathBuf};
use std::process::Stdio;

use egui::gui_zoom::kb_shortcuts::{ZOOM_IN, ZOOM_OUT, ZOOM_RESET};
use egui::{Key, KeyboardShortcut, Modifiers, ScrollArea, Sides, Ui};

use super::dialogs::ask_with_body;
use crate::commands::Command;
use crate::session::{Notice, Session};
use crate::widgets::heading;

/// The pages of the manual that a designer needs: each one's title, file and subject.
const PAGES: [(&str, &str, &str); 8] = [
    ("Tutorial", "tutorial-designer.md", "A first tree, with no code"),
    ("The editor", "editor.md", "Reading the canvas, editing and saving"),
    ("Trees", "trees.md", "How a tree runs"),
    ("Nodes", "nodes.md", "Every built-in node"),
    ("Expressions", "expressions.md", "Conditions and scores"),
    ("Cookbook", "cookbook.md", "Short recipes"),
    ("Debugging", "debugging.md", "The timeline, Why and breakpoints"),
    ("Tree tests", "tree-tests.md", "Keeping a tree right"),
];

/// Finds the manual: `docs` beside the program, or else in the source that the program was built from.
fn manual_folder() -> Option<PathBuf> {
    let program = std::env::current_exe().ok();
    let homes =
        [program.as_deref().and_then(Path::parent), Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2)];
    let is_manual = |folder: &PathBuf| PAGES.iter().all(|(_, file, _)| folder.join(file).is_file());
    homes.into_iter().flatten().map(|home| home.join("docs")).find(is_manual)
}

/// Opens a file in the program that the system has for its type.
fn open_in_system(path: &Path) -> std::io::Result<()> {
    let opener = if cfg!(windows) {
        "explorer"
    } else if cfg!(target_os = "macos") {
        "open"
    } else {
        "xdg-open"
    };
    let mut child = std::process::Command::new(opener).arg(path).stdin(Stdio::null()).spawn()?;
    std::thread::spawn(move || child.wait());
    Ok(())
}

/// Shows links to the manual. Returns false once it is closed.
pub(super) fn manual_ui(ui: &Ui, session: &mut Session) -> bool {
    let body = |ui: &mut Ui| {
        let Some(folder) = manual_folder() else {
            ui.label("The manual is the docs folder of Sortie's source. Put a copy beside this program to open it from here.");
            return false;
        };
        egui::Grid::new("pages").spacing([16.0, 2.0]).show(ui, |ui| {
            for (title, file, subject) in PAGES {
                if ui.link(title).clicked()
                    && let Err(cause) = open_in_system(&folder.join(file))
                {
                    session.notice = Some(Notice::Refused(format!(
                        "Could not open {}: {cause}.",
                        folder.join(file).display()
                    )));
                }
                ui.weak(subject);
                ui.end_row();
            }
        });
        ui.add(egui::Label::new(format!("All the pages are in {}", folder.display())).selectable(true));
        false
    };
    ask_with_body(ui, "Manual", 420.0, body, &["OK"]).is_none()
}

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
