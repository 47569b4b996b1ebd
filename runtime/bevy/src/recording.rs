//! What a game's systems add to a recording, by entity, and the recording's end.

use bevy_app::AppExit;
use bevy_ecs::prelude::*;
use sortie::draw::{Body, Drawing, Mark, Subject};
use sortie::{Engine, Host};

use crate::Trees;
use crate::agent_map::AgentMap;

/// Makes the bodies of entities, within [`Trees::draw`].
pub struct Bodies<'t>(&'t AgentMap);

impl Bodies<'_> {
    /// Creates the body of `entity` at a 2D or 3D position. If the entity has a brain, it is that agent's
    /// body.
    pub fn of<const N: usize>(&self, entity: Entity, at: impl Into<[f32; N]>) -> Body {
        match subject(self.0, entity) {
            Subject::Agent(agent) => Body::agent(agent, at),
            Subject::Thing(id) => Body::thing(id, at),
        }
    }
}

impl std::fmt::Debug for Bodies<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Bodies").finish_non_exhaustive()
    }
}

fn subject(agent_map: &AgentMap, entity: Entity) -> Subject {
    agent_map.agents.get(&entity).map_or(Subject::Thing(entity.to_bits()), |&agent| agent.into())
}

impl<H: Host> Trees<H> {
    /// Adds the world to a [recording](crate::SortiePlugin::record). Call this from one system, after the
    /// ticks.
    /// `draw` runs only while there is a recording, and then a few times a second.
    ///
    /// ```
    /// # use bevy_app::{App, FixedUpdate};
    /// # use bevy_ecs::prelude::*;
    /// # use sortie_bevy::{Ecs, SortieSystems, Trees};
    /// # #[derive(Component)]
    /// # struct Position([f32; 2]);
    /// # type Game = Ecs<&'static mut Position>;
    /// fn draw(mut trees: ResMut<Trees<Game>>, units: Query<(Entity, &Position)>) {
    ///     trees.draw(|drawing, bodies| {
    ///         for (entity, position) in &units {
    ///             drawing.body(bodies.of(entity, position.0));
    ///         }
    ///     });
    /// }
    /// # let mut app = App::new();
    /// app.add_systems(FixedUpdate, draw.after(SortieSystems));
    /// ```
    pub fn draw(&mut self, draw: impl FnOnce(&mut Drawing, Bodies)) {
        if self.engine_mut().wants_drawing() {
            let mut drawing = Drawing::default();
            draw(&mut drawing, Bodies(&self.agent_map));
            self.engine_mut().draw(|empty| *empty = drawing);
        }
    }

    /// Notes something that happened to `entity`, as [`Engine::mark`] does. Mark a death before the entity is
    /// despawned.
    ///
    /// ```
    /// # use bevy_ecs::prelude::*;
    /// # use sortie::draw::Mark;
    /// # use sortie_bevy::{Ecs, Trees};
    /// # #[derive(Component)]
    /// # struct Food(f32);
    /// # type Game = Ecs<&'static mut Food>;
    /// fn starve(mut trees: ResMut<Trees<Game>>, units: Query<(Entity, &Food)>, mut commands: Commands) {
    ///     for (entity, _) in units.iter().filter(|(_, food)| food.0 <= 0.0) {
    ///         trees.mark(entity, || Mark::new("died").ending("of hunger", None));
    ///         commands.entity(entity).despawn();
    ///     }
    /// }
    /// ```
    pub fn mark(&mut self, entity: Entity, mark: impl FnOnce() -> Mark) {
        let subject = self.subject(entity);
        self.engine_mut().mark(|| mark().on(subject));
    }

    /// Returns whom `entity` stands for in drawings and marks, such as the one who caused an
    /// [ending](Mark::ending).
    pub fn subject(&self, entity: Entity) -> Subject {
        subject(&self.agent_map, entity)
    }
}

/// Writes the rest of any recording as the app exits. Some runners end the process without dropping the app.
pub(crate) fn stop_on_exit<H: Host>(mut exits: MessageReader<AppExit>, mut trees: ResMut<Trees<H>>)
where
    Engine<H>: Send,
{
    if exits.read().count() > 0
        && let Err(error) = trees.engine_mut().stop_recording()
    {
        log::error!("{error}");
    }
}
