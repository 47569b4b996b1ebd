//! The Sortie editor as an egui library, with the arena as its default game.
//!
//! [`open_window`] gives it a window of its own. [`Editor`] puts it in any egui app. A game that needs no
//! arena can depend on `sortie-ui` instead, which has the same items.
//!
//! | Feature | Adds |
//! |---|---|
//! | `window` (default) | All of this library, and `sortie edit` |
//! | `arena` (default) | The arena, the drones' leaves and the stock files |

use sortie_sim::AnyGame;
#[cfg(feature = "window")]
pub use window::{Attach, Editor, Error, Options, open_window};

/// Returns the arena, if this build has it.
#[doc(hidden)]
pub fn stock_game() -> Option<AnyGame> {
    #[cfg(feature = "arena")]
    return Some(AnyGame::from(sortie_arena::game()));
    #[cfg(not(feature = "arena"))]
    None
}

#[cfg(feature = "window")]
mod window {
    use sortie::Sources;
    pub use sortie_ui::{Attach, Error, Options};

    use crate::stock_game;

    /// The editor, to show in any egui app.
    ///
    /// ```no_run
    /// use sortie_editor::{Editor, Options};
    ///
    /// let mut editor = Editor::new(Options::default().with_path("assets/trees"))?;
    /// // On each frame:
    /// # egui::__run_test_ui(|ui| {
    /// editor.ui(ui);
    /// # });
    /// # Ok::<(), sortie_editor::Error>(())
    /// ```
    pub struct Editor(sortie_ui::Editor);

    impl Editor {
        /// Reads the trees, and starts the game or waits for the one to attach to.
        ///
        /// # Errors
        /// If the path cannot be opened, or the game's program does not start. Mistakes in the files are
        /// shown in the editor instead.
        pub fn new(options: Options) -> Result<Self, Error> {
            sortie_ui::Editor::new(options.with_default_game(stock_game())).map(Self)
        }

        /// Shows the editor in all the room that is left in `ui`. Call it on every frame.
        ///
        /// If the window is asked to close while edits are unsaved, the editor holds it open and asks.
        pub fn ui(&mut self, ui: &mut sortie_ui::egui::Ui) {
            self.0.ui(ui);
        }

        /// Returns every file's text as it is now, with any unsaved edits.
        pub fn sources(&self) -> &Sources {
            self.0.sources()
        }

        /// Returns true if closing now would lose edits.
        pub fn has_unsaved_edits(&self) -> bool {
            self.0.has_unsaved_edits()
        }
    }

    /// Opens the editor in its own window, and returns when the window is closed. Call this on the main
    /// thread.
    ///
    /// Use [`Editor`] instead to show the editor inside another egui app.
    ///
    /// # Errors
    /// As [`Editor::new`], or if there is no display.
    pub fn open_window(options: Options) -> Result<(), Error> {
        sortie_ui::open_window(options.with_default_game(stock_game()))
    }
}
