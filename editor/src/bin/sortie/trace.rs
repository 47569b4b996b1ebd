//! `sortie trace`

use std::collections::BTreeSet;
use std::path::PathBuf;

use clap::Args;
use sortie::tools::{DryRun, DryTick, Script};
use sortie::{NodeKind, Source};
use sortie_language::folder::strings;

use crate::arguments::{pair, seconds};
use crate::console::{Failure, Outcome, print, print_json, tell, tell_problems, tell_styled};
use crate::flags::FolderFlags;
use crate::scripts::{Stray, strays};

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct Trace {
    /// The tree, by path or by name
    file: PathBuf,
    /// How many ticks to run
    #[arg(long, value_name = "N", default_value_t = 10)]
    ticks: usize,
    /// Seconds a tick
    #[arg(long, value_name = "S", default_value_t = 0.1, value_parser = seconds)]
    dt: f64,
    /// The seed of the agent's random stream
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// A scripted condition. Letter k is its result on tick k, and the last repeats
    #[arg(long = "condition", value_name = "NAME=SSF", value_parser = |text: &str| script(NodeKind::Condition, text))]
    conditions: Vec<Script>,
    /// A scripted action, likewise
    #[arg(long = "action", value_name = "NAME=SF", value_parser = |text: &str| script(NodeKind::Action, text))]
    actions: Vec<Script>,
    /// A scripted task. Letter k is its result on the k-th tick since it started
    #[arg(long = "task", value_name = "NAME=RRS", value_parser = |text: &str| script(NodeKind::Task, text))]
    tasks: Vec<Script>,
    /// Just before that tick, hot-reload the tree with the text of FILE
    #[arg(long = "swap", value_name = "TICK=FILE", value_parser = swap)]
    swaps: Vec<(usize, PathBuf)>,
    /// Print a line of JSON for each tick
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    folder: FolderFlags,
}

fn script(kind: NodeKind, text: &str) -> Result<Script, String> {
    let (name, letters) = pair(text, "NAME=LETTERS, such as Chase=SSF")?;
    Script::new(kind, name, letters).map_err(|error| error.to_string())
}

fn swap(text: &str) -> Result<(usize, PathBuf), String> {
    let (tick, file) = pair(text, "TICK=FILE")?;
    Ok((tick.parse().map_err(|_| format!("`{tick}` is not the number of a tick"))?, file.into()))
}

impl Trace {
    pub(crate) fn run(self) -> Outcome {
        let scripts = [&self.conditions[..], &self.actions, &self.tasks].concat();
        let mut names = BTreeSet::new();
        if let Some(twice) = scripts.iter().find(|script| !names.insert(script.name())) {
            return Err(Failure::Usage(format!("`{}` is scripted twice", twice.name())));
        }
        let swaps: Vec<(usize, Source)> =
            self.swaps.iter().map(|(tick, file)| (*tick, Source::from_file("swap", file))).collect();
        let called: Vec<String> =
            swaps.iter().flat_map(|(_, file)| strings(file)).map(|(name, _)| name).collect();
        let (folder, tree) = self.folder.tree(&self.file, &called)?;
        let swaps: Vec<(usize, Source)> =
            swaps.into_iter().map(|(tick, file)| (tick, file.with_name(tree.name()))).collect();
        for (tick, _) in swaps.iter().filter(|(tick, _)| *tick >= self.ticks) {
            tell(format_args!("warning: the swap at tick {tick} comes after the last tick"));
        }
        let mut run = DryRun::new(tree.name(), &folder.sources, &folder.manifest, &scripts, self.seed)?;
        let needed = folder.needed_by(called.iter().map(String::as_str).chain([tree.name()]));
        let trees = needed.trees().chain(swaps.iter().map(|(_, file)| file));
        for Stray { is_error, message, help, .. } in strays(&names, trees, &folder) {
            if is_error {
                return Err(Failure::Usage(format!("{message}; {help}")));
            }
            tell(format_args!("warning: {message}; {help}"));
        }
        tell_problems(&run.warnings());
        tell_of_unscripted(&run);
        if !self.json {
            print("tick     time  result: events")?;
        }
        for number in 0..self.ticks {
            for (_, source) in swaps.iter().filter(|(tick, _)| *tick == number) {
                swap_in(&mut run, source);
            }
            let tick = run.tick(self.dt);
            if self.json { print_json(&tick) } else { print(self.timeline_row(&run, &tick)) }?;
        }
        Ok(())
    }

    fn timeline_row(&self, run: &DryRun, tick: &DryTick) -> String {
        let vars = run.vars().into_iter().map(|(name, value)| format!("{name} = {value}"));
        let silent = run.running_tasks().filter(|task| tick.events.iter().all(|(name, _)| name != task));
        let state: Vec<String> = silent.map(|task| format!("in {task}")).chain(vars).collect();
        let state = if state.is_empty() { String::new() } else { format!("  ({})", state.join(", ")) };
        format!("{:>4} {:>8.2}  {}{state}", tick.tick, (tick.tick + 1) as f64 * self.dt, describe(tick))
    }
}

fn swap_in(run: &mut DryRun, source: &Source) {
    if !source.is_tree() {
        let file = source.path().unwrap_or(source.name().as_ref()).display();
        return tell(format_args!("error: {file} is not a tree, so it is not swapped in"));
    }
    tell_styled(run.load(&[source.clone()].into_iter().collect()));
    tell_of_unscripted(run);
}

fn tell_of_unscripted(run: &DryRun) {
    let names: Vec<&str> = run.unscripted().into_iter().collect();
    if !names.is_empty() {
        tell(format_args!(
            "note: without a script, conditions fail, actions succeed and tasks keep running: {}",
            names.join(", ")
        ));
    }
}

/// A tick as the timeline shows it and tree tests expect it: `running: Walk halt, Chase start`.
pub(crate) fn describe(tick: &DryTick) -> String {
    let events: Vec<String> = tick.events.iter().map(|(name, event)| format!("{name} {event}")).collect();
    if events.is_empty() {
        tick.status.to_string()
    } else {
        format!("{}: {}", tick.status, events.join(", "))
    }
}
