//! The folder's files. A tree can be dragged onto the canvas, to call it.

use egui::{Color32, DragAndDrop, ScrollArea, Sense, Ui};
use sortie::{NodeKind, Source};

use crate::canvas::Dragged;
use crate::commands::{Command, Commands};
use crate::icons::Icon;
use crate::project::Project;
use crate::session::Session;
use crate::theme;
use crate::widgets::{Row, heading};

pub(super) fn file_icon(file: &Source) -> (Icon, Color32) {
    let kind = Some(NodeKind::Subtree);
    if file.is_tree() {
        (Icon::of_node(kind, ""), theme::kind_colour(kind))
    } else {
        (Icon::PAGE, theme::muted())
    }
}

const BUILT_IN: &str = "built in";

fn detail(project: &Project, name: &str) -> &'static str {
    match project.on_disk().get(name) {
        _ if project.unsaved().contains(name) => "unsaved",
        None if project.folder().is_some() => BUILT_IN,
        _ => "",
    }
}

pub(crate) fn ui(ui: &mut Ui, session: &mut Session, commands: &mut Commands) {
    commands.ask_if_clicked(ui.button("New tree"), Command::NewTree);
    let (project, mut opened) = (&session.project, None);
    ScrollArea::vertical().id_salt("files").auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (title, are_trees) in [("Trees", true), ("Other files", false)] {
            let mut files: Vec<&Source> =
                project.sources().iter().filter(|file| file.is_tree() == are_trees).collect();
            // The stock files are many, and would bury the user's own.
            files.sort_by_key(|file| detail(project, file.name()) == BUILT_IN);
            for (index, file) in files.into_iter().enumerate() {
                if index == 0 {
                    ui.add_space(8.0);
                    heading(ui, title);
                    ui.add_space(3.0);
                }
                let name = file.name();
                let worst = project
                    .problems()
                    .iter()
                    .filter(|problem| problem.source.name() == name)
                    .map(|problem| problem.severity)
                    .min();
                let (icon, colour) =
                    worst.map_or(file_icon(file), |severity| (Icon::ALERT, theme::severity_colour(severity)));
                let detail = detail(project, name);
                let row = Row { icon, colour, title: name, detail, is_selected: name == session.tab() };
                let response = row.show(ui, &format!("Open {name}"), Sense::click_and_drag());
                if response.drag_started() && are_trees {
                    DragAndDrop::set_payload(ui.ctx(), Dragged::Call(name.to_owned()));
                }
                if response.clicked() || response.secondary_clicked() {
                    opened = Some(name.to_owned());
                }
                response.context_menu(|ui| {
                    commands.menu(
                        ui,
                        session,
                        &[&[Command::DuplicateFile, Command::RenameFile, Command::DeleteFile]],
                    )
                });
            }
        }
    });
    opened.into_iter().for_each(|name| session.open(&name));
}
