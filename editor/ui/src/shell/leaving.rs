//! Saving, and closing or opening another folder only once nothing would be lost.

use egui::{Context, ViewportCommand};

use super::Editor;
use super::dialogs::{Dialog, FolderFor, Leaving};
use crate::Options;
use crate::project::Saved;
use crate::session::{Notice, file_list};

impl Editor {
    /// Saves every file, asking for a folder if there is none.
    pub(super) fn save(&mut self, then: Option<Leaving>, ctx: &Context) {
        if self.session.project.folder().is_none() {
            self.dialog = Some(Dialog::folder(FolderFor::Save(then), None));
            return;
        }
        // If the editor is killed between two files, the rest is offered back. A save is worth trying even
        // without that copy, and `after_panels` reports a failure to make one.
        _ = self.upkeep.copy_edits(&self.session.project);
        match self.session.project.save() {
            Err(failure) => self.dialog = Some(Dialog::SaveFailed(failure)),
            Ok(saved) => {
                self.session.notice = self.news_of(&saved);
                if self.has_unsaved_edits() {
                    ctx.memory_mut(egui::Memory::stop_text_input);
                }
                // A file in conflict is still unsaved, and is asked about next.
                if let Some(leaving) = then.filter(|_| !self.has_unsaved_edits()) {
                    self.leave(leaving, ctx);
                }
            }
        }
    }

    fn news_of(&self, Saved { written, removed }: &Saved) -> Option<Notice> {
        let unsaved = Vec::from_iter(self.session.project.unsaved().iter().cloned());
        let parts = [("Saved", written), ("Removed", removed), ("Not yet saved:", &unsaved)];
        let parts = parts.iter().filter(|(_, names)| !names.is_empty());
        let news = parts.map(|(verb, names)| format!("{verb} {}", file_list(*names))).collect::<Vec<_>>();
        (!news.is_empty()).then(|| Notice::Done(news.join(". ")))
    }

    pub(super) fn ask_to_leave(&mut self, leaving: Leaving, ctx: &Context) {
        if self.has_unsaved_edits() {
            ctx.memory_mut(egui::Memory::stop_text_input);
            self.dialog = Some(Dialog::Unsaved(leaving));
        } else {
            self.leave(leaving, ctx);
        }
    }

    /// Leaves at once, and forgets any unsaved edits.
    pub(super) fn leave(&mut self, leaving: Leaving, ctx: &Context) {
        match leaving {
            Leaving::Close => {
                self.upkeep.forget_edits();
                self.may_close = true;
                ctx.send_viewport_cmd(ViewportCommand::Close);
            }
            Leaving::Open { path, is_chosen } => {
                // It may be the same folder again.
                self.remember();
                match Self::new(Options { path: Some(path), trees: None, is_chosen, ..self.options.clone() })
                {
                    Ok(mut editor) => {
                        editor.placement = self.placement;
                        std::mem::replace(self, editor).upkeep.forget_edits();
                    }
                    Err(error) => self.session.notice = Some(Notice::Refused(error.to_string())),
                }
            }
        }
    }
}
