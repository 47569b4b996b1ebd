//! The game's access to its agents' vars.

use std::collections::BTreeMap;

use sortie_language::check::Contents;
use sortie_language::limits::LIST_ITEMS;
use sortie_language::wording::nearest;

use super::Engine;
use crate::run::Program;
use crate::storage::VarId;
use crate::{AgentId, Error, Host, Value};

/// The message for a refused NaN. It covers large whole numbers too, as those convert to NaN if an `f64` would round
/// them.
pub(super) const NOT_A_NUMBER: &str = "the value is NaN, or a whole number too large to be held exactly";

/// A var's contents on their way to another tree, and whether the game has set the var.
type CarriedVar = (Contents, bool);

/// What the game writes to a var.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum NewValue {
    Value(Value),
    List(Vec<Value>),
}

impl NewValue {
    /// Checks that this value fits the var `name` of `program`. Returns the var's id and the contents to write.
    pub(super) fn fit<H: Host>(&self, program: &Program<H>, name: &str) -> Result<(VarId, Contents), Error> {
        let id = program.var_id(name).ok_or_else(|| {
            let known: Vec<String> = program.named_vars().map(|(name, _)| name).collect();
            let nearest = nearest(name, known.iter().map(String::as_str)).map(str::to_owned);
            Error::UnknownVar { name: name.to_owned(), nearest }
        })?;
        let var = &program.bindings.vars[id];
        let (expected, unfit) =
            (var.var_type().holds, |reason: String| Error::UnfitValue { name: name.to_owned(), reason });
        let (values, contents) = match self {
            Self::Value(_) if var.var_type().is_list => {
                return Err(unfit("it is a list; write it with `set_list`".into()));
            }
            Self::List(_) if !var.var_type().is_list => {
                return Err(unfit("it is no list; write it with `set_var`".into()));
            }
            Self::List(items) if items.len() > LIST_ITEMS => {
                return Err(unfit(format!("a list holds at most {LIST_ITEMS} items")));
            }
            Self::Value(value) => (std::slice::from_ref(value), Contents::Value(*value)),
            Self::List(items) => {
                (items.as_slice(), Contents::List { holds: expected, items: items.as_slice().into() })
            }
        };
        match values.iter().find(|&&value| !var.admits(value)) {
            None if values.iter().any(Value::is_nan) => Err(unfit(NOT_A_NUMBER.into())),
            None => Ok((id, contents)),
            Some(word) if word.value_type() == expected => Err(unfit(format!(
                "{word} is not one of its words, {:?}",
                var.words.as_deref().unwrap_or_default()
            ))),
            Some(value) => {
                Err(Error::WrongVarType { name: name.to_owned(), expected, found: value.value_type() })
            }
        }
    }
}

impl<H: Host> Engine<H> {
    /// Returns the value of one of the agent's vars or shared vars. For a list, use [`list`](Self::list).
    ///
    /// A subtree's own var is named `tree/var`, and `tree#2/var` in the second call of that subtree.
    pub fn var(&self, id: AgentId, name: &str) -> Option<Value> {
        if let Contents::Value(value) = self.contents(id, name)? { Some(value) } else { None }
    }

    /// Returns the items of one of the agent's lists, which is named as for [`var`](Self::var).
    pub fn list(&self, id: AgentId, name: &str) -> Option<Vec<Value>> {
        if let Contents::List { items, .. } = self.contents(id, name)? { Some(items.to_vec()) } else { None }
    }

    /// Returns the contents of a var or a list.
    pub(crate) fn contents(&self, id: AgentId, name: &str) -> Option<Contents> {
        let (page, row) = self.roster.find(id)?;
        Some(page.var(row, page.program.var_id(name)?, &self.roster.groups))
    }

    /// Returns all the agent's vars except its lists, in the order of their declaration.
    pub fn vars(&self, id: AgentId) -> Vec<(String, Value)> {
        self.roster.find(id).map(|(page, row)| page.values(row, &self.roster.groups)).unwrap_or_default()
    }

    /// Returns all the agent's lists, in the order of their declaration.
    pub fn lists(&self, id: AgentId) -> Vec<(String, Vec<Value>)> {
        self.roster.find(id).map(|(page, row)| page.lists(row, &self.roster.groups)).unwrap_or_default()
    }

    /// Writes one of the agent's vars. A shared var changes for its whole group.
    ///
    /// # Errors
    /// If the agent is gone, or has no var of that name that can hold the value. No var holds a NaN, or a
    /// whole number that an `f64` would round.
    pub fn set_var(&mut self, id: AgentId, name: &str, value: impl Into<Value>) -> Result<(), Error> {
        self.write(id, name, &NewValue::Value(value.into()))
    }

    /// Replaces the items of one of the agent's lists.
    ///
    /// # Errors
    /// As for [`set_var`](Self::set_var).
    pub fn set_list(
        &mut self,
        id: AgentId,
        name: &str,
        items: impl IntoIterator<Item: Into<Value>>,
    ) -> Result<(), Error> {
        self.write(id, name, &NewValue::List(items.into_iter().map(Into::into).collect()))
    }

    fn write(&mut self, id: AgentId, name: &str, written: &NewValue) -> Result<(), Error> {
        let (page, _) = self.roster.find(id).ok_or(Error::UnknownAgent(id))?;
        let (var, contents) = written.fit(&page.program, name)?;
        self.put_var(id, var, &contents);
        Ok(())
    }

    /// Writes a var for the game, without checks. `var` must belong to the agent's program, and be able to hold `contents`.
    pub(super) fn put_var(&mut self, id: AgentId, var: VarId, contents: &Contents) {
        let Some(address) = self.roster.ids.address(id) else { return };
        let page = &mut self.roster.pages[address.page()];
        let info = &page.program.bindings.vars[var];
        match var {
            VarId::Shared(_) => {
                let shared = &mut self.roster.groups[page.data.group(address.row())].shared;
                shared.set(info.name(), contents);
                shared.given.insert(info.name().clone());
            }
            _ => {
                page.memory.vars.set(address.row(), info, contents);
                page.memory.vars.note_given(var, address.row());
            }
        }
    }

    /// Returns the agent's vars that are not shared, by name.
    pub(super) fn own_vars(&self, id: AgentId) -> BTreeMap<String, CarriedVar> {
        let Some((page, row)) = self.roster.find(id) else { return BTreeMap::new() };
        let own = page.program.named_vars().filter(|(_, var)| !matches!(var, VarId::Shared(_)));
        let carried = |var| (page.var(row, var, &self.roster.groups), page.memory.vars.is_given(var, row));
        own.map(|(name, var)| (name, carried(var))).collect()
    }

    /// Copies each of `vars` to the agent's own var of the same name, if that var can hold the value.
    pub(crate) fn carry_vars(&mut self, id: AgentId, vars: &BTreeMap<String, CarriedVar>) {
        let Some((page, row)) = self.roster.find_mut(id) else { return };
        for (name, var) in page.program.named_vars().filter(|(_, var)| !matches!(var, VarId::Shared(_))) {
            let info = &page.program.bindings.vars[var];
            let Some((contents, is_given)) = vars.get(&name).filter(|(contents, _)| info.can_hold(contents))
            else {
                continue;
            };
            page.memory.vars.set(row, info, contents);
            if *is_given {
                page.memory.vars.note_given(var, row);
            }
        }
    }
}
