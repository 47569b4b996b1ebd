//! The result of a range: a plot of the metric against the value, and a button that takes a value.

use egui::{
    Align2, Button, CursorIcon, FontId, Pos2, Rect, RichText, Role, Sense, Shape, Stroke, Ui, WidgetInfo,
    pos2, vec2,
};
use sortie::Source;
use sortie_sim::{Knob, Sweep, Tried, Tuning};

use super::axis::{Axis, drawn_ends};
use super::{RunToWatch, controls, knob, refusal};
use crate::project::Project;
use crate::session::Session;
use crate::theme;
use crate::widgets::doc_label;

/// The plot takes the height that is left in the pane, within these limits, in points.
const MIN_HEIGHT: f32 = 110.0;
const MAX_HEIGHT: f32 = 170.0;

pub(super) struct TuningView {
    /// The number's name in the inspector.
    name: String,
    metric: String,
    /// The number, as it was when the range was tried.
    original: Knob,
    /// The number, where it was last found.
    knob: Knob,
    pub(super) tuning: Tuning,
    /// The value that the button takes: the best, until another is clicked.
    picked: f64,
    /// Why the last click on the button changed nothing.
    refusal: Option<String>,
}

/// The area inside a plot's axes.
struct Plot {
    area: Rect,
    values: Axis,
    metric: Axis,
}

impl Plot {
    fn x(&self, value: f64) -> f32 {
        egui::lerp(self.area.x_range(), self.values.share(value))
    }

    fn y(&self, share: f32) -> f32 {
        self.area.bottom() - share * self.area.height()
    }

    fn at(&self, value: f64, metric: f64) -> Pos2 {
        pos2(self.x(value), self.y(self.metric.share(metric)))
    }
}

impl TuningView {
    pub(super) fn new(name: String, Sweep { knob, metric, .. }: Sweep, tuning: Tuning) -> Self {
        Self { name, metric, original: knob.clone(), knob, picked: tuning.best, tuning, refusal: None }
    }

    /// Returns the file that was tried, with the number at the value that it has now.
    pub(super) fn file_with_present_value(&mut self, project: &Project) -> Source {
        _ = knob::follow(&mut self.knob, project);
        self.original.file_with(self.knob.value())
    }

    pub(super) fn ui(&mut self, ui: &mut Ui, session: &mut Session) -> Option<RunToWatch> {
        let colour = if self.tuning.is_confirmed() { theme::succeeded() } else { theme::text() };
        let (then, now) = (self.original.value(), self.knob.value());
        let when = if now == then { String::new() } else { format!("Before it became {now}: ") };
        ui.label(RichText::new(when + &self.tuning.verdict(then)).color(colour));
        ui.horizontal_wrapped(|ui| self.take_ui(ui, session));
        let Tried { value, typical_seed, launch, .. } = self.plot_ui(ui)?.clone();
        self.picked = value;
        Some(RunToWatch {
            launch: launch.with_seed(typical_seed),
            caption: format!("With {} at {value}", self.name),
        })
    }

    fn take_ui(&mut self, ui: &mut Ui, session: &mut Session) {
        let found = knob::follow(&mut self.knob, &session.project);
        let is_taken = found.is_ok() && self.knob.value() == self.picked;
        let button = ui.add_enabled(!is_taken, Button::new(format!("Take {}", self.picked)));
        let button = button.on_hover_text(format!("Write it into {}.ron", self.knob.file().name()));
        let is_clicked = button.on_disabled_hover_text("The file has this value").clicked();
        match found {
            Ok(()) => {
                self.refusal = None;
                if is_clicked {
                    let label = format!("take {} for {}", self.picked, self.name);
                    session.rewrite(&label, &self.knob.file_with(self.picked));
                }
            }
            Err(reason) if is_clicked => self.refusal = Some(refusal("take the value", &reason)),
            Err(_) => {}
        }
        if let Some(reason) = &self.refusal {
            ui.colored_label(theme::warning(), reason);
        } else {
            let direction = controls::direction(self.tuning.better);
            let axes = format!("`{}` against `{}`", self.metric, self.name);
            doc_label(ui, &format!("{axes}. {direction}. Click a point to watch a typical run."));
        }
    }

