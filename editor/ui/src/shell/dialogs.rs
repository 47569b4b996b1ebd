//! The modal dialogs. Most of them guard against losing work.
//!
//! The editor stores at most one [`Dialog`]. Each frame takes it out, shows it, and puts it back if it is
//! still unanswered. So the `_ui` methods here take a dialog's state by value, and return it while the dialog
//! stays open.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use egui::{Align, Button, Id, Key, Layout, Modal, RichText, ScrollArea, TextEdit, Ui};
use sortie_ide::edit::{Edited, Refusal};

use super::Editor;
use super::appearance::appearance_ui;
use super::browse::FolderChooser;
use super::exporting::ExportForm;
use super::help::{manual_ui, shortcuts_ui};
use crate::project::Recovered;
use crate::session::{Notice, file_list};
use crate::{field, theme};

/// What a typed file name is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NameFor {
    NewTree,
    NewScenario,
    NewTests,
    Duplicate,
    Rename,
    Extract,
}

/// What a typed folder is for.
pub(super) enum FolderFor {
    Open,
    NewGame,
    /// Save to the folder, and then optionally leave.
    Save(Option<Leaving>),
}

/// A way of leaving the current folder, which may have to wait for a save.
#[derive(Clone)]
pub(super) enum Leaving {
    Close,
    /// Opens another path. If `is_chosen`, the path itself is the tree folder, even if it contains others.
    Open {
        path: PathBuf,
        is_chosen: bool,
    },
}

/// A line of text to type, and the reason that the last answer was refused.
#[derive(Default)]
pub(super) struct Prompt {
    text: String,
    refusal: Option<Refusal>,
    chooser: Option<FolderChooser>,
}

pub(super) enum Dialog {
    Name(NameFor, Prompt),
    Folder(FolderFor, Prompt),
    /// Asks where to put a copy of this recording.
    SaveRecording(PathBuf, Prompt),
    Unsaved(Leaving),
    /// Asks whether an empty folder is for a new game, and for the name of its first tree.
    EmptyFolder(Prompt),
    /// Confirms deleting a file that these other files refer to.
    InUse(Vec<String>),
    SaveFailed(Refusal),
    Recover(Recovered),
    /// Offers the tree folders found at the given path. The first is already open.
    ChooseFolder(Vec<PathBuf>),
    Appearance,
    Shortcuts,
    Manual,
    Export(ExportForm),
}

impl Dialog {
    pub(super) fn name(purpose: NameFor, text: &str) -> Self {
        Self::Name(purpose, Prompt { text: text.to_owned(), ..Prompt::default() })
    }

    pub(super) fn folder(purpose: FolderFor, start: Option<&Path>) -> Self {
        let start = start.map_or_else(|| std::path::absolute("trees").unwrap_or_default(), Path::to_owned);
        Self::Folder(purpose, Prompt { text: start.display().to_string(), ..Prompt::default() })
    }

    pub(super) fn empty_folder() -> Self {
        Self::EmptyFolder(Prompt { text: "agent".to_owned(), ..Prompt::default() })
    }

    pub(super) fn save_recording(recording: PathBuf) -> Self {
        let start = std::path::absolute("recording.sortie").unwrap_or_default();
        Self::SaveRecording(recording, Prompt { text: start.display().to_string(), ..Prompt::default() })
    }
}

/// Copies a file, but never over another. A copy that fails is removed.
fn copy_to_new_file(from: &Path, to: &Path) -> io::Result<()> {
    let (mut original, mut copy) = (File::open(from)?, File::create_new(to)?);
    io::copy(&mut original, &mut copy).map(drop).inspect_err(|_| _ = std::fs::remove_file(to))
}

/// Shows a question, and returns the answer once it is given.
///
/// The first answer is the default, which Enter gives if there is a prompt. Escape gives "Cancel" or "OK".
fn ask<'a>(
    ui: &Ui,
    title: &str,
    words: &str,
    prompt: Option<(&str, &mut Prompt)>,
    answers: &[&'a str],
) -> Option<&'a str> {
    let body = |ui: &mut Ui| {
        ui.label(words);
        prompt.is_some_and(|(name, prompt)| prompt.ui(ui, name))
    };
    ask_with_body(ui, title, 420.0, body, answers)
}

