//! The words for what a breakpoint waits for.

use sortie::Trigger;

pub(super) const TRIGGERS: [Trigger; 4] = [Trigger::Start, Trigger::Success, Trigger::Failure, Trigger::Halt];

fn words(trigger: Trigger) -> (&'static str, &'static str) {
    match trigger {
        Trigger::Start => ("start", "started"),
        Trigger::Success => ("success", "succeeded"),
        Trigger::Failure => ("failure", "failed"),
        Trigger::Halt => ("halt", "was halted"),
        _ => ("event", "was reached"),
    }
}

pub(super) fn noun(trigger: Trigger) -> &'static str {
    words(trigger).0
}

pub(super) fn past_tense(trigger: Trigger) -> &'static str {
    words(trigger).1
}
