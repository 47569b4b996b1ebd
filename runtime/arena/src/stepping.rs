//! One step of a battle: sense, think, act.
//!
//! Sensing copies the bodies into the index. Thinking ticks every tree against that frozen picture, and each tree
//! writes only its own pilot. Acting fires, moves and collides. If ships moved as they decided, the result would
//! depend on the order of ticks, and so on the threads.
//!
//! A large fleet does not fit in the processor's caches. So each phase makes one pass over the bodies, and does all
//! its work on a section while that section is in cache.

use rayon::prelude::*;
use sortie::Engine;
use sortie_drones::{BodyId, Drone, LandingQueue, Pilot};

use crate::prefetch::prefetch;
use crate::sense::Index;
use crate::world::{Section, StepContext, Strike, Touch, World, WorldSlice};
use crate::{ArenaHost, EventKind, Picture};

/// The number of projectiles in one parallel task.
const CHUNK: usize = 128;

/// The buffers of a step, kept to avoid allocating them again. They hold no battle state, and are not saved.
#[derive(Debug)]
pub(crate) struct Stepper {
    index: Index,
    sections: Vec<Section>,
    queue: LandingQueue,
    touches: OrderedResults<Touch>,
    strikes: OrderedResults<Strike>,
    to_check: Vec<BodyId>,
    ordered: Vec<BodyId>,
}

impl Stepper {
    pub(crate) fn new(world: &World) -> Self {
        Self {
            index: Index::new(world),
            sections: world.sections(),
            queue: LandingQueue::default(),
            touches: OrderedResults::new(),
            strikes: OrderedResults::new(),
            to_check: Vec::new(),
            ordered: Vec::new(),
        }
    }

    /// Runs one step. With `parallel` it uses the current rayon pool, and the result is the same.
    pub(crate) fn step(&mut self, world: &mut World, engine: &mut Engine<ArenaHost>, parallel: bool) {
        world.events.clear();
        world.follow_script(&mut self.ordered);
        send_ordered_events(world, engine, self.ordered.drain(..));
        world.advance_patrols();
        self.for_each_section(world, parallel, |section, mut slice, context| {
            slice.collect_step_inputs(section, context);
            slice.assign_squadron_slots(section, context.dt());
        });
        world.pass_missions_on();
        world.assign_wing_slots();
        world.update_landing_queues(
            &mut self.queue,
            &self.index,
            self.sections.iter().flat_map(|section| &section.landing),
        );
        self.index.rebuild(world, parallel);
        self.think(world, engine, parallel);
        self.act(world, parallel);
        send_hit_events(world, engine);
        world.stow();
        self.retire_agents(world, engine);
        world.launch_rearmed(&self.index);
        world.end_if_decided();
    }

    /// Rebuilds the index as a step does, without changing the world.
    pub(crate) fn sense(&mut self, world: &mut World, parallel: bool) {
        self.for_each_section(world, parallel, |section, mut slice, context| {
            slice.collect_step_inputs(section, context)
        });
        self.index.rebuild(world, parallel);
    }

    /// Returns a picture of `world` that uses the index as it was last built.
    pub(crate) fn picture<'w>(&'w self, world: &'w World) -> Picture<'w> {
        Picture { bodies: &world.bodies, classes: &world.classes, index: &self.index }
    }

    fn for_each_section(
        &mut self,
        world: &mut World,
        parallel: bool,
        work: impl Fn(&mut Section, WorldSlice, StepContext) + Sync,
    ) {
        let context = StepContext {
            classes: &world.classes,
            step: world.step,
            now: world.steps,
            flat: world.flat,
            prefetches: world.outgrows_caches(),
        };
        let World { bodies, pilots, squadrons, .. } = world;
        let whole = WorldSlice { bodies, pilots, squadrons, sensed_bodies: &mut self.index.sensed_bodies };
        whole.for_each_section(&mut self.sections, parallel, &|section, slice| work(section, slice, context));
    }

    fn think(&self, world: &mut World, engine: &mut Engine<ArenaHost>, parallel: bool) {
        let dt = world.dt();
        let picture = Picture { bodies: &world.bodies, classes: &world.classes, index: &self.index };
        // One thread ticks a page as soon as it has all its agents, which is when the prefetched memory arrives.
        let prefetches = !parallel && world.outgrows_caches();
        let agents = self.sections.iter().flat_map(|section| &section.agents);
        let crew = agents.zip(world.bodies.iter().zip(&mut world.pilots)).enumerate();
        let crew = crew.filter_map(|(id, (&agent, (body, pilot)))| {
            if prefetches && agent.is_some() {
                prefetch(&body.ship);
                prefetch(pilot);
                picture.prefetch_for(id);
            }
            Some((agent?, Drone { ship: &body.ship, pilot }))
        });
        if parallel {
            engine.par_tick_all(crew, &picture, dt);
        } else {
            engine.tick_all(crew, &picture, dt);
        }
        engine.take_commands().for_each(drop);
    }

