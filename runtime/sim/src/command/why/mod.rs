//! The `why` command: it lists the stuck agents of a recording, or explains one moment.

mod agent;
mod moment;

use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use sortie::recording::{Recording, RecordingError, Stuck, StuckKind};
use sortie_language::wording::count;

use super::console::{CommandResult, Failure, print, print_json, tell};
use super::flags::seconds;
use crate::timeline::recorded::{Directory, stuck_list};

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct WhyCommand {
    /// A recording, as `run --record` or `Engine::record` writes it
    file: PathBuf,
    /// Only this agent: its name or id, or its body's
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// Say what the agent did at this time, and why
    #[arg(long, value_name = "SECONDS", requires = "agent", value_parser = seconds)]
    at: Option<f64>,
    /// Print JSON: a line for each agent that looks stuck, or one object for --at
    #[arg(long)]
    json: bool,
}

impl From<RecordingError> for Failure {
    fn from(error: RecordingError) -> Self {
        Self::Input(error.to_string())
    }
}

impl WhyCommand {
    pub(super) fn run(self) -> CommandResult {
        let recording = Recording::open(&self.file)?;
        recording.warning().into_iter().for_each(|warning| tell(format_args!("warning: {warning}")));
        match (&self.agent, self.at) {
            (Some(name), Some(seconds)) => moment::explain(&recording, name, seconds, self.json),
            _ => self.list(&recording),
        }
    }

    fn list(&self, recording: &Recording) -> CommandResult {
        let mut list = Vec::from_iter(stuck_list(recording).into_iter().map(|(_, stuck)| stuck));
        let ((mut first, mut last), mut loss) = (recording.frames().into_inner(), None);
        if let Some(name) = &self.agent {
            let mut directory = Directory::default();
            directory.read_all(recording);
            let wanted = agent::find(&directory, name)?;
            list.retain(|stuck| wanted.iter().any(|identity| identity.agent == stuck.agent));
            if let [only] = &wanted[..] {
                loss = agent::loss(recording, only);
                first = first.max(only.since);
                last = only.until.or(loss.as_ref().map(|(frame, _)| *frame)).unwrap_or(last);
            }
        }
        for gap in recording.gaps() {
            let [from, to] = [*gap.start(), gap.end() + 1].map(|frame| recording.seconds_at(frame));
            tell(format_args!("warning: the recording has a gap from {from:.2} s to {to:.2} s"));
        }
        if list.is_empty() && !self.json {
            let [from, to] = [first, last].map(|frame| recording.seconds_at(frame));
            let verdict =
                self.agent.as_ref().map_or("Nobody looks".to_owned(), |name| format!("{name} does not look"));
            print(format_args!("{verdict} stuck from {from:.2} s to {to:.2} s."))?;
        }
        list.iter().try_for_each(|stuck| self.print_episode(stuck))?;
        match loss {
            Some((_, how)) if !self.json => print(format_args!("Lost: {how}.")),
            _ => Ok(()),
        }
    }

    fn print_episode(&self, stuck: &Stuck) -> CommandResult {
        let Stuck { kind, node, seconds: [from, to], .. } = stuck;
        let (agent, tree) =
            (stuck.name.clone().unwrap_or_else(|| stuck.agent.to_string()), &*stuck.place.tree);
        if self.json {
            return print_json(&json!({
                "agent": agent, "id": stuck.agent.to_string(), "kind": kind.to_string(), "node": node, "tree": tree,
                "from": rounded(*from), "to": rounded(*to), "count": stuck.count, "detail": stuck.detail,
            }));
        }
        let times = count(usize::try_from(stuck.count).unwrap_or(usize::MAX), "time");
        let detail = match (kind, &stuck.detail) {
            (StuckKind::Flicker, Some(other)) => format!(", by turns with {other}"),
            (_, Some(message)) => format!(": {message}"),
            (_, None) => String::new(),
        };
        print(format_args!(
            "{agent}: {kind} at {node} in {tree}, {times} from {from:.2} s to {to:.2} s{detail}"
        ))
    }
}

/// Returns the times of the first and the last frame, in seconds.
fn span(recording: &Recording) -> (f64, f64) {
    let (first, last) = recording.frames().into_inner();
    (recording.seconds_at(first), recording.seconds_at(last))
}

/// Rounds to the microsecond. A recording's times are sums, which carry floating-point noise.
fn rounded(seconds: f64) -> f64 {
    (seconds * 1e6).round() / 1e6
}
