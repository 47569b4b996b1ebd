//! One step of a battle: sense, think, act.
//!
//! A large fleet does not fit in the processor's caches, so each of the three goes through the
//! bodies once, and does all that it has to for a section while that is at hand.

use rayon::prelude::*;
use sortie::Engine;
use sortie_drones::{BodyId, Drone, LandingQueue, Pilot};

use crate::sense::Index;
use crate::world::{Rules, Section, Share, Strike, Touch, World};
use crate::{ArenaHost, EventKind, Picture};

/// Projectiles in one piece of parallel work.
const CHUNK: usize = 128;

/// What a step works with, kept only so that it need not be allocated again. None of it is state.
#[derive(Debug)]
pub(crate) struct Stepper {
    index: Index,
    sections: Vec<Section>,
    queue: LandingQueue,
    touches: Findings<Touch>,
    strikes: Findings<Strike>,
    unsettled: Vec<BodyId>,
    ordered: Vec<BodyId>,
}

impl Stepper {
    pub(crate) fn new(world: &World) -> Self {
        Self {
            index: Index::new(world),
            sections: world.sections(),
            queue: LandingQueue::default(),
            touches: Findings::new(),
            strikes: Findings::new(),
            unsettled: Vec::new(),
            ordered: Vec::new(),
        }
    }

    /// With `parallel`, uses the current rayon pool. The result is the same.
    pub(crate) fn step(&mut self, world: &mut World, engine: &mut Engine<ArenaHost>, parallel: bool) {
        world.events.clear();
        world.follow_script(&mut self.ordered);
        tell_of_orders(world, engine, self.ordered.drain(..));
        world.advance_patrols();
        self.deal(world, parallel, |section, mut share, rules| {
            share.brief_squadrons(section, rules.dt());
            share.survey(section, rules.dt());
        });
        world.pass_on_wards(self.sections.iter().flat_map(|section| &section.on_mission));
        world.brief_wings();
        world.line_up(
            &mut self.queue,
            &self.index,
            self.sections.iter().flat_map(|section| &section.landing),
        );
        self.index.rebuild(world, parallel);
        self.think(world, engine, parallel);
        self.act(world, parallel);
        tell_of_hits(world, engine);
        world.stow();
        self.retire_agents(world, engine);
        world.launch_rearmed(&self.index);
        world.end_if_decided();
    }

    /// Senses as a step does, and changes nothing in the world.
    pub(crate) fn sense(&mut self, world: &mut World, parallel: bool) {
        self.deal(world, parallel, |section, mut share, rules| share.survey(section, rules.dt()));
        self.index.rebuild(world, parallel);
    }

    /// The world as it was last sensed.
    pub(crate) fn picture<'w>(&'w self, world: &'w World) -> Picture<'w> {
        Picture { bodies: &world.bodies, classes: &world.classes, index: &self.index }
    }

    fn deal(&mut self, world: &mut World, parallel: bool, work: impl Fn(&mut Section, Share, Rules) + Sync) {
        let rules = Rules { classes: &world.classes, step: world.step, now: world.steps };
        let World { bodies, pilots, squadrons, .. } = world;
        let whole = Share { bodies, pilots, squadrons, blips: &mut self.index.blips };
        whole.deal(&mut self.sections, parallel, &|section, share| work(section, share, rules));
    }

    fn think(&self, world: &mut World, engine: &mut Engine<ArenaHost>, parallel: bool) {
        let (dt, picture) =
            (world.dt(), Picture { bodies: &world.bodies, classes: &world.classes, index: &self.index });
        let agents = self.sections.iter().flat_map(|section| &section.agents);
        let crew = agents.zip(world.bodies.iter().zip(&mut world.pilots));
        let crew =
            crew.filter_map(|(&agent, (body, pilot))| Some((agent?, Drone { ship: &body.ship, pilot })));
        if parallel {
            engine.par_tick_all(crew, &picture, dt);
        } else {
            engine.tick_all(crew, &picture, dt);
        }
        engine.take_commands().for_each(drop);
    }

    fn act(&mut self, world: &mut World, parallel: bool) {
        self.sections.iter().flat_map(|section| &section.big_ships).for_each(|&id| world.fire_turrets(id));
        self.deal(world, parallel, |section, share, rules| share.fire_and_fly(section, rules));
        world.carry_hard_points();
        for section in &mut self.sections {
            world.launch(section);
            self.unsettled.append(&mut section.unsettled);
        }
        let (dt, picture) =
            (world.dt(), Picture { bodies: &world.bodies, classes: &world.classes, index: &self.index });
        self.touches.gather(&mut self.sections, 1, parallel, |_, section, touches| {
            for id in section.ids().filter(|&id| picture.index.is_close(id)) {
                picture.bodies[id].find_touches(&picture, dt, touches);
            }
        });
        self.strikes.gather(&mut world.projectiles, CHUNK, parallel, |index, projectile, strikes| {
            projectile.fly(&picture, dt);
            strikes.extend(projectile.first_strike(&picture, dt).map(|(id, at)| (index, id, at)));
        });
        self.unsettled.extend(self.strikes.all.iter().map(|&(_, id, _)| id));
        self.unsettled.extend(self.touches.all.iter().flat_map(|&(first, second)| [first, second]));
        world.strike(&self.strikes.all);
        world.collide(&mut self.touches.all);
        world.settle(&mut self.unsettled);
    }

    /// Halts the tasks of the ships that left the game in this step. One that will be back keeps its agent.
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
                // Its tree has compiled before. If it no longer does, the agent goes on as it is.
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

/// Sends the event `ordered`. Like the next, it is lost on leaves that do not declare it.
pub(crate) fn tell_of_orders(
    world: &World,
    engine: &mut Engine<ArenaHost>,
    ships: impl Iterator<Item = BodyId>,
) {
    for agent in ships.filter_map(|id| world.body(id)?.agent) {
        let _ = engine.send(agent, "ordered");
    }
}

/// Sends the event `hit`. A ship feels the hits on its hard points. One that would not heed it is spared the cost.
fn tell_of_hits(world: &World, engine: &mut Engine<ArenaHost>) {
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
        // Left to itself, rayon cuts a few long pieces, and one thread then waits for the other's last.
        let pieces = items.par_chunks_mut(piece).zip(&mut self.chunks).with_max_len(1);
        pieces.enumerate().for_each(|(chunk, (items, found))| {
            (chunk * piece..).zip(items).for_each(|(index, item)| search(index, item, found));
        });
        self.chunks.iter_mut().for_each(|found| self.all.append(found));
    }
}