/// Shows a question like [`ask`], with a custom `body`. The body returns true to give the first answer.
pub(super) fn ask_with_body<'a>(
    ui: &Ui,
    title: &str,
    width: f32,
    body: impl FnOnce(&mut Ui) -> bool,
    answers: &[&'a str],
) -> Option<&'a str> {
    let frame = egui::Frame::popup(ui.style()).inner_margin(18);
    let modal = Modal::new(Id::unique(("sortie dialog", title))).frame(frame).show(ui.ctx(), |ui| {
        ui.set_width(width.min(ui.ctx().content_rect().width() - 60.0).max(200.0));
        ui.spacing_mut().item_spacing = egui::vec2(8.0, 10.0);
        ui.label(RichText::new(title).heading().color(theme::text()));
        let mut answer = body(ui).then(|| answers[0]);
        ui.allocate_ui_with_layout(
            egui::vec2(ui.available_width(), 26.0),
            Layout::right_to_left(Align::Center),
            |ui| {
                for (index, &text) in answers.iter().enumerate() {
                    let button = Button::new(text).min_size(egui::vec2(72.0, 26.0));
                    let button =
                        button.fill(if index == 0 { theme::primary_fill() } else { theme::hovered() });
                    answer = answer.or(ui.add(button).clicked().then_some(text));
                }
            },
        );
        answer
    });
    let is_escaped = ui.input(|input| input.key_pressed(Key::Escape));
    modal.inner.or(answers.iter().copied().find(|&answer| is_escaped && ["Cancel", "OK"].contains(&answer)))
}

impl Prompt {
    pub(super) fn new(text: String) -> Self {
        Self { text, ..Self::default() }
    }

    /// Shows the prompt. Returns true when Enter is pressed.
    pub(super) fn ui(&mut self, ui: &mut Ui, name: &str) -> bool {
        if let Some(answer) = self.chooser.as_ref().and_then(FolderChooser::answer) {
            (self.chooser, self.refusal) = (None, None);
            match answer {
                Ok(folder) => self.text = folder.display().to_string(),
                Err(news) => self.refusal = Some(news.into()),
            }
        }
        let id = Id::unique("sortie prompt");
        if ui.memory(|memory| memory.focused().is_none()) && !ui.input(|input| input.pointer.any_down()) {
            field::select_all(ui.ctx(), id, &self.text);
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let field = ui
            .add(TextEdit::singleline(&mut self.text).id(id).desired_width(f32::INFINITY).margin(6.0))
            .accessible_name(name);
        if let Some(Refusal(reason)) = &self.refusal {
            ui.colored_label(theme::warning(), reason);
        }
        field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
    }

    /// Returns the typed path, with `~` expanded to the home folder.
    pub(super) fn path(&self) -> Edited<PathBuf> {
        let typed = Path::new(self.text.trim());
        match typed.strip_prefix("~").ok().zip(std::env::home_dir()) {
            _ if self.text.trim().is_empty() => Err("Give a folder.".into()),
            Some((rest, home)) => Ok(home.join(rest)),
            None => Ok(typed.to_owned()),
        }
    }

    /// Returns the prompt with the reason if `outcome` is a refusal, and `None` if it succeeded.
    pub(super) fn unless_done(self, outcome: Edited) -> Option<Self> {
        Some(Self { refusal: Some(outcome.err()?), ..self })
    }
}

impl Editor {
    pub(super) fn dialog_ui(&mut self, ui: &Ui) {
        let Some(dialog) = self.dialog.take() else { return self.conflict_ui(ui) };
        let unanswered = match dialog {
            Dialog::Name(purpose, prompt) => {
                self.name_ui(ui, purpose, prompt).map(|prompt| Dialog::Name(purpose, prompt))
            }
            Dialog::Folder(purpose, prompt) => {
                self.folder_ui(ui, &purpose, prompt).map(|prompt| Dialog::Folder(purpose, prompt))
            }
            Dialog::SaveRecording(recording, prompt) => self
                .save_recording_ui(ui, &recording, prompt)
                .map(|prompt| Dialog::SaveRecording(recording, prompt)),
            Dialog::EmptyFolder(prompt) => self.empty_folder_ui(ui, prompt).map(Dialog::EmptyFolder),
            Dialog::Unsaved(leaving) => self.unsaved_ui(ui, leaving).map(Dialog::Unsaved),
            Dialog::InUse(users) => {
                let words = format!(
                    "{}.ron is used by {}, which will have errors without it.",
                    self.session.tab(),
                    file_list(&users)
                );
                let answer = ask(ui, "Delete a file in use?", &words, None, &["Cancel", "Delete anyway"]);
                if answer == Some("Delete anyway") {
                    self.session.delete_file();
                }
                answer.is_none().then_some(Dialog::InUse(users))
            }
            Dialog::SaveFailed(failure) => {
                let words = format!(
                    "{failure}\n\nYour edits are still here. Mend the cause and save again, or save them elsewhere."
                );
                match ask(ui, "Not saved", &words, None, &["OK", "Save to a folder…"]) {
                    None => Some(Dialog::SaveFailed(failure)),
                    Some("OK") => None,
                    Some(_) => Some(Dialog::folder(FolderFor::Save(None), self.session.project.folder())),
                }
            }
            Dialog::Recover(recovered) => self.recover_ui(ui, recovered).map(Dialog::Recover),
            Dialog::ChooseFolder(choices) => self.choose_folder_ui(ui, choices).map(Dialog::ChooseFolder),
            Dialog::Appearance => {
                let before = self.theme;
                let is_open = appearance_ui(ui, &mut self.theme);
                if self.theme != before {
                    self.memory.keep_theme(self.theme);
                    ui.ctx().request_repaint();
                }
                is_open.then_some(Dialog::Appearance)
            }
            Dialog::Manual => manual_ui(ui, &mut self.session).then_some(Dialog::Manual),
            Dialog::Export(form) => self.export_ui(ui, form).map(Dialog::Export),
            Dialog::Shortcuts => shortcuts_ui(ui, self.live.is_some()).then_some(Dialog::Shortcuts),
        };
        if unanswered.is_none() {
            ui.memory_mut(egui::Memory::stop_text_input);
            ui.ctx().request_repaint();
        }
        // An answer may have led to another question.
        self.dialog = self.dialog.take().or(unanswered);
    }

