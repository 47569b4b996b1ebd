//! The Compare pane: does a team do better with the unsaved edits than without?

mod plot;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, TryRecvError, channel};

use egui::{ComboBox, DragValue, ProgressBar, RichText, ScrollArea, Ui};
use sortie::{Source, Sources};
use sortie_arena::{Comparison, Options};

use crate::field::Field;
use crate::live::Live;
use crate::live::game::Showing;
use crate::project::Project;
use crate::theme;
use crate::trial::{Trial, teams};
use crate::widgets::doc_label;

const MOST_SEEDS: u64 = 1000;
const VERSIONS: [&str; 2] = ["Saved", "Edited"];

pub(crate) struct ComparePane {
    seeds: u64,
    team: String,
    state: State,
    /// Why the last one that was asked for has no result. An earlier result stays.
    refusal: Option<String>,
    /// The files as they were when the comparison began.
    compared: Sources,
}

enum State {
    Idle,
    Flying(Job),
    Done(Arc<Trial>, Comparison),
}

/// Dropping it stops the battles.
struct Job {
    trial: Arc<Trial>,
    battles: u64,
    /// The thread holds it weakly, and so learns of the drop.
    ended: Arc<AtomicU64>,
    result: Receiver<Result<Option<Comparison>, String>>,
}

impl Default for ComparePane {
    fn default() -> Self {
        Self { seeds: 40, team: String::new(), state: State::Idle, refusal: None, compared: Sources::new() }
    }
}

impl Job {
    fn start(trial: Trial, seeds: u64) -> Result<Self, String> {
        let (trial, ended, (tell, result)) = (Arc::new(trial), Arc::new(AtomicU64::new(0)), channel());
        let (flown, progress) = (Arc::clone(&trial), Arc::downgrade(&ended));
        // One core is left for the window and its own battle.
        let threads = std::thread::available_parallelism().map_or(1, |cores| (cores.get() - 1).clamp(1, 64));
        let work = move || {
            let goes_on = |has_ended: bool| {
                progress.upgrade().map(|ended| ended.fetch_add(has_ended.into(), Ordering::Relaxed)).is_some()
            };
            let comparison = flown.fly(&Options::default().with_threads(threads), seeds, goes_on);
            _ = tell.send(comparison.map_err(|error| error.to_string()));
        };
        let thread = std::thread::Builder::new().name("sortie compare".to_owned()).spawn(work);
        thread.map(|_| Self { trial, battles: 2 * seeds, ended, result }).map_err(|cause| cause.to_string())
    }
}

impl ComparePane {
    /// It compares the scenario that `live` flies, and opens seeds there.
    pub(crate) fn ui(&mut self, ui: &mut Ui, project: &Project, live: &mut Live) {
        self.take_result();
        let Some(scenario) = live.scenario().map(str::to_owned) else { return };
        ui.horizontal(|ui| self.bar_ui(ui, project, &scenario));
        let opened = ScrollArea::vertical().id_salt("comparison").auto_shrink(false).show(ui, |ui| {
            match &self.refusal {
                Some(reason) if reason.contains('\n') => _ = ui.label(RichText::new(reason).monospace()),
                Some(reason) => _ = ui.colored_label(theme::warning(), format!("Cannot compare: {reason}.")),
                None => {}
            }
            match &self.state {
                State::Idle | State::Flying(_) => doc_label(
                    ui,
                    &format!(
                        "Each seed of `{scenario}` is flown twice: as saved, and with your unsaved edits. \
                         Only `{}` gets the edited trees.",
                        self.team
                    ),
                ),
                State::Done(trial, comparison) => {
                    if !flown(&self.compared).eq(flown(project.resolved())) {
                        ui.colored_label(theme::warning(), "The files have changed since this comparison.");
                    }
                    return plot::ui(ui, comparison).map(|(seed, version)| showing(trial, seed, version));
                }
            }
            None
        });
        opened.inner.into_iter().for_each(|showing| live.show(showing));
    }

