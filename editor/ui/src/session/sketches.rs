//! Gestures that make and change sketches, and start a new game.

use sortie::Source;
use sortie_ide::assist::Assistant;
use sortie_ide::edit::{Edited, Fragment, Spot};
use sortie_ide::sketch::{self, LeafChange, Sort};
use sortie_language::sketches;

use super::nodes::spot_for;
use super::{Notice, Session};
use crate::project::Selection;

impl Session {
    /// Returns true if the folder has sketches, or its game has no leaves yet.
    pub(crate) fn is_sketching(&self) -> bool {
        sketches::files_in(self.project.sources()).next().is_some()
            || self.project.manifest().vocabulary().own_nodes().next().is_none()
    }

    /// Refuses a new file whose name the disk has taken.
    fn check_sketches(&self, file: Source) -> Edited<Source> {
        if self.project.sources().get(file.name()).is_none() {
            self.project.check_new_name(file.name(), None)?;
        }
        Ok(file)
    }

    /// Takes a new text for the file of sketches, in a step that the open tab can undo.
    pub(super) fn commit_sketches(&mut self, label: &str, file: Edited<Source>) {
        let Some(file) = self.report(file.and_then(|file| self.check_sketches(file))) else { return };
        let name = file.name().to_owned();
        self.commit(label, None, vec![(name.clone(), Some(file))], self.selection.clone());
        self.notice = Some(Notice::Done(format!("Changed {name}.ron")));
    }

    /// Sketches every unknown leaf, fact and event.
    pub(crate) fn sketch_all(&mut self) {
        self.commit_sketches("sketch all", self.assistant().sketch_all());
    }

    pub(crate) fn change_sketch(&mut self, leaf: &str, change: &LeafChange) {
        let file =
            sketch::change_leaf(self.project.sources(), self.project.manifest().vocabulary(), leaf, change);
        self.commit_sketches(&format!("change the sketch of {leaf}"), file);
    }

    /// Adds the `node`, which is RON that uses `name`, and sketches `name` in the same step.
    pub(crate) fn add_sketch(&mut self, node: &str, name: &str, sort: Sort) {
        let tree = self.selection.tree.clone();
        let edited = self.project.draft(&tree).and_then(|mut draft| {
            let spot = match self.is_new_tree(&tree) {
                true => draft.remove(&[vec![0]]).map(|_| Spot::of(&[0]))?,
                false => spot_for(&draft, &self.selection.paths)?,
            };
            let (paths, mut sources) =
                (draft.insert(&spot, &[Fragment::new(node)])?, self.project.sources().clone());
            let new = draft.finish();
            sources.insert(new.clone());
            let file = Assistant::new(&sources, self.project.manifest().vocabulary()).sketch(name, sort)?;
            Ok((paths, [new, self.check_sketches(file)?]))
        });
        if let Some((paths, files)) = self.report(edited) {
            let rewrites = files.map(|file| (file.name().to_owned(), Some(file))).into();
            self.commit(&format!("sketch {name}"), None, rewrites, Selection::new(&tree, paths));
            self.reveal_on_canvas = true;
        }
    }

    /// Opens the file of sketches at the entry of `leaf`.
    pub(crate) fn show_sketch(&mut self, leaf: &str) {
        let mut entries = sketches::files_in(self.project.sources()).flat_map(|file| sketches::read(file).0);
        let entry = entries.find(|entry| entry.sketch.name() == leaf);
        let place = entry.map(|entry| (entry.source.name().to_owned(), entry.expr.span.start));
        drop(entries);
        place.into_iter().for_each(|(name, start)| self.show_bytes(&name, start..start));
    }

    /// Returns Rust code for the sketches that the game lacks.
    pub(crate) fn code_for_sketches(&mut self) -> Option<String> {
        let folder = self.project.folder().unwrap_or("trees".as_ref());
        let code = sketch::rust_for(self.project.manifest().vocabulary(), self.project.sources(), folder)?;
        self.notice = Some(Notice::Done("Copied Rust code for the sketches".to_owned()));
        Some(code)
    }

    /// Adds a new game's first files, and opens its tree.
    pub(crate) fn new_game(&mut self, tree: &str) -> Edited {
        self.project.check_new_name(tree, None)?;
        let files = sketch::new_game(tree, self.project.sources());
        files.iter().try_for_each(|file| self.project.check_new_name(file.name(), None))?;
        self.open(tree);
        let rewrites = files.into_iter().map(|file| (file.name().to_owned(), Some(file))).collect();
        self.commit("new game", None, rewrites, Selection::new(tree, Vec::new()));
        Ok(())
    }
}
