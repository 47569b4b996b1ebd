//! The steps of a test that is being made from recorded ticks.

use std::collections::{BTreeMap, BTreeSet};

use sortie::tools::DryRun;
use sortie::{FateKind, Happening, Manifest, NodeKind, Note, Outline, Status, Trace, Value, ValueType};
use sortie_language::check::Contents;
use sortie_language::expression::zero;
use sortie_language::syntax::quote;

use super::text::{Fields, ron};
use super::{Tick, results};
use crate::tree_tests::naming::{label, name_of, select};
use crate::tree_tests::plan::{outputs, written};
use crate::tree_tests::story::{are_equal, innermost};

pub(super) struct Draft<'t> {
    pub(super) ticks: &'t [Tick<'t>],
    pub(super) outline: &'t Outline,
    /// The game's leaves and the nodes that did not replay, each with any result that is assumed at first.
    pub(super) scripted: BTreeMap<usize, Option<Status>>,
    game_leaves: BTreeSet<usize>,
    /// The game's decorators and composites. Unless they are in `scripted`, they tick the recorded child.
    game_branches: BTreeSet<usize>,
    manifest: &'t Manifest,
    seed: u64,
    /// The tree before its first tick.
    fresh: DryRun,
}

/// What the steps so far have left in force.
#[derive(Default)]
struct Given {
    /// By var or fact.
    values: BTreeMap<String, Contents>,
    letters: BTreeMap<usize, String>,
    writes: BTreeMap<String, String>,
}

fn contents(trace: &Trace, name: &str) -> Option<Contents> {
    let value = trace.vars.iter().find(|(known, _)| known == name).map(|(_, value)| Contents::Value(*value));
    value.or_else(|| {
        let (_, items) = trace.lists.iter().find(|(known, _)| known == name)?;
        Some(Contents::List {
            holds: items.first().map_or(ValueType::Number, Value::value_type),
            items: items.as_slice().into(),
        })
    })
}

fn letter(status: Status) -> &'static str {
    match status {
        Status::Success => "S",
        Status::Failure => "F",
        Status::Running => "R",
    }
}

