//! Ctrl-C, or a request to terminate, as something to look for between steps.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

/// A second signal ends the process at once, but not before this long: `timeout` sends each twice.
const PATIENCE: Duration = Duration::from_millis(500);

/// The number of the signal that has come, or 0.
pub(super) struct Interrupt(Arc<AtomicUsize>);

impl Interrupt {
    pub(super) fn catch() -> io::Result<Self> {
        let (caught, is_overdue) = (Arc::new(AtomicUsize::new(0)), Arc::new(AtomicBool::new(false)));
        // Catching SIGHUP too would undo `nohup`.
        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_default(signal, Arc::clone(&is_overdue))?;
            flag::register_usize(signal, Arc::clone(&caught), signal as usize)?;
        }
        let seen = Self(Arc::clone(&caught));
        thread::Builder::new().name("sortie-interrupt".into()).spawn(move || {
            while !seen.has_come() {
                thread::sleep(PATIENCE / 5);
            }
            thread::sleep(PATIENCE);
            is_overdue.store(true, Ordering::Relaxed);
        })?;
        Ok(Self(caught))
    }

    pub(super) fn has_come(&self) -> bool {
        self.0.load(Ordering::Relaxed) != 0
    }

    /// Ends the process by the signal, if one came, so that a shell's loop around it stops too.
    pub(super) fn pass_on(self) -> io::Result<()> {
        match self.0.load(Ordering::Relaxed) {
            0 => Ok(()),
            signal => low_level::emulate_default_handler(signal as i32),
        }
    }
}
