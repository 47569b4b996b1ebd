//! One step of a battle: sense, think, act.

use rayon::prelude::*;
use sortie::Engine;
use sortie_drones::{Drone, LandingQueue, Pilot};

use crate::sense::Index;
use crate::world::{Strike, Touch, World};
use crate::{ArenaHost, EventKind, Picture};

/// Bodies or projectiles in one piece of parallel work.
const CHUNK: usize = 256;

/// What a step works with, kept only so that it need not be allocated again. None of it is state.
#[derive(Debug)]
pub(crate) struct Stepper {
    pub(crate) index: Index,
    queue: LandingQueue,
    touches: Findings<Touch>,
    strikes: Findings<Strike>,
}

impl Stepper {
    pub(crate) fn new(world: &World) -> Self {
        Self {
            index: Index::new(world),
            queue: LandingQueue::default(),
            touches: Findings::new(),
            strikes: Findings::new(),
        }
    }

    /// With `parallel`, uses the current rayon pool. The result is the same.
    pub(crate) fn step(&mut self, world: &mut World, engine: &mut Engine<ArenaHost>, parallel: bool) {
        world.events.clear();
        world.follow_script();
        world.brief_ships(&mut self.queue);
        self.index.rebuild(world);
        self.think(world, engine, parallel);
        self.act(world, parallel);
        self.retire_agents(world, engine);
    }

    fn think(&self, world: &mut World, engine: &mut Engine<ArenaHost>, parallel: bool) {
        let (dt, picture) =
            (world.dt(), Picture { bodies: &world.bodies, classes: &world.classes, index: &self.index });
        let crew = world.bodies.iter().zip(&mut world.pilots).filter(|(body, _)| body.is_alive());
        let crew = crew.filter_map(|(body, pilot)| Some((body.agent?, Drone { ship: &body.ship, pilot })));
        if parallel {
            engine.par_tick_all(crew, &picture, dt);
        } else {
            engine.tick_all(crew, &picture, dt);
        }
        engine.commands().for_each(drop);
    }

    fn act(&mut self, world: &mut World, parallel: bool) {
        world.fire();
        world.fly_projectiles();
        world.fly();
        let (dt, picture) =
            (world.dt(), Picture { bodies: &world.bodies, classes: &world.classes, index: &self.index });
        self.touches
            .gather(&world.bodies, parallel, |_, body, touches| body.find_touches(&picture, dt, touches));
        self.strikes.gather(&world.projectiles, parallel, |index, projectile, strikes| {
            strikes.extend(projectile.first_strike(&picture, dt).map(|(id, at)| (index, id, at)));
        });
        world.strike(&self.strikes.all);
        world.collide(&mut self.touches.all);
        world.settle();
    }

    /// Halts the tasks of the ships that left the game in this step.
    fn retire_agents(&self, world: &mut World, engine: &mut Engine<ArenaHost>) {
        for event in world
            .events
            .iter()
            .filter(|event| matches!(event.kind, EventKind::Destroyed | EventKind::Recovered))
        {
            let index = event.by.0 as usize;
            let Some(agent) = world.bodies[index].agent.take() else { continue };
            let picture = Picture { bodies: &world.bodies, classes: &world.classes, index: &self.index };
            engine.remove(
                agent,
                Drone { ship: &world.bodies[index].ship, pilot: &mut world.pilots[index] },
                &picture,
            );
            world.pilots[index] = Pilot::default();
        }
    }
}

/// What a search over many items found, in the items' order on any number of threads.
#[derive(Debug)]
struct Findings<T> {
    all: Vec<T>,
    chunks: Vec<Vec<T>>,
}

impl<T: Send> Findings<T> {
    fn new() -> Self {
        Self { all: Vec::new(), chunks: Vec::new() }
    }

    fn gather<I: Sync>(
        &mut self,
        items: &[I],
        parallel: bool,
        search: impl Fn(usize, &I, &mut Vec<T>) + Sync,
    ) {
        self.all.clear();
        if !parallel {
            return items.iter().enumerate().for_each(|(index, item)| search(index, item, &mut self.all));
        }
        self.chunks.resize_with(self.chunks.len().max(items.len().div_ceil(CHUNK)), Vec::new);
        items.par_chunks(CHUNK).zip(&mut self.chunks).enumerate().for_each(|(chunk, (items, found))| {
            (chunk * CHUNK..).zip(items).for_each(|(index, item)| search(index, item, found));
        });
        self.chunks.iter_mut().for_each(|found| self.all.append(found));
    }
}
