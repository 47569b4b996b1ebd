//! The Appearance dialog: the theme, which applies to every folder, and the UI's zoom.

use egui::{Context, Grid, Theme, ThemePreference, Ui};
use serde::{Deserialize, Serialize};

use super::dialogs::ask_with_body;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum ThemeChoice {
    #[default]
    System,
    Light,
    Dark,
}

impl ThemeChoice {
    /// Returns the theme to use. When the editor is embedded, `System` follows the host app.
    pub(super) fn theme(self, ctx: &Context) -> Theme {
        match self {
            Self::System => ctx.theme(),
            Self::Light => Theme::Light,
            Self::Dark => Theme::Dark,
        }
    }
}

impl From<ThemeChoice> for ThemePreference {
    fn from(choice: ThemeChoice) -> Self {
        match choice {
            ThemeChoice::System => Self::System,
            ThemeChoice::Light => Self::Light,
            ThemeChoice::Dark => Self::Dark,
        }
    }
}

/// Shows the dialog. Returns false once it is closed.
pub(super) fn appearance_ui(ui: &Ui, choice: &mut ThemeChoice) -> bool {
    let body = |ui: &mut Ui| {
        Grid::new("appearance").min_col_width(52.0).show(ui, |ui| {
            ui.label("Theme");
            ui.horizontal(|ui| {
                ui.selectable_value(choice, ThemeChoice::System, "As the system");
                ui.selectable_value(choice, ThemeChoice::Light, "Light");
                ui.selectable_value(choice, ThemeChoice::Dark, "Dark");
            });
            ui.end_row();
            ui.label("Size");
            ui.horizontal(|ui| {
                for percent in [80.0, 100.0, 120.0, 140.0, 200.0] {
                    let is_now = (ui.ctx().zoom_factor() * 100.0).round() == percent;
                    if ui.selectable_label(is_now, format!("{percent} %")).clicked() {
                        ui.ctx().set_zoom_factor(percent / 100.0);
                    }
                }
            });
        });
        false
    };
    ask_with_body(ui, "Appearance", 380.0, body, &["OK"]).is_none()
}
