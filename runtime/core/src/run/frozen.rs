//! A page as a checkpoint holds it.

use std::sync::{Arc, Mutex, PoisonError};

use super::{Memory, Page, PendingHalts, Program};
use crate::Host;
use crate::storage::{FrozenData, Rows};

pub(crate) struct FrozenPage<H: Host> {
    program: Arc<Program<H>>,
    turn: usize,
    occupied: Rows,
    /// The lock is needed because threads may share a snapshot, and a game's states need not be `Sync`.
    memories: Mutex<(Memory, Vec<PendingHalts<H>>)>,
    data: FrozenData,
}

impl<H: Host> Page<H> {
    pub(crate) fn freeze(&self) -> FrozenPage<H> {
        FrozenPage {
            program: Arc::clone(&self.program),
            turn: self.turn,
            occupied: self.occupied,
            memories: Mutex::new((self.memory.clone(), self.pending_halts.clone())),
            data: self.data.freeze(),
        }
    }
}

impl<H: Host> FrozenPage<H> {
    pub(crate) fn thaw(&self) -> Page<H> {
        let (memory, pending_halts) = self.memories.lock().unwrap_or_else(PoisonError::into_inner).clone();
        Page {
            program: Arc::clone(&self.program),
            turn: self.turn,
            occupied: self.occupied,
            memory,
            pending_halts,
            log: None,
            data: self.data.thaw(),
        }
    }
}
