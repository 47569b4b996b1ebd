//! Undo and redo. Each file has its own, though one step may span several.

use sortie::{Source, Sources};
use sortie_ide::edit::{Edited, Refusal, Rewrites};
use sortie_language::view::NodePath;

/// The oldest steps are forgotten once the texts that are kept pass this size.
const BUDGET_BYTES: usize = 256 << 20;

/// Nodes of one tree. With no paths, it is the tree itself.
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

/// What one gesture did.
#[derive(Clone, Debug, Default)]
pub(crate) struct Step {
    /// Completes "Undo …".
    pub(crate) label: String,
    /// The tab that it was made in, which shows other files where subtrees are unfolded.
    pub(crate) tab: String,
    /// Steps of one gesture, such as the frames of a drag, are merged.
    pub(crate) gesture: Option<u64>,
    /// Before and after.
    pub(crate) selection: [Selection; 2],
}

struct Entry {
    step: Step,
    /// Each file's name, and its text before and after.
    files: Vec<(String, [Option<Source>; 2])>,
}

impl Entry {
    fn touches(&self, name: &str) -> bool {
        self.files.iter().any(|(touched, _)| touched == name)
    }

    /// A file that is not as this entry has it on `side`.
    fn blocker(&self, side: usize, sources: &Sources) -> Option<&str> {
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
    /// The side of a step that it leaves, and the side that it arrives at.
    fn sides(self) -> (usize, usize) {
        if self == Self::Undo { (1, 0) } else { (0, 1) }
    }
}

#[derive(Default)]
pub(super) struct History {
    /// What can be undone, and what can be redone.
    stacks: [Vec<Entry>; 2],
    /// The last step's gesture may still be going on.
    is_open: bool,
}

impl History {
    /// Notes that `sources` are about to be rewritten.
    pub(super) fn record(&mut self, step: Step, rewrites: &Rewrites, sources: &Sources) {
        // A copy under the same name drops the parsed form, which is many times the size of the text.
        let bare = |source: Option<&Source>| source.map(|source| source.with_name(source.name()));
        let files =
            rewrites.iter().map(|(name, new)| (name.clone(), [bare(sources.get(name)), bare(new.as_ref())]));
        let mut entry = Entry { step, files: files.collect() };
        let [done, undone] = &mut self.stacks;
        undone.retain(|undone| !rewrites.iter().any(|(name, _)| undone.touches(name)));
        let goes_on = |last: &mut Entry| {
            self.is_open
                && last.step.gesture.is_some_and(|gesture| Some(gesture) == entry.step.gesture)
                && last.files.iter().map(|(name, _)| name).eq(rewrites.iter().map(|(name, _)| name))
        };
        if let Some(earlier) = done.pop_if(goes_on) {
            [entry.step.selection[0], _] = earlier.step.selection;
            for ((_, texts), (_, [before, _])) in entry.files.iter_mut().zip(earlier.files) {
                texts[0] = before;
            }
        }
        self.is_open = entry.files.iter().any(|(_, [before, after])| before != after);
        done.extend(self.is_open.then_some(entry));
        let mut bytes = 0;
        let kept = done.iter().rev().take_while(|entry| {
            bytes += entry.bytes();
            bytes <= BUDGET_BYTES
        });
        let forgotten = done.len() - kept.count();
        done.drain(..forgotten);
    }

    pub(super) fn end_gesture(&mut self) {
        self.is_open = false;
    }

    fn next(&self, direction: Direction, tab: &str, sources: &Sources) -> Option<usize> {
        let is_ours = |entry: &Entry| {
            entry.touches(tab)
                || (entry.step.tab == tab && entry.blocker(direction.sides().0, sources).is_none())
        };
        self.stacks[direction as usize].iter().rposition(is_ours)
    }

    pub(super) fn peek(&self, direction: Direction, tab: &str, sources: &Sources) -> Option<&Step> {
        Some(&self.stacks[direction as usize][self.next(direction, tab, sources)?].step)
    }

    /// Takes a step back or forth in `tab`. Returns the rewrites that do it, and what was selected then.
    pub(super) fn travel(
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
        if let Some(other) = stack[index].blocker(from, sources) {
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
        self.is_open = false;
        Ok((rewrites, selection))
    }
}
