//! The list of ships. The lost come first, in the order of their loss.

use egui::{ScrollArea, Sense, Ui};
use sortie_arena::{BodyId, Fate};

use super::Battle;
use super::scene::Listed;
use super::view::{Aim, team_colours, toggled};
use super::worker::Request;
use crate::icons::Icon;
use crate::theme;
use crate::widgets::Row;

impl Battle {
    pub(super) fn ships_ui(&mut self, ui: &mut Ui) {
        let lost_at = |id: BodyId| self.scene.losses.of(id).map_or(u64::MAX, |loss| loss.tick);
        let mut ships: Vec<BodyId> = self.scene.roster.iter().map(|ship| ship.body.id).collect();
        ships.sort_by_cached_key(|&id| lost_at(id));
        if ships.is_empty() {
            ui.weak("There are no ships.");
        }
        let (selection, colours) = (self.scene.selection(), team_colours(&self.scene));
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = ScrollArea::vertical().id_salt("ships").auto_shrink(false);
        area.show_rows(ui, Row::HEIGHT, ships.len(), |ui, rows| {
            for &id in &ships[rows] {
                let Some(ship) = self.scene.listed(id) else { continue };
                let (title, detail) = (self.scene.name_of(&ship.body), self.state_of(ship));
                let lead_up = self.scene.losses.of(id).map(|loss| loss.lead_up);
                let colour = ship.body.team.and_then(|team| colours.get(usize::from(team.0)).copied());
                let row = Row {
                    icon: if lead_up.is_some() { Icon::CROSS } else { Icon::PLAY },
                    colour: colour.unwrap_or(theme::muted()),
                    title: &title,
                    detail: &detail,
                    is_selected: selection.binary_search(&id).is_ok(),
                };
                let aim = Aim { point: ship.body.at, ship: Some(id) };
                let mut response =
                    ui.push_id(id, |ui| row.show(ui, &format!("{title}: {detail}"), Sense::click())).inner;
                if lead_up.is_some() {
                    response = response.on_hover_text(format!("{detail}. Click to see the seconds before."));
                }
                if response.clicked() && ui.input(|input| input.modifiers.command || input.modifiers.shift) {
                    self.ask(Request::Select(toggled(&selection, id)));
                } else if response.clicked() {
                    self.ask(Request::Select(vec![id]));
                    self.view.set_following(true);
                    lead_up.into_iter().for_each(|step| self.pause_for(Request::Seek(step)));
                }
                response.context_menu(|ui| self.menu_ui(ui, aim));
            }
        });
    }

    fn state_of(&self, ship: &Listed) -> String {
        if let Some(loss) = self.scene.losses.of(ship.body.id) {
            return format!(
                "lost at {:.1} s {}",
                self.overview.seconds_at(loss.tick).unwrap_or_default(),
                loss.cause
            );
        }
        let tree = ship.tree.as_ref().map_or("no tree", |outline| outline.call.tree());
        match ship.fate {
            Fate::Expected => "yet to come".to_owned(),
            Fate::Recovered => "landed".to_owned(),
            _ => format!("flies {tree}, {:.0} % whole", 100.0 * ship.structure),
        }
    }
}
