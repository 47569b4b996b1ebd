//! Lets an agent write a component of its own, and read the others'.

use std::ops::Deref;

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryFilter;

/// The entity's `T` as it was when this tick began. [`with_seen`](crate::SortiePlugin::with_seen) adds it.
///
/// Leaves can read it on any entity while they write their own `T`, and all see the same, whoever is
/// ticked first.
#[derive(Component, Debug)]
pub struct Seen<T>(T);

impl<T> Deref for Seen<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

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
