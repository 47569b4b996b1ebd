//! `sortie trace`

use std::collections::BTreeSet;
use std::path::PathBuf;

use clap::Args;
use serde::Serialize;
use serde_json::Value as Json;
use sortie::tools::{DryRun, DryTick, LeafEvent, Script};
use sortie::{Fault, Manifest, NodeKind, Source, Status};
use sortie_language::check::Contents;
use sortie_language::folder::strings;
use sortie_language::wording::nearest;
use sortie_sim::tree_tests::inputs::Typed;
use sortie_sim::tree_tests::unused_scripts::{UnusedScript, unused_scripts};

use sortie_sim::command::console::{
    CommandResult, Failure, print, print_json, tell, tell_problems, tell_styled, value_as_json,
};
use sortie_sim::command::flags::FolderFlags;
use sortie_sim::command::flags::{pair, seconds};
use sortie_sim::command::{BuiltIn, RecordingOutput};

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct TraceCommand {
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
    /// A scripted task. Letter k is its result on the k-th tick since it started. In RF,RS each part is for one start
    #[arg(long = "task", value_name = "NAME=RRS", value_parser = |text: &str| script(NodeKind::Task, text))]
    tasks: Vec<Script>,
    /// A game's own decorator or composite, scripted as a task is. A digit ticks that child, and gives its result
    #[arg(long = "branch", value_name = "NAME=11F", value_parser = |text: &str| script(NodeKind::Composite, text))]
    branches: Vec<Script>,
    /// Just before that tick, hot-reload the tree with the text of FILE
    #[arg(long = "swap", value_name = "TICK=FILE", value_parser = swap)]
    swaps: Vec<(usize, PathBuf)>,
    /// Before that tick, set a var of the root, or else a fact, to a RON value
    #[arg(long = "set", value_name = "TICK:NAME=VALUE", value_parser = set)]
    sets: Vec<(usize, Typed)>,
    /// Before that tick, send an event
    #[arg(long = "event", value_name = "TICK:NAME[=VALUE]", value_parser = event)]
    events: Vec<(usize, Typed)>,
    /// Run N agents of one group, in order, with a line for each
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    agents: Option<u32>,
    /// Print a line of JSON for each tick
    #[arg(long)]
    json: bool,
    /// Add the root's vars and the shared vars to each line of JSON
    #[arg(long)]
    vars: bool,
    /// Record the ticks, for `edit` and `why`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    folder: FolderFlags,
}

fn script(kind: NodeKind, text: &str) -> Result<Script, String> {
    let (name, letters) = pair(text, "NAME=LETTERS, such as Chase=SSF")?;
    Script::new(kind, name, letters).map_err(|error| error.to_string())
}

fn tick(text: &str) -> Result<usize, String> {
    text.parse().map_err(|_| format!("`{text}` is not the number of a tick"))
}

fn swap(text: &str) -> Result<(usize, PathBuf), String> {
    let (number, file) = pair(text, "TICK=FILE")?;
    Ok((tick(number)?, file.into()))
}

fn set(text: &str) -> Result<(usize, Typed), String> {
    const SHAPE: &str = "TICK:NAME=VALUE, such as 3:health=0.2";
    let (number, rest) = text.split_once(':').ok_or(format!("expected {SHAPE}"))?;
    let (name, ron) = pair(rest, SHAPE)?;
    Ok((tick(number)?, Typed::Set { name: name.to_owned(), ron: ron.to_owned() }))
}

fn event(text: &str) -> Result<(usize, Typed), String> {
    const SHAPE: &str = "TICK:NAME or TICK:NAME=VALUE, such as 3:alarm";
    let (number, rest) =
        text.split_once(':').filter(|(_, rest)| !rest.is_empty()).ok_or(format!("expected {SHAPE}"))?;
    let (name, ron) = if rest.contains('=') {
        pair(rest, SHAPE).map(|(name, ron)| (name, Some(ron)))?
    } else {
        (rest, None)
    };
    Ok((tick(number)?, Typed::Send { name: name.to_owned(), ron: ron.map(str::to_owned) }))
}

/// A line of `--json`.
#[derive(Serialize)]
struct Line<'t> {
    tick: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    agent: Option<u32>,
    status: Status,
    events: &'t [(String, LeafEvent)],
    faults: Vec<&'t str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    vars: Option<Json>,
}

