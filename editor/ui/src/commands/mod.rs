//! Everything that a menu or a key can ask for, with its name and shortcut.

mod queue;

use egui::{Context, Key, KeyboardShortcut, Modifiers};

pub(crate) use self::queue::{Commands, Focus};
use crate::project::Direction;
use crate::session::Session;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    NewGame,
    TryIt,
    CopyRust,
    NewTree,
    NewScenario,
    NewTests,
    DuplicateFile,
    Appearance,
    Shortcuts,
    Manual,
    Export,
    Outline,
    Changes,
    GoToFile,
    OpenFolder,
    Save,
    SaveElsewhere,
    RenameFile,
    DeleteFile,
    CloseTab,
    Quit,
    History(Direction),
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
    Move(Arrow),
    Select(Arrow),
    SelectNothing,
    Fold,
    FoldAll,
    UnfoldAll,
    ResetFolds,
    Fit,
    ZoomIn,
    ZoomOut,
    Follow,
    Source,
    Problems,
    LivePane,
    Tests,
    MakeTest,
    Compare,
}

/// The direction of an arrow key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arrow {
    Up,
    Down,
    Left,
    Right,
}

/// Groups of commands, which a menu shows with separators between them.
pub(crate) type Menu = &'static [&'static [Command]];

use Command::*;

impl Command {
    pub(crate) const ON_NODES: Menu = &[
        &[Add, Wrap, Unwrap, ChangeType, Extract],
        &[Cut, Copy, Paste, Duplicate, Delete],
        &[Name, Comment, ToggleEnabled, OpenSubtree],
    ];

    pub(crate) const MENUS: [(&str, Menu); 5] = [
        (
            "File",
            &[
                &[NewTree, NewScenario, NewTests],
                &[GoToFile, OpenFolder, NewGame],
                &[Save, SaveElsewhere, Export],
                &[DuplicateFile, RenameFile, DeleteFile],
                &[CloseTab, Quit],
            ],
        ),
        (
            "Edit",
            &[
                &[History(Direction::Undo), History(Direction::Redo)],
                &[Cut, Copy, Paste, Duplicate, Delete],
                &[Find, FindNext],
                &[CopyRust],
            ],
        ),
        (
            "Node",
            &[
                &[Add, Wrap, Unwrap, ChangeType, Extract],
                &[Name, Comment, ToggleEnabled, OpenSubtree],
                &[Move(Arrow::Up), Move(Arrow::Down), Move(Arrow::Left), Move(Arrow::Right)],
            ],
        ),
        (
            "View",
            &[
                &[Fit, ZoomIn, ZoomOut, Follow],
                &[Fold, FoldAll, UnfoldAll, ResetFolds],
                &[Outline, Source, Problems, Changes, LivePane],
                &[TryIt, Tests, MakeTest, Compare],
                &[Appearance],
            ],
        ),
        ("Help", &[&[Manual, Shortcuts]]),
    ];

    pub(crate) const IN_NO_MENU: [Self; 5] =
        [Select(Arrow::Up), Select(Arrow::Down), Select(Arrow::Left), Select(Arrow::Right), SelectNothing];

