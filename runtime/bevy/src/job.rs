//! Tasks that an ordinary Bevy system carries out.
//!
//! The task inserts a [`Job`] component, and a system works on the job and finishes it. The task cannot simply read
//! the component to learn the result, because a leaf sees only the components that its host names. So the task and
//! the job share a write-once `ResultSlot`. Dropping the job writes a failure there, so no task waits for ever.
//!
//! Saving or cloning gives each side its own copy of the slot. A restored task therefore uses its first tick to
//! attach to its entity's job again. If the job was not saved, the task restarts.

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, OnceLock};

use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};
use sortie::{Context, Declaration, Host, Leaf, NodeKind, Refusal, Status, Task};
use sortie_language::declare::Data;

use crate::{WorldChange, on_entity};

/// A leaf that puts a [`Job`] on its entity, and runs until a system finishes the job. Add it to the game's leaves
/// as `.task::<BySystem<MyLeaf>>()`.
pub trait SystemTask<H: Host>: Leaf {
    /// The job's data: the system's input, and any progress that it keeps.
    type Work: Send + Sync + 'static;

    /// Returns the data of a new job. This is called each time the task starts.
    fn start(&self, cx: &mut Context<H>) -> Self::Work;
}

/// A component that holds work for a system, and dereferences to its `T`. It is inserted after the tick that starts
/// its [`SystemTask`], and removed after the tick in which the task sees the result or is halted.
///
/// An entity has at most one job for each `T`. If a job is removed or replaced before it is finished, its task
/// fails. Save a job like any other component; a restored task that finds no job starts again.
#[derive(Component, Debug, Serialize, Deserialize)]
pub struct Job<T> {
    work: T,
    #[serde(rename = "duty")]
    slot: FailOnDrop,
}

impl<T> Job<T> {
    /// Makes the task succeed or fail in its next tick. Only the first call counts.
    pub fn finish(&mut self, has_succeeded: bool) {
        self.slot.0.set(if has_succeeded { JobResult::Success } else { JobResult::Failure });
    }

    /// Returns whether [`finish`](Self::finish) has been called. Check this in a system that may run again before
    /// the tree does.
    pub fn is_finished(&self) -> bool {
        self.slot.0.0.get().is_some()
    }

    /// Returns whether no task is attached to this job, as is the case after a load.
    fn is_orphan(&self) -> bool {
        Arc::strong_count(&self.slot.0.0) == 1
    }
}

/// A clone behaves as if saved and loaded: finishing it does not finish the original's task.
impl<T: Clone> Clone for Job<T> {
    fn clone(&self) -> Self {
        Self {
            work: self.work.clone(),
            slot: FailOnDrop(Option::<JobResult>::from(self.slot.0.clone()).into()),
        }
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
#[serde(rename = "End")]
enum JobResult {
    Success,
    Failure,
    /// The game was loaded without the job.
    Lost,
}

/// A job's result, which the job and its task share. The first value that is set stays.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Option<JobResult>", into = "Option<JobResult>")]
struct ResultSlot(Arc<OnceLock<JobResult>>);

impl ResultSlot {
    fn set(&self, result: JobResult) {
        self.0.get_or_init(|| result);
    }
}

impl From<Option<JobResult>> for ResultSlot {
    fn from(result: Option<JobResult>) -> Self {
        Self(Arc::new(result.map_or_else(OnceLock::new, OnceLock::from)))
    }
}

impl From<ResultSlot> for Option<JobResult> {
    fn from(slot: ResultSlot) -> Self {
        slot.0.get().copied()
    }
}

/// The job's side of the slot. Dropping it fails the task, unless a result has been set.
#[derive(Debug, Serialize, Deserialize)]
#[serde(transparent)]
struct FailOnDrop(ResultSlot);

impl Drop for FailOnDrop {
    fn drop(&mut self) {
        self.0.set(JobResult::Failure);
    }
}

/// The task's side of the slot. The type is `pub` only because it is the `State` of a public task.
#[derive(Debug, Default, Serialize, Deserialize)]
#[allow(unreachable_pub)]
#[serde(rename = "Run")]
pub struct TaskState {
    #[serde(rename = "link")]
    slot: ResultSlot,
    /// False after a restore, until the task has looked for its job.
    #[serde(skip)]
    is_attached: bool,
}

/// A clone behaves as if saved and loaded, so that a task looks for its job again after a rollback.
impl Clone for TaskState {
    fn clone(&self) -> Self {
        Self { slot: Option::<JobResult>::from(self.slot.clone()).into(), is_attached: false }
    }
}

impl TaskState {
    /// Returns a change that attaches this task to its entity's orphaned job, or sets `Lost` if there is no such
    /// job.
    fn reattach<T: Send + Sync + 'static>(&mut self) -> WorldChange {
        self.is_attached = true;
        let slot = self.slot.clone();
        on_entity(move |mut entity| match entity.get_mut::<Job<T>>().filter(|job| job.is_orphan()) {
            Some(mut job) => {
                if let Some(&result) = job.slot.0.0.get() {
                    slot.set(result);
                }
                job.slot = FailOnDrop(slot);
            }
            None => slot.set(JobResult::Lost),
        })
    }

    /// Returns a change that removes this task's job or an orphaned job, but leaves a job that another task
    /// inserted.
    fn remove_job<T: Send + Sync + 'static>(&self) -> WorldChange {
        let slot = self.slot.clone();
        on_entity(move |mut entity| {
            if entity
                .get::<Job<T>>()
                .is_some_and(|job| Arc::ptr_eq(&job.slot.0.0, &slot.0) || job.is_orphan())
            {
                entity.remove::<Job<T>>();
            }
        })
    }
}

/// Adapts a [`SystemTask`] into a [`Task`] with the same name and settings.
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
    type State = TaskState;

    fn start(&self, cx: &mut Context<H>) -> TaskState {
        let slot = ResultSlot::default();
        let job = Job { work: self.0.start(cx), slot: FailOnDrop(slot.clone()) };
        cx.command(on_entity(|mut entity| _ = entity.insert(job)));
        TaskState { slot, is_attached: true }
    }

    fn tick(&self, state: &mut TaskState, cx: &mut Context<H>) -> Status {
        match state.slot.0.get().copied() {
            Some(JobResult::Lost) => *state = self.start(cx),
            Some(result) => {
                cx.command(state.remove_job::<L::Work>());
                return matches!(result, JobResult::Success).into();
            }
            None if !state.is_attached => cx.command(state.reattach::<L::Work>()),
            None => {}
        }
        Status::Running
    }

    fn halt(&self, state: &mut TaskState, cx: &mut Context<H>) {
        cx.command(state.remove_job::<L::Work>());
    }
}
