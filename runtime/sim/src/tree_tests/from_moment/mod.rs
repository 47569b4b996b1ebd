//! Makes a test from the ticks of a real agent.
//!
//! The test starts afresh, where the agent had a past, and lacks its game. So the game's leaves are scripted with
//! their recorded results, and the draft is replayed. A node that then does otherwise, such as a `Wait` that was
//! nearly over, is scripted too, until the replay agrees with the record.

mod draft;
#[cfg(test)]
mod tests;
mod text;

use std::collections::BTreeMap;
use std::sync::Arc;

use sortie::{Happening, Manifest, NodeKind, Outline, Source, Sources, Status, Trace, Value};

use self::draft::Draft;
use super::naming::label;
use super::story::innermost;
use super::{TestContext, TestFile, TestFolder, Verdict};

/// A draft that needs more nodes scripted than this says little of its tree.
const MOST_REPLAYS: usize = 40;
/// Seeds to try for a tree that chooses at random, as the right one spares scripting the choice.
const SEEDS: u64 = 8;

/// One tick that the test plays.
struct Tick<'t> {
    trace: &'t Trace,
    /// The tick before it, if that was recorded.
    before: Option<&'t Trace>,
    /// As they were last read. A node that starts afresh may read more than it did in this tick.
    facts: BTreeMap<&'t str, Value>,
}

/// A test that passes.
struct Made {
    text: String,
    /// How many running branches and failures of tasks it scripts away, and so does not test.
    hidden: usize,
}

/// A `Trace(..)` that passes, of the last of `traces` and the change that led to it.
///
/// # Errors
/// Why there can be none, as a sentence.
pub fn record(traces: &[Arc<Trace>], manifest: &Manifest) -> Result<String, String> {
    let ticks = telling_ticks(traces);
    let outline = &ticks
        .last()
        .ok_or("No tick of this agent is recorded here. Select one, and let it run.")?
        .trace
        .outline;
    let folder = TestFolder::new(manifest.clone(), outline.sources.clone(), Sources::new(), None);
    let seeds = if outline.nodes.iter().any(|node| node.type_name == "RandomChoice") { SEEDS } else { 1 };
    // A choice that held on from earlier, as in a `Best`, cannot be replayed, though the one after it can.
    let tries = (0..ticks.len()).flat_map(|first| (0..seeds).map(move |seed| (first, seed)));
    let mut attempts = Vec::new();
    for (first, seed) in tries {
        match Draft::new(&ticks[first..], manifest, seed).and_then(|draft| reproduce(draft, &folder)) {
            Ok(Made { text, hidden: 0 }) => return Ok(text),
            attempt => attempts.push(attempt),
        }
    }
    let best =
        attempts.into_iter().min_by_key(|attempt| attempt.as_ref().map_or(usize::MAX, |made| made.hidden));
    best.expect("there is a tick")
        .map(|made| made.text)
        .map_err(|cause| format!("This moment cannot be made a test: {cause}."))
}

/// The ticks on either side of the last change of what is running, and the last tick.
fn telling_ticks(traces: &[Arc<Trace>]) -> Vec<Tick<'_>> {
    // The rest are halts between ticks.
    let is_tick = |trace: &&Trace| {
        trace.events.last().is_some_and(|last| last.node == 0 && matches!(last.what, Happening::Result(_)))
    };
    let mut run: Vec<&Trace> = traces.iter().map(|trace| &**trace).filter(is_tick).collect();
    let Some(&last) = run.last() else { return Vec::new() };
    let is_alike = |trace: &&Trace| trace.agent == last.agent && trace.outline == last.outline;
    run.drain(..run.iter().rposition(|trace| !is_alike(trace)).map_or(0, |other| other + 1));
    let now = run.len() - 1;
    let change = (1..=now).rev().find(|&index| innermost(run[index]) != innermost(run[index - 1]));
    let mut chosen: Vec<usize> =
        change.into_iter().flat_map(|change| [change - 1, change]).chain([now]).collect();
    chosen.dedup();
    let tick = |index: usize| Tick {
        trace: run[index],
        before: index.checked_sub(1).map(|before| run[before]),
        facts: run[..=index]
            .iter()
            .flat_map(|&trace| &trace.facts)
            .map(|(name, value)| (name.as_str(), *value))
            .collect(),
    };
    chosen.into_iter().map(tick).collect()
}