    fn act(&mut self, world: &mut World, parallel: bool) {
        self.sections.iter().flat_map(|section| &section.big_ships).for_each(|&id| world.fire_turrets(id));
        self.for_each_section(world, parallel, |section, slice, context| {
            slice.fire_and_fly(section, context)
        });
        world.move_hard_points();
        for section in &mut self.sections {
            world.launch(section);
            self.to_check.append(&mut section.to_check);
        }
        let dt = world.dt();
        let picture = Picture { bodies: &world.bodies, classes: &world.classes, index: &self.index };
        self.touches.gather(&mut self.sections, 1, parallel, |_, section, touches| {
            for id in section.ids().filter(|&id| picture.index.is_close(id)) {
                picture.bodies[id].find_touches(&picture, dt, touches);
            }
        });
        self.strikes.gather(&mut world.projectiles, CHUNK, parallel, |index, projectile, strikes| {
            projectile.fly(&picture, dt);
            strikes.extend(projectile.first_strike(&picture, dt).map(|(id, at)| (index, id, at)));
        });
        self.to_check.extend(self.strikes.all.iter().map(|&(_, id, _)| id));
        self.to_check.extend(self.touches.all.iter().flat_map(|&(first, second)| [first, second]));
        world.strike(&self.strikes.all);
        world.collide(&mut self.touches.all);
        world.finish_step(&mut self.to_check);
    }

    /// Halts the tasks of the ships that left the game in this step. A ship that will launch again keeps its agent.
    fn retire_agents(&self, world: &mut World, engine: &mut Engine<ArenaHost>) {
        for event in world
            .events
            .iter()
            .filter(|event| matches!(event.kind, EventKind::Destroyed | EventKind::Recovered))
        {
            let index = event.by.0 as usize;
            let Some(agent) = world.bodies[index].agent else { continue };
            let is_stowed = event.kind == EventKind::Recovered && world.is_stowed(event.by);
            let picture = Picture { bodies: &world.bodies, classes: &world.classes, index: &self.index };
            let drone = Drone { ship: &world.bodies[index].ship, pilot: &mut world.pilots[index] };
            match engine.tree(agent).filter(|_| is_stowed).cloned() {
                // Setting the same tree restarts it. If the tree no longer compiles, the agent continues unchanged.
                Some(tree) => drop(engine.set_tree(agent, tree, drone, &picture)),
                None => {
                    engine.despawn(agent, drone, &picture);
                    world.bodies[index].agent = None;
                }
            }
            world.pilots[index] = Pilot::default();
        }
    }
}

/// Sends the event `ordered` to each of `ships`. The event is dropped if the leaves do not declare it.
pub(crate) fn send_ordered_events(
    world: &World,
    engine: &mut Engine<ArenaHost>,
    ships: impl Iterator<Item = BodyId>,
) {
    for agent in ships.filter_map(|id| world.body(id)?.agent) {
        let _ = engine.send(agent, "ordered");
    }
}

/// Sends the event `hit` to each ship that was hit, on its hull or on a hard point. Ships whose trees do not listen
/// for the event are skipped, to save time.
fn send_hit_events(world: &World, engine: &mut Engine<ArenaHost>) {
    for hit in world.events.iter().filter(|event| event.kind == EventKind::Hit) {
        let victim = hit.target.and_then(|id| world.body(id));
        let victim = victim.and_then(|body| world.body(body.mounted_on().unwrap_or(body.id())));
        if let Some(agent) =
            victim.and_then(|body| body.agent).filter(|&agent| engine.listens_for(agent, "hit"))
        {
            let _ = engine.send_with(agent, "hit", sortie::EntityId::from(hit.by));
        }
    }
}

/// The results of a search over many items. They are in the items' order on any number of threads.
#[derive(Debug)]
struct OrderedResults<T> {
    all: Vec<T>,
    chunks: Vec<Vec<T>>,
}

impl<T: Send> OrderedResults<T> {
    fn new() -> Self {
        Self { all: Vec::new(), chunks: Vec::new() }
    }

    fn gather<I: Send>(
        &mut self,
        items: &mut [I],
        piece: usize,
        parallel: bool,
        search: impl Fn(usize, &mut I, &mut Vec<T>) + Sync,
    ) {
        self.all.clear();
        if !parallel {
            return items.iter_mut().enumerate().for_each(|(index, item)| search(index, item, &mut self.all));
        }
        self.chunks.resize_with(self.chunks.len().max(items.len().div_ceil(piece)), Vec::new);
        // By default rayon makes a few long tasks, and threads then sit idle while the last task finishes.
        let pieces = items.par_chunks_mut(piece).zip(&mut self.chunks).with_max_len(1);
        pieces.enumerate().for_each(|(chunk, (items, found))| {
            (chunk * piece..).zip(items).for_each(|(index, item)| search(index, item, found));
        });
        self.chunks.iter_mut().for_each(|found| self.all.append(found));
    }
}
