//! The events that a tree can name.

use super::{Section, Tree};
use crate::declare::EventDeclaration;

impl Tree<'_> {
    /// Returns the events that the tree declares, each with its comment as its doc.
    pub fn own_events(self) -> impl Iterator<Item = EventDeclaration> {
        self.declared(Section::Events).map(move |(name, value)| {
            let mut event = EventDeclaration::new(name, self.type_of(value));
            event.doc = self.comment_on(Section::Events, name);
            event.words = self.words_of(value).into_iter().map(str::to_owned).collect();
            event
        })
    }

    /// Returns the events that the tree's nodes can name: its own, and then the game's.
    pub fn events(self) -> impl Iterator<Item = EventDeclaration> {
        let own = self.own_events().filter(move |event| self.vocabulary.event(&event.name).is_none());
        own.chain(self.vocabulary.events().iter().cloned())
    }

    /// Returns the event that the tree's nodes mean by `name`.
    pub fn event(self, name: &str) -> Option<EventDeclaration> {
        self.events().find(|event| event.name == name)
    }
}
