//! The menus, and the tools that are used most.

use egui::{Align, Button, Label, Layout, MenuBar, RichText, Ui};

use crate::canvas::Metric;
use crate::commands::{Command, Commands};
use crate::icons::Icon;
use crate::project::Direction;
use crate::session::Session;
use crate::theme;

/// Shows the top bar. `metric` is the statistic on the cards, or `None` if no game is running.
pub(crate) fn ui(ui: &mut Ui, session: &Session, commands: &mut Commands, metric: Option<&mut Metric>) {
    MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 7.0;
        ui.spacing_mut().item_spacing.x = 3.0;
        for (title, menu) in Command::MENUS {
            ui.menu_button(title, |ui| commands.menu(ui, session, menu));
        }
        ui.separator();
        for (icon, direction) in [(Icon::UNDO, Direction::Undo), (Icon::REDO, Direction::Redo)] {
            let command = Command::History(direction);
            let button = ui
                .add_enabled_ui(command.is_possible(session), |ui| icon.button(ui, &command.hint(ui.ctx())));
            commands.ask_if_clicked(button.inner, command);
        }
        ui.separator();
        for (title, command) in [("Add node", Command::Add), ("Find", Command::Find), ("Fit", Command::Fit)] {
            let button = ui.add_enabled(command.is_possible(session), Button::new(title));
            commands.ask_if_clicked(button.on_hover_text(command.hint(ui.ctx())), command);
        }
        if commands.offers_try_it {
            let button = ui.add_enabled(Command::TryIt.is_possible(session), Button::new("Try it"));
            commands.ask_if_clicked(button.on_hover_text(Command::TryIt.hint(ui.ctx())), Command::TryIt);
        }
        if let Some(metric) = metric {
            ui.separator();
            ui.add_space(4.0);
            ui.label(RichText::new("Count:").weak());
            ui.add_space(2.0);
            ui.selectable_value(metric, Metric::Agents, "Agents")
                .on_hover_text("How many agents are in each branch now");
            ui.selectable_value(metric, Metric::Visits, "Visits")
                .on_hover_text("The share of its agents' ticks that visit each node");
            ui.selectable_value(metric, Metric::Time, "Time")
                .on_hover_text("Each node's share of the time, with its children");
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let project = &session.project;
            let title = if project.folder().is_some() { "Save" } else { "Save to a folder" };
            let mut save = Button::new(title);
            if !project.unsaved().is_empty() {
                save = save.fill(theme::primary_fill());
            }
            let save = ui.add_enabled(!project.unsaved().is_empty() || project.folder().is_none(), save);
            commands.ask_if_clicked(save.on_hover_text(Command::Save.hint(ui.ctx())), Command::Save);
            ui.add_space(6.0);
            if let Some(folder) = project.folder() {
                ui.add(Label::new(RichText::new(folder.display().to_string()).weak()).truncate());
            }
        });
    });
}
