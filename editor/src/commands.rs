//! Everything that a menu or a key can ask for, with its name and shortcut.

use egui::{Button, Context, Event, Key, KeyboardShortcut, Modifiers, Response, Ui};

use crate::canvas::Step;
use crate::project::Direction;
use crate::session::Session;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    NewTree,
    GoToFile,
    OpenFolder,
    Save,
    SaveElsewhere,
    RenameFile,
    DeleteFile,
    CloseTab,
    Quit,
    Travel(Direction),
    Cut,
    Copy,
    Paste,
    Duplicate,
    Delete,
    Find,
    FindNext,
    Add,
    Wrap,
    Unwrap,
    ChangeType,
    Name,
    Comment,
    ToggleEnabled,
    Extract,
    OpenSubtree,
    Move(Step),
    Select(Step),
    SelectNothing,
    Fold,
    FoldAll,
    UnfoldAll,
    ResetFolds,
    Fit,
    ZoomIn,
    ZoomOut,
    Source,
    Problems,
    Battle,
}

/// Commands in groups, with a rule between.
pub(crate) type Menu = &'static [&'static [Command]];

use Command::*;

impl Command {
    pub(crate) const ON_NODES: Menu = &[
        &[Add, Wrap, Unwrap, ChangeType, Extract],
        &[Cut, Copy, Paste, Duplicate, Delete],
        &[Name, Comment, ToggleEnabled, OpenSubtree],
    ];

    pub(crate) const MENUS: [(&str, Menu); 4] = [
        (
            "File",
            &[
                &[NewTree, GoToFile, OpenFolder],
                &[Save, SaveElsewhere],
                &[RenameFile, DeleteFile],
                &[CloseTab, Quit],
            ],
        ),
        (
            "Edit",
            &[
                &[Travel(Direction::Undo), Travel(Direction::Redo)],
                &[Cut, Copy, Paste, Duplicate, Delete],
                &[Find, FindNext],
            ],
        ),
        (
            "Node",
            &[
                &[Add, Wrap, Unwrap, ChangeType, Extract],
                &[Name, Comment, ToggleEnabled, OpenSubtree],
                &[Move(Step::Up), Move(Step::Down), Move(Step::Left), Move(Step::Right)],
            ],
        ),
        (
            "View",
            &[&[Fit, ZoomIn, ZoomOut], &[Fold, FoldAll, UnfoldAll, ResetFolds], &[Source, Problems, Battle]],
        ),
    ];

    const IN_NO_MENU: [Self; 5] =
        [Select(Step::Up), Select(Step::Down), Select(Step::Left), Select(Step::Right), SelectNothing];

    /// Its name, and its keys with the usual one first.
    fn entry(self) -> (&'static str, Vec<KeyboardShortcut>) {
        let plain = |key| KeyboardShortcut::new(Modifiers::NONE, key);
        let command = |key| KeyboardShortcut::new(Modifiers::COMMAND, key);
        let shifted = |key| KeyboardShortcut::new(Modifiers::COMMAND | Modifiers::SHIFT, key);
        let arrow = |step| match step {
            Step::Up => ("Move up", Key::ArrowUp),
            Step::Down => ("Move down", Key::ArrowDown),
            Step::Left => ("Move out of parent", Key::ArrowLeft),
            Step::Right => ("Move into previous", Key::ArrowRight),
        };
        match self {
            NewTree => ("New tree…", vec![command(Key::N)]),
            GoToFile => ("Go to file…", vec![command(Key::P)]),
            OpenFolder => ("Open folder…", vec![command(Key::O)]),
            Save => ("Save", vec![command(Key::S)]),
            SaveElsewhere => ("Save to a folder…", vec![shifted(Key::S)]),
            RenameFile => ("Rename file…", vec![]),
            DeleteFile => ("Delete file", vec![]),
            CloseTab => ("Close tab", vec![command(Key::W)]),
            Quit => ("Quit", vec![command(Key::Q)]),
            Travel(Direction::Undo) => ("Undo", vec![command(Key::Z)]),
            Travel(Direction::Redo) => ("Redo", vec![shifted(Key::Z), command(Key::Y)]),
            Cut => ("Cut", vec![command(Key::X)]),
            Copy => ("Copy", vec![command(Key::C)]),
            Paste => ("Paste", vec![command(Key::V)]),
            Duplicate => ("Duplicate", vec![command(Key::D)]),
            Delete => ("Delete", vec![plain(Key::Delete), plain(Key::Backspace)]),
            Find => ("Find…", vec![command(Key::F)]),
            FindNext => ("Find next", vec![plain(Key::F3), command(Key::G)]),
            Add => ("Add node…", vec![plain(Key::A), plain(Key::Insert)]),
            Wrap => ("Wrap in…", vec![plain(Key::W)]),
            Unwrap => ("Unwrap", vec![plain(Key::U)]),
            ChangeType => ("Change type…", vec![plain(Key::T)]),
            Name => ("Give a name", vec![plain(Key::F2)]),
            Comment => ("Write a comment", vec![plain(Key::C)]),
            ToggleEnabled => ("Disable or enable", vec![plain(Key::E)]),
            Extract => ("Extract to subtree…", vec![plain(Key::X)]),
            OpenSubtree => ("Open subtree", vec![plain(Key::Enter)]),
            Move(step) => (
                arrow(step).0,
                vec![KeyboardShortcut::new(Modifiers::ALT, arrow(step).1), command(arrow(step).1)],
            ),
            Select(step) => ("Select", vec![plain(arrow(step).1)]),
            SelectNothing => ("Select nothing", vec![plain(Key::Escape)]),
            Fold => ("Fold or unfold", vec![plain(Key::H)]),
            FoldAll => ("Fold all", vec![]),
            UnfoldAll => ("Unfold all", vec![]),
            ResetFolds => ("Reset folds", vec![]),
            Fit => ("Fit to view", vec![plain(Key::F)]),
            ZoomIn => ("Zoom in", vec![plain(Key::Plus), plain(Key::Equals)]),
            ZoomOut => ("Zoom out", vec![plain(Key::Minus)]),
            Source => ("Source pane", vec![command(Key::E)]),
            Problems => ("Problem list", vec![shifted(Key::M)]),
            Battle => ("Battle pane", vec![command(Key::B)]),
        }
    }

