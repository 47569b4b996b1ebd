//! What a load tells the game.

use std::collections::{BTreeSet, HashSet};
use std::fmt;

use super::Library;
use crate::{AgentId, Error, Fault, Problem, Problems, Severity, Source};
use sortie_language::wording::{count, printable};

/// The most names that the summary lists.
const MOST_NAMES: usize = 6;

/// What a load, a reload or a restore did. A report displays as its problems and a summary line; `{:#}` adds terminal
/// colours.
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use = "the report has the mistakes in the trees; print it"]
#[non_exhaustive]
pub struct Report {
    /// The trees whose new text took effect.
    pub changed: Vec<String>,
    /// The trees whose new text was held back, because of errors in them or in trees linked to them by calls.
    pub held: Vec<String>,
    /// The trees that are gone: their files were deleted while nothing used them, or their mod was taken off.
    pub removed: Vec<String>,
    /// The game's own trees whose new text waits, because a mod replaces them.
    pub hidden: Vec<String>,
    /// The mods that were taken off: the one that was asked for, and any that do not load without it.
    pub removed_mods: Vec<String>,
    /// Agents on changed trees that went on without a halt.
    pub went_on: usize,
    /// Running tasks that the new trees no longer have.
    pub halted: usize,
    /// After a restore: running tasks that start afresh, as their state was not saved or no longer decodes.
    pub restarted: usize,
    /// After a restore: each thing in the snapshot that did not carry over. After a reload: each var whose value was
    /// dropped, unless an agent's own var still had its initial value.
    pub losses: Vec<Loss>,
    /// After a restore: trees that the engine lacked, and has taken from the snapshot for the agents on them.
    pub adopted: Vec<String>,
    /// The problems in the files that changed, and any new ones that they cause elsewhere.
    pub problems: Problems,
    /// The faults that agents have met for the first time since the last report.
    pub faults: Vec<Fault>,
    /// Changes of tree that leaves asked for, and that failed.
    pub refused_switches: Vec<(AgentId, Error)>,
    /// Why a part of the [recording](crate::Engine::record) could not be written.
    pub recording_error: Option<Error>,
    /// Why [`load_or_watch`](crate::Engine::load_or_watch) could not watch the folder, or write the manifest in it.
    pub folder_error: Option<Error>,
    /// The number of errors that hold trees back.
    holding_errors: usize,
    /// Whether any changed tree had been loaded before.
    is_reload: bool,
}

/// Something that did not carry over to today's trees and nodes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loss {
    /// The tree that it was in.
    pub tree: String,
    /// What it is, and what became of it.
    pub what: String,
    /// How many agents it concerns.
    pub agents: usize,
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&format!(
            "in `{}`, {} ({})",
            self.tree,
            self.what,
            count(self.agents, "agent")
        )))
    }
}

impl Report {
    /// `changed` names the saved trees that differ from today's.
    pub(crate) fn of_restore(changed: Vec<String>) -> Self {
        Self { is_reload: !changed.is_empty(), changed, ..Self::default() }
    }

