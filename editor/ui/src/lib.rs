//! The Sortie editor as an egui library. It has no game of its own: [`Options`] gives it one.
//!
//! [`open_window`] gives it a window of its own. [`Editor`] puts it in any egui app:
//!
//! ```no_run
//! use sortie_ui::{Editor, Options};
//!
//! let mut editor = Editor::new(Options::default().with_path("assets/trees"))?;
//! // On each frame:
//! # egui::__run_test_ui(|ui| {
//! editor.ui(ui);
//! # });
//! # Ok::<(), sortie_ui::Error>(())
//! ```

mod attached;
mod bidi;
mod canvas;
mod commands;
mod compare;
mod field;
mod icons;
mod live;
mod options;
mod panels;
mod picture;
mod project;
mod review;
mod session;
mod shell;
mod simulated;
mod testing;
mod theme;
mod view;
mod widgets;
mod window;

pub use attached::Attach;
/// The version of egui that the editor is drawn with.
pub use egui;
pub use options::{Error, Options};
#[doc(hidden)]
pub use picture::tree_as_svg;
pub use shell::Editor;
pub use window::open_window;
