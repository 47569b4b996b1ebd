//! A tree, what is done to it, and what it must do.

use std::collections::{BTreeMap, BTreeSet};

use sortie::tools::{DryRun, Script};
use sortie::{Fault, NodeKind, Problem, Problems, Setting, Source, Sources, TreeCall};
use sortie_language::declare::Located;
use sortie_language::folder::needed_by;

use super::plan::{Check, TestPlan};
use super::step::{At, RonValues};
use super::story::{Story, difference};
use super::unused_scripts::unused_scripts;
use super::{Coverage, Miss, TestContext, Verdict, lines};

const SCRIPT_HELP: &str =
    r#"  in a step, `script: { "NAME": "1" }` ticks its first child; "S", "F" and "R" give that result"#;

// The struct's name is the name in RON files. Other modules import it as `TraceTest`.
#[derive(Setting)]
pub(super) struct Trace {
    pub(super) name: Located<String>,
    pub(super) tree: Located<String>,
    #[setting(default = {})]
    args: Located<RonValues>,
    #[setting(default = 0.1, min = 0, unit = "s")]
    dt: f64,
    #[setting(default = 0)]
    seed: u64,
    #[setting(default = {})]
    conditions: BTreeMap<String, Located<String>>,
    #[setting(default = {})]
    actions: BTreeMap<String, Located<String>>,
    #[setting(default = {})]
    tasks: BTreeMap<String, Located<String>>,
    /// A line for each tick, as `sortie trace` prints them.
    #[setting(default = [])]
    expect: Located<Vec<Located<String>>>,
    #[setting(default = [])]
    steps: Vec<At>,
}

impl Trace {
    pub(super) fn mistakes(&self, context: TestContext) -> Vec<Problem> {
        let (file, sources) = (context.file, &context.folder.sources);
        let mut problems: Vec<Problem> = self.scripts(file).filter_map(Result::err).collect();
        // A script with a mistake would be reported again in each line that names it.
        let scripts = problems.is_empty().then(|| self.scripts(file).flatten().collect::<Vec<_>>());
        if sources.get(&self.tree).is_some_and(Source::is_tree) {
            problems.extend(self.unused_script_problems(context));
            if scripts.is_some() && (!self.steps.is_empty() || !self.args.is_empty()) {
                // The errors of the tree itself are not the test's.
                let errors = self.start(context).err().unwrap_or_default();
                problems.extend(errors.into_iter().filter(|problem| problem.source == *file));
            }
        } else {
            problems.extend(context.require("tree", &self.tree, sources.trees().map(Source::name)));
        }
        if self.expect.is_empty() && !self.steps.iter().any(At::expects_something) {
            problems.push(Problem::error(file, self.expect.span, "this test expects nothing").with_help(
                "give a step such as `At(running: [\"Flee\"])`, or in `expect` a line for each tick",
            ));
        }
        for line in self.expect.iter() {
            if let Some(Err(cause)) = scripts.as_ref().map(|scripts| lines::check_line(line, scripts)) {
                problems.push(
                    Problem::error(file, line.span, cause)
                        .with_help("a line is like \"running: Walk halt, Chase start, Chase running\""),
                );
            }
        }
        problems
    }

    fn call(&self) -> TreeCall {
        self.args
            .iter()
            .fold(TreeCall::new(self.tree.as_str()), |call, (name, ron)| call.with_ron(name, &ron.0))
    }

    /// Loading no more than these keeps a test's cost apart from the size of its folder.
    fn trees(&self, context: TestContext) -> Sources {
        // An arg may be a tree's name.
        let args = self.args.values().map(|ron| ron.0.trim_matches('"'));
        needed_by(&context.folder.sources, args.chain([self.tree.as_str()]))
    }

    fn unused_script_problems(&self, context @ TestContext { file, folder }: TestContext) -> Vec<Problem> {
        let all = [&self.conditions, &self.actions, &self.tasks].into_iter().flatten();
        let spans: BTreeMap<&str, _> = all.map(|(name, letters)| (name.as_str(), letters.span)).collect();
        let trees = self.trees(context);
        let problems = unused_scripts(&spans.keys().copied().collect(), trees.trees(), folder)
            .into_iter()
            .map(|stray| {
                let problem = if stray.is_error { Problem::error } else { Problem::warning };
                problem(file, spans[stray.name], stray.message).with_help(stray.help)
            });
        problems.collect()
    }

