//! The menu of a right click: the game's own orders, and its offers to give the open tree to some agents.

use egui::{Align, Layout, Popup, Rect, Ui, UiBuilder};
use sortie::Source;
use sortie_ide::edit::{Change, Draft, Edited, Key, Refusal};
use sortie_language::folder::needed_by;
use sortie_language::wording::abridge;
use sortie_sim::session::Request;
use sortie_sim::{Aim, Assignment, FieldKey, MenuItem, ScenarioEdit};

use super::{Motion, SimulatedGame};

impl SimulatedGame {
    /// Shows the menu. Its items come from the server, a frame or two after it opens.
    pub(super) fn menu_ui(&mut self, ui: &mut Ui, aim: Aim) {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        self.was_menu_drawn = true;
        if self.aim.replace(aim) != Some(aim) {
            self.menu.clear();
            self.assignments.clear();
            self.ask(Request::Aim(Some(aim)));
        }
        if !self.overview.is_running {
            ui.weak("The game is not running.");
            return;
        }
        if let Some(item) = orders_ui(ui, &self.menu) {
            self.ask(Request::Order(item));
        }
        match (self.menu.is_empty(), self.can_assign()) {
            (true, false) => _ = ui.weak("No orders"),
            (false, true) => _ = ui.separator(),
            _ => {}
        }
        self.assignments_ui(ui);
    }

    /// Shows a button in the corner of the `view`, while the selected agent has no part in the open tree.
    pub(super) fn offer_ui(&mut self, ui: &mut Ui, view: Rect) {
        let (Some(tree), Some(watched)) = (&self.open_tree, &self.overview.watched) else { return };
        if watched.outline.sources.get(tree).is_some() || !self.can_assign() {
            return;
        }
        let corner = UiBuilder::new()
            .id_salt("offer")
            .max_rect(view.shrink(8.0))
            .layout(Layout::bottom_up(Align::Max));
        let button = ui.new_child(corner).button("Run this tree");
        Popup::menu(&button).show(|ui| self.assignments_ui(ui));
    }

    /// An assignment edits the scenario's file, so a game that runs on its defaults can take none.
    fn can_assign(&self) -> bool {
        self.overview.is_running && self.scenario.is_some() && !self.assignments.is_empty()
    }

    fn assignments_ui(&mut self, ui: &mut Ui) {
        let Some(tree) = self.open_tree.clone().filter(|_| self.can_assign()) else { return };
        ui.weak(format!("Restart, and run {} on", abridge(&tree)));
        let mut edited = None;
        for assignment in &self.assignments {
            let button = ui.button(&assignment.label);
            if button.on_hover_text(format!("Writes it into {}.ron", self.scenario_name())).clicked() {
                edited = Some(self.check_can_run(&tree).and_then(|()| self.scenario_with(assignment)));
            }
        }
        let Some(edited) = edited else { return };
        if let Ok(scenario) = &edited {
            self.files.insert(scenario.clone());
            self.ask(Request::Load(self.files.clone()));
            if let Some(subject) = self.aim.and_then(|aim| aim.subject) {
                self.ask(Request::Select(vec![subject]));
            }
            self.motion = Motion::Playing;
            self.restart();
        }
        self.notices.edit = Some(edited.map(|scenario| (format!("run {tree}"), scenario)));
    }

    /// Refuses a tree with errors, as the game would run its last good text instead.
    fn check_can_run(&self, tree: &str) -> Edited {
        let problems = sortie::check(&needed_by(&self.files, [tree]), &self.manifest);
        match problems.errors().next() {
            Some(error) => {
                Err(Refusal(format!("{tree} cannot run: {}, in {}.ron.", error.message, error.source.name())))
            }
            None => Ok(()),
        }
    }

    /// Returns the scenario with the assignment's edits. Those are for the text that was started, and no
    /// other.
    fn scenario_with(&self, assignment: &Assignment) -> Edited<Source> {
        let is_started = |file: &&Source| self.started.as_ref().map(Source::text) == Some(file.text());
        let scenario = self.scenario_file().filter(is_started).ok_or_else(|| {
            Refusal(format!(
                "{}.ron has changed since it was started. Restart it first.",
                self.scenario_name()
            ))
        })?;
        let mut draft = Draft::new(scenario, self.manifest.vocabulary())?;
        for ScenarioEdit { path, ron } in &assignment.edits {
            let keys: Vec<Key> = path.iter().map(key_of).collect();
            draft.change_in_record(&keys, &ron.clone().map_or(Change::Remove, Change::Set))?;
        }
        Ok(draft.finish())
    }
}

fn key_of(key: &FieldKey) -> Key {
    match key {
        FieldKey::Field(name) => Key::field(name),
        FieldKey::Index(index) => Key::Index(*index),
    }
}

/// Shows the game's orders, and returns the one that was chosen. A submenu stands where its first order does.
fn orders_ui(ui: &mut Ui, items: &[MenuItem]) -> Option<MenuItem> {
    let mut chosen = None;
    let mut item_ui = |ui: &mut Ui, item: &MenuItem| match item {
        MenuItem::Heading(text) => _ = ui.weak(text),
        MenuItem::Order { label, .. } => {
            if ui.button(label).clicked() {
                chosen = Some(item.clone());
            }
        }
    };
    let mut submenus = Vec::new();
    for item in items {
        match submenu_of(item) {
            None => item_ui(ui, item),
            Some(title) if submenus.contains(&title) => {}
            Some(title) => {
                submenus.push(title);
                let members = items.iter().filter(|other| submenu_of(other) == Some(title));
                ui.menu_button(title, |ui| members.for_each(|member| item_ui(ui, member)));
            }
        }
    }
    chosen
}

fn submenu_of(item: &MenuItem) -> Option<&str> {
    match item {
        MenuItem::Order { submenu, .. } => submenu.as_deref(),
        MenuItem::Heading(_) => None,
    }
}