    fn take_result(&mut self) {
        let State::Flying(job) = &self.state else { return };
        (self.state, self.refusal) = match job.result.try_recv() {
            Err(TryRecvError::Empty) => return,
            Ok(Ok(Some(comparison))) => (State::Done(Arc::clone(&job.trial), comparison), None),
            Ok(Err(reason)) => (State::Idle, Some(reason)),
            Ok(Ok(None)) | Err(TryRecvError::Disconnected) => {
                (State::Idle, Some("it stopped by a fault of Sortie's".into()))
            }
        };
    }

    fn bar_ui(&mut self, ui: &mut Ui, project: &Project, scenario: &str) {
        if let State::Flying(job) = &self.state {
            let (ended, battles) = (job.ended.load(Ordering::Relaxed), job.battles);
            if ui.button("Cancel").clicked() {
                self.state = State::Idle;
            }
            ui.label(format!("{ended} of {battles} battles"));
            ui.add(ProgressBar::new(ended as f32 / battles as f32).desired_height(6.0));
            return ui.ctx().request_repaint_after_secs(0.2);
        }
        let teams = project.resolved().get(scenario).map(teams).unwrap_or_default();
        if !teams.contains(&self.team.as_str()) {
            teams.first().copied().unwrap_or_default().clone_into(&mut self.team);
        }
        let is_asked = ui.button("Compare with saved").clicked();
        let field = Field::new(ui, "seeds", &self.seeds.to_string());
        let drag = DragValue::new(&mut self.seeds).range(2..=MOST_SEEDS).suffix(" seeds");
        let (response, typed) = field.number(ui, drag, |typed| {
            let seeds = typed.trim().parse::<u64>().ok().filter(|seeds| (2..=MOST_SEEDS).contains(seeds));
            seeds.ok_or_else(|| format!("The seeds are a whole number from 2 to {MOST_SEEDS}."))
        });
        self.seeds = typed.unwrap_or(self.seeds);
        response.accessible_name("Seeds").on_hover_text("More seeds can show a smaller difference");
        ui.weak("for");
        let menu = ComboBox::from_id_salt("team").width(70.0).truncate().selected_text(&self.team).show_ui(
            ui,
            |ui| {
                for team in teams {
                    ui.selectable_value(&mut self.team, team.to_owned(), team);
                }
            },
        );
        menu.response.accessible_name("Team").on_hover_text("The team that gets the edits");
        if is_asked {
            match self.trial(project, scenario).and_then(|trial| Job::start(trial, self.seeds)) {
                Ok(job) => {
                    (self.state, self.refusal) = (State::Flying(job), None);
                    self.compared = project.resolved().clone();
                }
                Err(reason) => self.refusal = Some(reason),
            }
            ui.ctx().request_repaint();
        }
    }

    fn trial(&self, project: &Project, scenario: &str) -> Result<Trial, String> {
        let edited =
            project.resolved().get(scenario).ok_or_else(|| format!("there is no scenario {scenario}"))?;
        let saved = |name: &str| project.saved(name).filter(|file| file.is_tree()).cloned();
        let trees: Sources = project.unsaved().iter().filter_map(|name| saved(name)).collect();
        Trial::new(
            [project.saved(scenario).unwrap_or(edited), edited],
            &trees,
            project.resolved(),
            &self.team,
        )
    }
}

/// The files that a battle can depend on.
fn flown(files: &Sources) -> impl Iterator<Item = &Source> {
    files.iter().filter(|file| file.kind() != Some("Tests"))
}

fn showing(trial: &Trial, seed: u64, version: usize) -> Showing {
    let mut files = trial.versions[version].clone();
    files.insert(trial.scenarios[version].clone());
    let caption =
        if version == 0 { "All as saved".to_owned() } else { format!("Only {} has the edits", trial.team) };
    Showing { files, scenario: trial.scenario.clone(), seed, caption }
}
