//! The system's folder chooser.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, TryRecvError};

use egui::Context;

/// rfd returns `None` both when the chooser is cancelled and when the system has no chooser.
const NOTHING_CHOSEN: &str = if cfg!(any(windows, target_os = "macos")) {
    "No folder was chosen."
} else {
    "No folder was chosen. If no chooser came up, type the path here, or install xdg-desktop-portal or zenity."
};

/// An open folder chooser, which runs on its own thread.
pub(super) struct FolderChooser(Receiver<Option<PathBuf>>);

impl FolderChooser {
    pub(super) fn start(ctx: &Context, choose: fn() -> Option<PathBuf>) -> Self {
        let ((sender, receiver), ctx) = (mpsc::channel(), ctx.clone());
        // The chooser blocks until it is answered, and the window must go on drawing.
        std::thread::spawn(move || {
            _ = sender.send(choose());
            ctx.request_repaint();
        });
        Self(receiver)
    }

    /// Returns `None` while the chooser is open, and then the chosen folder or a message for the user.
    pub(super) fn answer(&self) -> Option<Result<PathBuf, &'static str>> {
        match self.0.try_recv() {
            Err(TryRecvError::Empty) => None,
            answer => Some(answer.ok().flatten().ok_or(NOTHING_CHOSEN)),
        }
    }
}