    /// Shows the plot, and returns the point that was clicked.
    fn plot_ui(&self, ui: &mut Ui) -> Option<&Tried> {
        let tried = &self.tuning.tried;
        let size = ui.available_size().clamp(vec2(120.0, MIN_HEIGHT), vec2(700.0, MAX_HEIGHT));
        let (whole, _) = ui.allocate_exact_size(size, Sense::hover());
        let plot = Plot {
            // The margins hold the labels.
            area: Rect::from_min_max(whole.min + vec2(56.0, 30.0), whole.max - vec2(24.0, 22.0)),
            values: Axis::over(tried.iter().map(|tried| tried.value)),
            metric: Axis::of_metric(self.tuning.kind, tried.iter().map(|tried| tried.interval)),
        };
        paint_axes(ui, &plot);
        self.paint_present(ui, &plot);
        let means = tried.iter().map(|tried| plot.at(tried.value, tried.interval.mean));
        ui.painter().line(means.collect(), Stroke::new(1.0, theme::faint()));
        let gap =
            tried.windows(2).map(|pair| plot.x(pair[1].value) - plot.x(pair[0].value)).fold(24.0, f32::min);
        let mut clicked = None;
        for tried in tried {
            if self.point_ui(ui, &plot, tried, gap) {
                clicked = Some(tried);
            }
        }
        clicked
    }

    /// Marks the present value with a line, or names it at the nearer edge if it is off the plot.
    fn paint_present(&self, ui: &Ui, plot: &Plot) {
        let present = self.knob.value();
        let (x, top) = (plot.x(present), plot.area.top() - 17.0);
        let mut label = format!("present {present}");
        if plot.values.contains(present) {
            let ends = [pos2(x, top), pos2(x, plot.area.bottom())];
            ui.painter().extend(Shape::dashed_line(&ends, Stroke::new(1.0, theme::muted()), 4.0, 3.0));
        } else {
            label += ", off the plot";
        }
        let anchor = if x < plot.area.center().x { Align2::LEFT_BOTTOM } else { Align2::RIGHT_BOTTOM };
        ui.painter().text(pos2(x, top), anchor, label, FontId::proportional(10.5), theme::muted());
    }

    /// Shows one value's mean and interval, in a column that takes clicks. Returns true if it was clicked.
    fn point_ui(&self, ui: &Ui, plot: &Plot, tried: &Tried, width: f32) -> bool {
        let Tried { value, interval, .. } = *tried;
        let (mean, is_best) =
            (plot.at(value, interval.mean), value == self.tuning.best && self.tuning.has_effect());
        let size = vec2(width, plot.area.height() + 12.0);
        let column = Rect::from_center_size(pos2(mean.x, plot.area.center().y), size);
        let response = ui.interact(column, ui.unique_id().with(value.to_bits()), Sense::click());
        let result = format!("{} {}", self.metric, interval.show(self.tuning.kind));
        let name = format!("{} at {value}: {result}{}", self.name, if is_best { ", the best" } else { "" });
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &name));

        let (painter, ink) = (ui.painter(), if is_best { theme::succeeded() } else { theme::accent() });
        if response.hovered() || response.has_focus() {
            painter.rect_filled(column, 3, theme::hovered().gamma_multiply(0.5));
        }
        let ends = drawn_ends(interval).map(|end| plot.at(value, end));
        painter.line_segment(ends, Stroke::new(3.0, theme::mix(theme::panel(), ink, 0.6)));
        painter.circle_filled(mean, 4.0, ink);
        if value == self.picked {
            painter.circle_stroke(mean, 6.5, Stroke::new(1.2, theme::text()));
        }
        if is_best {
            let above = pos2(mean.x, ends[1].y.min(mean.y - 4.0) - 3.0);
            painter.text(above, Align2::CENTER_BOTTOM, "best", FontId::proportional(10.5), ink);
        }
        response.on_hover_cursor(CursorIcon::PointingHand).on_hover_text(name).clicked()
    }
}

fn paint_axes(ui: &Ui, plot: &Plot) {
    let (painter, area, line) = (ui.painter(), plot.area, Stroke::new(1.0, theme::line()));
    let write = |at, anchor, label: String| {
        painter.text(at, anchor, label, FontId::proportional(10.5), theme::muted());
    };
    for (share, label) in plot.metric.ticks() {
        painter.hline(area.x_range(), plot.y(share), line);
        write(pos2(area.left() - 10.0, plot.y(share)), Align2::RIGHT_CENTER, label);
    }
    for (share, label) in plot.values.ticks() {
        let x = egui::lerp(area.x_range(), share);
        painter.vline(x, area.bottom()..=area.bottom() + 4.0, line);
        write(pos2(x, area.bottom() + 8.0), Align2::CENTER_TOP, label);
    }
}