    pub(super) fn of_change(old: &Library, new: &Library) -> Self {
        let name = |source: &Source| source.name().to_owned();
        let is_new = |source: &Source| old.latest.get(source.name()) != Some(source);
        let changed = new.accepted.iter().filter(|&source| old.accepted.get(source.name()) != Some(source));
        let held: Vec<String> = new
            .latest
            .trees()
            .filter(|&source| is_new(source) && new.accepted.get(source.name()) != Some(source))
            .map(name)
            .collect();
        let key = |problem: &Problem| (name(&problem.source), problem.span, problem.message.clone());
        let known: HashSet<_> = old.problems.iter().map(key).collect();
        // An old error may be why a tree is held back, and is then reported again.
        let is_news = |problem: &&Problem| is_new(&problem.source) || !known.contains(&key(problem));
        let tied = new.graph.tied_to(held.iter().map(String::as_str));
        // A problem that is in no file comes from one of the game's calls.
        let is_tied = |name: &str| tied.contains(name) || new.latest.get(name).is_none();
        let is_cause =
            |problem: &&Problem| problem.severity == Severity::Error && is_tied(problem.source.name());
        let is_hidden = |source: &&Source| {
            new.layers.as_ref().is_some_and(|layers| layers.owner(source.name()).is_some())
                && old.base().latest.get(source.name()) != Some(source)
        };
        let hidden: Vec<String> = new.base().latest.trees().filter(is_hidden).map(name).collect();
        let of_hidden = new.base().problems.iter().filter(|problem| is_hidden(&&problem.source));
        let problems = new.problems.iter().filter(|problem| is_news(problem) || is_cause(problem));
        let problems = problems.chain(of_hidden).cloned().collect();
        let holding_errors = new.problems.iter().filter(is_cause).count();
        let is_reload = changed.clone().any(|source| old.accepted.get(source.name()).is_some());
        Self {
            changed: changed.map(name).collect(),
            held,
            removed: old
                .latest
                .trees()
                .filter(|source| new.latest.get(source.name()).is_none())
                .map(name)
                .collect(),
            hidden,
            removed_mods: old
                .mods()
                .filter(|&old| new.mods().all(|new| new != old))
                .map(str::to_owned)
                .collect(),
            holding_errors,
            is_reload,
            problems,
            ..Self::default()
        }
    }

    /// Returns the report on one line, without its problems.
    pub fn summary(&self) -> String {
        let mut parts = Vec::new();
        if !self.removed_mods.is_empty() {
            parts.push(format!("took off {}", list(&self.removed_mods)));
        }
        if self.is_reload {
            let (went_on, halted) = (count(self.went_on, "agent"), count(self.halted, "task"));
            parts.push(format!("reloaded {}: {went_on} went on, {halted} halted", list(&self.changed)));
        } else if !self.changed.is_empty() {
            parts.push(format!("loaded {}", list(&self.changed)));
        }
        if !self.adopted.is_empty() {
            parts.push(format!("took {} from the snapshot", list(&self.adopted)));
        }
        if !self.removed.is_empty() {
            parts.push(format!("removed {}", list(&self.removed)));
        }
        if !self.held.is_empty() {
            parts.push(format!("held back {}: {}", list(&self.held), count(self.holding_errors, "error")));
        }
        if !self.hidden.is_empty() {
            parts.push(format!("a mod hides {}", list(&self.hidden)));
        }
        if self.restarted > 0 {
            parts.push(format!("{} to start afresh", count(self.restarted, "task")));
        }
        if !self.faults.is_empty() {
            parts.push(count(self.faults.len(), "new fault"));
        }
        parts.extend(self.recording_error.iter().map(|error| format!("the recording has a gap: {error}")));
        match &self.refused_switches[..] {
            [] => {}
            [(agent, _)] => parts.push(format!("{agent} keeps its tree")),
            several => parts.push(format!("{} agents keep their trees", several.len())),
        }
        if parts.is_empty() { "no tree changed".to_owned() } else { parts.join("; ") }
    }
}

fn list(names: &[String]) -> String {
    printable(&match names.split_at_checked(MOST_NAMES) {
        Some((first, rest)) if !rest.is_empty() => format!("{} and {} more", first.join(", "), rest.len()),
        _ => names.join(", "),
    })
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for problem in self.problems.iter() {
            fmt::Display::fmt(problem, f)?;
            f.write_str("\n\n")?;
        }
        for fault in &self.faults {
            fmt::Display::fmt(fault, f)?;
            f.write_str("\n\n")?;
        }
        let errors: BTreeSet<String> =
            self.refused_switches.iter().map(|(_, error)| error.to_string()).collect();
        errors.iter().try_for_each(|error| writeln!(f, "error: {error}"))?;
        self.losses.iter().try_for_each(|loss| writeln!(f, "warning: {loss}"))?;
        self.folder_error.iter().try_for_each(|error| writeln!(f, "warning: {error}"))?;
        f.write_str(&self.summary())
    }
}
