//! A test's steps, with their names looked up in its tree.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use sortie::tools::{DryRun, DryTick, LeafEvent, Script, ScriptError};
use sortie::{Manifest, Outline, Problem, SettingType, Source, Span, Status, Trace};
use sortie_language::check::{Contents, read_contents};
use sortie_language::declare::{Located, Verbatim};
use sortie_language::view::{Node, Section, Tree};

use super::inputs::CheckedInput;
use super::naming::select;
use super::step::{At, key_span};
use super::{Mistake, TestContext};

const EVENTS: [LeafEvent; 5] =
    [LeafEvent::Start, LeafEvent::Running, LeafEvent::Success, LeafEvent::Failure, LeafEvent::Halt];

#[derive(Default)]
pub(super) struct TestPlan {
    pub(super) steps: Vec<PlannedStep>,
    /// The nodes that have a script of their own, or something to write.
    pub(super) directed: BTreeSet<usize>,
}

pub(super) struct PlannedStep {
    /// The setups are applied before the first of these ticks, and the checks are made after each.
    pub(super) ticks: RangeInclusive<usize>,
    pub(super) setups: Vec<Setup>,
    pub(super) checks: Vec<Located<Check>>,
}

pub(super) enum Setup {
    Input(CheckedInput),
    Script { node: usize, script: Script },
    Write { node: usize, var: String, contents: Contents },
}

pub(super) enum Check {
    Running {
        nodes: Nodes,
        is_wanted: bool,
    },
    Happens {
        nodes: Nodes,
        what: LeafEvent,
        is_wanted: bool,
    },
    Var {
        name: String,
        contents: Contents,
    },
    Result(Status),
    /// A fault is met whose message contains this text.
    Fault(String),
}

/// All that go by one name.
pub(super) struct Nodes {
    pub(super) name: String,
    pub(super) indices: Vec<usize>,
}

impl Setup {
    fn give(&self, run: &mut DryRun) {
        match self {
            Self::Input(input) => input.apply(run).expect("it was read for this tree"),
            Self::Script { node, script } => run.script(*node, script.clone()),
            Self::Write { node, var, contents } => run.write(*node, var, contents.clone()),
        }
    }
}

impl TestPlan {
    /// `run` has the test's tree, and `scripted` the types that the test scripts.
    pub(super) fn new(
        steps: &[At],
        run: &DryRun,
        scripted: &[Script],
        context: TestContext,
    ) -> Result<Self, Vec<Problem>> {
        let mut planner = Planner { run, scripted, context, plan: Self::default(), problems: Vec::new() };
        steps.iter().for_each(|step| planner.add(step));
        if planner.problems.is_empty() { Ok(planner.plan) } else { Err(planner.problems) }
    }

    /// Applies the setups for a tick of an observed run, and ticks it.
    pub(super) fn play(
        &self,
        run: &mut DryRun,
        tick: usize,
        dt: f64,
    ) -> Result<(DryTick, Trace), ScriptError> {
        let due = self.steps.iter().filter(|step| *step.ticks.start() == tick);
        due.flat_map(|step| &step.setups).for_each(|setup| setup.give(run));
        Ok((run.tick(dt)?, run.take_trace().expect("the run is observed")))
    }

    pub(super) fn ticks(&self) -> usize {
        self.steps.iter().map(|step| step.ticks.end() + 1).max().unwrap_or(0)
    }
}

struct Planner<'p> {
    run: &'p DryRun,
    scripted: &'p [Script],
    context: TestContext<'p>,
    plan: TestPlan,
    problems: Vec<Problem>,
}

