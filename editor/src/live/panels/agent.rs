//! The selected agent: its name, its instruments, and a tab each for "why", vars and breakpoints.

use egui::{Label, RichText, ScrollArea, Sides, Ui};
use sortie::Place;

use super::breakpoints::breakpoints_ui;
use super::vars::vars_ui;
use super::why::why_ui;
use crate::icons::Icon;
use crate::live::game::{LiveGame, Order, Overview};
use crate::theme;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Tab {
    #[default]
    Why,
    Vars,
    Breakpoints,
}

#[derive(Default)]
pub(in crate::live) struct AgentPanel {
    tab: Tab,
}

impl AgentPanel {
    pub(in crate::live) fn ui(&mut self, ui: &mut Ui, game: &mut dyn LiveGame, node: Option<&Place>) {
        let (mut orders, mut focus) = (Vec::new(), None);
        // The tab that is being left is shown once more, so that a field in it can apply what was typed.
        let tab = self.tab;
        self.header_ui(ui, game.overview(), &mut orders);
        game.instruments_ui(ui);
        let overview = game.overview();
        ScrollArea::vertical().id_salt(tab).auto_shrink(false).show(ui, |ui| match tab {
            Tab::Why => why_ui(ui, overview, node, &mut focus),
            Tab::Vars => vars_ui(ui, overview, &mut orders),
            Tab::Breakpoints => breakpoints_ui(ui, overview, &mut orders, &mut focus),
        });
        orders.into_iter().for_each(|order| game.order(order));
        if focus.is_some() {
            game.notices().focus = focus;
            ui.ctx().request_repaint();
        }
    }

    fn header_ui(&mut self, ui: &mut Ui, overview: &Overview, orders: &mut Vec<Order>) {
        let title = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            for (is_next, name) in [(false, "Previous agent"), (true, "Next agent")] {
                let icon = if is_next { Icon::NEXT } else { Icon::NEXT.mirrored() };
                if icon.framed_button(ui, name).on_hover_text(name).clicked() {
                    orders.push(Order::SelectNeighbour { is_next });
                }
            }
            ui.add_space(3.0);
            let title = overview.title.as_deref().unwrap_or("No agent is selected");
            ui.add(Label::new(RichText::new(title).color(theme::text())).truncate());
        };
        let breakpoints = match overview.breakpoints.len() {
            0 => "Breakpoints".to_owned(),
            count => format!("Breakpoints ({count})"),
        };
        let tabs = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.selectable_value(&mut self.tab, Tab::Breakpoints, breakpoints);
            ui.selectable_value(&mut self.tab, Tab::Vars, "Vars");
            ui.selectable_value(&mut self.tab, Tab::Why, "Why");
        };
        Sides::new().shrink_left().show(ui, title, tabs);
    }
}
