//! Finds the agent that `--agent` means, and what became of it.

use sortie::draw::Subject;
use sortie::recording::Recording;
use sortie_language::wording::nearest;

use crate::command::console::{CommandResult, Failure};
use crate::timeline::recorded::{Directory, Identity};

/// The most agents that a message names.
const MOST_NAMED: usize = 5;

/// The ways in which a name can fit an agent. Only the first that fits any agent counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Name,
    BodyName,
    /// Such as "agent 17".
    Id,
    /// Such as "#17" or "17".
    BodyId,
    /// Such as "17".
    Number,
}

fn fit(identity: &Identity, name: &str) -> Option<Fit> {
    let (id, body_id) =
        (identity.agent.to_string(), name.trim_start_matches('#').parse().map(Subject::Thing));
    let fits = [
        (Fit::Name, identity.name.as_deref() == Some(name)),
        (Fit::BodyName, identity.body_name.as_deref() == Some(name)),
        (Fit::Id, id == name),
        (Fit::BodyId, body_id == Ok(identity.subject)),
        (Fit::Number, id.strip_prefix("agent ") == Some(name)),
    ];
    fits.into_iter().find(|(_, fits)| *fits).map(|(fit, _)| fit)
}

/// Returns the agents that `name` fits best, of which there is at least one.
pub(super) fn find(directory: &Directory, name: &str) -> CommandResult<Vec<Identity>> {
    let all = directory.agents.values();
    if let Some(best) = all.clone().filter_map(|identity| fit(identity, name)).min() {
        return Ok(all.filter(|identity| fit(identity, name) == Some(best)).cloned().collect());
    }
    let names = Vec::from_iter(all.clone().map(Identity::shown_name));
    let known =
        names.iter().map(String::as_str).chain(all.filter_map(|identity| identity.body_name.as_deref()));
    let help = match nearest(name, known) {
        Some(near) => format!("did you mean `{near}`?"),
        None if names.is_empty() => "it has no agents at all".to_owned(),
        None => format!("it has {}", some_of(&names)),
    };
    Err(Failure::Input(format!("the recording has no agent `{name}`; {help}")))
}

/// Returns the one agent that `name` means in `frame`.
pub(super) fn find_at(recording: &Recording, name: &str, frame: u64) -> CommandResult<Identity> {
    let exists = |agent: &Identity| agent.since <= frame && agent.until.is_none_or(|until| frame <= until);
    let mut directory = Directory::default();
    // If only the drawings are damaged, the rest of the recording can tell whose bodies are whose.
    directory
        .read(recording, frame)
        .or_else(|damage| if directory.agents.is_empty() { Err(damage) } else { Ok(()) })?;
    // Where bodies have ids, a number may mean one that has no agent at this time.
    let has_body_ids =
        directory.agents.values().any(|identity| matches!(identity.subject, Subject::Thing(_)));
    let is_sure =
        |agent: &Identity| exists(agent) && !(has_body_ids && fit(agent, name) == Some(Fit::Number));
    if !find(&directory, name).is_ok_and(|found| found.iter().any(is_sure)) {
        directory.read_all(recording);
    }
    let (present, absent): (Vec<_>, Vec<_>) = find(&directory, name)?.into_iter().partition(exists);
    let time = recording.seconds_at(frame);
    match &present[..] {
        [only] => Ok(only.clone()),
        [] => {
            let life = |Identity { since, until, .. }: &Identity| {
                let [from, to] = [*since, until.unwrap_or(u64::MAX)].map(|frame| recording.seconds_at(frame));
                format!("from {from:.2} s to {to:.2} s")
            };
            let lives = some_of(&Vec::from_iter(absent.iter().map(life)));
            Err(Failure::Input(format!("`{name}` runs no tree at {time:.2} s, but only {lives}")))
        }
        several => {
            let ids =
                some_of(&Vec::from_iter(several.iter().map(|identity| format!("`{}`", identity.agent))));
            Err(Failure::Input(format!(
                "several agents are called `{name}` at {time:.2} s; choose among {ids}"
            )))
        }
    }
}

/// Returns the frame in which the agent was lost, if it was, and words such as "died at 4.00 s of hunger".
pub(super) fn loss(recording: &Recording, identity: &Identity) -> Option<(u64, String)> {
    let mut endings = recording.endings().filter(|ending| ending.frame >= identity.since);
    let ending = endings.find(|ending| ending.mark.subject == Some(identity.subject))?;
    let cause = ending.mark.ending.as_ref().map_or("", |ending| &ending.cause);
    let how = format!("{} at {:.2} s {cause}", ending.mark.label, recording.seconds_at(ending.frame));
    Some((ending.frame, how.trim_end().to_owned()))
}

/// Lists the first few `items`, and counts the rest.
fn some_of(items: &[String]) -> String {
    let (named, rest) = items.split_at(items.len().min(MOST_NAMED));
    let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
    named.join(", ") + &more
}
