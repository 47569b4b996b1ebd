//! The bar above the view, and the selected ship's gauges with their buttons.

use egui::{
    Align, Align2, Button, Color32, ComboBox, DragValue, FontId, Frame, Layout, Rect, RichText, Role,
    ScrollArea, Sense, Ui, WidgetInfo, vec2,
};
use sortie_arena::{Fate, Intervention};

use super::scene::Scene;
use super::worker::Request;
use super::{Battle, Motion, scenarios};
use crate::field::Field;
use crate::live::game::LiveGame;
use crate::theme;

const SPEEDS: [f64; 7] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 16.0];
/// What the buttons leave of a ship: too little for the stock trees, and enough to get home on.
const DRAINED_FUEL: f32 = 0.09;
const DAMAGED_STRUCTURE: f32 = 0.2;

impl Battle {
    pub(super) fn bar_ui(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            self.scenario_ui(ui);
            let field = Field::new(ui, "seed", &self.seed.to_string());
            let (seed, typed) =
                field.number(ui, DragValue::new(&mut self.seed).prefix("seed ").speed(0.1), |typed| {
                    typed
                        .trim()
                        .parse()
                        .map_err(|_| format!("A seed is a whole number from 0 to {}.", u64::MAX))
                });
            self.seed = typed.unwrap_or(self.seed);
            let seed = seed.accessible_name("Seed").on_hover_text("Another seed gives another battle");
            if ui.button("Restart").clicked() || seed.changed() || typed.is_some() {
                self.start(Some(self.seed).filter(|_| self.trouble.is_none()));
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let speeds = ComboBox::from_id_salt("speed")
                    .width(52.0)
                    .selected_text(format!("{}×", self.clock.speed));
                let speeds = speeds.show_ui(ui, |ui| {
                    for speed in SPEEDS {
                        ui.selectable_value(&mut self.clock.speed, speed, format!("{speed}×"));
                    }
                });
                speeds.response.accessible_name("Speed").on_hover_text("Speed");
                self.view.camera_ui(ui);
            });
        });
    }

    fn scenario_ui(&mut self, ui: &mut Ui) {
        let mut chosen = None;
        let menu = ComboBox::from_id_salt("scenario").width(92.0).truncate().selected_text(&self.scenario);
        ui.allocate_ui(vec2(104.0, ui.available_height()), |ui| {
            let menu = menu.height(400.0).show_ui(ui, |ui| {
                let mut names: Vec<&str> = scenarios(&self.files).collect();
                // Those in a subfolder, such as the drills, come last.
                names.sort_by_key(|&name| (name != self.scenario, name.contains('/')));
                for name in names {
                    if ui.selectable_label(name == self.scenario, name).clicked() {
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

    /// What the view says of the time, if that is not simply passing.
    pub(super) fn caption(&self) -> Option<String> {
        let (asked, kept) = (self.clock.speed, self.clock.kept_speed);
        let ago = self.overview.seconds_at(self.overview.last).unwrap_or_default() - self.scene.time;
        Some(match self.motion {
            _ if !self.overview.is_running => "Laying out".to_owned(),
            Motion::Replaying => "Replay".to_owned(),
            Motion::Paused if self.overview.is_in_past() => format!("{ago:.2} s in the past"),
            Motion::Paused if self.scene.is_at_end => "The scenario is over".to_owned(),
            Motion::Paused => "Paused".to_owned(),
            Motion::Playing if kept < 0.7 * asked => format!("As fast as it can: {kept:.1}×"),
            Motion::Playing => return None,
        })
    }
}

pub(super) fn trouble_ui(ui: &mut Ui, scenario: &str, trouble: &str) {
    Frame::new().fill(theme::backdrop()).inner_margin(12).show(ui, |ui| {
        ui.colored_label(
            theme::error(),
            format!("Cannot fly {scenario}. It starts as soon as this is mended:"),
        );
        ui.add_space(8.0);
        ScrollArea::both().auto_shrink(false).show(ui, |ui| ui.label(RichText::new(trouble).monospace()));
    });
}

/// The request of the button that was pressed.
pub(super) fn instruments_ui(ui: &mut Ui, scene: &Scene) -> Option<Request> {
    let selected = scene.selected.as_ref()?;
    let (ship, is_alive) = (&selected.ship, selected.fate == Fate::Alive);
    let whom = if scene.group.is_empty() {
        "it".to_owned()
    } else {
        format!("all {} selected ships", scene.group.len())
    };
    let percent = |share: f32| format!("{:.0} %", 100.0 * share);
    let gauges = [
        (
            "Fuel",
            percent(ship.fuel),
            Some(ship.fuel),
            "Drain",
            format!("{} of a tank", percent(DRAINED_FUEL)),
        ),
        (
            "Ammo",
            format!("{} + {}", ship.ammo, ship.missiles),
            None,
            "Empty",
            "no rounds or missiles".to_owned(),
        ),
        (
            "Structure",
            percent(ship.structure),
            Some(ship.structure),
            "Damage",
            percent(DAMAGED_STRUCTURE) + " structure",
        ),
    ];
    let changes: [(&[Intervention], _); 3] = [
        (&[Intervention::Fuel(DRAINED_FUEL)], "drained the fuel of"),
        (&[Intervention::Ammo(0), Intervention::Missiles(0)], "emptied the guns of"),
        (&[Intervention::Structure(DAMAGED_STRUCTURE)], "damaged"),
    ];
    let mut request = None;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let width = ((ui.available_width() - 176.0) / 3.0).max(30.0);
        for ((name, value, share, verb, left), (changes, words)) in std::iter::zip(gauges, changes) {
            gauge_ui(ui, width, name, &value, share);
            let button = ui.add_enabled(is_alive, Button::new(RichText::new(verb).small()));
            if button.on_hover_text(format!("Leave {whom} with {left}")).clicked() {
                request = Some(Request::Intervene(changes, words));
            }
            ui.add_space(4.0);
        }
    });
    request
}

fn gauge_ui(ui: &mut Ui, width: f32, name: &str, value: &str, share: Option<f32>) {
    // A narrow gauge has its name above its value.
    let (height, rise) = if width < 96.0 { (30.0, 6.5) } else { (ui.spacing().interact_size.y, 0.0) };
    let (rect, response) = ui.allocate_exact_size(vec2(width, height), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Meter, true, format!("{name} {value}")));
    response.on_hover_text(if share.is_some() { name } else { "Rounds + missiles" });
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 4.0, theme::backdrop());
    if let Some(share) = share {
        let colour: Color32 = if share <= 0.25 { theme::failed() } else { theme::accent() };
        let bar = Rect::from_min_size(rect.min, vec2(rect.width() * share, rect.height()));
        painter.rect_filled(bar, 4.0, theme::mix(theme::backdrop(), colour, 0.3));
    }
    let font = FontId::proportional(11.5);
    painter.text(
        rect.left_center() + vec2(4.0, -rise),
        Align2::LEFT_CENTER,
        name,
        font.clone(),
        theme::muted(),
    );
    painter.text(rect.right_center() + vec2(-4.0, rise), Align2::RIGHT_CENTER, value, font, theme::text());
}
