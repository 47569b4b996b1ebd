//! Why facts have failed. The engine knows only that one has, and reports its fault later.

use std::cell::RefCell;
use std::collections::BTreeMap;

use sortie::{AgentId, Fault, Value};

use crate::host::Brain;
use crate::values::Type;

/// How many causes an agent keeps between two reports, however often it is ticked by hand.
const MOST_CAUSES: usize = 32;

#[derive(Default)]
pub(crate) struct FactFailures {
    /// Each agent's causes since the last report. They are not printed at once, because the editor also asks for facts
    /// that do not suit an agent.
    causes: RefCell<BTreeMap<AgentId, Vec<Cause>>>,
    /// The facts and arguments that have failed since the world could last change. The engine asks again to describe a
    /// fault, and a second call would print a script's error twice.
    standing: RefCell<Vec<(String, Vec<Value>)>>,
}

struct Cause {
    fact: String,
    arguments: String,
    /// This completes a sentence that starts with the fact's name.
    what: String,
}

impl FactFailures {
    /// Computes a fact, unless it has only just failed. Returns whether it has succeeded.
    pub(crate) fn attempt(
        &self,
        brain: &Brain,
        fact: &str,
        arguments: &[Value],
        compute: impl FnOnce() -> Result<(), String>,
    ) -> bool {
        if self.standing.borrow().iter().any(|(name, given)| name == fact && given == arguments) {
            return false;
        }
        let result =
            if brain.is_freed() { Err("has no agent, as that has been freed".into()) } else { compute() };
        let Err(what) = result else { return true };
        self.standing.borrow_mut().push((fact.to_owned(), arguments.to_vec()));
        if let Some(id) = brain.id.get() {
            let mut all = self.causes.borrow_mut();
            let causes = all.entry(id).or_default();
            if causes.len() < MOST_CAUSES && !causes.iter().any(|old| old.fact == fact && old.what == what) {
                let of = Type::any(brain.is_flat());
                let given: Vec<_> = arguments.iter().map(|&value| of.to_godot(value).to_string()).collect();
                causes.push(Cause { fact: fact.to_owned(), arguments: given.join(", "), what });
            }
        }
        false
    }

    /// Lets failed facts be tried again. Call this when a tick starts, and when a leaf runs.
    pub(crate) fn allow_retries(&self) {
        self.standing.borrow_mut().clear();
    }

    /// Returns what to add to a fault's message. If its agent has met several causes, each has its arguments.
    pub(crate) fn explain(&self, fault: &Fault) -> String {
        let Some(rest) = fault.message.strip_prefix("a fact has failed") else { return String::new() };
        let words = || rest.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let all = self.causes.borrow();
        let own = all.get(&fault.agent).into_iter().flatten();
        match &own.filter(|cause| words().any(|word| word == cause.fact)).collect::<Vec<_>>()[..] {
            [Cause { fact, what, .. }] => format!(": `{fact}` {what}"),
            several => several
                .iter()
                .map(|Cause { fact, arguments, what }| format!("; `{fact}({arguments})` {what}"))
                .collect(),
        }
    }

    /// Forgets the causes, once their faults have been reported.
    pub(crate) fn clear(&self) {
        self.causes.take();
    }
}
