//! One step of a test, as it is written.

use std::collections::BTreeMap;

use sortie::{Setting, Source, Span, Status};
use sortie_language::declare::{Located, Verbatim};
use sortie_language::syntax::quote;

use super::inputs::Typed;

pub(super) type RonValues = BTreeMap<String, Located<Verbatim>>;
type Names = Vec<Located<String>>;

/// What happens before a tick, and what must hold after it.
#[derive(Setting)]
pub(super) struct At {
    /// By default the tick after the step before.
    #[setting(max = 100000)]
    pub(super) tick: Option<usize>,
    /// The last tick after which the expectations must hold.
    #[setting(max = 100000)]
    pub(super) until: Option<Located<usize>>,
    #[setting(default = {})]
    set: RonValues,
    #[setting(default = {})]
    send: RonValues,
    #[setting(default = {})]
    pub(super) script: BTreeMap<String, Located<String>>,
    /// By `node.setting`.
    #[setting(default = {})]
    pub(super) write: RonValues,
    #[setting(default = [])]
    pub(super) running: Names,
    #[setting(default = [])]
    pub(super) not_running: Names,
    #[setting(default = [])]
    pub(super) happens: Names,
    #[setting(default = [])]
    pub(super) never: Names,
    #[setting(default = {})]
    pub(super) vars: RonValues,
    /// Words from the message of each fault that must be met. Any other fault fails the test.
    #[setting(default = [])]
    pub(super) faults: Names,
    pub(super) result: Option<Located<RootResult>>,
}

#[derive(Clone, Copy, Setting)]
pub(super) enum RootResult {
    Running,
    Success,
    Failure,
}

impl From<RootResult> for Status {
    fn from(result: RootResult) -> Self {
        match result {
            RootResult::Running => Self::Running,
            RootResult::Success => Self::Success,
            RootResult::Failure => Self::Failure,
        }
    }
}

impl At {
    /// What it sets and then what it sends, each with the place of its value. Events keep their written order.
    pub(super) fn inputs(&self) -> impl Iterator<Item = (Typed, Span)> {
        let sets = self
            .set
            .iter()
            .map(|(name, ron)| (Typed::Set { name: name.clone(), ron: ron.0.clone() }, ron.span));
        let mut sends = Vec::from_iter(&self.send);
        sends.sort_by_key(|(_, value)| value.span.start);
        let sends = sends.into_iter().map(|(name, value)| {
            let ron = Some(value.0.clone()).filter(|ron| ron != "()");
            (Typed::Send { name: name.clone(), ron }, value.span)
        });
        sets.chain(sends)
    }

    pub(super) fn expects_something(&self) -> bool {
        [&self.running, &self.not_running, &self.happens, &self.never, &self.faults]
            .iter()
            .any(|names| !names.is_empty())
            || !self.vars.is_empty()
            || self.result.is_some()
    }
}

/// The place of `key` in a map, from that of its value. That stands in if the key is written in an odd way.
pub(super) fn key_span(file: &Source, key: &str, value: Span) -> Span {
    let before =
        file.text().get(..value.start).and_then(|text| text.trim_end().strip_suffix(':')).map(str::trim_end);
    let span = |before: &str| Some(Span::new(before.strip_suffix(&quote(key))?.len(), before.len()));
    before.and_then(span).unwrap_or(value)
}
