//! Makes Bevy's world a Sortie host.

use std::marker::PhantomData;

use bevy_ecs::prelude::*;
use bevy_ecs::query::{IterQueryData, QueryFilter, QueryItem, ReadOnlyQueryData};
use bevy_ecs::system::{ReadOnlySystemParam, SystemParamItem};

/// The [`Host`](sortie::Host) of a Bevy game. Give it a short name:
///
/// ```
/// # use bevy_ecs::prelude::*;
/// # #[derive(Component)] struct Position; #[derive(Component)] struct Food; #[derive(Resource)] struct Map;
/// type Game = sortie_bevy::Ecs<(Entity, &'static mut Position), (Res<'static, Map>, Query<'static, 'static, &'static Food>)>;
/// ```
///
/// `cx.agent` is then a row of the query `Agent`, `cx.world` is the read-only system parameter
/// `View`, and `cx.command` takes a [`WorldChange`]. As in any system, `View` cannot read what
/// `Agent` writes, but it can read a [`Seen`](crate::Seen) copy.
pub struct Ecs<Agent, View = ()>(PhantomData<fn(Agent, View)>);

/// A change to the world that a leaf requests. It receives the entity of the leaf's agent.
///
/// Changes are applied after the tick, in agent order. The entity may be gone by then, and is always gone if a
/// despawn halted the leaf. [`on_entity`] handles that case.
pub type WorldChange = Box<dyn FnOnce(&mut World, Entity) + Send>;

/// Wraps a change to the agent's own entity. The change is skipped if the entity is gone, so it is safe in a halt.
pub fn on_entity(change: impl FnOnce(EntityWorldMut) + Send + 'static) -> WorldChange {
    Box::new(|world, entity| {
        if let Ok(entity) = world.get_entity_mut(entity) {
            change(entity);
        }
    })
}

impl<Agent: IterQueryData + 'static, View: WorldView> sortie::Host for Ecs<Agent, View> {
    type Agent<'a> = QueryItem<'a, 'a, Agent>;
    type World<'w> = SystemParamItem<'w, 'w, View>;
    type Command = WorldChange;
}

/// The part of the world that leaves may read: `()`, a `Res`, a read-only `Query`, or an `Option` or a tuple of
/// those.
pub trait WorldView: ReadOnlySystemParam + 'static {
    /// Shortens the parameter's two lifetimes to a single lifetime, as a host's world has only one. For your own
    /// `#[derive(SystemParam)]` struct, the body is just `view`.
    fn shorten<'a, 'w: 'a, 's: 'a>(view: Self::Item<'w, 's>) -> Self::Item<'a, 'a>;
}

impl<T: Resource> WorldView for Res<'static, T> {
    fn shorten<'a, 'w: 'a, 's: 'a>(view: Self::Item<'w, 's>) -> Self::Item<'a, 'a> {
        view
    }
}

impl<Data: ReadOnlyQueryData + 'static, Filter: QueryFilter + 'static> WorldView
    for Query<'static, 'static, Data, Filter>
{
    fn shorten<'a, 'w: 'a, 's: 'a>(view: Self::Item<'w, 's>) -> Self::Item<'a, 'a> {
        view
    }
}

impl<View: WorldView> WorldView for Option<View> {
    fn shorten<'a, 'w: 'a, 's: 'a>(view: Self::Item<'w, 's>) -> Self::Item<'a, 'a> {
        view.map(View::shorten)
    }
}

impl WorldView for () {
    fn shorten<'a, 'w: 'a, 's: 'a>((): Self::Item<'w, 's>) -> Self::Item<'a, 'a> {}
}

macro_rules! tuple_view {
    ($(($($part:ident $index:tt),*))*) => {$(
        impl<$($part: WorldView),*> WorldView for ($($part,)*) {
            fn shorten<'a, 'w: 'a, 's: 'a>(view: Self::Item<'w, 's>) -> Self::Item<'a, 'a> {
                ($($part::shorten(view.$index),)*)
            }
        }
    )*};
}

tuple_view!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4));