    fn name_ui(&mut self, ui: &Ui, purpose: NameFor, mut prompt: Prompt) -> Option<Prompt> {
        let (title, words, verb) = match purpose {
            NameFor::NewTree => {
                ("New tree", "Its name is its path in the tree folder, without .ron.", "Create")
            }
            NameFor::NewScenario => {
                ("New scenario", "A scenario says how a run of the game begins.", "Create")
            }
            NameFor::NewTests => {
                ("New tests", "A file of tests, with a first one of the open tree.", "Create")
            }
            NameFor::Duplicate => {
                ("Duplicate file", "The copy has the text as it is now, saved or not.", "Create")
            }
            NameFor::Rename => {
                ("Rename file", "Subtree calls, scenarios and tests that name it will follow.", "Rename")
            }
            NameFor::Extract => (
                "Extract to a subtree",
                "The new tree is handed the params and vars that it uses.",
                "Extract",
            ),
        };
        match ask(ui, title, words, Some(("File name", &mut prompt)), &[verb, "Cancel"]) {
            None => Some(prompt),
            Some("Cancel") => None,
            Some(_) => {
                let name = prompt.text.trim().trim_end_matches(".ron");
                let outcome = match purpose {
                    NameFor::NewTree => self.session.new_tree(name),
                    NameFor::NewScenario => self.session.new_scenario(name),
                    NameFor::NewTests => self.session.new_tests(name),
                    NameFor::Duplicate => self.session.duplicate_file(name),
                    NameFor::Rename if name == self.session.tab() => Ok(()),
                    NameFor::Rename => self.session.rename_file(name),
                    NameFor::Extract => self.session.extract(name),
                };
                prompt.unless_done(outcome)
            }
        }
    }

    fn folder_ui(&mut self, ui: &Ui, purpose: &FolderFor, mut prompt: Prompt) -> Option<Prompt> {
        let (title, words, verb) = match purpose {
            FolderFor::Open => ("Open a folder", "Every .ron file in and below it is opened.", "Open"),
            FolderFor::NewGame => ("New game", "Give a new or empty folder for its trees.", "Next"),
            FolderFor::Save(_) => (
                "Save to a folder",
                "Every file is written to this folder. You are asked before one that is there is replaced.",
                "Save here",
            ),
        };
        let outcome = match (
            ask(ui, title, words, Some(("Folder", &mut prompt)), &[verb, "Cancel", "Browse…"]),
            purpose,
        ) {
            (None, _) => return Some(prompt),
            (Some("Cancel"), _) => return None,
            (Some("Browse…"), _) => {
                prompt.chooser.get_or_insert_with(|| {
                    FolderChooser::start(ui.ctx(), || rfd::FileDialog::new().pick_folder())
                });
                return Some(prompt);
            }
            (_, FolderFor::Open) => prompt.path().and_then(|path| {
                path.metadata().map_err(|cause| Refusal(format!("Could not open it: {cause}.")))?;
                self.ask_to_leave(Leaving::Open { path, is_chosen: false }, ui.ctx());
                Ok(())
            }),
            (_, FolderFor::NewGame) => prompt.path().and_then(|path| {
                self.check_new_game(&path)?;
                self.ask_to_leave(Leaving::Open { path, is_chosen: true }, ui.ctx());
                Ok(())
            }),
            (_, FolderFor::Save(then)) => {
                prompt.path().and_then(|path| self.session.project.move_to(&path)).map(|()| {
                    // With no game at hand, only the recording knows the nodes that its trees need.
                    if self.options.recording().is_some() {
                        self.session.project.add_manifest_file();
                    }
                    self.save(then.clone(), ui.ctx());
                })
            }
        };
        prompt.unless_done(outcome)
    }

