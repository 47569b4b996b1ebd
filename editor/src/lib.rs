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

mod canvas;
mod commands;
mod field;
mod icons;
mod live;
mod options;
mod panels;
mod project;
mod session;
mod shell;
mod text;
mod theme;
mod window;

pub use live::Attach;
pub use options::{Error, Options};
pub use shell::Editor;
pub use window::open_window;
