//! The Compare pane, which runs a game on many seeds to answer one of two questions. Are the unsaved edits
//! better than the saved files? And which value of one number is best?
//!
//! The bar at the top asks the question and starts a job. Each job that ends leaves a [`Record`], and the
//! rest of the pane shows one of those.

mod asking;
mod axis;
mod changes;
mod comparison;
mod controls;
mod knob;
mod range;
mod record;
mod tuning;

use egui::{ComboBox, Context, ProgressBar, RichText, ScrollArea, Ui};
use sortie::{Source, Sources};
use sortie_sim::session::{Job, JobHandle};
use sortie_sim::{Batch, Knob, Launch, Metric, Versions};

pub(crate) use self::asking::{
    NumberInfo, are_ranges_offered, ask_for_range, offer_ranges, take_asked_range,
};
use self::range::RangeForm;
use self::record::{Question, Record};
use crate::live::Live;
use crate::live::game::Runnable;
use crate::project::Project;
use crate::session::Session;
use crate::theme;
use crate::widgets::doc_label;

/// A run that the user has clicked, to watch it.
struct RunToWatch {
    launch: Launch,
    caption: String,
}

pub(crate) struct ComparePane {
    seeds: u64,
    /// The side that gets the edits, if the game has sides.
    side: Option<String>,
    /// The metrics that the user has chosen. While there are none, the game's default ones are used.
    metrics: Vec<String>,
    /// A number from [`try_range`](Self::try_range), until the pane is next drawn.
    asked: Option<Knob>,
    /// While this is present, the bar offers a range and not a comparison.
    range: Option<RangeForm>,
    job: Option<(JobHandle, Question)>,
    /// Why the last request has no result. An earlier result stays in view.
    refusal: Option<String>,
    /// Every result since the editor was opened, oldest first.
    records: Vec<Record>,
    /// The index of the record in view.
    shown: usize,
}

impl Default for ComparePane {
    fn default() -> Self {
        Self {
            seeds: 40,
            side: None,
            metrics: Vec::new(),
            asked: None,
            range: None,
            job: None,
            refusal: None,
            records: Vec::new(),
            shown: 0,
        }
    }
}

impl ComparePane {
    /// Makes the pane ask for a range of values for `knob`.
    pub(crate) fn try_range(&mut self, knob: Knob) {
        (self.asked, self.refusal) = (Some(knob), None);
    }

    /// Takes the job's result once it has come. Call this on every frame, even while the pane is shut.
    pub(crate) fn keep_up(&mut self, ctx: &Context) {
        let Some((mut job, question)) = self.job.take() else { return };
        let Some(result) = job.poll() else {
            self.job = Some((job, question));
            return ctx.request_repaint_after_secs(0.2);
        };
        let action = question.action();
        match result.map(|result| Record::new(self.records.len() + 1, question, result)) {
            Ok(Some(record)) => {
                self.shown = self.records.len();
                self.records.push(record);
            }
            Ok(None) => self.refusal = Some(refusal(action, "the game answered another question")),
            Err(error) => self.refusal = Some(refusal(action, &error.to_string())),
        }
    }

    /// Shows the pane. It runs the scenario of `game`, and a run that is clicked opens in `live`.
    pub(crate) fn ui(&mut self, ui: &mut Ui, session: &mut Session, live: &mut Live, game: &Runnable) {
        if let Some(knob) = self.asked.take() {
            self.range = Some(RangeForm::new(knob, asking::last_asked(ui.ctx())));
        }
        if self.job.is_some() {
            ui.horizontal(|ui| self.progress_ui(ui));
        } else {
            ui.horizontal_wrapped(|ui| self.bar_ui(ui, &session.project, game));
        }
        let area = ScrollArea::vertical().id_salt("comparison").auto_shrink(false).show(ui, |ui| {
            // The scope keeps the ids of later widgets stable.
            ui.scope(|ui| match &self.refusal {
                Some(reason) if reason.contains('\n') => _ = ui.label(RichText::new(reason).monospace()),
                Some(reason) => _ = ui.colored_label(theme::warning(), reason),
                None if self.records.is_empty() => doc_label(ui, &self.explanation()),
                None => {}
            });
            self.records_ui(ui, session)
        });
        if let Some(RunToWatch { launch, caption }) = area.inner {
            live.show(launch, caption);
        }
    }

    fn explanation(&self) -> String {
        let (method, change) = if self.range.is_some() {
            ("Each value is run on the same seeds, and then the best is checked on fresh ones.", "new value")
        } else {
            ("Each seed is run twice: as saved, and with your unsaved edits.", "edits")
        };
        let side = self.side.as_ref().map(|side| format!(" In the trees, only `{side}` gets the {change}."));
        let hint = "\n\nTo find the best value for a number, right-click it in the inspector.";
        format!("{method}{}{}", side.unwrap_or_default(), if self.range.is_some() { "" } else { hint })
    }

    fn progress_ui(&mut self, ui: &mut Ui) {
        let Some((done, all)) = self.job.as_ref().map(|(job, _)| job.progress) else { return };
        if ui.button("Cancel").clicked() {
            self.job = None;
        }
        ui.label(if all == 0 { "Starting".to_owned() } else { format!("{done} of {all} runs") });
        ui.add(ProgressBar::new(done as f32 / all.max(1) as f32).desired_height(6.0))
            .accessible_name("Progress");
    }

