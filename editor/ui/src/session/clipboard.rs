//! Copying and pasting nodes, and bringing along the params and vars that they use.

use sortie::Source;
use sortie_ide::edit::{Fragment, used_by};
use sortie_language::view::{Section, Tree};

use super::Session;

/// The nodes that were last copied in this editor.
pub(super) struct Copied {
    text: String,
    /// The file that they were copied from, as it was then.
    from: Source,
    /// The params and vars that the nodes use.
    uses: Vec<(Section, String)>,
    /// The tree that they were last pasted into, and the revision after that paste.
    pasted: Option<(String, u64)>,
}

impl Session {
    /// Copies the selected nodes, and returns their RON for the clipboard.
    pub(crate) fn copy(&mut self) -> Option<String> {
        let nodes =
            self.project.draft(&self.selection.tree).and_then(|draft| draft.copy(&self.selection.paths));
        let text = Fragment::to_clipboard(&self.report(nodes)?);
        self.copied = self.tree().map(|tree| Copied {
            text: text.clone(),
            from: tree.source.clone(),
            uses: used_by(tree, &self.selection.paths, self.project.sources()),
            pasted: None,
        });
        Some(text)
    }

    pub(crate) fn paste(&mut self, text: &str) {
        let before = self.project.revision();
        self.insert("paste", None, |draft, spot| draft.insert(spot, &Fragment::from_clipboard(text)?));
        // A system's clipboard may change the line breaks.
        let is_ours = |copied: &&mut Copied| copied.text.split_whitespace().eq(text.split_whitespace());
        if let Some(copied) =
            self.copied.as_mut().filter(is_ours).filter(|_| self.project.revision() != before)
        {
            copied.pasted = Some((self.selection.tree.clone(), self.project.revision()));
        }
    }

    /// Right after a paste, returns the source tree's name, and the params and vars that the pasted nodes use
    /// but their new tree lacks.
    pub(crate) fn missing_after_paste(&self) -> Option<(&str, Vec<(Section, String)>)> {
        let (Copied { from, uses, pasted, .. }, tree) = (self.copied.as_ref()?, self.tree()?);
        let (into, revision) = pasted.as_ref()?;
        let lacking: Vec<_> = uses
            .iter()
            .filter(|(section, name)| match section {
                Section::Events => tree.event(name).is_none(),
                _ => tree.section_of(name).is_none(),
            })
            .cloned()
            .collect();
        let is_fresh = *into == self.selection.tree && *revision == self.project.revision();
        (is_fresh && !lacking.is_empty()).then_some((from.name(), lacking))
    }

    /// Copies the [missing declarations](Self::missing_after_paste) into the selected tree.
    pub(crate) fn declare_missing(&mut self) {
        let Some(((_, names), copied)) = self.missing_after_paste().zip(self.copied.as_ref()) else { return };
        let (from, sources, manifest) =
            (copied.from.clone(), self.project.sources().clone(), self.project.manifest().clone());
        let Some(from) = Tree::of(&from, manifest.vocabulary()) else { return };
        self.edit("bring names", None, |draft, selected| {
            draft.bring(from, &names, &sources).map(|()| selected.to_vec())
        });
    }

    pub(crate) fn dismiss_missing(&mut self) {
        self.copied.iter_mut().for_each(|copied| copied.pasted = None);
    }
}