impl<'t> Draft<'t> {
    pub(super) fn new(ticks: &'t [Tick<'t>], manifest: &'t Manifest, seed: u64) -> Result<Self, String> {
        let outline = &*ticks[0].trace.outline;
        let fresh = DryRun::new(outline.call.clone(), &outline.sources, manifest, &[], seed)
            .ok()
            .filter(|fresh| fresh.outline().nodes.len() == outline.nodes.len())
            .ok_or("its tree does not load with the leaves that the editor knows")?;
        let of_game = fresh.unscripted();
        let (game_leaves, game_branches): (BTreeSet<usize>, _) = (0..outline.nodes.len())
            .filter(|&node| of_game.contains(outline.nodes[node].type_name.as_str()))
            .partition(|&node| outline.nodes[node].kind.is_leaf());
        let scripted = game_leaves.iter().map(|&node| (node, None)).collect();
        Ok(Self { ticks, outline, scripted, game_leaves, game_branches, manifest, seed, fresh })
    }

    /// With a `replay` that agrees, it has the expectations too.
    pub(super) fn text(&self, replay: Option<&[Trace]>) -> String {
        let mut given = Given::default();
        given.values.extend(
            self.fresh
                .var_names()
                .into_iter()
                .filter_map(|name| Some((name.clone(), self.fresh.contents(&name)?))),
        );
        for &node in &self.game_leaves {
            let kind = self.outline.nodes[node].kind;
            let silent =
                if kind == NodeKind::Task { Status::Running } else { (kind == NodeKind::Action).into() };
            given.letters.insert(node, letter(silent).to_owned());
        }
        let mut steps = Vec::new();
        for (number, tick) in self.ticks.iter().enumerate() {
            let (mut step, mut sends) = (Fields::default(), self.sends(tick.trace, number == 0));
            let last_sends = sends.pop().unwrap_or_default();
            for earlier_sends in sends {
                step.one("tick", number.to_string());
                step.map("send", earlier_sends);
                steps.push(std::mem::take(&mut step));
            }
            if steps.len() > number {
                step.one("tick", number.to_string());
            }
            step.map("set", self.sets(tick, &mut given));
            step.map("send", last_sends);
            step.map("script", self.scripts(number, &mut given));
            step.map("write", self.writes(tick.trace, &mut given));
            replay.into_iter().for_each(|replay| self.expect(&mut step, tick, &replay[number]));
            steps.push(step);
        }
        let mut test = Fields::default();
        test.one("name", quote(&self.name()));
        test.one("tree", quote(self.outline.call.tree()));
        let args = self.outline.call.args().filter(|(_, ron)| !sortie_language::check::is_per_agent(ron));
        test.map("args", args.map(|(name, ron)| (name.to_owned(), ron.to_owned())));
        let now = &self.ticks[self.ticks.len() - 1];
        if let Some(dt) = now
            .before
            .map(|before| ((now.trace.time - before.time) * 1e6).round() / 1e6)
            .filter(|&dt| dt != 0.1 && dt >= 0.0)
        {
            test.one("dt", dt.to_string());
        }
        if self.seed != 0 {
            test.one("seed", self.seed.to_string());
        }
        test.lines("steps", steps.iter().map(|step| step.call("At", 16)));
        test.call("Trace", 8)
    }

    fn name(&self) -> String {
        let doing = |tick: &Tick| {
            // A tick that leaves nothing running is known by the last task that ended in it.
            let ended = tick.trace.events.iter().rev().find(|event| {
                matches!(event.what, Happening::Result(_))
                    && self.outline.nodes[event.node].kind == NodeKind::Task
            });
            let mut nodes = Vec::from_iter(innermost(tick.trace));
            nodes.extend(ended.map(|event| event.node).filter(|_| nodes.is_empty()));
            let tasks: Vec<&str> = nodes.into_iter().map(|node| label(self.outline, node)).collect();
            if tasks.is_empty() { "nothing".to_owned() } else { tasks.join(" and ") }
        };
        match (self.outline.call.tree(), doing(&self.ticks[0]), doing(&self.ticks[self.ticks.len() - 1])) {
            (tree, before, now) if before == now => format!("{tree} keeps to {now}"),
            (tree, before, now) => format!("{tree} goes from {before} to {now}"),
        }
    }

    /// The outputs of the nodes that had a result in a tick: each node, setting and var.
    fn outputs_in(&self, trace: &Trace) -> Vec<(usize, String, String)> {
        let visited: BTreeSet<usize> =
            results(trace, &self.scripted).into_iter().map(|(node, _)| node).collect();
        let of_node = |node: usize| {
            let outputs = outputs(&self.fresh, node, self.manifest).into_iter();
            outputs.filter_map(move |(setting, var)| Some((node, setting, self.fresh.var_name(node, &var)?)))
        };
        visited.into_iter().flat_map(of_node).collect()
    }

    fn sets(&self, &Tick { trace, before, ref facts }: &Tick, given: &mut Given) -> Vec<(String, String)> {
        let (outputs, names, mut sets) = (self.outputs_in(trace), self.fresh.var_names(), Vec::new());
        for name in &names {
            // What changed without a node to write it was set by the game or a job, before the tick.
            let is_written = outputs.iter().any(|(_, _, var)| var == name);
            let (Some(start), Some(end)) =
                (contents(before.filter(|_| is_written).unwrap_or(trace), name), contents(trace, name))
            else {
                continue;
            };
            if given.values.insert(name.clone(), end).is_none_or(|old| !are_equal(&old, &start)) {
                sets.push((name.clone(), ron(&start)));
            }
        }
        for (&name, &value) in facts.iter().filter(|(name, _)| names.iter().all(|var| var != *name)) {
            let (name, value) = (name.to_owned(), Contents::Value(value));
            if given.values.insert(name.clone(), value.clone()).is_none_or(|old| !are_equal(&old, &value)) {
                sets.push((name.clone(), ron(&value)));
            }
        }
        sets
    }

    /// Returns the events of a tick in order, split into steps, as one step cannot send an event twice. The first
    /// tick also sends the events that running `On` nodes had taken before.
    fn sends(&self, trace: &Trace, is_first: bool) -> Vec<Vec<(String, String)>> {
        let has = |node: usize, is_wanted: fn(Happening) -> bool| {
            trace.events.iter().any(|event| event.node == node && is_wanted(event.what))
        };
        let is_resumed = |&node: &usize| {
            is_first
                && self.outline.nodes[node].type_name == "On"
                && has(node, |what| matches!(what, Happening::Result(_)))
                && !has(node, |what| what == Happening::Start)
        };
        let taken_before = (0..self.outline.nodes.len()).filter(is_resumed).filter_map(|node| {
            let on = written(self.outline, node, self.manifest)?;
            let event = on.tree.event(on.tree.resolve(on.field("event")?).as_text()?)?;
            let kept = self
                .outputs_in(trace)
                .into_iter()
                .find(|(writer, ..)| *writer == node)
                .and_then(|(_, _, var)| contents(trace, &var));
            Some((
                event.name.clone(),
                event.carries.map(|carries| kept.unwrap_or(Contents::Value(zero(carries)))),
            ))
        });
        let has_arrived = |event: &str| {
            trace.fates.iter().any(|fate| fate.fate == FateKind::Arrived && fate.event == event)
        };
        let now = trace.fates.iter().filter(|fate| match fate.fate {
            FateKind::Taken(_) => !has_arrived(&fate.event),
            other => other == FateKind::Arrived,
        });
        let all = taken_before.chain(now.map(|fate| (fate.event.clone(), fate.value.map(Contents::Value))));
        let mut sends = Vec::<Vec<(String, String)>>::new();
        for (event, value) in all {
            let value = value.map_or("()".to_owned(), |value| ron(&value));
            match sends.last_mut().filter(|step| step.iter().all(|(known, _)| *known != event)) {
                Some(step) => step.push((event, value)),
                None => sends.push(vec![(event, value)]),
            }
        }
        sends
    }

    /// A node's results in one tick, a start each.
    fn letters(&self, trace: &Trace) -> BTreeMap<usize, String> {
        let (mut letters, mut previous) = (BTreeMap::<usize, Vec<String>>::new(), None);
        for (node, status) in results(trace, &self.scripted) {
            // A branch's result comes directly after that of the last child that it ticked.
            let ticked = previous.replace(node);
            if self.scripted.contains_key(&node) || self.game_branches.contains(&node) {
                let nodes = &self.outline.nodes;
                let children = (node..nodes.len()).filter(|&child| nodes[child].parent == Some(node));
                let digit = ('1'..='9').zip(children).find(|&(_, child)| Some(child) == ticked);
                let letter = digit.map_or(letter(status).to_owned(), |(digit, _)| digit.to_string());
                letters.entry(node).or_default().push(letter);
            }
        }
        letters.into_iter().map(|(node, letters)| (node, letters.join(","))).collect()
    }

    fn scripts(&self, number: usize, given: &mut Given) -> Vec<(String, String)> {
        let mut wanted = self.letters(self.ticks[number].trace);
        if number == 0 {
            // The fresh agent may pass through branches that the recorded one had left behind.
            for &node in self.game_branches.iter().filter(|node| !self.scripted.contains_key(node)) {
                wanted.entry(node).or_insert_with(|| "1".to_owned());
            }
            // A node that is no game's leaf needs a script from the start.
            let later: Vec<_> = self.ticks[1..].iter().map(|tick| self.letters(tick.trace)).collect();
            for (&node, assumed) in &self.scripted {
                let first = later
                    .iter()
                    .find_map(|letters| letters.get(&node))
                    .filter(|_| !self.game_leaves.contains(&node));
                if let Some(letters) = assumed.map(|status| letter(status).to_owned()).or(first.cloned()) {
                    wanted.entry(node).or_insert(letters);
                }
            }
        }
        let (mut scripts, mut done) = (Vec::new(), BTreeSet::new());
        for (&node, letters) in &wanted {
            if done.contains(&node) || (given.letters.get(&node) == Some(letters) && letters.len() == 1) {
                continue;
            }
            // A plain name outlives edits best, so it is used where all that it stands for can share the script.
            let plain = label(self.outline, node);
            let can_share = |other: &usize| {
                self.game_leaves.contains(other)
                    && self.outline.nodes[*other].kind == self.outline.nodes[node].kind
                    && wanted.get(other).is_none_or(|own| own == letters)
            };
            let alike = select(self.outline, plain)
                .ok()
                .filter(|alike| letters.len() == 1 && alike.contains(&node) && alike.iter().all(can_share));
            let (name, nodes) = alike
                .map_or_else(|| (name_of(self.outline, node), vec![node]), |alike| (plain.to_owned(), alike));
            given.letters.extend(nodes.iter().map(|&node| (node, letters.clone())));
            done.extend(nodes);
            scripts.push((name, quote(letters)));
        }
        scripts
    }

    fn writes(&self, trace: &Trace, given: &mut Given) -> Vec<(String, String)> {
        let outputs =
            self.outputs_in(trace).into_iter().filter(|(node, ..)| self.scripted.contains_key(node));
        let writes = outputs.filter_map(|(node, setting, var)| {
            Some((format!("{}.{setting}", name_of(self.outline, node)), ron(&contents(trace, &var)?)))
        });
        writes
            .filter(|(output, value)| {
                given.writes.insert(output.clone(), value.clone()).as_ref() != Some(value)
            })
            .collect()
    }

    fn expect(&self, step: &mut Fields, &Tick { trace, before, .. }: &Tick, replayed: &Trace) {
        let (mut running, results) = (BTreeSet::new(), results(trace, &self.scripted));
        for node in innermost(replayed).into_iter().filter(|&node| results.contains(&(node, Status::Running)))
        {
            running.extend(
                self.outline.ancestors(node).filter(|&above| self.outline.nodes[above].name.is_some()).last(),
            );
            running.insert(node);
        }
        // A number would tie the test to the order of the text.
        let lasting_name = |&node: &usize| {
            let (exact, plain) = (name_of(self.outline, node), label(self.outline, node));
            if exact.starts_with(&format!("{plain}#")) { plain.to_owned() } else { exact }
        };
        step.list("running", running.iter().map(lasting_name));
        let is_deed = |&&(node, status): &&(usize, Status)| {
            let kind = self.outline.nodes[node].kind;
            (kind == NodeKind::Action && status == Status::Success)
                || (kind == NodeKind::Task && status != Status::Running)
        };
        let last_deed = results.iter().rfind(is_deed).filter(|_| running.is_empty());
        step.list(
            "happens",
            last_deed.map(|&(node, status)| format!("{} {status}", name_of(self.outline, node))),
        );
        let own = self.outputs_in(trace).into_iter().filter(|(node, ..)| !self.scripted.contains_key(node));
        let changed = own.filter_map(|(_, _, var)| {
            let (now, old, again) =
                (contents(trace, &var)?, contents(before?, &var)?, contents(replayed, &var)?);
            (!are_equal(&now, &old) && are_equal(&now, &again)).then(|| (var, ron(&now)))
        });
        step.map("vars", changed.collect::<BTreeMap<_, _>>());
        let faults = replayed.events.iter().flat_map(|event| &event.notes).filter_map(|note| match note {
            // The values in the rest of the message would tie the test to the text of the expression.
            Note::Fault(message) => message.split(',').next().map(str::to_owned),
            _ => None,
        });
        step.list("faults", faults.collect::<BTreeSet<_>>());
        if let Some((_, status)) = results.last().filter(|_| running.is_empty()) {
            step.one("result", format!("{status:?}"));
        }
    }
}
