//! Adding mods, and taking them off.

use super::Engine;
use crate::reload::Reload;
use crate::{Error, Host, Report, Sources};

impl<H: Host> Engine<H> {
    /// Lays a mod's trees over the game's own and over earlier mods, all or nothing.
    ///
    /// Each file adds a tree, or replaces the tree of its name. Agents keep their places, as in a
    /// [reload](Self::load). Adding a mod whose `name` is on already replaces that mod, at its place in the order.
    ///
    /// ```
    /// # use sortie::{Engine, Leaves, Sources, Status};
    /// # struct Game;
    /// # impl sortie::Host for Game { type Agent<'a> = (); type World<'w> = (); type Command = (); }
    /// # let mut engine = Engine::new(Leaves::<Game>::new());
    /// eprintln!("{}", engine.load(&Sources::new().with("rest", "Tree(root: Wait(seconds: 60))")));
    /// let agent = engine.spawn("rest")?;
    ///
    /// assert!(engine.add_mod("typo", &Sources::new().with("rest", "Tree(root: Sucseed)")).is_err());
    /// eprintln!("{}", engine.add_mod("brisk", &Sources::new().with("rest", "Tree(root: Succeed)"))?);
    /// assert_eq!(engine.tick(agent, (), &(), 1.0), Some(Status::Success));
    ///
    /// eprintln!("{}", engine.remove_mod("brisk")?);
    /// assert_eq!(engine.tick(agent, (), &(), 1.0), Some(Status::Running));
    /// # Ok::<(), sortie::Error>(())
    /// ```
    ///
    /// # Errors
    /// If any file has an error, or breaks another tree or the overrides of an agent. Also if a file lacks a var or a
    /// param of the game's tree that it replaces, as the game may set those. Nothing has then changed.
    pub fn add_mod(&mut self, name: &str, files: &Sources) -> Result<Report, Error> {
        let library = &self.library;
        let reload = Reload::of_mods(&self.leaves, library, &self.programs_in_use(), |manifest, in_use| {
            library.with_mod(name, files, manifest, in_use)
        })?;
        Ok(self.apply(reload))
    }

    /// Takes a mod off, and moves agents to the trees that it hid. Mods can be taken off in any order.
    ///
    /// A mod that does not load without this one comes off too. The report [names it](Report::removed_mods), and has
    /// its errors.
    ///
    /// # Errors
    /// If no such mod is on, or if agents are on a tree that would be gone. Nothing has then changed.
    pub fn remove_mod(&mut self, name: &str) -> Result<Report, Error> {
        let library = &self.library;
        let reload = Reload::of_mods(&self.leaves, library, &self.programs_in_use(), |manifest, in_use| {
            library.without_mod(name, manifest, in_use)
        })?;
        Ok(self.apply(reload))
    }

    /// Returns the names of the mods that are on, in the order in which they lie over the game's trees.
    pub fn mods(&self) -> impl Iterator<Item = &str> {
        self.library.mods()
    }
}
