//! `why --agent NAME --at SECONDS`: what the editor's Why shows, for a terminal.

use serde_json::{Map, Value as Json, json};
use sortie::recording::Recording;
use sortie::tools::link::Watched;
use sortie::{NodeKind, Value};
use sortie_language::wording::count;

use super::agent::{find_at, loss};
use super::{rounded, span};
use crate::command::console::{CommandResult, Failure, print_json, print_lines, value_as_json};
use crate::timeline::recorded::{Ticks, beginning_at};
use crate::timeline::why::{IN_GAP, Lines, NO_REASONS, Why, heading};

/// Messages give times to a hundredth of a second, and a time that they give must be accepted.
const SLACK: f64 = 0.005;

pub(super) fn explain(recording: &Recording, name: &str, seconds: f64, is_json: bool) -> CommandResult {
    let frame = frame_at(recording, seconds)?;
    let (identity, time) = (find_at(recording, name, frame)?, recording.seconds_at(frame));
    let ticks = Ticks::read(recording, identity.agent, frame..=frame)?;
    let unticked = || Failure::Input(format!("at {time:.2} s, `{name}` has not been ticked lately"));
    let (watched, traces) = (ticks.watched(frame).ok_or_else(unticked)?, ticks.traces(frame));
    let thought_in = traces.last().map_or(frame, |(frame, _)| *frame);
    let why = Why::new(traces.iter().filter(|(frame, _)| *frame == thought_in).map(|(_, trace)| &**trace));
    let (heading, tree) = (heading(&watched), watched.outline.call.tree());
    let began = if heading.is_some() { beginning_at(recording, identity.agent, frame) } else { None };

    if is_json {
        let running = watched.running.iter().map(|&node| &watched.outline.nodes[node]);
        let tasks =
            Vec::from_iter(running.filter(|node| node.kind == NodeKind::Task).map(|node| &node.type_name));
        return print_json(&json!({
            "agent": identity.shown_name(), "id": identity.agent.to_string(), "time": rounded(time), "tree": tree,
            "running": tasks, "since": began.as_ref().map(|began| rounded(began.seconds)),
            "since_is_exact": began.as_ref().is_none_or(|began| began.is_exact), "vars": vars_as_json(&watched),
            "reasons": Vec::from_iter(why.reasons.shown.iter().map(ToString::to_string)),
            "other_checks": Vec::from_iter(why.others.shown.iter().map(ToString::to_string)),
            "has_reasons": !ticks.lacks_reasons(frame),
        }));
    }

    let mut text = vec![format!("{} at {time:.2} s, on {tree}", identity.shown_name())];
    if let Some((lost_in, how)) = loss(recording, &identity) {
        text.push(format!("{}: {how}.", if lost_in > frame { "Later" } else { "Lost" }));
    }
    if let Some(heading) = heading {
        let since = began.map(|began| {
            format!(" since {}{:.2} s", if began.is_exact { "" } else { "before " }, began.seconds)
        });
        text.push(format!("{heading}{}", since.unwrap_or_default()));
    }
    if thought_in != frame {
        text.push(format!("It last thought at {:.2} s:", recording.seconds_at(thought_in)));
    }
    add_lines(&mut text, &why.reasons);
    if why.others.count() > 0 {
        text.push(format!("{} that led nowhere:", count(why.others.count(), "check")));
        add_lines(&mut text, &why.others);
    }
    text.extend(ticks.lacks_reasons(frame).then(|| NO_REASONS.to_owned()));
    add_vars(&mut text, &watched);
    print_lines(text)
}

/// Returns the frame to explain for `seconds`, or why the recording has none.
fn frame_at(recording: &Recording, seconds: f64) -> CommandResult<u64> {
    let ((from, to), (first, last)) = (span(recording), recording.frames().into_inner());
    // A recording that has its first tick covers the time before it too.
    if seconds > to + SLACK || (seconds < from - SLACK && first > 1) {
        let message =
            format!("the recording has no moment at {seconds} s: it goes from {from:.2} s to {to:.2} s");
        return Err(Failure::Input(message));
    }
    // Nobody is ticked in frame 0.
    let frame = recording.frame_at(seconds).max(1).min(last);
    let before = recording.seconds_at(frame);
    match recording.gaps().into_iter().find(|gap| *gap.start() == frame + 1 && seconds > before + SLACK) {
        Some(gap) if seconds >= recording.seconds_at(gap.end() + 1) - SLACK => Ok(gap.end() + 1),
        Some(gap) => {
            let after = recording.seconds_at(gap.end() + 1);
            let message = format!("the recording has nothing between {before:.2} s and {after:.2} s");
            Err(Failure::Noted(message, IN_GAP.to_owned()))
        }
        None => Ok(frame),
    }
}

fn add_lines(text: &mut Vec<String>, lines: &Lines) {
    for line in &lines.shown {
        text.push(format!("  {line}"));
        for table in &line.tables {
            let rows = std::iter::once(table.columns).chain(table.rows.iter().map(Vec::as_slice));
            text.extend(rows.map(|cells| format!("      {}", cells.join(" | "))));
        }
    }
    text.extend((lines.left_out > 0).then(|| format!("  and {} more", lines.left_out)));
}

fn add_vars(text: &mut Vec<String>, Watched { vars, lists, .. }: &Watched) {
    text.extend((!vars.is_empty() || !lists.is_empty()).then(|| "Vars:".to_owned()));
    text.extend(vars.iter().map(|(name, value)| format!("  {name} = {value}")));
    for (name, items) in lists {
        text.push(format!("  {name} = [{}]", Vec::from_iter(items.iter().map(Value::to_string)).join(", ")));
    }
}

fn vars_as_json(Watched { vars, lists, .. }: &Watched) -> Map<String, Json> {
    let vars = vars.iter().map(|(name, value)| (name.clone(), value_as_json(value)));
    vars.chain(lists.iter().map(|(name, items)| (name.clone(), items.iter().map(value_as_json).collect())))
        .collect()
}
