//! Between the files and the game's scenarios: their inspector, and the edits that the game's panels ask for.

use egui::Ui;

use super::Editor;
use super::dialogs::Dialog;
use crate::panels::inspector::records;

impl Editor {
    /// Shows the selected scenario's form. Returns false if the selected file is no scenario, or does not
    /// parse.
    pub(super) fn scenario_ui(&mut self, ui: &mut Ui) -> bool {
        let name = self.session.selection().tree.clone();
        let Some(fields) = self.session.project.scenario_fields(&name) else { return false };
        let live = self.live.as_mut().filter(|live| live.runnable().is_some());
        if records::ui(ui, &mut self.session, &fields, live.is_some())
            && let Some(live) = live
        {
            // What was typed just before the click is not yet loaded.
            live.load(&self.session.project);
            live.start_on(&self.session.project.resolved_name(&name));
            self.panes.hides_live = false;
        }
        true
    }

    pub(super) fn trade_with_game(&mut self) {
        let (Some(live), session) = (&mut self.live, &mut self.session) else { return };
        live.set_open_tree(Some(session.tab()).filter(|tab| session.project.tree_to_show(tab).is_some()));
        if let Some((label, file)) = live.take_edit().and_then(|edit| session.report(edit)) {
            session.rewrite(&label, &file);
        }
        if let Some(recording) = live.take_recording_to_save() {
            self.dialog = Some(Dialog::save_recording(recording));
        }
    }
}
