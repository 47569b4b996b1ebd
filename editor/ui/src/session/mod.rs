//! The open tabs and the selection, with a method for each editing gesture. There is no UI here.
//!
//! A gesture edits a draft of the text and commits the result to the [`Project`] as one undo step. If it is
//! refused, the files stay unchanged and the user is told why. The session cannot scroll anything itself, so
//! it sets the `reveal_` fields, which the canvas and the source pane clear when they next draw.

mod clipboard;
mod files;
mod fixes;
mod make_test;
mod new_files;
mod nodes;
#[cfg(test)]
mod property_tests;
#[cfg(test)]
mod refactoring_tests;
mod reverting;
mod sketches;

use std::ops::Range;

use sortie::{Manifest, Sources};
use sortie_ide::edit::{Draft, Edited, Key, Refusal, Rewrites};
use sortie_language::syntax::quote;
use sortie_language::view::{Node, NodePath, Tree};

use crate::project::{Direction, Project, Selection, UndoStep};

/// A line for the status bar.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Notice {
    Done(String),
    Refused(String),
}

pub(crate) struct Session {
    pub(crate) project: Project,
    tabs: Vec<String>,
    /// The name of the file in the open tab, or an empty string if no tab is open.
    tab: String,
    /// The selection, which is in the tab's tree or in a subtree unfolded there.
    selection: Selection,
    pub(crate) notice: Option<Notice>,
    /// True until the canvas has brought the selection into view.
    pub(crate) reveal_on_canvas: bool,
    /// True if the selection came from outside the canvas, so the canvas must also zoom in enough to read it.
    pub(crate) has_jumped: bool,
    /// True if the canvas keeps the selected agent's running node in view.
    pub(crate) follows_running: bool,
    /// The selection that Find last made, and the byte offset of its match.
    pub(crate) found: Option<(Selection, usize)>,
    /// The expression in the selected node that the inspector has yet to give the keyboard to.
    pub(crate) wanted_expression: Option<Vec<Key>>,
    copied: Option<clipboard::Copied>,
    fixes: fixes::FixCache,
    /// What the source pane has yet to bring into view.
    pub(crate) reveal_in_source: Option<Reveal>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Reveal {
    Selection,
    /// A byte range, which the pane also selects.
    Bytes(Range<usize>),
}

impl Session {
    pub(crate) fn new(project: Project) -> Self {
        Self {
            project,
            tabs: Vec::new(),
            tab: String::new(),
            selection: Selection::default(),
            notice: None,
            reveal_on_canvas: false,
            has_jumped: false,
            follows_running: false,
            found: None,
            wanted_expression: None,
            copied: None,
            fixes: Default::default(),
            reveal_in_source: None,
        }
    }

    pub(crate) fn tabs(&self) -> &[String] {
        &self.tabs
    }

    pub(crate) fn tab(&self) -> &str {
        &self.tab
    }

    pub(crate) fn selection(&self) -> &Selection {
        &self.selection
    }

    /// Returns the tree that the selection is in, if it parses.
    pub(crate) fn tree(&self) -> Option<Tree<'_>> {
        self.project.tree(&self.selection.tree)
    }

    /// Returns the node that was selected last, with its path.
    pub(crate) fn node(&self) -> Option<(&NodePath, Node<'_>)> {
        let path = self.selection.paths.last()?;
        Some((path, self.tree()?.node(path)?))
    }

    pub(crate) fn open(&mut self, name: &str) {
        if !self.tabs.iter().any(|tab| tab == name) {
            self.tabs.push(name.to_owned());
        }
        if self.tab != name {
            name.clone_into(&mut self.tab);
            self.select(Selection::new(name, Vec::new()));
        }
    }

    /// Opens `tree`. If its root only calls another tree, also opens that tree, and so on down to the real
    /// nodes.
    pub(crate) fn open_body_of(&mut self, tree: &str) {
        let called = |name: &&str| {
            self.project
                .tree(name)?
                .node(&[0])?
                .called_tree()
                .filter(|called| self.project.tree(called).is_some())
        };
        // The limit guards against a cycle of calls.
        let chain: Vec<String> =
            std::iter::successors(Some(tree), called).take(8).map(str::to_owned).collect();
        chain.iter().for_each(|name| self.open(name));
    }

