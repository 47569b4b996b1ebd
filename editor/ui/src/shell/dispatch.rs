//! Carries out commands.

use egui::{Context, ViewportCommand};

use super::Editor;
use super::dialogs::{Dialog, FolderFor, Leaving, NameFor};
use super::layout::{Drawer, Sidebar};
use crate::commands::{Arrow, Command};
use crate::panels::find::find_next;
use crate::panels::inspector::FocusField;
use crate::panels::picker::{Picker, Purpose};

const ZOOM_STEP: f32 = 1.25;

impl Editor {
    pub(super) fn run_commands(&mut self, ctx: &Context) {
        if let Some(text) = self.commands.pasted.take() {
            self.session.paste(&text);
        }
        for command in std::mem::take(&mut self.commands.asked) {
            // An impossible undo or redo still runs, so that the status bar says why it failed.
            if command.is_possible(&self.session) || matches!(command, Command::History(_)) {
                if command.opens_field() {
                    ctx.memory_mut(egui::Memory::stop_text_input);
                }
                self.run(command, ctx);
                ctx.request_repaint();
            }
        }
    }

    fn run(&mut self, command: Command, ctx: &Context) {
        let (session, canvas, panes) = (&mut self.session, &mut self.canvas, &mut self.panes);
        match command {
            Command::NewTree => self.dialog = Some(Dialog::name(NameFor::NewTree, "")),
            Command::NewScenario => {
                self.dialog = Some(Dialog::name(NameFor::NewScenario, &session.free_name("trial")))
            }
            Command::NewTests => {
                self.dialog = Some(Dialog::name(NameFor::NewTests, &session.free_name("tests")))
            }
            Command::DuplicateFile => {
                self.dialog = Some(Dialog::name(NameFor::Duplicate, &session.free_name(session.tab())))
            }
            Command::Appearance => self.dialog = Some(Dialog::Appearance),
            Command::Shortcuts => self.dialog = Some(Dialog::Shortcuts),
            Command::Manual => self.dialog = Some(Dialog::Manual),
            Command::Export => self.dialog = Some(Dialog::Export(self.export_form())),
            Command::Outline => panes.shows_outline ^= true,
            Command::Changes => panes.toggle(Drawer::Changes),
            Command::RenameFile => self.dialog = Some(Dialog::name(NameFor::Rename, session.tab())),
            Command::Extract => {
                let name = session.node().and_then(|(_, node)| node.name()).unwrap_or_default();
                self.dialog = Some(Dialog::name(NameFor::Extract, &name.to_lowercase().replace(' ', "_")));
            }
            Command::OpenFolder => {
                self.dialog = Some(Dialog::folder(FolderFor::Open, session.project.folder()))
            }
            Command::Save => self.save(None, ctx),
            Command::SaveElsewhere => {
                self.dialog = Some(Dialog::folder(FolderFor::Save(None), session.project.folder()))
            }
            Command::DeleteFile => match session.users_of_file() {
                users if users.is_empty() => session.delete_file(),
                users => self.dialog = Some(Dialog::InUse(users)),
            },
            Command::CloseTab => session.close_tab(),
            Command::Quit => self.ask_to_leave(Leaving::Close, ctx),
            Command::History(direction) => session.undo_or_redo(direction),
            Command::Cut | Command::Copy => {
                let Some(text) = session.copy() else { return };
                ctx.copy_text(text);
                if command == Command::Cut {
                    session.cut();
                }
            }
            Command::Paste => ctx.send_viewport_cmd(ViewportCommand::RequestPaste),
            Command::Duplicate => session.duplicate(),
            Command::Delete => session.delete(),
            Command::Add => self.pick(Purpose::Add),
            Command::Wrap => self.pick(Purpose::Wrap),
            Command::ChangeType => self.pick(Purpose::ChangeType),
            Command::GoToFile => self.pick(Purpose::GoToFile),
            Command::FindNext if !self.query.trim().is_empty() => find_next(&self.query, session),
            Command::Find | Command::FindNext => self.pick(Purpose::Find),
            Command::Unwrap => session.unwrap(),
            Command::Name => {
                (panes.sidebar, self.wanted_field) = (Sidebar::Inspector, Some(FocusField::Name))
            }
            Command::Comment => {
                (panes.sidebar, self.wanted_field) = (Sidebar::Inspector, Some(FocusField::Comment))
            }
            Command::ToggleEnabled => session.toggle_enabled(),
            Command::OpenSubtree => {
                let called = session.node().and_then(|(_, node)| node.called_tree()).map(str::to_owned);
                called.into_iter().for_each(|called| session.open(&called));
            }
            Command::Move(Arrow::Left) => session.move_out(),
            Command::Move(Arrow::Right) => session.move_in(),
            Command::Move(arrow) => session.move_vertically(arrow == Arrow::Up),
            Command::Select(arrow) => canvas.move_selection(arrow, session),
            Command::SelectNothing => session.select_nothing(),
            Command::Fold => canvas.fold_selection(session),
            Command::FoldAll => {
                session.select_nothing();
                canvas.fold_all();
            }
            Command::UnfoldAll => canvas.unfold_all(session),
            Command::Follow => session.follows_running ^= true,
            Command::ResetFolds => canvas.reset_folds(),
            Command::Fit => canvas.fit(),
            Command::ZoomIn => canvas.zoom(ZOOM_STEP),
            Command::ZoomOut => canvas.zoom(1.0 / ZOOM_STEP),
            Command::Source => panes.toggle(Drawer::Source),
            Command::Problems => panes.toggle(Drawer::Problems),
            Command::Tests => panes.toggle(Drawer::Tests),
            Command::NewGame => {
                self.dialog = Some(Dialog::folder(FolderFor::NewGame, self.folder_for_new_game().as_deref()))
            }
            Command::TryIt => self.try_it(),
            Command::CopyRust => session.code_for_sketches().into_iter().for_each(|code| ctx.copy_text(code)),
            Command::MakeTest => self.make_test(),
            Command::Compare => panes.toggle(Drawer::Compare),
            Command::LivePane => panes.hides_live ^= true,
        }
    }

    fn pick(&mut self, purpose: Purpose) {
        self.picker = Some(Picker::new(purpose));
    }
}