impl Planner<'_> {
    fn placed<T>(&mut self, span: Span, outcome: Result<T, Mistake>) -> Option<T> {
        outcome.map_err(|mistake| self.problems.push(mistake.at(self.context.file, span))).ok()
    }

    fn of_key<T>(&mut self, key: &str, value: Span, outcome: Result<T, Mistake>) -> Option<T> {
        self.placed(key_span(self.context.file, key, value), outcome)
    }

    fn add(&mut self, step: &At) {
        let first = step.tick.unwrap_or(self.plan.steps.last().map_or(0, |before| before.ticks.end() + 1));
        if let Some(until) = step.until.filter(|until| until.value < first) {
            self.placed::<()>(
                until.span,
                Err(Mistake::new(format!("`until` comes before this step's tick, {first}"))),
            );
        }
        let mut setups = Vec::new();
        for (typed, span) in step.inputs() {
            let unheard = typed.if_unheard(self.run, &self.context.folder.manifest);
            if self.of_key(typed.name(), span, unheard.map_or(Ok(()), Err)).is_some() {
                setups.extend(self.placed(span, typed.read(self.run)).map(Setup::Input));
            }
        }
        // A script for few nodes is given last, and so overrides one for many.
        let mut scripts: Vec<Vec<Setup>> =
            step.script.iter().filter_map(|(name, letters)| self.script(first, name, letters)).collect();
        scripts.sort_by_key(|setups| std::cmp::Reverse(setups.len()));
        setups.extend(scripts.into_iter().flatten());
        setups.extend(step.write.iter().filter_map(|(output, value)| self.write(output, value)).flatten());
        let (ticks, checks) = (first..=step.until.map_or(first, |until| until.value), self.checks(step));
        self.plan.steps.push(PlannedStep { ticks, setups, checks });
    }

    /// Whether the node does no work in a dry run anyway.
    fn is_stood_in_for(&self, node: usize) -> bool {
        let node = &self.run.outline().nodes[node];
        let mut of_game = self.context.folder.manifest.vocabulary().own_nodes();
        of_game.any(|own| own.name == node.type_name)
            || self.scripted.iter().any(|script| script.name() == node.type_name)
    }

    fn script(&mut self, tick: usize, name: &str, letters: &Located<String>) -> Option<Vec<Setup>> {
        let outline = self.run.outline();
        let nodes = self.of_key(name, letters.span, select(outline, name))?;
        let setup = |node: usize| {
            if tick > 0 && !self.plan.directed.contains(&node) && !self.is_stood_in_for(node) {
                let message = format!("`{name}` is built in, so it is scripted throughout or not at all");
                return Err(Mistake::new(message).with_help("give it a script at tick 0 too"));
            }
            let script = Script::of_node(outline.nodes[node].kind, name, letters);
            Ok(Setup::Script { node, script: script.map_err(|cause| Mistake::new(cause.to_string()))? })
        };
        let setups = nodes.iter().copied().map(setup).collect();
        self.plan.directed.extend(nodes);
        self.placed(letters.span, setups)
    }

    fn write(&mut self, output: &str, value: &Located<Verbatim>) -> Option<Vec<Setup>> {
        let misshapen =
            || Mistake::new("expected a leaf and its output").with_help("write `\"LookRound.into\"`");
        let (name, setting) =
            self.of_key(output, value.span, output.rsplit_once('.').ok_or_else(misshapen))?;
        let nodes = self.of_key(output, value.span, select(self.run.outline(), name))?;
        let setup = |node: usize| {
            let var = if self.plan.directed.contains(&node) || self.is_stood_in_for(node) {
                output_var(self.run, node, setting, &self.context.folder.manifest)
            } else {
                Err(Mistake::new(format!("`{name}` does its own work here"))
                    .with_help("give it a script at tick 0"))
            };
            let var = self.of_key(output, value.span, var)?;
            let wanted = self.run.var_name(node, &var).and_then(|known| self.run.wanted_by(&known));
            let unknown = || {
                Mistake::new(format!("`{output}` writes the var `{var}`, which its tree does not declare"))
            };
            let contents = wanted
                .ok_or_else(unknown)
                .and_then(|wanted| Ok(read_contents(output, &value.0, Some(&wanted))?));
            let contents = self.placed(value.span, contents)?;
            self.plan.directed.insert(node);
            Some(Setup::Write { node, var, contents })
        };
        nodes.into_iter().map(setup).collect()
    }

    fn checks(&mut self, step: &At) -> Vec<Located<Check>> {
        let (run, mut checks) = (self.run, Vec::new());
        let nodes =
            |name: &str| select(run.outline(), name).map(|indices| Nodes { name: name.to_owned(), indices });
        for (names, is_wanted) in [(&step.running, true), (&step.not_running, false)] {
            for name in names {
                checks.push((name.span, nodes(name).map(|nodes| Check::Running { nodes, is_wanted })));
            }
        }
        for (events, is_wanted) in [(&step.happens, true), (&step.never, false)] {
            for event in events {
                let check = split_event(event)
                    .and_then(|(name, what)| Ok(Check::Happens { nodes: nodes(name)?, what, is_wanted }));
                checks.push((event.span, check));
            }
        }
        for (name, value) in &step.vars {
            checks.push(match run.contents(name).and(run.wanted_by(name)) {
                Some(wanted) => {
                    let contents = read_contents(name, &value.0, Some(&wanted)).map_err(Mistake::from);
                    (value.span, contents.map(|contents| Check::Var { name: name.clone(), contents }))
                }
                None => {
                    let unknown = Mistake::unknown("var", name, run.var_names().iter().map(String::as_str));
                    (key_span(self.context.file, name, value.span), Err(unknown))
                }
            });
        }
        checks.extend(step.faults.iter().map(|words| (words.span, Ok(Check::Fault(words.value.clone())))));
        checks.extend(step.result.map(|result| (result.span, Ok(Check::Result(result.value.into())))));
        checks
            .into_iter()
            .filter_map(|(span, check)| Some(Located { value: self.placed(span, check)?, span }))
            .collect()
    }
}

