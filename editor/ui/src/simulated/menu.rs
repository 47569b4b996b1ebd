//! What can be done with ships: giving them orders, and giving them the open tree.

use std::collections::BTreeSet;

use egui::{Align, Layout, Popup, Rect, Ui, UiBuilder};
use sortie::Source;
use sortie_arena::{BodyId, Fate, Kind, Order, Stance};
use sortie_ide::edit::{Edited, Refusal};
use sortie_language::wording::{abridge, count};

use super::scene::Listed;
use super::view::Aim;
use super::worker::Request;
use super::{Battle, Motion, crews};

/// The ships that go with one.
#[derive(Clone, Copy)]
enum Crew {
    Ship,
    /// Its squadron or swarm.
    Record,
    /// Its team's drones, or if it is a big ship, its team's big ships: no tree suits both.
    Team,
}

impl Battle {
    /// The menu of a right click.
    pub(super) fn menu_ui(&mut self, ui: &mut Ui, aim: Aim) {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        self.orders_ui(ui, aim);
        if let Some(ship) = aim.ship.or(self.scene.selected.as_ref().map(|selected| selected.ship.body.id)) {
            ui.separator();
            self.crews_ui(ui, ship);
        }
    }

    /// A button in the corner of the `view`, while the selected ship has no part in the open tree.
    pub(super) fn offer_ui(&mut self, ui: &mut Ui, view: Rect) {
        let (Some(tree), Some(selected)) = (&self.open_tree, &self.scene.selected) else { return };
        let is_flown = self.overview.outline().is_some_and(|outline| outline.sources.get(tree).is_some());
        if is_flown || selected.fate != Fate::Alive {
            return;
        }
        let ship = selected.ship.body.id;
        let corner = UiBuilder::new()
            .id_salt("offer")
            .max_rect(view.shrink(8.0))
            .layout(Layout::bottom_up(Align::Max));
        let button = ui.new_child(corner).button("Fly this tree");
        Popup::menu(&button).show(|ui| self.crews_ui(ui, ship));
    }

    fn orders_ui(&mut self, ui: &mut Ui, aim: Aim) {
        let selected = self.scene.selection().into_iter().filter_map(|id| self.scene.listed(id));
        let mut ships: Vec<&Listed> = selected.filter(|ship| ship.tree.is_some()).collect();
        // An order reaches a ship's whole squadron, so one member of each is enough.
        let mut squadrons = BTreeSet::new();
        ships.retain(|ship| ship.squadron.is_none_or(|squadron| squadrons.insert(squadron)));
        let Some(first) = ships.first() else {
            ui.weak("Select a ship that flies a tree to give it orders.");
            return;
        };
        let is_reached = |other: &Listed| match other.squadron {
            Some(squadron) => squadrons.contains(&squadron),
            None => ships.binary_search_by_key(&other.body.id, |ship| ship.body.id).is_ok(),
        };
        let whom = match (ships.len(), first.squadron) {
            (1, None) => self.scene.name_of(&first.body),
            (1, Some(_)) => format!("the squadron of {}", self.scene.name_of(&first.body)),
            _ => count(
                self.scene.roster.iter().filter(|ship| ship.tree.is_some() && is_reached(ship)).count(),
                "ship",
            ),
        };
        ui.weak(format!("Order {whom} to"));
        let mut chosen = None;
        let mut offer = |ui: &mut Ui, text: &str, order: Order, words: &str| {
            if ui.button(text).clicked() {
                chosen = Some((order, format!("ordered {whom} to {words}")));
            }
        };
        let pointed = aim.ship.and_then(|id| self.scene.listed(id));
        if let Some(target) = pointed.filter(|ship| ship.fate == Fate::Alive && !is_reached(ship)) {
            let friends = ships.iter().filter(|ship| ship.body.team == target.body.team).count();
            let verb = match friends {
                0 => "Attack",
                _ if friends == ships.len() => "Escort",
                _ => "Attack or escort",
            };
            let name = self.scene.name_of(&target.body);
            let words = format!("{} {name}", verb.to_lowercase());
            offer(ui, &format!("{verb} {name}"), Order::Mission(Some(target.body.id)), &words);
        }
        let point = aim.point.round() + 0.0;
        offer(ui, "Go here", Order::Goal(point), &format!("go to ({}, {}, {})", point.x, point.y, point.z));
        offer(ui, "Go home and land", Order::Recall(true), "go home and land");
        ui.menu_button("Take a stance", |ui| {
            for stance in [Stance::Aggressive, Stance::Defensive, Stance::Passive] {
                let word = format!("{stance:?}");
                offer(ui, &word, Order::Stance(stance), &format!("be {}", word.to_lowercase()));
            }
        });
        let ships = ships.iter().map(|ship| ship.body.id).collect();
        if let Some((order, label)) = chosen {
            self.ask(Request::Order(ships, order, label));
        }
    }