    pub(crate) fn close_tab(&mut self) {
        self.close(&self.tab.clone());
    }

    pub(crate) fn close(&mut self, name: &str) {
        let Some(index) = self.tabs.iter().position(|tab| tab == name) else { return };
        self.tabs.remove(index);
        if self.tab == name {
            self.tab = self.tabs.get(index.saturating_sub(1)).cloned().unwrap_or_default();
            self.selection = Selection::new(&self.tab, Vec::new());
        }
    }

    /// Selects nodes and moves the canvas to them. Use [`select_in_view`](Self::select_in_view) to leave the
    /// canvas still.
    pub(crate) fn select(&mut self, selection: Selection) {
        self.select_in_view(selection);
        (self.reveal_on_canvas, self.has_jumped) = (true, true);
    }

    /// Selects without moving the canvas.
    pub(crate) fn select_in_view(&mut self, selection: Selection) {
        self.selection = selection;
        self.reveal_in_source = Some(Reveal::Selection);
    }

    pub(crate) fn select_nothing(&mut self) {
        self.selection = Selection::new(&self.tab, Vec::new());
    }

    /// Selects the node at a byte of the selected file, as the cursor in the source pane does.
    pub(crate) fn select_at(&mut self, offset: usize) {
        let Some(path) = self.tree().map(|tree| tree.path_at(offset)) else { return };
        let paths = if path.is_empty() { Vec::new() } else { vec![path] };
        if paths != self.selection.paths {
            (self.reveal_on_canvas, self.has_jumped) = (true, true);
        }
        self.selection.paths = paths;
    }

    /// Opens a file at a node.
    pub(crate) fn show(&mut self, tree: &str, path: NodePath) {
        self.open(tree);
        self.select(Selection::new(tree, vec![path]));
    }

    /// Opens a file at a byte range, such as a problem's span.
    pub(crate) fn show_bytes(&mut self, name: &str, bytes: Range<usize>) {
        self.open(name);
        self.select_nothing();
        self.select_at(bytes.start);
        self.reveal_in_source = Some(Reveal::Bytes(bytes));
    }

    /// Returns the outcome's value, or shows its refusal in the status bar and returns `None`.
    pub(crate) fn report<T>(&mut self, outcome: Edited<T>) -> Option<T> {
        outcome.map_err(|Refusal(reason)| self.notice = Some(Notice::Refused(reason))).ok()
    }

    fn commit(&mut self, label: &str, gesture: Option<u64>, rewrites: Rewrites, after: Selection) {
        let selection = [self.selection.clone(), after.clone()];
        self.project.commit(
            UndoStep { label: label.to_owned(), tab: self.tab.clone(), gesture, selection },
            rewrites,
        );
        self.notice = None;
        self.selection = after;
    }

    /// Makes one undoable edit to the selected tree. `edit` is given the selected paths, and returns
    /// those to select afterwards.
    pub(crate) fn edit(
        &mut self,
        label: &str,
        gesture: Option<u64>,
        edit: impl FnOnce(&mut Draft, &[NodePath]) -> Edited<Vec<NodePath>>,
    ) {
        let name = self.selection.tree.clone();
        let edited = self
            .project
            .draft(&name)
            .and_then(|mut draft| Ok((edit(&mut draft, &self.selection.paths)?, draft.finish())));
        if let Some((paths, source)) = self.report(edited) {
            self.commit(label, gesture, vec![(name.clone(), Some(source))], Selection { tree: name, paths });
            self.reveal_on_canvas = true;
            self.reveal_in_source = Some(Reveal::Selection);
        }
    }

    /// Replaces the text of any file, in a step that the open tab can undo. `file` has its resolved name.
    pub(crate) fn rewrite(&mut self, label: &str, file: &sortie::Source) {
        let Some(old) = self.project.file_behind(file.name()) else { return };
        let (name, new) = (old.name().to_owned(), old.with_text(file.text().to_owned()));
        self.commit(label, None, vec![(name.clone(), Some(new))], self.selection.clone());
        self.notice = Some(Notice::Done(format!("Changed {name}.ron to {label}")));
    }