fn split_event(text: &str) -> Result<(&str, LeafEvent), Mistake> {
    let known = |(name, word)| Some((name, EVENTS.into_iter().find(|event| event.to_string() == word)?));
    text.rsplit_once(' ').and_then(|parts: (&str, &str)| known(parts)).ok_or_else(|| {
        Mistake::new("expected a node, and then `start`, `running`, `success`, `failure` or `halt`")
            .with_help("write it like \"Shout success\"")
    })
}

/// A node of an outline, in its file.
pub(super) fn written<'o>(outline: &'o Outline, node: usize, manifest: &'o Manifest) -> Option<Node<'o>> {
    let place = &outline.nodes[node].place;
    let tree = Tree::of(outline.sources.get(&place.tree)?, manifest.vocabulary())?;
    tree.node(&tree.path_at(place.offset))
}

/// The outputs of a node, each with the var of its file that it writes. For a leaf that the manifest lacks, any
/// setting that is a `Var` counts.
pub(super) fn outputs(run: &DryRun, node: usize, manifest: &Manifest) -> Vec<(String, String)> {
    let Some(written) = written(run.outline(), node, manifest) else { return Vec::new() };
    let var_in = |value: &sortie_language::syntax::Expr| {
        Section::Vars.named_by(value.unwrap_call("Some").unwrap_or(value)).map(str::to_owned)
    };
    let Some(declaration) = written.declaration() else {
        return written
            .settings()
            .filter_map(|(name, value)| Some((name.to_owned(), var_in(value)?)))
            .collect();
    };
    let outputs = declaration.settings.iter().filter(|setting| is_output(&setting.takes));
    let with_var = outputs.filter_map(|setting| {
        let var = match written.given(setting) {
            Some((_, given)) => var_in(given),
            None => var_in(&Source::new("default", setting.default.as_deref()?).syntax().ok()?.root),
        };
        Some((setting.name.clone(), var?))
    });
    with_var.collect()
}

fn is_output(takes: &SettingType) -> bool {
    match takes {
        SettingType::Optional(inner) => is_output(inner),
        _ => matches!(takes, SettingType::Output(_) | SettingType::ListOutput(_)),
    }
}

fn output_var(run: &DryRun, node: usize, setting: &str, manifest: &Manifest) -> Result<String, Mistake> {
    let outputs = outputs(run, node, manifest);
    match outputs.iter().find(|(name, _)| name == setting) {
        Some((_, var)) => Ok(var.clone()),
        None if outputs.is_empty() => {
            Err(Mistake::new(format!("this `{}` writes no var", run.outline().nodes[node].type_name)))
        }
        None => Err(Mistake::unknown("output", setting, outputs.iter().map(|(name, _)| name.as_str()))),
    }
}
