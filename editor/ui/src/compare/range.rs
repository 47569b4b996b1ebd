//! The form that asks which values of a number to try.

use egui::{ComboBox, DragValue, RichText, Ui};
use sortie::Bounds;
use sortie_sim::session::Job;
use sortie_sim::{Knob, Metric, Sweep};

use super::record::{Question, RangeQuestion};
use super::{NumberInfo, batch, controls, knob, present_launch};
use crate::field::{Field, read_number};
use crate::live::game::Runnable;
use crate::project::Project;

const MAX_STEPS: u64 = 100;

pub(super) struct RangeForm {
    knob: Knob,
    info: NumberInfo,
    from: f64,
    to: f64,
    steps: u64,
    seeds: u64,
    /// The metric that the user has chosen, if any.
    metric: Option<String>,
}

impl RangeForm {
    pub(super) fn new(knob: Knob, info: NumberInfo) -> Self {
        let [from, to] = range_around(knob.value(), info.bounds);
        Self { knob, info, from, to, steps: 9, seeds: 20, metric: None }
    }

    pub(super) fn ui(&mut self, ui: &mut Ui, project: &Project, game: &Runnable, side: Option<&str>) {
        // Following each edit as it is made finds the number more surely than one search after many edits.
        _ = knob::follow(&mut self.knob, project);
        let place = format!("In {}.ron, where it is now {}", self.knob.file().name(), self.knob.value());
        ui.label(RichText::new(&self.info.name).monospace()).on_hover_text(place);
        let speed =
            ((self.to - self.from).abs() / 100.0).max(if self.info.bounds.whole { 0.1 } else { 0.001 });
        end_ui(ui, "From", &mut self.from, self.info.bounds, speed);
        end_ui(ui, "To", &mut self.to, self.info.bounds, speed);
        controls::count_ui(ui, "Steps", &mut self.steps, MAX_STEPS).on_hover_text("How many values to try");
        controls::seeds_ui(ui, &mut self.seeds);
        ui.weak("by");
        let chosen = self.metric(game, side).unwrap_or_default();
        let list = ComboBox::from_id_salt("metric").height(400.0).selected_text(&chosen).show_ui(ui, |ui| {
            for metric in &game.metrics {
                let entry = ui.selectable_label(metric.name == chosen, &metric.name);
                if entry.on_hover_text(controls::direction(metric.better)).clicked() {
                    self.metric = Some(metric.name.clone());
                }
            }
        });
        list.response.accessible_name("Metric").on_hover_text("The metric that each value is judged by");
    }

    /// Returns the chosen metric, or else the game's first default one.
    fn metric(&self, game: &Runnable, side: Option<&str>) -> Option<String> {
        let chosen =
            self.metric.clone().filter(|name| game.metrics.iter().any(|metric| metric.name == *name));
        chosen.or_else(|| Metric::shown_by_default(&game.metrics, side).into_iter().next())
    }

    /// Returns the job that tries this range, or why there can be none.
    pub(super) fn request(
        &mut self,
        project: &Project,
        game: &Runnable,
        side: Option<String>,
    ) -> Result<(Job, Question), String> {
        knob::follow(&mut self.knob, project)?;
        let metric = self.metric(game, side.as_deref()).ok_or("the game has not reported any metric")?;
        let file = self.knob.file();
        // A scenario's number has an effect only in that scenario.
        let scenario = if file.is_tree() { game.scenario.as_deref() } else { Some(file.name()) };
        let present = present_launch(project, scenario)?;
        let sweep =
            Sweep { knob: self.knob.clone(), from: self.from, to: self.to, steps: self.steps, metric, side };
        let range = RangeQuestion {
            name: self.info.name.clone(),
            sweep: sweep.clone(),
            scenario: present.scenario.name().to_owned(),
            seeds: self.seeds,
        };
        Ok((Job::Tune { present, sweep, batch: batch(self.seeds) }, Question::new(project, Some(range))))
    }
}

/// Shows one end of the range.
fn end_ui(ui: &mut Ui, name: &str, end: &mut f64, bounds: Bounds, speed: f64) {
    ui.weak(name.to_lowercase());
    let (field, mut dragged) = (Field::new(ui, name, &end.to_string()), *end);
    let drag = DragValue::new(&mut dragged).speed(speed).custom_formatter(|number, _| number.to_string());
    let drag = if bounds.whole { drag.max_decimals(0) } else { drag };
    let (response, typed) = field.number(ui, drag, |typed| {
        let number = read_number(typed)?;
        if bounds.contains(number) { Ok(number) } else { Err(format!("It must be {bounds}.")) }
    });
    response.accessible_name(name);
    *end = typed.or(bounds.contains(dragged).then_some(dragged)).unwrap_or(*end);
}

/// Returns the range to offer first: half of `value` to either side of it, within `bounds`.
fn range_around(value: f64, bounds: Bounds) -> [f64; 2] {
    let (mut from, mut to) = match value {
        _ if bounds.whole => {
            let reach = (value.abs() / 2.0).max(2.0);
            ((value - reach).floor(), (value + reach).ceil())
        }
        0.0 => (-1.0, 1.0),
        _ => (value - value.abs() / 2.0, value + value.abs() / 2.0),
    };
    if let Some(above) = bounds.above.filter(|&above| from <= above) {
        from = if bounds.whole { above.floor() + 1.0 } else { above.midpoint(value) };
    }
    from = bounds.min.map_or(from, |min| from.max(min));
    to = bounds.max.map_or(to, |max| to.min(max));
    // Rounding to twelve digits turns 0.15000000000000002 into 0.15.
    [from, to].map(|end| format!("{end:.11e}").parse().unwrap_or(end))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn first_range_lies_around_the_value_and_within_the_bounds() {
        let mut bounds = Bounds::default();
        assert_eq!(range_around(0.1, bounds), [0.05, 0.15]);
        assert_eq!(range_around(-40.0, bounds), [-60.0, -20.0]);
        (bounds.min, bounds.max) = (Some(0.0), Some(1.0));
        assert_eq!(range_around(0.0, bounds), [0.0, 1.0]);
        assert_eq!(range_around(0.8, bounds), [0.4, 1.0]);
        (bounds.above, bounds.max) = (Some(2.0), None);
        assert_eq!(range_around(3.0, bounds), [2.5, 4.5]);
        bounds.whole = true;
        assert_eq!(range_around(3.0, bounds), [3.0, 5.0]);
    }
}
