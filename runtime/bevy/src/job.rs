//! Tasks that an ordinary system carries out.

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, OnceLock};

use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};
use sortie::{Context, Declaration, Host, Leaf, NodeKind, Refusal, Status, Task};
use sortie_language::declare::Data;

use crate::{WorldChange, on_entity};

/// A leaf that puts a [`Job`] on its entity, and runs until a system finishes that. Add it to the game's
/// leaves as `.task::<BySystem<MyLeaf>>()`.
pub trait SystemTask<H: Host>: Leaf {
    /// What the system needs to know, and keeps while it works.
    type Work: Send + Sync + 'static;

    /// Begins a run.
    fn start(&self, cx: &mut Context<H>) -> Self::Work;
}

/// Work for a system, which dereferences to its `T`. It is there from the end of the tick that starts its
/// [`SystemTask`], to the end of the one that sees it finished or halts it.
///
/// An entity has one for each `T`. If it is removed or replaced before it is finished, its task fails.
/// Save it like any other component; a restored task that finds none starts again.
#[derive(Component, Debug, Serialize, Deserialize)]
pub struct Job<T> {
    work: T,
    duty: Duty,
}

impl<T> Job<T> {
    /// Has the task succeed, or fail, in its next tick. Only the first call counts.
    pub fn finish(&mut self, has_succeeded: bool) {
        self.duty.0.end(if has_succeeded { End::Success } else { End::Failure });
    }

    /// True from [`finish`](Self::finish) on. It matters to a system that may run again before the tree does.
    pub fn is_finished(&self) -> bool {
        self.duty.0.0.get().is_some()
    }

    /// No task waits for it, as after a load.
    fn is_orphan(&self) -> bool {
        Arc::strong_count(&self.duty.0.0) == 1
    }
}

/// The copy is as if saved and loaded: finishing it does not finish the original's task.
impl<T: Clone> Clone for Job<T> {
    fn clone(&self) -> Self {
        Self { work: self.work.clone(), duty: Duty(Option::<End>::from(self.duty.0.clone()).into()) }
    }
}

impl<T: MapEntities> MapEntities for Job<T> {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.work.map_entities(mapper);
    }
}

impl<T> Deref for Job<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.work
    }
}

impl<T> DerefMut for Job<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.work
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum End {
    Success,
    Failure,
    /// The game was loaded without the job.
    Lost,
}

/// Shared by a task and its job, as a leaf cannot read a component that its host does not name.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Option<End>", into = "Option<End>")]
struct Link(Arc<OnceLock<End>>);

impl Link {
    fn end(&self, end: End) {
        self.0.get_or_init(|| end);
    }
}

impl From<Option<End>> for Link {
    fn from(end: Option<End>) -> Self {
        Self(Arc::new(end.map_or_else(OnceLock::new, OnceLock::from)))
    }
}

impl From<Link> for Option<End> {
    fn from(link: Link) -> Self {
        link.0.get().copied()
    }
}

/// The job's side of a link, which leaves no task waiting for ever.
#[derive(Debug, Serialize, Deserialize)]
#[serde(transparent)]
struct Duty(Link);

impl Drop for Duty {
    fn drop(&mut self) {
        self.0.end(End::Failure);
    }
}

/// The task's side of a link. It is public only as a state must be.
#[derive(Debug, Default, Serialize, Deserialize)]
#[allow(unreachable_pub)]
pub struct Run {
    link: Link,
    /// False after a restore, until it has looked for its job.
    #[serde(skip)]
    is_joined: bool,
}

/// The copy is as if saved and loaded, so a rollback finds its job again.
impl Clone for Run {
    fn clone(&self) -> Self {
        Self { link: Option::<End>::from(self.link.clone()).into(), is_joined: false }
    }
}

impl Run {
    fn rejoin<T: Send + Sync + 'static>(&mut self) -> WorldChange {
        self.is_joined = true;
        let link = self.link.clone();
        on_entity(move |mut entity| match entity.get_mut::<Job<T>>().filter(|job| job.is_orphan()) {
            Some(mut job) => {
                if let Some(&end) = job.duty.0.0.get() {
                    link.end(end);
                }
                job.duty = Duty(link);
            }
            None => link.end(End::Lost),
        })
    }

    /// Removes its job, but not one that another task has put in its place.
    fn dismiss<T: Send + Sync + 'static>(&self) -> WorldChange {
        let link = self.link.clone();
        on_entity(move |mut entity| {
            if entity
                .get::<Job<T>>()
                .is_some_and(|job| Arc::ptr_eq(&job.duty.0.0, &link.0) || job.is_orphan())
            {
                entity.remove::<Job<T>>();
            }
        })
    }
}

/// Makes a task of a [`SystemTask`], with the same name and settings.
#[derive(Debug)]
pub struct BySystem<L>(L);

impl<L: Leaf> Leaf for BySystem<L> {
    const SORTIE_PREPARE: Option<fn(&mut Self) -> Result<(), Refusal>> = match L::SORTIE_PREPARE {
        Some(_) => Some(|leaf| L::SORTIE_PREPARE.map_or(Ok(()), |prepare| prepare(&mut leaf.0))),
        None => None,
    };

    fn declare(kind: NodeKind) -> Declaration {
        L::declare(kind)
    }

    fn build(data: &Data) -> Self {
        Self(L::build(data))
    }
}

impl<H: Host<Command = WorldChange>, L: SystemTask<H>> Task<H> for BySystem<L> {
    type State = Run;

    fn start(&self, cx: &mut Context<H>) -> Run {
        let link = Link::default();
        let job = Job { work: self.0.start(cx), duty: Duty(link.clone()) };
        cx.command(on_entity(|mut entity| _ = entity.insert(job)));
        Run { link, is_joined: true }
    }

    fn tick(&self, run: &mut Run, cx: &mut Context<H>) -> Status {
        match run.link.0.get().copied() {
            Some(End::Lost) => *run = self.start(cx),
            Some(end) => {
                cx.command(run.dismiss::<L::Work>());
                return matches!(end, End::Success).into();
            }
            None if !run.is_joined => cx.command(run.rejoin::<L::Work>()),
            None => {}
        }
        Status::Running
    }

    fn halt(&self, run: &mut Run, cx: &mut Context<H>) {
        cx.command(run.dismiss::<L::Work>());
    }
}
