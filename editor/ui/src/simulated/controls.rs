//! The bar above the view, with the scenario, the seed and the speed, and the view's caption.

use egui::{Align, ComboBox, DragValue, Label, Layout, Ui, vec2};
use sortie::Source;

use super::{Motion, SimulatedGame};
use crate::field::Field;
use crate::live::game::LiveGame;
use crate::project::is_scenario;

const SPEEDS: [f64; 7] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 16.0];

impl SimulatedGame {
    pub(super) fn bar_ui(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            if !self.is_recording() {
                self.start_ui(ui);
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                self.speed_ui(ui);
                self.camera_ui(ui);
                if let Some(name) = self.recording_path().and_then(|path| path.file_name()) {
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                        ui.add(Label::new(name.to_string_lossy().into_owned()).truncate());
                    });
                }
            });
        });
    }

    /// Shows the camera's buttons, in a bar that runs from right to left.
    pub(crate) fn camera_ui(&mut self, ui: &mut Ui) {
        self.view.camera_ui(ui);
    }

    fn start_ui(&mut self, ui: &mut Ui) {
        if self.scenario.is_some() || self.files.iter().any(is_scenario) {
            self.scenario_ui(ui);
        }
        let has_new_seed = self.seed_ui(ui);
        if ui.button("Restart").clicked() || has_new_seed {
            self.restart();
        }
    }

    fn scenario_ui(&mut self, ui: &mut Ui) {
        let (current, mut chosen) = (self.scenario_name(), None);
        let menu = ComboBox::from_id_salt("scenario").width(92.0).truncate().selected_text(current);
        ui.allocate_ui(vec2(104.0, ui.available_height()), |ui| {
            let menu = menu.height(400.0).show_ui(ui, |ui| {
                let scenarios = self.files.iter().filter(|file| is_scenario(file));
                let mut names: Vec<&str> = scenarios.map(Source::name).collect();
                // Scenarios in a subfolder come last.
                names.sort_by_key(|&name| (name != current, name.contains('/')));
                for name in names {
                    if ui.selectable_label(name == current, name).clicked() {
                        chosen = Some(name.to_owned());
                    }
                }
            });
            menu.response.accessible_name("Scenario").on_hover_text("Scenario");
        });
        if let Some(name) = chosen {
            self.start_on(&name);
        }
    }

    /// Returns true if the user has changed the seed.
    fn seed_ui(&mut self, ui: &mut Ui) -> bool {
        let mut seed = self.seed.unwrap_or(self.moment.seed);
        let read = |typed: &str| {
            typed.trim().parse().map_err(|_| format!("A seed is a whole number from 0 to {}.", u64::MAX))
        };
        let field = Field::new(ui, "seed", &seed.to_string());
        let (response, typed) = field.number(ui, DragValue::new(&mut seed).prefix("seed ").speed(0.1), read);
        let response = response.accessible_name("Seed").on_hover_text("Another seed gives another run");
        let new_seed = typed.or(response.changed().then_some(seed));
        self.seed = new_seed.or(self.seed);
        new_seed.is_some()
    }

    pub(super) fn speed_ui(&mut self, ui: &mut Ui) {
        let menu =
            ComboBox::from_id_salt("speed").width(52.0).selected_text(format!("{}×", self.clock.speed));
        let menu = menu.show_ui(ui, |ui| {
            for speed in SPEEDS {
                ui.selectable_value(&mut self.clock.speed, speed, format!("{speed}×"));
            }
        });
        menu.response.accessible_name("Speed").on_hover_text("Speed");
    }

    /// Returns the view's caption: which run it shows, and how time passes, if either is unusual.
    pub(super) fn caption(&self) -> Option<String> {
        let parts = self.shown_run.iter().cloned().chain(self.time_caption());
        parts.reduce(|run, time| format!("{run}. {time}"))
    }

    fn time_caption(&self) -> Option<String> {
        let (asked, kept) = (self.clock.speed, self.clock.kept_speed);
        let ago = self.overview.seconds_at(self.overview.last).unwrap_or_default() - self.moment.time;
        Some(match self.motion {
            _ if self.connection.failure().is_some() => "Stopped".to_owned(),
            _ if self.connection.silence().is_some() && !self.is_recording() => "Not answering".to_owned(),
            _ if !self.overview.is_running => "Starting".to_owned(),
            _ if self.is_recording() && !self.overview.is_in_past() => "The recording ends here".to_owned(),
            // Damage may have cost the map, and then a warning above it says so.
            _ if self.is_recording() && !self.has_map() && !self.moment.warnings.is_empty() => {
                "No map can be read at this moment".to_owned()
            }
            _ if self.is_recording() && !self.has_map() => {
                "The game drew no map. See `Engine::draw`.".to_owned()
            }
            Motion::Paused if self.is_recording() => "Paused".to_owned(),
            Motion::Replaying => "Replay".to_owned(),
            Motion::Paused if self.overview.is_in_past() => format!("{ago:.2} s in the past"),
            Motion::Paused if self.moment.is_at_end => "The scenario is over".to_owned(),
            Motion::Paused => "Paused".to_owned(),
            Motion::Playing if kept < 0.7 * asked => format!("As fast as it can: {kept:.1}×"),
            Motion::Playing => return None,
        })
    }
}
