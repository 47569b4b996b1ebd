//! Between the files and the game's scenarios: their inspector, and the edits that the game's panels ask for.

use egui::Ui;

use super::{Editor, PLUGIN};
use crate::panels::inspector::records;

impl Editor {
    /// False if the selected file is not one of the game's own, or cannot be read.
    pub(super) fn scenario_ui(&mut self, ui: &mut Ui) -> bool {
        let (files, name) = (self.session.project.sources(), self.session.selection().tree.clone());
        let Some(fields) = files.get(&name).and_then(|file| (PLUGIN.fields_of)(file, files)) else {
            return false;
        };
        let live = self.live.as_mut().filter(|_| self.options.attach.is_none());
        if records::ui(ui, &mut self.session, &fields, live.is_some())
            && let Some(live) = live
        {
            // What was typed just before the click is not yet loaded.
            live.load(self.session.project.resolved());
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
    }
}