impl TraceCommand {
    pub(crate) fn run(self, built_in: &BuiltIn) -> CommandResult {
        let finder = self.folder.finder(built_in);
        let scripts = [&self.conditions[..], &self.actions, &self.tasks, &self.branches].concat();
        let mut names = BTreeSet::new();
        if let Some(twice) = scripts.iter().find(|script| !names.insert(script.name())) {
            return Err(Failure::Usage(format!("`{}` is scripted twice", twice.name())));
        }
        let swaps: Vec<(usize, Source)> =
            self.swaps.iter().map(|(tick, file)| (*tick, Source::from_file("swap", file))).collect();
        // A mistake in a swapped tree is part of the trace, but a file that cannot be read is a mistake in the flag.
        if let Some((_, file)) = swaps.iter().find(|(_, file)| !file.is_readable()) {
            return Err(Failure::Problems(file.syntax_problems().into_iter().collect()));
        }
        let called: Vec<String> =
            swaps.iter().flat_map(|(_, file)| strings(file)).map(|(name, _)| name).collect();
        let (folder, tree) = finder.tree(&self.file, &called)?;
        let swaps: Vec<(usize, Source)> =
            swaps.into_iter().map(|(tick, file)| (tick, file.with_name(tree.name()))).collect();
        for (tick, _) in swaps.iter().filter(|(tick, _)| *tick >= self.ticks) {
            tell(format_args!("warning: the swap at tick {tick} comes after the last tick"));
        }
        for (tick, typed) in self.inputs().filter(|(tick, _)| *tick >= self.ticks) {
            tell(format_args!("warning: `{}` at tick {tick} comes after the last tick", typed.name()));
        }
        self.check_branches(&folder.manifest)?;
        let run = DryRun::new(
            tree.name(),
            &folder.sources,
            &self.declare(&folder.manifest, built_in)?,
            &scripts,
            self.seed,
        );
        let mut run = run.map_err(|error| folder.refuse(error))?;
        (1..self.agents.unwrap_or(1)).for_each(|_| run.add_agent());
        self.check_inputs(&run, &folder.manifest)?;
        let needed = folder.needed_by(called.iter().map(String::as_str).chain([tree.name()]));
        let trees = needed.trees().chain(swaps.iter().map(|(_, file)| file));
        for UnusedScript { is_error, message, help, .. } in unused_scripts(&names, trees, folder.for_tests())
        {
            if is_error {
                return Err(Failure::Usage(format!("{message}; {help}")));
            }
            tell(format_args!("warning: {message}; {help}"));
        }
        tell_problems(&run.warnings());
        tell_of_unscripted(&run);
        let Some(path) = &self.record else { return self.play(&mut run, &swaps) };
        let inputs = Vec::from_iter(folder.sources.iter().chain(swaps.iter().map(|(_, file)| file)));
        RecordingOutput::check(path, &inputs, tree.path().and_then(|file| file.parent()))?;
        let recording = RecordingOutput::start(path, false, |options| run.record(options))?;
        // A tick that fails is recorded too, as is a game that fails in `run`.
        let played = self.play(&mut run, &swaps);
        recording.keep(run.stop_recording()).and(played)
    }

    /// Runs the ticks, and prints a line for each.
    fn play(&self, run: &mut DryRun, swaps: &[(usize, Source)]) -> CommandResult {
        if !self.json {
            print(format_args!(
                "tick     time  {}result: events",
                if self.agents.is_some() { "agent  " } else { "" }
            ))?;
        }
        let mut faulty_places = BTreeSet::new();
        for number in 0..self.ticks {
            for (_, source) in swaps.iter().filter(|(tick, _)| *tick == number) {
                swap_in(run, source);
            }
            for input @ (_, typed) in self.inputs().filter(|(tick, _)| *tick == number) {
                typed.read(run).map_err(|mistake| refusal(input, mistake))?.apply(run)?;
            }
            for agent in 0..self.agents.unwrap_or(1) {
                let tick = run.tick(self.dt).map_err(|error| {
                    let note = "`--branch NAME=1` ticks its first child; S, F and R give that result";
                    Failure::Noted(format!("tick {number}: {error}"), note.to_owned())
                })?;
                let new_faults = tick.faults.iter().filter(|fault| faulty_places.insert(fault.place.clone()));
                tell_problems(&new_faults.map(Fault::problem).collect());
                let agent = self.agents.and(Some(agent));
                if self.json {
                    let vars = self
                        .vars
                        .then(|| run.root_vars().iter().map(|(name, var)| (name, as_json(var))).collect());
                    print_json(&Line {
                        tick: number,
                        agent,
                        status: tick.status,
                        events: &tick.events,
                        faults: tick.faults.iter().map(|fault| fault.message.as_str()).collect(),
                        vars,
                    })?;
                } else {
                    print(self.timeline_row(run, &tick, agent))?;
                }
            }
        }
        Ok(())
    }

