//! The whole editor: a session, what is running, and the panels on them.

mod appearance;
mod browse;
mod conflict;
mod dialogs;
mod dispatch;
mod drawers;
mod exporting;
mod help;
mod layout;
mod leaving;
mod memory;
mod news_timer;
mod opening;
mod scenarios;
mod trying;
mod upkeep;

use std::sync::Arc;

use egui::{Context, Id, Ui, ViewportCommand};
use sortie::Sources;

use self::appearance::ThemeChoice;
use self::dialogs::Dialog;
use self::layout::{Panes, Sidebar};
use self::memory::Memory;
use self::upkeep::Upkeep;
use crate::canvas::Canvas;
use crate::commands::{Command, Commands, Focus};
use crate::compare::{self, ComparePane};
use crate::live::Live;
use crate::options::{Error, Options};
use crate::panels::inspector::FocusField;
use crate::panels::palette::Palette;
use crate::panels::picker::{Picker, Purpose};
use crate::panels::source::SourcePane;
use crate::project::ConflictComparison;
use crate::review::Review;
use crate::session::Session;
use crate::testing::Testing;
use crate::window::Placement;
use crate::{bidi, field, theme};

/// The editor, to show in any egui app.
pub struct Editor {
    options: Options,
    session: Session,
    /// `None` if no game runs beside the trees.
    live: Option<Live>,
    /// The game, while a try-out has its place in `live`.
    set_aside: Option<Live>,
    /// The last word from `live`.
    report: Option<String>,
    upkeep: Upkeep,
    commands: Commands,
    memory: Memory,
    pub(crate) theme: ThemeChoice,
    /// Of its own window, if it has or ever had one.
    pub(crate) placement: Option<Placement>,
    panes: Panes,
    canvas: Canvas,
    palette: Palette,
    source: SourcePane,
    testing: Testing,
    compare: ComparePane,
    review: Review,
    picker: Option<Picker>,
    /// What was last looked for.
    query: String,
    dialog: Option<Dialog>,
    /// Of the conflict that is being asked about.
    comparison: Option<ConflictComparison>,
    /// The field that the inspector is to focus on its next frame.
    wanted_field: Option<FocusField>,
    /// The widget that had the keyboard at the end of the last frame.
    focused: Option<Id>,
    /// The user has agreed to lose what is unsaved.
    may_close: bool,
}

impl Editor {
    /// Reads the trees, and starts the game or waits for the one to attach to.
    ///
    /// # Errors
    /// If the path cannot be opened, or the game's program does not start within ten seconds. Mistakes in the
    /// files are shown in the editor instead.
    pub fn new(options: Options) -> Result<Self, Error> {
        let opened = options.open()?;
        let (file, choices) =
            opened.as_ref().map(|opened| (opened.name.clone(), opened.choices.clone())).unwrap_or_default();
        let question = opening::is_undecided(&options, opened.as_ref()).then(Dialog::empty_folder);
        let (project, live) = opening::open_project(&options, opened)?;
        let session = Session::new(project);
        let (upkeep, memory) = (Upkeep::new(&options, &session.project), Memory::new(options.state_folder()));
        let lost_edits = upkeep.find_lost_edits(&session.project).map(Dialog::Recover);
        let has_lost_edits_in_empty_folder = lost_edits.is_some() && question.is_some();
        let mut editor = Self {
            dialog: lost_edits
                .or((!choices.is_empty()).then_some(Dialog::ChooseFolder(choices)))
                .or(question),
            set_aside: None,
            comparison: None,
            theme: memory.theme(),
            memory,
            placement: None,
            testing: Testing::new(options.backend()),
            options,
            session,
            live,
            report: None,
            upkeep,
            commands: Commands::default(),
            panes: Panes::default(),
            canvas: Canvas::default(),
            palette: Palette::default(),
            source: SourcePane::default(),
            compare: ComparePane::default(),
            review: Review::default(),
            picker: None,
            query: String::new(),
            wanted_field: None,
            focused: None,
            may_close: false,
        };
        editor.commands.hides_compare = editor.options.recording().is_some();
        // Edits that were never saved to an empty folder were made to the default game's files.
        if has_lost_edits_in_empty_folder {
            editor.use_nodes(None);
        }
        editor.recall();
        if let Some(name) = file {
            editor.session.open(&name);
        }
        Ok(editor)
    }

