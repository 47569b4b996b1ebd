//! The dialog that exports the open tree as a picture.

use std::path::{Path, PathBuf};

use egui::{Context, Ui};
use sortie_ide::edit::{Edited, Refusal};

use super::Editor;
use super::dialogs::{Prompt, ask_with_body};
use super::layout::Drawer;
use crate::picture::Picture;
use crate::session::Notice;

pub(super) struct ExportForm {
    path: Prompt,
    marks_changes: bool,
    /// A file that the user has been told exists. Exporting again replaces it.
    existing: Option<PathBuf>,
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

impl Editor {
    pub(super) fn export_form(&self) -> ExportForm {
        let path = self
            .session
            .project
            .folder()
            .unwrap_or(Path::new(""))
            .join(format!("{}.svg", self.session.tab()));
        ExportForm {
            path: Prompt::new(std::path::absolute(&path).unwrap_or(path).display().to_string()),
            marks_changes: self.panes.drawer == Some(Drawer::Changes),
            existing: None,
        }
    }

    pub(super) fn export_ui(&mut self, ui: &Ui, mut form: ExportForm) -> Option<ExportForm> {
        let path = form.path.path().unwrap_or_default();
        let verb = if form.existing.as_ref() == Some(&path) { "Replace" } else { "Export" };
        let body = |ui: &mut Ui| {
            ui.label("The picture has the whole tree, with its folds and in this theme.");
            let is_entered = form.path.ui(ui, "Path of the picture");
            ui.horizontal(|ui| {
                for extension in ["svg", "png"] {
                    if ui.radio(has_extension(&path, extension), extension.to_uppercase()).clicked() {
                        form.path = Prompt::new(path.with_extension(extension).display().to_string());
                    }
                }
                ui.add_space(12.0);
                ui.checkbox(
                    &mut form.marks_changes,
                    format!("Mark changes since {}", self.review.baseline()),
                );
            });
            is_entered
        };
        match ask_with_body(ui, "Export a picture", 460.0, body, &[verb, "Cancel"]) {
            None => Some(form),
            Some("Cancel") => None,
            Some(_) => {
                let outcome = self.export(&mut form, ui.ctx());
                Some(ExportForm { path: form.path.unless_done(outcome)?, ..form })
            }
        }
    }

    fn export(&mut self, form: &mut ExportForm, ctx: &Context) -> Edited {
        let (path, project) = (form.path.path().unwrap_or_default(), &self.session.project);
        if !has_extension(&path, "svg") && !has_extension(&path, "png") {
            return Err("Give a file whose name ends with .svg or .png.".into());
        }
        if path.exists() && form.existing.replace(path.clone()).as_ref() != Some(&path) {
            return Err("There is a file of that name. Replace it, or give another name.".into());
        }
        let changes = if form.marks_changes { self.review.files(project, ctx) } else { Default::default() };
        let picture = Picture::new(project, self.session.tab(), self.canvas.folds(), &changes)?;
        let bytes = if has_extension(&path, "png") { picture.png()? } else { picture.svg().into_bytes() };
        sortie_language::atomic::write(&path, &bytes)
            .map_err(|cause| Refusal(format!("Could not write it: {cause}.")))?;
        self.session.notice = Some(Notice::Done(format!("Exported {}", path.display())));
        Ok(())
    }
}
