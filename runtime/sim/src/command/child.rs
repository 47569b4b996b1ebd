//! Does a command in a child process, so that a game which calls `process::exit(0)` cannot pass for a success.
//!
//! The child is this program again, with the same arguments. It says that the command is done by an exit status of
//! its own. The parent passes each signal on as a byte on the child's standard input, as `std` cannot send one.

use std::io::{self, Read, Write};
use std::process::{Command, ExitCode, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;
use std::{env, thread};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

use super::console::{self, CommandResult, Failure};

/// The parent sets this variable for the child.
const IS_CHILD: &str = "SORTIE_IS_CHILD";
/// A user sets this variable to have no child, as under a debugger.
const ONE_PROCESS: &str = "SORTIE_ONE_PROCESS";
/// The child adds this to the command's exit status. No game is likely to exit with the sum.
const DONE: u8 = 213;
/// How often the parent looks for a signal, and for the child's end.
const POLL: Duration = Duration::from_millis(5);

/// Has a child process do `command`, and returns the status for this process to exit with.
pub(super) fn run_in_child(command: impl FnOnce() -> CommandResult) -> ExitCode {
    if env::var_os(ONE_PROCESS).is_some() {
        return console::exit(command());
    }
    if env::var_os(IS_CHILD).is_some() {
        let listening = thread::Builder::new().name("sortie-signals".into()).spawn(raise_signals_of_parent);
        let outcome = listening.map_err(Failure::from).and_then(|_| command());
        return (DONE + console::conclude(outcome)).into();
    }
    let message = match start_and_wait() {
        Ok(status) => match status.code().and_then(|code| u8::try_from(code).ok()?.checked_sub(DONE)) {
            Some(own @ 0..=2) => return own.into(),
            _ => format!("the game ended the process ({status}) before the command was done"),
        },
        Err(cause) => format!("cannot start this program again, to run the game: {cause}"),
    };
    console::exit(Err(Failure::Input(message)))
}

/// Returns the child's exit status. If a signal has come, this process ends by it once the child has ended.
fn start_and_wait() -> io::Result<ExitStatus> {
    let (caught, mut last_signal) = (Arc::new(AtomicUsize::new(0)), None);
    for signal in [SIGINT, SIGTERM] {
        flag::register_usize(signal, Arc::clone(&caught), signal as usize)?;
    }
    let mut command = Command::new(env::current_exe()?);
    let mut child = command.args(env::args_os().skip(1)).env(IS_CHILD, "1").stdin(Stdio::piped()).spawn()?;
    loop {
        let status = child.try_wait()?;
        let signal = caught.swap(0, Ordering::Relaxed) as u8;
        if signal != 0 {
            last_signal = Some(signal);
            // This fails only if the child has ended.
            _ = child.stdin.as_mut().map(|pipe| pipe.write_all(&[signal]));
        }
        if let Some(status) = status {
            last_signal.map_or(Ok(()), |signal| low_level::emulate_default_handler(signal.into()))?;
            return Ok(status);
        }
        thread::sleep(POLL);
    }
}

fn raise_signals_of_parent() {
    for signal in io::stdin().lock().bytes().map_while(Result::ok) {
        _ = low_level::raise(signal.into());
    }
    // The pipe has closed, so the parent was killed, and nobody waits for the result.
    _ = low_level::raise(SIGTERM);
}
