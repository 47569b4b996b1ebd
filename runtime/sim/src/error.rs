//! Why a run cannot start or go on, and the guard that turns a game's panic into such an error.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

use serde::{Deserialize, Serialize};
use sortie::Problems;

/// What a game's own code returns. `?` converts any error to it, and `Err("text".into())` works too.
pub type GameResult<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Why a run, a comparison or the like has no result.
#[derive(Clone, Debug, PartialEq, thiserror::Error, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Error {
    /// There are mistakes in the scenario, or in a tree that it needs.
    #[error("{0}")]
    Files(#[from] Problems),
    /// A number, such as that of the runs, is past its limit.
    #[error("{0}")]
    OutOfRange(String),
    /// The game returned an error, or panicked.
    #[error("{0}")]
    Game(String),
    /// The request makes no sense for this game or these files.
    #[error("{0}")]
    Refused(String),
    /// The caller [cancelled](crate::Progress::cancel) the work.
    #[error("it was cancelled")]
    Cancelled,
}

pub(crate) fn check_range(name: &str, value: f64, min: f64, max: f64) -> Result<(), Error> {
    if (min..=max).contains(&value) {
        return Ok(());
    }
    Err(Error::OutOfRange(format!("{name} must be from {min} to {max}, not {value}")))
}

thread_local! {
    /// The file and line of this thread's last panic. A panic's payload lacks them.
    static PANIC_PLACE: Cell<Option<String>> = const { Cell::new(None) };
}

/// Makes [`guard`] name the place of each panic. The hook is global, so only a program's `main` installs it.
pub(crate) fn remember_panic_places() {
    let previous = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        PANIC_PLACE.set(info.location().map(ToString::to_string));
        previous(info);
    }));
}

/// Calls the game's code. `when` completes "the game failed …", and is called only after a failure.
pub(crate) fn guard<T>(
    when: impl FnOnce() -> String,
    call: impl FnOnce() -> GameResult<T>,
) -> Result<T, Error> {
    match panic::catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(value)) => Ok(value),
        Ok(Err(cause)) => Err(match (cause.downcast_ref(), cause.downcast_ref(), cause.downcast_ref()) {
            (Some(problems), ..) | (_, Some(sortie::Error::BrokenTree { problems, .. }), _) => {
                Error::Files(Problems::clone(problems))
            }
            (.., Some(error)) => Error::clone(error),
            _ => Error::Game(format!("the game failed {}: {cause}", when())),
        }),
        Err(payload) => {
            let text = payload.downcast_ref::<String>().map(String::as_str);
            let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
            let place = PANIC_PLACE.take().map(|place| format!(" (at {place})")).unwrap_or_default();
            Err(Error::Game(format!("the game panicked {}: {text}{place}", when())))
        }
    }
}
