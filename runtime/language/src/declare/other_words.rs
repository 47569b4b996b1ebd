//! What other behaviour-tree tools call the built-in nodes, so that a search for "selector" finds `Fallback`.

use super::Vocabulary;
use crate::wording::{Closeness, closeness};

const OTHER_WORDS: &[(&str, &[&str])] = &[
    ("Add", &["blackboard", "increment", "counter"]),
    ("Best", &["utility", "utility selector", "picker", "thinker"]),
    ("Case", &["state"]),
    ("Chance", &["probability", "random"]),
    ("Claim", &["semaphore", "mutex", "lock", "token", "reserve"]),
    ("Compare", &["blackboard", "check var", "condition"]),
    ("Cooldown", &["throttle", "rate limit"]),
    ("Every", &["interval", "periodic", "throttle"]),
    ("Fail", &["always failure", "failure"]),
    ("Fallback", &["selector", "priority", "try in order", "or"]),
    ("Finally", &["cleanup", "on exit", "on abort"]),
    ("ForEach", &["iterator", "loop", "patrol"]),
    ("ForceFailure", &["failer", "always fail"]),
    ("ForceSuccess", &["succeeder", "always succeed", "optional"]),
    ("Idle", &["always running", "wait forever"]),
    ("If", &["blackboard", "condition", "check", "script condition"]),
    ("Invert", &["inverter", "not", "negate"]),
    ("Log", &["print", "debug", "console", "comment"]),
    ("On", &["event", "listener", "signal", "trigger", "message"]),
    ("Parallel", &["concurrent", "all"]),
    ("Pick", &["query", "eqs", "environment query", "select target", "find best", "filter"]),
    ("Race", &["parallel selector", "any"]),
    ("RandomChoice", &["random selector", "probability selector", "shuffle"]),
    (
        "ReactiveFallback",
        &["reactive selector", "dynamic selector", "priority selector", "abort lower priority"],
    ),
    ("ReactiveSequence", &["dynamic sequence", "abort self"]),
    ("Repeat", &["repeater", "loop", "until failure"]),
    ("Retry", &["until success"]),
    ("RunLimit", &["limiter"]),
    ("Scored", &["scorer", "consideration", "utility"]),
    ("Sequence", &["sequencer", "and"]),
    ("Set", &["blackboard", "assign", "set var", "script"]),
    ("Switch", &["state machine", "fsm", "branch on"]),
    ("Timeout", &["time limit"]),
    ("Wait", &["sleep", "delay", "timer"]),
    ("While", &["blackboard", "guard", "precondition", "observer abort"]),
];

impl Vocabulary {
    /// Returns another tool's word for the built-in `node` that matches `typed`, and how well it matches. A partial
    /// match needs at least four bytes.
    pub fn other_word(&self, typed: &str, node: &str) -> Option<(Closeness, &'static str)> {
        let is_ours = |name: &str| name == node && self.node(node).is_some_and(|node| node.rules.is_built_in);
        let (_, words) = OTHER_WORDS.iter().find(|(name, _)| is_ours(name))?;
        let fits = words.iter().filter_map(|&word| match closeness(typed, word)? {
            Closeness::Same => Some((Closeness::SameElsewhere, word)),
            Closeness::Start | Closeness::Within if typed.trim().len() >= 4 => {
                Some((Closeness::Elsewhere, word))
            }
            _ => None,
        });
        fits.min_by_key(|(closeness, _)| *closeness)
    }

    /// Returns how well `typed` matches a node, by its own name or by [another tool's word](Self::other_word).
    pub fn closeness(&self, typed: &str, node: &str) -> Option<Closeness> {
        closeness(typed, node)
            .into_iter()
            .chain(self.other_word(typed, node).map(|(closeness, _)| closeness))
            .min()
    }
}