    fn empty_folder_ui(&mut self, ui: &Ui, mut prompt: Prompt) -> Option<Prompt> {
        let words = "This folder has no trees. A new game starts with one empty tree, and you sketch its leaves as you go. \
What is that tree called?";
        let other = if self.options.default_game.is_some() { "Open the space battle" } else { "Cancel" };
        let answers = ["Start a new game", other];
        match ask(ui, "Start a new game?", words, Some(("First tree", &mut prompt)), &answers) {
            None => Some(prompt),
            Some("Start a new game") => {
                let outcome = self.session.new_game(prompt.text.trim().trim_end_matches(".ron"));
                prompt.unless_done(outcome.map(|()| self.save(None, ui.ctx())))
            }
            Some(_) => {
                self.use_nodes(None);
                None
            }
        }
    }

    fn save_recording_ui(&mut self, ui: &Ui, recording: &Path, mut prompt: Prompt) -> Option<Prompt> {
        let words = "The copy has all that is recorded so far. It opens without the game.";
        match ask(
            ui,
            "Save the recording",
            words,
            Some(("Path of the copy", &mut prompt)),
            &["Save a copy", "Cancel"],
        ) {
            None => Some(prompt),
            Some("Cancel") => None,
            Some(_) => {
                let outcome = prompt.path().map_err(|_| Refusal::from("Give a file.")).and_then(|path| {
                    copy_to_new_file(recording, &path)
                        .map_err(|cause| Refusal(format!("Could not save it: {cause}.")))?;
                    self.session.notice =
                        Some(Notice::Done(format!("Saved the recording as {}", path.display())));
                    Ok(())
                });
                prompt.unless_done(outcome)
            }
        }
    }

    fn unsaved_ui(&mut self, ui: &Ui, leaving: Leaving) -> Option<Leaving> {
        let words = format!("There are unsaved edits in {}.", file_list(self.session.project.unsaved()));
        match ask(ui, "Save your edits?", &words, None, &["Save edits", "Cancel", "Discard edits"]) {
            None => return Some(leaving),
            Some("Cancel") => {}
            Some("Save edits") => self.save(Some(leaving), ui.ctx()),
            Some(_) => self.leave(leaving, ui.ctx()),
        }
        None
    }

    fn choose_folder_ui(&mut self, ui: &Ui, choices: Vec<PathBuf>) -> Option<Vec<PathBuf>> {
        let mut chosen = None;
        let body = |ui: &mut Ui| {
            ui.label("There are several here, each with its own names and leaves.");
            ScrollArea::vertical().max_height(240.0).show(ui, |ui| {
                for (index, folder) in choices.iter().enumerate() {
                    let button = Button::selectable(index == 0, folder.display().to_string()).wrap();
                    chosen = chosen.or(ui.add(button).clicked().then_some(index));
                }
            });
            false
        };
        match (ask_with_body(ui, "Which tree folder?", 480.0, body, &["OK"]), chosen) {
            (None, None) => return Some(choices),
            (_, None | Some(0)) => {}
            (_, Some(index)) => {
                self.ask_to_leave(Leaving::Open { path: choices[index].clone(), is_chosen: true }, ui.ctx())
            }
        }
        None
    }

    fn recover_ui(&mut self, ui: &Ui, recovered: Recovered) -> Option<Recovered> {
        let words = format!("The editor stopped with unsaved edits in {}.", file_list(recovered.names()));
        let Some(answer) = ask(ui, "Restore your edits?", &words, None, &["Restore edits", "Discard edits"])
        else {
            return Some(recovered);
        };
        if answer == "Restore edits" {
            recovered.restore(&mut self.session.project);
            recovered.names().for_each(|name| self.session.open(name));
            // Discard the old recovery copy only after a new copy has been written.
            self.upkeep.copy_edits(&self.session.project).ok()?;
        }
        recovered.discard();
        self.upkeep.find_lost_edits(&self.session.project)
    }
}

#[test]
fn prompt_takes_the_folder_that_is_chosen_and_says_when_none_is() {
    use egui_kittest::kittest::Queryable;

    let browse = |choose| {
        let show = |ui: &mut Ui, prompt: &mut Prompt| _ = prompt.ui(ui, "Folder");
        let mut harness = egui_kittest::Harness::new_ui_state(show, Prompt::default());
        harness.state_mut().chooser = Some(FolderChooser::start(&egui::Context::default(), choose));
        while harness.state().chooser.is_some() {
            harness.step();
        }
        (harness.state().text.clone(), harness.query_by_label_contains("No folder was chosen").is_some())
    };
    assert_eq!(browse(|| Some("ai".into())), ("ai".to_owned(), false));
    assert_eq!(browse(|| None), (String::new(), true));
}