    /// Shows the editor in all the room that is left in `ui`. Call it on every frame.
    ///
    /// If the window is asked to close while edits are unsaved, the editor holds it open and asks.
    pub fn ui(&mut self, ui: &mut Ui) {
        let ctx = ui.ctx().clone();
        // Menus and tooltips take the context's style, which is only borrowed from a host app.
        let host_style = ctx.global_style();
        theme::set(self.theme.theme(&ctx));
        let style = Arc::new(theme::style());
        ctx.set_global_style(Arc::clone(&style));
        self.guard_close(&ctx);
        self.read_keys(&ctx);
        self.before_panels(&ctx);
        compare::offer_ranges(&ctx, self.live.as_ref().and_then(Live::runnable).is_some());
        ui.scope_builder(
            egui::UiBuilder::new().id_salt(("sortie editor", &self.options.path)).style(style),
            |ui| {
                bidi::scope(ui, |ui| {
                    self.panels_ui(ui);
                    self.picker_ui(ui);
                    self.dialog_ui(ui);
                });
            },
        );
        self.run_commands(&ctx);
        self.focus_wanted_expression(&ctx);
        self.trade_with_game();
        self.after_panels(&ctx);
        self.keep_drawers_up(&ctx);
        // A panel may have sent the game a request, and the answer brings no repaint of its own.
        if self.live.as_ref().is_some_and(Live::is_waiting) {
            ctx.request_repaint();
        }
        ctx.set_global_style(host_style);
    }

    /// Every file's text as it is now, with any unsaved edits.
    pub fn sources(&self) -> &Sources {
        self.session.project.sources()
    }

    /// True if closing now would lose edits.
    pub fn has_unsaved_edits(&self) -> bool {
        !self.session.project.unsaved().is_empty()
    }

    pub(crate) fn title(&self) -> String {
        match self.session.tab() {
            "" => "Sortie".into(),
            tab => format!("{}{tab} - Sortie", if self.has_unsaved_edits() { "*" } else { "" }),
        }
    }

    /// True if the window was about to close, and now asks about unsaved edits instead.
    pub(crate) fn guard_close(&mut self, ctx: &Context) -> bool {
        let must_ask = ctx.input(|input| input.viewport().close_requested())
            && (self.has_unsaved_edits() || field::has_typing(ctx))
            && !self.may_close;
        if must_ask {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            self.picker = None;
            self.commands.ask(Command::Quit);
        }
        must_ask
    }

    /// True while a file's conflict is asked about. The question waits for typing to end, or for a save.
    fn asks_of_conflict(&self, ctx: &Context) -> bool {
        self.session.project.conflicts().next().is_some() && !ctx.text_edit_focused()
    }

    fn read_keys(&mut self, ctx: &Context) {
        if ctx.input(|input| input.pointer.any_pressed()) {
            self.session.project.end_gesture();
        }
        let has_prompt = matches!(
            self.dialog,
            Some(Dialog::Name(..) | Dialog::Folder(..) | Dialog::Export(_) | Dialog::EmptyFolder(_))
        );
        self.commands.hand_over_keys(ctx, has_prompt || self.picker.is_some() || self.wanted_field.is_some());
        let is_asking = self.picker.is_some() || self.dialog.is_some() || self.asks_of_conflict(ctx);
        if !(is_asking || egui::Popup::is_any_open(ctx) || egui::DragAndDrop::has_any_payload(ctx)) {
            // Escape has taken the focus from a field by now, and must not also reach the canvas.
            let focus = match ctx.memory(egui::Memory::focused).or(self.focused) {
                None => Focus::Canvas,
                id if id == self.source.id => Focus::SourcePane,
                _ => Focus::Field,
            };
            self.commands.read_keys(ctx, focus);
        }
        // Commands run after the panels, and must find what has been typed in the files by then.
        if !self.commands.asked.is_empty() {
            field::apply_typing(ctx);
        }
    }

    /// Has the inspector focus an expression that an edit has just made.
    fn focus_wanted_expression(&mut self, ctx: &Context) {
        if let Some(keys) = self.session.wanted_expression.take() {
            (self.panes.sidebar, self.wanted_field) =
                (Sidebar::Inspector, Some(FocusField::Expression(keys)));
            self.commands.expect_field();
            ctx.request_repaint();
        }
    }

    fn picker_ui(&mut self, ui: &Ui) {
        let Some(picker) = &mut self.picker else { return };
        let is_open = picker.ui(ui, &mut self.session);
        if picker.purpose == Purpose::Find {
            self.query.clone_from(&picker.query);
        }
        if !is_open {
            self.picker = None;
            ui.memory_mut(egui::Memory::stop_text_input);
        }
    }
}