fn reproduce(mut draft: Draft, folder: &TestFolder) -> Result<Made, String> {
    let read = |test: &str| TestFile::read(&Source::new("draft", format!("Tests(traces: [{test}])")));
    let first_error = |problems: sortie::Problems| {
        problems.errors().next().map_or(String::new(), |first| first.message.clone())
    };
    for _ in 0..MOST_REPLAYS {
        let file = read(&draft.text(None)).map_err(first_error)?;
        let replay =
            file.tests.traces[0].replay(TestContext { file: &file.source, folder }).map_err(first_error)?;
        let pairs = draft.ticks.iter().zip(&replay);
        let Some((node, assumed)) =
            pairs.into_iter().find_map(|(tick, replayed)| culprit(tick.trace, replayed, &draft.scripted))
        else {
            let text = draft.text(Some(&replay));
            let all_results = |traces: &[Trace]| {
                Vec::from_iter(traces.iter().map(|trace| results(trace, &BTreeMap::new())))
            };
            let is_faithful = |text: &str| {
                read(text).is_ok_and(|file| {
                    let again = file.tests.traces[0].replay(TestContext { file: &file.source, folder });
                    again.is_ok_and(|again| all_results(&again) == all_results(&replay))
                        && file.tests().all(|test| test.run(folder, None, &|| true) == Verdict::Passed)
                })
            };
            let passes = is_faithful(&text);
            let running = replay.last().map(innermost).unwrap_or_default();
            let branches = running.iter().filter(|&&node| !draft.outline.nodes[node].kind.is_leaf());
            let hidden = branches.count() + hidden_failures(&draft);
            return if passes {
                Ok(Made { text: text::with_short_numbers(text, is_faithful), hidden })
            } else {
                Err("its replay does not pass".into())
            };
        };
        let is_root =
            draft.outline.ancestors(node).all(|above| draft.outline.nodes[above].kind == NodeKind::Subtree);
        if is_root || draft.scripted.insert(node, assumed) == Some(assumed) {
            let name = label(draft.outline, node);
            return Err(format!("what {name} does depends on more than the recorded ticks"));
        }
    }
    Err("it depends on too much that came before".into())
}

/// Counts the tasks that failed in the draft's last tick, below a node that it scripts.
fn hidden_failures(draft: &Draft) -> usize {
    let events = draft.ticks.last().into_iter().flat_map(|tick| &tick.trace.events);
    let failed =
        events.filter(|event| event.what == Happening::Result(Status::Failure)).map(|event| event.node);
    let is_hidden = |node| draft.outline.ancestors(node).any(|above| draft.scripted.contains_key(&above));
    failed.filter(|&node| draft.outline.nodes[node].kind == NodeKind::Task && is_hidden(node)).count()
}

/// Each result of a tick in order, but for those below a scripted node and those of a `Service`'s jobs. When a job is due
/// depends on the past, and only what it writes has any effect.
fn results(trace: &Trace, scripted: &BTreeMap<usize, Option<Status>>) -> Vec<(usize, Status)> {
    let results = trace.events.iter().filter_map(|event| match event.what {
        Happening::Result(status) => Some((event.node, status)),
        _ => None,
    });
    let nodes = &trace.outline.nodes;
    let is_job = |node: usize| {
        let service = nodes[node].parent.filter(|&parent| nodes[parent].type_name == "Service");
        service.is_some() && nodes[node + 1..].iter().any(|later| later.parent == service)
    };
    let is_left_out = |node: usize| {
        trace.outline.ancestors(node).any(|above| scripted.contains_key(&above) || is_job(above))
            || is_job(node)
    };
    results.filter(|&(node, _)| !is_left_out(node)).collect()
}

fn line_of(outline: &Outline, node: usize) -> Vec<usize> {
    std::iter::once(node).chain(outline.ancestors(node)).collect()
}

/// The node to script, if the replay differs. One that the agent had passed before the record began comes with
/// the result that it must have had.
fn culprit(
    recorded: &Trace,
    replayed: &Trace,
    scripted: &BTreeMap<usize, Option<Status>>,
) -> Option<(usize, Option<Status>)> {
    let is_unrecorded = |node: usize| recorded.events.iter().all(|event| event.node != node);
    let is_assumed = |node: usize| matches!(scripted.get(&node), Some(Some(_))) && is_unrecorded(node);
    let own = results(replayed, scripted).into_iter().filter(|&(node, _)| !is_assumed(node));
    let mut pairs = results(recorded, scripted).into_iter().zip(own);
    let ((real, _), (own, _)) = pairs.find(|(real, own)| real != own)?;
    let outline = &*recorded.outline;
    let (real, own) = (line_of(outline, real), line_of(outline, own));
    let parting = own.iter().position(|node| real.contains(node)).expect("both lead to the root");
    let passed = match outline.nodes[own[parting]].type_name.as_str() {
        "Sequence" | "Parallel" => Some(Status::Success),
        "Fallback" => Some(Status::Failure),
        _ => None,
    };
    let skipped = own[..parting].last().filter(|&&child| passed.is_some() && is_unrecorded(child));
    Some(skipped.map_or((own[parting], None), |&child| (child, passed)))
}