    fn inputs(&self) -> impl Iterator<Item = &(usize, Typed)> {
        self.sets.iter().chain(&self.events)
    }

    /// The game's manifest with the facts and events that the flags declare. The first flag for each gives its type.
    fn declare(&self, game: &Manifest, built_in: &BuiltIn) -> CommandResult<Manifest> {
        // The drones stand in for a game that has given no manifest, and must not keep it from using their names.
        let (mut manifest, mut flagged, is_stock) =
            (game.clone(), Manifest::default(), *game == built_in.manifest());
        for input @ (_, typed) in self.inputs() {
            if !typed.is_in(&flagged) && (is_stock || !typed.is_in(game)) {
                typed
                    .declare(&mut flagged)
                    .and_then(|()| typed.declare(&mut manifest))
                    .map_err(|mistake| refusal(input, mistake))?;
            }
        }
        Ok(manifest)
    }

    fn check_branches(&self, game: &Manifest) -> CommandResult {
        let branches = game.vocabulary().own_nodes().filter(|node| !node.kind.is_leaf());
        let known = branches.map(|node| node.name.as_str());
        let mut names = self.branches.iter().map(Script::name);
        let Some(name) = names.find(|name| known.clone().all(|known| known != *name)) else { return Ok(()) };
        let help = nearest(name, known).map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
        Err(Failure::Usage(format!("the manifest has no decorator or composite `{name}`{help}")))
    }

    /// Finds the mistakes before anything is printed, except in flags for a tree that is yet to be swapped in.
    fn check_inputs(&self, run: &DryRun, game: &Manifest) -> CommandResult {
        let first_swap = self.swaps.iter().map(|(tick, _)| *tick).min();
        let mut warnings = BTreeSet::new();
        for input @ (_, typed) in self.inputs().filter(|(tick, _)| first_swap.is_none_or(|swap| *tick < swap))
        {
            typed.read(run).map_err(|mistake| refusal(input, mistake))?;
            warnings.extend(
                typed
                    .if_unheard(run, game)
                    .map(|mistake| format!("warning: a flag changes nothing: {mistake}")),
            );
        }
        warnings.iter().for_each(tell);
        Ok(())
    }

    fn timeline_row(&self, run: &DryRun, tick: &DryTick, agent: Option<u32>) -> String {
        let vars =
            run.var_names().into_iter().filter_map(|name| Some(format!("{name} = {}", run.contents(&name)?)));
        let silent = run.running_tasks().filter(|task| tick.events.iter().all(|(name, _)| name != task));
        let faults = tick.faults.iter().map(|fault| format!("fault: {}", fault.message));
        let state: Vec<String> = faults.chain(silent.map(|task| format!("in {task}"))).chain(vars).collect();
        let state = if state.is_empty() { String::new() } else { format!("  ({})", state.join(", ")) };
        let agent = agent.map(|agent| format!("{agent:>5}  ")).unwrap_or_default();
        format!("{:>4} {:>8.2}  {agent}{tick}{state}", tick.tick, (tick.tick + 1) as f64 * self.dt)
    }
}

fn refusal((tick, typed): &(usize, Typed), mistake: impl std::fmt::Display) -> Failure {
    let flag = if matches!(typed, Typed::Set { .. }) { "--set" } else { "--event" };
    Failure::Usage(format!("in `{flag} {tick}:{}`: {mistake}", typed.name()))
}

fn as_json(contents: &Contents) -> Json {
    match contents {
        Contents::Value(value) => value_as_json(value),
        Contents::List { items, .. } => items.iter().map(value_as_json).collect(),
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
    let is_leaf =
        |name: &&str| run.outline().nodes.iter().any(|node| node.type_name == *name && node.kind.is_leaf());
    let leaves: Vec<&str> = run.unscripted().into_iter().filter(is_leaf).collect();
    if !leaves.is_empty() {
        let note = "without a script, conditions fail, actions succeed and tasks keep running";
        tell(format_args!("note: {note}: {}", leaves.join(", ")));
    }
}
