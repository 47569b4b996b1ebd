//! A tree, scripted leaves, and the events to expect.

use std::collections::{BTreeMap, BTreeSet};

use sortie::tools::{DryRun, Script};
use sortie::{NodeKind, Problem, Setting, Source};
use sortie_language::declare::Located;
use sortie_language::wording::nearest;

use super::{Surroundings, place};
use crate::console::Outcome;
use crate::scripts::strays;
use crate::trace::describe;

#[derive(Setting)]
pub(super) struct Trace {
    pub(super) name: String,
    pub(super) tree: Located<String>,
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
    expect: Located<Vec<Located<String>>>,
}

impl Trace {
    pub(super) fn mistakes(&self, around: Surroundings) -> Vec<Problem> {
        let file = around.file;
        let mut problems: Vec<Problem> = self.scripts(file).filter_map(Result::err).collect();
        if around.folder.sources.get(&self.tree).is_some_and(Source::is_tree) {
            problems.extend(self.stray_scripts(around));
        } else {
            problems.extend(around.require(
                "tree",
                &self.tree,
                around.folder.sources.trees().map(Source::name),
            ));
        }
        if self.expect.is_empty() {
            problems.push(
                Problem::error(file, self.expect.span, "this test expects nothing")
                    .with_help("give a line for each tick"),
            );
        }
        for line in self.expect.iter() {
            if let Err(cause) = self.check_line(line) {
                problems.push(
                    Problem::error(file, line.span, cause)
                        .with_help("a line is like \"running: Walk halt, Chase start, Chase running\""),
                );
            }
        }
        problems
    }

    fn stray_scripts(&self, Surroundings { file, folder }: Surroundings) -> Vec<Problem> {
        let all = [&self.conditions, &self.actions, &self.tasks].into_iter().flatten();
        let spans: BTreeMap<&str, _> = all.map(|(name, letters)| (name.as_str(), letters.span)).collect();
        let trees = folder.needed_by([self.tree.as_str()]);
        let problems =
            strays(&spans.keys().copied().collect(), trees.trees(), folder).into_iter().map(|stray| {
                let problem = if stray.is_error { Problem::error } else { Problem::warning };
                problem(file, spans[stray.name], stray.message).with_help(stray.help)
            });
        problems.collect()
    }

    fn check_line(&self, line: &str) -> Result<(), String> {
        let words = words(line);
        let Some((&("running" | "success" | "failure"), events)) = words.split_first() else {
            return Err("a line starts with `running`, `success` or `failure`".into());
        };
        let is_scripted = |name: &str| {
            [&self.conditions, &self.actions, &self.tasks].iter().any(|scripts| scripts.contains_key(name))
        };
        events.chunks(2).try_for_each(|event| match *event {
            [name, ..] if !is_scripted(name) => {
                let scripted =
                    [&self.conditions, &self.actions, &self.tasks].into_iter().flat_map(BTreeMap::keys);
                let near = nearest(name, scripted.map(String::as_str));
                let near = near.map(|near| format!("; `{near}` has one")).unwrap_or_default();
                Err(format!("`{name}` has no script in this test, and so no events{near}"))
            }
            [_, "start" | "running" | "success" | "failure" | "halt"] => Ok(()),
            _ => Err(format!(
                "expected `start`, `running`, `success`, `failure` or `halt` after `{}`",
                event[0]
            )),
        })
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

    /// The first tick that differs, if any does.
    pub(super) fn run(&self, around: Surroundings) -> Outcome<Vec<String>> {
        let scripts: Vec<Script> = self.scripts(around.file).flatten().collect();
        let trees = around.folder.needed_by([self.tree.as_str()]);
        let mut run = DryRun::new(self.tree.as_str(), &trees, &around.folder.manifest, &scripts, self.seed)?;
        for (tick, expected) in self.expect.iter().enumerate() {
            let actual = describe(&run.tick(self.dt));
            if words(&actual) != words(expected) {
                let heading = format!("tick {tick} differs, at {}", place(around.file, expected));
                return Ok(std::iter::once(heading).chain(side_by_side(expected, &actual)).collect());
            }
        }
        Ok(Vec::new())
    }
}

fn words(line: &str) -> Vec<&str> {
    line.split([':', ',']).flat_map(str::split_whitespace).collect()
}

/// The events of a tick and then its result, with the first difference marked.
fn side_by_side(expected: &str, actual: &str) -> Vec<String> {
    let column = |heading: &str, line: &str| {
        let words = words(line);
        let events = words[1..].chunks(2).map(|event| event.join(" "));
        std::iter::once(heading.to_owned())
            .chain(events)
            .chain([format!("result: {}", words[0])])
            .collect::<Vec<String>>()
    };
    let (left, right) = (column("expected", expected), column("actual", actual));
    let first = (1..).find(|&row| left.get(row) != right.get(row));
    let width = left.iter().map(|cell| cell.chars().count()).fold(0, usize::max).min(60);
    let cell = |column: &[String], row: usize| column.get(row).cloned().unwrap_or_default();
    let row = |row: usize| {
        format!(
            "{} {:width$}  | {}",
            if Some(row) == first { '>' } else { ' ' },
            cell(&left, row),
            cell(&right, row)
        )
    };
    (0..left.len().max(right.len())).map(row).collect()
}
