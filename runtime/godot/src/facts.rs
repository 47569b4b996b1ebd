//! A script's methods as facts, and its signals as events.

use godot::prelude::*;
use smallvec::SmallVec;
use sortie::{EventDeclaration, FactDeclaration, Leaves, Value, ValueType};

use crate::calls::call;
use crate::host::{Brain, Godot, Name, Scripts};
use crate::reflection::{Members, Method, Property};
use crate::values::{Contents, Type};

/// Adds the public methods and the signals of the script at `index`, and prints why any cannot be added. Returns the
/// names of the events.
pub(crate) fn declare(
    index: usize,
    members: &Members,
    scripts: &mut Scripts,
    leaves: &mut Leaves<Godot>,
) -> Vec<String> {
    for method @ Method { name, .. } in &members.methods {
        // Godot lists its own functions for setters and initial values, whose names start with `@`.
        if !name.starts_with(['_', '@'])
            && let Err(cause) = declare_fact(index, method, members.doc(name), scripts, leaves)
        {
            members.error(name, format_args!("`{name}` cannot be a fact: {cause}"));
        }
    }
    let events = members.signals.iter().filter_map(|signal @ Method { name, .. }| {
        let declared = declare_event(signal, members.doc(name), leaves);
        declared
            .map_err(|cause| members.error(name, format_args!("`{name}` cannot be an event: {cause}")))
            .ok()?;
        Some(name.clone())
    });
    events.collect()
}

fn declare_event(signal: &Method, doc: String, leaves: &mut Leaves<Godot>) -> Result<(), String> {
    let carries = match &signal.arguments[..] {
        [] => None,
        [argument] => single_type(argument)?.holds,
        _ => return Err("an event has at most one value".into()),
    };
    let mut event = EventDeclaration::new(&signal.name, carries);
    event.doc = doc;
    leaves.declare_event(event).map_err(|cause| cause.to_string())
}

fn declare_fact(
    script: usize,
    method: &Method,
    doc: String,
    scripts: &mut Scripts,
    leaves: &mut Leaves<Godot>,
) -> Result<(), String> {
    let arguments = match &method.arguments[..] {
        [agent, rest @ ..] if matches!(agent.godot_type, VariantType::OBJECT | VariantType::NIL) => rest,
        _ => return Err("its first argument must be the agent. Start a helper's name with `_`".into()),
    };
    let takes: Vec<Type> = arguments.iter().map(single_type).collect::<Result<_, _>>()?;
    let gives = method.returns.value_type().map_err(|cause| format!("as to its result, {cause}"))?;
    let holds = |of: &Type| of.holds.unwrap_or(ValueType::Bool);
    let mut declaration =
        FactDeclaration::new(&method.name, takes.iter().map(holds).collect(), holds(&gives));
    (declaration.doc, declaration.is_list) = (doc, gives.is_list);
    let fact = Fact { script, method: scripts.intern(&method.name), takes, gives };
    let name = method.name.clone();
    let declared = leaves.declare_fallible_fact(declaration, move |brain, scripts, arguments, give| {
        scripts
            .fact_failures
            .attempt(brain, &name, arguments, || fact.compute(brain, scripts, arguments, give))
    });
    declared.map_err(|cause| cause.to_string())
}

fn single_type(argument: &Property) -> Result<Type, String> {
    match argument.value_type() {
        Ok(of) if of.is_list => Err(format!("`{}` cannot be an array", argument.name)),
        other => other.map_err(|cause| format!("as to `{}`, {cause}", argument.name)),
    }
}

struct Fact {
    script: usize,
    method: Name,
    takes: Vec<Type>,
    gives: Type,
}

impl Fact {
    fn compute(
        &self,
        brain: &Brain,
        scripts: &Scripts,
        arguments: &[Value],
        give: &mut dyn FnMut(Value),
    ) -> Result<(), String> {
        let (mut instance, method) = (scripts.shared(self.script)?, scripts.name(self.method));
        let agent = &brain.arguments.borrow().0[..1];
        let result = if arguments.is_empty() {
            call(&mut instance, method, brain, agent)?
        } else {
            let rest = std::iter::zip(&self.takes, arguments).map(|(of, &value)| of.to_godot(value));
            let all: SmallVec<[Variant; 5]> = agent.iter().cloned().chain(rest).collect();
            call(&mut instance, method, brain, &all)?
        };
        match self.gives.contents(&result).map_err(|cause| format!("has returned {result}, but {cause}"))? {
            Contents::Value(value) if !self.gives.is_list => give(value),
            Contents::List(items) if self.gives.is_list => items.into_iter().for_each(give),
            _ => return Err(format!("has returned {result}, which is not of its type")),
        }
        Ok(())
    }
}
