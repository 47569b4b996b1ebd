//! The Sortie editor as an egui library.
//!
//! [`open_window`] gives it a window of its own. [`Editor`] puts it in any egui app:
//!
//! ```no_run
//! use sortie_editor::{Editor, Options};
//!
//! let mut editor = Editor::new(Options::default().with_path("assets/trees"))?;
//! // On each frame:
//! # egui::__run_test_ui(|ui| {
//! editor.ui(ui);
//! # });
//! # Ok::<(), sortie_editor::Error>(())
//! ```
//!
//! | Feature | Adds |
//! |---|---|
//! | `window` (default) | All of this library, and `sortie edit`. |
//! | `arena` (default) | The battle, the drones' leaves, the stock files, `sortie init`, `sortie run` and battle tests |

#[cfg(all(feature = "window", feature = "arena"))]
mod arena;
#[cfg(feature = "window")]
mod attached;
#[cfg(feature = "window")]
mod canvas;
#[cfg(feature = "window")]
mod commands;
#[cfg(feature = "window")]
mod field;
#[cfg(feature = "window")]
mod icons;
#[cfg(feature = "window")]
mod live;
#[cfg(feature = "window")]
mod options;
#[cfg(feature = "window")]
mod panels;
#[cfg(feature = "window")]
mod plugin;
#[cfg(feature = "window")]
mod project;
#[cfg(feature = "window")]
mod session;
#[cfg(feature = "window")]
mod shell;
#[cfg(feature = "window")]
mod testing;
#[cfg(feature = "window")]
mod theme;
// Shared with the command, and no part of the API.
#[doc(hidden)]
pub mod tree_tests;
// Likewise.
#[cfg(feature = "arena")]
#[doc(hidden)]
pub mod trial;
#[cfg(feature = "window")]
mod widgets;
#[cfg(feature = "window")]
mod window;

#[cfg(feature = "window")]
pub use {
    attached::Attach,
    options::{Error, Options},
    shell::Editor,
    window::open_window,
};