    fn scripts(&self, file: &Source) -> impl Iterator<Item = Result<Script, Problem>> {
        let kinds = [
            (NodeKind::Condition, &self.conditions),
            (NodeKind::Action, &self.actions),
            (NodeKind::Task, &self.tasks),
        ];
        let mut names = BTreeSet::new();
        kinds.into_iter().flat_map(|(kind, scripts)| scripts.iter().map(move |script| (kind, script))).map(
            move |(kind, (name, letters))| {
                if !names.insert(name) {
                    return Err(Problem::error(file, letters.span, format!("`{name}` is scripted twice")));
                }
                Script::new(kind, name, letters)
                    .map_err(|error| Problem::error(file, letters.span, error.to_string()))
            },
        )
    }

    /// The run before its first tick, and what to do with it.
    fn start(&self, context: TestContext) -> Result<(DryRun, TestPlan), Problems> {
        let (file, mut manifest) = (context.file, context.folder.manifest.clone());
        for (typed, span) in self.steps.iter().flat_map(At::inputs) {
            if !typed.is_in(&manifest) {
                typed.declare(&mut manifest).map_err(|mistake| mistake.at(file, span))?;
            }
        }
        let (call, trees, scripts) =
            (self.call(), self.trees(context), Vec::from_iter(self.scripts(file).flatten()));
        let start = |directed| {
            DryRun::directing(
                call.clone(),
                &trees,
                &manifest,
                &scripts,
                self.seed,
                directed,
                context.folder.control_nodes,
            )
            .map_err(|error| {
                let sortie::Error::BrokenTree { problems, .. } = error else {
                    return Problem::error(file, self.tree.span, error.to_string()).into();
                };
                let in_file = |mut problem: Problem| {
                    if problem.source == call.to_source() {
                        (problem.source, problem.span) = (file.clone(), self.args.span);
                    }
                    problem
                };
                problems.into_iter().map(in_file).collect::<Problems>()
            })
        };
        let run = start(BTreeSet::new())?;
        let plan = TestPlan::new(&self.steps, &run, &scripts, context).map_err(Problems::from_iter)?;
        Ok((if plan.directed.is_empty() { run } else { start(plan.directed.clone())? }, plan))
    }

    /// What happens in each tick, whatever is expected.
    pub(super) fn replay(&self, context: TestContext) -> Result<Vec<sortie::Trace>, Problems> {
        let (mut run, plan) = self.start(context)?;
        run.observe();
        let traces = (0..plan.ticks()).map(|tick| Ok(plan.play(&mut run, tick, self.dt)?.1));
        traces
            .collect::<Result<_, sortie::tools::ScriptError>>()
            .map_err(|error| Problem::error(context.file, self.tree.span, error.to_string()).into())
    }

    /// It stops at the first tick that is not as expected.
    pub(super) fn run(
        &self,
        context: TestContext,
        mut coverage: Option<&mut Coverage>,
        goes_on: &dyn Fn() -> bool,
    ) -> Verdict {
        let (mut run, plan) = match self.start(context) {
            Ok(started) => started,
            Err(problems) => return Verdict::Broken(problems),
        };
        let mut story = Story::default();
        run.observe();
        for number in 0..plan.ticks().max(self.expect.len()) {
            if !goes_on() {
                return Verdict::Stopped;
            }
            let (tick, trace) = match plan.play(&mut run, number, self.dt) {
                Ok(played) => played,
                Err(error) => {
                    let (summary, details) =
                        (format!("tick {number}: {error}"), vec![SCRIPT_HELP.to_owned()]);
                    return Verdict::Failed(vec![Miss { span: self.tree.span, summary, details }]);
                }
            };
            if let Some(coverage) = &mut coverage {
                trace.events.iter().for_each(|event| coverage.add(&trace.outline.nodes[event.node].place));
            }
            story.add(number, &trace);
            let due = plan.steps.iter().filter(|step| step.ticks.contains(&number));
            let checks = due.flat_map(|step| &step.checks);
            let is_expected = |fault: &Fault| {
                checks
                    .clone()
                    .any(|check| matches!(&check.value, Check::Fault(words) if fault.message.contains(words)))
            };
            let of_faults = tick.faults.iter().filter(|fault| !is_expected(fault)).map(|fault| {
                let help = format!("`At(tick: {number}, faults: [\"words of its message\"])`");
                Miss::of_fault(self.tree.span, &format!("tick {number}: "), fault, &help)
            });
            let of_steps = checks.clone().filter_map(|check| {
                let (summary, details) = difference(check, &run, &tick, &trace)?;
                Some(Miss { span: check.span, summary: format!("tick {number}: {summary}"), details })
            });
            let mut misses: Vec<Miss> = of_faults.chain(of_steps).collect();
            if let Some(last) = misses.last_mut() {
                last.details.extend(story.lines(number));
            }
            misses.extend(self.expect.get(number).and_then(|line| lines::difference(line, &tick)));
            if !misses.is_empty() {
                return Verdict::Failed(misses);
            }
        }
        Verdict::Passed
    }
}
