//! Lets an agent write its own component while it reads the same component on other entities.

use std::ops::Deref;

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryFilter;

/// A copy of the entity's `T` from the start of this tick. [`with_seen`](crate::SortiePlugin::with_seen) adds it.
///
/// Leaves can read the copy on any entity while they write their own `T`. All agents see the same values, whatever
/// order they tick in.
#[derive(Component, Debug)]
pub struct Seen<T>(T);

impl<T> Deref for Seen<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// Updates, adds and removes the copies to match the entities that pass `Filter`.
pub(crate) fn copy<T: Component + Clone, Filter: QueryFilter + 'static>(
    originals: Query<(Entity, &T, Has<Seen<T>>), Filter>,
    mut copies: Query<(Entity, &mut Seen<T>)>,
    mut commands: Commands,
) {
    for (entity, mut copy) in &mut copies {
        match originals.get(entity) {
            Ok((_, original, _)) => copy.0.clone_from(original),
            Err(_) => _ = commands.entity(entity).try_remove::<Seen<T>>(),
        }
    }
    for (entity, original, _) in originals.iter().filter(|(.., has_copy)| !has_copy) {
        commands.entity(entity).try_insert(Seen(original.clone()));
    }
}
