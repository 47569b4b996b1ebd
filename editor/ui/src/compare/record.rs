//! One result, kept with what was run to get it.

use egui::Ui;
use sortie::{Problems, Source, Sources};
use sortie_language::wording::count;
use sortie_sim::session::JobResult;
use sortie_sim::{Comparison, Divergence, Sweep};

use super::changes::ChangedFile;
use super::tuning::TuningView;
use super::{RunToWatch, comparison};
use crate::project::Project;
use crate::session::Session;
use crate::theme;
use crate::widgets::{heading, problem_words};

/// The words that follow "Cannot" when a comparison fails.
pub(super) const COMPARE: &str = "compare";
/// The words that follow "Cannot" when a range fails.
pub(super) const TRY: &str = "try the range";
const MAX_FAULTS: usize = 5;

/// What a job was asked, as far as its result does not say.
pub(super) struct Question {
    /// The files as they were when the job began.
    files: Sources,
    /// `None` for a comparison.
    range: Option<RangeQuestion>,
}

pub(super) struct RangeQuestion {
    /// The number's name in the inspector.
    pub(super) name: String,
    pub(super) sweep: Sweep,
    pub(super) scenario: String,
    pub(super) seeds: u64,
}

impl Question {
    pub(super) fn new(project: &Project, range: Option<RangeQuestion>) -> Self {
        Self { files: project.resolved().clone(), range }
    }

    pub(super) fn action(&self) -> &'static str {
        if self.range.is_some() { TRY } else { COMPARE }
    }
}

pub(super) struct Record {
    title: String,
    /// The files as they were when the job began.
    files: Sources,
    answer: Answer,
}

enum Answer {
    Compared(Box<Comparison>, Vec<ChangedFile>),
    Tuned(Box<TuningView>),
}

impl Record {
    /// Returns `None` if `result` is not of the kind that `question` asks for. Records are numbered from 1.
    pub(super) fn new(number: usize, question: Question, result: JobResult) -> Option<Self> {
        let for_side = |side: Option<&str>| side.map(|side| format!(", for {side}")).unwrap_or_default();
        let (title, answer) = match (result, question.range) {
            (JobResult::Compared(comparison), None) => {
                let changes: Vec<_> = comparison.changed_files().map(ChangedFile::new).collect();
                let files = match changes.as_slice() {
                    [] | [_, _, _, _, ..] => count(changes.len(), "file"),
                    few => Vec::from_iter(few.iter().map(|file| file.name.as_str())).join(", "),
                };
                let (scenario, side) = (comparison.launches[1].scenario.name(), for_side(comparison.side()));
                let (first, last) =
                    (comparison.seed, comparison.seed.wrapping_add(comparison.runs).wrapping_sub(1));
                let title = format!("Edits to {files}, in {scenario}{side}, seeds {first} to {last}");
                (title, Answer::Compared(Box::new(comparison), changes))
            }
            (JobResult::Tuned(tuning), Some(RangeQuestion { name, sweep, scenario, seeds })) => {
                let (file, side) = (sweep.knob.file().name(), for_side(sweep.side.as_deref()));
                let range = format!("from {} to {}", sweep.from, sweep.to);
                let title = format!("{name} of {file} {range}, in {scenario}{side}, {seeds} seeds");
                (title, Answer::Tuned(Box::new(TuningView::new(name, sweep, tuning))))
            }
            _ => return None,
        };
        Some(Self { title: format!("{number}. {title}"), files: question.files, answer })
    }

    pub(super) fn title(&self) -> &str {
        &self.title
    }

    /// Makes a comparison show `metrics`, if it has any of them.
    pub(super) fn show_metrics(&mut self, metrics: &[String]) {
        if let Answer::Compared(comparison, _) = &mut self.answer
            && metrics.iter().any(|name| comparison.metric(name).is_some())
        {
            comparison.chosen = metrics.to_vec();
        }
    }

    /// Returns true if the files have changed since the job began. The number of a range does not count, as the
    /// result is about all its values.
    fn is_outdated(&mut self, project: &Project) -> bool {
        let tuned = match &mut self.answer {
            Answer::Tuned(view) => Some(view.file_with_present_value(project)),
            Answer::Compared(..) => None,
        };
        let [old, new] = [&self.files, project.resolved()].map(|files| Vec::from_iter(files_that_run(files)));
        old.len() != new.len()
            || std::iter::zip(old, new).any(|(old, new)| old != new && Some(new) != tuned.as_ref())
    }

    pub(super) fn ui(&mut self, ui: &mut Ui, session: &mut Session) -> Option<RunToWatch> {
        ui.spacing_mut().item_spacing.y = 3.0;
        // The scope keeps the ids of later widgets stable.
        ui.scope(|ui| {
            if self.is_outdated(&session.project) {
                ui.colored_label(theme::warning(), "The files have changed since this result.");
            }
        });
        match &mut self.answer {
            Answer::Compared(comparison, changes) => {
                warnings_ui(ui, &comparison.faults, comparison.divergence.as_ref());
                let watch = comparison::ui(ui, comparison);
                heading(ui, "What changed");
                changes.iter().for_each(|file| file.ui(ui));
                watch
            }
            Answer::Tuned(view) => {
                warnings_ui(ui, &view.tuning.faults, view.tuning.divergence.as_ref());
                view.ui(ui, session)
            }
        }
    }
}

/// Returns the files that a run can depend on.
fn files_that_run(files: &Sources) -> impl Iterator<Item = &Source> {
    files.iter().filter(|file| file.kind() != Some("Tests"))
}

fn warnings_ui(ui: &mut Ui, faults: &Problems, divergence: Option<&Divergence>) {
    if let Some(divergence) = divergence {
        let words = format!("A run that you watch may differ from the measured one, as {divergence}.");
        ui.colored_label(theme::warning(), words);
    }
    for fault in faults.iter().take(MAX_FAULTS) {
        let place = format!("{}.ron, line {}", fault.source.name(), fault.line());
        ui.colored_label(theme::warning(), format!("A fault in {place}: {}", problem_words(fault)));
    }
    if faults.len() > MAX_FAULTS {
        ui.weak(format!("and {} more", faults.len() - MAX_FAULTS));
    }
}
