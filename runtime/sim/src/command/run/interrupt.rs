//! Ctrl-C, or a request to terminate, as something to look for between steps.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

use crate::Run;
use crate::command::console::tell;

/// A second signal ends the process at once, but not before this long: `timeout` sends each twice.
const PATIENCE: Duration = Duration::from_millis(500);
/// A step that still goes on this long after the first signal is taken to hang.
const STEP_PATIENCE: Duration = Duration::from_secs(2);

/// Clones share it.
#[derive(Clone, Default)]
pub(super) struct Interrupt {
    /// The number of the signal that has come, or 0.
    signal: Arc<AtomicUsize>,
    /// The number of the step that is being taken, or 0 between steps.
    step: Arc<AtomicU64>,
    seed: Arc<AtomicU64>,
}

impl Interrupt {
    pub(super) fn catch() -> io::Result<Self> {
        let (interrupt, is_overdue) = (Self::default(), Arc::new(AtomicBool::new(false)));
        // Catching SIGHUP too would undo `nohup`.
        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_default(signal, Arc::clone(&is_overdue))?;
            flag::register_usize(signal, Arc::clone(&interrupt.signal), signal as usize)?;
        }
        let seen = interrupt.clone();
        thread::Builder::new().name("sortie-interrupt".into()).spawn(move || {
            while !seen.has_come() {
                thread::sleep(PATIENCE / 5);
            }
            thread::sleep(PATIENCE);
            is_overdue.store(true, Ordering::Relaxed);
            thread::sleep(STEP_PATIENCE - PATIENCE);
            seen.end_if_hung();
        })?;
        Ok(interrupt)
    }

    pub(super) fn has_come(&self) -> bool {
        self.signal.load(Ordering::Relaxed) != 0
    }

    /// Takes the next step of `run`. If the step hangs, a signal still ends the process.
    pub(super) fn step(&self, run: &mut Run) -> Result<(), crate::Error> {
        self.seed.store(run.seed, Ordering::Relaxed);
        self.step.store(run.steps + 1, Ordering::Relaxed);
        let outcome = run.step();
        self.step.store(0, Ordering::Relaxed);
        outcome
    }

    fn end_if_hung(self) {
        let (step, seed) = (self.step.load(Ordering::Relaxed), self.seed.load(Ordering::Relaxed));
        if step != 0 {
            tell(format_args!("error: the game hangs in step {step} of seed {seed}"));
            _ = self.pass_on();
        }
    }

    /// Ends the process by the signal, if one came, so that a shell's loop around it stops too.
    pub(super) fn pass_on(self) -> io::Result<()> {
        match self.signal.load(Ordering::Relaxed) {
            0 => Ok(()),
            signal => low_level::emulate_default_handler(signal as i32),
        }
    }
}