    /// Returns the command's name and its shortcuts, with the usual shortcut first.
    pub(crate) fn entry(self) -> (&'static str, Vec<KeyboardShortcut>) {
        let plain = |key| KeyboardShortcut::new(Modifiers::NONE, key);
        let command = |key| KeyboardShortcut::new(Modifiers::COMMAND, key);
        let shifted = |key| KeyboardShortcut::new(Modifiers::COMMAND | Modifiers::SHIFT, key);
        let arrow_entry = |arrow| match arrow {
            Arrow::Up => ("Move up", Key::ArrowUp),
            Arrow::Down => ("Move down", Key::ArrowDown),
            Arrow::Left => ("Move out of parent", Key::ArrowLeft),
            Arrow::Right => ("Move into previous", Key::ArrowRight),
        };
        match self {
            NewTree => ("New tree…", vec![command(Key::N)]),
            NewScenario => ("New scenario…", vec![]),
            NewGame => ("New game…", vec![]),
            TryIt => ("Try this tree by hand", vec![command(Key::R)]),
            CopyRust => ("Copy Rust code for the sketches", vec![]),
            NewTests => ("New tests…", vec![]),
            DuplicateFile => ("Duplicate file…", vec![]),
            Appearance => ("Appearance…", vec![]),
            Shortcuts => ("Shortcuts…", vec![plain(Key::F1)]),
            Manual => ("Manual…", vec![]),
            Export => ("Export a picture…", vec![shifted(Key::E)]),
            Outline => ("Outline", vec![plain(Key::O)]),
            Changes => ("What changed", vec![plain(Key::D)]),
            GoToFile => ("Go to file…", vec![command(Key::P)]),
            OpenFolder => ("Open folder…", vec![command(Key::O)]),
            Save => ("Save", vec![command(Key::S)]),
            SaveElsewhere => ("Save to a folder…", vec![shifted(Key::S)]),
            RenameFile => ("Rename file…", vec![]),
            DeleteFile => ("Delete file", vec![]),
            CloseTab => ("Close tab", vec![command(Key::W)]),
            Quit => ("Quit", vec![command(Key::Q)]),
            History(Direction::Undo) => ("Undo", vec![command(Key::Z)]),
            History(Direction::Redo) => ("Redo", vec![shifted(Key::Z), command(Key::Y)]),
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
            Move(arrow) => (
                arrow_entry(arrow).0,
                vec![
                    KeyboardShortcut::new(Modifiers::ALT, arrow_entry(arrow).1),
                    command(arrow_entry(arrow).1),
                ],
            ),
            Select(arrow) => ("Select", vec![plain(arrow_entry(arrow).1)]),
            SelectNothing => ("Select nothing", vec![plain(Key::Escape)]),
            Fold => ("Fold or unfold", vec![plain(Key::H)]),
            FoldAll => ("Fold all", vec![]),
            UnfoldAll => ("Unfold all", vec![]),
            ResetFolds => ("Reset folds", vec![]),
            Fit => ("Fit to view", vec![plain(Key::F)]),
            ZoomIn => ("Zoom in", vec![plain(Key::Plus), plain(Key::Equals)]),
            ZoomOut => ("Zoom out", vec![plain(Key::Minus)]),
            Follow => ("Follow the running node", vec![plain(Key::L)]),
            Source => ("Source pane", vec![command(Key::E)]),
            Problems => ("Problem list", vec![shifted(Key::M)]),
            Tests => ("Tree tests", vec![command(Key::T)]),
            MakeTest => ("Make a test from this moment", vec![shifted(Key::T)]),
            Compare => ("Compare edits", vec![shifted(Key::B)]),
            LivePane => ("Game pane", vec![command(Key::B)]),
        }
    }

    pub(crate) fn is_possible(self, session: &Session) -> bool {
        let node = session.node().map(|(_, node)| node);
        match self {
            History(direction) => session.project.next_step(direction, session.tab()).is_some(),
            RenameFile | DeleteFile => {
                session.project.sources().get(session.tab()).is_some_and(sortie::Source::is_readable)
            }
            NewScenario => session.project.takes_scenarios(),
            NewTests => session.project.sources().trees().next().is_some(),
            // A folder has one manifest.
            DuplicateFile => (session.project.sources().get(session.tab()))
                .is_some_and(|file| file.is_readable() && file.kind() != Some("Manifest")),
            Export | TryIt => session.project.tree_to_show(session.tab()).is_some(),
            CopyRust => !session.project.manifest().vocabulary().sketches().is_empty(),
            CloseTab => !session.tabs().is_empty(),
            Add | Paste => session.tree().is_some(),
            Unwrap => node.is_some_and(|node| node.child_count() > 0),
            OpenSubtree => node.and_then(|node| session.project.sources().get(node.called_tree()?)).is_some(),
            Cut | Copy | Duplicate | Delete | Wrap | ChangeType | Name | Comment | ToggleEnabled
            | Extract | Move(_) | Fold => node.is_some(),
            _ => true,
        }
    }

    /// Returns true if the command opens a field, which should receive whatever is typed next.
    pub(crate) fn opens_field(self) -> bool {
        matches!(
            self,
            NewTree
                | NewGame
                | NewScenario
                | NewTests
                | DuplicateFile
                | GoToFile
                | OpenFolder
                | SaveElsewhere
                | Export
                | RenameFile
                | Find
                | Add
                | Wrap
                | ChangeType
                | Name
                | Comment
                | Extract
        )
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
                | LivePane
                | TryIt
        )
    }

    /// Returns the text for a tooltip, such as "Add node (A)".
    pub(crate) fn hint(self, ctx: &Context) -> String {
        let (name, keys) = self.entry();
        let name = name.trim_end_matches('…');
        keys.first().map_or(name.to_owned(), |keys| format!("{name} ({})", ctx.format_shortcut(keys)))
    }
}
