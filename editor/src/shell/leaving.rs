//! Saving, and closing or opening another folder only once nothing would be lost.

use egui::{Context, ViewportCommand};

use super::Editor;
use super::dialogs::{Dialog, FolderFor, Leaving};
use crate::Options;
use crate::session::{Notice, file_list};

impl Editor {
    /// Saves every file, asking for a folder if there is none.
    pub(super) fn save(&mut self, then: Option<Leaving>, ctx: &Context) {
        if self.session.project.folder().is_none() {
            self.dialog = Some(Dialog::folder(FolderFor::Save(then), None));
            return;
        }
        match self.session.project.save() {
            Err(failure) => self.dialog = Some(Dialog::SaveFailed(failure)),
            Ok(names) => {
                self.session.notice =
                    (!names.is_empty()).then(|| Notice::Done(format!("Saved {}", file_list(&names))));
                // A file in conflict is still unsaved, and is asked about next.
                if let Some(leaving) = then.filter(|_| !self.has_unsaved_edits()) {
                    self.leave(leaving, ctx);
                }
            }
        }
    }

    pub(super) fn ask_to_leave(&mut self, leaving: Leaving, ctx: &Context) {
        if self.has_unsaved_edits() {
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
            Leaving::Open(path) => match Self::new(Options { path: Some(path), ..self.options.clone() }) {
                Ok(editor) => std::mem::replace(self, editor).upkeep.forget_edits(),
                Err(error) => self.session.notice = Some(Notice::Refused(error.to_string())),
            },
        }
    }
}