    pub(crate) fn is_possible(self, session: &Session) -> bool {
        let node = session.node().map(|(_, node)| node);
        match self {
            Travel(direction) => session.project.next_step(direction, session.tab()).is_some(),
            RenameFile | DeleteFile => {
                session.project.sources().get(session.tab()).is_some_and(sortie::Source::is_readable)
            }
            CloseTab => !session.tabs().is_empty(),
            Add | Paste => session.tree().is_some(),
            Unwrap => node.is_some_and(|node| node.child_count() > 0),
            OpenSubtree => node.and_then(|node| session.project.sources().get(node.called_tree()?)).is_some(),
            Cut | Copy | Duplicate | Delete | Wrap | ChangeType | Name | Comment | ToggleEnabled
            | Extract | Move(_) | Fold => node.is_some(),
            _ => true,
        }
    }

    fn works_while_typing(self) -> bool {
        matches!(
            self,
            NewTree
                | GoToFile
                | OpenFolder
                | Save
                | SaveElsewhere
                | Quit
                | Find
                | FindNext
                | Source
                | Problems
                | Battle
        )
    }

    /// Such as "Add node (A)", for a tooltip.
    pub(crate) fn hint(self, ctx: &Context) -> String {
        let (name, keys) = self.entry();
        let name = name.trim_end_matches('…');
        keys.first().map_or(name.to_owned(), |keys| format!("{name} ({})", ctx.format_shortcut(keys)))
    }
}

/// Who has the keyboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Focus {
    Canvas,
    /// Its undo is the document's.
    SourcePane,
    Field,
}

/// What has been asked for during this frame. It is done once every panel has been shown.
#[derive(Default)]
pub(crate) struct Commands {
    pub(crate) asked: Vec<Command>,
    pub(crate) pasted: Option<String>,
    /// Typed so soon after a key that opens a picker that it came in the same frame.
    pub(crate) typed_ahead: String,
}

impl Commands {
    pub(crate) fn ask(&mut self, command: Command) {
        self.asked.push(command);
    }

    pub(crate) fn ask_if_clicked(&mut self, response: Response, command: Command) {
        if response.clicked() {
            self.ask(command);
        }
    }

    /// Takes our shortcuts out of this frame's input.
    pub(crate) fn read_keys(&mut self, ctx: &Context, focus: Focus) {
        let is_heard = |command: &Command| {
            focus == Focus::Canvas
                || command.works_while_typing()
                || (focus == Focus::SourcePane && matches!(command, Travel(_)))
        };
        let command_for = |key: Key, held: Modifiers| {
            let all = Command::MENUS
                .into_iter()
                .flat_map(|(_, menu)| menu)
                .copied()
                .flatten()
                .copied()
                .chain(Command::IN_NO_MENU);
            // On many keyboards, + needs Shift.
            let held = Modifiers { shift: held.shift && key != Key::Plus, ..held };
            all.filter(is_heard).find(|command| {
                command
                    .entry()
                    .1
                    .iter()
                    .any(|keys| keys.logical_key == key && held.matches_exact(keys.modifiers))
            })
        };
        let mut typed: Option<String> = None;
        ctx.input_mut(|input| {
            input.events.retain(|event| {
                let command = match (event, &mut typed) {
                    (Event::Text(text), Some(typed)) => {
                        typed.push_str(text);
                        return false;
                    }
                    (Event::Key { key, pressed: true, modifiers, .. }, None) => command_for(*key, *modifiers),
                    (Event::Cut, _) if focus == Focus::Canvas => Some(Cut),
                    (Event::Copy, _) if focus == Focus::Canvas => Some(Copy),
                    (Event::Paste(text), _) if focus == Focus::Canvas => {
                        self.pasted = Some(text.clone());
                        return false;
                    }
                    _ => None,
                };
                if matches!(command, Some(Add | Wrap | ChangeType)) {
                    typed = Some(String::new());
                }
                self.asked.extend(command);
                command.is_none()
            });
        });
        // The first letter is the shortcut's own.
        self.typed_ahead = typed.unwrap_or_default().chars().skip(1).collect();
    }

    pub(crate) fn menu(&mut self, ui: &mut Ui, session: &Session, menu: &[&[Command]]) {
        for (index, group) in menu.iter().enumerate() {
            if index > 0 {
                ui.separator();
            }
            for &command in *group {
                let (name, keys) = command.entry();
                let name = match command {
                    Travel(direction) => session
                        .project
                        .next_step(direction, session.tab())
                        .map(|step| format!("{name} {}", step.label)),
                    _ => None,
                }
                .unwrap_or(name.to_owned());
                let keys = keys.first().map(|keys| ui.ctx().format_shortcut(keys)).unwrap_or_default();
                let button =
                    ui.add_enabled(command.is_possible(session), Button::new(&name).shortcut_text(keys));
                self.ask_if_clicked(button.accessible_name(name), command);
            }
        }
    }
}
