//! Undo and redo. Each tab has its own history, although one step may change several files.
//!
//! An entry stores the whole text of each file that it changed, before and after. All entries share one undo stack
//! and one redo stack, and a tab takes the latest entry that concerns it, which need not be on top. Applying an
//! entry out of order could overwrite later edits to its other files, so it is refused unless each of its files
//! still has the text that the entry expects.

use sortie::{Source, Sources};
use sortie_ide::edit::{Edited, Refusal, Rewrites};
use sortie_language::view::NodePath;

/// The oldest steps are dropped once the stored texts exceed this size.
const BUDGET_BYTES: usize = 256 << 20;

/// The selected nodes of one tree. With no paths, the tree itself is selected.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Selection {
    pub(crate) tree: String,
    pub(crate) paths: Vec<NodePath>,
}

impl Selection {
    pub(crate) fn new(tree: &str, paths: Vec<NodePath>) -> Self {
        Self { tree: tree.to_owned(), paths }
    }
}

/// Describes one undoable edit.
#[derive(Clone, Debug, Default)]
pub(crate) struct UndoStep {
    /// The words that follow "Undo" in the menu.
    pub(crate) label: String,
    /// The tab that the edit was made in. A tab can edit other files through unfolded subtrees.
    pub(crate) tab: String,
    /// Consecutive steps with the same gesture, such as the frames of a drag, are merged.
    pub(crate) gesture: Option<u64>,
    /// The selection before and after the edit.
    pub(crate) selection: [Selection; 2],
}

struct HistoryEntry {
    step: UndoStep,
    /// Each file's name, and its text before and after.
    files: Vec<(String, [Option<Source>; 2])>,
}

impl HistoryEntry {
    fn touches(&self, name: &str) -> bool {
        self.files.iter().any(|(touched, _)| touched == name)
    }

    /// Returns a file whose current text differs from this entry's on `side`, which is 0 for before and 1 for
    /// after.
    fn mismatched_file(&self, side: usize, sources: &Sources) -> Option<&str> {
        self.files
            .iter()
            .find(|(name, texts)| sources.get(name) != texts[side].as_ref())
            .map(|(name, _)| name.as_str())
    }

    fn bytes(&self) -> usize {
        self.files.iter().flat_map(|(_, texts)| texts).flatten().map(|source| source.text().len()).sum()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Undo,
    Redo,
}

impl Direction {
    /// Returns the side of an entry that this direction starts from, and the side that it ends at.
    fn sides(self) -> (usize, usize) {
        if self == Self::Undo { (1, 0) } else { (0, 1) }
    }
}

#[derive(Default)]
pub(super) struct History {
    /// The undo stack and the redo stack, indexed by [`Direction`].
    stacks: [Vec<HistoryEntry>; 2],
    /// True if the last step's gesture may still continue.
    is_gesture_open: bool,
}

impl History {
    /// Records a step. Call this before applying `rewrites` to `sources`.
    pub(super) fn record(&mut self, step: UndoStep, rewrites: &Rewrites, sources: &Sources) {
        // A copy under the same name drops the parsed form, which is many times the size of the text.
        let bare = |source: Option<&Source>| source.map(|source| source.with_name(source.name()));
        let files =
            rewrites.iter().map(|(name, new)| (name.clone(), [bare(sources.get(name)), bare(new.as_ref())]));
        let mut entry = HistoryEntry { step, files: files.collect() };
        let [done, undone] = &mut self.stacks;
        undone.retain(|undone| !rewrites.iter().any(|(name, _)| undone.touches(name)));
        let continues_gesture = |last: &mut HistoryEntry| {
            self.is_gesture_open
                && last.step.gesture.is_some_and(|gesture| Some(gesture) == entry.step.gesture)
                && last.files.iter().map(|(name, _)| name).eq(rewrites.iter().map(|(name, _)| name))
        };
        if let Some(earlier) = done.pop_if(continues_gesture) {
            [entry.step.selection[0], _] = earlier.step.selection;
            for ((_, texts), (_, [before, _])) in entry.files.iter_mut().zip(earlier.files) {
                texts[0] = before;
            }
        }
        self.is_gesture_open = entry.files.iter().any(|(_, [before, after])| before != after);
        done.extend(self.is_gesture_open.then_some(entry));
        let mut bytes = 0;
        let kept = done.iter().rev().take_while(|entry| {
            bytes += entry.bytes();
            bytes <= BUDGET_BYTES
        });
        let forgotten = done.len() - kept.count();
        done.drain(..forgotten);
    }

    pub(super) fn end_gesture(&mut self) {
        self.is_gesture_open = false;
    }

    fn next(&self, direction: Direction, tab: &str, sources: &Sources) -> Option<usize> {
        let is_ours = |entry: &HistoryEntry| {
            entry.touches(tab)
                || (entry.step.tab == tab && entry.mismatched_file(direction.sides().0, sources).is_none())
        };
        self.stacks[direction as usize].iter().rposition(is_ours)
    }

    pub(super) fn peek(&self, direction: Direction, tab: &str, sources: &Sources) -> Option<&UndoStep> {
        Some(&self.stacks[direction as usize][self.next(direction, tab, sources)?].step)
    }

    /// Undoes or redoes one step in `tab`. Returns the rewrites to apply and the selection to restore.
    pub(super) fn undo_or_redo(
        &mut self,
        direction: Direction,
        tab: &str,
        sources: &Sources,
    ) -> Edited<(Rewrites, Selection)> {
        let verb = if direction == Direction::Undo { "undo" } else { "redo" };
        let index = self
            .next(direction, tab, sources)
            .ok_or_else(|| Refusal(format!("There is nothing to {verb} in {tab}.")))?;
        let ((from, to), stack) = (direction.sides(), &mut self.stacks[direction as usize]);
        if let Some(other) = stack[index].mismatched_file(from, sources) {
            let label = &stack[index].step.label;
            return Err(Refusal(format!(
                "\"{label}\" also changed {other}, so first {verb} the other edits there."
            )));
        }
        let entry = stack.remove(index);
        let copy = |source: &Source| source.with_name(source.name());
        let rewrites =
            entry.files.iter().map(|(name, texts)| (name.clone(), texts[to].as_ref().map(copy))).collect();
        let selection = entry.step.selection[to].clone();
        self.stacks[1 - direction as usize].push(entry);
        self.is_gesture_open = false;
        Ok((rewrites, selection))
    }
}
