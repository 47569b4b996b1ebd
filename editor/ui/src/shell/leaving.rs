//! Saves, closes the editor or opens another folder, asking first if edits would be lost.

use egui::{Context, ViewportCommand};

use super::Editor;
use super::dialogs::{Dialog, FolderFor, Leaving};
use crate::project::SaveReport;
use crate::session::{Notice, file_list};

impl Editor {
    /// Saves every file, asking for a folder if there is none. Then leaves as `then` says, if nothing is still
    /// unsaved.
    pub(super) fn save(&mut self, then: Option<Leaving>, ctx: &Context) {
        if self.session.project.folder().is_none() {
            self.dialog = Some(Dialog::folder(FolderFor::Save(then), None));
            return;
        }
        // Write a recovery copy first, in case the editor is killed between two files. The save goes ahead even if
        // the copy fails, and `after_panels` reports failed copies.
        _ = self.upkeep.copy_edits(&self.session.project);
        match self.session.project.save() {
            Err(failure) => self.dialog = Some(Dialog::SaveFailed(failure)),
            Ok(saved) => {
                self.session.notice = self.save_notice(&saved);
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

    fn save_notice(&self, SaveReport { written, removed }: &SaveReport) -> Option<Notice> {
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
                // Store the workspace first, because the new editor may open the same folder.
                self.remember();
                match Self::new(self.options.moved_to(path, is_chosen)) {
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