    fn bar_ui(&mut self, ui: &mut Ui, project: &Project, game: &Runnable) {
        // A game that is still starting reports nothing, and the choices must outlast that.
        if !game.metrics.is_empty() {
            if !self.side.as_ref().is_some_and(|side| game.sides.contains(side)) {
                self.side = game.sides.first().cloned();
            }
            self.metrics.retain(|name| game.metrics.iter().any(|metric| metric.name == *name));
        }
        let Some(range) = &mut self.range else { return self.compare_bar_ui(ui, project, game) };
        let is_asked = ui.button("Try the range").clicked();
        range.ui(ui, project, game, self.side.as_deref());
        controls::side_ui(ui, &mut self.side, &game.sides);
        let is_closed = ui.button("Back to comparing").clicked();
        if is_asked {
            let request = range.request(project, game, self.side.clone());
            self.start(ui.ctx(), game, request.map_err(|reason| refusal(record::TRY, &reason)));
        }
        if is_closed {
            (self.range, self.refusal) = (None, None);
        }
    }

    fn compare_bar_ui(&mut self, ui: &mut Ui, project: &Project, game: &Runnable) {
        let is_asked = ui.button("Compare with saved").clicked();
        controls::seeds_ui(ui, &mut self.seeds);
        if controls::side_ui(ui, &mut self.side, &game.sides) {
            self.metrics.clear();
        }
        let mut metrics = self.metrics.clone();
        if metrics.is_empty() {
            metrics = Metric::shown_by_default(&game.metrics, self.side.as_deref());
        }
        if controls::metrics_ui(ui, &mut metrics, &game.metrics) {
            // A comparison holds every metric, so the one in view need not be run again.
            if let Some(record) = self.records.get_mut(self.shown) {
                record.show_metrics(&metrics);
            }
            self.metrics.clone_from(&metrics);
        }
        if is_asked {
            let request = versions(project, game, self.side.clone()).map(|versions| {
                (Job::Compare { versions, metrics, batch: batch(self.seeds) }, Question::new(project, None))
            });
            self.start(ui.ctx(), game, request.map_err(|reason| refusal(record::COMPARE, &reason)));
        }
    }

    fn start(&mut self, ctx: &Context, game: &Runnable, request: Result<(Job, Question), String>) {
        (self.job, self.refusal) = match request {
            Ok((job, question)) => (Some((game.backend.start_job(job), question)), None),
            Err(reason) => (None, Some(reason)),
        };
        ctx.request_repaint();
    }

    /// Shows the list of results, and the one that is chosen in it.
    fn records_ui(&mut self, ui: &mut Ui, session: &mut Session) -> Option<RunToWatch> {
        let title = self.records.get(self.shown)?.title();
        let list = ComboBox::from_id_salt("results").selected_text(title).truncate().show_ui(ui, |ui| {
            for (index, record) in self.records.iter().enumerate().rev() {
                ui.selectable_value(&mut self.shown, index, record.title());
            }
        });
        list.response.accessible_name("Results").on_hover_text("Earlier results stay in this list");
        ui.push_id(self.shown, |ui| self.records[self.shown].ui(ui, session)).inner
    }
}

/// Returns the message for an `action` that failed. A reason of several lines, such as a list of mistakes,
/// starts on a line of its own.
fn refusal(action: &str, reason: &str) -> String {
    if reason.contains('\n') {
        format!("Cannot {action}:\n{reason}")
    } else {
        format!("Cannot {action}: {reason}.")
    }
}

/// Returns a batch that leaves one core for the window and the run that it shows.
fn batch(seeds: u64) -> Batch {
    let threads = std::thread::available_parallelism().map_or(1, |cores| (cores.get() - 1).clamp(1, 64));
    Batch { runs: seeds, threads: Some(threads) }
}

/// Returns a launch of the files as they are now. `scenario` is a resolved name.
fn present_launch(project: &Project, scenario: Option<&str>) -> Result<Launch, String> {
    let files = project.resolved();
    let scenario = scenario.map(|name| files.get(name).ok_or_else(|| format!("there is no scenario {name}")));
    Ok(Launch::new(scenario.transpose()?, files.trees().cloned().collect()))
}

/// Returns the saved files against the edited ones.
fn versions(project: &Project, game: &Runnable, side: Option<String>) -> Result<Versions, String> {
    let after = present_launch(project, game.scenario.as_deref())?;
    let saved = project.unsaved().iter().filter_map(|name| project.saved(name));
    let trees: Sources = saved.filter(|file| file.is_tree()).cloned().collect();
    let saved_scenario = |name: &str| -> Option<Source> {
        let file = project.saved(project.file_behind(name)?.name()).filter(|file| !file.is_tree())?;
        Some(after.scenario.with_text(file.text()))
    };
    let scenario =
        game.scenario.as_deref().and_then(saved_scenario).unwrap_or_else(|| after.scenario.clone());
    Ok(Versions { before: Launch::new(Some(&scenario), trees), after, side })
}
