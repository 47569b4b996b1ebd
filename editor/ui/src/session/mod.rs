//! What the user has open and selected, and each gesture as a method. There is no UI here.

mod clipboard;
mod files;
mod fixes;
mod keeping;
#[cfg(test)]
mod meaning;
mod new_files;
mod nodes;
#[cfg(test)]
mod property;

use std::ops::Range;

use sortie::{Manifest, Sources};
use sortie_ide::edit::{Draft, Edited, Refusal, Rewrites};
use sortie_language::view::{Node, NodePath, Tree};

use crate::project::{Direction, Project, Selection, Step};

/// A line for the status bar.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Notice {
    Done(String),
    Refused(String),
}

pub(crate) struct Session {
    pub(crate) project: Project,
    tabs: Vec<String>,
    /// The file on the canvas. It is empty if there is none.
    tab: String,
    /// In the tab's tree, or in a subtree that is unfolded there.
    selection: Selection,
    pub(crate) notice: Option<Notice>,
    /// The canvas has yet to bring the selection into view.
    pub(crate) reveal_on_canvas: bool,
    /// The selection has come from elsewhere than the canvas, which must also make it readable.
    pub(crate) has_jumped: bool,
    /// The canvas keeps the selected agent's running node in view.
    pub(crate) follows_running: bool,
    /// What Find last selected, and the byte that it found there.
    pub(crate) found: Option<(Selection, usize)>,
    copied: Option<clipboard::Copied>,
    fixes: fixes::KnownFixes,
    /// What the source pane has yet to bring into view.
    pub(crate) reveal_in_source: Option<Reveal>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Reveal {
    Selection,
    /// These bytes, with the cursor on them.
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

    /// The tree that the selection is in, if it parses.
    pub(crate) fn tree(&self) -> Option<Tree<'_>> {
        self.project.tree(&self.selection.tree)
    }

    /// The node that was selected last.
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

    /// Opens `tree`, or if that only calls another with other params, the one that has the nodes.
    pub(crate) fn open_body_of(&mut self, tree: &str) {
        let called = |name: &&str| {
            self.project
                .tree(name)?
                .node(&[0])?
                .called_tree()
                .filter(|called| self.project.tree(called).is_some())
        };
        // The bound ends a cycle of calls.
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

    /// Opens a file at some bytes, such as a problem's.
    pub(crate) fn show_bytes(&mut self, name: &str, bytes: Range<usize>) {
        self.open(name);
        self.select_nothing();
        self.select_at(bytes.start);
        self.reveal_in_source = Some(Reveal::Bytes(bytes));
    }

    /// Puts a refusal in the status bar.
    pub(crate) fn report<T>(&mut self, outcome: Edited<T>) -> Option<T> {
        outcome.map_err(|Refusal(reason)| self.notice = Some(Notice::Refused(reason))).ok()
    }

    fn commit(&mut self, label: &str, gesture: Option<u64>, rewrites: Rewrites, after: Selection) {
        let selection = [self.selection.clone(), after.clone()];
        self.project
            .commit(Step { label: label.to_owned(), tab: self.tab.clone(), gesture, selection }, rewrites);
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

    /// Replaces another file than the selected one, in a step that the open tab can undo.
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

    pub(crate) fn travel(&mut self, direction: Direction) {
        let outcome = self.project.travel(direction, &self.tab);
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

    /// Has the open tab show another file, as after a rename.
    fn retitle_tab(&mut self, name: &str) {
        self.tabs.retain(|tab| tab != name);
        self.tabs.iter_mut().filter(|tab| **tab == self.tab).for_each(|tab| name.clone_into(tab));
        name.clone_into(&mut self.tab);
    }

    /// Takes in files that changed outside.
    pub(crate) fn reread(&mut self, reported: &Sources) {
        let before = self.node().map(|(_, node)| node.type_name().to_owned());
        let names = self.project.reread(reported);
        if !names.is_empty() {
            self.notice = Some(Notice::Done(format!("Changed on disk: {}", file_list(&names))));
        }
        if self.node().map(|(_, node)| node.type_name()) != before.as_deref() {
            self.selection.paths.clear();
        }
    }

    pub(crate) fn take_game(&mut self, manifest: Manifest, trees: Sources) {
        self.project.replace_built_in(manifest, trees);
        if self.tabs.is_empty() {
            self.open_first();
        }
    }

    /// Opens `fighter` or else a tree that no other calls, the user's own if there is one.
    pub(crate) fn open_first(&mut self) {
        let (project, own) = (&self.project, self.project.on_disk());
        let trees = if own.trees().next().is_some() { own } else { project.sources() }.trees();
        let calls = project.calls();
        let trees = trees.filter(|tree| project.inner_folder_of(tree.name()).is_none());
        let reach = |name| std::cmp::Reverse(calls.called_from([name]).len());
        // The stock `escort` calls the most, but `fighter` flies in the battle that is shown beside it.
        let first = trees.min_by_key(|tree| (tree.name() != "fighter", reach(tree.name())));
        if let Some(name) = first.map(|tree| tree.name().to_owned()) {
            self.open_body_of(&name);
        }
    }
}

/// Such as "drone.ron, land.ron".
pub(crate) fn file_list(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const MOST: usize = 5;
    let names: Vec<String> = names.into_iter().map(|name| format!("{}.ron", name.as_ref())).collect();
    match names.split_at_checked(MOST) {
        Some((first, rest)) if !rest.is_empty() => format!("{} and {} more", first.join(", "), rest.len()),
        _ => names.join(", "),
    }
}
