//! The editor in a window of its own.

mod placement;
#[cfg(all(unix, not(target_os = "macos")))]
mod portal;

use egui::{ViewportBuilder, ViewportCommand};

use self::placement::MIN_SIZE;
pub(crate) use self::placement::Placement;
use crate::options::{Error, Options};
use crate::shell::Editor;
use crate::theme;

/// Opens the editor in its own window, and returns when the window is closed. Call this on the main thread.
///
/// Use [`Editor`] instead to show the editor inside another egui app.
///
/// # Errors
/// Fails as [`Editor::new`] does, or if there is no display.
pub fn open_window(options: Options) -> Result<(), Error> {
    let mut editor = Editor::new(options)?;
    if !has_display() {
        return Err(Error::NoDisplay);
    }
    let placement = editor.placement.unwrap_or_default().or_default_if_invalid();
    let viewport = ViewportBuilder::default().with_title("Sortie").with_app_id("sortie");
    let viewport = placement.size(viewport).with_min_inner_size(MIN_SIZE);
    let native = eframe::NativeOptions {
        viewport,
        // The default menu handles Cmd+Q by exiting, with no close request that the editor could cancel.
        #[cfg(target_os = "macos")]
        event_loop_builder: Some(Box::new(|builder| {
            winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(builder, false);
        })),
        ..eframe::NativeOptions::default()
    };
    editor.placement = Some(placement);
    let create = |creation: &eframe::CreationContext| {
        placement.place(creation.winit_window().map(AsRef::as_ref), &creation.egui_ctx);
        #[cfg(all(unix, not(target_os = "macos")))]
        portal::follow_theme(creation.egui_ctx.clone());
        Ok(Box::new(Window { editor, title: String::new() }) as Box<dyn eframe::App>)
    };
    eframe::run_native("Sortie", native, Box::new(create)).map_err(|cause| Error::Window(cause.to_string()))
}

fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos"))
        || ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set)
}

struct Window {
    editor: Editor,
    title: String,
}

impl eframe::App for Window {
    /// Guards unsaved edits against a close request. Unlike [`Editor::ui`], this runs even while the window
    /// is hidden.
    fn logic(&mut self, ctx: &egui::Context, _: &mut eframe::Frame) {
        if self.editor.guard_close(ctx) {
            ctx.send_viewport_cmd(ViewportCommand::Minimized(false));
        }
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        // This sets the theme of the window's frame.
        ui.ctx().set_theme(self.editor.theme);
        self.editor.ui(ui);
        self.editor.placement.iter_mut().for_each(|placement| placement.follow(ui.ctx()));
        let title = self.editor.title();
        if title != self.title {
            ui.ctx().send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        theme::panel().to_normalized_gamma_f32()
    }
}