    fn crews_ui(&mut self, ui: &mut Ui, id: BodyId) {
        let (Some(tree), Some(ship)) = (self.open_tree.clone(), self.scene.listed(id)) else {
            ui.weak("Open a tree to give it to ships.");
            return;
        };
        ui.weak(format!("Restart, and fly {} on", abridge(&tree)));
        // A swarm's ships have no squadron, and yet share their record.
        let records = self
            .flown
            .as_ref()
            .filter(|_| ship.squadron.is_none())
            .and_then(|flown| crews::records(flown).ok());
        let is_in_swarm =
            records.iter().flatten().any(|record| record.is_swarm() && record.ids.contains(&id.0));
        let sort = if ship.body.kind == Kind::BigShip { "big ships" } else { "drones" };
        let offers = [
            (!is_in_swarm).then(|| (Crew::Ship, format!("Only {}", self.scene.name_of(&ship.body)))),
            ship.squadron.map(|_| (Crew::Record, "Its squadron".to_owned())),
            is_in_swarm.then(|| (Crew::Record, "Its swarm".to_owned())),
            self.scene.team_of(&ship.body).map(|team| (Crew::Team, format!("All {team} {sort}"))),
        ];
        for (crew, text) in offers.into_iter().flatten() {
            if ui.button(text).on_hover_text(format!("Writes it into {}.ron", self.scenario)).clicked() {
                let edited = self.scenario_with(&tree, id, crew);
                if let Ok(scenario) = &edited {
                    self.files.insert(scenario.clone());
                    self.ask(Request::Load(self.files.clone()));
                    self.ask(Request::Select(vec![id]));
                    self.motion = Motion::Playing;
                    self.start(Some(self.seed));
                }
                self.notices.edit = Some(edited.map(|scenario| (format!("fly {tree}"), scenario)));
            }
        }
    }

    fn scenario_with(&self, tree: &str, id: BodyId, crew: Crew) -> Edited<Source> {
        let changed =
            || Refusal(format!("The ships of {}.ron have changed. Restart it first.", self.scenario));
        let (scenario, flown) =
            self.files.get(&self.scenario).zip(self.flown.as_ref()).ok_or_else(changed)?;
        let (now, then) = (crews::records(scenario)?, crews::records(flown)?);
        if now.len() != then.len() || !std::iter::zip(&now, &then).all(|(now, then)| now.matches(then)) {
            return Err(changed());
        }
        let ship = &self.scene.listed(id).ok_or_else(changed)?.body;
        let record = now.iter().find(|record| record.ids.contains(&id.0)).ok_or_else(changed)?;
        let ships = self.scene.roster.iter().map(|other| &other.body).filter(|other| match crew {
            Crew::Ship => other.id == id,
            Crew::Record => record.ids.contains(&other.id.0),
            Crew::Team => other.team == ship.team && other.kind == ship.kind,
        });
        let ships: Vec<(u64, &str)> = ships.map(|ship| (ship.id.0, ship.class.as_str())).collect();
        crews::with_tree(scenario, crate::arena::stock::manifest().vocabulary(), &ships, tree)
    }
}