    /// Replaces the selected file's text with what has been typed.
    pub(crate) fn type_text(&mut self, text: String, gesture: u64) {
        let name = self.selection.tree.clone();
        let Some(source) = self.project.sources().get(&name).filter(|source| source.is_readable()) else {
            return;
        };
        let typed = source.with_text(text);
        if typed.is_readable() {
            self.commit("typing", Some(gesture), vec![(name, Some(typed))], self.selection.clone());
        } else {
            self.notice = Some(Notice::Refused("That would make the file too large to read.".into()));
        }
    }

    pub(crate) fn undo_or_redo(&mut self, direction: Direction) {
        let outcome = self.project.undo_or_redo(direction, &self.tab);
        let Some(selection) = self.report(outcome) else { return };
        self.notice = None;
        let exists = |name: &str| self.project.sources().get(name).is_some();
        if !exists(&selection.tree) {
            return self.select_nothing();
        }
        if !exists(&self.tab) {
            self.retitle_tab(&selection.tree);
        }
        if selection.tree == self.tab || self.project.tree_to_show(&self.tab).is_some() {
            self.select_in_view(selection);
            self.reveal_on_canvas = true;
        }
    }

    /// Points the open tab at another file, as after a rename.
    fn retitle_tab(&mut self, name: &str) {
        self.tabs.retain(|tab| tab != name);
        self.tabs.iter_mut().filter(|tab| **tab == self.tab).for_each(|tab| name.clone_into(tab));
        name.clone_into(&mut self.tab);
    }

    /// Reloads files that changed outside the editor. Clears the selection if its path now leads to another
    /// type of node.
    pub(crate) fn reread(&mut self, reported: &Sources) {
        let before = self.node().map(|(_, node)| node.type_name().to_owned());
        let names = self.project.reread(reported);
        let project = &self.project;
        let news = ["Changed on disk", "Deleted on disk", "Deleted on disk, so the built-in one now runs"];
        let news_of = |name: &str| match (project.on_disk().get(name), project.sources().get(name)) {
            (Some(_), _) => news[0],
            (None, None) => news[1],
            (None, Some(_)) => news[2],
        };
        let parts = news.into_iter().filter_map(|words| {
            let files = Vec::from_iter(names.iter().filter(|name| news_of(name) == words));
            (!files.is_empty()).then(|| format!("{words}: {}", file_list(files)))
        });
        if !names.is_empty() {
            self.notice = Some(Notice::Done(Vec::from_iter(parts).join(". ")));
        }
        if self.node().map(|(_, node)| node.type_name()) != before.as_deref() {
            self.selection.paths.clear();
        }
    }

    /// Takes the nodes and trees that a game has sent, and opens a tree if no tab is open.
    pub(crate) fn take_game(&mut self, manifest: Manifest, trees: Sources) {
        self.project.replace_built_in(manifest, trees);
        if self.tabs.is_empty() {
            self.open_first(None);
        }
    }

    /// Opens the first tree that `scenario` names, or else the tree that reaches the most trees through
    /// calls. Prefers the user's own trees.
    pub(crate) fn open_first(&mut self, scenario: Option<&str>) {
        let (project, own) = (&self.project, self.project.on_disk());
        let trees = if own.trees().next().is_some() { own } else { project.sources() }.trees();
        let calls = project.calls();
        let trees = trees.filter(|tree| project.inner_folder_of(tree.name()).is_none());
        let reach = |name| std::cmp::Reverse(calls.called_from([name]).len());
        let scenario = scenario.and_then(|name| project.resolved().get(name));
        let named_at = |name| scenario.and_then(|file| file.text().find(&quote(name))).unwrap_or(usize::MAX);
        let first = trees.min_by_key(|tree| (named_at(tree.name()), reach(tree.name())));
        if let Some(name) = first.map(|tree| tree.name().to_owned()) {
            self.open_body_of(&name);
        }
    }
}

/// Formats file names for a message, such as "drone.ron, land.ron".
pub(crate) fn file_list(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const MOST: usize = 5;
    let names: Vec<String> = names.into_iter().map(|name| format!("{}.ron", name.as_ref())).collect();
    match names.split_at_checked(MOST) {
        Some((first, rest)) if !rest.is_empty() => format!("{} and {} more", first.join(", "), rest.len()),
        _ => names.join(", "),
    }
}
