//! The simplest world.

use std::collections::BTreeMap;

use glam::Vec3;

use super::{BodyId, Contact, Dossier, Space};
use crate::geometry::Shape;

/// A [`Space`] that is a plain list, for tests and for games of a few dozen ships.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Surroundings {
    /// Every body.
    pub contacts: Vec<Contact>,
    /// The shapes of the big ships.
    pub shapes: BTreeMap<BodyId, Shape>,
    /// What else is known of some of the bodies.
    pub dossiers: BTreeMap<BodyId, Dossier>,
    /// Whether the game is played in the plane y = 0: see [`Space::is_flat`].
    pub is_flat: bool,
}

impl Space for Surroundings {
    fn contact(&self, id: BodyId) -> Option<Contact> {
        self.contacts.iter().find(|contact| contact.id == id).copied()
    }

    fn contacts_near(&self, _at: Vec3, _range: f32, visit: impl FnMut(&Contact)) {
        self.contacts.iter().for_each(visit);
    }

    fn shape(&self, id: BodyId) -> Option<&Shape> {
        self.shapes.get(&id)
    }

    fn dossier(&self, id: BodyId) -> Option<Dossier> {
        self.dossiers.get(&id).copied()
    }

    fn pursuers(&self, id: BodyId) -> u32 {
        self.dossiers.values().filter(|dossier| dossier.target == Some(id)).count() as u32
    }

    fn is_flat(&self) -> bool {
        self.is_flat
    }
}
