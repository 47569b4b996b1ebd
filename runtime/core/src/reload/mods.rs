//! Lays mods over a game's own trees.
//!
//! Loading a mod's files as a reload would not do: a reload takes the good files and holds back the rest, and it
//! forgets the text that it replaces. So a library with mods keeps the **base**, a second library with only the game's
//! own files, and the list of mods. Each change to that list stacks the mods on the base anew, and is refused unless
//! the whole stack has no errors. A reload goes to the base, and also to the stack unless a mod hides the file.

use std::sync::Arc;

use sortie_language::check::survey;
use sortie_language::wording::nearest;

use super::Library;
use super::interface::dropped_names;
use crate::{Error, Manifest, Outline, Problem, Problems, Source, Sources, Span, TreeCall};

/// What a library with mods is made of.
#[derive(Clone)]
pub(super) struct Layers {
    pub(super) base: Arc<Library>,
    /// A later mod hides the files of an earlier mod.
    mods: Vec<Mod>,
}

#[derive(Clone)]
struct Mod {
    name: String,
    trees: Sources,
}

impl Layers {
    /// Returns the name of the mod whose file `tree` is in force.
    pub(super) fn owner(&self, tree: &str) -> Option<&str> {
        self.mods.iter().rfind(|layer| layer.trees.get(tree).is_some()).map(|layer| layer.name.as_str())
    }

    /// Returns these layers with `changes` applied to the base.
    pub(super) fn with(&self, changes: &Sources, manifest: &Manifest, in_use: &[&Outline]) -> Self {
        // A call that runs a mod's file need not fit the base, so it must not hold the base back.
        let is_plain =
            |outline: &&Outline| outline.sources.iter().all(|file| self.owner(file.name()).is_none());
        let in_use: Vec<&Outline> = in_use.iter().copied().filter(is_plain).collect();
        Self { base: Arc::new(self.base.with(changes, manifest, &in_use)), mods: self.mods.clone() }
    }

    fn over(&self, base: &Sources) -> Sources {
        base.iter().chain(self.mods.iter().flat_map(|layer| layer.trees.iter())).cloned().collect()
    }

    /// Returns the errors of the stack.
    fn errors(&self, manifest: &Manifest) -> Problems {
        let trees = self.over(&self.base.accepted);
        survey(&trees, manifest.vocabulary(), &[]).0.errors().cloned().collect()
    }

    /// Builds the library of a stack that has no errors. Fails with a call in use that does not fit it.
    fn into_library(self, manifest: &Manifest, in_use: &[&Outline]) -> Result<Library, TreeCall> {
        let (accepted, latest) = (self.over(&self.base.accepted), self.over(&self.base.latest));
        // This finds the problems, and lets in any file of the base that waited for a mod's tree.
        let mut library = Library::unchecked(latest, accepted).with(&Sources::new(), manifest, in_use);
        if let Some(call) = library.first_unfit(manifest, in_use) {
            return Err(call.clone());
        }
        library.layers = Some(self).filter(|layers| !layers.mods.is_empty());
        Ok(library)
    }
}

impl Library {
    /// Returns the names of the mods, from the lowest to the highest.
    pub(crate) fn mods(&self) -> impl Iterator<Item = &str> + Clone {
        self.layers.iter().flat_map(|layers| &layers.mods).map(|layer| layer.name.as_str())
    }

    /// Returns the library of the game's own files, without any mod's.
    pub(crate) fn base(&self) -> &Self {
        self.layers.as_ref().map_or(self, |layers| &layers.base)
    }

    fn to_layers(self: &Arc<Self>) -> Layers {
        self.layers.clone().unwrap_or_else(|| Layers { base: Arc::clone(self), mods: Vec::new() })
    }

    /// Returns this library with a mod on top, or in place of the mod of that name; and warnings on its files' names.
    pub(crate) fn with_mod(
        self: &Arc<Self>,
        name: &str,
        files: &Sources,
        manifest: &Manifest,
        in_use: &[&Outline],
    ) -> Result<(Self, Vec<Problem>), Error> {
        let mut layers = self.to_layers();
        // A mod may spell an accented name in another normal form than the tree that it replaces.
        let respelt = |file: &Source| match self.latest.get(file.name()) {
            Some(known) if known.name() != file.name() => file.with_name(known.name()),
            _ => file.clone(),
        };
        let trees: Sources = files.trees().map(respelt).collect();
        let layer = Mod { name: name.to_owned(), trees: trees.clone() };
        match layers.mods.iter_mut().find(|old| old.name == name) {
            Some(old) => *old = layer,
            None => layers.mods.push(layer),
        }
        let broken = |problems| Error::BrokenMod { name: name.to_owned(), problems };
        // The mod is checked under no other too, or a later mod could hide its errors until that one is taken off.
        let base = &layers.base.accepted;
        let mut on_top = layers.over(base);
        on_top.extend(trees.iter().cloned());
        let own = survey(&on_top, manifest.vocabulary(), &[]).0;
        let own = own.errors().filter(|error| trees.get(error.source.name()) == Some(&error.source)).cloned();
        let dropped = dropped_names(base, &on_top, &trees, manifest.vocabulary());
        let errors: Problems = own.chain(dropped).chain(layers.errors(manifest)).collect();
        if !errors.is_empty() {
            return Err(broken(errors));
        }
        let warnings = trees.iter().filter_map(|file| misnamed(file, base)).collect();
        let library = layers.into_library(manifest, in_use).map_err(|call| {
            let is_missing = on_top.get(call.tree()).is_none();
            let problems = survey(&on_top, manifest.vocabulary(), std::slice::from_ref(&call)).0;
            match is_missing || !problems.has_errors() {
                true => Error::ModInUse { name: name.to_owned(), tree: call },
                false => broken(problems.errors().cloned().collect()),
            }
        })?;
        Ok((library, warnings))
    }

    /// Returns this library without a mod, and without the mods that do not load without it; and the errors of those.
    pub(crate) fn without_mod(
        self: &Arc<Self>,
        name: &str,
        manifest: &Manifest,
        in_use: &[&Outline],
    ) -> Result<(Self, Vec<Problem>), Error> {
        if self.mods().all(|known| known != name) {
            let nearest = nearest(name, self.mods()).map(str::to_owned);
            return Err(Error::UnknownMod { name: name.to_owned(), nearest });
        }
        let (mut layers, mut errors) = (self.to_layers(), Vec::new());
        layers.mods.retain(|layer| layer.name != name);
        if !layers.errors(manifest).is_empty() {
            for layer in std::mem::take(&mut layers.mods) {
                layers.mods.push(layer);
                let own = layers.errors(manifest);
                layers.mods.pop_if(|_| !own.is_empty());
                errors.extend(own);
            }
        }
        let library = layers.into_library(manifest, in_use);
        Ok((library.map_err(|tree| Error::ModInUse { name: name.to_owned(), tree })?, errors))
    }
}

/// Warns of a file that replaces no tree, but would in another letter case or outside a folder called `trees`.
fn misnamed(file: &Source, base: &Sources) -> Option<Problem> {
    let name = file.name().to_lowercase();
    let name = base.get(file.name()).is_none().then(|| name.strip_prefix("trees/").unwrap_or(&name))?;
    let meant = base.iter().find(|tree| tree.name().to_lowercase() == name)?.name();
    let message = format!("this adds the tree `{}`, and does not replace `{meant}`", file.name());
    let help = format!("to replace that, name the file `{meant}.ron`, from the top of the mod's folder");
    Some(Problem::warning(file, Span::default(), message).with_help(help))
}
