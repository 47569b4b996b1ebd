//! The list of agents. The lost come first, in the order of their loss.

use egui::{ScrollArea, Sense, Ui};
use sortie::draw::Subject;
use sortie_sim::Aim;
use sortie_sim::session::Request;
use sortie_sim::timeline::Listed;

use super::SimulatedGame;
use crate::icons::Icon;
use crate::live::game::{GameRequest, LiveGame};
use crate::theme;
use crate::view::{color32, toggled};
use crate::widgets::Row;

impl SimulatedGame {
    pub(super) fn agents_ui(&mut self, ui: &mut Ui) {
        let mut subjects: Vec<Subject> = self.moment.roster.iter().map(|listed| listed.subject).collect();
        subjects
            .sort_by_cached_key(|subject| self.moment.losses.get(subject).map_or(u64::MAX, |loss| loss.tick));
        if subjects.is_empty() {
            ui.weak("There are no agents.");
        }
        let selection = self.moment.selection();
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = ScrollArea::vertical().id_salt("agents").auto_shrink(false);
        area.show_rows(ui, Row::HEIGHT, subjects.len(), |ui, rows| {
            for &subject in &subjects[rows] {
                self.row_ui(ui, subject, &selection);
            }
        });
    }

    fn row_ui(&mut self, ui: &mut Ui, subject: Subject, selection: &[Subject]) {
        let Some(listed) = self.moment.listed(subject) else { return };
        let (body, loss) = (self.moment.body(subject), self.moment.losses.get(&subject));
        let detail = self.state_of(listed);
        let row = Row {
            icon: if loss.is_some() { Icon::CROSS } else { Icon::PLAY },
            colour: body.map_or(theme::muted(), |body| color32(body.color)),
            title: &listed.name,
            detail: &detail,
            is_selected: selection.binary_search(&subject).is_ok(),
        };
        let name = format!("{}: {detail}", listed.name);
        let mut response = ui.push_id(subject, |ui| row.show(ui, &name, Sense::click())).inner;
        let lead_up = loss.filter(|_| self.overview.rewinds).map(|loss| loss.lead_up);
        if lead_up.is_some() {
            response = response.on_hover_text(format!("{detail}. Click to see the seconds before."));
        }
        // An open menu keeps its point, though the body moves on.
        let aim = self.aim.filter(|open| open.subject == Some(subject));
        let aim = aim.unwrap_or(Aim { point: body.map_or([0.0; 3], |body| body.at), subject: Some(subject) });
        if response.clicked() && ui.input(|input| input.modifiers.command || input.modifiers.shift) {
            self.ask(Request::Select(toggled(selection, subject)));
        } else if response.clicked() {
            self.choose(vec![subject]);
            self.view.set_following(true);
            if let Some(step) = lead_up {
                self.order(GameRequest::Seek(step));
            }
        }
        if !self.is_recording() {
            response.context_menu(|ui| self.menu_ui(ui, aim));
        }
    }

    fn state_of(&self, listed: &Listed) -> String {
        if let Some(loss) = self.moment.losses.get(&listed.subject) {
            let seconds = self.overview.seconds_at(loss.tick).unwrap_or_default();
            return format!("{} at {seconds:.1} s {}", loss.label, loss.cause).trim_end().to_owned();
        }
        let body = self.moment.body(listed.subject);
        if let Some(absence) = body.and_then(|body| body.absence.as_deref()) {
            return absence.to_owned();
        }
        let tree = listed.tree.as_deref().unwrap_or("no tree");
        match body.and_then(|body| body.health) {
            Some(health) => format!("runs {tree}, {:.0} % health", 100.0 * health),
            None => format!("runs {tree}"),
        }
    }
}
